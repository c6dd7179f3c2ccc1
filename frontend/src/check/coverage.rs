//! Finds the values that a `match` misses and the arms that it never reaches, by splitting on one
//! part of the value at a time (Maranget, "Warnings for pattern matching"). An open union is closed
//! where that is all that a match needs to be complete.
//!
//! If some case of a part is named by no pattern, then whatever a wildcard reaches or misses in the other cases it
//! also does in that one. The other cases are therefore searched only for the rows that name them, which keeps wide
//! matches from taking exponential time.

use super::scope::Exit;
use super::{Builtin, Checker, ClosedBy, Node, Presence, RowKind, Source, TypeId, VarKind};
use crate::typed::{Literal, Pattern, element_name};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// The most patterns that the analysis of one match may visit.
const MAX_WORK: usize = 50_000_000;
const MAX_EXAMPLES: usize = 5;
/// A payload counts as inhabited below this depth, so its tag needs an arm. That ends the walk of a recursive type.
const MAX_UNINHABITED_DEPTH: usize = 6;

/// Patterns that must cover a type, each with whether it has a guard.
pub struct Coverage {
    pub ty: TypeId,
    arms: Vec<(Pattern, bool, Loc)>,
    loc: Loc,
    what: &'static str,
    /// At compile time it is enough that the patterns fit the one value that they meet.
    is_required: bool,
}

/// An arm's patterns for the parts still to be split, with the next one last.
#[derive(Clone)]
struct Row<'p> {
    patterns: Vec<&'p Pattern>,
    arm: usize,
    may_fail: bool,
    /// Whether this search has to decide if the arm is reached.
    is_relevant: bool,
    /// Whether the pattern for the part that was split last is a wildcard.
    is_wildcard: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape<'p> {
    Tag(Symbol),
    Record,
    Unwrap,
    /// A list of exactly this length, or of at least it.
    List(usize, bool),
    Literal(&'p Literal),
    /// Any tag that an open or non-exhaustive union does not list.
    Unlisted,
    /// Any value that the other shapes leave.
    Other,
}

/// A shape, the names and types of its parts, and the rows that can match it.
type Case<'p> = (Shape<'p>, Vec<(Symbol, TypeId)>, Vec<Row<'p>>);

/// An unmatched value, as text for each part, with the first part last.
type Example = Vec<String>;

struct Search {
    reached: Vec<bool>,
    work: usize,
    /// What ends each union that the patterns close.
    closed: TypeId,
    /// Whether a non-exhaustive nominal union lacks a catch-all.
    needs_catch_all: bool,
}

impl Checker<'_> {
    pub(super) fn require_coverage(
        &mut self,
        ty: TypeId,
        arms: Vec<(Pattern, bool, Loc)>,
        loc: Loc,
        what: &'static str,
    ) {
        let frame = self.frames.last().expect("code is checked inside a frame");
        let is_constant = matches!(frame.exit, Exit::Impossible)
            && frame.def.is_some_and(|def| matches!(self[def].source, Source::Expr(_) | Source::Part(..)));
        self.pending.matches.push(Coverage { ty, arms, loc, what, is_required: !is_constant });
    }

    pub(super) fn check_coverage(&mut self, coverage: &Coverage) {
        let rows = coverage.arms.iter().enumerate().map(|(arm, (pattern, guarded, _))| Row {
            patterns: vec![pattern],
            arm,
            may_fail: *guarded,
            is_relevant: true,
            is_wildcard: false,
        });
        let (reached, closed) =
            (vec![false; coverage.arms.len()], self.types.add(Node::Closed(ClosedBy::Patterns(coverage.loc))));
        let mut search = Search { reached, work: 0, closed, needs_catch_all: false };
        let examples = self.find_unmatched(vec![coverage.ty], rows.collect(), true, &mut search);
        if search.work > MAX_WORK {
            let message = format!("analysing this {} takes more steps than the limit of {MAX_WORK}", coverage.what);
            self.report_error(Diagnostic::error(coverage.loc, message).with_help("split it into nested matches"));
            return;
        }
        if !examples.is_empty() && (coverage.is_required || search.needs_catch_all) {
            let examples: Vec<_> = examples.iter().map(|example| format!("`{}`", example[0])).collect();
            let error = Diagnostic::error(coverage.loc, format!("this {} is not exhaustive", coverage.what));
            let mut error = error.with_label(coverage.loc, format!("it misses {}", examples.join(", ")));
            let help = "a nominal union that ends in `..` may gain tags, so it always needs a catch-all";
            error.help.extend(search.needs_catch_all.then(|| help.to_owned()));
            self.report_error(error);
        }
        for ((_, _, loc), _) in coverage.arms.iter().zip(search.reached).filter(|(_, reached)| !reached) {
            self.warn(Diagnostic::warning(*loc, "this arm is unreachable"));
        }
    }

    /// Marks the relevant rows that some value of `types` reaches. If `needs_examples` holds, returns values that
    /// reach none.
    fn find_unmatched(
        &mut self,
        mut types: Vec<TypeId>,
        mut rows: Vec<Row>,
        mut needs_examples: bool,
        search: &mut Search,
    ) -> Vec<Example> {
        search.work += rows.len() * types.len().max(1);
        // Nothing after an arm that matches everything can matter.
        if let Some(last) = rows.iter().position(|row| !row.may_fail && row.patterns.iter().all(|p| is_wild(p))) {
            rows.truncate(last + 1);
            needs_examples = false;
        }
        if !needs_examples {
            let last = rows.iter().rposition(|row| row.is_relevant && !search.reached[row.arm]);
            rows.truncate(last.map_or(0, |last| last + 1));
        }
        let is_erroneous = types.last().is_some_and(|&ty| matches!(self.types.node(ty), Node::Error));
        if types.is_empty() || rows.is_empty() || is_erroneous || search.work > MAX_WORK {
            rows.iter().for_each(|row| search.reached[row.arm] = true);
            return Vec::from_iter((needs_examples && !is_erroneous).then(|| vec!["_".to_owned(); types.len()]));
        }
        let ty = types.pop().expect("there is a part");
        let mut heads = Vec::new();
        rows.into_iter().for_each(|mut row| take_head(row.patterns.pop().expect("it has each part"), row, &mut heads));
        let (unnamed, named): (Vec<_>, Vec<_>) =
            self.split_cases(ty, heads).into_iter().partition(|(_, _, rows)| rows.iter().all(|row| row.is_wildcard));

        // Every case that no pattern names has the same rows, so one search serves them all.
        let mut missed = Vec::new();
        if let Some((_, _, rows)) = unnamed.first() {
            let rows = rows.iter().map(|row| Row { patterns: row.patterns[..types.len()].to_vec(), ..*row });
            missed = self.find_unmatched(types.clone(), rows.collect(), needs_examples, search);
        }
        let (mut examples, mut open_tail) = (Vec::new(), None);
        for (shape, parts, _) in unnamed.iter().filter(|_| !missed.is_empty()) {
            match shape {
                Shape::Unlisted if self.types.is_union(ty) => open_tail = Some(self.types.find_tail(ty)),
                Shape::Tag(_) if parts.iter().any(|&(_, part)| self.make_uninhabited(part, search.closed, 0)) => {}
                _ if examples.len() < MAX_EXAMPLES => {
                    let wildcards = || parts.iter().map(|_| "_".to_owned());
                    let complete = |example: &Example| example.iter().cloned().chain(wildcards()).collect();
                    examples.extend(missed.iter().map(|example| rebuild_example(*shape, parts, complete(example))));
                }
                _ => {}
            }
        }
        search.needs_catch_all |= !missed.is_empty() && !named.is_empty() && self.is_non_exhaustive(ty);
        needs_examples &= unnamed.is_empty() || !missed.is_empty();
        for (shape, parts, mut rows) in named {
            rows.iter_mut().for_each(|row| row.is_relevant &= unnamed.is_empty() || !row.is_wildcard);
            let remaining = types.iter().copied().chain(parts.iter().rev().map(|(_, ty)| *ty)).collect();
            let found = self.find_unmatched(remaining, rows, needs_examples && examples.is_empty(), search);
            examples.extend(found.into_iter().map(|example| rebuild_example(shape, &parts, example)));
        }
        if let Some(tail) = open_tail.filter(|_| examples.is_empty())
            && !self.unify_if_possible(tail, search.closed, Loc::UNKNOWN)
        {
            examples.extend(missed.into_iter().map(|example| rebuild_example(Shape::Other, &[], example)));
        }
        examples.truncate(MAX_EXAMPLES);
        examples
    }

    /// Whether `ty` has no values, or can be made to have none by ending a union in `closed`.
    fn make_uninhabited(&mut self, ty: TypeId, closed: TypeId, depth: usize) -> bool {
        let ty = self.structure(ty);
        let is_any_uninhabited = |checker: &mut Self, parts: &[TypeId]| {
            parts.iter().any(|&part| checker.make_uninhabited(part, closed, depth + 1))
        };
        match self.types.node(ty).clone() {
            _ if depth == MAX_UNINHABITED_DEPTH => false,
            Node::Var(var) if var.kind == VarKind::Any && var.constraints.iter().all(|it| !it.is_method()) => {
                let empty = self.types.row(RowKind::Union, Vec::new(), closed);
                self.unify_if_possible(ty, empty, Loc::UNKNOWN)
            }
            Node::Nominal(_, arguments) if self.builtin(ty) == Some(Builtin::Box) => {
                is_any_uninhabited(self, &arguments)
            }
            Node::Tuple(elements) => is_any_uninhabited(self, &elements),
            Node::Row(RowKind::Record, ..) => {
                let (fields, _) = self.types.flatten(ty);
                fields
                    .iter()
                    .any(|field| field.presence != Presence::Optional && is_any_uninhabited(self, &field.parts))
            }
            Node::Row(RowKind::Union, ..) => {
                let (tags, tail) = self.types.flatten(ty);
                tags.iter().all(|tag| is_any_uninhabited(self, &tag.parts))
                    && self.unify_if_possible(tail, closed, Loc::UNKNOWN)
            }
            node => matches!(node, Node::Error),
        }
    }

    /// The shapes that the patterns in `heads` tell apart in a value of type `ty`.
    fn split_cases<'p>(&mut self, ty: TypeId, heads: Vec<(&'p Pattern, Row<'p>)>) -> Vec<Case<'p>> {
        let mut cases = self.collect_shapes(ty, &heads);
        for (head, row) in heads {
            let own = match head {
                Pattern::Tag(name, _) if !cases.contains_key(&Shape::Unwrap) => Some(Shape::Tag(*name)),
                Pattern::Literal(literal, _) => Some(Shape::Literal(literal)),
                _ => None,
            };
            let range =
                own.and_then(|shape| cases.get_index_of(&shape)).map_or(0..cases.len(), |index| index..index + 1);
            for (shape, (parts, rows)) in &mut cases[range] {
                if let Some(patterns) = specialize_pattern(head, *shape, parts) {
                    let may_fail = row.may_fail || matches!(head, Pattern::Captures(..)) && !is_wild(head);
                    rows.push(Row {
                        patterns: row.patterns.iter().copied().chain(patterns.into_iter().rev()).collect(),
                        may_fail,
                        is_wildcard: matches!(head, Pattern::Any | Pattern::Captures(..)),
                        ..row
                    });
                }
            }
        }
        cases.into_iter().map(|(shape, (parts, rows))| (shape, parts, rows)).collect()
    }

    #[expect(clippy::type_complexity)]
    fn collect_shapes<'p>(
        &mut self,
        ty: TypeId,
        heads: &[(&'p Pattern, Row<'p>)],
    ) -> IndexMap<Shape<'p>, (Vec<(Symbol, TypeId)>, Vec<Row<'p>>), FxBuildHasher> {
        let heads = heads.iter().map(|(head, _)| *head).filter(|head| !is_wild(head));
        let unnamed = |types: &[TypeId]| -> Vec<_> { (0..).map(element_name).zip(types.iter().copied()).collect() };
        let structure = self.structure(ty);
        let shapes: Vec<_> = match (heads.clone().next(), self.types.node(structure).clone()) {
            _ if heads.clone().any(|head| matches!(head, Pattern::Unwrap(_))) => {
                vec![(Shape::Unwrap, unnamed(&[self.backing(ty).unwrap_or(self.error)]))]
            }
            (Some(Pattern::Tag(..)), Node::Row(..)) => {
                let (tags, rest) = self.types.flatten(structure);
                let is_open = self.types.as_var(rest).is_some() || self.is_non_exhaustive(ty);
                let other = is_open.then(|| (Shape::Unlisted, Vec::new()));
                tags.iter().map(|tag| (Shape::Tag(tag.name), unnamed(&tag.parts))).chain(other).collect()
            }
            (Some(Pattern::Record(..)), Node::Tuple(elements)) => vec![(Shape::Record, unnamed(&elements))],
            (Some(Pattern::Record(..)), Node::Row(..)) => {
                let fields: Rc<[_]> = self.types.flatten(structure).0;
                let is_tested = |name, head: &Pattern| match head {
                    Pattern::Record(fields, _) => fields.iter().any(|(field, _)| *field == name),
                    _ => false,
                };
                let tested = |name| heads.clone().any(|head| is_tested(name, head));
                let parts = fields.iter().filter(|field| tested(field.name)).map(|field| match field.presence {
                    Presence::Optional => (field.name, self.optional_type(field.parts[0])),
                    _ => (field.name, field.parts[0]),
                });
                vec![(Shape::Record, parts.collect())]
            }
            (Some(Pattern::List(..)), Node::Nominal(_, item)) => {
                let (mut exact, mut first, mut last) = (0, 0, 0);
                for head in heads {
                    match head {
                        Pattern::List(items, None) => exact = exact.max(items.len() + 1),
                        Pattern::List(items, Some((_, end))) => {
                            (first, last) = (first.max(items.len()), last.max(end.len()))
                        }
                        _ => {}
                    }
                }
                let longest = exact.max(first + last);
                (0..=longest)
                    .map(|length| (Shape::List(length, length == longest), unnamed(&item.repeat(length))))
                    .collect()
            }
            _ => {
                let literals = heads.filter_map(|head| {
                    if let Pattern::Literal(literal, _) = head { Some(Shape::Literal(literal)) } else { None }
                });
                literals.chain([Shape::Other]).map(|shape| (shape, Vec::new())).collect()
            }
        };
        shapes.into_iter().map(|(shape, parts)| (shape, (parts, Vec::new()))).collect()
    }
}

fn is_wild(pattern: &Pattern) -> bool {
    match pattern {
        Pattern::Bind(_, inner) => is_wild(inner),
        Pattern::Captures(first, parts) => first.is_empty() && matches!(&parts[..], [(_, after)] if after.is_empty()),
        other => matches!(other, Pattern::Any),
    }
}

/// Adds a row for each alternative in `head`, without the names around it.
fn take_head<'p>(head: &'p Pattern, row: Row<'p>, heads: &mut Vec<(&'p Pattern, Row<'p>)>) {
    match head {
        Pattern::Bind(_, inner) => take_head(inner, row, heads),
        Pattern::Or(alternatives) => alternatives.iter().for_each(|head| take_head(head, row.clone(), heads)),
        _ => heads.push((head, row)),
    }
}

/// What `head` asks of the parts of a value of this shape, if it can match one.
fn specialize_pattern<'p>(head: &'p Pattern, shape: Shape, parts: &[(Symbol, TypeId)]) -> Option<Vec<&'p Pattern>> {
    let any = |count| std::iter::repeat_n(&Pattern::Any, count);
    match (head, shape) {
        (Pattern::Any | Pattern::Captures(..), _) => Some(any(parts.len()).collect()),
        (Pattern::Unwrap(inner), _) => Some(vec![inner]),
        (_, Shape::Unwrap) => Some(vec![head]),
        (Pattern::Literal(literal, _), Shape::Literal(other)) => (literal == other).then(Vec::new),
        (Pattern::Tag(name, payload), Shape::Tag(other)) => {
            (*name == other && payload.len() == parts.len()).then(|| payload.iter().collect())
        }
        (Pattern::Record(fields, _), Shape::Record) => Some(
            parts
                .iter()
                .map(|(name, _)| fields.iter().find(|(field, _)| field == name).map_or(&Pattern::Any, |(_, p)| p))
                .collect(),
        ),
        (Pattern::List(items, None), Shape::List(length, _)) => (items.len() == length).then(|| items.iter().collect()),
        (Pattern::List(first, Some((_, last))), Shape::List(length, _)) => {
            Some(first.iter().chain(any(length.checked_sub(first.len() + last.len())?)).chain(last).collect())
        }
        _ => None,
    }
}

/// Puts the first parts of an example together as one value of this shape.
fn rebuild_example(shape: Shape, parts: &[(Symbol, TypeId)], mut example: Example) -> Example {
    let mut texts = example.split_off(example.len() - parts.len());
    texts.reverse();
    let joined = texts.join(", ");
    example.push(match shape {
        Shape::Tag(name) if parts.is_empty() => name.to_string(),
        Shape::Tag(name) => format!("{name}({joined})"),
        Shape::Record if parts.first().is_some_and(|(name, _)| super::solve::is_element(*name)) => {
            format!("({joined})")
        }
        Shape::Record => {
            let fields = parts.iter().zip(texts).map(|((name, _), text)| format!("{name}: {text}, "));
            format!("{{ {}.. }}", fields.collect::<String>())
        }
        Shape::Unwrap => joined,
        Shape::List(0, true) => "[..]".to_owned(),
        Shape::List(_, is_open) => format!("[{joined}{}]", if is_open { ", .." } else { "" }),
        Shape::Literal(Literal::Text(text)) => format!("{text:?}"),
        Shape::Literal(Literal::Number(numeral)) => numeral.to_string(),
        Shape::Literal(Literal::Segments(_)) | Shape::Unlisted | Shape::Other => "_".to_owned(),
    });
    example
}
