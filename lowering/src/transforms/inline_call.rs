//! Replaces one call by a copy of its callee, without simplifying.

use crate::edit::{break_to, copy_block, end_labelled};
use rustc_hash::FxHashMap;
use terrace_dialects::{Block, Builder, Control, Func, Loc, Op};

/// Adds the body of `callee` as a labelled block with the results of `call`. `relocate` maps each op's source location.
pub fn inline_call(b: &mut Builder, call: Op, callee: &Func, relocate: impl Fn(Loc) -> Loc) {
    let body = Block { params: Vec::new(), ops: callee.body.ops.clone() };
    let mut arguments: FxHashMap<_, _> = callee.params().iter().copied().zip(call.operands).collect();
    let (mut copy, label) = (copy_block(&body, Some(&callee.locals), &mut b.locals, &mut arguments), b.locals.label());
    copy.walk_mut(&mut |op| {
        op.loc = relocate(op.loc);
        if op.def.control == Control::Return {
            *op = break_to(label, op.operands.clone()).at(op.loc);
        }
    });
    b.begin();
    b.ops().extend(copy.ops);
    end_labelled(b, label, call.results);
}
