//! Cuts a long reduction into partial reductions, which vector lanes and threads can share.
//!
//! A batch is a kernel with a row for each block of iterations. Its columns take a block's iterations in turn, so that
//! neighbouring lanes read neighbouring items. Each starts from the identity and runs speculatively, and the partial
//! results are then folded. The batch fails, and the loop resumes in order, unless regrouping has changed nothing:
//!
//! - An unsigned sum overflows in some order only if it does in all.
//! - A signed sum cannot overflow in any order if the largest magnitudes that its parts reach, added together, fit.
//! - The extreme of floats depends on their order only if one is NaN, or if it is a zero of either sign.

use super::batches::{Batch, BatchedLoop};
use super::reduction_chains::{Fold, find_reduction};
use super::speculative::{build_check, build_speculative, can_speculate};
use super::{KernelBuilder, finish_region};
use crate::edit::count_to;
use crate::loops::vectorize::Plan;
use rustc_hash::FxHashSet;
use terrace_dialects::ops::{arith, array, flow, num, proved};
use terrace_dialects::{Attr, Block, Builder, Label, Module, Op, Type, Value};

/// The most iterations in one partial reduction, and the most blocks in a batch.
const MAX_DEPTH: u128 = 512;
const MAX_BLOCKS: u128 = 512;
/// The fewest iterations that are worth a batch in vectors, and the fewest ops that are worth one for threads alone.
const MIN_VECTOR_ITERATIONS: u128 = 1024;
const MIN_PARALLEL_OPS: usize = 1 << 18;

struct Reduction<'a> {
    batched: &'a BatchedLoop<'a>,
    module: &'a Module,
    /// The loop's body, with wrapping ops in the chains whose checks do not carry over to a partial result.
    body: Block,
    constants: Vec<Op>,
    /// For each carried value.
    folds: Vec<(Fold, Type)>,
    /// The comparisons that choose an extreme of floats.
    float_comparisons: Vec<Value>,
}

pub(super) fn convert(builder: &mut KernelBuilder, loop_op: &Op) -> Option<Vec<Op>> {
    let batched = BatchedLoop::new(builder, loop_op)?;
    let reduction = Reduction::new(builder, &batched)?;
    let (target, mut lanes) = (&builder.cx.target.get_widest_version(), None);
    builder.terms.build_ops(loop_op.loc, |b| {
        let [first, depth] = [(); 2].map(|()| b.locals.value(Type::I64));
        let kernel = Op::new(&array::UPDATE, []).with_regions([reduction.build_region(b, first, depth, 16)]);
        lanes = Plan::new(&kernel, &mut b.locals, reduction.module, target).ok().map(|plan| plan.width() as u128);
    });
    // Without either, LLVM does as well with the loop as it is.
    // A list of strings or of records that hold references is seldom long enough to repay the code.
    let reads_references =
        batched.body.any(&mut |op| op.is_list_read() && !reduction.module.is_trivial(builder.terms.ty(op.result())));
    let min_parallel_count =
        (builder.has_threads() && !reads_references).then(|| (MIN_PARALLEL_OPS / batched.body.size()) as u128);
    let min_count = lanes.map(|_| MIN_VECTOR_ITERATIONS).or(min_parallel_count)?;
    let width = lanes.unwrap_or(1);
    let ops = batched.build(builder, min_count, |b, batch| reduction.build_batch(b, batch, width))?;
    let reason = format_args!("reduction split: batches of {min_count} iterations or more have partial results");
    builder.cx.taken("kernel", builder.terms.func.name, loop_op.loc, reason);
    Some(ops)
}

impl<'a> Reduction<'a> {
    fn new<'m: 'a>(builder: &KernelBuilder<'_, 'm, '_>, batched: &'a BatchedLoop<'a>) -> Option<Self> {
        let (terms, mut body) = (&*builder.terms, batched.body.clone());
        let is_reducible = |ty: &Type| ty.bit_width().is_some_and(|bits| bits <= 64) && ty.half().is_none();
        let (mut folds, mut links, mut wrapping_links) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for &param_index in &batched.carried {
            let (ty, mut own_links) =
                (Some(terms.ty(body.params[param_index])).filter(is_reducible)?, FxHashSet::default());
            let fold = find_reduction(&body, param_index, &terms.defs, &mut own_links)?;
            wrapping_links.extend(own_links.iter().copied().filter(|_| fold != Fold::UnsignedSum));
            links.extend(own_links);
            folds.push((fold, ty));
        }
        let has_loop = body.any(&mut |op| op.is_loop() || op.is_refcount_op());
        (!folds.is_empty() && !has_loop && can_speculate(&body.ops, builder.effects())).then_some(())?;
        let mut float_comparisons = Vec::new();
        body.walk_mut(&mut |op| {
            if let Some(def) = op.def.wrapping_form().filter(|_| wrapping_links.contains(&op.result())) {
                (op.def, op.attrs) = (def, Vec::new());
            } else if op.is(&arith::CMPF) && links.contains(&op.result()) {
                float_comparisons.push(op.result());
            }
        });
        let constants = builder.collect_constants(&body);
        Some(Self { batched, module: terms.module, body, constants, folds, float_comparisons })
    }

    /// The types of the folds, and then those of the magnitudes of the signed sums among them.
    fn list_state_types(&self) -> Vec<Type> {
        let signed_sums = self.folds.iter().filter(|(fold, _)| *fold == Fold::SignedSum);
        self.folds.iter().chain(signed_sums).map(|&(_, ty)| ty).collect()
    }

    /// The flag of a partial result is as wide as its first fold, so that a tile stores whole vectors.
    fn get_flag_type(&self) -> Type {
        Type::int(self.folds[0].1.bit_width().expect("a fold is of numbers"))
    }

    fn get_item_type(&self) -> Type {
        Type::tuple([self.get_flag_type()].into_iter().chain(self.list_state_types()))
    }

    /// The region that computes one partial result, of `depth` iterations that are `width` apart.
    fn build_region(&self, b: &mut Builder, first: Value, depth: Value, width: u128) -> Block {
        let params = [Type::I64, Type::I64, self.get_item_type()].map(|ty| b.locals.value(ty));
        let region = b.block(params, |b| {
            let block_size = b.binary_with(&arith::MULI, depth, width);
            let block_offset = b.binary(&arith::MULI, params[0], block_size);
            let start = [block_offset, params[1]].into_iter().fold(first, |sum, it| b.binary(&arith::ADDI, sum, it));
            let mut fields = build_speculative(b, self.module, &self.constants, |b, failure| {
                let identities = self.folds.iter().map(|&(fold, ty)| fold.get_identity(ty)).chain(std::iter::repeat(0));
                let state = identities.zip(self.list_state_types()).map(|(bits, ty)| b.constant(bits, ty)).collect();
                count_to(b, depth, state, |b, position, state| {
                    let offset = b.binary_with(&arith::MULI, position, width);
                    let iteration = b.binary(&arith::ADDI, start, offset);
                    self.build_step(b, iteration, &state, failure)
                })
            });
            if self.get_flag_type() != Type::I1 {
                fields[0] = b.value(Op::new(&arith::EXTUI, [fields[0]]), self.get_flag_type());
            }
            let item = b.value(Op::new(&flow::RECORD, fields), self.get_item_type());
            b.push(Op::new(&flow::YIELD, [item]));
        });
        finish_region(region, &self.constants, &mut b.locals)
    }

    fn build_step(&self, b: &mut Builder, iteration: Value, state: &[Value], failure: Label) -> Vec<Value> {
        let params = self.batched.carried.iter().map(|&index| self.body.params[index]);
        let (mut renamed, mut body, loc) = (params.zip(state.iter().copied()).collect(), self.body.clone(), b.loc);
        b.rewrite(&mut body, &mut |b, op| {
            if op.is(&arith::CMPF) && self.float_comparisons.contains(&op.result()) {
                let is_ordered = b.compare("ord", op.operands[0], op.operands[1]);
                build_check(b, is_ordered, failure);
            }
            b.push(op);
        });
        b.loc = loc;
        let mut next_state = self.batched.build_iteration(b, &body, iteration, &mut renamed);
        let signed_sums = (0..self.folds.len()).filter(|&index| self.folds[index].0 == Fold::SignedSum);
        for (index, &magnitude) in signed_sums.zip(&state[self.folds.len()..]) {
            // An addition that wraps leaves a magnitude of a quarter of the range or more, or starts from one.
            let is_negative = b.compare_with("slt", next_state[index], 0);
            let sign = b.value(Op::new(&arith::EXTSI, [is_negative]), self.folds[index].1);
            let bits = b.binary(&arith::XORI, next_state[index], sign);
            next_state.push(b.binary(&arith::ORI, magnitude, bits));
        }
        next_state
    }

    fn build_batch(&self, b: &mut Builder, batch: &Batch, width: u128) -> (Value, Vec<Value>) {
        let max_depth = b.binary_with(&arith::DIVUI, batch.remaining, width);
        let depth = b.binary_with(&arith::MINUI, max_depth, MAX_DEPTH);
        let block_count = b.binary(&arith::DIVUI, max_depth, depth);
        let block_count = b.binary_with(&arith::MINUI, block_count, MAX_BLOCKS);
        let [zero, columns] = [0, width].map(|number| b.constant(number, Type::I64));
        let partial_count = b.binary(&arith::MULI, block_count, columns);
        let scratch = b.value(Op::new(&array::SCRATCH, [partial_count]), Type::list(self.get_item_type()));
        let region = self.build_region(b, batch.first, depth, width);
        let partials =
            b.infer(Op::new(&array::UPDATE, [scratch, zero, columns, block_count, columns]).with_regions([region]));
        b.locals.set_name(partials, "partials");

        let (types, fold_count) = (self.list_state_types(), self.folds.len());
        let magnitudes: Vec<_> = types[fold_count..].iter().map(|&ty| b.constant(0, ty)).collect();
        let state = [&[b.constant(1, Type::I1)], batch.carried, &magnitudes].concat();
        let state = count_to(b, partial_count, state, |b, index, state| {
            let partial = b.infer(Op::new(&proved::GET, [partials, index]));
            let get_field = |(field, ty)| b.value(Op::new(&flow::GET, [partial]).with(Attr::Field(field)), ty);
            let mut fields: Vec<_> =
                (0..).zip(self.module.field_types(self.get_item_type(), 0)).map(get_field).collect();
            fields[0] = b.compare_with("ne", fields[0], 0);
            self.build_merge(b, &state, &fields)
        });
        b.push(Op::new(&array::FREE_SCRATCH, [partials]));
        let (totals, mut magnitudes) = (&state[1..=fold_count], state[1 + fold_count..].iter());
        let mut is_exact = state[0];
        for ((&(fold, _), &initial), &total) in self.folds.iter().zip(batch.carried).zip(totals) {
            let conditions = match fold {
                Fold::SignedSum => {
                    let magnitude = *magnitudes.next().expect("each signed sum has a magnitude");
                    [&num::ADD_OVERFLOWS, &num::SUB_OVERFLOWS].map(|test| {
                        let overflows = b.infer(Op::new(test, [initial, magnitude]).with(Attr::Keyword("signed")));
                        b.binary_with(&arith::XORI, overflows, 1)
                    })
                }
                Fold::FloatExtreme { .. } => [b.compare("ord", initial, initial), b.compare_with("one", total, 0)],
                Fold::Associative(_) | Fold::UnsignedSum => continue,
            };
            is_exact = conditions.into_iter().fold(is_exact, |all, it| b.binary(&arith::ANDI, all, it));
        }
        batch.require(b, is_exact, None);
        (b.binary(&arith::MULI, partial_count, depth), totals.to_vec())
    }

    /// Folds the `fields` of a partial result into `state`. Each starts with whether nothing has failed.
    fn build_merge(&self, b: &mut Builder, state: &[Value], fields: &[Value]) -> Vec<Value> {
        let (mut conditions, mut merged) = (vec![fields[0]], vec![state[0]]);
        for (index, (&total, &partial)) in state.iter().zip(fields).skip(1).enumerate() {
            let result = match self.folds.get(index).map(|&(fold, _)| fold) {
                Some(Fold::Associative(def)) => b.binary(def, total, partial),
                Some(Fold::SignedSum) => b.binary(&arith::ADDI, total, partial),
                Some(Fold::UnsignedSum) => {
                    let sum = b.binary(&arith::ADDI, total, partial);
                    conditions.push(b.compare("uge", sum, total));
                    sum
                }
                Some(Fold::FloatExtreme { is_max }) => {
                    let is_better = b.compare(if is_max { "ogt" } else { "olt" }, partial, total);
                    b.select(is_better, partial, total)
                }
                None => {
                    let magnitude = b.binary_with(&arith::ADDI, partial, 1);
                    let sum = b.binary(&arith::ADDI, total, magnitude);
                    conditions.push(b.compare_with("ult", sum, b.ty(sum).truncate(u128::MAX) >> 2));
                    sum
                }
            };
            merged.push(result);
        }
        merged[0] = conditions.into_iter().fold(state[0], |all, it| b.binary(&arith::ANDI, all, it));
        merged
    }
}
