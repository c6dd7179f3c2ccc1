//! The allocator of programs with GPU loops. Large buffers are mirrored, so they stay on the device between launches.

use core::ffi::c_void;
use core::sync::atomic::{AtomicBool, Ordering};

use super::get_driver;
use super::mirror::Mirror;
use crate::abi::HEADER_SIZE;
use crate::heap::{self, Free, Malloc, Realloc};
use crate::{signals, stack};

/// Smaller buffers are copied for each launch. It also divides the size of every mirror.
const MIN_MIRRORED_BYTES: usize = 256 << 10;
const MAX_BLOCK_COUNT: usize = 256;
/// Allocating takes far longer than a launch, so this many free blocks are kept.
const MAX_FREE_BLOCK_COUNT: usize = 8;
/// The driver does not state how much stack a copy needs.
const DRIVER_STACK_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Block {
    mirror: Mirror,
    is_free: bool,
}

static mut BLOCKS: [Block; MAX_BLOCK_COUNT] = [Block { mirror: Mirror::EMPTY, is_free: false }; MAX_BLOCK_COUNT];
static mut BLOCK_COUNT: usize = 0;
/// What serves the other allocations.
static mut HOST_ALLOCATOR: (Malloc, Realloc, Free) = (libc::malloc, libc::realloc, libc::free);

/// # Safety
/// Only the main thread may change a block, and only while no parallel loop runs. A call invalidates earlier results.
unsafe fn get_blocks() -> &'static mut [Block] {
    unsafe { core::slice::from_raw_parts_mut((&raw mut BLOCKS).cast(), BLOCK_COUNT) }
}

unsafe fn find_block(address: *const u8) -> Option<&'static mut Block> {
    let contains = |block: &&mut Block| address.addr().wrapping_sub(block.mirror.host.addr()) < block.mirror.size;
    unsafe { get_blocks() }.iter_mut().find(contains)
}

/// The mirror that has the host's `address`.
pub unsafe fn find_mirror(address: *const u8) -> Option<&'static mut Mirror> {
    unsafe { find_block(address) }.map(|block| &mut block.mirror)
}

unsafe fn destroy_free_blocks() {
    unsafe {
        while let Some(index) = get_blocks().iter().position(|block| block.is_free) {
            get_blocks()[index].mirror.destroy();
            get_blocks().swap(index, BLOCK_COUNT - 1);
            BLOCK_COUNT -= 1;
        }
    }
}

/// A mirror of at least `size` bytes, if there is a GPU and room in the host's memory.
pub unsafe fn allocate_mirror(size: usize) -> Option<&'static mut Mirror> {
    unsafe {
        let size = get_driver().and(size.max(1).checked_next_multiple_of(MIN_MIRRORED_BYTES))?;
        let fits = |block: &&mut Block| block.is_free && (size..=size.saturating_mul(2)).contains(&block.mirror.size);
        if let Some(block) = get_blocks().iter_mut().find(fits) {
            block.is_free = false;
            return Some(&mut block.mirror);
        }
        if get_blocks().iter().filter(|block| block.is_free).count() >= MAX_FREE_BLOCK_COUNT {
            destroy_free_blocks();
        }
        let mirror = (BLOCK_COUNT < MAX_BLOCK_COUNT).then(|| Mirror::new(size))??;
        BLOCK_COUNT += 1;
        let block = get_blocks().last_mut()?;
        *block = Block { mirror, is_free: false };
        Some(&mut block.mirror)
    }
}

/// Frees the mirror that has the host's `address`, and returns whether there is one.
pub unsafe fn free_mirror(address: *const u8) -> bool {
    let Some(block) = (unsafe { find_block(address) }) else { return false };
    block.is_free = true;
    unsafe { block.mirror.discard_contents() };
    true
}

/// The host keeps changing a buffer's header, so that is outside the mirror.
unsafe extern "C" fn allocate_buffer(size: usize) -> *mut c_void {
    unsafe {
        let mirror = if size >= MIN_MIRRORED_BYTES { allocate_mirror(size - HEADER_SIZE) } else { None };
        mirror.map_or_else(|| (HOST_ALLOCATOR.0)(size), |mirror| mirror.host.sub(HEADER_SIZE).cast())
    }
}

fn skip_header(buffer: *mut c_void) -> *const u8 {
    buffer.wrapping_byte_add(HEADER_SIZE).cast()
}

/// A buffer stays in the kind of memory that it started in.
unsafe extern "C" fn resize_buffer(buffer: *mut c_void, size: usize) -> *mut c_void {
    unsafe {
        let Some(old_size) = find_mirror(skip_header(buffer)).map(|mirror| HEADER_SIZE + mirror.size) else {
            return (HOST_ALLOCATOR.1)(buffer, size);
        };
        if size <= old_size {
            return buffer;
        }
        let moved = allocate_buffer(size);
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(buffer, old_size);
            free_buffer(buffer);
        }
        moved
    }
}

unsafe extern "C" fn free_buffer(buffer: *mut c_void) {
    unsafe {
        if !free_mirror(skip_header(buffer)) {
            (HOST_ALLOCATOR.2)(buffer);
        }
    }
}

/// Any thread's handler for `SIGSEGV` calls this. It may call the driver, which is never given a protected address.
unsafe fn resolve_fault(address: *const u8) -> bool {
    static IS_LOCKED: AtomicBool = AtomicBool::new(false);
    while IS_LOCKED.swap(true, Ordering::Acquire) {
        core::hint::spin_loop();
    }
    let block = unsafe { find_block(address) }.filter(|block| !block.is_free);
    let is_resolved = block.map(|block| unsafe { block.mirror.resolve_fault(address) }).is_some();
    IS_LOCKED.store(false, Ordering::Release);
    is_resolved
}

/// Has large buffers mirrored, if there is a GPU. Call it before `terrace_start`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_mirror_buffers() {
    unsafe {
        HOST_ALLOCATOR = heap::get_allocator();
        heap::terrace_use_allocator(allocate_buffer, resize_buffer, free_buffer);
        signals::FAULT_RESOLVER = Some(resolve_fault);
        stack::HANDLER_STACK_BYTES = DRIVER_STACK_BYTES;
    }
}
