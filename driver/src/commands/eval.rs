use super::execution::Execution;
use super::options::Lowering;
use super::{Outcome, show_warnings};
use crate::Session;
use std::path::PathBuf;
use terrace_frontend::Entry;
use terrace_lowering::Program;

/// Print the value of a Roc module's `main`, or of an expression
#[derive(clap::Args)]
pub struct Eval {
    /// A Roc module
    #[arg(required_unless_present = "expr")]
    file: Option<PathBuf>,
    /// The expression to print, which sees the module's definitions
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expr: Option<String>,
    #[command(flatten)]
    execution: Execution,
    #[command(flatten)]
    lowering: Lowering,
}

impl Eval {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.lowering.apply_for_quick_start(session)?;
        let file = match &self.file {
            Some(path) => session.sources.load(path)?,
            None => session.sources.add("<module>", ""),
        };
        let entry = self.expr.map_or(Entry::Main, |text| Entry::Expression(session.sources.add("<expression>", text)));
        let module = session.compile(file, entry)?;
        show_warnings(session);
        self.execution.run(session, Program::Ir(module), &[])
    }
}
