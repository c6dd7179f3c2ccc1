//! Outer-loop vectorization: neighbouring columns of a kernel take the lanes of a vector.
//!
//! A *tile* is a few such vectors, for one row or several. A value is computed once for each part of the tile in which
//! it can differ, so jamming rows into one inner loop shares their loads. Divergent control flow runs under masks.
//!
//! Sound if the kernel's region is read-only. A tile stores its items last. Wherever a check or a speculation fails before
//! that, it falls back to scalar iterations in order, so every crash stays where it is.

mod arithmetic;
mod bounds;
mod common_iterations;
mod conversions;
mod cost;
mod lane_lists;
mod linearize;
mod math_functions;
mod memory;
mod overflow;
mod plan;
mod predication;
mod row_slices;
mod speculation;
mod strides;
mod tile;
mod tiling;

pub(super) use plan::{Plan, is_lightweight};

use super::destination::{Destination, is_kernel};
use super::{
    check_reorderable, has_candidates, is_vector_or_above, is_version_test, remove_unused_ops, supports_kernels,
    transform_funcs,
};
use crate::edit::Substitution;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{DefUse, EffectAnalysis};
use terrace_dialects::ops::{arith, array, flow, simd, vector};
use terrace_dialects::{Block, Builder, Diagnostic, Locals, Module, Op, Traits};
use tile::Environment;

pub const PASS: Pass =
    Pass::optional("vectorize-loops", Level::Rc, "Runs the iterations of kernels in vector lanes.", run)
        .deciding(&["arrays"])
        .when(is_vector_or_above);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_kernel) || !supports_kernels(cx.target) {
        return Ok(());
    }
    let effects = cx.analyses.get::<EffectAnalysis>(module);
    transform_funcs(module, cx, is_kernel, |func, module, defs, cx| {
        let (name, wide_target, mut is_changed) = (func.name, cx.target.get_widest_version(), false);
        // A chunk of a parallel loop is in an uncounted region already, and nothing uses its result.
        let [mut chunks, mut wide_ops, mut cold_ops] = [(); 3].map(|()| FxHashSet::default());
        func.body.walk(&mut |op| {
            let region = op.regions.first().filter(|_| op.has(Traits::UNCOUNTED_REGION));
            chunks.extend(region.and_then(|region| region.ops.iter().nth_back(1)).map(Op::id));
            if op.is(&array::WIDE) {
                op.walk_nested(&mut |inner| _ = wide_ops.insert(inner.id()));
            } else if is_version_test(op, defs) {
                op.regions[1].walk(&mut |inner| _ = cold_ops.insert(inner.id()));
            }
        });
        func.rewrite(|b, op| {
            if !is_kernel(&op) || cold_ops.contains(&op.id()) {
                return b.push(op);
            }
            let target = if wide_ops.contains(&op.id()) { &wide_target } else { cx.target };
            let plan = check_reorderable(&op, effects.within(module, &b.locals, defs))
                .and_then(|()| Plan::new(&op, &mut b.locals, module, target));
            match plan {
                Ok(plan) => {
                    cx.taken("vector", name, op.loc, format_args!("loop vectorized: {plan}"));
                    let environment = Environment { module, target, plan: &plan, kernel: &op };
                    vectorize(b, &environment, effects.has_poison, chunks.contains(&op.id()));
                    is_changed = true;
                }
                Err(reason) => {
                    cx.missed("vector", name, op.loc, format_args!("loop not vectorized: {reason}"));
                    b.push(op);
                }
            }
        });
        is_changed
    });
    Ok(())
}

fn vectorize(b: &mut Builder, environment: &Environment, has_poison: bool, is_chunk: bool) {
    let (kernel, mut destination) = (environment.kernel, Destination::prepare(b, environment.kernel));
    let list = destination.list;
    if !is_chunk {
        destination.list = b.locals.value(b.ty(list));
        b.locals.set_name(destination.list, "output");
    }
    let mut region = b.block([], |b| {
        tiling::build_loops(b, environment, &destination, has_poison);
        b.push(Op::new(&flow::YIELD, []));
    });
    remove_unused_ops(&mut region, &b.locals, &DefUse::default());
    pool_constants(&mut region, &b.locals);
    if is_chunk {
        region.ops.pop();
        return b.ops().append(&mut region.ops);
    }
    region.params.push(destination.list);
    b.push(Op::new(&array::IN_PLACE, [list]).with_regions([region]).with_results(kernel.results.clone()));
}

/// Moves one copy of each constant, scalar or vector, to the start of the region.
fn pool_constants(region: &mut Block, locals: &Locals) {
    let (mut pool, mut known, mut substitution) = (Vec::new(), FxHashMap::default(), Substitution::default());
    let mut pooled = FxHashSet::default();
    region.retain_nested(&mut |op| {
        op.operands.iter_mut().for_each(|operand| *operand = substitution.get(*operand));
        let builds_constant = op.is(&arith::CONSTANT) || op.is(&vector::BROADCAST) || op.is(&simd::PACK);
        if !builds_constant || !op.operands.iter().all(|operand| pooled.contains(operand)) {
            return true;
        }
        match *known.entry((op.operands.clone(), op.attrs.clone(), locals.ty(op.result()))).or_insert(op.result()) {
            earlier if earlier != op.result() => substitution.insert(op.result(), earlier),
            own => {
                pooled.insert(own);
                pool.push(op.clone());
            }
        }
        false
    });
    region.ops.splice(0..0, pool);
}
