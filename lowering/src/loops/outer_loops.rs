//! Shares among threads an outer loop whose iterations each write their own part of one list, whatever is inside them.
//!
//! Sound if the loop carries only that list, is otherwise read-only, and has the footprint that its guard tests. Where some
//! iterations write items that all read, those run alone, after the earlier iterations and before the later ones.

use super::{remove_refcount_ops, retype_versions};
use crate::edit::{Substitution, copy_block, count_to, end_labelled};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::footprint::{AccessPattern, Footprint};
use terrace_analysis::{CountedLoop, EffectAnalysis, ListUses, LoopCarriedBuffer, TermBuilder};
use terrace_dialects::ops::{arith, array, flow, list, rc};
use terrace_dialects::{Builder, Control, Effects, Op, Role, Traits, Type, Value};

/// With fewer iterations than this, the loop runs as it was, and the kernels inside it use the threads.
pub const MIN_TRIP_COUNT: u128 = 16;

struct OuterLoop<'a> {
    loop_op: &'a Op,
    counted: CountedLoop,
    param_index: usize,
    versions: FxHashSet<Value>,
    trip_count: Value,
    pattern: AccessPattern,
}

/// The ops that replace `loop_op`, if it is such a loop, and whether its iterations read one another's items. The last op is
/// an `if`, whose second region has the original.
pub fn parallelize_outer_loop(
    loop_op: &Op,
    terms: &mut TermBuilder,
    effects: &EffectAnalysis,
) -> Option<(Vec<Op>, bool)> {
    let analysis = analyze(loop_op, terms, effects);
    let Some((outer, guard)) = analysis else {
        terms.take_ops([], loop_op.loc);
        return None;
    };
    let bounds = match outer.pattern {
        AccessPattern::Append { item_count, total_count } => vec![item_count, total_count],
        AccessPattern::Update { conflicts } => conflicts.into_iter().flatten().collect(),
    };
    let mut ops = terms.take_ops(bounds.into_iter().chain([guard, outer.trip_count]), loop_op.loc);
    let constants = loop_op.regions[0].collect_free_values().into_iter().filter_map(|value| terms.defs.get(value));
    let constants: Vec<_> = constants.filter(|op| op.is(&arith::CONSTANT)).cloned().collect();
    ops.extend(terms.build_ops(loop_op.loc, |b| {
        let is_unique = b.infer(Op::new(&array::IS_UNIQUE, [loop_op.operands[outer.param_index]]));
        let guard = b.binary(&arith::ANDI, guard, is_unique);
        let results: Vec<_> = loop_op.results.iter().map(|&result| b.locals.duplicate(result)).collect();
        let parallel = b.yielding_block(|b| {
            b.begin();
            let list = outer.build_parallel_loops(b, &constants);
            let mut renamed = FxHashMap::from_iter([(loop_op.regions[0].params[outer.param_index], list)]);
            let exit = copy_block(outer.counted.exit_block(loop_op), None, &mut b.locals, &mut renamed);
            b.ops().extend(exit.ops);
            end_labelled(b, loop_op.label(), results.clone());
            results
        });
        let original = b.yielding_block(|b| {
            let copy = crate::edit::copy_op(loop_op, &mut b.locals);
            let results = copy.results.to_vec();
            b.push(copy);
            results
        });
        b.push(Op::new(&flow::IF, [guard]).with_regions([parallel, original]).with_results(loop_op.results.clone()));
    }));
    Some((ops, matches!(outer.pattern, AccessPattern::Update { conflicts: Some(_) })))
}

fn analyze<'a>(loop_op: &'a Op, terms: &mut TermBuilder, effects: &EffectAnalysis) -> Option<(OuterLoop<'a>, Value)> {
    let body = Some(&loop_op.regions[0]).filter(|body| body.any(&mut Op::is_loop))?;
    let counted = CountedLoop::new(loop_op, &terms.defs)
        .filter(|it| it.has_no_early_exit(loop_op) && terms.ty(it.index).bit_width() <= Some(64))?;
    let carried = (0..body.params.len()).filter(|&index| !counted.is_induction_variable(body.params[index]));
    let [param_index] = carried.collect::<Vec<_>>()[..] else { return None };
    terms.ty(body.params[param_index]).item().filter(|&item| terms.module.is_trivial(item))?;
    let (versions, inner_values) =
        (LoopCarriedBuffer::new(loop_op, param_index)?.versions, loop_op.collect_inner_values());
    let exit_values = counted.exit_block(loop_op).collect_free_values();
    let ops = || body.ops.iter().filter(|op| op.id() != body.ops[counted.test_index].id());
    let uses = ListUses::new(ops(), &versions, &terms.func.locals)?;

    let effects = effects.within(terms.module, &terms.func.locals, &terms.defs);
    let is_allowed = |op: &Op| {
        let is_read_only = (Effects::MAY_TRAP | Effects::MAY_DIVERGE).contains(effects.of_op(op).effects);
        let is_own = op.operands.first().is_some_and(|list| versions.contains(list));
        // An update of another list has a scratch buffer, since nothing in the loop allocates.
        let is_on_scratch = [&array::SCRATCH, &array::FREE_SCRATCH, &array::UPDATE].contains(&op.def);
        is_own || is_on_scratch || op.is_refcount_op() || (is_read_only && !op.has(Traits::UPDATES_LIST))
    };
    let summary = effects.summarize(ops());
    let is_independent = !ops().any(|op| op.any(|op| !is_allowed(op)))
        && !(summary.has_unchecked_division && summary.effects.intersects(Effects::MAY_TRAP | Effects::MAY_DIVERGE))
        && exit_values.iter().all(|value| !inner_values.contains(value) || *value == body.params[param_index]);
    (is_independent && !uses.writes.is_empty()).then_some(())?;

    let [trip_count, is_exact] = terms.trip_count(&counted, counted.start, counted.limit);
    let footprint = Footprint::new((loop_op, &counted), (param_index, &versions, &uses), trip_count, terms)?;
    let mut conditions =
        [footprint.conditions, vec![is_exact, terms.compare_with("uge", trip_count, MIN_TRIP_COUNT)]].concat();
    if let AccessPattern::Update { conflicts: Some([first, end]) } = footprint.pattern {
        let (conflict_count, divisor) = (terms.binary(&arith::SUBI, end, first), terms.constant(4, Type::I64));
        let max_count = terms.binary(&arith::DIVUI, trip_count, divisor);
        conditions.push(terms.compare("ule", conflict_count, max_count));
    }
    let guard = Some(terms.all(conditions)).filter(|&guard| terms.as_constant(guard) != Some(0))?;
    Some((OuterLoop { loop_op, counted, param_index, versions, trip_count, pattern: footprint.pattern }, guard))
}

impl OuterLoop<'_> {
    /// Returns the list after all iterations.
    fn build_parallel_loops(&self, b: &mut Builder, constants: &[Op]) -> Value {
        let (list, zero, always) =
            (self.loop_op.operands[self.param_index], b.constant(0, Type::I64), b.constant(1, Type::I1));
        let all = [zero, self.trip_count];
        match self.pattern {
            AccessPattern::Append { item_count, total_count } => {
                let length = b.infer(Op::new(&list::LEN, [list]));
                let list = b.infer(Op::new(&array::GROW, [list, total_count]));
                self.build_range(b, list, all, always, [length, item_count], constants)
            }
            AccessPattern::Update { conflicts: None } => self.build_range(b, list, all, always, [zero; 2], constants),
            AccessPattern::Update { conflicts: Some([first, end]) } => {
                let range_count = b.constant(3, Type::I64);
                count_to(b, range_count, vec![list, zero], |b, range_index, state| {
                    let [is_first, is_conflicting] = [0, 1].map(|index| b.compare_with("eq", range_index, index));
                    let limit = b.select(is_conflicting, end, self.trip_count);
                    let limit = b.select(is_first, first, limit);
                    let (is_nonempty, is_independent) =
                        (b.compare("ult", state[1], limit), b.binary_with(&arith::XORI, is_conflicting, 1));
                    let is_parallel = b.binary(&arith::ANDI, is_nonempty, is_independent);
                    vec![self.build_range(b, state[0], [state[1], limit], is_parallel, [zero; 2], constants), limit]
                })[0]
            }
        }
    }

    /// A parallel loop over some iterations. Iteration 0 appends at `first_index`, and each appends `item_count` items.
    fn build_range(
        &self,
        b: &mut Builder,
        list: Value,
        [first, limit]: [Value; 2],
        is_parallel: Value,
        [first_index, item_count]: [Value; 2],
        constants: &[Op],
    ) -> Value {
        let params = [b.ty(list), Type::I64, Type::I64, Type::I64, Type::I64].map(|ty| b.locals.value(ty));
        let [output, top, bottom, ..] = params;
        b.locals.set_name(output, "output");
        let chunk = b.block(params, |b| {
            b.ops().extend(constants.iter().cloned());
            let (chunk_start, chunk_size) = (b.binary(&arith::ADDI, first, top), b.binary(&arith::SUBI, bottom, top));
            count_to(b, chunk_size, Vec::new(), |b, offset, _| {
                let iteration = b.binary(&arith::ADDI, chunk_start, offset);
                let skipped_count = b.binary(&arith::MULI, iteration, item_count);
                let cursor = b.binary(&arith::ADDI, first_index, skipped_count);
                super::kernels::define_index(b, self.counted.index, self.counted.start, iteration);
                self.build_iteration(b, output, cursor);
                Vec::new()
            });
            b.push(Op::new(&flow::YIELD, []));
        });
        let chunk = copy_block(&chunk, None, &mut b.locals, &mut self.counted.done_flag.into_iter().collect());
        let (count, one) = (b.binary(&arith::SUBI, limit, first), b.constant(1, Type::I64));
        b.infer(Op::new(&array::PARALLEL, [list, count, one, one, one, is_parallel]).with_regions([chunk]))
    }

    /// Adds the loop's body, writing `output` in place. Each version of the list becomes the index of its next append.
    fn build_iteration(&self, b: &mut Builder, output: Value, cursor: Value) {
        let (mut body, mut substitution, loc) = (self.loop_op.regions[0].clone(), Substitution::default(), b.loc);
        body.ops.remove(self.counted.test_index);
        body.ops.pop();
        remove_refcount_ops(&mut body);
        let mut kernel_reads = FxHashSet::default();
        body.walk(&mut |op| {
            if op.def.control == Control::Iterate {
                op.walk_nested(&mut |inner| _ = kernel_reads.insert(inner.id()));
            }
        });
        b.rewrite(&mut body, &mut |b, mut op| {
            let accesses_list = matches!(op.def.control, Control::Next | Control::Iterate)
                && op.operands.first().is_some_and(|list| self.versions.contains(list));
            if !accesses_list {
                return b.push(op);
            }
            let version = std::mem::replace(&mut op.operands[0], output);
            if !self.versions.contains(&op.result()) {
                op.def = if op.def.role == Role::Element && !kernel_reads.contains(&op.id()) {
                    &array::LOAD
                } else {
                    op.def
                };
                return b.push(op);
            }
            let (next_version, operands) = (op.results.remove(0), op.operands.clone());
            let added_count = if op.is(&rc::PUSH) {
                b.push(Op::new(&array::STORE, [output, version, operands[1]]));
                b.constant(1, Type::I64)
            } else if op.is(&array::APPEND) {
                op.regions[0].params.push(b.locals.value(b.ty(output).item().expect("it is a list")));
                let operands = [output, version, operands[2], operands[1], operands[2]];
                b.value(Op::new(&array::UPDATE, operands).with_regions(op.regions), b.ty(output));
                b.binary(&arith::MULI, operands[3], operands[4])
            } else {
                match op.is(&array::UPDATE) {
                    true => _ = b.value(op, b.ty(output)),
                    false => b.push(Op::new(&array::STORE, operands)),
                }
                return substitution.insert(next_version, version);
            };
            b.push(Op::new(&arith::ADDI, [version, added_count]).with_results([next_version]));
        });
        b.loc = loc;
        substitution.insert(body.params[self.param_index], cursor);
        substitution.apply(&mut body);
        retype_versions(&mut body, &self.versions, Type::I64, &mut b.locals);
        b.ops().extend(body.ops);
    }
}
