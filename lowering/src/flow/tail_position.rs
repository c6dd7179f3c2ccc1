//! Moves each `return` into the branches, blocks and loops that end its function.
//!
//! Guarantees that a call in tail position is directly followed by the `return` of its result, which
//! is how the later passes know to release everything before it.

use crate::edit::for_each_exit;
use crate::{Context, Level, Pass, Transform};
use rustc_hash::FxHashSet;
use terrace_analysis::{DefUse, is_speculatable};
use terrace_dialects::ops::flow;
use terrace_dialects::{Block, Control, Diagnostic, Func, Locals, Module, Op, Role, Traits, Type};

pub const PASS: Pass = Pass::required(
    "expose-tail-calls",
    Level::Flow,
    "Moves returns up to the calls in tail position.",
    Transform::Ir(run),
)
.repeatable();

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, _, _| expose(func));
    Ok(())
}

pub(super) fn expose(func: &mut Func) {
    block(&mut func.body, &mut func.locals);
    if func.body.blocks().into_iter().any(|block| find_call_before_division(block).is_some()) {
        let defs = DefUse::new(&func.body);
        hoist_divisions(&mut func.body, &func.locals, &defs);
    }
}

/// The last call of a block that returns, if a division follows it.
fn find_call_before_division(block: &Block) -> Option<usize> {
    let call = block.ops.iter().rposition(|op| op.def.role == Role::Call)?;
    let has_division = block.ops[call..].iter().any(|op| op.has(Traits::PARTIAL | Traits::ELEMENTWISE));
    (has_division && block.terminator().def.control == Control::Return).then_some(call)
}

/// A partial op after a call keeps that from being a tail call. So those that cannot fail go before it, with their operands.
fn hoist_divisions(block: &mut Block, locals: &Locals, defs: &DefUse) {
    block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| hoist_divisions(region, locals, defs));
    let Some(call) = find_call_before_division(block) else { return };
    let mut late_values = FxHashSet::default();
    let (early, late): (Vec<_>, Vec<_>) = block.ops.drain(call..).partition(|op| {
        let is_early = is_speculatable(op, locals, defs) && !op.operands.iter().any(|it| late_values.contains(it));
        late_values.extend(op.results.iter().copied().filter(|_| !is_early));
        is_early
    });
    block.ops.extend(early.into_iter().chain(late));
}

fn block(block: &mut Block, locals: &mut Locals) {
    move_return(block, locals);
    block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| self::block(region, locals));
}

fn move_return(block: &mut Block, locals: &mut Locals) {
    let end = block.terminator();
    if end.def.control != Control::Return {
        return;
    }
    let (returned, loc) = (end.operands[0], end.loc);
    // All values of the unit type are alike, so a call that returns one can return the function's.
    let is_unit = locals.ty(returned) == Type::UNIT;
    let makes_unit = |op: &Op| is_unit && op.def.role == Role::Construct && op.result() == returned;
    let Some(last) = block.ops[..block.ops.len() - 1].iter().rposition(|op| !makes_unit(op)) else { return };
    let op = &mut block.ops[last];
    let end = if op.is_join() {
        let position = std::mem::take(&mut op.results).iter().position(|&result| result == returned);
        for_each_exit(op, &mut |exit| {
            let mut value = exit.ops.pop().and_then(|end| Some(end.operands[position?])).unwrap_or(returned);
            if is_unit && position.is_none() {
                value = locals.value(Type::UNIT);
                exit.ops.push(Op::new(&flow::RECORD, []).with_results([value]).at(loc));
            }
            exit.ops.push(Op::new(&flow::RETURN, [value]).at(loc));
        });
        Op::new(&flow::UNREACHABLE, [])
    } else if is_unit && op.def.role == Role::Call && locals.ty(op.result()) == Type::UNIT {
        Op::new(&flow::RETURN, [op.result()])
    } else {
        return;
    };
    block.ops.truncate(last + 1);
    block.ops.push(end.at(loc));
}
