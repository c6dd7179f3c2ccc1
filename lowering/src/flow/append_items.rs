//! Replaces the concatenation of a short list that is built only for it by appends or prepends of its items.
//!
//! Sound because each step of the list's construction has one use, so nothing else observes it, and the new ops stand
//! where the concatenation did.

use crate::edit::{count_uses, for_each_func};
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{list, rc};
use terrace_dialects::{Diagnostic, Module, Op, OpDef, Value};

pub const PASS: Pass = Pass::optional(
    "append-items",
    Level::Flow,
    "Appends or prepends the items of a short list that is only concatenated.",
    run,
);

const MAX_ITEM_COUNT: usize = 8;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for_each_func(module, |func, _| {
        if !func.body.any(&mut |op| op.is(&list::CONCAT)) {
            return;
        }
        let (name, defs, use_counts) = (func.name, DefUse::new(&func.body), count_uses(func));
        let mut is_changed = false;
        func.rewrite(|b, op| {
            let match_operand = |(index, def): (usize, &'static OpDef)| {
                let items = collect_items(op.operands[index], &defs, &use_counts).filter(|items| !items.is_empty())?;
                Some((op.operands[1 - index], def, items))
            };
            let sides = [(1, &list::APPEND), (0, &list::PREPEND)];
            let Some((other, def, mut items)) =
                op.is(&list::CONCAT).then(|| sides.into_iter().find_map(match_operand)).flatten()
            else {
                return b.push(op);
            };
            cx.taken("fusion", name, op.loc, "items added directly: the list that held them is not built");
            if def == &list::PREPEND {
                items.reverse();
            }
            let last_item = items.pop().expect("there are items");
            let list = items.into_iter().fold(other, |list, item| b.infer(Op::new(def, [list, item])));
            b.push(Op::new(def, [list, last_item]).with_results([op.result()]).at(op.loc));
            is_changed = true;
        });
        if is_changed {
            dead_code::remove(func);
        }
    });
    Ok(())
}

/// The items of a list that straight-line code builds for one use.
fn collect_items(mut list: Value, defs: &DefUse, use_counts: &[u32]) -> Option<Vec<Value>> {
    let mut items = Vec::new();
    while items.len() <= MAX_ITEM_COUNT {
        let op = defs.get(list).filter(|_| use_counts[list.index()] == 1)?;
        if !op.is(&list::APPEND) && !op.is(&rc::PUSH) {
            let initial_items =
                if op.is(&list::WITH_CAPACITY) { &[] } else { &op.is(&list::OF).then_some(op)?.operands[..] };
            items.splice(..0, initial_items.iter().copied());
            return (items.len() <= MAX_ITEM_COUNT).then_some(items);
        }
        items.insert(0, op.operands[1]);
        list = op.operands[0];
    }
    None
}
