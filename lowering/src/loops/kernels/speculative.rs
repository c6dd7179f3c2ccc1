//! Makes read-only ops safe to run early: where they would crash, or might never end, they report failure instead.
//!
//! The caller then replays the original ops in program order, so the first crash is the one that the program reports.

use crate::edit::{break_to, end_labelled};
use terrace_analysis::{CountedLoop, DefUse, FuncEffects};
use terrace_dialects::ops::{arith, array, flow};
use terrace_dialects::{Attr, Block, Builder, Control, Label, Module, Op, Role, Type, Value};

/// The iterations after which a loop that is not counted fails.
const MAX_ITERATIONS: u128 = 1 << 17;

/// Whether every way in which `ops` may crash or not end can be tested for.
pub fn can_speculate(ops: &[Op], effects: FuncEffects) -> bool {
    fn is_testable(op: &Op, effects: FuncEffects) -> bool {
        // A failure would leave without releasing a reference that the ops have taken.
        let is_own_testable = match op.def.role {
            _ if op.is_refcount_op() || op.is(&flow::LITERAL) || op.def.control == Control::Iterate => false,
            Role::Call => effects.of_op(op).is_unobservable(),
            _ => !op.def.effects.may_trap() || op.def.trap_condition.is_some(),
        };
        let is_crash = |region: &&Block| op.def.control == Control::Branch && region.always_traps();
        let mut inner_ops = op.regions.iter().filter(|region| !is_crash(region)).flat_map(|region| &region.ops);
        is_own_testable && inner_ops.all(|inner| is_testable(inner, effects))
    }
    effects.find_side_effect(ops).is_none()
        && !effects.summarize(ops).has_unchecked_division
        && ops.iter().all(|op| is_testable(op, effects))
}

/// Leaves the block `failure` unless `condition` is true, as it is expected to be.
pub(super) fn build_check(b: &mut Builder, condition: Value, failure: Label) {
    let condition = b.infer(Op::new(&array::LIKELY, [condition]));
    b.when(condition, false, |b| b.push(break_to(failure, [])));
}

/// Adds the ops that `fill` builds, in their speculative form. Returns whether they succeeded, and then what `fill`
/// returns, which is zero after a failure. `fill` may also fail by leaving the block that it is given.
/// `constants` defines those that the ops take from outside.
pub fn build_speculative(
    b: &mut Builder,
    module: &Module,
    constants: &[Op],
    fill: impl FnOnce(&mut Builder, Label) -> Vec<Value>,
) -> Vec<Value> {
    let (done, failure, loc, mut outputs) = (b.locals.label(), b.locals.label(), b.loc, Vec::new());
    let mut attempt = b.block([], |b| {
        outputs = fill(b, failure);
        outputs.insert(0, b.constant(1, Type::I1));
        b.push(break_to(done, outputs.clone()));
    });
    // A side that only crashes need not build its message.
    attempt.walk_mut(&mut |op| {
        for side in op.regions.iter_mut().filter(|side| side.always_traps()) {
            side.ops.drain(..side.ops.len() - 1);
        }
    });
    let mut defs = DefUse::new(&attempt);
    constants.iter().for_each(|constant| defs.insert(constant));
    b.rewrite(&mut attempt, &mut |b, mut op| {
        if op.def.control == Control::NoReturn && op.def.effects.may_trap() {
            return b.push(break_to(failure, []));
        } else if let Some(build_condition) = op.def.trap_condition {
            let would_trap = build_condition(b, &op);
            let is_defined = b.binary_with(&arith::XORI, would_trap, 1);
            build_check(b, is_defined, failure);
            op.def = op.def.unchecked_form.unwrap_or(op.def);
        } else if op.is(&flow::IF)
            && let Some(side) =
                op.regions.iter().position(|side| side.ops.len() == 1 && side.ops[0].target() == Some(failure))
        {
            let avoids_failure = b.binary_with(&arith::XORI, op.operands[0], (1 - side) as u128);
            op.operands[0] = b.infer(Op::new(&array::LIKELY, [avoids_failure]));
            op.regions.swap(side, 1);
        } else if op.is(&flow::LOOP) && CountedLoop::new(&op, &defs).is_none() {
            limit_iterations(b, &mut op, failure);
        }
        b.push(op);
    });
    b.loc = loc;
    b.begin();
    b.push(Op::new(&flow::BLOCK, []).with(Attr::Label(failure)).with_regions([attempt]));
    let zeros: Vec<_> = outputs.iter().map(|&output| build_zero(b, module, b.ty(output))).collect();
    b.push(Op::new(&flow::YIELD, zeros));
    let results: Vec<_> = outputs.iter().map(|&output| b.locals.value(b.ty(output))).collect();
    end_labelled(b, done, results.clone());
    results
}

fn build_zero(b: &mut Builder, module: &Module, ty: Type) -> Value {
    let Some(fields) = module.fields(ty) else { return b.constant(0, ty) };
    let zeros: Vec<_> = fields.iter().map(|field| build_zero(b, module, field.ty)).collect();
    b.value(Op::new(&flow::RECORD, zeros), ty)
}

fn limit_iterations(b: &mut Builder, loop_op: &mut Op, failure: Label) {
    let (fuel, label) = (b.locals.value(Type::I64), loop_op.label());
    loop_op.operands.push(b.constant(MAX_ITERATIONS, Type::I64));
    loop_op.regions[0].params.push(fuel);
    b.rewrite(&mut loop_op.regions[0], &mut |b, mut op| {
        if op.def.control == Control::Continue && op.label() == label {
            let has_fuel = b.compare_with("ne", fuel, 0);
            build_check(b, has_fuel, failure);
            op.operands.push(b.binary_with(&arith::SUBI, fuel, 1));
        }
        b.push(op);
    });
}
