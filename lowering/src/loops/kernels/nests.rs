//! Makes a kernel of a whole nest that the dependence analysis finds independent, and whose ops are read-only.
//!
//! The loop stays as a fallback wherever the kernel's preconditions are not known to hold.

use super::{KernelBuilder, define_index};
use crate::edit::{Substitution, copy_op, end_labelled};
use crate::loops::{describe_value, retype_versions};
use terrace_analysis::TermBuilder;
use terrace_analysis::dependence::{IndependentNest, WritePattern};
use terrace_dialects::ops::{arith, array, flow};
use terrace_dialects::{Block, Builder, Control, Op, Role, Traits, Type, Value};

/// A loop that is known to have fewer iterations than this is better unrolled.
const MIN_TRIP_COUNT: u128 = 16;

pub(super) fn convert(builder: &mut KernelBuilder, loop_op: &Op) -> Option<Vec<Op>> {
    let nest = IndependentNest::new(loop_op, builder.terms)
        .map_err(|dependence| dependence.describe(|value| describe_value(&builder.terms.func.locals, value)));
    let ops = nest.and_then(|nest| check_nest(builder, &nest).map(|()| replace_nest(builder, loop_op, &nest)));
    let name = builder.terms.func.name;
    match &ops {
        Ok(_) => builder.cx.taken("kernel", name, loop_op.loc, "kernel formed: the iterations are independent"),
        Err(reason) if loop_op.any(|op| op.is_list_read() || op.has(Traits::UPDATES_LIST)) => {
            builder.cx.missed("kernel", name, loop_op.loc, format_args!("kernel not formed: {reason}"));
        }
        Err(_) => {}
    }
    builder.terms.take_ops([], loop_op.loc);
    ops.ok()
}

/// The ops that compute an item.
fn item_ops<'a>(nest: &IndependentNest<'a>) -> impl Iterator<Item = &'a Op> {
    nest.row_prologue.iter().copied().chain(nest.columns.ops())
}

fn is_write(op: &Op, nest: &IndependentNest) -> bool {
    op.has(Traits::UPDATES_LIST) && nest.accesses.versions.contains(&op.operands[0])
}

fn check_nest(builder: &KernelBuilder, nest: &IndependentNest) -> Result<(), String> {
    let mut item = Block { params: Vec::new(), ops: item_ops(nest).cloned().collect() };
    item.retain_nested(&mut |op| !is_write(op, nest));
    if let Some(op) = builder.effects().find_side_effect(&item.ops) {
        return Err(format!("`{}` has the effects: {}", op.def.name, builder.effects().of_op(op).effects));
    }
    let trip_counts = nest.rows.iter().chain([&nest.columns]).map(|level| builder.terms.as_constant(level.trip_count));
    match trip_counts.product::<Option<u128>>().filter(|&count| count < MIN_TRIP_COUNT) {
        Some(count) => Err(format!("trip count {count} is below {MIN_TRIP_COUNT}")),
        None => Ok(()),
    }
}

/// Whether every `start + row * pitch + column` is an index of `list`, in a nest that is not empty.
fn build_bounds_test(terms: &mut TermBuilder, list: Value, [start, pitch, rows, columns]: [Value; 4]) -> Value {
    let last_row = terms.add_constant(rows, -1);
    let ([offset, is_exact], length) =
        (terms.with_overflow_test(&arith::MULI, true, last_row, pitch), terms.length(list));
    let (last_start, room) = (terms.binary(&arith::ADDI, start, offset), terms.binary(&arith::SUBI, length, columns));
    let tests = [(columns, length), (start, room), (last_start, room)].map(|(a, b)| terms.compare("ule", a, b));
    let has_few_rows = terms.compare_with("sge", last_row, 0);
    terms.all(tests.into_iter().chain([is_exact, has_few_rows]))
}

fn replace_nest(builder: &mut KernelBuilder, loop_op: &Op, nest: &IndependentNest) -> Vec<Op> {
    let outer = nest.rows.as_ref().unwrap_or(&nest.columns);
    let (list, columns) = (loop_op.operands[outer.param_index], nest.columns.trip_count);
    let prologue = builder.effects().summarize(nest.row_prologue.iter().copied());
    let terms = &mut *builder.terms;
    let rows = nest.rows.as_ref().map_or_else(|| terms.constant(1, Type::I64), |rows| rows.trip_count);
    let mut conditions = vec![outer.is_exact, nest.columns.is_exact];
    // What starts a row now starts each item, so an empty row would lose its crash.
    if !prologue.is_unobservable() {
        conditions.push(terms.compare_with("ne", columns, 0));
    }
    let (def, position) = match nest.pattern {
        WritePattern::Append => (&array::APPEND, Vec::new()),
        WritePattern::AppendRows => (&array::APPEND_ROWS, Vec::new()),
        WritePattern::Update { start, pitch } => {
            // The store may be in bounds only because a test before it crashes, and the kernel reads the old item first.
            let is_guard = |op: &Op| op.def.control == Control::NoReturn || op.def.role == Role::Call;
            let is_checked_read =
                |op: &Op| op.def.effects.may_trap() && op.is_list_read() && nest.accesses.reads.contains(&op.result());
            if !nest.accesses.is_unconditional
                || item_ops(nest).any(|op| op.any(|op| is_guard(op) || is_checked_read(op)))
            {
                conditions.push(build_bounds_test(terms, list, [start, pitch, rows, columns]));
            }
            (&array::UPDATE, vec![start, pitch])
        }
    };
    let region = build_region(builder, nest);
    let terms = &mut *builder.terms;
    let operands = [vec![list], position, vec![rows, columns]].concat();
    let guard = Some(terms.all(conditions)).filter(|&guard| terms.as_constant(guard) != Some(1));
    let mut ops =
        terms.take_ops(operands.iter().copied().chain(guard).chain([outer.start, nest.columns.start]), loop_op.loc);
    let region = builder.finish_region(region);
    ops.extend(builder.terms.build_ops(loop_op.loc, |b| {
        let build_kernel = |b: &mut Builder, results: &[Value]| {
            b.begin();
            b.push(Op::new(def, operands).with_regions([region]).with_results([outer.list]));
            b.ops().extend(outer.counted.exit_block(loop_op).ops.iter().cloned());
            end_labelled(b, loop_op.label(), results.iter().copied());
        };
        let Some(mut guard) = guard else { return build_kernel(b, &loop_op.results) };
        // A conditional store shows only that the list is unique when it runs.
        if def == &array::UPDATE && !nest.accesses.is_unconditional {
            let is_unique = b.infer(Op::new(&array::IS_UNIQUE, [list]));
            guard = b.binary(&arith::ANDI, guard, is_unique);
        }
        let guard = b.infer(Op::new(&array::LIKELY, [guard]));
        let fast = b.block([], |b| {
            let results: Vec<_> = loop_op.results.iter().map(|&result| b.locals.duplicate(result)).collect();
            build_kernel(b, &results);
            b.push(Op::new(&flow::YIELD, results));
        });
        let slow = b.yielding_block(|b| {
            let fallback = copy_op(loop_op, &mut b.locals);
            let results = fallback.results.to_vec();
            b.push(fallback);
            results
        });
        b.push(Op::new(&flow::IF, [guard]).with_regions([fast, slow]).with_results(loop_op.results.clone()));
    }));
    ops
}

/// The kernel's region, in which each version of the list has become the iteration's item.
fn build_region(builder: &mut KernelBuilder, nest: &IndependentNest) -> Block {
    let (list, locals) = (nest.columns.list, &mut builder.terms.func.locals);
    let (item_type, current_list) = (locals.ty(list).item().expect("it is a list"), locals.duplicate(list));
    locals.set_borrowed(current_list, true);
    let mut params = vec![locals.value(Type::I64), locals.value(Type::I64)];
    let ops = builder.terms.build_ops(nest.columns.loop_op.loc, |b| {
        let levels = nest.rows.iter().map(|rows| (rows, params[0])).chain([(&nest.columns, params[1])]);
        levels.for_each(|(level, iteration)| define_index(b, level.counted.index, level.start, iteration));
        b.ops().extend(item_ops(nest).chain(nest.row_epilogue.iter().copied()).cloned());
        b.push(Op::new(&flow::YIELD, [nest.columns.next_list()]));
    });
    let (mut region, mut substitution) = (Block { params: Vec::new(), ops }, Substitution::default());
    region.retain_nested(&mut |op| {
        if is_write(op, nest) {
            substitution.insert(op.result(), op.operands[op.operands.len() - 1]);
        } else if op.is_list_read() && nest.accesses.reads.contains(&op.result()) {
            substitution.insert(op.result(), op.operands[0]);
        } else {
            if op.is_list_read() && op.operands[0] == list {
                op.operands[0] = current_list;
            }
            return true;
        }
        false
    });
    substitution.apply(&mut region);
    let items = retype_versions(&mut region, &nest.accesses.versions, item_type, &mut builder.terms.func.locals);
    params.extend(matches!(nest.pattern, WritePattern::Update { .. }).then(|| items[&list]));
    params.extend(region.any(&mut |op| op.operands.contains(&current_list)).then_some(current_list));
    Block { params, ..region }
}
