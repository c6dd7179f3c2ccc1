//! The program's heap: reference counts, the statistics of `--counts`, and reports of misuse.

use super::value::{Items, Life, RuntimeValue, SiteId, State, Storage};
use super::{Attribution, EventRecord, Outcome, Stop};
use crate::{Diagnostic, Loc, Type};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use terrace_runtime::{Counts, Event, HeapObserver, Totals, Trap};

/// What happened at one source location.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    pub counts: Counts,
    /// How many items were copied because their list was shared. Copies of static data are left out.
    pub items_copied: u64,
    /// How many of the cells and buffers allocated here are live.
    pub live: u64,
}

pub struct Heap<'m> {
    /// Whether the program's ops maintain the reference counts. If not, retaining and releasing do nothing, and a
    /// buffer is unique when the interpreter has no other reference to it.
    pub(super) counted: bool,
    /// The location of the op that is running.
    pub(super) site: SiteId,
    pub(super) sites: IndexMap<Loc, Site, FxBuildHasher>,
    pub(super) totals: Totals,
    pub(super) attribution: Option<RefCell<Attribution>>,
    pub(super) fuel: u64,
    /// How many cells are in the region.
    pub(super) region_cells: usize,
    pub(super) is_ending_region: bool,
    /// The bytes that a list takes for each item of a type.
    pub(super) stride: Box<dyn Fn(Type) -> usize + 'm>,
    pub(super) in_place: super::in_place::InPlaceState,
    pub device: super::DeviceState,
}

impl Heap<'_> {
    pub(super) fn new(counted: bool) -> Self {
        let sites = [(Loc::UNKNOWN, Site::default())].into_iter().collect();
        let stride = Box::new(|item: Type| item.bit_width().map_or(8, |bits| bits.div_ceil(8) as usize));
        Self {
            counted,
            site: 0,
            sites,
            totals: Totals::default(),
            attribution: None,
            fuel: u64::MAX,
            region_cells: 0,
            is_ending_region: false,
            stride,
            in_place: Default::default(),
            device: Default::default(),
        }
    }

    /// The figures so far. Only those of copies mean anything above `rc`.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn sites(&self) -> impl Iterator<Item = (Loc, &Site)> {
        self.sites.iter().map(|(loc, site)| (*loc, site))
    }

    /// Describes the cells and buffers that are live, if any are. At the end of a program these have leaked.
    pub fn leak(&self) -> Option<Diagnostic> {
        if !self.in_place.scratch_buffers.is_empty() {
            let count = self.in_place.scratch_buffers.len();
            return Some(Diagnostic::error(Loc::UNKNOWN, format!("leak: {count} scratch buffer(s) were never freed")));
        }
        if !self.device.lists.is_empty() {
            let count = self.device.lists.len();
            return Some(Diagnostic::error(Loc::UNKNOWN, format!("leak: {count} device list(s) were never freed")));
        }
        let mut sites = self.sites().filter(|(_, site)| self.counted && site.live > 0).peekable();
        let message = format!("leak: {} of the program's cells and buffers were never freed", self.totals.live());
        let diagnostic = Diagnostic::error(sites.peek()?.0, message);
        Some(sites.take(8).fold(diagnostic, |diagnostic, (loc, site)| {
            diagnostic.with_label(loc, format!("{} allocated here", site.live))
        }))
    }

    pub(super) fn site_of(&mut self, loc: Loc) -> SiteId {
        let entry = self.sites.entry(loc);
        let index = entry.index();
        entry.or_default();
        index as SiteId
    }

    fn loc_of(&self, site: SiteId) -> Loc {
        self.sites.get_index(site as usize).map_or(Loc::UNKNOWN, |(loc, _)| *loc)
    }

    /// The location of the op that is running.
    pub fn loc(&self) -> Loc {
        self.loc_of(self.site)
    }

    pub fn count(&mut self, event: Event) {
        self.totals.counts[event] += 1;
        self.sites[self.site as usize].counts[event] += 1;
        self.attribute(|attribution, site| attribution.record_event(site, event));
    }

    /// Records the call stack of each event from now on.
    pub fn enable_attribution(&mut self) {
        self.attribution = Some(RefCell::default());
    }

    /// The events since [`enable_attribution`](Self::enable_attribution).
    pub fn list_event_records(&self) -> Vec<EventRecord> {
        let records = self.attribute(|attribution, _| attribution.list_records(|site| self.loc_of(site as SiteId)));
        records.unwrap_or_default()
    }

    /// Passes `report` the attribution, if it is enabled, and the running site.
    #[inline]
    pub(super) fn attribute<T>(&self, report: impl FnOnce(&mut Attribution, usize) -> T) -> Option<T> {
        self.attribution.as_ref().map(|attribution| report(&mut attribution.borrow_mut(), self.site as usize))
    }

    /// Uses fuel for this many ops, or items moved.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Outcome {
        self.fuel = self.fuel.checked_sub(work as u64).ok_or_else(|| Box::new(Stop::OutOfFuel))?;
        Ok(())
    }

    #[cold]
    pub fn crash(&self, trap: Trap) -> Box<Stop> {
        Box::new(Stop::Crash { message: trap.message().into(), loc: self.loc() })
    }

    #[cold]
    pub fn invalid(&self, message: impl Into<String>) -> Box<Stop> {
        Box::new(Stop::Invalid(Diagnostic::error(self.loc(), message)))
    }

    /// The bits of a number, zero-extended.
    #[inline]
    pub fn bits(&self, runtime_value: &RuntimeValue) -> Outcome<u128> {
        runtime_value.bits().ok_or_else(|| self.unusable(runtime_value))
    }

    /// The error of needing what `runtime_value` does not hold.
    #[cold]
    pub(super) fn unusable(&self, runtime_value: &RuntimeValue) -> Box<Stop> {
        match runtime_value {
            RuntimeValue::Undefined(loc) => Box::new(Stop::Undefined(*loc)),
            RuntimeValue::Hole => self.invalid("use of a hole that has not been filled"),
            _ => self.invalid("use of a value that has been released"),
        }
    }

    /// An error about an object, and where that was allocated and released.
    #[cold]
    pub(super) fn misuse(&self, message: impl Into<String>, life: &Life) -> Box<Stop> {
        let mut diagnostic = Diagnostic::error(self.loc(), message);
        if let State::Freed { at } = life.state.get() {
            diagnostic = diagnostic.with_label(self.loc_of(at), "released here");
        }
        Box::new(Stop::Invalid(diagnostic.with_label(self.loc_of(life.born), "allocated here")))
    }

    #[inline]
    pub(super) fn check_alive(&self, life: &Life) -> Outcome {
        match life.state.get() {
            State::Freed { .. } => Err(self.misuse("use after free", life)),
            _ => Ok(()),
        }
    }

    pub(super) fn allocate(&mut self, bytes: usize, state: State) -> Life {
        self.count(Event::Allocation);
        self.totals.resize(0, bytes);
        self.sites[self.site as usize].live += 1;
        Life { state: Cell::new(state), born: self.site, bytes, storage: Storage::default() }
    }

    pub(super) fn free(&mut self, life: &Life) -> Outcome {
        if life.storage.is_in_region && !self.is_ending_region {
            return Err(self.misuse("a cell of the region is freed before the region ends", life));
        }
        self.region_cells -= usize::from(life.storage.is_in_region);
        self.count(Event::Free);
        self.totals.resize(life.bytes, 0);
        self.sites[life.born as usize].live -= 1;
        life.state.set(State::Freed { at: self.site });
        Ok(())
    }

    /// Carries an allocation over to a new object. References to the old one then dangle.
    pub(super) fn carry_over(&mut self, old: &Life, bytes: usize, state: State) -> Life {
        self.totals.resize(old.bytes, bytes);
        old.state.set(State::Freed { at: self.site });
        Life { state: Cell::new(state), born: old.born, bytes, storage: old.storage }
    }

    /// Takes one more reference to each cell or buffer that `runtime_value` holds directly.
    pub fn retain(&self, runtime_value: &RuntimeValue) -> Outcome {
        let life = match runtime_value {
            _ if !self.counted => return Ok(()),
            RuntimeValue::Node(node) if node.life.state.get() == State::Inline => {
                return node.field_values.borrow().iter().try_for_each(|field_value| self.retain(field_value));
            }
            RuntimeValue::Node(node) => &node.life,
            RuntimeValue::View(view) => &view.buffer.life,
            RuntimeValue::Gone | RuntimeValue::Hole => return Err(self.unusable(runtime_value)),
            RuntimeValue::Number(_) | RuntimeValue::Bare(_) | RuntimeValue::Undefined(_) => return Ok(()),
        };
        if life.storage.is_unshared {
            return Err(self.misuse("a second reference to a cell that has no reference count", life));
        }
        if let State::Live { count } = life.state.get() {
            if let RuntimeValue::View(view) = runtime_value {
                self.attribute(|it, site| it.record_retain(site, Rc::as_ptr(&view.buffer).addr(), count as usize));
            }
            let count = count.checked_add(1).ok_or_else(|| self.misuse("too many references to one value", life))?;
            life.state.set(State::Live { count });
        }
        self.check_alive(life)
    }

    /// Ends one reference, and frees whatever had no other.
    pub fn release(&mut self, runtime_value: RuntimeValue) -> Outcome {
        if !self.counted {
            return Ok(());
        }
        let mut pending = SmallVec::<RuntimeValue, 8>::from([runtime_value]);
        while let Some(runtime_value) = pending.pop() {
            match &runtime_value {
                RuntimeValue::Node(node) if node.life.state.get() == State::Inline => {
                    pending.extend(node.field_values.borrow().iter().cloned());
                }
                RuntimeValue::Node(node) if self.end_reference(&node.life)? => pending.extend(node.field_values.take()),
                RuntimeValue::View(view) if self.end_reference(&view.buffer.life)? => {
                    if let Items::Data(items) = view.buffer.items.replace(Items::Bytes(Vec::new())) {
                        pending.extend(items.into_iter().skip(view.buffer.first.get()));
                    }
                }
                RuntimeValue::Gone | RuntimeValue::Hole => return Err(self.unusable(&runtime_value)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Returns whether the reference was the last, in which case the object is now freed.
    fn end_reference(&mut self, life: &Life) -> Outcome<bool> {
        match life.state.get() {
            State::Live { .. } if self.is_ending_region && !life.storage.is_in_region => {
                return Err(
                    self.misuse("leak: the region ends while it holds a reference to something outside it", life)
                );
            }
            State::Live { count: 1 } => return self.free(life).map(|()| true),
            State::Live { count } => life.state.set(State::Live { count: count - 1 }),
            State::Freed { .. } | State::Token { .. } => return Err(self.misuse("double free", life)),
            State::Inline | State::Static => {}
        }
        Ok(false)
    }
}
