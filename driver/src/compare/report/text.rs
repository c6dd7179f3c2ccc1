//! A table for each program, for a terminal.

use crate::compare::results::{Measured, Row};
use crate::compare::{Measure, Results};
use crate::table::{Column, format_excerpt, format_significant_digits, format_table, format_with_prefix};

/// The ratios and verdicts are those of `measure`.
pub fn format_text(results: &Results, measure: Measure) -> String {
    let programs =
        results.programs.iter().map(|program| format!("{}\n{}", program.name, format_program(program, measure)));
    programs.chain([results.describe_method().join("\n") + "\n"]).collect::<Vec<_>>().join("\n")
}

fn format_program(program: &Measured, measure: Measure) -> String {
    let (rows, comparisons) = (&program.variants, program.compare(measure));
    let create_column = |heading, measure: Measure| {
        let format_number = |value: f64| match measure {
            Measure::Time | Measure::Cpu => format_significant_digits(value * 1e3),
            Measure::Build => format!("{value:.2}"),
            _ => format_with_prefix(value),
        };
        Column::from_numbers(heading, rows.iter().map(|row| measure.get_value(row).map(format_number)))
    };
    let intervals = comparisons
        .iter()
        .map(|it| it.interval.filter(|it| it.confidence > 0.0).map(|it| format!("{:.2}..{:.2}", it.low, it.high)));
    let digit_count = if measure == Measure::Instructions { 3 } else { 2 };
    let verdicts = comparisons.iter().zip(rows).map(|(comparison, row)| match &row.same_code_as {
        Some(label) if *label != rows[0].label => format!("{} (= {label})", comparison.verdict),
        _ => comparison.verdict.to_string(),
    });
    let table = format_table([
        Column::from_text("variant", rows.iter().map(|row| row.label.clone())),
        create_column("time ms", Measure::Time),
        create_column("cpu ms", Measure::Cpu),
        create_column("instructions", Measure::Instructions),
        Column::from_numbers(
            "ratio",
            comparisons.iter().map(|it| it.ratio.map(|ratio| format!("{ratio:.digit_count$}"))),
        ),
        Column::from_numbers("interval", intervals),
        Column::from_text("verdict", verdicts),
        create_column("peak B", Measure::Memory),
        create_column("allocs", Measure::Allocations),
        create_column("reuses", Measure::Reuses),
        create_column("copies", Measure::Copies),
        create_column("incs", Measure::Increments),
        create_column("decs", Measure::Decrements),
        create_column("code B", Measure::Code),
        create_column("build s", Measure::Build),
    ]);
    std::iter::once(table).chain(rows.iter().map(format_notes)).collect()
}

/// What went wrong with a variant, or which lines make it differ.
fn format_notes(row: &Row) -> String {
    let leaked = row.counts.as_ref().map(|counts| counts.leaked).filter(|&leaked| leaked > 0);
    let lines = row.lines.iter().map(|it| {
        let [reference, variant] = [it.reference, it.variant].map(|count| format_with_prefix(count as f64));
        format!("{}:{}: {} {reference} -> {variant}  | {}", it.file, it.line, it.event, format_excerpt(&it.text))
    });
    let notes = row.detail.iter().cloned().chain(leaked.map(|leaked| format!("{leaked} blocks leaked"))).chain(lines);
    let notes: String = notes.map(|note| format!("    {note}\n")).collect();
    if notes.is_empty() { notes } else { format!("\n  {}:\n{notes}", row.label) }
}
