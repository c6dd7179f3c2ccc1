//! The heap statistics behind `--counts`.
//!
//! The runtime counts what happens to the heap. Instrumented code counts its own ops, and names the source location
//! that is running by its number.

use core::ops::{Index, IndexMut};

use crate::abi::{FOREIGN, Header, STATIC_COUNT, THREAD_SHARED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
pub enum Event {
    Allocation,
    Free,
    /// A cell was built in the memory of a dead one.
    Reuse,
    /// A list or string was copied because it was shared.
    Copy,
    Increment,
    Decrement,
}

impl Event {
    pub const ALL: [Event; 6] =
        [Event::Allocation, Event::Free, Event::Reuse, Event::Copy, Event::Increment, Event::Decrement];
}

/// How often each event happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Counts([u64; Event::ALL.len()]);

impl Index<Event> for Counts {
    type Output = u64;

    fn index(&self, event: Event) -> &u64 {
        &self.0[event as usize]
    }
}

impl IndexMut<Event> for Counts {
    fn index_mut(&mut self, event: Event) -> &mut u64 {
        &mut self.0[event as usize]
    }
}

/// The heap statistics of a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub counts: Counts,
    pub live_bytes: u64,
    pub peak_bytes: u64,
}

impl Totals {
    /// Records that a block of `old` bytes now has `new`.
    pub fn resize(&mut self, old: usize, new: usize) {
        self.live_bytes = self.live_bytes.wrapping_add(new as u64).wrapping_sub(old as u64);
        self.peak_bytes = self.peak_bytes.max(self.live_bytes);
    }

    /// How many cells and buffers are live.
    pub fn live(&self) -> u64 {
        self.counts[Event::Allocation].saturating_sub(self.counts[Event::Free])
    }
}

pub(crate) static mut IS_ENABLED: bool = false;
/// Blocks up to this size are left out of the byte totals, because generated code also allocates them inline.
pub(crate) static mut MAX_UNTRACKED_SIZE: usize = 0;
static mut TOTALS: Totals = Totals { counts: Counts([0; _]), live_bytes: 0, peak_bytes: 0 };
static mut SITE: usize = 0;
/// The observer, and the thread whose calls it follows.
static mut OBSERVER: Option<(*mut dyn HeapObserver, usize)> = None;
pub(crate) static mut ON_CRASH: Option<fn()> = None;

/// Receives the events of an instrumented program. A site is the index of a source location, and a buffer is an address.
pub trait HeapObserver {
    fn record_event(&mut self, site: usize, event: Event);
    /// The function with index `caller_index` makes the call at `site`. Returns the context to restore afterwards.
    fn enter_call(&mut self, site: usize, caller_index: usize) -> usize;
    fn restore_context(&mut self, context: usize);
    /// `refcount` is that of `buffer` before the retain. Static buffers are not reported.
    fn record_retain(&mut self, site: usize, buffer: usize, refcount: usize);
    /// The events until `end_copy` belong to a copy of `buffer`, which has no `refcount` if it is static.
    fn begin_copy(&mut self, buffer: usize, refcount: Option<usize>);
    fn end_copy(&mut self);
}

/// Registers an observer, and a function to call before a crash ends the process.
///
/// # Safety
/// No program may be running. The next must run on this thread, and nothing else may use `observer` until it stops.
pub unsafe fn set_heap_observer(observer: *mut dyn HeapObserver, on_crash: fn()) {
    unsafe { (OBSERVER, ON_CRASH) = (Some((observer, identify_observed_thread())), Some(on_crash)) }
}

/// The heap statistics of the program that ran in this process with instrumentation on.
///
/// # Safety
/// No program may be running.
pub unsafe fn get_totals() -> Totals {
    unsafe { TOTALS }
}

/// An app on a platform has no parallel loops, and all of its host's threads are observed.
fn identify_observed_thread() -> usize {
    if cfg!(feature = "hosted") { 0 } else { crate::thread_local::get_thread_id() }
}

/// The workers of a parallel loop make calls too. They cause no event, and get no observer.
unsafe fn get_observer() -> Option<&'static mut dyn HeapObserver> {
    unsafe { OBSERVER.filter(|&(_, thread)| thread == identify_observed_thread()).map(|(observer, _)| &mut *observer) }
}

/// The reference count of a buffer that is not static.
unsafe fn get_refcount(header: *const Header) -> Option<usize> {
    let refcount = unsafe { (*header).refcount } & !(THREAD_SHARED | FOREIGN);
    (refcount <= STATIC_COUNT / 2).then_some(refcount as usize)
}

/// Records a copy of the buffer of `header`, which lasts until [`end_copy`].
#[inline]
pub(crate) unsafe fn begin_copy(header: *const Header) {
    #[cold]
    unsafe fn record(header: *const Header) {
        unsafe {
            get_observer().into_iter().for_each(|observer| observer.begin_copy(header as usize, get_refcount(header)));
            terrace_count(Event::Copy);
        }
    }
    unsafe {
        if IS_ENABLED {
            record(header);
        }
    }
}

#[inline]
pub(crate) unsafe fn end_copy() {
    unsafe {
        if IS_ENABLED && let Some(observer) = get_observer() {
            observer.end_copy();
        }
    }
}

/// Records an event that changed a block's size from `old` to `new`, if instrumentation is on.
#[inline]
pub(crate) unsafe fn record_event(event: Option<Event>, old: usize, new: usize) {
    #[cold]
    unsafe fn record(event: Option<Event>, old: usize, new: usize) {
        unsafe {
            let mut totals = TOTALS;
            let get_tracked_bytes = |size| if size > MAX_UNTRACKED_SIZE { size } else { 0 };
            totals.resize(get_tracked_bytes(old), get_tracked_bytes(new));
            TOTALS = totals;
            if let Some(event) = event {
                terrace_count(event);
            }
        }
    }
    unsafe {
        if IS_ENABLED {
            record(event, old, new);
        }
    }
}

/// Attributes the events that follow to `site`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_count_at(site: usize) {
    // The chunks of a parallel loop call this at once. They cause no event, so it does not matter which is last.
    unsafe { core::sync::atomic::AtomicUsize::from_ptr(&raw mut SITE) }
        .store(site, core::sync::atomic::Ordering::Relaxed);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_count(event: Event) {
    unsafe {
        TOTALS.counts.0[event as usize] += 1;
        get_observer().into_iter().for_each(|observer| observer.record_event(SITE, event));
    }
}

/// Precedes a retain of the buffer of `header`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_count_retain(header: *const Header) {
    unsafe {
        if let Some(observer) = get_observer()
            && let Some(refcount) = get_refcount(header)
        {
            observer.record_retain(SITE, header as usize, refcount);
        }
    }
}

/// Precedes a call. Returns the argument of the `terrace_count_return` that follows it, unless it is a tail call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_count_call(site: usize, caller_index: usize) -> usize {
    unsafe { get_observer().map_or(0, |observer| observer.enter_call(site, caller_index)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_count_return(context: usize) {
    unsafe { get_observer().into_iter().for_each(|observer| observer.restore_context(context)) }
}
