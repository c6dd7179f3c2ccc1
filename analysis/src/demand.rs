//! Uniqueness demand: the types within each value that some later op could update in place or reuse.
//!
//! It flows backwards from those ops, through projections, constructors, joins, calls and returns. It is insensitive to
//! fields and to call sites, and several types may share one bit, so it can only overestimate.

use crate::dataflow::{Lattice, Solution, solve};
use crate::parallel::map_funcs;
use crate::{ModuleAnalysis, transfers};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use terrace_dialects::{Control, Func, Module, Op, Ownership, Role, Symbol, Traits, Type, TypeKind, Value};

/// A set of the types that have a buffer or a cell of their own: lists, strings and recursive unions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TypeSet(u64);

impl TypeSet {
    pub const ALL: Self = Self(u64::MAX);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Lattice for TypeSet {
    fn join(&mut self, other: Self) -> bool {
        let joined = Self(self.0 | other.0);
        std::mem::replace(self, joined) != joined
    }
}

pub struct UniquenessDemand {
    own_sets: FxHashMap<Type, TypeSet>,
    /// The types that each type is or contains.
    contents: Solution<Type, TypeSet>,
    /// Indexed by node.
    demands: Vec<TypeSet>,
    /// The node of each value of a function. The node at the range's end stands for what the function returns.
    nodes: FxHashMap<Symbol, Range<usize>>,
}

impl ModuleAnalysis for UniquenessDemand {
    fn compute(module: &Module) -> Self {
        let (types, own_sets) = number_types(module);
        let get_own_set = |ty| own_sets.get(&ty).copied().unwrap_or_default();
        let contents = solve(types, |ty: Type, facts| {
            let mut contents = get_own_set(ty);
            module.definition(ty).children().into_iter().for_each(|child| _ = contents.join(*facts.get(child)));
            contents
        });
        let (mut nodes, mut node_count) = (FxHashMap::default(), 0);
        for func in module.funcs.values() {
            nodes.insert(func.name, node_count..node_count + func.locals.count());
            node_count += func.locals.count() + 1;
        }
        let subgraphs = map_funcs(module, |func| {
            let types = func.locals.all().map(|value| func.ty(value)).chain([func.result]);
            let (first_node, contents) = (nodes[&func.name].start, Vec::from_iter(types.map(|ty| *contents.get(ty))));
            let mut graph =
                Graph { first_node, demands: vec![TypeSet::default(); contents.len()], contents, edges: Vec::new() };
            graph.add_func(func, module, &nodes, &get_own_set);
            graph
        });
        let mut graph = Graph::default();
        for subgraph in subgraphs {
            graph.contents.extend(subgraph.contents);
            graph.demands.extend(subgraph.demands);
            graph.edges.extend(subgraph.edges);
        }
        Self { demands: graph.propagate(), own_sets, contents, nodes }
    }
}

impl UniquenessDemand {
    /// The lists, strings and recursive unions that a value of this type may be or contain.
    pub fn get_contents(&self, ty: Type) -> TypeSet {
        *self.contents.get(ty)
    }

    /// The set of `ty` alone, which is empty unless it is a list, a string or a recursive union.
    pub fn get_own_set(&self, ty: Type) -> TypeSet {
        self.own_sets.get(&ty).copied().unwrap_or_default()
    }

    pub fn of_value(&self, func: Symbol, value: Value) -> TypeSet {
        let node = self.nodes.get(&func).and_then(|nodes| nodes.clone().nth(value.index()));
        node.map_or_default(|node| self.demands[node])
    }

    /// Records a new function whose values have the same numbers and uses as those of `original`.
    pub fn add_copy(&mut self, copy: Symbol, original: Symbol) {
        self.nodes.insert(copy, self.nodes.get(&original).cloned().unwrap_or_default());
    }

    /// What `op` itself, or the function that it calls, could update within one operand, whose type is `ty`.
    pub fn of_operand(&self, module: &Module, op: &Op, index: usize, ty: Type) -> TypeSet {
        match op.def.role {
            Role::Call => self.of_value(op.symbol(), module.funcs[&op.symbol()].params()[index]),
            _ if index == 0 && op.has(Traits::COPIES_IF_SHARED) => self.get_contents(ty),
            _ => TypeSet::default(),
        }
    }
}

type TypeList = indexmap::IndexSet<Type, rustc_hash::FxBuildHasher>;

/// Every type in the module, each after its children except in a cycle, and the set of each one that has storage.
fn number_types(module: &Module) -> (Vec<Type>, FxHashMap<Type, TypeSet>) {
    let mut graph = petgraph::graphmap::DiGraphMap::<usize, (), rustc_hash::FxBuildHasher>::default();
    let collect_types = |func: &Func| TypeList::from_iter(func.locals.all().map(|value| func.ty(value)));
    let mut types = TypeList::from_iter(map_funcs(module, collect_types).into_iter().flatten());
    let mut index = 0;
    while let Some(&ty) = types.get_index(index) {
        graph.add_node(index);
        for child in module.definition(ty).children() {
            graph.add_edge(index, types.insert_full(child).0, ());
        }
        index += 1;
    }
    let (mut order, mut own_sets) = (Vec::new(), FxHashMap::default());
    for component in petgraph::algo::kosaraju_scc(&graph) {
        let is_cycle = component.len() > 1 || graph.contains_edge(component[0], component[0]);
        for ty in component.into_iter().map(|index| types[index]) {
            let has_buffer = matches!(ty.kind(), TypeKind::List(_) | TypeKind::Str);
            if has_buffer || (is_cycle && module.variants(ty).is_some()) {
                own_sets.insert(ty, TypeSet(1 << (own_sets.len() % 64)));
            }
            order.push(ty);
        }
    }
    (order, own_sets)
}

/// A module has a node for every value, which is too many for the general solver's hash maps.
#[derive(Default)]
struct Graph {
    /// The node at index 0 of `contents` and `demands`. It is not 0 in the subgraph of one function.
    first_node: usize,
    contents: Vec<TypeSet>,
    demands: Vec<TypeSet>,
    /// Each target, with a source whose value, or a field of it, flows there.
    edges: Vec<(u32, u32)>,
}

impl Graph {
    fn add_edge(&mut self, source: usize, target: usize) {
        // The two ends of an edge between functions have one type.
        let get_contents = |node: usize| self.contents.get(node.wrapping_sub(self.first_node)).copied();
        let ends = [source, target].into_iter().filter_map(get_contents);
        if ends.reduce(TypeSet::intersection).is_some_and(|common| !common.is_empty()) {
            self.edges.push((target as u32, source as u32));
        }
    }

    fn add_demand(&mut self, node: usize, demand: TypeSet) -> bool {
        let index = node - self.first_node;
        self.demands[index].join(demand.intersection(self.contents[index]))
    }

    fn propagate(mut self) -> Vec<TypeSet> {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_unstable_by_key(|&(target, _)| target);
        let mut starts = vec![0; self.demands.len() + 1];
        edges.iter().for_each(|&(target, _)| starts[target as usize + 1] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut worklist = Vec::from_iter((0..self.demands.len()).filter(|&node| !self.demands[node].is_empty()));
        while let Some(target) = worklist.pop() {
            let sources = edges[starts[target]..starts[target + 1]].iter().map(|&(_, source)| source as usize);
            worklist.extend(sources.filter(|&source| self.add_demand(source, self.demands[target])));
        }
        self.demands
    }

    fn add_func(
        &mut self,
        func: &Func,
        module: &Module,
        nodes: &FxHashMap<Symbol, Range<usize>>,
        get_own_set: &impl Fn(Type) -> TypeSet,
    ) {
        let Range { start, end: returned } = nodes[&func.name];
        let get_node = |value: Value| start + value.index();
        let mut constructed = FxHashSet::default();
        func.body.walk(&mut |op| {
            constructed
                .extend((op.def.role == Role::Construct && !op.operands.is_empty()).then(|| func.ty(op.result())))
        });
        for (source, target) in transfers(func) {
            self.add_edge(get_node(source), get_node(target));
        }
        func.body.walk(&mut |op| {
            if op.def.role == Role::Call {
                let (callee, nodes) = (&module.funcs[&op.symbol()], &nodes[&op.symbol()]);
                for (&argument, &param) in op.operands.iter().zip(callee.params()) {
                    self.add_edge(get_node(argument), nodes.start + param.index());
                }
                return self.add_edge(nodes.end, get_node(op.result()));
            }
            let Some(&first) = op.operands.first() else { return };
            let is_reusable = op.def.role == Role::Project && constructed.contains(&func.ty(first));
            if is_reusable || op.has(Traits::COPIES_IF_SHARED) {
                self.add_demand(get_node(first), get_own_set(func.ty(first)));
            }
            if op.def.control == Control::Return {
                self.add_edge(get_node(first), returned);
            } else if op.def.control == Control::Next {
                let flows = |&(index, _): &(usize, _)| {
                    op.def.role.returns_borrowed() || op.ownership(index) == Ownership::Consume
                };
                for (_, &operand) in op.operands.iter().enumerate().filter(flows) {
                    op.results.iter().for_each(|&result| self.add_edge(get_node(operand), get_node(result)));
                }
            }
        });
    }
}
