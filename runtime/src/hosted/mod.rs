//! The runtime of an app on a Roc platform. It calls only the host and the C memory functions, and has no initialiser.
//!
//! `exit`, `heap` and `thread_local` replace the modules of those names.

pub mod exit;
pub mod heap;
mod output;
mod roc_values;
pub mod sharing;
mod statistics_log;
mod system_call;
pub mod thread_local;
mod worklist;

use core::ffi::{c_int, c_void};
// Only the other builds of this crate need it.
use libc as _;

// Every host defines these.
unsafe extern "C" {
    fn roc_alloc(length: usize, alignment: usize) -> *mut u8;
    fn roc_realloc(base: *mut u8, new_length: usize, alignment: usize) -> *mut u8;
    fn roc_dealloc(base: *mut u8, alignment: usize);
    fn roc_dbg(utf8: *const u8, length: usize);
    fn roc_expect_failed(utf8: *const u8, length: usize);
    fn roc_crashed(utf8: *const u8, length: usize);
}

unsafe extern "C" {
    fn memcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int;
}

/// LLVM calls this for a comparison for equality, and a host without a C library may not have it.
#[cfg(target_os = "linux")]
#[unsafe(no_mangle)]
unsafe extern "C" fn bcmp(left: *const c_void, right: *const c_void, length: usize) -> c_int {
    unsafe { memcmp(left, right, length) }
}

/// The `sha2` crate asks this for the processor's features, and so learns of none.
#[cfg(target_arch = "aarch64")]
#[unsafe(no_mangle)]
extern "C" fn getauxval(_: u64) -> u64 {
    0
}
