//! Turns the tail recursion of array code into loops, early enough for those to be inlined and given the canonical form.
//!
//! Applies to a function on numbers and lists of them that accesses a list or is called from a loop, and whose every call
//! to itself is in tail position. `loop-tail-calls` converts all others, after reference counts are placed.

use super::{is_enabled, is_list_access};
use crate::edit::{break_to, is_small};
use crate::flow::tail_position;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashSet;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Control, Diagnostic, Func, Label, Module, Op, Symbol, Type};

pub const PASS: Pass = Pass::optional(
    "loop-array-recursion",
    Level::Flow,
    "Turns tail recursion on numbers and lists of them into loops that can be inlined.",
    run,
)
.deciding(&["arrays"])
.when(is_enabled);

/// Whether a type is a number, or a list or record of such, within a limit on nesting.
pub fn is_array_data(module: &Module, ty: Type) -> bool {
    fn visit(module: &Module, ty: Type, budget: &mut usize) -> bool {
        *budget = budget.saturating_sub(1);
        let children = module.fields(ty).map(|_| module.field_types(ty, 0)).or(ty.item().map(|item| vec![item]));
        *budget > 0
            && children.map_or(ty.bit_width().is_some(), |it| it.into_iter().all(|child| visit(module, child, budget)))
    }
    visit(module, ty, &mut 64)
}

fn calls(op: &Op, name: Symbol) -> bool {
    op.is(&flow::CALL) && op.symbol() == name
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let is_candidate = |func: &&Func| {
        func.dictionary.is_empty()
            && func.param_types().into_iter().all(|ty| is_array_data(module, ty))
            && func.body.any(&mut |op| calls(op, func.name))
    };
    let candidates: Vec<_> = module.funcs.values().filter(is_candidate).cloned().collect();
    let mut loop_callees = FxHashSet::default();
    for func in module.funcs.values().filter(|_| !candidates.is_empty()) {
        func.body.walk(&mut |op| {
            if op.is_loop() && is_small(op) {
                op.walk_nested(&mut |inner| loop_callees.extend(inner.callee()));
            }
        });
    }
    for mut func in candidates {
        if !loop_callees.contains(&func.name) && !func.body.any(&mut is_list_access) {
            continue;
        }
        tail_position::expose(&mut func);
        let (name, label) = (func.name, func.locals.label());
        replace_exits(&mut func.body, name, label);
        if !func.body.any(&mut |op| calls(op, name)) {
            cx.taken("tail-call", name, func.loc, "self tail calls become a loop");
            wrap_in_loop(&mut func, label);
            module.add(func);
        }
    }
    Ok(())
}

/// Makes each tail call to `name` continue the loop `label`, and each other `return` leave it.
fn replace_exits(block: &mut Block, name: Symbol, label: Label) {
    block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| replace_exits(region, name, label));
    let Some(end) = block.ops.pop_if(|end| end.def.control == Control::Return) else { return };
    let jump = match block.ops.pop_if(|op| calls(op, name) && op.results == end.operands) {
        Some(call) => Op::new(&flow::CONTINUE, call.operands).with(Attr::Label(label)).at(call.loc),
        None => break_to(label, end.operands).at(end.loc),
    };
    block.ops.push(jump);
}

fn wrap_in_loop(func: &mut Func, label: Label) {
    let (body, result) = (std::mem::take(&mut func.body), func.locals.value(func.result));
    let params: Vec<_> = body.params.iter().map(|&param| func.locals.duplicate(param)).collect();
    let loop_op = Op::new(&flow::LOOP, params.clone()).with(Attr::Label(label)).with_regions([body]);
    let ops = [loop_op.with_results([result]), Op::new(&flow::RETURN, [result])];
    func.body = Block { params, ops: ops.map(|op| op.at(func.loc)).into() };
}
