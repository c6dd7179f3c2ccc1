//! Which lists and cells of an `rc` module certainly have no second reference.
//!
//! A value is unique if it was freshly made, has only been handed on since (through branches, loops, calls and returns),
//! and nothing on the way ever retains it. Order is ignored, and a value read out of another is not followed.

use crate::dataflow::{Lattice, Solution, solve};
use crate::transfers;
use indexmap::IndexMap;
use terrace_dialects::ops::list;
use terrace_dialects::{Control, Func, Module, Op, Ownership, Role, Symbol, Traits, Value};

/// Why a value may be shared.
#[derive(Clone, Copy)]
pub enum Sharing<'m> {
    /// This op takes another reference to it.
    Gained(&'m Op),
    /// It comes from this op, which promises nothing.
    Made(&'m Op),
    /// It is a parameter of this function, which borrows it or has callers that cannot be seen.
    Given(&'m Func),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fact {
    Shared(Symbol, Value),
    Gained(Symbol, Value),
    ResultShared(Symbol),
}

impl Lattice for Option<Sharing<'_>> {
    fn join(&mut self, other: Self) -> bool {
        let is_changed = self.is_none() && other.is_some();
        *self = self.or(other);
        is_changed
    }
}

pub struct Uniqueness<'m>(Solution<Fact, Option<Sharing<'m>>>);

impl<'m> Uniqueness<'m> {
    /// `roots` are the functions that can be called from outside the module.
    pub fn new(module: &'m Module, roots: &[Symbol]) -> Self {
        let mut rules = Rules::default();
        roots.iter().for_each(|root| rules.unknown_callers(&module.funcs[root]));
        module.funcs.values().for_each(|func| rules.func(module, func));
        Self(solve(rules.0.keys().copied(), |fact, facts| {
            let (reason, premises) = &rules.0[&fact];
            reason.or_else(|| premises.iter().find_map(|&premise| *facts.get(premise)))
        }))
    }

    /// Why a list, or a union that is kept in cells, may be shared. Without a reason it is unique.
    pub fn sharing(&self, func: Symbol, value: Value) -> Option<Sharing<'m>> {
        *self.0.get(Fact::Shared(func, value))
    }
}

/// For each fact: a direct reason for it, and the facts that each imply it.
#[derive(Default)]
struct Rules<'m>(IndexMap<Fact, (Option<Sharing<'m>>, Vec<Fact>), rustc_hash::FxBuildHasher>);

impl<'m> Rules<'m> {
    fn imply(&mut self, premise: Fact, conclusion: Fact) {
        self.0.entry(conclusion).or_default().1.push(premise);
        self.link_to_shared(conclusion);
    }

    fn assert(&mut self, fact: Fact, reason: Sharing<'m>) {
        self.0.entry(fact).or_default().0.get_or_insert(reason);
        self.link_to_shared(fact);
    }

    /// A value that is retained is shared.
    fn link_to_shared(&mut self, fact: Fact) {
        if let Fact::Gained(func, value) = fact {
            self.imply(fact, Fact::Shared(func, value));
        }
    }

    fn unknown_callers(&mut self, func: &'m Func) {
        func.params().iter().for_each(|&param| self.assert(Fact::Shared(func.name, param), Sharing::Given(func)));
    }

    /// A borrowed value stays with its owner, which is affected by whatever the borrower retains.
    fn pass(&mut self, (giver, from): (&Func, Value), (taker, to): (&'m Func, Value)) {
        if taker.locals.is_borrowed(to) {
            self.imply(Fact::Gained(taker.name, to), Fact::Gained(giver.name, from));
            self.assert(Fact::Shared(taker.name, to), Sharing::Given(taker));
        } else {
            self.imply(Fact::Shared(giver.name, from), Fact::Shared(taker.name, to));
        }
    }

    fn func(&mut self, module: &'m Module, func: &'m Func) {
        let shared = |value| Fact::Shared(func.name, value);
        transfers(func).into_iter().for_each(|(from, to)| self.pass((func, from), (func, to)));
        func.body.walk(&mut |op| {
            let gained = op.operands.iter().enumerate().filter(|(index, _)| op.ownership(*index) == Ownership::Retain);
            gained.for_each(|(_, &value)| self.assert(Fact::Gained(func.name, value), Sharing::Gained(op)));
            match (op.def.control, op.def.role) {
                (Control::Return, _) => self.imply(shared(op.operands[0]), Fact::ResultShared(func.name)),
                (Control::Next, Role::Call) => {
                    let callee = &module.funcs[&op.symbol()];
                    op.operands
                        .iter()
                        .zip(callee.params())
                        .for_each(|(&from, &to)| self.pass((func, from), (callee, to)));
                    self.imply(Fact::ResultShared(callee.name), shared(op.result()));
                }
                (Control::Next, Role::Closure) => self.unknown_callers(&module.funcs[&op.symbol()]),
                // A variant without a payload has no storage to share.
                (Control::Next, Role::Construct) if op.operands.is_empty() => {}
                (Control::Next, _) if op.is(&list::SLICE) => self.imply(shared(op.operands[0]), shared(op.result())),
                (Control::Next, _) if !op.has(Traits::FRESH_RESULT) => {
                    op.results.iter().for_each(|&result| self.assert(shared(result), Sharing::Made(op)));
                }
                _ => {}
            }
        });
    }
}
