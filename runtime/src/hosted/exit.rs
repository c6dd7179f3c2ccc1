//! Fatal errors, which the host reports.

use core::ffi::c_char;

use crate::trap::join_segments;

/// A host's message has no source location.
#[unsafe(no_mangle)]
pub extern "C" fn terrace_replace_crash_site(_: *const c_char) -> *const c_char {
    core::ptr::null()
}

#[cold]
pub(crate) fn fail(segments: &[&[u8]]) -> ! {
    crash(join_segments(segments, &mut [0; _]))
}

/// The host may jump out, and call the app again.
#[cold]
pub(crate) fn crash(message: &[u8]) -> ! {
    super::statistics_log::flush(true);
    crate::defer::abandon_worklist();
    crate::library::release_lock();
    unsafe {
        super::roc_crashed(message.as_ptr(), message.len());
        #[cfg(target_arch = "x86_64")]
        core::arch::asm!("ud2", options(noreturn));
        #[cfg(target_arch = "aarch64")]
        core::arch::asm!("brk 1", options(noreturn));
    }
    #[cfg(target_arch = "wasm32")]
    core::arch::wasm32::unreachable()
}
