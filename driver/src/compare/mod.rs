//! Experiments: programs built in several ways, checked against each other and measured.

mod comparison;
mod environment;
mod experiment;
mod instructions;
mod measure;
pub mod report;
mod results;
mod statistics;

pub use comparison::Measure;
pub use experiment::{Benchmark, CommandVariant, Experiment, FlagVariant, Metric, split_words};
pub use measure::run_experiment;
pub use results::Results;

/// The version of both the experiment file and the results. A key that is added is optional, and keeps the version.
const VERSION: u32 = 1;
