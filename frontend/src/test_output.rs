//! Reads what a program compiled for its tests writes.
//!
//! It writes a record once it has started, and one after each test: the byte 0x1E, the length of
//! a report, 0x1E again, and the report. `test_record` in `library/internal/Support.roc` makes them.

const MARK: char = '\u{1e}';

/// The report of a test that failed under [`TestSelection::Verdicts`](crate::TestSelection::Verdicts).
pub const OMITTED_REPORT: &str = "?";

/// What one test, or the program's start, left in the output.
#[derive(Debug, PartialEq, Eq)]
pub struct TestRecord<'a> {
    /// Whatever was written before the record, such as `dbg` lines.
    pub output: &'a str,
    /// Empty for a pass, and otherwise the values that led to the failure, each after a newline.
    pub report: &'a str,
}

/// The records in a program's output, and what follows the last of them.
pub fn test_records(mut text: &str) -> (Vec<TestRecord<'_>>, &str) {
    let mut records = Vec::new();
    while let Some((record, rest)) = text.match_indices(MARK).find_map(|(at, _)| record_at(text, at)) {
        records.push(record);
        text = rest;
    }
    (records, text)
}

fn record_at(text: &str, at: usize) -> Option<(TestRecord<'_>, &str)> {
    let (length, rest) = text[at + 1..].split_once(MARK)?;
    let (report, rest) = rest.split_at_checked(length.parse().ok()?)?;
    Some((TestRecord { output: &text[..at], report }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_text_stays_between_the_records() {
        let (records, rest) = test_records("\u{1e}0\u{1e}a\u{1e}b\u{1e}3\u{1e}\n\u{1e}xcrash");
        assert_eq!(
            records,
            [TestRecord { output: "", report: "" }, TestRecord { output: "a\u{1e}b", report: "\n\u{1e}x" }]
        );
        assert_eq!(rest, "crash");
    }
}
