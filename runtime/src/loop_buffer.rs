//! The buffers of `array.scratch`. They hold only numbers and never outlast a loop, so they are in no statistic.

use core::ptr::null_mut;

use crate::abi::{HEADER_COUNT, HEADER_SIZE, LOOP_BUFFER_DATA, STATIC_COUNT};
use crate::heap::{free_scratch, reallocate_scratch};

/// Where a header holds the address of its block, within which it is aligned.
const BLOCK_OFFSET: usize = HEADER_SIZE;
const _: () = assert!(BLOCK_OFFSET + 8 <= LOOP_BUFFER_DATA);

/// Returns the header of a buffer for `length` items. Like a literal's, it is never unique. Any thread may call this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_loop_buffer_allocate(length: usize, stride: usize) -> *mut u8 {
    if length == 0 {
        return (&raw mut crate::list::EMPTY).cast();
    }
    // The block has room to align a header, and then for that and the items.
    unsafe {
        let block = reallocate_scratch(null_mut(), length.saturating_mul(stride).saturating_add(2 * LOOP_BUFFER_DATA));
        let header = block.map_addr(|address| address.next_multiple_of(LOOP_BUFFER_DATA));
        header.write_bytes(0, HEADER_SIZE);
        header.add(HEADER_COUNT).cast::<u64>().write(STATIC_COUNT);
        header.add(BLOCK_OFFSET).cast::<*mut u8>().write(block);
        header
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_loop_buffer_free(header: *mut u8) {
    if header != (&raw mut crate::list::EMPTY).cast() {
        unsafe { free_scratch(header.add(BLOCK_OFFSET).cast::<*mut u8>().read()) }
    }
}
