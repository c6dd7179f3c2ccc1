//! Conversions between 64-bit integers and floats, and divisions by way of them. Before AVX-512, x86 has no such vector
//! conversions, so they are built from the bits of floats whose exponent is fixed.

use super::overflow::FailureTest;
use super::tile::{Part, Tile};
use terrace_analysis::Arch;
use terrace_dialects::ops::{arith, math, num};
use terrace_dialects::{Arithmetic, Op, Type, Value};

/// A whole number whose magnitude is below this can be added to [`BIAS`] exactly, and is then the sum's low bits.
const EXACT_LIMIT: f64 = (1u64 << 51) as f64;
const BIAS: f64 = 3.0 * EXACT_LIMIT;

impl Tile<'_> {
    fn lacks_wide_conversions(&self) -> bool {
        self.target.arch == Arch::X86_64 && !self.target.has_avx512()
    }

    /// Whether floats are converted to `ty` in a way that returns no poison. SSE2 lacks the rounding instruction for that.
    pub fn converts_by_bits(&self, ty: Type) -> bool {
        ty == Type::I64 && self.lacks_wide_conversions() && self.target.vector_bits >= 256
    }

    fn cast(&mut self, def: &'static terrace_dialects::OpDef, vector: Value, lane: Type) -> Value {
        self.b.value(Op::new(def, [vector]), self.vector_type(lane))
    }

    pub fn convert_to_floats(&mut self, integers: Value, is_signed: bool, ty: Type) -> Value {
        if !is_signed
            || ty != Type::F64
            || self.b.ty(integers).lane_type() != Type::I64
            || !self.lacks_wide_conversions()
        {
            return self.cast(if is_signed { &arith::SITOFP } else { &arith::UITOFP }, integers, ty);
        }
        // Each half becomes the low bits of a float. Only the final sum rounds.
        let (low_bias, high_bias) = (2f64.powi(52), 2f64.powi(84) + 2f64.powi(63));
        let halves = [
            self.b.binary_with(&arith::ANDI, integers, u32::MAX.into()),
            self.b.binary_with(&arith::SHRUI, integers, 32),
        ];
        let [low, high] = [(halves[0], low_bias), (halves[1], high_bias)].map(|(half, bias)| {
            let bits = self.b.binary_with(&arith::XORI, half, bias.to_bits().into());
            self.cast(&arith::BITCAST, bits, Type::F64)
        });
        let high = self.b.binary_with(&arith::SUBF, high, (high_bias + low_bias).to_bits().into());
        self.b.binary(&arith::ADDF, high, low)
    }

    /// Truncates floats to integers of type `ty`. Defers a test for the lanes in which it cannot.
    pub fn convert_to_integers(&mut self, floats: Value, is_signed: bool, ty: Type, part: Part) -> Value {
        if !self.converts_by_bits(ty) {
            return self.cast(if is_signed { &arith::FPTOSI } else { &arith::FPTOUI }, floats, ty);
        }
        let floats = self.b.infer(Op::new(&num::FREEZE, [floats]));
        let is_wide = self.b.ty(floats).lane_type() == Type::F64;
        let floats = if is_wide { floats } else { self.cast(&arith::EXTF, floats, Type::F64) };
        let is_outside = self.build_reaches(floats, EXACT_LIMIT);
        self.defer_check(FailureTest::Nonzero, is_outside, part);
        let whole = self.b.infer(Op::new(&math::TRUNC, [floats]));
        let biased = self.b.binary_with(&arith::ADDF, whole, BIAS.to_bits().into());
        let bits = self.cast(&arith::BITCAST, biased, Type::I64);
        self.b.binary_with(&arith::SUBI, bits, BIAS.to_bits().into())
    }

    /// Whether the magnitude of a float is not below `limit`.
    pub fn build_reaches(&mut self, floats: Value, limit: f64) -> Value {
        let magnitude = self.b.infer(Op::new(&math::ABSF, [floats]));
        self.b.compare_with("uge", magnitude, self.b.ty(floats).lane_type().round_to_bits(limit))
    }

    /// The power of two that the magnitude of the op's result must be below.
    pub fn get_magnitude_limit(&self, op: &Op) -> f64 {
        2f64.powi(self.b.ty(op.result()).bit_width().expect("it is an integer") as i32 - i32::from(op.is_signed()))
    }

    /// Vector units divide only floats, which is exact for integers below 2^53.
    pub fn divide_as_floats(
        &mut self,
        op: &Op,
        [left, right]: [Value; 2],
        part: Part,
        failures: &mut Vec<Value>,
    ) -> Value {
        let [dividend, divisor] =
            [left, right].map(|operand| self.convert_to_floats(operand, op.is_signed(), Type::F64));
        let (exact, ty) = (self.b.binary(&arith::DIVF, dividend, divisor), self.b.ty(op.result()));
        let mut limits = vec![(exact, self.get_magnitude_limit(op))];
        limits.extend((ty == Type::I64).then_some((dividend, 2f64.powi(53))));
        for (floats, limit) in limits {
            let is_outside = self.build_reaches(floats, limit);
            failures.push(self.fill_inactive_lanes(is_outside, part, 0));
        }
        let quotient = self.convert_to_integers(exact, op.is_signed(), ty, part);
        if op.is_arithmetic(Arithmetic::Div) {
            return quotient;
        }
        let multiple = self.b.binary(&arith::MULI, quotient, right);
        self.b.binary(&arith::SUBI, left, multiple)
    }
}
