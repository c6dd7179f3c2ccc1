//! Spreads independent jobs, such as the functions of a large module, over the cores.

use std::sync::{LazyLock, Mutex};
use terrace_dialects::{Func, Module};

/// Passes recurse as deeply as code nests. Only the pages that are touched cost anything.
pub const WORKER_STACK_BYTES: usize = 160 << 20;
/// Fewer values than this take less time than starting a thread.
const MIN_VALUES_PER_THREAD: usize = 10_000;

pub fn count_cores() -> usize {
    // Each query reads the files of the process's cgroup.
    static CORE_COUNT: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORE_COUNT
}

/// How many threads are worth starting to visit each op of `funcs`.
pub fn choose_thread_count<'f>(funcs: impl IntoIterator<Item = &'f Func>) -> usize {
    match funcs.into_iter().map(|func| func.locals.count()).sum::<usize>() / MIN_VALUES_PER_THREAD {
        0 | 1 => 1,
        count => count.min(count_cores()),
    }
}

/// Returns the result of `run` for each function, in the module's order.
pub fn map_funcs<'m, R: Send>(module: &'m Module, run: impl Fn(&'m Func) -> R + Sync) -> Vec<R> {
    /// A walk over one small function is too short to take a lock for.
    const FUNCS_PER_JOB: usize = 16;
    let funcs = Vec::from_iter(module.funcs.values());
    let run_job = |(): &mut (), funcs: &[&'m Func]| Vec::from_iter(funcs.iter().map(|func| run(func)));
    let results =
        map_in_parallel(funcs.chunks(FUNCS_PER_JOB), choose_thread_count(module.funcs.values()), || (), run_job);
    results.into_iter().flatten().collect()
}

/// Returns the result of `run` for each job, in order. Each of at most `thread_count` threads, of which the caller's is one,
/// has its own state from `create_state`.
pub fn map_in_parallel<J: Send, S, R: Send>(
    jobs: impl IntoIterator<Item = J, IntoIter: Send>,
    thread_count: usize,
    create_state: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, J) -> R + Sync,
) -> Vec<R> {
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let run_worker = || {
        let mut state = create_state();
        let take_job = || queue.lock().expect("no holder of the lock panics").next();
        Vec::from_iter(std::iter::from_fn(take_job).map(|(index, job)| (index, run(&mut state, job))))
    };
    let mut results = std::thread::scope(|scope| {
        // `--time-passes` reports the first thread's share. `tracing` disables a span for every thread if the first to
        // reach it has no subscriber.
        let run_untraced = || tracing::subscriber::with_default(tracing::subscriber::NoSubscriber::new(), run_worker);
        // If a thread cannot start, the others take its jobs.
        let spawn =
            |_| std::thread::Builder::new().stack_size(WORKER_STACK_BYTES).spawn_scoped(scope, run_untraced).ok();
        let threads = Vec::from_iter((1..thread_count).filter_map(spawn));
        let mut results = run_worker();
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
