//! A pointer-sized thread-local variable, and a mutex. They use pthreads, because stable `no_std` Rust has neither.

use core::cell::UnsafeCell;
use core::ffi::c_void;
use core::sync::atomic::{AtomicU32, Ordering};

/// The pthread key plus one, or 0 before the first store.
pub struct ThreadLocal(AtomicU32);

impl ThreadLocal {
    pub const fn new() -> Self {
        Self(AtomicU32::new(0))
    }

    /// The calling thread's value, initially null. It neither locks nor allocates, so a signal handler may call it.
    pub fn get(&self) -> *mut c_void {
        match self.0.load(Ordering::Acquire).checked_sub(1) {
            Some(key) => unsafe { libc::pthread_getspecific(key) },
            None => core::ptr::null_mut(),
        }
    }

    pub fn set(&self, value: *const c_void) {
        let key = self.0.load(Ordering::Acquire).checked_sub(1).unwrap_or_else(|| self.create_key());
        if unsafe { libc::pthread_setspecific(key, value) } != 0 {
            crate::trap::out_of_memory();
        }
    }

    #[cold]
    fn create_key(&self) -> libc::pthread_key_t {
        let mut key = 0;
        if unsafe { libc::pthread_key_create(&mut key, None) } != 0 {
            crate::trap::out_of_memory();
        }
        match self.0.compare_exchange(0, key + 1, Ordering::AcqRel, Ordering::Acquire) {
            Ok(_) => key,
            Err(existing) => {
                unsafe { libc::pthread_key_delete(key) };
                existing - 1
            }
        }
    }
}

pub struct Mutex(UnsafeCell<libc::pthread_mutex_t>);

// SAFETY: only pthreads touches the mutex.
unsafe impl Sync for Mutex {}

impl Mutex {
    pub const fn new() -> Self {
        Self(UnsafeCell::new(libc::PTHREAD_MUTEX_INITIALIZER))
    }

    pub fn lock(&'static self) {
        unsafe { libc::pthread_mutex_lock(self.0.get()) };
    }

    /// # Safety
    /// This thread must hold the lock.
    pub unsafe fn unlock(&self) {
        unsafe { libc::pthread_mutex_unlock(self.0.get()) };
    }
}

/// A nonzero identifier of the calling thread.
pub fn get_thread_id() -> usize {
    unsafe { libc::pthread_self() as usize }
}
