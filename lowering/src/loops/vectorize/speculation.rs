//! Boundary speculation: assumptions that fail in only a few tiles of a long row.
//!
//! A comparison of the column with a bound is speculated to be uniform. So is the quotient of the column by a width, whose
//! remainder is then strided. A choice between a neighbouring column and a fixed one, such as a clamp, is speculated to
//! take the neighbour. What would have been masks and gathers then becomes branches and plain loads.

use super::linearize::{ASSUMPTIONS, assume_side};
use super::plan::Plan;
use crate::edit::Substitution;
use crate::loops::delinearize::classify_division;
use rustc_hash::FxHashSet;
use terrace_analysis::DefUse;
use terrace_analysis::divergence::{LaneShape, Variation};
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Arithmetic, Block, Locals, Op, Value};

/// A larger stride could wrap more than once within one tile.
pub const MAX_STRIDE: i64 = 1 << 20;

/// An extension of a strided value is speculated to be strided, which fails only where the narrow value wraps.
pub fn is_extension(op: &Op) -> bool {
    op.is(&arith::EXTUI) || op.is(&arith::EXTSI)
}

/// Chooses the boundary speculations. The default makes none.
#[derive(Clone, Default)]
pub struct Speculator {
    /// The values that change in inner loops. A comparison with one is likely to split the lanes of every tile.
    loop_variant_values: Option<FxHashSet<Value>>,
    /// The parameters of inner loops. A comparison of one splits the lanes as each of them leaves its loop.
    loop_params: FxHashSet<Value>,
}

impl Speculator {
    fn new(body: &Block) -> Self {
        let (mut values, mut loop_params) = (FxHashSet::default(), FxHashSet::default());
        body.walk(&mut |op| {
            values.extend(op.region_params());
            loop_params.extend(op.region_params());
            let is_variant = op.collect_used_values().iter().any(|value| values.contains(value));
            values.extend(op.results.iter().filter(|_| is_variant && !op.is(&list::LEN)));
        });
        Self { loop_variant_values: Some(values), loop_params }
    }

    /// The shape that the result of `op` is speculated to have, if it is.
    pub fn speculate(&self, op: &Op, operands: &[Variation], defs: &DefUse) -> Option<LaneShape> {
        let (loop_variant, &[left, _]) = (self.loop_variant_values.as_ref()?, operands) else { return None };
        let is_bound = |index: usize| operands[index].is_uniform() && !loop_variant.contains(&op.operands[index]);
        let is_increasing = |index: usize| {
            matches!(operands[index].lanes, LaneShape::Strided(1..=MAX_STRIDE))
                && !self.loop_params.contains(&op.operands[index])
        };
        if op.is(&arith::CMPI) {
            return ((is_increasing(0) && is_bound(1)) || (is_bound(0) && is_increasing(1)))
                .then_some(LaneShape::Uniform);
        }
        let is_width = is_bound(1) && defs.constant(op.operands[1]).is_none_or(|width| width >= 256);
        let shape = if classify_division(op)? == Arithmetic::Rem { LaneShape::Strided(1) } else { LaneShape::Uniform };
        (is_width && left.lanes == LaneShape::Strided(1)).then_some(shape)
    }
}

impl Plan {
    pub(super) fn analyze_with_speculation(body: Block, locals: &Locals) -> Self {
        let speculator = Speculator::new(&body);
        let mut plan = Self::analyze(body, speculator, false, locals);
        while plan.body.any(&mut |op| plan.find_strided_side(op).is_some()) {
            let (mut body, mut substitution) = (std::mem::take(&mut plan.body), Substitution::default());
            plan.assume_strided_sides(&mut body, &mut substitution);
            substitution.apply(&mut body);
            plan = Self::analyze(body, plan.speculator, false, locals);
        }
        plan
    }

    pub(super) fn is_speculated(&self, op: &Op) -> bool {
        let &[left, right] = &op.operands[..] else { return false };
        self.speculator.speculate(op, &[self.variation(left), self.variation(right)], &self.defs).is_some()
    }

    pub(super) fn speculates(&self) -> bool {
        self.body.any(&mut |op| self.is_speculated(op))
    }

    /// The columns at each end of a row in which a speculation is likely to fail: one more than the largest
    /// offset from the column, since a clamp may exclude its bound.
    pub(super) fn estimate_margin(&self, locals: &Locals) -> u128 {
        const MAX_MARGIN: u128 = 8;
        let mut margin = 2 * u128::from(self.speculates());
        self.body.walk(&mut |op| {
            let is_offset = op.is_arithmetic(Arithmetic::Add) || op.is_arithmetic(Arithmetic::Sub);
            if margin > 0 && is_offset && self.shape(op.result()) == LaneShape::Strided(1) {
                let offsets = op.operands.iter().filter_map(|&it| Some(locals.ty(it).signed(self.defs.constant(it)?)));
                margin =
                    offsets.map(i128::unsigned_abs).filter(|&it| it <= MAX_MARGIN).fold(margin, |a, b| a.max(b + 1));
            }
        });
        margin
    }

    fn assume_strided_sides(&self, block: &mut Block, substitution: &mut Substitution) {
        for mut op in std::mem::take(&mut block.ops) {
            op.regions.iter_mut().for_each(|region| self.assume_strided_sides(region, substitution));
            match self.find_strided_side(&op) {
                None => block.ops.push(op),
                Some(side) if op.is(&flow::IF) => block.ops.extend(assume_side(op, side, substitution)),
                Some(side) => {
                    block.ops.push(Op::new(&ASSUMPTIONS[side], [op.operands[0]]).at(op.loc));
                    substitution.insert(op.result(), op.operands[1 + side]);
                }
            }
        }
    }

    /// For a choice between a strided value and a uniform one, on a speculated condition: the strided side.
    fn find_strided_side(&self, op: &Op) -> Option<usize> {
        let sides = match op.results.len() {
            1 if op.is(&arith::SELECT) => [op.operands[1], op.operands[2]],
            1 if op.is(&flow::IF) => [op.regions[0].yielded()?[0], op.regions[1].yielded()?[0]],
            _ => return None,
        };
        self.defs.get(op.operands[0]).filter(|test| self.is_speculated(test))?;
        match sides.map(|side| self.shape(side)) {
            [LaneShape::Strided(_), LaneShape::Uniform] => Some(0),
            [LaneShape::Uniform, LaneShape::Strided(_)] => Some(1),
            _ => None,
        }
    }
}
