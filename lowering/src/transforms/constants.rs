//! Finds the values that are built from constants alone.

use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Op, Pattern, Role, Value};

/// A constant may be used twice in the next, so without a limit their size could double at each step.
const MAX_NODES: usize = 64;

/// The op's result as a literal, and how many nodes that has.
pub fn as_literal(op: &Op, constants: &FxHashMap<Value, (Pattern, usize)>) -> Option<(Pattern, usize)> {
    if op.is(&arith::CONSTANT) {
        return Some((Pattern::Number(op.number()), 1));
    }
    if op.is(&flow::LITERAL) && matches!(op.literal(), Pattern::Str(_)) {
        return Some((op.literal().clone(), 1));
    }
    let parts: Vec<_> = op.operands.iter().map(|operand| constants.get(operand)).collect::<Option<_>>()?;
    let nodes = 1 + parts.iter().map(|(_, nodes)| nodes).sum::<usize>();
    (op.def.role == Role::Construct && nodes <= MAX_NODES).then(|| {
        let parts = parts.into_iter().map(|(part, _)| part.clone()).collect();
        (if op.is(&flow::RECORD) { Pattern::Record(parts) } else { Pattern::Tag(op.variant(), parts) }, nodes)
    })
}
