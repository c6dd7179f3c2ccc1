//! Counts the iterations of a loop whose index falls, rises by more than one, or is tested with an offset.
//!
//! A checked update of a replaced index stays where it was, so it still crashes in the same iteration.

use super::induction::{ExitTest, add_counter, find_exit_test, find_update, resize};
use super::{LoopRewriter, find_param, insert_ops, remove_param};
use crate::edit::Substitution;
use terrace_analysis::{DefUse, Order, Relation};
use terrace_dialects::ops::{arith, list, num, proved};
use terrace_dialects::{Arithmetic, Attr, Block, Op, Type, Value};

/// No kernel has an early exit, or stores whose stride is not 1.
fn may_become_kernel(loop_op: &Op, test: &ExitTest) -> bool {
    let ops = &loop_op.regions[0].ops;
    let has_strided_stores =
        loop_op.any(|op| op.is(&list::SET) || op.is(&list::SWAP)) && !loop_op.regions[0].any(&mut Op::is_loop);
    !has_strided_stores && !ops[test.op_index + 1..ops.len() - 1].iter().any(Op::has_nonlocal_exit)
}

/// Turns `index + offset < limit` into `index < limit - offset`. The checked sum moves to both sides of the test.
pub(super) fn move_offset_to_limit(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (ops, defs) = (&loop_op.regions[0].ops, &*rewriter.defs);
    let find_offset = |test: ExitTest| {
        let relation = defs.relation(test.condition, test.continues_if).filter(Relation::is_ordering)?;
        let [sum, comparison] = &ops[..test.op_index] else { return None };
        let is_header = sum.is(&num::ADD)
            && (sum.result(), sum.is_signed()) == (relation.left, relation.is_signed)
            && comparison.results[..] == [test.condition]
            && !loop_op.collect_inner_values().contains(&relation.right);
        let position = find_param(loop_op, *sum.operands.first().filter(|_| is_header)?)?;
        let offset = defs.constant(sum.operands[1]).filter(|&bits| rewriter.b.ty(relation.left).signed(bits) > 0)?;
        let is_comparison_used =
            ops[2..].iter().any(|op| op.regions.iter().any(|it| it.collect_free_values().contains(&test.condition)))
                || ops[3..].iter().any(|op| op.operands.contains(&test.condition));
        let update = find_update(loop_op, position, defs).filter(|op| op.is(&num::ADD) && !is_comparison_used)?;
        let is_unit_step = update.operands[0] == sum.operands[0]
            && update.is_signed() == relation.is_signed
            && defs.constant(update.operands[1]) == Some(1);
        Some((test, relation, position, offset, is_unit_step))
    };
    let Some((test, relation, position, offset, is_unit_step)) = find_exit_test(loop_op).and_then(find_offset) else {
        return false;
    };
    let (b, body) = (&mut *rewriter.b, &mut loop_op.regions[0]);
    let (sum, ty) = (body.ops.remove(0), b.ty(relation.left));
    let excess = offset - u128::from(relation.order == Order::LessOrEqual);
    let lowest = if relation.is_signed { (ty.truncate(u128::MAX) >> 1) + 1 } else { 0 };
    let limit =
        b.binary_with(if relation.is_signed { &arith::MAXSI } else { &arith::MAXUI }, relation.right, lowest + excess);
    let limit = b.binary_with(&arith::SUBI, limit, excess);
    let predicate = [["uge", "ult"], ["sge", "slt"]][usize::from(relation.is_signed)][usize::from(test.continues_if)];
    let comparison = Op::new(&arith::CMPI, [sum.operands[0], limit]).with(Attr::Keyword(predicate));
    body.ops[0] = comparison.with_results([test.condition]).at(body.ops[0].loc);

    let (exit, mut last_sum) = (&mut body.ops[1].regions[usize::from(test.continues_if)], sum.clone());
    last_sum.results[0] = b.locals.duplicate(sum.result());
    let mut substitution = Substitution::default();
    substitution.insert(sum.result(), last_sum.result());
    substitution.apply(exit);
    // With a step of 1 the last sum is the limit, unless it is also the first.
    if is_unit_step && relation.order == Order::Less && !exit.collect_free_values().contains(&last_sum.result()) {
        last_sum.operands[0] = loop_op.operands[position];
        last_sum.operands[1] = b.constant(offset, ty);
        b.push(last_sum);
    } else {
        exit.ops.insert(0, last_sum);
    }
    body.ops.insert(2, sum);
    true
}

/// For `end = start + count * step` in wrapping arithmetic: that count.
fn find_step_count(defs: &DefUse, [start, end]: [Value; 2], step: u128) -> Option<Value> {
    let distance = match defs.get(end).filter(|op| op.is(&arith::ADDI) && op.operands.contains(&start)) {
        Some(sum) => sum.operands[usize::from(sum.operands[0] == start)],
        None => (defs.constant(start) == Some(0)).then_some(end)?,
    };
    let product = defs.get(distance).filter(|op| op.is(&arith::MULI) || op.is(&arith::SHLI))?;
    let operand = defs.constant(product.operands[1])?;
    let factor = if product.is(&arith::MULI) { operand } else { 1u128.checked_shl(operand.try_into().ok()?)? };
    (factor == step).then_some(product.operands[0])
}

/// A range with a constant step carries a flag that says whether its last item has been seen. This counts its items instead.
///
/// A range of 2^64 items loses its last one, which no run could reach.
pub(super) fn count_stepped_range(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let defs = &*rewriter.defs;
    let match_range = |test: ExitTest| {
        let flag_position = find_param(loop_op, test.condition).filter(|_| !test.continues_if && test.op_index == 0)?;
        let is_last = defs.relation(find_update(loop_op, flag_position, defs)?.result(), true)?;
        let Relation { left: index, right: last, order: Order::Equal, .. } = is_last else { return None };
        let (position, ty) = (find_param(loop_op, index)?, rewriter.b.ty(index));
        let update =
            find_update(loop_op, position, defs).filter(|op| op.is(&arith::ADDI) && op.operands[0] == index)?;
        let (first, step) = (loop_op.operands[position], ty.signed(defs.constant(update.operands[1])?));
        let ends = if step > 0 { [first, last] } else { [last, first] };
        let inner_values = loop_op.collect_inner_values();
        let is_candidate = step.unsigned_abs() > 1 && ty.bit_width() <= Some(64) && !inner_values.contains(&last);
        (is_candidate && may_become_kernel(loop_op, &test)).then_some(())?;
        let step_count = match ends.map(|end| defs.constant(end)) {
            [Some(low), Some(high)] => {
                let distance = ty.truncate(high.wrapping_sub(low));
                Err(distance.is_multiple_of(step.unsigned_abs()).then(|| distance / step.unsigned_abs())?)
            }
            _ => Ok(find_step_count(defs, ends, step.unsigned_abs())?),
        };
        Some((test.condition, index, step, step_count))
    };
    let Some((flag, index, step, step_count)) = find_exit_test(loop_op).and_then(match_range) else { return false };
    let (ty, b) = (rewriter.b.ty(index), &mut *rewriter.b);
    let [is_empty, first] =
        [flag, index].map(|it| remove_param(loop_op, find_param(loop_op, it).expect("it is a parameter")).1);
    let step_count = step_count.unwrap_or_else(|count| b.constant(count, ty));
    // The index wraps back to its start after this many steps, plus one.
    let period_mask = ty.truncate(u128::MAX) >> step.trailing_zeros();
    let step_count = b.binary_with(&arith::ANDI, step_count, period_mask);
    let step_count = resize(b, step_count, Type::I64);
    let step_count = b.binary_with(&arith::MINUI, step_count, (u64::MAX - 1).into());
    let (count, zero) = (b.binary_with(&arith::ADDI, step_count, 1), b.constant(0, Type::I64));
    let count = b.select(is_empty, zero, count);
    let counter = add_counter(b, loop_op, zero);
    insert_ops(b, loop_op, 0, |b| {
        b.push(Op::new(&arith::CMPI, [counter, count]).with(Attr::Keyword("uge")).with_results([flag]));
        let iteration = resize(b, counter, ty);
        let offset = b.binary_with(&arith::MULI, iteration, step.unsigned_abs());
        b.push(Op::new(if step > 0 { &arith::ADDI } else { &arith::SUBI }, [first, offset]).with_results([index]));
    });
    true
}

/// An index that moves towards a limit by checked steps of a constant size.
struct StridedRange {
    index: Value,
    /// The loop runs while this holds. One side is the index.
    relation: Relation,
    step: u128,
}

fn match_strided_range(rewriter: &LoopRewriter, loop_op: &Op, test: &ExitTest) -> Option<StridedRange> {
    let (defs, mut relation) = (&*rewriter.defs, rewriter.defs.relation(test.condition, test.continues_if)?);
    if relation.order == Order::NotEqual && defs.constant(relation.right) == Some(0) {
        relation = Relation { left: relation.right, right: relation.left, order: Order::Less, is_signed: false };
    }
    let is_ascending = find_param(loop_op, relation.left).is_some();
    let [index, limit] = if is_ascending { [relation.left, relation.right] } else { [relation.right, relation.left] };
    let (update, ty) = (find_update(loop_op, find_param(loop_op, index)?, defs)?, rewriter.b.ty(index));
    let is_checked_step = update.is_arithmetic(if is_ascending { Arithmetic::Add } else { Arithmetic::Sub })
        && update.def.effects.may_trap()
        && update.is_signed() == relation.is_signed
        && update.operands[0] == index;
    let step = defs.constant(*update.operands.get(1)?).filter(|&step| is_checked_step && ty.signed(step) > 0)?;
    // With a step of 1, an inclusive range may have more items than an `i64` can count.
    let lowest = if relation.is_signed { (ty.truncate(u128::MAX) >> 1) + 1 } else { 0 };
    let has_countable_length =
        step > 1 || relation.order == Order::Less || defs.constant(limit).is_some_and(|limit| limit != lowest);
    let is_candidate = relation.is_ordering()
        && (step > 1 || !is_ascending)
        && has_countable_length
        && ty.bit_width() <= Some(64)
        && !loop_op.collect_inner_values().contains(&limit);
    is_candidate.then_some(StridedRange { index, relation, step })
}

/// Counts the iterations of a loop whose index falls, or rises by more than one.
pub(super) fn normalize_step(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (ops, Some(test)) = (&loop_op.regions[0].ops, find_exit_test(loop_op)) else { return false };
    let is_header = test.op_index == 1 && ops[0].results[..] == [test.condition];
    let Some(range) = match_strided_range(rewriter, loop_op, &test).filter(|_| is_header) else { return false };
    let StridedRange { index, relation, step } = range;
    let is_needed_at_exit = ops[1].regions.iter().flat_map(Block::collect_free_values).any(|it| it == test.condition);
    if is_needed_at_exit || !may_become_kernel(loop_op, &test) {
        return false;
    }
    let (b, is_ascending) = (&mut *rewriter.b, relation.left == index);
    let (_, start) = remove_param(loop_op, find_param(loop_op, index).expect("the index is a parameter"));
    let [low, high] = [relation.left, relation.right].map(|side| if side == index { start } else { side });
    let is_exclusive = relation.order == Order::Less;
    let predicate = [["ule", "ult"], ["sle", "slt"]][usize::from(relation.is_signed)][usize::from(is_exclusive)];
    let (has_iterations, distance) = (b.compare(predicate, low, high), b.binary(&arith::SUBI, high, low));
    let distance = b.binary_with(&arith::SUBI, distance, is_exclusive.into());
    let last_iteration = b.binary_with(&arith::DIVUI, distance, step);
    let last_iteration = resize(b, last_iteration, Type::I64);
    let (count, zero) = (b.binary_with(&arith::ADDI, last_iteration, 1), b.constant(0, Type::I64));
    let count = b.select(has_iterations, count, zero);

    let iteration_count = resize(b, count, b.ty(index));
    let (total, mut substitution) = (b.binary_with(&arith::MULI, iteration_count, step), Substitution::default());
    substitution.insert(index, b.binary(if is_ascending { &arith::ADDI } else { &arith::SUBI }, start, total));
    loop_op.regions[0].ops[1].regions.iter_mut().for_each(|side| substitution.apply(side));

    let counter = add_counter(b, loop_op, zero);
    let old_comparison = loop_op.regions[0].ops.remove(0);
    insert_ops(b, loop_op, 1, |b| {
        let (iteration, step) = (resize(b, counter, b.ty(index)), b.constant(step, b.ty(index)));
        // The index lies between its start and its limit, so unsigned arithmetic cannot wrap.
        let unchecked = |def, operands: [Value; 2]| Op::new(def, operands).with(Attr::Keyword("unsigned"));
        let offset = b.infer(unchecked(&proved::MUL, [iteration, step]));
        let update = match relation.is_signed {
            true => Op::new(if is_ascending { &arith::ADDI } else { &arith::SUBI }, [start, offset]),
            false => unchecked(if is_ascending { &proved::ADD } else { &proved::SUB }, [start, offset]),
        };
        b.push(update.with_results([index]));
        b.push(old_comparison);
    });
    let mut condition = test.condition;
    insert_ops(b, loop_op, 0, |b| condition = b.compare(if test.continues_if { "ult" } else { "uge" }, counter, count));
    loop_op.regions[0].ops[1].operands[0] = condition;
    true
}
