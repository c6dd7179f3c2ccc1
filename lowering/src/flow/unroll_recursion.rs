//! Spares a small recursive function most of its calls. Its body is inlined once into each of its
//! own calls, and each call that remains first tests for the base cases, which do not recur.
//!
//! Calls in tail position, as they are or under constructors, are left to become loops. Guarantees
//! that no effect is repeated: only ops that read come before a base case, and the call redoes those.

use super::tail_position::expose;
use crate::edit::{call, for_each_func};
use crate::transforms::inline_call::inline_call;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashSet;
use terrace_analysis::tail_call;
use terrace_dialects::ops::flow;
use terrace_dialects::{Block, Control, Diagnostic, Func, Module, Op, OpId, Role};

pub const PASS: Pass =
    Pass::optional("unroll-recursion", Level::Flow, "Inlines small recursive functions into themselves.", run);

/// The ops that inlining may add to one function, and those that one base case, with its test, may have.
const MAX_GROWTH: usize = 160;
const MAX_BASE_CASE: usize = 12;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for_each_func(module, |func, _| {
        expose(func);
        let calls = inner_calls(func);
        // Beside a loop, a call costs little, and the loop passes would multiply each copy.
        if calls.is_empty() || func.find_inlining_barrier().is_some() || func.body.any(&mut |op| op.is_loop()) {
            return;
        }
        let original = func.clone();
        if calls.len() * original.body.size() <= MAX_GROWTH {
            cx.taken("inline", func.name, func.loc, "it is inlined once into its own calls");
            inline(func, &calls, &original);
        }
        let calls = inner_calls(func);
        if let Some(base_cases) = base_cases(original).filter(|it| calls.len() * it.body.size() <= 2 * MAX_GROWTH) {
            cx.taken("inline", func.name, func.loc, "its base cases are tested before each of its own calls");
            inline(func, &calls, &base_cases);
        }
    });
    Ok(())
}

/// The function's calls to itself that will not become jumps.
fn inner_calls(func: &Func) -> FxHashSet<OpId> {
    let mut calls = FxHashSet::default();
    for block in func.body.blocks() {
        let tail = tail_call(block).map(|(at, _)| block.ops[at].id());
        let own = block.ops.iter().filter(|op| op.def.role == Role::Call && op.symbol() == func.name);
        calls.extend(own.map(Op::id).filter(|&id| Some(id) != tail));
    }
    calls
}

fn inline(func: &mut Func, calls: &FxHashSet<OpId>, callee: &Func) {
    func.rewrite(|b, op| {
        // The call that `base_cases` adds stands for the one being replaced.
        let call_loc = op.loc;
        let relocate = |loc| if loc == callee.loc { call_loc } else { loc };
        if calls.contains(&op.id()) { inline_call(b, op, callee, relocate) } else { b.push(op) }
    });
}

/// A function that does what `func` does, by itself in the small cases of its first branch and by calling it in the others.
fn base_cases(mut func: Func) -> Option<Func> {
    let only_reads = |op: &Op| op.only_reads_operands();
    let can_repeat = |op: &Op| op.def.control == Control::Next && op.def.effects.is_repeatable() && only_reads(op);
    let at = func.body.ops.iter().position(|op| !can_repeat(op))?;
    let mut ops = std::mem::take(&mut func.body.ops);
    ops.truncate(at + 1);
    let branch = ops.last_mut().filter(|op| op.def.control == Control::Branch && op.results.is_empty())?;
    let is_base_case = |block: &Block| {
        let is_heavy =
            |op: &Op| op.callee() == Some(func.name) || matches!(op.def.control, Control::Loop | Control::Break);
        block.terminator().def.control == Control::Return
            && block.size() <= MAX_BASE_CASE
            && !block.any(&mut |op| is_heavy(op))
    };
    if !branch.regions.iter().any(is_base_case) {
        return None;
    }
    for region in branch.regions.iter_mut().filter(|region| !is_base_case(region)) {
        region.ops = vec![Op::new(&flow::YIELD, []).at(func.loc)];
    }
    let result = func.locals.value(func.result);
    ops.push(call(func.name, func.params().iter().copied()).with_results([result]).at(func.loc));
    ops.push(Op::new(&flow::RETURN, [result]).at(func.loc));
    func.body.ops = ops;
    Some(func)
}
