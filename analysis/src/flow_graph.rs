//! The control-flow graph of a function's structured regions.
//!
//! A node is a run of ops that control enters only at the top. It ends at a terminator, a guard or
//! an op with regions. The edges follow from each op's declared [`Control`] alone.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::graph::DiGraph;
pub use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;
use terrace_dialects::{Block, Control, Func, Label, Op, OpId, Value};

#[derive(Clone, Copy, Debug, Default)]
pub struct Node<'f> {
    /// The values defined on entry: a region's parameters, or the results of the op just left.
    pub params: &'f [Value],
    pub ops: &'f [Op],
}

/// Where an op stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub node: NodeIndex,
    pub index: usize,
}

pub struct FlowGraph<'f> {
    pub graph: DiGraph<Node<'f>, ()>,
    pub entry: NodeIndex,
    points: FxHashMap<OpId, Point>,
    joins: FxHashMap<OpId, NodeIndex>,
    only_crashes: Vec<bool>,
}

/// Where the terminators and guards of one block lead.
#[derive(Clone, Copy, Default)]
struct Exits {
    /// The join after the enclosing op, and its region again if that may repeat.
    yields: [Option<NodeIndex>; 2],
    later_arms: Option<NodeIndex>,
}

impl<'f> FlowGraph<'f> {
    pub fn new(func: &'f Func) -> Self {
        let mut graph = DiGraph::new();
        let entry = graph.add_node(Node { params: func.params(), ops: &[] });
        let mut flow =
            Self { graph, entry, points: Default::default(), joins: Default::default(), only_crashes: vec![] };
        flow.add_block(&func.body, entry, Exits::default(), &mut FxHashMap::default());
        flow.find_crashes();
        flow
    }

    pub fn point(&self, op: &Op) -> Point {
        self.points[&op.id()]
    }

    /// The node in which control goes on after an op with regions.
    pub fn join(&self, op: &Op) -> NodeIndex {
        self.joins[&op.id()]
    }

    /// The node in which a block starts.
    pub fn start(&self, block: &Block) -> NodeIndex {
        self.point(&block.ops[0]).node
    }

    pub fn successors(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.graph.neighbors_directed(node, Outgoing)
    }

    pub fn predecessors(&self, node: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        self.graph.neighbors_directed(node, Incoming)
    }

    /// Whether every path from `node` ends in a crash, without going round a loop.
    pub fn only_crashes(&self, node: NodeIndex) -> bool {
        self.only_crashes[node.index()]
    }

    /// `labels` holds the start and the join of each labelled op met so far.
    fn add_block(
        &mut self,
        block: &'f Block,
        start: NodeIndex,
        exits: Exits,
        labels: &mut FxHashMap<Label, [NodeIndex; 2]>,
    ) {
        let (mut node, mut first) = (start, 0);
        for (index, op) in block.ops.iter().enumerate() {
            self.points.insert(op.id(), Point { node, index: index - first });
            self.graph[node].ops = &block.ops[first..=index];
            let targets = match op.def.control {
                Control::Next | Control::Return | Control::NoReturn => continue,
                Control::Yield => exits.yields,
                Control::Continue => [Some(labels[&op.label()][0]), None],
                Control::Break => [Some(labels[&op.label()][1]), None],
                Control::Guard
                | Control::Branch
                | Control::Block
                | Control::Loop
                | Control::Iterate
                | Control::Lambda => {
                    let join = self.graph.add_node(Node { params: &op.results, ops: &[] });
                    self.joins.insert(op.id(), join);
                    self.add_regions(op, node, join, labels);
                    if op.def.control == Control::Guard {
                        self.connect(node, [Some(join), exits.later_arms]);
                    }
                    (node, first) = (join, index + 1);
                    continue;
                }
            };
            self.connect(node, targets);
        }
    }

    fn add_regions(
        &mut self,
        op: &'f Op,
        from: NodeIndex,
        join: NodeIndex,
        labels: &mut FxHashMap<Label, [NodeIndex; 2]>,
    ) {
        let control = op.def.control;
        // The node that a failed guard leads to: it stands for the choice among the remaining arms.
        let mut retry = None;
        for region in &op.regions {
            let start = self.graph.add_node(Node { params: &region.params, ops: &[] });
            self.connect(from, [Some(start), matches!(control, Control::Iterate | Control::Lambda).then_some(join)]);
            let has_guard = region.ops.iter().any(|op| op.def.control == Control::Guard);
            let later_arms = if has_guard { Some(self.graph.add_node(Node::default())) } else { retry };
            if let Some(retry) = retry {
                self.connect(retry, [Some(start), later_arms.filter(|_| has_guard)]);
            }
            retry = later_arms;
            if matches!(control, Control::Block | Control::Loop) {
                labels.insert(op.label(), [start, join]);
            }
            let yields = [Some(join), (control == Control::Iterate).then_some(start)];
            self.add_block(region, start, Exits { yields, later_arms }, labels);
        }
    }

    fn connect(&mut self, from: NodeIndex, targets: [Option<NodeIndex>; 2]) {
        for to in targets.into_iter().flatten() {
            self.graph.add_edge(from, to, ());
        }
    }

    fn find_crashes(&mut self) {
        let nodes = self.graph.node_indices();
        let mut undecided: Vec<_> = nodes.clone().map(|node| self.successors(node).count()).collect();
        let halts =
            |node: &NodeIndex| self.graph[*node].ops.last().is_some_and(|op| op.def.control == Control::NoReturn);
        let mut work: Vec<_> = nodes.filter(halts).collect();
        let mut only_crashes = vec![false; undecided.len()];
        while let Some(node) = work.pop() {
            only_crashes[node.index()] = true;
            for before in self.predecessors(node) {
                undecided[before.index()] -= 1;
                work.extend((undecided[before.index()] == 0).then_some(before));
            }
        }
        self.only_crashes = only_crashes;
    }
}
