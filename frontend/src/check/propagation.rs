//! How `?` and returned values contribute to a function's result without being unified with it.
//!
//! An inclusion says that a target union has every tag of a source type. It waits as a constraint on any variable
//! that the source ends in, and so generalises with that variable. The value is converted where it is returned.

use super::generalize::Mark;
use super::polarity::RowRewrite;
use super::report::{ExpectationOrigin, Expected};
use super::scope::Exit;
use super::{Builtin, Checker, Constraint, ConstraintKind, Node, RowKind, TypeId};
use crate::typed::{Expr, ExprKind};
use terrace_dialects::Loc;

impl Checker<'_> {
    /// Requires that the union `target` has every tag of `source`. Any other two types must be equal.
    pub(super) fn include_errors(&mut self, source: TypeId, target: TypeId, loc: Loc) {
        let inclusion = Constraint { kind: ConstraintKind::Errors, ..Constraint::new("?".into(), target, loc) };
        self.queue.push((source, inclusion));
        self.solve();
    }

    pub(super) fn resolve_inclusion(&mut self, source: TypeId, inclusion: Constraint) {
        let (target, tail) = (inclusion.ty, self.types.find_tail(inclusion.ty));
        let may_be_union = self.types.is_union(target) || self.types.is_flexible(target);
        match self.types.node(source) {
            _ if self.types.find(source) == tail => {}
            Node::Closed(_) => {}
            Node::Row(RowKind::Union, ..) => {
                let (tags, source_tail) = self.types.flatten(source);
                if !tags.is_empty() {
                    let rest = self.fresh();
                    let listed = self.types.add(Node::Row(RowKind::Union, tags, rest));
                    self.unify_errors(target, listed, inclusion.loc);
                }
                self.queue.push((source_tail, Constraint { kind: ConstraintKind::RemainingErrors, ..inclusion }));
            }
            // The target must end in that variable, which would keep later tags out if it were bound now.
            _ if self.types.is_rigid(source) && self.types.is_flexible(tail) => {
                self.pending.deferred.push((source, inclusion))
            }
            _ if self.types.is_flexible(source) && (may_be_union || inclusion.kind != ConstraintKind::Errors) => {
                self.attach_constraint(source, inclusion)
            }
            _ => self.unify_errors(target, source, inclusion.loc),
        }
    }

    fn unify_errors(&mut self, target: TypeId, source: TypeId, loc: Loc) {
        // A specialisation may give the source tags that its values never have.
        if let Err(mismatch) = self.try_unify(target, source, loc)
            && !self.is_isolated
        {
            self.report_mismatch(target.with_origin(ExpectationOrigin::PropagatedError), source, loc, mismatch);
        }
    }

    /// Decides one inclusion of a rigid variable that was deferred since `mark`, and returns whether there was one.
    pub(super) fn resolve_deferred_inclusion(&mut self, mark: Mark) -> bool {
        let Some((source, inclusion)) = self.pending.take_deferred(mark, |deferred| !deferred.is_method()) else {
            return false;
        };
        match self.types.find_tail(inclusion.ty) {
            tail if self.types.is_flexible(tail) => self.unify_errors(tail, source, inclusion.loc),
            _ => self.resolve_inclusion(source, inclusion),
        }
        self.solve();
        true
    }

    /// Unifies each of `variables` that needs a type with the error type that includes it, and returns whether any
    /// did. Only the variables of literals are considered if `only_literals` holds.
    pub(super) fn default_error_types(&mut self, variables: &[TypeId], only_literals: bool) -> bool {
        let mut is_changed = false;
        for &variable in variables {
            let Some(var) = self.types.as_var(variable) else { continue };
            let has_methods = var.constraints.iter().any(|it| it.is_method());
            if (var.kind.is_literal() || has_methods && !only_literals)
                && let Some(&inclusion) = var.constraints.iter().find(|it| it.kind == ConstraintKind::Errors)
                && self.types.find(inclusion.ty) != self.types.find(variable)
            {
                is_changed |= self.unify_if_possible(inclusion.ty, variable, inclusion.loc);
            }
        }
        is_changed
    }

    /// Relates `value`, which a function returns and which is not a constructor, to the `expected` result.
    pub(super) fn expect_returned(&mut self, expected: Expected, value: &Expr) {
        let (found, loc) = (value.ty, value.loc);
        if self.include_returned_errors(expected, found, loc) {
            return;
        }
        if expected.origin.annotation().is_some() && !matches!(self.types.node(expected.ty), Node::Nominal(..)) {
            // A local keeps its own tags, which a `match` elsewhere may cover exactly.
            let is_open_local = matches!(value.kind, ExprKind::Local(_))
                && self.types.is_union(found)
                && self.types.is_flexible(self.types.find_tail(found));
            if !is_open_local && self.unify_if_possible(expected.ty, found, loc) {
                return;
            }
            let mut widened = found;
            if is_open_local {
                widened = self.types.add(Node::Row(RowKind::Union, self.types.flatten(found).0, self.closed));
            }
            widened = self.rewrite_output_rows(widened, RowRewrite::Widen);
            if self.unify_if_possible(expected.ty, widened, loc) {
                return if is_open_local {
                    self.include_remaining_tags(found, expected.ty, loc)
                };
            }
        }
        self.expect(expected, found, loc);
    }

    fn include_remaining_tags(&mut self, source: TypeId, target: TypeId, loc: Loc) {
        let kind = ConstraintKind::RemainingErrors;
        self.queue
            .push((self.types.find_tail(source), Constraint { kind, ..Constraint::new("?".into(), target, loc) }));
        self.solve();
    }

    /// In a function that uses `?`, a returned `Try` contributes its errors as an operand of `?` does. Returns
    /// whether `found` was related that way, which is needless where its error union can simply be extended.
    fn include_returned_errors(&mut self, expected: Expected, found: TypeId, loc: Loc) -> bool {
        let (exit, has_try) = (self.frame().exit, self.frame().has_try);
        let is_whole_result = matches!(exit, Exit::Returns(result) if result.ty == expected.ty);
        let Some([ok, target]) = self.get_try_arguments(expected.ty).filter(|_| has_try && is_whole_result) else {
            return false;
        };
        let is_target_open = self.types.get_closure(target).is_none();
        let source = match self.get_try_arguments(found) {
            Some([_, source]) => source,
            None if self.types.is_flexible(found) && is_target_open => self.fresh(),
            None => return false,
        };
        let is_extensible = self.types.is_flexible(self.types.find_tail(source));
        if is_extensible && (self.types.is_union(source) || !is_target_open) {
            return false;
        }
        let narrow = self.library_type("Try", &[ok, source]);
        let fits = self.unify_if_possible(narrow, found, loc);
        if fits {
            self.include_errors(source, target, loc);
        }
        fits
    }

    fn get_try_arguments(&self, ty: TypeId) -> Option<[TypeId; 2]> {
        match self.types.node(ty) {
            Node::Nominal(id, arguments) if self[*id].builtin == Some(Builtin::Try) => arguments[..].try_into().ok(),
            _ => None,
        }
    }
}
