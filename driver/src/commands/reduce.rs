use super::Outcome;
use super::options::Lowering;
use crate::probe::convert_io_error;
use crate::{Failure, Probe, Session, output, reduce};
use std::io::IsTerminal;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;
use terrace_dialects::Module;

/// With --test, a program that the interpreter finishes within this many ops may shrink only to others that it finishes.
const GUARD_FUEL: u64 = 10_000_000;

/// Shrink a program to a small, valid one that still shows a bug, and print its IR
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("symptom").required(true))]
pub struct Reduce {
    /// Roc (.roc), or the text of hl, flow or rc (.mlir)
    file: PathBuf,
    /// A shell command that succeeds if the bug is still there; the IR's path replaces {}, or goes at the end
    #[arg(long, value_name = "COMMAND", group = "symptom")]
    test: Option<String>,
    /// Keep the compiler crashing, or a pass breaking the program, in the same pass
    #[arg(long, group = "symptom")]
    crashes: bool,
    /// Keep the compiled program doing something other than the interpreter does
    #[arg(long, group = "symptom")]
    differs: bool,
    /// How long one test may run
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    timeout: NonZeroU32,
    /// Write to this file, at each step, instead of to standard output at the end
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only print the symptom of this file, down to native code.
    #[arg(long, hide = true)]
    candidate: Option<PathBuf>,
    /// The program's arguments
    #[arg(last = true)]
    arguments: Vec<String>,
    #[command(flatten)]
    lowering: Lowering,
}

impl Reduce {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.lowering.apply(session)?;
        let module = super::own_ir(session.load(self.candidate.as_ref().unwrap_or(&self.file))?)?;
        let test_words = self.test.iter().flat_map(|command| shlex::Shlex::new(command));
        test_words.for_each(|word| session.sources.add_input_path(word));
        session.check_outputs(&self.output)?;
        session.plan(&terrace_lowering::Program::Ir(module.clone()))?;
        let timeout = Duration::from_secs(self.timeout.get().into());
        let mut probe = Probe { arguments: self.arguments.clone(), timeout, ..Probe::new(session) };
        if self.candidate.is_some() {
            let symptom =
                self.symptom(&probe, &module).or_else(|| self.symptom(&Probe { is_native: true, ..probe }, &module));
            return output::write(None, symptom.unwrap_or_default().as_bytes(), output::DATA).map(|()| 0);
        }
        if self.differs {
            probe.interpret(&module)?;
        } else {
            probe.fuel = GUARD_FUEL;
        }
        probe.limit_fuel_to(&module);
        let must_run = !self.crashes && probe.interpret(&module).is_ok();

        let directory = crate::interrupt::TemporaryDirectory::new().map_err(convert_io_error)?;
        let path = directory.path().join("candidate.mlir");
        let find_symptom_in_child = |module: &Module| {
            output::write(Some(&path), module.to_string().as_bytes(), output::DATA)?;
            self.symptom_in_child(&probe, &path)
        };
        let report_absent_symptom = || Failure::new("the program does not show the bug before any reduction");
        let expected = find_symptom_in_child(&module)?.ok_or_else(report_absent_symptom)?;
        // Panics are expected from here on. What shows at `rc` is quicker to test for in this process.
        std::panic::set_hook(Box::new(|_| {}));
        let is_tested_in_process = expected.starts_with(AT_RC);
        let (before, mut tests, mut failure) = (reduce::size(&module), 0, None);
        let reduced = reduce::reduce(module, |module| {
            if failure.is_some() || must_run && probe.interpret(module).is_err() {
                return false;
            }
            tests += 1;
            let symptom =
                if is_tested_in_process { Ok(self.symptom(&probe, module)) } else { find_symptom_in_child(module) };
            let kept = symptom
                .and_then(|symptom| (symptom.as_ref() == Some(&expected)).then(|| self.keep(module)).transpose());
            kept.map_err(|error| failure = Some(error)).is_ok_and(|kept| kept.is_some())
        });
        drop(std::panic::take_hook());
        failure.map_or(Ok(()), Err)?;
        output::report(format_args!("reduced from {before} ops to {} in {tests} tests\n", reduce::size(&reduced)));
        output::write(self.output.as_deref(), reduced.to_string().as_bytes(), output::DATA).map(|()| 0)
    }

    /// Saves progress, so that an interrupted run leaves its best so far.
    fn keep(&self, module: &Module) -> Result<(), Failure> {
        if std::io::stderr().is_terminal() {
            output::report(format_args!("{} ops     \r", reduce::size(module)));
        }
        let file = self.output.as_deref().filter(|path| output::is_replaced(path));
        file.map_or(Ok(()), |path| output::write(Some(path), module.to_string().as_bytes(), output::DATA))
    }

    /// Tells one bug from another, so that the program does not shrink into a different one.
    fn symptom(&self, probe: &Probe, module: &Module) -> Option<String> {
        let level = if probe.is_native { "natively" } else { AT_RC };
        if self.differs {
            return probe.difference(module, None).ok()?.map(|_| level.into());
        }
        let message = probe.crash(module, None)?.message;
        Some(format!("{level} in {}", message.split('`').nth(1).unwrap_or("LLVM")))
    }

    /// The same from another process, which the bug may kill.
    fn symptom_in_child(&self, probe: &Probe, path: &Path) -> Result<Option<String>, Failure> {
        if let Some(command) = &self.test {
            return Ok(probe.succeeds(command, path)?.then(String::new));
        }
        let command = std::env::current_exe().map_err(convert_io_error)?;
        let arguments =
            ["reduce".into(), "--candidate".into(), path.into()].into_iter().chain(std::env::args_os().skip(2));
        // The child applies the same timeout to the native program, and must outlast it.
        let process = Probe { timeout: probe.timeout * 2, ..Probe::new(probe.session) }
            .run(&command, &arguments.collect::<Vec<_>>())?;
        Ok(match process.status {
            Some(status) if status.success() => String::from_utf8(process.stdout).ok().filter(|it| !it.is_empty()),
            outcome => self.crashes.then(|| format!("{outcome:?}")),
        })
    }
}

const AT_RC: &str = "by rc";
