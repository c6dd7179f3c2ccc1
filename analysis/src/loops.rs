//! Natural loops. An edge to a node that dominates its source is a back edge: it leads from a latch to a loop's header.
//! A cycle that has no such edge is irreducible, and is not a loop here. Structured control flow makes none.

use crate::Dominance;
use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

pub type Edge = (NodeIndex, NodeIndex);

pub struct Loop {
    pub header: NodeIndex,
    pub latches: Vec<NodeIndex>,
    /// All its nodes, those of inner loops too, each before those that it leads to by any but a back edge.
    pub nodes: Vec<NodeIndex>,
    /// The edges that leave it.
    pub exits: Vec<Edge>,
    /// The index of the enclosing loop.
    pub parent: Option<usize>,
}

pub struct Loops {
    /// Each comes before the loops that enclose it.
    pub all: Vec<Loop>,
    /// The reachable nodes, in the same order as a loop's.
    pub order: Vec<NodeIndex>,
    innermost: Vec<Option<usize>>,
}

impl Loops {
    pub fn new<N, E>(graph: &DiGraph<N, E>, entry: NodeIndex, dominance: &Dominance) -> Self {
        let mut order: Vec<_> = DfsPostOrder::new(graph, entry).iter(graph).collect();
        let mut loops = Self { all: Vec::new(), order: Vec::new(), innermost: vec![None; graph.node_count()] };
        let before = |node| graph.neighbors_directed(node, Incoming).filter(|&from| dominance.is_reachable(from));
        for &header in &order {
            let mut latches: Vec<_> = before(header).filter(|&from| dominance.dominates(header, from)).collect();
            latches.sort_unstable();
            latches.dedup();
            if latches.is_empty() {
                continue;
            }
            let (this, mut work) = (loops.all.len(), latches.clone());
            loops.all.push(Loop { header, latches, nodes: Vec::new(), exits: Vec::new(), parent: None });
            loops.innermost[header.index()] = Some(this);
            // Walks backwards to the header, stepping over each inner loop in one go.
            while let Some(node) = work.pop() {
                match loops.enclosing(node).last() {
                    Some(outermost) if outermost == this => {}
                    Some(inner) => {
                        loops.all[inner].parent = Some(this);
                        work.extend(before(loops.all[inner].header));
                    }
                    None => {
                        loops.innermost[node.index()] = Some(this);
                        work.extend(before(node));
                    }
                }
            }
        }
        order.reverse();
        for &node in &order {
            for index in loops.enclosing(node).collect::<Vec<_>>() {
                let exits: Vec<_> = graph.neighbors(node).filter(|&to| !loops.contains(index, to)).collect();
                loops.all[index].nodes.push(node);
                loops.all[index].exits.extend(exits.into_iter().map(|to| (node, to)));
            }
        }
        Self { order, ..loops }
    }

    /// The indices of the loops that hold `node`, from the innermost out.
    pub fn enclosing(&self, node: NodeIndex) -> impl Iterator<Item = usize> {
        std::iter::successors(self.innermost[node.index()], |&index| self.all[index].parent)
    }

    pub fn contains(&self, index: usize, node: NodeIndex) -> bool {
        self.enclosing(node).any(|enclosing| enclosing == index)
    }

    /// The loop whose back edge is `edge`, if there is one.
    pub fn closed_by(&self, (from, to): Edge) -> Option<usize> {
        self.innermost[to.index()].filter(|&it| self.all[it].header == to && self.contains(it, from))
    }
}

/// Whether code for this edge alone would need a node of its own: its source branches and its target joins.
pub fn is_critical<N, E>(graph: &DiGraph<N, E>, (from, to): Edge) -> bool {
    graph.neighbors_directed(from, Outgoing).nth(1).is_some() && graph.neighbors_directed(to, Incoming).nth(1).is_some()
}
