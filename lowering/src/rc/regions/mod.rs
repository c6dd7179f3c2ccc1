//! Frees in bulk what cannot outlive a call, and not at all what cannot outlive the program.
//!
//! Both need the last reader of a value to borrow it, where it would otherwise free it cell by cell.
//! So one pass, before borrowing is inferred, keeps such values alive past their reader. The other,
//! on placed counts, turns each release that follows into a cheaper one if it can prove that safe.
//! Guarantees that peak memory does not rise, apart from what straight-line code allocates at the end.

mod arena_allocation;
mod exit_releases;
mod heap_effects;

use crate::edit::for_each_func;
use crate::{Context, Level, Pass, Strategy};
use heap_effects::HeapEffects;
use rustc_hash::FxHashMap;
use terrace_dialects::ops::rc;
use terrace_dialects::{Diagnostic, Loc, Module, Op, OpId, Role, Value};

fn is_enabled(strategy: &Strategy) -> bool {
    strategy.is("regions", "on")
}

pub const PLAN: Pass = Pass::optional(
    "plan-regions",
    Level::Rc,
    "Keeps alive past their last reader the values that can go in bulk.",
    plan,
)
.deciding(&["regions"])
.when(is_enabled);

pub const PLACE: Pass =
    Pass::optional("place-regions", Level::Rc, "Frees as one arena what a call built, and nothing at exit.", place)
        .deciding(&["regions"])
        .when(is_enabled);

fn plan(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !cx.strategy.is("ownership", "borrow") && !cx.strategy.is("ownership", "lifetimes") {
        let reason = "without per-call borrowing no call borrows an argument because it is kept alive, so only the last releases are skipped";
        cx.missed("region", Module::ENTRY.into(), Loc::UNKNOWN, reason);
        return Ok(());
    }
    let (layouts, has_pool) = (cx.layouts(module), cx.strategy.is("allocator", "pool"));
    let has_pool = has_pool && module.interface.imports.is_empty();
    let heap_effects = HeapEffects::new(module, &layouts);
    let find_final_ops = exit_releases::find_final_ops(module, &heap_effects);
    for_each_func(module, |func, _| {
        let mut kept: FxHashMap<OpId, Vec<Value>> =
            if has_pool { arena_allocation::readers(func, &heap_effects) } else { Default::default() };
        func.body.walk(&mut |op| {
            if find_final_ops.contains(&op.id()) && heap_effects.is_read_only(func, op) {
                kept.insert(
                    op.id(),
                    op.operands.iter().copied().filter(|&it| layouts.is_refcounted(func.ty(it))).collect(),
                );
            }
        });
        func.rewrite(|b, op| {
            let values = kept.remove(&op.id()).filter(|_| op.def.role == Role::Call);
            b.push(op);
            values.into_iter().flatten().for_each(|value| b.push(Op::new(&rc::KEEP, [value])));
        });
    });
    Ok(())
}

fn place(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let layouts = cx.layouts(module);
    let heap_effects = HeapEffects::new(module, &layouts);
    let find_final_ops = exit_releases::find_final_ops(module, &heap_effects);
    for func in module.funcs.values_mut() {
        let name = func.name;
        func.rewrite(|b, mut op| {
            if op.is(&rc::DEC) && find_final_ops.contains(&op.id()) {
                cx.taken("region", name, op.loc, "the program is about to end, so this need not be freed");
                op.def = &rc::ABANDON;
            }
            if !op.is(&rc::KEEP) {
                b.push(op);
            }
        });
    }
    if !module.interface.imports.is_empty() {
        cx.missed("region", Module::ENTRY.into(), Loc::UNKNOWN, "an imported function could keep what a call builds");
    } else if cx.strategy.is("allocator", "pool") {
        arena_allocation::place(module, &heap_effects, cx);
    } else {
        cx.missed("region", Module::ENTRY.into(), Loc::UNKNOWN, "freeing in bulk needs `allocator=pool`");
    }
    Ok(())
}
