//! Gathers what the explorer's page shows of one lowering: every stage, pass, graph, remark and cost.

mod changes;
mod graphs;
mod listing;

pub use listing::Files;

use crate::heap_statistics::{EventCounts, FunctionMap, HeapStatistics};
use crate::page::{self, Packed};
use crate::profile::Profile;
use crate::remarks::{Entry, Remarks};
use crate::{DebugInfo, Failure, Session, Stage};
use changes::Changes;
use indexmap::IndexMap;
use listing::{LineId, Listing};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::json;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Sources};
use terrace_lowering::{Level, Observer, Pass, Program, Remark};

/// What running the program has found.
#[derive(Default)]
pub struct Measurements {
    pub statistics: Option<HeapStatistics>,
    pub profile: Option<Profile>,
    /// Why measurements are missing or partial.
    pub caveats: Vec<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lowering {
    label: String,
    #[serde(serialize_with = "pack_listings")]
    stages: IndexMap<String, Listing>,
    graphs: IndexMap<&'static str, Packed>,
    passes: Vec<PassRun>,
    /// What became of each source line that has lost all its ops.
    removals: BTreeMap<LineId, String>,
    remarks: Vec<Annotation>,
    totals: Option<EventCounts>,
    counts: BTreeMap<LineId, EventCounts>,
    sample_count: u64,
    samples: BTreeMap<LineId, u64>,
    caveats: Vec<String>,
}

fn pack_listings<S: serde::Serializer>(stages: &IndexMap<String, Listing>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stages.iter().map(|(name, listing)| (name, Packed::new(listing))))
}

#[derive(Serialize)]
struct PassRun {
    name: &'static str,
    summary: &'static str,
    level: &'static str,
    added: usize,
    removed: usize,
    /// There are none once the program is MLIR, where every line changes.
    changes: Option<Packed>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Annotation {
    line_id: LineId,
    topic: &'static str,
    taken: bool,
    outcome: &'static str,
    reason: String,
}

struct Recorder {
    lowering: Rc<RefCell<Lowering>>,
    files: Rc<Files>,
    sources: Sources,
    latest: Listing,
}

impl Recorder {
    /// Notes why the source lines of `before` that have no op left have none.
    fn record_removals(&self, pass: &Pass, before: &Listing, remarks: &[Remark]) {
        let mut removed: FxHashSet<_> = before.line_ids.iter().copied().collect();
        self.latest.line_ids.iter().for_each(|line_id| _ = removed.remove(line_id));
        let removals = &mut self.lowering.borrow_mut().removals;
        for remark in remarks.iter().filter(|remark| remark.topic == "inline" && remark.is_taken) {
            let line_id = self.files.find_loc_id(remark.loc, &self.sources);
            if removed.remove(&line_id) {
                removals.insert(line_id, format!("{}. What remains of it is on the callee's lines.", remark.reason));
            }
        }
        let reason = format!("`{}` inlined it, folded it into another line, or found it dead.", pass.name);
        removals.extend(removed.into_iter().map(|line_id| (line_id, reason.clone())));
    }
}

impl Observer for Recorder {
    fn start(&mut self, program: &Program) -> Result<(), Diagnostic> {
        self.latest = Listing::from_program(program, &self.files, &self.sources);
        Ok(())
    }

    fn after(&mut self, pass: &Pass, program: &Program, remarks: &[Remark]) -> Result<(), Diagnostic> {
        let before = std::mem::replace(&mut self.latest, Listing::from_program(program, &self.files, &self.sources));
        self.record_removals(pass, &before, remarks);
        let changes = program.ir().map(|_| Changes::between(&before, &self.latest));
        let line_counts = (self.latest.lines.len(), before.lines.len());
        let (added, removed) = changes.as_ref().map_or(line_counts, |it| (it.added_count, it.removed_count));
        let (name, summary, level) = (pass.name, pass.summary, pass.level.name());
        let changes = changes.map(|changes| Packed::new(&changes.listing));
        self.lowering.borrow_mut().passes.push(PassRun { name, summary, level, added, removed, changes });
        Ok(())
    }

    fn reached(&mut self, level: Level, program: &Program) -> Result<(), Diagnostic> {
        let mut lowering = self.lowering.borrow_mut();
        lowering.stages.insert(level.name().into(), self.latest.clone());
        if let Some(module) = program.ir().filter(|_| level > Level::Hl) {
            lowering.graphs.insert(level.name(), Packed::new(&graphs::list_graphs(module, &self.files, &self.sources)));
        }
        Ok(())
    }
}

impl Lowering {
    /// Lowers the program to assembly under the session's strategy.
    pub fn record(
        session: &mut Session,
        program: Program,
        files: &Rc<Files>,
        measurements: Measurements,
    ) -> Result<Self, Failure> {
        let (shared, remarks) = (Rc::<RefCell<Self>>::default(), Remarks::new(&session.strategy, &session.toolkit));
        let (sources, latest) = (session.sources.clone(), Listing::default());
        let observer_count = session.observers.len();
        session.observers.push(Box::new(Recorder { lowering: shared.clone(), files: files.clone(), sources, latest }));
        session.observers.push(Box::new(remarks.clone()));
        let (lowering, own_files, mut earlier) = (shared.clone(), files.clone(), session.on_native_stage.take());
        session.on_native_stage = Some(Box::new(move |stage, bytes| {
            let parse = if stage == Stage::Asm { Listing::from_assembly } else { Listing::from_llvm };
            if matches!(stage, Stage::LlvmIr | Stage::OptIr | Stage::Asm) {
                lowering.borrow_mut().stages.insert(stage.name(), parse(&String::from_utf8_lossy(bytes), &own_files));
            }
            earlier.iter_mut().try_for_each(|observer| observer(stage, bytes))
        }));
        session.debug = session.debug.max(DebugInfo::Lines);
        let emitted = session.emit(program, Stage::Asm);
        session.observers.truncate(observer_count);
        session.on_native_stage = None;
        emitted?;
        let create_annotation = |entry: &Entry| {
            let line_id = entry.get_position().map_or(0, |at| files.find_line_id(at.file, at.line));
            Annotation {
                line_id,
                topic: entry.topic,
                taken: entry.taken,
                outcome: entry.outcome(),
                reason: entry.reason.clone(),
            }
        };
        let entries = remarks.take(&session.sources, measurements.statistics.as_ref());
        let remarks = entries
            .iter()
            .flat_map(|entry| std::iter::once(entry).chain(&entry.notes))
            .map(create_annotation)
            .collect();
        let mut lowering = Self { label: session.strategy.describe(&session.toolkit.axes), remarks, ..shared.take() };
        lowering.add_measurements(measurements, files);
        Ok(lowering)
    }

    fn add_measurements(&mut self, Measurements { statistics, profile, caveats }: Measurements, files: &Files) {
        (self.totals, self.caveats) = (statistics.as_ref().map(|statistics| statistics.totals), caveats);
        for location in statistics.iter().flat_map(|statistics| &statistics.locations) {
            let line_id = location.get_position().map_or(0, |at| files.find_line_id(at.file, at.line));
            *self.counts.entry(line_id).or_default() += location.counts;
        }
        for (line, cost) in profile.iter().flat_map(|profile| &profile.lines) {
            *self
                .samples
                .entry(line.as_ref().map_or(0, |(file, line)| files.find_line_id(file, *line)))
                .or_default() += cost.samples;
            self.sample_count += cost.samples;
        }
    }
}

pub fn format_page(title: &str, files: &Files, functions: &FunctionMap, lowerings: &[Lowering]) -> String {
    let mut alignments = IndexMap::new();
    if let [first, second] = lowerings {
        for (name, listing) in &first.stages {
            alignments.extend(
                second.stages.get(name).map(|other| (name, Packed::new(&changes::align_listings(listing, other)))),
            );
        }
    }
    let functions = functions.list_functions().into_iter();
    let functions: Vec<_> =
        functions.map(|it| json!({ "name": it.name, "lineId": files.find_line_id(&it.file, it.line) })).collect();
    page::EXPLORER.with(&json!({ "title": title, "files": files, "functions": functions, "lowerings": lowerings, "alignments": alignments }))
}
