//! Blocks and control flow. Notes which vars each construct assigns, so that they can become SSA
//! values, and that no var is read before it is assigned.

use super::annotation::Variables;
use super::polarity::RowRewrite;
use super::report::{ExpectationOrigin, Expected};
use super::scope::{Binding, Exit};
use super::{Checker, DefId, LocalId, Node, Source, TypeId};
use crate::syntax::ast::{self, Annotation, ExprKind as Syntax, Name, PatternKind, Statement as Written};
use crate::typed::{Arm, Assigned, Expr, ExprKind, ForLoop, IterationProtocol, Pattern, Statement, element_name};
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc};

/// The paths through a construct with several, or with one that may not be taken.
struct Branches {
    first_local: LocalId,
    first_assignment: usize,
    unassigned_before: Vec<LocalId>,
    unassigned_after: Vec<LocalId>,
}

impl<'a> Checker<'a> {
    fn begin_branches(&mut self) -> Branches {
        let first_local = LocalId(self.locals.len() as u32);
        let frame = self.frame();
        Branches {
            first_local,
            first_assignment: frame.assigned.len(),
            unassigned_before: frame.unassigned.clone(),
            unassigned_after: Vec::new(),
        }
    }

    fn check_branch<T>(&mut self, branches: &mut Branches, check: impl FnOnce(&mut Self) -> T) -> T {
        self.frame().unassigned.clone_from(&branches.unassigned_before);
        let result = self.run_in_block_scope(check);
        branches.unassigned_after.append(&mut self.frame().unassigned);
        result
    }

    fn join_branches(&mut self, branches: Branches) -> Assigned {
        let frame = self.frame();
        frame.unassigned = branches.unassigned_before;
        frame.unassigned.retain(|var| branches.unassigned_after.contains(var));
        let mut assigned = frame.assigned.split_off(branches.first_assignment);
        assigned.retain(|var| *var < branches.first_local && !frame.unassigned.contains(var));
        assigned.sort();
        assigned.dedup();
        frame.assigned.extend(&assigned);
        assigned.into()
    }

    /// Checks a loop's parts, which may not run at all.
    fn check_in_loop<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Assigned) {
        let mut branches = self.begin_branches();
        self.check_branch(&mut branches, |_| ());
        self.frame().loops += 1;
        let parts = self.check_branch(&mut branches, check);
        self.frame().loops -= 1;
        (parts, self.join_branches(branches))
    }

    /// An expression that control does not come back from.
    fn create_exit(&mut self, kind: ExprKind, ty: TypeId, loc: Loc) -> Expr {
        self.frame().unassigned.clear();
        Expr { kind, ty, loc }
    }

    fn check_condition(&mut self, condition: &'a ast::Expr) -> Expr {
        let expected = self.bool().with_origin(ExpectationOrigin::Condition);
        self.check(condition, expected)
    }

    fn check_loop_body(&mut self, body: &'a ast::Expr) -> Expr {
        let expected = self.unit().with_origin(ExpectationOrigin::LoopBody);
        self.check_discarded(body, expected)
    }

    /// Checks an expression that must be `{}`, unless it is a method call that returns an updated var.
    fn check_discarded(&mut self, expr: &'a ast::Expr, expected: Expected) -> Expr {
        let (var, method) = match &expr.kind {
            Syntax::Method(receiver, method, _)
                if let Syntax::Name(path, name) = &receiver.kind
                    && let Some(var) = self.find_var(name.text).filter(|_| path.is_empty()) =>
            {
                (var, method.text)
            }
            _ => return self.check(expr, expected),
        };
        let (call, loc) = (self.infer(expr), expr.loc);
        if self.unify_if_possible(expected.ty, call.ty, loc) || !self.unify_if_possible(self[var].ty, call.ty, loc) {
            self.expect(expected, call.ty, loc);
            return call;
        }
        let warning =
            Diagnostic::warning(loc, format!("this call returns an updated `{}`, which is discarded", self[var].name));
        self.warn(warning.with_help(format!("to assign it, write `{}->{method}(...)`", self[var].name)));
        let unit = self.unit_expr(loc);
        Expr { ty: unit.ty, kind: ExprKind::Block(vec![Statement(Pattern::Any, call)], Box::new(unit)), loc }
    }

    /// `$var->method(...)` as a value: the first element of the pair that `call` returns. The second is assigned.
    pub(super) fn check_var_update(&mut self, var: Name, call: &'a ast::Expr, loc: Loc) -> Expr {
        let (ty, updated) = (self.fresh(), self.fresh());
        let pair = self.types.add(Node::Tuple([ty, updated].into())).with_origin(ExpectationOrigin::VarUpdate);
        let (call, result) = (self.check(call, pair), self.create_temporary("result", ty, loc));
        let parts = [result, self.assign_var(var, updated)].map(Pattern::bind);
        let statement = Statement(Pattern::Record((0..).map(element_name).zip(parts).collect(), None), call);
        Expr { kind: ExprKind::Block(vec![statement], Box::new(self.local_expr(result, loc))), ty, loc }
    }

    pub(super) fn check_control(&mut self, expr: &'a ast::Expr, expected: Expected) -> Expr {
        let loc = expr.loc;
        let kind = match &expr.kind {
            Syntax::Block(statements) => {
                return self.run_in_block_scope(|checker| checker.check_block(statements, loc, expected));
            }
            Syntax::If(condition, then, otherwise) => {
                return self.check_if(condition, then, otherwise.as_deref(), loc, expected);
            }
            Syntax::Match(subject, arms) => return self.check_match(subject, arms, loc, expected),
            Syntax::For(syntax) => self.check_for(syntax, loc),
            Syntax::While(condition, body) => {
                let had_break = std::mem::take(&mut self.frame().has_break);
                let (parts, assigned) = self.check_in_loop(|c| [c.check_condition(condition), c.check_loop_body(body)]);
                let is_endless = matches!(&parts[0].kind, ExprKind::Tag(name, _) if name.as_str() == "True")
                    && !self.frame().has_break;
                self.frame().has_break = had_break;
                let repeat = Expr { kind: ExprKind::While(Box::new(parts), assigned), ty: self.unit(), loc };
                if !is_endless {
                    return repeat;
                }
                let message = self.text_expr("an endless loop ended", loc);
                let end = self.create_exit(ExprKind::Crash(Box::new(message)), expected.ty, loc);
                return Expr {
                    ty: end.ty,
                    kind: ExprKind::Block(vec![Statement(Pattern::Any, repeat)], Box::new(end)),
                    loc,
                };
            }
            Syntax::Dbg(value) => {
                let value = self.infer(value);
                ExprKind::Dbg(Box::new(self.create_inspect(value)))
            }
            _ => {
                let kind = self.check_exit(expr).unwrap_or_else(|error| self.report_erroneous_expr(error).kind);
                return self.create_exit(kind, expected.ty, loc);
            }
        };
        Expr { kind, ty: self.unit(), loc }
    }

    pub(super) fn create_inspect(&mut self, value: Expr) -> Expr {
        Expr { loc: value.loc, kind: ExprKind::Inspect(Box::new(value)), ty: self.str() }
    }

    fn check_exit(&mut self, expr: &'a ast::Expr) -> Result<ExprKind, Diagnostic> {
        let is_in_expect = self.frame().first_expect_local.is_some();
        let reject = |keyword: &str, reason: &str| {
            let reason = if is_in_expect { "cannot leave an `expect`" } else { reason };
            Err(Diagnostic::error(expr.loc, format!("`{keyword}` {reason}")))
        };
        Ok(match (&expr.kind, self.frame().exit) {
            (Syntax::Return(value), Exit::Returns(result)) if !is_in_expect => {
                ExprKind::Return(Box::new(self.check(value, result)))
            }
            (Syntax::Return(_), _) => return reject("return", "is outside any function"),
            (Syntax::Break, _) if self.frame().loops > 0 => {
                self.frame().has_break = true;
                ExprKind::Break
            }
            (Syntax::Continue, _) if self.frame().loops > 0 => ExprKind::Continue,
            (Syntax::Break, _) => return reject("break", "is outside any loop of its function"),
            (Syntax::Continue, _) => return reject("continue", "is outside any loop of its function"),
            (Syntax::Crash(message), _) => {
                let text = self.str();
                ExprKind::Crash(Box::new(self.check(message, text.into())))
            }
            _ => ExprKind::Crash(Box::new(self.text_expr("this code is not implemented", expr.loc))),
        })
    }

    /// What every branch is expected to be.
    fn select_branch_expectation(&self, expected: Expected) -> Expected {
        if self.types.is_flexible(expected.ty) { expected.ty.with_origin(ExpectationOrigin::Branch) } else { expected }
    }

    fn check_if(
        &mut self,
        condition: &'a ast::Expr,
        then: &'a ast::Expr,
        otherwise: Option<&'a ast::Expr>,
        loc: Loc,
        expected: Expected,
    ) -> Expr {
        let condition = self.check_condition(condition);
        let expected = if otherwise.is_some() {
            self.select_branch_expectation(expected)
        } else {
            self.unit().with_origin(ExpectationOrigin::NoElse)
        };
        let mut branches = self.begin_branches();
        let then = self.check_branch(&mut branches, |checker| checker.check(then, expected));
        let otherwise = self.check_branch(&mut branches, |checker| match otherwise {
            Some(otherwise) => checker.check(otherwise, expected),
            None => checker.unit_expr(loc),
        });
        Expr {
            kind: ExprKind::If(Box::new([condition, then, otherwise]), self.join_branches(branches)),
            ty: expected.ty,
            loc,
        }
    }

    pub(super) fn check_logical(&mut self, is_and: bool, left: &'a ast::Expr, right: &'a ast::Expr, loc: Loc) -> Expr {
        let (left, ty) = (self.check_condition(left), self.bool());
        let mut branches = self.begin_branches();
        let right = self.check_branch(&mut branches, |checker| checker.check_condition(right));
        let decided = self.check_branch(&mut branches, |_| Expr {
            kind: ExprKind::Tag(if is_and { "False" } else { "True" }.into(), Vec::new()),
            ty,
            loc,
        });
        let parts = if is_and { [left, right, decided] } else { [left, decided, right] };
        Expr { kind: ExprKind::If(Box::new(parts), self.join_branches(branches)), ty, loc }
    }

    fn check_match(&mut self, subject: &'a ast::Expr, arms: &'a [ast::Arm], loc: Loc, expected: Expected) -> Expr {
        let (subject, expected) = (self.infer(subject), self.select_branch_expectation(expected));
        let (mut branches, diagnostic_count) = (self.begin_branches(), self.diagnostics.len());
        let patterns: Vec<_> = arms.iter().map(|arm| self.check_alternatives(&arm.alternatives, subject.ty)).collect();
        if !self.diagnostics[diagnostic_count..].iter().any(Diagnostic::is_error) {
            let rows = patterns
                .iter()
                .zip(arms)
                .map(|((pattern, _), arm)| (pattern.clone(), arm.guard.is_some(), arm.alternatives[0].loc));
            self.require_coverage(subject.ty, rows.collect(), Loc { end: subject.loc.end, ..loc }, "`match`");
        }
        let arms = patterns.into_iter().zip(arms).map(|((pattern, names), arm)| {
            self.check_branch(&mut branches, |checker| {
                checker.bind_all(names);
                let (guard, assigned) = arm.guard.as_ref().map(|guard| checker.check_guard(guard)).unzip();
                (Arm { pattern, guard, body: checker.check(&arm.body, expected) }, assigned.unwrap_or_default())
            })
        });
        let arms = arms.collect();
        let assigned = self.join_branches(branches);
        self.create_match(subject, arms, assigned, expected.ty, loc)
    }

    fn check_guard(&mut self, guard: &'a ast::Expr) -> (Expr, Assigned) {
        let mut branches = self.begin_branches();
        // Only a var that has a value before the guard can be carried past it.
        self.check_branch(&mut branches, |_| ());
        let guard = self.check_branch(&mut branches, |checker| checker.check_condition(guard));
        (guard, self.join_branches(branches))
    }

    /// Returns the payload of an `Ok`, and otherwise what `on_error` makes of the error and the payload's type.
    fn unwrap_try(
        &mut self,
        value: &'a ast::Expr,
        loc: Loc,
        on_error: impl FnOnce(&mut Self, Expr, TypeId) -> Expr,
    ) -> Expr {
        let (ty, error) = (self.fresh(), self.fresh());
        let expected = self.library_type("Try", &[ty, error]).with_origin(ExpectationOrigin::Try);
        let (value, mut branches) = (self.check(value, expected), self.begin_branches());
        let locals = [self.create_temporary("value", ty, loc), self.create_temporary("error", error, loc)];
        let present = self.check_branch(&mut branches, |checker| checker.local_expr(locals[0], loc));
        let absent =
            self.check_branch(&mut branches, |checker| on_error(checker, checker.local_expr(locals[1], loc), ty));
        let arm = |tag: &str, local, body| Arm {
            pattern: Pattern::Tag(tag.into(), vec![Pattern::bind(local)]),
            guard: None,
            body,
        };
        let arms = vec![arm("Ok", locals[0], present), arm("Err", locals[1], absent)];
        Expr { kind: ExprKind::Match(Box::new(value), arms, self.join_branches(branches)), ty, loc }
    }

    pub(super) fn check_default(&mut self, value: &'a ast::Expr, default: &'a ast::Expr, loc: Loc) -> Expr {
        self.unwrap_try(value, loc, |checker, _, ty| checker.check(default, ty.with_origin(ExpectationOrigin::Default)))
    }

    pub(super) fn check_try(&mut self, value: &'a ast::Expr, mapper: Option<&'a ast::Expr>, loc: Loc) -> Expr {
        self.unwrap_try(value, loc, |checker, error, ty| {
            let error = match mapper {
                Some(mapper) => checker.map_error(mapper, error),
                None => error,
            };
            let is_in_expect = checker.frame().first_expect_local.is_some();
            let result = match checker.frame().exit {
                _ if is_in_expect => {
                    checker.report_erroneous_expr(Diagnostic::error(loc, "`?` cannot leave an `expect` inside a block"))
                }
                Exit::Returns(result) => {
                    let (ok, errors) = (checker.fresh(), checker.fresh());
                    let found = checker.library_type("Try", &[ok, errors]);
                    checker.expect(result.ty.with_origin(ExpectationOrigin::Propagated), found, loc);
                    checker.include_errors(error.ty, errors, loc);
                    Expr { kind: ExprKind::Tag("Err".into(), vec![error]), ty: found, loc }
                }
                Exit::FailsTest => checker.create_error_report(error),
                Exit::Impossible => {
                    let error = Diagnostic::error(loc, "`?` is outside any function");
                    checker.report_erroneous_expr(error.with_help("handle the error with `??` or `match`"))
                }
            };
            checker.create_exit(ExprKind::Return(Box::new(result)), ty, loc)
        })
    }

    fn check_for(&mut self, syntax: &'a ast::ForLoop, loc: Loc) -> ExprKind {
        let protocol = if syntax.is_effectful { &IterationProtocol::EFFECTFUL } else { &IterationProtocol::PURE };
        let (source, item) = (self.infer(&syntax.source), self.fresh());
        let iterator = self.library_type(protocol.type_name, &[item]);
        let method = self.function(&[source.ty], iterator);
        self.constrain(source.ty, protocol.start.into(), method, source.loc);
        if syntax.is_effectful {
            self.note_effect(Loc { end: source.loc.end, ..loc });
        }
        let had_break = self.frame().has_break;
        let ((pattern, body), assigned) = self.check_in_loop(|checker| {
            (checker.check_loop_pattern(&syntax.pattern, item), checker.check_loop_body(&syntax.body))
        });
        self.frame().has_break = had_break;
        ExprKind::For(Box::new(ForLoop { pattern, item, source, body, protocol }), assigned)
    }

    fn check_block(&mut self, written: &'a [Written], loc: Loc, expected: Expected) -> Expr {
        let (last, written) = match written.split_last() {
            Some((Written::Expr(last), before)) => (Some(last), before),
            _ => (None, written),
        };
        let mut statements = Vec::new();
        written.iter().for_each(|statement| self.check_statement(statement, &mut statements));
        let result = match last {
            Some(last)
                if matches!(
                    expected.origin,
                    ExpectationOrigin::LoopBody | ExpectationOrigin::NoElse | ExpectationOrigin::Statement
                ) =>
            {
                self.check_discarded(last, expected)
            }
            Some(last) => self.check(last, expected),
            None => self.unit_expr(loc),
        };
        let ty = if last.is_some() { expected.ty } else { result.ty };
        if statements.is_empty() && self.types.find(ty) == self.types.find(result.ty) {
            result
        } else {
            Expr { kind: ExprKind::Block(statements, Box::new(result)), ty, loc }
        }
    }

    fn check_statement(&mut self, statement: &'a Written, statements: &mut Vec<Statement>) {
        match statement {
            Written::Define { pattern, annotation, value } => {
                statements.extend(self.check_define(pattern, annotation.as_ref(), value))
            }
            Written::Declare { name, is_var: true, annotation } => {
                let ty = self.read_annotation(annotation, Variables::Monomorphic, RowRewrite::Close);
                let var = self.new_local(*name, ty, true);
                self.bind(*name, Binding::Local(var));
                self.frame().unassigned.push(var);
            }
            Written::Declare { name, annotation, .. } => {
                let def = self.new_def(name.text, name.loc, self.env.scope, Some(annotation), Source::Missing);
                self.bind(*name, Binding::Def(def));
            }
            Written::Type(_) | Written::Constraints(_) => self.declare_local(statement),
            Written::Expect { loc, is_effectful: true, .. } => {
                self.report_error(Diagnostic::error(*loc, "`expect!` belongs at the top level of a file"));
            }
            Written::Expect { condition, loc, .. } => {
                let first_local = LocalId(self.locals.len() as u32);
                let frame = self.frame();
                let outer = (
                    frame.purity.replace("an `expect`"),
                    frame.first_expect_local.replace(first_local),
                    std::mem::take(&mut frame.loops),
                );
                let kind = ExprKind::Expect(Box::new(self.check_condition(condition)));
                let frame = self.frame();
                (frame.purity, frame.first_expect_local, frame.loops) = outer;
                statements.push(Statement(Pattern::Any, Expr { kind, ty: self.unit(), loc: *loc }));
            }
            Written::Expr(expr) => {
                let expected = self.unit().with_origin(ExpectationOrigin::Statement);
                statements.push(Statement(Pattern::Any, self.check_discarded(expr, expected)));
            }
        }
    }

    /// Declares a local type for the rest of the block.
    fn declare_local(&mut self, statement: &'a Written) {
        self.env.scope = self.new_scope(Some(self.env.scope), self.in_library());
        let unchecked = self.mark_unchecked();
        self.declare_items(std::slice::from_ref(statement), self.env.scope, "");
        if unchecked.defs < self.defs.len() {
            let env = Rc::new(self.env.clone());
            self.defs[unchecked.defs..].iter_mut().for_each(|item| item.env = Some(env.clone()));
        }
        self.check_since(unchecked);
    }

    fn check_define(
        &mut self,
        pattern: &'a ast::Pattern,
        annotation: Option<&'a Annotation>,
        value: &'a ast::Expr,
    ) -> Vec<Statement> {
        let mut expected = None;
        if let PatternKind::Name(text) | PatternKind::Assign(text) = pattern.kind {
            let name = Name { text, loc: pattern.loc };
            match (self.find_var(text), &value.kind) {
                (Some(var), _) => {
                    expected = Some(self[var].ty.with_origin(ExpectationOrigin::Var(text, self[var].loc)))
                }
                (None, Syntax::Lambda(..)) => return self.define_local(name, annotation, value),
                // Another name for a definition is as general as the definition, and captures nothing more.
                (None, Syntax::Name(path, other)) if let Some(def) = self.find_renamed_def(path, *other) => {
                    if annotation.is_none() {
                        self.bind(name, Binding::Def(def));
                        return Vec::new();
                    }
                    return self.define_local(name, annotation, value);
                }
                (None, _) => {}
            }
        }
        if matches!(pattern.kind, PatternKind::Tag(..) | PatternKind::Tuple(_) | PatternKind::Record(..))
            && let Syntax::Name(path, name) = &value.kind
            && let Some(whole) = self.find_renamed_def(path, *name)
            && self.bind_generic_parts(whole, pattern)
        {
            return Vec::new();
        }
        let expected = match (expected, annotation) {
            (Some(expected), _) => expected,
            (None, Some(annotation)) => self
                .read_annotation(annotation, Variables::Monomorphic, RowRewrite::Close)
                .with_origin(ExpectationOrigin::Annotation(annotation.ty.loc)),
            (None, None) => self.fresh().into(),
        };
        let value = self.check_with_undefined_name(pattern, |checker| checker.check_passed(value, expected));
        vec![Statement(self.check_assignment(pattern, expected.ty), value)]
    }

    /// If `whole` is a generic top-level value that `pattern` destructures at compile time, binds each name as a
    /// definition that is just as general. Returns whether it did.
    fn bind_generic_parts(&mut self, whole: DefId, pattern: &'a ast::Pattern) -> bool {
        let mut names = Vec::new();
        pattern.collect_names(&mut names);
        let is_generic =
            self[whole].annotation.is_none() && self.body(whole).is_some_and(|body| !body.variables.is_empty());
        let is_trivial =
            !names.is_empty() && names.iter().all(|&name| !name.has_var_prefix() && self.find_var(name.text).is_none());
        if !is_generic || !is_trivial || !matches!(self.frame().exit, Exit::Impossible) {
            return false;
        }
        for name in names {
            let source = Source::Part(whole, pattern, name);
            let part =
                self.run_at_top_level(|checker| checker.new_def(name.text, name.loc, checker.env.scope, None, source));
            self.check_def(part);
            self.bind(name, Binding::Def(part));
        }
        true
    }

    /// The function or top-level value that `path.name` names, if it does.
    fn find_renamed_def(&mut self, path: &[Name], name: Name) -> Option<DefId> {
        let def = match path {
            [] => self
                .lookup(name)
                .ok()
                .and_then(|binding| if let Binding::Def(def) = binding { Some(def) } else { None }),
            _ => self.lookup_owner(path, name.text).ok().and_then(|owner| self.member(owner, name.text)),
        };
        def.filter(|&def| self.is_function(def) || self.is_constant(def))
    }

    /// Runs `check` on a definition's value, where the name being defined is already in scope but has no value yet.
    fn check_with_undefined_name<T>(&mut self, pattern: &ast::Pattern, check: impl FnOnce(&mut Self) -> T) -> T {
        let PatternKind::Name(name) = pattern.kind else { return check(self) };
        if self.find_var(name).is_some() {
            return check(self);
        }
        let unfinished = self.new_local(Name { text: name, loc: pattern.loc }, self.error, false);
        let shadowed = self.env.names.insert(name, Binding::Local(unfinished));
        let result = check(self);
        match shadowed {
            Some(binding) => self.env.names.insert(name, binding),
            None => self.env.names.remove(&name),
        };
        if self[unfinished].is_used {
            if let Some(Binding::Local(earlier)) = shadowed {
                self[earlier].is_used = true;
            }
            let error = Diagnostic::error(pattern.loc, format!("`{name}` is defined in terms of itself"));
            self.report_error(
                error.with_help(format!("choose a new name, or declare it with `var ${name} = ...` to reassign it")),
            );
        }
        result
    }
}
