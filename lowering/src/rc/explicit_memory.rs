//! Decides what is on the heap, and spells out each allocation, load and test for uniqueness.
//!
//! Assumes a first-order module. Guarantees that the module lists its cells and their sizes, that
//! only `rc` ops make and read cells, and that each write to a list follows an op that makes it unique.

use crate::edit::verify_absent;
use crate::policy::LayoutPolicy;
use crate::{Context, Level, Pass, Transform};
use terrace_analysis::layout::{Style, check_cells, choose_cells, choose_roc_cells, used_types};
use terrace_dialects::ops::{flow, list, rc};
use terrace_dialects::{Builder, Diagnostic, Module, Op, Type};

pub const PASS: Pass = Pass::required(
    "explicit-memory",
    Level::Rc,
    "Chooses the types that are cells, and spells out allocations, loads and tests for uniqueness.",
    Transform::Ir(run),
)
.deciding(&["layout"])
.ensuring(|module| {
    check_cells(module)?;
    verify_absent(module, "explicit-memory", |func, op| {
        let on_cell = |value| module.cell_size(func.ty(value), op.variant()).is_some();
        [&list::SET, &list::SWAP, &list::APPEND, &list::RESERVE].contains(&op.def)
            || (op.is(&flow::TAG) && on_cell(op.result()))
            || (op.is(&flow::PAYLOAD) && on_cell(op.operands[0]))
    })
});

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let optional_cells = choose_optional_cells(module, cx.toolkit.policies.layout.get(cx.strategy));
    module.cells.extend(optional_cells.into_iter().map(|ty| (ty, Vec::new())));
    let is_roc = cx.toolkit.select_layout_style(cx.strategy) == Style::Roc;
    let required_cells = if is_roc { choose_roc_cells(module) } else { choose_cells(module) };
    module.cells.extend(required_cells.into_iter().map(|ty| (ty, Vec::new())));
    check_cells(module)?;
    let layouts = cx.layouts(module);
    module.cells.iter_mut().for_each(|(&ty, sizes)| *sizes = layouts.cell_sizes(ty));
    cx.change_funcs(module, |func, module, _| func.rewrite(|b, op| make_explicit(b, op, module)));
    Ok(())
}

/// The unions that `policy` boxes.
fn choose_optional_cells(module: &Module, policy: &dyn LayoutPolicy) -> Vec<Type> {
    let has_payload = |ty| module.variants(ty).is_some_and(|variants| variants.iter().any(|it| !it.payload.is_empty()));
    let types = used_types(module).into_iter().map(|(ty, _)| ty);
    types.filter(|&ty| has_payload(ty) && policy.is_boxed(module, ty)).collect()
}

fn make_explicit(b: &mut Builder, mut op: Op, module: &Module) {
    let on_cell = |value| module.cell_size(b.ty(value), op.variant()).is_some();
    if op.is(&flow::TAG) && on_cell(op.result()) {
        op.def = &rc::ALLOC;
    } else if op.is(&flow::PAYLOAD) && on_cell(op.operands[0]) {
        op.def = &rc::LOAD;
    } else if op.is(&list::RESERVE) {
        op.def = &rc::RESERVE;
    } else if op.is(&list::APPEND) {
        let one = b.constant(1, Type::I64);
        op.operands[0] = b.infer(Op::new(&rc::RESERVE, [op.operands[0], one]));
        op.def = &rc::PUSH;
    } else if op.is(&list::SET) || op.is(&list::SWAP) {
        op.operands[0] = b.infer(Op::new(&rc::UNIQUE, [op.operands[0]]));
        op.def = if op.is(&list::SET) { &rc::STORE } else { &rc::SWAP };
    }
    b.push(op);
}
