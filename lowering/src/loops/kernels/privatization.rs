//! Gives each iteration its own partial result of a reduction that its inner loops add to, so that those use no carried value.
//!
//! Sound for a fold that is associative and commutative, and that one op of the iteration does all of. A checked unsigned sum
//! may then overflow just after that op rather than in it, so the caller replays the original if any check in the op fails.

use super::reduction_chains::{Fold, find_reduction};
use super::scalar_expansion::is_costly;
use crate::edit::Substitution;
use rustc_hash::FxHashSet;
use terrace_analysis::{CountedLoop, DefUse};
use terrace_dialects::ops::num;
use terrace_dialects::{Attr, Block, Builder, Op};

/// Returns whether the loop had such a reduction. The builder's insertion point is its preheader.
pub(super) fn privatize_reductions(b: &mut Builder, loop_op: &mut Op, counted: &CountedLoop, defs: &DefUse) -> bool {
    let body = &mut loop_op.regions[0];
    let mut iteration = Block { params: body.params.clone(), ops: body.ops[counted.test_index + 1..].to_vec() };
    let mut is_changed = false;
    for (position, &param) in body.params.iter().enumerate() {
        let is_used_in = |op: &Op| op.any(|op| op.operands.contains(&param));
        let next = iteration.terminator().operands[position];
        let Some(op_index) = iteration.ops.iter().position(is_used_in) else { continue };
        let is_candidate = !counted.is_induction_variable(param)
            && b.ty(param).is_int()
            && !body.ops[..counted.test_index].iter().any(is_used_in)
            && is_costly(&iteration.ops[op_index])
            && iteration.ops[op_index].results.contains(&next);
        let mut links = FxHashSet::default();
        let fold = is_candidate.then(|| find_reduction(&iteration, position, defs, &mut links)).flatten();
        let Some(fold @ (Fold::Associative(_) | Fold::UnsignedSum)) = fold else { continue };
        let mut substitution = Substitution::default();
        substitution.insert(param, b.constant(fold.get_identity(b.ty(param)), b.ty(param)));
        substitution.apply(&mut iteration);
        let mut loc = loop_op.loc;
        iteration.walk_mut(&mut |op| {
            if let Some(def) = op.def.wrapping_form().filter(|_| links.contains(&op.result())) {
                loc = op.loc;
                if fold != Fold::UnsignedSum {
                    (op.def, op.attrs) = (def, Vec::new());
                }
            }
        });
        let (latch, total) =
            (iteration.ops.last_mut().expect("the body ends with its latch"), b.locals.duplicate(param));
        let operands = [param, std::mem::replace(&mut latch.operands[position], total)];
        let merge = match fold {
            Fold::Associative(def) => Op::new(def, operands),
            _ => Op::new(&num::ADD, operands).with(Attr::Keyword("unsigned")),
        };
        iteration.ops.insert(op_index + 1, merge.with_results([total]).at(loc));
        is_changed = true;
    }
    body.ops.splice(counted.test_index + 1.., iteration.ops);
    is_changed
}
