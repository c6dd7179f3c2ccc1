//! Moves what a loop's bounds are made of out of it: constants, the lengths of lists that it does not resize, and the
//! arithmetic on those that starts its body. The induction analysis then sees which loops are counted.
//!
//! Moves only speculatable ops.

use super::{is_cheap_to_speculate, is_flow_loop, is_fused_or_above, transform_funcs};
use crate::edit::{Substitution, is_small};
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{DefUse, LoopCarriedBuffer};
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Attr, Block, Builder, Diagnostic, Module, Op, OpDef, Type, Value, Values};

pub const PASS: Pass =
    Pass::optional("hoist-bounds", Level::Rc, "Moves lengths, and arithmetic on them, out of loops.", run)
        .deciding(&["arrays"])
        .when(is_fused_or_above);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    transform_funcs(module, cx, is_flow_loop, |func, _, defs, cx| {
        let name = func.name;
        func.rewrite(|b, mut op| {
            if is_flow_loop(&op) && is_small(&op) && hoist(b, &mut op, defs) {
                cx.taken("hoist", name, op.loc, "loop-invariant list lengths hoisted");
            }
            b.push(op);
        });
        true
    });
    Ok(())
}

struct Hoister<'b> {
    b: &'b mut Builder,
    defs: &'b DefUse,
    inner_values: FxHashSet<Value>,
    /// The list that the loop starts with, for each version of it that has the same length.
    initial_lists: FxHashMap<Value, Value>,
    hoisted: FxHashMap<(&'static OpDef, Values, Vec<Attr>, Type), Value>,
    substitution: Substitution,
}

/// Returns whether any length moved.
fn hoist(b: &mut Builder, loop_op: &mut Op, defs: &DefUse) -> bool {
    remove_invariant_params(b, loop_op);
    let buffers = LoopCarriedBuffer::find_all(loop_op, &b.locals).into_iter().filter(|buffer| !buffer.grows);
    let versions = buffers.flat_map(|it| it.versions.into_iter().map(move |version| (version, it.param_index)));
    let initial_lists = versions.map(|(version, index)| (version, loop_op.operands[index])).collect();
    let (hoisted, substitution) = Default::default();
    let mut hoister =
        Hoister { b, defs, inner_values: loop_op.collect_inner_values(), initial_lists, hoisted, substitution };
    hoister.visit_block(&mut loop_op.regions[0], true);
    hoister.hoisted.keys().any(|(def, ..)| *def == &list::LEN)
}

/// Removes the numbers and lists that a loop only passes on, as one that was a recursive function does.
fn remove_invariant_params(b: &Builder, loop_op: &mut Op) {
    let (label, latches, params) = (loop_op.label(), loop_op.find_latches(), &loop_op.regions[0].params);
    let is_simple = |ty: Type| ty.bit_width().is_some() || ty.item().is_some();
    let is_unchanged =
        |&index: &usize| is_simple(b.ty(params[index])) && latches.iter().all(|it| it.operands[index] == params[index]);
    let mut substitution = Substitution::default();
    for index in (0..params.len()).rev().filter(is_unchanged).collect::<Vec<_>>() {
        substitution.insert(loop_op.regions[0].params.remove(index), loop_op.operands.remove(index));
        loop_op.regions[0].walk_mut(&mut |op| {
            if op.is(&flow::CONTINUE) && op.label() == label {
                op.operands.remove(index);
            }
        });
    }
    substitution.apply(&mut loop_op.regions[0]);
}

impl Hoister<'_> {
    fn visit_block(&mut self, block: &mut Block, is_top: bool) {
        for mut op in std::mem::take(&mut block.ops) {
            op.operands.iter_mut().for_each(|operand| *operand = self.substitution.get(*operand));
            op.regions.iter_mut().for_each(|region| self.visit_block(region, false));
            if op.is(&list::LEN) {
                op.operands[0] = self.initial_lists.get(&op.operands[0]).copied().unwrap_or(op.operands[0]);
            }
            let is_candidate = is_top || op.is(&list::LEN) || op.is(&arith::CONSTANT);
            if !is_candidate
                || !is_cheap_to_speculate(&op, &self.b.locals, self.defs)
                || op.operands.iter().any(|it| self.inner_values.contains(it))
            {
                block.ops.push(op);
                continue;
            }
            let (key, result) = ((op.def, op.operands.clone(), op.attrs.clone(), self.b.ty(op.result())), op.result());
            self.inner_values.remove(&result);
            match *self.hoisted.entry(key).or_insert(result) {
                earlier if earlier != result => self.substitution.insert(result, earlier),
                _ => self.b.push(op),
            }
        }
    }
}
