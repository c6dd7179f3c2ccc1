//! The quick path: lowering for the shortest time to the first result.
//!
//! It leaves out the passes that gain a constant factor, and keeps those on which stack depth or updates in place depend.

use crate::{Program, Toolkit};
use terrace_dialects::Module;
use terrace_dialects::annotations::IN_PLACE;

/// The module attribute that has `simplify` inline less, and the emitter write what LLVM selects quickly.
const QUICK: &str = "quick";

/// The optional passes that the quick path leaves out.
pub const SKIPPED_PASSES: &[&str] = &[
    "unpack-iterators",
    "bind-constant-captures",
    "specialise-closures",
    "loop-array-recursion",
    "inline-steps",
    "canonicalize-loops",
    "raise-maps",
    "fuse-lists",
    "unroll-loops",
    "unroll-recursion",
    "share-calls",
    "append-items",
    "reserve-appends",
    "extend-lifetimes",
    "plan-regions",
    "infer-borrows",
    "drop-unused-counts",
    "reuse-cells",
    "place-regions",
    "hoist-bounds",
    "map-in-place",
    "delinearize-loops",
    "version-loops",
    "if-convert-stores",
    "elide-fills",
    "if-convert-appends",
    "build-in-destination",
    "form-kernels",
    "distribute-loops",
    "offload-loops",
    "parallelize-loops",
    "multiversion-loops",
    "vectorize-loops",
    "form-for-loops",
    "merge-switch-arms",
    "sink-stores",
];

/// Has `toolkit` lower `program` on the quick path. A program past `hl` keeps its pipeline, because a skipped pass may
/// complete the work of one that it has had. So does one with an `in_place` function, which depends on reuse.
pub fn select(toolkit: &mut Toolkit, program: &mut Program) {
    let has_guarantee = |module: &Module| module.funcs.values().any(|func| func.dictionary.contains(&IN_PLACE));
    if program.stage() != crate::Level::Hl || program.ir().is_some_and(has_guarantee) {
        return;
    }
    program.set_attribute(QUICK, "on");
    let mut has_simplified = false;
    for pass in &mut toolkit.passes {
        let is_repeated = pass.name == "simplify" && std::mem::replace(&mut has_simplified, true);
        if is_repeated || SKIPPED_PASSES.contains(&pass.name) {
            *pass = pass.on_request();
        }
    }
}

pub(crate) fn is_selected(module: &Module) -> bool {
    module.attributes.contains_key(QUICK)
}
