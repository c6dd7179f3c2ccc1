//! Replaces a nest's uniqueness and capacity checks on a list that it never shares with one before it.

use super::checks::Analyzer;
use super::{GuardKind, PreheaderOp, RemovableCheck, Removal};
use terrace_dialects::ops::arith;
use terrace_dialects::{OpId, Type, Value};

/// Reserving far ahead could run out of memory in a loop that would have crashed first.
const MAX_RESERVED: u128 = 1 << 30;

/// An `rc.unique` or `rc.reserve` of a carried list.
pub(super) struct ListUpdate {
    pub op: OpId,
    pub param_index: usize,
    pub is_reserve: bool,
    /// How often it runs, and whether that number is exact, if it is known before the nest.
    pub run_count: Option<[Value; 2]>,
    pub is_innermost: bool,
}

impl Analyzer<'_, '_> {
    /// Makes a list unique and reserves its capacity once. If the nest might not have done so, the list is only tested.
    pub(super) fn hoist_updates(&mut self, param_index: usize) {
        let (own, others) =
            std::mem::take(&mut self.updates).into_iter().partition::<Vec<_>, _>(|it| it.param_index == param_index);
        self.updates = others;
        let terms = &mut *self.intervals.terms;
        let reserves: Option<Vec<_>> = own.iter().filter(|it| it.is_reserve).map(|it| it.run_count).collect();
        let (guard, preheader_op) = match (reserves, own.iter().find_map(|it| it.run_count)) {
            (None, _) => return,
            (Some(reserves), _) if !reserves.is_empty() => {
                let (mut total, mut conditions) = (terms.constant(0, Type::I64), Vec::new());
                for [run_count, is_exact] in reserves {
                    total = terms.binary(&arith::ADDI, total, run_count);
                    conditions.extend([is_exact, terms.compare_with("ule", run_count, MAX_RESERVED)]);
                }
                conditions.push(terms.compare_with("ne", total, 0));
                (terms.all(conditions), Some(PreheaderOp::Reserve(total)))
            }
            (_, Some([run_count, is_exact])) => {
                let ever_runs = terms.compare_with("ne", run_count, 0);
                (terms.all([is_exact, ever_runs]), Some(PreheaderOp::MakeUnique))
            }
            (_, None) => (terms.boolean(true), None),
        };
        if own.is_empty() || terms.as_constant(guard) == Some(0) {
            return;
        }
        let kind = if preheader_op.is_some() { GuardKind::Likely } else { GuardKind::Speculative };
        for update in own {
            self.result.checks.insert(
                update.op,
                RemovableCheck { removal: Removal::ForwardOperand, kind, guard, is_hot: update.is_innermost },
            );
        }
        match preheader_op {
            Some(preheader_op) => self.result.preheader_ops.push((param_index, preheader_op)),
            None => self.result.unique_operands.push(param_index),
        }
    }
}
