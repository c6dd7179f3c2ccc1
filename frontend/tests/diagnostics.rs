use crate::support::{compile_and_verify, eval, read_test_files, render_diagnostics};
use terrace_dialects::Sources;
use terrace_frontend::Entry;

#[test]
fn reports_errors() {
    for (name, text) in read_test_files("errors") {
        let mut sources = Sources::default();
        let file = sources.add(&name, text);
        let compiled = compile_and_verify(&mut sources, file, Entry::Check);
        assert!(compiled.module.is_none(), "{name}");
        insta::assert_snapshot!(name.trim_end_matches(".roc"), render_diagnostics(&sources, &compiled));
    }
}

#[test]
fn renamed_builtins_suggest_their_new_names() {
    for (source, expected) in [
        ("main = 1.U8.compare(2)", "`compare` is now `order_relative_to`"),
        ("main = Iter.size_hint([1].iter())", "`size_hint` is now `len_if_known`"),
        ("main = [1].sort_with(|a, b| if a < b LT else GT)", "are now `Before`, `Same` and `After`"),
        ("main = Iter.custom(0, Known(1), |_| Err(NoMore))", "are now `Ok(n)` and `Err(Unknown)`"),
        ("main = Iter.custom(0, Unknown, |_| Err(NoMore))", "are now `Ok(n)` and `Err(Unknown)`"),
    ] {
        let mut sources = Sources::default();
        let file = sources.add("main.roc", source);
        let compiled = compile_and_verify(&mut sources, file, Entry::Main);
        let errors = render_diagnostics(&sources, &compiled);
        assert!(errors.contains(expected), "{errors}");
    }
}

#[test]
fn reports_expected_syntax() {
    for (source, message) in [
        ("main = [1, 2", "this `[` is never closed"),
        ("main = (1]", "expected `)`, found `]`"),
        ("main = \"open", "this string is not closed on its line"),
        ("main = \"\\q\"", "unknown escape"),
        ("main = 007", "a number cannot start with a zero"),
        ("main = 'ab'", "single quotes hold exactly one character"),
        ("main = 1..<2..<3", "ranges cannot be chained"),
        ("main = \\x -> x", "unexpected character `\\`"),
        ("main = [1 2]", "expected `,` or `]`, found `2`"),
        ("main = match 1 { 1 -> 2 }", "expected `=>`, found `->`"),
        ("main =", "expected an expression, found the end of the file"),
    ] {
        assert_eq!(eval(source).unwrap_err(), message);
    }
}
