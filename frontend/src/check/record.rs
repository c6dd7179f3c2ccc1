//! Record literals, record updates and field accesses.

use super::report::{ExpectationOrigin, Expected};
use super::{Checker, Entry, Node, Presence, RowKind, TypeId, VarKind};
use crate::syntax::ast::{self, ExprKind as Syntax, Name};
use crate::typed::{Arm, Expr, ExprKind, Pattern};
use terrace_dialects::Loc;

impl<'a> Checker<'a> {
    pub(super) fn check_record(
        &mut self,
        base: Option<&'a ast::Expr>,
        fields: &'a [(Name, ast::Expr)],
        loc: Loc,
        expected: Expected,
    ) -> Expr {
        if !self.check_distinct("field", fields.iter().map(|(name, _)| *name)) {
            return Expr { kind: ExprKind::Error, ty: self.error, loc };
        }
        let base = base.map(|base| Box::new(self.infer(base)));
        let types = self.fresh_types(fields.len());
        let is_unset = |value: &ast::Expr| matches!(value.kind, Syntax::Unset);
        let entry = |((name, value), &ty): (&(Name, _), _)| {
            Entry::field(name.text, ty, if is_unset(value) { Presence::Optional } else { Presence::Given })
        };
        let entries = fields.iter().zip(&types).map(entry).collect();
        let rest = self.types.var(self.level, if base.is_some() { VarKind::Any } else { VarKind::Omitted });
        let ty = self.types.row(RowKind::Record, entries, rest);
        if let Some(base) = &base {
            self.expect(base.ty.with_origin(ExpectationOrigin::Update), ty, loc);
        }
        let ty = base.as_ref().map_or(ty, |base| base.ty);
        self.unify_if_possible(expected.ty, ty, loc);
        let is_update = base.is_some();
        let check = |((name, value), ty): (&'a (Name, _), TypeId)| match (is_unset(value), is_update) {
            (true, _) => (name.text, Expr { kind: ExprKind::Unset, ty, loc: value.loc }),
            (false, true) => (name.text, self.check(value, ty.with_origin(ExpectationOrigin::UpdatedField(name.text)))),
            (false, false) => (name.text, self.check(value, expected.part(ty))),
        };
        let fields = fields.iter().zip(types).map(check).collect();
        Expr { kind: ExprKind::Record(base, fields), ty, loc }
    }

    /// The type of an optional field's value: a `Try`.
    pub(super) fn optional_type(&mut self, value: TypeId) -> TypeId {
        let rest = self.fresh();
        let missing = self.types.row(RowKind::Union, vec![Entry::tag("MissingField".into(), [])], rest);
        self.library_type("Try", &[value, missing])
    }

    /// Checks a chain of field accesses. If any is optional it returns one `Try`, whose value's type comes second.
    pub(super) fn check_access(&mut self, expr: &'a ast::Expr) -> (Expr, Option<TypeId>) {
        let (Syntax::Field(base, name) | Syntax::OptionalField(base, name)) = &expr.kind else {
            return (self.infer(expr), None);
        };
        let (loc, is_optional) = (expr.loc, matches!(expr.kind, Syntax::OptionalField(..)));
        let (base, present) = self.check_access(base);
        let value = self.infer_field_type(present.unwrap_or(base.ty), *name, is_optional);
        let ty = if is_optional || present.is_some() { self.optional_type(value) } else { value };
        let Some(present) = present else {
            return (Expr { kind: ExprKind::Field(Box::new(base), name.text), ty, loc }, is_optional.then_some(value));
        };
        let record = self.create_temporary("record", present, loc);
        let field = ExprKind::Field(Box::new(self.local_expr(record, loc)), name.text);
        let found =
            if is_optional { field } else { ExprKind::Tag("Ok".into(), vec![Expr { kind: field, ty: value, loc }]) };
        let Node::Nominal(_, arguments) = self.types.node(ty) else { return (base, None) };
        let missing = Expr { kind: ExprKind::Tag("MissingField".into(), Vec::new()), ty: arguments[1], loc };
        let arms = [
            (Pattern::Tag("Ok".into(), vec![Pattern::bind(record)]), found),
            (Pattern::Any, ExprKind::Tag("Err".into(), vec![missing])),
        ];
        let arms = arms.map(|(pattern, kind)| Arm { pattern, guard: None, body: Expr { kind, ty, loc } });
        (Expr { kind: ExprKind::Match(Box::new(base), arms.into(), [].into()), ty, loc }, Some(value))
    }

    fn infer_field_type(&mut self, record: TypeId, name: Name, is_optional: bool) -> TypeId {
        let known = self.find_known_entry(record, RowKind::Record, name.text);
        if let Some(field) = known.filter(|field| is_optional == (field.presence == Presence::Optional)) {
            if field.presence == Presence::Given {
                self.types.require(record, name.text);
            }
            return field.parts[0];
        }
        let (ty, rest) = (self.fresh(), self.fresh());
        let presence = if is_optional { Presence::Optional } else { Presence::Required };
        let required = self.types.row(RowKind::Record, vec![Entry::field(name.text, ty, presence)], rest);
        if self.unify_if_possible(record, required, name.loc) {
            return ty;
        }
        let error = self.describe_missing_field(record, name);
        self.report_error(error)
    }
}
