//! Bad input gets a located error and status 1, and leaves files as they were.

use crate::support::{ProcessOutput, command, read, run, terrace};
use std::path::Path;

/// Runs `terrace` in a new directory that holds these files.
fn run_in_directory(files: &[(&str, &str)], arguments: &[&str]) -> (ProcessOutput, tempfile::TempDir) {
    let directory = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(directory.path().join(name), text).unwrap());
    (run(command(arguments).current_dir(&directory)), directory)
}

#[track_caller]
fn assert_rejected(output: &ProcessOutput, fragments: &[&str]) {
    assert!(output.status == Some(1) && output.stderr.starts_with("error"), "{output:?}");
    fragments
        .iter()
        .for_each(|fragment| assert!(output.stderr.contains(fragment), "no {fragment:?} in\n{}", output.stderr));
}

fn list_file_names(directory: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        directory.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_failed_build_writes_nothing_and_keeps_the_old_output() {
    let cases = [
        ("bad.roc", "main! = |_| {\n\techo!(1.U8)\n\tOk({})\n}", "bad.roc:2:"),
        ("bad.mlir", "hl.func @main() -> i32 {\n  hl.return %x\n}", "bad.mlir:2:"),
        ("bad.mlir", "llvm.func @main() -> i32 {\n  llvm.return %x : i32\n}", "bad.mlir:2:"),
        ("bad.mlir", "hl.func @main(%x: i8) -> i8 {\n  hl.return %x\n}", "bad.mlir:1:"),
        ("bad.mlir", "", "no function @main"),
        ("bad.txt", "", "neither Roc"),
    ];
    for (name, text, location) in cases {
        let (output, directory) = run_in_directory(&[(name, text), ("old", "kept")], &["build", name, "-o", "old"]);
        assert_rejected(&output, &[location]);
        assert_eq!(list_file_names(directory.path()), [name, "old"]);
        assert_eq!(read(directory.path().join("old")), "kept");
    }
}

#[test]
fn an_output_never_replaces_its_input() {
    let source = read("examples/hello.roc");
    let (output, directory) = run_in_directory(&[("main.roc", &source)], &["build", "main.roc", "-o", "./main.roc"]);
    assert_rejected(&output, &["would overwrite the input"]);
    assert_eq!(read(directory.path().join("main.roc")), source);
}

#[test]
fn the_executable_is_named_for_the_source() {
    let (output, directory) = run_in_directory(&[("hello.roc", &read("examples/hello.roc"))], &["build", "hello.roc"]);
    output.ok();
    assert_eq!(run(&mut std::process::Command::new(directory.path().join("hello"))).ok(), read("examples/hello.out"));
}

#[test]
fn line_endings_and_the_case_of_a_name_change_nothing() {
    for (name, example, extension) in [("HELLO.ROC", "hello.roc", "\r"), ("Double.MLIR", "double.mlir", "\r\n")] {
        let example = std::path::Path::new("examples").join(example);
        let (output, _) = run_in_directory(&[(name, &read(&example).replace('\n', extension))], &["run", name]);
        assert_eq!(output.ok(), read(example.with_extension("out")));
    }
}

#[test]
fn later_entries_of_a_strategy_win() {
    let files = [
        ("tour.mlir", &*read("examples/tour.mlir")),
        ("mine.toml", "tail = 'cons'\npreset = 'baseline'\nreuse = 'fields'"),
    ];
    let header =
        run_in_directory(&files, &["lower", "tour.mlir", "--to", "rc", "--strategy", "mine.toml,reuse=cells"]).0.ok();
    for decision in ["ownership=scope", "reuse=cells", "tail=cons"] {
        assert!(header.lines().next().unwrap().contains(decision), "{header}");
    }
}

#[test]
fn an_invalid_strategy_lists_the_choices() {
    let lower = |strategy| terrace(["lower", "examples/tour.mlir", "--to", "rc", "--strategy", strategy]);
    assert_rejected(&lower("resue=off"), &["did you mean `reuse`?"]);
    assert_rejected(&lower("reuse=on"), &["the choices are off, reset, cells, fields"]);
    assert_rejected(&lower("fast"), &["no preset `fast`"]);
    let (output, _) =
        run_in_directory(&[("a.mlir", ""), ("s.toml", "\nreuse = 3")], &["run", "a.mlir", "--strategy", "s.toml"]);
    assert_rejected(&output, &["s.toml:2:1"]);
}

#[test]
fn a_dump_keeps_its_decisions() {
    let dump = terrace(["lower", "examples/double.mlir", "--to", "rc", "--strategy", "baseline"]).ok();
    let run_dump =
        |flags: &[&str]| run_in_directory(&[("dump.mlir", &dump)], &[&["run", "dump.mlir"], flags].concat()).0;
    assert_eq!(run_dump(&["--strategy", "allocator=pool"]).ok(), read("examples/double.out"));
    assert_rejected(&run_dump(&["--strategy", "reuse=cells"]), &["was lowered with `reuse=off`"]);
    assert_rejected(
        &run_in_directory(&[("dump.mlir", &dump)], &["lower", "dump.mlir", "--to", "flow"]).0,
        &["is past target stage"],
    );
}
