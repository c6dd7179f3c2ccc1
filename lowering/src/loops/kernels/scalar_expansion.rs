//! Moves the costly part of an iteration into an `array.ahead`, in a loop that then sums, counts or sorts what it finds.
//!
//! The rest of each iteration still runs in order, so nothing is reassociated. Sound if the moved ops are read-only and use
//! no carried value. Unless they commute with the ops that stay, they run speculatively, and an iteration in which they
//! fail runs as it was.

use super::exit_tails::separate_exit_tails;
use super::privatization::privatize_reductions;
use super::speculative::{build_speculative, can_speculate};
use super::{KernelBuilder, define_index};
use crate::edit::{copy_block, copy_op};
use crate::loops::delinearize::classify_division;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{CountedLoop, DefUse};
use terrace_dialects::ops::{arith, array, flow, math, num};
use terrace_dialects::{Attr, Block, Builder, Control, Effects, Module, Op, OpId, Traits, Type, Value};

/// Which ops of an iteration to compute early.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Terms {
    /// Its loops and calls.
    Costly,
    /// Its long chains of arithmetic.
    Arithmetic,
}

/// The cycles from which a chain of arithmetic is worth keeping in a buffer, and those that each buffered number, and the
/// buffer itself, have to save.
const MIN_CHAIN_CYCLES: usize = 10;
const CYCLES_PER_OUTPUT: usize = 12;

fn estimate_cycles(op: &Op) -> usize {
    let region_cycles = op.regions.iter().map(|region| region.ops.iter().map(estimate_cycles).sum());
    // The longer side of a branch is often a rare case.
    let inner_cycles =
        if op.def.control == Control::Branch { region_cycles.min().unwrap_or(0) } else { region_cycles.sum() };
    let is_slow = op.is(&arith::DIVF) || op.is(&math::SQRT) || classify_division(op).is_some();
    inner_cycles + if is_slow { 6 } else { usize::from(op.def.control == Control::Next && !op.operands.is_empty()) }
}

/// Whether an op has a loop or call, of a function or of the runtime.
pub(super) fn is_costly(op: &Op) -> bool {
    op.any(|op| op.is_loop() || op.def.effects.contains(Effects::MAY_DIVERGE) || op.has(Traits::RUNTIME_CALL))
}

/// Errs towards yes, past `depth` types inside one another.
fn holds_references(module: &Module, ty: Type, depth: usize) -> bool {
    let is_inline =
        depth > 0 && !module.cells.contains_key(&ty) && (module.variants(ty).is_some() || module.fields(ty).is_some());
    let children = module.definition(ty).children();
    !module.is_trivial(ty)
        && (!is_inline
            || children.len() > 8
            || children.into_iter().any(|child| holds_references(module, child, depth - 1)))
}

/// The ops of an iteration that can run early.
struct Partition<'a> {
    /// The costly ops, which leave the loop.
    moved: FxHashSet<OpId>,
    /// Those, with the ops and checks that they rely on, in order.
    early: Vec<&'a Op>,
    is_speculative: bool,
}

fn partition<'a>(
    builder: &KernelBuilder,
    loop_op: &'a Op,
    counted: &CountedLoop,
    kind: Terms,
) -> Option<Partition<'a>> {
    let (terms, body, ops) = (&*builder.terms, &loop_op.regions[0], counted.body_ops(loop_op));
    let mut carried: FxHashSet<_> = body.params.iter().copied().filter(|&param| param != counted.index).collect();
    carried.extend(body.ops[..counted.test_index].iter().flat_map(|op| &op.results));
    let must_stay = |op: &Op, carried: &FxHashSet<Value>| {
        op.collect_used_values().iter().any(|value| carried.contains(value))
            || builder.effects().find_side_effect([op]).is_some()
    };
    // Only numbers can be kept for later, so an op that takes a costly union apart has to be early too.
    let (mut moved, mut unions) = (FxHashSet::default(), FxHashSet::default());
    let mut chain_cycles = FxHashMap::<Value, usize>::default();
    for op in ops {
        let operand_cycles =
            op.collect_used_values().iter().filter_map(|it| chain_cycles.get(it).copied()).sum::<usize>();
        let cycles = MIN_CHAIN_CYCLES.min(operand_cycles + estimate_cycles(op));
        chain_cycles.extend(op.results.iter().map(|&result| (result, cycles)));
        let is_worth_moving = if kind == Terms::Costly { is_costly(op) } else { cycles == MIN_CHAIN_CYCLES };
        let owns_result = !op.def.role.returns_borrowed()
            && op.results.iter().any(|&it| holds_references(terms.module, terms.ty(it), 3));
        if must_stay(op, &carried) || owns_result {
            (!is_costly(op) || op.has(Traits::RUNTIME_CALL)).then_some(())?;
            carried.extend(&op.results);
        } else if !op.results.is_empty()
            && (is_worth_moving || op.collect_used_values().iter().any(|it| unions.contains(it)))
        {
            moved.insert(op.id());
            unions.extend(op.results.iter().copied().filter(|&result| !terms.module.is_trivial(terms.ty(result))));
        }
    }
    let last_moved = ops.iter().rposition(|op| moved.contains(&op.id()))?;
    let (mut needed, mut early) = (FxHashSet::<Value>::default(), Vec::new());
    for op in ops[..=last_moved].iter().rev() {
        // An op before the costly ones may be the check that they rely on.
        let is_check = op.def.control == Control::Branch && op.results.is_empty();
        if is_check && must_stay(op, &carried) {
            return None;
        } else if moved.contains(&op.id()) || is_check || op.results.iter().any(|result| needed.contains(result)) {
            needed.extend(op.collect_used_values());
            early.push(op);
        } else if op.def.control != Control::Next && op.any(|op| op.def.control == Control::NoReturn) {
            return None;
        }
    }
    early.reverse();
    let late = ops.iter().filter(|op| early.iter().all(|early| early.id() != op.id()));
    let commutes = builder.effects().summarize(early.iter().copied()).commutes_with(&builder.effects().summarize(late));
    let is_sound = commutes || can_speculate(&Vec::from_iter(early.iter().copied().cloned()), builder.effects());
    is_sound.then_some(Partition { moved, early, is_speculative: !commutes })
}

/// The ops that replace `loop_op`, if it has such a part.
/// A short run of the loop takes a copy of it as it was, and pays nothing for the chance of threads.
pub(super) fn split_loop(builder: &mut KernelBuilder, loop_op: &Op, kind: Terms) -> Option<Vec<Op>> {
    let counted = CountedLoop::new(loop_op, &builder.terms.defs).filter(|counted| {
        counted.has_no_early_exit(loop_op) && builder.terms.ty(counted.index).bit_width() <= Some(64)
    })?;
    let is_carried = |value: &Value| *value != counted.index && loop_op.regions[0].params.contains(value);
    let uses_carried = |op: &Op| op.is_join() && is_costly(op) && op.any(|op| op.operands.iter().any(is_carried));
    if kind != Terms::Costly || !counted.body_ops(loop_op).iter().any(uses_carried) {
        return build_split(builder, loop_op, None, kind);
    }
    let name = builder.terms.func.name;
    let mut split_isolated = |isolate| {
        let isolated = isolate_costly_ops(builder, loop_op, isolate)?;
        build_split(builder, loop_op, Some(&isolated), kind)
    };
    if let Some(ops) = split_isolated(privatize_reductions) {
        builder.cx.taken("kernel", name, loop_op.loc, "reduction privatized: each iteration has a partial result");
        return Some(ops);
    }
    let ops = split_isolated(separate_exit_tails)?;
    builder.cx.taken("kernel", name, loop_op.loc, "exits separated: an inner loop returns which one it took");
    Some(ops)
}

fn build_split(
    builder: &mut KernelBuilder,
    original: &Op,
    isolated: Option<&IsolatedLoop>,
    kind: Terms,
) -> Option<Vec<Op>> {
    let min_trip_count = if kind == Terms::Costly { 16 } else { 256 };
    let loop_op = isolated.map_or(original, |it| &it.loop_op);
    let counted = CountedLoop::new(loop_op, &builder.terms.defs)?;
    let body_ops = Some(counted.body_ops(loop_op)).filter(|ops| !ops.iter().any(Op::is_refcount_op))?;
    let Partition { moved, early, is_speculative } = partition(builder, loop_op, &counted, kind)?;
    let constants = builder.collect_constants(&loop_op.regions[0]);
    let remaining = || body_ops.iter().filter(|op| !moved.contains(&op.id()));
    let used: FxHashSet<_> = remaining().flat_map(Op::collect_used_values).collect();
    let moved_results = early.iter().filter(|op| moved.contains(&op.id())).flat_map(|op| op.results.clone());
    let outputs: Vec<_> = moved_results.filter(|result| used.contains(result)).collect();
    let terms = &mut *builder.terms;
    // Vectors store a record whole if its numbers are equally wide.
    let widths = Vec::from_iter(outputs.iter().map(|&output| terms.ty(output).bit_width()));
    let is_as_wide = |ty: &Type| widths.iter().all(|&width| width == ty.bit_width());
    let flag_type = [Type::I8, Type::I16, Type::I32, Type::I64].into_iter().find(is_as_wide).unwrap_or(Type::I8);
    let (module, flag_type) = (terms.module, is_speculative.then_some(flag_type));
    if kind == Terms::Arithmetic
        && early.iter().map(|op| estimate_cycles(op)).sum::<usize>() < CYCLES_PER_OUTPUT * (outputs.len() + 1)
    {
        return None;
    }
    let ty = Some(Type::tuple(flag_type.into_iter().chain(terms.func.locals.types(&outputs))))
        .filter(|&ty| !outputs.is_empty() && module.is_trivial(ty))?;

    let ([trip_count, is_exact], max_count) =
        (terms.trip_count(&counted, counted.start, counted.limit), terms.constant(u128::MAX, Type::I64));
    let trip_count = terms.select(is_exact, trip_count, max_count);
    let mut ops = terms.take_ops([trip_count], loop_op.loc);
    ops.extend(isolated.iter().flat_map(|it| it.preheader.clone()));
    let params = vec![terms.func.locals.value(Type::I64), terms.func.locals.value(Type::I64)];
    let region_ops = terms.build_ops(loop_op.loc, |b| {
        define_index(b, counted.index, counted.start, params[1]);
        let build_early = |b: &mut Builder| {
            b.ops().extend(early.iter().copied().cloned());
            outputs.clone()
        };
        let fields = if let Some(flag_type) = flag_type {
            let mut fields = build_speculative(b, module, &constants, |b, _| build_early(b));
            fields[0] = b.value(Op::new(&arith::EXTUI, [fields[0]]), flag_type);
            fields
        } else {
            build_early(b)
        };
        let item = b.value(Op::new(&flow::RECORD, fields), ty);
        b.push(Op::new(&flow::YIELD, [item]));
    });
    let region = builder.finish_region(Block { params, ops: region_ops });
    let body_ops = builder.terms.build_ops(loop_op.loc, |b| {
        let column = b.binary(&arith::SUBI, counted.index, counted.start);
        let column =
            if b.ty(column) == Type::I64 { column } else { b.value(Op::new(&arith::EXTUI, [column]), Type::I64) };
        let item = b.value(Op::new(&array::AHEAD, [column, trip_count]).with_regions([region]), ty);
        let build_late = |b: &mut Builder| {
            for (field, &output) in (u32::from(is_speculative)..).zip(&outputs) {
                b.push(Op::new(&flow::GET, [item]).with(Attr::Field(field)).with_results([output]));
            }
            b.ops().extend(remaining().cloned());
        };
        let Some(flag_type) = flag_type else { return build_late(b) };
        let flag = b.value(Op::new(&flow::GET, [item]).with(Attr::Field(0)), flag_type);
        let has_succeeded = b.compare_with("ne", flag, 0);
        let original_ops = isolated.map_or(body_ops, |it| &it.original_ops);
        let (late, original) = (b.block([], build_late), Block { params: Vec::new(), ops: original_ops.to_vec() });
        let replay = copy_block(&original, None, &mut b.locals, &mut FxHashMap::default());
        build_choice(b, has_succeeded, [late, replay], loop_op, &counted);
    });
    let mut split = loop_op.clone();
    split.regions[0].ops.splice(counted.test_index + 1.., body_ops);
    let is_long = builder.terms.defs.constant(trip_count).map(|count| count >= min_trip_count);
    if is_long == Some(true) {
        split.results.clone_from(&original.results);
        ops.push(split);
        return Some(ops);
    }
    is_long.is_none().then_some(())?;
    let mut short = builder.terms.build_ops(loop_op.loc, |b| {
        let copy = copy_op(original, &mut b.locals);
        b.push(copy);
    });
    // A few iterations may each have a long loop.
    if let [copy] = &mut short[..]
        && kind == Terms::Costly
    {
        builder.visit_block(&mut copy.regions[0], &super::reductions::convert);
    }
    ops.extend(builder.terms.build_ops(loop_op.loc, |b| {
        let is_long = b.compare_with("uge", trip_count, min_trip_count);
        let copies = [copy_op(&split, &mut b.locals), short.remove(0)];
        let regions = copies.map(|copy| {
            b.yielding_block(|b| {
                let results = copy.results.to_vec();
                b.push(copy);
                results
            })
        });
        b.push(Op::new(&flow::IF, [is_long]).with_regions(regions).with_results(original.results.clone()));
    }));
    Some(ops)
}

/// A copy of a loop, in which the costly ops no longer use carried values.
struct IsolatedLoop {
    preheader: Vec<Op>,
    loop_op: Op,
    /// The ops after its exit test, as they were.
    original_ops: Vec<Op>,
}

/// Changes a loop, and returns whether it did. The builder's insertion point is the loop's preheader.
type Isolate = fn(&mut Builder, &mut Op, &CountedLoop, &DefUse) -> bool;

fn isolate_costly_ops(builder: &mut KernelBuilder, original: &Op, isolate: Isolate) -> Option<IsolatedLoop> {
    let terms = &mut *builder.terms;
    let mut loop_op = terms
        .build_ops(original.loc, |b| {
            let copy = copy_op(original, &mut b.locals);
            b.push(copy);
        })
        .pop()?;
    let counted = CountedLoop::new(&loop_op, &terms.defs)?;
    let original_ops = counted.body_ops(&loop_op).to_vec();
    let mut b = Builder::new(std::mem::take(&mut terms.func.locals), original.loc);
    b.begin();
    let is_changed = isolate(&mut b, &mut loop_op, &counted, &terms.defs);
    let preheader = b.end([]).ops;
    terms.func.locals = b.locals;
    preheader.iter().for_each(|op| terms.defs.insert(op));
    loop_op.walk_nested(&mut |op| terms.defs.insert(op));
    is_changed.then_some(IsolatedLoop { preheader, loop_op, original_ops })
}

/// Ends an iteration with one of two forms of its body, which each end with the loop's back edge.
fn build_choice(b: &mut Builder, condition: Value, mut bodies: [Block; 2], loop_op: &Op, counted: &CountedLoop) {
    let params = &loop_op.regions[0].params;
    for latch in bodies.iter_mut().filter_map(|body| body.ops.last_mut()) {
        *latch = Op::new(&flow::YIELD, latch.operands.clone()).at(latch.loc);
    }
    let condition = b.infer(Op::new(&array::LIKELY, [condition]));
    let mut next_values: Vec<_> = params.iter().map(|&param| b.locals.duplicate(param)).collect();
    b.push(Op::new(&flow::IF, [condition]).with_regions(bodies).with_results(next_values.clone()));
    // The loop stays counted only if its induction variables are updated outside the choice.
    let one = b.constant(1, b.ty(counted.index));
    for (next, &param) in next_values.iter_mut().zip(params).filter(|(_, param)| counted.is_induction_variable(**param))
    {
        *next = if param != counted.index {
            b.compare("eq", counted.index, counted.limit)
        } else if counted.includes_limit && counted.done_flag.is_none() {
            let signedness = Attr::Keyword(if counted.is_signed { "signed" } else { "unsigned" });
            b.infer(Op::new(&num::ADD, [param, one]).with(signedness))
        } else {
            b.binary(&arith::ADDI, param, one)
        };
    }
    b.push(Op::new(&flow::CONTINUE, next_values).with(Attr::Label(loop_op.label())));
}
