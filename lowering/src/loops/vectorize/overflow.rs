//! Tests for overflow in vectors. A test may fail where the op would not have crashed, but only near the limit of its type.

use super::plan::Plan;
use super::tile::{Part, Tile};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, math, num};
use terrace_dialects::{Arithmetic, Control, Locals, Op, Type, Value};

/// How a vector shows that a lane has failed. The `or` of several then shows whether any has.
#[derive(Clone, Copy, PartialEq)]
pub enum FailureTest {
    Nonzero,
    Negative,
    /// It overflows when this unsigned scalar is added. Such vectors are combined by their maximum.
    LacksRoom(Value),
}

/// A tree of this many checked sums of narrow unsigned integers is computed with saturation.
const MIN_SATURATING_SUMS: usize = 3;

impl Plan {
    /// For each sum in such a tree, whether it is the root. Only that needs a test: if any sum saturates, so does the root.
    pub(super) fn find_saturating_sums(&self, locals: &Locals) -> FxHashMap<Value, bool> {
        let (mut use_counts, mut sums) = (FxHashMap::<Value, usize>::default(), FxHashMap::default());
        self.body.walk(&mut |op| op.operands.iter().for_each(|&operand| *use_counts.entry(operand).or_default() += 1));
        let is_narrow_sum = |op: &&Op| {
            op.is(&num::ADD)
                && !op.is_signed()
                && self.is_varying(op.result())
                && self.bounds.may_overflow(op, locals)
                && locals.ty(op.result()).bit_width() <= Some(16)
        };
        // A jump between two sums of one tree could leave the first untested.
        for run in
            self.body.blocks().into_iter().flat_map(|block| block.ops.split(|op| op.def.control != Control::Next))
        {
            let mut trees = IndexMap::<Value, Vec<Value>>::default();
            for op in run.iter().filter(is_narrow_sum) {
                let private_operands = op.operands.iter().filter(|it| use_counts[it] == 1);
                let members =
                    private_operands.filter_map(|it| trees.swap_remove(it)).flatten().chain([op.result()]).collect();
                trees.insert(op.result(), members);
            }
            for (root, members) in trees.into_iter().filter(|(_, members)| members.len() >= MIN_SATURATING_SUMS) {
                sums.extend(members.into_iter().map(|member| (member, member == root)));
            }
        }
        sums
    }
}

impl Tile<'_> {
    /// LLVM selects one instruction for this.
    pub fn build_saturating_sum(&mut self, [left, right]: [Value; 2], part: Part, is_root: bool) -> Value {
        let room = self.b.binary_with(&arith::XORI, right, u128::MAX);
        let addend = self.b.binary(&arith::MINUI, left, room);
        let sum = self.b.binary(&arith::ADDI, addend, right);
        if is_root {
            let is_saturated = self.b.compare_with("eq", sum, u128::MAX);
            self.defer_check(FailureTest::Nonzero, is_saturated, part);
        }
        sum
    }

    /// Defers a test for the lanes of one part in which a checked sum, difference or product may have overflowed.
    pub fn check_overflow(&mut self, op: &Op, part: Part, [left, right, result]: [Value; 3]) {
        if !self.plan.bounds.may_overflow(op, &self.b.locals) {
            return;
        }
        let is_sum = op.is_arithmetic(Arithmetic::Add);
        let (test, bits) = if op.is_arithmetic(Arithmetic::Mul) {
            let overflows = match self.plan.find_uniform_factor(op, &self.b.locals) {
                Some((factor, Some(interval))) => return self.check_bounded_product(op, part, factor, interval),
                Some((factor, None)) => self.build_exceeds_factor(op, part, factor),
                None => self.build_product_overflows(op, left, right),
            };
            (FailureTest::Nonzero, overflows)
        } else if op.is_signed() {
            let left_sign_changed = self.b.binary(&arith::XORI, left, result);
            let other = self.b.binary(&arith::XORI, right, if is_sum { result } else { left });
            (FailureTest::Negative, self.b.binary(&arith::ANDI, left_sign_changed, other))
        } else if self.b.ty(op.result()) == Type::I64 {
            // The two smaller of the three numbers are taken to be below 2^63.
            (FailureTest::Negative, self.b.binary(&arith::ORI, right, if is_sum { left } else { result }))
        } else if let Some(side) = op.operands.iter().position(|&it| is_sum && self.plan.is_uniform(it)) {
            (FailureTest::LacksRoom(self.get_scalar(op.operands[side], part.row)), [right, left][side])
        } else {
            // This is a saturating subtraction, which is one instruction.
            let (smaller, larger) = if is_sum { (left, result) } else { (right, left) };
            let maximum = self.b.binary(&arith::MAXUI, smaller, larger);
            (FailureTest::Nonzero, self.b.binary(&arith::SUBI, maximum, larger))
        };
        self.defer_check(test, bits, part);
    }

    pub fn defer_check(&mut self, test: FailureTest, bits: Value, part: Part) {
        let (bits, b) = (self.fill_inactive_lanes(bits, part, 0), &mut *self.b);
        match self.deferred_checks.iter_mut().find(|(kind, union)| (*kind, b.ty(*union)) == (test, b.ty(bits))) {
            Some((FailureTest::LacksRoom(_), union)) => *union = b.binary(&arith::MAXUI, *union, bits),
            Some((_, union)) => *union = b.binary(&arith::ORI, *union, bits),
            None => self.deferred_checks.push((test, bits)),
        }
    }

    pub fn test_deferred_checks(&mut self) {
        self.defers_assumption = false;
        let checks = std::mem::take(&mut self.deferred_checks).into_iter();
        let build_failure = |(test, bits)| match test {
            FailureTest::Nonzero => self.b.compare_with("ne", bits, 0),
            FailureTest::Negative => self.b.compare_with("slt", bits, 0),
            FailureTest::LacksRoom(addend) => {
                let room = self.b.binary_with(&arith::XORI, addend, u128::MAX);
                let room = self.broadcast(room);
                self.b.compare("ugt", bits, room)
            }
        };
        let failures: Vec<_> = checks.map(build_failure).collect();
        self.fall_back_if(&failures);
    }

    /// One scalar test covers all lanes: that of the uniform factor with each end of the other's interval.
    fn check_bounded_product(&mut self, op: &Op, part: Part, factor: usize, interval: [i128; 2]) {
        let factor = self.get_scalar(op.operands[factor], part.row);
        for end in interval.into_iter().filter(|&end| part.vector == 0 && !matches!(end, 0 | 1)) {
            let end = self.b.constant(end as u128, self.b.ty(factor));
            let overflows = self.b.infer(Op::new(&num::MUL_OVERFLOWS, [factor, end]).with(op.attrs[0].clone()));
            self.fall_back_if(&[overflows]);
        }
    }

    /// Whether the other operand has more bits than a uniform factor leaves room for.
    fn build_exceeds_factor(&mut self, op: &Op, part: Part, factor: usize) -> Value {
        let (ty, other) = (self.b.ty(op.result()), self.get_vector(op.operands[1 - factor], part));
        let highest = ty.truncate(u128::MAX) >> u32::from(op.is_signed());
        let limit = if let Some(bits) = self.plan.defs.constant(op.operands[factor]) {
            self.b.constant(highest / if op.is_signed() { ty.signed(bits).unsigned_abs() } else { bits }.max(1), ty)
        } else {
            // The factor is below 2^(width - zeros), so a number up to `highest >> (width - zeros)` is safe.
            let factor = self.get_scalar(op.operands[factor], part.row);
            let magnitude = if op.is_signed() { self.build_magnitude(factor) } else { factor };
            let magnitude = self.b.binary_with(&arith::ORI, magnitude, 1);
            let zeros = self.b.infer(Op::new(&math::CTLZ, [magnitude]));
            let (top_bit, half) =
                (self.b.constant((ty.bit_width().unwrap_or(64) - 1).into(), ty), self.b.constant(highest >> 1, ty));
            let shift = self.b.binary(&arith::SUBI, top_bit, zeros);
            self.b.binary(&arith::SHRUI, half, shift)
        };
        let limit = self.broadcast(limit);
        if !op.is_signed() {
            return self.b.compare("ugt", other, limit);
        }
        let (biased, span) = (self.b.binary(&arith::ADDI, other, limit), self.b.binary(&arith::ADDI, limit, limit));
        self.b.compare("ugt", biased, span)
    }

    /// The absolute value, as unsigned.
    fn build_magnitude(&mut self, number: Value) -> Value {
        let zero = self.b.constant(0, self.b.ty(number));
        let negated = self.b.binary(&arith::SUBI, zero, number);
        self.b.binary(&arith::MAXSI, number, negated)
    }

    /// Estimates the product in floats, with a margin that is wider than the three roundings.
    fn build_product_overflows(&mut self, op: &Op, left: Value, right: Value) -> Value {
        let (ty, margin) = if self.b.ty(op.result()) == Type::I64 { (Type::F64, -40) } else { (Type::F32, -20) };
        let [left, right] = [left, right].map(|factor| self.convert_to_floats(factor, op.is_signed(), ty));
        let product = self.b.binary(&arith::MULF, left, right);
        self.build_reaches(product, self.get_magnitude_limit(op) * (1.0 - 2f64.powi(margin)))
    }
}
