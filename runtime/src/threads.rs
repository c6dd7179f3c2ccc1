//! The thread pool that runs parallel loops.
//!
//! The main thread starts each loop alone and times it, so a short loop wakes no worker. Workers start at the first
//! long loop, and sleep unless another follows at once. Each thread gets the same range of a loop every time, which
//! its cache still holds, and then steals from the ends of the others' ranges. A thread that is about to crash first
//! waits for all earlier iterations, so the program ends as it would have on one thread.

use core::ffi::c_void;
use core::mem::zeroed;
use core::ops::Range;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicUsize, Ordering};

use crate::limits::{count_available_cpus, get_limit, read_setting};
use crate::stack;
use crate::thread_local::ThreadLocal;

/// Runs the iterations in rows `top..bottom` and columns `left..right`.
type Task = unsafe extern "C" fn(captured: *mut u8, top: usize, bottom: usize, left: usize, right: usize);

pub const MAX_THREADS: usize = 256;
/// The shortest measurement from which a loop's remaining time is estimated.
const MIN_SAMPLE_NS: u64 = 1_000;
/// The remaining time above which sleeping workers are woken.
const WAKE_THRESHOLD_NS: u64 = 60_000;
/// The remaining time above which spinning workers are used.
const PARALLEL_THRESHOLD_NS: u64 = 12_000;
const MIN_CHUNK_NS: u64 = 3_000;
/// How long a thread spins for the last chunk to finish, or the next loop to start, before it sleeps. Sleeping and
/// waking take about as long.
const SPIN_TIMEOUT_NS: u64 = 40_000;

/// A parallel loop, split into units in the order of its iterations. A unit is some whole rows, or part of one row.
#[derive(Clone, Copy)]
struct Job {
    task: Task,
    captured: *mut u8,
    row_count: usize,
    column_count: usize,
    height: usize,
    width: usize,
    /// The units in one row. The last takes the remaining columns.
    units_per_row: usize,
    unit_count: usize,
}

impl Job {
    unsafe fn run(&self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let (band, first) = (start / self.units_per_row, start % self.units_per_row);
            let bands = if first == 0 { ((end - start) / self.units_per_row).max(1) } else { 1 };
            let last = (first + end - start).min(self.units_per_row);
            let right = if last == self.units_per_row { self.column_count } else { last * self.width };
            let (top, bottom) = (band * self.height, ((band + bands) * self.height).min(self.row_count));
            unsafe { (self.task)(self.captured, top, bottom, first * self.width, right) };
            start += bands * (last - first);
        }
    }
}

struct Worker {
    thread: libc::pthread_t,
    /// The first unit of the chunk that it is running.
    running_unit: Option<usize>,
    /// The units that are assigned to it and have not started.
    pending_units: Range<usize>,
}

/// [`LOCK`] guards all of this.
struct Pool {
    job: Option<Job>,
    /// The fewest units in a chunk.
    min_chunk_units: usize,
    /// The main thread is first.
    workers: [Worker; MAX_THREADS],
    worker_count: usize,
}

impl Pool {
    /// The next units for thread `worker_index`. Chunks shrink, so that the threads end together.
    fn take_chunk(&mut self, worker_index: usize) -> Option<Range<usize>> {
        if self.workers[worker_index].pending_units.is_empty() {
            let victim_units = &mut self.workers[..self.worker_count]
                .iter_mut()
                .max_by_key(|it| it.pending_units.len())?
                .pending_units;
            let middle = victim_units.start + victim_units.len() / 2;
            self.workers[worker_index].pending_units = middle..core::mem::replace(&mut victim_units.end, middle);
        }
        let pending_units = &mut self.workers[worker_index].pending_units;
        let chunk = pending_units.start
            ..pending_units.start + (pending_units.len() / 2).max(self.min_chunk_units).min(pending_units.len());
        pending_units.start = chunk.end;
        Some(chunk).filter(|it| !it.is_empty())
    }
}

static mut POOL: Pool = Pool {
    job: None,
    min_chunk_units: 0,
    workers: [const { Worker { thread: 0, running_unit: None, pending_units: 0..0 } }; MAX_THREADS],
    worker_count: 0,
};
/// It is held only briefly, so a thread that finds it taken tries a few more times before it sleeps.
static mut LOCK: libc::pthread_mutex_t = libc::PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static mut WORK_AVAILABLE: libc::pthread_cond_t = libc::PTHREAD_COND_INITIALIZER;
static mut CHUNK_FINISHED: libc::pthread_cond_t = libc::PTHREAD_COND_INITIALIZER;
/// The chunks that are running.
static RUNNING_CHUNK_COUNT: AtomicUsize = AtomicUsize::new(0);
/// How often the workers have been signalled.
static GENERATION: AtomicUsize = AtomicUsize::new(0);
/// When the last parallel loop ended that was long enough to parallelise. Only the main thread uses it.
static mut LAST_END_NS: u64 = 0;

/// The knowledge that a loop was too short to parallelise, which saves reading the clock on its next runs.
#[derive(Clone, Copy)]
struct Estimate {
    task: usize,
    max_iteration_count: usize,
    remaining_uses: usize,
}

const ESTIMATE_COUNT: usize = 61;
/// How many runs an estimate lasts for, since a loop's iterations may become longer.
const ESTIMATE_USES: usize = 32;
/// Indexed by a hash of the task's address. Only the main thread uses it.
static mut ESTIMATES: [Estimate; ESTIMATE_COUNT] =
    [Estimate { task: 0, max_iteration_count: 0, remaining_uses: 0 }; ESTIMATE_COUNT];

/// While a thread runs a task, and so does not hold [`LOCK`], the first unit of its chunk plus one. Otherwise null.
static CURRENT_CHUNK: ThreadLocal = ThreadLocal::new();

struct PoolGuard;

impl PoolGuard {
    fn new() -> Self {
        unsafe { libc::pthread_mutex_lock(&raw mut LOCK) };
        Self
    }

    fn pool(&mut self) -> &mut Pool {
        let pool = &raw mut POOL;
        unsafe { &mut *pool }
    }

    fn wait(&mut self, condition: *mut libc::pthread_cond_t) {
        unsafe { libc::pthread_cond_wait(condition, &raw mut LOCK) };
    }

    /// Runs chunks as thread `worker_index` until none is left to take.
    fn run_chunks(mut self, worker_index: usize) -> Self {
        loop {
            let pool = self.pool();
            let (Some(job), Some(chunk)) = (pool.job, pool.take_chunk(worker_index)) else { return self };
            pool.workers[worker_index].running_unit = Some(chunk.start);
            RUNNING_CHUNK_COUNT.fetch_add(1, Ordering::Relaxed);
            drop(self);
            CURRENT_CHUNK.set(core::ptr::without_provenance(chunk.start + 1));
            unsafe { job.run(chunk) };
            CURRENT_CHUNK.set(core::ptr::null());
            self = Self::new();
            self.pool().workers[worker_index].running_unit = None;
            RUNNING_CHUNK_COUNT.fetch_sub(1, Ordering::Release);
            unsafe { libc::pthread_cond_broadcast(&raw mut CHUNK_FINISHED) };
        }
    }
}

impl Drop for PoolGuard {
    fn drop(&mut self) {
        unsafe { libc::pthread_mutex_unlock(&raw mut LOCK) };
    }
}

pub fn read_clock_ns() -> u64 {
    let mut time: libc::timespec = unsafe { zeroed() };
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Returns once `condition` is true, or [`SPIN_TIMEOUT_NS`] has elapsed.
fn spin_until(condition: impl Fn() -> bool) {
    let start_ns = read_clock_ns();
    while !condition() && read_clock_ns() - start_ns < SPIN_TIMEOUT_NS {
        core::hint::spin_loop();
    }
}

/// `TERRACE_THREADS`, or else the processors that this process may use.
fn choose_thread_count() -> usize {
    let configured_count = unsafe { read_setting(c"TERRACE_THREADS") };
    // The stacks, and the address space that `malloc` reserves for each thread, count towards the memory limits.
    let count_available = || match get_limit(libc::RLIMIT_AS) {
        usize::MAX => count_available_cpus().min(get_limit(libc::RLIMIT_DATA) / 4 / unsafe { stack::STACK_BYTES }),
        _ => 1,
    };
    configured_count.unwrap_or_else(count_available).clamp(1, MAX_THREADS)
}

extern "C" fn run_worker(worker_index: *mut c_void) -> *mut c_void {
    unsafe { stack::install_signal_stack(worker_index as usize) };
    let mut guard = PoolGuard::new();
    while guard.pool().worker_count > 0 {
        let seen_generation = GENERATION.load(Ordering::Relaxed);
        let has_new_work = || GENERATION.load(Ordering::Relaxed) != seen_generation;
        drop(guard.run_chunks(worker_index as usize));
        spin_until(has_new_work);
        guard = PoolGuard::new();
        while !has_new_work() {
            guard.wait(&raw mut WORK_AVAILABLE);
        }
    }
    null_mut()
}

/// Whether a parallel loop has started any. Only the main thread changes that.
pub(crate) fn has_workers() -> bool {
    unsafe { POOL.worker_count > 1 }
}

/// Joins the workers, whose memory a leak checker would otherwise report.
pub(crate) fn join_workers() {
    let mut guard = PoolGuard::new();
    let worker_count = core::mem::take(&mut guard.pool().worker_count);
    GENERATION.fetch_add(1, Ordering::Relaxed);
    drop(guard);
    unsafe {
        libc::pthread_cond_broadcast(&raw mut WORK_AVAILABLE);
        (1..worker_count).for_each(|index| _ = libc::pthread_join(POOL.workers[index].thread, null_mut()));
    }
}

/// The child of a `fork` has no workers, though one may have held the lock. It starts its own when it needs them.
pub(crate) unsafe extern "C" fn reset_after_fork() {
    unsafe {
        (POOL.worker_count, LOCK) = (0, libc::PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP);
        (WORK_AVAILABLE, CHUNK_FINISHED) = (libc::PTHREAD_COND_INITIALIZER, libc::PTHREAD_COND_INITIALIZER);
    }
}

/// Starts as many of the workers as the system allows.
fn start_workers(pool: &mut Pool, requested_thread_count: usize) {
    pool.worker_count = 1;
    while pool.worker_count < requested_thread_count {
        let Some(bottom) = (unsafe { stack::map_stack(pool.worker_count) }) else { return };
        let (mut attributes, mut thread): (libc::pthread_attr_t, libc::pthread_t) = unsafe { (zeroed(), zeroed()) };
        let error_code = unsafe {
            libc::pthread_attr_init(&mut attributes);
            libc::pthread_attr_setstack(&mut attributes, bottom.cast(), stack::STACK_BYTES);
            libc::pthread_create(&mut thread, &attributes, run_worker, pool.worker_count as *mut c_void)
        };
        if error_code != 0 {
            return;
        }
        pool.workers[pool.worker_count].thread = thread;
        pool.worker_count += 1;
    }
}

/// Runs a parallel loop's iterations, of which there is at least one. They may be split after every `height` rows
/// or, if that is 1, every `width` columns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_share(
    task: Task,
    captured: *mut u8,
    row_count: usize,
    column_count: usize,
    height: usize,
    width: usize,
) {
    let iteration_count = row_count.saturating_mul(column_count);
    let estimate = unsafe { (&raw mut ESTIMATES).cast::<Estimate>().add(task as usize / 16 % ESTIMATE_COUNT) };
    unsafe {
        let Estimate { task: measured_task, max_iteration_count, remaining_uses } = *estimate;
        if measured_task == task as usize && iteration_count <= max_iteration_count && remaining_uses > 0 {
            (*estimate).remaining_uses -= 1;
            return task(captured, 0, row_count, 0, column_count);
        }
    }
    let units_per_row = if height == 1 { (column_count / width).max(1) } else { 1 };
    let job = Job {
        task,
        captured,
        row_count,
        column_count,
        height,
        width,
        units_per_row,
        unit_count: row_count.div_ceil(height) * units_per_row,
    };
    let (start_ns, mut finished_units) = (read_clock_ns(), 0);
    // Loops that follow one another closely keep the workers awake.
    let threshold_ns =
        if start_ns - unsafe { LAST_END_NS } < SPIN_TIMEOUT_NS { PARALLEL_THRESHOLD_NS } else { WAKE_THRESHOLD_NS };
    let min_chunk_units = loop {
        let until = (2 * finished_units + 1).min(job.unit_count);
        unsafe { job.run(finished_units..until) };
        finished_units = until;
        let (elapsed_ns, remaining_units) =
            (u128::from(read_clock_ns() - start_ns), (job.unit_count - finished_units) as u128);
        if remaining_units == 0 {
            if elapsed_ns >= u128::from(PARALLEL_THRESHOLD_NS) {
                unsafe { LAST_END_NS = read_clock_ns() };
            } else {
                let (task, max_iteration_count) = (task as usize, iteration_count.saturating_mul(2));
                unsafe { estimate.write(Estimate { task, max_iteration_count, remaining_uses: ESTIMATE_USES }) };
            }
            return;
        } else if elapsed_ns >= u128::from(MIN_SAMPLE_NS)
            && elapsed_ns * remaining_units >= u128::from(threshold_ns) * finished_units as u128
        {
            break (u128::from(MIN_CHUNK_NS) * finished_units as u128).div_ceil(elapsed_ns) as usize;
        }
    };
    let requested_thread_count = if unsafe { POOL.worker_count } == 0 { choose_thread_count() } else { 0 };
    let mut guard = PoolGuard::new();
    let pool = guard.pool();
    if requested_thread_count > 0 {
        start_workers(pool, requested_thread_count);
    }
    if pool.worker_count == 1 {
        drop(guard);
        return unsafe { job.run(finished_units..job.unit_count) };
    }
    (pool.job, pool.min_chunk_units) = (Some(job), min_chunk_units);
    let (worker_count, units_per_worker) = (pool.worker_count, job.unit_count.div_ceil(pool.worker_count));
    for (index, worker) in pool.workers[..worker_count].iter_mut().enumerate() {
        let [start, end] = [index, index + 1].map(|it| (it * units_per_worker).clamp(finished_units, job.unit_count));
        worker.pending_units = start..end;
    }
    GENERATION.fetch_add(1, Ordering::Relaxed);
    drop(guard);
    unsafe { libc::pthread_cond_broadcast(&raw mut WORK_AVAILABLE) };
    drop(PoolGuard::new().run_chunks(0));
    spin_until(|| RUNNING_CHUNK_COUNT.load(Ordering::Acquire) == 0);
    let mut guard = PoolGuard::new();
    while RUNNING_CHUNK_COUNT.load(Ordering::Acquire) > 0 {
        guard.wait(&raw mut CHUNK_FINISHED);
    }
    guard.pool().job = None;
    unsafe { LAST_END_NS = read_clock_ns() };
}

/// Returns once every iteration before this thread's has ended. If one of those crashes, it never does.
///
/// A signal handler may call this. It locks only if the signal interrupted a task, which never holds the lock.
pub(crate) fn wait_for_earlier_iterations() {
    let Some(own_first_unit) = CURRENT_CHUNK.get().addr().checked_sub(1) else { return };
    // A stack overflow below must not lock again.
    CURRENT_CHUNK.set(core::ptr::null());
    let mut guard = PoolGuard::new();
    loop {
        let pool = guard.pool();
        let workers = &mut pool.workers[..pool.worker_count];
        // Later iterations need not run. Earlier ones wait for a thread that is idle or further back.
        workers.iter_mut().filter(|it| it.pending_units.start > own_first_unit).for_each(|it| it.pending_units = 0..0);
        if workers
            .iter()
            .all(|it| it.pending_units.is_empty() && it.running_unit.is_none_or(|unit| unit >= own_first_unit))
        {
            return;
        }
        guard.wait(&raw mut CHUNK_FINISHED);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    unsafe extern "C" fn record_iterations(captured: *mut u8, top: usize, bottom: usize, left: usize, right: usize) {
        let iterations = unsafe { &mut *captured.cast::<Vec<(usize, usize)>>() };
        iterations.extend((top..bottom).flat_map(|row| (left..right).map(move |column| (row, column))));
    }

    /// As when the main thread overflows its stack in `pthread_cond_wait` while a worker runs.
    #[test]
    fn a_fault_outside_a_task_does_not_wait_for_the_lock() {
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let _locked = PoolGuard::new();
            RUNNING_CHUNK_COUNT.fetch_add(1, Ordering::Relaxed);
            wait_for_earlier_iterations();
            RUNNING_CHUNK_COUNT.fetch_sub(1, Ordering::Relaxed);
            sender.send(()).unwrap();
        });
        assert_eq!(receiver.recv_timeout(std::time::Duration::from_secs(60)), Ok(()));
    }

    #[test]
    fn two_chunks_cover_each_iteration_once_in_order() {
        for (row_count, column_count, height, width, units_per_row) in
            [(5, 11, 1, 3, 3), (7, 4, 3, 8, 1), (1, 9, 1, 2, 4)]
        {
            let all: Vec<_> =
                (0..row_count).flat_map(|row| (0..column_count).map(move |column| (row, column))).collect();
            let unit_count = usize::div_ceil(row_count, height) * units_per_row;
            for split_index in 0..=unit_count {
                let mut iterations = Vec::<(usize, usize)>::new();
                let job = Job {
                    task: record_iterations,
                    captured: (&raw mut iterations).cast(),
                    row_count,
                    column_count,
                    height,
                    width,
                    units_per_row,
                    unit_count,
                };
                [0..split_index, split_index..unit_count].into_iter().for_each(|chunk| unsafe { job.run(chunk) });
                assert_eq!(iterations, all);
            }
        }
    }
}
