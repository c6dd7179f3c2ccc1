//! `terrace report`, `profile` and `completions`, and the JSON of `check` and `analyze`.

use crate::support::{Workspace, read, terrace};
use serde_json::{Value, json};

const STORED_RESULTS: &str = "tests/format-1/results.json";

fn parse_json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Whether `whole` has every value of `part`, at the same path.
fn contains_json(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(map) => map.iter().all(|(key, value)| contains_json(&whole[key], value)),
        Value::Array(items) => items.iter().enumerate().all(|(index, item)| contains_json(&whole[index], item)),
        _ => whole == part,
    }
}

#[test]
fn stored_results_are_reported_in_every_format() {
    let report = |option: &str| terrace(["report", STORED_RESULTS, option]).ok();
    let stored = parse_json(&read(STORED_RESULTS));
    assert!(contains_json(&parse_json(&report("--json=-")), &stored));
    let variant = &stored["programs"][0]["variants"][1];
    let (label, ratio) = (variant["label"].as_str().unwrap(), format!("{:.2}", variant["ratio"].as_f64().unwrap()));
    for option in ["--measure=time", "--markdown=-", "--latex=-", "--svg=-"] {
        let text = report(option);
        assert!(text.contains(label) && text.contains(&ratio), "{option}: {text}");
    }
    assert!(report("--csv=-").lines().nth(2).unwrap().contains(&variant["ratio"].to_string()));
    let svg = report("--svg=-");
    assert!(svg.contains("class=\"interval\"") && svg.contains("class=\"axis\"") && !svg.contains("NaN"), "{svg}");
}

#[test]
fn names_stay_text_in_every_format() {
    let workspace = Workspace::new(&[]);
    workspace.write_file("results.json", &read(STORED_RESULTS).replace("reuse=off", r"[a]\\input{b} & <c>|_%\n"));
    let report = |option: &str| workspace.run_script(&format!("terrace report results.json {option} -")).ok();
    assert!(
        report("--latex").contains(r"{[}a]\textbackslash{}input\{b\} \& \textless{}c\textgreater{}\textbar{}\_\%  & ")
    );
    assert!(report("--markdown").contains(r"| \[a\]\\input{b} \& \<c\>\|\_%  |"));
    assert!(report("--svg").contains(r">[a]\input{b} &amp; &lt;c&gt;|_% </text>"));
}

#[test]
fn rejects_invalid_results() {
    let (workspace, stored) = (Workspace::new(&[]), read(STORED_RESULTS));
    let edit = |pointer: &str, value: Value| {
        let mut results = parse_json(&stored);
        *results.pointer_mut(pointer).unwrap() = value;
        results.to_string()
    };
    for (text, options, message) in [
        ("{\n  \"version\": é".into(), "", "results.json:2:14"),
        (edit("/version", json!(2)), "", "results version 2 is not supported"),
        (edit("/programs", json!([])), "", "there are no programs"),
        (edit("/experiment/program", json!([])), "", "the experiment has no program for cells.roc"),
        (stored.clone(), "--measure instructions", "has no measurements for `Instructions`"),
        (stored.clone(), "--csv results.json", "would overwrite the input"),
    ] {
        workspace.write_file("results.json", &text);
        let output = workspace.run_script(&format!("terrace report results.json {options}"));
        assert!(
            output.status == Some(1) && output.stderr.starts_with("error") && output.stderr.contains(message),
            "{output:?}"
        );
    }
}

#[test]
fn a_profile_charges_time_in_the_library_to_the_calling_line() {
    let source = r#"sum_sorted = |xs|
	xs.sort_with(|a, b| a.order_relative_to(b)).first() ?? 0

main! = |args| {
	xs = List.repeat(args.len(), 20000).map_with_index(|x, i| (x + i * 7919) % 10007)
	var $total = 0
	for _ in 0..<(200 + args.len()) {
		$total = $total + sum_sorted(xs)
	}
	echo!($total.to_str())
	Ok({})
}
"#;
    let workspace = Workspace::new(&[]);
    workspace.write_file("main.roc", source);
    let text = workspace.run_script("terrace profile main.roc -O1 --json profile.json").ok();
    assert!(text.contains("  sum_sorted  main.roc:1\n") && text.contains("main.roc:2  xs.sort_with("), "{text}");
    let profile = parse_json(&workspace.read_file("profile.json"));
    let (function, line) = (&profile["functions"][0], &profile["lines"][0]);
    assert_eq!((&function["function"], &line["line"]), (&json!("sum_sorted"), &json!(2)));
    assert!(line["samples"].as_f64().unwrap() > 0.8 * profile["samples"].as_f64().unwrap(), "{profile}");
    assert!(line["allocations"].as_u64() >= Some(200), "{profile}");
    let output =
        workspace.run_script("echo 'main! = |_| crash \"now\"' >crash.roc; terrace profile crash.roc -O0 --no-counts");
    assert!(output.stderr.contains("warning: the sampled run ended early"), "{output:?}");
}

#[test]
fn completions_offer_commands_and_options() {
    let complete = |words: &str| {
        let script = format!(
            "source <(terrace completions bash); COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _terrace terrace \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo \"${{COMPREPLY[*]}}\""
        );
        Workspace::new(&[]).run_script(&script).ok()
    };
    assert_eq!(complete("terrace prof"), "profile\n");
    assert_eq!(complete("terrace compare --metric ins"), "instructions\n");
    assert!(terrace(["completions", "zsh"]).ok().starts_with("#compdef terrace"));
}

#[test]
fn check_writes_diagnostics_as_json() {
    let workspace = Workspace::new(&[]);
    workspace.write_file("wrong.roc", "main! = |_| nothing\n");
    let output = workspace.run_script("terrace check wrong.roc --json");
    assert_eq!((output.status, output.stderr.as_str()), (Some(1), ""));
    let expected =
        json!({ "severity": "error", "file": "wrong.roc", "line": 1, "column": 13, "end_line": 1, "end_column": 20 });
    assert!(contains_json(&parse_json(&output.stdout)["diagnostics"][0], &expected), "{}", output.stdout);
    assert_eq!(
        parse_json(&terrace(["check", "examples/hello.roc", "--json"]).ok()),
        json!({ "version": 1, "diagnostics": [] })
    );
}

#[test]
fn analyze_writes_graphs_as_json() {
    let report =
        parse_json(&terrace(["analyze", "bench/rbtree/main.roc", "--show=cfg,callgraph", "--func=ins", "--json"]).ok());
    let (graph, calls) = (&report["analyses"][0], &report["analyses"][1]);
    assert_eq!(
        (&graph["analysis"], &graph["function"], &calls["function"]),
        (&json!("cfg"), &json!("ins"), &Value::Null)
    );
    assert_eq!(graph["edges"][0]["from"], graph["nodes"][0]["name"]);
    assert!(
        calls["edges"].as_array().unwrap().iter().any(|edge| edge["from"] == "@ins" && edge["to"] == "@ins"),
        "{calls}"
    );
}
