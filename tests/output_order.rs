//! All that a program writes, itself or through C, appears once and in order, however the program ends.

use crate::support::Workspace;

/// Checks the merged standard output and standard error, under `run` and `build`.
#[track_caller]
fn assert_output(workspace: &Workspace, name: &str, status: i32, expected: &str) {
    for script in [format!("terrace run {name}.mlir"), format!("terrace build {name}.mlir && ./{name}")] {
        let output = workspace.run_script(&format!("export TERRACE_THREADS=3; {script} 2>&1"));
        assert_eq!((output.status, output.stdout.as_str()), (Some(status), expected), "{script}");
    }
}

#[test]
fn output_keeps_its_order_with_that_of_c() {
    let workspace = Workspace::new(&["write_then_exit.mlir", "c_output_then_crash.mlir", "order.mlir"]);
    assert_output(&workspace, "write_then_exit", 0, "result: 42\n");
    assert_output(&workspace, "c_output_then_crash", 1, "A\nRoc application crashed with this message:\n\n\tstop\n");
    assert_output(&workspace, "order", 0, "A\nB\n");
    workspace.run_script("sed 's/as \"exit\"/as \"_exit\"/' write_then_exit.mlir >immediate_exit.mlir").ok();
    assert_output(&workspace, "immediate_exit", 0, "result: 42\n");
}

#[test]
fn an_abort_loses_no_output() {
    let workspace = Workspace::new(&["order.mlir"]);
    let text = workspace
        .read_file("order.mlir")
        .replace("%unit = hl.record () : {}", "%third = c.call @put_byte(%letter) : i32\n%unit = c.call @abort() : {}");
    workspace.write_file("abort.mlir", &format!("c.import @abort() -> {{}}\n{text}"));
    let output = workspace.run_script("ulimit -c 0; terrace build abort.mlir && ./abort; echo \" $?\"");
    assert_eq!(output.stdout, "A\nB\nA 134\n");
}

#[test]
fn a_forked_child_repeats_no_output_and_exits() {
    let sum = "[dbg] 1.682941969615793\n";
    assert_output(&Workspace::new(&["fork.mlir"]), "fork", 0, &format!("before fork\n{sum}{sum}"));
}

#[test]
fn a_stack_overflow_during_a_flush_loses_no_output() {
    let workspace = Workspace::new(&["overflow_in_flush.roc"]);
    workspace.run_script("terrace build overflow_in_flush.roc -o program").ok();
    let run_to_depth = |depth: &usize| workspace.run_script(&format!("TERRACE_STACK_MB=1 ./program {depth}"));
    let depths = Vec::from_iter(0..200_000);
    let first_overflow = depths.partition_point(|depth| run_to_depth(depth).status == Some(0));
    // As the depth grows, the overflow moves outwards through each call that the flush makes.
    for depth in &depths[first_overflow..][..200] {
        let output = run_to_depth(depth);
        assert!(output.stderr.starts_with("error: stack overflow"), "{depth}: {}", output.stderr);
        assert!(output.stdout.starts_with("written before the overflow\n"), "{depth}");
        assert_eq!(output.stdout.matches("written").count(), 1, "{depth}");
    }
}
