//! The arena: a stack of the pool's pages that generated code bumps a pointer through, and frees by moving it back.

use core::ptr::null_mut;

use crate::abi::Region;
use crate::pool::{
    USABLE_BYTES, acquire_page, get_page_number, get_page_record, get_page_start, iterate_pages, release_page,
};

#[unsafe(export_name = "terrace_region")]
pub static mut ARENA: Region = Region { at: null_mut(), end: null_mut() };

/// Starts a new page, and returns its first byte.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_region_grow() -> *mut u8 {
    unsafe {
        let number = acquire_page();
        (*get_page_record(number)).next = get_page_number(ARENA.end);
        ARENA.end = get_page_start(number).add(USABLE_BYTES);
        get_page_start(number)
    }
}

/// Moves back to `mark`, in an earlier page, and lets the pool have the later ones. From before the first page, it
/// moves to the start of that page.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_region_unwind(mark: *mut u8) {
    unsafe {
        let mut number = get_page_number(ARENA.end);
        while number != get_page_number(mark) && (*get_page_record(number)).next != 0 {
            let earlier = (*get_page_record(number)).next;
            release_page(number);
            number = earlier;
        }
        let start = get_page_start(number);
        ARENA = Region { at: if mark.is_null() { start } else { mark }, end: start.add(USABLE_BYTES) };
    }
}

/// The number of pages that the arena holds, and the bytes allocated in them.
pub(crate) unsafe fn measure_usage() -> (usize, usize) {
    unsafe {
        let page_count = iterate_pages(get_page_number(ARENA.end)).count();
        (page_count, page_count * USABLE_BYTES - (ARENA.end as usize - ARENA.at as usize))
    }
}
