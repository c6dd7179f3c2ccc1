//! Loops. A `for` over a list or a range of integers or `Dec`s counts, and makes no iterator.

use super::mono::{Mono, Shape};
use super::{Emitted, Emitter, Loop, Typed};
use crate::check::{Builtin, LocalId};
use crate::number::NumberType;
use crate::typed::{Expr, ExprKind, ForLoop, IterationProtocol};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, hl, list, proved};
use terrace_dialects::{Attr, Op};

/// How a `for` finds its items, from the state that it carries.
enum Source {
    /// An index, below this length.
    List(Typed, Typed),
    /// A number, below this one.
    Below(Typed),
    /// A number and whether the last has been seen. Stopping there lets a range end at its type's limit.
    Span { last: Typed, stride: Typed },
    /// An iterator, with the method that advances it and that method's result type.
    Iterator(&'static str, Mono),
}

impl Emitter<'_, '_> {
    /// A loop that carries `state` and `vars`. `step` emits one iteration.
    fn emit_loop(
        &mut self,
        state: &[Typed],
        vars: &[LocalId],
        step: impl FnOnce(&mut Self, &[Typed]) -> Emitted<()>,
    ) -> Emitted<()> {
        let (label, results) = (self.b.locals.label(), self.var_types(vars));
        let operands: Vec<_> = state.iter().map(|part| part.value).chain(self.var_values(vars)?).collect();
        let carried: Vec<_> = state.iter().map(|part| part.ty).chain(results.iter().copied()).collect();
        self.loops.push(Loop { label, vars: vars.into(), next_state: Vec::new() });
        let body = self.emit_region(&carried, |emitter, carried| {
            vars.iter().zip(&carried[state.len()..]).for_each(|(&var, &value)| emitter.define_local(var, value));
            step(emitter, &carried[..state.len()])?;
            emitter.emit_continue()
        });
        self.loops.pop();
        let layouts = self.layouts_of(&results);
        let values = self.b.values(Op::new(&hl::LOOP, operands).with(Attr::Label(label)).with_regions([body]), layouts);
        vars.iter()
            .zip(values)
            .zip(results)
            .for_each(|((&var, value), ty)| self.define_local(var, Typed { value, ty }));
        Ok(())
    }

    pub(super) fn emit_continue<T>(&mut self) -> Emitted<T> {
        let state = self.loops.last().expect("this is inside a loop").next_state.clone();
        self.emit_continue_with(&state)
    }

    fn emit_continue_with<T>(&mut self, state: &[Typed]) -> Emitted<T> {
        let Loop { label, vars, .. } = self.loops.last().cloned().expect("this is inside a loop");
        let operands = state.iter().map(|part| part.value).chain(self.var_values(&vars)?);
        self.terminate(Op::new(&hl::CONTINUE, operands).with(Attr::Label(label)))
    }

    pub(super) fn emit_while_loop(&mut self, condition: &Expr, body: &Expr, vars: &[LocalId]) -> Emitted<()> {
        self.emit_loop(&[], vars, |emitter, _| {
            let condition = emitter.emit_condition(condition)?;
            emitter.emit_if(condition, false, Self::emit_break);
            emitter.emit_optional_value(body, None).map(drop)
        })
    }

    pub(super) fn emit_for_loop(&mut self, parts: &ForLoop, vars: &[LocalId]) -> Emitted<()> {
        let item = self.mono(parts.item);
        let (source, state) = self.emit_loop_source(&parts.source, item, parts.protocol)?;
        self.emit_loop(&state, vars, |emitter, state| {
            let (item, next_state) = emitter.emit_loop_advance(&source, state, item)?;
            emitter.loops.last_mut().expect("this is inside a loop").next_state = next_state;
            emitter.destructure(&parts.pattern, item)?;
            emitter.emit_optional_value(&parts.body, None).map(drop)
        })
    }

    /// The name and the operands of the call that `expr` is, if that is a method of a built-in type.
    fn match_builtin_call<'e>(&mut self, expr: &'e Expr) -> Option<(Builtin, &'static str, &'e [Expr])> {
        let ExprKind::Call(callee, operands) = &expr.kind else { return None };
        let receiver = self.mono(operands.first()?.ty);
        let name = match callee.kind {
            ExprKind::Method(owner, name) if self.mono(owner) == receiver => name.as_str(),
            ExprKind::Def(def) if self.method(receiver, "iter") == Some(def) => "iter",
            _ => return None,
        };
        Some((self.builtin(receiver)?, name, operands))
    }

    /// Evaluates what a `for` runs over, and returns the loop's first state.
    fn emit_loop_source(
        &mut self,
        expr: &Expr,
        item: Mono,
        protocol: &IterationProtocol,
    ) -> Emitted<(Source, Vec<Typed>)> {
        match self.match_builtin_call(expr) {
            Some((Builtin::List | Builtin::Range, "iter", [inner])) => {
                return self.emit_loop_source(inner, item, protocol);
            }
            Some((Builtin::Number(number), method @ ("range_exclusive_to" | "range_inclusive_to"), [lower, upper]))
                if !number.is_float() && number != NumberType::Dec =>
            {
                let (lower, upper) = (self.emit_expr(lower)?, self.emit_expr(upper)?);
                if method == "range_exclusive_to" {
                    return Ok((Source::Below(upper), vec![lower]));
                }
                let is_empty = self.emit_less("lt", upper, lower);
                return Ok((Source::Span { last: upper, stride: self.emit_constant(1, item) }, vec![lower, is_empty]));
            }
            _ => {}
        }
        let value = self.emit_expr(expr)?;
        match self.builtin(value.ty) {
            Some(Builtin::List) => {
                let index = self.u64();
                let length = self.emit_op(Op::new(&list::LEN, [value.value]), index);
                Ok((Source::List(value, length), vec![self.emit_constant(0, index)]))
            }
            Some(Builtin::Range) if self.number(item).is_some_and(|number| !number.is_float()) => {
                let parts = [item, item, item, self.bool()];
                let ty = self.tuple(&parts);
                let span = self.call_method(item, "_span", &[value], ty)?;
                let [first, last, stride, is_empty] = [0, 1, 2, 3].map(|index| self.emit_get(span, index));
                Ok((Source::Span { last, stride }, vec![first, is_empty]))
            }
            _ => {
                let ty = self.library_type(protocol.type_name, &[item]);
                let iterator = self.call_method(value.ty, protocol.start, &[value], ty)?;
                let next = self.solve_types(|emitter| {
                    let made = &mut FxHashMap::default();
                    let (iterator, item) = (emitter.convert_to_graph(ty, made), emitter.convert_to_graph(item, made));
                    vec![emitter.checker.next_type(iterator, item)]
                });
                let &Shape::Function(_, step) = self.shape(next[0]) else { return self.emit_dead_code_trap() };
                Ok((Source::Iterator(protocol.next, step), vec![iterator]))
            }
        }
    }

    /// Leaves the loop if it is over, and otherwise returns its item and its next state.
    fn emit_loop_advance(&mut self, source: &Source, state: &[Typed], item: Mono) -> Emitted<(Typed, Vec<Typed>)> {
        let current = state[0];
        let plus = |emitter: &mut Self, step: Typed| {
            emitter.emit_op(Op::new(&arith::ADDI, [current.value, step.value]), current.ty)
        };
        match *source {
            Source::List(_, limit) | Source::Below(limit) => {
                let has_more = self.emit_less("lt", current, limit);
                self.emit_if(has_more, false, Self::emit_break);
                let item = match *source {
                    Source::List(list, _) => {
                        self.emit_op(Op::new(&proved::GET, [list.value, current.value]), self.argument(list.ty, 0))
                    }
                    _ => current,
                };
                let one = self.emit_constant(1, current.ty);
                Ok((item, vec![plus(self, one)]))
            }
            Source::Span { last, stride } => {
                self.emit_if(state[1], true, Self::emit_break);
                let is_last = Typed { value: self.b.compare("eq", current.value, last.value), ty: state[1].ty };
                Ok((current, vec![plus(self, stride), is_last]))
            }
            Source::Iterator(next, step) => {
                let (step, pair) =
                    (self.call_method(current.ty, next, &[current], step)?, self.tuple(&[item, current.ty]));
                let found = self.emit_tag_switch(step, pair, |emitter, _, tag, payload| match tag.name.as_str() {
                    "Done" => emitter.emit_break(),
                    "Skip" => {
                        let rest = emitter.emit_get(payload[0], 0);
                        emitter.emit_continue_with(&[rest])
                    }
                    _ => {
                        let parts = [0, 1].map(|index| emitter.emit_get(payload[0], index));
                        emitter.emit_record(&parts, pair)
                    }
                })?;
                Ok((self.emit_get(found, 0), vec![self.emit_get(found, 1)]))
            }
        }
    }
}
