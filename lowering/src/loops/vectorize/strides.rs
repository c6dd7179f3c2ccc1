//! Checks on values that are strided across a tile. They need only the first and the last lane.

use super::speculation::MAX_STRIDE;
use super::tile::Tile;
use crate::loops::delinearize::classify_division;
use terrace_analysis::divergence::LaneShape;
use terrace_dialects::ops::arith;
use terrace_dialects::{Op, Value};

impl Tile<'_> {
    /// The first and last lane of a value that is uniform or strided.
    fn build_ends(&mut self, value: Value, row: usize) -> [Value; 2] {
        let first = self.get_scalar(value, row);
        let LaneShape::Strided(stride) = self.plan.shape(value) else { return [first; 2] };
        [first, self.b.binary_with(&arith::ADDI, first, stride.wrapping_mul(self.plan.width() as i64 - 1) as u128)]
    }

    /// Whether the lanes of `value`, read as signed or not, pass the limit of its type.
    pub fn build_wraps(&mut self, value: Value, row: usize, is_signed: bool) -> Value {
        let (mut ends, is_falling) =
            (self.build_ends(value, row), matches!(self.plan.shape(value), LaneShape::Strided(..0)));
        ends.rotate_left(is_falling.into());
        self.b.compare(if is_signed { "sgt" } else { "ugt" }, ends[0], ends[1])
    }

    /// Whether the lanes of `value` may be so far apart that they wrap between the first and the last.
    pub fn may_wrap(&self, value: Value) -> bool {
        matches!(self.plan.shape(value), LaneShape::Strided(stride) if stride.unsigned_abs() > MAX_STRIDE as u64)
    }

    /// Whether a checked op on such values may overflow. Unless an operand wraps, it does so at an end if in any lane.
    pub fn build_overflows_at_ends(&mut self, op: &Op, row: usize) -> Value {
        let [left, right] = [0, 1].map(|index| self.build_ends(op.operands[index], row));
        let mut failures: Vec<_> = op.operands.iter().map(|&it| self.build_wraps(it, row, op.is_signed())).collect();
        for end in 0..2 {
            let copy = Op::new(op.def, [left[end], right[end]]).with(op.attrs[0].clone());
            failures.push(op.def.trap_condition.expect("the op is checked")(self.b, &copy));
        }
        self.build_any(&failures)
    }

    /// Whether any lane's index is outside a list of this length.
    pub fn build_is_partly_outside(&mut self, index: Value, row: usize, length: Value) -> Value {
        let [first, last] = self.build_ends(index, row).map(|end| self.b.compare("uge", end, length));
        self.b.binary(&arith::ORI, first, last)
    }

    /// Whether the speculation on `op`, whose first lane has been built, may be wrong.
    pub fn build_is_misspeculated(&mut self, op: &Op) -> Value {
        let [left, right] = [0, 1].map(|index| self.build_ends(op.operands[index], 0));
        let (strided, bound) = if self.plan.is_uniform(op.operands[0]) { (right, left[0]) } else { (left, right[0]) };
        let is_signed = if op.is(&arith::CMPI) { op.keyword().starts_with('s') } else { op.is_signed() };
        let wraps = self.b.compare(if is_signed { "sgt" } else { "ugt" }, strided[0], strided[1]);
        let splits_lanes = if classify_division(op).is_some() {
            let remainder = self.b.binary(&arith::REMUI, strided[0], bound);
            let distance = self.b.binary(&arith::SUBI, bound, remainder);
            let mut failures = vec![self.b.compare_with("ult", distance, self.plan.width() as u128)];
            failures.extend(
                [strided[0], bound].into_iter().filter(|_| is_signed).map(|it| self.b.compare_with("slt", it, 0)),
            );
            self.build_any(&failures)
        } else if matches!(op.keyword(), "eq" | "ne") {
            let [span, distance] = [strided[1], bound].map(|end| self.b.binary(&arith::SUBI, end, strided[0]));
            self.b.compare("ule", distance, span)
        } else {
            let (first, last) = (self.get_scalar(op.result(), 0), self.b.compare(op.keyword(), left[1], right[1]));
            self.b.binary(&arith::XORI, first, last)
        };
        self.b.binary(&arith::ORI, wraps, splits_lanes)
    }
}
