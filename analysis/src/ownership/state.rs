//! How many references a function holds to each value, along the path being checked.
//!
//! An undo log lets the checker go back to a branch and take another path. A fingerprint of the whole state
//! lets it compare two paths in constant time, however many values are held.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use terrace_dialects::{Loc, Value};

#[derive(Clone, Copy, Default)]
struct Entry {
    owned_count: u32,
    /// Whether a reference that will never end keeps the value alive. Only a path bound for a crash has one.
    is_pinned: bool,
    /// Where a reference last ended.
    ended_at: Option<Loc>,
}

/// A moment on the current path.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    undo_log: usize,
    pub fingerprint: u64,
}

impl Checkpoint {
    pub const START: Self = Self { undo_log: 0, fingerprint: 0 };
}

pub struct Change {
    pub value: Value,
    before: u32,
    after: Entry,
}

pub struct OwnershipState {
    entries: Vec<Entry>,
    /// Each value changed, with the entry that it had.
    undo_log: Vec<(Value, Entry)>,
    /// The sum of a pseudo-random weight for each reference held.
    fingerprint: u64,
}

fn weight(value: Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    // An odd weight makes a difference in one value alone certain to show.
    hasher.finish() | 1
}

impl OwnershipState {
    pub fn new(values: usize) -> Self {
        Self { entries: vec![Entry::default(); values], undo_log: Vec::new(), fingerprint: 0 }
    }

    pub fn owned_count(&self, value: Value) -> u32 {
        self.entries[value.index()].owned_count
    }

    pub fn keeps_alive(&self, value: Value) -> bool {
        self.owned_count(value) > 0 || self.entries[value.index()].is_pinned
    }

    pub fn ended_at(&self, value: Value) -> Option<Loc> {
        self.entries[value.index()].ended_at
    }

    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    fn set(&mut self, value: Value, entry: Entry) {
        let old = std::mem::replace(&mut self.entries[value.index()], entry);
        let gained = u64::from(entry.owned_count).wrapping_sub(old.owned_count.into());
        self.fingerprint = self.fingerprint.wrapping_add(gained.wrapping_mul(weight(value)));
        self.undo_log.push((value, old));
    }

    pub fn retain(&mut self, value: Value) {
        self.set(value, Entry { owned_count: self.owned_count(value) + 1, ..self.entries[value.index()] });
    }

    pub fn release(&mut self, value: Value, loc: Loc) {
        self.set(
            value,
            Entry { owned_count: self.owned_count(value) - 1, ended_at: Some(loc), ..self.entries[value.index()] },
        );
    }

    pub fn mark(&self) -> Checkpoint {
        Checkpoint { undo_log: self.undo_log.len(), fingerprint: self.fingerprint }
    }

    pub fn undo_to(&mut self, mark: Checkpoint) {
        self.undo_log.drain(mark.undo_log..).rev().for_each(|(value, old)| self.entries[value.index()] = old);
        self.fingerprint = mark.fingerprint;
    }

    /// The values whose number of references differs from what it was at `mark`.
    pub fn changes_since(&self, mark: Checkpoint) -> Vec<Change> {
        let earliest: BTreeMap<_, _> =
            self.undo_log[mark.undo_log..].iter().rev().map(|(value, old)| (*value, old.owned_count)).collect();
        let changes =
            earliest.into_iter().map(|(value, before)| Change { value, before, after: self.entries[value.index()] });
        changes.filter(|change| change.before != change.after.owned_count || change.after.is_pinned).collect()
    }

    pub fn redo(&mut self, changes: &[Change]) {
        changes.iter().for_each(|change| self.set(change.value, change.after));
    }

    /// Joins paths from the present moment that need not agree. Only the references that all of them hold can still be
    /// ended. The others leak, and pin whatever they keep alive on every path. `chain` returns a value and its borrow roots.
    pub fn meet<I: Iterator<Item = Value>>(&mut self, paths: &[Vec<Change>], chain: impl Fn(Value) -> I) {
        let paths: Vec<BTreeMap<_, _>> =
            paths.iter().map(|path| path.iter().map(|change| (change.value, change.after)).collect()).collect();
        let on = |path: &BTreeMap<_, Entry>, value: Value| *path.get(&value).unwrap_or(&self.entries[value.index()]);
        let least = |value| paths.iter().map(|path| on(path, value).owned_count).min().unwrap_or(0);
        let leaks = |path, value| on(path, value).is_pinned || on(path, value).owned_count > least(value);
        let changed: BTreeSet<Value> = paths.iter().flat_map(BTreeMap::keys).copied().collect();
        let met = changed.into_iter().map(|value| {
            let is_pinned = paths.iter().all(|path| chain(value).any(|owner| leaks(path, owner)));
            (value, Entry { owned_count: least(value), is_pinned, ended_at: self.ended_at(value) })
        });
        met.collect::<Vec<_>>().into_iter().for_each(|(value, entry)| self.set(value, entry));
    }
}

/// A value on which two paths from one mark disagree, and how many references each holds.
pub fn find_difference(first: &[Change], second: &[Change]) -> (Value, u32, u32) {
    let mut owned_count = BTreeMap::new();
    for (path, changes) in [first, second].into_iter().enumerate() {
        for change in changes {
            owned_count.entry(change.value).or_insert([change.before; 2])[path] = change.after.owned_count;
        }
    }
    let (value, [first, second]) =
        owned_count.into_iter().find(|(_, [a, b])| a != b).expect("their fingerprints differ");
    (value, first, second)
}
