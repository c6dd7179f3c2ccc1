//! The rule for paths that can only end in a crash. Leaks do not matter there, so balance alone would let a stray
//! count op through. Instead such a path releases nothing, and takes a reference only for the next op to consume.

use crate::FlowGraph;
use terrace_dialects::{Diagnostic, Func, Op, Ownership, ops::rc};

pub fn check_crash_paths(func: &Func, flow: &FlowGraph) -> Result<(), Diagnostic> {
    let error = |op: &Op, why: &str| {
        let message = format!("`{}` in @{}: this path can only end in a crash, so {why}", op.def.name, func.name);
        Err(Diagnostic::error(op.loc, message))
    };
    for node in flow.graph.node_indices().filter(|&node| flow.only_crashes(node)) {
        for run in flow.graph[node].ops.split_inclusive(|op| !op.is(&rc::INC)) {
            let Some((user, increments)) = run.split_last() else { continue };
            if [&rc::DEC, &rc::FREE, &rc::TAKE].contains(&user.def) {
                return error(user, "it must release nothing");
            }
            let consumed = (0..user.operands.len()).filter(|&index| user.ownership(index) == Ownership::Consume);
            let mut consumed: Vec<_> = consumed.map(|index| user.operands[index]).collect();
            for increment in increments {
                match consumed.iter().position(|&value| value == increment.operands[0]) {
                    Some(index) => consumed.swap_remove(index),
                    None => return error(increment, "it may take a reference only for the next op to consume"),
                };
            }
        }
    }
    Ok(())
}
