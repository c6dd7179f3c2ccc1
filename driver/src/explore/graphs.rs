//! Each function's flow graph, with its dominator tree and live sets, for the page to draw.

use super::listing::{Files, LineId, Listing};
use serde::Serialize;
use std::collections::BTreeSet;
use terrace_analysis::{Dominance, FlowGraph, Liveness, NodeIndex, Point};
use terrace_dialects::ops::flow;
use terrace_dialects::text::Names;
use terrace_dialects::{Control, Func, Module, Sources, Value};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Graph {
    name: &'static str,
    line_id: LineId,
    /// The entry is first.
    nodes: Vec<Node>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    #[serde(flatten)]
    ops: Listing,
    /// Each one's index, and the label of the edge to it.
    successors: Vec<(usize, String)>,
    dominator: Option<usize>,
    /// The values that are live on entry, as a difference from the dominator's: whole sets would take quadratic space.
    live_added: Vec<String>,
    live_removed: Vec<String>,
}

pub fn list_graphs(module: &Module, files: &Files, sources: &Sources) -> Vec<Graph> {
    module.funcs.values().map(|func| create_graph(module, func, files, sources)).collect()
}

fn create_graph(module: &Module, func: &Func, files: &Files, sources: &Sources) -> Graph {
    let (flow, names) = (FlowGraph::new(func), Names::new(func));
    let (dominance, liveness) = (Dominance::new(&flow.graph, flow.entry), Liveness::new(&flow, |_| true));
    let others = flow.graph.node_indices().filter(|&node| dominance.is_reachable(node));
    let reachable: indexmap::IndexSet<_> = std::iter::once(flow.entry).chain(others).collect();
    let list_live_values = |node: NodeIndex| -> BTreeSet<Value> {
        let params = flow.graph[node].params.iter().copied();
        params
            .filter(|&it| liveness.is_live_before(Point { node, index: 0 }, it))
            .chain(liveness.live_in(node).iter())
            .collect()
    };

    let create_node = |&node: &NodeIndex| {
        let mut ops = Listing::default();
        for op in flow.graph[node].ops {
            ops.push(&op.display(module, func, &names).to_string(), files.find_loc_id(op.loc, sources));
        }
        let create_edge = |to| Some((reachable.get_index_of(&to)?, describe_edge(module, func, &flow, node, to)));
        let mut successors: Vec<_> = flow.successors(node).filter_map(create_edge).collect();
        successors.sort_unstable();
        let parent = dominance.parent(node);
        let (live, inherited) = (list_live_values(node), parent.map(list_live_values).unwrap_or_default());
        let dominator = parent.and_then(|parent| reachable.get_index_of(&parent));
        let [live_added, live_removed] = [(&live, &inherited), (&inherited, &live)]
            .map(|(a, b)| a.difference(b).map(|&value| names.value(value).into()).collect());
        Node { ops, successors, dominator, live_added, live_removed }
    };
    let nodes = reachable.iter().map(create_node).collect();
    Graph { name: func.name.as_str(), line_id: files.find_loc_id(func.loc, sources), nodes }
}

/// The condition under which control goes from one node to another, or the op that sends it there.
fn describe_edge(module: &Module, func: &Func, flow: &FlowGraph, from: NodeIndex, to: NodeIndex) -> String {
    let Some(op) = flow.graph[from].ops.last() else { return String::new() };
    let region_index = op.regions.iter().position(|region| flow.start(region) == to);
    match (op.def.control, region_index) {
        (_, Some(index)) if op.is(&flow::IF) => (index == 0).to_string(),
        (_, Some(index)) if op.is(&flow::SWITCH) => {
            let variants = module.variants(func.ty(op.operands[0]));
            let get_name = |&key: &u128| {
                variants.as_ref().and_then(|it| it.get(key as usize)).map_or(key.to_string(), |it| it.name.to_string())
            };
            let keys: Vec<_> = op.cases()[index].iter().map(get_name).collect();
            if keys.is_empty() { "default".into() } else { keys.join(" | ") }
        }
        (Control::Iterate, index) => if index.is_some() { "body" } else { "done" }.into(),
        _ => op.def.name.rsplit('.').next().unwrap_or_default().into(),
    }
}
