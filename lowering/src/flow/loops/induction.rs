//! Gives a loop one induction variable, which rises by one to an exclusive limit, and computes the others from it.
//!
//! A checked update of a replaced variable stays where it was, so it still crashes in the same iteration.

use super::{LoopRewriter, find_param, insert_ops, remove_param};
use crate::edit::Substitution;
use terrace_analysis::{CountedLoop, DefUse, Order, Relation, is_speculatable};
use terrace_dialects::ops::{arith, flow, num};
use terrace_dialects::{Arithmetic, Attr, Block, Builder, Control, Op, Type, Value};

/// The first branch of a loop's body, if one side leaves the loop and the other is empty.
pub(super) struct ExitTest {
    pub op_index: usize,
    pub condition: Value,
    /// The value of the condition for which the loop continues.
    pub continues_if: bool,
}

pub(super) fn find_exit_test(loop_op: &Op) -> Option<ExitTest> {
    let ops = &loop_op.regions[0].ops;
    let op_index = ops.iter().position(|op| op.def.control != Control::Next)?;
    let test = Some(&ops[op_index]).filter(|op| op.is(&flow::IF) && op.results.is_empty())?;
    let empty_side = test.regions.iter().position(Block::only_yields)?;
    let has_latch = test.any(|op| op.def.control == Control::Continue && op.label() == loop_op.label());
    (test.regions[1 - empty_side].yielded().is_none() && !has_latch).then_some(ExitTest {
        op_index,
        condition: test.operands[0],
        continues_if: empty_side == 0,
    })
}

/// The op that every back edge passes the result of for a parameter.
pub(super) fn find_update<'d>(loop_op: &Op, param_index: usize, defs: &'d DefUse) -> Option<&'d Op> {
    let latches = loop_op.find_latches();
    let next = latches.first()?.operands[param_index];
    defs.get(next).filter(|_| latches.iter().all(|latch| latch.operands[param_index] == next))
}

/// Adds a parameter that starts at `start` and rises by one on each back edge.
pub(super) fn add_counter(b: &mut Builder, loop_op: &mut Op, start: Value) -> Value {
    let (counter, label) = (b.locals.value(b.ty(start)), loop_op.label());
    b.rewrite(&mut loop_op.regions[0], &mut |b, mut op| {
        if op.def.control == Control::Continue && op.label() == label {
            op.operands.push(b.binary_with(&arith::ADDI, counter, 1));
        }
        b.push(op);
    });
    b.loc = loop_op.loc;
    loop_op.regions[0].params.push(counter);
    loop_op.operands.push(start);
    counter
}

/// An iterator over `lower..<upper`, in either direction, carries a flag that says whether its last item has been seen.
/// A counter from `lower` reaches `upper` just when that flag becomes true.
pub(super) fn replace_done_flag(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let Some((flag, index, bounds, is_descending)) = match_flagged_range(rewriter, loop_op) else { return false };
    let (b, Relation { left: upper, right: lower, is_signed, .. }) = (&mut *rewriter.b, bounds);
    remove_param(loop_op, find_param(loop_op, flag).expect("the flag is a parameter"));
    let counter = if is_descending { add_counter(b, loop_op, lower) } else { index };
    let first = is_descending.then(|| remove_param(loop_op, find_param(loop_op, index).expect("so is the index")).1);
    insert_ops(b, loop_op, 0, |b| {
        let predicate = Attr::Keyword(if is_signed { "sge" } else { "uge" });
        b.push(Op::new(&arith::CMPI, [counter, upper]).with(predicate).with_results([flag]));
        if let Some(first) = first {
            let distance = b.binary(&arith::SUBI, counter, lower);
            b.push(Op::new(&arith::SUBI, [first, distance]).with_results([index]));
        }
    });
    true
}

/// The flag, the index, the relation `upper <= lower` that holds of an empty range, and whether the index falls.
fn match_flagged_range(rewriter: &mut LoopRewriter, loop_op: &Op) -> Option<(Value, Value, Relation, bool)> {
    let (test, defs) = (find_exit_test(loop_op).filter(|test| !test.continues_if)?, &*rewriter.defs);
    let flag_position = find_param(loop_op, test.condition)?;
    let is_last = defs.relation(find_update(loop_op, flag_position, defs)?.result(), true)?;
    let Relation { left: index, right: last, order: Order::Equal, .. } = is_last else { return None };
    let (index_position, ty) = (find_param(loop_op, index)?, rewriter.b.ty(index));
    let update = find_update(loop_op, index_position, defs).filter(|op| op.is(&arith::ADDI))?;
    let step = ty.signed(defs.constant(update.operands[1]).filter(|_| update.operands[0] == index)?);
    let (first, is_empty) = (loop_op.operands[index_position], loop_op.operands[flag_position]);
    let (lower, highest) = match step {
        1 => (first, last),
        -1 => (last, first),
        _ => return None,
    };
    let bounds = match [is_empty, lower, highest].map(|value| defs.constant(value)) {
        [Some(0), Some(low), Some(high)] if low <= high && high < ty.truncate(u128::MAX) => {
            let upper = rewriter.b.constant(high + 1, ty);
            Relation { left: upper, right: lower, order: Order::LessOrEqual, is_signed: false }
        }
        _ => {
            let bounds = defs.relation(is_empty, true).filter(|it| it.order == Order::LessOrEqual)?;
            let decrement = defs.get(highest).filter(|op| op.is(&arith::SUBI))?;
            let is_below_upper =
                decrement.operands[0] == bounds.left && defs.constant(decrement.operands[1]) == Some(1);
            (is_below_upper && bounds.right == lower).then_some(bounds)?
        }
    };
    Some((test.condition, index, bounds, step == -1))
}

/// An index that rises by one from 0 differs from a limit for just as long as it is below it.
pub(super) fn replace_equality_test(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let defs = &*rewriter.defs;
    let Some((test, relation)) = find_exit_test(loop_op)
        .and_then(|test| defs.relation(test.condition, test.continues_if).map(|relation| (test, relation)))
        .filter(|(_, relation)| relation.order == Order::NotEqual)
    else {
        return false;
    };
    let counts_from_zero = |&[index, limit]: &[Value; 2]| {
        let adds_one = |op: &Op| {
            op.is_arithmetic(Arithmetic::Add) && op.operands[0] == index && defs.constant(op.operands[1]) == Some(1)
        };
        find_param(loop_op, index).is_some_and(|position| {
            defs.constant(loop_op.operands[position]) == Some(0)
                && loop_op.find_latches().iter().all(|latch| defs.get(latch.operands[position]).is_some_and(adds_one))
                && !loop_op.collect_inner_values().contains(&limit)
        })
    };
    let orders = [[relation.left, relation.right], [relation.right, relation.left]];
    let Some([index, limit]) = orders.into_iter().find(counts_from_zero) else { return false };
    let mut condition = test.condition;
    let predicate = if test.continues_if { "ult" } else { "uge" };
    insert_ops(rewriter.b, loop_op, test.op_index, |b| condition = b.compare(predicate, index, limit));
    loop_op.regions[0].ops[test.op_index + 1].operands[0] = condition;
    true
}

/// An unsigned integer as another type.
pub(super) fn resize(b: &mut Builder, value: Value, ty: Type) -> Value {
    match b.ty(value).bit_width().cmp(&ty.bit_width()) {
        std::cmp::Ordering::Equal => value,
        std::cmp::Ordering::Less => b.value(Op::new(&arith::EXTUI, [value]), ty),
        std::cmp::Ordering::Greater => b.value(Op::new(&arith::TRUNCI, [value]), ty),
    }
}

/// The trip count of a loop that excludes its limit, in the type of its index.
pub(super) fn build_trip_count(b: &mut Builder, counted: &CountedLoop, defs: &DefUse) -> Value {
    if !counted.is_signed && defs.constant(counted.start) == Some(0) {
        return counted.limit;
    }
    let end = b.binary(if counted.is_signed { &arith::MAXSI } else { &arith::MAXUI }, counted.start, counted.limit);
    b.binary(&arith::SUBI, end, counted.start)
}

/// Replaces a parameter to which each iteration adds an invariant amount with a function of the index.
pub(super) fn derive_secondary_variables(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let mut is_changed = false;
    for position in (0..loop_op.operands.len()).rev() {
        is_changed |= derive_variable(rewriter, loop_op, position).is_some();
    }
    is_changed
}

fn derive_variable(rewriter: &mut LoopRewriter, loop_op: &mut Op, position: usize) -> Option<()> {
    let (b, defs, param) = (&mut *rewriter.b, &*rewriter.defs, loop_op.regions[0].params[position]);
    let update = find_update(loop_op, position, defs).filter(|op| op.is_arithmetic(Arithmetic::Add))?;
    let step = update.operands[1 - update.operands.iter().position(|&operand| operand == param)?];
    let is_checked = update.is(&num::ADD) && !update.is_signed();
    let counted = CountedLoop::new(loop_op, defs)
        .filter(|it| it.index != param && !it.includes_limit && it.has_no_early_exit(loop_op))?;
    let mut inner_values = loop_op.collect_inner_values();
    let mut invariant_ops = loop_op.regions[0].ops.iter().collect::<Vec<_>>();
    invariant_ops.retain(|op| {
        let is_invariant =
            is_speculatable(op, &b.locals, defs) && !op.operands.iter().any(|it| inner_values.contains(it));
        op.results.iter().filter(|_| is_invariant).for_each(|result| _ = inner_values.remove(result));
        is_invariant
    });
    (!inner_values.contains(&step) && b.ty(param).lanes().is_none()).then_some(())?;
    let invariant_ids: Vec<_> = invariant_ops.into_iter().map(Op::id).collect();
    let test_id = loop_op.regions[0].ops[counted.test_index].id();
    b.ops().extend(loop_op.regions[0].ops.extract_if(.., |op| invariant_ids.contains(&op.id())));

    let (initial_value, ty) = (remove_param(loop_op, position).1, b.ty(param));
    let build_offset = |b: &mut Builder, iteration_count: Value| {
        let iteration_count = resize(b, iteration_count, ty);
        b.binary(&arith::MULI, iteration_count, step)
    };
    let trip_count = build_trip_count(b, &counted, defs);
    let total = build_offset(b, trip_count);
    let mut substitution = Substitution::default();
    substitution.insert(param, b.binary(&arith::ADDI, initial_value, total));
    let label = loop_op.label();
    let test = loop_op.regions[0].ops.iter_mut().find(|op| op.id() == test_id).expect("the test is not invariant");
    let exit = &mut test.regions[counted.exit_region];
    if let [only] = &mut exit.ops[..]
        && only.target() == Some(label)
        && let Some(result_index) = only.operands.iter().position(|&operand| operand == param)
    {
        only.operands.remove(result_index);
        let result = loop_op.results.remove(result_index);
        rewriter
            .epilogue
            .insert(0, Op::new(&arith::ADDI, [initial_value, total]).with_results([result]).at(loop_op.loc));
    }
    substitution.apply(exit);
    // Where each update has been checked, these checks pass too. They let the range analysis bound the variable exactly.
    let test_index = loop_op.regions[0].ops.iter().position(|op| op.id() == test_id).expect("the test has stayed");
    let is_in_header = loop_op.regions[0].ops[..test_index].iter().any(|op| op.operands.contains(&param));
    let is_from_zero = defs.constant(counted.start) == Some(0);
    let is_checked = is_checked && is_from_zero && !is_in_header && b.ty(counted.index) == ty;
    insert_ops(b, loop_op, if is_in_header { 0 } else { test_index + 1 }, |b| {
        let checked = |def, operands: [Value; 2]| Op::new(def, operands).with(Attr::Keyword("unsigned"));
        let definition = if is_checked {
            checked(&num::ADD, [initial_value, b.infer(checked(&num::MUL, [counted.index, step]))])
        } else {
            let iteration = b.binary(&arith::SUBI, counted.index, counted.start);
            Op::new(&arith::ADDI, [initial_value, build_offset(b, iteration)])
        };
        b.push(definition.with_results([param]));
    });
    Some(())
}
