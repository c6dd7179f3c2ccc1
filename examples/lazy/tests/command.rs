#[path = "../../support/mod.rs"]
mod support;

use support::{assert_documented, assert_rejected, get_output, write_program};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_terrace-lazy");

#[test]
fn computes_each_value_once_and_frees_it() {
    for options in [
        "--verify-each --check-each --check-leaks",
        "--verify-each --check-each --check-leaks --strategy baseline",
        "--interpret hl",
        "--interpret rc",
    ] {
        assert_eq!(get_output(&format!("run stream.mlir {options}")), "...6 6 ");
    }
}

#[test]
fn resumes_from_a_dump_that_has_slots() {
    let dump = get_output("lower stream.mlir --to rc");
    assert!(dump.contains("rc.cell !lazy.slot<"), "{dump}");
    assert_eq!(get_output(&format!("run {} --check-leaks", write_program("dump", &dump))), "...6 6 ");
}

#[test]
fn rejects_a_type_without_a_representation_below_hl() {
    let path = write_program("flow", "flow.func @f(%x: !lazy.value<i64>) -> !lazy.value<i64> { flow.return %x }");
    assert_rejected(&format!("lower {path} --to rc"), "only `hl` has the type !lazy.value<i64>");
}

#[test]
fn passes_the_fuzzer() {
    let report = get_output("fuzz --programs 20 -O0 --enable-pass delay-constructors");
    assert!(!report.contains("`lower-lazy`"), "{report}");
}

#[test]
fn is_quoted_by_the_manual() {
    assert_documented("A type that reaches native code: lazy values", include_str!("../src/main.rs"));
}
