//! Gives every counted loop one form, `flow.for`, which becomes `scf.for`. It does not matter whether the loop came
//! from a list op, a range, an iterator, a `while` or a tail call.
//!
//! Sound for a loop that excludes its limit, and that only its test or a crash can leave. The ops before the test must be
//! pure, since they then run once more after the loop, for the exit block.

use super::{is_flow_loop, is_fused_or_above, remove_unused_ops, transform_funcs};
use crate::edit::{Substitution, copy_block, end_labelled, is_small};
use crate::{Context, Level, Pass};
use terrace_analysis::{CountedLoop, DefUse};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Attr, Block, Builder, Diagnostic, Module, Op};

pub const PASS: Pass = Pass::optional("form-for-loops", Level::Rc, "Turns counted loops into `flow.for`.", run)
    .deciding(&["arrays"])
    .when(is_fused_or_above);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    transform_funcs(module, cx, is_flow_loop, |func, _, defs, _| {
        let (mut substitution, mut is_changed) = (Substitution::default(), false);
        func.rewrite(|b, op| match find_convertible(b, &op, defs) {
            Some(counted) => {
                convert(b, op, &counted, &mut substitution);
                is_changed = true;
            }
            None => b.push(op),
        });
        if is_changed {
            substitution.apply(&mut func.body);
            remove_unused_ops(&mut func.body, &func.locals, defs);
        }
        is_changed
    });
    Ok(())
}

fn find_convertible(b: &Builder, op: &Op, defs: &DefUse) -> Option<CountedLoop> {
    let counted = CountedLoop::new(Some(op).filter(|op| is_flow_loop(op) && is_small(op))?, defs)?;
    let body = &op.regions[0];
    let is_convertible = counted.has_no_early_exit(op)
        && !counted.includes_limit
        && b.ty(counted.index).bit_width() >= Some(8)
        && !body.params.iter().any(|&param| b.locals.is_borrowed(param))
        && body.ops[..counted.test_index].iter().all(|op| op.def.effects.is_pure());
    is_convertible.then_some(counted)
}

fn convert(b: &mut Builder, mut loop_op: Op, counted: &CountedLoop, substitution: &mut Substitution) {
    let (label, mut body) = (loop_op.label(), loop_op.regions.remove(0));
    let exit = body.ops.remove(counted.test_index).regions.swap_remove(counted.exit_region);
    let mut epilogue = Block { params: Vec::new(), ops: [&body.ops[..counted.test_index], &exit.ops].concat() };
    // The copy below renames the results of the loops that have been converted here, so their uses must name them first.
    substitution.apply(&mut epilogue);

    let index_position =
        body.params.iter().position(|&param| param == counted.index).expect("the index is a parameter");
    body.params[..=index_position].rotate_right(1);
    loop_op.operands[..=index_position].rotate_right(1);
    let mut latch = body.ops.pop().expect("the body ends with its latch");
    latch.operands.remove(index_position);
    body.ops.push(Op::new(&flow::YIELD, latch.operands).at(latch.loc));

    let (signedness, max) = if counted.is_signed { ("signed", &arith::MAXSI) } else { ("unsigned", &arith::MAXUI) };
    let (params, results): (_, Vec<_>) =
        (body.params.clone(), body.params[1..].iter().map(|&it| b.locals.duplicate(it)).collect());
    let operands = [counted.limit].into_iter().chain(loop_op.operands);
    b.push(
        Op::new(&flow::FOR, operands)
            .with(Attr::Keyword(signedness))
            .with_regions([body])
            .with_results(results.clone()),
    );

    let final_index = b.binary(max, counted.start, counted.limit);
    let mut renamed = params.into_iter().zip([final_index].into_iter().chain(results)).collect();
    let mut ops = copy_block(&epilogue, None, &mut b.locals, &mut renamed).ops;
    let (end, others) = ops.split_last().expect("a block has a terminator");
    if end.target() == Some(label) && !others.iter().any(|op| op.any(|op| op.target() == Some(label))) {
        loop_op.results.iter().zip(&end.operands).for_each(|(&result, &value)| substitution.insert(result, value));
        ops.pop();
        b.ops().append(&mut ops);
    } else {
        b.begin();
        b.ops().append(&mut ops);
        end_labelled(b, label, loop_op.results);
    }
}
