//! Loop distribution with scalar expansion: computes the items of an `array.ahead` a batch at a time, in a kernel that
//! fills a scratch buffer. The rest of each iteration still runs in order, and reads its item from there.
//!
//! Assumes what `array.ahead` promises: its loop asks for the columns in turn, and computing them early changes nothing
//! that can be observed. Guarantees that each run of the loop has a buffer of its own, and frees it at its only exit.

use super::destination::offset_indices;
use super::{check_reorderable, has_candidates, is_vector_or_above, supports_kernels, transform_funcs};
use crate::{Context, Level, Pass};
use terrace_analysis::{CountedLoop, EffectAnalysis};
use terrace_dialects::ops::{arith, array, flow, proved};
use terrace_dialects::{Builder, Diagnostic, Module, Op, Type};

pub const PASS: Pass = Pass::optional(
    "distribute-loops",
    Level::Rc,
    "Computes the items of `array.ahead` in batches, in a scratch buffer.",
    run,
)
.deciding(&["arrays"])
.when(is_vector_or_above);

/// The most that one batch takes. It should stay in the second-level cache.
const BATCH_BYTES: u32 = 512 << 10;

fn is_ahead(op: &Op) -> bool {
    op.is(&array::AHEAD)
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_ahead) || !supports_kernels(cx.target) {
        return Ok(());
    }
    let (effects, layouts) = (cx.analyses.get::<EffectAnalysis>(module), cx.layouts(module));
    transform_funcs(module, cx, is_ahead, |func, module, defs, cx| {
        let (name, mut is_changed) = (func.name, false);
        func.rewrite(|b, mut op| {
            let ahead_index = op.regions.first().and_then(|body| body.ops.iter().position(is_ahead));
            let counted = ahead_index.and_then(|_| CountedLoop::new(&op, defs)).filter(|it| it.has_no_early_exit(&op));
            if let Some((ahead_index, counted)) = ahead_index.zip(counted) {
                let (ahead, inner_values) = (&op.regions[0].ops[ahead_index], op.collect_inner_values());
                let is_invariant = ahead.collect_used_values()[1..].iter().all(|value| !inner_values.contains(value));
                if is_invariant && check_reorderable(ahead, effects.within(module, &b.locals, defs)).is_ok() {
                    let batch_size = BATCH_BYTES / layouts.element(b.ty(ahead.result())).size.next_power_of_two();
                    let reason = format_args!("loop distributed: terms are computed in batches of {batch_size}");
                    cx.taken("kernel", name, ahead.loc, reason);
                    distribute(b, &mut op, &counted, ahead_index, batch_size.into());
                    is_changed = true;
                }
            }
            b.push(op);
        });
        is_changed
    });
    Ok(())
}

fn distribute(b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop, ahead_index: usize, batch_size: u128) {
    let body = &mut loop_op.regions[0];
    let mut ahead = body.ops.remove(ahead_index);
    let (column, columns, item) = (ahead.operands[0], ahead.operands[1], ahead.result());
    let length = b.binary_with(&arith::MINUI, columns, batch_size);
    let scratch = b.value(Op::new(&array::SCRATCH, [length]), Type::list(b.ty(item)));
    b.locals.set_name(scratch, "scratch");
    let carried = b.locals.duplicate(scratch);

    b.begin();
    let offset = b.binary_with(&arith::ANDI, column, batch_size - 1);
    let is_filled = b.compare_with("ne", offset, 0);
    let refill = |b: &mut Builder| {
        let (zero, one, mut region) = (b.constant(0, Type::I64), b.constant(1, Type::I64), ahead.regions.remove(0));
        let remaining = b.binary(&arith::SUBI, columns, column);
        let count = b.binary_with(&arith::MINUI, remaining, batch_size);
        offset_indices(b, &mut region, [zero, column]);
        region.params.push(b.locals.value(b.ty(item)));
        vec![b.infer(Op::new(&array::UPDATE, [carried, zero, count, one, count]).with_regions([region]).at(ahead.loc))]
    };
    let filled = b.if_else(is_filled, |_| vec![carried], refill)[0];
    b.push(Op::new(&proved::GET, [filled, offset]).with_results([item]));
    body.ops.splice(ahead_index..ahead_index, b.end([]).ops);

    body.params.push(carried);
    body.ops
        .last_mut()
        .filter(|latch| latch.is(&flow::CONTINUE))
        .expect("the loop has one latch")
        .operands
        .push(filled);
    let exit = &mut body.ops[counted.test_index].regions[counted.exit_region];
    exit.ops.insert(0, Op::new(&array::FREE_SCRATCH, [carried]).at(loop_op.loc));
    loop_op.operands.push(scratch);
}
