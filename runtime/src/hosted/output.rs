//! `dbg` and failed `expect`s, which the host reports.

use crate::abi::Str;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_dbg(text: &Str) {
    unsafe { super::roc_dbg(text.bytes().as_ptr(), text.bytes().len()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_expect_failed(text: &Str) {
    unsafe { super::roc_expect_failed(text.bytes().as_ptr(), text.bytes().len()) }
}
