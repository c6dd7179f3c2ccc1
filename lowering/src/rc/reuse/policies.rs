//! The hook that chooses which released cell an allocation reuses, and its built-in implementations.

use terrace_dialects::{Func, Module, Op, Type, Value};

/// Pairs allocations with released cells.
pub trait ReusePolicy: Sync {
    /// The index of the candidate whose storage `allocation` is to reuse, if any. There is at least one candidate, and
    /// they are in the order of their release. Each is safe to choose, and is then offered to no later allocation.
    fn choose_candidate(&self, allocation: &Allocation, candidates: &[Candidate]) -> Option<usize>;

    /// Whether a released cell may be passed to a callee that allocates one of its size.
    fn passes_tokens(&self) -> bool {
        true
    }

    /// Whether to write the [unchanged fields](Candidate::unchanged_fields) too.
    fn writes_all_fields(&self) -> bool {
        false
    }
}

/// An `rc.alloc` that is to be paired.
pub struct Allocation<'a> {
    pub module: &'a Module,
    pub func: &'a Func,
    pub op: &'a Op,
}

/// A cell of the allocation's size that is released on every path to it.
pub struct Candidate {
    /// The cell, or else a token that the caller has passed. A token has a token type, and variant 0.
    pub cell: Value,
    pub ty: Type,
    pub variant: u32,
    /// The fields that already hold what the allocation would write.
    pub unchanged_fields: Vec<u32>,
    /// Higher for a cell whose fields were loaded later, as those of an inner match are.
    pub load_index: usize,
}

/// `reuse=cells` and `reuse=fields`: the candidate with most unchanged fields, and among those the last released.
pub struct MostUnchangedFields {
    pub writes_all_fields: bool,
}

impl ReusePolicy for MostUnchangedFields {
    fn choose_candidate(&self, _: &Allocation, candidates: &[Candidate]) -> Option<usize> {
        (0..candidates.len()).max_by_key(|&index| candidates[index].unchanged_fields.len())
    }

    fn writes_all_fields(&self) -> bool {
        self.writes_all_fields
    }
}

/// `reuse=reset`: the cell of the innermost match that has the allocation's type and arity.
pub struct ResetReuse;

impl ReusePolicy for ResetReuse {
    fn choose_candidate(&self, allocation: &Allocation, candidates: &[Candidate]) -> Option<usize> {
        let Allocation { module, func, op } = allocation;
        let is_compatible = |&index: &usize| {
            let Candidate { ty, variant, .. } = candidates[index];
            ty == func.ty(op.result()) && module.field_types(ty, variant).len() == op.operands.len()
        };
        (0..candidates.len()).filter(is_compatible).max_by_key(|&index| candidates[index].load_index)
    }

    fn passes_tokens(&self) -> bool {
        false
    }

    fn writes_all_fields(&self) -> bool {
        true
    }
}
