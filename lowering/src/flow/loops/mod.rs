//! Gives loops one form, however they were written, so that the later passes need to recognise only that.
//!
//! The form is a loop that tests its index first, adds one to it on its only back edge, and carries only the numbers and
//! lists that change. Guarantees that effects and crashes keep their order.

mod control;
mod induction;
mod maps;
mod params;
mod records;
mod recursion;
mod reserve;
mod strides;

pub use maps::PASS as RAISE_MAPS;
pub use recursion::{PASS as CONVERT_RECURSION, is_array_data};
pub use reserve::PASS as RESERVE_APPENDS;

use super::simplify::tidy_func;
use crate::edit::{for_each_func, is_small};
use crate::{Context, Level, Pass, Strategy};
use rustc_hash::FxHashSet;
use terrace_analysis::DefUse;
use terrace_dialects::ops::{flow, list};
use terrace_dialects::{Builder, Control, Diagnostic, Func, Module, Op, Symbol, Value};

pub const CANONICALIZE: Pass = Pass::optional(
    "canonicalize-loops",
    Level::Flow,
    "Gives loops an index that rises by one, one back edge, and no carried value that is dead, invariant or derived.",
    run,
)
.deciding(&["arrays"])
.when(is_enabled);

/// Each round can expose work in the next enclosing loop.
const MAX_ROUNDS: usize = 6;

fn is_enabled(strategy: &Strategy) -> bool {
    !strategy.is("arrays", "scalar")
}

/// What a rewrite of one loop can use. The builder's insertion point is the loop's preheader.
struct LoopRewriter<'a> {
    b: &'a mut Builder,
    module: &'a Module,
    defs: &'a mut DefUse,
    /// The ops to put after the loop.
    epilogue: Vec<Op>,
}

/// Changes a loop, and returns whether it did.
type Rewrite = fn(&mut LoopRewriter, &mut Op) -> bool;

/// Each rewrite, with whether the function has to be simplified after it.
const REWRITES: &[(Rewrite, bool)] = &[
    (control::flatten_exit_tests, false),
    (params::remove_invariant_params, true),
    (params::remove_dead_params, true),
    (control::hoist_header, false),
    (records::split_record_params, true),
    (induction::replace_done_flag, true),
    (strides::count_stepped_range, true),
    (strides::move_offset_to_limit, true),
    (induction::replace_equality_test, false),
    (control::merge_latches, true),
    (control::merge_appends, false),
    (strides::normalize_step, true),
    (induction::derive_secondary_variables, true),
    (params::remove_invariant_results, true),
];

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let has_loop = |func: &&Func| func.body.any(&mut |op| op.is(&flow::LOOP));
    let mut pending: FxHashSet<Symbol> = module.funcs.values().filter(has_loop).map(|func| func.name).collect();
    for _ in 0..MAX_ROUNDS {
        if pending.is_empty() {
            break;
        }
        let mut changed = Vec::new();
        for_each_func(module, |func, module| {
            changed.extend((pending.contains(&func.name) && canonicalize(func, module)).then_some(func.name));
        });
        changed.iter().for_each(|&name| tidy_func(module, name, cx));
        pending = changed.into_iter().collect();
    }
    Ok(())
}

/// Returns whether the function has to be simplified.
fn canonicalize(func: &mut Func, module: &Module) -> bool {
    let (mut defs, mut needs_simplifying) = (DefUse::new(&func.body), false);
    func.rewrite(|b, mut op| {
        if !op.is(&flow::LOOP) || !is_small(&op) {
            return b.push(op);
        }
        let preheader_start = b.ops().len();
        let mut rewriter = LoopRewriter { b, module, defs: &mut defs, epilogue: Vec::new() };
        for &(rewrite, is_structural) in REWRITES {
            if rewrite(&mut rewriter, &mut op) {
                needs_simplifying |= is_structural;
                let LoopRewriter { b, defs, epilogue, .. } = &mut rewriter;
                b.ops()[preheader_start..].iter().chain(&*epilogue).for_each(|op| defs.insert(op));
                op.walk_nested(&mut |op| defs.insert(op));
            }
        }
        let epilogue = rewriter.epilogue;
        b.push(op);
        b.ops().extend(epilogue);
    });
    needs_simplifying
}

fn is_list_access(op: &Op) -> bool {
    op.is_list_read() || op.is(&list::APPEND) || op.is(&list::SET)
}

fn find_param(loop_op: &Op, value: Value) -> Option<usize> {
    loop_op.regions[0].params.iter().position(|&param| param == value)
}

/// Removes a parameter and what each back edge passes for it. Returns the parameter and its initial value.
fn remove_param(loop_op: &mut Op, param_index: usize) -> (Value, Value) {
    let label = loop_op.label();
    loop_op.regions[0].walk_mut(&mut |op| {
        if op.def.control == Control::Continue && op.label() == label {
            op.operands.remove(param_index);
        }
    });
    (loop_op.regions[0].params.remove(param_index), loop_op.operands.remove(param_index))
}

/// Inserts the ops that `fill` adds at an index of the loop's body.
fn insert_ops(b: &mut Builder, loop_op: &mut Op, op_index: usize, fill: impl FnOnce(&mut Builder)) {
    loop_op.regions[0].ops.splice(op_index..op_index, b.block([], fill).ops);
}
