//! Finds where the program has no more use for free memory.

use super::heap_effects::HeapEffects;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::CallGraph;
use terrace_dialects::{Block, Control, Func, Label, Module, OpId, Role, Symbol};

/// The ops of the entry after which no call or loop allocates.
pub fn find_final_ops(module: &Module, heap_effects: &HeapEffects) -> FxHashSet<OpId> {
    let entry = module.funcs.get(&Symbol::new(Module::ENTRY));
    let Some(func) = entry.filter(|entry| CallGraph::new(module).references(entry.name) == 0) else {
        return Default::default();
    };
    let mut search = Search { func, heap_effects, after_label: Default::default(), found: Default::default() };
    search.block(&func.body, false);
    search.found
}

struct Search<'a> {
    func: &'a Func,
    heap_effects: &'a HeapEffects<'a>,
    /// Whether much may be allocated after a jump to each label.
    after_label: FxHashMap<Label, bool>,
    found: FxHashSet<OpId>,
}

impl Search<'_> {
    /// Returns whether much may be allocated from the start of `block` on, given the same for after its `yield`.
    fn block(&mut self, block: &Block, after_yield: bool) -> bool {
        let end = block.terminator();
        let mut may_allocate_later =
            end.target().map_or(end.def.control == Control::Yield && after_yield, |label| self.after_label[&label]);
        for op in block.ops.iter().rev() {
            self.found.extend((!may_allocate_later).then(|| op.id()));
            let allocates = |op: &_| self.heap_effects.allocates(self.func, op);
            may_allocate_later |= match op.def.control {
                Control::Loop | Control::Iterate => op.regions.iter().any(|region| region.any(&mut |op| allocates(op))),
                _ => (op.def.role == Role::Call || op.is(&terrace_dialects::ops::flow::APPLY)) && allocates(op),
            };
            if matches!(op.def.control, Control::Block | Control::Loop) {
                self.after_label.insert(op.label(), may_allocate_later);
            }
            let after = may_allocate_later;
            op.regions.iter().for_each(|region| may_allocate_later |= self.block(region, after));
        }
        may_allocate_later
    }
}
