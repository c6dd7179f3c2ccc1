use super::profile::{MeasuredRuns, create_caveat_warning, is_dump};
use super::{Outcome, options};
use crate::explore::{self, Files, Lowering, Measurements};
use crate::heap_statistics::FunctionMap;
use crate::profile::{self, Profile};
use crate::{Failure, Session, output};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use terrace_dialects::{Module, Symbol};
use terrace_lowering::Program;

/// Write a page that shows a program at every stage, side by side
#[derive(clap::Args)]
pub struct Explore {
    /// Roc (.roc), or the text of any stage from hl to llvm (.mlir)
    file: PathBuf,
    /// Where to write [default: the file's name, with the extension .html]
    #[arg(short, long, value_name = "PAGE.html")]
    output: Option<PathBuf>,
    /// The second strategy: a preset, axis=value pairs that change the first, or `none` [default: baseline]
    #[arg(long, value_name = "STRATEGY")]
    against: Option<String>,
    /// Leave out the run that samples time, as --no-counts also does
    #[arg(long)]
    no_profile: bool,
    #[command(flatten)]
    runs: MeasuredRuns,
    #[command(flatten)]
    lowering: options::Lowering,
}

impl Explore {
    pub fn run(mut self, session: &mut Session) -> Outcome {
        self.lowering.debugging.mllvm.push(profile::KEEP_MERGED_LOCATIONS.into());
        self.lowering.apply(session)?;
        session.prefers_quick_path = false;
        let (first, known_count) = (session.strategy.clone(), session.sources.names().count());
        let program = session.load(&self.file)?;
        let files = Rc::new(Files::new(&session.sources, session.sources.files().skip(known_count)));
        let functions = program.ir().map(|module| FunctionMap::new(module, &session.sources)).unwrap_or_default();
        let name = Path::new(self.file.file_name().unwrap_or_default());
        let path = self.output.clone().unwrap_or_else(|| name.with_extension("html"));
        let default_name = if first.describe(&session.toolkit.axes) == "baseline" { "default" } else { "baseline" };
        // A dump has made some of its decisions, and no preset is sure to agree with them.
        let against = self.against.as_deref().or((!is_dump(&program)).then_some(default_name));
        let mut inputs = Vec::new();
        if let Some(against) = against.filter(|&against| against != "none") {
            session.choose(&format!("{first},{against}"))?;
            let copy = program.ir().cloned().map(Program::Ir);
            inputs.push((session.strategy.clone(), copy.map_or_else(|| session.load(&self.file), Ok)?));
        }
        inputs.insert(0, (first, program));
        session.check_outputs([&path])?;
        let mut lowerings = Vec::new();
        for (strategy, program) in inputs {
            session.strategy = strategy;
            self.lowering.debugging.passes.iter().for_each(|passes| session.set_pipeline(passes));
            let measurements = self.measure(session, &program)?;
            let label = session.strategy.describe(&session.toolkit.axes);
            session
                .warnings
                .extend(measurements.caveats.iter().map(|it| create_caveat_warning(format!("under `{label}`, {it}"))));
            lowerings.push(Lowering::record(session, program, &files, measurements)?);
        }
        let page = explore::format_page(&self.file.to_string_lossy(), &files, &functions, &lowerings);
        output::write(Some(&path), page.as_bytes(), output::DATA).map(|()| 0)
    }

    fn measure(&self, session: &Session, program: &Program) -> Result<Measurements, Failure> {
        let has_entry = |module: &&Module| module.funcs.contains_key(&Symbol::new(Module::ENTRY));
        let Some(module) = program.ir().filter(has_entry).filter(|_| !self.runs.no_counts) else {
            return Ok(Measurements::default());
        };
        let (statistics, caveat) =
            self.runs.collect_heap_statistics(session, &self.file, &self.lowering, is_dump(program))?;
        let mut measurements = Measurements { statistics, profile: None, caveats: Vec::from_iter(caveat) };
        if !self.no_profile && measurements.statistics.is_some() && session.machine()?.target().is_host {
            match Profile::record(&mut session.fork(), module.clone(), &self.runs.arguments, self.runs.timeout.into()) {
                Ok(profile) => measurements.profile = Some(profile),
                // Sampling needs a C toolchain, which the rest of the page does not.
                Err(Failure(errors)) => {
                    measurements.caveats.extend(errors.iter().map(|it| format!("there is no profile: {}", it.message)))
                }
            }
        }
        Ok(measurements)
    }
}
