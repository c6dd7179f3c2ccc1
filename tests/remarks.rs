//! `--remarks`, alone and joined with `--counts`.

use crate::support::{Workspace, command, files, read, run, terrace};
use serde_json::{Value, json};

const PROGRAM: &str = r#"Ints := [Nil, Cons(U64, Ints)]

double : Ints -> Ints
double = |xs| match xs {
	Nil => Nil
	Cons(x, rest) => Cons(2 * x, double(rest))
}

total : Ints -> U64
total = |xs| match xs {
	Nil => 0
	Cons(x, rest) => x + total(rest)
}

main! = |args| {
	n = args.len()
	ints = double(Cons(n, Cons(n, Nil)))
	xs = List.repeat(total(ints), 10)
	ys = xs.append(total(double(ints)))
	f = if n > 3 |x| x + n else |x| x * 2
	echo!("${f(ys.sum() + xs.sum()).to_str()}\n")
	if n == 1 { crash "one" }
	Ok({})
}
"#;

fn get_remarks(options: &str) -> String {
    let directory = tempfile::tempdir().unwrap();
    std::fs::write(directory.path().join("main.roc"), PROGRAM).unwrap();
    run(command(["run", "main.roc", "-O0"].into_iter().chain(options.split(' '))).current_dir(&directory)).stderr
}

#[track_caller]
fn assert_has_remarks(text: &str, expected: &[(usize, &str)]) {
    for (line, words) in expected {
        let start = format!("main.roc:{line}:");
        assert!(text.lines().any(|it| it.starts_with(&start) && it.contains(words)), "no {start} {words} in\n{text}");
    }
}

#[test]
fn each_decision_has_its_line_and_reason() {
    let taken = [
        (6, "reuse taken"),
        (6, "tail-call taken"),
        (12, "tail-call missed: this recursive call takes stack: there is work to do after it"),
        (18, "borrow taken"),
        (19, "copy made: the list is copied, because it is needed again on line 21"),
        (20, "closure taken: it is an unboxed value"),
    ];
    assert_has_remarks(&get_remarks("--remarks"), &taken);
    let missed = [
        (6, "reuse missed: a cell is allocated, as `reuse=off` asks"),
        (6, "its result goes into a constructor, which `tail=loops` leaves"),
        (18, "borrow missed: `ownership=scope` borrows nothing"),
        (20, "closure missed: an environment is allocated"),
    ];
    assert_has_remarks(&get_remarks("--remarks --strategy=baseline"), &missed);
}

#[test]
fn a_choice_that_cannot_apply_says_so() {
    assert_eq!(
        get_remarks("--remarks --remarks-about=strategy --strategy=baseline,reuse=cells"),
        "strategy missed: under `ownership=scope`, `reuse=cells` does nothing for a cell whose last use is in the same block, \
         which is released too late\n"
    );
}

#[test]
fn remarks_are_sorted_by_cost() {
    for how in ["--verify-each", "--interpret=rc"] {
        let report: Value =
            serde_json::from_str(&get_remarks(&format!("--remarks=json --counts=c.json {how}"))).unwrap();
        let first = &report["remarks"][0];
        assert_eq!((&report["version"], &first["line"], &first["topic"]), (&json!(1), &json!(19), &json!("copy")));
        assert_eq!(first["counts"], json!({ "allocations": 1, "reuses": 0, "copies": 1 }));
    }
    assert_has_remarks(&get_remarks("--remarks --counts=c.json -- crash"), &[(19, "[copies: 1]")]);
}

/// The remarks on copies in a run of `source`, which are the same natively and in the interpreter.
fn get_copy_remarks(source: &str, options: &str) -> Vec<String> {
    let workspace = Workspace::new(&[]);
    workspace.write_file("main.roc", source);
    let [native, interpreted] = ["-O0 --strategy=default", "--interpret=rc"].map(|mode| {
        let output = workspace.run_script(&format!("terrace run main.roc {mode} {options} --remarks --counts=c.json"));
        assert_eq!(output.status, Some(0), "{}", output.stderr);
        output.stderr
    });
    assert_eq!(native, interpreted);
    native.lines().filter(|line| line.contains("copy made")).map(String::from).collect()
}

#[test]
fn a_copy_is_charged_to_the_function_that_has_both_references() {
    let source = read("examples/maze.roc")
        .replace("\tvar $trail = [start]\n", "\tvar $trail = [start]\n\tvar $history = []\n")
        .replace(
            "\t\t\t\t$doors = open_door(",
            "\t\t\t\t$history = $history.append($doors)\n\t\t\t\t$doors = open_door(",
        )
        .replace("\t{ doors: $doors,", "\tif $history.is_empty() { crash \"no step\" }\n\t{ doors: $doors,");
    for options in ["", "--strategy=baseline", "--disable-pass=simplify"] {
        let remarks = get_copy_remarks(&source, options);
        let expected =
            "main.roc:84:14: copy made: the list is copied on line 66, because line 83 holds another reference";
        assert!(remarks[0].starts_with(expected), "{options}: {remarks:#?}");
    }
}

#[test]
fn a_copy_in_a_callee_names_the_use_in_the_caller() {
    let source = r#"grow : List(U64), U64 -> List(U64)
grow = |xs, n| if n < 2 xs.append(n) else grow(grow(xs, n - 1), n - 2)

touch = |grid| grid.set(0, (grid.get(0) ?? []).append(1)) ?? []

main! = |args| {
	xs = List.repeat(args.len(), 10)
	ys = grow(xs, args.len() + 5)
	echo!(xs.sum().to_str())
	grid = [ys, xs].swap(0, args.len()) ?? []
	saved = List.repeat(grid, args.len() + 1)
	changed = touch(grid)
	echo!(Str.inspect((changed, saved)))
	Ok({})
}
"#;
    for options in ["", "--strategy=ownership=precise"] {
        let remarks = get_copy_remarks(source, options).join("\n");
        let expected = [
            (8, "the list is copied on line 2, because it is needed again on line 9 [copies: 1]"),
            (12, "the list is copied on line 4, because line 11 holds another reference"),
        ];
        assert_has_remarks(&remarks, &expected);
    }
}

#[test]
fn a_static_remark_is_not_both_made_and_avoided() {
    let output = terrace(["lower", "examples/maze.roc", "--to=rc", "--remarks", "--remarks-about=copy"]).stderr;
    let made: Vec<_> = output.lines().filter_map(|line| Some(line.split_once(" copy made")?.0)).collect();
    assert!(!made.iter().any(|position| output.contains(&format!("{position} copy avoided"))), "{output}");
    assert!(
        output.contains("copy avoided") && !output.contains("the string is copied, because it is a constant"),
        "{output}"
    );
}

/// Checks the remarks and the heap statistics of one run against each other.
fn assert_consistent(report: &Value, statistics: &Value) {
    let sum = |items: &Value, pointer: &str| -> u64 {
        items.as_array().unwrap().iter().filter_map(|item| item.pointer(pointer)?.as_u64()).sum()
    };
    let locations = statistics["locations"].as_array().unwrap();
    let start_up = locations.iter().find(|it| it["file"].is_null()).cloned().unwrap_or_default();
    for event in ["allocations", "frees", "reuses", "copies", "increments", "decrements"] {
        assert_eq!(sum(&statistics["locations"], &format!("/{event}")), statistics[event], "{event}");
    }
    for event in ["allocations", "reuses", "copies"] {
        let expected = statistics[event].as_u64().unwrap() - start_up[event].as_u64().unwrap_or(0);
        assert_eq!(sum(&report["remarks"], &format!("/counts/{event}")), expected, "{event} of remarks");
        assert_eq!(sum(&report["functions"], &format!("/{event}")), expected, "{event} of functions");
    }
    let mut positions = std::collections::BTreeSet::new();
    for remark in report["remarks"].as_array().unwrap().iter().filter(|remark| !remark["file"].is_null()) {
        assert!(positions.insert(format!("{}:{}:{}", remark["file"], remark["line"], remark["column"])), "{remark}");
        assert!(!remark["file"].as_str().unwrap().starts_with("<library>"), "{remark}");
        let [copies, allocations, reuses] =
            ["copies", "allocations", "reuses"].map(|it| remark["counts"][it].as_u64() > Some(0));
        let is_consistent = match (remark["topic"].as_str().unwrap(), remark["taken"] == true) {
            ("copy", false) => copies,
            ("allocation" | "reuse", false) => allocations && !copies,
            ("reuse", true) => reuses && !allocations && !copies,
            ("closure", false) => !copies,
            _ => !copies && !allocations && !reuses,
        };
        assert!(is_consistent, "{remark}");
    }
}

#[test]
fn remarks_agree_with_counts_in_every_benchmark_and_example() {
    let directories = ["bench", "bench/apps", "bench/kernels"].into_iter().flat_map(|suite| files(suite, ""));
    let benchmarks = directories.filter(|directory| directory.join("main.roc").exists());
    let benchmarks = benchmarks.map(|directory| (directory.join("main.roc"), read(directory.join("args-small"))));
    let examples = files("examples", ".out")
        .into_iter()
        .flat_map(|it| ["roc", "mlir"].map(|extension| it.with_extension(extension)));
    let statistics_file = tempfile::NamedTempFile::new().unwrap();
    for (source, arguments) in benchmarks.chain(examples.filter(|it| it.exists()).map(|it| (it, String::new()))) {
        println!("{}", source.display());
        let mut command = command(["run", "-O0", "--remarks=json", "--counts"]);
        let output = run(command.arg(statistics_file.path()).arg(&source).arg("--").args(arguments.split_whitespace()));
        let [report, statistics] =
            [output.stderr, read(&statistics_file)].map(|it| serde_json::from_str::<Value>(&it).unwrap());
        assert_consistent(&report, &statistics);
    }
}
