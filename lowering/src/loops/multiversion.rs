//! Gives the kernels and parallel loops of a portable build a second version, for processors with wider vectors.
//!
//! The two versions are copies of one uncounted region, so sound wherever that is. The program chooses at run time.
//! The baseline version is cold, and so stays scalar.

use super::destination::{Destination, is_kernel};
use super::{
    check_reorderable, has_candidates, is_vector_or_above, rewrite_outermost, supports_kernels, transform_funcs,
};
use crate::edit::copy_block;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::EffectAnalysis;
use terrace_dialects::ops::{array, flow};
use terrace_dialects::{Block, Builder, Diagnostic, Module, Op, Role, Traits, Type, Value};

pub const PASS: Pass =
    Pass::optional("multiversion-loops", Level::Rc, "Adds a version of each kernel for wider vectors.", run)
        .deciding(&["arrays"])
        .when(is_vector_or_above);

fn is_candidate(op: &Op) -> bool {
    is_kernel(op) || op.is(&array::PARALLEL)
}

/// Whether a loop computes anything. One that only fills or copies waits for memory at any width.
fn has_arithmetic(op: &Op) -> bool {
    let computes = |op: &Op| op.has(Traits::ELEMENTWISE) || op.def.arithmetic.is_some() || op.is_loop();
    // A chunk's region starts by adding its offsets to the row and the column.
    let inner_kernel = op.regions[0].ops.iter().find(|inner| is_kernel(inner) && op.is(&array::PARALLEL));
    let ops = inner_kernel.map_or(&op.regions[0].ops[..], |kernel| kernel.regions[0].ops.get(2..).unwrap_or_default());
    ops.iter().filter(|op| op.any(computes)).count() > 1 || ops.iter().any(Op::is_loop)
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_candidate) || !cx.target.is_multiversioned || !supports_kernels(cx.target) {
        return Ok(());
    }
    let effects = cx.analyses.get::<EffectAnalysis>(module);
    transform_funcs(module, cx, is_candidate, |func, module, defs, cx| {
        let mut b = Builder::new(std::mem::take(&mut func.locals), func.loc);
        rewrite_outermost(&mut b, &mut func.body, is_candidate, &mut |b, mut op| {
            let is_sound = !is_kernel(&op) || check_reorderable(&op, effects.within(module, &b.locals, defs)).is_ok();
            if !is_sound || !has_arithmetic(&op) || op.any(|op| op.is(&array::WIDE) || op.def.role == Role::Call) {
                return b.push(op);
            }
            cx.taken("vector", func.name, op.loc, "loop multiversioned: one version is for processors with AVX2");
            if is_kernel(&op) {
                op = convert_to_in_place(b, op);
            }
            add_wide_version(b, &mut op.regions[0]);
            b.push(op);
        });
        func.locals = b.locals;
        true
    });
    Ok(())
}

fn convert_to_in_place(b: &mut Builder, mut kernel: Op) -> Op {
    let (destination, zero) = (Destination::prepare(b, &kernel), b.constant(0, Type::I64));
    let output = b.locals.value(b.ty(destination.list));
    let region = b.block([output], |b| {
        destination.build_update(
            b,
            kernel.regions.remove(0),
            output,
            [zero, destination.rows, zero, destination.columns],
        );
        b.push(Op::new(&flow::YIELD, []));
    });
    Op::new(&array::IN_PLACE, [destination.list]).with_regions([region]).with_results(kernel.results)
}

fn add_wide_version(b: &mut Builder, region: &mut Block) {
    let (output, baseline): (Value, _) = (region.params[0], std::mem::take(&mut region.ops));
    let wide = Block { params: vec![output], ops: baseline.clone() };
    let wide = copy_block(&wide, None, &mut b.locals, &mut FxHashMap::default());
    let choice = b.yielding_block(|b| {
        let has_wide_vectors = b.value(Op::new(&array::HAS_WIDE_VECTORS, []), Type::I1);
        let has_wide_vectors = b.infer(Op::new(&array::LIKELY, [has_wide_vectors]));
        let wide = b.yielding_block(|b| {
            b.infer(Op::new(&array::WIDE, [output]).with_regions([wide]));
            Vec::new()
        });
        b.push(
            Op::new(&flow::IF, [has_wide_vectors]).with_regions([wide, Block { params: Vec::new(), ops: baseline }]),
        );
        Vec::new()
    });
    region.ops = choice.ops;
}
