//! The pure ops on numbers, for scalars and vectors alike. Most are MLIR's own. The rest are spelled out, so
//! that they compute the interpreter's bits on every target. A float of 16 bits is held as an integer.

use super::builder::I64;
use super::vectors::Vector;
use super::{Emitter, Scalar, Word};
use terrace_dialects::ops::{arith, math, num};
use terrace_dialects::{Attr, Half, Op, OpDef};

const F64: Scalar = Scalar::Float(64);

pub(super) fn pure_ops() -> impl Iterator<Item = &'static OpDef> {
    arith::OPS.iter().chain(math::OPS).copied().chain([&num::FLOOR_DIVF, &num::TRUNC_DIVF, &num::MODF, &num::FREEZE])
}

pub(super) fn lower(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (result, half) = (e.scalars_of(&op.results)[0], e.ty(op.result()).half());
    let only_moves_bits = [&arith::BITCAST, &arith::SELECT, &num::FREEZE].contains(&op.def);
    let operand = |&value: &_| match (e.words(value)[0], e.ty(value).half()) {
        (word, Some(half)) if !only_moves_bits => e.widen_half(word, half).into(),
        (word, _) => word.into(),
    };
    let operands: Vec<_> = op.operands.iter().map(operand).collect();
    if let Some(half) = half.filter(|_| !only_moves_bits) {
        let wide = e.compute(op, &operands, F64).word();
        return vec![e.narrow_half(wide, half)];
    }
    let lane = Vector::split_type(result).0;
    vec![Word { value: e.compute(op, &operands, lane).value, ty: result }]
}

impl Emitter<'_> {
    /// One of the [pure ops](pure_ops), with this kind of scalar in each lane of its result.
    pub(super) fn compute(&mut self, op: &Op, operands: &[Vector], result: Scalar) -> Vector {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        if let Some(routine) = math::routine_of(op.def) {
            let wide: Vec<_> = operands.iter().map(|&operand| self.resize_float(operand, F64)).collect();
            let lane = |lane| {
                let arguments: Vec<_> = wide.iter().map(|&operand| self.lane(operand, lane)).collect();
                self.call_routine(routine, &arguments)[0]
            };
            let lanes: Vec<_> = (0..first.lanes).map(lane).collect();
            let wide = self.of_lanes(&lanes);
            self.resize_float(wide, result)
        } else if op.is(&arith::EXTF) || op.is(&arith::TRUNCF) {
            self.resize_float(first, result)
        } else if op.is(&arith::MINNUMF) || op.is(&arith::MAXNUMF) {
            // LLVM's own may return either zero.
            let [left, right] = [(first, last), (last, first)].map(|(own, other)| {
                let is_nan = self.compare_each("uno", own, own);
                self.select_each(is_nan, other, own)
            });
            self.flagged(
                op,
                if op.is(&arith::MINNUMF) { "arith.minimumf" } else { "arith.maximumf" },
                &[left, right],
                result,
            )
        } else if op.is(&num::FREEZE) {
            self.each("llvm.freeze", operands, result)
        } else if op.is(&math::CTPOP)
            && first.lanes > 1
            && first.scalar == Scalar::Int(32)
            && self.target.vector_bits == 256
        {
            self.count_ones_by_bytes(first)
        } else if op.is(&arith::FLOORDIVSI) {
            let [quotient, remainder] = ["divsi", "remsi"].map(|name| self.each_pair(name, first, last));
            self.floored(quotient, remainder, last)[0]
        } else if op.is(&num::FLOOR_DIVF) || op.is(&num::TRUNC_DIVF) {
            let quotient = self.flagged(op, "arith.divf", operands, result);
            self.each(if op.is(&num::FLOOR_DIVF) { "math.floor" } else { "math.trunc" }, &[quotient], result)
        } else if op.is(&arith::REMF) {
            self.compute_remainder(op, first, last)
        } else if op.is(&num::MODF) {
            let (remainder, zero) = (self.compute_remainder(op, first, last), self.splat(0, first));
            let [is_negative, wants_negative] = [remainder, last].map(|it| self.compare_each("olt", it, zero));
            let (differ, is_some) =
                (self.each_pair("xori", is_negative, wants_negative), self.compare_each("une", remainder, zero));
            let (is_opposite, moved) =
                (self.each_pair("andi", differ, is_some), self.each_pair("addf", remainder, last));
            let magnitude = self.select_each(is_opposite, moved, remainder);
            self.each("math.copysign", &[magnitude, last], result)
        } else {
            let name = if op.is(&arith::BITCAST) { super::builder::BITCAST } else { op.def.name };
            self.flagged(op, name, operands, result)
        }
    }

    /// AVX2 counts bits a byte at a time. One product adds up a lane's bytes, where LLVM would take five shuffles and sums.
    fn count_ones_by_bytes(&mut self, words: Vector) -> Vector {
        let bytes = self.vector_result(
            self.build_vector_op(super::builder::BITCAST, &[words]),
            Scalar::Int(8),
            4 * words.lanes,
        );
        let refcounts = self.each("math.ctpop", &[bytes], bytes.scalar);
        let refcounts =
            self.vector_result(self.build_vector_op(super::builder::BITCAST, &[refcounts]), words.scalar, words.lanes);
        let [ones, shift] = [0x0101_0101, 24].map(|bits| self.splat(bits, words));
        let sums = self.each_pair("muli", refcounts, ones);
        self.each_pair("shrui", sums, shift)
    }

    fn compute_remainder(&mut self, op: &Op, dividend: Vector, divisor: Vector) -> Vector {
        if !self.target.arch.is_gpu() {
            return self.flagged(op, "arith.remf", &[dividend, divisor], dividend.scalar);
        }
        let compute_lane = |lane| {
            let operands = [dividend, divisor].map(|operand| self.lane(operand, lane));
            self.compute_exact_remainder(operands)
        };
        let lanes: Vec<_> = (0..dividend.lanes).map(compute_lane).collect();
        self.of_lanes(&lanes)
    }

    /// The MLIR op `name`, with the predicate and the flags of `op`.
    fn flagged(&mut self, op: &Op, name: &str, operands: &[Vector], result: Scalar) -> Vector {
        let mut builder = self.build_vector_op(name, operands);
        if let Some(Attr::Keyword(predicate)) = op.attrs.first() {
            builder = builder.integer(
                "predicate",
                op.def.keywords.iter().take_while(|it| *it != predicate).count() as i64,
                64,
            );
        }
        if let Some(flags) = op.fast_math() {
            builder = builder.attribute("fastmath", self.parsed(&format!("#arith.{flags}")));
        }
        self.vector_result(builder, result, operands[0].lanes)
    }

    /// The quotient and remainder of a division that rounds down, from those of one that rounds towards zero.
    pub(super) fn floored(&mut self, quotient: Vector, remainder: Vector, divisor: Vector) -> [Vector; 2] {
        let (signs, zero) = (self.each_pair("xori", remainder, divisor), self.splat(0, divisor));
        let (differ, is_some) = (self.compare_each("slt", signs, zero), self.compare_each("ne", remainder, zero));
        let (is_high, one) = (self.each_pair("andi", differ, is_some), self.splat(1, divisor));
        let moved = [self.each_pair("subi", quotient, one), self.each_pair("addi", remainder, divisor)];
        [self.select_each(is_high, moved[0], quotient), self.select_each(is_high, moved[1], remainder)]
    }

    fn resize_float(&mut self, float: Vector, to: Scalar) -> Vector {
        if float.scalar == to {
            float
        } else {
            self.each(if to == F64 { "arith.extf" } else { "arith.truncf" }, &[float], to)
        }
    }

    fn times_power_of_two(&mut self, float: Word, exponent: i32) -> Word {
        self.binary_with("mulf", float, ((1023 + exponent) as u128) << 52)
    }

    /// After the shift, the bits are an `f64` that is too small by a fixed factor, even where they are subnormal.
    fn widen_half(&mut self, word: Word, half: Half) -> Word {
        let bits = self.convert(word, I64);
        let (magnitude, sign) = (self.binary_with("andi", bits, 0x7FFF), self.binary_with("andi", bits, 0x8000));
        let placed = self.binary_with("shli", magnitude, (52 - half.fraction_bits()).into());
        let (small, special) =
            (self.convert(placed, F64), self.binary_with("ori", placed, f64::INFINITY.to_bits().into()));
        let scaled = self.times_power_of_two(small, 1023 - half.bias());
        let (scaled, is_finite) =
            (self.convert(scaled, I64), self.compare_with("ult", magnitude, half.infinity().into()));
        let (magnitude, sign) = (self.select(is_finite, scaled, special), self.binary_with("shli", sign, 48));
        let bits = self.binary("ori", magnitude, sign);
        self.convert(bits, F64)
    }

    /// Adding a large enough power of two, and taking it away, has the processor do the rounding.
    fn narrow_half(&mut self, float: Word, half: Half) -> Word {
        let power = |exponent: i32| ((1023 + exponent) as u128) << 52;
        let (bits, unused) = (self.convert(float, I64), 52 - half.fraction_bits());
        let magnitude = self.binary_with("andi", bits, i64::MAX as u128);
        let clamped = self.binary_with("minui", magnitude, power(half.bias() + 1));
        let exponent = self.binary_with("andi", clamped, f64::INFINITY.to_bits().into());
        let exponent = self.binary_with("maxui", exponent, power(1 - half.bias()));
        let large = self.binary_with("addi", exponent, u128::from(unused) << 52);
        let [clamped, large] = [clamped, large].map(|bits| self.convert(bits, F64));
        let sum = self.binary("addf", clamped, large);
        let rounded = self.binary("subf", sum, large);
        let small = self.times_power_of_two(rounded, half.bias() - 1023);
        let placed = self.convert(small, I64);
        let (number, nan) = (self.binary_with("shrui", placed, unused.into()), self.constant(half.nan().into(), I64));
        let (is_nan, sign) =
            (self.compare_with("ugt", magnitude, f64::INFINITY.to_bits().into()), self.binary_with("shrui", bits, 48));
        let (magnitude, sign) = (self.select(is_nan, nan, number), self.binary_with("andi", sign, 0x8000));
        let bits = self.binary("ori", magnitude, sign);
        self.convert(bits, Scalar::Int(16))
    }
}
