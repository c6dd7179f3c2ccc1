//! Per-thread state and a lock, without thread-local storage or a C library. Both serve rare, short operations.

use core::ffi::c_void;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize, Ordering};

use super::system_call::SystemCall;

/// How many threads can have a non-null value at once. Any further one waits.
const SLOT_COUNT: usize = 64;

/// Each slot is a thread's identifier, or 0 if it is free, and that thread's value.
pub struct ThreadLocal([(AtomicUsize, AtomicPtr<c_void>); SLOT_COUNT]);

impl ThreadLocal {
    pub const fn new() -> Self {
        Self([const { (AtomicUsize::new(0), AtomicPtr::new(null_mut())) }; SLOT_COUNT])
    }

    fn find_slot(&self, thread_id: usize) -> Option<&(AtomicUsize, AtomicPtr<c_void>)> {
        self.0.iter().find(|(owner, _)| owner.load(Ordering::Relaxed) == thread_id)
    }

    pub fn get(&self) -> *mut c_void {
        self.find_slot(get_thread_id()).map_or(null_mut(), |(_, value)| value.load(Ordering::Relaxed))
    }

    pub fn set(&self, value: *const c_void) {
        let thread_id = get_thread_id();
        let claim = |(owner, _): &&(AtomicUsize, _)| {
            owner.compare_exchange(0, thread_id, Ordering::Acquire, Ordering::Relaxed).is_ok()
        };
        loop {
            if let Some((owner, slot)) = self.find_slot(thread_id).or_else(|| self.0.iter().find(claim)) {
                slot.store(value.cast_mut(), Ordering::Relaxed);
                return owner.store(if value.is_null() { 0 } else { thread_id }, Ordering::Release);
            }
            yield_processor();
        }
    }
}

pub struct Mutex(AtomicBool);

impl Mutex {
    pub const fn new() -> Self {
        Self(AtomicBool::new(false))
    }

    pub fn lock(&self) {
        while self.0.swap(true, Ordering::Acquire) {
            yield_processor();
        }
    }

    /// # Safety
    /// This thread must hold the lock.
    pub unsafe fn unlock(&self) {
        self.0.store(false, Ordering::Release);
    }
}

fn yield_processor() {
    unsafe { SystemCall::Yield.invoke([0; 3]) };
}

/// A nonzero identifier of the calling thread.
pub fn get_thread_id() -> usize {
    unsafe { SystemCall::GetThreadId.invoke([0; 3]) as usize }
}
