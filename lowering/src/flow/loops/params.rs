//! Removes the parameters and results that a loop never changes or never needs, such as an iterator's length hint.

use super::{LoopRewriter, remove_param};
use crate::edit::{Substitution, for_each_exit};
use rustc_hash::FxHashSet;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Control, Op, Value};

/// A parameter is invariant if each back edge passes it, or its initial value.
pub(super) fn remove_invariant_params(_: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (latches, params) = (loop_op.find_latches(), &loop_op.regions[0].params);
    let is_invariant = |&index: &usize| {
        latches.iter().all(|latch| [params[index], loop_op.operands[index]].contains(&latch.operands[index]))
    };
    let (indices, mut substitution): (Vec<_>, _) =
        ((0..params.len()).rev().filter(is_invariant).collect(), Substitution::default());
    for &index in &indices {
        let (param, initial_value) = remove_param(loop_op, index);
        substitution.insert(param, initial_value);
    }
    substitution.apply(&mut loop_op.regions[0]);
    !indices.is_empty()
}

/// A result is invariant if each exit passes the same value from before the loop. An enclosing loop may then not carry it.
pub(super) fn remove_invariant_results(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let (mut exits, inner_values) = (Vec::new(), loop_op.collect_inner_values());
    for_each_exit(loop_op, &mut |exit| exits.push(exit.terminator().operands.clone()));
    let find_invariant = |index: usize| {
        let value = exits.first()?[index];
        (!inner_values.contains(&value) && exits.iter().all(|exit| exit[index] == value)).then_some((index, value))
    };
    let invariants: Vec<_> = (0..loop_op.results.len()).rev().filter_map(find_invariant).collect();
    for &(index, value) in &invariants {
        for_each_exit(loop_op, &mut |exit| _ = exit.ops.last_mut().map(|end| end.operands.remove(index)));
        let (label, region) = (rewriter.b.locals.label(), rewriter.b.yielding_block(|_| vec![value]));
        let copy = Op::new(&flow::BLOCK, []).with(Attr::Label(label)).with_regions([region]).at(loop_op.loc);
        rewriter.epilogue.insert(0, copy.with_results([loop_op.results.remove(index)]));
    }
    !invariants.is_empty()
}

/// A parameter is dead if only pure ops use it, and only to compute the next values of dead parameters.
pub(super) fn remove_dead_params(_: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let body = &loop_op.regions[0];
    let (latch, ops) = body.ops.split_last().expect("a block has a terminator");
    if latch.def.control != Control::Continue || latch.label() != loop_op.label() {
        return false;
    }
    let has_effect = |op: &Op| {
        op.any(|op| !op.def.effects.is_pure() || op.is_loop() || op.def.control == Control::NoReturn)
            || op.has_nonlocal_exit()
    };
    let mut live = FxHashSet::<Value>::default();
    let mut dead_ops: Vec<_> = ops.iter().rev().map(|op| (op, has_effect(op))).collect();
    loop {
        let live_count = live.len();
        dead_ops.retain(|&(op, has_effect)| {
            let is_live = has_effect || op.results.iter().any(|result| live.contains(result));
            live.extend(is_live.then(|| op.collect_used_values()).into_iter().flatten());
            !is_live
        });
        for (param, &next) in body.params.iter().zip(&latch.operands) {
            live.extend(live.contains(param).then_some(next));
        }
        if live.len() == live_count {
            break;
        }
    }
    let indices: Vec<_> = (0..body.params.len()).rev().filter(|&index| !live.contains(&body.params[index])).collect();
    if indices.is_empty() {
        return false;
    }
    let dead_ops: FxHashSet<_> = dead_ops.into_iter().map(|(op, _)| op.id()).collect();
    loop_op.regions[0].ops.retain(|op| !dead_ops.contains(&op.id()));
    indices.into_iter().for_each(|index| _ = remove_param(loop_op, index));
    true
}
