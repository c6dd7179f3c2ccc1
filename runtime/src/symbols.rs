//! The runtime's symbols, for the JIT.

use crate::gpu::{memory, statistics as gpu_statistics};
use crate::{
    arena, cell, cpu, defer, gpu, heap, library, list, loop_buffer, output, pool, routine, start, statistics, string,
    threads, trap,
};

macro_rules! functions {
    ($($module:ident: $($name:ident),*;)*) => {
        [$($((stringify!($name), $module::$name as *const () as usize)),*),*]
    };
}

/// The name and address of every function and variable that generated code can refer to.
pub fn symbols() -> impl Iterator<Item = (&'static str, usize)> {
    let variables = [
        ("terrace_crash_site", &raw const trap::SITE as usize),
        ("terrace_classes", &raw const pool::CLASSES as usize),
        ("terrace_region", &raw const arena::ARENA as usize),
        ("terrace_empty", &raw const list::EMPTY as usize),
    ];
    let functions = functions! {
        statistics: terrace_count, terrace_count_at, terrace_count_call, terrace_count_return, terrace_count_retain;
        cell: terrace_cell_inc, terrace_cell_dec, terrace_relocate;
        defer: terrace_defer;
        trap: terrace_crash, terrace_fault, terrace_count_overflow, terrace_global_cycle, terrace_replace_crash_site;
        heap: terrace_allocate, terrace_free, terrace_buffer_inc,
            terrace_buffer_dec, terrace_use_allocator;
        library: terrace_library_lock, terrace_library_unlock, terrace_shared_cell_inc, terrace_shared_cell_dec,
            terrace_shared_buffer_inc, terrace_shared_buffer_dec;
        list: terrace_list_allocate, terrace_list_reserve, terrace_list_concat, terrace_list_trim, terrace_list_clear,
            terrace_list_unshare, terrace_list_reserve_front, terrace_bytes_eq, terrace_bytes_hash, terrace_buffer_free;
        output: terrace_write, terrace_flush, terrace_dbg, terrace_expect_failed;
        loop_buffer: terrace_loop_buffer_allocate, terrace_loop_buffer_free;
        gpu: terrace_gpu_is_available, terrace_gpu_upload, terrace_gpu_download, terrace_gpu_free, terrace_gpu_launch,
            terrace_gpu_wait;
        memory: terrace_gpu_mirror_buffers;
        gpu_statistics: terrace_gpu_start_clock, terrace_gpu_report_statistics;
        cpu: terrace_has_wide_vectors;
        threads: terrace_share;
        pool: terrace_pool_refill, terrace_pool_offer;
        arena: terrace_region_grow, terrace_region_unwind;
        start: terrace_start;
        string: terrace_str_concat, terrace_str_slice, terrace_str_reserve, terrace_str_to_list,
            terrace_str_from_list, terrace_str_hash;
    };
    variables.into_iter().chain(functions).chain(routine::all().map(|routine| (routine.symbol, (routine.address)())))
}
