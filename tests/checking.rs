//! The checks agree with each other on the benchmarks, and catch what they are meant to.

use crate::support::{command, files, read, run, terrace};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use terrace::Session;
use terrace::analysis::check_ownership;
use terrace::dialects::ops::{flow, io, list, rc};
use terrace::dialects::{Block, Module, Op};
use terrace::lowering::{Level, Observer, Pass, Program, Toolkit};
use terrace::observers::{CheckEach, Verify};

struct Benchmark {
    source: PathBuf,
    arguments: Vec<String>,
    expected: String,
}

/// Each at its small size.
fn benchmarks() -> impl Iterator<Item = Benchmark> {
    files("bench", "").into_iter().filter(|directory| directory.join("main.roc").exists()).map(|directory| Benchmark {
        source: directory.join("main.roc"),
        arguments: read(directory.join("args-small")).split_whitespace().map(String::from).collect(),
        expected: read(directory.join("expected-small")),
    })
}

impl Benchmark {
    #[track_caller]
    fn passes(&self, options: &[&str]) {
        let printed = run(command(["run"]).args(options).arg(&self.source).arg("--").args(&self.arguments)).ok();
        assert_eq!(printed, self.expected, "{:?} with {options:?}", self.source);
    }
}

#[test]
fn benchmarks_give_their_answer_at_every_interpreted_level() {
    for benchmark in benchmarks() {
        for stage in ["hl", "flow", "rc"] {
            benchmark.passes(&["--verify-each", "--interpret", stage]);
        }
    }
}

#[test]
fn no_pass_changes_what_a_benchmark_does() {
    benchmarks().for_each(|benchmark| benchmark.passes(&["--check-each", "--interpret", "rc"]));
}

#[test]
fn native_and_interpreted_counts_are_equal_at_every_location() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("counts.json").display().to_string();
    for benchmark in benchmarks() {
        for strategy in ["default", "baseline"] {
            let [native, interpreted] = ["-O0", "--interpret=rc"].map(|how| {
                benchmark.passes(&[how, "--strategy", strategy, "--counts", &path]);
                serde_json::from_str::<Value>(&read(&path)).unwrap()
            });
            assert_eq!(native, interpreted, "{:?} under {strategy}", benchmark.source);
            assert!(native["leaked"] == 0 && native["allocations"] != 0);
        }
    }
}

#[test]
fn valgrind_finds_nothing_in_the_benchmarks() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("benchmark");
    for benchmark in benchmarks() {
        run(command(["build", "--strategy", "allocator=malloc", "-o"]).arg(&executable).arg(&benchmark.source)).ok();
        let mut valgrind = Command::new("valgrind");
        // The search for leaks scans the whole stack.
        valgrind.env("TERRACE_STACK_MB", "64");
        valgrind.args(["--quiet", "--error-exitcode=99", "--leak-check=full", "--errors-for-leak-kinds=all"]);
        assert_eq!(run(valgrind.arg(&executable).args(&benchmark.arguments)).ok(), benchmark.expected);
    }
}

fn lowered(source: &Path, strategy: &str) -> Module {
    let mut session = Session::new(Toolkit::default());
    session.choose(strategy).unwrap();
    let program = session.load(source).unwrap();
    session.lower(program, Level::Rc).unwrap().ir().unwrap().clone()
}

/// Replaces each op with what `edit` makes of it.
pub fn edit_ops(block: &mut Block, edit: &mut impl FnMut(Op) -> Vec<Op>) {
    block.ops = std::mem::take(&mut block.ops).into_iter().flat_map(&mut *edit).collect();
    block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| edit_ops(region, edit));
}

fn is_count(op: &Op) -> bool {
    op.is(&rc::INC) || op.is(&rc::DEC)
}

/// Checks that each count op of `module` is needed exactly once, and returns how many mutants that took.
fn kill_mutants(module: &Module, name: &str) -> usize {
    assert_eq!(check_ownership(module), Ok(()), "{name}");
    // The other functions matter only for their parameters.
    let mut mutant = module.clone();
    let no_body = || vec![Op::new(&flow::UNREACHABLE, [])];
    mutant.funcs.values_mut().for_each(|func| func.body.ops = no_body());
    let mut mutants = 0;
    for func in module.funcs.values() {
        let mut counts = 0;
        func.body.walk(&mut |op| counts += usize::from(is_count(op)));
        for (victim, copies) in (0..counts).flat_map(|victim| [(victim, 0), (victim, 2)]) {
            let (mut body, mut seen) = (func.body.clone(), 0..);
            edit_ops(&mut body, &mut |op| {
                if is_count(&op) && seen.next() == Some(victim) { vec![op; copies] } else { vec![op] }
            });
            mutant.funcs[&func.name].body = body;
            assert!(check_ownership(&mutant).is_err(), "{name}: {copies} of count op {victim} in @{}", func.name);
            mutants += 1;
        }
        mutant.funcs[&func.name].body.ops = no_body();
    }
    mutants
}

#[test]
fn deleting_or_doubling_any_count_is_refused() {
    let mut mutants = 0;
    for source in benchmarks().map(|benchmark| benchmark.source).chain(files("tests/regressions", ".roc")) {
        for strategy in ["default", "baseline"] {
            mutants += kill_mutants(&lowered(&source, strategy), &format!("{source:?} under {strategy}"));
        }
    }
    println!("{mutants} mutants");
    assert!(mutants > 1000);
}

#[test]
fn rc_text_is_checked_without_being_asked() {
    let dump = terrace(["lower", "examples/double.mlir", "--to", "rc", "--strategy", "baseline"]).ok();
    let release = dump.lines().find(|line| line.contains("rc.dec")).unwrap();
    let file = tempfile::Builder::new().suffix(".mlir").tempfile().unwrap();
    std::fs::write(&file, dump.replacen(release, "", 1)).unwrap();
    for options in [&["run"][..], &["run", "--interpret=rc"], &["lower", "--to=rc"]] {
        let ran = run(command(options).arg(file.path()));
        assert!(ran.status == Some(1) && ran.stdout.is_empty() && ran.stderr.starts_with("error"), "{ran:?}");
    }
}

const UPDATE: &str = r#"
hl.func @main(%args: list<str>) -> i32 {
  %first = hl.literal "first" : str
  %second = hl.literal "second" : str
  io.write %first
  io.dbg %second
  %zero = list.len %args
  %items = list.of(%zero, %zero) : list<i64>
  %old = list.get %items[%zero] : i64
  %updated = list.set %items[%zero], %old : list<i64>
  %new = list.get %updated[%zero] : i64
  %status = arith.trunci %new : i64 to i32
  hl.return %status
}"#;

/// What `observer` says when `pass` runs after `earlier`.
fn verdict(observer: impl Observer + 'static, earlier: &str, pass: Pass) -> String {
    let mut toolkit = Toolkit::default();
    toolkit.add_pass_after(earlier, pass);
    let mut session = Session::new(toolkit);
    session.observers.push(Box::new(observer));
    let file = session.sources.add("update.mlir", UPDATE);
    let program: Program = session.parse(file).unwrap();
    session.lower(program, Level::Rc).err().unwrap().0[0].render(&session.sources, false)
}

fn edit_main(module: &mut Module, mut edit: impl FnMut(Op) -> Vec<Op>) {
    edit_ops(&mut module.funcs[0].body, &mut edit);
}

#[test]
fn reports_failing_pass() {
    let reorder = Pass::optional("reorder", Level::Flow, "", |module, _| {
        let ops = &mut module.funcs[0].body.ops;
        let write = ops.iter().position(|op| op.is(&io::WRITE)).unwrap();
        ops.swap(write, write + 1);
        Ok(())
    });
    let keep_alive = Pass::optional("keep-alive", Level::Flow, "", |module, _| {
        let length = module.funcs[0].locals.value(terrace::dialects::Type::I64);
        edit_main(module, |op| match op.is(&list::SET) {
            true => vec![op.clone(), Op::new(&list::LEN, [op.operands[0]]).with_results([length])],
            false => vec![op],
        });
        Ok(())
    });
    let forget = Pass::optional("forget", Level::Rc, "", |module, _| {
        let is_list: Vec<_> = module.funcs[0].body.ops.iter().filter(|op| op.is(&rc::STORE)).map(Op::result).collect();
        edit_main(module, |op| if op.is(&rc::DEC) && is_list.contains(&op.operands[0]) { vec![] } else { vec![op] });
        Ok(())
    });
    let check_each = || CheckEach::new(Vec::new());
    let verdicts = [
        verdict(check_each(), "leave-hl", reorder),
        verdict(check_each(), "leave-hl", keep_alive),
        verdict(check_each(), "insert-counts", forget),
        verdict(Verify, "insert-counts", forget),
    ];
    insta::assert_snapshot!(verdicts.join("\n\n"));
}
