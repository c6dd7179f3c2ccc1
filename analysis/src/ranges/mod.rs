//! Integer ranges in a loop nest, as terms that can be computed before it, and the checks that they make redundant.

mod checks;
mod intervals;
mod sums;
mod uniqueness;

pub use intervals::{Precision, Range};

use rustc_hash::FxHashMap;
use terrace_dialects::{OpDef, OpId, Value};

/// How likely a guard is to be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardKind {
    /// It is always true, so no test is needed.
    Static,
    /// It is false only if the loop is empty, is going to crash, or has extreme bounds.
    Likely,
    /// A correct program may make it false.
    Speculative,
}

/// How to remove a check.
#[derive(Clone, Copy, Debug)]
pub enum Removal {
    /// The op becomes this unchecked form.
    ReplaceOp(&'static OpDef),
    /// The branch always runs this region.
    FoldBranch(usize),
    /// The op's result is its first operand.
    ForwardOperand,
}

/// A check that always passes if `guard` is true before the nest.
#[derive(Clone, Copy, Debug)]
pub struct RemovableCheck {
    pub removal: Removal,
    pub kind: GuardKind,
    pub guard: Value,
    /// Whether removing it is alone worth a copy of the nest.
    pub is_hot: bool,
}

/// What to do to a carried list before the nest.
#[derive(Clone, Copy, Debug)]
pub enum PreheaderOp {
    MakeUnique,
    Reserve(Value),
}

#[derive(Default)]
pub struct RangeAnalysis {
    /// The range of each integer that has one, where it is defined.
    pub ranges: FxHashMap<Value, Range>,
    /// In the order of a walk.
    pub checks: indexmap::IndexMap<OpId, RemovableCheck, rustc_hash::FxBuildHasher>,
    /// What removing the [`GuardKind::Likely`] checks needs, by the index of the nest's operand.
    pub preheader_ops: Vec<(usize, PreheaderOp)>,
    /// The operands that must be found unique before the [`GuardKind::Speculative`] checks are removed.
    pub unique_operands: Vec<usize>,
}
