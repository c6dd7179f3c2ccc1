//! From finished `rc` to MLIR, and on to its LLVM dialect. Only this module touches melior.
//!
//! Each `rc` value becomes the scalars of its layout. Counts and allocation become loads, stores and
//! calls, in small helper functions that LLVM inlines.

mod affine;
pub(crate) mod allocator;
mod array;
mod atomic;
mod branch_hints;
mod buffers;
mod builder;
mod c_calls;
mod c_values;
mod calls;
mod cells;
mod control;
pub(crate) mod conventions;
mod debug;
mod emitter;
mod entry;
mod exports;
mod functions;
mod generic;
mod globals;
mod gpu;
mod host;
mod instrumentation;
mod joins;
mod kernels;
mod lazy_words;
mod library;
mod lists;
mod module;
mod numbers;
mod outline;
mod overlay;
mod partition;
mod pool;
pub(crate) mod refcount_schemes;
mod refcounts;
mod regions;
mod runtime;
mod scalars;
mod shards;
mod simd;
mod slots;
mod small;
mod statics;
mod strings;
mod thread_shared;
mod typed_ops;
mod upstream;
mod values;
mod variants;
mod vectors;

pub use crate::attributes::{COUNTING, DEBUG, KEEP_CALLS};
pub use builder::{Memory, Word};
pub use debug::find_source_name;
pub use emitter::{Emitter, Lowering};
pub use entry::CHECK_LEAKS;
pub use gpu::PTX_SYMBOL;
pub use host::FOR_HOST;
pub use instrumentation::counted_sites;
pub use module::MlirModule;
pub use partition::Partition;
pub use shards::ShardedProgram;
pub use terrace_analysis::layout::Scalar;

pub(crate) use emitter::emit;
pub(crate) use generic::parse_generic;

use crate::{Level, Pass, Toolkit, Transform};

pub(crate) const PASSES: &[Pass] = &[
    Pass::required(
        "emit-mlir",
        Level::Mlir,
        "Gives values their layouts, and writes them in MLIR's dialects.",
        Transform::Emit,
    )
    .deciding(&["layout", "counts", "allocator", "aggregates"]),
    Pass::required(
        "convert-to-llvm",
        Level::Llvm,
        "Runs MLIR's own conversions to the LLVM dialect.",
        // Nothing is ever rolled back, and keeping what that would need takes memory quadratic in a block's length.
        Transform::Mlir(
            "convert-scf-to-cf{allow-pattern-rollback=false},convert-to-llvm{allow-pattern-rollback=false},\
             reconcile-unrealized-casts",
        ),
    ),
];

pub(crate) fn add_lowerings(toolkit: &mut Toolkit) {
    let tables = [cells::LOWERINGS, refcounts::LOWERINGS, lists::LOWERINGS, numbers::LOWERINGS, runtime::LOWERINGS];
    let tables =
        tables.into_iter().chain([calls::LOWERINGS, regions::LOWERINGS, strings::LOWERINGS, values::LOWERINGS]);
    let tables =
        tables.chain([array::LOWERINGS, simd::LOWERINGS, c_calls::LOWERINGS, globals::LOWERINGS, kernels::LOWERINGS]);
    let tables = tables.chain([gpu::LOWERINGS]);
    scalars::pure_ops().for_each(|def| toolkit.add_op(def, scalars::lower));
    tables.flatten().for_each(|&(def, lowering)| toolkit.add_op(def, lowering));
}
