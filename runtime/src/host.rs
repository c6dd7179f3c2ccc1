//! What a C or Rust host can call and replace. `analysis/src/c_abi/runtime.h` declares all of it.

use crate::Text;
use crate::abi::Str;
use crate::heap::{self, terrace_buffer_inc, terrace_use_allocator};
use crate::trap::fail;

pub type Handler = Option<unsafe extern "C" fn(bytes: *const u8, len: usize)>;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Host {
    allocate: Option<heap::Malloc>,
    reallocate: Option<heap::Realloc>,
    deallocate: Option<heap::Free>,
    pub crash: Handler,
    pub dbg: Handler,
    pub expect_failed: Handler,
    pub write: Handler,
}

// SAFETY: a null function pointer is `None`.
static mut HOST: Host = unsafe { core::mem::zeroed() };

/// Passes `bytes` to one of the host's handlers, and returns whether the host has set it.
#[inline]
pub fn call_handler(handler: impl FnOnce(Host) -> Handler, bytes: &[u8]) -> bool {
    unsafe { handler(HOST).map(|handle| handle(bytes.as_ptr(), bytes.len())).is_some() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_set_host(host: &Host) {
    unsafe {
        HOST = *host;
        match (host.allocate, host.reallocate, host.deallocate) {
            (Some(allocate), Some(reallocate), Some(deallocate)) => {
                terrace_use_allocator(allocate, reallocate, deallocate)
            }
            (None, None, None) => terrace_use_allocator(libc::malloc, libc::realloc, libc::free),
            _ => fail(&[b"error: a host must supply all three of allocate, reallocate and deallocate, or none"]),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_of(bytes: *const u8, len: usize) -> Str {
    unsafe {
        // C may give a null pointer for no bytes.
        let bytes = if len == 0 { &[] } else { core::slice::from_raw_parts(bytes, len) };
        match core::str::from_utf8(bytes) {
            Ok(_) => Str::copy_of(bytes),
            Err(_) => Str::copy_of(Text::from_utf8_lossy(bytes).as_bytes()),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_bytes(text: &Str) -> *const u8 {
    unsafe { text.bytes().as_ptr() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_len(text: &Str) -> usize {
    unsafe { text.bytes().len() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_share(text: &Str) -> Str {
    unsafe {
        if text.small_len().is_none() {
            terrace_buffer_inc(text.list.header);
        }
    }
    *text
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_str_release(text: Str) {
    unsafe {
        if text.small_len().is_none() {
            text.list.release(1, None);
        }
    }
}
