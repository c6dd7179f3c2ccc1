use crate::support::{compile_and_verify, compile_module, eval, read_test_files, render_diagnostics, run};
use terrace_dialects::Sources;
use terrace_frontend::{Entry, check_library, test_records, type_of};

#[test]
fn passes_language_expects() {
    for (name, text) in read_test_files("language") {
        let mut sources = Sources::default();
        let file = sources.add(name, text);
        let compiled = compile_and_verify(&mut sources, file, Entry::Tests);
        assert_eq!(render_diagnostics(&sources, &compiled), "");
        let (status, output) = run(&compiled.module.unwrap(), &[]);
        let (records, rest) = test_records(&output);
        assert_eq!((status, records.len(), rest), (0, compiled.tests.len() + 1, ""));
        for (record, &loc) in records[1..].iter().zip(&compiled.tests) {
            assert_eq!((record.output, record.report), ("", ""), "{}", sources.position(loc).unwrap());
        }
    }
}

#[test]
fn checks_whole_library() {
    let mut sources = Sources::default();
    let errors: Vec<_> = check_library(&mut sources).iter().map(|error| error.render(&sources, false)).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

#[test]
fn maps_main_result_to_exit_status() {
    let source = r#"main! = |args| match args {
        [] => Ok(echo!("fine"))
        ["exit"] => Err(Exit(-1))
        [other, ..] => Err(Unknown(other))
    }"#;
    let module = compile_module("main.roc", source, Entry::Program).unwrap();
    assert_eq!(run(&module, &[]), (0, "fine".into()));
    assert_eq!(run(&module, &["exit"]), (255, "".into()));
    assert_eq!(run(&module, &["x"]), (1, "Program exited with error: Unknown(\"x\")\n".into()));
}

#[test]
fn reports_values_of_failed_test() {
    let source = "expect 1 == 1\nexpect {\n n = 2.U8\n n + 1 < n\n}\nexpect [].first()?";
    let (_, output) = run(&compile_module("main.roc", source, Entry::Tests).unwrap(), &["1"]);
    let reports: Vec<_> = test_records(&output).0.iter().map(|record| record.report).collect();
    assert_eq!(reports, ["", "\nn = 2\nleft = 3", "\n`?` met the error ListWasEmpty"]);
}

#[test]
fn dbg_in_a_top_level_value_prints_once() {
    let source =
        "data = {\n dbg 1\n 2\n}\nfunction = {\n dbg 3\n |n| n + data\n}\nmain = {\n dbg 4\n function(data)\n}";
    let mut sources = Sources::default();
    let file = sources.add("main.roc", source);
    let compiled = compile_and_verify(&mut sources, file, Entry::Main);
    assert_eq!(compiled.debug_output, b"[dbg] 1.0\n");
    assert_eq!(run(&compiled.module.unwrap(), &[]).1, "[dbg] 3.0\n[dbg] 4.0\n4.0\n");
}

#[test]
fn ignores_line_endings_and_byte_order_mark() {
    assert_eq!(eval("\u{feff}main =\r\n  \\\\a\r\n  \\\\b").unwrap(), "\"a\nb\"");
}

#[test]
fn prints_types_in_roc_notation() {
    for (expression, expected) in [
        ("(1, \"a\", [Red])", "(Dec, Str, List([Red, ..]))"),
        ("|r, f| f(r.name)", "{ name : a, .. }, (a -> b) -> b"),
        ("|x| x.size()", "a -> b where [a.size : a -> b]"),
        ("|text| echo!(text)", "Str => {}"),
    ] {
        let mut sources = Sources::default();
        let (module, expression) = (sources.add("main.roc", ""), sources.add("expression", expression));
        assert_eq!(type_of(&mut sources, module, expression).unwrap(), expected);
    }
}
