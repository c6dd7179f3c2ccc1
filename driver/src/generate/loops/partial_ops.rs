//! Ops that are undefined for some operands, and the tests of their preconditions.
//!
//! The operands often violate the precondition, so a pass that moves such an op above its guard changes the program.

use super::numbers::get_bit_width;
use super::{Environment, FLOAT_TYPES};
use crate::generate::Generator;
use terrace_dialects::ops::{arith, num, proved};
use terrace_dialects::{Attr, Op, Type, Value};

/// An op whose operands have been emitted, and which itself has not.
pub(in crate::generate) struct PartialOp {
    op: Op,
    result: Type,
    precondition: Precondition,
}

enum Precondition {
    DivisorIsNotZero,
    /// The divisor is not zero, and the signed quotient does not overflow.
    QuotientFits,
    CountIsBelowWidth,
    FloatFits {
        is_signed: bool,
    },
    IndexIsInBounds,
    /// This op, which tests for overflow, returns false.
    DoesNotOverflow(Op),
}

impl Generator<'_> {
    /// Emits the operands of a partial op that computes an integer of type `ty`.
    pub(in crate::generate) fn choose_partial_op(&mut self, ty: Type, environment: &Environment) -> PartialOp {
        let (left, width) = (self.emit_number(ty, environment, 0), u128::from(get_bit_width(ty)));
        let emit_operand = |g: &mut Self, ty: Type, candidates: &[u128]| {
            let bits = g.pick(candidates);
            if g.chance(70) { g.emit_known_value(bits, ty, environment) } else { g.emit_number(ty, environment, 0) }
        };
        let (op, precondition) = match self.rng.u8(..12) {
            0..4 => {
                let operands = [left, emit_operand(self, ty, &[0, 0, 0, 3, 7, u128::MAX])];
                if self.chance(60) {
                    (Op::new(self.pick(&[&arith::DIVUI, &arith::REMUI]), operands), Precondition::DivisorIsNotZero)
                } else {
                    let def = self.pick(&[&arith::DIVSI, &arith::REMSI, &arith::FLOORDIVSI]);
                    (Op::new(def, operands), Precondition::QuotientFits)
                }
            }
            4..7 => {
                let count = emit_operand(self, ty, &[1, 2, width - 1, width, width + 5, u128::MAX]);
                let def = self.pick(&[&arith::SHLI, &arith::SHRUI, &arith::SHRSI]);
                (Op::new(def, [left, count]), Precondition::CountIsBelowWidth)
            }
            7..10 => {
                let (float_type, is_signed) = (self.pick(FLOAT_TYPES), self.chance(50));
                let integer = emit_operand(self, Type::I64, &[0, 2, 3_u128.wrapping_neg(), 1 << (width - 2), 1 << 62]);
                let float = self.b.value(Op::new(&arith::SITOFP, [integer]), float_type);
                let scale = self.pick(&[0.5, 1.0, 2.0, 4.0, f32::INFINITY]);
                let scale = self.emit_float_constant(scale, float_type);
                let scaled = self.b.infer(Op::new(&arith::MULF, [float, scale]));
                let def = if is_signed { &arith::FPTOSI } else { &arith::FPTOUI };
                (Op::new(def, [scaled]), Precondition::FloatFits { is_signed })
            }
            10 if let Some(&list) = environment.lists.iter().find(|&&list| self.get_item_type(list) == ty) => {
                let index = emit_operand(self, Type::I64, &[0, 2, 3, 1 << 40]);
                (Op::new(&proved::GET, [list, index]), Precondition::IndexIsInBounds)
            }
            _ => {
                let operands = [left, self.emit_boundary_value(ty, environment)];
                let signedness = self.pick(&["signed", "unsigned"]);
                let defs = self.pick(&[[&proved::ADD, &num::ADD_OVERFLOWS], [&proved::MUL, &num::MUL_OVERFLOWS]]);
                let [op, test] = defs.map(|def| Op::new(def, operands).with(Attr::Keyword(signedness)));
                (op, Precondition::DoesNotOverflow(test))
            }
        };
        PartialOp { op, result: ty, precondition }
    }

    /// Runs an op unguarded, if it returns poison and does not trap. Returns its result and whether that is poison.
    pub(super) fn emit_speculated_op(&mut self, environment: &Environment) -> Option<[Value; 2]> {
        let partial_op = self.choose_partial_op(Type::I64, environment);
        matches!(partial_op.precondition, Precondition::CountIsBelowWidth | Precondition::FloatFits { .. })
            .then(|| [self.emit_partial_op(&partial_op), self.emit_is_undefined(&partial_op)])
    }

    pub(in crate::generate) fn emit_partial_op(&mut self, partial_op: &PartialOp) -> Value {
        self.b.value(partial_op.op.clone(), partial_op.result)
    }

    /// Whether the operands violate the precondition.
    pub(in crate::generate) fn emit_is_undefined(&mut self, partial_op: &PartialOp) -> Value {
        let (operands, width) = (&partial_op.op.operands, get_bit_width(partial_op.result));
        match &partial_op.precondition {
            Precondition::DivisorIsNotZero => self.compare_with_constant("eq", operands[1], 0),
            Precondition::QuotientFits => {
                let is_zero = self.compare_with_constant("eq", operands[1], 0);
                let is_lowest = self.compare_with_constant("eq", operands[0], 1 << (width - 1));
                let is_minus_one = self.compare_with_constant("eq", operands[1], u128::MAX);
                let overflows = self.b.infer(Op::new(&arith::ANDI, [is_lowest, is_minus_one]));
                self.b.infer(Op::new(&arith::ORI, [is_zero, overflows]))
            }
            Precondition::CountIsBelowWidth => self.compare_with_constant("uge", operands[1], width.into()),
            &Precondition::FloatFits { is_signed } => {
                let limit = (1_u128 << (width - u32::from(is_signed))) as f32;
                let bounds = [if is_signed { -limit } else { 0.0 }, limit];
                let [low, high] = bounds.map(|bound| self.emit_float_constant(bound, self.b.ty(operands[0])));
                let tests = [self.b.compare("ult", operands[0], low), self.b.compare("uge", operands[0], high)];
                self.b.infer(Op::new(&arith::ORI, tests))
            }
            Precondition::IndexIsInBounds => {
                let length = self.emit_length(operands[0]);
                self.b.compare("uge", operands[1], length)
            }
            Precondition::DoesNotOverflow(test) => self.b.infer(test.clone()),
        }
    }
}
