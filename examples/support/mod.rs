//! What the tests of the example crates share.

use std::process::{Command, Output};

fn run(arguments: &str) -> Output {
    let mut command = Command::new(crate::EXECUTABLE);
    command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap()
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn get_output(arguments: &str) -> String {
    let output = run(arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Writes `text` to a scratch file, and returns its path.
pub fn write_program(name: &str, text: &str) -> String {
    let path = format!("{}/{}-{name}.mlir", env!("CARGO_TARGET_TMPDIR"), env!("CARGO_PKG_NAME"));
    std::fs::write(&path, text).unwrap();
    path
}

#[track_caller]
pub fn assert_rejected(arguments: &str, expected: &str) {
    let output = run(arguments);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && stderr.contains(expected), "{arguments}: {stderr}");
}

/// Checks that each Rust block in one section of `docs/extending.md` is quoted from `source`.
#[track_caller]
pub fn assert_documented(heading: &str, source: &str) {
    let (_, section) = include_str!("../../docs/extending.md").split_once(&format!("\n## {heading}\n")).unwrap();
    let blocks = section.split("\n## ").next().unwrap().split("```rust\n").skip(1);
    let quotes: Vec<_> = blocks.map(|block| block.split("```").next().unwrap()).collect();
    assert!(!quotes.is_empty());
    quotes.iter().for_each(|quote| assert!(source.contains(quote), "the source does not have:\n{quote}"));
}
