//! The text of a stage, with the source line that each of its lines came from.

use regex_lite::Regex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::LazyLock;
use terrace_dialects::{Loc, Sources};
use terrace_lowering::Program;

/// A line of the user's source. The lines of all their files are numbered through from 1, and 0 is no line.
pub type LineId = usize;

/// Static data can make one line of megabytes.
const MAX_LINE_BYTES: usize = 1000;

macro_rules! pattern {
    ($text:literal) => {{
        static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

#[derive(Serialize)]
pub struct File {
    pub name: String,
    pub text: String,
    /// The ID of its first line.
    pub first: LineId,
}

/// The user's own files.
#[derive(Serialize)]
pub struct Files(Vec<File>);

impl Files {
    pub fn new(sources: &Sources, files: impl Iterator<Item = terrace_dialects::FileId>) -> Self {
        let mut next = 1;
        let number = |file| {
            let (name, text, first) = (sources.name(file).to_owned(), sources.text(file).to_owned(), next);
            next += text.split('\n').count();
            File { name, text, first }
        };
        Self(files.filter(|&file| !sources.is_library_file(file)).map(number).collect())
    }

    pub fn find_line_id(&self, file: &str, line: usize) -> LineId {
        self.0.iter().find(|known| known.name == file && line > 0).map_or(0, |known| known.first + line - 1)
    }

    pub fn find_loc_id(&self, loc: Loc, sources: &Sources) -> LineId {
        sources.position(loc).map_or(0, |at| self.find_line_id(at.file, at.line))
    }
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub lines: Vec<String>,
    pub line_ids: Vec<LineId>,
}

impl Listing {
    pub fn push(&mut self, line: &str, line_id: LineId) {
        let end = line.floor_char_boundary(MAX_LINE_BYTES);
        self.lines.push(if end < line.len() { format!("{}…", &line[..end]) } else { line.into() });
        self.line_ids.push(line_id);
    }

    pub fn from_program(program: &Program, files: &Files, sources: &Sources) -> Self {
        let mut listing = Self::default();
        match program {
            Program::Ir(module) => {
                module.lines().iter().for_each(|(line, loc)| listing.push(line, files.find_loc_id(*loc, sources)));
            }
            Program::Mlir(module) => listing = Self::from_mlir(&module.text_with_locations(), files),
        }
        listing
    }

    fn from_mlir(text: &str, files: &Files) -> Self {
        let definition = pattern!(r#"^(#loc\d*) = loc\("(.*)":(\d+):\d+\)$"#);
        let definitions = text.lines().filter(|line| line.starts_with("#loc")).filter_map(|it| definition.captures(it));
        let parse_alias =
            |[alias, file, line]: [_; 3]| (alias, files.find_line_id(&unescape(file, 16), parse_number(line)));
        let line_ids: FxHashMap<&str, LineId> = definitions.map(|found| parse_alias(found.extract().1)).collect();
        let argument_location = pattern!(r#" loc\((#loc\d*|unknown|"(\\.|[^"\\])*":\d+:\d+)\)"#);
        let (mut listing, mut open, mut is_helper) = (Self::default(), Vec::new(), false);
        for line in text.trim_end().lines().filter(|line| !line.starts_with("#loc")) {
            let (line, alias) = line.strip_suffix(')').and_then(|it| it.rsplit_once(" loc(#")).unwrap_or((line, ""));
            // A helper is shared by all its users, and has the location of whichever came first.
            if line.starts_with("  llvm.") {
                is_helper = !line.contains(" @fn.") && !line.contains(" @\"fn.");
            }
            let line_id = line_ids.get(&*format!("#{alias}")).copied().filter(|_| !is_helper).unwrap_or(0);
            // An op with regions has its location after the last of them.
            match (line.trim_start().starts_with('}'), line.ends_with('{')) {
                (false, true) => open.push(listing.lines.len()),
                (true, false) => open.pop().into_iter().for_each(|start| listing.line_ids[start] = line_id),
                _ => {}
            }
            let bare = if line.contains(" loc(") { argument_location.replace_all(line, "") } else { line.into() };
            listing.push(&bare, line_id);
        }
        listing
    }

    /// LLVM IR with line tables, which are left out of the listing.
    pub fn from_llvm(text: &str, files: &Files) -> Self {
        let definitions = text.lines().filter(|line| line.starts_with('!')).filter_map(|line| line.split_once(" = "));
        let metadata = Metadata(definitions.collect());
        let (mut listing, mut known) = (Self::default(), FxHashMap::default());
        for line in text.lines().filter(|line| !line.starts_with('!')) {
            let Some((before, after)) = line.rsplit_once(" !dbg ") else {
                listing.push(line, 0);
                continue;
            };
            let (node, rest) = after.split_at(after.find([',', ' ']).unwrap_or(after.len()));
            let line_id = *known.entry(node).or_insert_with(|| metadata.find_line_id(node, files));
            listing.push(&format!("{}{rest}", before.trim_end_matches(',')), line_id);
        }
        listing
    }

    /// Assembly with line tables. They are left out of the listing, as are the directives for unwinding.
    pub fn from_assembly(text: &str, files: &Files) -> Self {
        let file = pattern!(r#"^\.file\s+(\d+)\s+(?:"((?:\\.|[^"\\])*)"\s+)?"((?:\\.|[^"\\])*)""#);
        let (mut listing, mut names, mut line_id, mut is_debug) = (Self::default(), FxHashMap::default(), 0, false);
        for line in text.lines() {
            let words: Vec<_> = line.split_whitespace().take(3).collect();
            match words[..] {
                [".section", name, ..] if name.starts_with(".debug") => is_debug = true,
                [".file", ..] => names.extend(file.captures(line.trim()).map(|found| {
                    let part = |index| found.get(index).map_or(String::new(), |part| unescape(part.as_str(), 8));
                    (parse_number(&found[1]), [part(3), format!("{}/{}", part(2), part(3))])
                })),
                [".loc", file, line] => {
                    let spellings = names.get(&parse_number(file)).into_iter().flatten();
                    line_id = spellings.map(|name| files.find_line_id(name, parse_number(line))).max().unwrap_or(0);
                }
                [first, ..] if [".cfi_", ".Ltmp", ".Lfunc_"].iter().any(|noise| first.starts_with(noise)) => {}
                [first, ..] => {
                    is_debug &= ![".section", ".text", ".data"].contains(&first);
                    line_id = if first == ".size" { 0 } else { line_id };
                    if !is_debug {
                        listing.push(line, if first.starts_with('.') || first.ends_with(':') { 0 } else { line_id });
                    }
                }
                [] => {}
            }
        }
        listing
    }
}

/// The name of the function that starts at `line`, in the listing of any stage.
pub fn find_function_name(line: &str) -> Option<&str> {
    let top_level = line.strip_prefix("  ").unwrap_or(line);
    let symbol = match top_level.split_once(' ') {
        _ if line.starts_with("\t.type") => line.strip_suffix(",@function")?.split_whitespace().nth(1)?,
        Some((keyword, rest)) if keyword == "define" || keyword.ends_with(".func") || keyword.ends_with(".global") => {
            rest.split_once('@')?.1
        }
        _ => return None,
    };
    symbol.split(['(', ' ']).next()
}

/// The text of each numbered metadata node of an LLVM module.
struct Metadata<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Metadata<'a> {
    fn find_field(&self, node: &str, name: &str) -> Option<&'a str> {
        let rest = self.0.get(node)?.split_once(&format!("{name}: "))?.1;
        match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next(),
            None => rest.split([',', ')']).next(),
        }
    }

    /// The innermost of a location's frames that is in the user's own source.
    fn find_line_id(&self, node: &'a str, files: &Files) -> LineId {
        let find_own_line = |node: &str| {
            let scope = if self.find_field(node, "file").is_some() { node } else { self.find_field(node, "scope")? };
            let file = self.find_field(self.find_field(scope, "file")?, "filename")?;
            Some(files.find_line_id(&unescape(file, 16), parse_number(self.find_field(node, "line")?)))
        };
        let frames = std::iter::successors(Some(node), |node| self.find_field(node, "inlinedAt"));
        frames.filter_map(find_own_line).find(|&line_id| line_id > 0).unwrap_or(0)
    }
}

fn parse_number(digits: &str) -> usize {
    digits.parse().unwrap_or(0)
}

/// Reads a quoted name, in which a byte may be two hexadecimal digits (MLIR, LLVM IR) or three octal ones (assembly).
fn unescape(mut text: &str, radix: u32) -> String {
    let (width, mut bytes) = (if radix == 8 { 3 } else { 2 }, Vec::new());
    while let Some((before, after)) = text.split_once('\\') {
        bytes.extend(before.bytes());
        let coded = after.get(..width).and_then(|digits| u8::from_str_radix(digits, radix).ok());
        bytes.extend(coded.or(after.bytes().next()));
        text = after.get(if coded.is_some() { width } else { 1 }..).unwrap_or_default();
    }
    bytes.extend(text.bytes());
    String::from_utf8_lossy(&bytes).into()
}
