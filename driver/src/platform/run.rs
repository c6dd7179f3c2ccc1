//! Runs an app, linked with its host, as a process of its own.

use crate::interrupt::TemporaryDirectory;
use crate::native::tools::describe_io_error;
use crate::{Failure, Session};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::Command;
use terrace_dialects::interpret::Attribution;
use terrace_lowering::Program;
use terrace_runtime::{HeapObserver, LOG_DESCRIPTOR, LogRecord, Totals};

fn describe_start_error(error: io::Error) -> Failure {
    Failure::new(format!("cannot run the app: {error}"))
}

impl Session {
    /// Builds an executable, and returns it open for reading, with no name left in the file system.
    fn build_anonymous_executable(&mut self, program: Program) -> Result<File, Failure> {
        let target = self.machine()?.target();
        if target.arch != self.identify_target(None)?.arch {
            return Err(Failure::new(format!(
                "this machine cannot run code for {}; use `terrace build`",
                target.triple
            )));
        }
        if !self.get_host_output_extension()?.is_empty() {
            return Err(Failure::new("this platform makes a library, which cannot be run; use `terrace build`"));
        }
        let executable = self.build_with_host(program)?;
        self.finish();
        let write_and_reopen = || {
            let directory = TemporaryDirectory::new()?;
            let path = directory.path().join("app");
            File::options().write(true).create_new(true).mode(0o700).open(&path)?.write_all(&executable)?;
            File::open(path)
        };
        write_and_reopen().map_err(describe_io_error)
    }

    /// Replaces this process with the app, so that its host gets every signal. It returns only an error.
    pub(crate) fn execute_with_host(&mut self, program: Program, arguments: &[OsString]) -> Result<u8, Failure> {
        let executable = self.build_anonymous_executable(program)?;
        Err(describe_start_error(self.create_app_command(&executable, arguments).exec()))
    }

    fn create_app_command(&self, executable: &File, arguments: &[OsString]) -> Command {
        let mut command = Command::new(format!("/proc/self/fd/{}", executable.as_raw_fd()));
        command.arg0(Path::new(self.sources.names().next().unwrap_or("app")).with_extension("")).args(arguments);
        command
    }

    /// Runs an instrumented app, and returns its exit status, its totals and whether it ended without a crash.
    pub(crate) fn observe_with_host(
        &mut self,
        program: Program,
        arguments: &[OsString],
        attribution: &mut Attribution,
    ) -> Result<(u8, Totals, bool), Failure> {
        let executable = self.build_anonymous_executable(program)?;
        let mut run = || {
            let (reader, writer) = io::pipe()?;
            let inherited = rustix::io::fcntl_dupfd_cloexec(&writer, LOG_DESCRIPTOR)?;
            if inherited.as_raw_fd() != LOG_DESCRIPTOR {
                return Err(io::Error::other(format!("file descriptor {LOG_DESCRIPTOR} is in use")));
            }
            rustix::io::fcntl_setfd(&inherited, rustix::io::FdFlags::empty())?;
            let mut child = self.create_app_command(&executable, arguments).spawn()?;
            drop((writer, inherited));
            let (totals, has_crashed) = replay_log(BufReader::with_capacity(1 << 16, reader), attribution);
            let status = child.wait()?;
            let code = status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1);
            Ok((code as u8, totals, !has_crashed && status.signal().is_none()))
        };
        run().map_err(describe_start_error)
    }
}

/// Returns the totals, and whether the app crashed.
fn replay_log(mut log: impl Read, observer: &mut impl HeapObserver) -> (Totals, bool) {
    let (mut totals, mut has_crashed, mut contexts, mut words) = (Totals::default(), false, Vec::new(), [[0; 8]; 4]);
    while let Some(record) =
        log.read_exact(words.as_flattened_mut()).ok().and_then(|()| LogRecord::decode(words.map(u64::from_le_bytes)))
    {
        match record {
            LogRecord::Event { site, event } => {
                totals.counts[event] += 1;
                observer.record_event(site, event);
            }
            LogRecord::Call { site, caller_index } => contexts.push(observer.enter_call(site, caller_index)),
            LogRecord::Return { call_depth } => contexts
                .drain(call_depth.min(contexts.len())..)
                .take(1)
                .for_each(|context| observer.restore_context(context)),
            LogRecord::Retain { site, buffer, refcount } => observer.record_retain(site, buffer, refcount),
            LogRecord::BeginCopy { buffer, refcount } => observer.begin_copy(buffer, refcount),
            LogRecord::EndCopy => observer.end_copy(),
            LogRecord::Checkpoint { live_bytes, peak_bytes, has_crashed: is_crash } => {
                (totals.live_bytes, totals.peak_bytes, has_crashed) =
                    (live_bytes as u64, peak_bytes as u64, has_crashed || is_crash)
            }
        }
    }
    (totals, has_crashed)
}
