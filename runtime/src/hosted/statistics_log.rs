//! Sends the events of an instrumented app to the compiler, through a pipe. The host may end the process whenever it
//! has control, so generated code flushes the log before that.

use super::system_call::SystemCall;
use super::thread_local::Mutex;
use crate::log_record::{LOG_DESCRIPTOR, LogRecord};
use crate::statistics::{self, Event, HeapObserver};

const CAPACITY: usize = 1024;

struct Log {
    records: [[u64; 4]; CAPACITY],
    length: usize,
    call_depth: usize,
}

static mut LOG: Log = Log { records: [[0; 4]; CAPACITY], length: 0, call_depth: 0 };
static LOCK: Mutex = Mutex::new();

/// It has no state, so that several threads can refer to it.
struct LogObserver;

fn update_log<T>(update: impl FnOnce(&mut Log) -> T) -> T {
    LOCK.lock();
    // SAFETY: this thread holds the lock.
    unsafe {
        let result = update(&mut *(&raw mut LOG));
        LOCK.unlock();
        result
    }
}

impl Log {
    fn append(&mut self, record: LogRecord) {
        self.records[self.length] = record.encode();
        self.length += 1;
        if self.length == CAPACITY {
            self.write_records();
        }
    }

    fn write_records(&mut self) {
        const EINTR: isize = 4;
        let (mut address, mut size) = (self.records.as_ptr() as usize, size_of_val(&self.records[..self.length]));
        while size > 0 {
            match unsafe { SystemCall::Write.invoke([LOG_DESCRIPTOR as usize, address, size]) } {
                written @ 0.. => (address, size) = (address + written as usize, size - written as usize),
                error if error == -EINTR => {}
                _ => break,
            }
        }
        self.length = 0;
    }
}

impl HeapObserver for LogObserver {
    fn record_event(&mut self, site: usize, event: Event) {
        update_log(|log| log.append(LogRecord::Event { site, event }));
    }

    fn enter_call(&mut self, site: usize, caller_index: usize) -> usize {
        update_log(|log| {
            log.append(LogRecord::Call { site, caller_index });
            log.call_depth += 1;
            log.call_depth - 1
        })
    }

    fn restore_context(&mut self, call_depth: usize) {
        update_log(|log| {
            log.call_depth = call_depth.min(log.call_depth);
            log.append(LogRecord::Return { call_depth });
        });
    }

    fn record_retain(&mut self, site: usize, buffer: usize, refcount: usize) {
        update_log(|log| log.append(LogRecord::Retain { site, buffer, refcount }));
    }

    fn begin_copy(&mut self, buffer: usize, refcount: Option<usize>) {
        update_log(|log| log.append(LogRecord::BeginCopy { buffer, refcount }));
    }

    fn end_copy(&mut self) {
        update_log(|log| log.append(LogRecord::EndCopy));
    }
}

/// An instrumented app calls this before anything else, under the library's lock.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn terrace_host_start_counting() {
    const F_SETFD: usize = 2;
    const FD_CLOEXEC: usize = 1;
    unsafe {
        // A subprocess would keep the pipe open.
        SystemCall::Fcntl.invoke([LOG_DESCRIPTOR as usize, F_SETFD, FD_CLOEXEC]);
        statistics::set_heap_observer(core::ptr::dangling_mut::<LogObserver>(), || {});
        statistics::IS_ENABLED = true;
    }
}

pub fn flush(has_crashed: bool) {
    if unsafe { statistics::IS_ENABLED } {
        let totals = unsafe { statistics::get_totals() };
        update_log(|log| {
            log.append(LogRecord::Checkpoint {
                live_bytes: totals.live_bytes as usize,
                peak_bytes: totals.peak_bytes as usize,
                has_crashed,
            });
            log.write_records();
        });
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn terrace_flush() {
    flush(false);
}
