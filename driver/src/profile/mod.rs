//! A sampled profile of one run, by source line and by function, joined with the heap statistics of another.

mod sampling;

use crate::heap_statistics::{EventCounts, FunctionMap, HeapStatistics, SourceFunction};
use crate::table::{Column, format_excerpt, format_significant_digits, format_table, format_with_prefix};
use crate::{Failure, Session};
use sampling::SourceLine;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::ffi::OsString;
use terrace_dialects::{Module, Position, Sources};

/// Without this option, LLVM gives no line to an instruction that stands for two.
pub const KEEP_MERGED_LOCATIONS: &str = "-pick-merged-source-locations";
const JSON_VERSION: u32 = 1;
/// With fewer, one sample is more than 1% of the run.
const MIN_SAMPLE_COUNT: u64 = 100;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Cost {
    pub samples: u64,
    #[serde(flatten)]
    counts: Option<EventCounts>,
}

pub struct Profile {
    pub cpu_seconds: f64,
    pub sample_count: u64,
    /// `None` holds what is on no line of the user's source, such as start-up.
    pub lines: BTreeMap<Option<SourceLine>, Cost>,
    pub caveats: Vec<String>,
    functions: FunctionMap,
}

/// The most expensive first.
fn sort_by_cost<K>(costs: impl IntoIterator<Item = (K, Cost)>) -> Vec<(K, Cost)> {
    let mut costs: Vec<_> = costs.into_iter().collect();
    costs.sort_by_key(|(_, cost)| std::cmp::Reverse((cost.samples, cost.counts.map(|it| (it.copies, it.allocations)))));
    costs
}

/// The text of a line, or nothing if there is no such line.
pub fn get_line_text<'a>(sources: &'a Sources, file: &str, line: usize) -> &'a str {
    sources.text_from(Position { file, line, column: 1 }).and_then(|text| text.lines().next()).unwrap_or_default()
}

impl Profile {
    /// Builds `module` with the session's settings, and runs it.
    pub fn record(
        session: &mut Session,
        module: Module,
        arguments: &[OsString],
        timeout_seconds: f64,
    ) -> Result<Self, Failure> {
        let functions = FunctionMap::new(&module, &session.sources);
        let (output, samples) = sampling::sample_run(session, module, arguments, timeout_seconds)?;
        let (sample_count, caveats) = (samples.len() as u64, Vec::from_iter(output.find_caveat("sampled")));
        let mut lines = BTreeMap::<_, Cost>::new();
        samples.into_iter().for_each(|line| lines.entry(line).or_default().samples += 1);
        Ok(Self { cpu_seconds: output.cpu_seconds, sample_count, lines, caveats, functions })
    }

    pub fn add_heap_statistics(&mut self, statistics: &HeapStatistics) {
        self.lines.values_mut().for_each(|cost| cost.counts = Some(EventCounts::default()));
        for location in &statistics.locations {
            let line = location.get_position().map(|at| (at.file.to_owned(), at.line));
            *self.lines.entry(line).or_default().counts.get_or_insert_default() += location.counts;
        }
    }

    fn find_function(&self, line: &Option<SourceLine>) -> Option<&SourceFunction> {
        line.as_ref().and_then(|(file, line)| self.functions.find_function(file, *line))
    }

    fn rank_functions(&self) -> Vec<(Option<&SourceFunction>, Cost)> {
        let mut functions = BTreeMap::<_, Cost>::new();
        for (line, cost) in &self.lines {
            let total = functions.entry(self.find_function(line)).or_default();
            total.samples += cost.samples;
            cost.counts.into_iter().for_each(|counts| *total.counts.get_or_insert_default() += counts);
        }
        sort_by_cost(functions)
    }

    fn rank_lines(&self) -> Vec<(&Option<SourceLine>, Cost)> {
        sort_by_cost(self.lines.iter().map(|(line, &cost)| (line, cost)))
    }

    fn get_share(&self, cost: Cost) -> f64 {
        cost.samples as f64 / self.sample_count.max(1) as f64
    }

    pub fn to_json(&self) -> Value {
        let create_entry = |file: Option<&str>, line: Option<usize>, function: Option<&SourceFunction>, cost: Cost| {
            let mut entry = json!(cost);
            (entry["file"], entry["line"], entry["function"]) =
                (json!(file), json!(line), json!(function.map(|it| &it.name)));
            entry["seconds"] = json!(self.get_share(cost) * self.cpu_seconds);
            entry
        };
        let functions = self.rank_functions().into_iter().map(|(function, cost)| {
            create_entry(function.map(|it| it.file.as_str()), function.map(|it| it.line), function, cost)
        });
        let lines = self.rank_lines().into_iter().map(|(line, cost)| {
            create_entry(
                line.as_ref().map(|it| it.0.as_str()),
                line.as_ref().map(|it| it.1),
                self.find_function(line),
                cost,
            )
        });
        json!({
            "version": JSON_VERSION,
            "cpu_seconds": self.cpu_seconds,
            "samples": self.sample_count,
            "caveats": self.caveats,
            "functions": functions.collect::<Value>(),
            "lines": lines.collect::<Value>(),
        })
    }

    /// A table of the first `row_limit` of `rows` that have a cost, each with the two cells that `describe` returns.
    fn format_costs<K>(
        &self,
        rows: Vec<(K, Cost)>,
        row_limit: usize,
        headings: [&'static str; 2],
        describe: impl Fn(&K) -> Option<[String; 2]>,
    ) -> String {
        let has_cost =
            |cost: &Cost| cost.samples > 0 || cost.counts.is_some_and(|it| it.allocations + it.reuses + it.copies > 0);
        let rows: Vec<_> = rows.into_iter().filter(|(_, cost)| has_cost(cost)).take(row_limit).collect();
        let create_column = |heading, format: &dyn Fn(Cost) -> Option<String>| {
            Column::from_numbers(heading, rows.iter().map(|row| format(row.1)))
        };
        let create_count_column = |heading, select: fn(EventCounts) -> u64| {
            create_column(heading, &|cost| cost.counts.map(|counts| format_with_prefix(select(counts) as f64)))
        };
        let descriptions: Vec<_> =
            rows.iter().map(|(key, _)| describe(key).unwrap_or(["(runtime)".into(), String::new()])).collect();
        let [first, second] =
            [0, 1].map(|index| Column::from_text(headings[index], descriptions.iter().map(|it| it[index].clone())));
        format_table([
            create_column("time", &|cost| Some(format!("{:.1}%", 100.0 * self.get_share(cost)))),
            create_column("ms", &|cost| Some(format!("{:.0}", 1e3 * self.cpu_seconds * self.get_share(cost)))),
            create_count_column("allocs", |it| it.allocations),
            create_count_column("reuses", |it| it.reuses),
            create_count_column("copies", |it| it.copies),
            first,
            second,
        ])
    }

    pub fn format_text(&self, sources: &Sources, row_limit: usize) -> String {
        let functions = self.format_costs(self.rank_functions(), row_limit, ["function", "defined at"], |function| {
            function.map(|it| [it.name.clone(), format!("{}:{}", it.file, it.line)])
        });
        let lines = self.format_costs(self.rank_lines(), row_limit, ["line", "source"], |line| {
            line.as_ref()
                .map(|(file, line)| [format!("{file}:{line}"), format_excerpt(get_line_text(sources, file, *line))])
        });
        let (count, milliseconds) = (self.sample_count, format_significant_digits(1e3 * self.cpu_seconds));
        let advice = if count < MIN_SAMPLE_COUNT { " That is too few to rely on; use a larger input." } else { "" };
        format!("{count} samples in {milliseconds} ms of CPU time.{advice}\n\n{functions}\n{lines}")
    }
}
