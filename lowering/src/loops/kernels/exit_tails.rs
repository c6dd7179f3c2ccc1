//! Separates a costly op of an iteration from what its exits do with the loop's carried values.
//!
//! Jump threading moves `count + 1` into the exits of an inlined predicate. Here the op instead returns which exit it took,
//! and the ops that ended each exit follow it. Sound because they still run straight after the ops that preceded them.

use super::scalar_expansion::is_costly;
use crate::edit::{copy_block, for_each_exit};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{CountedLoop, DefUse};
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Builder, Op, Type, Value};

const MAX_EXITS: usize = 8;

fn uses_any(op: &Op, values: &FxHashSet<Value>) -> bool {
    op.any(|op| op.operands.iter().any(|operand| values.contains(operand)))
}

/// Returns whether the loop had such an op.
pub(super) fn separate_exit_tails(b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop, _: &DefUse) -> bool {
    let carried = loop_op.region_params().filter(|&param| param != counted.index).collect();
    visit_block(b, &mut loop_op.regions[0], carried)
}

fn visit_block(b: &mut Builder, block: &mut Block, mut carried: FxHashSet<Value>) -> bool {
    let mut is_changed = false;
    b.begin();
    for mut op in std::mem::take(&mut block.ops) {
        if uses_any(&op, &carried) {
            if op.is_join() && is_costly(&op) {
                op.regions.iter_mut().for_each(|it| is_changed |= visit_block(b, it, carried.clone()));
                if let Some([costly, dispatch]) = separate_op(b, op.clone(), &carried) {
                    b.push(costly);
                    (op, is_changed) = (dispatch, true);
                }
            }
            carried.extend(&op.results);
        }
        b.push(op);
    }
    block.ops = b.end([]).ops;
    is_changed
}

/// The op without its tails, and the switch that runs one of them.
fn separate_op(b: &mut Builder, mut op: Op, carried: &FxHashSet<Value>) -> Option<[Op; 2]> {
    let (inner_values, mut tails) = (op.collect_inner_values(), Vec::new());
    for_each_exit(&mut op, &mut |block| {
        let exit = block.ops.last_mut().expect("a block has a terminator");
        let end = Op::new(&flow::YIELD, std::mem::take(&mut exit.operands)).at(exit.loc);
        let last = block.ops.len() - 1;
        let first = block.ops.iter().position(|op| uses_any(op, carried)).unwrap_or(last);
        tails.push(Block { params: Vec::new(), ops: block.ops.drain(first..last).chain([end]).collect() });
    });
    let is_movable =
        |op: &Op| !is_costly(op) && !op.is_refcount_op() && (op.regions.is_empty() || !op.has_nonlocal_exit());
    let collect_inputs =
        |tail: &Block| Vec::from_iter(tail.collect_free_values().into_iter().filter(|it| inner_values.contains(it)));
    let inputs: Vec<_> = tails.iter().map(collect_inputs).collect();
    let is_separable = !uses_any(&op, carried)
        && (2..=MAX_EXITS).contains(&tails.len())
        && tails.iter().flat_map(|tail| &tail.ops).all(is_movable)
        && inputs.iter().flatten().all(|&input| b.ty(input).bit_width().is_some());
    is_separable.then_some(())?;

    let mut passed = inputs.concat();
    passed.sort_unstable();
    passed.dedup();
    let mut exit_index = 0;
    for_each_exit(&mut op, &mut |block| {
        let mut exit = block.ops.pop().expect("a block has a terminator");
        block.ops.append(
            &mut b
                .block([], |b| {
                    exit.operands.push(b.constant(exit_index as u128, Type::I8));
                    let pass = |&value: &Value| {
                        if inputs[exit_index].contains(&value) { value } else { b.constant(0, b.ty(value)) }
                    };
                    exit.operands.extend(passed.iter().map(pass));
                    b.push(exit);
                })
                .ops,
        );
        exit_index += 1;
    });
    let (selector, outputs) =
        (b.locals.value(Type::I8), Vec::from_iter(passed.iter().map(|&it| b.locals.duplicate(it))));
    let mut renamed: FxHashMap<_, _> = passed.into_iter().zip(outputs.iter().copied()).collect();
    let results = std::mem::replace(&mut op.results, [selector].into_iter().chain(outputs).collect());
    let cases =
        (0..tails.len()).map(|index| Vec::from_iter((index + 1 < tails.len()).then_some(index as u128))).collect();
    let regions: Vec<_> = tails.iter().map(|tail| copy_block(tail, None, &mut b.locals, &mut renamed)).collect();
    let dispatch = Op::new(&flow::SWITCH, [selector]).with(Attr::Cases(cases)).with_regions(regions);
    let loc = op.loc;
    Some([op, dispatch.with_results(results).at(loc)])
}
