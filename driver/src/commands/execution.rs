//! The options of every command that runs a program.

use super::Outcome;
use crate::Session;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ffi::OsString;
use std::path::PathBuf;
use terrace_dialects::Stage;
use terrace_lowering::Program;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub struct Execution {
    /// Interpret this stage instead of running native code; at rc, misuse of memory and leaks are errors
    #[arg(long, value_name = "STAGE", value_parser = stage())]
    pub interpret: Option<Stage>,
    /// Write the numbers of allocations, frees, reuses, copies and reference count changes to this file, as JSON
    #[arg(long, value_name = "OUT.json")]
    pub counts: Option<PathBuf>,
}

pub(super) fn stage() -> impl TypedValueParser<Value = Stage> {
    let named = |name: String| Stage::ALL.into_iter().find(|stage| stage.name() == name).unwrap_or_default();
    PossibleValuesParser::new(Stage::ALL.map(Stage::name)).map(named)
}

impl Execution {
    pub fn run(&self, session: &mut Session, program: Program, arguments: &[OsString]) -> Outcome {
        let counts = self.counts.as_deref();
        session.check_outputs(counts)?;
        // The statistics are those of the strategy's code.
        session.prefers_quick_path &= counts.is_none();
        let has_host = crate::platform::is_for_host(&program);
        if !has_host && !session.link_arguments.is_empty() {
            return Err(crate::Failure::new(
                "this program runs in memory, so `--link` does not apply; use `terrace build`",
            ));
        }
        match (self.interpret, counts) {
            (Some(_), _) if has_host => Err(crate::Failure::new("interpreting an app on a platform is not supported")),
            (Some(stage), _) => session.interpret(program, stage, arguments, counts),
            (None, Some(path)) => session.run_counting(program, arguments, path),
            (None, None) if has_host => session.execute_with_host(program, arguments),
            (None, None) => session.run(program, arguments),
        }
    }
}
