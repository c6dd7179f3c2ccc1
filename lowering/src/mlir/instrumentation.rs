//! The instrumentation behind `--counts`.
//!
//! The runtime counts what happens to the heap, so every cell must pass through it. The code here tells it which source
//! location is running, and counts the ops that it cannot see. The interpreter counts the same events.

use super::builder::I64;
use super::{Emitter, Memory, Word};
use crate::attributes::COUNTING;
use indexmap::IndexSet;
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Control, Loc, Module, Op, Role};
use terrace_runtime::Event;

/// The locations that an instrumented module charges events to, by number. The first stands for start-up and exit.
/// There are none if the module is not instrumented.
pub fn counted_sites(module: &Module) -> IndexSet<Loc> {
    let mut sites = IndexSet::new();
    if module.attributes.contains_key(COUNTING) {
        sites.insert(Loc::UNKNOWN);
        module.funcs.values().for_each(|func| func.body.walk(&mut |op| sites.extend([op.loc])));
    }
    sites
}

/// Marks the reference count of a token that is a copy of a shared cell. Building in that is no reuse.
const FRESH: u128 = 2;

impl Emitter<'_> {
    pub(super) fn is_counting(&self) -> bool {
        !self.sites.is_empty()
    }

    /// Charges the events that follow to `loc`.
    pub(super) fn count_at(&mut self, loc: Loc) {
        if let Some(site) = self.sites.get_index_of(&loc) {
            let site = self.index(site);
            self.runtime("terrace_count_at", &[site], &[]);
        }
    }

    fn count(&mut self, event: Event) {
        let event = self.index(event as usize);
        self.runtime("terrace_count", &[event], &[]);
    }

    /// Lowers the first of `ops`, which has no regions. A call is entered in the calling context tree.
    pub(super) fn lower_in_context(&mut self, ops: &[Op]) -> Vec<Word> {
        let op = &ops[0];
        let is_call = op.def.role == Role::Call || op.is(&flow::APPLY);
        let site = if is_call { self.sites.get_index_of(&op.loc) } else { None };
        let Some(site) = site else { return self.toolkit.lowerings[op.def](self, op) };
        let caller = self.get_current_func();
        let arguments = [site, self.ir.funcs.get_index_of(&caller.name).unwrap_or_default()].map(|it| self.index(it));
        let context = self.runtime("terrace_count_call", &arguments, &[I64]);
        let results = self.toolkit.lowerings[op.def](self, op);
        // A tail call must remain one. The caller's own caller restores the context.
        if caller.is_global || ops.get(1).is_none_or(|next| next.def.control != Control::Return) {
            self.runtime("terrace_count_return", &context, &[]);
        }
        results
    }

    /// Goes before a retain of the buffer with this header.
    pub(super) fn count_buffer_retain(&mut self, header: Word) {
        if self.is_counting() {
            self.runtime("terrace_count_retain", &[header], &[]);
        }
    }

    /// Goes before each op.
    pub(super) fn count_op(&mut self, op: &Op) {
        if !self.is_counting() || !op.regions.is_empty() || op.def.role.returns_borrowed() || op.def.role == Role::Call
        {
            return;
        }
        let is_number = |&value: &_| self.ty(value).lane_type().bit_width().is_some();
        if op.results.iter().chain(&op.operands).all(is_number) {
            return;
        }
        self.count_at(op.loc);
        if op.is(&rc::INC) {
            self.count(Event::Increment);
        } else if [&rc::DEC, &rc::ABANDON, &rc::REGION_END].contains(&op.def) {
            self.count(Event::Decrement);
        } else if op.is(&rc::REUSE) && self.ir.unshared.contains(&self.ty(op.result())) {
            self.count(Event::Reuse);
        } else if op.is(&rc::REUSE) {
            let token = self.words(op.operands[0])[0];
            let has_storage = self.has_storage(op.operands[0]);
            self.emit_if(has_storage, |e| {
                let mark = e.load(token, 0, e.layouts.get_refcount_scalar(), Memory::CellHead);
                let was_unique = e.compare_with("ne", mark, FRESH);
                e.emit_if(was_unique, |e| e.count(Event::Reuse));
                e.set_refcount(token, 1);
            });
        }
    }

    /// Goes on the path of `rc.take` or `rc.open` where the cell is shared.
    pub(super) fn count_shared_take(&mut self, op: &Op, tokens: &[Word]) {
        if self.is_counting() {
            op.operands[1..].iter().for_each(|_| self.count(Event::Increment));
            self.count(Event::Decrement);
            tokens.iter().filter(|_| op.is(&rc::OPEN)).for_each(|&token| self.set_refcount(token, FRESH));
        }
    }

    fn set_refcount(&mut self, cell: Word, count: u128) {
        let count = self.constant(count, self.layouts.get_refcount_scalar());
        self.store(cell, 0, count, Memory::CellHead);
    }
}
