//! Jump threading: when every path into a branch has just decided it, each goes straight to its arm.
//!
//! This is what removes the `Try` that an inlined lookup wraps round its result. No arm is copied:
//! one that several paths choose becomes a join point.

use crate::edit::{break_to, count_uses, end_labelled, for_each_exit, push_last, region_for};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Block, Builder, Control, Func, Label, Op, Pattern, Role, Value};

/// Returns whether anything changed. The result is untidy, and should be rebuilt.
pub fn jumps(func: &mut Func) -> bool {
    let (uses, keys, mut changed) = (count_uses(func), collect_keys(func), false);
    func.rewrite(|b, mut branch| {
        changed |= sink_predecessor(b, &mut branch, &keys, &uses);
        let predecessor = b.ops().last_mut().filter(|_| branch.def.control == Control::Branch);
        let predecessor =
            predecessor.filter(|predecessor| predecessor.is_join() && predecessor.results[..] == branch.operands[..]);
        let mut chosen = Vec::new();
        if let Some(predecessor) = predecessor {
            let arm = |block: &mut Block| region_for(&branch, *keys.get(&block.terminator().operands[0])?);
            for_each_exit(predecessor, &mut |block| chosen.push(arm(block)));
        }
        match chosen.into_iter().collect::<Option<Vec<_>>>().filter(|chosen| !chosen.is_empty()) {
            Some(chosen) => {
                changed = true;
                let other_uses = uses[branch.operands[0].index()] - 1;
                thread(b, branch, &chosen, other_uses);
            }
            None => b.push(branch),
        }
    });
    changed
}

/// Moves the op before a labelled block into it, if the block starts by branching on a result that the op has decided and
/// nothing else uses that. The next round then threads the two. Returns whether it moved.
fn sink_predecessor(b: &mut Builder, block: &mut Op, keys: &FxHashMap<Value, u128>, uses: &[u32]) -> bool {
    let Some(branch) = block.regions.first().filter(|_| block.def.control == Control::Block).map(|it| &it.ops[0])
    else {
        return false;
    };
    let is_tested =
        |op: &&mut Op| op.is_join() && branch.def.control == Control::Branch && op.results == branch.operands;
    let Some(predecessor) = b.ops().last_mut().filter(is_tested) else { return false };
    let (subject, mut is_decided, mut inner_use_count) = (predecessor.result(), true, 0);
    for_each_exit(predecessor, &mut |exit| is_decided &= keys.contains_key(&exit.terminator().operands[0]));
    if !is_decided {
        return false;
    }
    block.walk_nested(&mut |op| inner_use_count += op.operands.iter().filter(|&&it| it == subject).count() as u32);
    let moved = b.ops().pop_if(|_| uses.get(subject.index()) == Some(&inner_use_count));
    moved.map(|predecessor| block.regions[0].ops.insert(0, predecessor)).is_some()
}

/// For each value whose definition decides it, the case of a switch that it selects.
pub(super) fn collect_keys(func: &Func) -> FxHashMap<Value, u128> {
    let mut keys = FxHashMap::default();
    func.body.walk(&mut |op| keys.extend(get_key(op).map(|key| (op.result(), key))));
    keys
}

fn get_key(op: &Op) -> Option<u128> {
    match op.def.role {
        Role::Construct => Some(op.variant().into()),
        _ if op.is(&arith::CONSTANT) => Some(op.number()),
        _ if op.is(&flow::LITERAL)
            && let Pattern::Tag(variant, _) = op.literal() =>
        {
            Some((*variant).into())
        }
        _ => None,
    }
}

/// Merges `branch` into the op before it, whose exits take the arms `chosen`.
fn thread(b: &mut Builder, mut branch: Op, chosen: &[usize], other_uses: u32) {
    let (subject, done) = (branch.operands[0], b.locals.label());
    let mut predecessor = b.ops().pop().expect("an op decides the branch");
    let mut uses_in_arms = 0;
    for arm in &branch.regions {
        arm.walk(&mut |op| uses_in_arms += op.operands.iter().filter(|&&operand| operand == subject).count() as u32);
    }
    let is_used_later = other_uses > uses_in_arms;
    branch.results.extend(is_used_later.then_some(subject));
    let mut arm_ops = |arm: usize, value: Value| {
        let mut block = std::mem::take(&mut branch.regions[arm]);
        block.walk_mut(&mut |op| op.operands.iter_mut().filter(|it| **it == subject).for_each(|it| *it = value));
        let yielded = block.ops.pop_if(|end| end.def.control == Control::Yield);
        block.ops.extend(
            yielded
                .map(|end| break_to(done, end.operands.into_iter().chain(is_used_later.then_some(value))).at(end.loc)),
        );
        block.ops
    };
    let mut sorted = chosen.to_vec();
    sorted.sort_unstable();
    let repeated = sorted.chunk_by(|a, b| a == b).filter(|run| run.len() > 1);
    let joins: Vec<(usize, Label)> = repeated.map(|run| (run[0], b.locals.label())).collect();
    let mut chosen = chosen.iter();
    for_each_exit(&mut predecessor, &mut |block| {
        let (exit, &arm) = block.ops.pop().zip(chosen.next()).expect("each exit has chosen an arm");
        match joins.binary_search_by_key(&arm, |&(arm, _)| arm) {
            Ok(at) => block.ops.push(break_to(joins[at].1, exit.operands).at(exit.loc)),
            Err(_) => block.ops.extend(arm_ops(arm, exit.operands[0])),
        }
    });
    predecessor.results.clear();
    (0..=joins.len()).for_each(|_| b.begin());
    push_last(b, predecessor);
    for (arm, label) in joins {
        let value = b.locals.duplicate(subject);
        end_labelled(b, label, [value]);
        let ops = arm_ops(arm, value);
        b.ops().extend(ops);
    }
    end_labelled(b, done, branch.results);
}
