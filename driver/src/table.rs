//! Numbers and tables for a terminal.

/// Three significant digits, for a number of at least 1.
pub fn format_significant_digits(number: f64) -> String {
    format!("{number:.*}", usize::from(number < 99.95) + usize::from(number < 9.995))
}

/// Three significant digits and a metric prefix, or a whole number below 1000.
pub fn format_with_prefix(number: f64) -> String {
    let prefixes = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter();
    let prefix = prefixes.map(|(unit, prefix)| (number / unit, prefix)).find(|(scaled, _)| *scaled >= 0.9995);
    prefix.map_or(format!("{number:.0}"), |(scaled, prefix)| format!("{}{prefix}", format_significant_digits(scaled)))
}

/// The start of a line of source, without characters that a terminal would interpret.
pub fn format_excerpt(text: &str) -> String {
    const MAX_CHARACTERS: usize = 60;
    text.trim().chars().filter(|character| !character.is_control()).take(MAX_CHARACTERS).collect()
}

pub struct Column {
    pub heading: &'static str,
    pub is_left_aligned: bool,
    pub cells: Vec<Option<String>>,
}

impl Column {
    pub fn from_text(heading: &'static str, cells: impl IntoIterator<Item = String>) -> Self {
        Self { heading, is_left_aligned: true, cells: cells.into_iter().map(Some).collect() }
    }

    pub fn from_numbers(heading: &'static str, cells: impl IntoIterator<Item = Option<String>>) -> Self {
        Self { heading, is_left_aligned: false, cells: cells.into_iter().collect() }
    }
}

/// An indented table of those `columns` that have a value in some row.
pub fn format_table(columns: impl IntoIterator<Item = Column>) -> String {
    let mut lines = Vec::new();
    for column in columns.into_iter().filter(|column| column.cells.iter().any(Option::is_some)) {
        let cells =
            std::iter::once(column.heading).chain(column.cells.iter().map(|cell| cell.as_deref().unwrap_or("-")));
        let width = cells.clone().map(|cell| cell.chars().count()).max().unwrap_or(0);
        lines.resize(column.cells.len() + 1, String::new());
        for (line, cell) in lines.iter_mut().zip(cells) {
            let padding = " ".repeat(width - cell.chars().count());
            line.extend(if column.is_left_aligned { ["  ", cell, &padding] } else { ["  ", &padding, cell] });
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
