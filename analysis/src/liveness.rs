//! Liveness: a value is live at a point if some path from there uses it before defining it again.
//!
//! The sets of neighbouring nodes share their common parts, so the cost does not grow with the number of values that
//! are merely live across a node.

use crate::dataflow::{Lattice, solve};
use crate::{FlowGraph, NodeIndex, Point, ValueSet};
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::FxHashMap;
use terrace_dialects::Value;

pub struct Liveness {
    /// Both are indexed by node.
    live_in: Vec<ValueSet>,
    live_out: Vec<ValueSet>,
    /// The index of the last op of a node that uses a value.
    last_use: FxHashMap<(NodeIndex, Value), usize>,
}

impl Lattice for ValueSet {
    fn join(&mut self, other: Self) -> bool {
        let is_changed = !other.difference(self).is_empty();
        if is_changed {
            *self = other.union(self);
        }
        is_changed
    }
}

/// Every node, each after its successors except where they form a cycle.
fn postorder(flow: &FlowGraph) -> Vec<NodeIndex> {
    let (mut order, mut search) = (Vec::new(), DfsPostOrder::empty(&flow.graph));
    for start in flow.graph.node_indices() {
        search.move_to(start);
        order.extend((&mut search).iter(&flow.graph));
    }
    order
}

impl Liveness {
    /// The liveness of the values that `tracked` picks. All others count as dead.
    pub fn new(flow: &FlowGraph, mut tracked: impl FnMut(Value) -> bool) -> Self {
        let count = flow.graph.node_count();
        let (mut last_use, mut uses) = (FxHashMap::default(), vec![Vec::new(); count]);
        for node in flow.graph.node_indices() {
            for (index, op) in flow.graph[node].ops.iter().enumerate() {
                let operands = op.operands.iter().copied().filter(|&value| tracked(value));
                uses[node.index()].extend(operands.filter(|&value| last_use.insert((node, value), index).is_none()));
            }
        }
        let (order, mut live_out) = (postorder(flow), vec![ValueSet::default(); count]);
        let solution = solve(order.iter().copied(), |node, facts| {
            let crate::Node { params, ops } = flow.graph[node];
            let mut live = flow.successors(node).fold(ValueSet::default(), |live, next| live.union(facts.get(next)));
            live_out[node.index()] = live.clone();
            live.extend(&uses[node.index()]);
            let results = ops.iter().filter(|op| op.regions.is_empty()).flat_map(|op| &op.results);
            params.iter().chain(results).for_each(|defined| _ = live.remove(defined));
            live
        });
        let mut live_in = vec![ValueSet::default(); count];
        order.iter().zip(solution.into_facts()).for_each(|(node, live)| live_in[node.index()] = live);
        Self { live_in, live_out, last_use }
    }

    /// The values that are live on entry to `node`, apart from its own parameters.
    pub fn live_in(&self, node: NodeIndex) -> &ValueSet {
        &self.live_in[node.index()]
    }

    pub fn live_out(&self, node: NodeIndex) -> &ValueSet {
        &self.live_out[node.index()]
    }

    /// The values that are live on leaving `from`, but no longer on entering `to`.
    pub fn lost_between(&self, from: NodeIndex, to: NodeIndex) -> impl Iterator<Item = Value> + use<> {
        self.live_out(from).difference(self.live_in(to)).iter()
    }

    /// Whether `value`, which must already be defined, is used by the op at `point` or later.
    pub fn is_live_before(&self, point: Point, value: Value) -> bool {
        self.last_use.get(&(point.node, value)).is_some_and(|&last| last >= point.index)
            || self.live_out(point.node).contains(&value)
    }

    /// Whether `value` is used after the op at `point`, or inside its regions.
    pub fn is_live_after(&self, point: Point, value: Value) -> bool {
        self.is_live_before(Point { index: point.index + 1, ..point }, value)
    }
}
