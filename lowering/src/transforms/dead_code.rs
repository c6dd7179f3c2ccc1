//! Removes pure ops whose results are unused, and the unused results of branches, blocks and loops.

use crate::edit::{count_uses, for_each_exit};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashSet;
use terrace_analysis::FlowGraph;
use terrace_dialects::ops::flow;
use terrace_dialects::{Block, Control, Func, Op, OpId};

pub fn remove(func: &mut Func) {
    let mut uses = count_uses(func);
    sweep(&mut func.body, &mut uses);
}

/// Removes the ops after each branch, block or loop that no path leaves.
pub fn remove_unreachable_ops(func: &mut Func) {
    fn truncate(block: &mut Block, final_ops: &FxHashSet<OpId>) {
        if let Some(index) = block.ops.iter().position(|op| final_ops.contains(&op.id())) {
            let end = Op::new(&flow::UNREACHABLE, []).at(block.ops[index + 1].loc);
            block.ops.splice(index + 1.., [end]);
        }
        block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| truncate(region, final_ops));
    }
    let (flow, mut final_ops) = (FlowGraph::new(func), FxHashSet::default());
    let reachable: FxHashSet<_> = Dfs::new(&flow.graph, flow.entry).iter(&flow.graph).collect();
    func.body.walk(&mut |op| final_ops.extend((op.is_join() && !reachable.contains(&flow.join(op))).then(|| op.id())));
    truncate(&mut func.body, &final_ops);
}

/// Goes backwards, so that removing an op's last user is seen in time. Returns whether the block
/// does nothing but compute what it yields.
fn sweep(block: &mut Block, uses: &mut [u32]) -> bool {
    let mut is_pure = true;
    let mut kept = Vec::with_capacity(block.ops.len());
    while let Some(mut op) = block.ops.pop() {
        if op.is_join() {
            drop_unused_results(&mut op, uses);
        }
        let pure_regions = op.regions.iter_mut().map(|region| sweep(region, uses)).filter(|&is_pure| is_pure).count();
        let leaves_block = op.def.control.is_terminator();
        let is_idle = op.def.effects.is_pure() && pure_regions == op.regions.len();
        if is_idle && !leaves_block && op.results.iter().all(|result| uses[result.index()] == 0) {
            let mut forget = |op: &Op| op.operands.iter().for_each(|operand| uses[operand.index()] -= 1);
            forget(&op);
            op.regions.iter().for_each(|region| region.walk(&mut forget));
        } else {
            is_pure &= is_idle && (!leaves_block || op.def.control == Control::Yield);
            kept.push(op);
        }
    }
    kept.reverse();
    block.ops = kept;
    is_pure
}

fn drop_unused_results(op: &mut Op, uses: &mut [u32]) {
    let is_used: Vec<_> = op.results.iter().map(|result| uses[result.index()] > 0).collect();
    if is_used.iter().all(|&is_used| is_used) {
        return;
    }
    op.results.retain(|result| uses[result.index()] > 0);
    for_each_exit(op, &mut |block| {
        let (end, mut is_used) = (block.ops.len() - 1, is_used.iter());
        block.ops[end].operands.retain(|operand| {
            let keep = is_used.next() == Some(&true);
            uses[operand.index()] -= u32::from(!keep);
            keep
        });
    });
}
