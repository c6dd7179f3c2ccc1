//! Flattens patterns into rows of simple tests on fields of the subject.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use terrace_dialects::{Module, Pattern, Type};

/// One pattern may stand for this many, once its nested alternatives are multiplied out.
pub const MAX_ALTERNATIVES: usize = 1 << 16;

/// A field of the subject, at any depth: an index into [`Paths`].
pub type Path = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Subject,
    Field(Path, u32),
    Payload(Path, u32, u32),
    Length(Path),
    Item(Path, usize),
    /// Counted from the end, where the last is 1.
    ItemFromEnd(Path, usize),
    /// A list without this many of its first and last items.
    Between(Path, usize, usize),
}

pub type Paths = IndexSet<(Access, Type), FxBuildHasher>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A variant, an integer or a float's bits.
    Number(u128),
    Str(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    Is(Key),
    AtLeast(u128),
}

/// A pattern without alternatives.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// A field's test comes after those that make the field exist.
    pub tests: Vec<(Path, Test)>,
    /// The field that each of the arm's parameters takes.
    pub bindings: Vec<(u32, Path)>,
}

/// The rows that `pattern` stands for, in order, or `None` if there are too many.
pub fn flatten(module: &Module, paths: &mut Paths, pattern: &Pattern, subject: Type) -> Option<Vec<Row>> {
    let mut rows = vec![Row::default()];
    add(module, paths, &mut rows, pattern, (Access::Subject, subject))?;
    Some(rows)
}

fn add(
    module: &Module,
    paths: &mut Paths,
    rows: &mut Vec<Row>,
    pattern: &Pattern,
    subpattern: (Access, Type),
) -> Option<()> {
    if *pattern == Pattern::Any {
        return Some(());
    }
    let (path, ty) = (paths.insert_full(subpattern).0, subpattern.1);
    let mut require = |path, test: Test| rows.iter_mut().for_each(|row| row.tests.push((path, test.clone())));
    let subpatterns: Vec<(&Pattern, (Access, Type))> = match pattern {
        Pattern::Any => Vec::new(),
        Pattern::Number(bits) => {
            // The two zeros of a float are one key.
            let is_zero = ty.is_float() && ty.truncate(bits << 1) == 0;
            require(path, Test::Is(Key::Number(if is_zero { 0 } else { *bits })));
            Vec::new()
        }
        Pattern::Str(text) => {
            require(path, Test::Is(Key::Str(text.clone())));
            Vec::new()
        }
        Pattern::Bind(index, inner) => {
            rows.iter_mut().for_each(|row| row.bindings.push((*index, path)));
            vec![(inner, subpattern)]
        }
        Pattern::Tag(variant, payload) => {
            require(path, Test::Is(Key::Number((*variant).into())));
            let accesses = (0..).map(|field| Access::Payload(path, *variant, field));
            payload.iter().zip(accesses.zip(module.field_types(ty, *variant))).collect()
        }
        Pattern::Record(fields) => {
            fields.iter().zip((0..).map(|at| Access::Field(path, at)).zip(module.field_types(ty, 0))).collect()
        }
        Pattern::List(first, rest) => {
            let (item, last) = (ty.item()?, rest.as_ref().map_or(&[][..], |(_, last)| last));
            let (length, least) =
                (paths.insert_full((Access::Length(path), Type::I64)).0, (first.len() + last.len()) as u128);
            match rest {
                None => require(length, Test::Is(Key::Number(least))),
                Some(_) if least > 0 => require(length, Test::AtLeast(least)),
                Some(_) => {}
            }
            let from_start = first.iter().enumerate().map(|(at, it)| (it, (Access::Item(path, at), item)));
            let from_end =
                last.iter().enumerate().map(|(at, it)| (it, (Access::ItemFromEnd(path, last.len() - at), item)));
            let between = rest.iter().map(|(it, _)| (&**it, (Access::Between(path, first.len(), last.len()), ty)));
            from_start.chain(from_end).chain(between).collect()
        }
        Pattern::Or(alternatives) => {
            let before = std::mem::take(rows);
            for alternative in alternatives {
                let mut own = before.clone();
                add(module, paths, &mut own, alternative, subpattern)?;
                rows.append(&mut own);
                if rows.len() > MAX_ALTERNATIVES {
                    return None;
                }
            }
            Vec::new()
        }
    };
    subpatterns.into_iter().try_for_each(|(pattern, subpattern)| add(module, paths, rows, pattern, subpattern))
}
