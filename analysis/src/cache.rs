//! Analyses that are computed when first asked for, and kept while they are valid.

use crate::{DefUse, Dominance, FlowGraph, Frequency, Liveness, Loops, Projections};
use rustc_hash::FxHashMap;
use std::any::{Any, TypeId};
use std::cell::OnceCell;
use std::rc::Rc;
use terrace_dialects::{Func, Module, Symbol};

/// Keeps each analysis until the function changes. It borrows the function, so a stale result does not compile:
///
/// ```compile_fail
/// fn pass(func: &mut terrace_dialects::Func) {
///     let analyses = terrace_analysis::Analyses::new(func);
///     func.body.ops.remove(0);
///     analyses.loops();
/// }
/// ```
pub struct Analyses<'f> {
    pub func: &'f Func,
    flow: OnceCell<FlowGraph<'f>>,
    dominance: OnceCell<Dominance>,
    post_dominance: OnceCell<Dominance>,
    liveness: OnceCell<Liveness>,
    loops: OnceCell<Loops>,
    frequency: OnceCell<Frequency>,
    projections: OnceCell<Projections<'f>>,
}

impl<'f> Analyses<'f> {
    pub fn new(func: &'f Func) -> Self {
        let (flow, dominance, post_dominance, liveness, loops, frequency, projections) = Default::default();
        Self { func, flow, dominance, post_dominance, liveness, loops, frequency, projections }
    }

    pub fn flow(&self) -> &FlowGraph<'f> {
        self.flow.get_or_init(|| FlowGraph::new(self.func))
    }

    pub fn dominance(&self) -> &Dominance {
        self.dominance.get_or_init(|| Dominance::new(&self.flow().graph, self.flow().entry))
    }

    pub fn post_dominance(&self) -> &Dominance {
        self.post_dominance.get_or_init(|| Dominance::post(&self.flow().graph))
    }

    /// The liveness of every value.
    pub fn liveness(&self) -> &Liveness {
        self.liveness.get_or_init(|| Liveness::new(self.flow(), |_| true))
    }

    pub fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(&self.flow().graph, self.flow().entry, self.dominance()))
    }

    pub fn frequency(&self) -> &Frequency {
        self.frequency.get_or_init(|| Frequency::new(self.flow(), self.loops()))
    }

    pub fn projections(&self) -> &Projections<'f> {
        self.projections.get_or_init(|| Projections::new(self.func))
    }
}

/// An analysis of a whole module, which an [`AnalysisCache`] can keep.
pub trait ModuleAnalysis: Any {
    fn compute(module: &Module) -> Self;
}

/// The results that passes share. The pass manager clears it after each pass that does not [keep it valid](Self::preserve).
#[derive(Default)]
pub struct AnalysisCache {
    of_module: FxHashMap<TypeId, Rc<dyn Any>>,
    def_uses: FxHashMap<Symbol, DefUse>,
    is_preserved: bool,
}

impl AnalysisCache {
    /// The analysis of `module`, computed if it is not cached.
    pub fn get<A: ModuleAnalysis>(&mut self, module: &Module) -> Rc<A> {
        let cached = self.of_module.entry(TypeId::of::<A>()).or_insert_with(|| Rc::new(A::compute(module)));
        cached.clone().downcast().expect("each analysis is stored under its own type")
    }

    /// Takes a function's definitions out of the cache, or computes them.
    pub fn take_def_use(&mut self, func: &Func) -> DefUse {
        self.def_uses.remove(&func.name).unwrap_or_else(|| DefUse::new(&func.body))
    }

    /// Returns the definitions of a function that has not changed since they were taken.
    pub fn restore_def_use(&mut self, name: Symbol, defs: DefUse) {
        self.def_uses.insert(name, defs);
    }

    /// Discards every result that depends on a function which has changed.
    pub fn invalidate(&mut self, name: Symbol) {
        self.of_module.clear();
        self.def_uses.remove(&name);
    }

    /// Declares that the running pass [invalidates](Self::invalidate) each function that it changes.
    pub fn preserve(&mut self) {
        self.is_preserved = true;
    }

    pub fn finish_pass(&mut self) {
        if !std::mem::take(&mut self.is_preserved) {
            *self = Self::default();
        }
    }
}
