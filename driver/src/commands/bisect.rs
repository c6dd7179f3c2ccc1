use super::Outcome;
use super::options::Lowering;
use crate::observers::BisectLimit;
use crate::{FailingPass, Failure, Probe, Session, output};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

/// Find the first pass that makes a test fail
///
/// Without --test or --crashes, the test is that the program compiles and does what the interpreter does.
#[derive(clap::Args)]
pub struct Bisect {
    /// Roc (.roc), or the text of hl, flow or rc (.mlir)
    file: PathBuf,
    /// A shell command that succeeds if the executable is good; its path replaces {}, or goes at the end
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// Test only that the compiler has no internal error
    #[arg(long, conflicts_with = "test")]
    crashes: bool,
    /// How long one test may run before it counts as failed
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU32,
    /// The program's arguments
    #[arg(last = true)]
    arguments: Vec<String>,
    #[command(flatten)]
    lowering: Lowering,
}

impl Bisect {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.lowering.apply(session)?;
        let module = super::own_ir(session.load(&self.file)?)?;
        let timeout = Duration::from_secs(self.timeout.get().into());
        let probe = Probe { arguments: self.arguments, is_native: true, timeout, ..Probe::new(session) };
        let fails = |limit: &BisectLimit| {
            let verdict = match &self.test {
                _ if self.crashes => Ok(probe.crash(&module, Some(limit)).is_some()),
                Some(command) => {
                    probe.with_executable(&module, Some(limit), |path| Ok(!probe.succeeds(command, path)?))
                }
                None => probe.difference(&module, Some(limit)).map(|difference| difference.is_some()),
            };
            let is_internal =
                |failure: &Failure| failure.0.iter().any(|error| error.message.starts_with("internal error"));
            let fails = verdict.or_else(|failure| if is_internal(&failure) { Ok(true) } else { Err(failure) })?;
            let count = limit.get_visited_passes().len().min(limit.limit);
            output::report(format_args!("with {count} optional passes: {}\n", if fails { "fails" } else { "passes" }));
            Ok(fails)
        };
        let text = match probe.bisect(&module, fails)? {
            None => return Err(Failure::new("the test passes with every pass, so there is nothing to find")),
            Some(FailingPass::Optional(number, pass)) => format!(
                "The first pass that makes the test fail is ({number}) `{pass}`.\n\
                 It passes with --opt-bisect-limit {}, and fails with --opt-bisect-limit {number}.\n",
                number - 1
            ),
            Some(FailingPass::Required(diagnostic)) => {
                let unknown = "No required pass changes what the interpreter sees, so look at `emit-mlir`, at LLVM's code \
                               generator, or at the test.";
                let diagnostic =
                    diagnostic.map_or(unknown.into(), |diagnostic| diagnostic.render(&session.sources, false));
                format!("The test fails without any optional pass.\n{diagnostic}\n")
            }
        };
        output::write(None, text.as_bytes(), output::DATA).map(|()| 0)
    }
}
