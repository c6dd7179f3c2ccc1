//! Everything that can be added to: ops, their lowerings, axes, passes, policies, rewrites and analyses.

use crate::mlir::{self, Lowering};
use crate::policy::{DefaultInlining, InlinePolicy, Policies};
use crate::{Axis, Choice, Pass, Rewrite, passes, rewrite, strategy};
use rustc_hash::FxHashMap;
use terrace_analysis::AnalysisCache;
use terrace_dialects::{Diagnostic, Func, Loc, Module, OpDef, Registry, Stage};

/// An analysis that `terrace analyze --show NAME` prints.
#[derive(Clone, Copy)]
pub struct AnalysisPrinter {
    pub name: &'static str,
    pub summary: &'static str,
    /// The program is lowered at least this far first.
    pub stage: Stage,
    /// Returns the lines to print for one function. The cache is shared by all functions.
    pub print: fn(&Module, &Func, &mut AnalysisCache) -> Vec<String>,
}

/// The default holds all that is built in.
#[derive(Clone)]
pub struct Toolkit {
    /// The ops, types and attributes.
    pub ops: Registry,
    pub axes: Vec<Axis>,
    /// Every pass of every strategy, in the order of running. An optional one may appear more than once.
    pub passes: Vec<Pass>,
    /// What the pass `peephole` applies.
    pub rewrites: Vec<Rewrite>,
    pub inline_policy: &'static dyn InlinePolicy,
    /// The analyses that `terrace analyze` has beside its own.
    pub analyses: Vec<AnalysisPrinter>,
    pub(crate) lowerings: FxHashMap<&'static OpDef, Lowering>,
    pub(crate) policies: Policies,
}

impl Default for Toolkit {
    fn default() -> Self {
        let passes = passes::list_built_in_passes();
        let (axes, rewrites) = (strategy::built_in_axes(), rewrite::REWRITES.to_vec());
        let (ops, analyses, lowerings, policies) = Default::default();
        let mut toolkit =
            Self { ops, axes, passes, rewrites, inline_policy: &DefaultInlining, analyses, lowerings, policies };
        mlir::add_lowerings(&mut toolkit);
        toolkit
    }
}

impl Toolkit {
    /// Adds an op, with how it becomes MLIR. An op that a pass replaces sooner needs only `self.ops.add`.
    pub fn add_op(&mut self, def: &'static OpDef, lowering: Lowering) {
        self.ops.add(def);
        self.lowerings.insert(def, lowering);
    }

    /// Inserts `pass` directly after the last pass called `earlier`. Panics if there is none.
    #[track_caller]
    pub fn add_pass_after(&mut self, earlier: &str, pass: Pass) {
        let index = self.passes.iter().rposition(|known| known.name == earlier);
        self.passes.insert(expect_pass(index, earlier) + 1, pass);
        self.assert_level_order(&pass);
    }

    /// Inserts `pass` directly before the first pass called `later`. Panics if there is none.
    #[track_caller]
    pub fn add_pass_before(&mut self, later: &str, pass: Pass) {
        let index = self.passes.iter().position(|known| known.name == later);
        self.passes.insert(expect_pass(index, later), pass);
        self.assert_level_order(&pass);
    }

    /// Replaces each pass called `name` with `pass`. Panics if there is none, or if it is required and `pass` is not
    /// a required pass of the same name: dumps and other passes refer to it by that.
    #[track_caller]
    pub fn replace_pass(&mut self, name: &str, pass: Pass) {
        let is_required = expect_pass(self.pass(name), name).is_required;
        assert!(!is_required || (pass.is_required && pass.name == name), "`{name}` must remain a required pass");
        self.passes.iter_mut().filter(|known| known.name == name).for_each(|known| *known = pass);
        self.assert_level_order(&pass);
    }

    #[track_caller]
    fn assert_level_order(&self, added: &Pass) {
        let is_sorted = self.passes.is_sorted_by_key(|pass| pass.level);
        assert!(is_sorted, "`{}` has the level `{}`, which is out of order at this index", added.name, added.level);
    }

    pub fn pass(&self, name: &str) -> Option<&Pass> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    /// The pass that a user has named.
    pub fn find_pass(&self, name: &str) -> Result<&Pass, Diagnostic> {
        self.pass(name).ok_or_else(|| {
            let unknown = Diagnostic::error(Loc::UNKNOWN, format!("there is no pass `{name}`"));
            unknown.with_suggestion(name, self.passes.iter().map(|pass| pass.name))
        })
    }

    /// Puts an optional pass that no axis governs into every strategy.
    pub fn enable(&mut self, name: &str) -> Result<(), Diagnostic> {
        match self.find_pass(name)?.axes {
            [] => self.change_optional(name, |pass| pass.when(|_| true)),
            [axis, ..] => Err(Diagnostic::error(Loc::UNKNOWN, format!("the axis `{axis}` says whether `{name}` runs"))),
        }
    }

    /// Takes an optional pass out of every strategy.
    pub fn disable(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.change_optional(name, Pass::on_request)
    }

    fn change_optional(&mut self, name: &str, change: fn(Pass) -> Pass) -> Result<(), Diagnostic> {
        if self.find_pass(name)?.is_required {
            return Err(Diagnostic::error(Loc::UNKNOWN, format!("`{name}` is required, and always runs")));
        }
        self.passes.iter_mut().filter(|pass| pass.name == name).for_each(|pass| *pass = change(*pass));
        Ok(())
    }

    /// Adds a value to an axis. On a built-in axis it must [extend](Choice::get_base) a built-in value. Panics if there
    /// is no such axis.
    #[track_caller]
    pub fn add_choice(&mut self, axis: &str, choice: Choice) {
        self.axes.iter_mut().find(|known| known.name == axis).expect("there is such an axis").choices.push(choice);
    }
}

#[track_caller]
fn expect_pass<T>(found: Option<T>, name: &str) -> T {
    let Some(found) = found else { panic!("the toolkit has no pass `{name}`") };
    found
}

const _: () = {
    const fn assert_thread_safe<T: Send + Sync>() {}
    assert_thread_safe::<Toolkit>();
};
