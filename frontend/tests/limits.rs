//! Large programs compile, and those past a limit are rejected.

use crate::support::{compile_module, eval, run};
use terrace_frontend::{Entry, MAX_CHAIN, MAX_NESTING};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn rejects_excessive_nesting() {
    let nested = |open: &str, close: &str, depth: u32| {
        format!("{}1{}", open.repeat(depth as usize), close.repeat(depth as usize))
    };
    assert_eq!(eval(&format!("main = {}", nested("(", ")", MAX_NESTING - 1))).unwrap(), "1.0");
    for (before, open, close) in [
        ("main = ", "[", "]"),
        ("main = ", "|_| ", ""),
        ("main = ", "!", ""),
        ("main : ", "List(", ")"),
        ("main = |", "A(", ")"),
    ] {
        let error = eval(&format!("{before}{}", nested(open, close, 100 * MAX_NESTING))).unwrap_err();
        assert_eq!(error, "this is nested deeper than the limit of 1000");
    }
}

#[test]
fn rejects_excessive_chains() {
    assert_eq!(eval(&format!("main = 0{}", " + 1".repeat(MAX_CHAIN as usize))).unwrap(), "20000.0");
    for link in [" + 1", ".abs()", " and x"] {
        let error = eval(&format!("main = x{}", link.repeat(MAX_CHAIN as usize + 1))).unwrap_err();
        assert_eq!(error, "this chain is longer than the limit of 20000");
    }
}

#[test]
fn compiles_long_list_and_match() {
    assert_eq!(eval(&format!("main = [{}].len()", lines(100_000, |n| format!("{n},")))).unwrap(), "100000");
    let arms = lines(5_000, |n| format!("T{n} => {n}"));
    assert_eq!(eval(&format!("f = |tag| match tag {{ {arms} }}\nmain = f(T4999)")).unwrap(), "4999.0");
}

#[test]
fn compiles_deep_call_chain() {
    let functions = lines(10_000, |n| format!("f{n} = |x| f{}(x) + 1", n + 1));
    assert_eq!(eval(&format!("{functions}f10000 = |x| x\nmain = f0(0.U64)")).unwrap(), "10000");
}

#[test]
fn rejects_unbounded_type_growth() {
    let doubling = lines(40, |n| format!("f{n} = |x| f{0}(f{0}(x))", n + 1));
    let error = eval(&format!("{doubling}f40 = |x| (x, x)\nmain = 1")).unwrap_err();
    assert!(error.ends_with("has more parts than the limit of 10000"), "{error}");
    let error = eval("Chain := { next : List(Chain) ?? [{}] }\nmain = Chain.{}").unwrap_err();
    assert_eq!(error, "`next` is defined in terms of itself");
    let error = eval("Nest(a) := [End, More(Nest((a, a)), Nest(List(a)))]\nmain : Nest(U8)\nmain = End").unwrap_err();
    assert_eq!(error, "this recursive use of `Nest` changes its type variables");
}

/// A `match` on `2 * arm_count` columns whose arms test two columns each, followed by `last_arm`.
fn write_wide_match(arm_count: usize, last_arm: &str) -> String {
    let write_tuple = |write_column: &dyn Fn(usize) -> String| {
        format!("({})", Vec::from_iter((0..2 * arm_count).map(write_column)).join(", "))
    };
    let arms = lines(arm_count, |arm| {
        format!("{} => {arm}", write_tuple(&|column| if column % arm_count == arm { "True" } else { "_" }.to_owned()))
    });
    format!(
        "f = |tuple| match tuple {{ {arms} {last_arm} }}\nmain = f({})",
        write_tuple(&|column| format!("{column} > 2"))
    )
}

#[test]
fn analyses_wide_matches() {
    assert_eq!(eval(&write_wide_match(40, "_ => 99")).unwrap(), "3.0");
    let annotation = format!("f : ({}) -> U8\n", ["Bool"; 80].join(", "));
    assert_eq!(eval(&(annotation + &write_wide_match(40, ""))).unwrap_err(), "this `match` is not exhaustive");
}

/// The arms encode the pigeonhole principle, so they are exhaustive, but no case split proves that quickly.
#[test]
fn reports_the_match_analysis_limit() {
    let (hole_count, pigeon_count) = (9, 10);
    let column_count = hole_count * pigeon_count;
    let write_arm = |columns: Vec<usize>, tag| {
        let patterns = (0..column_count).map(|column| if columns.contains(&column) { tag } else { "_" });
        format!("({}) => 0\n", Vec::from_iter(patterns).join(", "))
    };
    let mut arms = lines(pigeon_count, |pigeon| {
        write_arm(Vec::from_iter(pigeon * hole_count..(pigeon + 1) * hole_count), "False")
    });
    for second in 0..column_count {
        arms.extend(
            (second % hole_count..second).step_by(hole_count).map(|first| write_arm(vec![first, second], "True")),
        );
    }
    let source = format!(
        "f : ({}) -> U8\nf = |tuple| match tuple {{ {arms} }}\nmain = 1",
        vec!["Bool"; column_count].join(", ")
    );
    assert_eq!(eval(&source).unwrap_err(), "analysing this `match` takes more steps than the limit of 50000000");
}

#[test]
fn checks_shared_aliases_as_graphs() {
    let aliases = lines(60, |n| format!("T{}(a) : {{ left : List(T{n}(a)), right : List(T{n}(a)) }}", n + 1));
    let function = "is_same : T60(Str), T60(Str) -> Bool\nis_same = |a, b| a == b";
    assert_eq!(eval(&format!("T0(a) : a\n{aliases}{function}\nmain = 1")).unwrap(), "1.0");
    let doubling = lines(60, |n| format!("T{}(a) : (T{n}((a, U8)), T{n}((a, Str)))", n + 1));
    let error = eval(&format!("T0(a) : a\n{doubling}main = 1")).unwrap_err();
    assert!(error.ends_with("expands to more parts than the limit of 100000"), "{error}");
}

#[test]
fn never_skips_a_slow_top_level_value() {
    let source = "unused = {
        var $total = 0.U64
        for index in 0..<1_000_000 { $total = $total + index % 3 }
        expect $total == 0
        $total
    }
    main! = |_| Ok({})";
    assert_eq!(compile_module("main.roc", source, Entry::Check).unwrap_err(), "this `expect` failed");
    assert_eq!(
        run(&compile_module("main.roc", source, Entry::Program).unwrap(), &[]).1,
        "Expect failed: expect failed\n"
    );
}
