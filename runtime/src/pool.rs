//! The allocator of small blocks: one size per 64 KiB page, one free list per page.
//!
//! Generated code inlines [`allocate`] and [`free`]. A page is in one of four states: *current* for its size, when its
//! free blocks are on the class and its record counts all as in use; *full*, on no list; *partial*, on its
//! class's list; or *free*, empty and of no size.

use core::ptr::null_mut;

use crate::abi::{
    CHUNK_BYTES, Class, PAGE_BYTES, PAGE_SHIFT, PAGES_PER_CHUNK, POOL_MAX_ROUNDED_SIZE, POOL_MAX_SIZE, Page,
};
use crate::heap::{commit_pages, reserve_pages};
use crate::limits::get_limit;
use crate::trap::out_of_memory;

/// Leaving a cache line unused keeps the pages' blocks from competing for the same cache sets.
pub(crate) const USABLE_BYTES: usize = PAGE_BYTES - 64;

/// A sweep that passes over this many pages in use delays the next sweep by one page, so sweeps take linear time.
const SWEEP_CREDIT: usize = 64;

const TABLE_LENGTH: usize = POOL_MAX_ROUNDED_SIZE / 8 + 1;

#[unsafe(export_name = "terrace_classes")]
pub static mut CLASSES: [Class; TABLE_LENGTH] =
    [const { Class { free: null_mut(), at: null_mut(), end: null_mut(), current: 0, first_partial_page: 0 } };
        TABLE_LENGTH];

/// The first free page, or 0.
static mut FIRST_FREE_PAGE: u32 = 0;
/// The next page that has never been used; a multiple of `PAGES_PER_CHUNK` when there is none.
static mut NEXT_UNUSED_PAGE: u32 = 0;
/// The first page of the last chunk that has not been committed.
static mut FIRST_UNCOMMITTED_PAGE: u32 = 0;
/// How many pages have ever been used.
static mut PAGE_COUNT: usize = 0;
static mut PAGES_UNTIL_SWEEP: usize = 0;

/// The size of the blocks that hold `size` bytes. Above [`POOL_MAX_SIZE`] there are eight for each doubling.
#[inline]
pub(crate) fn round_to_class(size: usize) -> usize {
    if size <= POOL_MAX_SIZE { size } else { ((size - 1) | ((1 << (size.ilog2() - 3)) - 1)) + 1 }
}

fn iterate_class_sizes() -> impl Iterator<Item = usize> {
    core::iter::successors(Some(8), |&size| (size < POOL_MAX_ROUNDED_SIZE).then(|| round_to_class(size + 8)))
}

#[inline]
unsafe fn get_size_class(size: usize) -> *mut Class {
    unsafe { (&raw mut CLASSES).cast::<Class>().add(size / 8) }
}

#[inline]
pub(crate) fn get_page_number(block: *mut u8) -> u32 {
    (block as usize >> PAGE_SHIFT) as u32
}

#[inline]
pub(crate) fn get_page_start(number: u32) -> *mut u8 {
    ((number as usize) << PAGE_SHIFT) as *mut u8
}

#[inline]
pub(crate) fn get_page_record(number: u32) -> *mut Page {
    let index = number % PAGES_PER_CHUNK as u32;
    get_page_start(number - index).cast::<Page>().wrapping_add(index as usize)
}

#[inline]
unsafe fn get_next_link(block: *mut u8) -> *mut *mut u8 {
    block.cast()
}

#[inline]
pub unsafe fn allocate(size: usize) -> *mut u8 {
    unsafe {
        let class = get_size_class(size);
        let (free, at) = ((*class).free, (*class).at);
        if !free.is_null() {
            (*class).free = *get_next_link(free);
            free
        } else if at != (*class).end {
            (*class).at = at.add(size);
            at
        } else {
            terrace_pool_refill(size)
        }
    }
}

#[inline]
pub unsafe fn free(block: *mut u8, size: usize) {
    unsafe {
        let class = get_size_class(size);
        if block as usize >> PAGE_SHIFT == (*class).current {
            *get_next_link(block) = (*class).free;
            (*class).free = block;
            return;
        }
        let page = get_page_record(get_page_number(block));
        let first = (*page).free;
        *get_next_link(block) = first;
        (*page).free = block;
        (*page).used_count -= 1;
        if first.is_null() {
            terrace_pool_offer(block, size);
        }
    }
}

/// Marks the page of `block` as partial: it was full, and `block` has just been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_pool_offer(block: *mut u8, size: usize) {
    unsafe {
        let (class, number) = (get_size_class(size), get_page_number(block));
        (*get_page_record(number)).next = (*class).first_partial_page;
        (*class).first_partial_page = number;
    }
}

/// Replaces the current page of `size`, which is full, and allocates from the new one.
#[unsafe(no_mangle)]
#[inline(never)]
pub unsafe extern "C" fn terrace_pool_refill(size: usize) -> *mut u8 {
    unsafe {
        let class = get_size_class(size);
        let number = pop_page(&raw mut (*class).first_partial_page).unwrap_or_else(|| acquire_page());
        let block_count = USABLE_BYTES as u32 / size as u32;
        let Page { free, used_count, .. } =
            get_page_record(number).replace(Page { free: null_mut(), used_count: block_count, next: 0 });
        (*class).current = number as usize;
        if used_count != 0 {
            (*class).free = *get_next_link(free);
            return free;
        }
        // Bumping allocates blocks in address order, whatever order they were freed in.
        let start = get_page_start(number);
        (*class).at = start.add(size);
        (*class).end = start.add(block_count as usize * size);
        start
    }
}

#[inline]
unsafe fn pop_page(list: *mut u32) -> Option<u32> {
    unsafe {
        let number = *list;
        (number != 0).then(|| {
            *list = (*get_page_record(number)).next;
            number
        })
    }
}

#[cold]
pub(crate) unsafe fn acquire_page() -> u32 {
    unsafe {
        if FIRST_FREE_PAGE == 0 {
            match PAGES_UNTIL_SWEEP {
                0 => sweep_pages(),
                _ => PAGES_UNTIL_SWEEP -= 1,
            }
        }
        pop_page(&raw mut FIRST_FREE_PAGE).unwrap_or_else(|| {
            if (NEXT_UNUSED_PAGE as usize).is_multiple_of(PAGES_PER_CHUNK) {
                // The first page holds the records.
                FIRST_UNCOMMITTED_PAGE = get_page_number(reserve_chunk());
                NEXT_UNUSED_PAGE = FIRST_UNCOMMITTED_PAGE + 1;
            }
            while NEXT_UNUSED_PAGE >= FIRST_UNCOMMITTED_PAGE {
                commit_more_pages();
            }
            PAGE_COUNT += 1;
            NEXT_UNUSED_PAGE += 1;
            NEXT_UNUSED_PAGE - 1
        })
    }
}

/// Makes a page that has no blocks in use available to every size.
pub(crate) unsafe fn release_page(number: u32) {
    unsafe {
        (*get_page_record(number)).next = FIRST_FREE_PAGE;
        FIRST_FREE_PAGE = number;
    }
}

/// Makes every empty partial page free.
unsafe fn sweep_pages() {
    unsafe {
        let mut used_page_count = 0;
        for size in iterate_class_sizes() {
            let mut list = &raw mut (*get_size_class(size)).first_partial_page;
            while *list != 0 {
                let (number, page) = (*list, get_page_record(*list));
                if (*page).used_count == 0 {
                    *list = (*page).next;
                    release_page(number);
                } else {
                    list = &raw mut (*page).next;
                    used_page_count += 1;
                }
            }
        }
        PAGES_UNTIL_SWEEP = used_page_count / SWEEP_CREDIT;
    }
}

/// Commits the whole chunk or, under a small `ulimit -d`, a fraction of it.
unsafe fn commit_more_pages() {
    unsafe {
        let page_count = 1 << (get_limit(libc::RLIMIT_DATA) / 32 / PAGE_BYTES).clamp(1, PAGES_PER_CHUNK).ilog2();
        let page_count = usize::min(page_count, PAGES_PER_CHUNK - FIRST_UNCOMMITTED_PAGE as usize % PAGES_PER_CHUNK);
        if !commit_pages(get_page_start(FIRST_UNCOMMITTED_PAGE), page_count * PAGE_BYTES) {
            out_of_memory();
        }
        FIRST_UNCOMMITTED_PAGE += page_count as u32;
    }
}

/// The pages of the list that starts at page `first`. It stops early if the list has a cycle.
pub(crate) unsafe fn iterate_pages(first: u32) -> impl Iterator<Item = u32> {
    let get_next = |&number: &u32| Some(unsafe { (*get_page_record(number)).next }).filter(|&next| next != 0);
    core::iter::successors(Some(first).filter(|&first| first != 0), get_next).take(unsafe { PAGE_COUNT } + 1)
}

/// The bytes of the blocks in use, or `None` if the free lists contradict the page records.
pub(crate) unsafe fn count_live_bytes(arena_page_count: usize) -> Option<usize> {
    unsafe {
        let (mut live_bytes, mut listed_page_count) = (0, arena_page_count + iterate_pages(FIRST_FREE_PAGE).count());
        for size in iterate_class_sizes() {
            let (class, capacity) = (&*get_size_class(size), USABLE_BYTES / size);
            let count_used_blocks = |free: *mut u8| {
                let blocks =
                    core::iter::successors(Some(free), |&block| (!block.is_null()).then(|| *get_next_link(block)));
                capacity.checked_sub(blocks.take(capacity + 2).count() - 1)
            };
            if class.current != 0 {
                listed_page_count += 1;
                let untouched_bytes = class.end as usize - class.at as usize;
                live_bytes += (count_used_blocks(class.free)? * size).checked_sub(untouched_bytes)?;
            }
            for page in iterate_pages(class.first_partial_page).map(|number| &*get_page_record(number)) {
                listed_page_count += 1;
                live_bytes += count_used_blocks(page.free).filter(|&count| count == page.used_count as usize)? * size;
            }
        }
        // A full page is on no list.
        Some(live_bytes + PAGE_COUNT.checked_sub(listed_page_count)? * USABLE_BYTES)
    }
}

unsafe fn reserve_chunk() -> *mut u8 {
    unsafe {
        // Twice the size is sure to contain an aligned chunk.
        let Some(mapped) = reserve_pages(2 * CHUNK_BYTES, 0) else { out_of_memory() };
        let before = mapped.align_offset(CHUNK_BYTES);
        let chunk = mapped.add(before);
        if before != 0 {
            libc::munmap(mapped.cast(), before);
        }
        libc::munmap(chunk.add(CHUNK_BYTES).cast(), CHUNK_BYTES - before);
        libc::madvise(chunk.cast(), CHUNK_BYTES, libc::MADV_HUGEPAGE);
        chunk
    }
}
