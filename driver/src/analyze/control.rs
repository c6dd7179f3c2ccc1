//! The analyses of a function's flow graph. Nodes are called `bb0`, `bb1` and so on, in the order of the text.

use super::{Analysis, View, list};
use terrace_analysis::{Analyses, Dominance, Edge, FlowGraph, Frequency, NodeIndex, ValueSet, is_critical};
use terrace_dialects::text::Names;
use terrace_dialects::{Module, Value};

pub(super) struct Nodes<'a, 'f> {
    module: &'a Module,
    facts: &'a Analyses<'f>,
    flow: &'a FlowGraph<'f>,
    names: Names,
    order: indexmap::IndexSet<NodeIndex>,
}

impl<'a, 'f> Nodes<'a, 'f> {
    pub fn new(module: &'a Module, facts: &'a Analyses<'f>) -> Self {
        let (flow, mut order) = (facts.flow(), indexmap::IndexSet::new());
        facts.func.body.walk(&mut |op| _ = order.insert(flow.point(op).node));
        order.extend(flow.graph.node_indices());
        Self { module, facts, flow, names: Names::new(facts.func), order }
    }

    pub fn show(&self, analysis: Analysis) -> View {
        let (facts, plain) = (self.facts, |_| String::new());
        match analysis {
            Analysis::Dominance => self.tree(facts.dominance(), "unreachable"),
            Analysis::PostDominance => self.tree(facts.post_dominance(), "never ends"),
            Analysis::Liveness => {
                let live = |node| [("in", facts.liveness().live_in(node)), ("out", facts.liveness().live_out(node))];
                let line = |(side, set): (_, &ValueSet)| format!("{side}: {}", self.values(set.iter().as_slice()));
                self.graph(|node| live(node).map(line).into(), plain)
            }
            Analysis::Frequency => {
                let odds = |node| Frequency::branches(self.flow, facts.loops(), node).into_iter();
                let odds: rustc_hash::FxHashMap<_, _> = self
                    .order
                    .iter()
                    .flat_map(|&from| odds(from).map(move |(to, chance)| ((from, to), chance)))
                    .collect();
                let chance =
                    |edge| if odds[&edge] < 1.0 { format!("{:.1}%", odds[&edge] * 100.0) } else { String::new() };
                self.graph(|node| vec![format!("runs: {:.3}", facts.frequency().of(node))], chance)
            }
            Analysis::Loops => self.loops(),
            _ => {
                let ops = |node: NodeIndex| self.flow.graph[node].ops.iter();
                self.graph(
                    |node| ops(node).map(|op| op.display(self.module, facts.func, &self.names).to_string()).collect(),
                    plain,
                )
            }
        }
    }

    /// The one node that the flow graph lacks is the exit of post-dominance.
    fn name(&self, node: NodeIndex) -> String {
        self.order.get_index_of(&node).map_or("exit".into(), |number| format!("bb{number}"))
    }

    fn nodes(&self, nodes: impl IntoIterator<Item = NodeIndex>) -> Vec<NodeIndex> {
        let mut nodes = Vec::from_iter(nodes);
        nodes.sort_by_key(|node| self.order.get_index_of(node));
        nodes
    }

    fn values(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| self.names.value(value)))
    }

    fn edges(&self) -> impl Iterator<Item = Edge> {
        self.order.iter().flat_map(|&from| self.nodes(self.flow.successors(from)).into_iter().map(move |to| (from, to)))
    }

    /// The flow graph, with notes on its nodes and edges.
    fn graph(&self, notes: impl Fn(NodeIndex) -> Vec<String>, remark: impl Fn(Edge) -> String) -> View {
        let edges = self.edges().map(|(from, to)| (self.name(from), self.name(to), remark((from, to))));
        let mut view = View { edges: edges.collect(), ..View::default() };
        for &node in &self.order {
            let heading = match self.flow.graph[node].params {
                [] => self.name(node),
                params => format!("{}({})", self.name(node), self.values(params)),
            };
            let successors = self.nodes(self.flow.successors(node)).into_iter().map(|to| match remark((node, to)) {
                text if text.is_empty() => self.name(to),
                text => format!("{} ({text})", self.name(to)),
            });
            view.lines.push(format!("{heading} -> {}", list(successors)));
            view.lines.extend(notes(node).iter().map(|note| format!("  {note}")));
            view.nodes.push((self.name(node), [vec![heading], notes(node)].concat()));
        }
        view
    }

    fn tree(&self, tree: &Dominance, outside: &str) -> View {
        let mut view = View::default();
        for &node in &self.order {
            let (name, parent) = (self.name(node), tree.parent(node).map(|parent| self.name(parent)));
            let otherwise = if tree.is_reachable(node) { "the root" } else { outside };
            view.lines
                .push(format!("{name}: {}", parent.as_ref().map_or(otherwise.into(), |it| format!("under {it}"))));
            view.edges.extend(parent.map(|parent| (parent, name.clone(), String::new())));
            view.nodes.push((name.clone(), vec![name]));
        }
        view.nodes
            .extend(view.edges.iter().find(|(from, ..)| from == "exit").map(|(it, ..)| (it.clone(), vec![it.clone()])));
        view
    }

    fn loops(&self) -> View {
        let loops = self.facts.loops();
        let (is_back, is_critical) =
            (|edge| loops.closed_by(edge).is_some(), |edge| is_critical(&self.flow.graph, edge));
        let kinds = |edge: Edge| {
            let leaves = loops.enclosing(edge.0).next().is_some_and(|innermost| !loops.contains(innermost, edge.1));
            let kinds = [(is_back(edge), "back"), (leaves, "exit"), (is_critical(edge), "critical")];
            super::join(kinds.into_iter().filter_map(|(holds, kind)| holds.then_some(kind)), ", ")
        };
        let drawn = self.graph(|node| vec![format!("depth {}", loops.enclosing(node).count())], kinds);
        let names =
            |nodes: &[NodeIndex]| list(self.nodes(nodes.iter().copied()).into_iter().map(|node| self.name(node)));
        let arrow = |(from, to): Edge| format!("{} -> {}", self.name(from), self.name(to));
        let mut in_order: Vec<_> = loops.all.iter().collect();
        in_order.sort_by_key(|it| self.order.get_index_of(&it.header));
        let described = in_order.into_iter().flat_map(|it| {
            [
                format!("loop with header {} at depth {}", self.name(it.header), loops.enclosing(it.header).count()),
                format!("  nodes: {}", names(&it.nodes)),
                format!("  latches: {}", names(&it.latches)),
                format!("  exits: {}", list(it.exits.iter().copied().map(arrow))),
            ]
        });
        let back = format!("back edges: {}", list(self.edges().filter(|&edge| is_back(edge)).map(arrow)));
        let critical = format!("critical edges: {}", list(self.edges().filter(|&edge| is_critical(edge)).map(arrow)));
        View { lines: described.chain([back, critical]).collect(), ..drawn }
    }
}
