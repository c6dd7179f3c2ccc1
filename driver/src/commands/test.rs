//! A crash ends the process that runs a program, so the tests run in worker processes, one for each core. After a crash,
//! another takes over from the next test. They load the object files that the first process compiled.
//!
//! On the quick path, the code that prints a failed test's values is compiled only for the tests that have failed.

use super::execution::Execution;
use super::options::Lowering;
use super::{Outcome, show, show_warnings};
use crate::interrupt::TemporaryDirectory;
use crate::{Failure, Session, native, output};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use terrace_dialects::{Diagnostic, Loc, Module};
use terrace_frontend::{Entry, OMITTED_REPORT, TestSelection, test_records};
use terrace_lowering::Program;
use terrace_runtime::{CRASH_HEADING, EXPECT_PREFIX};

/// Run the top-level `expect`s of a Roc module and of those that it imports
#[derive(clap::Args)]
pub struct Test {
    /// A Roc module
    file: PathBuf,
    #[command(flatten)]
    execution: Execution,
    #[command(flatten)]
    lowering: Lowering,
}

/// Set for a worker, to the index of its first test and the stride to its next, with a space between.
const TEST_RANGE: &str = "TERRACE_TEST_RANGE";
/// Set for a worker, to the directory of the object files, which are named by consecutive numbers.
const OBJECT_DIRECTORY: &str = "TERRACE_TEST_OBJECTS";
/// Each worker links the program and computes its top-level values again, which a few tests do not repay.
const MIN_TESTS_PER_WORKER: usize = 32;

impl Test {
    pub fn run(self, session: &mut Session) -> Outcome {
        let range = std::env::var(TEST_RANGE).ok();
        let program_arguments = Vec::from_iter(range.as_deref().unwrap_or("0").split(' ').map(String::from));
        let worker_arguments = Vec::from_iter(program_arguments.iter().map(Into::into));
        if let Some(directory) = range.as_ref().and(std::env::var_os(OBJECT_DIRECTORY)) {
            return native::run(&read_objects(directory.as_ref()).map_err(describe_io_error)?, &worker_arguments);
        }
        Lowering { program_arguments, ..self.lowering }.apply_for_quick_start(session)?;
        // To interpret or to count, each process needs the program's IR.
        let is_precompiled = self.execution.interpret.is_none() && self.execution.counts.is_none();
        let selection =
            if is_precompiled && session.prefers_quick_path { TestSelection::Verdicts } else { TestSelection::All };
        let file = session.sources.load(&self.file)?;
        let mut compiled = session.run_frontend(file, Entry::Tests, selection);
        if let Some(module) = compiled.module.take_if(|_| range.is_some()) {
            return self.execution.run(session, Program::Ir(module), &worker_arguments);
        }
        let tests = std::mem::take(&mut compiled.tests);
        let module = session.accept(compiled)?;
        show_warnings(session);
        let mut suite = run_suite(session, is_precompiled.then_some(module), tests.len())?;
        let unreported = Vec::from_iter((0..tests.len()).filter(|&index| suite.results[index].is_report_omitted()));
        if !unreported.is_empty() {
            let mut session = session.fork();
            (session.prefers_quick_path, session.progress_start) = (true, None);
            let compiled = session.run_frontend(file, Entry::Tests, TestSelection::Only(&unreported));
            let module = compiled.module.ok_or(compiled.diagnostics)?;
            let repeated = run_suite(&mut session, Some(module), unreported.len())?;
            unreported.into_iter().zip(repeated.results).for_each(|(index, result)| suite.results[index] = result);
        }
        show_results(session, &tests, suite)
    }
}

/// What one process, or several together, found.
#[derive(Default)]
struct SuiteResult {
    /// What was written before the first test, and after the last.
    start_output: String,
    end_output: String,
    results: Vec<TestResult>,
    has_failed_at_exit: bool,
}

struct TestResult {
    output: String,
    /// The test's report, or why it crashed.
    report: Result<String, String>,
}

impl TestResult {
    fn is_report_omitted(&self) -> bool {
        self.report.as_deref() == Ok(OMITTED_REPORT)
    }

    fn describe_failure(&self, loc: Loc) -> Option<Diagnostic> {
        match self.report.as_deref() {
            Err(reason) => Some(Diagnostic::error(loc, "this test crashed").with_label(loc, reason)),
            Ok("") => (self.output.lines().any(|line| line.starts_with(EXPECT_PREFIX)))
                .then(|| Diagnostic::error(loc, "this test reached an `expect` that failed")),
            Ok(report) => {
                let help = report.lines().skip(1).map(str::to_owned).collect();
                Some(Diagnostic { help, ..Diagnostic::error(loc, "this test failed") })
            }
        }
    }
}

fn show_results(session: &Session, tests: &[Loc], suite: SuiteResult) -> Outcome {
    let mut failure_count = 0;
    output::report(format_args!("{}", suite.start_output));
    for (result, &loc) in suite.results.iter().zip(tests) {
        let failure = result.describe_failure(loc);
        output::report(format_args!("{}", result.output));
        show(session, failure.as_slice());
        failure_count += usize::from(failure.is_some());
    }
    output::report(format_args!("{}", suite.end_output));
    let summary = format!("{} passed, {failure_count} failed\n", tests.len() - failure_count);
    output::write(None, summary.as_bytes(), output::DATA)?;
    Ok(u8::from(failure_count > 0 || suite.has_failed_at_exit))
}

/// Compiles `module` and runs its tests. Without a module, there is one worker at a time, which compiles for itself.
fn run_suite(session: &mut Session, module: Option<Module>, test_count: usize) -> Result<SuiteResult, Failure> {
    let objects = module.filter(|_| test_count > 0).map(|module| session.compile_for_running(Program::Ir(module)));
    let directory = objects.transpose()?.map(write_objects).transpose().map_err(describe_io_error)?;
    let directory = directory.as_ref().map(TemporaryDirectory::path);
    let core_count = if directory.is_some() { terrace_lowering::parallel::count_cores() } else { 1 };
    let stride = (test_count / MIN_TESTS_PER_WORKER).clamp(1, core_count);
    let shards = std::thread::scope(|scope| {
        let spawn = |first| scope.spawn(move || run_shard(first, stride, test_count, directory));
        let threads = Vec::from_iter((1..stride).map(spawn));
        let first_shard = run_shard(0, stride, test_count, directory);
        let others = threads.into_iter().map(|thread| thread.join().expect("running a shard does not panic"));
        Vec::from_iter([first_shard].into_iter().chain(others))
    });
    let shards = shards.into_iter().collect::<Result<Vec<_>, _>>().map_err(|(text, failure)| {
        output::report(format_args!("{text}"));
        Failure::new(failure)
    })?;
    let (mut suite, mut results) = (SuiteResult::default(), Vec::new());
    for shard in shards.into_iter().rev() {
        suite.start_output = shard.start_output;
        suite.end_output += &shard.end_output;
        suite.has_failed_at_exit |= shard.has_failed_at_exit;
        results.insert(0, shard.results.into_iter());
    }
    suite.results.extend((0..test_count).filter_map(|index| results[index % stride].next()));
    Ok(suite)
}

/// Runs the tests from `first` in steps of `stride`. An error has a worker's output, and a message.
fn run_shard(
    first: usize,
    stride: usize,
    test_count: usize,
    object_directory: Option<&Path>,
) -> Result<SuiteResult, (String, String)> {
    let mut shard = SuiteResult::default();
    let find_next = |shard: &SuiteResult| Some(first + stride * shard.results.len()).filter(|&next| next < test_count);
    while let Some(next) = find_next(&shard) {
        let (text, status) = run_worker(next, stride, object_directory)
            .map_err(|error| (String::new(), format!("cannot run the tests: {error}")))?;
        let (records, rest) = test_records(&text);
        let Some((start, records)) = records.split_first() else {
            return Err((rest.into(), format!("the tests did not start ({status})")));
        };
        shard.start_output = start.output.into();
        shard
            .results
            .extend(records.iter().map(|it| TestResult { output: it.output.into(), report: Ok(it.report.into()) }));
        if find_next(&shard).is_none() {
            (shard.end_output, shard.has_failed_at_exit) = (rest.into(), !status.success());
            break;
        }
        let (output, message) = rest.split_once(CRASH_HEADING).unwrap_or(("", rest));
        let reason = if message.is_empty() { status.to_string() } else { message.trim().to_owned() };
        shard.results.push(TestResult { output: output.into(), report: Err(reason) });
    }
    Ok(shard)
}

fn write_objects(objects: Vec<Vec<u8>>) -> io::Result<TemporaryDirectory> {
    let directory = TemporaryDirectory::new()?;
    for (index, object) in objects.iter().enumerate() {
        std::fs::write(directory.path().join(index.to_string()), object)?;
    }
    Ok(directory)
}

fn read_objects(directory: &Path) -> io::Result<Vec<Vec<u8>>> {
    let object_count = std::fs::read_dir(directory)?.count();
    (0..object_count).map(|index| std::fs::read(directory.join(index.to_string()))).collect()
}

fn describe_io_error(error: io::Error) -> Failure {
    Failure::new(format!("cannot run the tests: {error}"))
}

/// Runs this same command as a worker, and returns all that it writes, in order.
fn run_worker(first: usize, stride: usize, object_directory: Option<&Path>) -> io::Result<(String, ExitStatus)> {
    let ((mut reader, writer), mut bytes) = (io::pipe()?, Vec::new());
    crate::interrupt::watch_signals();
    let mut child = Command::new(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .env(TEST_RANGE, format!("{first} {stride}"))
        .envs(object_directory.map(|directory| (OBJECT_DIRECTORY, directory)))
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    reader.read_to_end(&mut bytes)?;
    drop(crate::interrupt::defer_cleanup());
    Ok((String::from_utf8_lossy(&bytes).into_owned(), child.wait()?))
}
