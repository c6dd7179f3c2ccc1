//! The program's stack: large, committed lazily, and guarded so that overflow ends with a message.
//!
//! Each thread's mapping holds the signal handler's stack, the guard and the thread's stack, in that order.

use core::mem::zeroed;
use core::ptr::null_mut;

use crate::heap::{HUGE_PAGE_BYTES, commit_pages, reserve_pages};
use crate::limits::{get_memory_limit, read_setting};
use crate::threads::MAX_THREADS;
use crate::trap::{fail, out_of_memory};

const MIB: usize = 1 << 20;
const DEFAULT_BYTES: usize = 1024 * MIB;
/// The largest page size. Every stack is a multiple of it.
const MIN_BYTES: usize = 64 << 10;
/// Large enough that no frame steps over it.
const GUARD_BYTES: usize = 16 * MIB;

/// The size of each thread's stack for signal handlers. It must not change once a stack is mapped.
pub static mut HANDLER_STACK_BYTES: usize = MIN_BYTES;
/// The start of each thread's guard. The main thread has index 0.
static mut GUARDS: [usize; MAX_THREADS] = [0; MAX_THREADS];
/// The size of each thread's stack.
pub static mut STACK_BYTES: usize = DEFAULT_BYTES;

pub fn is_guard_address(address: usize) -> bool {
    unsafe { GUARDS }.iter().any(|&guard| guard != 0 && address.wrapping_sub(guard) < GUARD_BYTES)
}

/// Maps a stack of [`STACK_BYTES`] for the thread with this index, and returns its lowest address.
pub unsafe fn map_stack(thread_index: usize) -> Option<*mut u8> {
    unsafe {
        let total_bytes = HANDLER_STACK_BYTES + GUARD_BYTES + STACK_BYTES;
        let start = reserve_pages(total_bytes, libc::MAP_NORESERVE)?;
        let (guard, bottom) = (start.add(HANDLER_STACK_BYTES), start.add(HANDLER_STACK_BYTES + GUARD_BYTES));
        if !commit_pages(start, HANDLER_STACK_BYTES) || !commit_pages(bottom, STACK_BYTES) {
            libc::munmap(start.cast(), total_bytes);
            return None;
        }
        GUARDS[thread_index] = guard as usize;
        Some(bottom)
    }
}

/// Makes the calling thread handle signals on the stack below its guard. Returns the previous signal stack.
pub unsafe fn install_signal_stack(thread_index: usize) -> libc::stack_t {
    unsafe {
        let (start, mut previous) = ((GUARDS[thread_index] - HANDLER_STACK_BYTES) as *mut _, zeroed());
        libc::sigaltstack(&libc::stack_t { ss_sp: start, ss_flags: 0, ss_size: HANDLER_STACK_BYTES }, &mut previous);
        previous
    }
}

/// Chooses [`STACK_BYTES`], maps the main thread's stack and returns its lowest address.
unsafe fn map_main_stack() -> *mut u8 {
    unsafe {
        if let Some(megabytes) = read_setting(c"TERRACE_STACK_MB") {
            STACK_BYTES = megabytes * MIB;
            return map_stack(0).unwrap_or_else(|| fail(&[b"error: out of memory for a stack of TERRACE_STACK_MB"]));
        }
        // Most of a memory limit is left to the heap.
        STACK_BYTES = (get_memory_limit() / 8 / MIN_BYTES * MIN_BYTES).clamp(MIN_BYTES, DEFAULT_BYTES);
        loop {
            match map_stack(0) {
                Some(bottom) => return bottom,
                None if STACK_BYTES > MIN_BYTES => STACK_BYTES = STACK_BYTES / MIN_BYTES / 2 * MIN_BYTES,
                None => out_of_memory(),
            }
        }
    }
}

/// Runs `body` on a new stack, in this thread.
pub unsafe fn run_on_new_stack(body: extern "C" fn()) {
    unsafe {
        let bottom = map_main_stack();
        // Only deep recursion pays for clearing a huge page.
        libc::madvise(bottom.cast(), STACK_BYTES.saturating_sub(HUGE_PAGE_BYTES / 2), libc::MADV_HUGEPAGE);
        let previous_signal_stack = install_signal_stack(0);

        let (mut caller, mut callee): (libc::ucontext_t, libc::ucontext_t) = (zeroed(), zeroed());
        libc::getcontext(&mut callee);
        callee.uc_stack = libc::stack_t { ss_sp: bottom.cast(), ss_flags: 0, ss_size: STACK_BYTES };
        callee.uc_link = &raw mut caller;
        libc::makecontext(&mut callee, body, 0);
        libc::swapcontext(&raw mut caller, &callee);

        libc::sigaltstack(&previous_signal_stack, null_mut());
    }
}
