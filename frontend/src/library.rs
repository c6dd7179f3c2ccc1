//! The library's files, which are part of the compiler.
//!
//! `Name.roc` declares the type `Name`. A file with a lower-case name is made of sections, each opening with
//! a line `# types: A B` and adding its items to every type listed. Only the library itself can
//! name `Primitive` and the types in `internal/`.

use include_dir::{Dir, File, include_dir};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/library");

const SECTION: &str = "# types:";

/// A part of a file that declares one type, or some of its items.
#[derive(Clone)]
pub struct Section {
    pub path: &'static str,
    pub file: &'static str,
    pub bytes: Range<usize>,
}

static TYPES: LazyLock<BTreeMap<&str, Vec<Section>>> = LazyLock::new(|| {
    let mut types: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for entry in FILES.files().chain(FILES.dirs().flat_map(Dir::files)) {
        declared(entry).into_iter().flatten().for_each(|(name, section)| types.entry(name).or_default().push(section));
    }
    types
});

/// The types that a file declares, if it is Roc source.
fn declared(entry: &'static File) -> Option<Vec<(&'static str, Section)>> {
    let (path, file) = (entry.path().to_str()?, entry.contents_utf8()?);
    let stem = path.strip_suffix(".roc")?.rsplit('/').next()?;
    if stem.starts_with(char::is_uppercase) {
        return Some(vec![(stem, Section { path, file, bytes: 0..file.len() })]);
    }
    let starts: Vec<_> = file.match_indices(SECTION).map(|(at, _)| at).chain([file.len()]).collect();
    let sections = starts.windows(2).flat_map(|ends| {
        let names = file[ends[0] + SECTION.len()..].lines().take(1).flat_map(str::split_whitespace);
        names.map(|name| (name, Section { path, file, bytes: ends[0]..ends[1] }))
    });
    Some(sections.collect())
}

pub fn sections(name: &str) -> &'static [Section] {
    TYPES.get(name).map_or(&[], Vec::as_slice)
}

pub fn is_public(name: &str) -> bool {
    name != "Primitive" && sections(name).iter().all(|section| !section.path.starts_with("internal/"))
}

pub fn all_type_names() -> impl Iterator<Item = &'static str> {
    TYPES.keys().copied()
}

/// The types that every program can name.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    all_type_names().filter(|name| is_public(name))
}

#[cfg(test)]
mod tests {
    use crate::check::{Checker, DeclarationId, Trees};
    use terrace_dialects::Sources;

    #[test]
    fn every_item_checks_at_each_of_its_types() {
        let mut sources = Sources::default();
        let errors = crate::check_library(&mut sources);
        let errors: Vec<_> = errors.iter().map(|error| error.render(&sources, false)).collect();
        assert!(errors.is_empty(), "{}", errors.join("\n"));
    }

    /// A line for the type's public items, and one for each type inside it.
    fn describe(checker: &Checker, path: &str, id: DeclarationId, lines: &mut String) {
        let scope = &checker[checker[id].scope];
        let mut names: Vec<_> = scope.values.keys().map(|name| name.as_str()).collect();
        names.retain(|name| !name.starts_with('_'));
        names.sort();
        if !names.is_empty() {
            lines.push_str(&format!("{path}: {}\n", names.join(" ")));
        }
        scope.types.iter().for_each(|(name, &inner)| describe(checker, &format!("{path}.{name}"), inner, lines));
    }

    #[test]
    fn public_names() {
        let (mut sources, trees, mut lines) = (Sources::default(), Trees::default(), String::new());
        let mut checker = Checker::new(&mut sources, &trees, &crate::LocalPackages);
        for name in super::type_names() {
            let id = checker.library_declaration(name).unwrap();
            describe(&checker, name, id, &mut lines);
        }
        insta::assert_snapshot!(lines);
    }
}
