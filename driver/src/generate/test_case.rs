//! The random settings under which one module of generated programs is compiled.

use super::Fuzzer;
use crate::{Failure, Session};
use fastrand::Rng;
use indexmap::IndexSet;
use terrace_lowering::Pass;

#[derive(Clone, Debug)]
pub(super) struct TestCase {
    pub seeds: Vec<u64>,
    pub strategy: String,
    pub enabled_passes: Vec<&'static str>,
    pub disabled_passes: Vec<&'static str>,
    pub opt_level: u8,
    pub cpu: Option<String>,
    /// Whether native code runs with `--counts`.
    pub is_instrumented: bool,
    /// Whether native code runs with `--check-leaks`. Without either, it skips the releases at exit, as users' code does.
    pub checks_leaks: bool,
    /// Whether the program is interpreted after every pass, and not only at `hl` and `rc`.
    pub checks_each_pass: bool,
}

impl TestCase {
    /// Each axis has its default value half of the time, and otherwise any. One module in four gains and loses some
    /// optional passes.
    pub fn choose(fuzzer: &Fuzzer, seeds: &[u64]) -> Self {
        let mut rng = Rng::with_seed(!seeds[0]);
        let choices = fuzzer.toolkit.axes.iter().map(|axis| {
            let value = if rng.bool() { axis.default } else { axis.choices[rng.usize(..axis.choices.len())].name };
            format!("{}={value}", axis.name)
        });
        let strategy = choices.chain([fuzzer.strategy.clone()]).collect::<Vec<_>>().join(",");
        let changes_passes = rng.u8(..4) == 0;
        let mut choose_passes = |percent: u8, is_eligible: fn(&Pass) -> bool| {
            let passes = fuzzer.toolkit.passes.iter().filter(|pass| !pass.is_required && is_eligible(pass));
            let names: IndexSet<_> = passes.map(|pass| pass.name).collect();
            names.into_iter().filter(|_| changes_passes && rng.u8(..100) < percent).collect::<Vec<_>>()
        };
        // Enabling a pass that already runs changes nothing, but would lengthen the options that repeat a failure.
        let mut enabled_passes = choose_passes(75, |pass| pass.axes.is_empty());
        let default_strategy = terrace_lowering::Strategy::new(&fuzzer.toolkit.axes);
        enabled_passes
            .retain(|name| fuzzer.toolkit.pass(name).is_some_and(|pass| !(pass.is_enabled)(&default_strategy)));
        let disabled_passes = choose_passes(25, |_| true);
        let (opt_level, cpu) = (rng.u8(..4), [Some("native"), Some("generic"), None][rng.usize(..3)]);
        Self {
            seeds: seeds.to_vec(),
            strategy: strategy.trim_end_matches(',').into(),
            enabled_passes,
            disabled_passes,
            opt_level: fuzzer.opt_level.unwrap_or(opt_level),
            cpu: fuzzer.cpu.clone().or(cpu.map(String::from)),
            // Instrumentation takes allocation out of line and turns regions and tiles off, so most runs go without.
            is_instrumented: rng.u8(..3) == 0,
            checks_each_pass: rng.u8(..10) == 0,
            checks_leaks: rng.bool(),
        }
    }

    /// The same settings, as options of `terrace run`.
    pub fn get_options(&self) -> Vec<String> {
        let mut options = vec![format!("-O{}", self.opt_level), format!("--strategy={}", self.strategy)];
        options.extend(self.cpu.iter().map(|cpu| format!("--cpu={cpu}")));
        options.extend(self.enabled_passes.iter().map(|name| format!("--enable-pass={name}")));
        options.extend(self.disabled_passes.iter().map(|name| format!("--disable-pass={name}")));
        options.extend((self.checks_leaks && !self.is_instrumented).then(|| "--check-leaks".into()));
        options
    }

    pub fn configure(&self, session: &mut Session) -> Result<(), Failure> {
        session.choose(&self.strategy)?;
        session.cpu.clone_from(&self.cpu);
        self.enabled_passes.iter().try_for_each(|name| session.toolkit.enable(name))?;
        Ok(self.disabled_passes.iter().try_for_each(|name| session.toolkit.disable(name))?)
    }
}
