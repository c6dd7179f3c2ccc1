//! Statements, branches, loops and early exits.

use super::{Exit, Generator};
use std::ops::RangeInclusive;
use terrace_dialects::ops::{arith, hl, io, list, str};
use terrace_dialects::{Attr, Block, Op, Type, Value, Values};

impl Generator<'_> {
    pub(super) fn emit_statements(&mut self, count: RangeInclusive<usize>) {
        for _ in 0..self.rng.usize(count) {
            if self.consume_budget() {
                self.emit_statement();
            }
        }
    }

    fn emit_statement(&mut self) {
        match self.rng.u8(..20) {
            0..3 => {
                let ty = self.choose_type();
                let value = self.reuse_or_construct(ty);
                self.print_digest(value);
            }
            3..6 if !self.scope.exits.is_empty() => {
                let condition = self.emit_condition();
                self.emit_if(condition, Self::emit_exit);
            }
            6 => self.emit_rare_crash(),
            7..10 => {
                let types = self.choose_type_list(0..=2);
                let results = self.emit_control_op(&types);
                self.scope.values.extend(results);
            }
            _ => {
                let ty = self.choose_type();
                let value = self.emit_computed_value(ty);
                self.scope.values.push(value);
            }
        }
    }

    pub(super) fn emit_condition(&mut self) -> Value {
        let number = match self.find_value(|ty| ty.is_int() || ty == Type::STR || ty.item().is_some()) {
            Some(text) if self.b.ty(text) == Type::STR => {
                let other = self.reuse_or_construct(Type::STR);
                return self.b.infer(Op::new(&str::EQ, [text, other]));
            }
            Some(list) if self.b.ty(list).item().is_some() => self.b.infer(Op::new(&list::LEN, [list])),
            Some(number) => number,
            None => self.construct_value(Type::I64),
        };
        let (other, predicate) =
            (self.construct_value(self.b.ty(number)), self.pick(&["eq", "ne", "slt", "sge", "ult", "ugt"]));
        self.b.compare(predicate, number, other)
    }

    /// Runs what `fill` adds, which must end with a terminator, if `condition` holds.
    pub(super) fn emit_if(&mut self, condition: Value, fill: impl FnOnce(&mut Self)) {
        let taken = self.build_region(&[], |g, _| fill(g));
        let skipped = self.b.block([], |b| b.push(Op::new(&hl::YIELD, [])));
        self.b.push(Op::new(&hl::IF, [condition]).with_regions([taken, skipped]));
    }

    fn emit_rare_crash(&mut self) {
        let (number, crash_value) =
            (self.reuse_or_construct(Type::I64), self.b.constant(self.rng.u128(3..9), Type::I64));
        let condition = self.b.compare("eq", number, crash_value);
        self.emit_if(condition, |g| {
            let (first, second) = (g.emit_value(Type::STR), g.emit_value(Type::STR));
            let message = g.b.infer(Op::new(&str::CONCAT, [first, second]));
            g.b.push(Op::new(&io::DBG, [first]));
            g.b.push(Op::new(&hl::CRASH, [message]));
        });
    }

    fn emit_exit(&mut self) {
        let op = match self.pick(&self.scope.exits.clone()) {
            Exit::Return(ty) => Op::new(&hl::RETURN, [self.emit_result(ty)]),
            Exit::Break(label, types) => Op::new(&hl::BREAK, self.emit_results(&types)).with(Attr::Label(label)),
            Exit::Continue(label, counter, types) => {
                Op::new(&hl::CONTINUE, [counter].into_iter().chain(self.emit_results(&types))).with(Attr::Label(label))
            }
        };
        self.b.push(op);
    }

    /// What a region ends with: more often new than [`emit_value`](Self::emit_value) is.
    fn emit_result(&mut self, ty: Type) -> Value {
        let is_destructured = self.scope.destructured.iter().any(|destructured| destructured.ty == ty);
        if is_destructured && self.chance(70) || self.chance(60) && self.consume_budget() {
            self.emit_computed_value(ty)
        } else {
            self.reuse_or_construct(ty)
        }
    }

    fn emit_results(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|&ty| self.emit_result(ty)).collect()
    }

    /// The rest of a region whose op has results of these types.
    pub(super) fn finish_region(&mut self, types: &[Type]) {
        self.emit_statements(0..=1);
        if !self.scope.exits.is_empty() && self.chance(12) {
            return self.emit_exit();
        }
        let results = self.emit_results(types);
        self.b.push(Op::new(&hl::YIELD, results));
    }

    fn build_branch(&mut self, types: &[Type]) -> Block {
        self.build_region(&[], |g, _| g.finish_region(types))
    }

    /// An op with regions, and results of these types.
    pub(super) fn emit_control_op(&mut self, types: &[Type]) -> Values {
        let op = match self.rng.u8(..10) {
            0..5 => {
                let (structured, ty) = (self.chance(85), self.choose_type());
                let subject = self
                    .find_value(|ty| ty.bit_width().is_none() == structured)
                    .unwrap_or_else(|| self.construct_value(ty));
                return self.emit_match(subject, types);
            }
            5 | 6 => Op::new(&hl::IF, [self.emit_condition()])
                .with_regions([self.build_branch(types), self.build_branch(types)]),
            7 => {
                let label = self.b.locals.label();
                let region = self.build_region(&[], |g, _| {
                    g.scope.exits.push(Exit::Break(label, types.to_vec()));
                    let condition = g.emit_condition();
                    g.emit_if(condition, Self::emit_exit);
                    g.finish_region(types);
                });
                Op::new(&hl::BLOCK, []).with(Attr::Label(label)).with_regions([region])
            }
            _ => self.build_loop_op(types),
        };
        self.b.values(op, types.iter().copied())
    }

    /// A loop that carries a counter, its results and perhaps more.
    fn build_loop_op(&mut self, types: &[Type]) -> Op {
        let (label, carried) = (self.b.locals.label(), [types, &self.choose_type_list(0..=1)].concat());
        let (number, mask) =
            (self.reuse_or_construct(Type::I64), self.b.constant((2 << self.rng.u8(..3)) - 1, Type::I64));
        let (iteration_count, zero) =
            (self.b.infer(Op::new(&arith::ANDI, [number, mask])), self.b.constant(0, Type::I64));
        let first = self.emit_values(&carried);
        let region = self.build_region(&[&[Type::I64], &carried[..]].concat(), |g, params| {
            let done = g.b.compare("ugt", params[0], iteration_count);
            let results = params[1..=types.len()].to_vec();
            g.emit_if(done, |g| g.b.push(Op::new(&hl::BREAK, results).with(Attr::Label(label))));
            let one = g.b.constant(1, Type::I64);
            let next = g.b.infer(Op::new(&arith::ADDI, [params[0], one]));
            let back_edge = Exit::Continue(label, next, carried.clone());
            g.scope.exits.extend([Exit::Break(label, types.to_vec()), back_edge]);
            g.emit_statements(0..=2);
            let carried = g.emit_results(&carried);
            g.b.push(Op::new(&hl::CONTINUE, [next].into_iter().chain(carried)).with(Attr::Label(label)));
        });
        Op::new(&hl::LOOP, [zero].into_iter().chain(first)).with(Attr::Label(label)).with_regions([region])
    }
}
