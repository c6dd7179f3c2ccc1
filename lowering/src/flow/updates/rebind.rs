//! SSA repair: from a given op on, a value has a new name.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{FlowGraph, Liveness};
use terrace_dialects::{Block, Control, Func, Label, Locals, OpId, Value};

/// For each op, the pairs of an old value and the new one that it and the later ops use instead.
pub type Rebindings = FxHashMap<OpId, Vec<(Value, Value)>>;

/// Applies `rebindings`. A branch, block or loop gains a result for each value that is rebound inside it and live
/// after it. A back edge carries no new name, so the next iteration uses the value that the loop was entered with.
pub fn rebind(func: &mut Func, rebindings: &Rebindings) {
    let tracked: FxHashSet<_> = rebindings.values().flatten().map(|&(old, _)| old).collect();
    let (flow, mut added_results) = (FlowGraph::new(func), FxHashMap::default());
    let liveness = Liveness::new(&flow, |value| tracked.contains(&value));
    plan_results(&func.body, rebindings, &flow, &liveness, &mut added_results);
    let mut renamer = Renamer { rebindings, added_results, locals: &mut func.locals, labels: FxHashMap::default() };
    renamer.rename_block(&mut func.body, FxHashMap::default(), &[]);
}

/// Returns the values that are rebound inside `block`.
fn plan_results(
    block: &Block,
    rebindings: &Rebindings,
    flow: &FlowGraph,
    liveness: &Liveness,
    added_results: &mut FxHashMap<OpId, Vec<Value>>,
) -> Vec<Value> {
    let mut rebound = Vec::new();
    for op in &block.ops {
        rebound.extend(rebindings.get(&op.id()).into_iter().flatten().map(|&(old, _)| old));
        let regions = op.regions.iter();
        let mut inner: Vec<_> =
            regions.flat_map(|region| plan_results(region, rebindings, flow, liveness, added_results)).collect();
        inner.sort_unstable();
        inner.dedup();
        rebound.extend(&inner);
        if op.is_join() && !inner.is_empty() {
            inner.retain(|value| liveness.live_in(flow.join(op)).contains(value));
            added_results.insert(op.id(), inner);
        }
    }
    rebound
}

struct Renamer<'a> {
    rebindings: &'a Rebindings,
    added_results: FxHashMap<OpId, Vec<Value>>,
    locals: &'a mut Locals,
    /// The added results of each enclosing block and loop.
    labels: FxHashMap<Label, Vec<Value>>,
}

impl Renamer<'_> {
    fn rename_block(&mut self, block: &mut Block, mut names: FxHashMap<Value, Value>, yielded: &[Value]) {
        for op in &mut block.ops {
            names.extend(self.rebindings.get(&op.id()).into_iter().flatten().copied());
            match op.def.control {
                Control::Yield => op.operands.extend(yielded.iter().copied()),
                Control::Break => op.operands.extend(self.labels[&op.label()].iter().copied()),
                _ => {}
            }
            op.operands.iter_mut().for_each(|operand| *operand = names.get(operand).copied().unwrap_or(*operand));
            let added = self.added_results.remove(&op.id()).unwrap_or_default();
            self.labels.extend(op.defined_label().map(|label| (label, added.clone())));
            op.regions.iter_mut().for_each(|region| self.rename_block(region, names.clone(), &added));
            for old in added {
                let result = self.locals.duplicate(old);
                op.results.push(result);
                names.insert(old, result);
            }
        }
    }
}
