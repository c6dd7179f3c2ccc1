//! Buffered standard output, and messages on standard error that keep their order with it.
//!
//! Generated code empties the buffer whenever control passes to C. Whatever C's `stdout` holds is therefore older than
//! the buffer's contents, and is flushed first.

use core::ffi::c_int;
use core::sync::atomic::{AtomicBool, Ordering};

use crate::abi::Str;
use crate::host::call_handler;
use crate::trap::{self, DBG_PREFIX, EXPECT_PREFIX};

const CAPACITY: usize = 1 << 16;

static mut BUFFER: [u8; CAPACITY] = [0; CAPACITY];
/// `BUFFER[WRITTEN..FILLED]` is pending. That stays true throughout a flush, which a stack overflow may interrupt.
static mut WRITTEN_LENGTH: usize = 0;
static mut FILLED_LENGTH: usize = 0;
/// Whether standard output is a terminal; asked at the first write.
static mut IS_TERMINAL: Option<bool> = None;
/// Only a whole program has an end at which to flush.
pub static mut IS_BUFFERED: bool = false;
pub static EXPECT_FAILED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    #[link_name = "stdout"]
    static mut C_STDOUT: *mut libc::FILE;
}

fn get_errno() -> c_int {
    unsafe { *libc::__errno_location() }
}

/// Writes `bytes[*offset..]`, advancing `*offset` after each system call. Returns `errno` on failure.
unsafe fn write_all(descriptor: c_int, bytes: &[u8], offset: *mut usize) -> Result<(), c_int> {
    unsafe {
        while let Some(rest @ [_, ..]) = bytes.get(*offset..) {
            match usize::try_from(libc::write(descriptor, rest.as_ptr().cast(), rest.len())) {
                Ok(length) => offset.write_volatile(*offset + length),
                Err(_) => match get_errno() {
                    libc::EINTR => {}
                    // Only an access of the program's own fetches bytes that are on a GPU.
                    libc::EFAULT => rest.iter().for_each(|byte| _ = core::ptr::read_volatile(byte)),
                    libc::EAGAIN => {
                        libc::poll(&mut libc::pollfd { fd: descriptor, events: libc::POLLOUT, revents: 0 }, 1, -1);
                    }
                    errno => return Err(errno),
                },
            }
        }
    }
    Ok(())
}

#[cold]
fn fail_to_write(errno: c_int) -> ! {
    unsafe {
        if IS_BUFFERED {
            (WRITTEN_LENGTH, FILLED_LENGTH) = (0, 0);
        }
    }
    let reason = unsafe { core::ffi::CStr::from_ptr(libc::strerror(errno)) };
    let message = [b"error: cannot write to standard output: ", reason.to_bytes()];
    if errno != libc::EPIPE {
        trap::fail(&message);
    }
    // Without a handler, the status is the one that a shell reports for a program ended by a closed pipe.
    trap::exit_process(if trap::call_crash_handler_with_segments(&message) { 1 } else { 128 + libc::SIGPIPE })
}

unsafe fn write_stdout(bytes: &[u8], offset: *mut usize) {
    flush_c_stdout();
    unsafe { write_all(libc::STDOUT_FILENO, bytes, offset) }.unwrap_or_else(|errno| fail_to_write(errno));
}

/// In a library, the stream and its errors belong to the host.
fn flush_c_stdout() {
    if unsafe { libc::fflush(C_STDOUT) != 0 && IS_BUFFERED } {
        fail_to_write(get_errno());
    }
}

/// Empties the buffer.
#[unsafe(no_mangle)]
pub extern "C" fn terrace_flush() {
    unsafe {
        if FILLED_LENGTH != 0 {
            write_stdout(
                core::slice::from_raw_parts((&raw const BUFFER).cast(), FILLED_LENGTH),
                &raw mut WRITTEN_LENGTH,
            );
            (WRITTEN_LENGTH, FILLED_LENGTH) = (0, 0);
        }
    }
}

/// Empties the buffer and C's `stdout`.
pub extern "C" fn flush_all() {
    terrace_flush();
    flush_c_stdout();
}

/// Writes one line to standard error, after all earlier output.
pub fn report(segments: &[&[u8]]) {
    flush_all();
    // A line that fits is written in one system call, so that lines from several threads do not interleave.
    let (mut bytes, mut line) = (segments.iter().copied().flatten().chain(b"\n"), [0; 1024]);
    while let length @ 1.. = line.iter_mut().zip(&mut bytes).map(|(to, from)| *to = *from).count() {
        // There is nowhere left to report a failure.
        _ = unsafe { write_all(libc::STDERR_FILENO, line.get(..length).unwrap_or_default(), &mut 0) };
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_write(text: *const Str) {
    unsafe {
        let bytes = (*text).bytes();
        if !IS_BUFFERED {
            if !call_handler(|host| host.write, bytes) {
                write_stdout(bytes, &mut 0);
            }
            return;
        }
        if bytes.len() > CAPACITY - FILLED_LENGTH {
            terrace_flush();
            if bytes.len() > CAPACITY {
                return write_stdout(bytes, &mut 0);
            }
        }
        (&raw mut BUFFER).cast::<u8>().add(FILLED_LENGTH).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        FILLED_LENGTH += bytes.len();
        let is_terminal = IS_TERMINAL.unwrap_or_else(|| libc::isatty(libc::STDOUT_FILENO) == 1);
        IS_TERMINAL = Some(is_terminal);
        if is_terminal && bytes.contains(&b'\n') {
            terrace_flush();
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_dbg(text: *const Str) {
    let text = unsafe { (*text).bytes() };
    terrace_flush();
    if !call_handler(|host| host.dbg, text) {
        report(&[DBG_PREFIX.as_bytes(), text]);
    }
}

/// Reports a failed `expect`. The program goes on, and ends with status 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_expect_failed(text: *const Str) {
    unsafe {
        EXPECT_FAILED.store(true, Ordering::Relaxed);
        terrace_flush();
        if !call_handler(|host| host.expect_failed, (*text).bytes()) {
            report(&[EXPECT_PREFIX.as_bytes(), (*text).bytes()]);
        }
    }
}
