//! The heap's state for loops that update a list in place: uncounted regions, scratch buffers, and the undo log of a
//! parallel loop.
//!
//! A parallel loop first runs its chunks in a shuffled order, which exposes any dependence between them. Natively the
//! first iteration in program order that crashes ends the program. So if the shuffled run crashes or runs for too long,
//! its writes are undone and the loop runs again in order.

use super::value::{RuntimeValue, State, View};
use super::{Heap, Outcome, Stop};
use crate::Type;
use std::rc::Rc;

/// The fuel after which a shuffled run is abandoned, since a later chunk may never end where an earlier one crashes.
const MAX_SHUFFLED_FUEL: u64 = 1 << 26;

#[derive(Default)]
pub(super) struct InPlaceState {
    /// The number of uncounted regions that are running.
    pub uncounted_depth: usize,
    /// The scratch buffers that have not been freed.
    pub scratch_buffers: Vec<View>,
    shuffled_run: Option<ShuffledRun>,
    /// Whether the next parallel loop is being run again, in order.
    is_replaying: bool,
}

struct ShuffledRun {
    /// Each overwritten item, with its list and index.
    undo_log: Vec<(View, usize, RuntimeValue)>,
    initial_fuel: u64,
    uncounted_depth: usize,
    scratch_count: usize,
}

impl Heap<'_> {
    pub fn enter_uncounted_region(&mut self) {
        self.in_place.uncounted_depth += 1;
    }

    pub fn exit_uncounted_region(&mut self) {
        self.in_place.uncounted_depth -= 1;
    }

    /// Starts a parallel loop, and returns whether its chunks are to be shuffled.
    pub fn begin_parallel_loop(&mut self) -> Outcome<bool> {
        let state = &mut self.in_place;
        if state.uncounted_depth > 0 {
            return Err(self.invalid("a parallel loop cannot start inside an uncounted region"));
        }
        if std::mem::take(&mut state.is_replaying) {
            return Ok(false);
        }
        let (uncounted_depth, scratch_count) = (state.uncounted_depth, state.scratch_buffers.len());
        state.shuffled_run =
            Some(ShuffledRun { undo_log: Vec::new(), initial_fuel: self.fuel, uncounted_depth, scratch_count });
        self.fuel = self.fuel.min(MAX_SHUFFLED_FUEL);
        Ok(true)
    }

    pub fn end_parallel_loop(&mut self) {
        if let Some(run) = self.in_place.shuffled_run.take() {
            self.fuel += run.initial_fuel.saturating_sub(MAX_SHUFFLED_FUEL);
        }
    }

    /// If `stop` ended a shuffled run, undoes that run and returns true. The loop must then start again.
    pub(super) fn undo_shuffled_run(&mut self, stop: &Stop) -> bool {
        let depends_on_order = matches!(stop, Stop::Crash { .. } | Stop::OutOfFuel | Stop::StackOverflow);
        let Some(run) = self.in_place.shuffled_run.take().filter(|_| depends_on_order) else { return false };
        run.undo_log.into_iter().rev().for_each(|(view, index, item)| drop(view.replace_item(index, item)));
        self.fuel = run.initial_fuel;
        self.in_place.scratch_buffers.truncate(run.scratch_count);
        (self.in_place.uncounted_depth, self.in_place.is_replaying) = (run.uncounted_depth, true);
        true
    }

    fn find_scratch(&self, view: &View) -> Option<usize> {
        self.in_place.scratch_buffers.iter().position(|scratch| Rc::ptr_eq(&scratch.buffer, &view.buffer))
    }

    /// A list of `length` undefined items. It is not reference-counted, and is in no statistic.
    pub fn allocate_scratch(&mut self, item: Type, length: usize) -> Outcome<View> {
        self.spend(length)?;
        let length = u32::try_from(length).map_err(|_| Stop::OutOfMemory)?;
        let view = self.static_list(item, (0..length).map(|_| RuntimeValue::Undefined(self.loc())));
        self.in_place.scratch_buffers.push(view.clone());
        Ok(view)
    }

    pub fn free_scratch(&mut self, view: &View) -> Outcome {
        self.check_alive(&view.buffer.life)?;
        let index = self.find_scratch(view).ok_or_else(|| self.invalid("this list is not a scratch buffer"))?;
        self.in_place.scratch_buffers.remove(index);
        view.buffer.life.state.set(State::Freed { at: self.site });
        Ok(())
    }

    /// Overwrites an item that holds no references, in a list that is unique, a scratch buffer or on the device.
    pub fn write_item(&mut self, view: &View, index: usize, item: RuntimeValue) -> Outcome {
        self.item(view, index)?;
        if !self.is_unique(view) && !view.buffer.life.storage.is_on_device && self.find_scratch(view).is_none() {
            return Err(self.misuse("write to a list that is not unique", &view.buffer.life));
        }
        let old_item = view.replace_item(index, item);
        if let Some(run) = &mut self.in_place.shuffled_run {
            run.undo_log.push((view.clone(), index, old_item));
        }
        Ok(())
    }

    /// The index of a list's first item in its buffer.
    pub fn buffer_offset(&self, view: &View) -> usize {
        view.range().start
    }
}
