//! Allocation through the host, and the reference counts of buffers, which the host may share between threads.

use core::sync::atomic::{AtomicU64, Ordering};

use super::{roc_alloc, roc_dealloc, roc_realloc};
use crate::abi::{Header, THREAD_SHARED};
use crate::library::{terrace_shared_buffer_dec, terrace_shared_buffer_inc};
use crate::statistics::{Event, record_event};

/// Of every cell and buffer.
pub const ALIGNMENT: usize = 8;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_allocate(size: usize) -> *mut u8 {
    unsafe {
        record_event(Some(Event::Allocation), 0, size);
        roc_alloc(size, ALIGNMENT)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_free(block: *mut u8, size: usize) {
    unsafe {
        record_event(Some(Event::Free), size, 0);
        roc_dealloc(block, ALIGNMENT);
    }
}

pub unsafe fn resize(block: *mut u8, old: usize, new: usize, _kept_bytes: usize) -> *mut u8 {
    unsafe {
        record_event(None, old, new);
        roc_realloc(block, new, ALIGNMENT)
    }
}

pub unsafe fn reallocate_scratch(block: *mut u8, size: usize) -> *mut u8 {
    unsafe { if block.is_null() { roc_alloc(size, ALIGNMENT) } else { roc_realloc(block, size, ALIGNMENT) } }
}

pub unsafe fn free_scratch(block: *mut u8) {
    unsafe { roc_dealloc(block, ALIGNMENT) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_buffer_inc(header: *mut Header) {
    unsafe {
        let refcount = AtomicU64::from_ptr(&raw mut (*header).refcount);
        match refcount.load(Ordering::Relaxed) {
            THREAD_SHARED.. => terrace_shared_buffer_inc(refcount),
            _ => _ = refcount.fetch_add(1, Ordering::Relaxed),
        }
    }
}

/// Releases a reference, and returns whether it was the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_buffer_dec(header: *mut Header) -> bool {
    unsafe {
        let refcount = AtomicU64::from_ptr(&raw mut (*header).refcount);
        match refcount.load(Ordering::Acquire) {
            1 => true,
            THREAD_SHARED.. => terrace_shared_buffer_dec(refcount),
            _ => refcount.fetch_sub(1, Ordering::AcqRel) == 1,
        }
    }
}

/// Copies between blocks that do not overlap.
#[inline]
pub unsafe fn copy_bytes(source: *const u8, destination: *mut u8, byte_count: usize) {
    unsafe { destination.copy_from_nonoverlapping(source, byte_count) }
}
