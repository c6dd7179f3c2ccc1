//! Makes a cell whose payload is constant into static data, so that building it allocates nothing.
//!
//! Assumes explicit memory, and no reference count ops yet. A static cell is never unique, so whatever would have
//! reused it allocates instead: the number of allocations cannot rise.

use crate::transforms::constants::as_literal;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Attr, Diagnostic, Module, Pattern, Value};

pub const PASS: Pass = Pass::optional("static-cells", Level::Rc, "Turns cells of constants into static data.", run)
    .deciding(&["layout"])
    .when(|strategy| !strategy.is("layout", "plain"));

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, module, cx| {
        let mut constants: FxHashMap<Value, (Pattern, usize)> = FxHashMap::default();
        let mut changed = false;
        func.body.walk_mut(&mut |op| {
            let Some((literal, nodes)) = as_literal(op, &constants) else { return };
            if op.is(&rc::ALLOC) && !module.is_small(func.locals.ty(op.result()), op.variant()) {
                cx.taken("allocation", func.name, op.loc, "its payload is constant, so the cell is static");
                (op.def, op.attrs, changed) = (&flow::LITERAL, vec![Attr::Literal(literal.clone().into())], true);
                op.operands.clear();
            }
            constants.insert(op.result(), (literal, nodes));
        });
        if changed {
            crate::transforms::dead_code::remove(func);
        }
    });
    Ok(())
}
