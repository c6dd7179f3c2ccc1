//! Joins remarks with the heap statistics of a run, so that each source location has one remark, which is true of that run.

use super::{Entry, RemarkCounts};
use crate::heap_statistics::{HeapStatistics, LocationCounts, SourcePosition};
use std::collections::{BTreeMap, BTreeSet};
use terrace_dialects::Position;

/// Whether a remark predicts copies, allocations or reuses, and so could disagree with the counts.
fn is_heap_prediction(entry: &Entry) -> bool {
    ["allocation", "copy", "reuse"].contains(&entry.topic)
        || (entry.topic == "closure" && entry.reason.contains("allocat"))
}

/// What happened at a location that copied, allocated or reused. `predictions` supply the reason where they agree.
fn describe_events<'s>(location: &'s LocationCounts, predictions: &[Entry<'s>]) -> Entry<'s> {
    let find = |topic: &str, taken: bool| predictions.iter().find(|it| (it.topic, it.taken) == (topic, taken)).cloned();
    let new_entry = |topic, taken, reason: &str| Entry::new(location.get_position(), topic, taken, reason.into());
    let counts = location.counts;
    if let [cause, others @ ..] = &location.copy_causes[..] {
        let other_count: u64 = others.iter().map(|other| other.copies).sum();
        let suffix =
            if others.is_empty() { String::new() } else { format!("; {other_count} of the copies have other causes") };
        return Entry {
            holder: cause.holder.clone(),
            ..new_entry("copy", false, &format!("{}{suffix}", cause.reason))
        };
    }
    if counts.allocations == 0 {
        return find("reuse", true).unwrap_or_else(|| new_entry("reuse", true, "a released cell is reused"));
    }
    let predicted = ["closure", "allocation", "reuse"].into_iter().find_map(|topic| find(topic, false));
    predicted.unwrap_or_else(|| {
        if find("reuse", true).is_some() {
            new_entry("reuse", false, "a cell is allocated each time that the one to reuse is shared")
        } else if predictions.iter().any(|it| it.topic == "copy") {
            new_entry("allocation", false, "an empty list or a short string grows, and needs a buffer")
        } else {
            new_entry("allocation", false, "this allocates its result")
        }
    })
}

/// The prediction that a run without events at its location confirms, if any.
fn find_confirmed_prediction<'s>(predictions: &[Entry<'s>]) -> Option<Entry<'s>> {
    let confirmed = predictions.iter().find(|it| it.taken && it.topic != "reuse")?.clone();
    Some(if confirmed.topic == "copy" {
        Entry { reason: "nothing was copied in this run".into(), ..confirmed }
    } else {
        confirmed
    })
}

pub fn join_statistics<'s>(entries: Vec<Entry<'s>>, statistics: &'s HeapStatistics) -> Vec<Entry<'s>> {
    let mut groups = BTreeMap::<Position, (Vec<Entry>, Option<&LocationCounts>)>::new();
    let mut joined = Vec::new();
    for entry in entries {
        match entry.get_position() {
            Some(position) => groups.entry(position).or_default().0.push(entry),
            None => joined.push(entry),
        }
    }
    for location in statistics.locations.iter().filter(|it| RemarkCounts::from(it.counts) != RemarkCounts::default()) {
        location.get_position().into_iter().for_each(|at| groups.entry(at).or_default().1 = Some(location));
    }
    // These updates copied, though their copies may be charged to a caller.
    let causes = statistics.locations.iter().flat_map(|location| &location.copy_causes);
    let copying_updates: BTreeSet<_> = causes.filter_map(|cause| cause.update.as_ref()).collect();
    for (position, (entries, location)) in groups {
        let function = entries.first().map_or("", |entry| entry.function);
        let (predictions, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_heap_prediction);
        let outcome = match location {
            Some(location) => Some(describe_events(location, &predictions)),
            None if copying_updates.contains(&SourcePosition::from(position)) => None,
            None => find_confirmed_prediction(&predictions),
        };
        let counts = Some(location.map(|location| location.counts.into()).unwrap_or_default());
        joined.extend(outcome.map(|outcome| Entry { counts, function, ..outcome }).into_iter().chain(others));
    }
    joined
}

/// Makes each remark after the first at a location a note of the first. Those of one location must be adjacent.
pub fn nest_notes(entries: Vec<Entry>) -> Vec<Entry> {
    let mut nested: Vec<Entry> = Vec::new();
    for entry in entries {
        match nested.last_mut() {
            Some(first) if entry.file.is_some() && first.get_position() == entry.get_position() => {
                first.notes.push(entry)
            }
            _ => nested.push(entry),
        }
    }
    nested
}
