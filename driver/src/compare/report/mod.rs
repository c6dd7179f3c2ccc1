//! Results in each output format. Everything here is computed from [`Results`] alone.

mod csv;
mod document;
mod figure;
mod text;

pub use csv::format_csv;
pub use document::{format_latex, format_markdown};
pub use figure::format_svg;
pub use text::format_text;

use super::results::Row;
use super::{Measure, Results};
use crate::page::{self, Packed};
use crate::table::{format_significant_digits, format_with_prefix};
use clap::ValueEnum;
use serde_json::json;

/// A value of `measure`, with its unit.
fn format_value(value: f64, measure: Measure) -> String {
    match measure.get_unit() {
        "s" if value < 0.9995 => format!("{} ms", format_significant_digits(value * 1e3)),
        "s" => format!("{} s", format_significant_digits(value)),
        unit => format!("{}{unit}", format_with_prefix(value)),
    }
}

impl Results {
    fn list_rows(&self) -> impl Iterator<Item = &Row> {
        self.programs.iter().flat_map(|program| &program.variants)
    }

    pub fn has_measure(&self, measure: Measure) -> bool {
        self.list_rows().any(|row| measure.get_value(row).is_some())
    }

    /// The geometric mean of each variant's ratios, if it has one for every program.
    fn compute_mean_ratios(&self, measure: Measure) -> Vec<Option<f64>> {
        let comparisons: Vec<_> = self.programs.iter().map(|program| program.compare(measure)).collect();
        let compute_mean = |index: usize| {
            let logarithms = comparisons.iter().map(|it| it[index].ratio.filter(|&ratio| ratio > 0.0).map(f64::ln));
            Some((logarithms.sum::<Option<f64>>()? / comparisons.len() as f64).exp())
        };
        (0..self.programs[0].variants.len()).map(compute_mean).collect()
    }

    /// Sentences that say how the results were measured.
    fn describe_method(&self) -> Vec<String> {
        let (machine, experiment) = (&self.machine, &self.experiment);
        let flags: String = experiment.flags.iter().map(|flag| format!(" {flag}")).collect();
        let mut sentences = vec![format!("{machine}, at -O{}{flags}.", experiment.opt_level)];
        let timings = || self.list_rows().filter_map(|row| row.time.as_ref());
        let run_counts = timings().map(|it| it.samples.len()).min().zip(timings().map(|it| it.samples.len()).max());
        sentences.extend(run_counts.map(|(min, max)| {
            let confidence = 100.0 * timings().map(|timing| timing.estimate.confidence).fold(1.0, f64::min);
            let run_count = if min == max { min.to_string() } else { format!("{min} to {max}") };
            format!(
                "Medians of {run_count} interleaved runs, with {confidence:.0}% intervals. Ratios are paired by round."
            )
        }));
        sentences.extend(machine.instruction_counter.as_deref().map(|counter| {
            let counter = if counter == "hardware" { "a hardware counter" } else { counter };
            format!("Instructions are those of one run in user mode, on one thread, counted by {counter}.")
        }));
        sentences
    }

    /// [`describe_method`](Self::describe_method), then the warnings.
    fn list_footnotes(&self) -> Vec<String> {
        let warnings = self.list_warnings().into_iter().map(|warning| format!("Warning: {warning}."));
        self.describe_method().into_iter().chain(warnings).collect()
    }
}

/// A page that starts by showing `initial_measure`.
pub fn format_html(results: &Results, initial_measure: Measure) -> String {
    let is_shown = |&&measure: &&Measure| measure == initial_measure || results.has_measure(measure);
    let measures = Measure::value_variants().iter().filter(is_shown).map(|&measure| {
        let get_timings = |rows: &[Row]| json!(rows.iter().map(|row| measure.get_timing(row)).collect::<Vec<_>>());
        json!({
            "name": measure.get_name(),
            "unit": measure.get_unit(),
            "comparisons": results.programs.iter().map(|it| it.compare(measure)).collect::<Vec<_>>(),
            "timings": results.programs.iter().map(|it| get_timings(&it.variants)).collect::<Vec<_>>(),
            "means": results.compute_mean_ratios(measure),
            "svg": Packed::new(&format_svg(results, measure)),
        })
    });
    page::COMPARISON.with(&json!({
        "results": results,
        "measures": measures.collect::<Vec<_>>(),
        "initialMeasure": initial_measure.get_name(),
        "method": results.describe_method(),
        "warnings": results.list_warnings(),
        "csv": Packed::new(&format_csv(results)),
    }))
}
