use super::{Outcome, options};
use crate::heap_statistics::HeapStatistics;
use crate::launcher::{Launcher, to_file_argument};
use crate::profile::{self, Profile};
use crate::{Failure, Session, output};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use terrace_dialects::{Diagnostic, Loc};
use terrace_frontend::{Entry, InlineExpects};
use terrace_lowering::Program;

/// Sample a run, and show its time by function and by source line, beside the allocations and copies
#[derive(clap::Args)]
pub struct ProfileCommand {
    /// Roc (.roc), or the text of hl, flow or rc (.mlir)
    file: PathBuf,
    /// Show this many functions and lines
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Write every function and line to this file
    #[arg(long, value_name = "OUT")]
    json: Option<PathBuf>,
    #[command(flatten)]
    runs: MeasuredRuns,
    #[command(flatten)]
    lowering: options::Lowering,
}

/// The options of the sampled run and the instrumented run, which `explore` also makes.
#[derive(clap::Args)]
pub(super) struct MeasuredRuns {
    /// The program's arguments
    #[arg(last = true)]
    pub arguments: Vec<OsString>,
    /// Leave out the run that counts allocations and copies
    #[arg(long)]
    pub no_counts: bool,
    /// How long each run may take; for the one that counts, with its compilation
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..))]
    pub timeout: u32,
}

impl MeasuredRuns {
    /// The heap statistics of `file` under the session's strategy, and any caveat.
    pub fn collect_heap_statistics(
        &self,
        session: &Session,
        file: &Path,
        lowering: &options::Lowering,
        is_dump: bool,
    ) -> Result<(Option<HeapStatistics>, Option<String>), Failure> {
        // A dump has decided some axes, which only the user's own choices may contradict.
        let strategy = if is_dump { lowering.strategy.join(",") } else { session.strategy.to_string() };
        let expects = if session.expects == InlineExpects::Keep { "keep" } else { "omit" };
        let mut options = vec![format!("--strategy={strategy}"), format!("--expects={expects}")];
        let debugging = &lowering.debugging;
        options.extend(debugging.passes.iter().map(|passes| format!("--passes={passes}")));
        options.extend(debugging.enable_pass.iter().map(|name| format!("--enable-pass={name}")));
        options.extend(debugging.disable_pass.iter().map(|name| format!("--disable-pass={name}")));
        options.extend(debugging.opt_bisect_limit.map(|limit| format!("--opt-bisect-limit={limit}")));
        options.extend(session.format_dependency_arguments());
        let options: Vec<_> = options.into_iter().map(OsString::from).chain([to_file_argument(file)]).collect();
        let (output, statistics) =
            Launcher::new()?.collect_heap_statistics(&options, &self.arguments, self.timeout.into())?;
        Ok((statistics, output.find_caveat("counted")))
    }
}

pub(super) fn is_dump(program: &Program) -> bool {
    program.ir().is_none() || program.attribute("strategy").is_some()
}

pub(super) fn create_caveat_warning(message: String) -> Diagnostic {
    Diagnostic::warning(Loc::UNKNOWN, message)
        .with_help("the program's arguments go after `--`, and `--timeout` limits each run")
}

impl ProfileCommand {
    pub fn run(mut self, session: &mut Session) -> Outcome {
        (session.entry, session.expects) = (Entry::Program, InlineExpects::Omit);
        self.lowering.debugging.mllvm.push(profile::KEEP_MERGED_LOCATIONS.into());
        self.lowering.apply(session)?;
        // The time and the counts must be of the same code, and counts are never of the quick path.
        session.prefers_quick_path = false;
        let program = session.load(&self.file)?;
        session.check_outputs(&self.json)?;
        let is_dump = is_dump(&program);
        let mut profile =
            Profile::record(session, super::own_ir(program)?, &self.runs.arguments, self.runs.timeout.into())?;
        if !self.runs.no_counts {
            let (statistics, caveat) =
                self.runs.collect_heap_statistics(session, &self.file, &self.lowering, is_dump)?;
            statistics.iter().for_each(|statistics| profile.add_heap_statistics(statistics));
            profile.caveats.extend(caveat);
        }
        session.warnings.extend(profile.caveats.iter().cloned().map(create_caveat_warning));
        if self.json.as_ref().is_none_or(|path| path.as_os_str() != "-") {
            output::write(None, profile.format_text(&session.sources, self.limit).as_bytes(), output::DATA)?;
        }
        let text = format!("{:#}\n", profile.to_json());
        self.json.iter().try_for_each(|path| output::write(Some(path), text.as_bytes(), output::DATA)).map(|()| 0)
    }
}
