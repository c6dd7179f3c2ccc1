//! Calls whose result is returned, as it is or inside constructors.

use terrace_dialects::ops::rc;
use terrace_dialects::{Block, Control, Op, Role, Traits};

/// Finds the call in tail position in `block`, if there is one. Returns its index, then the index of
/// each constructor that wraps its result, from the innermost out. The other ops between the call
/// and the `return` could as well run before the call.
pub fn tail_call(block: &Block) -> Option<(usize, Vec<usize>)> {
    let (end, ops) = block.ops.split_last()?;
    let call = ops.iter().rposition(|op| !is_hoistable(op))?;
    if end.def.control != Control::Return || ops[call].def.role != Role::Call {
        return None;
    }
    let mut wrapped = vec![ops[call].result()];
    let mut constructors = Vec::new();
    for (index, op) in ops.iter().enumerate().skip(call + 1) {
        match op.operands.iter().filter(|operand| wrapped.contains(operand)).collect::<Vec<_>>()[..] {
            [] => {}
            [only] if Some(only) == wrapped.last() && constructs(op) => {
                wrapped.push(op.result());
                constructors.push(index);
            }
            _ => return None,
        }
    }
    (wrapped.last() == end.operands.first()).then_some((call, constructors))
}

fn constructs(op: &Op) -> bool {
    op.def.role == Role::Construct || op.is(&rc::REUSE)
}

/// An op that updates a list cannot: the list may become unique only once the call is over.
fn is_hoistable(op: &Op) -> bool {
    // The call may crash first wherever a precondition fails. Only a projection's follows from a dominating branch.
    let is_total = !op.has(Traits::PARTIAL) || op.def.role == Role::Project;
    constructs(op)
        || op.is(&rc::INC)
        || (op.def.effects.is_pure() && op.regions.is_empty() && op.only_reads_operands() && is_total)
}
