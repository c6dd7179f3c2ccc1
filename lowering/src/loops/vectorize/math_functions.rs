//! Vector forms of the sine, cosine and power of `f64`, with the bits that the runtime computes.
//!
//! Each rounds as the main path of fdlibm's algorithm does, step by step, and has its coefficients. A vector with an
//! operand that could take any other path calls the runtime for each lane instead.

use super::tile::{Part, Tile};
use std::cell::RefCell;
use std::f64::consts::{FRAC_2_PI, LN_2};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, array, flow, math, rt};
use terrace_dialects::{Builder, Locals, Op, OpDef, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum MathFunction {
    Sine,
    Cosine,
    Power,
    Square,
}

impl MathFunction {
    pub fn of_op(op: &Op, locals: &Locals, defs: &DefUse) -> Option<Self> {
        let name = if op.is(&rt::CALL) { op.symbol().as_str() } else { math::routine_of(op.def)?.name };
        let function = match name {
            "f64_sin" => Self::Sine,
            "f64_cos" => Self::Cosine,
            "f64_pow" => match defs.constant(op.operands[1]).map(|bits| f64::from_bits(bits as u64)) {
                Some(2.0) => Self::Square,
                Some(exponent) if SPECIAL_EXPONENTS.contains(&exponent.abs()) => return None,
                _ => Self::Power,
            },
            _ => return None,
        };
        (locals.ty(op.result()) == Type::F64).then_some(function)
    }

    /// Roughly how many vector ops it takes.
    pub fn count_ops(self) -> usize {
        match self {
            Self::Sine | Self::Cosine => 70,
            Self::Power => 120,
            Self::Square => 1,
        }
    }
}

impl Tile<'_> {
    pub fn build_math_function(&mut self, function: MathFunction, op: &Op, part: Part) -> Value {
        let get_operand = |&operand: &Value| {
            let vector = self.get_vector(operand, part);
            self.fill_inactive_lanes(vector, part, 1.5f64.to_bits().into())
        };
        let operands: Vec<_> = op.operands.iter().map(get_operand).collect();
        let b = RefCell::new(&mut *self.b);
        let get = |index: usize| Lanes { b: &b, value: operands[index] };
        let [result, is_exact] = match function {
            MathFunction::Square => return (get(0) * get(0)).value,
            MathFunction::Power => build_power(get(0), get(1)),
            _ => build_sine(get(0), function == MathFunction::Cosine),
        }
        .map(|lanes| lanes.value);
        let is_inexact = self.b.binary_with(&arith::XORI, is_exact, 1);
        let needs_runtime = self.build_any(&[is_inexact]);
        let is_complete = self.b.binary_with(&arith::XORI, needs_runtime, 1);
        let is_complete = self.b.infer(Op::new(&array::LIKELY, [is_complete]));
        self.b.begin();
        let by_lanes = self.scalarize(op, part);
        self.b.push(Op::new(&flow::YIELD, by_lanes));
        let slow = self.b.end([]);
        let choice = Op::new(&flow::IF, [is_complete]).with_regions([self.b.yielding_block(|_| vec![result]), slow]);
        self.b.value(choice, self.b.ty(result))
    }
}

/// A vector whose operators add ops to a builder. The bitwise ones also act on the bits of floats.
#[derive(Clone, Copy)]
struct Lanes<'a, 'b> {
    b: &'a RefCell<&'b mut Builder>,
    value: Value,
}

impl Lanes<'_, '_> {
    fn build(self, fill: impl FnOnce(&mut Builder) -> Value) -> Self {
        Self { value: fill(&mut self.b.borrow_mut()), ..self }
    }

    fn splat(self, number: f64) -> Self {
        self.build(|b| b.splat(number.to_bits().into(), b.ty(self.value)))
    }

    fn splat_bits(self, bits: u64) -> Self {
        self.splat(f64::from_bits(bits))
    }

    /// Applies an op on integers to the bits of two floats.
    fn combine_bits(self, def: &'static OpDef, other: Self) -> Self {
        self.build(|b| {
            let ty = b.ty(self.value);
            let integers = Type::vector(ty.lanes().expect("it is a vector").0, Type::I64);
            let [left, right] = [self, other].map(|it| b.value(Op::new(&arith::BITCAST, [it.value]), integers));
            let bits = b.binary(def, left, right);
            b.value(Op::new(&arith::BITCAST, [bits]), ty)
        })
    }

    fn combine_bits_with(self, def: &'static OpDef, bits: u64) -> Self {
        self.combine_bits(def, self.splat_bits(bits))
    }

    /// Keeps 21 significant bits, so that the product of two such numbers is exact.
    fn truncate(self) -> Self {
        self.combine_bits_with(&arith::ANDI, !0 << 32)
    }

    fn abs(self) -> Self {
        self.build(|b| b.infer(Op::new(&math::ABSF, [self.value])))
    }

    fn compare(self, predicate: &'static str, other: Self) -> Self {
        self.build(|b| b.compare(predicate, self.value, other.value))
    }

    fn compare_with(self, predicate: &'static str, number: f64) -> Self {
        self.compare(predicate, self.splat(number))
    }

    fn select(self, first: Self, second: Self) -> Self {
        self.build(|b| b.select(self.value, first.value, second.value))
    }

    /// Horner's rule, with the constant term first.
    fn evaluate(self, coefficients: &[f64]) -> Self {
        let (&last, others) = coefficients.split_last().expect("a polynomial has a term");
        others.iter().rev().fold(self.splat(last), |sum, &coefficient| self * sum + coefficient)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $def:ident),*) => {$(
        impl std::ops::$name for Lanes<'_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.build(|b| b.binary(&arith::$def, self.value, other.value))
            }
        }

        impl std::ops::$name<f64> for Lanes<'_, '_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                std::ops::$name::$method(self, self.splat(other))
            }
        }
    )*};
}

operators!(Add add ADDF, Sub sub SUBF, Mul mul MULF, Div div DIVF, BitAnd bitand ANDI, BitOr bitor ORI);

/// Adding this rounds a small number to an integer, which is then the sum's low bits.
const ROUNDING_BIAS: f64 = (3u64 << 51) as f64;
const EXPONENT_BITS: u64 = 0x7FF << 52;

/// The least float whose high 32 bits are these.
const fn from_high_word(word: u64) -> f64 {
    f64::from_bits(word << 32)
}

/// The result, and the lanes in which it is exact.
fn build_sine<'a, 'b>(angle: Lanes<'a, 'b>, is_cosine: bool) -> [Lanes<'a, 'b>; 2] {
    /// The first 33 bits of pi/2 with the remainder, and the next 33 with theirs.
    const RIGHT_ANGLE: [[f64; 2]; 2] = [
        [1.570_796_326_734_125_6, 6.077_100_506_506_192e-11],
        [6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21],
    ];
    const SINE: [f64; 6] = [
        -0.166_666_666_666_666_32,
        8.333_333_333_322_49e-3,
        -1.984_126_982_985_795e-4,
        2.755_731_370_707_006_8e-6,
        -2.505_076_025_340_686_3e-8,
        1.589_690_995_211_55e-10,
    ];
    const COSINE: [f64; 6] = [
        4.166_666_666_666_66e-2,
        -1.388_888_888_887_411e-3,
        2.480_158_728_947_673e-5,
        -2.755_731_435_139_066_3e-7,
        2.087_572_321_298_175e-9,
        -1.135_964_755_778_819_5e-11,
    ];
    let (magnitude, biased) = (angle.abs(), angle * FRAC_2_PI + ROUNDING_BIAS);
    let quadrants = biased - ROUNDING_BIAS;
    let (coarse, coarse_error) = (angle - quadrants * RIGHT_ANGLE[0][0], quadrants * RIGHT_ANGLE[0][1]);
    let step = quadrants * RIGHT_ANGLE[1][0];
    let fine = coarse - step;
    let fine_error = quadrants * RIGHT_ANGLE[1][1] - ((coarse - fine) - step);
    let (estimate, scale) = ((coarse - coarse_error).abs(), angle.combine_bits_with(&arith::ANDI, EXPONENT_BITS));
    let has_cancelled = estimate.compare("olt", scale * 2f64.powi(-16));
    let (reduced, error) = (has_cancelled.select(fine, coarse), has_cancelled.select(fine_error, coarse_error));
    let head = reduced - error;
    let tail = (reduced - head) - error;
    // Within the first turn, fdlibm finds the quadrant from the high word, and refines only some cancellations.
    let is_regular = estimate.compare_with("olt", 0.785_38) & estimate.compare("oge", scale * 2f64.powi(-16));
    let is_exact = (is_regular | magnitude.compare_with("oge", 8.0))
        & head.abs().compare("oge", scale * 2f64.powi(-49))
        & magnitude.compare_with("olt", 1.6e6);

    let square = head * head;
    let (cube, fourth, half_square) = (square * head, square * square, square * 0.5);
    let series = square.evaluate(&SINE[1..4]) + square * fourth * square.evaluate(&SINE[4..]);
    let mut sine = head - ((square * (tail * 0.5 - cube * series) - tail) - cube * SINE[0]);
    if !is_cosine {
        let unreduced = magnitude.compare_with("oeq", 0.0).select(angle, head + cube * (square * series + SINE[0]));
        sine = quadrants.compare_with("oeq", 0.0).select(unreduced, sine);
    }
    let series = square * square.evaluate(&COSINE[..3]) + fourth * fourth * square.evaluate(&COSINE[3..]);
    let (one, leading) = (angle.splat(1.0), angle.splat(1.0) - half_square);
    let cosine = leading + (((one - leading) - half_square) + (square * series - head * tail));

    let quadrant_bits = biased.combine_bits_with(&arith::ADDI, is_cosine.into());
    let parity = quadrant_bits.combine_bits_with(&arith::ANDI, 1).combine_bits_with(&arith::SHLI, 62);
    let sign = quadrant_bits.combine_bits_with(&arith::ANDI, 2).combine_bits_with(&arith::SHLI, 62);
    [parity.compare_with("oeq", 0.0).select(sine, cosine).combine_bits(&arith::XORI, sign), is_exact]
}

/// The magnitudes of the exponents for which fdlibm has shortcuts.
const SPECIAL_EXPONENTS: [f64; 3] = [0.5, 1.0, 2.0];

/// The result, and the lanes in which it is exact.
fn build_power<'a, 'b>(base: Lanes<'a, 'b>, exponent: Lanes<'a, 'b>) -> [Lanes<'a, 'b>; 2] {
    const EXPONENTIAL: [f64; 5] = [
        0.166_666_666_666_666_02,
        -2.777_777_777_701_559_3e-3,
        6.613_756_321_437_934e-5,
        -1.653_390_220_546_525_2e-6,
        4.138_136_797_057_238_5e-8,
    ];
    const LN_2_PARTS: [f64; 2] = [0.693_147_182_464_599_6, -1.904_654_299_957_768e-9];
    let ([log_head, log_tail], exponent_head) = (build_logarithm(base), exponent.truncate());
    let (head, tail) = (exponent_head * log_head, (exponent - exponent_head) * log_head + exponent * log_tail);
    let estimate = (tail + head).truncate();
    let is_ordinary = base.compare_with("oge", f64::MIN_POSITIVE)
        & base.compare_with("ole", f64::MAX)
        & exponent.abs().compare_with("olt", 2f64.powi(31))
        & estimate.abs().compare_with("olt", 1000.0);
    let is_exact = SPECIAL_EXPONENTS.iter().fold(is_ordinary, |all, &it| all & exponent.abs().compare_with("one", it));

    // The factor rounds halves away from zero.
    let nudged = estimate.abs().compare_with("ogt", 0.5).select(estimate * (1.0 + 2f64.powi(-30)), base.splat(0.0));
    let biased = nudged + ROUNDING_BIAS;
    let head = head - (biased - ROUNDING_BIAS);
    let fraction = (tail + head).truncate();
    let (high, low) = (fraction * LN_2_PARTS[0], (tail - (fraction - head)) * LN_2 + fraction * LN_2_PARTS[1]);
    let natural = high + low;
    let (error, square) = (low - (natural - high), natural * natural);
    let series = natural - square * square.evaluate(&EXPONENTIAL);
    let correction = natural * series / (series - 2.0) - (error + natural * error);
    let significand = base.splat(1.0) - (correction - natural);
    [significand.combine_bits(&arith::ADDI, biased.combine_bits_with(&arith::SHLI, 52)), is_exact]
}

/// The logarithm to base 2 of a positive normal number: its first 21 bits, and the remainder.
fn build_logarithm<'a, 'b>(number: Lanes<'a, 'b>) -> [Lanes<'a, 'b>; 2] {
    const SERIES: [f64; 6] = [
        0.599_999_999_999_994_6,
        0.428_571_428_578_550_2,
        0.333_333_329_818_377_43,
        0.272_728_123_808_534,
        0.230_660_745_775_561_75,
        0.206_975_017_800_338_42,
    ];
    /// 2 / (3 ln 2), its first bits, and the remainder.
    const FACTOR: [f64; 3] = [0.961_796_693_925_975_6, 0.961_796_700_954_437_3, -7.028_461_650_952_758e-9];
    const LOG_OF_THREE_HALVES: [f64; 2] = [0.584_962_487_220_764_2, 1.350_039_202_129_749e-8];
    let significand =
        number.combine_bits_with(&arith::ANDI, (1 << 52) - 1).combine_bits(&arith::ORI, number.splat(1.0));
    // It is expanded about 1 or 1.5. From the square root of 3 up, it is halved first.
    let is_halved = significand.compare_with("oge", from_high_word(0x3FFB_B67A));
    let significand = is_halved.select(significand * 0.5, significand);
    let is_middle = significand.compare_with("oge", from_high_word(0x3FF3_988F));
    let choose = |middle: f64, other: f64| is_middle.select(number.splat(middle), number.splat(other));
    let biased_exponent =
        number.combine_bits_with(&arith::SHRUI, 52).combine_bits(&arith::ORI, number.splat(ROUNDING_BIAS));
    let whole =
        biased_exponent - is_halved.select(number.splat(ROUNDING_BIAS + 1022.0), number.splat(ROUNDING_BIAS + 1023.0));

    let center = choose(1.5, 1.0);
    let (difference, reciprocal) = (significand - center, number.splat(1.0) / (significand + center));
    let ratio = difference * reciprocal;
    let halved_bits =
        significand.combine_bits_with(&arith::SHRUI, 1).truncate().combine_bits_with(&arith::ORI, 1 << 61);
    let sum_head = halved_bits.combine_bits(&arith::ADDI, choose(from_high_word(0xC_0000), from_high_word(0x8_0000)));
    let (ratio_head, sum_tail) = (ratio.truncate(), significand - (sum_head - center));
    let ratio_tail = reciprocal * ((difference - ratio_head * sum_head) - ratio_head * sum_tail);
    let (square, head_square) = (ratio * ratio, ratio_head * ratio_head);
    let excess = square * square * square.evaluate(&SERIES) + ratio_tail * (ratio_head + ratio);
    let series_head = (head_square + 3.0 + excess).truncate();
    let series_tail = excess - ((series_head - 3.0) - head_square);
    let (high, low) = (ratio_head * series_head, ratio_tail * series_head + series_tail * ratio);
    let product_head = (high + low).truncate();
    let [center_head, center_tail] = LOG_OF_THREE_HALVES.map(|part| choose(part, 0.0));
    let scaled_head = product_head * FACTOR[1];
    let scaled_tail = product_head * FACTOR[2] + (low - (product_head - high)) * FACTOR[0] + center_tail;
    let head = (scaled_head + scaled_tail + center_head + whole).truncate();
    [head, scaled_tail - (((head - whole) - center_head) - scaled_head)]
}
