use super::Outcome;
use super::options::Lowering;
use crate::{Session, output, reduce};
use std::path::PathBuf;

/// Print some functions as a module, with only the functions and types that they need
#[derive(clap::Args)]
pub struct Extract {
    /// Roc (.roc), or the text of hl, flow or rc (.mlir)
    file: PathBuf,
    /// The functions to keep, separated by commas
    #[arg(long, value_name = "NAME", value_delimiter = ',', required = true)]
    func: Vec<String>,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    lowering: Lowering,
}

impl Extract {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.lowering.apply(session)?;
        let program = session.load(&self.file)?;
        session.check_outputs(&self.output)?;
        let mut module = super::own_ir(session.run_pipeline(program)?)?;
        let roots = reduce::find_funcs(&module, &self.func)?.iter().map(|func| func.name).collect();
        reduce::extract(&mut module, roots);
        output::write(self.output.as_deref(), module.to_string().as_bytes(), output::DATA).map(|()| 0)
    }
}
