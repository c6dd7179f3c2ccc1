//! Loops over lists give the same results, and the same first crash, under every `arrays` value.

use crate::support::{ProcessOutput, command, files, read, root, run, terrace};
use serde_json::Value;
use std::collections::BTreeSet;
use terrace::Session;
use terrace::dialects::ops::arith;
use terrace::dialects::{Diagnostic, Module};
use terrace::lowering::{Context, Level, Toolkit, Transform};
use terrace::observers::CheckEach;

const VALUES: [&str; 4] = ["arrays=scalar", "arrays=fused", "arrays=vector", "arrays=parallel"];

fn counts(file: &str, arguments: &[&str]) -> Value {
    let counts = tempfile::NamedTempFile::new().unwrap();
    let options = ["run", "-O0", "--check-each", file, "--counts", counts.path().to_str().unwrap(), "--"];
    terrace(options.iter().chain(arguments)).ok();
    serde_json::from_str(&read(counts.path())).unwrap()
}

#[test]
fn generated_loops_agree_with_the_interpreter() {
    for (strategy, (programs, seed)) in
        VALUES.into_iter().zip([("6", "600"), ("6", "1200"), ("12", "2400"), ("18", "3600")])
    {
        let options =
            ["fuzz", "--arrays", "--batch", "6", "--programs", programs, "--seed", seed, "--strategy", strategy];
        assert!(terrace(options).ok().contains("passed"));
    }
}

#[test]
fn the_kernels_are_right_and_run_in_tiles() {
    for directory in files("bench/kernels", "") {
        let mut command = command(["run", "-O1", "--cpu=native", "--verify-each", "--remarks"]);
        let ran = run(command
            .arg(directory.join("main.roc"))
            .arg("--")
            .args(read(directory.join("args-small")).split_whitespace()));
        assert!(ran.stderr.contains("vector taken"), "{}", directory.display());
        assert_eq!(ran.ok(), read(directory.join("expected-small")), "{}", directory.display());
    }
}

#[test]
fn threads_change_no_result() {
    let directory = tempfile::tempdir().unwrap();
    let (file, executable) = ("tests/arrays/shapes.roc", directory.path().join("shapes"));
    terrace(["build", "-O1", "--cpu=native", file, "-o", executable.to_str().unwrap()]).ok();
    let with = |size, threads| run(std::process::Command::new(&executable).arg(size).env("TERRACE_THREADS", threads));
    for size in ["1", "33", "301"] {
        let expected = terrace(["run", "-O0", "--strategy=baseline", file, "--", size]).ok();
        ["1", "2", "7"].into_iter().for_each(|threads| assert_eq!(with(size, threads).ok(), expected));
    }
    assert!(with("301", "many").stderr.contains("TERRACE_THREADS must be a positive integer"));
}

/// What `file` does under the baseline, after checking that the default does the same and makes this remark.
fn assert_matches_baseline(file: &str, remark: &str, sizes: &[&[&str]]) -> Vec<ProcessOutput> {
    let directory = tempfile::tempdir().unwrap();
    let [plain, portable, native] = ["--strategy=baseline", "--features=", "--cpu=native"].map(|flag| {
        let executable = directory.path().join(flag);
        let built = run(command(["build", "-O1", "--verify-each", "--remarks", flag, file, "-o"]).arg(&executable));
        assert_eq!(
            (built.status, built.stderr.contains(remark)),
            (Some(0), flag != "--strategy=baseline"),
            "{built:?}"
        );
        executable
    });
    let with = |size: &&[&str]| {
        let [expected, others @ ..] = [&plain, &portable, &native]
            .map(|it| run(std::process::Command::new(it).args(*size).env("TERRACE_THREADS", "3")));
        for ran in others {
            assert_eq!((ran.status, &ran.stdout, &ran.stderr), (expected.status, &expected.stdout, &expected.stderr));
        }
        expected
    };
    sizes.iter().map(with).collect()
}

#[test]
fn long_sums_are_shared_and_still_overflow() {
    let sizes: [&[&str]; 4] = [&["5", "1"], &["435200", "2"], &["435203", "2"], &["435200", "100000000000000"]];
    let ran = assert_matches_baseline("tests/arrays/sums.roc", "sums.roc:10:2: parallel taken", &sizes);
    assert!(ran[..3].iter().all(|it| it.status == Some(0)) && ran[3].stderr.contains("overflow"), "{ran:?}");
}

#[test]
fn failed_batches_are_replayed_in_order() {
    let cases = [
        (["signed", "50000", "50000"], None),
        (["signed", "50000", "30000"], Some("overflow")),
        (["maximum", "50000", "50000"], None),
        (["maximum", "50000", "30000"], None),
        (["histogram", "70000", "70000"], None),
        (["histogram", "70000", "60000"], Some("bin exceeds")),
        (["histogram", "70000", "30000"], Some("overflow")),
        (["unbounded", "5000", "5000"], None),
        (["unbounded", "5000", "3000"], Some("overflow")),
        (["rows", "400000", "400000"], None),
        (["rows", "400000", "300001"], Some("overflow")),
    ];
    let arguments = cases.each_ref().map(|(arguments, _)| &arguments[..]);
    let outputs = assert_matches_baseline("tests/arrays/batches.roc", "histogram parallelized", &arguments);
    for ((arguments, crash), output) in cases.iter().zip(outputs) {
        let is_expected = crash.map_or(output.status == Some(0), |message| output.stderr.contains(message));
        assert!(is_expected, "{arguments:?}: {output:?}");
    }
}

#[test]
fn every_spelling_is_vectorized_and_has_one_result() {
    for (file, size) in [("blur", "70"), ("dot", "3000"), ("matmul", "19")] {
        let (path, directory) = (format!("bench/spellings/{file}.roc"), tempfile::tempdir().unwrap());
        let executable = directory.path().join(file);
        let options = ["build", "-O0", "--cpu=native", "--verify-each", "--remarks", &path, "-o"];
        let remarks = run(command(options).arg(&executable)).stderr;
        let vectorized = remarks.lines().filter(|line| line.contains("vector taken") && line.contains(&path));
        let locations: BTreeSet<_> = vectorized.filter_map(|line| line.split(':').nth(1)).collect();
        assert!(locations.len() >= 5, "{remarks}");
        let run_spelling = |spelling| run(std::process::Command::new(&executable).args([spelling, size, "2"])).ok();
        assert_eq!(BTreeSet::from(["0", "1", "2", "3", "4"].map(run_spelling)).len(), 1, "{file}");
    }
}

#[test]
fn parts_of_a_list_share_vectors() {
    let ran =
        assert_matches_baseline("tests/arrays/windows.roc", "vector taken", &[&["0"], &["1"], &["70"], &["1000"]]);
    assert!(ran.iter().all(|it| it.status == Some(0)), "{ran:?}");
}

#[test]
fn the_first_crash_is_the_one_reported() {
    for strategy in VALUES {
        let mut command =
            command(["run", "-O1", "--strategy", strategy, "tests/arrays/first_crash.roc", "--", "20000", "3001"]);
        let ran = run(command.env("TERRACE_THREADS", "6"));
        assert!(ran.status == Some(1) && ran.stdout == "before\n" && ran.stderr.ends_with("\tthe first\n"), "{ran:?}");
    }
}

#[test]
fn chains_allocate_nothing_however_long_they_are() {
    let [short, long] = ["10", "100"].map(|size| counts("tests/arrays/iterators.roc", &[size]));
    assert_eq!((&long["allocations"], &long["copies"]), (&short["allocations"], &0.into()));
    let remarks = terrace(["lower", "tests/arrays/iterators.roc", "--to", "flow", "--remarks"]).stderr;
    assert!(remarks.contains("iterator taken") && !remarks.contains("iterator missed"), "{remarks}");
}

#[test]
fn a_map_updates_the_rows_of_a_unique_table_in_place() {
    assert_eq!(counts("tests/arrays/rows.roc", &[])["copies"], 0);
    assert_eq!(terrace(["run", "-O0", "tests/arrays/rows.roc", "--", "shared"]).ok(), "21 63\n");
}

#[test]
fn check_each_names_a_faulty_vectorizer() {
    fn vectorize_wrongly(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
        let Transform::Ir(vectorize) = Toolkit::default().pass("vectorize-loops").unwrap().transform else { panic!() };
        vectorize(module, cx)?;
        for func in module.funcs.values_mut() {
            func.body.walk_mut(&mut |op| {
                if op.is(&arith::ADDF) && func.locals.ty(op.result()).lanes().is_some() {
                    op.def = &arith::SUBF;
                }
            });
        }
        Ok(())
    }
    let mut toolkit = Toolkit::default();
    let pass = toolkit.passes.iter_mut().find(|pass| pass.name == "vectorize-loops").unwrap();
    pass.transform = Transform::Ir(vectorize_wrongly);
    let mut session = Session::new(toolkit);
    session.observers.push(Box::new(CheckEach::new(vec!["9".into(), "1".into()])));
    let program = session.load(&root().join("bench/kernels/matmul/main.roc")).unwrap();
    let message = session.lower(program, Level::Rc).err().unwrap().0[0].message.clone();
    assert!(message.contains("the pass `vectorize-loops` changed what the program does"), "{message}");
}

#[test]
fn lowering_from_an_rc_dump_gives_the_same_mlir() {
    let directory = tempfile::tempdir().unwrap();
    let dump = directory.path().join("rc.mlir");
    let sources = [files("bench", ""), files("bench/kernels", "")].concat().into_iter().map(|it| it.join("main.roc"));
    let lower =
        |source: &std::path::Path, stage| run(command(["lower", "--cpu=native", "--to", stage]).arg(source)).ok();
    for source in sources.filter(|source| root().join(source).exists()) {
        std::fs::write(&dump, lower(&source, "rc")).unwrap();
        assert!(lower(&dump, "mlir") == lower(&source, "mlir"), "{}", source.display());
    }
}

#[test]
fn vector_math_functions_have_the_bits_of_the_scalar_ones() {
    let outputs = assert_matches_baseline("tests/arrays/math_functions.roc", "loop vectorized", &[&["300000"]]);
    assert_eq!(outputs[0].stdout.lines().count(), 25);
}
