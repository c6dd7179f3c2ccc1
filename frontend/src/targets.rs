//! The `targets` section of a platform's header: what to link an app with.

use std::path::PathBuf;
use terrace_dialects::{Loc, Symbol};

#[derive(Clone, Debug)]
pub struct Targets {
    /// The platform's name in its header.
    pub loc: Loc,
    /// Holds a directory for each entry. The parser leaves it relative to the platform's root module.
    pub inputs_directory: PathBuf,
    pub entries: Vec<TargetEntry>,
}

#[derive(Clone, Debug)]
pub struct TargetEntry {
    /// Roc's name for the target, such as `x64musl`.
    pub name: Symbol,
    pub loc: Loc,
    /// In the linker's order.
    pub inputs: Vec<LinkInput>,
    pub output: OutputKind,
    pub wasm: WasmOptions,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkInput {
    /// The compiled object.
    App,
    /// A path inside the entry's directory.
    File(PathBuf, Loc),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OutputKind {
    #[default]
    Executable,
    Shared,
    Archive,
}

#[derive(Clone, Debug, Default)]
pub struct WasmOptions {
    pub exports: Vec<String>,
    pub imports_memory: bool,
    pub minimum_memory: Option<u64>,
    pub maximum_memory: Option<u64>,
    pub initial_stack_size: Option<u64>,
    pub global_base: Option<u64>,
}
