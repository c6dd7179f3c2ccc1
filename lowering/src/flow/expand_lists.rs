//! Guarantees that no map, filter, fold or list of indices remains: each is a counted loop.

use crate::edit::{Substitution, count_uses, counted_loop, verify_absent};
use crate::{Context, Level, Pass, Transform};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{flow, list, proved, rc};
use terrace_dialects::{Builder, Control, Diagnostic, Func, Module, Op, Type, Value};

pub const PASS: Pass =
    Pass::required("expand-lists", Level::Flow, "Turns maps, filters and folds into loops.", Transform::Ir(run))
        .deciding(&["arrays"])
        .ensuring(|module| verify_absent(module, "expand-lists", |_, op| is_over_list(op) || op.is(&list::INDICES)));

pub(super) fn is_over_list(op: &Op) -> bool {
    [&flow::MAP, &flow::FILTER, &flow::FOLD].contains(&op.def)
}

/// How many indices `source` holds, if it is a `list.indices`.
pub(super) fn count_of_indices(source: Value, defs: &DefUse) -> Option<Value> {
    defs.get(source).filter(|op| op.is(&list::INDICES)).map(|op| op.operands[0])
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, _, _| {
        if func.body.any(&mut |op| is_over_list(op) || op.is(&list::INDICES)) {
            expand_all(func);
        }
    });
    Ok(())
}

fn expand_all(func: &mut Func) {
    let (defs, mut substitution) = (DefUse::new(&func.body), Substitution::default());
    func.rewrite(|b, op| if is_over_list(&op) { expand(b, op, &defs, &mut substitution) } else { b.push(op) });
    substitution.apply(&mut func.body);
    let uses = count_uses(func);
    func.rewrite(|b, op| {
        if !op.is(&list::INDICES) {
            b.push(op);
        } else if uses[op.result().index()] > 0 {
            let empty = b.value(Op::new(&list::WITH_CAPACITY, op.operands.clone()), b.ty(op.result()));
            let (index, list) = (b.locals.value(Type::I64), b.locals.duplicate(empty));
            counted_loop(b, op.operands[0], &[index, list], &[empty], &op.results, |b| {
                Some(vec![b.infer(Op::new(&rc::PUSH, [list, index]))])
            });
        }
    });
}

fn expand(b: &mut Builder, mut op: Op, defs: &DefUse, substitution: &mut Substitution) {
    let (source, ty, mut body) = (op.operands[0], b.ty(op.result()), op.regions.remove(0));
    let count = count_of_indices(source, defs);
    let length = count.unwrap_or_else(|| b.infer(Op::new(&list::LEN, [source])));
    // A filter grows its result as it goes: room for every item could be far more than it keeps.
    let (first, state, item, index) = match body.params[..] {
        [state, item, index] => (op.operands[1], state, item, index),
        [item, index] => (b.value(Op::new(&list::WITH_CAPACITY, [length]), ty), b.locals.value(ty), item, index),
        _ => (b.value(Op::new(&list::OF, []), ty), b.locals.value(ty), body.params[0], b.locals.value(Type::I64)),
    };
    counted_loop(b, length, &[index, state], &[first], &op.results, |b| {
        match count {
            Some(_) => substitution.insert(item, index),
            None => b.push(Op::new(&proved::GET, [source, index]).with_results([item])),
        }
        let yielded = body.ops.pop_if(|end| end.def.control == Control::Yield).map(|end| end.operands[0]);
        b.ops().append(&mut body.ops);
        Some(vec![match yielded? {
            made if op.is(&flow::MAP) => b.infer(Op::new(&rc::PUSH, [state, made])),
            keeps if op.is(&flow::FILTER) => append_if(b, keeps, state, item),
            next => next,
        }])
    });
}

pub(super) fn append_if(b: &mut Builder, keeps: Value, list: Value, item: Value) -> Value {
    let kept = b.block([], |b| {
        let longer = b.infer(Op::new(&list::APPEND, [list, item]));
        b.push(Op::new(&flow::YIELD, [longer]));
    });
    let skipped = b.block([], |b| b.push(Op::new(&flow::YIELD, [list])));
    b.value(Op::new(&flow::IF, [keeps]).with_regions([kept, skipped]), b.ty(list))
}
