//! Explicit pipelines: Terrace's passes, MLIR's and LLVM's in one list.
//!
//! A pipeline is checked against where the program stands before any of it runs. Required passes
//! must come once each and in order. An optional one may come any number of times, wherever the
//! toolkit allows it.

mod order;
mod plan;
mod syntax;

use crate::{Level, Pass, Strategy, Transform};
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

pub use order::PassOrderConstraint;
pub(crate) use plan::{apply_axis_options, plan};
pub(crate) use syntax::parse;

/// Passes in an order that has been checked. Its text reads back as the same pipeline.
#[derive(Clone)]
pub struct Pipeline {
    pub strategy: Strategy,
    pub(crate) steps: Vec<Step>,
    /// What LLVM's pass builder is to run afterwards, if the pipeline goes that far.
    pub llvm: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Step {
    pub pass: Pass,
    /// The toolkit's passes that this one leaves behind, whose axes are then decided.
    pub passed: Range<usize>,
    /// The required pass that the program goes back to being after, if this one undoes later ones.
    pub rewinds_to: Option<&'static str>,
}

impl Pipeline {
    pub fn passes(&self) -> impl Iterator<Item = &Pass> {
        self.steps.iter().map(|step| &step.pass)
    }
}

impl Display for Pipeline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "strategy{{{}}}", self.strategy.to_string().replace(',', " "))?;
        let group = |pass: &Pass| match pass.transform {
            Transform::Mlir(_) if !pass.is_required => Some(Level::Mlir),
            _ => Some(pass.level).filter(|level| [Level::Flow, Level::Rc].contains(level)),
        };
        for steps in self.steps.chunk_by(|a, b| group(&a.pass) == group(&b.pass)) {
            let passes = steps.iter().map(|step| step.pass.to_string()).collect::<Vec<_>>().join(",");
            match group(&steps[0].pass) {
                Some(level) => write!(f, ",{level}({passes})")?,
                None => write!(f, ",{passes}")?,
            }
        }
        self.llvm.iter().try_for_each(|llvm| write!(f, ",llvm({llvm})"))
    }
}
