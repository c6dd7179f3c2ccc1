//! The size of the values that a program can still reach, in a unit that is the same at every stage.
//!
//! The [`Heap`](super::Heap) counts bytes, but only in `rc`. This counts one for each record, variant and closure, and
//! one for each item that a buffer has room for. Static data is left out. The counters are per thread because values
//! are created and dropped without access to their interpreter.

use std::cell::Cell;

thread_local! {
    /// Signed, since values from before a measurement may be dropped during it.
    static LIVE_SIZE: Cell<i64> = const { Cell::new(0) };
    static PEAK_SIZE: Cell<i64> = const { Cell::new(0) };
}

#[inline]
pub(super) fn add(size: usize) {
    LIVE_SIZE.set(LIVE_SIZE.get() + size as i64);
    PEAK_SIZE.set(PEAK_SIZE.get().max(LIVE_SIZE.get()));
}

#[inline]
pub(super) fn subtract(size: usize) {
    LIVE_SIZE.set(LIVE_SIZE.get() - size as i64);
}

/// Returns the result of `work`, and the peak size of the values that it created. An enclosing measurement leaves
/// those values out.
pub fn measure_peak_heap_size<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let (outer_live_size, outer_peak_size) = (LIVE_SIZE.replace(0), PEAK_SIZE.replace(0));
    let result = work();
    LIVE_SIZE.set(outer_live_size);
    (result, PEAK_SIZE.replace(outer_peak_size) as u64)
}
