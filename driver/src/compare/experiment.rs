//! What to measure, as it is kept in a TOML file.

use super::VERSION;
use crate::{Failure, Session};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use terrace_dialects::{Diagnostic, Loc, Sources};
use terrace_lowering::Strategy;

const MAX_VARIANTS: usize = 1024;
const MAX_RUNS: usize = 10_000;
const MAX_SECONDS: f64 = 86_400.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Experiment {
    pub version: u32,
    /// The reference, from which every variant starts.
    pub strategy: String,
    /// The axes whose values are tried in every combination.
    pub vary: Vec<String>,
    /// Whether each axis in turn is set to its value in `baseline`.
    pub ablate: bool,
    /// Further variants, as changes to the reference.
    pub also: Vec<String>,
    pub opt_level: u8,
    /// More options for the compiler, such as `--cpu=native`.
    pub flags: Vec<String>,
    pub metric: Metric,
    pub runs: usize,
    /// Runs are added until both ends of each ratio's interval are within this percentage of the ratio.
    pub precision: Option<f64>,
    pub max_runs: usize,
    /// The seconds that one run may take.
    pub timeout: f64,
    pub counts: bool,
    /// Lists of arguments. Each program is measured with each, followed by its own arguments.
    pub sweep: Vec<String>,
    /// Whether nothing is built, so that the first command is the reference.
    pub commands_only: bool,
    #[serde(rename = "variant", skip_serializing_if = "Vec::is_empty")]
    pub flag_variants: Vec<FlagVariant>,
    #[serde(rename = "command", skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<CommandVariant>,
    #[serde(rename = "program")]
    pub programs: Vec<Benchmark>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            version: VERSION,
            strategy: "default".into(),
            vary: Vec::new(),
            ablate: false,
            also: Vec::new(),
            opt_level: 3,
            flags: Vec::new(),
            metric: Metric::Time,
            runs: 10,
            precision: None,
            max_runs: 100,
            timeout: 60.0,
            counts: true,
            sweep: Vec::new(),
            commands_only: false,
            flag_variants: Vec::new(),
            commands: Vec::new(),
            programs: Vec::new(),
        }
    }
}

/// What the ratios and verdicts are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Wall time
    #[value(alias = "wall")]
    Time,
    /// User and system time, summed over all threads
    Cpu,
    /// User-mode instructions, from a hardware counter or else from valgrind
    Instructions,
}

/// A variant that is built with more options than the reference.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlagVariant {
    pub name: String,
    pub flags: Vec<String>,
}

/// A variant that another compiler has built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandVariant {
    pub name: String,
    /// Words as a shell would split them, in which `{name}`, `{file}` and `{directory}` stand for the program's.
    pub command: String,
    /// Whether its time is that of the last line `seconds: N` in its standard error.
    #[serde(default)]
    pub reports_time: bool,
}

/// A program and its arguments.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Benchmark {
    pub name: Option<String>,
    pub file: PathBuf,
    #[serde(default)]
    pub arguments: Vec<String>,
    /// Replaces the experiment's sweep.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<String>,
    /// A file with the standard output that every variant must write.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<PathBuf>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub published: Vec<Published>,
}

/// A ratio that was measured elsewhere, to show beside that of a variant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Published {
    pub variant: String,
    pub ratio: f64,
    pub source: String,
}

impl Benchmark {
    pub fn get_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.file.display().to_string())
    }
}

/// A point of a sweep, if there is one, and the whole list of arguments.
type Input = (Option<String>, Vec<String>);

pub struct Variant {
    pub label: String,
    pub recipe: Recipe,
}

pub enum Recipe {
    Build { strategy: Strategy, flags: Vec<String> },
    Command(CommandVariant),
}

/// Splits `text` as a shell would, without expanding anything.
pub fn split_words(text: &str) -> Result<Vec<String>, Failure> {
    shlex::split(text).ok_or_else(|| Failure::new(format!("`{text}` has an unclosed quote or a trailing backslash")))
}

impl CommandVariant {
    pub fn expand_words(&self, benchmark: &Benchmark) -> Result<Vec<String>, Failure> {
        let directory = benchmark.file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let expand = |word: String| {
            let word =
                word.replace("{name}", &benchmark.get_name()).replace("{file}", &benchmark.file.to_string_lossy());
            word.replace("{directory}", &directory.to_string_lossy())
        };
        Ok(split_words(&self.command)?.into_iter().map(expand).collect())
    }

    /// Passes the executable through `convert`, if it is given by a path and not found by name.
    fn convert_path(&mut self, convert: impl Fn(&Path) -> PathBuf) {
        let Some(mut words) = shlex::split(&self.command) else { return };
        let Some(executable) = words.first_mut().filter(|word| word.contains('/') && !word.starts_with('{')) else {
            return;
        };
        *executable = Path::new(".").join(convert(Path::new(executable))).display().to_string();
        shlex::try_join(words.iter().map(String::as_str)).into_iter().for_each(|command| self.command = command);
    }
}

impl Experiment {
    /// Reads a file, whose paths are relative to its own directory.
    pub fn load(path: &Path, sources: &mut Sources) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Versioned {
            version: toml::Spanned<u32>,
        }
        let file = sources.load(path)?;
        let locate_error =
            |error: toml::de::Error| Diagnostic::error(Loc::new(file, error.span().unwrap_or(0..0)), error.message());
        let Versioned { version } = toml::from_str(sources.text(file)).map_err(locate_error)?;
        if *version.get_ref() != VERSION {
            let message = format!("experiment version {version} is not supported; this Terrace reads {VERSION}");
            return Err(Diagnostic::error(Loc::new(file, version.span()), message));
        }
        let mut experiment: Self = toml::from_str(sources.text(file)).map_err(locate_error)?;
        experiment.convert_paths(|relative| path.parent().unwrap_or(path).join(relative));
        Ok(experiment)
    }

    fn convert_paths(&mut self, convert: impl Fn(&Path) -> PathBuf) {
        let paths = self.programs.iter_mut().flat_map(|it| std::iter::once(&mut it.file).chain(&mut it.expected));
        paths.for_each(|path| *path = convert(path));
        self.commands.iter_mut().for_each(|command| command.convert_path(&convert));
    }

    /// The text of a file at `path` that repeats this experiment, whatever `default` later comes to mean.
    pub fn format_saved(&self, path: &Path, session: &mut Session) -> Result<String, Failure> {
        let describe_save_error =
            |error: &dyn std::fmt::Display| Failure::new(format!("cannot save the experiment: {error}"));
        let working_directory = std::env::current_dir().map_err(|error| describe_save_error(&error))?;
        let (mut saved, path) = (self.clone(), working_directory.join(path));
        saved.strategy = Strategy::parse(&self.strategy, &session.toolkit.axes, &mut session.sources)?.to_string();
        saved.programs.iter_mut().for_each(|program| program.name = Some(program.get_name()));
        saved.convert_paths(|relative| {
            let absolute: PathBuf = working_directory.join(relative).components().collect();
            absolute.strip_prefix(path.parent().unwrap_or(&path)).unwrap_or(&absolute).into()
        });
        toml::to_string(&saved).map_err(|error| describe_save_error(&error))
    }

    pub fn check(&self) -> Result<(), Failure> {
        let min_runs = usize::from(self.metric != Metric::Instructions || self.precision.is_some());
        let has_built_variants = !(self.vary.is_empty() && self.also.is_empty() && self.flag_variants.is_empty());
        let rules = [
            (!self.programs.is_empty(), "the experiment has no programs".into()),
            (self.opt_level <= 3, "the level must be from 0 to 3".into()),
            (
                (min_runs..=MAX_RUNS).contains(&self.runs),
                format!("the number of runs must be from {min_runs} to {MAX_RUNS}"),
            ),
            (self.max_runs <= MAX_RUNS, format!("the maximum number of runs must be at most {MAX_RUNS}")),
            (
                self.precision.is_none_or(|percent| percent > 0.0 && percent <= 100.0),
                "the precision must be more than 0 and at most 100 percent".into(),
            ),
            (
                self.timeout > 0.0 && self.timeout <= MAX_SECONDS,
                format!("the timeout must be more than 0 and at most {MAX_SECONDS} seconds"),
            ),
            (
                !self.commands_only || !(self.commands.is_empty() || self.ablate || has_built_variants),
                "with `commands_only`, there must be a command and no other variant".into(),
            ),
        ];
        if let Some((_, message)) = rules.into_iter().find(|(holds, _)| !holds) {
            return Err(Failure::new(message));
        }
        for CommandVariant { name, command, .. } in &self.commands {
            if split_words(command)?.is_empty() {
                return Err(Failure::new(format!("the command of `{name}` is empty")));
            }
        }
        self.programs.iter().try_for_each(|program| self.list_inputs(program).map(drop))
    }

    /// One for each point of the program's sweep, or one alone if it has none.
    pub fn list_inputs(&self, program: &Benchmark) -> Result<Vec<Input>, Failure> {
        let sweep = if program.sweep.is_empty() { &self.sweep } else { &program.sweep };
        if sweep.is_empty() {
            return Ok(vec![(None, program.arguments.clone())]);
        }
        if program.expected.is_some() {
            return Err(Failure::new(format!(
                "{} cannot have both a sweep and one expected output",
                program.get_name()
            )));
        }
        let to_input =
            |point: &String| Ok((Some(point.clone()), [split_words(point)?, program.arguments.clone()].concat()));
        sweep.iter().map(to_input).collect()
    }

    /// The variants to measure. The first is the reference.
    pub fn list_variants(&self, session: &mut Session) -> Result<Vec<Variant>, Failure> {
        let strategies = if self.commands_only { Vec::new() } else { self.list_strategies(session)? };
        let mut variants = Vec::new();
        for FlagVariant { name, flags } in &self.flag_variants {
            let changes = flags.iter().zip(flags.iter().skip(1).map(Some).chain([None])).filter_map(|(flag, next)| {
                if flag == "--strategy" { next.map(String::as_str) } else { flag.strip_prefix("--strategy=") }
            });
            let text = changes.fold(strategies[0].1.to_string(), |text, change| format!("{text},{change}"));
            let strategy = Strategy::parse(&text, &session.toolkit.axes, &mut session.sources)?;
            variants.push(Variant { label: name.clone(), recipe: Recipe::Build { strategy, flags: flags.clone() } });
        }
        let to_variant = |(label, strategy)| Variant { label, recipe: Recipe::Build { strategy, flags: Vec::new() } };
        variants.splice(0..0, strategies.into_iter().map(to_variant));
        variants.extend(
            self.commands.iter().map(|it| Variant { label: it.name.clone(), recipe: Recipe::Command(it.clone()) }),
        );
        let mut labels = std::collections::BTreeSet::new();
        match variants.iter().find(|variant| variant.label.is_empty() || !labels.insert(&variant.label)) {
            Some(Variant { label, .. }) => {
                Err(Failure::new(format!("the variant name `{label}` is empty or used twice")))
            }
            None => Ok(variants),
        }
    }

    /// The label of each distinct strategy to measure, starting with the reference.
    fn list_strategies(&self, session: &mut Session) -> Result<Vec<(String, Strategy)>, Failure> {
        let axes = &session.toolkit.axes;
        let reference = Strategy::parse(&self.strategy, axes, &mut session.sources)?;
        let mut changes = vec![Vec::new()];
        for name in self.vary.iter().collect::<indexmap::IndexSet<_>>() {
            let axis = terrace_lowering::Axis::find(axes, name)?;
            let with_each = |pairs: Vec<String>| {
                axis.choices.iter().map(move |it| [pairs.clone(), vec![format!("{name}={}", it.name)]].concat())
            };
            changes = changes.into_iter().flat_map(with_each).collect();
            if changes.len() > MAX_VARIANTS {
                return Err(Failure::new(format!("these axes have more than {MAX_VARIANTS} combinations; vary fewer")));
            }
        }
        let varied = changes.into_iter().map(|pairs| pairs.join(",")).filter(|label| !label.is_empty());
        let ablated = axes.iter().filter(|_| self.ablate).map(|it| format!("{}={}", it.name, it.choices[0].name));
        // Without any variant, the strategy as a whole is compared with `baseline`.
        let variant_count = self.vary.len() + self.also.len() + self.flag_variants.len() + self.commands.len();
        let baseline = (variant_count == 0 && !self.ablate).then(|| "baseline".to_owned());
        let own_pairs = reference.iter().filter(|(axis, _)| self.vary.iter().any(|varied| varied == axis));
        let label = match self.vary.is_empty() {
            true => reference.describe(axes),
            false => own_pairs.map(|(axis, value)| format!("{axis}={value}")).collect::<Vec<_>>().join(","),
        };
        let mut strategies = vec![(label, reference.clone())];
        for label in varied.chain(ablated).chain(self.also.iter().cloned()).chain(baseline) {
            let strategy = Strategy::parse(&format!("{reference},{label}"), axes, &mut session.sources)?;
            if strategies.iter().all(|(_, known)| !known.iter().eq(strategy.iter())) {
                strategies.push((label, strategy));
            }
        }
        Ok(strategies)
    }
}
