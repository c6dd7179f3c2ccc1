//! What is known about values at the point being rebuilt.

use rustc_hash::FxHashMap;
use std::sync::Arc;
use terrace_dialects::{Attr, Op, OpDef, Pattern, Symbol, Type, Value, Values};

#[derive(Clone, Debug)]
pub enum Fact {
    Number(u128),
    /// Known from a branch, which says nothing of the payload.
    Variant(u32),
    /// A variant, or a record, made of these values.
    Aggregate(u32, Values),
    /// A list of these values.
    Items(Values),
    Closure(Symbol, Values),
    Literal(Arc<Pattern>),
}

impl Fact {
    /// The case of a switch that the value selects.
    pub fn key(&self) -> Option<u128> {
        match self {
            Self::Number(bits) => Some(*bits),
            Self::Variant(variant) | Self::Aggregate(variant, _) => Some((*variant).into()),
            Self::Literal(literal) if let Pattern::Tag(variant, _) = **literal => Some(variant.into()),
            Self::Literal(_) | Self::Items(_) | Self::Closure(..) => None,
        }
    }
}

type Computation = (&'static OpDef, Values, Vec<Attr>, Type);

enum Undo {
    Assumption(Value),
    Computation(Computation),
}

#[derive(Default)]
pub struct Facts {
    /// What follows from a value's definition holds wherever the value is in scope. What follows from
    /// a branch, and what has been computed, holds only until the block ends.
    known: FxHashMap<Value, Fact>,
    computed: FxHashMap<Computation, Values>,
    undo: Vec<Undo>,
}

impl Facts {
    pub fn get(&self, value: Value) -> Option<&Fact> {
        self.known.get(&value)
    }

    pub fn number(&self, value: Value) -> Option<u128> {
        if let Some(Fact::Number(bits)) = self.get(value) { Some(*bits) } else { None }
    }

    pub fn define(&mut self, value: Value, fact: Fact) {
        self.known.insert(value, fact);
    }

    pub fn assume(&mut self, value: Value, fact: Fact) {
        if !self.known.contains_key(&value) {
            self.define(value, fact);
            self.undo.push(Undo::Assumption(value));
        }
    }

    /// The results of an earlier op like `op`, whose first result has type `ty`.
    pub fn computed(&self, op: &Op, ty: Type) -> Option<Values> {
        self.computed.get(&(op.def, op.operands.clone(), op.attrs.clone(), ty)).cloned()
    }

    pub fn record(&mut self, op: &Op, ty: Type) {
        let computation = (op.def, op.operands.clone(), op.attrs.clone(), ty);
        self.computed.insert(computation.clone(), op.results.clone());
        self.undo.push(Undo::Computation(computation));
    }

    pub fn scope(&self) -> usize {
        self.undo.len()
    }

    pub fn leave(&mut self, scope: usize) {
        for undo in self.undo.drain(scope..) {
            match undo {
                Undo::Assumption(value) => drop(self.known.remove(&value)),
                Undo::Computation(computation) => drop(self.computed.remove(&computation)),
            }
        }
    }
}
