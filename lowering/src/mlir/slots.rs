//! The stack slots that hold wide values: those of calls' results, of joins and of loops' parameters.
//!
//! The [deferred loads](super::lazy_words) from a slot stay valid because it is overwritten in only two cases. One is when
//! the op that made it runs again, by when only a loop's parameters could refer to it, and those are copied. The other
//! is when liveness shows that no value that refers to it is used again, which lets a call update it in place.

use super::builder::WordKey;
use super::lazy_words::LazyWord;
use super::{Emitter, Memory, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use terrace_analysis::{FlowGraph, Liveness};
use terrace_dialects::{Control, Func, Op, Role, Type, Value};

/// A slot with this many more users than scalars is not reused, which bounds the time to test one.
const MAX_EXTRA_USERS: usize = 256;

/// The address of a slot, and the type whose [packing](terrace_analysis::Layouts::element) it has.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub address: Word,
    pub ty: Type,
}

/// The slots that one MLIR function may overwrite.
#[derive(Default)]
pub(super) struct Slots {
    /// Each with its type, and the values in scope that refer to it.
    users: FxHashMap<WordKey, (Type, Vec<Value>)>,
    undo_log: Vec<WordKey>,
}

impl Slots {
    pub fn add(&mut self, slot: Slot) {
        self.users.insert(slot.address.get_key(), (slot.ty, Vec::new()));
    }

    pub fn add_user(&mut self, value: Value, words: &[LazyWord]) {
        for key in words.iter().filter_map(|word| word.as_deferred()).map(|load| load.base.get_key()) {
            if let Some((_, users)) = self.users.get_mut(&key).filter(|(_, users)| users.last() != Some(&value)) {
                users.push(value);
                self.undo_log.push(key);
            }
        }
    }

    pub fn open_scope(&self) -> usize {
        self.undo_log.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        for key in self.undo_log.drain(scope..) {
            self.users.entry(key).and_modify(|(_, users)| _ = users.pop());
        }
    }
}

/// What decides where the wide values of one function are kept.
#[derive(Default)]
pub(super) struct SlotFacts<'a> {
    liveness: OnceCell<(FlowGraph<'a>, Liveness)>,
    /// The values that some `return` has as its operand.
    pub returned: FxHashSet<Value>,
    /// The borrowed parameters and their fields and items, which the caller keeps unchanged.
    pub immutable: FxHashSet<Value>,
}

impl SlotFacts<'_> {
    pub fn new(func: &Func) -> Self {
        let find_borrowed =
            |params: &[Value]| Vec::from_iter(params.iter().copied().filter(|&it| func.locals.is_borrowed(it)));
        let mut facts = Self { immutable: find_borrowed(func.params()).into_iter().collect(), ..Self::default() };
        func.body.walk(&mut |op| match (op.def.control, op.def.role) {
            (Control::Return, _) => facts.returned.extend(&op.operands),
            (Control::Loop, _) => facts.immutable.extend(find_borrowed(&op.regions[0].params)),
            // An extension may overwrite the payload of a cell that it has only borrowed.
            _ if op.is(&terrace_dialects::ops::rc::LOAD) => {}
            (_, Role::Project | Role::Element) if facts.immutable.contains(&op.operands[0]) => {
                facts.immutable.extend(&op.results)
            }
            _ => {}
        });
        facts
    }
}

impl Emitter<'_> {
    pub(super) fn create_slot(&mut self, ty: Type) -> Slot {
        let slot = Slot { address: self.slot(self.layouts.element(ty).size as usize), ty };
        self.body.slots.add(slot);
        slot
    }

    pub(super) fn read_slot(&mut self, slot: Slot) -> Vec<LazyWord> {
        self.defer_loads(slot.address, &self.layouts.element(slot.ty), Memory::Unknown)
    }

    /// Writes all the slots at once: a scalar that moves between them is loaded before any is overwritten.
    pub(super) fn write_slots(&mut self, writes: &[(Slot, &[LazyWord])]) {
        let is_at_risk = |word: LazyWord| writes.iter().any(|(slot, _)| word.is_based_on(slot.address));
        let protect = |&(slot, words): &(Slot, &[LazyWord])| {
            let packing = self.layouts.element(slot.ty);
            let protect = |(&word, &(_, offset)): (&LazyWord, &(_, u32))| {
                if is_at_risk(word) && !word.is_at(slot.address, offset) { self.materialize(word).into() } else { word }
            };
            (slot.address, Vec::from_iter(words.iter().zip(&packing.scalars).map(protect)), packing)
        };
        for (address, words, packing) in Vec::from_iter(writes.iter().map(protect)) {
            self.store_lazily(address, &packing, &words, Memory::Unknown);
        }
    }

    /// Whether `slot` is one of this function's, and no value that refers to it is used after `op`.
    pub(super) fn is_slot_dead_after(&self, slot: Slot, op: &Op) -> bool {
        let Some((_, users)) = self.body.slots.users.get(&slot.address.get_key()).filter(|(ty, _)| *ty == slot.ty)
        else {
            return false;
        };
        let is_live = |&user: &Value| {
            let (flow, liveness) = self.frame.slot_facts.liveness.get_or_init(|| {
                let flow = FlowGraph::new(self.get_current_func());
                let liveness = Liveness::new(&flow, |_| true);
                (flow, liveness)
            });
            liveness.is_live_after(flow.point(op), user)
        };
        users.len() <= self.layouts.of(slot.ty).scalars.len() + MAX_EXTRA_USERS && !users.iter().rev().any(is_live)
    }
}
