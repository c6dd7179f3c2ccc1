//! Has a loop make use of a unique list that dies with it. A map writes over such a list of numbers, and any loop
//! takes the rows out of such a table, so that they are unique in their turn.
//!
//! Assumes placed counts, so the release of the list where the loop ends shows that the function owns it.
//! If something else turns out to share the list, the loop runs as it was.

use super::{is_flow_loop, is_fused_or_above, transform_funcs};
use crate::edit::{copy_block, count_uses, is_small};
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{CountedLoop, DefUse, LoopCarriedBuffer, Term};
use terrace_dialects::ops::{array, flow, list, proved, rc};
use terrace_dialects::{Block, Builder, Diagnostic, Module, Op, Value};

pub const PASS: Pass =
    Pass::optional("map-in-place", Level::Rc, "Has a map reuse the buffer, or the rows, of a list that dies.", run)
        .deciding(&["arrays"])
        .when(is_fused_or_above);

/// How far before its loop a map's result may be allocated.
const MAX_DISTANCE: usize = 32;

/// A loop that pushes one item to a new list in each iteration.
#[derive(Clone, Copy)]
struct Map {
    /// The loop's parameter for the list, the push's index in its body, and the allocation's among the ops before it.
    param_index: usize,
    push: usize,
    allocation: usize,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    transform_funcs(module, cx, is_flow_loop, |func, module, defs, cx| {
        let (defs, name, uses, value_count) = (&*defs, func.name, count_uses(func), func.locals.count());
        let is_shared =
            |value| defs.get(value).is_some_and(|op| op.is_list_read() || op.is(&flow::READ) || op.is(&flow::LITERAL));
        let mut reads = vec![0; uses.len()];
        func.body.walk(&mut |op| {
            op.operands.first().into_iter().for_each(|list| reads[list.index()] += usize::from(op.is_list_read()))
        });
        func.rewrite(|b, op| {
            let counted = is_small(&op).then(|| CountedLoop::new(&op, defs)).flatten();
            let Some(counted) = counted.filter(|it| it.has_no_early_exit(&op)) else {
                return b.push(op);
            };
            let released = counted.exit_block(&op).ops.iter().filter(|it| it.is_release()).map(|it| it.operands[0]);
            let is_outer = |list: &Value| op.collect_used_values().contains(list) && !op.operands.contains(list);
            let released: Vec<_> =
                released.filter(|&it| b.ty(it).item().is_some() && !is_shared(it)).filter(is_outer).collect();
            let map = match_map(b, &op, &counted, defs, module)
                .filter(|it| uses.get(op.operands[it.param_index].index()) == Some(&1));
            for source in released {
                if let Some(map) = map.filter(|map| b.ty(source) == b.ty(op.operands[map.param_index])) {
                    let is_long_enough = defs.collect_min_terms(counted.limit).contains(&Term::Length(source));
                    if is_long_enough && is_only_read_at_index(&op, &counted, source, map.push) {
                        cx.taken("in-place", name, op.loc, "map overwrites its source list, if that is unique");
                        let allocation = b.ops().remove(map.allocation);
                        return version_on_uniqueness(b, source, op, Some(allocation), |b, op| {
                            overwrite(b, op, &counted, map, source)
                        });
                    }
                    cx.missed(
                        "in-place",
                        name,
                        op.loc,
                        "map does not overwrite its source list: it reads other indices than it writes",
                    );
                } else if let Some(at) = find_row_retain(b, &op, &counted, source, module)
                    // A row that was read earlier may still be borrowed from the table.
                    && reads.get(source.index()) == Some(&1)
                {
                    cx.taken("in-place", name, op.loc, "loop moves each row out of its table, if that is unique");
                    return version_on_uniqueness(b, source, op, None, |b, op| take_rows(b, op, &counted, at, source));
                }
            }
            b.push(op);
        });
        // Each rewrite copies its loop.
        func.locals.count() > value_count
    });
    Ok(())
}

/// Adds the loop as `change` makes it for when `list` is unique, and a copy of it, after `first`, for when it is not.
fn version_on_uniqueness(
    b: &mut Builder,
    list: Value,
    mut loop_op: Op,
    first: Option<Op>,
    change: impl FnOnce(&mut Builder, &mut Op),
) {
    let end = Op::new(&flow::YIELD, loop_op.results.clone()).at(loop_op.loc);
    let fallback = Block { params: Vec::new(), ops: first.into_iter().chain([loop_op.clone(), end]).collect() };
    let fallback = copy_block(&fallback, None, &mut b.locals, &mut FxHashMap::default());
    let inner = loop_op.results.iter().map(|&result| b.locals.duplicate(result)).collect();
    let (results, inner) = (std::mem::replace(&mut loop_op.results, inner), loop_op.results.clone());
    let is_unique = b.infer(Op::new(&array::IS_UNIQUE, [list]));
    let fast = b.block([], |b| {
        change(b, &mut loop_op);
        b.push(loop_op);
        b.push(Op::new(&flow::YIELD, inner));
    });
    b.push(Op::new(&flow::IF, [is_unique]).with_regions([fast, fallback]).with_results(results));
}

fn match_map(b: &mut Builder, loop_op: &Op, counted: &CountedLoop, defs: &DefUse, module: &Module) -> Option<Map> {
    let is_new = |op: &Op| {
        op.is(&list::WITH_CAPACITY) && op.operands[0] == counted.limit && loop_op.operands.contains(&op.result())
    };
    let allocation = b.ops().iter().enumerate().rev().take(MAX_DISTANCE).find(|(_, op)| is_new(op))?.0;
    let empty = b.ops()[allocation].result();
    let param_index = loop_op.operands.iter().position(|&it| it == empty)?;
    let (body, buffer) = (&loop_op.regions[0], LoopCarriedBuffer::new(loop_op, param_index)?);
    let push = body.ops.iter().position(|op| op.is(&rc::PUSH) && op.operands[0] == body.params[param_index])?;
    let uses = counted
        .body_ops(loop_op)
        .iter()
        .flat_map(Op::collect_used_values)
        .filter(|it| buffer.versions.contains(it))
        .count();
    let is_from_zero = defs.constant(counted.start) == Some(0) && !counted.includes_limit && !counted.is_signed;
    (uses == 2 && is_from_zero && module.is_trivial(b.ty(empty).item()?)).then_some(Map {
        param_index,
        push,
        allocation,
    })
}

/// Whether, but for releasing it, the loop only reads `source` at its index, and before the op at `until`.
fn is_only_read_at_index(loop_op: &Op, counted: &CountedLoop, source: Value, until: usize) -> bool {
    let mut allowed = FxHashSet::default();
    let reads_item = |op: &Op| op.is_list_read() && op.operands[..] == [source, counted.index];
    for op in &loop_op.regions[0].ops[counted.test_index + 1..until] {
        allowed.extend(reads_item(op).then(|| op.id()));
        op.walk_nested(&mut |op| allowed.extend(reads_item(op).then(|| op.id())));
    }
    let mut others = 0;
    loop_op.walk_nested(&mut |op| others += usize::from(op.operands.contains(&source) && !allowed.contains(&op.id())));
    others == 1
}

fn replace(body: &mut Block, old: Value, new: Value) {
    body.walk_mut(&mut |op| op.operands.iter_mut().filter(|it| **it == old).for_each(|it| *it = new));
}

fn overwrite(b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop, map: Map, source: Value) {
    loop_op.operands[map.param_index] = b.infer(Op::new(&list::SLICE, [source, counted.start, counted.limit]));
    let body = &mut loop_op.regions[0];
    body.ops[counted.test_index].regions[counted.exit_region].ops.retain(|op| !op.operands.contains(&source));
    replace(body, source, body.params[map.param_index]);
    body.ops[map.push].def = &proved::STORE;
    body.ops[map.push].operands.insert(1, counted.index);
}

/// The index in the body where the loop takes a reference to its row of `table`, for the row's last use.
fn find_row_retain(b: &Builder, loop_op: &Op, counted: &CountedLoop, table: Value, module: &Module) -> Option<usize> {
    let ops = &loop_op.regions[0].ops;
    let mut reads =
        ops.iter().filter(|op| op.collect_used_values().contains(&table) && op.id() != ops[counted.test_index].id());
    let row = reads.next().filter(|op| op.is(&proved::GET) && reads.next().is_none())?.result();
    let at = ops.iter().position(|op| op.is(&rc::INC) && op.operands[0] == row)?;
    let later: Vec<_> = ops[at + 1..].iter().filter(|op| op.collect_used_values().contains(&row)).collect();
    let is_last = matches!(later[..], [only] if only.collect_used_values().iter().filter(|&&it| it == row).count() == 1
        && only.operands.contains(&row)
        && only.def.role != terrace_dialects::Role::Construct
        && !only.is(&rc::PUSH));
    let is_simple = loop_op.find_latches().len() == 1 && ops[ops.len() - 1].target() == Some(loop_op.label());
    (is_last && is_simple && module.is_trivial(b.ty(row).item()?) && is_only_read_at_index(loop_op, counted, table, at))
        .then_some(at)
}

/// Carries the table, and leaves an empty list in the place of each row once the loop has a reference of its own.
fn take_rows(b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop, at: usize, table: Value) {
    let (body, carried) = (&mut loop_op.regions[0], b.locals.duplicate(table));
    b.locals.set_borrowed(carried, false);
    replace(body, table, carried);
    body.params.push(carried);
    loop_op.operands.push(table);
    b.begin();
    let empty = b.value(Op::new(&list::OF, []), b.ty(body.ops[at].operands[0]));
    let emptied = b.infer(Op::new(&proved::STORE, [carried, counted.index, empty]));
    body.ops.splice(at + 1..at + 1, b.end([]).ops);
    body.ops.last_mut().into_iter().for_each(|latch| latch.operands.push(emptied));
}
