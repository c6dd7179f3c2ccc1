//! Turns the loops whose iterations are independent into kernels, which later passes vectorize and parallelize.
//!
//! Assumes that loops have been versioned, so that the list being written is already unique and large enough.

mod batches;
mod exit_tails;
mod histograms;
mod nests;
mod privatization;
mod reduction_chains;
mod reductions;
mod scalar_expansion;
mod speculative;

pub(super) use speculative::{build_speculative, can_speculate};

use super::parallelize::check_threads;
use super::{
    count_hot_regions, has_candidates, is_flow_loop, is_vector_or_above, remove_unused_ops, supports_kernels,
    transform_funcs, with_terms,
};
use crate::edit::{copy_block, is_small};
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use scalar_expansion::Terms;
use terrace_analysis::{CallGraph, DefUse, EffectAnalysis, FuncEffects, TermBuilder};
use terrace_dialects::ops::arith;
use terrace_dialects::{Block, Builder, Control, Diagnostic, Locals, Module, Op, Symbol, Type, Value};

pub const PASS: Pass =
    Pass::optional("form-kernels", Level::Rc, "Turns loops whose iterations are independent into kernels.", run)
        .deciding(&["arrays"])
        .when(is_vector_or_above);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_flow_loop) || !supports_kernels(cx.target) {
        return Ok(());
    }
    let (effects, calls) = (cx.analyses.get::<EffectAnalysis>(module), CallGraph::new(module));
    let form = |func: &mut _, module: &Module, defs: &mut _, cx: &mut Context, convert: Convert| {
        with_terms(func, module, defs, effects.has_poison, |terms, body| {
            KernelBuilder { terms, cx, effects: &effects }.visit_block(body, convert)
        })
    };
    transform_funcs(module, cx, is_flow_loop, |func, module, defs, cx| form(func, module, defs, cx, &nests::convert));
    // Kernels do not nest, so callers go first, and a function that a kernel calls keeps its loops.
    let mut kernel_callees = FxHashSet::<Symbol>::default();
    for component in calls.components().into_iter().rev() {
        let is_in_kernel = component.iter().any(|name| kernel_callees.contains(name));
        // A recursive function that shared out each level of its calls would be its own kernel's callee.
        let members = FxHashSet::from_iter(component.iter().copied());
        let is_recursive_loop = |op: &Op| op.any(|op| op.callee().is_some_and(|callee| members.contains(&callee)));
        let convert = |builder: &mut KernelBuilder, loop_op: &Op| {
            if is_recursive_loop(loop_op) { None } else { convert_partly(builder, loop_op) }
        };
        for name in component {
            if !is_in_kernel && module.funcs[&name].body.any(&mut is_flow_loop) {
                let mut func = module.funcs[&name].clone();
                let mut defs = cx.analyses.take_def_use(&func);
                if form(&mut func, module, &mut defs, cx, &convert) {
                    cx.analyses.invalidate(name);
                    module.add(func);
                }
            }
            module.funcs[&name].body.walk(&mut |op| {
                kernel_callees.extend(op.callee().filter(|_| is_in_kernel));
                if op.def.control == Control::Iterate {
                    op.walk_nested(&mut |inner| kernel_callees.extend(inner.callee()));
                }
            });
        }
    }
    Ok(())
}

/// Returns the ops that replace a loop, if any do.
type Convert<'a> = &'a dyn Fn(&mut KernelBuilder, &Op) -> Option<Vec<Op>>;

struct KernelBuilder<'t, 'a, 'c> {
    terms: &'t mut TermBuilder<'a>,
    cx: &'t mut Context<'c>,
    effects: &'t EffectAnalysis,
}

/// Makes a kernel of a part of a loop whose iterations depend on one another.
fn convert_partly(builder: &mut KernelBuilder, loop_op: &Op) -> Option<Vec<Op>> {
    scalar_expansion::split_loop(builder, loop_op, Terms::Costly)
        .or_else(|| reductions::convert(builder, loop_op))
        .or_else(|| histograms::convert(builder, loop_op))
        .or_else(|| scalar_expansion::split_loop(builder, loop_op, Terms::Arithmetic))
}

impl KernelBuilder<'_, '_, '_> {
    /// Returns whether any loop was converted.
    fn visit_block(&mut self, block: &mut Block, convert: Convert) -> bool {
        let mut is_changed = false;
        for mut op in std::mem::take(&mut block.ops) {
            if let Some(ops) = (is_flow_loop(&op) && is_small(&op)).then(|| convert(self, &op)).flatten() {
                block.ops.extend(ops);
                is_changed = true;
                continue;
            }
            let hot_count = count_hot_regions(&op, &self.terms.defs);
            op.regions[..hot_count].iter_mut().for_each(|region| is_changed |= self.visit_block(region, convert));
            block.ops.push(op);
        }
        is_changed
    }

    fn effects(&self) -> FuncEffects<'_> {
        self.effects.within(self.terms.module, &self.terms.func.locals, &self.terms.defs)
    }

    /// The definitions of the constants that `block` takes from outside.
    fn collect_constants(&self, block: &Block) -> Vec<Op> {
        let definitions = block.collect_free_values().into_iter().filter_map(|value| self.terms.defs.get(value));
        definitions.filter(|op| op.is(&arith::CONSTANT)).cloned().collect()
    }

    fn finish_region(&mut self, region: Block) -> Block {
        let constants = self.collect_constants(&region);
        finish_region(region, &constants, &mut self.terms.func.locals)
    }

    fn has_threads(&self) -> bool {
        super::is_parallel_or_above(self.cx.strategy) && check_threads(self.terms.module, self.cx).is_ok()
    }
}

/// A copy of a kernel's region without unused ops, that defines the `constants` which it uses.
fn finish_region(mut region: Block, constants: &[Op], locals: &mut Locals) -> Block {
    region.ops.splice(0..0, constants.iter().cloned());
    let defs = DefUse::new(&region);
    remove_unused_ops(&mut region, locals, &defs);
    copy_block(&region, None, locals, &mut FxHashMap::default())
}

/// Defines a loop's index from the number of iterations before this one.
pub(super) fn define_index(b: &mut Builder, index: Value, start: Value, iteration: Value) {
    let ty = b.ty(index);
    let iteration = if ty == Type::I64 { iteration } else { b.value(Op::new(&arith::TRUNCI, [iteration]), ty) };
    b.push(Op::new(&arith::ADDI, [iteration, start]).with_results([index]));
}
