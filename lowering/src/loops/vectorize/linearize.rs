//! Removes branches from a plan. One with a cold side, such as a crash, becomes an assumption that it takes the other.
//!
//! Each assumption is tested in the tile, which falls back to scalar iterations if it fails.

use super::plan::is_structural;
use crate::edit::Substitution;
use crate::loops::{is_version_test, remove_unused_ops};
use crate::transforms::if_convert::convert_to_selects;
use terrace_analysis::{DefUse, is_speculatable_if_unused};
use terrace_dialects::ops::{arith, array, flow, num};
use terrace_dialects::{Block, Control, Effects, Locals, Module, Op, OpDef, Traits};

/// These appear only in a plan. The first assumes that its operand is true, and the second that it is false.
pub static ASSUMPTIONS: [OpDef; 2] = [
    OpDef::new("plan.assume_true", "Falls back unless the operand is true.").effects(Effects::MAY_TRAP),
    OpDef::new("plan.assume_false", "Falls back unless the operand is false.").effects(Effects::MAY_TRAP),
];

/// The value that an assumption expects of its operand.
pub fn get_assumed_value(op: &Op) -> Option<bool> {
    ASSUMPTIONS.iter().position(|def| op.is(def)).map(|side| side == 0)
}

pub fn is_assumption(op: &Op) -> bool {
    get_assumed_value(op).is_some()
}

/// The assumption that an `if` takes one side, and that side's ops.
pub fn assume_side(branch: Op, side: usize, substitution: &mut Substitution) -> Vec<Op> {
    let assumption = Op::new(&ASSUMPTIONS[side], [branch.operands[0]]).at(branch.loc);
    [assumption].into_iter().chain(substitution.inline_region(branch, side)).collect()
}

/// Whether a tile may run `op` for lanes that would not have run it, and use its results only in the others.
pub fn is_safe_in_inactive_lanes(op: &Op, module: &Module, locals: &Locals, defs: &DefUse) -> bool {
    // A tile computes these as if they wrapped.
    let is_proved_arithmetic = op.has(Traits::PARTIAL) && op.def.wrapping_form().is_some();
    let is_on_record =
        is_structural(op) && op.operands.iter().chain(&op.results).all(|&value| module.is_trivial(locals.ty(value)));
    (!op.has(Traits::RUNTIME_CALL) && is_speculatable_if_unused(op, locals, defs))
        || is_proved_arithmetic
        || is_on_record
}

/// Replaces the branches that only check with assumptions, and those that only choose numbers with selects.
pub fn linearize(body: &mut Block, module: &Module, locals: &mut Locals) {
    const MAX_SPECULATED_OPS: usize = 16;
    fn visit(
        block: &mut Block,
        rewrite: &mut impl FnMut(Op, Option<usize>) -> Vec<Op>,
        find_cold_side: &impl Fn(&Op) -> Option<usize>,
    ) {
        for mut op in std::mem::take(&mut block.ops) {
            let cold_side = find_cold_side(&op);
            op.regions.iter_mut().for_each(|region| visit(region, rewrite, find_cold_side));
            block.ops.extend(rewrite(op, cold_side));
            if block.ops.last().is_some_and(|end| end.def.control.is_terminator()) {
                return;
            }
        }
    }
    let (defs, mut substitution) = (DefUse::new(body), Substitution::default());
    let is_speculatable = |side: &Block| {
        let is_safe =
            |op: &Op| op.def.control == Control::Yield || is_safe_in_inactive_lanes(op, module, locals, &defs);
        side.ops.len() <= MAX_SPECULATED_OPS && side.ops.iter().all(is_safe)
    };
    // No vector holds 128-bit integers, which mostly handle the rare cases of a conversion.
    let is_wide =
        |side: &Block| side.ops.iter().flat_map(|op| &op.results).any(|&it| locals.ty(it).bit_width() == Some(128));
    let find_cold_side = |op: &Op| match &op.regions[..] {
        _ if is_version_test(op, &defs) => Some(1),
        [first, second] if is_wide(first) != is_wide(second) && !op.regions.iter().any(Block::always_traps) => {
            Some(usize::from(is_wide(second)))
        }
        regions => regions.iter().position(Block::always_traps),
    };
    let mut rewrite = |op: Op, cold_side: Option<usize>| match cold_side {
        _ if op.is(&flow::BLOCK) => inline_straight_block(op, &mut substitution),
        _ if !op.is(&flow::IF) => vec![op],
        Some(cold_side) => assume_side(op, 1 - cold_side, &mut substitution),
        None if op.regions.iter().all(is_speculatable)
            && op.results.iter().all(|&it| module.is_trivial(locals.ty(it))) =>
        {
            convert_to_selects(op)
        }
        None => vec![op],
    };
    visit(body, &mut rewrite, &find_cold_side);
    substitution.apply(body);
    simplify_assumptions(body, locals);
}

/// The ops of a labelled block that no jump leaves before its end, or else the block.
fn inline_straight_block(mut block: Op, substitution: &mut Substitution) -> Vec<Op> {
    let (label, ops) = (Some(block.label()), &mut block.regions[0].ops);
    let (end, others) = ops.split_last_mut().expect("a block has a terminator");
    if others.iter().any(|op| op.any(|op| op.target() == label)) {
        return vec![block];
    } else if end.target() == label {
        *end = Op::new(&flow::YIELD, end.operands.clone());
    }
    substitution.inline_region(block, 0)
}

/// Has each assumption test its condition directly. One that an op does not overflow becomes the checked op.
fn simplify_assumptions(body: &mut Block, locals: &mut Locals) {
    let defs = DefUse::new(body);
    body.walk_mut(&mut |op| {
        let Some(mut expected) = get_assumed_value(op) else { return };
        let is_negation = |test: &Op| test.is(&arith::XORI) && defs.constant(test.operands[1]) == Some(1);
        while let Some(test) = defs.get(op.operands[0]).filter(|test| test.is(&array::LIKELY) || is_negation(test)) {
            (op.operands[0], expected) = (test.operands[0], expected != is_negation(test));
        }
        op.def = &ASSUMPTIONS[usize::from(!expected)];
        let checked_forms =
            [(&num::ADD_OVERFLOWS, &num::ADD), (&num::SUB_OVERFLOWS, &num::SUB), (&num::MUL_OVERFLOWS, &num::MUL)];
        if let Some(test) = defs.get(op.operands[0]).filter(|_| !expected)
            && let Some((_, checked)) = checked_forms.into_iter().find(|(def, _)| test.is(def))
        {
            let result = locals.duplicate(test.operands[0]);
            *op = Op::new(checked, test.operands.clone()).with(test.attrs[0].clone()).with_results([result]).at(op.loc);
        }
    });
    remove_unused_ops(body, locals, &defs);
}
