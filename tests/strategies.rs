//! Every value of every axis is a lowering of its own, and is right in company with every other.

use crate::support::{command, files, read, run, terrace};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use terrace::generate::Fuzzer;
use terrace::lowering::parallel::{count_cores, map_in_parallel};
use terrace::lowering::{Axis, Toolkit};

/// Strategies in which each value of each axis meets each value of every other, chosen greedily.
fn all_pairs(axes: &[Axis]) -> Vec<String> {
    let values = || axes.iter().enumerate().flat_map(|(at, axis)| axis.choices.iter().map(move |it| (at, it.name)));
    let mut missing: BTreeSet<_> =
        values().flat_map(|a| values().filter(move |b| a.0 < b.0).map(move |b| (a, b))).collect();
    let mut strategies = Vec::new();
    while let Some(&(a, b)) = missing.first() {
        let mut chosen = vec![a, b];
        for axis in (0..axes.len()).filter(|&axis| axis != a.0 && axis != b.0) {
            let gain =
                |&value: &_| chosen.iter().filter(|&&it| missing.contains(&(it.min(value), it.max(value)))).count();
            chosen.extend(values().filter(|value| value.0 == axis).max_by_key(gain));
        }
        missing.retain(|(a, b)| !chosen.contains(a) || !chosen.contains(b));
        let pairs: Vec<_> = chosen.iter().map(|&(axis, value)| format!("{}={value}", axes[axis].name)).collect();
        strategies.push(pairs.join(","));
    }
    strategies
}

fn programs_in(directory: &str) -> impl Iterator<Item = PathBuf> {
    files(directory, "").into_iter().map(|directory| directory.join("main.roc")).filter(|file| file.exists())
}

/// Runs a benchmark at its small size, checks what it prints, and returns its heap statistics if they are enabled.
fn run_small(file: &std::path::Path, options: &[&str], collects_statistics: bool) -> Value {
    let counts = tempfile::NamedTempFile::new().unwrap();
    let mut command = command(["run"].iter().chain(options));
    command.arg(file).args(collects_statistics.then(|| format!("--counts={}", counts.path().display())));
    let ran = run(command.arg("--").args(read(file.with_file_name("args-small")).split_whitespace()));
    let expected = read(file.with_file_name("expected-small"));
    assert!(ran.status == Some(0) && ran.stdout == expected, "{command:?}: {ran:?}");
    if collects_statistics { serde_json::from_str(&read(counts.path())).unwrap() } else { Value::Null }
}

#[test]
fn all_pairs_are_right_on_the_benchmarks() {
    let strategies = all_pairs(&Toolkit::default().axes).into_iter().enumerate();
    map_in_parallel(
        strategies,
        count_cores(),
        || (),
        |(), (strategy_index, strategy)| {
            // The strategies take turns, so that each runs a fifth of the programs.
            for (index, file) in programs_in("bench").skip(strategy_index % 5).step_by(5).enumerate() {
                let counts = run_small(&file, &["-O0", "--verify-each", "--strategy", &strategy], true);
                assert_eq!(counts["leaked"], 0, "{} under {strategy}", file.display());
                // Counting keeps allocation out of line, so each strategy also runs one program as it really is.
                if index == strategy_index / 5 % 3 {
                    run_small(&file, &["-O2", "--strategy", &strategy], false);
                }
            }
        },
    );
}

#[test]
fn all_pairs_are_right_on_generated_programs() {
    const EACH: u64 = 3;
    let toolkit = Toolkit::default();
    let work = move || {
        for (first, strategy) in (50_000..).step_by(EACH as usize).zip(all_pairs(&toolkit.axes)) {
            let (toolkit, command) = (toolkit.clone(), Some(env!("CARGO_BIN_EXE_terrace").into()));
            let fuzzer = Fuzzer { command, strategy, batch_size: EACH as usize, ..Fuzzer::new(toolkit) };
            let statistics =
                fuzzer.run(first..first + EACH, |_| {}).unwrap_or_else(|it| panic!("{}\n{}", it.options, it.report));
            assert!(statistics.passed_count > 0);
        }
    };
    std::thread::Builder::new().stack_size(256 << 20).spawn(work).unwrap().join().unwrap();
}

fn lowered(file: impl AsRef<std::path::Path>, stage: &str, strategy: &str) -> String {
    let text = terrace(["lower", file.as_ref().to_str().unwrap(), "--to", stage, "--strategy", strategy]).ok();
    text.lines().filter(|line| !line.starts_with("module attributes")).collect::<Vec<_>>().join("\n")
}

#[test]
fn no_two_values_of_an_axis_give_the_same_code() {
    for axis in Toolkit::default().axes {
        let names = || axis.choices.iter().map(|choice| choice.name);
        let mut alike: Vec<_> = names().flat_map(|a| names().filter(move |&b| a < b).map(move |b| (a, b))).collect();
        let others = files("tests/files/strategies", "");
        for file in others.into_iter().chain(programs_in("bench")).chain(programs_in("bench/kernels")) {
            let values = BTreeSet::from_iter(alike.iter().flat_map(|&(a, b)| [a, b]));
            let lower_under = |value| (value, lowered(&file, "mlir", &format!("{}={value}", axis.name)));
            let code = BTreeMap::from_iter(values.into_iter().map(lower_under));
            alike.retain(|&(a, b)| code[a] == code[b]);
        }
        assert_eq!(alike, [], "on the axis {}", axis.name);
    }
}

#[test]
fn each_value_saves_what_it_is_for() {
    for (benchmark, count, costlier, cheaper) in [
        ("msort", "allocations", "ownership=scope", "ownership=precise"),
        ("nqueens", "increments", "ownership=precise", "ownership=borrow"),
        ("nqueens", "increments", "ownership=precise", "ownership=fixpoint"),
        ("rbtree", "allocations", "reuse=off", "reuse=reset"),
        ("rbtree", "allocations", "reuse=off", "reuse=cells"),
        ("rbtree", "increments", "counts=calls", "counts=inline"),
        ("nbe", "allocations", "closures=boxed", "closures=sets"),
        ("deriv", "allocations", "layout=plain", "layout=packed"),
        ("binarytrees", "peak_bytes", "layout=roc", "layout=plain"),
        ("pipeline", "allocations", "arrays=scalar", "arrays=fused"),
    ] {
        let file = crate::support::root().join(format!("bench/{benchmark}/main.roc"));
        let [more, fewer] =
            [costlier, cheaper].map(|it| run_small(&file, &["-O0", "--strategy", it], true)[count].as_u64());
        assert!(more > fewer, "{benchmark} has {more:?} {count} under {costlier}, and {fewer:?} under {cheaper}");
    }
}
