//! Fully unrolls a short loop whose trip count follows from constants.
//!
//! The next `simplify` then folds the index into each copy. That makes a small window straight code that vectors can
//! run, and avoids allocating a list literal that is only iterated over. Guarantees that the same ops
//! run in the same order.

use crate::edit::{copy_block, end_labelled, for_each_func, is_small, region_for};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::DefUse;
use terrace_dialects::ops::{flow, list};
use terrace_dialects::{Block, Builder, Control, Diagnostic, Func, Module, Op, Pattern, Value, interpret};

pub const PASS: Pass =
    Pass::optional("unroll-loops", Level::Flow, "Fully unrolls short loops with constant trip counts.", run);

const MAX_TRIP_COUNT: usize = 12;
/// The ops that one loop may become, and that all the loops of a function may.
const MAX_OPS: usize = 320;
const BUDGET: usize = 2000;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for_each_func(module, |func, module| {
        if !func.body.any(&mut |op| op.is(&flow::LOOP)) {
            return;
        }
        let (original, mut budget) = (func.clone(), BUDGET);
        let counter = || Counter { module, func: &original, numbers: FxHashMap::default() };
        let (defs, mut counts) = (DefUse::new(&original.body), FxHashMap::default());
        original.body.walk(&mut |op| {
            counts.extend(op.is(&flow::LOOP).then(|| Some((op.label(), counter().count(op, &defs)?))).flatten());
        });
        func.rewrite(|b, op| {
            let Some(&trip_count) = op.is(&flow::LOOP).then(|| counts.get(&op.label())).flatten() else {
                return b.push(op);
            };
            let (size, has_loop) = (trip_count * op.regions[0].size(), op.regions[0].any(&mut Op::is_loop));
            if has_loop || size > MAX_OPS.min(budget) {
                return b.push(op);
            }
            budget -= size;
            cx.taken("unroll", original.name, op.loc, format_args!("loop fully unrolled: trip count {trip_count}"));
            unroll(b, op, trip_count);
        });
    });
    Ok(())
}

/// Follows one loop.
struct Counter<'a> {
    module: &'a Module,
    func: &'a Func,
    /// What is known in the step being followed.
    numbers: FxHashMap<Value, u128>,
}

impl Counter<'_> {
    /// The loop's trip count.
    fn count(mut self, loop_op: &Op, defs: &DefUse) -> Option<usize> {
        let body = &loop_op.regions[0];
        if !is_small(loop_op) || !matches!(loop_op.find_latches()[..], [only] if only.id() == body.terminator().id()) {
            return None;
        }
        let mut passed = &loop_op.operands;
        for step in 0..=MAX_TRIP_COUNT {
            let known: Vec<_> = passed.iter().map(|&value| self.number(value, defs)).collect();
            self.numbers = body.params.iter().zip(known).filter_map(|(&param, bits)| Some((param, bits?))).collect();
            for op in &body.ops {
                let operands: Option<Vec<_>> = op.operands.iter().map(|&it| self.number(it, defs)).collect();
                let Some(operands) = operands.filter(|it| !it.is_empty()) else { continue };
                if op.def.control == Control::Branch {
                    if !op.regions[region_for(op, operands[0])?].terminator().is(&flow::YIELD) {
                        return Some(step);
                    }
                } else if op.def.control == Control::Next
                    && op.def.effects.is_repeatable()
                    && op.results.iter().all(|&result| self.func.ty(result).bit_width().is_some())
                {
                    let results = interpret::fold(self.module, self.func, op, &operands).unwrap_or_default();
                    self.numbers.extend(op.results.iter().copied().zip(results));
                }
            }
            passed = &body.terminator().operands;
        }
        None
    }

    fn number(&self, value: Value, defs: &DefUse) -> Option<u128> {
        let length = || {
            let list = defs.get(defs.get(value).filter(|op| op.is(&list::LEN))?.operands[0])?;
            match list.is(&flow::LITERAL).then(|| list.literal()) {
                Some(Pattern::List(items, _)) => Some(items.len() as u128),
                _ => list.is(&list::OF).then_some(list.operands.len() as u128),
            }
        };
        self.numbers.get(&value).copied().or_else(|| defs.constant(value)).or_else(length)
    }
}

/// The loop's label stays, on a block, for the jumps that leave it.
fn unroll(b: &mut Builder, mut loop_op: Op, trip_count: usize) {
    let Block { params, ops } = loop_op.regions.remove(0);
    let (body, mut passed) = (Block { params: Vec::new(), ops }, loop_op.operands.clone());
    b.begin();
    for _ in 0..=trip_count {
        let mut renamed = params.iter().copied().zip(passed).collect();
        let mut copy = copy_block(&body, None, &mut b.locals, &mut renamed).ops;
        passed = copy.pop().expect("a step ends by going round").operands;
        b.ops().extend(copy);
    }
    b.push(Op::new(&flow::UNREACHABLE, []));
    end_labelled(b, loop_op.label(), loop_op.results.clone());
}
