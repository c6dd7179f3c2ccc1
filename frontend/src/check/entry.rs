//! Checks a whole program, and makes the definitions that it starts from: `main!`, an expression or its tests.

use super::report::{ExpectationOrigin, Expected};
use super::scope::{Exit, Frame};
use super::{Checker, DefId, Effect, Entry as Tag, GENERIC, LocalId, Node, RowKind, ScopeId, Source, TypeId};
use crate::syntax::{self, ast};
use crate::typed::{Expr, ExprKind, Literal, Pattern, Statement};
use terrace_dialects::{Diagnostic, FileId, Loc, Symbol};

impl<'a> Checker<'a> {
    /// Checks a module, and an expression that sees its top level. Returns the scope of one and the other's definition.
    pub fn check_root(
        &mut self,
        file: FileId,
        expression: Option<FileId>,
    ) -> Result<(ScopeId, Option<DefId>), Diagnostic> {
        let (scope, unchecked) = self.open_root(file)?;
        let expression = expression.map(|file| syntax::parse_expression(self.sources, file)).transpose()?;
        let def = expression.map(|expr| {
            let expr: &ast::Expr = self.trees.expressions.alloc(expr);
            self.new_def("expression".into(), expr.loc, scope, None, Source::Entry(expr))
        });
        if let Some(&main) = self[scope].values.get(&Symbol::new("main!")).filter(|_| self.platform.is_none()) {
            self.check_main(main);
        }
        self.check_module(unchecked);
        Ok((scope, def))
    }

    /// The top-level definition that a command starts from.
    pub fn find_root_def(&self, scope: ScopeId, name: &str, file: FileId) -> Result<DefId, Diagnostic> {
        let values = &self[scope].values;
        values.get(&Symbol::new(name)).copied().filter(|&def| !matches!(self[def].source, Source::Missing)).ok_or_else(
            || {
                Diagnostic::error(Loc::UNKNOWN, format!("{} does not define `{name}`", self.sources.name(file)))
                    .with_suggestion(name, values.keys().map(|name| name.as_str()))
            },
        )
    }

    /// The annotated functions of a module without `main!`: those of the type that it is named after, if it has
    /// that, and otherwise those at its top level.
    pub fn collect_annotated_functions(&mut self, scope: ScopeId, module: Symbol) -> Vec<DefId> {
        let scope = self[scope].types.get(&module).map_or(scope, |&owner| self[owner].scope);
        let mut defs: Vec<_> = self[scope].values.values().copied().collect();
        defs.retain(|&def| {
            self[def].scope == scope
                && self.signature(def).is_some()
                && !matches!(self[def].source, Source::Derived)
                && self.is_function(def)
        });
        defs
    }

    /// Whether the annotation of `def` names a type variable.
    pub fn is_generic(&mut self, def: DefId) -> bool {
        let signature = self.signature(def);
        let variables = self.types.variables(signature, GENERIC);
        variables.into_iter().any(|variable| {
            self.types.as_var(variable).is_some_and(|var| matches!(var.kind, super::types::VarKind::Rigid(_)))
        })
    }

    fn check_main(&mut self, main: DefId) {
        let (loc, text, ok, error) = (self[main].loc, self.str(), self.fresh(), self.fresh());
        let (arguments, result) = (self.library_type("List", &[text]), self.library_type("Try", &[ok, error]));
        let required = self.types.add(Node::Function([arguments].into(), result, Effect::Effectful));
        let (code, rest) = (self.library_type("I8", &[]), self.fresh());
        let exit = self.types.row(RowKind::Union, vec![Tag::tag("Exit".into(), [code])], rest);
        // The constraints of `main!` keep the source locations of the calls in its body.
        let found = self.instantiate_def(main, Loc::UNKNOWN);
        self.expect(required.with_origin(ExpectationOrigin::Main), found, loc);
        if self.find_known_entry(error, RowKind::Union, "Exit".into()).is_some() {
            self.expect(exit.with_origin(ExpectationOrigin::Main), error, loc);
        }
        self.main = Some(Expr { kind: ExprKind::Def(main), ty: found, loc });
    }

    /// A use of `def` on its own, with its literals defaulted.
    pub fn instantiate_isolated(&mut self, def: DefId) -> Expr {
        let loc = self[def].loc;
        let mark = self.begin_isolation();
        let ty = self.instantiate_def(def, loc);
        self.finish_isolation(mark);
        Expr { kind: ExprKind::Def(def), ty, loc }
    }

    /// The literals that a type's own method converts, other than those in generic code.
    pub fn collect_custom_literals(&self) -> Vec<(Literal, TypeId, Loc)> {
        // A conversion with a `where` clause runs only if its literal is reachable.
        let has_clauses = |id| {
            let methods = ["from_numeral", "from_quote", "from_interpolation"].map(|name| self.item(id, name.into()));
            methods.into_iter().flatten().any(|def| self[def].annotation.is_some_and(|it| !it.clauses.is_empty()))
        };
        let is_custom = |ty| {
            let target = if let Node::Function(_, result, _) = self.types.node(ty) { *result } else { ty };
            matches!(self.types.node(target), &Node::Nominal(id, _) if self[id].builtin.is_none() && !has_clauses(id))
        };
        self.literals
            .iter()
            .filter(|&&(_, ty, _)| is_custom(ty) && self.types.variables([ty], GENERIC).is_empty())
            .cloned()
            .collect()
    }

    pub(super) fn check_test(
        &mut self,
        def: DefId,
        condition: &'a ast::Expr,
        is_effectful: bool,
        expected: Expected,
    ) -> Expr {
        self.frames.push(Frame::new(Some(def), Exit::FailsTest, (!is_effectful).then_some("an `expect`")));
        let (loc, required) = (condition.loc, self.bool().with_origin(ExpectationOrigin::Condition));
        let condition = self.check(condition, required);
        let body = if self.omits_test_reports && !is_effectful {
            let parts = [condition, self.text_expr("", loc), self.text_expr(crate::OMITTED_REPORT, loc)];
            Expr { kind: ExprKind::If(Box::new(parts), [].into()), ty: self.str(), loc }
        } else {
            self.add_failure_report(condition, Vec::new())
        };
        self.frames.pop();
        let ty = self.function(&[], body.ty);
        self.expect(expected, ty, loc);
        Expr { kind: ExprKind::Lambda(Vec::new(), Box::new(body)), ty, loc }
    }

    /// Code that returns an empty string if `condition` holds, and otherwise the values that led to it.
    fn add_failure_report(&mut self, condition: Expr, mut shown: Vec<LocalId>) -> Expr {
        let (ty, loc) = (self.str(), condition.loc);
        let (mut statements, mut condition) = (Vec::new(), condition);
        if let ExprKind::Block(statements, last) = condition.kind {
            statements.iter().for_each(|Statement(pattern, _)| pattern.collect_locals(&mut shown));
            return Expr {
                kind: ExprKind::Block(statements, Box::new(self.add_failure_report(*last, shown))),
                ty,
                loc,
            };
        }
        shown.sort();
        shown.dedup();
        shown.retain(|&local| !matches!(self.types.node(self[local].ty), Node::Function(..)));
        let comparison =
            if let ExprKind::Not(inner) = &mut condition.kind { &mut inner.kind } else { &mut condition.kind };
        if let ExprKind::Call(callee, operands) = comparison
            && let (ExprKind::Method(..), [_, _]) = (&callee.kind, &operands[..])
        {
            for (operand, name) in operands.iter_mut().zip(["left", "right"]) {
                if !matches!(operand.kind, ExprKind::Local(local) if shown.contains(&local)) {
                    let local = self.create_temporary(name, operand.ty, operand.loc);
                    statements.push(Statement(
                        Pattern::bind(local),
                        std::mem::replace(operand, self.local_expr(local, operand.loc)),
                    ));
                    shown.push(local);
                }
            }
        }
        let values =
            shown.iter().map(|&local| (format!("{} = ", self[local].name), self.local_expr(local, loc))).collect();
        let parts = [condition, self.text_expr("", loc), self.create_failure_report(values, loc)];
        let outcome = Expr { kind: ExprKind::If(Box::new(parts), [].into()), ty, loc };
        Expr { kind: ExprKind::Block(statements, Box::new(outcome)), ty, loc }
    }

    /// A newline, then a line for each value after its label.
    fn create_failure_report(&mut self, values: Vec<(String, Expr)>, loc: Loc) -> Expr {
        let mut labels =
            values.iter().map(|(label, _)| format!("\n{label}").into()).collect::<Vec<Box<str>>>().into_iter();
        let first = labels.next().unwrap_or("\n".into());
        let parts = values
            .into_iter()
            .map(|(_, value)| (self.create_inspect(value), labels.next().unwrap_or_default()))
            .collect();
        Expr { kind: ExprKind::Interpolation(first, parts), ty: self.str(), loc }
    }

    /// The report of a test in which `?` met this error.
    pub(super) fn create_error_report(&mut self, error: Expr) -> Expr {
        let loc = error.loc;
        self.create_failure_report(vec![("`?` met the error ".to_owned(), error)], loc)
    }
}
