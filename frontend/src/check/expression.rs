//! Checks expressions against the type that their context expects, which may still be unknown.

use super::report::{ExpectationOrigin, Expected};
use super::scope::{Binding, Exit, Frame};
use super::{Builtin, Checker, DefId, Effect, Entry, LocalId, Node, RowKind, Source, TypeId, VarKind};
use crate::syntax::ast::{self, ExprKind as Syntax, Name, Text, TypeForm};
use crate::typed::{Expr, ExprKind, Literal, element_name};
use terrace_dialects::{Diagnostic, Loc, Symbol};

impl<'a> Checker<'a> {
    pub(super) fn infer(&mut self, expr: &'a ast::Expr) -> Expr {
        let expected = self.fresh().into();
        self.check(expr, expected)
    }

    /// Checks an expression. Its type is then the expected one, unless an error was reported.
    pub(super) fn check(&mut self, expr: &'a ast::Expr, expected: Expected) -> Expr {
        let loc = expr.loc;
        let found = match &expr.kind {
            Syntax::Number(numeral, suffix) => {
                self.check_literal(Literal::Number(numeral.clone()), suffix, loc, expected)
            }
            Syntax::Text(text, suffix) if text.rest.is_empty() => {
                self.check_literal(Literal::Text(text.first.as_str().into()), suffix, loc, expected)
            }
            Syntax::Text(text, suffix) => self.check_interpolation(text, suffix, loc, expected),
            Syntax::Name(path, name) => {
                self.check_name(path, *name, loc).unwrap_or_else(|error| self.report_erroneous_expr(error))
            }
            Syntax::Tag(path, name, payload) => self.check_tag(path, *name, payload, loc, expected),
            Syntax::List(items) => self.check_list(items, loc, expected),
            Syntax::Tuple(elements) => self.check_tuple(elements, loc, expected),
            Syntax::Record(base, fields) => self.check_record(base.as_deref(), fields, loc, expected),
            Syntax::Wrap(path, inner) => self.check_wrap(path, inner, loc, expected),
            Syntax::Field(..) | Syntax::OptionalField(..) => self.check_access(expr).0,
            Syntax::Element(tuple, index) => {
                let (tuple, ty, name) = (self.infer(tuple), self.fresh(), element_name(*index as usize));
                self.constrain(tuple.ty, name, ty, loc);
                Expr { kind: ExprKind::Field(Box::new(tuple), name), ty, loc }
            }
            Syntax::Lambda(lambda) => return self.check_lambda(lambda, loc, expected, None),
            Syntax::Builder(fields, path) => self.check_builder(fields, path, loc),
            Syntax::Call(callee, arguments) => self.check_call(callee, arguments, loc),
            Syntax::Method(receiver, name, arguments) => self.check_method(receiver, *name, arguments, loc),
            Syntax::Negate(operand) => self.check_negation(operand, loc, expected),
            Syntax::Not(operand) => {
                let ty = self.bool();
                Expr {
                    kind: ExprKind::Not(Box::new(self.check(operand, ty.with_origin(ExpectationOrigin::Not)))),
                    ty,
                    loc,
                }
            }
            Syntax::VarUpdate(var, call) => self.check_var_update(*var, call, loc),
            Syntax::Binary(operator, left, right) => self.check_binary(*operator, left, right, loc, expected),
            Syntax::Unset => {
                self.report_erroneous_expr(Diagnostic::error(loc, "a record builder cannot leave a field unset"))
            }
            Syntax::Try(value) => self.check_try(value, None, loc),
            _ => self.check_control(expr, expected),
        };
        let is_computed = matches!(
            expr.kind,
            Syntax::Name(..)
                | Syntax::Call(..)
                | Syntax::Method(..)
                | Syntax::Field(..)
                | Syntax::Element(..)
                | Syntax::Try(_)
                | Syntax::Binary(..)
        );
        match expected.origin {
            ExpectationOrigin::Result(_) if is_computed => self.expect_returned(expected, &found),
            _ => self.expect(expected, found.ty, loc),
        }
        found
    }

    /// Checks an argument or an annotated value, where a type written with `->` rules out effects.
    pub(super) fn check_passed(&mut self, expr: &'a ast::Expr, expected: Expected) -> Expr {
        let effect = |checker: &Self, ty| {
            if let Node::Function(_, _, effect) = checker.types.node(ty) { *effect } else { Effect::Unknown }
        };
        if effect(self, expected.ty) != Effect::Pure || matches!(expr.kind, Syntax::Lambda(..)) {
            return self.check(expr, expected);
        }
        let found = self.infer(expr);
        if effect(self, found.ty) == Effect::Effectful {
            let error = Diagnostic::error(expr.loc, "expected a pure function, found an effectful one");
            self.report_error(error.with_label(expr.loc, format!("this is `{}`", self.print_type(found.ty))));
        }
        self.expect(expected, found.ty, expr.loc);
        found
    }

    pub(super) fn local_expr(&self, local: LocalId, loc: Loc) -> Expr {
        Expr { kind: ExprKind::Local(local), ty: self[local].ty, loc }
    }

    pub(super) fn text_expr(&mut self, text: &str, loc: Loc) -> Expr {
        Expr { kind: ExprKind::Literal(Literal::Text(text.into())), ty: self.str(), loc }
    }

    pub(super) fn unit_expr(&mut self, loc: Loc) -> Expr {
        Expr { kind: ExprKind::Record(None, Vec::new()), ty: self.unit(), loc }
    }

    /// The type at `path`, with unknown arguments.
    pub(super) fn resolve_path_type(&mut self, path: &[Name]) -> TypeId {
        self.lookup_type(path)
            .map_or_else(Err, |id| Ok(self.create_fresh_instance(id)))
            .unwrap_or_else(|error| self.report_error(error))
    }

    /// A new variable for a literal, unless `suffix` names its type.
    fn create_literal_variable(&mut self, kind: VarKind, suffix: &[Name], loc: Loc) -> TypeId {
        let ty = self.types.var(self.level, kind);
        self.pending.variables.push(ty);
        if !suffix.is_empty() {
            let named = self.resolve_path_type(suffix);
            self.expect(named.into(), ty, loc);
            return named;
        }
        ty
    }

    pub(super) fn infer_literal_type(
        &mut self,
        literal: &Literal,
        suffix: &[Name],
        loc: Loc,
        expected: TypeId,
    ) -> TypeId {
        let kind = match (literal, self.builtin(expected).filter(|_| suffix.is_empty())) {
            (Literal::Number(numeral), Some(Builtin::Number(number))) if numeral.fits(number) => return expected,
            (Literal::Text(_), Some(Builtin::Str)) => return expected,
            (Literal::Number(numeral), _) => VarKind::Number(numeral.types()),
            _ => VarKind::Text { quoted: true, interpolated: false },
        };
        let ty = self.create_literal_variable(kind, &[], loc);
        if !self.in_library() {
            self.literals.push((literal.clone(), ty, loc));
        }
        if suffix.is_empty() {
            return ty;
        }
        let named = self.resolve_path_type(suffix);
        self.expect(named.into(), ty, loc);
        _ = self.try_unify(self.error, ty, loc);
        named
    }

    fn check_literal(&mut self, literal: Literal, suffix: &[Name], loc: Loc, expected: Expected) -> Expr {
        Expr { ty: self.infer_literal_type(&literal, suffix, loc, expected.ty), kind: ExprKind::Literal(literal), loc }
    }

    fn check_interpolation(
        &mut self,
        text: &'a Text<ast::Expr>,
        suffix: &[Name],
        loc: Loc,
        expected: Expected,
    ) -> Expr {
        let target = if suffix.is_empty() { expected.ty } else { self.resolve_path_type(suffix) };
        let (string, is_trivial) = (self.str(), self.builtin(target) == Some(Builtin::Str));
        let item = if is_trivial { string } else { self.fresh() };
        let require_method = |checker: &mut Self, ty, loc| {
            let method = checker.conversion_type("from_interpolation", ty, item);
            checker.constrain(ty, "from_interpolation".into(), method, loc);
        };
        let is_custom = match *self.types.node(target) {
            Node::Nominal(id, _) => !is_trivial && self.member(id, "from_interpolation".into()).is_some(),
            _ => self.types.is_rigid(target),
        };
        if is_custom {
            require_method(self, target, loc);
        }
        let check_part = |(part, after): &'a (ast::Expr, String)| {
            (self.check(part, item.with_origin(ExpectationOrigin::Interpolation)), after.as_str().into())
        };
        let parts: Vec<(_, Box<str>)> = text.rest.iter().map(check_part).collect();
        let ty = if is_trivial || is_custom {
            target
        } else {
            // Where the values are strings, the literal's kind stands for the constraint, which is much cheaper.
            let interpolated = !self.types.is_flexible(item) && self.unify_if_possible(string, item, loc);
            let ty = self.create_literal_variable(VarKind::Text { quoted: false, interpolated }, suffix, loc);
            if !interpolated {
                require_method(self, ty, parts[0].0.loc);
            }
            ty
        };
        if !is_trivial && !self.in_library() {
            let values = self.library_type("Iter", &[item]);
            let assembler = self.function(&[values], ty);
            self.literals.push((Literal::collect_segments(&text.first, &parts), assembler, loc));
        }
        Expr { kind: ExprKind::Interpolation(text.first.as_str().into(), parts), ty, loc }
    }

    pub(super) fn check_name(&mut self, path: &[Name], name: Name, loc: Loc) -> Result<Expr, Diagnostic> {
        let def = if path.is_empty() {
            match self.lookup(name)? {
                Binding::Def(def) => def,
                Binding::Local(local) => {
                    let local = self.read_local(local, loc);
                    return Ok(self.local_expr(local, loc));
                }
            }
        } else {
            let id = self.lookup_owner(path, name.text)?;
            match self.member(id, name.text) {
                _ if self[id].form == TypeForm::Alias => {
                    let receiver = self.create_fresh_instance(id);
                    return Ok(self.method_expr(receiver, name.text, loc));
                }
                Some(def) => def,
                None => return Err(self.describe_missing_member(id, name.text, name.loc, "item")),
            }
        };
        if let Source::Derived = self[def].source {
            let receiver = self[self[def].scope].owner.map_or(self.error, |owner| self.create_fresh_instance(owner));
            return Ok(self.method_expr(receiver, name.text, loc));
        }
        self.note_def_use(def);
        Ok(Expr { kind: ExprKind::Def(def), ty: self.instantiate_def(def, loc), loc })
    }

    fn method_expr(&mut self, receiver: TypeId, name: Symbol, loc: Loc) -> Expr {
        let ty = self.fresh();
        self.constrain(receiver, name, ty, loc);
        Expr { kind: ExprKind::Method(receiver, name), ty, loc }
    }

    /// The type of a tag, in an expression or a pattern, and those of its payload.
    pub(super) fn infer_tag_type(
        &mut self,
        path: &[Name],
        name: Name,
        arity: usize,
        expected: TypeId,
    ) -> (TypeId, Vec<TypeId>) {
        let required = if path.is_empty() { expected } else { self.resolve_path_type(path) };
        if !path.is_empty() {
            self.unify_if_possible(expected, required, name.loc);
        }
        if let Some(known) =
            self.find_known_entry(required, RowKind::Union, name.text).filter(|tag| tag.parts.len() == arity)
        {
            return (required, known.parts.to_vec());
        }
        let (payload, rest) = (self.fresh_types(arity), self.fresh());
        let ty = self.types.row(RowKind::Union, vec![Entry::tag(name.text, &payload[..])], rest);
        if path.is_empty() {
            // Extending an open union in place costs the same however many tags it has.
            let end = self.types.open_end(required, name.text);
            let fits = self.unify_if_possible(end.unwrap_or(required), ty, name.loc);
            return (if fits { required } else { ty }, payload);
        }
        self.expect(required.into(), ty, path[0].loc.to(name.loc));
        (required, payload)
    }

    /// The field or tag that `ty` is already known to have. Only that entry of a nominal type is expanded.
    pub(super) fn find_known_entry(&mut self, ty: TypeId, kind: RowKind, name: Symbol) -> Option<Entry> {
        let Node::Nominal(id, arguments) = self.types.node(ty).clone() else {
            return self.types.entry(ty, kind, name).cloned();
        };
        let (parameters, body) = self.is_transparent(id).then(|| self.template(id))?;
        let Some(entry) = self.types.entry(body, kind, name).cloned() else {
            let structure = self.structure(ty);
            return self.types.entry(structure, kind, name).cloned();
        };
        let mut copies = parameters.iter().copied().zip(arguments.iter().copied()).collect();
        let parts = entry.parts.iter().map(|&part| self.instantiate(part, Loc::UNKNOWN, &mut copies)).collect();
        Some(Entry { parts, ..entry })
    }

    fn check_all(&mut self, exprs: &'a [ast::Expr], types: &[TypeId], expected: Expected) -> Vec<Expr> {
        exprs.iter().zip(types).map(|(expr, &ty)| self.check(expr, expected.part(ty))).collect()
    }

    pub(super) fn check_tag(
        &mut self,
        path: &[Name],
        name: Name,
        payload: &'a [ast::Expr],
        loc: Loc,
        expected: Expected,
    ) -> Expr {
        let (ty, types) = self.infer_tag_type(path, name, payload.len(), expected.ty);
        Expr { kind: ExprKind::Tag(name.text, self.check_all(payload, &types, expected)), ty, loc }
    }

    fn check_list(&mut self, items: &'a [ast::Expr], loc: Loc, expected: Expected) -> Expr {
        let item = self.fresh();
        let ty = self.library_type("List", &[item]);
        self.unify_if_possible(expected.ty, ty, loc);
        let required = if self.types.as_var(item).is_some() {
            item.with_origin(ExpectationOrigin::Item)
        } else {
            expected.part(item)
        };
        Expr { kind: ExprKind::List(items.iter().map(|item| self.check(item, required)).collect()), ty, loc }
    }

    fn check_tuple(&mut self, elements: &'a [ast::Expr], loc: Loc, expected: Expected) -> Expr {
        let types = self.fresh_types(elements.len());
        let ty = self.types.add(Node::Tuple(types[..].into()));
        self.unify_if_possible(expected.ty, ty, loc);
        let fields = (0..).map(element_name).zip(self.check_all(elements, &types, expected));
        Expr { kind: ExprKind::Record(None, fields.collect()), ty, loc }
    }

    /// The nominal type at `path`, and its backing type.
    pub(super) fn resolve_wrapper_type(&mut self, path: &[Name], loc: Loc, expected: TypeId) -> (TypeId, TypeId) {
        let ty = self.resolve_path_type(path);
        self.unify_if_possible(expected, ty, loc);
        let backing = self.backing(ty).unwrap_or_else(|| match self.types.node(ty) {
            &Node::Nominal(id, _) => self.report_error(self.describe_opaque_type(id, loc)),
            _ => ty,
        });
        (ty, backing)
    }

    fn check_wrap(&mut self, path: &[Name], inner: &'a ast::Expr, loc: Loc, expected: Expected) -> Expr {
        let (ty, backing) = self.resolve_wrapper_type(path, loc, expected.ty);
        let is_constructor = matches!(inner.kind, Syntax::Record(None, _) | Syntax::Tuple(_) | Syntax::Tag(..));
        if is_constructor && matches!(self.types.node(backing), Node::Row(..) | Node::Tuple(_)) {
            return self.check(inner, ty.into());
        }
        Expr { kind: ExprKind::Wrap(Box::new(self.check(inner, backing.into()))), ty, loc }
    }

    pub(super) fn check_lambda(
        &mut self,
        ast::Lambda { parameters, body, has_try }: &'a ast::Lambda,
        loc: Loc,
        expected: Expected,
        def: Option<DefId>,
    ) -> Expr {
        let (types, result) = (self.fresh_types(parameters.len()), self.fresh());
        let ty = self.function(&types, result);
        let fits = self.unify_if_possible(expected.ty, ty, loc);
        let is_written = matches!(expected.origin, ExpectationOrigin::Annotation(_) | ExpectationOrigin::Argument(..));
        let is_pure = is_written && matches!(self.types.node(ty), Node::Function(_, _, Effect::Pure));
        if *has_try {
            let arguments = self.fresh_types(2);
            let fallible = self.library_type("Try", &arguments);
            self.unify_if_possible(result, fallible, loc);
        }
        let returned = result.with_origin(ExpectationOrigin::Result(expected.origin.annotation()));
        let frame = Frame::new(def, Exit::Returns(returned), is_pure.then_some("a function whose type has `->`"));
        self.frames.push(Frame { has_try: *has_try, ..frame });
        let (patterns, body) = self.run_in_block_scope(|checker| {
            let (patterns, names): (Vec<_>, Vec<_>) =
                parameters.iter().zip(&types).map(|(pattern, &ty)| checker.check_irrefutable(pattern, ty)).unzip();
            checker.bind_all(names.concat());
            (patterns, checker.check(body, returned))
        });
        if self.frames.pop().is_some_and(|frame| frame.is_effectful) {
            self.types.set(ty, Node::Function(types.into(), result, Effect::Effectful));
        }
        if !fits {
            self.expect(expected, ty, loc);
        }
        Expr { kind: ExprKind::Lambda(patterns, Box::new(body)), ty, loc }
    }
}
