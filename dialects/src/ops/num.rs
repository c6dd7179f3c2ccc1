//! Integer arithmetic that crashes rather than return a wrong answer, and the divisions of floats that MLIR lacks.

use super::arith::{self, float_binary, floored};
use super::proved;
use crate::interpret::{EvalContext, Outcome, RuntimeValue};
use crate::{Arithmetic, Builder, Effects, Op, OpDef, Shape, Traits, Type, Value};
use terrace_runtime::Trap;

const fn binary(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .keywords(&["signed", "unsigned"])
        .operands(operands![read IntT, read IntT])
        .check(|c| c.require(c.operand(0) != Type::I1, || "it does not take i1".into()))
}

pub(super) const fn checked(name: &'static str, summary: &'static str) -> OpDef {
    binary(name, summary).syntax("$keyword %left, %right : type").results(&[Shape::IntT]).effects(Effects::MAY_TRAP)
}

const fn test(name: &'static str, summary: &'static str) -> OpDef {
    binary(name, summary).syntax("$keyword %left, %right : operand_type").results(&[Shape::BOOL]).effects(Effects::NONE)
}

dialect! {
    ADD = checked("num.add", "Addition. Crashes on overflow.")
        .arithmetic(Arithmetic::Add)
        .trap(Trap::Overflow)
        .traps_if(|b, op| build_overflow_test(b, op, &ADD_OVERFLOWS))
        .unchecked_form(&proved::ADD)
        .computes(|s| return_exact(s, SUM));
    SUB = checked("num.sub", "Subtraction. Crashes on overflow.")
        .arithmetic(Arithmetic::Sub)
        .trap(Trap::Overflow)
        .traps_if(|b, op| build_overflow_test(b, op, &SUB_OVERFLOWS))
        .unchecked_form(&proved::SUB)
        .computes(|s| return_exact(s, DIFFERENCE));
    MUL = checked("num.mul", "Multiplication. Crashes on overflow.")
        .arithmetic(Arithmetic::Mul)
        .trap(Trap::Overflow)
        .traps_if(|b, op| build_overflow_test(b, op, &MUL_OVERFLOWS))
        .unchecked_form(&proved::MUL)
        .computes(|s| return_exact(s, PRODUCT));
    DIV = checked("num.div", "Division towards zero. Crashes on a zero divisor and on overflow.")
        .arithmetic(Arithmetic::Div)
        .traps_if(build_divisor_test)
        .computes(|s| check_divisor(s).and_then(|()| return_exact(s, QUOTIENT)));
    REM = checked("num.rem", "The remainder with the dividend's sign; 0 for a divisor of -1. Crashes on a zero divisor.")
        .arithmetic(Arithmetic::Rem)
        .traps_if(build_divisor_test)
        .computes(|s| check_divisor(s).and_then(|()| return_exact(s, REMAINDER)));
    FLOOR_DIV = checked("num.floor_div", "Division that rounds down. Crashes where `num.div` does.")
        .traps_if(build_divisor_test)
        .computes(|s| check_divisor(s).and_then(|()| return_exact(s, Operation(floored, u128::checked_div))));
    MOD = checked("num.mod", "The remainder with the divisor's sign. Crashes on a zero divisor.")
        .traps_if(build_divisor_test)
        .computes(|s| check_divisor(s).and_then(|()| return_exact(s, MODULUS)));
    POW = checked("num.pow", "A power, whose exponent is always read as unsigned. Crashes on overflow.")
        .trap(Trap::Overflow)
        .computes(|s| {
            // Past 128, only whether the exponent is odd matters.
            let (ty, exponent) = (s.result_type(), s.bits(1).map(|bits| bits.min(128 + bits % 2) as u32)?);
            let power = match s.op.keyword() {
                "signed" => s.signed(0)?.checked_pow(exponent).filter(|&it| ty.signed(it as u128) == it).map(|it| it as u128),
                _ => s.bits(0)?.checked_pow(exponent).filter(|&it| ty.truncate(it) == it),
            };
            s.give_bits(power.ok_or_else(|| s.heap.crash(Trap::Overflow))?)
        });
    FLOOR_DIVF = float_binary("num.floor_divf", "The quotient of floats, rounded down.")
        .computes(|s| float_quotient(s).and_then(|quotient| s.return_float(quotient.floor())));
    TRUNC_DIVF = float_binary("num.trunc_divf", "The quotient of floats, rounded towards zero.")
        .computes(|s| float_quotient(s).and_then(|quotient| s.return_float(quotient.trunc())));
    MODF = float_binary("num.modf", "The remainder of floats, with the divisor's sign even if it is zero.")
        .computes(|s| {
            let (remainder, divisor) = (s.float(0)? % s.float(1)?, s.float(1)?);
            let is_opposite = remainder != 0.0 && (remainder < 0.0) != (divisor < 0.0);
            s.return_float(if is_opposite { remainder + divisor } else { remainder }.copysign(divisor))
        });
    ADD_OVERFLOWS = test("num.add_overflows", "Whether `num.add` would crash.").computes(|s| return_overflow_flag(s, SUM));
    SUB_OVERFLOWS = test("num.sub_overflows", "Whether `num.sub` would crash.")
        .computes(|s| return_overflow_flag(s, DIFFERENCE));
    MUL_OVERFLOWS = test("num.mul_overflows", "Whether `num.mul` would crash.")
        .computes(|s| return_overflow_flag(s, PRODUCT));
    FREEZE = OpDef::new("num.freeze", "Its operand or, if that is undefined, some fixed number.")
        .syntax("%value : type")
        .operands(operands![read NumberT])
        .results(&[Shape::NumberT])
        .effects(Effects::NONE)
        .traits(Traits::ELEMENTWISE)
        .computes(|s| s.give(s.operand(0).bits().unwrap_or(0)));
}

fn build_overflow_test(b: &mut Builder, op: &Op, test: &'static OpDef) -> Value {
    b.infer(Op::new(test, op.operands.clone()).with(op.attrs[0].clone()))
}

/// Whether the divisor is 0 or, if it is signed, -1.
fn build_divisor_test(b: &mut Builder, op: &Op) -> Value {
    let (divisor, limit) = (op.operands[1], b.constant(op.is_signed().into(), b.ty(op.operands[1])));
    let shifted = b.infer(Op::new(&arith::ADDI, [divisor, limit]));
    b.compare("ule", shifted, limit)
}

/// An operation on the widest integers, signed and unsigned.
pub(super) struct Operation(fn(i128, i128) -> Option<i128>, fn(u128, u128) -> Option<u128>);

pub(super) const SUM: Operation = Operation(i128::checked_add, u128::checked_add);
pub(super) const DIFFERENCE: Operation = Operation(i128::checked_sub, u128::checked_sub);
pub(super) const PRODUCT: Operation = Operation(i128::checked_mul, u128::checked_mul);
const QUOTIENT: Operation = Operation(i128::checked_div, u128::checked_div);
const REMAINDER: Operation = Operation(|a, b| Some(a.wrapping_rem(b)), u128::checked_rem);
const MODULUS: Operation = Operation(
    |a, b| Some(a.wrapping_rem(b)).map(|rest| if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest }),
    u128::checked_rem,
);

fn float_quotient(s: &EvalContext) -> Outcome<f64> {
    let quotient = s.float(0)? / s.float(1)?;
    Ok(if s.result_type() == Type::F32 { (quotient as f32).into() } else { quotient })
}

/// The result, if it fits the operands' type.
#[inline]
pub(super) fn exact(s: &EvalContext, Operation(signed, unsigned): Operation) -> Outcome<Option<u128>> {
    let ty = s.operand_type(0);
    Ok(match s.op.keyword() {
        "signed" => signed(s.signed(0)?, s.signed(1)?).filter(|&it| ty.signed(it as u128) == it).map(|it| it as u128),
        _ => unsigned(s.bits(0)?, s.bits(1)?).filter(|&it| ty.truncate(it) == it),
    })
}

#[inline]
fn return_exact(s: &mut EvalContext, operation: Operation) -> Outcome {
    s.give_bits(exact(s, operation)?.ok_or_else(|| s.heap.crash(Trap::Overflow))?)
}

fn return_overflow_flag(s: &mut EvalContext, operation: Operation) -> Outcome {
    s.give(RuntimeValue::bool(exact(s, operation)?.is_none()))
}

fn check_divisor(s: &EvalContext) -> Outcome {
    if s.bits(1)? == 0 { Err(s.heap.crash(Trap::DivisionByZero)) } else { Ok(()) }
}
