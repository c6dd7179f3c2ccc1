//! Makes the indirect calls that can recur in tail position direct, so that they can become jumps.
//!
//! Assumes boxed closures, whose environment's variant identifies their code. Such a call goes to a dispatcher, which
//! switches on that variant. Every other call stays indirect.

use crate::Context;
use crate::edit::{call, push_last};
use crate::flow::merge_tail_calls::find_tail_call_groups;
use crate::flow::tail_position::expose;
use rustc_hash::FxHashMap;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Builder, Func, Locals, Module, Op, Symbol, Type};

/// `code_by_environment` has the code of each variant of each environment type.
pub(super) fn dispatch_recursive_calls(
    module: &mut Module,
    code_by_environment: &[(Type, Vec<Symbol>)],
    cx: &mut Context,
) {
    // The groups are found in a copy where every indirect call is dispatched.
    let (mut trial, mut dispatchers) = (module.clone(), FxHashMap::default());
    for (environment, code) in code_by_environment {
        let dispatcher = build_dispatcher(&trial, code);
        dispatchers.insert(*environment, dispatcher.name);
        trial.add(dispatcher);
    }
    for func in trial.funcs.values_mut() {
        redirect_calls(func, |environment| dispatchers.get(&environment).copied());
        expose(func);
    }
    let groups = find_tail_call_groups(&trial, cx);
    let group_of: FxHashMap<_, _> =
        groups.iter().enumerate().flat_map(|(index, group)| group.iter().map(move |&name| (name, index))).collect();
    for &name in groups.iter().flatten() {
        let Some(func) = module.funcs.get_mut(&name) else {
            module.add(trial.funcs[&name].clone());
            continue;
        };
        let is_in_group = |dispatcher: &Symbol| group_of.get(dispatcher) == group_of.get(&name);
        redirect_calls(func, |environment| dispatchers.get(&environment).copied().filter(is_in_group));
    }
}

/// Has each indirect call go to the dispatcher for its environment's type, if there is one.
fn redirect_calls(func: &mut Func, find_dispatcher: impl Fn(Type) -> Option<Symbol>) {
    func.rewrite(|b, op| match op.is(&flow::APPLY).then(|| find_dispatcher(b.ty(op.operands[1]))).flatten() {
        Some(dispatcher) => b.push(call(dispatcher, op.operands[1..].iter().copied()).with_results(op.results)),
        None => b.push(op),
    });
}

/// A function with the signature of every function in `code`, which calls the one for its environment's variant.
fn build_dispatcher(module: &Module, code: &[Symbol]) -> Func {
    let first = &module.funcs[&code[0]];
    let mut b = Builder::new(Locals::default(), first.loc);
    let params: Vec<_> = first.param_types().into_iter().map(|ty| b.locals.value(ty)).collect();
    let body = b.block(params.clone(), |b| {
        let arms = code.iter().map(|&callee| {
            b.block([], |b| {
                let returned = b.value(call(callee, params.iter().copied()), first.result);
                b.push(Op::new(&flow::RETURN, [returned]));
            })
        });
        let cases = Attr::Cases((0..code.len() as u128).map(|variant| vec![variant]).collect());
        let switch = Op::new(&flow::SWITCH, [params[0]]).with(cases).with_regions(arms);
        push_last(b, switch);
    });
    Func::new(module.fresh_name(&format!("{}_dispatch", first.name)), first.result, body, b.locals, first.loc)
}
