//! Handlers for the signals by which a program's own error ends it. Each flushes the buffered output.

use core::ffi::{c_int, c_void};
use core::mem::zeroed;
use core::ptr::null_mut;

use crate::trap::{fail, skip_exit_handlers};
use crate::{output, stack, threads};

const SIGNALS: [c_int; 6] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGFPE, libc::SIGILL, libc::SIGTRAP, libc::SIGABRT];

/// Returns whether it has made an address accessible, so that the access can be retried.
pub static mut FAULT_RESOLVER: Option<unsafe fn(*const u8) -> bool> = None;

extern "C" fn handle_signal(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    if signal == libc::SIGSEGV && unsafe { FAULT_RESOLVER.is_some_and(|resolve| resolve((*info).si_addr().cast())) } {
        return;
    }
    threads::wait_for_earlier_iterations();
    skip_exit_handlers();
    if signal != libc::SIGSEGV {
        output::flush_all();
        // The signal is blocked until this handler returns, and then has its default action.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    } else if stack::is_guard_address(unsafe { (*info).si_addr() } as usize) {
        fail(&[b"error: stack overflow (TERRACE_STACK_MB sets the stack's size)"]);
    } else {
        fail(&[b"internal error: the program made an invalid memory access"]);
    }
}

/// Runs `body` with the handlers installed.
pub unsafe fn run_with_handlers(body: impl FnOnce()) {
    unsafe {
        let mut action: libc::sigaction = zeroed();
        action.sa_sigaction = handle_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        let mut previous: [libc::sigaction; SIGNALS.len()] = zeroed();
        SIGNALS
            .iter()
            .zip(&mut previous)
            .for_each(|(&signal, previous)| _ = libc::sigaction(signal, &action, previous));
        body();
        SIGNALS.iter().zip(&previous).for_each(|(&signal, previous)| _ = libc::sigaction(signal, previous, null_mut()));
    }
}
