//! Every stage can be printed, read back, run and given to MLIR's own tools.

use crate::support::{files, read, root, run, terrace};
use std::path::{Path, PathBuf};
use std::process::Command;

const STAGES: [&str; 5] = ["hl", "flow", "rc", "mlir", "llvm"];

fn lower(file: &Path, stage: &str, flags: &[&str]) -> String {
    terrace([&["lower", file.to_str().unwrap(), "--to", stage], flags].concat()).ok()
}

/// The directories of the programs that are measured against Lean and OCaml.
fn benchmarks() -> Vec<PathBuf> {
    files("bench", "").into_iter().filter(|directory| directory.join("main.ml").exists()).collect()
}

fn small_arguments(benchmark: &Path) -> Vec<String> {
    read(benchmark.join("args-small")).split_whitespace().map(String::from).collect()
}

#[test]
fn each_dump_reads_back_runs_and_is_accepted_by_mlir_opt() {
    let directory = tempfile::tempdir().unwrap();
    let (dump, generic) = (directory.path().join("dump.mlir"), directory.path().join("generic.mlir"));
    let mlir_opt = Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin/mlir-opt");
    for (index, benchmark) in benchmarks().into_iter().enumerate() {
        // The benchmarks take turns at the stages.
        for stage in STAGES.into_iter().skip(index % 2).step_by(2) {
            let (source, what) = (benchmark.join("main.roc"), format!("{} at {stage}", benchmark.display()));
            let text = lower(&source, stage, &[]);
            std::fs::write(&dump, &text).unwrap();
            assert!(lower(&dump, stage, &[]) == text, "{what} reads back differently");

            let run_dump = ["run", "-O0", dump.to_str().unwrap(), "--"].map(String::from);
            let printed = terrace(run_dump.into_iter().chain(small_arguments(&benchmark))).ok();
            assert_eq!(printed, read(benchmark.join("expected-small")), "{what}");

            std::fs::write(&generic, lower(&dump, stage, &["--generic"])).unwrap();
            let reprinted = run(Command::new(&mlir_opt).arg("--allow-unregistered-dialect").arg(&generic)).ok();
            if ["hl", "flow", "rc"].contains(&stage) {
                std::fs::write(&dump, reprinted).unwrap();
                let interpret_dump = ["run", "--interpret", stage, dump.to_str().unwrap(), "--"].map(String::from);
                assert_eq!(
                    terrace(interpret_dump.into_iter().chain(small_arguments(&benchmark))).ok(),
                    printed,
                    "{what}"
                );
            }
        }
    }
}

#[test]
fn built_benchmarks_give_their_answers() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("main");
    for benchmark in benchmarks() {
        terrace([Path::new("build"), &benchmark.join("main.roc"), Path::new("-o"), &executable]).ok();
        let printed = run(Command::new(&executable).args(small_arguments(&benchmark))).ok();
        assert_eq!(printed, read(benchmark.join("expected-small")), "{}", benchmark.display());
    }
}

#[test]
fn lowering_resumes_from_the_dump_after_any_pass() {
    let directory = tempfile::tempdir().unwrap();
    let dumps = directory.path().to_str().unwrap();
    terrace(["build", "bench/nbe/main.roc", "--emit", "obj", "-o", "/dev/null", "--dump-dir", dumps]).ok();
    let names: Vec<_> =
        files(dumps, "").iter().map(|path| path.file_name().unwrap().to_str().unwrap().to_owned()).collect();
    for suffix in ["00-hl.mlir", "-flow.mlir", "-after-reuse-cells.mlir", "-llvm.mlir", "-opt-ir.ll", "-asm.s"] {
        assert!(names.iter().any(|name| name.ends_with(suffix)), "no {suffix} among {names:?}");
    }
    for dump in files(dumps, ".mlir") {
        let printed = terrace(["run", "-O0", "--verify-each", dump.to_str().unwrap(), "--", "4", "4", "3"]).ok();
        assert_eq!(printed, read("bench/nbe/expected-small"), "{}", dump.display());
    }
}

#[test]
fn output_is_the_same_every_time() {
    let source = Path::new("examples/interpreter.roc");
    assert!(lower(source, "llvm", &[]) == lower(source, "llvm", &[]));
}

#[test]
fn snapshots() {
    for source in ["examples/double.mlir", "tests/programs/tree.mlir", "tests/programs/closures.roc"].map(Path::new) {
        terrace([Path::new("run"), source]).ok();
        for stage in STAGES {
            let text = lower(source, stage, &["--target", "x86_64-unknown-linux-gnu"]);
            insta::assert_snapshot!(format!("{}-{stage}", source.file_stem().unwrap().display()), text);
        }
    }
}

/// In the tour, a comment `<!-- STAGE FUNCTION -->` says what the code block after it shows.
#[test]
fn the_tour_shows_what_the_compiler_prints() {
    let (tour, mut expected) = (read("docs/tour.md"), String::new());
    let mut pieces = tour.split("<!-- ");
    expected += pieces.next().unwrap();
    for piece in pieces {
        let (marker, rest) = piece.split_once(" -->\n```").unwrap();
        let (language, rest) = rest.split_once('\n').unwrap();
        let (stage, function) = marker.split_once(' ').unwrap();
        let flags = ["--target", "x86_64-unknown-linux-gnu", "--strategy", "layout=packed"];
        let text = lower(Path::new("examples/tour.mlir"), stage, &flags);
        let after = rest.split_once("```").unwrap().1;
        expected += &format!("<!-- {marker} -->\n```{language}\n{}```{after}", excerpt(&text, function));
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(root().join("docs/tour.md"), expected).unwrap();
    } else {
        assert!(tour == expected, "docs/tour.md is stale; run this test with UPDATE_DOCS=1, and read the result");
    }
}

/// The definition of one function, in the text of any stage.
fn excerpt(text: &str, function: &str) -> String {
    let starts = |line: &&str| {
        let is_definition = line.contains(".func ") || line.starts_with("define ");
        line.starts_with(&format!("{function}:")) || (is_definition && line.contains(&format!("@{function}(")))
    };
    let mut lines = text.lines().skip_while(|line| !starts(line)).peekable();
    let first = *lines.peek().unwrap_or_else(|| panic!("there is no {function} in\n{text}"));
    let indent = &first[..first.len() - first.trim_start().len()];
    let mut shown = String::new();
    for line in
        lines.map(|line| line.strip_prefix(indent).unwrap_or(line)).take_while(|line| !line.starts_with(".Lfunc_end"))
    {
        // Alias information and assembler directives would hide the rest.
        let code = line.split(", tbaa = ").next().unwrap().split(", !tbaa").next().unwrap();
        let closing =
            line.rsplit_once("]}").filter(|_| line.contains(", tbaa = ")).map(|(_, after)| format!("}}{after}"));
        if !line.starts_with("\t.") {
            shown += &format!("{code}{}\n", closing.unwrap_or_default());
        }
        if line == "}" {
            break;
        }
    }
    shown
}
