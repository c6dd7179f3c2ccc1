//! Turns the elements of a pipeline's text into passes.

use super::order::{self, PassOrderError};
use super::syntax::{Element, GROUPS, Span};
use super::{Pipeline, Step};
use crate::mlir::MlirModule;
use crate::{Level, Pass, Strategy, Toolkit};
use terrace_dialects::{Diagnostic, Symbol};

const MAX_PASSES: usize = 10_000;

type Planned<T = ()> = Result<T, Diagnostic>;

/// Applies the axes that the text sets, in `strategy{...}` or as options of the passes that decide them.
pub(crate) fn apply_axis_options(elements: &[Element], toolkit: &Toolkit, strategy: &mut Strategy) -> Planned {
    fn collect<'t>(elements: &[Element<'t>], toolkit: &Toolkit, found: &mut Vec<(Span<'t>, Span<'t>)>) {
        for element in elements.iter().filter(|element| element.name.text != "mlir") {
            let axes = toolkit.pass(element.name.text).map_or(&[][..], |pass| pass.axes);
            let is_axis = |key: &Span| element.name.text == "strategy" || axes.contains(&key.text);
            found.extend(element.options().into_iter().filter(|(key, _)| is_axis(key)));
            collect(&element.children, toolkit, found);
        }
    }
    let (mut settings, mut earlier) = (Vec::new(), rustc_hash::FxHashMap::default());
    collect(elements, toolkit, &mut settings);
    settings.into_iter().try_for_each(|(axis, value)| {
        let loc = axis.loc.to(value.loc);
        strategy.set(&toolkit.axes, axis.text, value.text).map_err(|error| Diagnostic { loc, ..error })?;
        match earlier.insert(axis.text, value).filter(|other| other.text != value.text) {
            Some(other) => Err(value
                .error(format!("a pipeline can assign `{}` only one value", axis.text))
                .with_label(other.loc, "it already has this one")),
            None => Ok(()),
        }
    })
}

/// Plans a pipeline for a program that is past the toolkit's first `next` passes.
pub(crate) fn plan(elements: &[Element], toolkit: &Toolkit, strategy: &Strategy, next: usize) -> Planned<Pipeline> {
    let pipeline = Pipeline { strategy: strategy.clone(), steps: Vec::new(), llvm: None };
    let mut planner = Planner { toolkit, pipeline, next, budget: MAX_PASSES };
    planner.all(elements)?;
    Ok(planner.pipeline)
}

struct Planner<'a> {
    toolkit: &'a Toolkit,
    pipeline: Pipeline,
    next: usize,
    budget: usize,
}

impl Planner<'_> {
    fn all(&mut self, elements: &[Element]) -> Planned {
        elements.iter().try_for_each(|element| self.element(element))
    }

    fn element(&mut self, element: &Element) -> Planned {
        let name = element.name;
        let too_long = || name.error(format!("a pipeline may have at most {MAX_PASSES} passes"));
        self.budget = self.budget.checked_sub(1).ok_or_else(too_long)?;
        if self.pipeline.llvm.is_some() {
            return Err(name.error("nothing can follow `llvm(...)`, since LLVM IR does not go back"));
        }
        let holds_passes = GROUPS.contains(&name.text) || name.text == "llvm";
        let known = self.toolkit.pass(name.text).copied();
        match element.inner {
            None if holds_passes => return Err(name.error(format!("expected `{}(PASSES)`", name.text))),
            Some(inner) if known.is_some() || ["strategy", "lower"].contains(&name.text) => {
                return Err(inner.error(format!("`{}` holds no passes; options go in braces", name.text)));
            }
            _ if holds_passes && name.text != "repeat" => drop(options(element, [])?),
            _ => {}
        }
        match name.text {
            "strategy" => Ok(()),
            "builtin.module" => self.all(&element.children),
            "flow" | "rc" => self.level(element),
            "mlir" => element.children.iter().try_for_each(|child| self.upstream(child, false)),
            "repeat" => self.repeat(element),
            "lower" => self.lower(element),
            "llvm" => self.llvm(element),
            _ => match known {
                Some(pass) => self.own(pass, element),
                None => self.upstream(element, true),
            },
        }
    }

    fn level(&mut self, group: &Element) -> Planned {
        group.children.iter().try_for_each(|child| {
            let first = self.pipeline.steps.len();
            self.element(child)?;
            match self.pipeline.steps[first..].iter().find(|step| step.pass.level.name() != group.name.text) {
                Some(Step { pass, .. }) => Err(child
                    .name
                    .error(format!("`{}` belongs to `{}`, not to `{}`", pass.name, pass.level, group.name.text))),
                None => Ok(()),
            }
        })
    }

    fn repeat(&mut self, group: &Element) -> Planned {
        let [times] = options(group, ["times"])?;
        let times = times.ok_or_else(|| group.name.error("expected `repeat{times=NUMBER}(PASSES)`"))?;
        let count: usize = times.text.parse().map_err(|_| times.error("expected a number"))?;
        (0..count).take_while(|_| !group.children.is_empty()).try_for_each(|_| self.all(&group.children))
    }

    /// The strategy's own passes, as far as a stage or a required pass.
    fn lower(&mut self, element: &Element) -> Planned {
        let [to, optional] = options(element, ["to", "optional"])?;
        let passes = &self.toolkit.passes;
        let end = to.map_or(Ok(passes.len()), |to| {
            let level = Level::ALL.into_iter().find(|level| level.name() == to.text);
            let end = level.map(|level| passes.partition_point(|pass| pass.level <= level));
            let required = passes.iter().filter(|pass| pass.is_required).map(|pass| pass.name);
            match end.or(self.toolkit.index_after(to.text)) {
                Some(end) if end < self.next => Err(to.error(format!("the program is already past `{}`", to.text))),
                Some(end) => Ok(end),
                None => Err(to
                    .error("expected a stage from `hl` to `llvm`, or a required pass")
                    .with_suggestion(to.text, required.chain(Level::ALL.map(Level::name)))),
            }
        })?;
        let flag = |value: Span| value.text.parse().map_err(|_| value.error("expected `true` or `false`"));
        let with_optional = optional.map_or(Ok(true), flag)?;
        for pass in passes[self.next..end].iter().filter(|pass| pass.is_required || with_optional) {
            if (pass.is_enabled)(&self.pipeline.strategy) {
                self.add(*pass, element.name)?;
            }
        }
        Ok(())
    }

    fn llvm(&mut self, element: &Element) -> Planned {
        if let Some(missing) = order::required(&self.toolkit.passes[self.next..], &self.pipeline.strategy).next_back() {
            return Err(too_early(element.name, "llvm(...)", missing.name));
        }
        self.pipeline.llvm = element.inner.map(|inner| inner.text.split_whitespace().collect());
        Ok(())
    }

    fn own(&mut self, mut pass: Pass, element: &Element) -> Planned {
        for (key, value) in element.options().into_iter().filter(|(key, _)| !pass.axes.contains(&key.text)) {
            let loc = key.loc.to(value.loc);
            pass = pass.set(key.text, value.text).map_err(|error| Diagnostic { loc, ..error })?;
        }
        let strategy = &self.pipeline.strategy;
        if let Some(axis) = pass.axes.first().filter(|_| !(pass.is_enabled)(strategy)) {
            let error =
                element.name.error(format!("`{}` does not run under `{axis}={}`", pass.name, strategy.get(axis)));
            return Err(error.with_help(format!("choose another value, as in `{}{{{axis}=VALUE}}`", pass.name)));
        }
        self.add(pass, element.name)
    }

    /// One of MLIR's own passes or nests. If `may_be_ours`, it could also be a misspelling of one of Terrace's.
    fn upstream(&mut self, element: &Element, may_be_ours: bool) -> Planned {
        let name = element.name;
        let Err(diagnostic) = MlirModule::check_pipeline(element.whole.text) else {
            let (label, text) = (Symbol::new(name.text).as_str(), Symbol::new(element.whole.text).as_str());
            return self.add(Pass::upstream(if element.inner.is_some() { text } else { label }, text), name);
        };
        if element.inner.is_some() && name.text.contains('.') || MlirModule::check_pipeline(name.text).is_ok() {
            return Err(element.whole.error(format!("MLIR rejects this: {diagnostic}")));
        }
        let ours = self.toolkit.passes.iter().map(|pass| pass.name).chain(GROUPS).chain(["strategy", "lower", "llvm"]);
        Err(name
            .error(format!("{} no pass `{}`", if may_be_ours { "there is" } else { "MLIR has" }, name.text))
            .with_suggestion(name.text, ours.filter(|_| may_be_ours))
            .with_help("`terrace opt --list-passes` lists Terrace's passes, and `mlir-opt --help` lists MLIR's"))
    }

    fn add(&mut self, pass: Pass, at: Span) -> Planned {
        let step =
            order::advance(self.toolkit, &self.pipeline.strategy, &mut self.next, pass).map_err(|misplaced| {
                match misplaced {
                    PassOrderError::Early(missing) => too_early(at, pass.name, missing),
                    PassOrderError::Late(_) if pass.is_required => {
                        at.error(format!("`{}` has already run on this program, and runs only once", pass.name))
                    }
                    PassOrderError::Late(done) => {
                        at.error(format!("`{}` must come before `{done}`, which has run", pass.name))
                    }
                }
            })?;
        self.pipeline.steps.push(step);
        Ok(())
    }
}

fn too_early(at: Span, name: &str, missing: &str) -> Diagnostic {
    at.error(format!("`{name}` must come after `{missing}`, which has not run"))
        .with_help(format!("put `lower{{to={missing}}}` before it"))
}

/// The value of each of the options that `element` may have.
fn options<'t, const N: usize>(element: &Element<'t>, known: [&str; N]) -> Planned<[Option<Span<'t>>; N]> {
    let mut values = [None; N];
    for (key, value) in element.options() {
        let unknown = || key.error(format!("`{}` has no option `{}`", element.name.text, key.text));
        let at = known.iter().position(|name| *name == key.text);
        values[at.ok_or_else(|| unknown().with_suggestion(key.text, known))?] = Some(value);
    }
    Ok(values)
}
