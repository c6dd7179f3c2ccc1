//! `--check-leaks` accounts for all memory in the code as shipped: the inline pool, arenas, vectors and threads.

use crate::support::{Workspace, root};
use terrace::Session;
use terrace::dialects::ops::rc;
use terrace::dialects::{Op, OpDef};
use terrace::lowering::Toolkit;
use terrace::lowering::mlir::{Emitter, Lowering, Word};

const EXPECTED: &str = "(16383, [16383, 16383, 16383], 9, \"abababababababababababababab\") 17\n";

#[test]
fn optimized_code_frees_all_its_memory() {
    let workspace = Workspace::new(&["all_allocators.roc"]);
    let ir = workspace.run_script("terrace lower all_allocators.roc --check-leaks --to llvm-ir").ok();
    for evidence in ["@terrace_classes", "@terrace_region_grow", "@terrace_share", " x i64>"] {
        assert!(ir.contains(evidence), "the program does not use {evidence}");
    }
    // Valgrind accounts for what the runtime takes from `malloc` for itself, such as scratch buffers.
    let script = "terrace build all_allocators.roc --check-leaks -o program && TERRACE_THREADS=3 TERRACE_STACK_MB=8 \
        valgrind --quiet --error-exitcode=99 --leak-check=full --errors-for-leak-kinds=all ./program";
    assert_eq!(workspace.run_script(script).ok(), EXPECTED);
}

#[test]
fn the_benchmarks_free_all_their_memory() {
    let script = format!(
        "shopt -s globstar; for source in {}/bench/**/main.roc; do directory=$(dirname $source); echo $source
            terrace run $source -O1 --check-leaks -- $(cat $directory/args-small) >output || exit
            cmp output $directory/expected-small || exit
        done",
        root().display()
    );
    assert!(Workspace::new(&[]).run_script(&script).ok().lines().count() > 20);
}

/// Builds the program with a buggy `lowering` of `ops`, and returns the bytes that it leaks from the pool, the arena
/// and `malloc`.
fn measure_injected_leak(ops: &[&'static OpDef], lowering: Lowering) -> Vec<usize> {
    let mut toolkit = Toolkit::default();
    ops.iter().for_each(|def| toolkit.add_op(def, lowering));
    let (workspace, mut session) = (Workspace::new(&["all_allocators.roc"]), Session::new(toolkit));
    (session.checks_leaks, session.opt_level) = (true, terrace::native::OptLevel::O0);
    let program = session.load(&workspace.path().join("all_allocators.roc")).unwrap();
    std::fs::write(workspace.path().join("bytes"), session.build(program).unwrap()).unwrap();
    // Another test's child may have inherited the file while it was open, which would stop it from running.
    let output = workspace.run_script("install bytes program && ./program");
    assert_eq!((output.status, output.stdout.as_str()), (Some(1), EXPECTED));
    assert!(output.stderr.starts_with("error: memory leak: "), "{}", output.stderr);
    output.stderr.split(' ').filter_map(|word| word.parse().ok()).collect()
}

fn release_unless_type_is(emitter: &mut Emitter, op: &Op, leaked_type: &str) -> Vec<Word> {
    let (ty, depth) = (emitter.ty(op.operands[0]), emitter.index(0));
    if ty.to_string() != leaked_type {
        emitter.release(ty, &emitter.words(op.operands[0]), depth);
    }
    Vec::new()
}

#[test]
fn reports_a_leak_injected_into_each_allocator() {
    let releases = [&rc::DEC, &rc::ABANDON];
    let trees = measure_injected_leak(&releases, |emitter, op| release_unless_type_is(emitter, op, "list<@Tree>"));
    assert!(matches!(trees[..], [(700_000..), 0, 0]), "{trees:?}");
    let arena = measure_injected_leak(&[&rc::REGION_END], |_, _| Vec::new());
    assert!(matches!(arena[..], [0, (200_000..), 0]), "{arena:?}");
    let numbers = measure_injected_leak(&releases, |emitter, op| release_unless_type_is(emitter, op, "list<i64>"));
    assert!(matches!(numbers[..], [_, 0, (11_200_000..)]), "{numbers:?}");
}
