//! Splits a module in the LLVM dialect into partitions that LLVM can compile independently.
//!
//! Guarantees that the partitions depend on the module alone, and that each variable is defined in exactly one. A small
//! function is copied into each partition that calls it, so that LLVM can still inline it.

use super::MlirModule;
use super::module::context;
use melior::ir::attribute::{FlatSymbolRefAttribute, StringAttribute};
use melior::ir::operation::{
    OperationBuilder, OperationLike, OperationMutLike, OperationRef, OperationRefMut, WalkOrder, WalkResult,
};
use melior::ir::{Attribute, BlockLike, Identifier, Location, Module, Operation, Region, RegionLike};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::{Incoming, unionfind::UnionFind};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::marker::PhantomData;

/// A module of at most this many ops is small. It takes LLVM about a second, and only its kernels and out-of-line
/// helpers are split off, if they have `MIN_LEAF_OPS`. LLVM would not have inlined those.
const MAX_SMALL_OPS: usize = 20_000;
const MIN_LEAF_OPS: usize = 40;
/// A larger one is split into about this many partitions, if that leaves each with a size in the range.
const PREFERRED_PARTITION_COUNT: usize = 8;
const PARTITION_OPS: std::ops::RangeInclusive<usize> = 6_000..=24_000;
/// About the largest function that LLVM inlines at more than one call.
const MAX_COPIED_OPS: usize = 120;
/// A function is oversized if one op has more operands than this, or one block more ops. Either takes a value of hundreds
/// of scalars, over which LLVM's optimising code generator is quadratic, only to leave them all in memory.
const MAX_OPERANDS: usize = 512;
const MAX_BLOCK_OPS: usize = 4000;

/// A module that another thread may translate.
pub struct Partition<'scope> {
    pub module: MlirModule,
    /// The symbols in `module` that were internal, and that partitions now share.
    pub shared_symbols: Vec<&'static str>,
    /// Whether the program is large, and so is split at calls that LLVM might have inlined.
    pub is_of_large_program: bool,
    /// Whether its functions are too wide to optimise in linear time.
    pub is_oversized: bool,
    scope: PhantomData<&'scope ()>,
}

impl Partition<'_> {
    /// A whole module. It must stay on its thread, whose context takes no locks.
    pub(super) fn new(module: MlirModule) -> Self {
        Self { module, shared_symbols: Vec::new(), is_of_large_program: false, is_oversized: false, scope: PhantomData }
    }
}

// SAFETY: no two partitions share an op. While several exist, their context locks its own tables.
#[allow(unsafe_code)]
unsafe impl Send for Partition<'_> {}

/// A function or variable.
struct SymbolOp {
    op: OperationRefMut<'static, 'static>,
    name: &'static str,
    op_count: usize,
    is_internal: bool,
    /// Whether each partition that refers to it gets its own copy.
    is_copied: bool,
    is_never_inlined: bool,
    is_oversized: bool,
}

/// An edge leads from a function to each symbol that it refers to.
type SymbolGraph = DiGraph<SymbolOp, ()>;

impl MlirModule {
    /// Passes `compile` the module's partitions, the largest first. Without `copies_callees`, no function is copied.
    pub fn with_partitions<T>(self, copies_callees: bool, compile: impl FnOnce(Vec<Partition<'_>>) -> T) -> T {
        let graph = self.build_symbol_graph(copies_callees).unwrap_or_default();
        let is_large = graph.node_weights().map(|symbol| symbol.op_count).sum::<usize>() > MAX_SMALL_OPS;
        let Some(members) = (if is_large { Some(assign_partitions(&graph)) } else { separate_leaves(&graph) }) else {
            return compile(vec![Partition::new(self)]);
        };
        let partitions = self.split(&graph, &members, is_large);
        context().enable_multi_threading(true);
        let result = compile(partitions);
        context().enable_multi_threading(false);
        result
    }

    /// Returns `None` if the module might refer to symbols in ways that the emitter does not.
    #[allow(unsafe_code)]
    fn build_symbol_graph(&self, copies_callees: bool) -> Option<SymbolGraph> {
        let [function, global, call, address] = ["llvm.func", "llvm.mlir.global", "llvm.call", "llvm.mlir.addressof"]
            .map(|it| Identifier::new(context(), it));
        let (internal, mut graph, mut references) = (parse_linkage("internal"), SymbolGraph::new(), Vec::new());
        for op in std::iter::successors(self.0.body().first_operation(), |op| op.next_in_block()) {
            if self.1.is_some() || ![function, global].contains(&op.name()) {
                return None;
            }
            // SAFETY: the op is in this module or in one of its partitions for as long as the graph is used.
            let op = unsafe { OperationRefMut::<'static, 'static>::from_raw(op.to_raw()) };
            let (user, mut op_count) = (NodeIndex::new(graph.node_count()), 0);
            let (mut block_op_count, mut is_oversized) = (0, false);
            op.walk(WalkOrder::PreOrder, |nested| {
                op_count += 1;
                block_op_count = if nested.next_in_block().is_none() {
                    0
                } else {
                    block_op_count + usize::from(nested.operand_count() > 0)
                };
                is_oversized |= block_op_count > MAX_BLOCK_OPS || nested.operand_count() > MAX_OPERANDS;
                if nested.name() == call || nested.name() == address {
                    references.extend(get_referenced_symbol(nested).map(|name| (user, name)));
                }
                WalkResult::Advance
            });
            let has_hint = |hint: &str| op.attribute("passthrough").is_ok_and(|it| it.to_string().contains(hint));
            let is_internal = op.attribute("linkage").is_ok_and(|linkage| linkage == internal);
            let is_never_inlined = has_hint("noinline") || op.has_attribute("no_inline");
            let is_inlinable = || (op_count <= MAX_COPIED_OPS && !is_never_inlined) || has_hint("alwaysinline");
            let is_copied = match (op.name() == function, is_internal) {
                (true, true) => copies_callees && !is_oversized && is_inlinable(),
                (_, false) => op.region(0).ok()?.first_block().is_none() && !op.has_attribute("value"),
                (false, true) => false,
            };
            let name = StringAttribute::try_from(op.attribute("sym_name").ok()?).ok()?.value();
            // The PTX is made from all the kernels at once.
            (name != super::PTX_SYMBOL).then_some(())?;
            graph.add_node(SymbolOp { op, name, op_count, is_internal, is_copied, is_never_inlined, is_oversized });
        }
        let nodes: FxHashMap<_, _> = graph.node_indices().map(|node| (graph[node].name, node)).collect();
        let edges: BTreeSet<_> =
            references.iter().filter_map(|(user, name)| Some((*user, *nodes.get(&**name)?))).collect();
        edges.into_iter().for_each(|(user, symbol)| _ = graph.add_edge(user, symbol, ()));
        // LLVM inlines no cycle, and copying one would copy all that it reaches.
        for component in petgraph::algo::kosaraju_scc(&graph) {
            let is_cycle = component.len() > 1 || graph.contains_edge(component[0], component[0]);
            let is_always_inlined = |symbol: &SymbolOp| {
                symbol.op.attribute("passthrough").is_ok_and(|it| it.to_string().contains("alwaysinline"))
            };
            for node in component.into_iter().filter(|_| is_cycle) {
                graph[node].is_copied &= is_always_inlined(&graph[node]);
            }
        }
        Some(graph)
    }

    /// Moves each group of `members` to a module of its own, with copies or declarations of what it refers to.
    fn split(
        self,
        graph: &SymbolGraph,
        members: &[Vec<NodeIndex>],
        is_of_large_program: bool,
    ) -> Vec<Partition<'static>> {
        let needed: Vec<_> = members.iter().map(|members| find_dependencies(graph, members)).collect();
        let is_shared = |node: &&NodeIndex| graph[**node].is_internal && !graph[**node].is_copied;
        let shared: BTreeSet<_> = needed.iter().flatten().filter(is_shared).copied().collect();
        shared.iter().for_each(|&node| { graph[node].op }.set_attribute("linkage", parse_linkage("external")));
        let build_partition = |(members, needed): (&Vec<NodeIndex>, &BTreeSet<NodeIndex>)| {
            let mut module = Module::new(Location::unknown(context()));
            for (name, value) in self.0.as_operation().attributes() {
                module.as_operation_mut().set_attribute(name.as_string_ref().as_str().unwrap_or_default(), value);
            }
            for symbol in needed.iter().map(|&node| &graph[node]) {
                module.body().append_operation(if symbol.is_copied { (*symbol.op).clone() } else { declare(symbol) });
            }
            members.iter().for_each(|&node| _ = module.body().append_operation(detach(graph[node].op)));
            let shared_symbols = members.iter().chain(needed).filter(|node| shared.contains(node));
            let shared_symbols = shared_symbols.map(|&node| graph[node].name).collect();
            let is_oversized = graph[members[0]].is_oversized;
            Partition {
                module: MlirModule(module, None),
                shared_symbols,
                is_of_large_program,
                is_oversized,
                scope: PhantomData,
            }
        };
        members.iter().zip(&needed).map(build_partition).collect()
    }
}

fn get_referenced_symbol(op: OperationRef) -> Option<String> {
    let symbol = op.inherent_attribute("callee").or_else(|_| op.inherent_attribute("global_name")).ok()?;
    Some(FlatSymbolRefAttribute::try_from(symbol).ok()?.value().into())
}

fn parse_linkage(name: &str) -> Attribute<'static> {
    Attribute::parse(context(), &format!("#llvm.linkage<{name}>")).expect("the name is a linkage")
}

/// Two groups. The second has the outlined kernels and out-of-line helpers that call none of the program's functions in the first.
fn separate_leaves(graph: &SymbolGraph) -> Option<Vec<Vec<NodeIndex>>> {
    let is_of_program = |node: NodeIndex| graph[node].name.starts_with("fn.");
    let is_leaf = |node: NodeIndex| {
        let is_helper = graph[node].is_never_inlined && !is_of_program(node);
        graph[node].is_internal && (is_helper || super::array::is_outlined_name(graph[node].name))
    };
    let is_separable = |node: &NodeIndex| {
        let is_available = |it: NodeIndex| is_leaf(it) || graph[it].is_copied || !is_of_program(it);
        is_leaf(*node) && find_dependencies(graph, &[*node]).into_iter().all(is_available)
    };
    let (leaves, others): (Vec<_>, _) = graph.node_indices().filter(|&it| !graph[it].is_copied).partition(is_separable);
    let leaf_size: usize = leaves.iter().map(|&node| graph[node].op_count).sum();
    let is_ordinary = graph.node_weights().all(|symbol| !symbol.is_oversized);
    (leaf_size >= MIN_LEAF_OPS && is_ordinary).then(|| vec![others, leaves])
}

/// Groups the symbols that are not copied, and sorts the groups by descending size.
fn assign_partitions(graph: &SymbolGraph) -> Vec<Vec<NodeIndex>> {
    let total_size: usize = graph.node_weights().map(|symbol| symbol.op_count).sum();
    let size_limit = (total_size / PREFERRED_PARTITION_COUNT).clamp(*PARTITION_OPS.start(), *PARTITION_OPS.end());
    let callees_first = petgraph::algo::kosaraju_scc(graph).concat();
    let placed = Vec::from_iter(callees_first.into_iter().filter(|&node| !graph[node].is_copied));
    // LLVM inlines a much larger function if it has only one caller, so the two form a cluster.
    let mut clusters = UnionFind::<usize>::new(graph.node_count());
    let mut sizes: Vec<_> = graph.node_weights().map(|symbol| symbol.op_count).collect();
    for &callee in &placed {
        let callers = Vec::from_iter(graph.neighbors_directed(callee, Incoming).filter(|&caller| caller != callee));
        let [caller] = callers[..] else { continue };
        let [first, second] = [caller, callee].map(|node| clusters.find_mut(node.index()));
        let size = sizes[first] + sizes[second];
        if size <= size_limit
            && !graph[caller].is_oversized
            && !graph[callee].is_oversized
            && clusters.union(first, second)
        {
            sizes[clusters.find_mut(first)] = size;
        }
    }
    let (mut partitions, mut partition_indices) = (Vec::<(usize, Vec<NodeIndex>)>::new(), FxHashMap::default());
    for node in placed {
        let cluster = clusters.find_mut(node.index());
        let index = *partition_indices.entry(cluster).or_insert_with(|| {
            let has_room = |(size, members): &(usize, Vec<NodeIndex>)| {
                size + sizes[cluster] <= size_limit && graph[members[0]].is_oversized == graph[node].is_oversized
            };
            if !partitions.last().is_some_and(has_room) {
                partitions.push(Default::default());
            }
            let index = partitions.len() - 1;
            partitions[index].0 += sizes[cluster];
            index
        });
        partitions[index].1.push(node);
    }
    partitions.sort_by_key(|(size, _)| std::cmp::Reverse(*size));
    partitions.into_iter().map(|(_, members)| members).collect()
}

/// The other symbols that `members` refer to, directly or through copied functions.
fn find_dependencies(graph: &SymbolGraph, members: &[NodeIndex]) -> BTreeSet<NodeIndex> {
    let (mut visited, mut worklist) = (BTreeSet::from_iter(members.iter().copied()), members.to_vec());
    while let Some(node) = worklist.pop() {
        worklist.extend(graph.neighbors(node).filter(|&symbol| visited.insert(symbol) && graph[symbol].is_copied));
    }
    members.iter().for_each(|member| _ = visited.remove(member));
    visited
}

fn declare(symbol: &SymbolOp) -> Operation<'static> {
    let is_initializer = |name: &Identifier| name.as_string_ref().as_str() == Ok("value");
    let attributes: Vec<_> = symbol.op.attributes().filter(|(name, _)| !is_initializer(name)).collect();
    let op_name = symbol.op.name();
    OperationBuilder::new(op_name.as_string_ref().as_str().unwrap_or_default(), Location::unknown(context()))
        .add_attributes(&attributes)
        .add_regions([Region::new()])
        .build()
        .expect("a symbol has no results")
}

#[allow(unsafe_code)]
fn detach(mut op: OperationRefMut<'static, '_>) -> Operation<'static> {
    op.remove_from_parent();
    // SAFETY: the op now has no other owner.
    unsafe { Operation::from_raw(op.to_raw()) }
}
