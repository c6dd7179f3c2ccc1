//! Blocks, branches and exits. The vars that a construct assigns become its further results.

use super::mono::Mono;
use super::{Emitted, Emitter, Loop, Typed};
use crate::check::LocalId;
use crate::typed::{Expr, ExprKind, Pattern, Statement};
use terrace_dialects::ops::{hl, io};
use terrace_dialects::{Attr, Block, Op, Value};

/// What every region of a construct yields: a value, if one is needed, then the vars.
#[derive(Clone, Copy)]
pub(super) struct Join<'v> {
    pub ty: Option<Mono>,
    pub vars: &'v [LocalId],
}

impl Emitter<'_, '_> {
    /// Emits an expression, and returns its value as the type `result_type` unless that is absent or the unit type.
    pub(super) fn emit_optional_value(&mut self, expr: &Expr, result_type: Option<Mono>) -> Emitted<Option<Typed>> {
        use ExprKind::*;
        match (&expr.kind, result_type.filter(|&ty| ty != Mono::UNIT)) {
            (_, Some(ty)) => self.emit_expr_as(expr, ty).map(Some),
            (Record(None, fields), None) if fields.is_empty() => Ok(None),
            (Block(..) | If(..) | Match(..) | For(..) | While(..) | Dbg(_) | Expect(_), None) => {
                let outer = self.b.loc;
                self.set_location(expr.loc);
                let value = self.emit_control(expr, None);
                self.b.loc = outer;
                value
            }
            (_, None) => self.emit_expr(expr).map(|_| None),
        }
    }

    pub(super) fn emit_control(&mut self, expr: &Expr, result_type: Option<Mono>) -> Emitted<Option<Typed>> {
        let ty = result_type.filter(|&ty| ty != Mono::UNIT);
        match &expr.kind {
            ExprKind::Block(statements, last) => {
                statements.iter().try_for_each(|statement| self.emit_statement(statement))?;
                return self.emit_optional_value(last, ty);
            }
            ExprKind::If(parts, vars) => {
                let ([condition, branches @ ..], join) = (&**parts, Join { ty, vars });
                let condition = self.emit_condition(condition)?.value;
                let regions = [0, 1].map(|index| {
                    self.emit_branch(join, &[], |emitter, _| emitter.emit_optional_value(&branches[index], ty))
                });
                return self.emit_join(Op::new(&hl::IF, [condition]).with_regions(regions), join);
            }
            ExprKind::Match(subject, arms, vars) => {
                let subject = self.emit_expr(subject)?;
                return self.match_arms(subject, arms, Join { ty, vars });
            }
            ExprKind::For(parts, vars) => self.emit_for_loop(parts, vars)?,
            ExprKind::While(parts, vars) => self.emit_while_loop(&parts[0], &parts[1], vars)?,
            ExprKind::Break => return self.emit_break(),
            ExprKind::Continue => return self.emit_continue(),
            ExprKind::Return(value) => return self.emit_expr(value).and_then(|value| self.emit_return(value)),
            ExprKind::Crash(message) => {
                return self.emit_expr(message).and_then(|text| self.terminate(Op::new(&hl::CRASH, [text.value])));
            }
            ExprKind::Dbg(text) => {
                let text = self.emit_expr(text)?.value;
                self.b.push(Op::new(&io::DBG, [text]));
            }
            ExprKind::Expect(condition) => self.inline_expect(condition)?,
            _ => unreachable!("every other expression is a plain value"),
        }
        Ok(None)
    }

    pub(super) fn emit_condition(&mut self, condition: &Expr) -> Emitted {
        let ty = self.bool();
        self.emit_expr_as(condition, ty)
    }

    fn emit_statement(&mut self, Statement(pattern, expr): &Statement) -> Emitted<()> {
        if let Pattern::Any = pattern {
            return self.emit_optional_value(expr, None).map(drop);
        }
        let (value, outer) = (self.emit_expr(expr)?, self.b.loc);
        self.set_location(expr.loc);
        let bound = self.destructure(pattern, value);
        self.b.loc = outer;
        bound
    }

    pub(super) fn var_types(&mut self, vars: &[LocalId]) -> Vec<Mono> {
        vars.iter().map(|&var| self.mono(self.checker[var].ty)).collect()
    }

    /// The current values of vars.
    pub(super) fn var_values(&mut self, vars: &[LocalId]) -> Emitted<Vec<Value>> {
        let types = self.var_types(vars);
        let read = |(var, ty)| match self.env.get(var) {
            Some(&value) => Ok(self.convert(value, ty)?.value),
            None => self.terminate(Op::new(&hl::UNREACHABLE, [])),
        };
        vars.iter().zip(types).map(read).collect()
    }

    /// One region of a branching construct. It leaves the vars as they were for the next.
    pub(super) fn emit_branch(
        &mut self,
        join: Join,
        parameters: &[Mono],
        fill: impl FnOnce(&mut Self, &[Typed]) -> Emitted<Option<Typed>>,
    ) -> Block {
        let before: Vec<_> = join.vars.iter().filter_map(|var| Some((*var, *self.env.get(var)?))).collect();
        let region = self.emit_region(parameters, |emitter, parameters| {
            let value = fill(emitter, parameters)?.map(|value| value.value);
            Ok(value.into_iter().chain(emitter.var_values(join.vars)?).collect())
        });
        join.vars.iter().for_each(|var| _ = self.env.remove(var));
        self.env.extend(before);
        region
    }

    /// Adds a branching op, takes the vars' new values from its results, and returns its own value.
    pub(super) fn emit_join(&mut self, op: Op, join: Join) -> Emitted<Option<Typed>> {
        let types: Vec<_> = join.ty.into_iter().chain(self.var_types(join.vars)).collect();
        let mut results = self.emit_branching_op(op, &types)?.into_iter();
        let value = join.ty.and_then(|_| results.next());
        join.vars.iter().zip(results).for_each(|(&var, value)| self.define_local(var, value));
        Ok(value)
    }

    pub(super) fn emit_break<T>(&mut self) -> Emitted<T> {
        let Loop { label, vars, .. } = self.loops.last().cloned().expect("`break` is inside a loop");
        let values = self.var_values(&vars)?;
        self.terminate(Op::new(&hl::BREAK, values).with(Attr::Label(label)))
    }
}
