//! Very large, damaged and runaway Roc gets a result or a clear error. Quadratic work here would take many minutes.

use crate::support::{ProcessOutput, command, files, read, run};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use terrace::dialects::{Sources, verify};
use terrace::frontend::{Entry, compile};

fn run_source(source: impl AsRef<[u8]>) -> ProcessOutput {
    let file = tempfile::Builder::new().suffix(".roc").tempfile().unwrap();
    std::fs::write(&file, source).unwrap();
    run(command(["run", "--verify-each"]).arg(file.path()))
}

/// A program that prints `text`, in which `n` is a zero that the compiler cannot know.
fn program(definitions: &str, text: &str) -> String {
    format!("{definitions}\nmain! = |args| {{\n\tn = args.len()\n\techo!({text})\n\tOk({{}})\n}}\n")
}

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn a_list_of_100_000_items() {
    let items = repeated(50_000, |item| format!("{item}, "));
    for middle in ["7", "n + 7"] {
        let source = program("", &format!("[{items}{middle}, {items}].fold(n, |sum, item| sum + item).to_str()"));
        assert_eq!(run_source(source).ok(), "2499950007");
    }
}

#[test]
fn a_match_of_5_000_arms() {
    let arms = repeated(5000, |arm| format!("\t{arm} => \"arm {arm}\"\n"));
    let name = format!("name : U64 -> Str\nname = |n| match n {{\n{arms}\t_ => \"none\"\n}}");
    assert_eq!(run_source(program(&name, "name(n + 4321)")).ok(), "arm 4321");
}

#[test]
fn thousands_of_strings_live_across_thousands_of_branches() {
    let made = repeated(4000, |index| format!("\ts{index} = \"${{(n + {index}).to_str()}}\"\n"));
    let used = repeated(4000, |index| format!("\tif n == {index} {{ echo!(s{index}) }}\n"));
    let file = tempfile::Builder::new().suffix(".roc").tempfile().unwrap();
    std::fs::write(&file, program("", &format!("{{\n{made}{used}\t\"!\"\n}}"))).unwrap();
    assert_eq!(run(command(["run", "--interpret=rc"]).arg(file.path())).ok(), "0!");
}

#[test]
fn source_saved_on_windows() {
    let source = program("", "\"${n.to_str()}\"").trim_end().replace('\n', "\r\n");
    assert_eq!(run_source(format!("\u{feff}{source}")).ok(), "0");
}

#[test]
fn rejects_invalid_input() {
    let doubling = "f : a, U64 -> U64\nf = |x, n| if n == 0 0 else f((x, x), n - 1)";
    let cases = [
        (b"main! = |_| \"\xff\"".to_vec(), "not valid UTF-8"),
        (
            program("", &format!("{}n{}", "(".repeat(100_000), ")".repeat(100_000))).into(),
            "nested deeper than the limit",
        ),
        (program(doubling, "f(n, n).to_str()").into(), "changes its type variables"),
    ];
    for (source, reason) in cases {
        let ProcessOutput { status, stderr, .. } = run_source(source);
        assert!(status == Some(1) && stderr.starts_with("error") && stderr.contains(reason), "{stderr}");
    }
}

/// The front end must give errors that can be shown, or a module that verifies.
fn try_source(source: String) -> Result<(), TestCaseError> {
    let check = move || {
        let mut sources = Sources::default();
        let file = sources.add("fuzz.roc", source);
        let compiled = compile(&mut sources, file, Entry::Program);
        let shown: Vec<_> = compiled.diagnostics.iter().map(|it| it.render(&sources, false)).collect();
        prop_assert!(!shown.iter().any(|text| text.starts_with("error: internal")), "{shown:?}");
        match compiled.module {
            Some(module) => prop_assert_eq!(verify(&module), Ok(())),
            None => prop_assert!(shown.iter().any(|text| text.starts_with("error"))),
        }
        Ok(())
    };
    let thread = std::thread::Builder::new().stack_size(256 << 20).spawn(check).unwrap();
    thread.join().unwrap_or_else(|_| Err(TestCaseError::fail("the front end panicked")))
}

#[derive(Clone, Debug)]
enum Edit {
    Delete(usize),
    Insert(String),
    /// Replaces a token with another of the same kind, which often still parses.
    Confuse(Index),
    Truncate,
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        2 => (1..8usize).prop_map(Edit::Delete),
        2 => r#"\PC{1,2}|-?[0-9]{1,42}(\.[0-9e]{1,3})?|["'\\]\PC{0,3}|\$\{|[-(){}\[\]<>,:|_?!.=\n]{1,2}"#.prop_map(Edit::Insert),
        6 => any::<Index>().prop_map(Edit::Confuse),
        1 => Just(Edit::Truncate),
    ]
}

fn kind(byte: &u8) -> u8 {
    match byte {
        b'a'..=b'z' | b'_' => b'a',
        b'A'..=b'Z' => b'A',
        b'0'..=b'9' => b'0',
        _ if byte.is_ascii_whitespace() => b' ',
        _ => b'+',
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edited_programs(sample in any::<Index>(), edits in vec((any::<Index>(), edit()), 1..3)) {
        let source = read(sample.get(&files("tests/regressions", ".roc")));
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        let tokens = source.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
        let mut tokens: Vec<&[u8]> = tokens.collect();
        let all = tokens.clone();
        for (position, edit) in &edits {
            let positions: Vec<_> = (0..tokens.len()).filter(|&at| kind(&tokens[at][0]) != b' ').collect();
            let Some(&at) = (!positions.is_empty()).then(|| position.get(&positions)) else { break };
            match edit {
                Edit::Delete(count) => drop(tokens.drain(at..tokens.len().min(at + count))),
                Edit::Insert(text) => tokens.insert(at, text.as_bytes()),
                Edit::Truncate => tokens.truncate(at),
                Edit::Confuse(other) => {
                    let alike: Vec<_> = all.iter().filter(|token| kind(&token[0]) == kind(&tokens[at][0])).collect();
                    tokens[at] = alike[other.index(alike.len())];
                }
            }
        }
        try_source(String::from_utf8_lossy(&tokens.concat()).into())?;
    }
}
