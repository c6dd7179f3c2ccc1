//! The extended command has the op, the pass and the strategy everywhere that Terrace has its own.

use std::process::Command;

fn printed(arguments: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_terrace-prefetch"));
    let output = command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_program_means_the_same() {
    assert_eq!(printed("run sum.mlir --strategy arrays=prefetched --verify-each --check-each"), "321");
    assert_eq!(printed("run sum.mlir --strategy arrays=prefetched --interpret rc"), "321");
}

#[test]
fn only_the_new_strategy_prefetches() {
    assert!(printed("lower sum.mlir --to llvm-ir --strategy arrays=prefetched").contains("call void @llvm.prefetch"));
    assert!(!printed("lower sum.mlir --to llvm-ir").contains("llvm.prefetch"));
}

#[test]
fn a_pipeline_sets_the_option() {
    let flow = printed("opt sum.mlir --passes lower{to=expand-lists},insert-prefetches{arrays=prefetched,distance=77}");
    assert!(flow.contains("arith.constant 77 : i64") && flow.contains("cache.prefetch"), "{flow}");
}

#[test]
fn the_listings_have_the_additions() {
    assert!(printed("strategies").contains("prefetched"));
    assert!(printed("opt --list-passes").contains("runs under `arrays=prefetched`"));
}

#[test]
fn the_tutorial_quotes_the_source() {
    let (source, tutorial) = (include_str!("../src/main.rs"), include_str!("../../../docs/extending.md"));
    let tutorial = tutorial.split("\n## A dialect").next().unwrap();
    let quotes: Vec<_> = tutorial.split("```rust\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    assert!(!quotes.is_empty());
    quotes.iter().for_each(|quote| assert!(source.contains(quote), "src/main.rs does not have:\n{quote}"));
}
