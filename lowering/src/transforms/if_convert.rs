//! If-conversion: replaces a branch that only chooses numbers with selects, which cannot be mispredicted.
//!
//! Both sides then always run. That is sound if every op in them is speculatable, and pays if they are few and cheap.

use crate::{Context, Level, Pass};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Block, Builder, Diagnostic, Module, Op, Traits};

pub const PASS: Pass =
    Pass::optional("choose-by-select", Level::Rc, "Turns branches that only choose numbers into selects.", run)
        .deciding(&["loops"])
        .when(|strategy| strategy.is("loops", "rotated"));

/// How many ops, other than constants, one side may have.
const MAX_SPECULATED_OPS: usize = 2;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for func in module.funcs.values_mut() {
        let name = func.name;
        func.rewrite(|b, op| {
            if !is_profitable(b, &op) {
                return b.push(op);
            }
            cx.taken("select", name, op.loc, "branch if-converted: it only chooses numbers");
            b.ops().extend(convert_to_selects(op));
        });
    }
    Ok(())
}

fn is_profitable(b: &Builder, op: &Op) -> bool {
    // An op that is cheap is also pure and total.
    let is_cheap = |op: &Op| {
        op.has(Traits::CHEAP) && op.operands.iter().all(|&it| b.ty(it).is_int() && b.ty(it).bit_width() <= Some(64))
    };
    let is_cheap_side = |side: &Block| {
        let ops = &side.ops[..side.ops.len() - 1];
        side.yielded().is_some()
            && ops.iter().all(is_cheap)
            && ops.iter().filter(|op| !op.is(&arith::CONSTANT)).count() <= MAX_SPECULATED_OPS
    };
    op.is(&flow::IF)
        && !op.results.is_empty()
        && op.results.iter().all(|&result| b.ty(result).bit_width().is_some())
        && op.regions.iter().all(is_cheap_side)
}

/// The ops of both sides of an `if`, which both yield, and then a select for each result.
pub fn convert_to_selects(branch: Op) -> Vec<Op> {
    let (mut ops, mut yielded) = (Vec::new(), Vec::new());
    for mut side in branch.regions {
        yielded.extend(side.ops.pop().map(|end| end.operands));
        ops.append(&mut side.ops);
    }
    ops.extend(branch.results.iter().enumerate().map(|(index, &result)| {
        let operands = [branch.operands[0], yielded[0][index], yielded[1][index]];
        Op::new(&arith::SELECT, operands).with_results([result]).at(branch.loc)
    }));
    ops
}
