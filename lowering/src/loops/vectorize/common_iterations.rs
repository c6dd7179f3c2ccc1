//! Splits a triangular inner loop in two: the iterations that all lanes have in common, which need no masks, and the rest.
//!
//! Sound for a counted loop without early exits, since the first part runs no more iterations than any lane has.

use super::plan::Plan;
use super::tile::Tile;
use crate::edit::{copy_block, count_to};
use rustc_hash::FxHashMap;
use terrace_analysis::CountedLoop;
use terrace_dialects::ops::arith;
use terrace_dialects::{Block, Builder, Effects, Locals, Op, OpDef, Type};

/// This appears only in a plan.
pub static LANE_MINIMUM: OpDef =
    OpDef::new("plan.lane_minimum", "The least unsigned operand of the active lanes.").effects(Effects::READS);

impl Plan {
    /// The body with each such loop split, if it has any.
    pub(super) fn split_triangular_loops(&self, locals: &mut Locals) -> Option<Block> {
        let (mut body, mut loops) = (self.body.clone(), FxHashMap::default());
        self.body.walk(&mut |op| {
            // The trip counts of neighbouring lanes are then close.
            let is_triangular = |counted: &CountedLoop| {
                counted.has_no_early_exit(op)
                    && locals.ty(counted.index).bit_width() <= Some(64)
                    && ![counted.start, counted.limit].iter().any(|&bound| self.is_varying(bound))
            };
            if self.divergence.is_divergent(op) && op.is_loop() && !op.regions[0].any(&mut Op::is_loop) {
                loops.extend(CountedLoop::new(op, &self.defs).filter(is_triangular).map(|it| (op.label(), it)));
            }
        });
        (!loops.is_empty()).then_some(())?;
        let mut b = Builder::new(std::mem::take(locals), body.terminator().loc);
        b.rewrite(&mut body, &mut |b, mut op| {
            if let Some(counted) = op.defined_label().and_then(|label| loops.get(&label)) {
                build_common_iterations(b, &mut op, counted);
            }
            b.push(op);
        });
        *locals = b.locals;
        Some(body)
    }
}

/// Adds the first loop, and has `loop_op` start where that ends.
fn build_common_iterations(b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop) {
    let (ty, params) = (b.ty(counted.index), loop_op.regions[0].params.clone());
    let resize =
        |b: &mut Builder, def, value, ty| if b.ty(value) == ty { value } else { b.value(Op::new(def, [value]), ty) };
    let end = b.binary(if counted.is_signed { &arith::MAXSI } else { &arith::MAXUI }, counted.start, counted.limit);
    let trip_count = b.binary(&arith::SUBI, end, counted.start);
    let common_count = b.value(Op::new(&LANE_MINIMUM, [trip_count]), ty);
    let wide_count = resize(b, &arith::EXTUI, common_count, Type::I64);
    let carried = Vec::from_iter((0..params.len()).filter(|&index| !counted.is_induction_variable(params[index])));
    let mut iteration = Block { params: Vec::new(), ops: loop_op.regions[0].ops.clone() };
    iteration.ops.remove(counted.test_index);
    let initial_values = carried.iter().map(|&index| loop_op.operands[index]).collect();
    let results = count_to(b, wide_count, initial_values, |b, offset, state| {
        let offset = resize(b, &arith::TRUNCI, offset, ty);
        let mut renamed: FxHashMap<_, _> = carried.iter().map(|&index| params[index]).zip(state).collect();
        renamed.extend(
            [(counted.index, b.binary(&arith::ADDI, counted.start, offset))].into_iter().chain(counted.done_flag),
        );
        let mut ops = copy_block(&iteration, None, &mut b.locals, &mut renamed).ops;
        let latch = ops.pop().expect("the body ends with its latch");
        b.ops().extend(ops);
        carried.iter().map(|&index| latch.operands[index]).collect()
    });
    carried.into_iter().zip(results).for_each(|(index, result)| loop_op.operands[index] = result);
    let start = b.binary(&arith::ADDI, counted.start, common_count);
    for (param, operand) in params.into_iter().zip(&mut loop_op.operands) {
        if param == counted.index {
            *operand = start;
        } else if counted.is_induction_variable(param) {
            *operand = b.compare(if counted.is_signed { "slt" } else { "ult" }, counted.limit, start);
        }
    }
}

impl Tile<'_> {
    pub fn build_lane_minimum(&mut self, op: &Op) {
        let vector_count = self.plan.vectors;
        let build_part = |vector| {
            let part = super::tile::Part { row: 0, vector };
            let counts = self.get_vector(op.operands[0], part);
            self.fill_inactive_lanes(counts, part, u128::MAX)
        };
        let vectors: Vec<_> = (0..vector_count).map(build_part).collect();
        let least = vectors.into_iter().reduce(|a, b| self.b.binary(&arith::MINUI, a, b)).expect("a tile has vectors");
        let lanes: Vec<_> = (0..self.plan.lanes).map(|lane| self.extract_lane(least, lane)).collect();
        let least = lanes.into_iter().reduce(|a, b| self.b.binary(&arith::MINUI, a, b)).expect("a vector has lanes");
        self.values.insert(op.result(), vec![vec![least]]);
    }
}
