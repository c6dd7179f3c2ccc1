//! Differences between listings: what one pass changed, and how two strategies' listings line up.

use super::listing::{Listing, find_function_name};
use imara_diff::{Algorithm, Diff, InternedInput};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::BTreeMap;
use std::ops::Range;

const CONTEXT_LINES: usize = 3;
/// Follows a removed name that the new listing uses for another value.
const OLD_NAME_SUFFIX: char = '′';

/// The byte range of each value's or label's name in `line`.
fn find_names(line: &str) -> impl Iterator<Item = Range<usize>> {
    line.match_indices(['%', '^']).map(|(start, _)| {
        let length = line[start + 1..].find(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
        start..length.map_or(line.len(), |length| start + 1 + length)
    })
}

fn replace_names(line: &str, mut write_name: impl FnMut(&str, &mut String)) -> String {
    let (mut text, mut end) = (String::with_capacity(line.len()), 0);
    for name in find_names(line) {
        text.push_str(&line[end..name.start]);
        end = name.end;
        write_name(&line[name], &mut text);
    }
    text + &line[end..]
}

/// Compares lines without the numbers in their names: one new op renumbers every value after it, which is no change.
fn compute_diff(old: &[String], new: &[String]) -> Diff {
    let normalize = |line: &String| match line.starts_with("module") {
        // The module's attributes only record progress.
        true => String::new(),
        false => replace_names(line.trim_start(), |name, text| {
            text.extend(name.chars().filter(|&it| !it.is_ascii_digit() && !"_.".contains(it)))
        }),
    };
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(normalize));
    input.update_after(new.iter().map(normalize));
    Diff::compute(Algorithm::Histogram, &input)
}

/// The lines of one function in each of two listings. A range is empty in a listing that lacks the function.
struct FunctionPair<'a> {
    name: &'a str,
    old: Range<usize>,
    new: Range<usize>,
}

/// Pairs functions by name, in the order of `old`. The lines before the first function have the empty name.
fn pair_functions<'a>(old: &'a Listing, new: &'a Listing) -> Vec<FunctionPair<'a>> {
    let split = |listing: &'a Listing| {
        let headings =
            listing.lines.iter().enumerate().filter_map(|(index, line)| Some((index, find_function_name(line)?)));
        let starts: Vec<_> = std::iter::once((0, "")).chain(headings).collect();
        let ends = starts.iter().skip(1).map(|&(index, _)| index).chain([listing.lines.len()]);
        starts.iter().zip(ends).map(|(&(start, name), end)| (name, start..end)).collect::<Vec<_>>()
    };
    let mut pairs: Vec<_> = split(old).into_iter().map(|(name, old)| FunctionPair { name, old, new: 0..0 }).collect();
    let mut unpaired: FxHashMap<_, _> = pairs.iter().enumerate().map(|(index, pair)| (pair.name, index)).collect();
    for (name, new) in split(new) {
        match unpaired.remove(name) {
            Some(index) => pairs[index].new = new,
            None => pairs.push(FunctionPair { name, old: 0..0, new }),
        }
    }
    pairs
}

/// Rewrites a function's old lines with the names that their values have in its new lines.
fn create_renamer<'a>(old: &'a [String], new: &'a [String], diff: &Diff) -> impl Fn(&str) -> String + use<'a> {
    let list_names = |line: &'a String| find_names(line).map(move |range| &line[range]);
    let kept_old = (0..).zip(old).filter(|&(index, _)| !diff.is_removed(index)).flat_map(|(_, line)| list_names(line));
    let kept_new = (0..).zip(new).filter(|&(index, _)| !diff.is_added(index)).flat_map(|(_, line)| list_names(line));
    let mut new_names = FxHashMap::default();
    kept_old.zip(kept_new).for_each(|(old, new)| _ = new_names.entry(old).or_insert(new));
    let used_names: FxHashSet<_> = new.iter().flat_map(list_names).collect();
    move |line| {
        replace_names(line, |name, text| {
            text.push_str(new_names.get(name).unwrap_or(&name));
            let is_reassigned = name.ends_with(|it: char| it.is_ascii_digit()) && used_names.contains(name);
            text.extend((is_reassigned && !new_names.contains_key(name)).then_some(OLD_NAME_SUFFIX));
        })
    }
}

/// A listing in which each line starts with `+`, `-` or a space, and each hunk with `@@ @FUNCTION`.
#[derive(Default)]
pub struct Changes {
    pub listing: Listing,
    pub added_count: usize,
    pub removed_count: usize,
}

impl Changes {
    pub fn between(old: &Listing, new: &Listing) -> Self {
        let mut changes = Self::default();
        for pair in pair_functions(old, new) {
            if old.lines[pair.old.clone()] != new.lines[pair.new.clone()] {
                changes.add_function(old, new, &pair);
            }
        }
        changes
    }

    fn add_function(&mut self, old: &Listing, new: &Listing, pair: &FunctionPair) {
        let (old_lines, new_lines) = (&old.lines[pair.old.clone()], &new.lines[pair.new.clone()]);
        let diff = compute_diff(old_lines, new_lines);
        self.added_count += diff.count_additions() as usize;
        self.removed_count += diff.count_removals() as usize;
        let rename = (diff.count_removals() > 0).then(|| create_renamer(old_lines, new_lines, &diff));
        let push_new = |listing: &mut Listing, mark: char, range: Range<usize>| {
            range.for_each(|at| listing.push(&format!("{mark}{}", new_lines[at]), new.line_ids[pair.new.start + at]));
        };
        let (mut hunks, mut shown_end) = (diff.hunks().peekable(), None);
        while let Some(hunk) = hunks.next() {
            let (start, end) = (hunk.after.start as usize, hunk.after.end as usize);
            let first = start.saturating_sub(CONTEXT_LINES).max(shown_end.unwrap_or(0));
            if shown_end != Some(first) {
                let name = if pair.name.is_empty() { "module".into() } else { format!("@{}", pair.name) };
                let position =
                    if pair.new.is_empty() { "removed".into() } else { format!("line {}", pair.new.start + first + 1) };
                self.listing.push(&format!("@@ {name}, {position}"), 0);
            }
            let last =
                (end + CONTEXT_LINES).min(hunks.peek().map_or(new_lines.len(), |next| next.after.start as usize));
            push_new(&mut self.listing, ' ', first..start);
            for (at, rename) in hunk.before.map(|at| at as usize).zip(rename.iter().cycle()) {
                self.listing.push(&format!("-{}", rename(&old_lines[at])), old.line_ids[pair.old.start + at]);
            }
            push_new(&mut self.listing, '+', start..end);
            push_new(&mut self.listing, ' ', end..last);
            shown_end = Some(last);
        }
    }
}

/// A range of lines in each of two listings. Either the two are the same line for line, or they differ.
#[derive(Serialize)]
pub struct AlignedRanges {
    ranges: [Range<usize>; 2],
    #[serde(rename = "differs")]
    is_different: bool,
}

/// A strategy may move a function's body into a helper. So of the functions that are defined on one source line, the
/// longest in each listing are paired.
fn pair_longest_versions(pairs: &mut [FunctionPair], left: &Listing, right: &Listing) {
    let find_longest = |listing: &Listing, ranges: Vec<Range<usize>>| {
        let mut by_length: Vec<_> = ranges.into_iter().enumerate().filter(|(_, range)| !range.is_empty()).collect();
        by_length.sort_by_key(|(_, range)| range.len());
        by_length.into_iter().map(|(index, range)| (listing.line_ids[range.start], index)).collect::<BTreeMap<_, _>>()
    };
    let left_indices = find_longest(left, pairs.iter().map(|pair| pair.old.clone()).collect());
    let right_indices = find_longest(right, pairs.iter().map(|pair| pair.new.clone()).collect());
    for (line_id, left_index) in left_indices.into_iter().filter(|&(line_id, _)| line_id != 0) {
        if let Some(Ok([first, second])) =
            right_indices.get(&line_id).map(|&it| pairs.get_disjoint_mut([left_index, it]))
            && (first.new.is_empty() || second.old.is_empty())
        {
            std::mem::swap(&mut first.new, &mut second.new);
        }
    }
}

/// Lines up two listings, function by function.
pub fn align_listings(left: &Listing, right: &Listing) -> Vec<AlignedRanges> {
    let (mut pairs, mut alignment) = (pair_functions(left, right), Vec::new());
    pair_longest_versions(&mut pairs, left, right);
    for FunctionPair { old, new, .. } in pairs {
        let mut ends = [old.start, new.start];
        let mut extend_to = |next: [usize; 2], is_different| {
            alignment.push(AlignedRanges { ranges: [ends[0]..next[0], ends[1]..next[1]], is_different });
            ends = next;
        };
        for hunk in compute_diff(&left.lines[old.clone()], &right.lines[new.clone()]).hunks() {
            extend_to([old.start + hunk.before.start as usize, new.start + hunk.after.start as usize], false);
            extend_to([old.start + hunk.before.end as usize, new.start + hunk.after.end as usize], true);
        }
        extend_to([old.end, new.end], false);
    }
    alignment
}

#[cfg(test)]
mod tests {
    use super::{Changes, Listing};

    fn create_listing(text: &str) -> Listing {
        let mut listing = Listing::default();
        text.lines().for_each(|line| listing.push(line, 0));
        listing
    }

    #[test]
    fn removed_lines_use_the_new_numbering() {
        let old =
            create_listing("  rc.func @f() {\n    %0 = a.dead\n    %1 = a.kept\n    a.drop %1, %0\n    a.return %1");
        let new = create_listing("  rc.func @f() {\n    %0 = a.kept\n    a.return %0");
        let expected = [
            "@@ @f, line 1",
            "   rc.func @f() {",
            "-    %0′ = a.dead",
            "     %0 = a.kept",
            "-    a.drop %0, %0′",
            "     a.return %0",
        ];
        assert_eq!(Changes::between(&old, &new).listing.lines, expected);
    }
}
