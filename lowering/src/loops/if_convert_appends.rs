//! If-conversion of an append that depends on an item, as in a filter, which a processor predicts badly. While the list has
//! room, the new item is always stored, and the condition is added to the length.
//!
//! Sound if the ops that compute the item are speculatable, and the item holds no references. A list without room takes
//! the branch as it was, so it grows at the same appends.

use super::{is_cheap_to_speculate, is_fused_or_above, transform_funcs};
use crate::edit::{copy_block, copy_op};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, array, flow, rc};
use terrace_dialects::{Block, Builder, Diagnostic, Locals, Module, Op, Value};

pub const PASS: Pass =
    Pass::optional("if-convert-appends", Level::Rc, "Makes the appends of a filter without a branch.", run)
        .deciding(&["arrays"])
        .when(is_fused_or_above);

/// The most ops that compute the item, and the most numbers in it.
const MAX_SPECULATED_OPS: usize = 8;
const MAX_ITEM_SCALARS: usize = 4;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let is_candidate = |op: &Op| op.is_loop() && op.any(|op| op.is(&rc::RESERVE));
    transform_funcs(module, cx, is_candidate, |func, module, defs, cx| {
        let (name, mut is_changed) = (func.name, false);
        func.rewrite(|b, mut op| {
            if op.is_loop() && !op.regions[0].any(&mut Op::is_loop) {
                b.begin();
                for branch in std::mem::take(&mut op.regions[0].ops) {
                    let Some(side) = find_appending_side(&branch, module, &b.locals, defs) else {
                        b.push(branch);
                        continue;
                    };
                    cx.taken("select", name, branch.loc, "conditional append if-converted: it always stores its item");
                    append_unconditionally(b, branch, side);
                    is_changed = true;
                }
                op.regions[0].ops = b.end([]).ops;
            }
            b.push(op);
        });
        is_changed
    });
    Ok(())
}

/// Whether `value` is computed from an item of a list, within `depth` ops.
fn depends_on_item(value: Value, defs: &DefUse, depth: usize) -> bool {
    defs.get(value).is_some_and(|op| {
        op.is_list_read() || (depth > 0 && op.operands.iter().any(|&it| depends_on_item(it, defs, depth - 1)))
    })
}

/// The side of an `if` that only appends one item, if the other side does nothing.
fn find_appending_side(branch: &Op, module: &Module, locals: &Locals, defs: &DefUse) -> Option<usize> {
    let empty_side = branch.regions.iter().position(Block::only_yields).filter(|_| branch.is(&flow::IF))?;
    let [others @ .., reserve, push, end] = &branch.regions[1 - empty_side].ops[..] else { return None };
    (reserve.is(&rc::RESERVE) && push.is(&rc::PUSH) && end.is(&flow::YIELD)).then_some(())?;
    let item = locals.ty(push.operands[1]);
    let is_cheap = |op: &Op| {
        let builds_item = op.is(&flow::RECORD) && module.is_trivial(locals.ty(op.result()));
        builds_item || (op.regions.is_empty() && is_cheap_to_speculate(op, locals, defs))
    };
    let is_append = defs.constant(reserve.operands[1]) == Some(1)
        && push.operands[0] == reserve.result()
        && end.operands[..] == [push.result()]
        && branch.regions[empty_side].yielded()? == &reserve.operands[..1];
    let is_small = module.is_trivial(item)
        && module.leaf_types(item).len() <= MAX_ITEM_SCALARS
        && others.len() <= MAX_SPECULATED_OPS
        && others.iter().all(is_cheap);
    (is_append && is_small && depends_on_item(branch.operands[0], defs, 4)).then_some(1 - empty_side)
}

fn append_unconditionally(b: &mut Builder, branch: Op, side: usize) {
    let mut ops = copy_block(&branch.regions[side], None, &mut b.locals, &mut FxHashMap::default()).ops;
    let ends = ops.split_off(ops.len() - 3);
    let (list, item, condition) = (ends[0].operands[0], ends[1].operands[1], branch.operands[0]);
    b.loc = branch.loc;
    let has_room = b.infer(Op::new(&array::HAS_ROOM, [list]));
    let unconditional = b.yielding_block(|b| {
        b.ops().extend(ops);
        let condition = if side == 0 { condition } else { b.binary_with(&arith::XORI, condition, 1) };
        vec![b.infer(Op::new(&array::PUSH_IF, [list, item, condition]))]
    });
    let original = b.yielding_block(|b| {
        let copy = copy_op(&branch, &mut b.locals);
        let results = copy.results.to_vec();
        b.push(copy);
        results
    });
    b.push(Op::new(&flow::IF, [has_room]).with_regions([unconditional, original]).with_results(branch.results));
}
