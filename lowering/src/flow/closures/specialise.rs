//! Copies a higher-order function for each of its uses, so that the lambdas passed at one
//! use do not join the sets of another. A recursive group is copied whole.
//!
//! Guarantees that the module grows by a bounded factor. Past that, uses share the original.

use crate::edit::{remove_unreachable_functions, roots, set_callee};
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;
use terrace_analysis::CallGraph;
use terrace_dialects::{Diagnostic, Func, Module, Symbol, Type, TypeKind};

pub const PASS: Pass =
    Pass::optional("specialise-closures", Level::Flow, "Copies higher-order functions for each of their uses.", run)
        .deciding(&["closures"])
        .when(|strategy| strategy.is("closures", "sets"));

/// The copies may total this many ops for each op of the module, and this many more.
const GROWTH: usize = 2;
const ALLOWANCE: usize = 5000;
/// A larger group is never copied. Choosing among lambdas is a small part of what it does.
const MAX_GROUP_OPS: usize = 1500;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let groups = CallGraph::new(module).components();
    let group_of: FxHashMap<_, _> =
        (0..).zip(&groups).flat_map(|(at, group)| group.iter().map(move |&name| (name, at))).collect();
    let mut known = FxHashMap::default();
    let mut is_higher_order = |func: &Func| {
        let mut types = func.param_types().into_iter().chain([func.result]);
        !func.is_global && types.any(|ty| *known.entry(ty).or_insert_with(|| passes_functions(module, ty)))
    };
    let originals: FxHashMap<usize, Vec<Func>> = (groups.iter().enumerate())
        .filter(|(_, group)| group.iter().all(|name| !module.funcs[name].is_global))
        .filter(|(_, group)| group.iter().any(|name| is_higher_order(&module.funcs[name])))
        .filter(|(_, group)| group.iter().map(|name| module.funcs[name].body.size()).sum::<usize>() <= MAX_GROUP_OPS)
        .map(|(at, group)| (at, group.iter().map(|name| module.funcs[name].clone()).collect()))
        .collect();
    let mut budget = ALLOWANCE + GROWTH * module.funcs.values().map(|func| func.body.size()).sum::<usize>();
    let mut claimed: FxHashSet<usize> = roots(module).iter().map(|name| group_of[name]).collect();
    // Each function to visit, with the group that it is, or is a copy of, a member of.
    let members = |group: usize| groups[group].iter().map(move |&name| (name, group));
    let mut work: VecDeque<(Symbol, usize)> =
        (0..groups.len()).filter(|it| claimed.contains(it)).flat_map(members).collect();
    while let Some((name, own_group)) = work.pop_front() {
        let mut body = std::mem::take(&mut module.funcs[&name].body);
        body.walk_mut(&mut |op| {
            let Some((callee, &group)) = op.callee().and_then(|callee| Some((callee, group_of.get(&callee)?))) else {
                return;
            };
            if claimed.insert(group) {
                return work.extend(members(group));
            }
            let Some(funcs) = originals.get(&group).filter(|_| group != own_group) else { return };
            let Some(left) = budget.checked_sub(funcs.iter().map(|func| func.body.size()).sum()) else {
                return cx.missed(
                    "specialise",
                    name,
                    op.loc,
                    format_args!("@{callee} is shared: the module has grown enough"),
                );
            };
            budget = left;
            let copies = add_copies(module, funcs);
            work.extend(funcs.iter().map(|func| (copies[&func.name], group)));
            set_callee(op, copies[&callee]);
            cx.taken("specialise", name, op.loc, format_args!("@{callee} is copied for this use"));
        });
        module.funcs[&name].body = body;
    }
    remove_unreachable_functions(module);
    Ok(())
}

/// Adds copies of a group's functions that refer to one another, and returns the name of each.
fn add_copies(module: &mut Module, funcs: &[Func]) -> FxHashMap<Symbol, Symbol> {
    let mut copies = FxHashMap::default();
    for func in funcs {
        let name = module.fresh_name(func.name.as_str());
        copies.insert(func.name, name);
        module.add(Func { name, ..func.clone() });
    }
    for copy in copies.values() {
        module.funcs[copy].body.walk_mut(&mut |op| {
            if let Some(&callee) = op.callee().and_then(|callee| copies.get(&callee)) {
                set_callee(op, callee);
            }
        });
    }
    copies
}

/// Whether `ty` holds a function, other than inside a data structure of the program's own. The lambdas
/// in such a structure tend to end up in one set anyway, which would make the copies all alike.
fn passes_functions(module: &Module, ty: Type) -> bool {
    let (mut work, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = work.pop() {
        match ty.kind() {
            TypeKind::Func(..) => return true,
            TypeKind::Named(_) if module.variants(ty).is_some_and(|variants| variants.len() > 1) => {}
            _ => work.extend(module.definition(ty).children().into_iter().filter(|&child| seen.insert(child))),
        }
    }
    false
}
