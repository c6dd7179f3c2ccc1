//! Terrace lowers reference-counted functional programs to native code, one level at a time.
//!
//! A [`Session`] reads a program, lowers it and compiles it. [`main`] is the whole command line, for
//! a [`Toolkit`](lowering::Toolkit) to which you may have added ops, passes and strategies.

pub mod analyze;
mod behaviour;
mod commands;
mod compare;
mod explore;
mod failure;
pub mod generate;
mod heap_statistics;
mod interpreted;
mod interrupt;
mod launcher;
pub mod native;
pub mod observers;
mod output;
mod packages;
mod page;
mod platform;
mod probe;
mod profile;
mod progress;
pub mod reduce;
pub mod reference;
pub mod remarks;
mod session;
mod table;

pub use behaviour::Behaviour;
pub use commands::main;
pub use failure::Failure;
pub use heap_statistics::CountReport;
pub use packages::Packages;
pub use probe::{FailingPass, Probe};
pub use session::{DebugInfo, Session, Stage};
pub use {terrace_analysis as analysis, terrace_dialects as dialects, terrace_frontend as frontend};
pub use {terrace_lowering as lowering, terrace_runtime as runtime};
