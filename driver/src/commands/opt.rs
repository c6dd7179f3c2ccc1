use super::Outcome;
use super::options::Lowering;
use crate::{Session, Stage, output, reference};
use std::path::PathBuf;
use terrace_dialects::Module;
use terrace_lowering::Program;

/// Run the passes named by --passes, and print the result
#[derive(clap::Args)]
pub struct Opt {
    /// Roc (.roc), or the text of any stage from hl to llvm (.mlir, or - for standard input)
    #[arg(required_unless_present_any = ["print_pipeline", "list_passes"])]
    file: Option<PathBuf>,
    /// Print the pipeline instead of running it: that of --passes, or else the whole strategy
    #[arg(long)]
    print_pipeline: bool,
    /// Describe every pass
    #[arg(long)]
    list_passes: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lowering: Lowering,
}

impl Opt {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.lowering.apply(session)?;
        let program = match &self.file {
            Some(file) => session.load(file)?,
            None => Program::Ir(Module::default()),
        };
        session.check_outputs(&self.output)?;
        let bytes = if self.list_passes {
            reference::pass_list(&session.toolkit).into_bytes()
        } else if self.print_pipeline {
            format!("{}\n", session.plan(&program)?).into_bytes()
        } else {
            let program = session.run_pipeline(program)?;
            match session.llvm.pipeline {
                Some(_) => session.emit(program, Stage::OptIr)?,
                None => program.to_string().into_bytes(),
            }
        };
        output::write(self.output.as_deref(), &bytes, output::DATA).map(|()| 0)
    }
}
