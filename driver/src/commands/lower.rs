use super::Outcome;
use super::options::Lowering;
use crate::{Failure, Session, Stage, output};
use std::io::IsTerminal;
use std::path::PathBuf;

/// Print a program at one stage
#[derive(clap::Args)]
pub struct Lower {
    /// Roc (.roc), or the text of any stage from hl to llvm (.mlir)
    file: PathBuf,
    /// The stage to print
    #[arg(long, value_name = "STAGE", required = false, required_unless_present = "stop_after")]
    #[arg(default_value_if("stop_after", clap::builder::ArgPredicate::IsPresent, "mir"))]
    to: Stage,
    /// Print machine IR after this pass of LLVM's, such as irtranslator, legalizer or greedy [default: finalize-isel]
    #[arg(long, value_name = "PASS")]
    stop_after: Option<String>,
    /// Print MLIR's generic form, which `mlir-opt --allow-unregistered-dialect` reads
    #[arg(long)]
    generic: bool,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lowering: Lowering,
}

impl Lower {
    pub fn run(self, session: &mut Session) -> Outcome {
        if self.generic && self.to > Stage::Llvm {
            return Err(Failure::new("only the stages from hl to llvm have a generic form"));
        }
        if self.to == Stage::Obj && self.output.is_none() && std::io::stdout().is_terminal() {
            return Err(Failure::new("an object file is not text; name a file for it with -o"));
        }
        if self.stop_after.is_some() && self.to != Stage::Mir {
            return Err(Failure::new("--stop-after names a machine pass, and so goes with `--to mir`"));
        }
        session.llvm.stop_after = self.stop_after;
        self.lowering.apply(session)?;
        let program = session.load(&self.file)?;
        session.check_outputs(&self.output)?;
        let bytes = match self.generic {
            true => session.lower(program, self.to.level())?.generic().into_bytes(),
            false => session.emit(program, self.to)?,
        };
        output::write(self.output.as_deref(), &bytes, output::DATA).map(|()| 0)
    }
}
