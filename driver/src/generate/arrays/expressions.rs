//! The numbers that an iteration computes: arithmetic, branches, inner loops and lookups.

use super::{ArrayScope, NUMBERS};
use crate::generate::{Exit, Generator};
use terrace_dialects::ops::{arith, hl, list, math, num, rt};
use terrace_dialects::{Attr, Op, Type, Value};

impl Generator<'_> {
    pub(super) fn emit_inner_loop(&mut self, ty: Type, scope: &ArrayScope, depth: usize) -> Value {
        let (first, varying) =
            (self.emit_scalar_expression(ty, scope, 0), self.emit_scalar_expression(Type::I64, scope, 0));
        let limit = match self.rng.u8(..10) {
            0..6 => scope.sizes[2],
            6 => self.b.constant(self.rng.u128(..4), Type::I64),
            _ => self.emit_with_constant(&arith::ANDI, varying, 3),
        };
        self.emit_counted_loop(limit, first, |g, index, accumulator| {
            let term = g.emit_scalar_expression(ty, &scope.with(&[], &[index]), depth);
            if let (true, Some(Exit::Continue(label, next, _))) = (g.chance(30), g.scope.exits.last().cloned()) {
                let jump =
                    if g.chance(60) { Op::new(&hl::BREAK, [term]) } else { Op::new(&hl::CONTINUE, [next, term]) };
                let leaves = g.emit_scalar_comparison(&scope.with(&[accumulator, term], &[]));
                g.emit_if(leaves, |g| g.b.push(jump.with(Attr::Label(label))));
            }
            g.emit_binary_op(accumulator, term)
        })
    }

    pub(super) fn emit_scalar_comparison(&mut self, scope: &ArrayScope) -> Value {
        let ty = self.pick(NUMBERS);
        let [left, right] = [1, 0].map(|depth| self.emit_scalar_expression(ty, scope, depth));
        let predicate =
            self.pick(if ty.is_float() { &["olt", "oge", "une"] } else { &["ult", "sge", "ne", "ugt", "eq"][..] });
        self.b.compare(predicate, left, right)
    }

    pub(super) fn emit_binary_op(&mut self, left: Value, right: Value) -> Value {
        let (ty, signedness) = (self.b.ty(left), self.pick(&["signed", "signed", "unsigned"]));
        let def = match self.rng.u8(..20) {
            _ if ty.is_float() => self.pick(&[&arith::ADDF, &arith::ADDF, &arith::SUBF, &arith::MULF, &arith::DIVF]),
            0..3 if ty != Type::I8 || self.chance(10) => {
                let def = self.pick(&[&num::ADD, &num::ADD, &num::ADD, &num::MUL, &num::SUB]);
                return self.emit_checked(def, if def == &num::SUB { "signed" } else { signedness }, left, right);
            }
            3..5 => {
                let (def, is_odd) = (self.pick(&[&num::DIV, &num::REM]), self.chance(95));
                let divisor = self.emit_with_constant(&arith::ORI, right, is_odd.into());
                return self.emit_checked(def, signedness, left, divisor);
            }
            _ => self.pick(&[&arith::ADDI, &arith::ADDI, &arith::MULI, &arith::XORI, &arith::ANDI, &arith::ORI]),
        };
        self.b.infer(Op::new(def, [left, right]))
    }

    pub(super) fn emit_scalar_expression(&mut self, ty: Type, scope: &ArrayScope, depth: usize) -> Value {
        let Some(depth) = depth.checked_sub(1) else {
            let (last, small) = (scope.numbers.len() - 1, self.rng.u8(..9));
            return match self.rng.usize(..=last).max(self.rng.usize(..=last)).max(self.rng.usize(..=last)) {
                at if self.chance(85) => self.emit_conversion(scope.numbers[at], ty),
                _ if ty.is_float() => self.emit_float_constant(f32::from(small) * 0.75, ty),
                _ => self.b.constant(small.into(), ty),
            };
        };
        match self.rng.u8(..20) {
            0..5 if !scope.indices.is_empty() => self.emit_item_lookup(ty, scope),
            5..8 => {
                let condition = self.emit_scalar_comparison(scope);
                self.emit_if_else(
                    condition,
                    |g| g.emit_scalar_expression(ty, scope, depth),
                    |g| g.emit_scalar_expression(ty, scope, depth),
                )
            }
            8..11 if depth > 0 => self.emit_inner_loop(ty, scope, depth.min(2)),
            11 => {
                let value = self.emit_scalar_expression(ty, scope, depth);
                if ty == Type::F64 && self.chance(60) {
                    let name = self.pick(&["f64_atan", "f64_sin", "f64_cos", "f64_pow"]);
                    let exponent = (name == "f64_pow").then(|| self.emit_scalar_expression(ty, scope, 0));
                    let call = Op::new(&rt::CALL, [value].into_iter().chain(exponent));
                    return self.b.value(call.with(Attr::Symbol(name.into())), ty);
                }
                let defs = if ty.is_float() {
                    [&math::SQRT, &math::FLOOR, &math::ABSF]
                } else {
                    [&math::CTPOP, &math::CTLZ, &math::CTTZ]
                };
                let def = self.pick(&defs);
                self.b.infer(Op::new(def, [value]))
            }
            12 if self.chance(15) && !scope.indices.is_empty() => {
                let (index, crash_value) =
                    (self.pick(&scope.indices), self.b.constant(self.rng.u128(1..40), Type::I64));
                let is_crash_value = self.b.compare("eq", index, crash_value);
                self.emit_crash_if(is_crash_value);
                self.emit_scalar_expression(ty, scope, depth)
            }
            // A long sum of narrow integers, which now and then reaches the type's limit.
            13 | 14 if ty.bit_width().is_some_and(|bits| bits <= 16) && !ty.is_float() => {
                let divisor = self.pick(&[3, 4, 4, 4, 5]);
                let terms = [(); 4].map(|()| {
                    let term = self.emit_scalar_expression(ty, scope, depth.min(1));
                    self.emit_with_constant(&arith::DIVUI, term, divisor - 1)
                });
                terms[1..].iter().fold(terms[0], |sum, &term| self.emit_checked(&num::ADD, "unsigned", sum, term))
            }
            _ => {
                let [left, right] = [(); 2].map(|()| self.emit_scalar_expression(ty, scope, depth));
                self.emit_binary_op(left, right)
            }
        }
    }

    /// An item near the indices, or a default, or occasionally a crash, if there is none.
    pub(super) fn emit_item_lookup(&mut self, ty: Type, scope: &ArrayScope) -> Value {
        let (list, [first, second]) = (self.pick(&scope.lists), [(); 2].map(|()| self.pick(&scope.indices)));
        let index = match self.rng.u8(..9) {
            8 => {
                let stride = self.pick(&[2, 3, 4, u128::MAX]);
                let (offset, last) = (self.emit_with_constant(&arith::MULI, first, stride), self.emit_length(list));
                let last = self.emit_with_constant(&arith::SUBI, last, 1);
                if stride == u128::MAX { self.b.binary(&arith::ADDI, last, offset) } else { offset }
            }
            0..2 => first,
            2 => self.emit_checked(&num::ADD, "unsigned", first, second),
            3 => self.emit_with_constant(&arith::SUBI, first, 1),
            4 => self.emit_scalar_expression(Type::I64, scope, 1),
            _ => {
                let skipped = self.emit_checked(&num::MUL, "unsigned", first, scope.sizes[1]);
                self.emit_checked(&num::ADD, "unsigned", skipped, second)
            }
        };
        let (length, item) = (self.b.infer(Op::new(&list::LEN, [list])), self.get_item_type(list));
        if self.chance(5) {
            let is_outside = self.b.compare("uge", index, length);
            self.emit_crash_if(is_outside);
        }
        let is_inside = self.b.compare("ult", index, length);
        let found =
            self.emit_if_else(is_inside, |g| g.b.infer(Op::new(&list::GET, [list, index])), |g| g.b.constant(0, item));
        self.emit_conversion(found, ty)
    }
}
