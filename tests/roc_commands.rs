//! `check`, `eval`, `test` and `repl`.

use crate::support::{ProcessOutput, command, files, run, terrace};
use std::io::{Seek, Write};

/// Runs a command on a module with this text.
fn on_module(arguments: &[&str], source: &str) -> ProcessOutput {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("main.roc"), source).unwrap();
    run(command(arguments).arg("main.roc").current_dir(directory.path()))
}

fn repl(input: &str) -> ProcessOutput {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).and_then(|()| file.rewind()).unwrap();
    run(command(["repl"]).stdin(file))
}

#[test]
fn check_fails_on_errors_but_not_on_warnings() {
    let warned = on_module(&["check"], "f = |unused| 1");
    assert_eq!((warned.status, warned.stderr.lines().next()), (Some(0), Some("warning: `unused` is never used")));
    let failed = on_module(&["check"], "a = nope\nb : U8\nb = 300");
    assert_eq!((failed.status, failed.stderr.matches("error: ").count()), (Some(1), 2));
}

#[test]
fn eval_prints_main_or_an_expression() {
    assert_eq!(terrace(["eval", "--expr", "-1 + 3"]).ok(), "2.0\n");
    assert_eq!(on_module(&["eval"], "main = { b: [Ok(1.U8)], a: \"x\" }").ok(), "{ a: \"x\", b: [Ok(1)] }\n");
    assert_eq!(on_module(&["eval", "--expr=double(4)", "--interpret=rc"], "double = |n| n * 2").ok(), "8.0\n");
}

#[test]
fn a_crash_is_a_compile_error_in_main_but_not_in_an_expression() {
    assert!(on_module(&["eval"], "main = 1.U8 // 0").stderr.starts_with("error: this crashed"));
    let crashed = terrace(["eval", "--expr=1.U8 // 0"]);
    assert_eq!(
        (crashed.status, crashed.stderr.lines().next()),
        (Some(1), Some("Roc application crashed with this message:"))
    );
}

#[test]
fn tests_go_on_after_a_failure_and_after_a_crash() {
    let source = "positive = |n| {\n expect n > 0\n n\n}\nexpect 1 + 1 == 3\nexpect crash \"early\"\nexpect positive(0) == 0\nexpect positive(1) == 1";
    for options in [&["test"][..], &["test", "--interpret=hl"]] {
        let ran = on_module(options, source);
        assert_eq!((ran.status, &*ran.stdout), (Some(1), "1 passed, 3 failed\n"));
        for expected in ["left = 2.0", "right = 3.0", "this test crashed", "^ early", "reached an `expect` that failed"]
        {
            assert!(ran.stderr.contains(expected), "{expected} is not in {}", ran.stderr);
        }
    }
    assert_eq!(on_module(&["test"], "x = 1").ok(), "0 passed, 0 failed\n");
}

#[test]
fn the_expects_of_the_language_pass_natively() {
    for file in files("frontend/tests/language", ".roc") {
        let summary = run(command(["test", "--verify-each"]).arg(&file)).ok();
        assert!(summary.ends_with(" passed, 0 failed\n") && !summary.starts_with("0 "), "{summary}");
    }
}

#[test]
fn the_prompt_keeps_definitions_through_errors_and_crashes() {
    let ran = repl(
        "k : U8\nk = 2\nscale = |n| {\n n * k\n}\ncrash \"stop\"\nk = nope\nscale(3.U8)\nk = 5.U8\nscale(3)\n:type [k]\n",
    );
    assert!(ran.stderr.contains("\tstop") && ran.stderr.contains("the name `nope` is not defined"), "{}", ran.stderr);
    assert_eq!(ran.ok(), "k : U8\nscale : U8 -> U8\n6\nk : U8\n15\nList(U8)\n");
}

#[test]
fn the_prompt_shows_an_expression_at_each_stage() {
    for (stage, expected) in
        [("hl", "hl.func"), ("flow", "flow.func"), ("rc", "stage = \"rc\""), ("llvm", "llvm.func"), ("asm", "main:")]
    {
        assert!(repl(&format!(":{stage} [1, 2].len()\n")).ok().contains(expected), "{stage}");
    }
}
