//! Dominance, loops and liveness agree with their definitions, on random graphs that need not be reducible.

use petgraph::graph::DiGraph;
use petgraph::visit::{Dfs, NodeFiltered, Walker};
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeSet;
use terrace_analysis::{Dominance, FlowGraph, Liveness, Loops, NodeIndex, Point, ValueSet};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Builder, Func, Loc, Locals, Op, Type, Value};

const NODES: usize = 9;

fn edges() -> impl Strategy<Value = Vec<(usize, usize)>> {
    vec((0..NODES, 0..NODES), 0..3 * NODES)
}

/// Whether a path leads from `from` to `to` without entering `avoided`.
fn reaches<N>(graph: &DiGraph<N, ()>, from: NodeIndex, to: NodeIndex, avoided: Option<NodeIndex>) -> bool {
    let rest = NodeFiltered::from_fn(graph, |node| Some(node) != avoided);
    Some(from) != avoided && Dfs::new(&rest, from).iter(&rest).any(|node| node == to)
}

/// A function with a value defined in each of its first nodes, and with `uses[n]` of them used in node `n`.
fn function(uses: &[Vec<usize>]) -> (Func, Vec<Value>) {
    let mut b = Builder::new(Locals::default(), Loc::UNKNOWN);
    let values: Vec<_> = (0..NODES).map(|_| b.locals.value(Type::I1)).collect();
    let body = b.block([], |b| {
        for (node, used) in uses.iter().enumerate() {
            b.push(Op::new(&arith::CONSTANT, []).with_results([values[node]]));
            used.iter().for_each(|&value| b.push(Op::new(&arith::XORI, [values[value]])));
            b.push(Op::new(&flow::IF, []));
        }
    });
    (Func::new("f".into(), Type::UNIT, body, b.locals, Loc::UNKNOWN), values)
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn post_dominance(edges in edges()) {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = (0..NODES).map(|_| graph.add_node(())).collect();
        graph.extend_with_edges(edges.iter().map(|&(from, to)| (nodes[from], nodes[to])));
        let post = Dominance::post(&graph);
        let ends = |from, avoided| graph.externals(petgraph::Outgoing).any(|end| reaches(&graph, from, end, avoided));
        for (&a, &b) in nodes.iter().flat_map(|a| nodes.iter().map(move |b| (a, b))) {
            prop_assert_eq!(post.dominates(a, b), ends(b, None) && !ends(b, Some(a)));
        }
    }

    #[test]
    fn loops(edges in edges()) {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = (0..NODES).map(|_| graph.add_node(())).collect();
        graph.extend_with_edges(edges.iter().map(|&(from, to)| (nodes[from], nodes[to])));
        let dominance = Dominance::new(&graph, nodes[0]);
        let loops = Loops::new(&graph, nodes[0], &dominance);
        for &header in &nodes {
            let is_latch = |&node: &NodeIndex| graph.contains_edge(node, header) && dominance.dominates(header, node);
            let latches: Vec<_> = nodes.iter().copied().filter(is_latch).collect();
            let reaches_latch = |node| latches.iter().any(|&latch| node == header || reaches(&graph, node, latch, Some(header)));
            let body: Vec<_> = nodes.iter().copied().filter(|&node| dominance.is_reachable(node) && reaches_latch(node)).collect();
            let found = loops.all.iter().find(|it| it.header == header);
            let (found_latches, mut found_body) = found.map(|it| (it.latches.clone(), it.nodes.clone())).unwrap_or_default();
            found_body.sort();
            prop_assert_eq!((found_latches, found_body), (latches, body));
        }
    }

    #[test]
    fn dominance(edges in edges()) {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = (0..NODES).map(|_| graph.add_node(())).collect();
        graph.extend_with_edges(edges.iter().map(|&(from, to)| (nodes[from], nodes[to])));
        let dominance = Dominance::new(&graph, nodes[0]);
        for &b in &nodes {
            let reachable = reaches(&graph, nodes[0], b, None);
            prop_assert_eq!(dominance.is_reachable(b), reachable);
            for &a in &nodes {
                let dominates = reachable && !reaches(&graph, nodes[0], b, Some(a));
                prop_assert_eq!(dominance.dominates(a, b), dominates);
                if dominates && a != b {
                    prop_assert!(dominance.parent(b).is_some_and(|parent| parent != b && dominance.dominates(a, parent)));
                }
            }
        }
    }

    #[test]
    fn value_sets(edits in vec((0..3usize, 0..3usize, 0..4u8, 0..700usize), 0..200)) {
        let mut sets: [(ValueSet, BTreeSet<Value>); 3] = Default::default();
        for (this, other, edit, index) in edits {
            let ((other, other_model), value) = (sets[other].clone(), Value::from_index(index / 10 * 10));
            let (set, model) = &mut sets[this];
            match edit {
                0 if index % 4 == 0 => (*set, *model) = (set.difference(&other), &*model - &other_model),
                0 => (*set, *model) = (set.union(&other), &*model | &other_model),
                1 => prop_assert_eq!(set.remove(&value), model.remove(&value)),
                _ => prop_assert_eq!(set.insert(value), model.insert(value)),
            }
            prop_assert!(set.iter().eq(model.iter().copied()) && set.is_empty() == model.is_empty());
        }
    }

    #[test]
    fn liveness(edges in edges(), uses in vec(vec(0..NODES, 0..3), NODES)) {
        let (func, values) = function(&uses);
        // Structured code has only reducible graphs, so the edges are put in by hand.
        let mut flow = FlowGraph::new(&func);
        flow.graph.clear_edges();
        let nodes: Vec<_> = flow.graph.node_indices().take(NODES).collect();
        flow.graph.extend_with_edges(edges.iter().map(|&(from, to)| (nodes[from], nodes[to])));
        let liveness = Liveness::new(&flow, |_| true);
        for (home, &value) in values.iter().enumerate() {
            let live_in = |node: NodeIndex| {
                let mut users = (0..NODES).filter(|&user| uses[user].contains(&home));
                users.any(|user| reaches(&flow.graph, node, nodes[user], Some(nodes[home])))
            };
            for (&node, used) in nodes.iter().zip(&uses) {
                let live_out = flow.successors(node).any(live_in);
                prop_assert_eq!(liveness.live_in(node).contains(&value), live_in(node));
                prop_assert_eq!(liveness.live_out(node).contains(&value), live_out);
                for index in 0..=used.len() {
                    let expected = live_out || used[index..].contains(&home);
                    prop_assert_eq!(liveness.is_live_after(Point { node, index }, value), expected);
                }
            }
        }
    }
}
