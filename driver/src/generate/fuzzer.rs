//! Differential testing of generated programs: `rc` and native code must do what the `hl` interpreter does, and that
//! must do what the Roc generator's own evaluator does.

use super::coverage::Coverage;
use super::fingerprint::OnChange;
use super::test_case::TestCase;
use super::{Language, generate, generate_source, native, roc};
use crate::observers::{CheckEach, Verify};
use crate::{Behaviour, CountReport, Failure, Probe, Session, reduce};
use std::path::PathBuf;
use terrace_dialects::interpret::{Interpreter, Stop};
use terrace_dialects::{Module, Sources};
use terrace_lowering::{Level, Program, Toolkit};

/// An `hl` program that needs more fuel than this is discarded.
const FUEL_LIMIT: u64 = 200_000;

pub struct Fuzzer {
    /// Lowers the programs to `rc`.
    pub toolkit: Toolkit,
    /// The `terrace` command that compiles and runs the `rc` text. Without one, it is only interpreted.
    pub command: Option<PathBuf>,
    /// Overrides the random choice of the axes that it names.
    pub strategy: String,
    /// The `-O` level, from 0 to 3. Without one it is random.
    pub opt_level: Option<u8>,
    /// The `--cpu` of native code. Without one it is `native`, `generic` or the portable default, at random.
    pub cpu: Option<String>,
    /// How many programs share a module, a strategy and a process. One that crashes is always alone.
    pub batch_size: usize,
    /// Whether the verifier and the ownership checker run after every pass that changes the program.
    pub verifies: bool,
}

#[derive(Clone, Default)]
pub struct FuzzStatistics {
    /// The programs that passed, those that crash included.
    pub passed_count: u64,
    pub roc_count: u64,
    pub crash_count: u64,
    /// The programs that passed with native heap statistics equal to the interpreter's.
    pub instrumented_count: u64,
    /// The programs that were not tested, because they run for too long or have no specified result.
    pub discarded_count: u64,
    pub module_count: u64,
    pub coverage: Coverage,
}

/// A test case that failed.
#[derive(Debug)]
pub struct Mismatch {
    pub seeds: Vec<u64>,
    pub language: Language,
    pub source: String,
    /// The options of `terrace run` under which it fails.
    pub options: String,
    pub report: String,
    test_case: TestCase,
}

/// Whether the program of `seed` crashes, or `None` if it is to be discarded.
fn predict_crash(seed: u64) -> Option<bool> {
    if Language::from_seed(seed) == Language::Roc {
        return roc::evaluate(&[seed]).map(|expected| expected.crashes);
    }
    match Interpreter::new(&generate(&[seed])).with_fuel(FUEL_LIMIT).run(&[""; 0]).map_err(|stop| *stop) {
        Err(Stop::OutOfFuel) => None,
        outcome => Some(outcome.is_err()),
    }
}

fn parse_source(session: &mut Session, language: Language, source: &str) -> Result<Module, Failure> {
    let file = session.sources.add(format!("generated.{}", language.get_extension()), source.to_owned());
    let Program::Ir(module) = session.parse(file)? else { unreachable!("a generated program is Roc or `hl`") };
    Ok(module)
}

fn create_check_each() -> Box<CheckEach> {
    let mut check = CheckEach::new(Vec::new());
    check.forbids_copies = false;
    Box::new(check)
}

impl Fuzzer {
    /// A fuzzer that verifies every pass, stops at `rc`, and chooses every setting at random.
    pub fn new(toolkit: Toolkit) -> Self {
        let (command, strategy, opt_level, cpu) = Default::default();
        Self { toolkit, command, strategy, opt_level, cpu, batch_size: 1, verifies: true }
    }

    /// Tests the program of each seed, and calls `on_progress` after each batch.
    pub fn run(
        &self,
        seeds: impl IntoIterator<Item = u64>,
        mut on_progress: impl FnMut(&FuzzStatistics),
    ) -> Result<FuzzStatistics, Box<Mismatch>> {
        let (mut statistics, mut seeds) = (FuzzStatistics::default(), seeds.into_iter().peekable());
        while seeds.peek().is_some() {
            let mut batch = Vec::new();
            for seed in seeds.by_ref().take(self.batch_size) {
                match predict_crash(seed) {
                    None => statistics.discarded_count += 1,
                    Some(false) => batch.push(seed),
                    Some(true) => {
                        self.test_module(&[seed], &mut statistics)?;
                        statistics.crash_count += 1;
                    }
                }
            }
            for seeds in batch.chunk_by(|&first, &second| Language::from_seed(first) == Language::from_seed(second)) {
                self.test_module(seeds, &mut statistics)?;
            }
            on_progress(&statistics);
        }
        Ok(statistics)
    }

    /// The `hl` text of a much smaller program that fails in the same settings. There is none if the front end is what
    /// fails. Passes may panic meanwhile.
    pub fn reduce(&self, mismatch: &Mismatch) -> Option<String> {
        let mut session = Session::new(self.toolkit.clone());
        session.writes_reproducer = false;
        let module = parse_source(&mut session, mismatch.language, &mismatch.source).ok()?;
        let mut probe = Probe::new(&session);
        probe.limit_fuel_to(&module);
        let fails = |module: &Module| {
            let mut session = session.fork();
            probe.interpret(module).is_ok()
                && parse_source(&mut session, Language::Hl, &module.to_string())
                    .is_ok_and(|module| self.compare(&mut session, &mismatch.test_case, module, None).is_err())
        };
        fails(&module).then(|| reduce::reduce(module, fails).to_string())
    }

    fn test_module(&self, seeds: &[u64], statistics: &mut FuzzStatistics) -> Result<(), Box<Mismatch>> {
        let (test_case, coverage) = (TestCase::choose(self, seeds), &statistics.coverage);
        if let Err(mismatch) = self.run_test_case(&test_case, coverage) {
            let mut single_programs = seeds.iter().map(|&seed| TestCase { seeds: vec![seed], ..test_case.clone() });
            let failing = single_programs.find(|test_case| self.run_test_case(test_case, coverage).is_err());
            let failing = TestCase { checks_each_pass: true, ..failing.unwrap_or_else(|| test_case.clone()) };
            return Err(self.run_test_case(&failing, coverage).err().unwrap_or(mismatch));
        }
        let program_count = seeds.len() as u64;
        statistics.passed_count += program_count;
        statistics.roc_count += if Language::from_seed(seeds[0]) == Language::Roc { program_count } else { 0 };
        statistics.instrumented_count +=
            if test_case.is_instrumented && self.command.is_some() { program_count } else { 0 };
        statistics.module_count += 1;
        Ok(())
    }

    fn run_test_case(&self, test_case: &TestCase, coverage: &Coverage) -> Result<(), Box<Mismatch>> {
        let (mut session, seeds) = (Session::new(self.toolkit.clone()), &test_case.seeds);
        let (language, source) = (Language::from_seed(seeds[0]), generate_source(seeds));
        session.observers.push(Box::new(coverage.clone()));
        let oracle = (language == Language::Roc).then(|| roc::evaluate(seeds)).flatten();
        let outcome = parse_source(&mut session, language, &source)
            .and_then(|module| self.compare(&mut session, test_case, module, oracle.as_ref()));
        outcome.map_err(|Failure(errors)| {
            let reports: Vec<_> =
                errors.iter().filter(|it| it.is_error()).map(|error| error.render(&session.sources, false)).collect();
            let (options, report) = (test_case.get_options().join(" "), reports.join("\n"));
            Box::new(Mismatch { seeds: seeds.clone(), language, source, options, report, test_case: test_case.clone() })
        })
    }

    fn compare(
        &self,
        session: &mut Session,
        test_case: &TestCase,
        module: Module,
        oracle: Option<&roc::ExpectedOutcome>,
    ) -> Result<(), Failure> {
        test_case.configure(session)?;
        session.observers.extend(self.verifies.then(|| Box::new(OnChange::new(Verify)) as _));
        session.observers.extend(test_case.checks_each_pass.then(|| create_check_each() as _));
        let expected = Behaviour::observe(&mut Interpreter::new(&module), &[], FUEL_LIMIT * 1000);
        expected.find_error().map_or(Ok(()), Err)?;
        oracle.map_or(Ok(()), |oracle| oracle.check(&expected))?;

        let lowered = session.lower(Program::Ir(module), Level::Rc)?;
        let module = lowered.ir().expect("`rc` is Terrace's own IR");
        terrace_dialects::verify(module)?;
        let mut interpreter = session.interpreter(module)?;
        let at_rc = Behaviour::observe(&mut interpreter, &[], expected.get_fuel_limit());
        let holds_values = session.strategy.is("ownership", "scope") || session.strategy.is("ownership", "fixpoint");
        let growth = || at_rc.find_resource_growth(&expected).filter(|_| !holds_values);
        at_rc.find_difference(&expected).or_else(growth).map_or(Ok(()), Err)?;

        let Some(command) = &self.command else { return Ok(()) };
        let heap_statistics = test_case
            .is_instrumented
            .then(|| CountReport::of(&mut interpreter, at_rc.outcome.is_ok()).json(&Sources::default()));
        native::compare(command, &test_case.get_options(), &lowered, &expected, heap_statistics.as_ref())
    }
}
