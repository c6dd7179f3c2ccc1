//! Moves the store of a record into the branches that choose it. Each branch's unchanged fields are then stores of what
//! was just loaded, which LLVM removes, where the join would have loaded and stored every field that any branch changes.
//!
//! Sound because the store directly follows the join and is its result's only use, so each path runs the same ops in the
//! same order.

use crate::edit::{count_uses, for_each_exit, for_each_func};
use crate::{Context, Level, Pass};
use terrace_dialects::{Control, Diagnostic, Locals, Module, Op, Traits, Value};

pub const PASS: Pass =
    Pass::optional("sink-stores", Level::Rc, "Moves the store of a record into the branches that choose it.", run);

/// The most copies that are made of one store.
const MAX_COPY_COUNT: usize = 8;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for_each_func(module, |func, module| {
        let is_record_store = |op: &Op, locals: &Locals| {
            op.has(Traits::STORES_ITEM)
                && module.fields(locals.ty(op.operands[2])).is_some_and(|fields| fields.len() > 1)
        };
        if !func.body.any(&mut |op| is_record_store(op, &func.locals)) {
            return;
        }
        let (name, use_counts) = (func.name, count_uses(func));
        func.rewrite(|b, store| {
            let mut copy_budget = MAX_COPY_COUNT - 1;
            if is_record_store(&store, &b.locals)
                && let Some(mut join) = b.ops().pop_if(|join| join.results[..] == [store.operands[2]])
            {
                let is_sunk = sink_store(&mut join, &store, &mut b.locals, &use_counts, &mut copy_budget);
                b.ops().push(join);
                if is_sunk {
                    return cx.taken("store", name, store.loc, "store moved into the branches that choose its record");
                }
            }
            b.push(store);
        });
    });
    Ok(())
}

/// Has `join`, whose result `store` stores, return the list instead. Returns whether it could.
fn sink_store(join: &mut Op, store: &Op, locals: &mut Locals, use_counts: &[u32], copy_budget: &mut usize) -> bool {
    if !matches!(join.def.control, Control::Branch | Control::Block) || use_counts[join.result().index()] != 1 {
        return false;
    }
    let mut exit_count = 0;
    for_each_exit(join, &mut |_| exit_count += 1);
    if !(2..=*copy_budget + 1).contains(&exit_count) {
        return false;
    }
    *copy_budget -= exit_count - 1;
    join.results[0] = store.result();
    for_each_exit(join, &mut |block| {
        let (mut end, mut copy) = (block.ops.pop().expect("a block has a terminator"), store.clone());
        copy.results[0] = locals.duplicate(store.result());
        let item: Value = std::mem::replace(&mut end.operands[0], copy.result());
        copy.operands[2] = item;
        let inner = block.ops.last_mut().filter(|inner| inner.results[..] == [item]);
        if !inner.is_some_and(|inner| sink_store(inner, &copy, locals, use_counts, copy_budget)) {
            block.ops.push(copy);
        }
        block.ops.push(end);
    });
    true
}
