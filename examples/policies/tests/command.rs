#[path = "../../support/mod.rs"]
mod support;

use support::{assert_documented, assert_rejected, get_output, write_program};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_terrace-policies");
const STRATEGY: &str = "--strategy reuse=variant,allocator=freelist";

#[test]
fn keeps_the_output() {
    assert_eq!(get_output(&format!("run steps.mlir {STRATEGY} --verify-each --check-each")), "2");
    let expected = include_str!("../../../bench/rbtree/expected-small");
    let arguments = include_str!("../../../bench/rbtree/args-small").trim();
    assert_eq!(get_output(&format!("run ../../bench/rbtree/main.roc {STRATEGY} -- {arguments}")), expected);
}

#[test]
fn the_analysis_shows_what_the_heuristic_changes() {
    let report = |allocates| {
        format!("allocating of @flip\n  allocates: {allocates}\n\nallocating of @double\n  allocates: false\n")
    };
    let command = "analyze steps.mlir --show allocating --func flip,double";
    assert_eq!(get_output(command), report(false));
    assert_eq!(get_output(&format!("{command} {STRATEGY}")), report(true));
    assert!(get_output("analyze --help").contains("Which functions allocate cells"));
    assert_rejected(&format!("{command} --at hl"), "`allocating` needs the stage `rc`");
}

#[test]
fn the_allocator_replaces_the_pool_in_a_resumed_dump() {
    let dump = write_program("dump", &get_output("lower steps.mlir --to rc"));
    let mlir = get_output(&format!("lower {dump} --to mlir --strategy allocator=freelist"));
    assert!(mlir.contains("@free_list.") && !mlir.contains("@pool.allocate"), "{mlir}");
}

#[test]
fn passes_the_fuzzer() {
    assert!(get_output(&format!("fuzz --programs 20 -O0 {STRATEGY}")).contains("programs passed"));
}

#[test]
fn is_quoted_by_the_manual() {
    assert_documented("Policies", concat!(include_str!("../src/same_variant.rs"), include_str!("../src/free_list.rs")));
    assert_documented("An analysis", include_str!("../src/allocating.rs"));
}
