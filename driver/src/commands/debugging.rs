//! The options for watching and steering passes, named as in `opt`, `llc` and `mlir-opt`.

use crate::native::LlvmOptions;
use crate::observers::{BisectLimit, Print, Selection, Statistics, Trace};
use crate::{Failure, Session};
use terrace_lowering::mlir::MlirModule;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Passes (reports go to standard error)")]
pub struct Debugging {
    /// Run this pipeline first, as in 'lower{to=leave-hl},simplify{inline=false}'
    #[arg(long, alias = "pass-pipeline", value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// Run these optional passes, which no strategy has
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub enable_pass: Vec<String>,
    /// Leave out these optional passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pub disable_pass: Vec<String>,
    /// Run only this many optional passes, and list them all; -1 runs all
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(i64).range(-1..))]
    pub opt_bisect_limit: Option<i64>,
    /// Print the program before these passes
    #[arg(long, alias = "mlir-print-ir-before", value_name = "PASS", value_delimiter = ',')]
    print_before: Vec<String>,
    /// Print the program after these passes
    #[arg(long, alias = "mlir-print-ir-after", value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Print the program before every pass
    #[arg(long, alias = "mlir-print-ir-before-all")]
    print_before_all: bool,
    /// Print the program after every pass
    #[arg(long, alias = "mlir-print-ir-after-all")]
    print_after_all: bool,
    /// Print what each pass changes, as a diff
    #[arg(long)]
    print_changed: bool,
    /// Print only these functions
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    filter_print_funcs: Vec<String>,
    /// Report the time that each pass and each of LLVM's steps takes
    #[arg(long, alias = "mlir-timing")]
    time_passes: bool,
    /// Report what each pass did, in numbers
    #[arg(long, alias = "mlir-pass-statistics")]
    stats: bool,
    /// Print the debug events of these passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    debug_only: Vec<String>,
    /// Select instructions with GlobalISel
    #[arg(long)]
    pub global_isel: bool,
    /// Pass an option to LLVM, as in --mllvm=-print-after=instcombine
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    pub mllvm: Vec<String>,
}

impl Debugging {
    pub fn concerns_passes(&self) -> bool {
        let lists = [&self.enable_pass, &self.disable_pass, &self.print_before, &self.print_after, &self.debug_only];
        let flags = [self.print_before_all, self.print_after_all, self.print_changed, self.stats];
        self.passes.is_some()
            || self.opt_bisect_limit.is_some()
            || flags.contains(&true)
            || lists.iter().any(|names| !names.is_empty())
    }

    pub fn apply(&self, session: &mut Session) -> Result<(), Failure> {
        for name in [&self.print_before, &self.print_after, &self.debug_only].into_iter().flatten() {
            if let Err(unknown) = session.toolkit.find_pass(name)
                && MlirModule::check_pipeline(name).is_err()
            {
                let help = format!("for one of LLVM's passes, use `--mllvm=-print-after={name}`");
                return Err(unknown.with_help(help).into());
            }
        }
        self.enable_pass.iter().try_for_each(|name| session.toolkit.enable(name))?;
        self.disable_pass.iter().try_for_each(|name| session.toolkit.disable(name))?;
        if let Some(pipeline) = &self.passes {
            session.set_pipeline(pipeline);
        }
        let uses_global_isel = self.global_isel || session.llvm.needs_global_isel();
        let global_isel = LlvmOptions::global_isel().into_iter().filter(|_| uses_global_isel);
        LlvmOptions::pass_through(&global_isel.chain(self.mllvm.iter().cloned()).collect::<Vec<_>>())?;

        let before = Selection { all: self.print_before_all, names: self.print_before.clone() };
        let after = Selection { all: self.print_after_all, names: self.print_after.clone() };
        let observers = &mut session.observers;
        if self.print_changed || [&before, &after].iter().any(|it| it.all || !it.names.is_empty()) {
            observers.push(Box::new(Print::new(before, after, self.print_changed, self.filter_print_funcs.clone())));
        }
        if let Some(limit) = self.opt_bisect_limit {
            observers.push(Box::new(BisectLimit::new(limit.try_into().unwrap_or(usize::MAX))));
        }
        if self.stats {
            observers.push(Box::new(Statistics::default()));
        }
        if self.time_passes || !self.debug_only.is_empty() {
            observers.push(Box::new(Trace::new(self.time_passes, self.debug_only.clone())));
        }
        Ok(())
    }
}
