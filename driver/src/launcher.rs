//! Runs and measures child processes, so that one that crashes or hangs harms nothing else.

use crate::Failure;
use crate::heap_statistics::HeapStatistics;
use crate::interrupt::TemporaryDirectory;
use sha2::{Digest, Sha256};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

const LAUNCHER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/launcher"));
const SIGALRM: i32 = 14;

pub struct Launcher {
    directory: TemporaryDirectory,
    /// This executable, so that a child has the same passes and strategies.
    pub terrace: PathBuf,
}

/// How to run a process.
#[derive(Clone, Default)]
pub struct Invocation {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    pub timeout_seconds: f64,
    /// How much memory to touch and release first.
    pub prefault_bytes: u64,
    /// Whether to read the hardware's instruction counter.
    pub counts_instructions: bool,
    /// Whether to look for a line `seconds: N` in standard error.
    pub reports_time: bool,
}

impl Invocation {
    pub fn new(words: impl IntoIterator<Item = impl AsRef<OsStr>>, timeout_seconds: f64) -> Self {
        Self { timeout_seconds, ..Self::default() }.with_arguments(words)
    }

    pub fn with_arguments(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.words.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }
}

/// The result of running a process.
pub struct ProcessOutput {
    pub status: ExitStatus,
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub reported_seconds: Option<f64>,
    pub peak_bytes: u64,
    pub instruction_count: Option<u64>,
    pub stdout_hash: String,
    /// The error message in its standard error, as one line.
    pub error_message: String,
}

impl ProcessOutput {
    pub fn has_timed_out(&self) -> bool {
        self.status.signal() == Some(SIGALRM)
    }

    /// Why it failed. A program that only chooses a status other than 0 has not.
    pub fn find_crash_reason(&self) -> Option<String> {
        let has_failed = self.status.code().is_none_or(|code| code != 0 && !self.error_message.is_empty());
        has_failed
            .then(|| if self.error_message.is_empty() { self.status.to_string() } else { self.error_message.clone() })
    }

    /// Why the measurements of this run may not be those of a whole, normal run.
    pub fn find_caveat(&self, run_name: &str) -> Option<String> {
        match (self.find_crash_reason(), self.status.code()) {
            _ if self.has_timed_out() => Some(format!("the {run_name} run timed out")),
            (Some(reason), _) => Some(format!("the {run_name} run ended early: {reason}")),
            (None, Some(status @ 1..)) => Some(format!("the {run_name} run exited with status {status}")),
            _ => None,
        }
    }
}

pub fn encode_hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `path`, in a form that is not mistaken for an option.
pub fn to_file_argument(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path).into() } else { path.into() }
}

fn describe_io_error(error: io::Error) -> Failure {
    Failure::new(format!("cannot run a program from a temporary directory: {error}"))
}

impl Launcher {
    pub fn new() -> Result<Self, Failure> {
        let (directory, terrace) = (
            TemporaryDirectory::new().map_err(describe_io_error)?,
            std::env::current_exe().map_err(describe_io_error)?,
        );
        crate::output::write(Some(&directory.path().join("launcher")), LAUNCHER, crate::output::EXECUTABLE)?;
        Ok(Self { directory, terrace })
    }

    /// A directory for the files of one job. It is removed when dropped.
    pub(crate) fn create_scratch_directory(&self) -> Result<TemporaryDirectory, Failure> {
        TemporaryDirectory::new_in(self.directory.path()).map_err(describe_io_error)
    }

    pub fn run(&self, invocation: &Invocation) -> Result<ProcessOutput, Failure> {
        let scratch_directory = self.create_scratch_directory()?;
        let [report, stdout, stderr] = ["report", "stdout", "stderr"].map(|name| scratch_directory.path().join(name));
        let launch = || {
            let mut command = Command::new(self.directory.path().join("launcher"));
            command.arg(&report).arg(invocation.timeout_seconds.to_string()).arg(invocation.prefault_bytes.to_string());
            command.arg(u8::from(invocation.counts_instructions).to_string()).args(&invocation.words);
            command.envs(invocation.environment.iter().cloned());
            command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).status()?;
            let (status, wall, cpu, peak_bytes, instruction_count): (i32, f64, f64, u64, i64) =
                serde_json::from_slice(&std::fs::read(&report)?)?;
            Ok(ProcessOutput {
                status: ExitStatus::from_raw(status),
                wall_seconds: wall / 1e9,
                cpu_seconds: cpu / 1e9,
                reported_seconds: if invocation.reports_time { read_reported_seconds(&stderr)? } else { None },
                peak_bytes,
                instruction_count: instruction_count.try_into().ok(),
                stdout_hash: hash_file(&stdout)?,
                error_message: read_error_message(&stderr)?,
            })
        };
        launch().map_err(describe_io_error)
    }

    /// Compiles and runs a program with instrumentation. `options` are those of `terrace run`, the file included.
    /// There are no statistics if it timed out or did not compile.
    pub fn collect_heap_statistics(
        &self,
        options: &[OsString],
        arguments: &[impl AsRef<OsStr>],
        timeout_seconds: f64,
    ) -> Result<(ProcessOutput, Option<HeapStatistics>), Failure> {
        let scratch_directory = self.create_scratch_directory()?;
        let report = scratch_directory.path().join("counts.json");
        // The statistics are the same at every level, and -O1 is quick both to compile and to run.
        let invocation = Invocation::new([&self.terrace], timeout_seconds).with_arguments(["run", "-O1", "--counts"]);
        let invocation = invocation.with_arguments([&report]).with_arguments(options).with_arguments(["--"]);
        let process_output = self.run(&invocation.with_arguments(arguments))?;
        Ok((process_output, std::fs::read(report).ok().and_then(|json| serde_json::from_slice(&json).ok())))
    }
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) = (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
    while let chunk @ [_, ..] = file.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        file.consume(length);
    }
    Ok(encode_hex(&hasher.finalize()))
}

fn read_lines(path: &Path) -> io::Result<impl Iterator<Item = String>> {
    let lines = BufReader::new(File::open(path)?).split(b'\n').map_while(Result::ok);
    Ok(lines.map(|line| String::from_utf8_lossy(&line).into_owned()))
}

fn read_reported_seconds(path: &Path) -> io::Result<Option<f64>> {
    let times = read_lines(path)?.filter_map(|line| line.strip_prefix("seconds:")?.trim().parse::<f64>().ok());
    Ok(times.last().filter(|seconds| seconds.is_finite() && *seconds >= 0.0))
}

/// The message that ended a program, which follows any warnings and debugging output.
fn read_error_message(path: &Path) -> io::Result<String> {
    const MAX_CHARACTERS: usize = 200;
    let headings = ["error", terrace_runtime::CRASH_HEADING.trim(), terrace_runtime::EXPECT_PREFIX];
    let mut message = String::new();
    for line in read_lines(path)?.skip_while(|line| !headings.iter().any(|heading| line.starts_with(heading))) {
        message = format!("{message} {}", line.trim()).trim().into();
        if message.len() > MAX_CHARACTERS {
            break;
        }
    }
    Ok(message.chars().filter(|letter| !letter.is_control()).take(MAX_CHARACTERS).collect())
}
