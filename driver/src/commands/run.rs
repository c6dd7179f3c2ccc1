use super::execution::Execution;
use super::options::Lowering;
use super::{Outcome, show_warnings};
use crate::Session;
use std::ffi::OsString;
use std::path::PathBuf;

/// Compile a program and run it
#[derive(clap::Args)]
pub struct Run {
    /// Roc (.roc), or the text of any stage from hl to llvm (.mlir)
    file: PathBuf,
    /// The program's arguments
    #[arg(last = true)]
    arguments: Vec<OsString>,
    #[command(flatten)]
    execution: Execution,
    #[command(flatten)]
    lowering: Lowering,
}

impl Run {
    pub fn run(mut self, session: &mut Session) -> Outcome {
        session.cpu = self.lowering.target.is_none().then(|| "native".into());
        self.lowering.program_arguments = crate::interpreted::lossy(&self.arguments);
        self.lowering.apply(session)?;
        session.entry = terrace_frontend::Entry::Program;
        let program = session.load(&self.file)?;
        show_warnings(session);
        self.execution.run(session, program, &self.arguments)
    }
}
