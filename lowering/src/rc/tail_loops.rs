//! Guarantees that a function's tail calls to itself take no stack: its body becomes a loop, and
//! each such call a `continue`. Assumes placed counts, which leave nothing to do after those calls.

use crate::{Context, Level, Pass, Transform};
use terrace_analysis::tail_call;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Diagnostic, Func, Label, Module, Op, Symbol};

pub const PASS: Pass = Pass::required(
    "loop-tail-calls",
    Level::Rc,
    "Turns a function's tail calls to itself into a loop.",
    Transform::Ir(run),
)
.deciding(&["tail"]);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, _, cx| {
        let label = func.locals.label();
        if jump_back(&mut func.body, func.name, label, cx) {
            wrap_in_loop(func, label);
        }
    });
    Ok(())
}

/// Replaces the calls, and returns whether there were any.
fn jump_back(block: &mut Block, name: Symbol, label: Label, cx: &mut Context) -> bool {
    let regions = block.ops.iter_mut().flat_map(|op| &mut op.regions);
    let found_inside = regions.fold(false, |found, region| jump_back(region, name, label, cx) | found);
    let recursion = tail_call(block).filter(|(at, wrappers)| wrappers.is_empty() && block.ops[*at].symbol() == name);
    let Some((at, _)) = recursion else { return found_inside };
    let call = block.ops.remove(at);
    cx.taken("tail-call", name, call.loc, "it jumps back to the start of the function");
    block.ops.pop();
    block.ops.push(Op::new(&flow::CONTINUE, call.operands).with(Attr::Label(label)).at(call.loc));
    true
}

fn wrap_in_loop(func: &mut Func, label: Label) {
    let body = std::mem::take(&mut func.body);
    let params: Vec<_> = body.params.iter().map(|&param| func.locals.duplicate(param)).collect();
    let repeat = Op::new(&flow::LOOP, params.iter().copied()).with(Attr::Label(label)).with_regions([body]);
    func.body = Block { params, ops: vec![repeat.at(func.loc), Op::new(&flow::UNREACHABLE, []).at(func.loc)] };
}
