//! Bounds how much LLVM's inliners can grow one caller. LLVM decides call by call, so a function with a thousand string
//! concatenations would get a thousand copies of the fast path.

use super::iterate_instructions;
use indexmap::IndexMap;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::module::Module;
use inkwell::values::{CallSiteValue, FunctionValue, Operand};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most instructions that the further copies of one callee may add to one caller: at calls in loops, and at others.
const MAX_GROWTH_IN_LOOPS: usize = 2000;
const MAX_GROWTH: usize = 400;
/// The same for a callee that is `alwaysinline`, such as a change of a reference count.
const MAX_FORCED_GROWTH: usize = 2000;
/// Callees of more than `MAX_SMALL_SIZE` instructions may bring a caller up to this size. LLVM inlines one of up to 3,000
/// if it has no other caller.
const MAX_CALLER_SIZE: usize = 6000;
const MAX_SMALL_SIZE: usize = 400;
/// LLVM seldom inlines a larger function at several calls.
const MAX_COPIED_SIZE: usize = 120;
/// A callee of at most this many instructions is hardly larger than a call.
const MAX_TRIVIAL_SIZE: usize = 8;

/// The calls that one of LLVM's inliners decides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inliner {
    Always,
    CostBased,
}

/// Marks as `noinline` the calls to each callee that one caller repeats too often, or has no room for.
pub(super) fn limit_inlining(module: &Module, inliner: Inliner) {
    let [no_inline, always_inline] = ["noinline", "alwaysinline"].map(Attribute::get_named_enum_kind_id);
    let has_attribute = |it: FunctionValue, kind| it.get_enum_attribute(AttributeLoc::Function, kind).is_some();
    let is_candidate = |callee: FunctionValue| {
        callee.count_basic_blocks() > 0
            && !has_attribute(callee, no_inline)
            && has_attribute(callee, always_inline) == (inliner == Inliner::Always)
    };
    let barrier = module.get_context().create_enum_attribute(no_inline, 0);
    let functions = Vec::from_iter(module.get_functions());
    let collect_callees = |caller| Vec::from_iter(iterate_instructions(caller).filter_map(find_call).map(|it| it.0));
    // These include the callees that are expected to be inlined.
    let mut sizes = FxHashMap::<FunctionValue, usize>::default();
    for caller in find_components(&functions, collect_callees).concat() {
        let (loop_blocks, mut size) = (find_loop_blocks(caller), 0);
        let mut calls_by_callee = IndexMap::<_, Vec<_>>::new();
        for block in caller.get_basic_block_iter() {
            size += block.get_instructions().count();
            let calls = block.get_instructions().filter_map(find_call).filter(|&(callee, _)| is_candidate(callee));
            calls.for_each(|(it, call)| {
                calls_by_callee.entry((it, loop_blocks.contains(&block))).or_default().push(call)
            });
        }
        for ((callee, is_in_loop), calls) in calls_by_callee {
            let callee_size = *sizes.entry(callee).or_insert_with(|| iterate_instructions(callee).count());
            let max_growth = match inliner {
                Inliner::Always => MAX_FORCED_GROWTH * if is_in_loop { 4 } else { 1 },
                Inliner::CostBased if is_in_loop => MAX_GROWTH_IN_LOOPS,
                Inliner::CostBased => MAX_GROWTH,
            };
            let is_repeated = callee_size > MAX_TRIVIAL_SIZE && callee_size * (calls.len() - 1) > max_growth;
            let is_too_large =
                inliner == Inliner::CostBased && callee_size > MAX_SMALL_SIZE && size + callee_size > MAX_CALLER_SIZE;
            if is_repeated || is_too_large {
                calls.iter().for_each(|call| call.add_attribute(AttributeLoc::Function, barrier));
            } else if callee_size <= MAX_COPIED_SIZE || calls.len() == 1 {
                size += callee_size * calls.len();
            }
        }
        sizes.insert(caller, size);
    }
}

fn find_call(instruction: inkwell::values::InstructionValue<'_>) -> Option<(FunctionValue<'_>, CallSiteValue<'_>)> {
    let call = CallSiteValue::try_from(instruction).ok()?;
    Some((call.get_called_fn_value()?, call))
}

fn find_loop_blocks(function: FunctionValue<'_>) -> FxHashSet<BasicBlock<'_>> {
    fn collect_successors(block: BasicBlock<'_>) -> Vec<BasicBlock<'_>> {
        block
            .get_terminator()
            .into_iter()
            .flat_map(|end| end.get_operands().flatten())
            .filter_map(Operand::block)
            .collect()
    }
    let components = find_components(&function.get_basic_blocks(), collect_successors);
    components.into_iter().filter(|component| component.len() > 1).flatten().collect()
}

/// The strongly connected components of a graph, each after those that it reaches.
fn find_components<T: Copy + Eq + std::hash::Hash>(nodes: &[T], get_successors: impl Fn(T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut graph = DiGraph::<T, ()>::new();
    let indices: FxHashMap<T, NodeIndex> = nodes.iter().map(|&node| (node, graph.add_node(node))).collect();
    for &node in nodes {
        get_successors(node).iter().for_each(|successor| _ = graph.add_edge(indices[&node], indices[successor], ()));
    }
    kosaraju_scc(&graph).into_iter().map(|component| component.into_iter().map(|it| graph[it]).collect()).collect()
}
