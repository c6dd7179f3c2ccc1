//! Tables of ratios for a document, in Markdown or LaTeX.

use super::format_value;
use crate::compare::comparison::Comparison;
use crate::compare::results::{Measured, Verdict};
use crate::compare::{Measure, Results};

const START_MARKER: &str = "<!-- results -->";
const END_MARKER: &str = "<!-- end of results -->";
/// A table with more programs than this is split, so that it fits a page.
const MAX_PROGRAM_COLUMNS: usize = 9;
const KEY: &str = "Each figure is a ratio to the first row. One in parentheses is not significant, and = is the same \
                   executable. A time's interval is within the given percentage of its ratio. The mean is geometric, and over all programs.";

#[derive(Clone, Default)]
struct Cell {
    text: String,
    is_significant: bool,
    error_percent: Option<f64>,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// The first row holds the headings.
type Table = Vec<Vec<Cell>>;

fn create_ratio_cell(comparison: &Comparison, measure: Measure) -> Cell {
    let error_percent = comparison.interval.map(|interval| interval.get_error_percent());
    match (comparison.verdict, comparison.ratio, comparison.value) {
        (Verdict::SameCode, ..) => "=".into(),
        (Verdict::Reference | Verdict::Measured, _, value) => {
            value.map_or("-".into(), |it| format_value(it, measure)).into()
        }
        (_, None, Some(value)) => format_value(value, measure).into(),
        (Verdict::TooFewRuns | Verdict::Equal, Some(ratio), _) => format!("({ratio:.2})").into(),
        (Verdict::WithinNoise, Some(ratio), _) => Cell { error_percent, ..format!("({ratio:.2})").into() },
        (_, Some(ratio), _) => Cell { text: format!("{ratio:.2}"), is_significant: true, error_percent },
        (verdict, ..) => verdict.to_string().into(),
    }
}

/// A row for each variant and a column for each of `programs`.
fn create_table(heading: &str, programs: &[Measured], create_column: impl Fn(&Measured) -> Vec<Cell>) -> Table {
    let labels = std::iter::once(heading).chain(programs[0].variants.iter().map(|row| row.label.as_str()));
    let mut table: Table = labels.map(|label| vec![label.into()]).collect();
    for program in programs {
        let cells = std::iter::once(program.name.as_str().into()).chain(create_column(program));
        table.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
    }
    table
}

fn split_programs(results: &Results) -> impl Iterator<Item = &[Measured]> {
    let count = results.programs.len();
    results.programs.chunks(count.div_ceil(count.div_ceil(MAX_PROGRAM_COLUMNS)))
}

/// The ratios of `measure`. Those of instructions come with those of time, if the variants were also timed.
fn list_ratio_tables(results: &Results, measure: Measure) -> Vec<Table> {
    let time = (measure == Measure::Instructions && results.has_measure(Measure::Time)).then_some(Measure::Time);
    let mut tables = Vec::new();
    for measure in std::iter::once(measure).chain(time) {
        let create_column =
            |it: &Measured| it.compare(measure).iter().map(|it| create_ratio_cell(it, measure)).collect();
        tables
            .extend(split_programs(results).map(|programs| create_table(&measure.get_name(), programs, create_column)));
        let means = results.compute_mean_ratios(measure).into_iter().skip(1);
        let means = means.map(|mean| mean.map(|mean| format!("{mean:.2}")).unwrap_or_default());
        let cells = ["Mean".into(), String::new()].into_iter().chain(means);
        tables.last_mut().into_iter().flatten().zip(cells).for_each(|(row, cell)| row.push(cell.into()));
    }
    tables
}

/// The allocations of those variants in which they differ from the reference's.
fn list_allocation_tables(results: &Results) -> impl Iterator<Item = Table> {
    let create_column = |program: &Measured| {
        let create_cell = |comparison: Comparison| match (comparison.verdict, comparison.value) {
            (Verdict::SameCode | Verdict::Equal, _) => "=".into(),
            (_, count) => count.map_or("-".into(), |count| format_value(count, Measure::Allocations)).into(),
        };
        program.compare(Measure::Allocations).into_iter().map(create_cell).collect()
    };
    split_programs(results).filter(|_| results.has_measure(Measure::Allocations)).map(move |programs| {
        let rows = create_table("Allocations", programs, create_column).into_iter();
        rows.filter(|cells| cells[1..].iter().any(|cell| cell.text != "=")).collect()
    })
}

/// Published ratios are of time, and are set beside the measured one.
fn create_published_table(results: &Results, measure: Measure) -> Option<Table> {
    let here = format!("{} here", measure.get_name());
    let mut table = vec![["Published", "Variant", "Time there", &here].map(Cell::from).to_vec()];
    for program in &results.programs {
        for published in &results.get_benchmark(program).published {
            let index = program.variants.iter().position(|row| row.label == published.variant);
            let here = index.map_or("-".into(), |index| create_ratio_cell(&program.compare(measure)[index], measure));
            let variant = format!("{} with {}", program.name, published.variant);
            table.push(vec![
                published.source.as_str().into(),
                variant.into(),
                format!("{:.2}", published.ratio).into(),
                here,
            ]);
        }
    }
    (table.len() > 1).then_some(table)
}

fn escape_text(text: &str, escape_character: impl Fn(char) -> Option<String>) -> String {
    let characters = text.chars().map(|character| if character.is_control() { ' ' } else { character });
    characters.map(|character| escape_character(character).unwrap_or_else(|| character.into())).collect()
}

fn escape_markdown(text: &str) -> String {
    escape_text(text, |character| "\\`*_[]<>|&~".contains(character).then(|| format!("\\{character}")))
}

fn escape_latex(text: &str) -> String {
    escape_text(text, |character| {
        let command = match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => return Some(format!("\\{character}")),
            // After `\\`, a bracket or a star would be read as an argument.
            '[' | '*' => return Some(format!("{{{character}}}")),
            '\\' => "textbackslash",
            '^' => "textasciicircum",
            '~' => "textasciitilde",
            '<' => "textless",
            '>' => "textgreater",
            '|' => "textbar",
            _ => return None,
        };
        Some(format!("\\{command}{{}}"))
    })
}

fn format_markdown_table(table: Table) -> String {
    let format_cell = |cell: &Cell| {
        let (text, error) = (escape_markdown(&cell.text), cell.error_percent.map(|it| format!(" ±{:.0}%", it.ceil())));
        format!("{0}{text}{0}{1}", if cell.is_significant { "**" } else { "" }, error.unwrap_or_default())
    };
    let mut rows: Vec<Vec<_>> = table.iter().map(|cells| cells.iter().map(format_cell).collect()).collect();
    rows.insert(1, (0..table[0].len()).map(|column| if column == 0 { "---" } else { "---:" }.into()).collect());
    rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

/// `existing`, with its tables of an earlier run replaced, or else with the tables at its end.
pub fn format_markdown(results: &Results, measure: Measure, existing: &str) -> String {
    let mut sections: Vec<_> = list_ratio_tables(results, measure).into_iter().map(format_markdown_table).collect();
    let notes = std::iter::once(KEY.into()).chain(results.list_footnotes());
    sections.push(notes.map(|note: String| escape_markdown(&note) + "\n").collect());
    let others = list_allocation_tables(results).chain(create_published_table(results, measure));
    sections.extend(others.map(format_markdown_table));
    let around =
        existing.split_once(START_MARKER).and_then(|(before, rest)| Some((before, rest.split_once(END_MARKER)?.1)));
    let (before, after) = around.unwrap_or((existing, "\n"));
    format!("{before}{START_MARKER}\n\n{}\n{END_MARKER}{after}", sections.join("\n"))
}

/// `tabular` environments to `\input`, which need no package. The method is in comments above them.
pub fn format_latex(results: &Results, measure: Measure) -> String {
    let format_cell = |cell: &Cell| {
        let (text, error) =
            (escape_latex(&cell.text), cell.error_percent.map(|it| format!("\\,$\\pm${:.0}\\%", it.ceil())));
        (if cell.is_significant { format!("\\textbf{{{text}}}") } else { text }) + &error.unwrap_or_default()
    };
    let format_tabular = |table: Table| {
        let format_row = |cells: &Vec<Cell>| cells.iter().map(format_cell).collect::<Vec<_>>().join(" & ") + " \\\\\n";
        let (columns, heading) = ("r".repeat(table[0].len() - 1), format_row(&table[0]));
        let body: String = table[1..].iter().map(format_row).collect();
        format!("\\begin{{tabular}}{{l{columns}}}\n\\hline\n{heading}\\hline\n{body}\\hline\n\\end{{tabular}}\n")
    };
    let notes = std::iter::once(KEY.into()).chain(results.list_footnotes());
    let comments: String = notes.map(|note: String| format!("% {}\n", escape_text(&note, |_| None))).collect();
    comments + &list_ratio_tables(results, measure).into_iter().map(format_tabular).collect::<Vec<_>>().join("\n")
}
