//! The out-of-line reference count operations of cells, and the relocation of static data.

use crate::trap::terrace_count_overflow;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_cell_inc(refcount: *mut u32) {
    unsafe { *refcount = (*refcount).checked_add(1).unwrap_or_else(|| terrace_count_overflow()) }
}

/// Releases a reference. If it is the last, leaves the reference count unchanged and returns true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_cell_dec(refcount: *mut u32) -> bool {
    unsafe {
        let is_last = *refcount == 1;
        if !is_last {
            *refcount -= 1;
        }
        is_last
    }
}

/// Turns the `n` words at `offsets` of a module's static data from offsets into addresses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_relocate(base: *mut u8, offsets: *const u32, n: usize) {
    for index in 0..n {
        unsafe { *base.add(*offsets.add(index) as usize).cast::<usize>() += base as usize }
    }
}
