//! Shares a histogram among threads: each part of a batch folds its terms into a private table, and the tables are merged.
//!
//! Sound if the loop carries only a list of integers, and only replaces items with `item op term`, for one op that is
//! associative and commutative, or is a checked addition. The parts run speculatively. They fail on an index that is out of
//! bounds and, for a checked sum, on a term or count whose top bit is set. The items then only rise, so the merge overflows
//! just when the loop would have.

use super::batches::{Batch, BatchedLoop};
use super::reduction_chains::Fold;
use super::speculative::{build_check, build_speculative, can_speculate};
use super::{KernelBuilder, finish_region};
use crate::edit::{Substitution, count_to};
use crate::loops::retype_versions;
use crate::loops::vectorize::Plan;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{ListUses, LoopCarriedBuffer};
use terrace_dialects::ops::{arith, array, flow, list, proved, rc};
use terrace_dialects::{Arithmetic, Attr, Block, Builder, Label, Module, Op, Type, Value};

/// A part has at least this many updates, and this many more for each item of its table, which it clears and merges.
const MIN_PART_UPDATES: u128 = 4096;
const MIN_UPDATES_PER_ITEM: u128 = 16;
const MIN_PARTS: u128 = 4;
const MAX_PARTS: u128 = 64;
const MAX_BATCH_UPDATES: u128 = 1 << 28;
/// The updates that an iteration is assumed to make if it has a loop.
const ASSUMED_LOOP_UPDATES: u128 = 64;
/// The iterations whose indices are computed in vectors at once. They are few, so that the processor overlaps reading the
/// next ones with the updates.
const STAGE_SIZE: u128 = 128;

struct Histogram<'a> {
    batched: &'a BatchedLoop<'a>,
    module: &'a Module,
    /// The loop's body without its reads of the list, and with each store writing its term.
    body: Block,
    constants: Vec<Op>,
    versions: FxHashSet<Value>,
    /// The op that folds a term into an item.
    fold_op: Op,
    fold: Fold,
    item_type: Type,
    /// The term of every update, if that is one constant.
    constant_term: Option<u128>,
    has_checked_accesses: bool,
    /// Whether the indices of [`STAGE_SIZE`] iterations are computed first, by a kernel.
    is_staged: bool,
}

/// One part's table, in the list of all. After its items come one for the iterations that update none, and one that is 1
/// if the part has succeeded.
#[derive(Clone, Copy)]
struct Table {
    list: Value,
    start: Value,
    length: Value,
}

pub(super) fn convert(builder: &mut KernelBuilder, loop_op: &Op) -> Option<Vec<Op>> {
    let batched = BatchedLoop::new(builder, loop_op).filter(|_| builder.has_threads())?;
    let (mut histogram, target) = (Histogram::new(builder, &batched)?, &builder.cx.target.get_widest_version());
    builder.terms.build_ops(loop_op.loc, |b| {
        let [first, length] = [(); 2].map(|()| b.locals.value(Type::I64));
        histogram.is_staged &= {
            let kernel = Op::new(&array::UPDATE, []).with_regions([histogram.build_stage_region(b, first, length)]);
            Plan::new(&kernel, &mut b.locals, histogram.module, target).is_ok()
        };
    });
    let weight = if histogram.body.any(&mut Op::is_loop) { ASSUMED_LOOP_UPDATES } else { 1 };
    let min_count = MIN_PARTS * MIN_PART_UPDATES / weight;
    let ops = batched.build(builder, min_count, |b, batch| histogram.build_batch(b, batch, weight))?;
    let reason = format_args!("histogram parallelized: from {min_count} iterations on, each part has a private table");
    builder.cx.taken("parallel", builder.terms.func.name, loop_op.loc, reason);
    Some(ops)
}

impl<'a> Histogram<'a> {
    fn new<'m: 'a>(builder: &KernelBuilder<'_, 'm, '_>, batched: &'a BatchedLoop<'a>) -> Option<Self> {
        let (terms, &[param_index]) = (&*builder.terms, &batched.carried[..]) else { return None };
        let (param, mut body) = (batched.body.params[param_index], batched.body.clone());
        let item_type = terms.ty(param).item().filter(|ty| ty.is_int() && matches!(ty.bit_width(), Some(8..=64)))?;
        let versions = LoopCarriedBuffer::new(batched.loop_op, param_index)?.versions;
        let uses = ListUses::new(&batched.body.ops, &versions, &terms.func.locals)?;
        let mut use_counts = FxHashMap::<Value, usize>::default();
        body.walk(&mut |op| op.operands.iter().for_each(|&operand| *use_counts.entry(operand).or_default() += 1));
        // The read, the fold and the term of a store.
        let match_update = |store: &&Op| {
            (store.is(&rc::STORE) || store.is(&proved::STORE)).then_some(())?;
            let fold_op = terms.defs.get(store.operands[2]).filter(|op| !op.is_arithmetic(Arithmetic::Sub))?;
            let reads_item = |&value: &Value| {
                terms.defs.get(value).is_some_and(|op| op.is_list_read() && op.operands[..] == store.operands[..2])
            };
            let position = Fold::of_op(fold_op).and(fold_op.operands.iter().position(reads_item))?;
            let values = [fold_op.operands[position], fold_op.result()];
            let is_adjacent = |block: &&Block| {
                let find = |value| block.ops.iter().position(|op| op.results[..] == [value]);
                find(values[0]).is_some() && find(values[1]).is_some() && find(store.result()).is_some()
            };
            let is_private = values.iter().all(|value| use_counts[value] == 1);
            (is_private && batched.body.blocks().iter().any(is_adjacent))
                .then(|| (values, fold_op, fold_op.operands[1 - position]))
        };
        let updates: Vec<_> = uses.writes.iter().map(match_update).collect::<Option<_>>()?;
        let &(_, fold_op, first_term) = updates.first()?;
        let is_alike = updates.iter().all(|(_, op, _)| (op.def, &op.attrs) == (fold_op.def, &fold_op.attrs));
        (is_alike && uses.reads.len() == updates.len() && uses.queries.is_empty()).then_some(())?;

        let mut substitution = Substitution::default();
        updates.iter().for_each(|&([_, folded], _, term)| substitution.insert(folded, term));
        body.retain_nested(&mut |op| {
            !updates.iter().any(|(values, ..)| op.results.iter().any(|it| values.contains(it)))
        });
        substitution.apply(&mut body);
        let mut without_stores = body.clone();
        without_stores.retain_nested(&mut |op| !is_store(op, &versions));
        can_speculate(&without_stores.ops, builder.effects()).then_some(())?;
        let constant_term = terms.as_constant(first_term);
        Some(Self {
            batched,
            module: terms.module,
            constants: builder.collect_constants(&body),
            fold_op: fold_op.clone(),
            fold: Fold::of_op(fold_op)?,
            item_type,
            constant_term: constant_term.filter(|_| updates.iter().all(|it| terms.as_constant(it.2) == constant_term)),
            has_checked_accesses: uses.reads.iter().chain(&uses.writes).any(|op| op.def.effects.may_trap()),
            is_staged: uses.writes.iter().all(|store| store.operands[0] == param) && !body.any(&mut Op::is_loop),
            body,
            versions,
        })
    }

    /// Adds one iteration, in which each version of the list is a value like `initial`. `build_update` gets each store's
    /// index, which is in bounds, and its term, and returns the next such value.
    fn build_iteration(
        &self,
        b: &mut Builder,
        [iteration, length, initial]: [Value; 3],
        failure: Label,
        build_update: impl Fn(&mut Builder, Value, Value) -> Value,
    ) -> Value {
        let (mut body, mut substitution, loc) = (self.body.clone(), Substitution::default(), b.loc);
        b.rewrite(&mut body, &mut |b, op| {
            if !is_store(&op, &self.versions) {
                return b.push(op);
            }
            if self.has_checked_accesses {
                let is_in_bounds = b.compare("ult", op.operands[1], length);
                build_check(b, is_in_bounds, failure);
            }
            substitution.insert(op.result(), build_update(b, op.operands[1], op.operands[2]));
        });
        b.loc = loc;
        substitution.insert(self.body.params[self.batched.carried[0]], initial);
        substitution.apply(&mut body);
        retype_versions(&mut body, &self.versions, b.ty(initial), &mut b.locals);
        self.batched.build_iteration(b, &body, iteration, &mut FxHashMap::default())[0]
    }

    /// An index, and its term unless that is constant.
    fn get_staged_type(&self) -> Type {
        Type::tuple([Type::I64].into_iter().chain(self.constant_term.is_none().then_some(self.item_type)))
    }

    /// The region that yields the update of iteration `first + column`. Its index is past the table's if it fails.
    fn build_stage_region(&self, b: &mut Builder, first: Value, length: Value) -> Block {
        let ty = self.get_staged_type();
        let build_item = |b: &mut Builder, index: Value, term: Value| {
            b.value(Op::new(&flow::RECORD, [index].into_iter().chain(self.constant_term.is_none().then_some(term))), ty)
        };
        let params = [Type::I64, Type::I64, ty].map(|ty| b.locals.value(ty));
        let region = b.block(params, |b| {
            let iteration = b.binary(&arith::ADDI, first, params[1]);
            let identity = b.constant(self.fold.get_identity(self.item_type), self.item_type);
            let (no_update, outside) = (build_item(b, length, identity), b.binary_with(&arith::ADDI, length, 1));
            let results = build_speculative(b, self.module, &self.constants, |b, failure| {
                vec![self.build_iteration(b, [iteration, length, no_update], failure, build_item)]
            });
            let item = b.if_else(results[0], |_| vec![results[1]], |b| vec![build_item(b, outside, identity)]);
            b.push(Op::new(&flow::YIELD, item));
        });
        finish_region(region, &self.constants, &mut b.locals)
    }

    fn build_private_update(&self, b: &mut Builder, table: Table, [index, term]: [Value; 2], failure: Label) {
        let index = b.binary(&arith::ADDI, table.start, index);
        let def = if let Fold::Associative(def) = self.fold { def } else { &arith::ADDI };
        let old = b.infer(Op::new(&array::LOAD, [table.list, index]));
        let new = b.binary(def, old, term);
        let stays_small = self.item_type == Type::I64 && self.constant_term.is_some_and(|term| term < 1 << 8);
        if !matches!(self.fold, Fold::Associative(_)) && !stays_small {
            let bits = b.binary(&arith::ORI, term, new);
            let is_small = b.compare_with("sge", bits, 0);
            build_check(b, is_small, failure);
        }
        b.push(Op::new(&array::STORE, [table.list, index, new]));
    }

    /// Runs `count` iterations from `first`, and returns whether none failed.
    fn build_part(&self, b: &mut Builder, table: Table, first: Value, count: Value) -> Value {
        let [zero, one, stage_size] = [0, 1, STAGE_SIZE].map(|number| b.constant(number, Type::I64));
        if !self.is_staged {
            return build_speculative(b, self.module, &self.constants, |b, failure| {
                count_to(b, count, Vec::new(), |b, offset, _| {
                    let iteration = b.binary(&arith::ADDI, first, offset);
                    self.build_iteration(b, [iteration, table.length, zero], failure, |b, index, term| {
                        self.build_private_update(b, table, [index, term], failure);
                        zero
                    });
                    Vec::new()
                })
            })[0];
        }
        let stage = b.value(Op::new(&array::SCRATCH, [stage_size]), Type::list(self.get_staged_type()));
        let (stage_count, always) = (b.binary_with(&arith::DIVUI, count, STAGE_SIZE), b.constant(1, Type::I1));
        let results = count_to(b, stage_count, vec![always, stage], |b, stage_index, state| {
            let offset = b.binary(&arith::MULI, stage_index, stage_size);
            let first = b.binary(&arith::ADDI, first, offset);
            let region = self.build_stage_region(b, first, table.length);
            let stage =
                b.infer(Op::new(&array::UPDATE, [state[1], zero, zero, one, stage_size]).with_regions([region]));
            let has_succeeded = build_speculative(b, self.module, &[], |b, failure| {
                // An invalid index updates the table's flag, so the loop needs no branch for it.
                let margins = count_to(b, stage_size, vec![zero], |b, position, margins| {
                    let item = b.infer(Op::new(&proved::GET, [stage, position]));
                    let get_field =
                        |b: &mut Builder, field, ty| b.value(Op::new(&flow::GET, [item]).with(Attr::Field(field)), ty);
                    let index = get_field(b, 0, Type::I64);
                    let term = match self.constant_term {
                        Some(bits) => b.constant(bits, self.item_type),
                        None => get_field(b, 1, self.item_type),
                    };
                    self.build_private_update(b, table, [index, term], failure);
                    let margin = b.binary(&arith::SUBI, table.length, index);
                    vec![b.binary(&arith::ORI, margins[0], margin)]
                });
                let is_valid = b.compare_with("sge", margins[0], 0);
                build_check(b, is_valid, failure);
                Vec::new()
            })[0];
            vec![b.binary(&arith::ANDI, state[0], has_succeeded), stage]
        });
        b.push(Op::new(&array::FREE_SCRATCH, [results[1]]));
        results[0]
    }

    /// `weight` is the number of updates that an iteration is assumed to make.
    fn build_batch(&self, b: &mut Builder, batch: &Batch, weight: u128) -> (Value, Vec<Value>) {
        let (length, [zero, one]) =
            (b.infer(Op::new(&list::LEN, [batch.carried[0]])), [0, 1].map(|it| b.constant(it, Type::I64)));
        let count = b.binary_with(&arith::MINUI, batch.remaining, MAX_BATCH_UPDATES / weight);
        let min_updates = b.binary_with(&arith::MULI, length, MIN_UPDATES_PER_ITEM);
        let min_updates = b.binary_with(&arith::MAXUI, min_updates, MIN_PART_UPDATES);
        let update_count = b.binary_with(&arith::MULI, count, weight);
        let part_count = b.binary(&arith::DIVUI, update_count, min_updates);
        let part_count = b.binary_with(&arith::MINUI, part_count, MAX_PARTS);
        let is_profitable = b.compare_with("uge", part_count, MIN_PARTS);
        batch.require(b, is_profitable, None);
        let part_size = b.binary(&arith::DIVUI, count, part_count);
        let part_size = b.binary_with(&arith::ANDI, part_size, if self.is_staged { !(STAGE_SIZE - 1) } else { !0 });
        // The padding keeps two tables out of one cache line.
        let pitch = b.binary_with(&arith::ADDI, length, 64);
        let item_count = b.binary(&arith::MULI, part_count, pitch);
        let tables = b.value(Op::new(&array::SCRATCH, [item_count]), Type::list(self.item_type));

        let params = [b.ty(tables), Type::I64, Type::I64, Type::I64, Type::I64].map(|ty| b.locals.value(ty));
        let chunk = b.block(params, |b| {
            let ([list, top, bottom, ..], flag_offset) = (params, b.binary_with(&arith::ADDI, length, 1));
            let chunk_size = b.binary(&arith::SUBI, bottom, top);
            count_to(b, chunk_size, Vec::new(), |b, offset, _| {
                let part = b.binary(&arith::ADDI, top, offset);
                let (start, skipped) = (b.binary(&arith::MULI, part, pitch), b.binary(&arith::MULI, part, part_size));
                let used_count = b.binary_with(&arith::ADDI, flag_offset, 1);
                count_to(b, used_count, Vec::new(), |b, index, _| {
                    let identity = b.constant(self.fold.get_identity(self.item_type), self.item_type);
                    let index = b.binary(&arith::ADDI, start, index);
                    b.push(Op::new(&array::STORE, [list, index, identity]));
                    Vec::new()
                });
                let first = b.binary(&arith::ADDI, batch.first, skipped);
                let has_succeeded = self.build_part(b, Table { list, start, length }, first, part_size);
                let flag = b.value(Op::new(&arith::EXTUI, [has_succeeded]), self.item_type);
                let flag_index = b.binary(&arith::ADDI, start, flag_offset);
                b.push(Op::new(&array::STORE, [list, flag_index, flag]));
                Vec::new()
            });
            b.push(Op::new(&flow::YIELD, []));
        });
        let (chunk, always) = (finish_region(chunk, &self.constants, &mut b.locals), b.constant(1, Type::I1));
        let tables =
            b.infer(Op::new(&array::PARALLEL, [tables, part_count, one, one, one, always]).with_regions([chunk]));
        b.locals.set_name(tables, "tables");

        let fold_column = |b: &mut Builder, column: Value, initial: Value, fold_op: &Op| {
            count_to(b, part_count, vec![initial], |b, part, total| {
                let start = b.binary(&arith::MULI, part, pitch);
                let index = b.binary(&arith::ADDI, start, column);
                let mut op = Op::new(fold_op.def, [total[0], b.infer(Op::new(&proved::GET, [tables, index]))]);
                op.attrs.clone_from(&fold_op.attrs);
                vec![b.infer(op)]
            })[0]
        };
        let (flag_offset, flag) = (b.binary_with(&arith::ADDI, length, 1), b.constant(1, self.item_type));
        let flag = fold_column(b, flag_offset, flag, &Op::new(&arith::ANDI, []));
        let has_succeeded = b.compare_with("ne", flag, 0);
        batch.require(b, has_succeeded, Some(Op::new(&array::FREE_SCRATCH, [tables])));
        let merge_op = if let Fold::Associative(def) = self.fold { Op::new(def, []) } else { self.fold_op.clone() };
        let params = [Type::I64, Type::I64, self.item_type].map(|ty| b.locals.value(ty));
        let merge = b.block(params, |b| {
            let total = fold_column(b, params[1], params[2], &merge_op);
            b.push(Op::new(&flow::YIELD, [total]));
        });
        let list = b.infer(Op::new(&rc::UNIQUE, [batch.carried[0]]));
        let merged = b.infer(Op::new(&array::UPDATE, [list, zero, length, one, length]).with_regions([merge]));
        b.push(Op::new(&array::FREE_SCRATCH, [tables]));
        (b.binary(&arith::MULI, part_count, part_size), vec![merged])
    }
}

fn is_store(op: &Op, versions: &FxHashSet<Value>) -> bool {
    (op.is(&rc::STORE) || op.is(&proved::STORE)) && versions.contains(&op.operands[0])
}
