//! Which functions and globals refer to which.

use crate::parallel::map_funcs;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::FxHashMap;
use terrace_dialects::{Func, Module, Symbol};

/// One edge for each op that calls, reads or makes a closure of another function or global.
pub struct CallGraph {
    pub graph: DiGraph<Symbol, ()>,
    nodes: FxHashMap<Symbol, NodeIndex>,
}

impl CallGraph {
    pub fn new(module: &Module) -> Self {
        Self::with_edges(module, |func| {
            let mut callees = Vec::new();
            func.body.walk(&mut |op| callees.extend(op.callee()));
            callees
        })
    }

    /// The graph of only the references that `callees` lists for each function.
    pub fn with_edges(module: &Module, callees: impl Fn(&Func) -> Vec<Symbol> + Sync) -> Self {
        let mut graph = DiGraph::new();
        let nodes: FxHashMap<_, _> = module.funcs.keys().map(|&name| (name, graph.add_node(name))).collect();
        for (caller, callees) in map_funcs(module, callees).into_iter().enumerate() {
            callees.iter().for_each(|callee| _ = graph.add_edge(NodeIndex::new(caller), nodes[callee], ()));
        }
        Self { graph, nodes }
    }

    /// The groups of mutually recursive functions, each after those that it refers to, and each in the module's order.
    pub fn components(&self) -> Vec<Vec<Symbol>> {
        let mut components = petgraph::algo::kosaraju_scc(&self.graph);
        components.iter_mut().for_each(|component| component.sort_unstable());
        components.iter().map(|component| component.iter().map(|&node| self.graph[node]).collect()).collect()
    }

    /// The [components](Self::components) by their height. Each refers only to itself and to those of lower layers.
    pub fn partition_into_layers(&self) -> Vec<Vec<Vec<Symbol>>> {
        let (mut heights, mut layers) = (vec![None; self.graph.node_count()], Vec::<Vec<_>>::new());
        for component in self.components() {
            let callees = component.iter().flat_map(|name| self.graph.neighbors(self.nodes[name]));
            let height = callees.filter_map(|callee| heights[callee.index()]).max().map_or(0, |below| below + 1);
            component.iter().for_each(|name| heights[self.nodes[name].index()] = Some(height));
            layers.resize_with(layers.len().max(height + 1), Vec::new);
            layers[height].push(component);
        }
        layers
    }

    /// How many ops refer to `name`.
    pub fn references(&self, name: Symbol) -> usize {
        self.graph.neighbors_directed(self.nodes[&name], petgraph::Incoming).count()
    }

    pub fn refers_to_itself(&self, name: Symbol) -> bool {
        self.graph.contains_edge(self.nodes[&name], self.nodes[&name])
    }

    /// All that the roots lead to, each after what it refers to, except round a cycle.
    pub fn reachable(&self, roots: impl IntoIterator<Item = Symbol>) -> Vec<Symbol> {
        let mut search = DfsPostOrder::empty(&self.graph);
        let mut found = Vec::new();
        for root in roots {
            search.move_to(self.nodes[&root]);
            found.extend((&mut search).iter(&self.graph).map(|node| self.graph[node]));
        }
        found
    }
}
