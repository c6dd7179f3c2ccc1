//! The kinds of fatal error.

use crate::abi::Str;
pub(crate) use crate::exit::*;

/// What precedes a crash's message, which ends with a newline.
pub const CRASH_HEADING: &str = "Roc application crashed with this message:\n\n\t";
pub const DBG_PREFIX: &str = "[dbg] ";
pub const EXPECT_PREFIX: &str = "Expect failed: ";

/// The crashes with fixed messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(usize)]
pub enum Trap {
    Overflow,
    DivisionByZero,
    OutOfBounds,
    NoMatch,
}

impl Trap {
    pub const ALL: [Trap; 4] = [Trap::Overflow, Trap::DivisionByZero, Trap::OutOfBounds, Trap::NoMatch];

    /// The argument of `terrace_fault`.
    pub const fn code(self) -> u64 {
        self as u64
    }

    pub const fn message(self) -> &'static str {
        match self {
            Trap::Overflow => "Arithmetic overflowed",
            Trap::DivisionByZero => "Division by zero",
            Trap::OutOfBounds => "Index out of bounds",
            Trap::NoMatch => "No pattern matched the value",
        }
    }
}

/// Joins a message on the stack, because the heap may be exhausted. One that does not fit in `buffer` is truncated.
pub(crate) fn join_segments<'a>(segments: &[&[u8]], buffer: &'a mut [u8; 512]) -> &'a [u8] {
    let length = buffer.iter_mut().zip(segments.iter().copied().flatten()).map(|(to, from)| *to = *from).count();
    buffer.get(..length).unwrap_or_default()
}

#[cold]
pub(crate) fn out_of_memory() -> ! {
    fail(&[b"error: out of memory"])
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_crash(message: *const Str) -> ! {
    crash(unsafe { (*message).bytes() })
}

#[unsafe(no_mangle)]
#[cold]
pub extern "C" fn terrace_fault(trap: Trap) -> ! {
    crash(trap.message().as_bytes())
}

#[unsafe(no_mangle)]
#[cold]
pub extern "C" fn terrace_count_overflow() -> ! {
    fail(&[b"error: too many references to one value"])
}

/// Reports that the global `name` was read while its own value was being computed.
#[unsafe(no_mangle)]
#[cold]
pub unsafe extern "C" fn terrace_global_cycle(name: *const u8, len: usize) -> ! {
    fail(&[b"error: the value of @", unsafe { core::slice::from_raw_parts(name, len) }, b" needs itself"])
}

#[cfg(all(feature = "standalone", not(test)))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // Formatting the details would add `core::fmt` to every executable.
    fail(&[b"internal error: a panic in Terrace's runtime"])
}
