//! From MLIR's LLVM dialect to machine code. Only this module touches LLVM.

mod device_code;
mod fast_isel;
mod inline_budget;
mod instrumentation;
mod jit;
mod link;
mod llvm_options;
mod machine;
mod parallel;
mod processors;
mod runtime;
mod target;
pub(crate) mod tools;
mod wide_masks;

pub use jit::run;
pub use link::{archive, link};
pub use llvm_options::LlvmOptions;
pub use machine::{Linking, Machine, OptLevel};
pub(crate) use parallel::{compile_partitions, compile_shards};
pub(crate) use runtime::get_hosted_runtime;
pub use target::Request;

use inkwell::values::{FunctionValue, InstructionValue};

fn iterate_instructions(function: FunctionValue<'_>) -> impl Iterator<Item = InstructionValue<'_>> {
    function.get_basic_block_iter().flat_map(|block| block.get_instructions())
}

pub fn llvm_version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}
