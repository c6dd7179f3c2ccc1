//! Makes the long runs of constants in a list's items static data, which the list is then concatenated from.
//!
//! LLVM takes far longer over a store for each item of a large table than the program takes to copy it.

use crate::transforms::constants::as_literal;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{flow, list};
use terrace_dialects::{Attr, Builder, Diagnostic, Module, Op, Pattern, Type, Value};

pub const PASS: Pass =
    Pass::optional("gather-constants", Level::Flow, "Turns long runs of constant items into static data.", run);

/// A shorter run is better left as stores, which LLVM can see through.
const MIN_RUN: usize = 128;

type Constants = FxHashMap<Value, (Pattern, usize)>;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let is_long_list = |op: &Op| op.is(&list::OF) && op.operands.len() >= MIN_RUN;
    cx.change_funcs(module, |func, _, _| {
        if !func.body.any(&mut |op| is_long_list(op)) {
            return;
        }
        let mut constants = Constants::default();
        func.body.walk(&mut |op| {
            let found = as_literal(op, &constants);
            constants.extend(found.map(|found| (op.result(), found)));
        });
        func.rewrite(|b, op| if is_long_list(&op) { gather(b, op, &constants) } else { b.push(op) });
        crate::transforms::dead_code::remove(func);
    });
    Ok(())
}

fn gather(b: &mut Builder, op: Op, constants: &Constants) {
    let runs = op.operands.chunk_by(|a, b| constants.contains_key(a) == constants.contains_key(b));
    let runs: Vec<_> = runs.map(|run| (run, run.len() >= MIN_RUN && constants.contains_key(&run[0]))).collect();
    if !runs.iter().any(|&(_, is_static)| is_static) {
        return b.push(op);
    }
    let (ty, capacity) = (b.ty(op.result()), b.constant(op.operands.len() as u128, Type::I64));
    let mut whole = b.value(Op::new(&list::WITH_CAPACITY, [capacity]), ty);
    for piece in runs.chunk_by(|a, b| !a.1 && !b.1) {
        let items = piece.iter().flat_map(|(run, _)| run.iter().copied());
        let piece = if piece[0].1 {
            let literal = Pattern::List(items.map(|item| constants[&item].0.clone()).collect(), None);
            Op::new(&flow::LITERAL, []).with(Attr::Literal(literal.into()))
        } else {
            Op::new(&list::OF, items)
        };
        let piece = b.value(piece, ty);
        whole = b.value(Op::new(&list::CONCAT, [whole, piece]), ty);
    }
    b.ops().last_mut().expect("a piece has been added").results = op.results;
}
