//! The values that jumps pass to a join or to a loop's head: narrow ones as block arguments, and wide ones in slots.

use super::builder::{BlockRef, mlir_type};
use super::lazy_words::{LazyWord, to_lazy_words};
use super::slots::Slot;
use super::{Emitter, Word};
use melior::ir::{Attribute, BlockLike, Location};
use terrace_dialects::{Label, Type, Value};

/// The jumps to the code after a construct. They are written once all are known, so that they pass only the scalars that
/// differ between them, and a single one needs no block.
pub(super) type Join = Option<Vec<PendingJump>>;

pub(super) struct PendingJump {
    source: BlockRef,
    location: Location<'static>,
    arguments: Vec<LazyWord>,
}

#[derive(Clone)]
pub(super) struct LoopHead {
    pub block: BlockRef,
    pub carried: Vec<CarriedValue>,
    pub annotation: Option<Attribute<'static>>,
}

/// The type of a loop's parameter, and its slot if it has one.
pub(super) type CarriedValue = (Type, Option<Slot>);

/// This many scalars take less code as block arguments than in a slot.
const MAX_BLOCK_ARGUMENTS: usize = 4;

impl Emitter<'_> {
    pub(super) fn jump_to_exit(&mut self, arguments: &[impl Copy + Into<LazyWord>]) {
        let mut exit = self.frame.exit.take();
        self.jump_to_join(&mut exit, arguments);
        self.frame.exit = exit;
    }

    pub(super) fn jump_to_label(&mut self, label: Label, arguments: &[impl Copy + Into<LazyWord>]) {
        let mut join = self.frame.joins.remove(&label).flatten();
        self.jump_to_join(&mut join, arguments);
        self.frame.joins.insert(label, join);
    }

    pub(super) fn jump_to_join(&mut self, join: &mut Join, arguments: &[impl Copy + Into<LazyWord>]) {
        join.get_or_insert_default().push(PendingJump {
            source: self.body.insertion_block,
            location: self.location,
            arguments: to_lazy_words(arguments),
        });
    }

    /// Moves the insertion point to `join` and returns its scalars, unless nothing jumps there.
    pub(super) fn enter(&mut self, join: Join) -> Option<Vec<Word>> {
        self.enter_lazily(join, &[]).map(|words| self.materialize_all(&words))
    }

    /// The same, where a wide value among `types` gets a slot if most of its scalars differ between the jumps.
    pub(super) fn enter_lazily(&mut self, join: Join, types: &[Type]) -> Option<Vec<LazyWord>> {
        let (jumps, location) = (join?, self.location);
        // A scalar that every predecessor passes dominates the join.
        let mut results = jumps[0].arguments.clone();
        if let [only] = &jumps[..] {
            self.body.insertion_block = only.source;
            return Some(results);
        }
        let target = self.add_block(&[]).0;
        let differs = |index: usize| jumps.iter().any(|jump| jump.arguments[index] != results[index]);
        let mut is_passed = Vec::from_iter((0..results.len()).map(differs));
        let (mut slots, mut start) = (Vec::new(), 0);
        for &ty in types {
            let range = start..start + self.layouts.of(ty).scalars.len();
            let passed_count = is_passed[range.clone()].iter().filter(|&&is_passed| is_passed).count();
            start = range.end;
            if passed_count > MAX_BLOCK_ARGUMENTS.max(range.len() / 2) && self.is_wide(ty) {
                let slot = self.create_slot(ty);
                results[range.clone()].copy_from_slice(&self.read_slot(slot));
                is_passed[range.clone()].fill(false);
                slots.push((slot, range));
            }
        }
        let passed = Vec::from_iter((0..results.len()).filter(|&index| is_passed[index]));
        for &index in &passed {
            let ty = results[index].ty();
            results[index] = Word { value: target.add_argument(mlir_type(ty), jumps[0].location), ty }.into();
        }
        for jump in jumps {
            (self.body.insertion_block, self.location) = (jump.source, jump.location);
            self.write_slots(&Vec::from_iter(
                slots.iter().map(|(slot, range)| (*slot, &jump.arguments[range.clone()])),
            ));
            self.jump(target, &Vec::from_iter(passed.iter().map(|&index| self.materialize(jump.arguments[index]))));
        }
        (self.body.insertion_block, self.location) = (target, location);
        Some(results)
    }

    pub(super) fn plan_carried_values(&mut self, params: &[Value]) -> Vec<CarriedValue> {
        let types = self.get_current_func().locals.types(params);
        let plan = |ty| {
            let has_slot = self.layouts.of(ty).scalars.len() > MAX_BLOCK_ARGUMENTS && self.is_wide(ty);
            (ty, has_slot.then(|| self.create_slot(ty)))
        };
        types.into_iter().map(plan).collect()
    }

    /// Writes the slots of a loop's parameters, and returns the block arguments for the others.
    pub(super) fn pass_carried_values(&mut self, carried: &[CarriedValue], words: &[LazyWord]) -> Vec<Word> {
        let types = Vec::from_iter(carried.iter().map(|&(ty, _)| ty));
        let (mut arguments, mut writes) = (Vec::new(), Vec::new());
        for (&(_, slot), words) in carried.iter().zip(self.split(&types, words)) {
            match slot {
                Some(slot) => writes.push((slot, words)),
                None => arguments.extend(self.materialize_all(words)),
            }
        }
        self.write_slots(&writes);
        arguments
    }

    /// The scalars of a loop's parameters, given its block arguments.
    pub(super) fn receive_carried_values(&mut self, carried: &[CarriedValue], mut arguments: &[Word]) -> Vec<LazyWord> {
        let receive = |&(ty, slot): &CarriedValue| match slot {
            Some(slot) => self.read_slot(slot),
            None => {
                let count = self.layouts.of(ty).scalars.len();
                to_lazy_words(arguments.split_off(..count).expect("the block has these arguments"))
            }
        };
        carried.iter().flat_map(receive).collect()
    }

    pub(super) fn jump_to_loop(&mut self, head: &LoopHead, words: &[LazyWord]) {
        let arguments = self.pass_carried_values(&head.carried, words);
        self.emit_back_edge(head.block, &arguments, head.annotation);
    }
}
