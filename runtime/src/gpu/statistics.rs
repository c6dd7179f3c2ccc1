//! What `TERRACE_GPU_STATISTICS=1` reports when the program ends.

use core::fmt::Write;

use crate::limits::read_setting;
use crate::threads::read_clock_ns;
use crate::{Text, output};

pub static mut LAUNCH_COUNT: usize = 0;
pub static mut COPIED_BYTES: usize = 0;
/// When the program started, plus the time that the driver has taken to start.
static mut START_NS: u64 = 0;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_start_clock() {
    unsafe { START_NS = read_clock_ns() }
}

/// Runs a step of the driver's start-up, and leaves its time out.
pub unsafe fn exclude_time<T>(step: impl FnOnce() -> T) -> T {
    let (start_ns, result) = (read_clock_ns(), step());
    unsafe { START_NS += read_clock_ns() - start_ns };
    result
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_gpu_report_statistics() {
    if unsafe { read_setting(c"TERRACE_GPU_STATISTICS") }.is_some() {
        let (launch_count, copied_bytes, ns) = unsafe { (LAUNCH_COUNT, COPIED_BYTES, read_clock_ns() - START_NS) };
        let (mut counts, mut time) = (Text::default(), Text::default());
        _ = write!(counts, "launches: {launch_count}\ncopied bytes: {copied_bytes}\n");
        _ = write!(time, "seconds: {}.{:09}", ns / 1_000_000_000, ns % 1_000_000_000);
        output::report(&[counts.as_bytes(), time.as_bytes()]);
    }
}
