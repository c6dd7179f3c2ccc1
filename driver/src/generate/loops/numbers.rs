//! Arithmetic on values near the limits of their types, built from the ops whose ranges a pass can bound.

use super::{Environment, INTEGER_TYPES};
use crate::generate::Generator;
use terrace_dialects::ops::{arith, list, math, num, str};
use terrace_dialects::{Op, OpDef, Type, Value};

const INTEGER_PREDICATES: &[&str] = &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

#[derive(Clone, Copy)]
struct Operator {
    wrapping: &'static OpDef,
    checked: &'static OpDef,
    overflow_test: &'static OpDef,
}

const ADD: Operator = Operator { wrapping: &arith::ADDI, checked: &num::ADD, overflow_test: &num::ADD_OVERFLOWS };
const SUBTRACT: Operator = Operator { wrapping: &arith::SUBI, checked: &num::SUB, overflow_test: &num::SUB_OVERFLOWS };
const MULTIPLY: Operator = Operator { wrapping: &arith::MULI, checked: &num::MUL, overflow_test: &num::MUL_OVERFLOWS };

pub(super) fn get_bit_width(ty: Type) -> u32 {
    ty.bit_width().expect("the type is a number")
}

impl Generator<'_> {
    /// An integer near zero, a power of two or a limit of `ty`.
    pub(super) fn choose_boundary_bits(&mut self, ty: Type) -> u128 {
        let width = get_bit_width(ty);
        let exponent = if self.chance(50) { width - self.rng.u32(1..=3) } else { self.rng.u32(..width) };
        ty.truncate(match self.rng.u8(..12) {
            0..3 => self.rng.u128(..8),
            3 => self.rng.u128(1..4).wrapping_neg(),
            4 => self.rng.u128(..),
            _ => (1_u128 << exponent).wrapping_add_signed(self.pick(&[-1, 0, 1, 1])),
        })
    }

    pub(super) fn emit_boundary_value(&mut self, ty: Type, environment: &Environment) -> Value {
        let bits = self.choose_boundary_bits(ty);
        self.emit_known_value(bits, ty, environment)
    }

    /// The integer `bits`, as a constant, as a value that only LLVM folds, or as one that nothing folds.
    pub(super) fn emit_known_value(&mut self, bits: u128, ty: Type, environment: &Environment) -> Value {
        let (base, base_bits) = match self.rng.u8(..10) {
            0..3 => return self.b.constant(bits, ty),
            3 | 4 => {
                let text = self.emit_string("abc");
                (self.b.infer(Op::new(&str::LEN, [text])), 3)
            }
            _ => (environment.zero, 0),
        };
        let base = self.emit_conversion(base, ty);
        self.emit_with_constant(&arith::ADDI, base, bits.wrapping_sub(base_bits))
    }

    /// An expression of type `ty` with at most `depth` levels of operators.
    pub(in crate::generate) fn emit_number(&mut self, ty: Type, environment: &Environment, depth: usize) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return self.emit_leaf(ty, environment) };
        match self.rng.u8(..20) {
            0..3 => {
                let (condition, operand) = self.emit_comparison(environment, depth);
                let narrowed = environment.with_number(operand);
                if self.chance(70) {
                    return self.emit_if_else(
                        condition,
                        |g| g.emit_number(ty, &narrowed, depth),
                        |g| g.emit_number(ty, &narrowed, depth.min(1)),
                    );
                }
                let [first, second] = [depth, 0].map(|depth| self.emit_number(ty, &narrowed, depth));
                self.b.infer(Op::new(&arith::SELECT, [condition, first, second]))
            }
            3 | 4 => self.emit_lookup(ty, environment, depth),
            _ if ty.is_float() => {
                let [left, right] = [depth, 0].map(|depth| self.emit_number(ty, environment, depth));
                self.emit_arithmetic(left, right, environment)
            }
            5 | 6 => {
                let partial_op = self.choose_partial_op(ty, environment);
                let is_undefined = self.emit_is_undefined(&partial_op);
                self.emit_if_else(is_undefined, |g| g.emit_leaf(ty, environment), |g| g.emit_partial_op(&partial_op))
            }
            7 => {
                let source_type = self.pick(INTEGER_TYPES);
                let source = self.emit_number(source_type, environment, depth);
                self.emit_conversion(source, ty)
            }
            8 | 9 => self.emit_bounded(ty, environment, depth).0,
            10..15 => self.emit_arithmetic_at_limit(ty, environment, depth.saturating_sub(1)),
            _ => {
                let (left, bits) = (self.emit_number(ty, environment, depth), self.choose_boundary_bits(ty));
                let right = if self.chance(60) { self.b.constant(bits, ty) } else { self.emit_leaf(ty, environment) };
                let [left, right] = if self.chance(85) { [left, right] } else { [right, left] };
                self.emit_arithmetic(left, right, environment)
            }
        }
    }

    /// Mostly a recent number.
    fn emit_leaf(&mut self, ty: Type, environment: &Environment) -> Value {
        if let Some(last) = environment.numbers.len().checked_sub(1).filter(|_| self.chance(85)) {
            let index = if self.chance(50) { last } else { self.rng.usize(..=last).max(self.rng.usize(..=last)) };
            return self.emit_conversion(environment.numbers[index], ty);
        }
        if ty.is_float() {
            let value = self.pick(&[0.1, 0.5, -0.75, 3.0, 1000.0]);
            return self.emit_float_constant(value, ty);
        }
        self.emit_boundary_value(ty, environment)
    }

    /// An integer whose range follows from its last op alone, and the upper bound of that range as unsigned.
    fn emit_bounded(&mut self, ty: Type, environment: &Environment, depth: usize) -> (Value, u128) {
        let (operand, bits) = (self.emit_number(ty, environment, depth), self.choose_boundary_bits(ty));
        let (highest, width, divisor) = (ty.truncate(u128::MAX), get_bit_width(ty), bits.max(2));
        match self.rng.u8(..12) {
            0..4 => {
                // A signed remainder by -1 is defined, unlike the quotient.
                let signedness = self.pick(&["unsigned", "unsigned", "unsigned", "signed"]);
                let right = self.b.constant(divisor, ty);
                (self.emit_checked(&num::REM, signedness, operand, right), divisor - 1)
            }
            4 => (self.emit_with_constant(&arith::DIVUI, operand, divisor), highest / divisor),
            5..8 => {
                let def = self.pick(&[&math::CTPOP, &math::CTPOP, &math::CTLZ, &math::CTTZ]);
                (self.b.infer(Op::new(def, [operand])), width.into())
            }
            8 => {
                let (def, count) = (self.pick(&[&arith::SHRUI, &arith::SHRUI, &arith::SHRSI]), self.rng.u32(..width));
                (self.emit_with_constant(def, operand, count.into()), highest >> count)
            }
            _ => {
                let def = self.pick(&[&arith::ANDI, &arith::ANDI, &arith::MINUI]);
                (self.emit_with_constant(def, operand, bits), bits)
            }
        }
    }

    /// Combines a bounded integer with a constant. At the upper bound the result just fits, just overflows,
    /// or wraps to a small multiple of that bound.
    pub(super) fn emit_arithmetic_at_limit(&mut self, ty: Type, environment: &Environment, depth: usize) -> Value {
        let (left, highest) = self.emit_bounded(ty, environment, depth);
        let limit = ty.truncate(u128::MAX) >> u32::from(self.chance(25));
        let (operator, constant) = match self.rng.u8(..5) {
            0 => (ADD, limit.wrapping_sub(highest)),
            1 => (MULTIPLY, limit / highest.max(1)),
            2 => (SUBTRACT, 0),
            _ => (MULTIPLY, 1 << (get_bit_width(ty) - highest.trailing_zeros().clamp(1, get_bit_width(ty)))),
        };
        let right = self.b.constant(constant.wrapping_add(self.rng.u128(..2)), ty);
        self.emit_operator(operator, left, right, environment)
    }

    /// A sum, difference or product.
    pub(super) fn emit_arithmetic(&mut self, left: Value, right: Value, environment: &Environment) -> Value {
        if self.b.ty(left).is_float() {
            let def = self.pick(&[&arith::ADDF, &arith::ADDF, &arith::SUBF, &arith::MULF]);
            return self.b.infer(Op::new(def, [left, right]));
        }
        let operator = self.pick(&[ADD, ADD, MULTIPLY, MULTIPLY, SUBTRACT]);
        self.emit_operator(operator, left, right, environment)
    }

    /// The operator wraps, crashes on overflow, or is guarded against it.
    fn emit_operator(&mut self, operator: Operator, left: Value, right: Value, environment: &Environment) -> Value {
        let signedness = self.pick(&["unsigned", "unsigned", "signed"]);
        match self.rng.u8(..10) {
            0..6 if environment.may_crash => self.emit_checked(operator.checked, signedness, left, right),
            6..9 => {
                let overflows = self.emit_checked(operator.overflow_test, signedness, left, right);
                self.emit_if_else(overflows, |_| right, |g| g.emit_checked(operator.checked, signedness, left, right))
            }
            _ => self.b.infer(Op::new(operator.wrapping, [left, right])),
        }
    }

    /// Returns a condition and its left operand, whose range the condition narrows.
    pub(super) fn emit_comparison(&mut self, environment: &Environment, depth: usize) -> (Value, Value) {
        let (ty, predicate) = (environment.integer_type, self.pick(INTEGER_PREDICATES));
        let left = self.emit_number(ty, environment, depth);
        let right =
            if self.chance(70) { self.emit_boundary_value(ty, environment) } else { self.emit_leaf(ty, environment) };
        let condition = self.b.compare(predicate, left, right);
        let condition = match self.rng.u8(..10) {
            0 | 1 => self.emit_with_constant(&arith::XORI, condition, 1),
            2 => {
                let [first, second] =
                    [self.chance(70), self.chance(30)].map(|bit| self.b.constant(bit.into(), Type::I1));
                self.b.infer(Op::new(&arith::SELECT, [condition, first, second]))
            }
            _ => condition,
        };
        (condition, left)
    }

    /// An `i64` that may be out of bounds: an induction variable, perhaps with an offset, or any narrow expression.
    pub(super) fn emit_index(&mut self, environment: &Environment, depth: usize) -> Value {
        let Some(index) = self.rng.choice(environment.indices.iter().copied()).filter(|_| self.chance(60)) else {
            let index = self.emit_number(environment.integer_type, environment, depth + 1);
            return self.emit_conversion(index, Type::I64);
        };
        if self.chance(40) {
            return self.emit_conversion(index, Type::I64);
        }
        let offset = self.emit_leaf(Type::I64, environment);
        self.emit_offset_index(environment, offset)
    }

    /// An `i64` that combines an induction variable with `offset`.
    pub(super) fn emit_offset_index(&mut self, environment: &Environment, offset: Value) -> Value {
        let index = self.pick(&environment.indices);
        let [index, offset] = [index, offset].map(|value| self.emit_conversion(value, Type::I64));
        let operator = self.pick(&[ADD, ADD, ADD, MULTIPLY, SUBTRACT]);
        self.emit_operator(operator, index, offset, environment)
    }

    /// The result of `emit_access` if `index` is within `list`, and otherwise `default`.
    pub(super) fn emit_if_in_bounds(
        &mut self,
        [list, index, default]: [Value; 3],
        emit_access: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let length = self.emit_length(list);
        let is_in_bounds = self.b.compare("ult", index, length);
        self.emit_if_else(is_in_bounds, emit_access, |_| default)
    }

    pub(super) fn emit_lookup(&mut self, ty: Type, environment: &Environment, depth: usize) -> Value {
        let index = self.emit_index(environment, depth);
        self.emit_lookup_at(ty, index, environment)
    }

    pub(super) fn emit_lookup_at(&mut self, ty: Type, index: Value, environment: &Environment) -> Value {
        let list = self.pick(&environment.lists);
        let emit_get = |g: &mut Self| g.b.infer(Op::new(&list::GET, [list, index]));
        let item = if environment.may_crash && self.chance(15) {
            emit_get(self)
        } else {
            let default = self.b.constant(1, self.get_item_type(list));
            self.emit_if_in_bounds([list, index, default], emit_get)
        };
        self.emit_conversion(item, ty)
    }
}
