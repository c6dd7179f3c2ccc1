//! Allocation through the allocator chosen at start, and the out-of-line reference count operations of buffers.

use core::ffi::{c_int, c_void};
use core::ptr;
use core::sync::atomic::AtomicU64;

use crate::abi::{Header, POOL_MAX_ROUNDED_SIZE, THREAD_SHARED};
use crate::library::{terrace_shared_buffer_dec, terrace_shared_buffer_inc};
use crate::pool;
use crate::statistics::{Event, record_event};
use crate::trap::out_of_memory;

pub const HUGE_PAGE_BYTES: usize = 2 << 20;
/// A buffer that grows to this size gets a mapping of its own.
const MIN_REMAPPED_BYTES: usize = 16 << 20;

/// Sizes up to this come from the pool: 0 when the allocator is `malloc`.
static mut MAX_POOLED_SIZE: usize = 0;

pub type Malloc = unsafe extern "C" fn(usize) -> *mut c_void;
pub type Realloc = unsafe extern "C" fn(*mut c_void, usize) -> *mut c_void;
pub type Free = unsafe extern "C" fn(*mut c_void);

static mut MALLOC: Malloc = libc::malloc;
static mut REALLOC: Realloc = libc::realloc;
static mut FREE: Free = libc::free;

/// Takes cells and buffers from another allocator than the C library's. Call it before `terrace_start`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_use_allocator(malloc: Malloc, realloc: Realloc, free: Free) {
    unsafe { (MALLOC, REALLOC, FREE) = (malloc, realloc, free) }
}

pub unsafe fn get_allocator() -> (Malloc, Realloc, Free) {
    unsafe { (MALLOC, REALLOC, FREE) }
}

unsafe fn uses_c_allocator() -> bool {
    unsafe { ptr::fn_addr_eq(MALLOC, libc::malloc as Malloc) }
}

/// Serves small blocks from the pool, and tunes `malloc` for the large ones.
pub unsafe fn use_pool() {
    unsafe {
        MAX_POOLED_SIZE = POOL_MAX_ROUNDED_SIZE;
        // Left alone, glibc returns a large block to the kernel, and the next one faults every page in again.
        #[cfg(target_env = "gnu")]
        {
            libc::mallopt(libc::M_MMAP_MAX, 0);
            libc::mallopt(libc::M_TRIM_THRESHOLD, c_int::MAX);
        }
    }
}

/// Reserves address space, which does not count towards `ulimit -d` before [`commit_pages`].
pub unsafe fn reserve_pages(bytes: usize, flags: c_int) -> Option<*mut u8> {
    let flags = flags | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    let mapped = unsafe { libc::mmap(ptr::null_mut(), bytes, libc::PROT_NONE, flags, -1, 0) };
    (mapped != libc::MAP_FAILED).then_some(mapped.cast())
}

/// Makes reserved pages usable, and returns whether that succeeded. They take memory when first touched.
pub unsafe fn commit_pages(start: *mut u8, bytes: usize) -> bool {
    unsafe { libc::mprotect(start.cast(), bytes, libc::PROT_READ | libc::PROT_WRITE) == 0 }
}

/// Checks a block from `malloc` or `realloc`, and asks for huge pages if it is large.
#[inline]
unsafe fn check_allocation(block: *mut c_void, size: usize) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    unsafe {
        if size >= HUGE_PAGE_BYTES && MAX_POOLED_SIZE != 0 {
            let into_page = block as usize % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            // Advising only part of a block's own mapping would split it, and `mremap` would then fail.
            let size = if uses_c_allocator() { libc::malloc_usable_size(block) } else { size };
            libc::madvise(block.wrapping_byte_sub(into_page), size + into_page, libc::MADV_HUGEPAGE);
        }
        if MAX_POOLED_SIZE != 0 {
            advise_growth(size);
        }
    }
    block.cast()
}

/// Once `malloc`'s heap has outgrown what the processor can map in small pages, grows it by huge pages.
/// The allocation of a block of `block_size` bytes may just have grown it.
#[inline]
unsafe fn advise_growth(block_size: usize) {
    #[cfg(target_env = "gnu")]
    unsafe {
        const STRIDE: usize = 8 * HUGE_PAGE_BYTES;
        /// Where the heap ended when it was first seen, or last advised.
        static mut ADVISED_END: usize = 0;
        let end = libc::sbrk(0) as usize;
        if ADVISED_END == 0 {
            ADVISED_END = end;
        } else if end > ADVISED_END + HUGE_PAGE_BYTES / 8 {
            let start = ADVISED_END - ADVISED_END % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(start as *mut c_void, end - start, libc::MADV_HUGEPAGE);
            // A stride that a limit rejects would end the program early.
            if crate::get_memory_limit() == usize::MAX {
                libc::mallopt(libc::M_TOP_PAD, STRIDE as c_int);
            }
            // The main thread would clear each page by writing the headers of such blocks, as it does for a table's rows.
            if block_size < HUGE_PAGE_BYTES && crate::threads::has_workers() {
                let first = start.max(end.saturating_sub(STRIDE)).next_multiple_of(HUGE_PAGE_BYTES);
                let page_count = end.saturating_sub(first) / HUGE_PAGE_BYTES;
                (page_count > 0)
                    .then(|| crate::threads::terrace_share(populate, first as *mut u8, page_count, 1, 1, 1));
            }
            ADVISED_END = end;
        }
    }
}

/// A parallel loop's task, which has the kernel map the huge pages `first..end` from `base`. Their contents stay.
#[cfg(target_env = "gnu")]
unsafe extern "C" fn populate(base: *mut u8, first: usize, end: usize, _: usize, _: usize) {
    let start = base.wrapping_add(first * HUGE_PAGE_BYTES);
    unsafe { libc::madvise(start.cast(), (end - first) * HUGE_PAGE_BYTES, libc::MADV_POPULATE_WRITE) };
}

#[inline]
unsafe fn allocate_block(size: usize) -> *mut u8 {
    unsafe {
        if size <= MAX_POOLED_SIZE {
            pool::allocate(pool::round_to_class(size))
        } else {
            check_allocation(MALLOC(size), size)
        }
    }
}

#[inline]
unsafe fn free_block(block: *mut u8, size: usize) {
    unsafe { if size <= MAX_POOLED_SIZE { pool::free(block, pool::round_to_class(size)) } else { FREE(block.cast()) } }
}

/// Allocates `size` bytes, a positive multiple of 8. Never returns null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_allocate(size: usize) -> *mut u8 {
    unsafe {
        record_event(Some(Event::Allocation), 0, size);
        allocate_block(size)
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_free(block: *mut u8, size: usize) {
    unsafe {
        record_event(Some(Event::Free), size, 0);
        free_block(block, size);
    }
}

/// Reallocates a large block, in a mapping of its own unless `malloc`'s heap has room. From then on it grows by
/// `mremap`, whereas in the heap each move would leave behind a resident hole that is too small for the next.
#[cold]
unsafe fn remap_block(block: *mut c_void, size: usize) -> *mut c_void {
    /// glibc's default.
    const MAX_MAPPING_COUNT: c_int = 65536;
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, MAX_MAPPING_COUNT);
        let moved = REALLOC(block, size);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        if (block..moved).contains(&libc::sbrk(0)) {
            // The block has left the heap, so the holes from its earlier growth go back to the system.
            libc::malloc_trim(0);
        }
        moved
    }
}

/// Changes a block's size, keeping its first `kept_bytes` bytes.
pub unsafe fn resize(block: *mut u8, old: usize, new: usize, kept_bytes: usize) -> *mut u8 {
    unsafe {
        record_event(None, old, new);
        if old.min(new) > MAX_POOLED_SIZE {
            if new >= MIN_REMAPPED_BYTES && MAX_POOLED_SIZE != 0 {
                return check_allocation(remap_block(block.cast(), new), new);
            }
            return check_allocation(REALLOC(block.cast(), new), new);
        }
        let moved = allocate_block(new);
        moved.copy_from_nonoverlapping(block, kept_bytes);
        free_block(block, old);
        moved
    }
}

/// Copies between blocks that do not overlap. A program that already has worker threads shares a long copy among them.
#[inline]
pub unsafe fn copy_bytes(source: *const u8, destination: *mut u8, byte_count: usize) {
    const MIN_SHARED_BYTES: usize = 512 << 10;
    const CHUNK_BYTES: usize = 16 << 10;
    unsafe extern "C" fn copy_range(blocks: *mut u8, _: usize, _: usize, start: usize, end: usize) {
        unsafe {
            let [source, destination] = blocks.cast::<[*mut u8; 2]>().read();
            destination.add(start).copy_from_nonoverlapping(source.add(start), end - start);
        }
    }
    unsafe {
        if byte_count < MIN_SHARED_BYTES || !crate::threads::has_workers() {
            return destination.copy_from_nonoverlapping(source, byte_count);
        }
        let mut blocks = [source.cast_mut(), destination];
        crate::threads::terrace_share(copy_range, blocks.as_mut_ptr().cast(), 1, byte_count, 1, CHUNK_BYTES);
    }
}

/// Allocates or resizes a block that is no part of the program's heap. Any thread may call this.
pub unsafe fn reallocate_scratch(block: *mut u8, size: usize) -> *mut u8 {
    let resized = unsafe { libc::realloc(block.cast(), size) };
    if resized.is_null() { out_of_memory() } else { resized.cast() }
}

pub unsafe fn free_scratch(block: *mut u8) {
    unsafe { libc::free(block.cast()) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_buffer_inc(header: *mut Header) {
    unsafe {
        match (*header).refcount {
            THREAD_SHARED.. => terrace_shared_buffer_inc(AtomicU64::from_ptr(&raw mut (*header).refcount)),
            refcount => (*header).refcount = refcount + 1,
        }
    }
}

/// Releases a reference. If it is the last, leaves the reference count unchanged and returns true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_buffer_dec(header: *mut Header) -> bool {
    unsafe {
        match (*header).refcount {
            1 => true,
            THREAD_SHARED.. => terrace_shared_buffer_dec(AtomicU64::from_ptr(&raw mut (*header).refcount)),
            refcount => {
                (*header).refcount = refcount - 1;
                false
            }
        }
    }
}
