//! The ops of MLIR's `arith` dialect that Terrace uses, with the same names and semantics.

use crate::interpret::{EvalContext, Outcome, RuntimeValue, Semantics};
use crate::{Arithmetic, Effects, OpDef, Shape, Traits, Type, VerifyContext, VerifyResult};
use std::cmp::Ordering;

const fn int_binary(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .syntax("%left, %right : type")
        .operands(operands![read IntT, read IntT])
        .results(&[Shape::IntT])
        .effects(Effects::NONE)
        .traits(Traits::ELEMENTWISE)
}

pub(super) const fn float_binary(name: &'static str, summary: &'static str) -> OpDef {
    int_binary(name, summary)
        .syntax("%left, %right {fastmath} : type")
        .operands(operands![read FloatT, read FloatT])
        .results(&[Shape::FloatT])
}

const fn shift_op(name: &'static str, summary: &'static str) -> OpDef {
    int_binary(name, summary)
        .traits(Traits::MAY_RETURN_POISON)
        .total_for(|ty, count| Some(count) < ty.bit_width().map(u128::from))
}

fn all_ones(ty: Type) -> u128 {
    ty.truncate(u128::MAX)
}

const fn comparison(name: &'static str, summary: &'static str) -> OpDef {
    int_binary(name, summary).syntax("$keyword, %left, %right : operand_type").results(&[Shape::BOOL])
}

const fn cast(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .syntax("%value : operand_type to type")
        .operands(operands![read AnyInt])
        .results(&[Shape::AnyInt])
        .effects(Effects::NONE)
        .traits(Traits::ELEMENTWISE)
}

const fn float_cast(name: &'static str, summary: &'static str) -> OpDef {
    cast(name, summary).operands(operands![read AnyFloat]).results(&[Shape::AnyFloat])
}

fn widens(c: &VerifyContext) -> VerifyResult {
    c.require(c.result().bit_width() > c.operand(0).bit_width(), || "its result must be wider than its operand".into())
}

fn narrows(c: &VerifyContext) -> VerifyResult {
    c.require(c.result().bit_width() < c.operand(0).bit_width(), || {
        "its result must be narrower than its operand".into()
    })
}

dialect! {
    CONSTANT = OpDef::new("arith.constant", "An integer or float.")
        .traits(Traits::CHEAP)
        .syntax("$number : type")
        .results(&[Shape::NumberT])
        .effects(Effects::NONE)
        .check(|c| c.require(c.result().truncate(c.op.number()) == c.op.number(), || "it does not fit its type".into()))
        .semantics(Semantics::Constant(|s| s.give(s.op.number())));

    ADDI = int_binary("arith.addi", "Wrapping addition.")
        .associative(|_| 0)
        .arithmetic(Arithmetic::Add)
        .traits(Traits::CHEAP)
        .computes(|s| s.give_bits(s.bits(0)?.wrapping_add(s.bits(1)?)));
    SUBI = int_binary("arith.subi", "Wrapping subtraction.")
        .arithmetic(Arithmetic::Sub)
        .traits(Traits::CHEAP)
        .computes(|s| s.give_bits(s.bits(0)?.wrapping_sub(s.bits(1)?)));
    MULI = int_binary("arith.muli", "Wrapping multiplication.")
        .associative(|_| 1)
        .arithmetic(Arithmetic::Mul)
        .computes(|s| s.give_bits(s.bits(0)?.wrapping_mul(s.bits(1)?)));
    DIVSI = int_binary("arith.divsi", "Signed division towards zero. Undefined on a zero divisor or overflow.")
        .traits(Traits::SIGNED)
        .total_for(|ty, divisor| !matches!(ty.signed(divisor), 0 | -1))
        .arithmetic(Arithmetic::Div)
        .partial()
        .computes(|s| partial(s, |ty, a, b| signed_quotient(ty, a, b).map(|quotient| quotient as u128)));
    DIVUI = int_binary("arith.divui", "Unsigned division. Undefined on a zero divisor.")
        .total_for(|_, divisor| divisor != 0)
        .arithmetic(Arithmetic::Div)
        .partial()
        .computes(|s| partial(s, |_, a, b| a.checked_div(b)));
    REMSI = int_binary("arith.remsi", "The remainder of `arith.divsi`, and undefined where that is.")
        .traits(Traits::SIGNED)
        .total_for(|ty, divisor| !matches!(ty.signed(divisor), 0 | -1))
        .arithmetic(Arithmetic::Rem)
        .partial()
        .computes(|s| partial(s, |ty, a, b| signed_quotient(ty, a, b).map(|_| (ty.signed(a) % ty.signed(b)) as u128)));
    REMUI = int_binary("arith.remui", "The remainder of `arith.divui`, and undefined where that is.")
        .total_for(|_, divisor| divisor != 0)
        .arithmetic(Arithmetic::Rem)
        .partial()
        .computes(|s| partial(s, |_, a, b| a.checked_rem(b)));
    FLOORDIVSI = int_binary("arith.floordivsi", "Signed division that rounds down. Undefined where `arith.divsi` is.")
        .traits(Traits::SIGNED)
        .total_for(|ty, divisor| !matches!(ty.signed(divisor), 0 | -1))
        .partial()
        .computes(|s| partial(s, |ty, a, b| {
            signed_quotient(ty, a, b).and(floored(ty.signed(a), ty.signed(b))).map(|quotient| quotient as u128)
        }));
    MINSI = int_binary("arith.minsi", "The lesser, as signed.")
        .associative(|ty| all_ones(ty) >> 1)
        .computes(|s| s.give_bits(s.signed(0)?.min(s.signed(1)?) as u128));
    MAXSI = int_binary("arith.maxsi", "The greater, as signed.")
        .associative(|ty| all_ones(ty) ^ (all_ones(ty) >> 1))
        .computes(|s| s.give_bits(s.signed(0)?.max(s.signed(1)?) as u128));
    MINUI = int_binary("arith.minui", "The lesser, as unsigned.")
        .associative(all_ones)
        .computes(|s| s.give(s.bits(0)?.min(s.bits(1)?)));
    MAXUI = int_binary("arith.maxui", "The greater, as unsigned.")
        .associative(|_| 0)
        .computes(|s| s.give(s.bits(0)?.max(s.bits(1)?)));
    ANDI = int_binary("arith.andi", "Bitwise and.")
        .associative(all_ones)
        .traits(Traits::CHEAP)
        .computes(|s| s.give(s.bits(0)? & s.bits(1)?));
    ORI = int_binary("arith.ori", "Bitwise or.")
        .associative(|_| 0)
        .traits(Traits::CHEAP)
        .computes(|s| s.give(s.bits(0)? | s.bits(1)?));
    XORI = int_binary("arith.xori", "Bitwise exclusive or.")
        .associative(|_| 0)
        .traits(Traits::CHEAP)
        .computes(|s| s.give(s.bits(0)? ^ s.bits(1)?));
    SHLI = shift_op("arith.shli", "Shift left. Undefined unless the count is below the width.")
        .computes(|s| s.give_bits(s.bits(0)? << shift(s)?));
    SHRSI = shift_op("arith.shrsi", "Arithmetic shift right. Undefined unless the count is below the width.")
        .computes(|s| s.give_bits((s.signed(0)? >> shift(s)?) as u128));
    SHRUI = shift_op("arith.shrui", "Logical shift right. Undefined unless the count is below the width.")
        .computes(|s| s.give(s.bits(0)? >> shift(s)?));

    ADDF = float_binary("arith.addf", "IEEE addition.").computes(|s| s.return_float(s.float(0)? + s.float(1)?));
    SUBF = float_binary("arith.subf", "IEEE subtraction.").computes(|s| s.return_float(s.float(0)? - s.float(1)?));
    MULF = float_binary("arith.mulf", "IEEE multiplication.").computes(|s| s.return_float(s.float(0)? * s.float(1)?));
    DIVF = float_binary("arith.divf", "IEEE division.").computes(|s| s.return_float(s.float(0)? / s.float(1)?));
    REMF = float_binary("arith.remf", "The remainder with the dividend's sign.")
        .computes(|s| s.return_float(s.float(0)? % s.float(1)?));
    MINIMUMF = float_binary("arith.minimumf", "The lesser, with -0 below 0, or NaN if either is.")
        .computes(|s| extreme(s, Ordering::Less, true));
    MAXIMUMF = float_binary("arith.maximumf", "The greater, with 0 above -0, or NaN if either is.")
        .computes(|s| extreme(s, Ordering::Greater, true));
    MINNUMF = float_binary("arith.minnumf", "As `arith.minimumf`, but the other operand if one is NaN.")
        .computes(|s| extreme(s, Ordering::Less, false));
    MAXNUMF = float_binary("arith.maxnumf", "As `arith.maximumf`, but the other operand if one is NaN.")
        .computes(|s| extreme(s, Ordering::Greater, false));
    NEGF = super::math::float_unary("arith.negf", "Flips the sign.").computes(|s| s.give(s.bits(0)? ^ sign_bit(s)));

    // The predicates are in the order of MLIR's own enumerations, which the generic form relies on.
    CMPI = comparison("arith.cmpi", "Compares integers, as signed (`s`) or unsigned (`u`).")
        .traits(Traits::CHEAP)
        .keywords(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])
        .computes(compare_integers);
    CMPF = comparison("arith.cmpf", "Compares floats. With a NaN, ordered (`o`) tests fail and unordered (`u`) hold.")
        .syntax("$keyword, %left, %right {fastmath} : operand_type")
        .operands(operands![read FloatT, read FloatT])
        .keywords(&[
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno",
            "true",
        ])
        .computes(compare_floats);

    SELECT = OpDef::new("arith.select", "The first number if the condition is true, and otherwise the second.")
        .traits(Traits::CHEAP)
        .syntax("%condition, %first, %second : type")
        .operands(operands![read BOOL, read NumberT, read NumberT])
        .results(&[Shape::NumberT])
        .effects(Effects::NONE)
        .traits(Traits::ELEMENTWISE)
        .computes(|s| s.give(s.bits(if s.bits(0)? != 0 { 1 } else { 2 })?));

    EXTSI = cast("arith.extsi", "Widens a signed integer.")
        .traits(Traits::CHEAP)
        .check(widens)
        .computes(|s| s.give_bits(s.signed(0)? as u128));
    EXTUI = cast("arith.extui", "Widens an unsigned integer.")
        .traits(Traits::CHEAP)
        .check(widens).computes(|s| s.give(s.bits(0)?));
    TRUNCI = cast("arith.trunci", "Keeps an integer's low bits.")
        .traits(Traits::CHEAP)
        .check(narrows).computes(|s| s.give_bits(s.bits(0)?));
    EXTF = float_cast("arith.extf", "Widens a float.").check(widens).computes(|s| s.return_float(s.float(0)?));
    TRUNCF = float_cast("arith.truncf", "Rounds a float to a narrower type.").check(narrows)
        .computes(|s| s.return_float(s.float(0)?));
    SITOFP = cast("arith.sitofp", "The float nearest to a signed integer.").results(&[Shape::AnyFloat])
        .computes(|s| s.signed(0).and_then(|value| return_rounded(s, value as f32, value as f64)));
    UITOFP = cast("arith.uitofp", "The float nearest to an unsigned integer.").results(&[Shape::AnyFloat])
        .computes(|s| s.bits(0).and_then(|value| return_rounded(s, value as f32, value as f64)));
    FPTOSI = float_cast("arith.fptosi", "Truncates a float to a signed integer. Undefined unless it fits.")
        .traits(Traits::MAY_RETURN_POISON)
        .results(&[Shape::AnyInt])
        .computes(|s| truncate_to_integer(s, true).and_then(|value| s.give_bits(value as i128 as u128)));
    FPTOUI = float_cast("arith.fptoui", "Truncates a float to an unsigned integer. Undefined unless it fits.")
        .traits(Traits::MAY_RETURN_POISON)
        .results(&[Shape::AnyInt])
        .computes(|s| truncate_to_integer(s, false).and_then(|value| s.give(value as u128)));
    BITCAST = cast("arith.bitcast", "The same bits as another number type.")
        .operands(operands![read NumberT])
        .results(&[Shape::Any])
        .check(|c| c.require(c.result().bit_width() == c.operand(0).bit_width(), || "it needs numbers of one width".into()))
        .computes(|s| s.give(s.bits(0)?));
}

/// Sets the result of an operation that is undefined where it returns `None`.
fn partial(s: &mut EvalContext, operation: fn(Type, u128, u128) -> Option<u128>) -> Outcome {
    s.give_bits(operation(s.result_type(), s.bits(0)?, s.bits(1)?).ok_or_else(|| s.undefined())?)
}

fn signed_quotient(ty: Type, a: u128, b: u128) -> Option<i128> {
    ty.signed(a).checked_div(ty.signed(b)).filter(|&quotient| ty.signed(quotient as u128) == quotient)
}

pub(super) fn floored(a: i128, b: i128) -> Option<i128> {
    a.checked_div(b).map(|quotient| quotient - i128::from(a % b != 0 && (a < 0) != (b < 0)))
}

fn extreme(s: &mut EvalContext, expected: Ordering, prefers_nan: bool) -> Outcome {
    let (a, b) = (s.float(0)?, s.float(1)?);
    let is_first = if a.is_nan() || b.is_nan() { a.is_nan() == prefers_nan } else { a.total_cmp(&b) == expected };
    s.give(s.bits(usize::from(!is_first))?)
}

pub(super) fn width(s: &EvalContext) -> u32 {
    s.result_type().bit_width().unwrap_or_default()
}

fn shift(s: &EvalContext) -> Outcome<u128> {
    Some(s.bits(1)?).filter(|&count| count < u128::from(width(s))).ok_or_else(|| s.undefined())
}

pub(super) fn sign_bit(s: &EvalContext) -> u128 {
    1 << (width(s) - 1)
}

/// Takes both roundings, since rounding an integer to `f64` and then to `f32` can differ from rounding it once.
fn return_rounded(s: &mut EvalContext, narrow: f32, wide: f64) -> Outcome {
    s.return_float(if s.result_type() == Type::F32 { narrow.into() } else { wide })
}

/// The operand rounded towards zero, if that fits the result.
fn truncate_to_integer(s: &EvalContext, signed: bool) -> Outcome<f64> {
    let limit = 2f64.powi(width(s) as i32 - i32::from(signed));
    let range = if signed { -limit..limit } else { 0.0..limit };
    Some(s.float(0)?.trunc()).filter(|whole| range.contains(whole)).ok_or_else(|| s.undefined())
}

/// Whether `order` is one that a predicate ending in `relation` accepts.
fn relates(relation: &[u8], order: Ordering) -> bool {
    match relation {
        [.., b'e', b'q'] => order.is_eq(),
        [.., b'n', b'e'] => order.is_ne(),
        [.., b'l', b't'] => order.is_lt(),
        [.., b'l', b'e'] => order.is_le(),
        [.., b'g', b't'] => order.is_gt(),
        _ => order.is_ge(),
    }
}

fn compare_integers(s: &mut EvalContext) -> Outcome {
    let predicate = s.op.keyword().as_bytes();
    let order = if predicate[0] == b's' { s.signed(0)?.cmp(&s.signed(1)?) } else { s.bits(0)?.cmp(&s.bits(1)?) };
    s.give(RuntimeValue::bool(relates(predicate, order)))
}

fn compare_floats(s: &mut EvalContext) -> Outcome {
    s.give(RuntimeValue::bool(match (s.op.keyword(), s.float(0)?.partial_cmp(&s.float(1)?)) {
        ("false", _) | ("uno", Some(_)) => false,
        ("true", _) | ("ord", Some(_)) => true,
        (predicate, Some(order)) => relates(predicate.as_bytes(), order),
        (predicate, None) => predicate.starts_with('u'),
    }))
}
