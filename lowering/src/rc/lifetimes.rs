//! Keeps a shared tree alive while it is only being read, so that its subtrees are borrowed rather than retained.
//!
//! Adding an `rc.keep` only delays a release, and so is always sound. It is added only where nothing reached through the
//! tree can be updated in place or reused, and where the code that runs meanwhile builds no such tree, so that memory
//! cannot pile up. A tail call that may recur gets none, and stays a tail call.

use crate::edit::for_each_func;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::dataflow::{Lattice, Solution, solve};
use terrace_analysis::{Analyses, CallGraph, ModuleAnalysis, TypeSet, UniquenessDemand, tail_call};
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Diagnostic, Func, Module, Op, Role, Symbol, Value};

pub const PASS: Pass =
    Pass::optional("extend-lifetimes", Level::Rc, "Keeps a shared tree alive while its subtrees are read.", run)
        .deciding(&["ownership"])
        .when(|strategy| strategy.is("ownership", "lifetimes"));

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if module.cells.is_empty() {
        return Ok(());
    }
    let (demand, components) = (UniquenessDemand::compute(module), CallGraph::new(module).components());
    let (shared_types, built_types) =
        (find_shared_types(module, &demand), find_built_types(module, &components, &demand));
    let component_indices: FxHashMap<_, _> =
        components.iter().enumerate().flat_map(|(index, names)| names.iter().map(move |&name| (name, index))).collect();
    for_each_func(module, |func, module| {
        let is_read_only = |value: Value, reader: Symbol| {
            let ty = func.ty(value);
            module.cells.contains_key(&ty)
                && !demand.get_own_set(ty).intersection(shared_types).is_empty()
                && demand.of_value(func.name, value).is_empty()
                && demand.get_contents(ty).intersection(*built_types.get(reader)).is_empty()
        };
        let tail_calls = func.body.blocks().into_iter().filter_map(|block| Some(&block.ops[tail_call(block)?.0]));
        let may_recur = |call: &&Op| component_indices[&call.symbol()] == component_indices[&func.name];
        let recursive_tail_calls: FxHashSet<_> = tail_calls.filter(may_recur).map(Op::id).collect();
        let (analyses, mut kept_roots) = (Analyses::new(func), FxHashMap::<_, Vec<_>>::default());
        func.body.walk(&mut |op| {
            let reader = match op.def.role {
                Role::Call if !recursive_tail_calls.contains(&op.id()) => op.symbol(),
                Role::Project => func.name,
                _ => return,
            };
            for &operand in op.operands.iter().filter(|&&operand| is_read_only(operand, reader)) {
                let ancestors = analyses.projections().ancestors(operand);
                let root = ancestors.take_while(|&ancestor| is_read_only(ancestor, reader)).last();
                let root = root.or((op.def.role == Role::Call).then_some(operand));
                if let Some(root) =
                    root.filter(|&root| !analyses.liveness().is_live_after(analyses.flow().point(op), root))
                {
                    kept_roots.entry(op.id()).or_default().push(root);
                }
            }
        });
        let name = func.name;
        func.rewrite(|b, op| {
            let roots = kept_roots.remove(&op.id()).unwrap_or_default();
            if op.def.role == Role::Call && !roots.is_empty() {
                cx.taken("borrow", name, op.loc, "a shared argument that is only read is released after the call");
            }
            b.push(op);
            roots.into_iter().for_each(|root| b.push(Op::new(&rc::KEEP, [root])));
        });
    });
    Ok(())
}

/// The types that some op stores in its result while the operand that holds them stays live. A tree of any other type
/// is probably unique, and is freed faster as it is read.
fn find_shared_types(module: &Module, demand: &UniquenessDemand) -> TypeSet {
    let mut shared_types = TypeSet::default();
    for func in module.funcs.values() {
        let analyses = Analyses::new(func);
        func.body.walk(&mut |op| {
            for &operand in op.operands.iter().filter(|_| matches!(op.def.role, Role::Call | Role::Construct)) {
                let [inner, outer] = [operand, op.result()].map(|value| demand.get_contents(func.ty(value)));
                let (stored, mut joined) = (inner.intersection(outer), shared_types);
                if joined.join(stored) && analyses.liveness().is_live_after(analyses.flow().point(op), operand) {
                    shared_types = joined;
                }
            }
        });
    }
    shared_types
}

/// The recursive unions whose cells each function, with all that it calls, may allocate or reuse.
fn find_built_types(
    module: &Module,
    components: &[Vec<Symbol>],
    demand: &UniquenessDemand,
) -> Solution<Symbol, TypeSet> {
    solve(components.concat(), |name, facts| {
        let func = &module.funcs[&name];
        let mut built_types = find_reusable_types(func, module, demand);
        func.body.walk(&mut |op| {
            built_types.join(match op.def.role {
                Role::Call => *facts.get(op.symbol()),
                _ if op.is(&rc::ALLOC) => demand.get_own_set(func.ty(op.result())),
                _ if op.is(&flow::APPLY) => TypeSet::ALL,
                _ => TypeSet::default(),
            });
        });
        built_types
    })
}

/// The types of the cells that `func` loads, and whose size it allocates for another type. One that it also stores in a
/// value is left out: a syntax tree that goes into closures is hardly ever unique.
fn find_reusable_types(func: &Func, module: &Module, demand: &UniquenessDemand) -> TypeSet {
    let (mut allocated_sizes, mut stored_types) = (FxHashSet::default(), FxHashSet::default());
    func.body.walk(&mut |op| {
        allocated_sizes.extend(op.is(&rc::ALLOC).then(|| module.cell_size(func.ty(op.result()), op.variant())));
        stored_types.extend(op.operands.iter().filter(|_| op.def.role == Role::Construct).map(|&it| func.ty(it)));
    });
    let mut reusable_types = TypeSet::default();
    func.body.walk(&mut |op| {
        let loaded_type = op.is(&rc::LOAD).then(|| func.ty(op.operands[0])).filter(|ty| !stored_types.contains(ty));
        if let Some(ty) = loaded_type.filter(|&ty| allocated_sizes.contains(&module.cell_size(ty, op.variant()))) {
            reusable_types.join(demand.get_own_set(ty));
        }
    });
    reusable_types
}
