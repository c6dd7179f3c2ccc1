//! What an experiment found. The JSON is this, field for field.

use super::environment::Machine;
use super::statistics::{Estimate, Timing};
use super::{Benchmark, Experiment, VERSION};
use crate::heap_statistics::{EventCounts, HeapStatistics};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use terrace_dialects::{Diagnostic, Loc, Sources};

/// When other work uses more than this fraction of the machine, times get a warning.
const MAX_BACKGROUND_LOAD: f64 = 0.2;
const MAX_RESPONSIBLE_LINES: usize = 3;

#[derive(Serialize, Deserialize)]
pub struct Results {
    pub version: u32,
    pub machine: Machine,
    pub experiment: Experiment,
    /// One for each program of the experiment and each point of its sweep. All have the same variants.
    pub programs: Vec<Measured>,
}

#[derive(Serialize, Deserialize)]
pub struct Measured {
    pub name: String,
    /// Into the experiment's programs. Results from before sweeps have neither this nor `arguments`.
    pub program_index: Option<usize>,
    pub sweep_point: Option<String>,
    pub arguments: Option<Vec<String>>,
    /// Of the text of the program's own files, in the order of reading.
    pub source_sha256: String,
    pub source_revision: Option<String>,
    /// The fraction of the machine's CPU time that other work used during the timed runs.
    pub background_load: Option<f64>,
    /// The first is the reference.
    pub variants: Vec<Row>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    /// Empty for a command.
    pub strategy: IndexMap<String, String>,
    /// For the experiment's metric, as are the ratio and its interval.
    pub verdict: Verdict,
    /// What went wrong.
    pub detail: Option<String>,
    /// The label of an earlier variant with the same executable, whose measurements these are.
    pub same_code_as: Option<String>,
    pub time: Option<Timing>,
    pub cpu_time: Option<Timing>,
    pub instructions: Option<u64>,
    pub ratio: Option<f64>,
    pub ratio_interval: Option<Estimate>,
    /// Resident memory.
    pub peak_bytes: Option<u64>,
    /// The executable's machine code, with what it uses of the runtime.
    pub code_bytes: Option<u64>,
    /// CPU time, with linking.
    pub compile_seconds: Option<f64>,
    pub counts: Option<HeapStatistics>,
    /// The source lines whose counts differ most from the reference's.
    pub lines: Vec<Line>,
}

impl Row {
    /// Not after a failure, nor if an earlier variant has the same executable: measuring that twice could only show noise.
    pub fn needs_runs(&self) -> bool {
        self.detail.is_none() && self.same_code_as.is_none()
    }

    pub fn fail(&mut self, verdict: Verdict, detail: String) {
        (self.verdict, self.detail) = (verdict, Some(detail));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Reference,
    /// The executable is the reference's, byte for byte.
    #[serde(rename = "same code")]
    SameCode,
    #[serde(rename = "too few runs")]
    TooFewRuns,
    #[serde(rename = "within noise")]
    WithinNoise,
    Slower,
    Faster,
    /// These three are for measures other than time.
    More,
    Less,
    Equal,
    /// It ran, and the reference did not.
    #[default]
    Measured,
    #[serde(rename = "build failed")]
    BuildFailed,
    Crashed,
    #[serde(rename = "timed out")]
    TimedOut,
    #[serde(rename = "wrong output")]
    WrongOutput,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    pub file: String,
    pub line: usize,
    pub text: String,
    /// The count that changed most.
    pub event: String,
    pub reference: u64,
    pub variant: u64,
}

impl Results {
    pub fn load(path: &Path, sources: &mut Sources) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let file = sources.load(path)?;
        let text = sources.text(file);
        let create_error = |loc, problem: &dyn std::fmt::Display| {
            Diagnostic::error(loc, format!("{} does not hold results of `terrace compare`: {problem}", path.display()))
        };
        let locate_error = |error: serde_json::Error| {
            let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let offset = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
            create_error(Loc::new(file, offset..offset), &error)
        };
        let Versioned { version } = serde_json::from_str(text).map_err(locate_error)?;
        if version != VERSION {
            let message = format!("results version {version} is not supported; this Terrace reads {VERSION}");
            return Err(Diagnostic::error(Loc::UNKNOWN, message));
        }
        let mut results: Self = serde_json::from_str(text).map_err(locate_error)?;
        results.complete().map_err(|problem| create_error(Loc::UNKNOWN, &problem))?;
        Ok(results)
    }

    /// Checks what reports assume, and fills in the keys that earlier releases did not write.
    fn complete(&mut self) -> Result<(), String> {
        let variant_count = self.programs.first().map_or(0, |program| program.variants.len());
        if variant_count == 0 {
            return Err("there are no programs or no variants".into());
        }
        for (index, program) in self.programs.iter_mut().enumerate() {
            let benchmark = self.experiment.programs.get(*program.program_index.get_or_insert(index));
            let benchmark = benchmark.ok_or_else(|| format!("the experiment has no program for {}", program.name))?;
            program.arguments.get_or_insert_with(|| benchmark.arguments.clone());
            if program.variants.len() != variant_count {
                return Err(format!(
                    "{} has {} variants, expected {variant_count}",
                    program.name,
                    program.variants.len()
                ));
            }
            for index in 1..variant_count {
                let (earlier, [row, ..]) = program.variants.split_at_mut(index) else { continue };
                let original = earlier.iter().find(|earlier| earlier.time.is_some() && earlier.time == row.time);
                row.same_code_as = row.same_code_as.take().or(original.map(|original| original.label.clone()));
            }
        }
        Ok(())
    }

    pub fn get_benchmark(&self, program: &Measured) -> &Benchmark {
        &self.experiment.programs[program.program_index.unwrap_or_default()]
    }

    /// Why the experiment cannot be trusted, if it cannot. A variant that only crashes or times out is a finding.
    pub fn find_error(&self) -> Option<String> {
        self.programs.iter().find_map(|Measured { name, variants, .. }| {
            match variants.iter().find(|row| row.verdict == Verdict::WrongOutput) {
                Some(row) => Some(format!("{name} does not print the same under `{}`", row.label)),
                None => variants.iter().all(|row| row.detail.is_some()).then(|| format!("no variant of {name} ran")),
            }
        })
    }

    /// The reasons to doubt the times.
    pub fn list_warnings(&self) -> Vec<String> {
        let loads = self.programs.iter().filter_map(|program| program.background_load);
        let load_warning = loads.reduce(f64::max).filter(|&load| load > MAX_BACKGROUND_LOAD).map(|load| {
            format!(
                "the machine was loaded: other work used up to {:.0}% of its CPU time during the timed runs; \
                 `--metric instructions` does not depend on load",
                100.0 * load
            )
        });
        let precision_warning = self.experiment.precision.and_then(|percent| {
            let measure = self.experiment.metric.get_timed_measure();
            let comparisons = self.programs.iter().flat_map(|program| program.compare(measure));
            let count = comparisons.filter_map(|it| it.interval).filter(|it| !it.has_precision(percent)).count();
            let run_count = self.experiment.max_runs.max(self.experiment.runs);
            (count > 0).then(|| format!("{count} ratio(s) did not reach a precision of {percent}% in {run_count} runs"))
        });
        load_warning.into_iter().chain(precision_warning).collect()
    }
}

/// The counts that are costs, the most expensive first.
fn list_costs(counts: EventCounts) -> [(&'static str, u64); 4] {
    let EventCounts { allocations, copies, increments, decrements, .. } = counts;
    [("copies", copies), ("allocations", allocations), ("increments", increments), ("decrements", decrements)]
}

/// The lines that account for most of the difference between two runs.
pub fn find_responsible_lines(reference: &HeapStatistics, variant: &HeapStatistics, sources: &Sources) -> Vec<Line> {
    // A count that only moves from one line to another explains nothing.
    let mut pairs = list_costs(reference.totals).into_iter().zip(list_costs(variant.totals)).enumerate();
    let Some((cost_index, ((event, before), (_, after)))) = pairs.find(|(_, (a, b))| a.1.abs_diff(b.1) > a.1 / 100)
    else {
        return Vec::new();
    };
    let mut sums = BTreeMap::<(&str, usize), [u64; 2]>::new();
    for (side, statistics) in [reference, variant].into_iter().enumerate() {
        for location in &statistics.locations {
            let Some(position) = location.get_position() else { continue };
            sums.entry((position.file, position.line)).or_default()[side] += list_costs(location.counts)[cost_index].1;
        }
    }
    let mut changed: Vec<_> = sums.into_iter().filter(|(_, [a, b])| a.cmp(b) == before.cmp(&after)).collect();
    changed.sort_by_key(|(_, [a, b])| std::cmp::Reverse(a.abs_diff(*b)));
    let to_line = |((file, line), [reference, variant]): ((&str, _), [u64; 2])| {
        let text = crate::profile::get_line_text(sources, file, line).trim().into();
        Line { file: file.into(), line, text, event: event.into(), reference, variant }
    };
    changed.into_iter().take(MAX_RESPONSIBLE_LINES).map(to_line).collect()
}
