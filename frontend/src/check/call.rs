//! Calls, and the operators that stand for them.

use super::report::{ExpectationOrigin, Expected, count};
use super::{Checker, Effect, Entry, Node, Presence, RowKind, Source, TypeId, VarKind};
use crate::syntax::ast::{self, ExprKind as Syntax, Name, Operator};
use crate::typed::{Expr, ExprKind, Pattern, element_name};
use terrace_dialects::{Diagnostic, Loc, Symbol};

impl<'a> Checker<'a> {
    pub(super) fn check_call(&mut self, callee: &'a ast::Expr, arguments: &'a [ast::Expr], loc: Loc) -> Expr {
        // `Color.Red.to_str()` calls a method of a tag, unless `Color` has a type `Red`.
        if let Syntax::Name(path, method) = &callee.kind
            && let [owner @ .., tag] = &path[..]
            && !owner.is_empty()
            && self.is_tag_path(owner, *tag)
        {
            let expected = self.fresh().into();
            let receiver = self.check_tag(owner, *tag, &[], path[0].loc.to(tag.loc), expected);
            return self.call_method(receiver, *method, arguments, loc);
        }
        let name = if let Syntax::Name(_, name) = callee.kind { Some(name.text) } else { None };
        let callee = self.infer(callee);
        if arguments.is_empty() && self.is_called_by_its_constraint(&callee) {
            return Expr { loc, ..callee };
        }
        self.check_application(callee, name, Vec::new(), arguments, loc)
    }

    /// Whether `method` comes from a clause that gives only its result, as `a.default : a` does.
    fn is_called_by_its_constraint(&self, method: &Expr) -> bool {
        let is_rigid = |ty| self.types.is_rigid(ty);
        let is_result = is_rigid(method.ty) || !matches!(self.types.node(method.ty), Node::Function(..) | Node::Var(_));
        matches!(method.kind, ExprKind::Method(receiver, _) if is_rigid(receiver)) && is_result
    }

    /// Calls `callee` with arguments that have been checked, followed by others.
    fn check_application(
        &mut self,
        callee: Expr,
        name: Option<Symbol>,
        mut checked: Vec<Expr>,
        rest: &'a [ast::Expr],
        loc: Loc,
    ) -> Expr {
        let arity = checked.len() + rest.len();
        if self.types.as_var(callee.ty).is_some() {
            let (parameters, result) = (self.fresh_types(arity), self.fresh());
            let function = self.function(&parameters, result);
            self.unify_if_possible(function, callee.ty, loc);
        }
        let (parameters, ty, effect) = match self.types.node(callee.ty).clone() {
            Node::Function(parameters, result, effect) if parameters.len() == arity => (parameters, result, effect),
            node => {
                let (subject, ty) =
                    (name.map_or("this".into(), |name| format!("`{name}`")), self.print_type(callee.ty));
                let message = match node {
                    Node::Error => None,
                    Node::Function(required, ..) => {
                        Some(format!("{subject} takes {}, but is given {arity}", count(required.len(), "argument")))
                    }
                    _ => Some(format!("{subject} is not a function")),
                };
                self.diagnostics
                    .extend(message.map(|text| {
                        Diagnostic::error(loc, text).with_label(callee.loc, format!("its type is `{ty}`"))
                    }));
                (vec![self.error; arity].into(), self.error, Effect::Unknown)
            }
        };
        let required = |index: usize| parameters[index].with_origin(ExpectationOrigin::Argument(name, index));
        for (index, argument) in checked.iter().enumerate() {
            self.expect(required(index), argument.ty, argument.loc);
        }
        let first = checked.len();
        checked.extend(
            rest.iter().enumerate().map(|(index, argument)| self.check_passed(argument, required(first + index))),
        );
        let is_unresolved = matches!(callee.kind, ExprKind::Method(..)) && effect == Effect::Unknown;
        if effect == Effect::Effectful || is_unresolved && name.is_some_and(|name| name.as_str().ends_with('!')) {
            self.note_effect(loc);
        }
        Expr { kind: ExprKind::Call(Box::new(callee), checked), ty, loc }
    }

    pub(super) fn note_effect(&mut self, loc: Loc) {
        match self.frame().purity {
            Some(context) => {
                _ = self.report_error(Diagnostic::error(
                    loc,
                    format!("an effectful function cannot be called from {context}"),
                ))
            }
            None => self.frame().is_effectful = true,
        }
    }

    pub(super) fn check_method(
        &mut self,
        receiver: &'a ast::Expr,
        name: Name,
        arguments: &'a [ast::Expr],
        loc: Loc,
    ) -> Expr {
        let receiver = match &receiver.kind {
            Syntax::Text(_, suffix) if suffix.is_empty() => {
                let text = self.str();
                self.check(receiver, text.into())
            }
            _ => self.infer(receiver),
        };
        self.call_method(receiver, name, arguments, loc)
    }

    /// Where the method is known at once, its parameters' types guide the arguments and locate their errors.
    fn call_method(&mut self, receiver: Expr, name: Name, arguments: &'a [ast::Expr], loc: Loc) -> Expr {
        let known = match *self.types.node(receiver.ty) {
            Node::Nominal(id, _) => {
                self.member(id, name.text).filter(|&def| !matches!(self[def].source, Source::Derived))
            }
            _ => None,
        };
        let callee = if let Some(def) = known {
            Expr { kind: ExprKind::Def(def), ty: self.instantiate_def(def, name.loc), loc: name.loc }
        } else {
            let mut parameters = self.fresh_types(arguments.len() + 1);
            parameters[0] = receiver.ty;
            let result = self.fresh();
            self.create_dispatch(receiver.ty, name, &parameters, result)
        };
        self.check_application(callee, Some(name.text), vec![receiver], arguments, loc)
    }

    fn create_dispatch(&mut self, receiver: TypeId, name: Name, parameters: &[TypeId], result: TypeId) -> Expr {
        let ty = self.function(parameters, result);
        self.constrain(receiver, name.text, ty, name.loc);
        Expr { kind: ExprKind::Method(receiver, name.text), ty, loc: name.loc }
    }

    /// Calls the first operand's `method`, whose result is `ty`.
    fn create_operation(&mut self, method: &str, operands: Vec<Expr>, ty: TypeId, loc: Loc) -> Expr {
        let types: Vec<_> = operands.iter().map(|operand| operand.ty).collect();
        let callee = self.create_dispatch(types[0], Name { text: method.into(), loc }, &types, ty);
        Expr { kind: ExprKind::Call(Box::new(callee), operands), ty, loc }
    }

    /// What an operand must be if the result has its type. A mismatch is better reported for the whole.
    fn select_operand_expectation(&mut self, expected: Expected, method: &str) -> Expected {
        let has_method =
            matches!(self.types.node(expected.ty), &Node::Nominal(id, _) if self.member(id, method.into()).is_some());
        if has_method { expected } else { self.fresh().into() }
    }

    pub(super) fn check_negation(&mut self, operand: &'a ast::Expr, loc: Loc, expected: Expected) -> Expr {
        let required = self.select_operand_expectation(expected, "negate");
        let operand = self.check(operand, required);
        let ty = operand.ty;
        self.create_operation("negate", vec![operand], ty, loc)
    }

    /// Checks a right operand that must have the type of the left one. If it does not, both count as erroneous.
    fn check_like(&mut self, left: &mut Expr, right: &'a ast::Expr) -> Expr {
        let diagnostic_count = self.diagnostics.len();
        let right = self.check(right, left.ty.with_origin(ExpectationOrigin::Operand(left.loc)));
        if self.diagnostics[diagnostic_count..].iter().any(Diagnostic::is_error) {
            left.ty = self.error;
        }
        right
    }

    pub(super) fn check_binary(
        &mut self,
        operator: Operator,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        loc: Loc,
        expected: Expected,
    ) -> Expr {
        match operator {
            Operator::Arithmetic(method) => {
                let required = self.select_operand_expectation(expected, method);
                let mut left = self.check(left, required);
                let right = self.check_like(&mut left, right);
                let ty = left.ty;
                self.create_operation(method, vec![left, right], ty, loc)
            }
            Operator::Comparison(method) | Operator::Range(method) => {
                let mut left = self.infer(left);
                let right = self.check_like(&mut left, right);
                let ty = if let Operator::Range(_) = operator {
                    self.library_type("Range", &[left.ty])
                } else {
                    self.bool()
                };
                self.create_operation(method, vec![left, right], ty, loc)
            }
            Operator::NotEqual => {
                let equal = self.check_binary(Operator::Comparison("is_eq"), left, right, loc, expected);
                Expr { ty: equal.ty, kind: ExprKind::Not(Box::new(equal)), loc }
            }
            Operator::And | Operator::Or => self.check_logical(operator == Operator::And, left, right, loc),
            Operator::Default => self.check_default(left, right, loc),
            Operator::MapError => self.check_try(left, Some(right), loc),
        }
    }

    /// `{ a: x, b: y, c: z }.T` is `T.map2(x, T.map2(y, z, |b, c| (b, c)), |a, (b, c)| { a, b, c })`.
    pub(super) fn check_builder(&mut self, fields: &'a [(Name, ast::Expr)], path: &[Name], loc: Loc) -> Expr {
        if fields.len() < 2 || !self.check_distinct("field", fields.iter().map(|(name, _)| *name)) {
            return self
                .report_erroneous_expr(Diagnostic::error(loc, "a record builder needs two or more different fields"));
        }
        let mut values: Vec<_> = fields.iter().map(|(name, value)| (*name, self.infer(value))).collect();
        let (last, mut combined) = values.pop().expect("there are two");
        let mut right = self.fresh();
        let mut parts = vec![self.new_local(last, right, false)];
        let mut right_pattern = Pattern::bind(parts[0]);
        while let Some((name, value)) = values.pop() {
            let left = self.fresh();
            let local = self.new_local(name, left, false);
            parts.push(local);
            let (patterns, body) = if values.is_empty() {
                let entries =
                    parts.iter().map(|&part| Entry::field(self[part].name, self[part].ty, Presence::Given)).collect();
                let rest = self.types.var(self.level, VarKind::Omitted);
                let fields = parts.iter().map(|&part| (self[part].name, self.local_expr(part, loc))).collect();
                let ty = self.types.row(RowKind::Record, entries, rest);
                (
                    vec![Pattern::bind(local), right_pattern.clone()],
                    Expr { kind: ExprKind::Record(None, fields), ty, loc },
                )
            } else {
                let pair = [self.create_temporary("first", left, loc), self.create_temporary("second", right, loc)];
                let elements = (0..).map(element_name).zip(pair.map(|part| self.local_expr(part, loc))).collect();
                let ty = self.types.add(Node::Tuple([left, right].into()));
                right_pattern =
                    Pattern::Record((0..).map(element_name).zip([Pattern::bind(local), right_pattern]).collect(), None);
                (pair.map(Pattern::bind).into(), Expr { kind: ExprKind::Record(None, elements), ty, loc })
            };
            let ty = self.function(&[left, right], body.ty);
            right = body.ty;
            let combine = Expr { kind: ExprKind::Lambda(patterns, Box::new(body)), ty, loc };
            let map2 = Name { text: "map2".into(), loc: path[path.len() - 1].loc };
            combined = match self.check_name(path, map2, map2.loc) {
                Ok(callee) => self.check_application(callee, Some(map2.text), vec![value, combined, combine], &[], loc),
                Err(error) => return self.report_erroneous_expr(error),
            };
        }
        combined
    }

    /// `mapper(error)`, where the mapper is a function or a bare tag.
    pub(super) fn map_error(&mut self, mapper: &'a ast::Expr, error: Expr) -> Expr {
        match &mapper.kind {
            Syntax::Tag(path, name, payload) if payload.is_empty() => {
                let expected = self.fresh();
                let (ty, types) = self.infer_tag_type(path, *name, 1, expected);
                self.expect(types[0].into(), error.ty, mapper.loc);
                Expr { kind: ExprKind::Tag(name.text, vec![error]), ty, loc: mapper.loc }
            }
            _ => {
                let ty = self.fresh();
                let function = self.function(&[error.ty], ty);
                let callee = self.check(mapper, function.into());
                self.check_application(callee, None, vec![error], &[], mapper.loc)
            }
        }
    }
}
