//! Inlines the functions on numbers that the steps of a loop over a list call, however many callers they have.
//! A call would keep those steps from being fused, having their checks hoisted, and sharing vectors.

use super::inline::Inliner;
use super::{Transforms, dead_code, rebuild};
use crate::flow::loops::is_array_data;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashSet;
use terrace_analysis::CallGraph;
use terrace_dialects::ops::{flow, list};
use terrace_dialects::{Control, Diagnostic, Effects, Func, Module, Op, Role};

pub const PASS: Pass =
    Pass::optional("inline-steps", Level::Flow, "Inlines the functions on numbers that loops over lists call.", run)
        .deciding(&["arrays"])
        .when(|strategy| !strategy.is("arrays", "scalar"));

/// The most ops in a function that is inlined at several calls, and in one that is inlined at its only call.
const MAX_OPS: usize = 200;
const MAX_SINGLE_USE_OPS: usize = 1200;

/// Whether a function only computes numbers, from numbers and from lists and records of them.
fn has_scalar_signature(func: &Func, module: &Module) -> bool {
    !func.is_global
        && module.is_trivial(func.result)
        && func.param_types().into_iter().all(|ty| is_array_data(module, ty))
        && !func.body.any(&mut |op| op.def.effects.contains(Effects::IO))
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if super::keeps_calls(module) {
        return Ok(());
    }
    let (mut inliner, mut helpers) = (Inliner::default(), FxHashSet::default());
    let calls = CallGraph::new(module);
    for name in calls.components().into_iter().flatten() {
        let calls_helper = |op: &Op| op.is(&flow::CALL) && helpers.contains(&op.symbol());
        let is_on_list = |op: &Op| {
            op.def.control == Control::Iterate || op.is_list_read() || op.is(&list::APPEND) || op.is(&list::SET)
        };
        let func = &module.funcs[&name];
        let is_on_numbers = |op: &Op| op.operands.iter().all(|&operand| module.is_trivial(func.ty(operand)));
        let is_enabled = |op: &Op| op.is_loop() && op.any(calls_helper) && (op.any(is_on_list) || is_on_numbers(op));
        // A helper of helpers becomes one itself.
        let only_calls_helpers = module.is_trivial(func.result)
            && func.body.any(&mut { calls_helper })
            && !func.body.any(&mut |op| op.def.role == Role::Call && !calls_helper(op));
        if only_calls_helpers || func.body.any(&mut { is_enabled }) {
            let mut func = rebuild::rebuild(module, func, &inliner, Transforms::ALL, cx);
            dead_code::remove(&mut func);
            module.add(func);
        }
        let max_ops = if calls.references(name) == 1 { MAX_SINGLE_USE_OPS } else { MAX_OPS };
        if module.funcs[&name].body.size() <= max_ops && has_scalar_signature(&module.funcs[&name], module) {
            helpers.insert(name);
            inliner.finish_at_any_weight(&module.funcs[&name]);
        }
    }
    crate::edit::remove_unreachable_functions(module);
    Ok(())
}
