//! Programs that provoke bugs which other compilers have shipped. The first line of each says what must hold.

use crate::support::{command, files, read, run};
use serde_json::Value;

/// Far more than any of them needs, and far less than one that leaks or holds on to memory takes.
const MAX_PEAK_BYTES: u64 = 400 << 20;

#[test]
fn regression_programs_print_their_output_in_a_small_stack_and_leak_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("counts.json");
    for source in files("tests/regressions", ".roc") {
        let mut terrace = command(["run", "--verify-each", "--counts"]);
        let printed = run(terrace.arg(&path).arg(&source).env("TERRACE_STACK_MB", "8")).ok();
        assert_eq!(printed, read(source.with_extension("out")), "{source:?}");
        let counts: Value = serde_json::from_str(&read(&path)).unwrap();
        assert_eq!(counts["leaked"], 0, "{source:?}");
        assert!(counts["peak_bytes"].as_u64().unwrap() < MAX_PEAK_BYTES, "{source:?}");
        if source.ends_with("record-append.roc") {
            assert_eq!(counts["copies"], 0);
        }
    }
}

/// Compiling each arm's fallback again would take about four to the power of the number of arms.
#[test]
fn overlapping_list_patterns_compile_to_few_ops() {
    let lowered = crate::support::terrace(["lower", "tests/regressions/list-patterns.roc", "--to", "flow"]).ok();
    assert!(lowered.lines().count() < 5000);
}

/// Without LLVM's optimiser nothing hides a lost tail call, or a stack slot made inside a loop.
#[test]
fn regression_programs_hold_in_unoptimised_executables() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("hazard");
    for source in files("tests/regressions", ".roc") {
        run(command(["build", "-O0", "-o"]).arg(&executable).arg(&source)).ok();
        let printed = run(std::process::Command::new(&executable).env("TERRACE_STACK_MB", "8")).ok();
        assert_eq!(printed, read(source.with_extension("out")), "{source:?}");
    }
}
