//! The passes that end a value's other uses before it is updated, so that the update finds it unique.
//!
//! They run before reference counts are placed, where every op has value semantics. So each one has only to preserve
//! values: where its prediction of uniqueness is wrong, the update copies, as it would have.

mod consume_lists;
mod rebind;
mod records;
mod return_arguments;
mod schedule;
mod vacate;

use crate::Pass;
use terrace_analysis::UniquenessDemand;
use terrace_dialects::{Func, Module, Op, Value};

/// Putting an item back makes it a fallback value in its turn, so `return-arguments` runs twice.
pub(crate) const PASSES: &[Pass] =
    &[return_arguments::PASS, schedule::PASS, vacate::PASS, return_arguments::PASS, consume_lists::PASS];

/// How many sites one pass may try in a function. Each takes time in proportion to the function's size.
fn get_site_limit(func: &Func) -> usize {
    const MAX_VISITED_OPS: usize = 100_000;
    (MAX_VISITED_OPS / func.body.size()).max(8)
}

/// The operands of `op` within which it, or the function that it calls, could update something in place.
fn iterate_updated_operands(
    op: &Op,
    func: &Func,
    module: &Module,
    demand: &UniquenessDemand,
) -> impl Iterator<Item = (usize, Value)> {
    let operands = op.operands.iter().copied().enumerate();
    operands.filter(|&(index, operand)| !demand.of_operand(module, op, index, func.ty(operand)).is_empty())
}

/// `op`, then the ops in its regions.
fn collect_ops(op: &Op) -> Vec<&Op> {
    let mut ops = vec![op];
    op.walk_nested(&mut |inner| ops.push(inner));
    ops
}
