//! If-conversion of a store or swap that depends on comparing an item, which a processor predicts badly. The write then
//! always runs, and selects between the new item and the old one.
//!
//! Sound for a branch on `proved.speculatable`: its list is unique and its indices are in bounds whichever side runs.
//! Every other op in it is speculatable, or an unchecked op that the same proof covers.

use super::{is_cheap_to_speculate, is_fused_or_above, transform_funcs};
use crate::edit::Substitution;
use crate::{Context, Level, Pass};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, flow, proved};
use terrace_dialects::{Block, Builder, Diagnostic, Locals, Module, Op, Traits, Value};

pub const PASS: Pass =
    Pass::optional("if-convert-stores", Level::Rc, "Makes unpredictable conditional stores unconditional.", run)
        .deciding(&["arrays"])
        .when(is_fused_or_above);

/// A branch is worth converting if it has no more ops than a misprediction takes cycles.
const MAX_SPECULATED_OPS: usize = 10;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    transform_funcs(
        module,
        cx,
        |op| op.is(&proved::SPECULATABLE),
        |func, _, defs, cx| {
            let (name, mut substitution) = (func.name, Substitution::default());
            func.rewrite(|b, op| {
                if op.is(&proved::SPECULATABLE) {
                    return substitution.insert(op.result(), op.operands[0]);
                }
                let is_proved =
                    op.is(&flow::IF) && defs.get(op.operands[0]).is_some_and(|it| it.is(&proved::SPECULATABLE));
                match is_proved.then(|| find_writing_side(&op, &b.locals, defs)).flatten() {
                    Some(side) => {
                        cx.taken(
                            "select",
                            name,
                            op.loc,
                            "conditional store if-converted: it selects the item that it writes",
                        );
                        write_unconditionally(b, op, side);
                    }
                    None => b.push(op),
                }
            });
            substitution.apply(&mut func.body);
            true
        },
    );
    Ok(())
}

/// Whether an `if` updates a list when an item of some list passes a comparison.
pub fn is_unpredictable_update(op: &Op, defs: &DefUse) -> bool {
    let is_item = |&value: &Value| defs.get(value).is_some_and(Op::is_list_read);
    let compares_item =
        |test: &Op| (test.is(&arith::CMPI) || test.is(&arith::CMPF)) && test.operands.iter().any(is_item);
    op.is(&flow::IF)
        && defs.get(op.operands[0]).is_some_and(compares_item)
        && op.any(|op| is_unchecked_write(op.def.unchecked_form.unwrap_or(op.def)))
        && !op.any(Op::is_loop)
}

fn is_unchecked_write(def: &terrace_dialects::OpDef) -> bool {
    def == &proved::STORE || def == &proved::SWAP
}

/// The side of an `if` that makes one write to a list of numbers, if the other side does nothing.
pub fn find_writing_side(branch: &Op, locals: &Locals, defs: &DefUse) -> Option<usize> {
    let empty_side = branch.regions.iter().position(Block::only_yields)?;
    let side = &branch.regions[1 - empty_side];
    let (yielded, ops) = (side.yielded()?, &side.ops[..side.ops.len() - 1]);
    let is_number = |value| locals.ty(value).bit_width().is_some();
    let is_cheap = |op: &Op| {
        let is_proved = op.has(Traits::PARTIAL) && (op.def.wrapping_form().is_some() || op.is_list_read());
        let is_total = |op: &Op| op.is(&flow::IF) || op.is(&flow::YIELD) || is_cheap_to_speculate(op, locals, defs);
        op.results.iter().all(|&result| is_number(result)) && (is_proved || !op.any(|op| !is_total(op)))
    };
    let [write] = ops.iter().filter(|op| !is_cheap(op)).collect::<Vec<_>>()[..] else { return None };
    let writes_number = is_unchecked_write(write.def) && locals.ty(write.result()).item()?.bit_width().is_some();
    let mut results = yielded.iter().zip(branch.regions[empty_side].yielded()?);
    let is_selectable =
        |(&new, &old): (&Value, &Value)| is_number(new) || (new, old) == (write.result(), write.operands[0]);
    (writes_number && ops.len() <= MAX_SPECULATED_OPS && results.all(is_selectable)).then_some(1 - empty_side)
}

/// Runs the ops of one side of a branch regardless, writing back the old item if the other side is the one.
fn write_unconditionally(b: &mut Builder, mut branch: Op, side: usize) {
    let select = |new: Value, old: Value| {
        let [first, second] = if side == 0 { [new, old] } else { [old, new] };
        Op::new(&arith::SELECT, [branch.operands[0], first, second])
    };
    let yielded = [side, 1 - side].map(|side| branch.regions[side].ops.pop().expect("each side yields").operands);
    let list = yielded[0].iter().zip(&branch.results).find(|(value, _)| b.ty(**value).item().is_some());
    let mut substitution = Substitution::default();
    list.into_iter().for_each(|(&new, &result)| substitution.insert(new, result));
    let mut body = std::mem::take(&mut branch.regions[side]);
    substitution.apply(&mut body);
    for op in body.ops {
        if !op.has(Traits::UPDATES_LIST) {
            b.push(op);
            continue;
        }
        let (list, index, other, result) =
            (op.operands[0], op.operands[1], op.operands[2], substitution.get(op.result()));
        let old = b.infer(Op::new(&proved::GET, [list, index]));
        let (list, new) = if op.is(&proved::SWAP) {
            let new = b.infer(Op::new(&proved::GET, [list, other]));
            let swapped = b.infer(select(old, new));
            (b.infer(Op::new(&proved::STORE, [list, other, swapped])), new)
        } else {
            (list, other)
        };
        let item = b.infer(select(new, old));
        b.push(Op::new(&proved::STORE, [list, index, item]).with_results([result]));
    }
    for (index, &result) in branch.results.iter().enumerate() {
        if b.ty(result).bit_width().is_some() {
            b.push(select(yielded[0][index], yielded[1][index]).with_results([result]));
        }
    }
}
