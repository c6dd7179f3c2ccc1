//! Runs `rc` text as native code in a child process, and compares what it does with the interpreter.

use crate::interrupt::TemporaryDirectory;
use crate::{Behaviour, Failure};
use serde_json::Value;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use terrace_lowering::Program;
use wait_timeout::ChildExt;

const TIMEOUT: Duration = Duration::from_secs(120);

fn convert_io_error(error: std::io::Error) -> Failure {
    Failure::new(format!("cannot run the program natively: {error}"))
}

/// Runs `command run` on `program`, with `--counts` if there are `expected_heap_statistics`.
pub(super) fn compare(
    command: &Path,
    options: &[String],
    program: &Program,
    expected: &Behaviour,
    expected_heap_statistics: Option<&Value>,
) -> Result<(), Failure> {
    let directory = TemporaryDirectory::new().map_err(convert_io_error)?;
    let (source_path, statistics_path) = (directory.path().join("rc.mlir"), directory.path().join("counts.json"));
    std::fs::write(&source_path, program.to_string()).map_err(convert_io_error)?;
    let mut command = Command::new(command);
    command.arg("run").args(options).arg(source_path);
    if expected_heap_statistics.is_some() {
        command.arg("--counts").arg(&statistics_path);
    }
    let status = run_with_timeout(&mut command, directory.path()).map_err(convert_io_error)?;

    let (stdout, stderr, code) = expected.get_process_output();
    for (name, expected) in [("stderr", stderr), ("stdout", stdout)] {
        let actual = std::fs::read(directory.path().join(name)).map_err(convert_io_error)?;
        if actual != expected {
            let [actual, expected] = [&actual, &expected].map(|bytes| String::from_utf8_lossy(bytes));
            return Err(Failure::new(format!(
                "native code wrote {actual:?} to {name}, expected {expected:?} ({status})"
            )));
        }
    }
    if status.code() != Some(code) {
        return Err(Failure::new(format!("native code ended with {status}, expected status {code}")));
    }
    let Some(Value::Object(expected)) = expected_heap_statistics else { return Ok(()) };
    let actual: Value =
        serde_json::from_slice(&std::fs::read(statistics_path).map_err(convert_io_error)?).unwrap_or_default();
    match expected.iter().find(|(name, value)| !value.is_array() && actual[name] != **value) {
        Some((name, value)) => {
            Err(Failure::new(format!("native code counts {} {name}, expected {value}", actual[name])))
        }
        None => Ok(()),
    }
}

/// Redirects the output to the files `stdout` and `stderr` in `directory`.
fn run_with_timeout(command: &mut Command, directory: &Path) -> std::io::Result<ExitStatus> {
    let create_file = |name| std::fs::File::create(directory.join(name));
    let mut child =
        command.stdin(Stdio::null()).stdout(create_file("stdout")?).stderr(create_file("stderr")?).spawn()?;
    child.wait_timeout(TIMEOUT)?.map_or_else(|| child.kill().and_then(|()| child.wait()), Ok)
}
