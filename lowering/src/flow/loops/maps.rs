//! Turns a loop that fills a new list into a map over its indices, which can then be fused like any other.
//!
//! Sound for a counted loop without early exits that carries only the list, appends to it once in each iteration, and
//! does not read it. The list's capacity must be the trip count, so that the map allocates no more than the loop did.

use super::induction::{build_trip_count, resize};
use super::{find_param, is_enabled};
use crate::edit::count_uses;
use crate::flow::simplify::tidy_func;
use crate::{Context, Level, Pass};
use terrace_analysis::{CountedLoop, DefUse, Order};
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Builder, Diagnostic, Module, Op, Type, Value};

pub const PASS: Pass = Pass::optional("raise-maps", Level::Flow, "Turns loops that fill a new list into maps.", run)
    .deciding(&["arrays"])
    .when(is_enabled);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let (mut changed, is_append) = (Vec::new(), |op: &Op| op.is(&list::APPEND));
    for func in module.funcs.values_mut() {
        if !func.body.any(&mut |op| op.is(&flow::LOOP) && op.regions[0].ops.iter().any(is_append)) {
            continue;
        }
        let (defs, use_counts, name) = (DefUse::new(&func.body), count_uses(func), func.name);
        func.rewrite(|b, op| match match_map(b, &op, &defs, &use_counts) {
            Some((counted, append_index)) => {
                changed.push(name);
                build_map(b, op, &counted, append_index, &defs);
            }
            None => b.push(op),
        });
    }
    changed.dedup();
    changed.into_iter().for_each(|name| tidy_func(module, name, cx));
    Ok(())
}

/// The loop's induction variable, and the index of its append in its body.
fn match_map(b: &Builder, loop_op: &Op, defs: &DefUse, use_counts: &[u32]) -> Option<(CountedLoop, usize)> {
    let counted = CountedLoop::new(Some(loop_op).filter(|op| op.operands.len() == 2)?, defs)?;
    let (body, position) = (&loop_op.regions[0], 1 - find_param(loop_op, counted.index)?);
    let (list, empty) = (body.params[position], loop_op.operands[position]);
    let capacity = defs.get(empty).filter(|op| op.is(&list::WITH_CAPACITY))?.operands[0];
    let append_index = body.ops.iter().position(|op| op.is(&list::APPEND) && op.operands[0] == list)?;
    let (next_list, [exit]) = (body.ops[append_index].result(), &counted.exit_block(loop_op).ops[..]) else {
        return None;
    };
    let is_map = counted.has_no_early_exit(loop_op)
        && !counted.includes_limit
        && b.ty(counted.index).bit_width() <= Some(64)
        && (exit.target(), &exit.operands[..]) == (Some(loop_op.label()), &[list][..])
        && body.terminator().operands[position] == next_list
        && [empty, list, next_list].map(|value| use_counts[value.index()]) == [1, 2, 1]
        && is_trip_count(capacity, &counted, defs);
    is_map.then_some((counted, append_index))
}

/// Whether `capacity` is the limit of a loop from 0, or `if limit <= start 0 else limit - start`, at any width.
fn is_trip_count(capacity: Value, counted: &CountedLoop, defs: &DefUse) -> bool {
    let is_extension_of = |wide: Value, narrow: Value| {
        let extends = |op: &Op| (op.is(&arith::EXTUI) || op.is(&arith::EXTSI)) && op.operands[0] == narrow;
        wide == narrow
            || defs.get(wide).is_some_and(extends)
            || defs.constant(wide).is_some_and(|bits| defs.constant(narrow) == Some(bits))
    };
    let is_range_length = |select: &Op| {
        let (&[is_empty, zero, length], true) = (&select.operands[..], select.is(&arith::SELECT)) else { return false };
        let is_difference = |op: &Op| {
            op.is(&arith::SUBI)
                && is_extension_of(op.operands[0], counted.limit)
                && is_extension_of(op.operands[1], counted.start)
        };
        defs.relation(is_empty, true)
            .is_some_and(|it| (it.left, it.order, it.right) == (counted.limit, Order::LessOrEqual, counted.start))
            && defs.constant(zero) == Some(0)
            && defs.get(length).is_some_and(is_difference)
    };
    (defs.constant(counted.start) == Some(0) && is_extension_of(capacity, counted.limit))
        || defs.get(capacity).is_some_and(is_range_length)
}

fn build_map(b: &mut Builder, mut loop_op: Op, counted: &CountedLoop, append_index: usize, defs: &DefUse) {
    let mut ops = loop_op.regions.remove(0).ops;
    ops.pop();
    let item = ops.remove(append_index).operands[1];
    ops.remove(counted.test_index);
    let trip_count = build_trip_count(b, counted, defs);
    let trip_count = resize(b, trip_count, Type::I64);
    let indices = b.value(Op::new(&list::INDICES, [trip_count]), Type::list(Type::I64));
    let is_from_zero = defs.constant(counted.start) == Some(0) && b.ty(counted.index) == Type::I64;
    let iteration = if is_from_zero { counted.index } else { b.locals.value(Type::I64) };
    let params = [b.locals.value(Type::I64), iteration];
    let region = b.block(params, |b| {
        if !is_from_zero {
            let offset = resize(b, iteration, b.ty(counted.index));
            b.push(Op::new(&arith::ADDI, [offset, counted.start]).with_results([counted.index]));
        }
        b.ops().extend(ops);
        b.push(Op::new(&flow::YIELD, [item]));
    });
    b.push(Op::new(&flow::MAP, [indices]).with_regions([region]).with_results(loop_op.results));
}
