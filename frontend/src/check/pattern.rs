//! Checks patterns against the type of the value that they match.

use super::report::ExpectationOrigin;
use super::scope::Binding;
use super::{Checker, Entry, LocalId, Node, Presence, RowKind, TypeId};
use crate::syntax::ast::{self, Name, PatternKind as Syntax};
use crate::typed::{Literal, Pattern, element_name};
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// The names that a pattern binds, which are not yet in scope.
pub type Bound = Vec<(Name, LocalId)>;

/// What a pattern may do with vars.
#[derive(Clone, Copy, Default, PartialEq)]
enum VarAccess {
    /// In a `match` or a `for`.
    #[default]
    None,
    /// In a parameter.
    Declare,
    /// On the left of `=`, where the name of a var assigns it.
    DeclareOrAssign,
}

#[derive(Default)]
struct Binder {
    bound: Bound,
    /// What the first alternative binds, if this is a later one.
    shared: Option<Bound>,
    var_access: VarAccess,
    assigned: Vec<Name>,
}

impl<'a> Checker<'a> {
    pub(super) fn bind_all(&mut self, bound: Bound) {
        self.check_distinct(
            "name",
            bound.iter().map(|(name, _)| *name).filter(|name| !name.text.as_str().starts_with('_')),
        );
        bound.into_iter().for_each(|(name, local)| self.bind(name, Binding::Local(local)));
    }

    pub(super) fn find_var(&self, name: Symbol) -> Option<LocalId> {
        if let Some(&Binding::Local(local)) = self.env.names.get(&name) {
            self[local].is_var.then_some(local)
        } else {
            None
        }
    }

    /// Checks a pattern that must fit every value.
    pub(super) fn check_irrefutable(&mut self, pattern: &'a ast::Pattern, ty: TypeId) -> (Pattern, Bound) {
        let mut binder = Binder { var_access: VarAccess::Declare, ..Binder::default() };
        (self.check_alone(pattern, ty, &mut binder), binder.bound)
    }

    /// Checks the pattern of a `for`, and binds its names.
    pub(super) fn check_loop_pattern(&mut self, pattern: &'a ast::Pattern, ty: TypeId) -> Pattern {
        let mut binder = Binder::default();
        let pattern = self.check_alone(pattern, ty, &mut binder);
        self.bind_all(binder.bound);
        pattern
    }

    /// Checks the left side of `=`, and binds its names.
    pub(super) fn check_assignment(&mut self, pattern: &'a ast::Pattern, ty: TypeId) -> Pattern {
        let mut binder = Binder { var_access: VarAccess::DeclareOrAssign, ..Binder::default() };
        let pattern = self.check_alone(pattern, ty, &mut binder);
        self.check_distinct("name", binder.assigned);
        self.bind_all(binder.bound);
        pattern
    }

    fn check_alone(&mut self, written: &'a ast::Pattern, ty: TypeId, binder: &mut Binder) -> Pattern {
        let diagnostic_count = self.diagnostics.len();
        let pattern = self.check_pattern(written, ty, binder);
        if self.diagnostics.len() == diagnostic_count && !pattern.is_irrefutable() {
            self.require_coverage(ty, vec![(pattern.clone(), false, written.loc)], written.loc, "pattern");
        }
        pattern
    }

    pub(super) fn check_alternatives(&mut self, written: &'a [ast::Pattern], ty: TypeId) -> (Pattern, Bound) {
        let mut first = Binder::default();
        let mut patterns = vec![self.check_pattern(&written[0], ty, &mut first)];
        for alternative in &written[1..] {
            let mut binder = Binder { shared: Some(first.bound.clone()), ..Binder::default() };
            patterns.push(self.check_pattern(alternative, ty, &mut binder));
            let lacks = |bound: &Bound, other: &Bound| {
                bound.iter().find(|(a, _)| other.iter().all(|(b, _)| a.text != b.text)).copied()
            };
            if let Some((name, _)) = lacks(&first.bound, &binder.bound).or(lacks(&binder.bound, &first.bound)) {
                self.report_error(Diagnostic::error(
                    name.loc,
                    format!("`{}` is not bound by every alternative of this arm", name.text),
                ));
            }
        }
        (if patterns.len() == 1 { patterns.remove(0) } else { Pattern::Or(patterns) }, first.bound)
    }

    /// Assigns a value of type `ty` to the var `name`, and returns that var.
    pub(super) fn assign_var(&mut self, name: Name, ty: TypeId) -> LocalId {
        let Some(var) = self.find_var(name.text) else {
            let error = Diagnostic::error(name.loc, format!("`{}` is not a var, so it cannot be assigned", name.text));
            self.report_error(error.with_help("declare it first, as in `var $name = ...`"));
            return self.new_local(name, ty, false);
        };
        let first_expect_local = self.frame().first_expect_local;
        let boundary = match first_expect_local {
            _ if self[var].depth < self.frames.len() => Some("another function"),
            Some(first) if var < first => Some("an `expect`"),
            _ => None,
        };
        if let Some(boundary) = boundary {
            let error = Diagnostic::error(name.loc, format!("`{}` cannot be assigned inside {boundary}", name.text));
            self.report_error(error.with_label(self[var].loc, "declared here"));
        }
        self.expect(self[var].ty.with_origin(ExpectationOrigin::Var(name.text, self[var].loc)), ty, name.loc);
        self.frame().assigned.push(var);
        self.frame().unassigned.retain(|&other| other != var);
        var
    }

    fn check_binding(&mut self, name: Name, ty: TypeId, syntax: &Syntax, binder: &mut Binder) -> LocalId {
        let is_var = matches!(syntax, Syntax::Var(_));
        let is_assignment = matches!(syntax, Syntax::Assign(_)) || !is_var && self.find_var(name.text).is_some();
        match binder.var_access {
            VarAccess::None if is_var || is_assignment => {
                let message = format!("a `match` or `for` pattern cannot declare or assign the var `{}`", name.text);
                self.report_error(
                    Diagnostic::error(name.loc, message).with_help("bind a plain name, and assign the var from it"),
                );
            }
            VarAccess::Declare if !matches!(syntax, Syntax::Assign(_)) => {}
            _ if is_assignment => {
                binder.assigned.push(name);
                return self.assign_var(name, ty);
            }
            _ => {}
        }
        let shared = binder.shared.iter().flatten().find(|(other, _)| other.text == name.text).map(|(_, local)| *local);
        let local = shared.unwrap_or_else(|| self.new_local(name, ty, is_var));
        self.expect(self[local].ty.with_origin(ExpectationOrigin::Alternative), ty, name.loc);
        binder.bound.push((name, local));
        local
    }

    fn check_patterns(&mut self, patterns: &'a [ast::Pattern], types: &[TypeId], binder: &mut Binder) -> Vec<Pattern> {
        patterns
            .iter()
            .zip(types.iter().cycle())
            .map(|(pattern, &ty)| self.check_pattern(pattern, ty, binder))
            .collect()
    }

    fn check_pattern(&mut self, pattern: &'a ast::Pattern, ty: TypeId, binder: &mut Binder) -> Pattern {
        let loc = pattern.loc;
        let (checked, found) = match &pattern.kind {
            Syntax::Any => return Pattern::Any,
            // Alternatives need not agree on the names that mark a value as unused.
            Syntax::Name(text)
                if text.as_str().starts_with('_')
                    && binder.shared.as_ref().is_some_and(|first| first.iter().all(|(name, _)| name.text != *text)) =>
            {
                return Pattern::Any;
            }
            Syntax::Name(text) | Syntax::Var(text) | Syntax::Assign(text) => {
                return Pattern::bind(self.check_binding(Name { text: *text, loc }, ty, &pattern.kind, binder));
            }
            Syntax::As(inner, name) => {
                let inner = Box::new(self.check_pattern(inner, ty, binder));
                return Pattern::Bind(self.check_binding(*name, ty, &pattern.kind, binder), inner);
            }
            Syntax::Number(numeral, suffix) => {
                self.check_literal_pattern(Literal::Number(numeral.clone()), suffix, loc, ty)
            }
            Syntax::Text(text, suffix) if text.rest.is_empty() => {
                self.check_literal_pattern(Literal::Text(text.first.as_str().into()), suffix, loc, ty)
            }
            Syntax::Text(text, _) => {
                let found = self.str();
                if let Some((part, _)) = text.rest[..text.rest.len() - 1].iter().find(|(_, after)| after.is_empty()) {
                    self.report_error(Diagnostic::error(part.loc, "two captures need some text between them"));
                }
                let parts = text
                    .rest
                    .iter()
                    .map(|(part, after)| (self.check_pattern(part, found, binder), after.as_str().into()));
                (Pattern::Captures(text.first.as_str().into(), parts.collect()), found)
            }
            Syntax::Tag(path, name, payload) => {
                let (found, types) = self.infer_tag_type(path, *name, payload.len(), ty);
                (Pattern::Tag(name.text, self.check_patterns(payload, &types, binder)), found)
            }
            Syntax::Tuple(elements) => {
                let types = self.fresh_types(elements.len());
                let found = self.types.add(Node::Tuple(types[..].into()));
                self.unify_if_possible(ty, found, loc);
                (
                    Pattern::Record(
                        (0..).map(element_name).zip(self.check_patterns(elements, &types, binder)).collect(),
                        None,
                    ),
                    found,
                )
            }
            Syntax::Record(fields, rest) => self.check_record_pattern(fields, rest.as_deref(), loc, ty, binder),
            Syntax::List(items, rest) => {
                let item = self.fresh();
                let found = self.library_type("List", &[item]);
                self.unify_if_possible(ty, found, loc);
                let mut first = self.check_patterns(items, &[item], binder);
                let rest = rest
                    .as_ref()
                    .map(|(at, between)| (Box::new(self.check_pattern(between, found, binder)), first.split_off(*at)));
                (Pattern::List(first, rest), found)
            }
            Syntax::Unwrap(path, inner) => {
                let (found, backing) = self.resolve_wrapper_type(path, loc, ty);
                let is_alias = backing == found;
                let inner = self.check_pattern(inner, backing, binder);
                (if is_alias { inner } else { Pattern::Unwrap(Box::new(inner)) }, found)
            }
        };
        self.expect(ty.with_origin(ExpectationOrigin::Pattern), found, loc);
        checked
    }

    fn check_literal_pattern(&mut self, literal: Literal, suffix: &[Name], loc: Loc, ty: TypeId) -> (Pattern, TypeId) {
        let found = self.infer_literal_type(&literal, suffix, loc, ty);
        // A literal of any other type is converted and then compared.
        if self.unify_if_possible(ty, found, loc) && self.builtin(ty).is_none() {
            let name = "is_eq".into();
            if self.types.as_var(ty).is_none_or(|var| var.constraints.iter().all(|known| known.name != name)) {
                let method = self.derived_type(ty, name);
                self.constrain(ty, name, method, loc);
            }
        }
        (Pattern::Literal(literal, loc), found)
    }

    fn check_record_pattern(
        &mut self,
        fields: &'a [(Name, ast::Pattern)],
        rest: Option<&'a ast::Pattern>,
        loc: Loc,
        ty: TypeId,
        binder: &mut Binder,
    ) -> (Pattern, TypeId) {
        let is_distinct = self.check_distinct("field", fields.iter().map(|(name, _)| *name));
        let (mut entries, mut types) = (Vec::new(), Vec::new());
        for (name, _) in fields {
            let known = self.find_known_entry(ty, RowKind::Record, name.text).map(|field| field.presence);
            let (value, is_optional) = (self.fresh(), known == Some(Presence::Optional));
            entries.push(Entry::field(
                name.text,
                value,
                if is_optional { Presence::Optional } else { Presence::Required },
            ));
            types.push(if is_optional { self.optional_type(value) } else { value });
        }
        let end = if rest.is_some() { self.fresh() } else { self.closed };
        let found = if is_distinct { self.types.row(RowKind::Record, entries, end) } else { self.error };
        self.unify_if_possible(ty, found, loc);
        let patterns = fields
            .iter()
            .zip(types)
            .map(|((name, field), ty)| (name.text, self.check_pattern(field, ty, binder)))
            .collect();
        let others = self.types.row(RowKind::Record, Vec::new(), end);
        let rest = rest.and_then(|rest| {
            if let Pattern::Bind(local, _) = self.check_pattern(rest, others, binder) { Some(local) } else { None }
        });
        (Pattern::Record(patterns, rest), found)
    }
}
