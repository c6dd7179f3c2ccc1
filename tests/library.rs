//! Roc's library, tested by the top-level `expect`s of the files in `tests/roc`.

use crate::support::{command, files, read, run, terrace};
use serde_json::Value;
use std::process::Command;
use terrace_dialects::Sources;
use terrace_frontend::{Entry, InlineExpects, compile_with};

#[test]
fn expects_hold_natively_and_interpreted() {
    for file in files("tests/roc", ".roc") {
        let count = read(&file).lines().filter(|line| line.starts_with("expect")).count();
        for flags in [["-O1", "--verify-each"], ["--strategy", "baseline"], ["--interpret", "rc"]] {
            let printed = terrace(["test", file.to_str().unwrap(), flags[0], flags[1]]).ok();
            assert!(printed.ends_with(&format!("{count} passed, 0 failed\n")), "{file:?} {flags:?}: {printed}");
        }
    }
}

#[test]
fn effects_run_once_and_in_order() {
    let expected = "lazy 13 [Ok(1), Err(TooLarge)]\n13 Err(TooLarge)\n21 Ok([1])\n400 Ok(Ok(0))\nab\n\
                    2123 Err(TooLarge)\n012345 [(0, 3), (1, 5)]\n0.12.45 9\n";
    assert_eq!(terrace(["run", "tests/roc/programs/effects.roc", "-O0"]).ok(), expected);
}

#[test]
fn unique_collections_and_their_values_are_updated_in_place() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let printed = terrace(["run", "tests/roc/programs/in_place.roc", "-O0", "--counts", path, "--", "10000"]).ok();
    assert_eq!(printed, "(10000, 10000, 5000)\n");
    let counts: Value = serde_json::from_str(&read(path)).unwrap();
    assert_eq!((&counts["copies"], &counts["leaked"]), (&0.into(), &0.into()));
    assert!(counts["allocations"].as_u64().unwrap() < 100, "{counts}");
}

#[test]
fn inline_expects_are_omitted_by_build_and_compare_only() {
    const SOURCE: &str = "tests/roc/programs/inline_expects.roc";
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("program");
    let has_failed_expect = |command: &mut Command| {
        let output = command.output().unwrap();
        assert_eq!(output.stdout, b"finished\n");
        assert_eq!(output.status.success(), output.stderr.is_empty());
        output.stderr.starts_with(b"Expect failed")
    };
    for (flags, in_run, in_build) in
        [(&[][..], true, false), (&["--expects", "keep"], true, true), (&["--expects", "omit"], false, false)]
    {
        assert_eq!(has_failed_expect(command(["run", "-O0", SOURCE]).args(flags)), in_run, "{flags:?}");
        run(command(["build", "-O0", SOURCE, "-o"]).arg(&executable).args(flags)).ok();
        assert_eq!(has_failed_expect(&mut Command::new(&executable)), in_build, "{flags:?}");
    }

    let count_allocations = |flags: &[&str]| {
        let mut compare = command(["compare", SOURCE, "-O0", "--also=default", "--runs=1", "--json=-"]);
        let results: Value = serde_json::from_slice(&compare.args(flags).output().unwrap().stdout).unwrap();
        results["programs"][0]["variants"][0]["counts"]["allocations"].as_u64()
    };
    assert_eq!(count_allocations(&[]), Some(0));
    assert_ne!(count_allocations(&["--expects=keep"]), Some(0));
}

#[test]
fn omitted_expects_still_fail_at_compile_time() {
    let source = "double = |n| {\n expect n < 5\n n * 2 }\nvalue = double(7.U8)\nmain = value";
    let mut sources = Sources::default();
    let file = sources.add("main.roc", source);
    let compiled = compile_with(&mut sources, file, Entry::Main, InlineExpects::Omit);
    assert_eq!(compiled.diagnostics[0].message, "this `expect` failed");
}

#[test]
fn invalid_arguments_crash() {
    for (expression, message) in [
        ("List.reserve([1.U64], 1.U64.shl_wrap(61)).capacity()", "capacity is too large"),
        ("Str.reserve(\"a\", U64.highest)", "capacity is too large"),
        ("Iter.custom(0.U8, Ok(1), |n| Ok((n, n))).sum()", "more items than its length hint"),
        ("Dec.round_to(1, { step: 0, ties: ToEven })", "positive `step`"),
        ("Dec.highest.ceiling()", "Dec.ceiling overflowed"),
        ("F64.is_approx_eq(1, 1, { rel: 2, abs: 0 })", "`rel` from 0 to 1"),
    ] {
        let stderr = String::from_utf8(command(["eval", "--expr", expression]).output().unwrap().stderr).unwrap();
        assert!(stderr.starts_with("Roc application crashed") && stderr.contains(message), "{expression}: {stderr}");
    }
}

/// At -O0, LLVM turns no call into a jump.
#[test]
fn tail_calls_and_freeing_take_constant_stack() {
    let expected = "200000 True 1\n5000050000 Ok(7)\n100000\nperformed\n2\n99999\ndeep\n1\n";
    for strategy in ["default", "closures=boxed", "baseline,tail=mutual", "baseline,tail=cons,closures=sets"] {
        let mut terrace = command(["run", "tests/roc/programs/tail_calls.roc", "-O0", "--verify-each"]);
        assert_eq!(
            run(terrace.args(["--strategy", strategy]).env("TERRACE_STACK_MB", "1")).ok(),
            expected,
            "{strategy}"
        );
    }
}
