//! The status line that a slow compilation shows on a terminal.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};
use terrace_dialects::Diagnostic;
use terrace_lowering::{Observer, Pass, Program};

/// A compilation shows nothing until it has taken this long.
const INITIAL_DELAY: Duration = Duration::from_secs(2);
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const ERASE_LINE: &str = "\r\x1b[K";

struct StatusLine {
    step: String,
    is_drawn: bool,
}

fn lock_status_line() -> MutexGuard<'static, StatusLine> {
    static STATUS_LINE: Mutex<StatusLine> = Mutex::new(StatusLine { step: String::new(), is_drawn: false });
    STATUS_LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn set_step(step: impl std::fmt::Display) {
    lock_status_line().step = step.to_string();
}

/// Erases the status line, which is not drawn again until the result is dropped.
pub(crate) fn suspend() -> impl Sized {
    let mut line = lock_status_line();
    if std::mem::take(&mut line.is_drawn) {
        _ = std::io::stderr().write_all(ERASE_LINE.as_bytes());
    }
    line
}

/// Redraws the status line until it is dropped.
pub(crate) struct Progress(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// Shows the time since `start_time`, or nothing if that is `None`.
    pub fn start(start_time: Option<Instant>, step: &str) -> Self {
        let Some(start_time) = start_time else { return Self(None) };
        set_step(step);
        let (sender, receiver) = mpsc::channel();
        let redraw = move || {
            while receiver.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if start_time.elapsed() >= INITIAL_DELAY {
                    let (mut line, seconds) = (lock_status_line(), start_time.elapsed().as_secs());
                    let text = format!("{ERASE_LINE}Compiling ({seconds} s): {}", line.step);
                    line.is_drawn = std::io::stderr().write_all(text.as_bytes()).is_ok();
                }
            }
        };
        Self(std::thread::Builder::new().spawn(redraw).ok().map(|thread| (sender, thread)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
            drop(suspend());
        }
    }
}

/// Names each pass in the status line.
pub(crate) struct ProgressObserver;

impl Observer for ProgressObserver {
    fn reads_programs(&self) -> bool {
        false
    }

    fn before(&mut self, pass: &Pass, _: &Program) -> Result<(), Diagnostic> {
        set_step(pass.name);
        Ok(())
    }
}
