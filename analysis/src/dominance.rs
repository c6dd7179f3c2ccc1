//! Dominance: `a` dominates `b` if every path from the entry to `b` passes through `a`.

use crate::Point;
use petgraph::algo::dominators::{self, Dominators};
use petgraph::graph::{DiGraph, NodeIndex};
use std::ops::Range;

/// The dominator tree of any directed graph, numbered so that each query takes constant time.
pub struct Dominance {
    tree: Dominators<NodeIndex>,
    /// The preorder numbers of each node's subtree. An unreachable node has none.
    subtrees: Vec<Range<u32>>,
}

impl Dominance {
    pub fn new<N, E>(graph: &DiGraph<N, E>, entry: NodeIndex) -> Self {
        let tree = dominators::simple_fast(graph, entry);
        let mut children = vec![Vec::new(); graph.node_count()];
        for node in graph.node_indices() {
            if let Some(parent) = tree.immediate_dominator(node) {
                children[parent.index()].push(node);
            }
        }
        let mut subtrees = vec![0..0; graph.node_count()];
        let (mut path, mut next) = (vec![entry], 1);
        while let Some(&node) = path.last() {
            if let Some(child) = children[node.index()].pop() {
                subtrees[child.index()].start = next;
                next += 1;
                path.push(child);
            } else {
                subtrees[node.index()].end = next;
                path.pop();
            }
        }
        Self { tree, subtrees }
    }

    /// Post-dominance: `a` dominates `b` if every path from `b` to an end passes through `a`. The root is one more node,
    /// numbered after the graph's own, that follows every end. A node that leads to no end counts as unreachable.
    pub fn post<N, E>(graph: &DiGraph<N, E>) -> Self {
        let mut reversed = graph.map(|_, _| (), |_, _| ());
        reversed.reverse();
        let exit = reversed.add_node(());
        reversed.extend_with_edges(graph.externals(petgraph::Outgoing).map(|end| (exit, end)));
        Self::new(&reversed, exit)
    }

    pub fn is_reachable(&self, node: NodeIndex) -> bool {
        !self.subtrees[node.index()].is_empty()
    }

    /// The closest other node that dominates `node`.
    pub fn parent(&self, node: NodeIndex) -> Option<NodeIndex> {
        self.tree.immediate_dominator(node)
    }

    /// A reachable node dominates itself. Nothing dominates an unreachable one.
    pub fn dominates(&self, a: NodeIndex, b: NodeIndex) -> bool {
        self.is_reachable(b) && self.subtrees[a.index()].contains(&self.subtrees[b.index()].start)
    }

    /// Whether the op at `a` has always run by the time that the op at `b` does.
    pub fn precedes(&self, a: Point, b: Point) -> bool {
        if a.node == b.node { a.index < b.index } else { self.dominates(a.node, b.node) }
    }
}
