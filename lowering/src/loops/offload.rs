//! Runs a long kernel on a GPU, if there is one. The kernel stays, and runs on the processor unless that has succeeded.
//!
//! The device runs the region speculatively, so it never crashes: a failed check has the whole kernel run again, in order.
//! Sound if the region is read-only and does not read other items of the list that it writes, and if no two rows write the
//! same item, which is tested at run time. A kernel that reads the items it replaces, and may fail, writes a private copy.

use super::destination::{Destination, is_kernel};
use super::kernels::{build_speculative, can_speculate};
use super::parallelize::check_threads;
use super::vectorize::is_lightweight;
use super::{
    check_reorderable, describe_value, has_candidates, remove_refcount_ops, rewrite_outermost, supports_kernels,
    transform_funcs,
};
use crate::edit::{Substitution, copy_block};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::layout::Scalar;
use terrace_analysis::{EffectAnalysis, FuncEffects, Layouts};
use terrace_dialects::ops::{arith, array, flow, gpu, list};
use terrace_dialects::{Attr, Block, Builder, Control, Diagnostic, Module, Op, Role, Traits, Type, Value};

pub const PASS: Pass = Pass::optional("offload-loops", Level::Rc, "Runs long kernels on a GPU, if there is one.", run)
    .deciding(&["arrays"])
    .when(|strategy| strategy.is("arrays", "gpu"));

/// The fewest iterations that are worth a launch, without inner loops and with them.
const MIN_LIGHTWEIGHT_ITERATIONS: u128 = 1 << 18;
const MIN_ITERATIONS: u128 = 1 << 12;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_kernel) || !supports_kernels(cx.target) {
        return Ok(());
    }
    let (effects, layouts) = (cx.analyses.get::<EffectAnalysis>(module), cx.layouts(module));
    transform_funcs(module, cx, is_kernel, |func, module, defs, cx| {
        let (mut b, mut is_changed) = (Builder::new(std::mem::take(&mut func.locals), func.loc), false);
        rewrite_outermost(&mut b, &mut func.body, is_kernel, &mut |b, kernel| {
            let checked = check_threads(module, cx)
                .and_then(|()| check_kernel(b, &kernel, effects.within(module, &b.locals, defs)));
            let region = checked.map(|()| build_speculative_region(b, &kernel, module));
            match region.and_then(|region| check_device_code(b, &region, module, &layouts).map(|()| region)) {
                Ok(region) => {
                    let min_count =
                        if is_lightweight(&kernel.regions[0]) { MIN_LIGHTWEIGHT_ITERATIONS } else { MIN_ITERATIONS };
                    let reason = format_args!("loop offloaded: a GPU is used from {min_count} iterations on");
                    cx.taken("gpu", func.name, kernel.loc, reason);
                    offload(b, kernel, region, min_count);
                    is_changed = true;
                }
                Err(reason) => {
                    cx.missed("gpu", func.name, kernel.loc, format_args!("loop not offloaded: {reason}"));
                    b.push(kernel);
                }
            }
        });
        func.locals = b.locals;
        is_changed
    });
    Ok(())
}

fn get_uncounted_region(kernel: &Op) -> Block {
    let mut region = kernel.regions[0].clone();
    remove_refcount_ops(&mut region);
    region
}

fn check_kernel(b: &Builder, kernel: &Op, effects: FuncEffects) -> Result<(), String> {
    check_reorderable(kernel, effects)?;
    let region = get_uncounted_region(kernel);
    if let Some(&list) = region.params.get(3) {
        Err(format!("it reads other items of its output list {}", describe_value(&b.locals, list)))
    } else if region.yielded().is_none() || !can_speculate(&region.ops, effects) {
        Err("it may crash in a way that cannot be tested for".into())
    } else {
        Ok(())
    }
}

/// A copy of the kernel's region that yields whether it has succeeded, and then the item.
fn build_speculative_region(b: &mut Builder, kernel: &Op, module: &Module) -> Block {
    let Block { params, mut ops } =
        copy_block(&get_uncounted_region(kernel), None, &mut b.locals, &mut FxHashMap::default());
    let item = ops.pop().expect("the region yields").operands[0];
    b.block(params, |b| {
        let results = build_speculative(b, module, &[], |b, _| {
            b.ops().extend(ops);
            vec![item]
        });
        b.push(Op::new(&flow::YIELD, results));
    })
}

/// A device has no runtime, and no reference counts.
fn check_device_code(b: &Builder, region: &Block, module: &Module, layouts: &Layouts) -> Result<(), String> {
    let is_counted = |value: &Value| layouts.is_refcounted(b.ty(*value));
    let is_number = |scalar: &Scalar| matches!(scalar, Scalar::Int(_) | Scalar::Float(_));
    let can_pass = |ty| gpu::is_device_list(module, ty) || layouts.of(ty).scalars.iter().all(is_number);
    if let Some(value) = region.collect_free_values().into_iter().find(|&it| !can_pass(b.ty(it))) {
        return Err(format!("a GPU cannot hold {}", describe_value(&b.locals, value)));
    }
    let is_supported = |op: &Op| {
        let mut values = op.operands.iter().chain(&op.results);
        let slices_numbers = op.is(&list::SLICE) && module.is_trivial(b.ty(op.result()).item().expect("it is a list"));
        let only_reads_lists =
            op.def.control != Control::Next || op.is_list_read() || op.is(&list::LEN) || slices_numbers;
        !matches!(op.def.role, Role::Call | Role::Global | Role::Closure)
            && !op.has(Traits::RUNTIME_CALL)
            && values.all(|value| b.ty(*value).half().is_none() && (only_reads_lists || !is_counted(value)))
    };
    let mut unsupported = None;
    region.walk(&mut |op| unsupported = unsupported.or((!is_supported(op)).then_some(op.def.name)));
    unsupported.map_or(Ok(()), |name| Err(format!("`{name}` has no form for a GPU")))
}

fn offload(b: &mut Builder, mut kernel: Op, region: Block, min_count: u128) {
    let destination = Destination::prepare(b, &kernel);
    let Destination { list, rows, columns, .. } = destination;
    let (count, zero) = (b.binary(&arith::MULI, rows, columns), b.constant(0, Type::I64));
    let (always, min_count) = (b.constant(1, Type::I1), b.constant(min_count, Type::I64));
    let has_disjoint_rows = destination.require_disjoint_rows(b, always);
    let count = b.select(has_disjoint_rows, count, zero);
    let is_accepted = b.infer(Op::new(&gpu::ACCEPTS, [count, min_count]));
    let attempt =
        b.if_else(is_accepted, |b| build_launch(b, &destination, region), |b| vec![list, b.constant(0, Type::I1)]);
    let run_on_processor = |b: &mut Builder| {
        vec![destination.build_counted_update(b, kernel.regions.remove(0), attempt[0], [zero, rows, zero, columns])]
    };
    b.if_else(attempt[1], |_| vec![attempt[0]], run_on_processor);
    b.ops().last_mut().expect("the branch has been added").results = kernel.results;
}

/// Returns the list, and whether it has all its items.
fn build_launch(b: &mut Builder, destination: &Destination, mut region: Block) -> Vec<Value> {
    let upload = |b: &mut Builder, list, keyword| b.infer(Op::new(&gpu::UPLOAD, [list]).with(Attr::Keyword(keyword)));
    let (mut substitution, mut inputs) = (Substitution::default(), Vec::new());
    for list in Vec::from_iter(region.collect_free_values().into_iter().filter(|&it| b.ty(it).item().is_some())) {
        inputs.push(upload(b, list, gpu::SHARED));
        substitution.insert(list, inputs[inputs.len() - 1]);
    }
    substitution.apply(&mut region);
    let old_item = region.params.get(2).copied().filter(|old| region.any(&mut |op| op.operands.contains(old)));
    // The launch may also fail as a whole, but it then writes nothing.
    let is_private = old_item.is_some() && can_fail(&region);
    let output = upload(b, destination.list, if is_private { gpu::PRIVATE } else { gpu::SHARED });

    let params = [b.locals.duplicate(output), region.params[0], region.params[1]];
    let body = b.block(params, |b| {
        let (row, row_start) = Destination { list: params[0], ..*destination }.build_row_start(b, params[1]);
        let (index, results) =
            (b.binary(&arith::ADDI, row_start, params[2]), region.ops.pop().expect("it yields").operands);
        old_item.into_iter().for_each(|old| b.push(Op::new(&array::LOAD, [row, index]).with_results([old])));
        b.ops().extend(region.ops);
        b.push(Op::new(&array::STORE, [row, index, results[1]]));
        b.push(Op::new(&flow::YIELD, [results[0]]));
    });
    let output = b.infer(Op::new(&gpu::LAUNCH, [output, destination.rows, destination.columns]).with_regions([body]));
    let has_succeeded = b.value(Op::new(&gpu::WAIT, []), Type::I1);
    inputs.into_iter().for_each(|input| b.push(Op::new(&gpu::FREE, [input])));
    let download = |b: &mut Builder| vec![b.infer(Op::new(&gpu::DOWNLOAD, [destination.list, output]))];
    let discard = |b: &mut Builder| {
        b.push(Op::new(&gpu::FREE, [output]));
        vec![destination.list]
    };
    vec![if is_private { b.if_else(has_succeeded, download, discard)[0] } else { download(b)[0] }, has_succeeded]
}

/// Whether any jump leaves the attempt in a [speculative region](build_speculative_region).
fn can_fail(region: &Block) -> bool {
    let attempt = &region.ops[0].regions[0].ops[0];
    attempt.any(|op| op.target() == Some(attempt.label()))
}
