//! The ops of MLIR's `math` dialect, with the same names and semantics. Those whose results are not exact,
//! such as sine, are computed in `f64` by the runtime's [routines](routine_of), so that every level computes the same bits.

use super::arith::{float_binary, sign_bit, width};
use crate::interpret::{EvalContext, Outcome};
use crate::{Effects, OpDef, Shape, Traits, Type};
use terrace_runtime::routine::{self, Routine, RuntimeValue};

pub(super) const fn float_unary(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .syntax("%value {fastmath} : type")
        .operands(operands![read FloatT])
        .results(&[Shape::FloatT])
        .effects(Effects::NONE)
        .traits(Traits::ELEMENTWISE)
}

const fn int_unary(name: &'static str, summary: &'static str) -> OpDef {
    float_unary(name, summary).syntax("%value : type").operands(operands![read IntT]).results(&[Shape::IntT])
}

const fn inexact(name: &'static str, summary: &'static str) -> OpDef {
    float_unary(name, summary).traits(Traits::RUNTIME_CALL).computes(by_routine)
}

dialect! {
    SQRT = float_unary("math.sqrt", "The square root, or NaN for a negative number.")
        .computes(|s| s.return_float(s.float(0)?.sqrt()));
    ABSF = float_unary("math.absf", "Clears the sign.").computes(|s| s.give(s.bits(0)? & !sign_bit(s)));
    FLOOR = float_unary("math.floor", "Rounds down.").computes(|s| s.return_float(s.float(0)?.floor()));
    CEIL = float_unary("math.ceil", "Rounds up.").computes(|s| s.return_float(s.float(0)?.ceil()));
    ROUND = float_unary("math.round", "Rounds to the nearest integer, and halves away from zero.")
        .computes(|s| s.return_float(s.float(0)?.round()));
    TRUNC = float_unary("math.trunc", "Rounds towards zero.").computes(|s| s.return_float(s.float(0)?.trunc()));
    CTPOP = int_unary("math.ctpop", "The number of one bits.")
        .computes(|s| s.give(u128::from(s.bits(0)?.count_ones())));
    CTLZ = int_unary("math.ctlz", "The number of leading zero bits.")
        .computes(|s| s.give(u128::from(s.bits(0)?.leading_zeros() + width(s) - 128)));
    CTTZ = int_unary("math.cttz", "The number of trailing zero bits.")
        .computes(|s| s.give(u128::from(s.bits(0)?.trailing_zeros().min(width(s)))));
    ABSI = int_unary("math.absi", "The magnitude, read as unsigned: the lowest integer stays as it is.")
        .computes(|s| s.give_bits(s.signed(0)?.unsigned_abs()));
    ROUNDEVEN = float_unary("math.roundeven", "Rounds to the nearest integer, and halves to the even one.")
        .computes(|s| s.return_float(s.float(0)?.round_ties_even()));
    COPYSIGN = float_binary("math.copysign", "The first operand with the second's sign.")
        .computes(|s| s.give(s.bits(0)? & !sign_bit(s) | s.bits(1)? & sign_bit(s)));
    FMA = float_binary("math.fma", "The product of the first two plus the third, with no rounding in between.")
        .syntax("%left, %right, %addend {fastmath} : type")
        .operands(operands![read FloatT, read FloatT, read FloatT])
        .computes(|s| {
            let (a, b, c) = (s.float(0)?, s.float(1)?, s.float(2)?);
            let is_single = s.result_type() == Type::F32;
            s.return_float(if is_single { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) })
        });

    POWF = float_binary("math.powf", "The first operand to the power of the second.")
        .traits(Traits::RUNTIME_CALL)
        .computes(by_routine);
    ATAN2 = float_binary("math.atan2", "The angle of the point with this y and x.")
        .traits(Traits::RUNTIME_CALL)
        .computes(by_routine);
    EXP = inexact("math.exp", "`e` to this power.");
    EXP2 = inexact("math.exp2", "2 to this power.");
    EXPM1 = inexact("math.expm1", "`math.exp` less 1, and accurate near 0.");
    LOG = inexact("math.log", "The natural logarithm.");
    LOG2 = inexact("math.log2", "The logarithm to base 2.");
    LOG10 = inexact("math.log10", "The logarithm to base 10.");
    LOG1P = inexact("math.log1p", "`math.log` of 1 more, and accurate near 0.");
    SIN = inexact("math.sin", "The sine.");
    COS = inexact("math.cos", "The cosine.");
    TAN = inexact("math.tan", "The tangent.");
    ASIN = inexact("math.asin", "The inverse sine.");
    ACOS = inexact("math.acos", "The inverse cosine.");
    ATAN = inexact("math.atan", "The inverse tangent.");
    SINH = inexact("math.sinh", "The hyperbolic sine.");
    COSH = inexact("math.cosh", "The hyperbolic cosine.");
    TANH = inexact("math.tanh", "The hyperbolic tangent.");
    ASINH = inexact("math.asinh", "The inverse hyperbolic sine.");
    ACOSH = inexact("math.acosh", "The inverse hyperbolic cosine.");
    ATANH = inexact("math.atanh", "The inverse hyperbolic tangent.");
    CBRT = inexact("math.cbrt", "The cube root.");
    ERF = inexact("math.erf", "The error function.");
}

/// The routine that computes an op of this dialect, if its result is not exact.
pub fn routine_of(def: &OpDef) -> Option<&'static Routine> {
    let name = if def == &POWF { "pow" } else { def.name.strip_prefix("math.")? };
    def.traits.contains(Traits::RUNTIME_CALL).then(|| routine::find(&format!("f64_{name}"))).flatten()
}

fn by_routine(s: &mut EvalContext) -> Outcome {
    let operands =
        (0..s.op.operands.len()).map(|index| s.float(index).map(RuntimeValue::F64)).collect::<Outcome<Vec<_>>>()?;
    let (routine, mut result) = (routine_of(s.op.def).expect("the runtime has the routine"), f64::NAN);
    (routine.call)(&operands, &mut |runtime_value| {
        if let RuntimeValue::F64(value) = runtime_value {
            result = value;
        }
    });
    s.return_float(result)
}
