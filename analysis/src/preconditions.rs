//! Whether the preconditions of partial ops follow from the tests that dominate them.
//!
//! One that does not may rest on an earlier crash, so its op must not be moved above anything that can crash.

use crate::{DefUse, Order, Term, is_speculatable};
use terrace_dialects::ops::{flow, list};
use terrace_dialects::{Control, Locals, Op, Role, Traits, Value};

struct Prover<'a> {
    locals: &'a Locals,
    defs: &'a DefUse,
    get_length_terms: &'a dyn Fn(Value) -> Vec<Term>,
    /// The pairs in which the index is below the term, as unsigned.
    bounds: Vec<(Value, Term)>,
}

/// Whether every partial op in `op` is safe wherever `op` runs. `get_length_terms` returns the terms whose minimum a
/// list's length is.
pub fn has_local_preconditions(
    op: &Op,
    locals: &Locals,
    defs: &DefUse,
    get_length_terms: &dyn Fn(Value) -> Vec<Term>,
) -> bool {
    Prover { locals, defs, get_length_terms, bounds: Vec::new() }.prove_op(op)
}

impl Prover<'_> {
    fn assume(&mut self, condition: Value, outcome: bool) {
        if let Some(test) = self.defs.relation(condition, outcome).filter(|it| it.order == Order::Less && !it.is_signed)
        {
            self.bounds.extend(self.defs.collect_min_terms(test.right).into_iter().map(|term| (test.left, term)));
        }
    }

    fn is_in_bounds(&self, list: Value, index: Value) -> bool {
        let is_below = |term: &Term| self.bounds.contains(&(index, *term));
        is_below(&Term::Length(list)) || (self.get_length_terms)(list).iter().all(is_below)
    }

    fn prove_op(&mut self, op: &Op) -> bool {
        let is_safe = !op.has(Traits::PARTIAL)
            || op.def.role == Role::Project
            || is_speculatable(op, self.locals, self.defs)
            || (op.is_list_read() && self.is_in_bounds(op.operands[0], op.operands[1]));
        let scope = self.bounds.len();
        let are_regions_safe = op.regions.iter().enumerate().all(|(side, region)| {
            if op.is(&flow::IF) {
                self.assume(op.operands[0], side == 0);
            } else if op.is(&flow::MAP) || op.is(&flow::FOLD) {
                // The last parameter is the index, and the item before it is too if the list holds its own indices.
                let (source, holds_indices) =
                    (op.operands[0], self.defs.get(op.operands[0]).is_some_and(|it| it.is(&list::INDICES)));
                for &index in region.params.iter().rev().take(1 + usize::from(holds_indices)) {
                    self.bounds.extend(
                        (self.get_length_terms)(source)
                            .into_iter()
                            .chain([Term::Length(source)])
                            .map(|term| (index, term)),
                    );
                }
            }
            let is_safe = region.ops.iter().all(|op| self.prove_op(op));
            self.bounds.truncate(scope);
            is_safe
        });
        if op.is(&flow::IF)
            && let Some(side) = op.regions.iter().position(|it| it.terminator().def.control != Control::Yield)
        {
            self.assume(op.operands[0], side == 1);
        }
        is_safe && are_regions_safe
    }
}
