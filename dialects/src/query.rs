//! Queries on one op or block that need no analysis: declared properties, and the structure of regions.

use crate::{Arithmetic, Attr, Block, Control, Effects, Label, Op, Ownership, Role, Traits, Value};
use rustc_hash::FxHashSet;

impl Op {
    pub fn has(&self, traits: Traits) -> bool {
        self.def.traits.contains(traits)
    }

    pub fn is_arithmetic(&self, operation: Arithmetic) -> bool {
        self.def.arithmetic == Some(operation)
    }

    /// Whether the op reads its integer operands as signed.
    pub fn is_signed(&self) -> bool {
        self.has(Traits::SIGNED) || self.attrs.first() == Some(&Attr::Keyword("signed"))
    }

    /// Whether the op's result is an item of the list that is its first operand, at the index that is its second.
    pub fn is_list_read(&self) -> bool {
        self.def.role == Role::Element
    }

    /// Whether the op only changes reference counts.
    pub fn is_refcount_op(&self) -> bool {
        !self.def.effects.is_empty() && Effects::REFCOUNTS.contains(self.def.effects) && self.results.is_empty()
    }

    /// Whether the op only releases its operand.
    pub fn is_release(&self) -> bool {
        self.def.effects == Effects::RELEASES
    }

    pub fn only_reads_operands(&self) -> bool {
        (0..self.operands.len()).all(|index| self.ownership(index) == Ownership::Read)
    }

    /// Whether the op's region may run more than once.
    pub fn is_loop(&self) -> bool {
        matches!(self.def.control, Control::Loop | Control::Iterate)
    }

    /// Whether the op is a branch, block or loop, whose results come from the jumps that leave it.
    pub fn is_join(&self) -> bool {
        matches!(self.def.control, Control::Branch | Control::Block | Control::Loop)
    }

    /// The label that a block or loop defines.
    pub fn defined_label(&self) -> Option<Label> {
        matches!(self.def.control, Control::Block | Control::Loop).then(|| self.label())
    }

    /// Visits each op in the op's regions.
    pub fn walk_nested<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        self.regions.iter().for_each(|region| region.walk(visit));
    }

    /// Whether `test` holds for this op, or for any op in its regions.
    pub fn any(&self, mut test: impl FnMut(&Self) -> bool) -> bool {
        test(self) || self.regions.iter().any(|region| region.any(&mut test))
    }

    /// Whether a jump or return can leave the op for somewhere other than its own end and the labels `allowed`.
    pub fn has_exit_except(&self, is_allowed: impl Fn(&Self) -> bool) -> bool {
        let mut labels = FxHashSet::default();
        self.any(|op| {
            labels.extend(op.defined_label());
            op.def.control == Control::Return
                || (op.target().is_some_and(|label| !labels.contains(&label)) && !is_allowed(op))
        })
    }

    /// Whether a jump or return can leave the op for somewhere other than its own end.
    pub fn has_nonlocal_exit(&self) -> bool {
        self.has_exit_except(|_| false)
    }

    /// Each `continue` of a loop.
    pub fn find_latches(&self) -> Vec<&Self> {
        let mut latches = Vec::new();
        self.walk_nested(&mut |op| {
            latches.extend((op.def.control == Control::Continue && op.label() == self.label()).then_some(op));
        });
        latches
    }

    /// The values that the op's regions define.
    pub fn collect_inner_values(&self) -> FxHashSet<Value> {
        let mut values: FxHashSet<_> = self.region_params().collect();
        self.walk_nested(&mut |op| values.extend(op.region_params().chain(op.results.iter().copied())));
        values
    }

    /// The values that the op uses, in its regions too, but does not define.
    pub fn collect_used_values(&self) -> Vec<Value> {
        self.operands.iter().copied().chain(self.regions.iter().flat_map(Block::collect_free_values)).collect()
    }

    pub fn region_params(&self) -> impl Iterator<Item = Value> {
        self.regions.iter().flat_map(|region| region.params.iter().copied())
    }
}

impl Block {
    /// The values that the block uses but does not define, in the order of first use.
    pub fn collect_free_values(&self) -> Vec<Value> {
        let mut seen: FxHashSet<_> = self.params.iter().copied().collect();
        let mut free = Vec::new();
        self.walk(&mut |op| {
            free.extend(op.operands.iter().filter(|&&operand| seen.insert(operand)));
            seen.extend(op.results.iter().copied().chain(op.region_params()));
        });
        free
    }

    /// Keeps the ops, at any depth, for which `keep` returns true. It sees each op before those in its regions.
    pub fn retain_nested(&mut self, keep: &mut impl FnMut(&mut Op) -> bool) {
        self.ops.retain_mut(|op| {
            let is_kept = keep(op);
            op.regions.iter_mut().filter(|_| is_kept).for_each(|region| region.retain_nested(keep));
            is_kept
        });
    }

    /// The operands of the block's terminator, if that is a `yield`.
    pub fn yielded(&self) -> Option<&[Value]> {
        self.ops.last().filter(|end| end.def.control == Control::Yield).map(|end| &end.operands[..])
    }

    /// Whether the block has no op but a `yield`.
    pub fn only_yields(&self) -> bool {
        self.ops.len() == 1 && self.yielded().is_some()
    }

    /// Whether the block ends in a crash, and no jump or return leaves it first.
    pub fn always_traps(&self) -> bool {
        let end = self.terminator();
        end.def.control == Control::NoReturn
            && end.def.effects.may_trap()
            && !self.any(&mut |op| op.target().is_some() || op.def.control == Control::Return)
    }
}
