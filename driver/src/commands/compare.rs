use super::report::Outputs;
use super::{Cli, Outcome};
use crate::compare::{self, Benchmark, CommandVariant, Experiment, FlagVariant, Metric};
use crate::native::OptLevel;
use crate::output::OutputFile;
use crate::{Failure, Session, output};
use clap::Parser;
use std::io::IsTerminal;
use std::path::PathBuf;

/// Build programs in several ways, check that they agree, and measure them
#[derive(clap::Args)]
pub struct Compare {
    /// The programs, or one experiment (.toml), which the options then amend
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The programs' arguments
    #[arg(last = true)]
    arguments: Vec<String>,
    /// Try every combination of the values of these axes
    #[arg(long, value_name = "AXIS", value_delimiter = ',')]
    vary: Vec<String>,
    /// Turn off one axis at a time, by setting it to the value that it has in `baseline`
    #[arg(long)]
    ablate: bool,
    /// Add a variant: a preset, or axis=value pairs that change the reference [default: baseline]
    #[arg(long, value_name = "STRATEGY")]
    also: Vec<String>,
    /// Add a variant that is built with more options, as in --variant 'no-sink=--disable-pass sink -O2'
    #[arg(long, value_name = "NAME=FLAGS", value_parser = parse_named)]
    variant: Vec<(String, String)>,
    /// Add another compiler's executable as a variant; it gets the same arguments
    #[arg(long, value_name = "NAME=COMMAND", value_parser = parse_named)]
    command: Vec<(String, String)>,
    /// Measure with these arguments, before any after `--`; repeat it for a scaling curve
    #[arg(long, value_name = "ARGS", allow_hyphen_values = true)]
    sweep: Vec<String>,
    /// The reference, from which every variant starts [default: default]
    #[arg(long, value_name = "STRATEGY")]
    strategy: Vec<String>,
    /// What the ratios and verdicts are about [default: time]
    #[arg(long, value_name = "METRIC")]
    metric: Option<Metric>,
    /// Timed runs of each variant, after one to warm up [default: 10]
    #[arg(long, value_name = "N")]
    runs: Option<usize>,
    /// Add runs until both ends of each ratio's interval are within this percentage of it
    #[arg(long, value_name = "PERCENT", value_parser = |text: &str| text.trim_end_matches('%').parse::<f64>())]
    precision: Option<f64>,
    /// The most runs that --precision may make [default: 100]
    #[arg(long, value_name = "N")]
    max_runs: Option<usize>,
    /// How long one run may take [default: 60]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Leave out the separate run that counts allocations
    #[arg(long)]
    no_counts: bool,
    #[command(flatten)]
    building: Building,
    #[command(flatten)]
    outputs: Outputs,
    /// Write the experiment, to run it again
    #[arg(long, value_name = "OUT.toml", help_heading = "Results")]
    save: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Lowering")]
struct Building {
    /// LLVM optimisation level
    #[arg(short = 'O', value_name = "LEVEL")]
    opt_level: Option<OptLevel>,
    /// The target, which this machine must be able to run
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// The processor to generate code for: an LLVM name, or `native`
    #[arg(long, value_name = "NAME")]
    cpu: Option<String>,
    /// Whether Roc's inline `expect`s are compiled [default: omit]
    #[arg(long, value_parser = ["keep", "omit"], value_name = "CHOICE")]
    expects: Option<String>,
    /// Run the verifier and the ownership checker after every pass
    #[arg(long)]
    verify_each: bool,
    /// Write each variant's dumps to a directory under this one
    #[arg(long, value_name = "DIR")]
    dump_dir: Option<PathBuf>,
    /// Pass this option to every build, as in --flag=--disable-pass=simplify
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    flag: Vec<String>,
}

fn parse_named(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected a name, then `=`")
}

/// Rejects options that `terrace build` would, before anything is measured.
fn check_build_flags(flags: &[String], owner: &str) -> Result<(), Failure> {
    let words = ["terrace", "build", "program.roc"].into_iter().chain(flags.iter().map(String::as_str));
    Cli::try_parse_from(words).map(drop).map_err(|error| {
        let message = error.to_string();
        let problem =
            message.lines().next().and_then(|line| line.strip_prefix("error: ")).unwrap_or("they build nothing");
        Failure::new(format!("the flags of {owner} are invalid: {problem}"))
    })
}

impl Compare {
    pub fn run(self, session: &mut Session) -> Outcome {
        let experiment = self.create_experiment(session)?;
        experiment.check()?;
        check_build_flags(&experiment.flags, "the experiment")?;
        experiment.flag_variants.iter().try_for_each(|it| check_build_flags(&it.flags, &format!("`{}`", it.name)))?;
        let mut words = experiment.flags.clone();
        words.extend(experiment.flag_variants.iter().flat_map(|variant| variant.flags.clone()));
        for program in &experiment.programs {
            std::iter::once(&program.file)
                .chain(&program.expected)
                .for_each(|path| session.sources.add_input_path(path));
            experiment
                .commands
                .iter()
                .try_for_each(|it| it.expand_words(program).map(|expanded| words.extend(expanded)))?;
        }
        words
            .iter()
            .flat_map(|word| output::find_paths_in_argument(word.as_ref()))
            .for_each(|it| session.sources.add_input_path(it));
        let list_paths = || self.outputs.list_paths().chain(&self.save);
        session.check_outputs(list_paths())?;
        let results = compare::run_experiment(&experiment, session, self.building.dump_dir.as_deref(), &show_progress);
        if std::io::stderr().is_terminal() {
            output::report(format_args!("{CLEAR_LINE}"));
        }
        let results = results?;
        // Only now are the files that the programs import known.
        session.check_outputs(list_paths())?;
        let saved =
            self.save.as_ref().map(|path| experiment.format_saved(path, session).map(|it| OutputFile::new(path, it)));
        self.outputs.write(&results, session, saved.transpose()?)?;
        results.find_error().map_or(Ok(0), |message| Err(Failure::new(message)))
    }

    fn create_experiment(&self, session: &mut Session) -> Result<Experiment, Failure> {
        let is_experiment =
            |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let mut experiment = match &self.files[..] {
            [file] if is_experiment(file) => Experiment::load(file, &mut session.sources)?,
            files if files.iter().any(is_experiment) => return Err(Failure::new("an experiment file must come alone")),
            files => {
                let benchmark = |file: &PathBuf| Benchmark { file: file.clone(), ..Benchmark::default() };
                Experiment { programs: files.iter().map(benchmark).collect(), ..Experiment::default() }
            }
        };
        if !self.arguments.is_empty() {
            experiment.programs.iter_mut().for_each(|program| program.arguments = self.arguments.clone());
        }
        let Building { opt_level, target, cpu, expects, verify_each, flag, .. } = &self.building;
        experiment.strategy = [vec![experiment.strategy], self.strategy.clone()].concat().join(",");
        experiment.vary.extend(self.vary.iter().cloned());
        experiment.also.extend(self.also.iter().cloned());
        for (name, flags) in &self.variant {
            experiment.flag_variants.push(FlagVariant { name: name.clone(), flags: compare::split_words(flags)? });
        }
        let commands = self.command.iter().cloned();
        experiment.commands.extend(commands.map(|(name, command)| CommandVariant {
            name,
            command,
            reports_time: false,
        }));
        if !self.sweep.is_empty() {
            experiment.sweep = self.sweep.clone();
            experiment.programs.iter_mut().for_each(|program| program.sweep.clear());
        }
        experiment.metric = self.metric.unwrap_or(experiment.metric);
        experiment.precision = self.precision.or(experiment.precision);
        experiment.max_runs = self.max_runs.unwrap_or(experiment.max_runs);
        experiment.ablate |= self.ablate;
        experiment.counts &= !self.no_counts;
        experiment.runs = self.runs.unwrap_or(experiment.runs);
        experiment.timeout = self.timeout.unwrap_or(experiment.timeout);
        experiment.opt_level = opt_level.map_or(experiment.opt_level, |level| level as u8);
        experiment.flags.extend(target.iter().map(|target| format!("--target={target}")));
        experiment.flags.extend(cpu.iter().map(|cpu| format!("--cpu={cpu}")));
        experiment.flags.extend(expects.iter().map(|choice| format!("--expects={choice}")));
        experiment.flags.extend(verify_each.then(|| "--verify-each".into()).into_iter().chain(flag.iter().cloned()));
        experiment.flags.extend(session.format_dependency_arguments());
        Ok(experiment)
    }
}

const CLEAR_LINE: &str = "\r\x1b[K";

/// On a terminal, one line that changes. In a log, a line for each phase.
fn show_progress(program: &str, phase: &str, done: usize, total: usize) {
    if std::io::stderr().is_terminal() {
        output::report(format_args!("{CLEAR_LINE}{program}: {phase} {done}/{total}"));
    } else if done == 0 {
        output::report(format_args!("{program}: {phase} ({total})\n"));
    }
}
