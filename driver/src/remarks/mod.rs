//! Remarks: the optimisations that each pass made or missed and why, with their cost in an instrumented run.

mod costs;
mod counted;
mod sharing;

pub(crate) use sharing::{Sharing, SharingTable};

use crate::heap_statistics::{EventCounts, FunctionCounts, HeapStatistics, SourcePosition, describe_line};
use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::sync::{Arc, Mutex, MutexGuard};
use terrace_dialects::{Diagnostic, Loc, Position, Sources};
use terrace_lowering::{Level, Observer, Pass, Program, Remark, Strategy, Toolkit};

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

struct Note {
    remark: Remark,
    /// The other source location that the reason is about.
    related: Option<Loc>,
}

/// An observer that collects remarks. Clones share them.
#[derive(Clone)]
pub struct Remarks {
    pub format: Format,
    /// If empty, every topic but `inline`, which would outnumber the rest.
    pub topics: Vec<String>,
    /// The requested strategy. A dump may have decided some axes otherwise.
    strategy: Strategy,
    axes: Vec<terrace_lowering::Axis>,
    notes: Arc<Mutex<Option<Vec<Note>>>>,
}

/// A remark as it is reported.
#[derive(Clone, Serialize)]
pub struct Entry<'a> {
    pub file: Option<&'a str>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub topic: &'static str,
    pub taken: bool,
    pub reason: String,
    pub function: &'static str,
    /// What happened at this location, if the run was instrumented.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<RemarkCounts>,
    /// For a copy, where the other reference is taken or used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<SourcePosition>,
    /// In an instrumented run, the remarks on other topics at this location.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Entry<'a>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct RemarkCounts {
    pub allocations: u64,
    pub reuses: u64,
    pub copies: u64,
}

impl From<EventCounts> for RemarkCounts {
    fn from(EventCounts { allocations, reuses, copies, .. }: EventCounts) -> Self {
        Self { allocations, reuses, copies }
    }
}

impl RemarkCounts {
    /// The name and count of each event that happened.
    fn list_nonzero(self) -> impl Iterator<Item = (&'static str, u64)> {
        let counts = [("copies", self.copies), ("allocations", self.allocations), ("reuses", self.reuses)];
        counts.into_iter().filter(|&(_, count)| count > 0)
    }
}

impl Observer for Remarks {
    fn are_remarks_enabled(&self) -> bool {
        true
    }

    fn after(&mut self, _: &Pass, _: &Program, remarks: &[Remark]) -> Result<(), Diagnostic> {
        self.add_notes(remarks.iter().map(|remark| Note { remark: remark.clone(), related: None }));
        Ok(())
    }

    fn reached(&mut self, level: Level, program: &Program) -> Result<(), Diagnostic> {
        if let (Level::Rc, Some(module)) = (level, program.ir()) {
            let decided = format!("{},{}", self.strategy, program.attribute("strategy").unwrap_or_default());
            let strategy = Strategy::parse(&decided, &self.axes, &mut Sources::default())?;
            let conflicts = strategy.conflicts(&self.axes).into_iter().map(|reason| {
                let remark = Remark {
                    topic: "strategy",
                    is_taken: false,
                    func: "".into(),
                    loc: Loc::UNKNOWN,
                    reason,
                    site: std::panic::Location::caller(),
                };
                Note { remark, related: None }
            });
            self.add_notes(conflicts.chain(costs::explain(module, &strategy)));
        }
        Ok(())
    }
}

impl Remarks {
    pub fn new(strategy: &Strategy, toolkit: &Toolkit) -> Self {
        let (format, topics, notes) = (Format::Text, Vec::new(), Arc::default());
        Self { format, topics, strategy: strategy.clone(), axes: toolkit.axes.clone(), notes }
    }

    fn lock_notes(&self) -> MutexGuard<'_, Option<Vec<Note>>> {
        self.notes.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    fn add_notes(&self, notes: impl Iterator<Item = Note>) {
        self.lock_notes().get_or_insert_default().extend(notes);
    }

    /// Takes the remarks on the user's source, each once: the copies of a function repeat its remarks.
    fn take_distinct<'s>(&self, sources: &'s Sources) -> Vec<Entry<'s>> {
        let (mut seen, mut entries) = (IndexSet::new(), Vec::new());
        for Note { remark, related } in self.lock_notes().take().into_iter().flatten() {
            let position = sources.position(remark.loc);
            let related = related.filter(|&loc| !sources.is_library(loc)).and_then(|loc| sources.position(loc));
            let suffix = related.map(|it| format!(" on {}", describe_line(it, position))).unwrap_or_default();
            let reason = remark.reason + &suffix;
            if !sources.is_library(remark.loc) && seen.insert((position, remark.topic, remark.is_taken, reason.clone()))
            {
                let (function, holder) =
                    (remark.func.as_str(), related.filter(|_| remark.topic == "copy").map(Into::into));
                entries.push(Entry { function, holder, ..Entry::new(position, remark.topic, remark.is_taken, reason) });
            }
        }
        // A library call has several updates. If one copies, the call has not avoided a copy.
        let copies = entries.iter().filter(|entry| entry.topic == "copy" && !entry.taken);
        let copy_positions: FxHashSet<_> = copies.map(Entry::get_position).collect();
        entries
            .retain(|entry| !(entry.topic == "copy" && entry.taken && copy_positions.contains(&entry.get_position())));
        entries
    }

    /// Takes what has been collected, in source order. With `statistics`, each location has one entry, and those with
    /// the most copies and allocations come first.
    pub fn take<'s>(&self, sources: &'s Sources, statistics: Option<&'s HeapStatistics>) -> Vec<Entry<'s>> {
        let mut entries = self.take_distinct(sources);
        if let Some(statistics) = statistics {
            entries = counted::join_statistics(entries, statistics);
        }
        entries.retain(|entry| match &self.topics[..] {
            [] => entry.topic != "inline",
            topics => topics.iter().any(|topic| topic == entry.topic),
        });
        if statistics.is_some() {
            entries = counted::nest_notes(entries);
        }
        let get_cost = |entry: &Entry| entry.counts.map_or((0, 0), |counts| (counts.copies, counts.allocations));
        entries.sort_by_key(|entry| (std::cmp::Reverse(get_cost(entry)), entry.get_position()));
        entries
    }

    /// Writes what has been collected to standard error, if anything has been lowered since the last time.
    pub fn show(&self, sources: &Sources, statistics: Option<&HeapStatistics>) {
        if self.lock_notes().is_none() {
            return;
        }
        let (entries, functions) = (self.take(sources, statistics), statistics.map(|it| &it.functions));
        let text = match self.format {
            Format::Text => {
                let totals = functions.filter(|_| self.topics.is_empty()).map(|it| format_function_totals(it));
                entries.iter().map(|entry| format!("{entry}\n")).chain(totals).collect()
            }
            Format::Json => {
                let mut report = serde_json::json!({ "version": VERSION, "remarks": entries });
                functions.into_iter().for_each(|functions| report["functions"] = serde_json::json!(functions));
                format!("{report:#}\n")
            }
        };
        crate::output::report(format_args!("{text}"));
    }
}

fn format_function_totals(functions: &[FunctionCounts]) -> String {
    let lines = functions.iter().filter_map(|FunctionCounts { function, counts }| {
        let counts = RemarkCounts::from(*counts).list_nonzero().map(|(event, count)| format!("{event} {count}"));
        let counts = Some(counts.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())?;
        Some(format!("  {} ({}:{}): {counts}\n", function.name, function.file, function.line))
    });
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("\ntotals by function:\n{lines}") }
}

impl<'a> Entry<'a> {
    fn new(position: Option<Position<'a>>, topic: &'static str, taken: bool, reason: String) -> Self {
        let (file, line, column) =
            (position.map(|at| at.file), position.map(|at| at.line), position.map(|at| at.column));
        Self { file, line, column, topic, taken, reason, function: "", counts: None, holder: None, notes: Vec::new() }
    }

    pub fn get_position(&self) -> Option<Position<'a>> {
        Some(Position { file: self.file?, line: self.line?, column: self.column? })
    }

    pub fn outcome(&self) -> &'static str {
        // The optimisation of a copy is to avoid it, and "copy taken" would say the opposite.
        match (self.topic, self.taken) {
            ("copy" | "allocation", true) => "avoided",
            ("copy" | "allocation", false) => "made",
            (_, true) => "taken",
            (_, false) => "missed",
        }
    }
}

impl std::fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(position) = self.get_position() {
            write!(f, "{position}: ")?;
        }
        write!(f, "{} {}: {}", self.topic, self.outcome(), self.reason)?;
        self.counts
            .unwrap_or_default()
            .list_nonzero()
            .try_for_each(|(event, count)| write!(f, " [{event}: {count}]"))?;
        self.notes.iter().try_for_each(|note| write!(f, "\n    {} {}: {}", note.topic, note.outcome(), note.reason))
    }
}
