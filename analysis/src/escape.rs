//! Which borrowed lists may be retained, in `rc`.
//!
//! Passing a list as borrowed leaves no `rc.inc` in the caller, so only this analysis can tell whether the list is still
//! unique afterwards.

use crate::dataflow::{Solution, solve};
use crate::{ModuleAnalysis, transfers};
use indexmap::IndexMap;
use terrace_dialects::{Control, Effects, Func, Module, Op, Ownership, Role, Symbol, Traits, Value};

type Param = (Symbol, Value);

/// For each borrowed list parameter of a function or loop: whether its buffer may be retained.
pub struct EscapeAnalysis(Solution<Param, bool>);

/// What an op does with an operand.
enum Use {
    /// It takes no new reference.
    Access,
    Retain,
    /// It passes the operand to this borrowed parameter.
    Borrow(Param),
}

fn classify_use(module: &Module, op: &Op, operand_index: usize) -> Use {
    let is_known =
        op.has(Traits::EXACT_OWNERSHIP) || op.def.control != Control::Next || op.def.effects != Effects::UNKNOWN;
    // A result that is not borrowed could be the operand itself, with a reference that the op took.
    let may_alias = op.def.effects.contains(Effects::ALLOCATES) && !op.has(Traits::EXACT_OWNERSHIP);
    match op.ownership(operand_index) {
        _ if op.def.role == Role::Call => {
            let callee = &module.funcs[&op.symbol()];
            let param = callee.params()[operand_index];
            if callee.locals.is_borrowed(param) { Use::Borrow((callee.name, param)) } else { Use::Access }
        }
        Ownership::Consume => Use::Access,
        Ownership::Read if is_known && !may_alias => Use::Access,
        Ownership::Read | Ownership::Retain => Use::Retain,
    }
}

impl ModuleAnalysis for EscapeAnalysis {
    fn compute(module: &Module) -> Self {
        let mut uses = IndexMap::<Param, Vec<Use>>::new();
        for func in module.funcs.values() {
            let is_borrowed_list = |value| func.locals.is_borrowed(value) && func.ty(value).item().is_some();
            let mut add = |value, usage| uses.entry((func.name, value)).or_default().push(usage);
            func.body.walk(&mut |op| {
                let borrowed = op.operands.iter().enumerate().filter(|&(_, &operand)| is_borrowed_list(operand));
                borrowed.for_each(|(index, &operand)| add(operand, classify_use(module, op, index)));
            });
            let loop_params = transfers(func).into_iter().filter(|&(_, param)| is_borrowed_list(param));
            loop_params.for_each(|(value, param)| add(value, Use::Borrow((func.name, param))));
        }
        Self(solve(uses.keys().copied(), |param, facts| {
            uses[&param].iter().any(|usage| match *usage {
                Use::Access => false,
                Use::Retain => true,
                Use::Borrow(inner) => *facts.get(inner),
            })
        }))
    }
}

impl EscapeAnalysis {
    /// Whether a borrowed list parameter of `func` may be retained.
    pub fn is_retained(&self, func: &Func, param: Value) -> bool {
        *self.0.get((func.name, param))
    }

    /// Whether `op`, or anything that it calls, may take a new reference to the list that is its operand `operand_index`.
    pub fn may_retain(&self, module: &Module, op: &Op, operand_index: usize) -> bool {
        match classify_use(module, op, operand_index) {
            Use::Access => false,
            Use::Retain => true,
            Use::Borrow(param) => *self.0.get(param),
        }
    }
}
