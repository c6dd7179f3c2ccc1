//! Runs the `RUN:` lines of every file under tests/files, as LLVM's `lit` would.
//!
//! Each line is a bash command in which a failure anywhere in a pipe counts. `%s` is the file, `%S` its directory and `%t` a
//! path that the file's commands may use. `terrace` and LLVM's tools, such as `FileCheck` and `not`, are on the path.
//! `FILES=text` keeps only the files whose path holds that text.

use crate::support::{ProcessOutput, root, run};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

fn collect(directory: &Path, found: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path()) {
        match path.is_dir() {
            true if path.ends_with("inputs") => {}
            true => collect(&path, found),
            false => found.push(path.strip_prefix(root()).unwrap().into()),
        }
    }
}

/// The commands of a file. A line that ends in a backslash goes on in the next.
fn commands(text: &str) -> Vec<String> {
    let lines = text.lines().filter_map(|line| line.trim_start_matches(['/', '#', ' ']).strip_prefix("RUN:"));
    lines.map(str::trim).collect::<Vec<_>>().join("\n").replace("\\\n", " ").lines().map(String::from).collect()
}

fn check(file: &Path) -> Result<(), String> {
    let commands = commands(&std::fs::read_to_string(root().join(file)).unwrap());
    if commands.is_empty() {
        return Err(format!("{} has no RUN line; a file that others read goes in `inputs`", file.display()));
    }
    let tools = [
        Path::new(env!("CARGO_BIN_EXE_terrace")).with_file_name(""),
        Path::new(env!("LLVM_SYS_221_PREFIX")).join("bin"),
    ];
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths(tools.into_iter().chain(std::env::split_paths(&inherited))).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    commands.iter().try_for_each(|command| {
        let script =
            command.replace("%s", &file.to_string_lossy()).replace("%S", &file.parent().unwrap().to_string_lossy());
        let script = script.replace("%t", "\"$TMPDIR\"/t");
        let mut bash = Command::new("bash");
        bash.args(["-o", "pipefail", "-c", &script])
            .current_dir(root())
            .env("PATH", &path)
            .env("TMPDIR", scratch.path());
        match run(&mut bash) {
            ProcessOutput { status: Some(0), .. } => Ok(()),
            ProcessOutput { stdout, stderr, .. } => {
                Err(format!("{} failed: {script}\n{stdout}{stderr}", file.display()))
            }
        }
    })
}

#[test]
fn every_file_passes_its_checks() {
    let (mut files, filter) = (Vec::new(), std::env::var("FILES").unwrap_or_default());
    collect(&root().join("tests/files"), &mut files);
    files.retain(|file| file.to_string_lossy().contains(&filter));
    assert!(!files.is_empty(), "no file's path holds `{filter}`");
    let (waiting, failures) = (Mutex::new(files), Mutex::new(Vec::new()));
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                for file in std::iter::from_fn(|| waiting.lock().unwrap().pop()) {
                    let failure = check(&file).err();
                    failures.lock().unwrap().extend(failure);
                }
            });
        }
    });
    let mut failures = failures.into_inner().unwrap();
    failures.sort();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
