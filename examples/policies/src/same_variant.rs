//! `reuse=variant`: only a cell of the same variant is reused, and the first one released is preferred.

use terrace::lowering::policy::{Allocation, Candidate, ReusePolicy};
use terrace::lowering::{Choice, Toolkit};

struct SameVariant;

impl ReusePolicy for SameVariant {
    fn choose_candidate(&self, allocation: &Allocation, candidates: &[Candidate]) -> Option<usize> {
        let Allocation { func, op, .. } = allocation;
        candidates.iter().position(|cell| cell.ty == func.ty(op.result()) && cell.variant == op.variant())
    }
}

pub fn register(toolkit: &mut Toolkit) {
    let choice = Choice { name: "variant", summary: "as fields, but only a cell of the same variant is reused" };
    toolkit.add_reuse_policy(choice, &SameVariant);
}
