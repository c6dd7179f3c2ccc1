//! Estimates how often each node runs for one call of its function, by Wu and Larus's propagation.
//!
//! A branch stays in its loop seven times for each time that it leaves, never goes where it could only crash, and
//! otherwise has even odds.

use crate::{Edge, FlowGraph, Loops, NodeIndex};

const STAY_WEIGHT: f64 = 7.0;
/// A loop that never ends is taken to go round this often.
const MAX_TRIPS: f64 = 1024.0;

pub struct Frequency(Vec<f64>);

impl Frequency {
    pub fn new(flow: &FlowGraph, loops: &Loops) -> Self {
        let (mut runs, mut trips) = (vec![0.0; flow.graph.node_count()], vec![1.0; flow.graph.node_count()]);
        // Inner loops come first, so that each is seen from outside as a header that multiplies what enters it.
        for nodes in loops.all.iter().map(|it| &it.nodes).chain([&loops.order]) {
            nodes.iter().for_each(|node| runs[node.index()] = 0.0);
            runs[nodes[0].index()] = 1.0;
            let mut back_edge_probability = 0.0;
            for &node in nodes {
                runs[node.index()] *= trips[node.index()];
                for (to, probability) in Self::branches(flow, loops, node) {
                    let share = runs[node.index()] * probability;
                    match loops.closed_by((node, to)) {
                        Some(_) if to == nodes[0] => back_edge_probability += share,
                        Some(_) => {}
                        None => runs[to.index()] += share,
                    }
                }
            }
            trips[nodes[0].index()] = 1.0 / f64::max(1.0 - back_edge_probability, 1.0 / MAX_TRIPS);
        }
        Self(runs)
    }

    pub fn of(&self, node: NodeIndex) -> f64 {
        self.0[node.index()]
    }

    /// Each successor of `node`, with the chance of going there.
    pub fn branches(flow: &FlowGraph, loops: &Loops, node: NodeIndex) -> Vec<(NodeIndex, f64)> {
        let weight = |(from, to): Edge| match loops.enclosing(from).next() {
            _ if flow.only_crashes(to) && !flow.only_crashes(from) => 0.0,
            Some(innermost) if loops.contains(innermost, to) => STAY_WEIGHT,
            _ => 1.0,
        };
        let total: f64 = flow.successors(node).map(|to| weight((node, to))).sum();
        flow.successors(node).map(|to| (to, weight((node, to)) / total)).collect()
    }
}
