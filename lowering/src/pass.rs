//! What a pass is, and what it can see.

use crate::{Level, Strategy, Target, Toolkit};
use std::panic::Location;
use terrace_analysis::{AnalysisCache, Layouts};
use terrace_dialects::{Diagnostic, Loc, Module, Sources, Symbol};

/// One step of the pipeline. Start from [`Pass::optional`] or [`Pass::required`].
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// The level whose finished form this pass works towards.
    pub level: Level,
    /// The pipeline is correct without any of its optional passes, and may repeat them.
    pub is_required: bool,
    /// The axes that are decided once the pipeline is past this pass.
    pub axes: &'static [&'static str],
    /// Whether a strategy includes the pass.
    pub is_enabled: fn(&Strategy) -> bool,
    /// Checks what later passes assume this one has done, for text that claims to be past it.
    pub ensures: fn(&Module) -> Result<(), Diagnostic>,
    pub transform: Transform,
    /// What a pipeline may set, as in `simplify{inline=false}`.
    pub options: &'static [PassOption],
    /// The options that have been set, as `name=value` with spaces between.
    settings: &'static str,
    /// Whether this required pass may run again, so that the optional ones before it can too.
    pub is_repeatable: bool,
    /// An earlier required pass, anywhere after which a pipeline may put this optional one.
    pub also_after: Option<&'static str>,
    /// Whether the pass only checks the program.
    pub is_read_only: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PassOption {
    pub name: &'static str,
    /// `true`, `false` or a number, which is also the kind of value that the option takes.
    pub default: &'static str,
    pub summary: &'static str,
}

impl PassOption {
    pub const fn new(name: &'static str, default: &'static str, summary: &'static str) -> Self {
        Self { name, default, summary }
    }
}

#[derive(Clone, Copy)]
pub enum Transform {
    /// Changes a module of `hl`, `flow` or `rc`.
    Ir(fn(&mut Module, &mut Context) -> Result<(), Diagnostic>),
    /// Turns finished `rc` into MLIR.
    Emit,
    /// Runs a pipeline of MLIR's own passes.
    Mlir(&'static str),
}

impl Pass {
    pub const fn optional(
        name: &'static str,
        level: Level,
        summary: &'static str,
        run: fn(&mut Module, &mut Context) -> Result<(), Diagnostic>,
    ) -> Self {
        Self { is_required: false, ..Self::required(name, level, summary, Transform::Ir(run)) }
    }

    pub const fn required(name: &'static str, level: Level, summary: &'static str, transform: Transform) -> Self {
        Self {
            name,
            summary,
            level,
            is_required: true,
            axes: &[],
            is_enabled: |_| true,
            ensures: |_| Ok(()),
            transform,
            options: &[],
            settings: "",
            is_repeatable: false,
            also_after: None,
            is_read_only: false,
        }
    }

    /// An optional pass that runs MLIR's own, written as for `mlir-opt --pass-pipeline`.
    pub const fn upstream(name: &'static str, pipeline: &'static str) -> Self {
        let pass = Self::required(name, Level::Mlir, "Runs MLIR's own passes.", Transform::Mlir(pipeline));
        Self { is_required: false, ..pass }
    }

    pub const fn deciding(self, axes: &'static [&'static str]) -> Self {
        Self { axes, ..self }
    }

    pub const fn ensuring(self, ensures: fn(&Module) -> Result<(), Diagnostic>) -> Self {
        Self { ensures, ..self }
    }

    pub const fn when(self, is_enabled: fn(&Strategy) -> bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Leaves the pass out of every strategy, until it is [enabled](Toolkit::enable) or a pipeline names it.
    pub const fn on_request(self) -> Self {
        self.when(|_| false)
    }

    pub const fn with_options(self, options: &'static [PassOption]) -> Self {
        Self { options, ..self }
    }

    pub const fn repeatable(self) -> Self {
        Self { is_repeatable: true, ..self }
    }

    pub const fn read_only(self) -> Self {
        Self { is_read_only: true, ..self }
    }

    pub const fn also_after(self, required: &'static str) -> Self {
        Self { also_after: Some(required), ..self }
    }

    /// The pass with one of its options set.
    pub fn set(self, name: &str, value: &str) -> Result<Self, Diagnostic> {
        let error = |message: String| Diagnostic::error(Loc::UNKNOWN, message);
        let Some(option) = self.options.iter().find(|option| option.name == name) else {
            let known: Vec<_> =
                self.options.iter().map(|option| option.name).chain(self.axes.iter().copied()).collect();
            let all = if known.is_empty() { "it has none".into() } else { format!("it has {}", known.join(", ")) };
            let unknown = error(format!("`{}` has no option `{name}`", self.name));
            return Err(unknown.with_suggestion(name, known).with_help(all));
        };
        match option.default.parse::<bool>() {
            Ok(_) if value.parse::<bool>().is_err() => Err(error(format!("`{name}` takes `true` or `false`"))),
            Err(_) if value.parse::<usize>().is_err() => Err(error(format!("`{name}` takes a number"))),
            _ if self.setting(name).is_some() => Err(error(format!("`{name}` is set twice"))),
            _ => {
                Ok(Self { settings: Symbol::new(format!("{} {name}={value}", self.settings).trim()).as_str(), ..self })
            }
        }
    }

    /// The value that an option has been set to, if it has.
    pub fn setting(&self, name: &str) -> Option<&'static str> {
        self.settings.split(' ').find_map(|setting| setting.strip_prefix(name)?.strip_prefix('='))
    }
}

/// The pass as a pipeline would name it.
impl std::fmt::Display for Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.transform {
            Transform::Mlir(pipeline) if !self.is_required => f.write_str(pipeline),
            _ if self.settings.is_empty() => f.write_str(self.name),
            _ => write!(f, "{}{{{}}}", self.name, self.settings),
        }
    }
}

/// A pass's reason for something that it did or missed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// What it is about, such as `reuse` or `tail-call`.
    pub topic: &'static str,
    pub is_taken: bool,
    pub func: Symbol,
    pub loc: Loc,
    pub reason: String,
    /// Where the compiler's source makes the remark.
    pub site: &'static Location<'static>,
}

/// The file, relative to the workspace, and the line of each [`Remark::site`] in the built-in passes.
pub const REMARK_SITES: &[(&str, u32)] = include!(concat!(env!("OUT_DIR"), "/remark_sites.rs"));

/// What a pass knows beside the module.
pub struct Context<'a> {
    pub toolkit: &'a Toolkit,
    /// The pass that is running.
    pub pass: &'a Pass,
    pub strategy: &'a Strategy,
    pub sources: &'a Sources,
    pub target: &'a Target,
    /// The analyses that earlier passes have computed, and that are still valid.
    pub analyses: &'a mut AnalysisCache,
    /// `None` when nobody is listening.
    pub(crate) remarks: Option<Vec<Remark>>,
}

impl Context<'_> {
    /// The value of one of the pass's options, as a `bool` or a `usize`. Panics if it declares no such option.
    #[track_caller]
    pub fn option<T: std::str::FromStr>(&self, name: &str) -> T {
        let declared = self.pass.options.iter().find(|option| option.name == name).expect("the pass has this option");
        self.pass.setting(name).unwrap_or(declared.default).parse().ok().expect("the option has this type")
    }

    /// Whether anybody reads the remarks, and so whether it is worth doing work only for them.
    pub fn are_remarks_enabled(&self) -> bool {
        self.remarks.is_some()
    }

    #[track_caller]
    pub fn taken(&mut self, topic: &'static str, func: Symbol, loc: Loc, reason: impl std::fmt::Display) {
        self.remark(topic, true, func, loc, reason);
    }

    #[track_caller]
    pub fn missed(&mut self, topic: &'static str, func: Symbol, loc: Loc, reason: impl std::fmt::Display) {
        self.remark(topic, false, func, loc, reason);
    }

    #[track_caller]
    fn remark(&mut self, topic: &'static str, is_taken: bool, func: Symbol, loc: Loc, reason: impl std::fmt::Display) {
        tracing::debug!(topic, is_taken, %func, %reason);
        if let Some(remarks) = &mut self.remarks {
            remarks.push(Remark { topic, is_taken, func, loc, reason: reason.to_string(), site: Location::caller() });
        }
    }

    /// How many remarks the pass has made so far.
    pub fn remark_count(&self) -> usize {
        self.remarks.as_ref().map_or(0, Vec::len)
    }

    /// Drops all but the first `kept_count` remarks, for a pass that has undone the changes that they report.
    pub fn retract_remarks(&mut self, kept_count: usize) {
        self.remarks.iter_mut().for_each(|remarks| remarks.truncate(kept_count));
    }

    /// The layouts of a module whose cells have been chosen.
    pub fn layouts(&self, module: &Module) -> Layouts {
        Layouts::new(module, self.toolkit.select_layout_style(self.strategy)).on(self.target.arch)
    }
}
