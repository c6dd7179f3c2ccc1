//! The check behind `--check-leaks`. It runs once, after `main`, and inspects the allocators' own state.

use crate::trap::fail;
use crate::{arena, pool, statistics};

/// Exits with an error unless every pool block, arena page and `malloc` block has been freed exactly once.
pub unsafe fn check_leaks() {
    let (arena_page_count, arena_bytes) = unsafe { arena::measure_usage() };
    let Some(pool_bytes) = (unsafe { pool::count_live_bytes(arena_page_count) }) else {
        fail(&[b"internal error: the pool's free lists are corrupt; a block was freed twice or with the wrong size"])
    };
    let malloc_bytes = unsafe { statistics::get_totals() }.live_bytes as usize;
    if (pool_bytes, arena_bytes, malloc_bytes) != (0, 0, 0) {
        let [mut pool, mut arena, mut malloc] = [itoa::Buffer::new(); 3];
        fail(&[
            b"error: memory leak: ",
            pool.format(pool_bytes).as_bytes(),
            b" bytes in the pool, ",
            arena.format(arena_bytes).as_bytes(),
            b" in the arena, ",
            malloc.format(malloc_bytes).as_bytes(),
            b" from malloc",
        ]);
    }
}
