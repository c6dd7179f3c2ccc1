//! The passes that make memory explicit and place reference counts.

pub(crate) mod borrow_signatures;
pub(crate) mod borrows;
mod elide_refcounts;
mod explicit_memory;
mod fuse_refcounts;
mod guarantees;
mod hoist_loads;
mod lifetimes;
mod neutral;
mod refcounts;
mod regions;
pub(crate) mod reuse;
mod small_integers;
mod static_cells;
mod tail_cons;
mod tail_loops;
mod trim_slices;

use crate::Pass;

pub(crate) const PASSES: &[Pass] = &[
    explicit_memory::PASS,
    small_integers::PASS,
    static_cells::PASS,
    hoist_loads::PASS,
    lifetimes::PASS,
    regions::PLAN,
    borrows::PASS,
    refcounts::PASS,
    fuse_refcounts::PASS,
    elide_refcounts::PASS,
    reuse::PASS,
    tail_cons::PASS,
    tail_loops::PASS,
    trim_slices::PASS,
    guarantees::PASS,
    regions::PLACE,
];
