//! Turns reads of `list[base + k]`, in an inner loop over `k` with another base in each lane, into reads of a slice. Those
//! can be packed, as the rows of a table are, and the gathers then leave the loop.
//!
//! Sound because the tile falls back unless each lane's slice is in bounds, and every iteration's item is within it.

use super::plan::Plan;
use crate::loops::remove_unused_ops;
use rustc_hash::FxHashSet;
use terrace_analysis::divergence::{LaneShape, Variation};
use terrace_analysis::{CountedLoop, DefUse};
use terrace_dialects::ops::{arith, list, proved};
use terrace_dialects::{Arithmetic, Block, Builder, Locals, Op, Type, Value};

impl Plan {
    /// The body with such slices, if it has any. Assumes that all lanes take one path.
    pub(super) fn slice_rows(&self, locals: &mut Locals) -> Option<Block> {
        let (mut b, mut is_changed) = (Builder::new(std::mem::take(locals), self.body.terminator().loc), false);
        let mut body = b.block(self.body.params.clone(), |b| {
            for mut op in self.body.ops.iter().cloned() {
                let counted = CountedLoop::new(&op, &self.defs).filter(|it| {
                    let has_uniform_bounds =
                        [it.start, it.limit].iter().all(|&it| self.variation(it) == Variation::default());
                    has_uniform_bounds && it.has_no_early_exit(&op) && !it.includes_limit && b.ty(it.index) == Type::I64
                });
                b.loc = op.loc;
                is_changed |= counted.is_some_and(|counted| self.slice_loop(b, &mut op, &counted));
                b.push(op);
            }
        });
        *locals = b.locals;
        let defs = DefUse::new(&body);
        remove_unused_ops(&mut body, locals, &defs);
        is_changed.then_some(body)
    }

    fn slice_loop(&self, b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop) -> bool {
        let (inner_values, mut is_changed) = (loop_op.collect_inner_values(), false);
        for mut op in std::mem::take(&mut loop_op.regions[0].ops) {
            let ops = &mut loop_op.regions[0].ops;
            let is_gather = ops.len() > counted.test_index
                && op.is(&proved::GET)
                && self.variation(op.operands[0]) == Variation::default()
                && self.variation(op.operands[1]) == Variation { by_row: false, lanes: LaneShape::Varying }
                && !inner_values.contains(&op.operands[0])
                && !self.reads_output(&op)
                && b.ty(op.result()).bit_width() >= Some(8);
            if let Some(start) =
                is_gather.then(|| self.build_first_index(b, op.operands[1], counted, &inner_values)).flatten()
            {
                let end = b.binary(
                    if counted.is_signed { &arith::MAXSI } else { &arith::MAXUI },
                    counted.start,
                    counted.limit,
                );
                let (count, offset) = (b.binary(&arith::SUBI, end, counted.start), b.locals.value(Type::I64));
                let slice = b.infer(Op::new(&list::SLICE, [op.operands[0], start, count]));
                ops.push(Op::new(&arith::SUBI, [counted.index, counted.start]).with_results([offset]).at(op.loc));
                (op.operands[0], op.operands[1], is_changed) = (slice, offset, true);
            }
            ops.push(op);
        }
        is_changed
    }

    /// The value that `index` has in the first iteration, if it rises by one in each.
    fn build_first_index(
        &self,
        b: &mut Builder,
        index: Value,
        counted: &CountedLoop,
        inner_values: &FxHashSet<Value>,
    ) -> Option<Value> {
        if index == counted.index {
            return Some(counted.start);
        }
        let sum =
            self.defs.get(index).filter(|op| op.is_arithmetic(Arithmetic::Add) && inner_values.contains(&index))?;
        [[0, 1], [1, 0]].into_iter().find_map(|[rising, fixed]| {
            let base = self.build_invariant(b, sum.operands[fixed], inner_values, MAX_DEPTH)?;
            let first = self.build_first_index(b, sum.operands[rising], counted, inner_values)?;
            Some(b.binary(&arith::ADDI, base, first))
        })
    }

    /// A copy, before the loop, of a value that does not change in it.
    fn build_invariant(
        &self,
        b: &mut Builder,
        value: Value,
        inner_values: &FxHashSet<Value>,
        depth: usize,
    ) -> Option<Value> {
        if !inner_values.contains(&value) {
            return Some(value);
        }
        let (op, depth) = (self.defs.get(value)?, depth.checked_sub(1)?);
        if op.is(&arith::CONSTANT) {
            return Some(b.constant(op.number(), b.ty(value)));
        }
        let def = op.def.wrapping_form()?;
        let left = self.build_invariant(b, op.operands[0], inner_values, depth)?;
        let right = self.build_invariant(b, op.operands[1], inner_values, depth)?;
        Some(b.binary(def, left, right))
    }
}

/// The most ops between an index and the values from before the loop.
const MAX_DEPTH: usize = 4;
