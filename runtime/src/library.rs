//! What lets several threads call a library: the lock around its initialisation, and thread-shared reference counts.
//!
//! Only a library's literals and globals are reachable from two threads. Their reference counts have the top bit set,
//! and are changed only here. The reference count of a literal is never written.

use core::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering, fence};

use crate::abi::{FIRST_EPOCH, THREAD_SHARED};
use crate::thread_local::{Mutex, get_thread_id};

static LOCK: Mutex = Mutex::new();
/// The thread that holds [`LOCK`], or 0.
static OWNER: AtomicUsize = AtomicUsize::new(0);
/// [`LOCK`] guards these two.
static mut LOCK_DEPTH: usize = 0;
static mut EPOCH: u64 = FIRST_EPOCH;

fn holds_lock() -> bool {
    OWNER.load(Ordering::Relaxed) == get_thread_id()
}

/// Acquires the recursive lock. Returns the epoch, which is new at each outermost acquisition: by it, a library
/// tells an initialisation that is on this thread's stack from one that a crash handler jumped out of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_library_lock() -> u64 {
    unsafe {
        if !holds_lock() {
            LOCK.lock();
            OWNER.store(get_thread_id(), Ordering::Relaxed);
            (LOCK_DEPTH, EPOCH) = (0, EPOCH + 1);
        }
        LOCK_DEPTH += 1;
        EPOCH
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_library_unlock() {
    unsafe {
        if holds_lock() && LOCK_DEPTH > 1 {
            LOCK_DEPTH -= 1;
        } else {
            release_lock();
        }
    }
}

/// Releases the lock at any depth, if this thread holds it.
pub(crate) fn release_lock() {
    if holds_lock() {
        OWNER.store(0, Ordering::Relaxed);
        unsafe { LOCK.unlock() };
    }
}

macro_rules! shared_refcount {
    ($increment:ident, $decrement:ident, $atomic:ty, $int:ty) => {
        shared_refcount!($increment, $decrement, $atomic, $int, (THREAD_SHARED >> (64 - <$int>::BITS)) as $int);
    };
    ($increment:ident, $decrement:ident, $atomic:ty, $int:ty, $mark:expr) => {
        /// Increments a reference count that is thread-shared, or else at its maximum. One that reaches a quarter of the range
        /// above the mark saturates, and its value is then never freed.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $increment(refcount: &$atomic) {
            match refcount.load(Ordering::Relaxed).checked_sub($mark) {
                None => crate::trap::terrace_count_overflow(),
                Some(count) if count < $mark / 4 => _ = refcount.fetch_add(1, Ordering::Relaxed),
                Some(_) => {}
            }
        }

        /// Decrements a thread-shared reference count. For the last reference, sets the count to 1 and returns true.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $decrement(refcount: &$atomic) -> bool {
            if refcount.load(Ordering::Relaxed) >= $mark + $mark / 4 {
                return false;
            }
            let previous = refcount.fetch_sub(1, Ordering::Release);
            #[cfg(feature = "hosted")]
            if u64::from(previous) == THREAD_SHARED | crate::abi::FOREIGN | 1 {
                fence(Ordering::Acquire);
                unsafe { crate::hosted::sharing::free_foreign_header(refcount.as_ptr().cast()) };
            }
            let is_last = previous == $mark + 1;
            if is_last {
                fence(Ordering::Acquire);
                refcount.store(1, Ordering::Relaxed);
            }
            is_last
        }
    };
}

shared_refcount!(terrace_shared_cell_inc, terrace_shared_cell_dec, AtomicU32, u32);
shared_refcount!(terrace_shared_buffer_inc, terrace_shared_buffer_dec, AtomicU64, u64);
