//! Moves a loop's exit test from its top to its bottom, so that an iteration takes one jump and not two.
//!
//! A copy of the test goes before the loop and another before its `continue`. Assumes placed counts, and
//! moves only a test that changes none, so each copy sees the references that the original did.

use crate::edit::{Substitution, break_to, copy_block, end_labelled};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashSet;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Builder, Control, Diagnostic, Label, Module, Op, Value};

pub const PASS: Pass = Pass::optional("rotate-loops", Level::Rc, "Moves the exit test of a loop to its bottom.", run)
    .deciding(&["loops"])
    .when(|strategy| strategy.is("loops", "rotated"));

/// The test and the exit block are copied, so together they may have only this many ops.
const MAX_COPIED_OPS: usize = 16;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for func in module.funcs.values_mut() {
        let name = func.name;
        func.rewrite(|b, op| match (op.def.control == Control::Loop).then(|| find_test(b, &op)) {
            None => b.push(op),
            Some(Ok(test)) => {
                cx.taken("loop", name, op.loc, "loop rotated: its exit test moves to the latch");
                rotate(b, op, test);
            }
            Some(Err(reason)) => {
                cx.missed("loop", name, op.loc, format_args!("loop not rotated: {reason}"));
                b.push(op);
            }
        });
    }
    Ok(())
}

/// An `if` in a loop's body, and which of its regions leaves the loop.
#[derive(Clone, Copy)]
struct Test {
    at: usize,
    exit_region: usize,
}

fn find_test(b: &Builder, loop_op: &Op) -> Result<Test, &'static str> {
    let (body, label) = (&loop_op.regions[0], loop_op.label());
    let is_header_op = |op: &Op| {
        let owns_nothing =
            op.def.role.returns_borrowed() || op.results.iter().all(|&result| b.ty(result).bit_width().is_some());
        op.def.effects.is_pure() && op.def.control == Control::Next && op.only_reads_operands() && owns_nothing
    };
    let at = body.ops.iter().take_while(|op| is_header_op(op)).count();
    let branch = Some(&body.ops[at]).filter(|op| op.is(&flow::IF)).ok_or("it does not start by testing a condition")?;
    let is_exit = |region: &Block| {
        region.terminator().def.control != Control::Yield
            && !region.any(&mut |op| op.def.control == Control::Continue && op.label() == label)
    };
    let exit_region = branch.regions.iter().position(is_exit).ok_or("its first test does not leave it")?;
    if at + branch.regions[exit_region].size() > MAX_COPIED_OPS {
        return Err("its test and exit block are too large to copy");
    }
    // With several, the copies would have to meet again, which is the loop that it already is.
    if loop_op.find_latches().len() != 1 {
        return Err("it does not have exactly one latch");
    }
    Ok(Test { at, exit_region })
}

fn rotate(b: &mut Builder, mut loop_op: Op, test: Test) {
    let (label, outer) = (loop_op.label(), b.locals.label());
    let guard = split_off_test(&mut loop_op.regions[0], test);
    let copy_for = |carried: &[Value], b: &mut Builder| {
        let mut renamed = guard.params.iter().copied().zip(carried.iter().copied()).collect();
        copy_block(&Block { params: Vec::new(), ops: guard.ops.clone() }, None, &mut b.locals, &mut renamed)
    };
    before_continue(&mut loop_op.regions[0], label, &mut |carried| copy_for(carried, b).ops);
    let mut first = copy_for(&loop_op.operands, b);
    first.walk_mut(&mut |op| {
        if op.target() == Some(label) {
            op.attrs = vec![Attr::Label(outer)];
        }
    });
    let inner: Vec<_> = loop_op.results.iter().map(|&result| b.locals.duplicate(result)).collect();
    let results = std::mem::replace(&mut loop_op.results, inner.iter().copied().collect());
    b.begin();
    b.ops().append(&mut first.ops);
    b.push(loop_op);
    b.push(break_to(outer, inner));
    end_labelled(b, outer, results);
}

/// Leaves in `body` what runs when the test passes. Returns the ops that make the test and leave if it fails.
fn split_off_test(body: &mut Block, Test { at, exit_region }: Test) -> Block {
    let mut rest = body.ops.split_off(at + 1);
    let mut guard = Block { params: body.params.clone(), ops: std::mem::take(&mut body.ops) };
    let branch = &mut guard.ops[at];
    let nothing = Block { params: Vec::new(), ops: vec![Op::new(&flow::YIELD, []).at(branch.loc)] };
    let mut stays = std::mem::replace(&mut branch.regions[1 - exit_region], nothing);
    let (results, mut substitution) = (std::mem::take(&mut branch.results), Substitution::default());
    if let Some(end) = stays.ops.pop_if(|end| end.def.control == Control::Yield) {
        results.into_iter().zip(end.operands).for_each(|(result, value)| substitution.insert(result, value));
        stays.ops.append(&mut rest);
    }
    substitution.apply(&mut stays);
    // The body computes again whatever it needs of the test's own values.
    let mut used = FxHashSet::<Value>::default();
    stays.walk(&mut |op| used.extend(&op.operands));
    for op in guard.ops[..at].iter().rev() {
        if op.results.iter().any(|result| used.contains(result)) {
            used.extend(&op.operands);
            body.ops.insert(0, op.clone());
        }
    }
    body.ops.append(&mut stays.ops);
    guard
}

/// Puts the ops that `make` returns for the carried values before each `continue` to `label`.
fn before_continue(block: &mut Block, label: Label, make: &mut impl FnMut(&[Value]) -> Vec<Op>) {
    block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| before_continue(region, label, make));
    if let Some(end) = block.ops.pop_if(|end| end.def.control == Control::Continue && end.label() == label) {
        block.ops.extend(make(&end.operands));
        block.ops.push(end);
    }
}
