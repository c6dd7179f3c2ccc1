//! Terrace's pass manager, strategies and passes.
//!
//! A [`Toolkit`] holds every op, axis and pass. A [`Strategy`] picks a value on each axis, and with
//! it the passes that [`PassManager::lower`] runs to take a [`Program`] down to a [`Level`].

pub mod attributes;
mod conversion;
pub mod edit;
mod flow;
mod globals;
mod loops;
mod manager;
pub mod mlir;
pub mod parallel;
mod pass;
mod passes;
mod pipeline;
pub mod policy;
mod program;
pub mod quick_path;
mod rc;
pub mod rewrite;
mod strategy;
mod toolkit;
mod transforms;

pub use conversion::{Conversion, ConversionPattern, OriginalTypes};
pub use loops::is_kernel;
pub use manager::{Observer, PassManager};
pub use pass::{Context, Pass, PassOption, REMARK_SITES, Remark, Transform};
pub use pipeline::{PassOrderConstraint, Pipeline};
pub use program::{Level, Program};
pub use rewrite::{Rewrite, Rewriter};
pub use strategy::{Axis, Choice, Strategy};
pub use terrace_analysis::Target;
pub use toolkit::{AnalysisPrinter, Toolkit};
pub use transforms::dead_code::remove as remove_dead_code;
