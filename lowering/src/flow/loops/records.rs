//! Scalar replacement of the records that a loop over lists carries: the loop carries their fields.
//!
//! The loop must use such a record only to read its fields or to pass it on. The record is built again just before each
//! jump that passes it, so it never holds a second reference to a list that the loop updates.

use super::{LoopRewriter, is_list_access, remove_param};
use crate::edit::{Substitution, for_each_exit};
use terrace_analysis::DefUse;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Builder, Control, Module, Op, Role, Type, Value};

const MAX_FIELDS: usize = 16;

pub(super) fn split_record_params(rewriter: &mut LoopRewriter, loop_op: &mut Op) -> bool {
    let mut split_types = Vec::new();
    for position in (0..loop_op.operands.len()).rev() {
        let (param, ty) = (loop_op.regions[0].params[position], rewriter.b.ty(loop_op.operands[position]));
        let uses_aggregate =
            |op: &Op| op.operands.contains(&param) && !op.is(&flow::GET) && !op.def.control.is_terminator();
        if rewriter.module.fields(ty).is_some_and(|fields| (1..=MAX_FIELDS).contains(&fields.len()))
            && loop_op.any(is_list_access)
            && !loop_op.any(|op| op.def.role == Role::Call || uses_aggregate(op))
        {
            split_param(rewriter.b, rewriter.module, loop_op, position);
            split_types.push(ty);
        }
    }
    if split_types.is_empty() {
        return false;
    }
    let (b, defs) = (&mut *rewriter.b, &mut *rewriter.defs);
    loop_op.walk_nested(&mut |op| defs.insert(op));
    b.rewrite(&mut loop_op.regions[0], &mut |b, mut op| {
        let records = if op.is_join() { split_results(b, defs, &mut op, &split_types) } else { Vec::new() };
        b.push(op);
        b.ops().extend(records);
    });
    b.loc = loop_op.loc;
    rewriter.epilogue.extend(split_results(b, defs, loop_op, &split_types));
    true
}

fn build_field_reads(b: &mut Builder, module: &Module, record: Value) -> Vec<Value> {
    let fields = (0..).zip(module.field_types(b.ty(record), 0));
    fields.map(|(index, ty)| b.value(Op::new(&flow::GET, [record]).with(Attr::Field(index)), ty)).collect()
}

fn split_param(b: &mut Builder, module: &Module, loop_op: &mut Op, position: usize) {
    let (label, param, mut substitution) =
        (loop_op.label(), loop_op.regions[0].params[position], Substitution::default());
    let initial_values = build_field_reads(b, module, loop_op.operands[position]);
    let fields: Vec<_> = initial_values.iter().map(|&value| b.locals.duplicate(value)).collect();
    let declared_fields = module.fields(b.ty(param)).unwrap_or_default();
    fields.iter().zip(declared_fields).for_each(|(&value, field)| b.locals.set_name(value, field.name));
    b.rewrite(&mut loop_op.regions[0], &mut |b, mut op| {
        if op.is(&flow::GET) && op.operands[0] == param {
            return substitution.insert(op.result(), fields[op.field() as usize]);
        }
        for operand in op.operands.iter_mut().filter(|operand| **operand == param) {
            *operand = b.value(Op::new(&flow::RECORD, fields.clone()), b.ty(param));
        }
        if op.def.control == Control::Continue && op.label() == label {
            let next_values = build_field_reads(b, module, op.operands[position]);
            op.operands.extend(next_values);
        }
        b.push(op);
    });
    b.loc = loop_op.loc;
    substitution.apply(&mut loop_op.regions[0]);
    loop_op.regions[0].params.extend(fields);
    loop_op.operands.extend(initial_values);
    remove_param(loop_op, position);
}

/// Where each exit of a join ends by building a record of one of `types`, passes its fields instead. Returns the ops
/// that build the records after the join.
fn split_results(b: &mut Builder, defs: &mut DefUse, join: &mut Op, types: &[Type]) -> Vec<Op> {
    let mut records = Vec::new();
    for position in (0..join.results.len()).rev() {
        let mut constructors = Vec::new();
        if types.contains(&b.ty(join.results[position])) {
            for_each_exit(join, &mut |exit| {
                let passed = exit.terminator().operands[position];
                let is_local = exit.ops.iter().any(|op| op.is(&flow::RECORD) && op.result() == passed);
                constructors.push(defs.get(passed).filter(|_| is_local).map(|op| op.operands.clone()));
            });
        }
        let Some(mut constructors) = constructors.into_iter().collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())
        else {
            continue;
        };
        let fields: Vec<_> = constructors[0].iter().map(|&field| b.locals.duplicate(field)).collect();
        constructors.reverse();
        for_each_exit(join, &mut |exit| {
            let end = exit.ops.last_mut().expect("a block has a terminator");
            end.operands.remove(position);
            end.operands.extend(constructors.pop().unwrap_or_default());
        });
        let record = Op::new(&flow::RECORD, fields.clone()).with_results([join.results.remove(position)]).at(join.loc);
        join.results.extend(fields);
        defs.insert(&record);
        records.push(record);
    }
    records
}
