//! `terrace compare`.

mod reports;

use crate::support::{ProcessOutput, Workspace, command, run};
use serde_json::Value;
use tempfile::TempDir;

/// Under `baseline` every update copies the list, which `rest` still shares, and `down_from` takes stack. The arguments
/// are their sizes.
const PROGRAM: &str = r#"
Ints := [Nil, Cons(U64, Ints)]

down_from : U64 -> Ints
down_from = |n| if n == 0 Nil else Cons(n, down_from(n - 1))

first = |ints| match ints { Cons(_, Cons(x, _)) => x, _ => 0 }
main! = |args| {
	size = U64.from_str(args.get(0) ?? "") ?? 100
	depth = U64.from_str(args.get(1) ?? "") ?? 0
	var $xs = List.repeat(0.U64, size)
	for i in 0..<size {
		rest = $xs.drop_first(i)
		$xs = $xs.set(i, rest.len()) ?? $xs
	}
	echo!("${$xs.sum().to_str()} ${first(down_from(depth)).to_str()}\n")
	Ok({})
}
"#;

struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        let directory = Self(TempDir::new().unwrap());
        directory.write("=main.roc", PROGRAM);
        directory
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn compare(&self, arguments: &str) -> ProcessOutput {
        let mut command = command(["compare", "-O0"].into_iter().chain(arguments.split(' ')));
        run(command.current_dir(self.0.path()).env("TERRACE_STACK_MB", "8"))
    }

    fn rows(&self, arguments: &str) -> Vec<Value> {
        let results: Value = serde_json::from_str(&self.compare(&format!("--json=- {arguments}")).ok()).unwrap();
        results["programs"][0]["variants"].as_array().unwrap().clone()
    }
}

fn column<'a>(rows: &'a [Value], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str().unwrap()).collect()
}

#[test]
fn every_combination_is_measured_and_explained() {
    let directory = TestDirectory::new();
    directory.write("notes.md", "Before\n<!-- results -->\nstale\n<!-- end of results -->\nAfter\n");
    let outputs = "--json=out.json --csv=out.csv --markdown=notes.md --save=again.toml";
    let table = directory.compare(&format!("=main.roc --vary=ownership,match --runs=2 {outputs} -- 200")).ok();
    assert!(table.contains("=main.roc:14: copies 0 -> 200  | $xs = $xs.set(i, rest.len()) ?? $xs"), "{table}");

    let results: Value = serde_json::from_str(&directory.read("out.json")).unwrap();
    assert_eq!((&results["version"], &results["experiment"]["opt_level"]), (&1.into(), &0.into()));
    let rows = results["programs"][0]["variants"].as_array().unwrap();
    assert_eq!(rows.len(), 10);
    assert_eq!(column(rows, "label")[..2], ["ownership=lifetimes,match=tree", "ownership=scope,match=sequential"]);
    for row in rows {
        assert_eq!(row["time"]["samples"].as_array().unwrap().len(), 2);
        assert_eq!(row["counts"]["leaked"], 0);
        assert!(["reference", "same code", "too few runs"].contains(&row["verdict"].as_str().unwrap()));
        // The compiler's own memory, which is far more, must not be charged to the program.
        assert!((100_000..20_000_000).contains(&row["peak_bytes"].as_u64().unwrap()), "{row}");
    }

    let csv = directory.read("out.csv");
    assert_eq!(csv.lines().count(), 11);
    assert!(
        csv.lines().nth(1).unwrap().starts_with("'=main.roc,\"ownership=lifetimes,match=tree\",lifetimes,"),
        "{csv}"
    );
    assert!(csv.contains(results["programs"][0]["source_sha256"].as_str().unwrap()));
    let notes = directory.read("notes.md");
    assert!(notes.starts_with("Before\n") && notes.ends_with("After\n") && !notes.contains("stale"), "{notes}");

    let again = directory.rows("again.toml --runs=1");
    assert_eq!(column(&again, "label"), column(rows, "label"));
    assert_eq!(again[1]["counts"], rows[1]["counts"]);
}

#[test]
fn ablation_turns_off_one_axis_at_a_time() {
    let rows = TestDirectory::new()
        .rows("=main.roc --strategy=baseline,reuse=cells,allocator=pool --ablate --no-counts --runs=1");
    assert_eq!(column(&rows, "label"), ["baseline,reuse=cells,allocator=pool", "reuse=off", "allocator=malloc"]);
    assert_eq!(rows[1]["verdict"], "same code");
}

#[test]
fn reports_crashes_and_timeouts_as_verdicts() {
    let options = "--also=tail=loops --also=baseline,tail=cons --no-counts --runs=1 --timeout=4";
    let rows = TestDirectory::new().rows(&format!("=main.roc {options} -- 1000000 2000000"));
    assert_eq!(column(&rows, "verdict"), ["reference", "crashed", "timed out"]);
    assert!(rows[1]["detail"].as_str().unwrap().contains("stack overflow"), "{}", rows[1]);
}

#[test]
fn a_variant_that_prints_something_else_fails_the_experiment() {
    // No lowering is wrong, so a linker stands in for one: it makes a program that prints its own path.
    let directory = TestDirectory::new();
    let linker = "#!/bin/sh\nfor out; do :; done\nprintf '#!/bin/sh\\necho %s\\n' \"$out\" >\"$out\"\n";
    directory.write("link.txt", linker);
    let mut install = std::process::Command::new("install");
    run(install.args(["link.txt", "link"]).current_dir(directory.0.path())).ok();
    let mut compare = command(["compare", "=main.roc", "-O0", "--runs=1", "--no-counts"]);
    let output = run(compare.current_dir(directory.0.path()).env("CC", directory.0.path().join("link")));
    assert_eq!(output.status, Some(1));
    assert!(output.stdout.contains("wrong output") && output.stderr.contains("does not print the same"), "{output:?}");
}

#[test]
fn rejects_invalid_experiments_before_running() {
    let directory = TestDirectory::new();
    directory.write("new.toml", "version = 2\nsomething = 1\n");
    directory.write("typo.toml", "version = 1\nrnus = 3\n");
    directory.write("wrong.roc", "main! = |_| nothing\n");
    for (arguments, message) in [
        ("new.toml", "experiment version 2 is not supported"),
        ("typo.toml", "typo.toml:2:1"),
        ("=main.roc wrong.roc", "wrong.roc:1:13"),
        ("=main.roc --vary=reus", "did you mean `reuse`?"),
        ("=main.roc --vary=ownership,reuse,counts,tail,allocator,match,closures,loops", "combinations"),
        ("=main.roc --variant=a=--pases=x", "the flags of `a` are invalid: unexpected argument '--pases'"),
        ("=main.roc --variant=a=-O1 --command=a=true", "the variant name `a` is empty or used twice"),
        ("=main.roc --command=a=", "the command of `a` is empty"),
        ("=main.roc --sweep='1", "unclosed quote"),
        ("=main.roc --precision=0", "the precision"),
        ("=main.roc --runs=0", "the number of runs"),
        ("=main.roc --timeout=NaN", "the timeout"),
        ("=main.roc --json==main.roc", "would overwrite the input"),
        ("=main.roc --csv=missing/out.csv", "there is no directory"),
    ] {
        let output = directory.compare(arguments);
        assert!(
            output.status == Some(1) && output.stderr.starts_with("error") && output.stderr.contains(message),
            "{output:?}"
        );
    }
}

#[test]
fn flags_and_commands_are_variants_at_each_point_of_a_sweep() {
    let workspace = Workspace::new(&[]);
    workspace.write_file("main.roc", PROGRAM);
    let variants = "--variant 'scoped=--strategy ownership=scope -O1' --variant 'piped=--passes \"lower,llvm(default<O2>)\"' \
                    --command 'other=./other'";
    let outputs = "--json out.json --svg out.svg --csv out.csv --save saved/again.toml";
    let script = format!(
        "mkdir saved; terrace build main.roc -O0 -o other && terrace compare main.roc -O0 {variants} --sweep 10 --sweep 200 --runs 1 {outputs} -- 5"
    );
    workspace.run_script(&script).ok();
    let results: Value = serde_json::from_str(&workspace.read_file("out.json")).unwrap();
    for (program, size) in results["programs"].as_array().unwrap().iter().zip([10, 200]) {
        let rows = program["variants"].as_array().unwrap();
        assert_eq!(column(rows, "label"), ["default", "scoped", "piped", "other"]);
        assert_eq!(program["arguments"], serde_json::json!([size.to_string(), "5"]));
        assert_eq!((&rows[1]["strategy"]["ownership"], &rows[1]["counts"]["copies"]), (&"scope".into(), &size.into()));
        assert!(
            rows.iter().all(|row| row["cpu_time"]["samples"][0].is_number()) && rows[3]["counts"].is_null(),
            "{program}"
        );
        assert_ne!(rows[2]["code_bytes"], rows[0]["code_bytes"]);
    }
    assert_eq!(results["machine"]["executable_sha256"].as_str().unwrap().len(), 64);
    assert_eq!(workspace.read_file("out.svg").matches("class=\"curve\"").count(), 4);
    assert_eq!(workspace.read_file("out.csv").lines().count(), 1 + 2 * 4);
    let again = workspace.run_script("cd saved; terrace compare again.toml --no-counts --sweep 7 --csv -").ok();
    assert!(again.lines().nth(4).unwrap().starts_with("main.roc 7,other,") && !again.contains("crashed"), "{again}");
}

#[test]
fn instructions_are_counted_without_timed_runs() {
    let rows = TestDirectory::new()
        .rows("=main.roc --also=ownership=scope --metric=instructions --runs=0 --no-counts -- 3000");
    assert_eq!(column(&rows, "verdict"), ["reference", "more"]);
    let [reference, variant] = [0, 1].map(|index| rows[index]["instructions"].as_f64().unwrap());
    assert!(
        rows[1]["time"].is_null() && (rows[1]["ratio"].as_f64().unwrap() - variant / reference).abs() < 1e-9,
        "{}",
        rows[1]
    );
}

#[test]
fn runs_are_added_until_the_precision_is_reached() {
    // Each command reports its own time: `noisy` alternates between two, and `steady` has one.
    let workspace = Workspace::new(&[]);
    let command = |name: &str, script: &str| {
        format!("[[command]]\nname = '{name}'\ncommand = \"sh -c '{script} >&2'\"\nreports_time = true\n")
    };
    let noisy = "if rm flag 2>/dev/null; then echo seconds: 1; else touch flag; echo seconds: 3; fi";
    let commands = [("first", "echo seconds: 2"), ("steady", "echo seconds: 3"), ("noisy", noisy)]
        .map(|(name, it)| command(name, it));
    let experiment =
        "version = 1\ncommands_only = true\nruns = 2\nprecision = 5\nmax_runs = 12\n[[program]]\nfile = 'main.roc'\n";
    workspace.write_file("main.roc", "");
    workspace.write_file("experiment.toml", &(experiment.to_owned() + &commands.concat()));
    let output = workspace.run_script("terrace compare experiment.toml --json -");
    assert!(output.stderr.contains("1 ratio(s) did not reach a precision of 5% in 12 runs"), "{}", output.stderr);
    let results: Value = serde_json::from_str(&output.ok()).unwrap();
    let rows = results["programs"][0]["variants"].as_array().unwrap();
    assert_eq!(column(rows, "verdict"), ["reference", "slower", "within noise"]);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["time"]["samples"].as_array().unwrap().len())), [12, 6, 12]);
    assert_eq!((&rows[1]["ratio"], &rows[2]["ratio_interval"]["low"]), (&1.5.into(), &0.5.into()));

    workspace.write_file("expected", "something\n");
    workspace.write_file("experiment.toml", &format!("{experiment}expected = 'expected'\n{}", commands[0]));
    let output = workspace.run_script("terrace compare experiment.toml");
    assert!(
        output.status == Some(1) && output.stdout.contains("its output or status is not that of expected"),
        "{output:?}"
    );
}
