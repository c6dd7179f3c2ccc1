//! Ends the process after a fatal error. It flushes the output, says why, and exits with status 1.

use core::ffi::{CStr, c_char, c_int};
use core::sync::atomic::{AtomicUsize, Ordering};

use crate::host::call_handler;
use crate::output::{flush_all, report};
use crate::thread_local::{ThreadLocal, get_thread_id};
use crate::threads::wait_for_earlier_iterations;
use crate::trap::{CRASH_HEADING, join_segments};

/// The source location of any crash that follows. Only code compiled with `-g` sets it.
#[unsafe(export_name = "terrace_crash_site")]
pub static mut SITE: *const c_char = core::ptr::null();

/// A library's equivalent of [`SITE`].
static THREAD_SITE: ThreadLocal = ThreadLocal::new();

/// Sets this thread's crash location, and returns the previous one.
#[unsafe(no_mangle)]
pub extern "C" fn terrace_replace_crash_site(site: *const c_char) -> *const c_char {
    let previous = THREAD_SITE.get();
    THREAD_SITE.set(site.cast());
    previous.cast()
}

/// The thread that is ending the process, or 0. C's `exit` must not run twice.
static EXITING_THREAD: AtomicUsize = AtomicUsize::new(0);
/// How long a second crashing thread waits for the first, whose exit handlers could be waiting to join it.
const EXIT_TIMEOUT_SECONDS: u32 = 5;

/// For a signal handler, from which C's exit handlers cannot safely run.
pub(crate) fn skip_exit_handlers() {
    EXITING_THREAD.store(get_thread_id(), Ordering::Relaxed);
}

/// Ends the process, after flushing C's streams.
pub(crate) fn exit_process(status: c_int) -> ! {
    unsafe {
        match EXITING_THREAD.compare_exchange(0, get_thread_id(), Ordering::Relaxed, Ordering::Relaxed) {
            Ok(_) => libc::exit(status),
            Err(thread) if thread != get_thread_id() => _ = libc::sleep(EXIT_TIMEOUT_SECONDS),
            Err(_) => {}
        }
        libc::fflush(core::ptr::null_mut());
        libc::_exit(status)
    }
}

/// Passes `message` to the host's crash handler, which may jump out. Returns whether there is one.
fn call_crash_handler(message: &[u8]) -> bool {
    wait_for_earlier_iterations();
    flush_all();
    crate::defer::abandon_worklist();
    crate::library::release_lock();
    call_handler(|host| host.crash, message)
}

/// Reports the concatenation of `segments`, and exits with status 1.
#[cold]
pub(crate) fn fail(segments: &[&[u8]]) -> ! {
    if !call_crash_handler_with_segments(segments) {
        report(segments);
    }
    exit_process(1)
}

pub(crate) fn call_crash_handler_with_segments(segments: &[&[u8]]) -> bool {
    call_crash_handler(join_segments(segments, &mut [0; _]))
}

#[cold]
pub(crate) fn crash(message: &[u8]) -> ! {
    if call_crash_handler(message) {
        exit_process(1);
    }
    report(&[CRASH_HEADING.as_bytes(), message]);
    if let Some(site) = [unsafe { SITE }, THREAD_SITE.get().cast()].into_iter().find(|site| !site.is_null()) {
        report(&[b"\n\tat ", unsafe { CStr::from_ptr(site) }.to_bytes()]);
    }
    if let Some(hook) = unsafe { crate::statistics::ON_CRASH } {
        hook();
    }
    exit_process(1)
}
