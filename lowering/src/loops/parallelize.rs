//! Shares a kernel's iterations among threads: the kernel runs once for each chunk of an `array.parallel`.
//!
//! Sound if the kernel's region is read-only and does not read other items of the list that it writes, and if no two rows
//! write the same item, which is tested at run time. The region's reference-count ops cancel out, and are removed.

use super::destination::{Destination, is_kernel};
use super::outer_loops::{MIN_TRIP_COUNT, parallelize_outer_loop};
use super::vectorize::{Plan, is_lightweight};
use super::{
    check_reorderable, count_hot_regions, describe_value, has_candidates, rewrite_outermost, supports_kernels,
    transform_funcs, with_terms,
};
use crate::edit::is_small;
use crate::{Context, Level, Pass, attributes};
use terrace_analysis::{DefUse, EffectAnalysis, System, TermBuilder};
use terrace_dialects::ops::{arith, array, flow};
use terrace_dialects::{Block, Builder, Diagnostic, Module, Op, Type};

pub const PASS: Pass = Pass::optional(
    "parallelize-loops",
    Level::Rc,
    "Shares the iterations of kernels and outer loops among threads.",
    run,
)
.deciding(&["arrays"])
.when(super::is_parallel_or_above);

/// A kernel without inner loops or calls is offered to other threads only if it runs this many ops in all.
const MIN_PARALLEL_OPS: usize = 1 << 18;
/// The columns in the smallest chunk of such a kernel.
const LIGHTWEIGHT_GRAIN: usize = 1024;

/// The smallest chunk, and the fewest iterations that are worth sharing.
struct Granularity {
    height: usize,
    width: usize,
    min_iterations: usize,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, |op| is_kernel(op) || is_nest(op)) || !supports_kernels(cx.target) {
        return Ok(());
    }
    let effects = cx.analyses.get::<EffectAnalysis>(module);
    if check_threads(module, cx).is_ok() {
        transform_funcs(module, cx, is_nest, |func, module, defs, cx| {
            with_terms(func, module, defs, effects.has_poison, |terms, body| rewrite_nests(body, terms, &effects, cx))
        });
    }
    transform_funcs(module, cx, is_kernel, |func, module, defs, cx| {
        let (mut b, mut is_changed) = (Builder::new(std::mem::take(&mut func.locals), func.loc), false);
        let mut rewrite = |b: &mut Builder, kernel: Op| {
            let granularity = check_threads(module, cx)
                .and_then(|()| check_reorderable(&kernel, effects.within(module, &b.locals, defs)))
                .and_then(|()| choose_granularity(b, &kernel, module, defs, cx));
            match granularity {
                Ok(granularity) => {
                    let reason = format_args!(
                        "loop parallelized: threads are used from {} iterations on, if those take long enough",
                        granularity.min_iterations
                    );
                    cx.taken("parallel", func.name, kernel.loc, reason);
                    parallelize(b, kernel, &granularity);
                    is_changed = true;
                }
                Err(reason) => {
                    cx.missed("parallel", func.name, kernel.loc, format_args!("loop not parallelized: {reason}"));
                    b.push(kernel);
                }
            }
        };
        rewrite_outermost(&mut b, &mut func.body, is_kernel, &mut rewrite);
        func.locals = b.locals;
        is_changed
    });
    Ok(())
}

fn is_nest(op: &Op) -> bool {
    op.is(&flow::LOOP) && op.regions[0].any(&mut Op::is_loop)
}

/// Parallelizes the outermost loops that allow it, and returns whether there were any.
fn rewrite_nests(block: &mut Block, terms: &mut TermBuilder, effects: &EffectAnalysis, cx: &mut Context) -> bool {
    let mut is_changed = false;
    for mut op in std::mem::take(&mut block.ops) {
        if let Some((mut ops, may_conflict)) =
            (is_small(&op) && is_nest(&op)).then(|| parallelize_outer_loop(&op, terms, effects)).flatten()
        {
            // Such a guard may well fail, as for the pivots of an elimination. A loop inside may still be independent.
            if may_conflict && let Some(choice) = ops.last_mut() {
                rewrite_nests(&mut choice.regions[1].ops[0].regions[0], terms, effects, cx);
            }
            let reason = format_args!(
                "outer loop parallelized: from {MIN_TRIP_COUNT} iterations on, if they write disjoint parts of their list"
            );
            cx.taken("parallel", terms.func.name, op.loc, reason);
            block.ops.extend(ops);
            is_changed = true;
            continue;
        }
        let hot_count = count_hot_regions(&op, &terms.defs);
        op.regions[..hot_count].iter_mut().for_each(|region| is_changed |= rewrite_nests(region, terms, effects, cx));
        block.ops.push(op);
    }
    is_changed
}

pub(super) fn check_threads(module: &Module, cx: &Context) -> Result<(), String> {
    if cx.target.system != System::Linux {
        Err("the runtime has threads only on Linux".into())
    } else if !module.interface.exports.is_empty() {
        Err("a host's crash handler must run on the thread that called the export".into())
    } else if module.attributes.contains_key(attributes::DEBUG) {
        Err("with -g the crash location is kept for one thread only".into())
    } else {
        Ok(())
    }
}

fn choose_granularity(
    b: &mut Builder,
    kernel: &Op,
    module: &Module,
    defs: &DefUse,
    cx: &Context,
) -> Result<Granularity, String> {
    let region = &kernel.regions[0];
    if let Some(&list) = region.params.get(3) {
        return Err(format!("it reads other items of its output list {}", describe_value(&b.locals, list)));
    }
    let (height, width) = Plan::new(kernel, &mut b.locals, module, &cx.target.get_widest_version())
        .map_or((1, 1), |plan| (plan.rows, plan.width()));
    let (min_iterations, width) = match is_lightweight(region) {
        true => ((MIN_PARALLEL_OPS / region.size()).max(1), LIGHTWEIGHT_GRAIN),
        false => (2 * width, width),
    };
    let extents = kernel.operands.iter().rev().take(2).map(|&extent| defs.constant(extent));
    match extents.product::<Option<u128>>().filter(|&count| count < min_iterations as u128) {
        Some(count) => Err(format!("trip count {count} is below {min_iterations}")),
        None => Ok(Granularity { height, width, min_iterations }),
    }
}

fn parallelize(b: &mut Builder, mut kernel: Op, granularity: &Granularity) {
    let destination = Destination::prepare(b, &kernel);
    let iteration_count = b.binary(&arith::MULI, destination.rows, destination.columns);
    let is_long = b.compare_with("uge", iteration_count, granularity.min_iterations as u128);
    let condition = destination.require_disjoint_rows(b, is_long);

    let output = b.locals.value(b.ty(destination.list));
    b.locals.set_name(output, "output");
    let [top, bottom, left, right] = ["top", "bottom", "left", "right"].map(|name| {
        let bound = b.locals.value(Type::I64);
        b.locals.set_name(bound, name);
        bound
    });
    let chunk = b.block([output, top, bottom, left, right], |b| {
        destination.build_update(b, kernel.regions.remove(0), output, [top, bottom, left, right]);
        b.push(Op::new(&flow::YIELD, []));
    });
    let [height, width] = [granularity.height, granularity.width].map(|size| b.constant(size as u128, Type::I64));
    let operands = [destination.list, destination.rows, destination.columns, height, width, condition];
    b.push(Op::new(&array::PARALLEL, operands).with_regions([chunk]).with_results(kernel.results));
}
