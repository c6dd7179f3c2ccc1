//! The options of every command that lowers code.

use super::debugging::Debugging;
use crate::native::OptLevel;
use crate::observers::{CheckEach, DumpDir, Verify};
use crate::progress::ProgressObserver;
use crate::remarks::{Format, Remarks};
use crate::{DebugInfo, Failure, Session};
use std::io::IsTerminal;
use std::path::PathBuf;
use terrace_frontend::InlineExpects;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Lowering")]
pub struct Lowering {
    /// A preset (default, baseline), axis=value pairs or a .toml file, separated by commas; later ones win
    #[arg(long, value_name = "STRATEGY")]
    pub strategy: Vec<String>,
    /// LLVM optimisation level
    #[arg(short = 'O', value_name = "LEVEL")]
    pub opt_level: Option<OptLevel>,
    /// Skip the passes that only make the program faster; -O0 does so unless an option chooses or inspects passes
    #[arg(long)]
    pub quick: bool,
    /// The machine to generate code for: an LLVM triple, or an architecture such as aarch64, wasm32 or nvptx64
    #[arg(long, value_name = "TRIPLE")]
    pub target: Option<String>,
    /// The processor to generate code for: an LLVM name, or `native`
    #[arg(long, value_name = "NAME")]
    pub cpu: Option<String>,
    /// LLVM features to turn on and off, such as +avx2,-fma
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub features: Vec<String>,
    /// Whether Roc's inline `expect`s are compiled [default: omit for `build`, otherwise keep]
    #[arg(long, value_parser = ["keep", "omit"], value_name = "CHOICE", overrides_with = "expects")]
    pub expects: Option<String>,
    /// Add DWARF lines and function names, and have a crash say where it happened
    #[arg(short = 'g')]
    pub debug: bool,
    /// Run the verifier and the ownership checker after every pass, and report the failing pass
    #[arg(long)]
    pub verify_each: bool,
    /// Interpret the program after every pass, and report the first that changes what it does, leaks or adds copies
    #[arg(long)]
    pub check_each: bool,
    /// Make it an error if native code has not freed all its memory at exit; unlike --counts, it keeps every optimisation
    #[arg(long)]
    pub check_leaks: bool,
    /// The arguments that `--check-each` passes to the program.
    #[arg(skip)]
    pub program_arguments: Vec<String>,
    /// Write the program to a numbered file in this directory after every pass and at every stage
    #[arg(long, value_name = "DIR")]
    pub dump_dir: Option<PathBuf>,
    /// Say on standard error what was taken or missed, where and why; with --counts, also the cost of each source location
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub remarks: Option<Format>,
    /// Keep only the remarks on these topics, such as reuse, borrow, copy, closure, tail-call and inline
    #[arg(long, value_name = "TOPIC", value_delimiter = ',', requires = "remarks")]
    pub remarks_about: Vec<String>,
    #[command(flatten)]
    pub debugging: Debugging,
}

impl Lowering {
    /// Sets up `session` for code that runs here and at once: at -O0, unless a level was given.
    pub fn apply_for_quick_start(&self, session: &mut Session) -> Result<(), Failure> {
        (session.opt_level, session.cpu) = (OptLevel::O0, Some("native".into()));
        self.apply(session)
    }

    /// Whether an option chooses passes or reports on their work, and so is about the strategy's whole pipeline.
    fn concerns_passes(&self) -> bool {
        let checks_passes = self.verify_each || self.check_each || self.check_leaks;
        let reports_passes = self.dump_dir.is_some() || self.remarks.is_some();
        !self.strategy.is_empty() || checks_passes || reports_passes || self.debugging.concerns_passes()
    }

    /// Sets up `session`, leaving its level and processor alone unless they were given.
    pub fn apply(&self, session: &mut Session) -> Result<(), Failure> {
        session.choose(&self.strategy.join(","))?;
        session.opt_level = self.opt_level.or(self.quick.then_some(OptLevel::O0)).unwrap_or(session.opt_level);
        session.cpu = self.cpu.clone().or(session.cpu.take());
        session.target = self.target.clone().or(session.target.take());
        session.features = self.features.join(",");
        session.debug = if self.debug { DebugInfo::Full } else { session.debug };
        session.prefers_quick_path = self.quick || (session.opt_level == OptLevel::O0 && !self.concerns_passes());
        session.checks_leaks = self.check_leaks;
        if let Some(choice) = &self.expects {
            session.expects = if choice == "keep" { InlineExpects::Keep } else { InlineExpects::Omit };
        }
        self.debugging.apply(session)?;
        if std::io::stderr().is_terminal() && self.debugging.mllvm.is_empty() {
            session.progress_start = Some(std::time::Instant::now());
            session.observers.push(Box::new(ProgressObserver));
        }
        if let Some(directory) = &self.dump_dir {
            let dumps = DumpDir::new(directory)?;
            session.dump_directory = Some(directory.clone());
            session.observers.push(Box::new(dumps.clone()));
            session.on_native_stage = Some(Box::new(move |stage, text| dumps.native_stage(stage, text)));
        }
        if let Some(format) = self.remarks {
            let mut remarks = Remarks::new(&session.strategy, &session.toolkit);
            (remarks.format, remarks.topics) = (format, self.remarks_about.clone());
            session.observers.push(Box::new(remarks.clone()));
            session.remarks = Some(remarks);
        }
        if self.verify_each {
            session.observers.push(Box::new(Verify));
        }
        if self.check_each {
            session.observers.push(Box::new(CheckEach::new(self.program_arguments.clone())));
        }
        Ok(())
    }
}
