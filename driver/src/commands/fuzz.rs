use super::Outcome;
use crate::generate::{ARRAY_SEEDS, FuzzStatistics, Fuzzer, Mismatch, ROC_SEEDS, generate_source};
use crate::{Failure, Session, output};
use std::io::{IsTerminal, Write};
use std::num::NonZeroUsize;
use terrace_dialects::{Diagnostic, Loc};
use terrace_lowering::Toolkit;

/// Compare native code with the interpreter, on generated programs under random strategies
#[derive(clap::Args)]
pub struct Fuzz {
    /// How many programs to generate
    #[arg(long, value_name = "N", default_value_t = 1000)]
    programs: u64,
    /// The seed of the first program; the others follow on
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Generate only loops over lists of numbers
    #[arg(long)]
    arrays: bool,
    /// Generate only Roc programs
    #[arg(long, conflicts_with = "arrays")]
    roc: bool,
    /// How many programs are compiled together, under one strategy
    #[arg(long, value_name = "N", default_value = "10")]
    batch: NonZeroUsize,
    /// Fix these axes, as axis=value pairs or a preset; the others stay random
    #[arg(long, value_name = "STRATEGY")]
    strategy: Vec<String>,
    /// Run this optional pass on every program, such as one that adds your own ops to it
    #[arg(long, value_name = "PASS")]
    enable_pass: Vec<String>,
    /// Fix the LLVM optimisation level; optimisation takes most of the time
    #[arg(short = 'O', value_name = "LEVEL", value_parser = clap::value_parser!(u8).range(0..=3))]
    opt_level: Option<u8>,
    /// Fix the processor to generate code for: an LLVM name, or `native`
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// Stop at the interpreter of rc, which is much faster
    #[arg(long)]
    no_native: bool,
    /// Print the program of the first seed instead
    #[arg(long)]
    print: bool,
}

impl Fuzz {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.enable_pass.iter().try_for_each(|name| session.toolkit.enable(name))?;
        let seed_range = self.arrays.then_some(ARRAY_SEEDS).or(self.roc.then_some(ROC_SEEDS));
        let get_seed = |index: u64| {
            let seed = self.seed.wrapping_add(index);
            seed_range.as_ref().map_or(seed, |range| range.start + seed % (range.end - range.start))
        };
        if self.print {
            return output::write(None, generate_source(&[get_seed(0)]).as_bytes(), output::DATA).map(|()| 0);
        }
        let strategy = self.strategy.join(",");
        session.choose(&strategy)?;
        session.cpu = self.cpu.clone();
        session.machine()?;
        let command = (!self.no_native).then(std::env::current_exe).transpose();
        let command = command.map_err(|error| Failure::new(format!("cannot find this executable: {error}")))?;
        let fuzzer = Fuzzer {
            command,
            strategy,
            opt_level: self.opt_level,
            cpu: self.cpu,
            batch_size: self.batch.get(),
            ..Fuzzer::new(session.toolkit.clone())
        };
        let show_progress = |statistics: &FuzzStatistics| {
            if std::io::stderr().is_terminal() {
                output::report(format_args!("{} passed\r", statistics.passed_count));
            }
        };
        match fuzzer.run((0..self.programs).map(get_seed), show_progress) {
            Ok(statistics) => {
                output::write(None, format_summary(&statistics, &fuzzer.toolkit).as_bytes(), output::DATA).map(|()| 0)
            }
            Err(mismatch) => Err(report_mismatch(&fuzzer, &mismatch)
                .unwrap_or_else(|error| Failure::new(format!("cannot save the program: {error}")))),
        }
    }
}

fn format_summary(statistics: &FuzzStatistics, toolkit: &Toolkit) -> String {
    let FuzzStatistics {
        passed_count,
        roc_count,
        crash_count,
        instrumented_count,
        discarded_count,
        module_count,
        coverage,
    } = statistics;
    let mut summary = format!(
        "{passed_count} programs passed, in {module_count} modules: {roc_count} are Roc, {crash_count} crash as \
         expected, and {instrumented_count} had their native heap statistics compared. {discarded_count} more were \
         discarded.\n"
    );
    summary.extend(coverage.find_unreached(toolkit).iter().map(|item| format!("not reached: {item}\n")));
    summary
}

/// Saves the program before reducing it, which can take long enough to be interrupted.
fn report_mismatch(fuzzer: &Fuzzer, mismatch: &Mismatch) -> std::io::Result<Failure> {
    let Mismatch { seeds, language, source, options, report, .. } = mismatch;
    let suffix = format!(".{}", language.get_extension());
    let (mut file, path) = tempfile::Builder::new().prefix("terrace-fuzz-").suffix(&suffix).tempfile()?.keep()?;
    file.write_all(source.as_bytes())?;
    output::report(format_args!("{report}\n\nreducing {}, the program of seed {seeds:?}...\n", path.display()));
    std::panic::set_hook(Box::new(|_| {}));
    let reduced = fuzzer.reduce(mismatch);
    drop(std::panic::take_hook());
    let message = format!("the program of seed {seeds:?} fails: terrace run {} {options}", path.display());
    let error = Diagnostic::error(Loc::UNKNOWN, message);
    let Some(reduced) = reduced else { return Ok(error.into()) };
    let reduced_path = path.with_extension("reduced.mlir");
    std::fs::File::create_new(&reduced_path)?.write_all(reduced.as_bytes())?;
    Ok(error.with_help(format!("so does the much smaller {}", reduced_path.display())).into())
}
