//! The tools that watch the pass manager.

mod check_each;
mod dump;
mod limit;
mod print;
mod reproducer;
mod statistics;
mod trace;
mod verify;

pub use check_each::CheckEach;
pub use dump::DumpDir;
pub use limit::BisectLimit;
pub use print::{Print, Selection};
pub(crate) use reproducer::Reproducer;
pub use statistics::Statistics;
pub use trace::Trace;
pub use verify::Verify;
