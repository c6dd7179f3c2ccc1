//! Loop-invariant code motion, for numbers.
//!
//! Moves only speculatable ops, so no effect or crash changes its order, no poison is made, and nothing that holds
//! references lives longer than it did.

use crate::{Context, Level, Pass};
use terrace_analysis::{DefUse, is_speculatable};
use terrace_dialects::{Block, Diagnostic, Locals, Module, Op, Symbol};

pub const PASS: Pass =
    Pass::optional("hoist-invariants", Level::Flow, "Moves arithmetic that does not change out of loops.", run)
        .on_request()
        .also_after("leave-hl");

struct Hoister<'a, 'c> {
    cx: &'a mut Context<'c>,
    func: Symbol,
    locals: &'a Locals,
    defs: DefUse,
    /// How many loops enclose each value's definition, by its index.
    depths: Vec<usize>,
    /// The ops to put before each enclosing loop, outermost first.
    hoisted: Vec<Vec<Op>>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for func in module.funcs.values_mut() {
        let (depths, defs) = (vec![0; func.locals.count()], DefUse::new(&func.body));
        Hoister { cx, func: func.name, locals: &func.locals, defs, depths, hoisted: Vec::new() }.block(&mut func.body);
    }
    Ok(())
}

impl Hoister<'_, '_> {
    fn block(&mut self, block: &mut Block) {
        let here = self.hoisted.len();
        block.params.iter().for_each(|param| self.depths[param.index()] = here);
        for mut op in std::mem::take(&mut block.ops) {
            let is_loop = op.is_loop();
            self.hoisted.extend(is_loop.then(Vec::new));
            op.regions.iter_mut().for_each(|region| self.block(region));
            block.ops.extend(self.hoisted.pop_if(|_| is_loop).unwrap_or_default());
            let needed = op.operands.iter().map(|operand| self.depths[operand.index()]).max().unwrap_or(0);
            let depth = if is_speculatable(&op, self.locals, &self.defs) { needed } else { here };
            op.results.iter().for_each(|result| self.depths[result.index()] = depth);
            if depth < here {
                self.cx.taken("hoist", self.func, op.loc, format_args!("loop-invariant `{}` hoisted", op.def.name));
            }
            self.hoisted.get_mut(depth).unwrap_or(&mut block.ops).push(op);
        }
    }
}
