//! The report of `--counts`.

mod blame;
mod functions;

pub(crate) use blame::describe_line;
pub use functions::{FunctionMap, SourceFunction};

use crate::remarks::{Remarks, SharingTable};
use crate::{Failure, output};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use terrace_dialects::interpret::EventRecord;
use terrace_dialects::{Position, Sources};
use terrace_lowering::Program;
use terrace_lowering::mlir::COUNTING;
use terrace_runtime::{Counts, Event, Totals};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventCounts {
    pub allocations: u64,
    pub frees: u64,
    pub reuses: u64,
    pub copies: u64,
    pub increments: u64,
    pub decrements: u64,
}

impl From<Counts> for EventCounts {
    fn from(counts: Counts) -> Self {
        let [allocations, frees, reuses, copies, increments, decrements] = Event::ALL.map(|event| counts[event]);
        Self { allocations, frees, reuses, copies, increments, decrements }
    }
}

impl std::ops::AddAssign for EventCounts {
    fn add_assign(&mut self, other: Self) {
        self.allocations += other.allocations;
        self.frees += other.frees;
        self.reuses += other.reuses;
        self.copies += other.copies;
        self.increments += other.increments;
        self.decrements += other.decrements;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourcePosition {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

impl From<Position<'_>> for SourcePosition {
    fn from(Position { file, line, column }: Position) -> Self {
        Self { file: file.into(), line, column }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CopyCauseCount {
    pub reason: String,
    /// The update that copies. It is in a callee if the copy is charged to a call.
    pub update: Option<SourcePosition>,
    /// Where the other reference is taken or used.
    pub holder: Option<SourcePosition>,
    pub copies: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LocationCounts {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    #[serde(flatten)]
    pub counts: EventCounts,
    /// The most frequent first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copy_causes: Vec<CopyCauseCount>,
}

impl LocationCounts {
    pub fn get_position(&self) -> Option<Position<'_>> {
        Some(Position { file: self.file.as_ref()?, line: self.line?, column: self.column? })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionCounts {
    #[serde(flatten)]
    pub function: SourceFunction,
    #[serde(flatten)]
    pub counts: EventCounts,
}

/// The JSON of `--counts`, field for field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HeapStatistics {
    #[serde(flatten)]
    pub totals: EventCounts,
    pub peak_bytes: u64,
    pub leaked: u64,
    #[serde(default)]
    pub crashed: bool,
    pub locations: Vec<LocationCounts>,
    /// The most copies and allocations first.
    #[serde(default)]
    pub functions: Vec<FunctionCounts>,
}

/// What is known about a program before it runs, and explains its events.
#[derive(Default)]
pub(crate) struct ProgramFacts {
    pub functions: FunctionMap,
    pub sharing: SharingTable,
}

impl ProgramFacts {
    /// Marks `program` as instrumented, and notes its functions. The sharing table is left until it is in `rc`.
    pub fn instrument(program: &mut Program, sources: &Sources) -> Result<Self, Failure> {
        let Program::Ir(module) = program else {
            return Err(Failure::new(
                "heap statistics need a program in `rc` or above: below it, reference count ops are loads and stores",
            ));
        };
        module.attributes.insert(COUNTING.into(), "on".into());
        Ok(Self { functions: FunctionMap::new(module, sources), sharing: SharingTable::default() })
    }
}

/// What one run did to the heap.
pub struct CountReport {
    pub totals: Totals,
    pub records: Vec<EventRecord>,
    /// Whether the program reached its end. If not, what was live has not leaked.
    pub is_complete: bool,
}

impl CountReport {
    fn summarize(&self, sources: &Sources, facts: &ProgramFacts) -> HeapStatistics {
        let mut locations = BTreeMap::<_, LocationCounts>::new();
        for record in &self.records {
            let blame::Blame { position, copy_cause } = blame::assign_blame(record, &facts.sharing, sources);
            let location = locations.entry(position).or_insert_with(|| LocationCounts {
                file: position.map(|at| at.file.into()),
                line: position.map(|at| at.line),
                column: position.map(|at| at.column),
                ..LocationCounts::default()
            });
            location.counts += record.counts.into();
            let (Some((reason, holder)), copies @ 1..) = (copy_cause, record.counts[Event::Copy]) else { continue };
            let (update, holder) = (blame::find_op_position(record, sources).map(Into::into), holder.map(Into::into));
            match location.copy_causes.iter_mut().find(|it| (&it.reason, &it.update) == (&reason, &update)) {
                Some(known) => known.copies += copies,
                None => location.copy_causes.push(CopyCauseCount { reason, update, holder, copies }),
            }
        }
        let mut counts_by_function = BTreeMap::<_, EventCounts>::new();
        for (position, location) in &mut locations {
            location.copy_causes.sort_by_key(|cause| (Reverse(cause.copies), cause.reason.clone()));
            if let Some(function) = position.and_then(|at| facts.functions.find_function(at.file, at.line)) {
                *counts_by_function.entry(function).or_default() += location.counts;
            }
        }
        let functions = counts_by_function.into_iter();
        let mut functions: Vec<_> =
            functions.map(|(it, counts)| FunctionCounts { function: it.clone(), counts }).collect();
        functions.sort_by_key(|it| Reverse((it.counts.copies, it.counts.allocations)));
        HeapStatistics {
            totals: self.totals.counts.into(),
            peak_bytes: self.totals.peak_bytes,
            leaked: if self.is_complete { self.totals.live() } else { 0 },
            crashed: !self.is_complete,
            locations: locations.into_values().collect(),
            functions,
        }
    }

    /// The report as JSON, without the facts that explain copies and name functions.
    pub fn json(&self, sources: &Sources) -> serde_json::Value {
        serde_json::json!(self.summarize(sources, &ProgramFacts::default()))
    }

    /// Writes the JSON, and shows the remarks with the counts of their source locations.
    pub(crate) fn write(
        &self,
        sources: &Sources,
        facts: &ProgramFacts,
        path: &Path,
        remarks: Option<&Remarks>,
    ) -> Result<(), Failure> {
        let statistics = self.summarize(sources, facts);
        remarks.into_iter().for_each(|remarks| remarks.show(sources, Some(&statistics)));
        output::write(Some(path), format!("{:#}\n", serde_json::json!(statistics)).as_bytes(), output::DATA)
    }
}
