//! Files of format version 1 still open. Terrace 0.1.0 wrote those in `format-1/`, so they are never regenerated.

use crate::support::{ProcessOutput, command, files, read, root, run, terrace};
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

const DIRECTORY: &str = "tests/format-1";

fn read_expected_output(dump: &Path) -> String {
    read(format!("{DIRECTORY}/{}.out", dump.file_prefix().unwrap().display()))
}

fn run_in_fixture_directory(arguments: &[&str]) -> ProcessOutput {
    run(command(arguments).current_dir(root().join(DIRECTORY)))
}

#[test]
fn stored_hl_flow_and_rc_run() {
    for dump in [".hl.mlir", ".flow.mlir", ".rc.mlir"].into_iter().flat_map(|extension| files(DIRECTORY, extension)) {
        let (path, expected) = (dump.to_str().unwrap(), read_expected_output(&dump));
        assert_eq!(terrace(["run", "-O1", "--verify-each", path]).ok(), expected, "{path}");
        if !read(&dump).contains("c.call") {
            assert_eq!(terrace(["run", "--interpret=rc", path]).ok(), expected, "{path}");
        }
    }
}

/// These stages name the runtime's symbols. A dump that names one which has since been removed is rejected.
#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "the dumps were lowered for x86-64")]
fn stored_mlir_and_llvm_run_if_the_runtime_has_their_symbols() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("program");
    for dump in [".mlir.mlir", ".llvm.mlir"].into_iter().flat_map(|extension| files(DIRECTORY, extension)) {
        let (path, text) = (dump.to_str().unwrap(), read(&dump));
        assert!(terrace(["lower", "--to=llvm-ir", path]).ok().contains("define i32 @main("), "{path}");
        let in_process = terrace(["run", "-O0", path]);
        let build = run(command(["build", "-O0", path, "-o"]).arg(&executable));
        let mut words = text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        let is_defined = |name| terrace::runtime::symbols().any(|(defined, _)| defined == name);
        if let Some(removed) = words.find(|word| word.starts_with("terrace_") && !is_defined(*word)) {
            for ProcessOutput { status, stderr, .. } in [in_process, build] {
                assert!(
                    status == Some(1) && stderr.contains(removed) && stderr.contains("another version"),
                    "{stderr}"
                );
            }
        } else {
            build.ok();
            assert_eq!(in_process.ok(), read_expected_output(&dump), "{path}");
            assert_eq!(run(&mut Command::new(&executable)).ok(), read_expected_output(&dump), "{path}");
        }
    }
}

#[test]
#[cfg_attr(not(target_arch = "x86_64"), ignore = "the dump was lowered for x86-64")]
fn rejects_a_dump_that_names_an_unknown_runtime_symbol() {
    let directory = tempfile::tempdir().unwrap();
    let text = read(format!("{DIRECTORY}/cells.llvm.mlir")).replace("terrace_region_grow", "terrace_removed");
    std::fs::write(directory.path().join("old.mlir"), text).unwrap();
    for arguments in [&["run"][..], &["build"], &["build", "--emit=staticlib"]] {
        let output = run(command(arguments).args(["-O0", "old.mlir"]).current_dir(&directory));
        assert_eq!(output.status, Some(1));
        assert!(output.stderr.contains("another version of the runtime, which had `terrace_removed`"), "{output:?}");
    }
}

#[test]
fn a_stored_strategy_file_selects_its_values() {
    let text = run_in_fixture_directory(&["lower", "cells.roc", "--to=rc", "--strategy=strategy.toml"]).ok();
    assert!(text.contains("ownership=scope") && text.contains("reuse=cells"), "{text}");
}

/// The path and JSON type of each value that is not null, with array indices omitted.
fn collect_schema(value: &Value, path: &str) -> BTreeSet<String> {
    match value {
        Value::Object(map) => map.iter().flat_map(|(key, it)| collect_schema(it, &format!("{path}.{key}"))).collect(),
        Value::Array(items) => items.iter().flat_map(|item| collect_schema(item, &format!("{path}[]"))).collect(),
        Value::Null => BTreeSet::new(),
        Value::Bool(_) => [format!("{path}: bool")].into(),
        Value::Number(_) => [format!("{path}: number")].into(),
        Value::String(_) => [format!("{path}: string")].into(),
    }
}

#[track_caller]
fn assert_has_stored_schema(current: &str, stored_name: &str) -> [Value; 2] {
    let stored = read(format!("{DIRECTORY}/{stored_name}"));
    let documents = [current, &stored].map(|text| serde_json::from_str::<Value>(text).unwrap());
    let [current, stored] = documents.each_ref().map(|document| collect_schema(document, ""));
    assert_eq!(Vec::from_iter(stored.difference(&current)), Vec::<&String>::new());
    documents
}

#[test]
fn a_stored_experiment_reproduces_the_stored_results() {
    let results = run_in_fixture_directory(&["compare", "experiment.toml", "--json=-"]).ok();
    let [current, stored] = assert_has_stored_schema(&results, "results.json");
    for pointer in ["/version", "/programs/0/source_sha256", "/experiment/vary", "/programs/0/variants/1/label"] {
        assert_eq!(current.pointer(pointer).unwrap(), stored.pointer(pointer).unwrap(), "{pointer}");
    }
}

#[test]
fn heap_statistics_keep_their_stored_schema() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("counts.json");
    run_in_fixture_directory(&["run", "-O0", "cells.roc", "--counts", path.to_str().unwrap()]).ok();
    assert_has_stored_schema(&read(path), "counts.json");
}
