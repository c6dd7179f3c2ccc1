//! Terrace with one more idea in it: under `arrays=prefetched`, a loop that reads a list asks for later items early.

use terrace::analysis::Analyses;
use terrace::dialects::ops::arith;
use terrace::dialects::{Diagnostic, Module, Op, OpDef, Role, Shape, Type};
use terrace::lowering::mlir::{Emitter, Word};
use terrace::lowering::{Choice, Context, Level, Pass, PassOption, Toolkit};

static PREFETCH: OpDef = OpDef::new("cache.prefetch", "Starts to load an item, if the list has one at that index.")
    .syntax("%list[%index]")
    .operands(&[Shape::ListOfT.read(), Shape::INDEX.read()])
    .computes(|step| step.view(0).map(drop));

fn lower_prefetch(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let [data, _header, length, index] = e.operands(op);
    let item = e.ty(op.operands[0]).item().expect("the operand is a list");
    let is_inside = e.compare("ult", index, length);
    let index = e.select(is_inside, index, length);
    let address = e.element_at(data, index, e.layouts.element(item).size);
    e.op_with("llvm.intr.prefetch", &[address], &[("rw", "0 : i32"), ("hint", "3 : i32"), ("cache", "1 : i32")], &[])
}

const INSERT_PREFETCHES: Pass =
    Pass::optional("insert-prefetches", Level::Flow, "Prefetches ahead of each read of a list in a loop.", insert)
        .with_options(&[PassOption::new("distance", "16", "How many items ahead to fetch.")])
        .deciding(&["arrays"])
        .when(|strategy| strategy.is("arrays", "prefetched"));

fn insert(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let distance: usize = cx.option("distance");
    for func in module.funcs.values_mut() {
        let (name, analyses, mut reads) = (func.name, Analyses::new(func), std::collections::HashSet::new());
        func.body.walk(&mut |op| {
            let is_in_loop = || analyses.loops().enclosing(analyses.flow().point(op).node).next().is_some();
            if op.def.role == Role::Element && is_in_loop() {
                reads.insert(op.id());
            }
        });
        func.rewrite(|b, op| {
            if reads.contains(&op.id()) {
                let distance = b.constant(distance as u128, Type::I64);
                let ahead = b.infer(Op::new(&arith::ADDI, [op.operands[1], distance]));
                b.push(Op::new(&PREFETCH, [op.operands[0], ahead]));
                cx.taken("prefetch", name, op.loc, "this read is in a loop");
            }
            b.push(op);
        });
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    let mut toolkit = Toolkit::default();
    toolkit.add_op(&PREFETCH, lower_prefetch);
    toolkit.add_pass_after("expand-lists", INSERT_PREFETCHES);
    toolkit.add_choice("arrays", Choice { name: "prefetched", summary: "as fused, and loops prefetch what they read" });
    terrace::main(toolkit)
}
