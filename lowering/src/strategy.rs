//! Strategies: one choice on each axis along which lowerings differ.

use indexmap::IndexMap;
use std::path::Path;
use std::sync::LazyLock;
use terrace_dialects::{Diagnostic, Loc, Sources};

#[derive(Clone, Debug)]
pub struct Axis {
    pub name: &'static str,
    pub summary: &'static str,
    /// The first is that of the `baseline` preset.
    pub choices: Vec<Choice>,
    /// The value in the `default` preset.
    pub default: &'static str,
}

impl Axis {
    pub fn find<'a>(axes: &'a [Self], name: &str) -> Result<&'a Self, Diagnostic> {
        let known = axes.iter().find(|known| known.name == name);
        known.ok_or_else(|| unknown("axis", name, axes.iter().map(|axis| axis.name)))
    }

    fn value_in(&self, preset: &str) -> &'static str {
        if preset == "baseline" { self.choices[0].name } else { self.default }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub name: &'static str,
    /// For a value added to a built-in axis, it starts with the value that is [extended](Self::get_base).
    pub summary: &'static str,
}

impl Choice {
    /// The value that this one extends, which its summary names: `fused` for "as fused, and loops prefetch".
    /// The built-in passes treat an added value as that one.
    pub fn get_base(&self) -> Option<&'static str> {
        self.summary.strip_prefix("as ")?.split([',', ' ']).next()
    }
}

static BUILT_IN_AXES: LazyLock<Vec<Axis>> = LazyLock::new(built_in_axes);

/// The built-in value that an added `choice` extends. A built-in value, or one of an added axis, is its own base.
fn resolve_base(axis: &str, choice: &Choice) -> Result<&'static str, Diagnostic> {
    let Some(built_in) = BUILT_IN_AXES.iter().find(|known| known.name == axis) else { return Ok(choice.name) };
    let values: Vec<_> = built_in.choices.iter().map(|known| known.name).collect();
    [choice.name].into_iter().chain(choice.get_base()).find(|value| values.contains(value)).ok_or_else(|| {
        let message = format!("`{axis}={}` does not name the built-in value that it extends", choice.name);
        let help = format!("start its summary with `as VALUE`, where VALUE is one of {}", values.join(", "));
        Diagnostic::error(Loc::UNKNOWN, message).with_help(help)
    })
}

pub(crate) fn built_in_axes() -> Vec<Axis> {
    let axis = |name, summary, default, choices: &[(&'static str, &'static str)]| {
        let choices = choices.iter().map(|&(name, summary)| Choice { name, summary }).collect();
        Axis { name, summary, choices, default }
    };
    vec![
        axis(
            "ownership",
            "When references are released",
            "lifetimes",
            &[
                ("scope", "a value that is not moved is released at the end of its block"),
                ("precise", "a value is released after its last use"),
                ("fixpoint", "as precise, with one inferred borrow signature for each function"),
                ("borrow", "as precise, and each call passes as borrowed what the caller still needs"),
                (
                    "lifetimes",
                    "as borrow, and a shared tree that is only read stays alive, so that its subtrees are borrowed",
                ),
            ],
        ),
        axis(
            "reuse",
            "Whether an allocation reuses a released cell",
            "fields",
            &[
                ("off", "every cell is allocated"),
                ("reset", "the innermost matched cell of the same type and arity is reused if it is unique"),
                ("cells", "a unique released cell of the same size is reused"),
                ("fields", "as cells, writing only the fields that change"),
            ],
        ),
        axis(
            "counts",
            "How reference counts change",
            "inline",
            &[
                ("calls", "by calls into the runtime"),
                ("inline", "by inline code, specialised to the variant and fused with moving its fields out"),
                ("atomic", "as inline, with the atomic instructions that sharing between threads would need"),
            ],
        ),
        axis(
            "closures",
            "What a function value is",
            "sets",
            &[
                ("boxed", "a code pointer and an environment on the heap"),
                ("sets", "a union of the lambdas that can reach it, so that every call is direct"),
            ],
        ),
        axis(
            "match",
            "How patterns are tested",
            "tree",
            &[("sequential", "arm by arm"), ("tree", "by a decision tree with shared fallbacks")],
        ),
        axis(
            "tail",
            "Which calls take no stack",
            "cons",
            &[
                ("loops", "a function's tail calls to itself"),
                ("mutual", "all tail calls that can recur"),
                ("cons", "as mutual, and recursion under constructors"),
            ],
        ),
        axis(
            "layout",
            "How values lie in memory",
            "compact",
            &[
                ("plain", "fields in their declared order, and the variant in the cell"),
                (
                    "packed",
                    "fields sorted to leave no gaps, the variant or a small integer in the reference, and static constants",
                ),
                ("lean", "as packed, with no reference count in the cells of a type that is never shared"),
                ("compact", "as lean, and the numbers of one variant share slots with the pointers of another"),
                (
                    "roc",
                    "Roc's sizes and offsets for records, unions and boxes, and every variant of a recursive union in a box",
                ),
            ],
        ),
        axis(
            "regions",
            "Whether memory is freed other than cell by cell",
            "on",
            &[
                ("off", "every cell is freed when its last reference is released"),
                ("on", "a structure that is built and then only read goes in one step, and nothing is freed at exit"),
            ],
        ),
        axis(
            "allocator",
            "Where cells come from",
            "pool",
            &[
                ("malloc", "the C library"),
                ("mimalloc", "the mimalloc library, called as malloc is"),
                ("pool", "size classes, with inline allocation and release"),
                ("bump", "a bump pointer; no cell is ever freed"),
            ],
        ),
        axis(
            "aggregates",
            "How records and unions cross a call",
            "flat",
            &[("memory", "those of more than 16 bytes by pointer"), ("flat", "as their scalars, up to 64 bytes")],
        ),
        axis(
            "loops",
            "Where a loop is tested",
            "top",
            &[
                ("top", "before each iteration"),
                ("rotated", "after each iteration, and a branch that only chooses numbers is a select"),
            ],
        ),
        axis(
            "arrays",
            "How loops over lists run",
            "parallel",
            &[
                ("scalar", "each as a loop of its own"),
                ("fused", "a chain as one loop, in place if it can be, with the checks tested once before it"),
                (
                    "affine",
                    "as fused, and check-free nests on numbers are `affine` over `memref`, for MLIR's loop passes",
                ),
                ("vector", "as fused, and independent iterations in SIMD lanes"),
                ("parallel", "as vector, and shared among threads when they take long enough"),
                ("gpu", "as parallel, and long kernels run on an NVIDIA GPU if there is one"),
            ],
        ),
    ]
}

/// An axis whose values other than `baseline`'s lose their effect under one value of another, and how.
const CONFLICTS: &[(&str, (&str, &str), &str)] =
    &[("reuse", ("ownership", "scope"), "for a cell whose last use is in the same block, which is released too late")];

/// A value for every axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Strategy(IndexMap<&'static str, Setting>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Setting {
    value: &'static str,
    /// The built-in value that `value` extends, or `value` itself.
    base: &'static str,
    /// Whether the user asked for it, by itself or through a preset.
    is_stated: bool,
}

impl Strategy {
    pub const PRESETS: [&str; 2] = ["default", "baseline"];

    /// The `default` preset.
    pub fn new(axes: &[Axis]) -> Self {
        let get_default = |axis: &Axis| {
            let choice = axis.choices.iter().find(|choice| choice.name == axis.default);
            let base = choice.and_then(|choice| resolve_base(axis.name, choice).ok()).unwrap_or(axis.default);
            (axis.name, Setting { value: axis.default, base, is_stated: false })
        };
        Self(axes.iter().map(get_default).collect())
    }

    /// Reads presets, `axis=value` pairs and the paths of TOML files, separated by commas. Later
    /// entries override earlier ones, and the first starts from `default`.
    pub fn parse(text: &str, axes: &[Axis], sources: &mut Sources) -> Result<Self, Diagnostic> {
        let mut strategy = Self::new(axes);
        for entry in text.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
            match entry.split_once('=') {
                _ if entry.to_ascii_lowercase().ends_with(".toml") => {
                    strategy.apply_file(Path::new(entry), axes, sources)?
                }
                Some((axis, value)) => strategy.set(axes, axis.trim(), value.trim())?,
                None => strategy.apply_preset(entry, axes)?,
            }
        }
        Ok(strategy)
    }

    /// The value chosen on `axis`. Panics if there is no such axis.
    #[track_caller]
    pub fn get(&self, axis: &str) -> &'static str {
        self.0[axis].value
    }

    /// Whether the value chosen on `axis` is `value`, or is an added one that [extends](Choice::get_base) it.
    #[track_caller]
    pub fn is(&self, axis: &str, value: &str) -> bool {
        let setting = self.0[axis];
        setting.value == value || setting.base == value
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.iter().map(|(axis, setting)| (*axis, setting.value))
    }

    /// The shortest text that parses to this strategy: a preset, and the pairs that differ from it.
    pub fn describe(&self, axes: &[Axis]) -> String {
        let from = |preset: &str| {
            let changed = axes.iter().filter(|axis| self.get(axis.name) != axis.value_in(preset));
            let pairs: Vec<_> = changed.map(|axis| format!("{}={}", axis.name, self.get(axis.name))).collect();
            let is_implied = preset == "default" && !pairs.is_empty();
            (pairs.len(), (!is_implied).then(|| preset.to_owned()).into_iter().chain(pairs).collect::<Vec<_>>())
        };
        Self::PRESETS.map(from).into_iter().min_by_key(|(changes, _)| *changes).unwrap_or_default().1.join(",")
    }

    /// Says of each choice that the others keep from working what it cannot do.
    pub fn conflicts(&self, axes: &[Axis]) -> Vec<String> {
        let is_on = |name| Axis::find(axes, name).is_ok_and(|axis| !self.is(name, axis.value_in("baseline")));
        let met = CONFLICTS.iter().filter(|(axis, (other, value), _)| is_on(axis) && self.is(other, value));
        met.map(|(axis, (other, value), how)| {
            format!("under `{other}={value}`, `{axis}={}` does nothing {how}", self.get(axis))
        })
        .collect()
    }

    pub fn set(&mut self, axes: &[Axis], axis: &str, value: &str) -> Result<(), Diagnostic> {
        let known = Axis::find(axes, axis)?;
        let Some(choice) = known.choices.iter().find(|choice| choice.name == value) else {
            return Err(unknown(&format!("`{axis}` value"), value, known.choices.iter().map(|choice| choice.name)));
        };
        self.0.insert(known.name, Setting { value: choice.name, base: resolve_base(axis, choice)?, is_stated: true });
        Ok(())
    }

    /// Adopts what a dump records as decided. It is an error if the user asked for something else.
    pub(crate) fn adopt(&mut self, axes: &[Axis], axis: &str, value: &str) -> Result<(), Diagnostic> {
        match self.0.get(axis) {
            Some(asked) if asked.is_stated && asked.value != value => {
                let message =
                    format!("this text was lowered with `{axis}={value}`, so it cannot go on with `{}`", asked.value);
                Err(Diagnostic::error(Loc::UNKNOWN, message).with_help("start from an earlier stage"))
            }
            _ => self.set(axes, axis, value),
        }
    }

    fn apply_preset(&mut self, name: &str, axes: &[Axis]) -> Result<(), Diagnostic> {
        if !Self::PRESETS.contains(&name) {
            let help = "a strategy is a preset, `axis=value` pairs or a .toml file, separated by commas";
            return Err(unknown("preset", name, Self::PRESETS.into_iter()).with_help(help));
        }
        axes.iter().try_for_each(|axis| self.set(axes, axis.name, axis.value_in(name)))
    }

    /// The file holds `axis = "value"` lines, and may name a `preset` to start from.
    fn apply_file(&mut self, path: &Path, axes: &[Axis], sources: &mut Sources) -> Result<(), Diagnostic> {
        let file = sources.load(path)?;
        let table = toml::de::DeTable::parse(sources.text(file))
            .map_err(|error| Diagnostic::error(Loc::new(file, error.span().unwrap_or(0..0)), error.message()))?;
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        entries.sort_by_key(|(key, _)| key.get_ref() != "preset");
        entries.into_iter().try_for_each(|(key, value)| {
            let applied = match (key.get_ref().as_ref(), value.get_ref().as_str()) {
                ("preset", Some(name)) => self.apply_preset(name, axes),
                (axis, Some(value)) => self.set(axes, axis, value),
                (_, None) => Err(Diagnostic::error(Loc::UNKNOWN, "expected `axis = \"value\"`")),
            };
            applied.map_err(|error| Diagnostic {
                loc: Loc::new(file, key.span()).to(Loc::new(file, value.span())),
                ..error
            })
        })
    }
}

fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Diagnostic {
    let all = format!("the choices are {}", known.clone().collect::<Vec<_>>().join(", "));
    Diagnostic::error(Loc::UNKNOWN, format!("there is no {what} `{name}`")).with_suggestion(name, known).with_help(all)
}

impl std::fmt::Display for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.iter().map(|(axis, value)| format!("{axis}={value}")).collect::<Vec<_>>().join(","))
    }
}
