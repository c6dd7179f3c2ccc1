//! The reference counting schemes of the axis `counts`.

use super::builder::I64;
use super::{Emitter, Memory, Scalar, Word};

/// A kind of reference count: that of a cell or of a buffer. It is 1 exactly when the value is unique.
#[derive(Clone, Copy)]
pub struct Counter {
    pub name: &'static str,
    pub ty: Scalar,
    pub memory: Memory,
    /// Whether a platform's host can share the value between threads. [`AtomicRefcounts`] then overrides the axis.
    pub is_host_shared: bool,
}

/// Emits one side of a branch, and returns its results.
pub type Branch<'b, 'e> = Box<dyn FnOnce(&mut Emitter<'e>) -> Vec<Word> + 'b>;

/// A decrement, and what follows it.
pub struct Release<'b, 'e> {
    pub counter: Counter,
    /// The address of the reference count.
    pub address: Word,
    /// The branch hint, if there is one.
    pub is_usually_last: Option<bool>,
    /// Frees the value. The reference count may be left at 1.
    pub emit_if_last: Branch<'b, 'e>,
    pub emit_if_shared: Branch<'b, 'e>,
}

impl<'b, 'e> Release<'b, 'e> {
    pub(super) fn new(
        (counter, address): (Counter, Word),
        is_usually_last: Option<bool>,
        emit_if_last: impl FnOnce(&mut Emitter<'e>) -> Vec<Word> + 'b,
        emit_if_shared: impl FnOnce(&mut Emitter<'e>) -> Vec<Word> + 'b,
    ) -> Self {
        Self {
            counter,
            address,
            is_usually_last,
            emit_if_last: Box::new(emit_if_last),
            emit_if_shared: Box::new(emit_if_shared),
        }
    }
}

/// Emits the code that changes a reference count. The runtime changes those of the buffers that it copies by itself.
pub trait RefcountScheme: Sync {
    /// Adds one to the reference count at `address`, and ends the program if that overflows.
    fn emit_increment(&self, e: &mut Emitter, counter: Counter, address: Word);

    /// Releases a reference, branches to one side of `release`, and returns that side's results.
    fn emit_decrement<'e>(&self, e: &mut Emitter<'e>, release: Release<'_, 'e>) -> Vec<Word>;

    /// Whether another thread may change a reference count at any time. A uniqueness test is then an acquiring load, and a shared
    /// cell is released only after its fields have been retained.
    fn is_atomic(&self) -> bool {
        false
    }
}

/// `counts=calls`.
pub struct CallRefcounts;

impl RefcountScheme for CallRefcounts {
    fn emit_increment(&self, e: &mut Emitter, counter: Counter, address: Word) {
        e.runtime(&format!("terrace_{}_inc", counter.name), &[address], &[]);
    }

    fn emit_decrement<'e>(&self, e: &mut Emitter<'e>, release: Release<'_, 'e>) -> Vec<Word> {
        let is_last = e.runtime_test(&format!("terrace_{}_dec", release.counter.name), &[release.address]);
        e.if_else(is_last, release.emit_if_last, release.emit_if_shared)
    }
}

/// `counts=inline`.
pub struct InlineRefcounts;

impl RefcountScheme for InlineRefcounts {
    fn emit_increment(&self, e: &mut Emitter, counter: Counter, address: Word) {
        let refcount = e.load(address, 0, counter.ty, counter.memory);
        let refcount = e.binary_with("addi", refcount, 1);
        e.store(address, 0, refcount, counter.memory);
        emit_overflow_check(e, refcount);
    }

    fn emit_decrement<'e>(&self, e: &mut Emitter<'e>, release: Release<'_, 'e>) -> Vec<Word> {
        let Release { counter, address, .. } = release;
        let refcount = e.load(address, 0, counter.ty, counter.memory);
        let is_last = e.compare_with("eq", refcount, 1);
        let is_last = release.is_usually_last.map_or(is_last, |hint| e.expect(is_last, hint));
        e.if_else(is_last, release.emit_if_last, |e| {
            let refcount = e.binary_with("subi", refcount, 1);
            e.store(address, 0, refcount, counter.memory);
            (release.emit_if_shared)(e)
        })
    }
}

/// `counts=atomic`.
pub struct AtomicRefcounts;

impl RefcountScheme for AtomicRefcounts {
    fn emit_increment(&self, e: &mut Emitter, counter: Counter, address: Word) {
        let refcount = e.atomic_increment(address, counter.ty);
        emit_overflow_check(e, refcount);
    }

    fn emit_decrement<'e>(&self, e: &mut Emitter<'e>, release: Release<'_, 'e>) -> Vec<Word> {
        let is_last = e.atomic_decrement(release.address, release.counter.ty);
        e.if_else(is_last, release.emit_if_last, release.emit_if_shared)
    }

    fn is_atomic(&self) -> bool {
        true
    }
}

/// No run is long enough to overflow 64 bits.
fn emit_overflow_check(e: &mut Emitter, incremented: Word) {
    if incremented.ty != I64 {
        let has_wrapped = e.compare_with("eq", incremented, 0);
        e.emit_if(has_wrapped, |e| e.end_program("terrace_count_overflow", &[]));
    }
}
