//! Freeing in bounded stack: a release that has gone too deep continues from a worklist.

use crate::Bytes;
use crate::abi::Free;
use crate::thread_local::ThreadLocal;

#[derive(Clone, Copy)]
struct Job {
    free: Free,
    value: *mut u8,
}

/// The [`Bytes`] that hold the [`Job`]s of this thread's drain; null when none is in progress.
static WORKLIST: ThreadLocal = ThreadLocal::new();

/// Forgets this thread's worklist, whose stack frame a crash handler may jump out of.
pub fn abandon_worklist() {
    if !WORKLIST.get().is_null() {
        WORKLIST.set(core::ptr::null());
    }
}

/// Calls `free(value, 0)`: now, or before the outermost call of this function returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_defer(free: Free, value: *mut u8) {
    unsafe {
        if let Some(pending) = WORKLIST.get().cast::<Bytes>().as_mut() {
            return pending.push_value(Job { free, value });
        }
        let mut jobs = Bytes::new();
        let worklist = &raw mut jobs;
        WORKLIST.set(worklist.cast());
        free(value, 0);
        while let Some(job) = (*worklist).pop_value::<Job>() {
            (job.free)(job.value, 0);
        }
        WORKLIST.set(core::ptr::null());
    }
}
