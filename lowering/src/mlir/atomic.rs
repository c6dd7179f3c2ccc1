//! Atomic accesses, for reference counts that other threads could change at the same time.
//!
//! The orderings are the usual ones for a shared pointer. A reference count of one has no other owner to race
//! with, so the last reference is released by a load alone.

use super::builder::BOOL;
use super::{Emitter, Scalar, Word};

/// The numbers of MLIR's `AtomicBinOp` and `AtomicOrdering`.
const ADD: i64 = 1;
const SUBTRACT: i64 = 2;
const RELAXED: i64 = 2;
const ACQUIRE: i64 = 4;
const RELEASE: i64 = 5;
const ACQUIRE_RELEASE: i64 = 6;

impl Emitter<'_> {
    pub(super) fn has_atomic_refcounts(&self, ty: terrace_dialects::Type) -> bool {
        self.select_scheme(self.host.is_shared(ty)).is_atomic()
    }

    /// Changes a reference count by one, and returns its old value.
    fn change_count(&mut self, address: Word, ty: Scalar, change: i64, ordering: i64) -> Word {
        let one = self.constant(1, ty);
        let update = self.builder("llvm.atomicrmw", &[address, one]).integer("bin_op", change, 64);
        self.finish(update.integer("ordering", ordering, 64), &[ty])[0]
    }

    /// Adds one to a reference count, and returns its new value.
    pub(super) fn atomic_increment(&mut self, address: Word, ty: Scalar) -> Word {
        let old = self.change_count(address, ty, ADD, RELAXED);
        self.binary_with("addi", old, 1)
    }

    pub(super) fn load_acquire(&mut self, address: Word, ty: Scalar) -> Word {
        let load = self.builder("llvm.load", &[address]).integer("alignment", ty.alignment().into(), 64);
        self.finish(load.integer("ordering", ACQUIRE, 64), &[ty])[0]
    }

    pub(super) fn store_release(&mut self, address: Word, word: Word) {
        let store = self.builder("llvm.store", &[word, address]).integer("alignment", word.ty.alignment().into(), 64);
        self.finish(store.integer("ordering", RELEASE, 64), &[]);
    }

    pub(super) fn atomic_is_unique(&mut self, address: Word, ty: Scalar) -> Word {
        let count = self.load_acquire(address, ty);
        self.compare_with("eq", count, 1)
    }

    /// Releases a reference, and returns whether it was the last. The caller must then free the value.
    pub(super) fn atomic_decrement(&mut self, address: Word, ty: Scalar) -> Word {
        let (is_unique, yes) = (self.atomic_is_unique(address, ty), self.constant(1, BOOL));
        let shared = |e: &mut Self| {
            let old = e.change_count(address, ty, SUBTRACT, ACQUIRE_RELEASE);
            vec![e.compare_with("eq", old, 1)]
        };
        self.if_else(is_unique, |_| vec![yes], shared)[0]
    }
}
