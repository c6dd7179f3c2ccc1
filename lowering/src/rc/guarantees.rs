//! Checks the annotations `in_place` and `constant_stack` against the code that a function and its callees have become.
//!
//! Assumes placed reference counts, reuse and tail loops. Both checks are conservative, and ignore paths that can only crash.
//! `in_place` holds if no op allocates unconditionally, and no type that an op copies when shared is reachable from a type
//! that an op shares. `constant_stack` holds if no call is recursive.

use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::{CallGraph, FlowGraph, Layouts};
use terrace_dialects::annotations::{CONSTANT_STACK, IN_PLACE};
use terrace_dialects::ops::{flow, list, rc};
use terrace_dialects::{Diagnostic, Effects, Func, Module, Op, Ownership, Pattern, Role, Symbol, Traits, Type};

pub const PASS: Pass =
    Pass::optional("check-guarantees", Level::Rc, "Checks the annotations `in_place` and `constant_stack`.", run)
        .read_only();

/// An op that breaks a guarantee, the reason, and the op that the reason refers to.
type Violation<'m> = (&'m Op, String, Option<&'m Op>);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.analyses.preserve();
    let guarantees = module.funcs.values().flat_map(|func| [(func, &IN_PLACE), (func, &CONSTANT_STACK)]);
    let guarantees: Vec<_> = guarantees.filter(|(func, guarantee)| func.dictionary.contains(guarantee)).collect();
    if guarantees.is_empty() {
        return Ok(());
    }
    let live_ops: FxHashMap<_, _> = module.funcs.values().map(|func| (func.name, collect_live_ops(func))).collect();
    let calls =
        CallGraph::with_edges(module, |func| live_ops[&func.name].iter().filter_map(|op| find_callee(op)).collect());
    let components =
        (0..).zip(calls.components()).flat_map(|(index, names)| names.into_iter().map(move |it| (it, index)));
    let (components, layouts): (FxHashMap<Symbol, usize>, _) = (components.collect(), cx.layouts(module));
    for (func, guarantee) in guarantees {
        let reachable = calls.reachable([func.name]).into_iter().rev().map(|name| &module.funcs[&name]);
        let ops: Vec<_> = reachable.flat_map(|func| live_ops[&func.name].iter().map(move |&op| (func, op))).collect();
        let indirect_call = ops.iter().find(|(_, op)| op.is(&flow::APPLY));
        let violation = match indirect_call {
            Some(&(_, op)) => Some((op, "this calls an unknown function through a code pointer".into(), None)),
            None if guarantee == &IN_PLACE => find_allocation(&ops, module, &layouts),
            None => find_recursion(&ops, &components),
        };
        if let Some((op, reason, cause)) = violation {
            let error = Diagnostic::error(op.loc, format!("@{} is not `{}`: {reason}", func.name, guarantee.name));
            let error = cause.into_iter().fold(error, |error, cause| error.with_label(cause.loc, "shared here"));
            let strategy = cx.strategy.describe(&cx.toolkit.axes);
            let help = format!("the strategy is `{strategy}`; `--disable-pass check-guarantees` skips this check");
            return Err(error.with_label(func.loc, "the guarantee is declared here").with_help(help));
        }
    }
    Ok(())
}

/// The ops of `func` that are not on a path that can only crash.
fn collect_live_ops(func: &Func) -> Vec<&Op> {
    let (flow, mut ops) = (FlowGraph::new(func), Vec::new());
    func.body.walk(&mut |op| ops.extend((!flow.only_crashes(flow.point(op).node)).then_some(op)));
    ops
}

fn find_callee(op: &Op) -> Option<Symbol> {
    op.callee().filter(|_| op.def.role == Role::Call)
}

fn find_recursion<'m>(ops: &[(&Func, &'m Op)], components: &FxHashMap<Symbol, usize>) -> Option<Violation<'m>> {
    ops.iter().find_map(|&(func, op)| {
        let callee = find_callee(op).filter(|callee| components[callee] == components[&func.name])?;
        Some((op, format!("this recursive call of @{callee} has not become a loop"), None))
    })
}

fn find_allocation<'m>(ops: &[(&Func, &'m Op)], module: &Module, layouts: &Layouts) -> Option<Violation<'m>> {
    let (mut shared_types, mut conditional_copies) = (FxHashMap::default(), Vec::new());
    for &(func, op) in ops.iter().filter(|(_, op)| op.regions.is_empty() && op.def.role != Role::Call) {
        let effects = op.def.refine_effects.map_or(op.def.effects, |refine| refine(module, &func.locals, op));
        let has_reference = op.results.iter().any(|&result| layouts.is_refcounted(func.ty(result)));
        if effects.contains(Effects::ALLOCATES) && has_reference && !op.def.role.returns_borrowed() {
            if op.def.role == Role::Destructure || op.is(&rc::UNIQUE) {
                conditional_copies.push((op, func.ty(op.operands[0])));
            } else if op.is(&rc::ALLOC) {
                return Some((op, "this allocates a cell, and no released cell is reused for it".into(), None));
            } else if !reuses_storage(op) {
                return Some((op, format!("`{}` may allocate", op.def.name), None));
            }
        }
        let is_retained = |&index: &usize| op.ownership(index) == Ownership::Retain && op.def.role != Role::Destructure;
        let retained = (0..op.operands.len()).filter(is_retained).map(|index| op.operands[index]);
        let is_immediate = |variant| module.cell_size(func.ty(op.result()), variant).is_none();
        let is_static = op.is(&flow::LITERAL)
            && !matches!(op.literal(), Pattern::Tag(variant, payload) if payload.is_empty() && is_immediate(*variant));
        let is_empty_list = op.is(&list::OF);
        for value in retained.chain((is_static || is_empty_list).then(|| op.result())) {
            mark_shared(module, func.ty(value), op, &mut shared_types);
        }
    }
    conditional_copies.into_iter().find_map(|(op, ty)| {
        Some((op, format!("this allocates if its {ty} is shared, and it may be"), Some(*shared_types.get(&ty)?)))
    })
}

/// Whether `op` returns storage that it was given, although it declares that it may allocate.
fn reuses_storage(op: &Op) -> bool {
    op.is(&rc::REUSE) || op.is(&list::SLICE) || (op.has(Traits::UPDATES_LIST) && !op.is(&rc::RESERVE))
}

/// Taking a shared value apart retains its fields, so all that `ty` holds may be shared too.
fn mark_shared<'m>(module: &Module, ty: Type, cause: &'m Op, shared_types: &mut FxHashMap<Type, &'m Op>) {
    let mut worklist = vec![ty];
    while let Some(ty) = worklist.pop() {
        if let std::collections::hash_map::Entry::Vacant(entry) = shared_types.entry(ty) {
            entry.insert(cause);
            worklist.extend(module.definition(ty).children());
        }
    }
}
