//! Converting and releasing a recursive value in bounded stack. The code for each node schedules that for its children.

use crate::Bytes;

/// Gets the worklist, and the three words that were scheduled with it.
type Run = unsafe extern "C" fn(*mut Bytes, *mut u8, *mut u8, *mut u8);

/// Adds a call of `run` to `worklist`. If that is null, makes the call now, and then every call that it schedules.
///
/// # Safety
/// `worklist` must be null, or what the innermost running `run` was given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_schedule(
    run: Run,
    worklist: *mut Bytes,
    first: *mut u8,
    second: *mut u8,
    third: *mut u8,
) {
    let mut next_job = Some((run, [first, second, third]));
    unsafe {
        if let Some((pending_jobs, job)) = worklist.as_mut().zip(next_job) {
            return pending_jobs.push_value(job);
        }
        let mut jobs = Bytes::new();
        let worklist = &raw mut jobs;
        while let Some((run, [first, second, third])) = next_job {
            run(worklist, first, second, third);
            next_job = (*worklist).pop_value();
        }
    }
}
