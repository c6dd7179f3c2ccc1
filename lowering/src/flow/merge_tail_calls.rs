//! Merges each group of functions that tail-call one another into one function that calls itself.
//!
//! The merged function takes a union with a variant for each member, holding that member's
//! arguments. It later becomes a loop, so mutual tail calls take no stack on any target, whatever
//! their arguments. The members remain, as the ways into the group.
//!
//! LLVM takes too long over one function for a very large group. There the merged function is a trampoline, which calls
//! a function for each member that returns either the result or the next member's arguments.

use super::tail_position::expose;
use crate::edit::{call, copy_block, push_last};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::{CallGraph, tail_call};
use terrace_dialects::ops::flow;
use terrace_dialects::{
    Attr, Builder, Control, Diagnostic, Func, Locals, Module, Op, Role, Symbol, Type, Value, annotations,
};

pub const PASS: Pass =
    Pass::optional("merge-tail-calls", Level::Flow, "Joins functions that tail-call one another into one.", run)
        .deciding(&["tail"])
        .when(|strategy| !strategy.is("tail", "loops"));

/// A group of more members than this gets a trampoline, unless it recurs under constructors.
const MAX_MERGED_MEMBERS: usize = 128;
/// The variants of what a trampoline's steps return.
const DONE: u32 = 0;
const NEXT: u32 = 1;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, _, _| expose(func));
    for group in find_tail_call_groups(module, cx) {
        let merged = merge(module, &group);
        for name in group {
            cx.taken(
                "tail-call",
                name,
                module.funcs[&name].loc,
                format_args!("it recurs through others, so joins them in @{merged}"),
            );
        }
    }
    Ok(())
}

/// The groups of two or more functions that tail-call one another, in a module whose tail calls are exposed.
pub(super) fn find_tail_call_groups(module: &Module, cx: &Context) -> Vec<Vec<Symbol>> {
    let under_constructors = cx.strategy.is("tail", "cons");
    let tail_calls = CallGraph::with_edges(module, |func| {
        let blocks = func.body.blocks();
        let calls =
            blocks.into_iter().filter_map(|block| tail_call(block).map(|(at, wrappers)| (&block.ops[at], wrappers)));
        let calls = calls.filter(|(call, wrappers)| {
            wrappers.is_empty() || (under_constructors && func.ty(call.result()) == func.result)
        });
        calls.map(|(call, _)| call.symbol()).collect()
    });
    tail_calls.components().into_iter().filter(|group| group.len() > 1).collect()
}

fn merge(module: &mut Module, group: &[Symbol]) -> Symbol {
    let first = &module.funcs[&group[0]];
    let (name, result, loc) = (module.fresh_name(&format!("{}_group", first.name)), first.result, first.loc);
    let union_name = Symbol::fresh(name.as_str(), module.types.len(), |name| module.types.contains_key(&name));
    module
        .types
        .insert(union_name, Type::union(group.iter().map(|member| (*member, module.funcs[member].param_types()))));
    let enter = |b: &mut Builder, member: usize, arguments: &[Value]| {
        let tag = Op::new(&flow::TAG, arguments.iter().copied()).with(Attr::Variant(member as u32));
        call(name, [b.value(tag, Type::named(union_name))])
    };
    let members: FxHashMap<_, _> = group.iter().copied().zip(0..).collect();
    let has_trampoline = group.len() > MAX_MERGED_MEMBERS
        && !group.iter().any(|member| recurs_under_constructor(&module.funcs[member], &members));
    let outcome = Type::union([("Done".into(), vec![result]), ("Next".into(), vec![Type::named(union_name)])]);
    let mut b = Builder::new(Locals::default(), loc);
    let request = b.locals.value(Type::named(union_name));
    let mut arms = Vec::new();
    for (index, member) in group.iter().enumerate() {
        let step = has_trampoline.then(|| add_step(module, *member, &members, outcome));
        let func = &mut module.funcs[member];
        let mut arm = if let Some(step) = step {
            let params = Vec::from_iter(func.param_types().into_iter().map(|ty| b.locals.value(ty)));
            b.block(params.clone(), |b| {
                let stepped = b.value(call(step, params), outcome);
                b.push(Op::new(&flow::YIELD, [stepped]));
            })
        } else {
            copy_block(&func.body, Some(&func.locals), &mut b.locals, &mut Default::default())
        };
        let arguments = Op::new(&flow::PAYLOAD, [request]).with(Attr::Variant(index as u32)).at(func.loc);
        arm.ops.insert(0, arguments.with_results(std::mem::take(&mut arm.params)));
        arms.push(arm);
        let mut entry = Builder::new(std::mem::take(&mut func.locals), func.loc);
        let params = func.body.params.clone();
        func.body = entry.block(params.clone(), |b| {
            let call = enter(b, index, &params);
            let returned = b.value(call, result);
            b.push(Op::new(&flow::RETURN, [returned]));
        });
        func.locals = entry.locals;
    }
    let cases = Attr::Cases((0..group.len() as u128).map(|member| vec![member]).collect());
    let switch = Op::new(&flow::SWITCH, [request]).with(cases).with_regions(arms);
    let body = b.block([request], |b| {
        if !has_trampoline {
            return push_last(b, switch);
        }
        let stepped = b.value(switch, outcome);
        dispatch_outcome(b, stepped, name, [result, Type::named(union_name)]);
    });
    let mut merged = Func::new(name, result, body, b.locals, loc);
    merged.rewrite(|b, op| {
        match op.callee().filter(|_| op.def.role == Role::Call).and_then(|callee| members.get(&callee)) {
            Some(&member) => {
                let call = enter(b, member, &op.operands);
                b.push(call.with_results(op.results));
            }
            None => b.push(op),
        }
    });
    module.add(merged);
    name
}

fn recurs_under_constructor(func: &Func, members: &FxHashMap<Symbol, usize>) -> bool {
    func.body.blocks().into_iter().any(|block| {
        tail_call(block)
            .is_some_and(|(at, wrappers)| !wrappers.is_empty() && members.contains_key(&block.ops[at].symbol()))
    })
}

/// Adds a copy of `member` that returns an `outcome` in place of tail-calling the group, and returns its name.
fn add_step(module: &mut Module, member: Symbol, members: &FxHashMap<Symbol, usize>, outcome: Type) -> Symbol {
    let request = module.field_types(outcome, NEXT)[0];
    let name = module.fresh_name(&format!("{member}_step"));
    let mut step = Func { name, result: outcome, ..module.funcs[&member].clone() };
    let calls = step.body.blocks().into_iter().filter_map(|block| Some(&block.ops[tail_call(block)?.0]));
    let jumps: FxHashMap<_, _> = calls.filter_map(|it| Some((it.result(), *members.get(&it.symbol())?))).collect();
    step.rewrite(|b, mut op| {
        if let Some(&target) = op.results.first().and_then(|result| jumps.get(result)) {
            (op.def, op.attrs) = (&flow::TAG, vec![Attr::Variant(target as u32)]);
            b.locals.set_type(op.result(), request);
        } else if op.def.control == Control::Return {
            let variant = if jumps.contains_key(&op.operands[0]) { NEXT } else { DONE };
            op.operands[0] = b.value(Op::new(&flow::TAG, [op.operands[0]]).with(Attr::Variant(variant)), outcome);
        }
        b.push(op);
    });
    step.dictionary = Default::default();
    step.dictionary.insert(&annotations::NO_INLINE, []);
    module.add(step);
    name
}

/// Ends the block by returning the result in `outcome`, or else by tail-calling `merged` with its next request.
fn dispatch_outcome(b: &mut Builder, outcome: Value, merged: Symbol, [result, request]: [Type; 2]) {
    let arms = [(DONE, result), (NEXT, request)].map(|(variant, ty)| {
        b.block([], |b| {
            let payload = b.value(Op::new(&flow::PAYLOAD, [outcome]).with(Attr::Variant(variant)), ty);
            let returned = if variant == NEXT { b.value(call(merged, [payload]), result) } else { payload };
            b.push(Op::new(&flow::RETURN, [returned]));
        })
    });
    let cases = Attr::Cases(vec![vec![DONE.into()], vec![NEXT.into()]]);
    push_last(b, Op::new(&flow::SWITCH, [outcome]).with(cases).with_regions(arms));
}
