//! Counts what each pass did: the ops that it added or removed, and its remarks by topic.

use crate::output;
use indexmap::IndexMap;
use terrace_dialects::Diagnostic;
use terrace_lowering::{Observer, Pass, Program, Remark};

#[derive(Default)]
pub struct Statistics {
    /// By pass, in the order of running, and then by what is counted.
    counts: IndexMap<&'static str, IndexMap<String, usize>>,
    /// The ops and the functions before the pass that is running.
    size: Option<[usize; 2]>,
}

fn size(program: &Program) -> Option<[usize; 2]> {
    program.ir().map(|module| [module.funcs.values().map(|func| func.body.size()).sum(), module.funcs.len()])
}

impl Observer for Statistics {
    fn before(&mut self, _: &Pass, program: &Program) -> Result<(), Diagnostic> {
        self.size = size(program);
        Ok(())
    }

    fn after(&mut self, pass: &Pass, program: &Program, remarks: &[Remark]) -> Result<(), Diagnostic> {
        let counts = self.counts.entry(pass.name).or_default();
        let sizes = self.size.into_iter().flatten().zip(size(program).into_iter().flatten());
        for ((before, after), what) in sizes.zip(["ops", "functions"]).filter(|((a, b), _)| a != b) {
            let key = format!("{} {what}", if after > before { "more" } else { "fewer" });
            *counts.entry(key).or_default() += after.abs_diff(before);
        }
        for remark in remarks {
            let key = format!("{} {}", remark.topic, if remark.is_taken { "taken" } else { "missed" });
            *counts.entry(key).or_default() += 1;
        }
        Ok(())
    }

    fn are_remarks_enabled(&self) -> bool {
        true
    }

    fn finish(&mut self) {
        output::report(format_args!("=== Statistics ===\n"));
        for (pass, counts) in &self.counts {
            counts.iter().for_each(|(what, count)| output::report(format_args!("{count:>8}  {pass:<22}{what}\n")));
        }
    }
}
