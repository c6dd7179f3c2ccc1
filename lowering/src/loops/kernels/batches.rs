//! Runs a long loop's first iterations in batches, out of order, and then resumes the loop as it was.
//!
//! A batch that fails changes nothing, and the loop resumes at its first iteration. Batches are of a limited size, so little
//! work is wasted on a loop that is going to crash.

use super::{KernelBuilder, define_index};
use crate::edit::{break_to, build_loop, copy_block};
use rustc_hash::FxHashMap;
use terrace_analysis::CountedLoop;
use terrace_dialects::ops::arith;
use terrace_dialects::{Block, Builder, Label, Op, Type, Value};

/// A counted loop without early exits.
pub(super) struct BatchedLoop<'a> {
    pub loop_op: &'a Op,
    pub counted: CountedLoop,
    /// The body without its exit test.
    pub body: Block,
    /// The indices of the parameters that are not induction variables.
    pub carried: Vec<usize>,
}

/// Where a batch starts.
pub(super) struct Batch<'a> {
    /// How many iterations have run, and how many the batch may take.
    pub first: Value,
    pub remaining: Value,
    pub carried: &'a [Value],
    label: Label,
}

impl Batch<'_> {
    /// Abandons the batch, after `clean_up`, unless `condition` is true.
    pub fn require(&self, b: &mut Builder, condition: Value, clean_up: Option<Op>) {
        b.when(condition, false, |b| {
            clean_up.into_iter().for_each(|op| b.push(op));
            b.push(break_to(self.label, [&[self.first], self.carried].concat()));
        });
    }
}

impl<'a> BatchedLoop<'a> {
    pub fn new(builder: &KernelBuilder, loop_op: &'a Op) -> Option<Self> {
        let (terms, mut body) = (&*builder.terms, loop_op.regions[0].clone());
        let counted = CountedLoop::new(loop_op, &terms.defs)
            .filter(|it| it.has_no_early_exit(loop_op) && matches!(terms.ty(it.index).bit_width(), Some(32 | 64)))?;
        body.ops.remove(counted.test_index);
        let carried = (0..body.params.len()).filter(|&index| !counted.is_induction_variable(body.params[index]));
        Some(Self { loop_op, counted, carried: carried.collect(), body })
    }

    /// Adds a copy of `body`, which is this loop's or derived from it, for one iteration. Returns what its back edge passes.
    pub fn build_iteration(
        &self,
        b: &mut Builder,
        body: &Block,
        iteration: Value,
        renamed: &mut FxHashMap<Value, Value>,
    ) -> Vec<Value> {
        let index = b.locals.duplicate(self.counted.index);
        define_index(b, index, self.counted.start, iteration);
        renamed.extend([(self.counted.index, index)].into_iter().chain(self.counted.done_flag));
        let mut ops =
            copy_block(&Block { params: Vec::new(), ops: body.ops.clone() }, None, &mut b.locals, renamed).ops;
        let latch = ops.pop().expect("the body ends with its latch");
        b.ops().extend(ops);
        self.carried.iter().map(|&index| latch.operands[index]).collect()
    }

    /// The ops that replace the loop, unless it is known to have fewer than `min_count` iterations. `build_batch` returns
    /// how many iterations it ran, and the carried values after them.
    pub fn build(
        &self,
        builder: &mut KernelBuilder,
        min_count: u128,
        build_batch: impl FnOnce(&mut Builder, &Batch) -> (Value, Vec<Value>),
    ) -> Option<Vec<Op>> {
        let (terms, counted, loc) = (&mut *builder.terms, &self.counted, self.loop_op.loc);
        let [trip_count, _] = terms.trip_count(counted, counted.start, counted.limit);
        let max_count = terms.as_constant(trip_count).or_else(|| terms.defs.find_upper_bound(trip_count));
        let is_short = max_count.is_some_and(|count| count <= min_count);
        let mut ops = terms.take_ops([trip_count], loc);
        (!is_short).then_some(())?;
        let mut remainder = self.loop_op.clone();
        ops.extend(terms.build_ops(loc, |b| {
            // The last iteration is always left over, so that a loop which includes its limit has not passed it.
            let available = b.binary_with(&arith::MAXUI, trip_count, 1);
            let (available, zero) = (b.binary_with(&arith::SUBI, available, 1), b.constant(0, Type::I64));
            let initial_values: Vec<_> =
                [zero].into_iter().chain(self.carried.iter().map(|&index| remainder.operands[index])).collect();
            let results = build_loop(b, &initial_values, &b.locals.types(&initial_values), |b, label, state| {
                let remaining = b.binary(&arith::SUBI, available, state[0]);
                let batch = Batch { first: state[0], remaining, carried: &state[1..], label };
                let is_long = b.compare_with("uge", remaining, min_count);
                batch.require(b, is_long, None);
                let (count, next_values) = build_batch(b, &batch);
                [vec![b.binary(&arith::ADDI, batch.first, count)], next_values].concat()
            });
            let resumed = b.locals.duplicate(counted.index);
            define_index(b, resumed, counted.start, results[0]);
            let index_position = self.body.params.iter().position(|&param| param == counted.index);
            let positions = self.carried.iter().copied().zip(results[1..].iter().copied());
            positions
                .chain(index_position.zip(Some(resumed)))
                .for_each(|(index, value)| remainder.operands[index] = value);
            b.push(remainder);
        }));
        Some(ops)
    }
}
