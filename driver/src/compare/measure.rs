//! Carries out an experiment. Builds and counting runs use every core; timed runs have the machine to themselves.

use super::environment::{CpuTicks, Machine, count_cores, find_revision};
use super::experiment::{Benchmark, Experiment, Metric, Recipe, Variant};
use super::instructions::InstructionCounter;
use super::results::{Measured, Results, Row, Verdict, find_responsible_lines};
use super::statistics::{Estimate, Timing};
use crate::launcher::{Invocation, Launcher, ProcessOutput, encode_hex, hash_file, to_file_argument};
use crate::{Failure, Session};
use object::{Object, ObjectSection, SectionKind};
use sha2::{Digest, Sha256};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::Mutex;
use terrace_dialects::Sources;

const BUILD_TIMEOUT_SECONDS: f64 = 600.0;
/// Instrumentation slows a program down, so that run gets this many times the timeout, after its build.
const INSTRUMENTATION_SLOWDOWN: f64 = 20.0;

/// Receives the program, the phase, and how many of how many jobs are done.
pub type Progress<'a> = &'a (dyn Fn(&str, &str, usize, usize) + Sync);

/// With `dump_dir`, each build leaves its dumps in a directory under it.
pub fn run_experiment(
    experiment: &Experiment,
    session: &mut Session,
    dump_dir: Option<&Path>,
    progress: Progress,
) -> Result<Results, Failure> {
    let (variants, launcher) = (&experiment.list_variants(session)?, &Launcher::new()?);
    // An error in any input is reported now, and not after minutes of measuring.
    let hashes =
        experiment.programs.iter().map(|it| Ok((hash_sources(experiment, it, session)?, hash_expected_output(it)?)));
    let hashes: Vec<_> = hashes.collect::<Result<_, Failure>>()?;
    let counter =
        (experiment.metric == Metric::Instructions).then(|| InstructionCounter::detect(launcher)).transpose()?;
    let mut programs = Vec::new();
    for (program_index, (benchmark, (source_sha256, expected_hash))) in
        experiment.programs.iter().zip(hashes).enumerate()
    {
        let (name, directory) = (benchmark.get_name(), launcher.create_scratch_directory()?);
        let progress = &|phase: &str, done, total| progress(&name, phase, done, total);
        let dump_dir = dump_dir.map(|directory| directory.join(program_index.to_string()));
        let directory = directory.path();
        let job =
            Job { experiment, benchmark, variants, expected_hash, launcher, counter, directory, dump_dir, progress };
        let built_variants = job.run_in_parallel("building", variants.len(), |index| job.build(index))?;
        for (sweep_point, arguments) in experiment.list_inputs(benchmark)? {
            let (rows, background_load) = job.measure(&built_variants, &arguments)?;
            let mut measured = Measured {
                name: sweep_point.iter().fold(name.clone(), |name, point| format!("{name} {point}")),
                program_index: Some(program_index),
                sweep_point,
                arguments: Some(arguments),
                source_sha256: source_sha256.clone(),
                source_revision: find_revision(&benchmark.file),
                background_load,
                variants: rows,
            };
            measured.assign_verdicts(experiment.metric);
            assign_responsible_lines(&mut measured.variants, &session.sources);
            programs.push(measured);
        }
    }
    let machine = Machine::detect(&session.toolkit, &launcher.terrace, counter.map(InstructionCounter::get_name));
    Ok(Results { version: super::VERSION, machine, experiment: experiment.clone(), programs })
}

fn hash_sources(experiment: &Experiment, benchmark: &Benchmark, session: &mut Session) -> Result<String, Failure> {
    let known_count = session.sources.names().count();
    match experiment.commands_only {
        true => drop(session.sources.load(&benchmark.file)?),
        false => drop(session.load(&benchmark.file)?),
    }
    let mut hasher = Sha256::new();
    let own_files = session.sources.files().skip(known_count).filter(|&file| !session.sources.is_library_file(file));
    own_files.for_each(|file| hasher.update(session.sources.text(file)));
    Ok(encode_hex(&hasher.finalize()))
}

fn hash_expected_output(benchmark: &Benchmark) -> Result<Option<String>, Failure> {
    let hash = |path: &PathBuf| {
        hash_file(path).map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))
    };
    benchmark.expected.as_ref().map(hash).transpose()
}

/// One program of an experiment.
struct Job<'a> {
    experiment: &'a Experiment,
    benchmark: &'a Benchmark,
    variants: &'a [Variant],
    expected_hash: Option<String>,
    launcher: &'a Launcher,
    counter: Option<InstructionCounter>,
    directory: &'a Path,
    dump_dir: Option<PathBuf>,
    progress: &'a (dyn Fn(&str, usize, usize) + Sync),
}

struct BuiltVariant {
    row: Row,
    /// Without the program's arguments.
    invocation: Invocation,
    /// The executable's hash, if Terrace built it.
    executable_hash: Option<String>,
}

/// A variant that is being measured on one input.
struct Trial {
    row: Row,
    invocation: Invocation,
    wall_samples: Vec<f64>,
    cpu_samples: Vec<f64>,
}

/// The output that every run must have, and a description of where that comes from.
type ExpectedOutput = Option<(String, (String, ExitStatus))>;

impl Trial {
    /// Returns whether `output` is that of a correct run. If not, the trial has failed.
    fn check_output(&mut self, output: &ProcessOutput, expected: &mut ExpectedOutput) -> bool {
        let actual = (output.stdout_hash.clone(), output.status);
        if output.has_timed_out() {
            self.row.fail(Verdict::TimedOut, format!("a run took more than {} s", self.invocation.timeout_seconds));
        } else if let Some(reason) = output.find_crash_reason() {
            self.row.fail(Verdict::Crashed, reason);
        } else if let (origin, expected) =
            expected.get_or_insert_with(|| (format!("`{}`", self.row.label), actual.clone()))
            && *expected != actual
        {
            self.row.fail(Verdict::WrongOutput, format!("its output or status is not that of {origin}"));
        } else if self.invocation.reports_time && output.reported_seconds.is_none() {
            self.row.fail(Verdict::WrongOutput, "its standard error has no line `seconds: N`".into());
        }
        self.row.detail.is_none()
    }

    fn get_samples(&self, metric: Metric) -> &[f64] {
        if metric == Metric::Cpu { &self.cpu_samples } else { &self.wall_samples }
    }
}

impl Job<'_> {
    /// The options that both building and counting take.
    fn list_options(&self, recipe: &Recipe) -> Option<Vec<OsString>> {
        let Recipe::Build { strategy, flags } = recipe else { return None };
        // `run` keeps `expect`s by default, and a later `--expects` wins.
        let own =
            [to_file_argument(&self.benchmark.file), format!("--strategy={strategy}").into(), "--expects=omit".into()];
        Some(own.into_iter().chain(self.experiment.flags.iter().chain(flags).map(OsString::from)).collect())
    }

    fn build(&self, index: usize) -> Result<BuiltVariant, Failure> {
        let (Variant { label, recipe }, timeout) = (&self.variants[index], self.experiment.timeout);
        let mut row = Row { label: label.clone(), ..Row::default() };
        match recipe {
            Recipe::Build { strategy, .. } => {
                row.strategy = strategy.iter().map(|(axis, it)| (axis.into(), it.into())).collect()
            }
            Recipe::Command(command) => {
                let invocation = Invocation::new(command.expand_words(self.benchmark)?, timeout);
                let invocation = Invocation { reports_time: command.reports_time, ..invocation };
                return Ok(BuiltVariant { row, invocation, executable_hash: None });
            }
        }
        let executable = self.directory.join(index.to_string());
        let mut options = self.list_options(recipe).unwrap_or_default();
        options.extend(["-o".into(), executable.clone().into()]);
        let dumps = self.dump_dir.iter().map(|directory| directory.join(label.replace('/', "_")));
        options.extend(dumps.flat_map(|directory| ["--dump-dir".into(), directory.into()]));
        let build = Invocation::new([&self.launcher.terrace], BUILD_TIMEOUT_SECONDS);
        let build =
            build.with_arguments(["build", &format!("-O{}", self.experiment.opt_level)]).with_arguments(options);
        let output = self.launcher.run(&build)?;
        let bytes = std::fs::read(&executable).ok().filter(|_| output.status.success());
        (row.code_bytes, row.compile_seconds) =
            (bytes.as_deref().and_then(measure_code_size), Some(output.cpu_seconds));
        if bytes.is_none() {
            row.fail(Verdict::BuildFailed, output.find_crash_reason().unwrap_or_else(|| output.status.to_string()));
        }
        let executable_hash = bytes.map(|bytes| encode_hex(&Sha256::digest(bytes)));
        Ok(BuiltVariant { row, invocation: Invocation::new([executable], timeout), executable_hash })
    }

    /// Measures each variant on one input. Also returns the machine's other load during the timed runs.
    fn measure(
        &self,
        built_variants: &[BuiltVariant],
        arguments: &[String],
    ) -> Result<(Vec<Row>, Option<f64>), Failure> {
        let find_original = |index: usize| {
            let hash = built_variants[index].executable_hash.as_ref()?;
            built_variants[..index].iter().position(|earlier| earlier.executable_hash.as_ref() == Some(hash))
        };
        let create_trial = |(index, built): (usize, &BuiltVariant)| Trial {
            row: Row {
                same_code_as: find_original(index).map(|it| self.variants[it].label.clone()),
                ..built.row.clone()
            },
            invocation: built.invocation.clone().with_arguments(arguments),
            wall_samples: Vec::new(),
            cpu_samples: Vec::new(),
        };
        let mut trials: Vec<_> = built_variants.iter().enumerate().map(create_trial).collect();
        let expected_file = self.benchmark.expected.as_ref().zip(self.expected_hash.clone());
        let expected =
            &mut expected_file.map(|(path, hash)| (path.display().to_string(), (hash, ExitStatus::default())));
        let start_ticks = CpuTicks::read();
        self.time_trials(&mut trials, expected)?;
        let load = CpuTicks::read().zip(start_ticks).and_then(|(end, start)| end.get_load_since(start));
        self.count_instructions(&mut trials, expected)?;
        let mut rows: Vec<Row> = Vec::new();
        for (index, Trial { row, wall_samples, cpu_samples, .. }) in trials.into_iter().enumerate() {
            let Row { label, strategy, compile_seconds, same_code_as, .. } = row.clone();
            rows.push(match find_original(index) {
                Some(original) => Row { label, strategy, compile_seconds, same_code_as, ..rows[original].clone() },
                None if row.detail.is_some() => Row { peak_bytes: None, ..row },
                None => {
                    Row { time: Timing::from_samples(wall_samples), cpu_time: Timing::from_samples(cpu_samples), ..row }
                }
            });
        }
        if self.experiment.counts {
            self.collect_heap_statistics(&mut rows, arguments)?;
        }
        Ok((rows, load.filter(|_| self.experiment.runs > 0)))
    }

    /// The trials that need a run in this round. Round 0 is the warm-up.
    fn select_trials(&self, trials: &[Trial], round: usize) -> Vec<usize> {
        let Experiment { runs, max_runs, precision, metric, .. } = *self.experiment;
        let active = (0..trials.len()).filter(|&index| trials[index].row.needs_runs());
        if round <= runs {
            return active.filter(|_| runs > 0).collect();
        }
        let Some(percent) = precision.filter(|_| round <= max_runs && trials[0].row.needs_runs()) else {
            return Vec::new();
        };
        let is_imprecise = |&index: &usize| {
            let ratio = Estimate::from_pairs(trials[index].get_samples(metric), trials[0].get_samples(metric));
            index > 0 && ratio.is_some_and(|ratio| !ratio.has_precision(percent))
        };
        let mut selected: Vec<_> = active.filter(is_imprecise).collect();
        selected.extend(selected.first().map(|_| 0));
        selected
    }

    /// Runs the variants in turn, round after round, and checks every run's output.
    fn time_trials(&self, trials: &mut [Trial], expected: &mut ExpectedOutput) -> Result<(), Failure> {
        for round in 0.. {
            let mut selected = self.select_trials(trials, round);
            let Some(first) = round.checked_rem(selected.len()) else { break };
            (self.progress)("timing", round, round.max(self.experiment.runs) + 1);
            // Each round starts with another variant, so that none is always first.
            selected.rotate_left(first);
            for index in selected {
                let trial = &mut trials[index];
                let output = self.launcher.run(&trial.invocation)?;
                trial.invocation.prefault_bytes = output.peak_bytes + output.peak_bytes / 4;
                if trial.check_output(&output, expected) && round > 0 {
                    trial.wall_samples.push(output.reported_seconds.unwrap_or(output.wall_seconds));
                    trial.cpu_samples.push(output.cpu_seconds);
                    trial.row.peak_bytes = trial.row.peak_bytes.max(Some(output.peak_bytes));
                }
            }
        }
        Ok(())
    }

    fn count_instructions(&self, trials: &mut [Trial], expected: &mut ExpectedOutput) -> Result<(), Failure> {
        let Some(counter) = self.counter else { return Ok(()) };
        let outputs = self.run_in_parallel("counting instructions", trials.len(), |index| {
            let trial = &trials[index];
            trial.row.needs_runs().then(|| counter.run(self.launcher, trial.invocation.clone())).transpose()
        })?;
        for (trial, output) in trials.iter_mut().zip(outputs) {
            if let Some(output) = output.filter(|output| trial.check_output(output, expected)) {
                trial.row.instructions = output.instruction_count;
            }
        }
        Ok(())
    }

    fn collect_heap_statistics(&self, rows: &mut [Row], arguments: &[String]) -> Result<(), Failure> {
        let statistics = self.run_in_parallel("counting", rows.len(), |index| {
            let options = self.list_options(&self.variants[index].recipe).filter(|_| rows[index].needs_runs());
            let Some(options) = options else { return Ok(None) };
            let timeout =
                INSTRUMENTATION_SLOWDOWN * (self.experiment.timeout + rows[index].compile_seconds.unwrap_or(0.0));
            let (output, statistics) = self.launcher.collect_heap_statistics(&options, arguments, timeout)?;
            Ok(statistics.filter(|_| output.find_crash_reason().is_none()))
        })?;
        for (index, statistics) in statistics.into_iter().enumerate() {
            let original = rows.iter().find(|row| Some(&row.label) == rows[index].same_code_as.as_ref());
            rows[index].counts = original.map_or(statistics, |row| row.counts.clone());
        }
        Ok(())
    }

    /// The results of `work` for each index below `total`.
    fn run_in_parallel<T: Send>(
        &self,
        phase: &str,
        total: usize,
        work: impl Fn(usize) -> Result<T, Failure> + Sync,
    ) -> Result<Vec<T>, Failure> {
        let (pending, done) = (Mutex::new(0..total), Mutex::new(Vec::new()));
        let take_next = || pending.lock().expect("no worker panics").next();
        let worker = || {
            while let Some(index) = take_next() {
                let result = work(index);
                let mut done = done.lock().expect("no worker panics");
                done.push((index, result));
                (self.progress)(phase, done.len(), total);
            }
        };
        (self.progress)(phase, 0, total);
        std::thread::scope(|scope| (0..count_cores().min(total)).for_each(|_| drop(scope.spawn(worker))));
        let mut done = done.into_inner().expect("no worker panics");
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

fn measure_code_size(executable: &[u8]) -> Option<u64> {
    let file = object::File::parse(executable).ok()?;
    Some(file.sections().filter(|section| section.kind() == SectionKind::Text).map(|section| section.size()).sum())
}

fn assign_responsible_lines(rows: &mut [Row], sources: &Sources) {
    let Some(reference) = rows[0].counts.clone() else { return };
    for row in rows {
        row.lines = row.counts.iter().flat_map(|counts| find_responsible_lines(&reference, counts, sources)).collect();
    }
}
