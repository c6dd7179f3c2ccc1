//! What running an op may do, with its regions and everything that it calls, and whether it may run speculatively.

use crate::dataflow::{Lattice, Solution, solve};
use crate::parallel::map_funcs;
use crate::{CallGraph, CountedLoop, DefUse, ModuleAnalysis};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Control, Effects, Func, Locals, Module, Op, Pattern, Role, Symbol, Traits};

/// The ways in which some ops may crash.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Traps {
    #[default]
    Never,
    /// Only with this message.
    Only(Pattern),
    Various,
}

/// The effects of some ops together.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EffectSummary {
    pub effects: Effects,
    pub traps: Traps,
    /// Whether they divide by a number that only an earlier crash may show to be nonzero.
    pub has_unchecked_division: bool,
}

impl Lattice for EffectSummary {
    fn join(&mut self, other: Self) -> bool {
        let joined = Self {
            effects: self.effects | other.effects,
            has_unchecked_division: self.has_unchecked_division || other.has_unchecked_division,
            traps: match (&self.traps, other.traps) {
                (traps, Traps::Never) => traps.clone(),
                (Traps::Never, traps) => traps,
                (own, traps) if *own == traps => traps,
                _ => Traps::Various,
            },
        };
        std::mem::replace(self, joined) != *self
    }
}

impl EffectSummary {
    /// The effects that can be seen in what the program outputs.
    fn observable_effects(&self) -> Effects {
        self.effects - Effects::ALLOCATES - Effects::REFCOUNTS
    }

    /// Whether the ops do nothing that can be seen but compute their results.
    pub fn is_unobservable(&self) -> bool {
        self.observable_effects().is_empty()
    }

    /// Whether the ops may do nothing else that can be seen but crash with one fixed message.
    pub fn at_most_traps(&self) -> bool {
        Effects::MAY_TRAP.contains(self.observable_effects()) && self.traps != Traps::Various
    }

    /// Whether the program does the same however the two sequences of ops are interleaved.
    pub fn commutes_with(&self, other: &Self) -> bool {
        let can_pass = |moved: &Self| moved.is_unobservable() && !moved.has_unchecked_division;
        let trap_alike = self.at_most_traps() && other.at_most_traps() && self.traps == other.traps;
        let has_division = self.has_unchecked_division || other.has_unchecked_division;
        can_pass(self) || can_pass(other) || (trap_alike && (self.traps == Traps::Never || !has_division))
    }
}

/// The effect summary of each function of a module.
pub struct EffectAnalysis {
    summaries: Solution<Symbol, EffectSummary>,
    /// Whether any op in the module may return poison.
    pub has_poison: bool,
}

/// What one function does without its callees.
#[derive(Default)]
struct OwnEffects {
    summary: EffectSummary,
    callees: Vec<Symbol>,
    has_poison: bool,
}

impl ModuleAnalysis for EffectAnalysis {
    fn compute(module: &Module) -> Self {
        let summarize_func = |func: &Func| {
            let (defs, mut own) = (DefUse::new(&func.body), OwnEffects::default());
            func.body.walk(&mut |op| {
                own.has_poison |= may_return_poison(op, &func.locals, &defs);
                match op.def.role {
                    Role::Call => own.callees.push(op.symbol()),
                    _ => drop(own.summary.join(summarize_own(module, &func.locals, &defs, op))),
                }
            });
            (func.name, own)
        };
        let (calls, mut local) = (CallGraph::new(module), FxHashMap::from_iter(map_funcs(module, summarize_func)));
        let components = calls.components();
        for name in components.iter().filter(|it| it.len() > 1 || calls.refers_to_itself(it[0])).flatten() {
            local.entry(*name).or_default().summary.effects |= Effects::MAY_DIVERGE;
        }
        let has_poison = local.values().any(|own| own.has_poison);
        let summaries = solve(components.into_iter().flatten(), |name, facts| {
            let (mut summary, callees) = (local[&name].summary.clone(), &local[&name].callees);
            callees.iter().for_each(|&callee| _ = summary.join(EffectSummary::clone(facts.get(callee))));
            summary
        });
        Self { summaries, has_poison }
    }
}

impl EffectAnalysis {
    pub fn of_func(&self, name: Symbol) -> &EffectSummary {
        self.summaries.get(name)
    }

    /// The queries on the ops of the function that has these values and definitions.
    pub fn within<'a>(&'a self, module: &'a Module, locals: &'a Locals, defs: &'a DefUse) -> FuncEffects<'a> {
        FuncEffects { analysis: self, module, locals, defs }
    }
}

#[derive(Clone, Copy)]
pub struct FuncEffects<'a> {
    analysis: &'a EffectAnalysis,
    module: &'a Module,
    locals: &'a Locals,
    defs: &'a DefUse,
}

impl FuncEffects<'_> {
    /// The effects of `op` and what it calls, but not of its regions.
    pub fn of_op(&self, op: &Op) -> EffectSummary {
        match op.def.role {
            Role::Call => self.analysis.of_func(op.symbol()).clone(),
            _ => summarize_own(self.module, self.locals, self.defs, op),
        }
    }

    /// The effects of the ops, at any depth. A jump has none, so the caller has to ask where those go.
    pub fn summarize<'o>(&self, ops: impl IntoIterator<Item = &'o Op>) -> EffectSummary {
        let mut summary = EffectSummary::default();
        for op in ops {
            summary.join(self.of_op(op));
            op.walk_nested(&mut |inner| _ = summary.join(self.of_op(inner)));
        }
        summary
    }

    /// The first op, at any depth, that may not run on another thread or in an uncounted region.
    ///
    /// Without one, the ops allocate, write and free nothing. Their own reference-count ops then cancel out, and can
    /// be removed.
    pub fn find_side_effect<'o>(&self, ops: impl IntoIterator<Item = &'o Op>) -> Option<&'o Op> {
        let is_read_only = |op: &Op| (Effects::MAY_TRAP | Effects::MAY_DIVERGE).contains(self.of_op(op).effects);
        ops.into_iter().find_map(|op| match op.is_refcount_op() || is_read_only(op) {
            true => op.regions.iter().find_map(|region| self.find_side_effect(&region.ops[..])),
            false => Some(op),
        })
    }
}

fn summarize_own(module: &Module, locals: &Locals, defs: &DefUse, op: &Op) -> EffectSummary {
    let mut effects = op.def.refine_effects.map_or(op.def.effects, |refine| refine(module, locals, op));
    let values = || op.operands.iter().chain(&op.results);
    if effects.contains(Effects::ALLOCATES) && values().all(|&value| module.is_trivial(locals.ty(value))) {
        effects -= Effects::ALLOCATES;
    }
    if op.def.control == Control::Loop && CountedLoop::new(op, defs).is_some() {
        effects -= Effects::MAY_DIVERGE;
    }
    let message = || defs.get(op.operands[0]).filter(|message| message.is(&flow::LITERAL));
    let traps = match op.def.trap {
        _ if !effects.may_trap() => Traps::Never,
        Some(trap) => Traps::Only(Pattern::Str(trap.message().into())),
        None if op.is(&flow::CRASH)
            && let Some(message) = message() =>
        {
            Traps::Only(message.literal().clone())
        }
        None => Traps::Various,
    };
    // The preconditions of projections and `proved` ops follow from dominating ops, which move with them.
    let may_trap = op.has(Traits::PARTIAL) && op.has(Traits::ELEMENTWISE) && !has_safe_constant(op, locals, defs);
    EffectSummary { effects, traps, has_unchecked_division: may_trap }
}

/// Whether the op's second operand is a constant that makes it defined for every first operand.
fn has_safe_constant(op: &Op, locals: &Locals, defs: &DefUse) -> bool {
    let constant = op.operands.get(1).and_then(|&operand| defs.constant(operand));
    constant.is_some_and(|bits| (op.def.is_total_for)(locals.ty(op.operands[0]), bits))
}

pub fn may_return_poison(op: &Op, locals: &Locals, defs: &DefUse) -> bool {
    let excludes_values = |flags: &[&str]| flags.iter().any(|flag| ["nnan", "ninf", "fast"].contains(flag));
    (op.has(Traits::MAY_RETURN_POISON) && !has_safe_constant(op, locals, defs))
        || matches!(op.attrs.last(), Some(Attr::FastMath(flags)) if excludes_values(flags))
}

/// Whether `op` may run wherever its operands are alive, needed or not, and its results then used in any way.
///
/// It is pure, returns only numbers, has no precondition that might fail, and never returns poison.
pub fn is_speculatable(op: &Op, locals: &Locals, defs: &DefUse) -> bool {
    is_speculatable_if_unused(op, locals, defs) && !may_return_poison(op, locals, defs)
}

/// Like [`is_speculatable`], but the results may be poison where the op was not going to run.
pub fn is_speculatable_if_unused(op: &Op, locals: &Locals, defs: &DefUse) -> bool {
    op.def.effects.is_pure()
        && (op.def.control, op.def.role) == (Control::Next, Role::Other)
        && (!op.has(Traits::PARTIAL) || has_safe_constant(op, locals, defs))
        && op.only_reads_operands()
        && op.results.iter().all(|&result| locals.ty(result).bit_width().is_some())
}
