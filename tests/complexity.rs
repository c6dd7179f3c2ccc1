//! Programs whose work would be quadratic if an update copied its list, or a table were searched linearly.

use crate::support::{files, read, terrace};
use regex_lite::Regex;
use terrace::dialects::interpret::Interpreter;
use terrace::lowering::{Level, Toolkit};
use terrace::{Behaviour, Session};

/// The fuel that `source` uses at `rc`: one unit for each op, and for each item that an op copies.
fn measure_work(source: &str, iteration_count: usize) -> u64 {
    let size = Regex::new(r"\b(\d{3}_?000|50000)\b").unwrap();
    let mut session = Session::new(Toolkit::default());
    let file = session.sources.add("main.roc", size.replace_all(source, iteration_count.to_string()).into_owned());
    let program = session.parse(file).unwrap();
    let lowered = session.lower(program, Level::Rc).unwrap();
    let behaviour = Behaviour::observe(&mut Interpreter::new(lowered.ir().unwrap()), &[], u64::MAX);
    assert!(behaviour.outcome.is_ok());
    behaviour.fuel_used
}

#[test]
fn work_grows_linearly() {
    for path in files("tests/complexity", "roc") {
        let [small, large] = [2000, 20_000].map(|iteration_count| measure_work(&read(&path), iteration_count));
        assert!((5 * small..15 * small).contains(&large), "{path:?}: {small} and {large} units of fuel");
    }
}

#[test]
fn programs_print_their_output_at_full_size() {
    for path in files("tests/complexity", "roc") {
        assert_eq!(terrace(["run", path.to_str().unwrap(), "-O1"]).ok(), read(path.with_extension("out")), "{path:?}");
    }
}
