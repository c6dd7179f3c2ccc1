//! Gives a loop's body its shape: a test against invariant bounds, the work, and one back edge.

use super::{LoopRewriter, find_param};
use crate::edit::end_labelled;
use terrace_analysis::{CountedLoop, is_speculatable};
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Attr, Block, Control, Op};

/// Where a body ends in an `if` of which only one side can continue the loop, moves that side after the `if`.
pub(super) fn flatten_exit_tests(_: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (label, ops, mut is_changed) = (loop_op.label(), &mut loop_op.regions[0].ops, false);
    let has_latch = |side: &Block| side.any(&mut |op| op.def.control == Control::Continue && op.label() == label);
    while let [.., test, end] = &mut ops[..]
        && test.is(&flow::IF)
        && test.results.is_empty()
        && end.is(&flow::UNREACHABLE)
        && test.regions.iter().all(|side| side.yielded().is_none())
        && has_latch(&test.regions[0]) != has_latch(&test.regions[1])
    {
        let (side, only_yield) = (usize::from(has_latch(&test.regions[1])), Op::new(&flow::YIELD, []).at(test.loc));
        let continuation = std::mem::replace(&mut test.regions[side].ops, vec![only_yield]);
        ops.splice(ops.len() - 1.., continuation);
        is_changed = true;
    }
    is_changed
}

/// Moves the invariant ops before a loop's first branch into its preheader. They run at least once, so one that may crash
/// can move too, unless it would pass an op with an effect.
pub(super) fn hoist_header(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (mut inner_values, mut follows_effect) = (loop_op.collect_inner_values(), false);
    let (ops, locals) = (&mut loop_op.regions[0].ops, &rewriter.b.locals);
    let header_length = ops.iter().take_while(|op| op.def.control == Control::Next).count();
    let is_hoistable = |op: &mut Op| {
        let computes_numbers = op.results.iter().all(|&result| locals.ty(result).bit_width().is_some());
        let is_repeatable = op.def.effects.is_repeatable() && op.only_reads_operands() && computes_numbers;
        let can_move = is_speculatable(op, locals, rewriter.defs) || (is_repeatable && !follows_effect);
        let is_hoistable = (can_move || op.is(&flow::GET)) && !op.operands.iter().any(|it| inner_values.contains(it));
        op.results.iter().filter(|_| is_hoistable).for_each(|result| _ = inner_values.remove(result));
        follows_effect |= !is_hoistable && !op.def.effects.is_pure();
        is_hoistable
    };
    if !ops[header_length].is(&flow::IF) || !ops[header_length].has_nonlocal_exit() {
        return false;
    }
    let hoisted: Vec<_> = ops.extract_if(..header_length, is_hoistable).collect();
    let is_changed = !hoisted.is_empty();
    rewriter.b.ops().extend(hoisted);
    is_changed
}

/// Gives a counted loop with several back edges one, at the end of its body.
pub(super) fn merge_latches(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let is_candidate = |it: &CountedLoop| it.has_single_exit && !it.includes_limit && !it.has_no_early_exit(loop_op);
    let Some(counted) = CountedLoop::new(loop_op, rewriter.defs).filter(is_candidate) else { return false };
    let (b, loop_label) = (&mut *rewriter.b, loop_op.label());
    let (index_position, label) =
        (find_param(loop_op, counted.index).expect("the index is a parameter"), b.locals.label());
    let body = &mut loop_op.regions[0];
    let mut iteration = Block { params: Vec::new(), ops: body.ops.split_off(counted.test_index + 1) };
    iteration.walk_mut(&mut |op| {
        if op.def.control == Control::Continue && op.label() == loop_label {
            (op.def, op.attrs[0]) = (&flow::BREAK, Attr::Label(label));
            op.operands.remove(index_position);
        }
    });
    let others = body.params.iter().filter(|&&param| param != counted.index);
    let mut next_values: Vec<_> = others.map(|&param| b.locals.duplicate(param)).collect();
    let merged = b.block([], |b| {
        b.begin();
        b.ops().extend(iteration.ops);
        end_labelled(b, label, next_values.clone());
        next_values.insert(index_position, b.binary_with(&arith::ADDI, counted.index, 1));
        b.push(Op::new(&flow::CONTINUE, next_values).with(Attr::Label(loop_label)));
    });
    body.ops.extend(merged.ops);
    true
}

/// Where both sides of an `if` end by appending to one list, has it yield the item, and appends after it.
pub(super) fn merge_appends(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (b, mut is_changed) = (&mut *rewriter.b, false);
    if !loop_op
        .operands
        .iter()
        .any(|&operand| b.ty(operand).item().is_some_and(|item| rewriter.module.is_trivial(item)))
    {
        return false;
    }
    b.rewrite(&mut loop_op.regions[0], &mut |b, mut op| {
        let find_append = |side: &Block, position: usize| {
            let (result, append) = (side.yielded()?[position], side.ops.iter().nth_back(1)?);
            let list = *append.operands.first().filter(|_| append.is(&list::APPEND) && append.result() == result)?;
            (side.yielded()?.iter().filter(|&&it| it == result || it == list).count() == 1).then_some(list)
        };
        let find_list = |position| {
            let list = find_append(&op.regions[0], position)?;
            (find_append(&op.regions[1], position) == Some(list)).then_some((position, list))
        };
        let found = (0..op.results.len()).filter(|_| op.is(&flow::IF)).find_map(find_list);
        let Some((position, list)) = found else { return b.push(op) };
        for side in &mut op.regions {
            let append = side.ops.remove(side.ops.len() - 2);
            side.ops.last_mut().expect("the side yields").operands[position] = append.operands[1];
        }
        let item = b.locals.value(b.ty(list).item().expect("it is a list"));
        let result = std::mem::replace(&mut op.results[position], item);
        b.push(op);
        b.push(Op::new(&list::APPEND, [list, item]).with_results([result]));
        is_changed = true;
    });
    b.loc = loop_op.loc;
    is_changed
}
