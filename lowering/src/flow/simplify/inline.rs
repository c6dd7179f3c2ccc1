//! Decides which calls to inline.

use crate::Context;
use crate::policy::CallSite;
use rustc_hash::FxHashMap;
use terrace_dialects::annotations::INLINE;
use terrace_dialects::ops::list;
use terrace_dialects::{Func, Module, Op, Role, Symbol};

/// The weight up to which a callee is inlined: always; into a caller with room; when it is given a
/// known closure; and when nothing else refers to it.
const TINY: usize = 4;
const SMALL: usize = 24;
const HIGHER_ORDER: usize = 120;
const ONLY_CALLER: usize = 200;
/// A caller of this many ops has no room.
const FULL: usize = 4000;
/// No annotation or policy grows a caller past this many ops, which keeps chains of inlined calls from being exponential.
const MAX_FORCED_SIZE: usize = 50_000;

struct Candidate {
    weight: usize,
    references: usize,
}

/// The functions that are finished and do not call themselves.
#[derive(Default)]
pub struct Inliner(FxHashMap<Symbol, Candidate>);

impl Inliner {
    pub fn finish(&mut self, func: &Func, references: usize) {
        let mut weight = 0;
        let is_recursive = func.body.any(&mut |op| {
            weight += usize::from(!is_free(op));
            op.def.role == Role::Call && op.symbol() == func.name
        });
        if !is_recursive && (!func.is_global || is_constant_global(func)) {
            self.0.insert(func.name, Candidate { weight, references });
        }
    }

    /// [`finish`](Self::finish), for a function to inline into every caller that has room.
    pub fn finish_at_any_weight(&mut self, func: &Func) {
        self.finish(func, 1);
        self.0.entry(func.name).and_modify(|candidate| candidate.weight = candidate.weight.min(ONLY_CALLER));
    }

    /// Why to inline `callee` into `caller`, which has `size` ops so far, if it should be. Annotations override the policy.
    pub fn decide(
        &self,
        cx: &Context,
        caller: Symbol,
        size: usize,
        callee: &Func,
        has_closure_argument: bool,
    ) -> Option<&'static str> {
        let candidate = self.0.get(&callee.name).filter(|_| callee.find_inlining_barrier().is_none())?;
        let default_reason = self.reason(caller, size, callee.name, has_closure_argument);
        if size + candidate.weight > MAX_FORCED_SIZE {
            return default_reason;
        }
        if callee.dictionary.contains(&INLINE) {
            return Some("it is annotated `inline`");
        }
        cx.toolkit.inline_policy.decide(&CallSite {
            strategy: cx.strategy,
            caller,
            caller_size: size,
            callee,
            callee_weight: candidate.weight,
            reference_count: candidate.references,
            has_closure_argument,
            default_reason,
        })
    }

    /// The built-in heuristic.
    fn reason(&self, caller: Symbol, size: usize, callee: Symbol, gets_closure: bool) -> Option<&'static str> {
        let Candidate { weight, references } = *self.0.get(&callee)?;
        let has_room = size <= FULL;
        // The entry's last releases can be skipped, so it takes in the function that it only wraps.
        let is_real_entry = references == 1 && size <= SMALL && caller.as_str() == Module::ENTRY;
        let reasons = [
            (weight <= TINY, "it is tiny"),
            (has_room && weight <= SMALL, "it is small"),
            (has_room && weight <= HIGHER_ORDER && gets_closure, "it is given a known closure"),
            ((has_room && weight <= ONLY_CALLER && references == 1) || is_real_entry, "nothing else calls it"),
        ];
        reasons.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }
}

/// Whether `func` is tiny, or is an update of a list that can fail. In `list.set(index, item) ?? list`, only inlining shows
/// that the list is not needed after its update.
pub fn is_inlined_on_quick_path(func: &Func, module: &Module) -> bool {
    let mut weight = 0;
    func.body.walk(&mut |op| weight += usize::from(!is_free(op)));
    let is_update = |op: &Op| op.is(&list::SET) || op.is(&list::SWAP);
    weight <= TINY || (weight <= SMALL && module.variants(func.result).is_some() && func.body.any(&mut { is_update }))
}

/// Ops that rarely survive as instructions.
pub(super) fn is_free(op: &Op) -> bool {
    op.def.control.is_terminator() || op.def.role == Role::Project || is_constant(op)
}

fn is_constant(op: &Op) -> bool {
    op.def.effects.is_pure() && op.operands.is_empty() && op.regions.is_empty() && op.def.role != Role::Global
}

/// Whether a global is one op without operands, which is then as good as its name.
pub fn is_constant_global(func: &Func) -> bool {
    func.is_global && matches!(&func.body.ops[..], [only, _] if is_constant(only))
}
