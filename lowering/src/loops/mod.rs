//! The passes on loops in `rc`.
//!
//! They come after reference counts have been placed, when each reference that a loop takes can be seen, and so it is
//! known which lists stay unique. Their facts come from `terrace_analysis`.

mod delinearize;
mod destination;
mod distribute;
mod elide_fills;
mod for_loops;
mod hoist_bounds;
mod if_convert_appends;
mod if_convert_stores;
mod in_place;
mod kernels;
mod multiversion;
mod offload;
mod outer_loops;
mod parallelize;
mod rotate;
mod vectorize;
mod version;

pub use destination::is_kernel;
pub(crate) use for_loops::PASS as FORM_FOR_LOOPS;
pub(crate) use rotate::PASS as ROTATE_LOOPS;

use crate::edit::for_each_func;
use crate::{Context, Pass, Strategy, Target};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{DefUse, FuncEffects, TermBuilder, is_speculatable, is_speculatable_if_unused};
use terrace_dialects::ops::{array, flow};
use terrace_dialects::{Block, Builder, Control, Func, Locals, Module, Op, Traits, Type, Value};

pub(crate) const PASSES: &[Pass] = &[
    hoist_bounds::PASS,
    in_place::PASS,
    delinearize::PASS,
    version::PASS,
    if_convert_stores::PASS,
    kernels::PASS,
    elide_fills::PASS,
    distribute::PASS,
    offload::PASS,
    parallelize::PASS,
    multiversion::PASS,
    vectorize::PASS,
    if_convert_appends::PASS,
];

fn is_fused_or_above(strategy: &Strategy) -> bool {
    !strategy.is("arrays", "scalar")
}

fn is_vector_or_above(strategy: &Strategy) -> bool {
    strategy.is("arrays", "vector") || is_parallel_or_above(strategy)
}

fn is_parallel_or_above(strategy: &Strategy) -> bool {
    strategy.is("arrays", "parallel") || strategy.is("arrays", "gpu")
}

/// The runtime's scratch buffers and threads exist only for 64-bit processors.
fn supports_kernels(target: &Target) -> bool {
    !target.arch.is_gpu() && target.arch.pointer_bytes() == 8
}

/// Runs `transform` on each function that has an op for which `is_candidate` holds. It returns whether it changed the
/// function, and the analyses of the others stay cached.
fn transform_funcs(
    module: &mut Module,
    cx: &mut Context,
    is_candidate: fn(&Op) -> bool,
    mut transform: impl FnMut(&mut Func, &Module, &mut DefUse, &mut Context) -> bool,
) {
    cx.analyses.preserve();
    for_each_func(module, |func, module| {
        if func.body.any(&mut { is_candidate }) {
            let mut defs = cx.analyses.take_def_use(func);
            match transform(func, module, &mut defs, cx) {
                true => cx.analyses.invalidate(func.name),
                false => cx.analyses.restore_def_use(func.name, defs),
            }
        }
    });
}

/// Replaces each op for which `is_candidate` holds, unless it is inside another or inside an uncounted region.
fn rewrite_outermost(
    b: &mut Builder,
    block: &mut Block,
    is_candidate: fn(&Op) -> bool,
    rewrite: &mut impl FnMut(&mut Builder, Op),
) {
    b.begin();
    for mut op in std::mem::take(&mut block.ops) {
        if is_candidate(&op) {
            b.loc = op.loc;
            rewrite(b, op);
            continue;
        }
        if !op.has(Traits::UNCOUNTED_REGION) {
            op.regions.iter_mut().for_each(|region| rewrite_outermost(b, region, is_candidate, rewrite));
        }
        b.ops().push(op);
    }
    block.ops = b.end([]).ops;
}

/// Whether any function has an op for which `test` holds. If not, a pass on such ops needs no analysis and changes nothing.
fn has_candidates(module: &Module, cx: &mut Context, test: fn(&Op) -> bool) -> bool {
    cx.analyses.preserve();
    module.funcs.values().any(|func| func.body.any(&mut { test }))
}

fn is_flow_loop(op: &Op) -> bool {
    op.is(&flow::LOOP)
}

/// Runs `transform` on the body of `func`, with a builder of terms for it.
fn with_terms<T>(
    func: &mut Func,
    module: &Module,
    defs: &mut DefUse,
    has_poison: bool,
    transform: impl FnOnce(&mut TermBuilder, &mut Block) -> T,
) -> T {
    let mut body = std::mem::take(&mut func.body);
    let mut terms = TermBuilder::new(module, func, std::mem::take(defs), has_poison);
    let result = transform(&mut terms, &mut body);
    *defs = terms.defs;
    func.body = body;
    result
}

/// Whether an `if` chooses between a fast version, in its first region, and one that seldom runs.
fn is_version_test(op: &Op, defs: &DefUse) -> bool {
    op.is(&flow::IF) && defs.get(op.operands[0]).is_some_and(|test| test.is(&array::LIKELY))
}

/// How many of an op's first regions are worth optimising, outside kernels.
fn count_hot_regions(op: &Op, defs: &DefUse) -> usize {
    match op.def.control {
        Control::Iterate => 0,
        _ if is_version_test(op, defs) => 1,
        _ => op.regions.len(),
    }
}

/// Whether `op` is speculatable, and takes too little time for that to matter.
fn is_cheap_to_speculate(op: &Op, locals: &Locals, defs: &DefUse) -> bool {
    is_speculatable(op, locals, defs) && !op.has(Traits::RUNTIME_CALL)
}

/// Why the iterations of a kernel must run in order and with their reference-count ops, if they must.
fn check_reorderable(kernel: &Op, effects: FuncEffects) -> Result<(), String> {
    let ops = &kernel.regions[0].ops;
    if let Some(op) = effects.find_side_effect(ops) {
        return Err(format!("`{}` has the effects: {}", op.def.name, effects.of_op(op).effects));
    }
    let summary = effects.summarize(ops);
    match summary.has_unchecked_division && !summary.is_unobservable() {
        true => Err("an unchecked division may depend on a crash in an earlier iteration".into()),
        false => Ok(()),
    }
}

/// Gives each of a list's versions a new value of type `ty` in `block`, and returns the new values.
fn retype_versions(
    block: &mut Block,
    versions: &FxHashSet<Value>,
    ty: Type,
    locals: &mut Locals,
) -> FxHashMap<Value, Value> {
    let mut sorted = Vec::from_iter(versions.iter().copied());
    sorted.sort_unstable();
    let renamed: FxHashMap<_, _> = sorted.into_iter().map(|version| (version, locals.value(ty))).collect();
    block.walk_mut(&mut |op| {
        let params = op.regions.iter_mut().flat_map(|region| &mut region.params);
        let values = op.operands.iter_mut().chain(&mut op.results).chain(params);
        values.for_each(|value| *value = renamed.get(value).copied().unwrap_or(*value));
    });
    renamed
}

fn remove_refcount_ops(block: &mut Block) {
    block.retain_nested(&mut |op| !op.is_refcount_op());
}

/// Removes the ops whose results are unused, and that neither take nor end a reference.
fn remove_unused_ops(block: &mut Block, locals: &Locals, defs: &DefUse) {
    fn sweep(block: &mut Block, used: &mut FxHashSet<Value>, is_removable: &impl Fn(&Op) -> bool) {
        for mut op in std::mem::take(&mut block.ops).into_iter().rev() {
            if !is_removable(&op) || op.results.iter().any(|result| used.contains(result)) {
                op.regions.iter_mut().for_each(|region| sweep(region, used, is_removable));
                used.extend(&op.operands);
                block.ops.push(op);
            }
        }
        block.ops.reverse();
    }
    let returns_no_reference = |op: &Op| {
        let is_number =
            |&result: &Value| locals.ty(result).bit_width().is_some() || locals.ty(result).lanes().is_some();
        op.def.role.returns_borrowed() || (!op.results.is_empty() && op.results.iter().all(is_number))
    };
    sweep(block, &mut FxHashSet::default(), &|op| {
        is_speculatable_if_unused(op, locals, defs)
            || (op.def.effects.is_empty()
                && op.regions.is_empty()
                && op.only_reads_operands()
                && returns_no_reference(op))
    });
}

/// A value as a remark names it.
fn describe_value(locals: &Locals, value: Value) -> String {
    locals.name(value).map_or_else(|| format!("an unnamed {}", locals.ty(value)), |name| format!("%{name}"))
}
