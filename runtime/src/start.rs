//! From the process's `main` to the program's, and back.

use core::ffi::{CStr, c_char, c_int};
use core::sync::atomic::Ordering;

use crate::abi::{FLAG_CHECK_LEAKS, FLAG_COUNTING, FLAG_POOL, List, POOL_MAX_ROUNDED_SIZE, Str};
use crate::{Text, heap, leaks, output, signals, stack, statistics, threads};

/// Takes ownership of the list of arguments and returns the exit status.
pub type Program = unsafe extern "C" fn(arguments: *mut List) -> i32;

/// What to run on the new stack: the switch passes no arguments.
static mut PENDING: Option<(Program, List)> = None;
static mut STATUS: i32 = 0;

extern "C" fn run_pending() {
    unsafe {
        if let Some((program, mut arguments)) = (&raw mut PENDING).replace(None) {
            STATUS = program(&mut arguments);
        }
    }
}

unsafe fn convert_arguments(argc: c_int, argv: *const *const c_char) -> List {
    let Ok(len @ 1..) = usize::try_from(argc - 1) else { return List::empty() };
    unsafe {
        let list = List::allocate(len, len, size_of::<Str>());
        for index in 0..len {
            let text = Text::from_utf8_lossy(CStr::from_ptr(*argv.add(index + 1)).to_bytes());
            list.data.cast::<Str>().add(index).write(Str::copy_of(text.as_bytes()));
        }
        list
    }
}

/// Runs a program and returns its exit status. A crash ends the process instead.
///
/// # Safety
/// `argv` must hold `argc` C strings, the first being the program's name. Call this once in a process.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_start(argc: c_int, argv: *const *const c_char, program: Program, flags: u64) -> i32 {
    unsafe {
        if flags & FLAG_POOL != 0 {
            heap::use_pool();
        }
        statistics::IS_ENABLED = flags & (FLAG_COUNTING | FLAG_CHECK_LEAKS) != 0;
        if flags == FLAG_POOL | FLAG_CHECK_LEAKS {
            statistics::MAX_UNTRACKED_SIZE = POOL_MAX_ROUNDED_SIZE;
        }
        output::IS_BUFFERED = true;
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::pthread_atfork(Some(output::flush_all), None, Some(threads::reset_after_fork));
        PENDING = Some((program, convert_arguments(argc, argv)));
        signals::run_with_handlers(|| stack::run_on_new_stack(run_pending));
        threads::join_workers();
        output::flush_all();
        if flags & FLAG_CHECK_LEAKS != 0 {
            leaks::check_leaks();
        }
        if output::EXPECT_FAILED.load(Ordering::Relaxed) { 1 } else { STATUS }
    }
}
