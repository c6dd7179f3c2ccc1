//! Damaged text gets a diagnostic or a sound module, and never a panic.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use terrace_dialects::interpret::Interpreter;
use terrace_dialects::{Module, Registry, Sources, text};

const SAMPLES: [&str; 2] = [include_str!("every_form.mlir"), include_str!("every_rc_form.mlir")];

fn parse(source: String) -> Result<Module, String> {
    let mut sources = Sources::default();
    let file = sources.add("fuzz.mlir", source);
    text::parse(&sources, file, &Registry::default()).map_err(|error| error.render(&sources, false))
}

/// A module that is accepted must print, read back and run.
fn try_text(source: String) -> Result<(), TestCaseError> {
    match parse(source) {
        Err(error) => prop_assert!(error.starts_with("error")),
        Ok(module) => {
            let printed = module.to_string();
            prop_assert_eq!(parse(printed.clone()).map(|again| again.to_string()), Ok(printed));
            let _ = Interpreter::new(&module).with_fuel(2000).run(&["argument"]);
        }
    }
    Ok(())
}

/// Names and numbers whole, and every other character alone.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@^._".contains(byte);
    text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b)).map(|token| str::from_utf8(token).unwrap()).collect()
}

#[derive(Clone, Debug)]
enum Edit {
    Delete(usize),
    Insert(String),
    /// Replaces a token with another that starts alike, which often still parses.
    Confuse(Index),
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        1 => (1..12usize).prop_map(Edit::Delete),
        1 => r#"\PC{1,3}|-?[0-9]{1,42}|"\\\PC{0,3}|[(){}\[\]<>,:|_]|\.\."#.prop_map(Edit::Insert),
        4 => any::<Index>().prop_map(Edit::Confuse),
    ]
}

#[test]
fn the_samples_run() {
    for sample in SAMPLES {
        let module = parse(sample.into()).unwrap();
        let mut interpreter = Interpreter::new(&module);
        assert_eq!((interpreter.run(&["argument"]), interpreter.heap().leak()), (Ok(0), None));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edited_modules(sample in 0..SAMPLES.len(), edits in vec((any::<Index>(), edit()), 1..3)) {
        let mut tokens = tokens(SAMPLES[sample]);
        for (position, edit) in &edits {
            let positions: Vec<_> = (0..tokens.len()).filter(|&at| !tokens[at].trim().is_empty()).collect();
            let at = *position.get(&positions);
            match edit {
                Edit::Delete(count) => drop(tokens.drain(at..tokens.len().min(at + count))),
                Edit::Insert(text) => tokens.insert(at, text),
                Edit::Confuse(other) => {
                    let class = |token: &str| token.chars().next().map(|first| if first.is_numeric() { '0' } else { first });
                    let alike: Vec<_> = tokens.iter().copied().filter(|token| class(token) == class(tokens[at])).collect();
                    tokens[at] = *other.get(&alike);
                }
            }
        }
        try_text(tokens.concat())?;
    }

    #[test]
    fn truncated_modules(sample in 0..SAMPLES.len(), end in any::<Index>()) {
        try_text(SAMPLES[sample][..end.index(SAMPLES[sample].len())].into())?;
    }

    #[test]
    fn any_text(source in r"\PC*") {
        try_text(source)?;
    }
}
