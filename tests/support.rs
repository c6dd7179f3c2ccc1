//! Running the `terrace` command.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How a process ended.
#[derive(Debug, PartialEq, Eq)]
pub struct ProcessOutput {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl ProcessOutput {
    /// The output of a process that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }
}

pub fn run(command: &mut Command) -> ProcessOutput {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    ProcessOutput { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
}

/// `terrace` with these arguments, to be run in the root of the repository.
pub fn command<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_terrace"));
    command.args(arguments).current_dir(root());
    command
}

pub fn terrace<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> ProcessOutput {
    run(&mut command(arguments))
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The files with this suffix in a directory of the repository, in order. There is at least one.
pub fn files(directory: &str, suffix: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(root().join(directory)).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.filter(|path| path.to_string_lossy().ends_with(suffix)).collect();
    files.sort();
    assert!(!files.is_empty(), "{directory} has no {suffix} files");
    files
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

/// A temporary working directory for shell scripts, in which `terrace` is the compiler under test.
pub struct Workspace(tempfile::TempDir);

impl Workspace {
    /// Starts with copies of these files from `tests/boundary`.
    pub fn new(file_names: &[&str]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        file_names.iter().for_each(|name| workspace.write_file(name, &read(Path::new("tests/boundary").join(name))));
        workspace
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write_file(&self, name: &str, text: &str) {
        std::fs::write(self.path().join(name), text).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        read(self.path().join(name))
    }

    /// Runs `script` in bash, with a timeout.
    pub fn run_script(&self, script: &str) -> ProcessOutput {
        let directories = std::env::var_os("PATH").unwrap();
        let compiler_directory = Path::new(env!("CARGO_BIN_EXE_terrace")).parent().unwrap().to_owned();
        let search_path =
            std::env::join_paths([compiler_directory].into_iter().chain(std::env::split_paths(&directories)));
        let mut shell = Command::new("timeout");
        run(shell.args(["300", "bash", "-c", script]).env("PATH", search_path.unwrap()).current_dir(self.path()))
    }
}
