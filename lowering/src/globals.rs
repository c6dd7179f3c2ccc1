//! Keeps the order in which globals are initialised independent of optimisation.
//!
//! Globals are initialised in module order, except that reading one initialises it on demand. A read that can do so
//! has the effects of the initialiser, so it becomes a `force`, which no pass removes or moves. Guarantees that every
//! remaining `read` runs after its global has been initialised. A pass can add edges to the call graph, as closure
//! conversion does, so the pass manager restores this before each one.

use rustc_hash::FxHashSet;
use terrace_dialects::interpret::Semantics;
use terrace_dialects::ops::{flow, hl};
use terrace_dialects::{Control, Effects, Module, Op};

/// Whether `op` itself can run the host's code, which may call any export. The program's own callees are visited.
fn may_call_host(op: &Op) -> bool {
    let calls_program = op.callee().is_some() || matches!(op.def.semantics, Semantics::Apply);
    op.def.effects.contains(Effects::IO) && op.def.control == Control::Next && !calls_program
}

pub(crate) fn force_early_reads(module: &mut Module) {
    let globals: Vec<_> = module.funcs.values().filter(|func| func.is_global).map(|func| func.name).collect();
    let mut uninitialized: FxHashSet<_> = globals.iter().copied().collect();
    let (mut visited, mut exports) = (FxHashSet::default(), Vec::from_iter(module.interface.exports.keys().copied()));
    for global in globals {
        // A function is visited for the first global that reaches it, when the most globals are uninitialised.
        let mut worklist = vec![global];
        while let Some(name) = worklist.pop() {
            let Some(func) = module.funcs.get_mut(&name).filter(|_| visited.insert(name)) else { continue };
            func.body.walk_mut(&mut |op: &mut Op| {
                worklist.extend(op.callee());
                if may_call_host(op) {
                    worklist.append(&mut exports);
                } else if (op.is(&hl::READ) || op.is(&flow::READ)) && uninitialized.contains(&op.symbol()) {
                    op.def = if op.is(&hl::READ) { &hl::FORCE } else { &flow::FORCE };
                }
            });
        }
        uninitialized.remove(&global);
    }
}
