//! Explains the costs that remain in finished `rc`: each copy, allocation, shared argument and recursive call.
//!
//! A pass reports the optimisations that it made or missed. These are the costs that no pass considered.

use super::Note;
use super::sharing::{FunctionSharing, get_updated_kind};
use rustc_hash::FxHashMap;
use terrace_analysis::{CallGraph, FlowGraph, Layouts, tail_call};
use terrace_dialects::ops::{flow, list, rc};
use terrace_dialects::{Attr, Block, Control, Func, Loc, Module, Op, Pattern, Role, Symbol};
use terrace_lowering::{Remark, Strategy};
use terrace_runtime::abi::SMALL_STR_MAX;

pub fn explain(module: &Module, strategy: &Strategy) -> Vec<Note> {
    let components = CallGraph::new(module).components();
    let component_indices: FxHashMap<Symbol, usize> =
        (0..).zip(&components).flat_map(|(index, names)| names.iter().map(move |&name| (name, index))).collect();
    // Every style agrees on which types are reference-counted.
    let (layouts, mut notes) = (&Layouts::new(module, Default::default()), Vec::new());
    for func in module.funcs.values() {
        let flow = &FlowGraph::new(func);
        let sharing = FunctionSharing::new(func, flow, layouts);
        let mut explainer = Explainer { module, func, strategy, layouts, flow, sharing, notes: Vec::new() };
        explainer.explain_block(&func.body, &|callee| component_indices[&callee] == component_indices[&func.name]);
        notes.append(&mut explainer.notes);
    }
    notes
}

struct Explainer<'a> {
    module: &'a Module,
    func: &'a Func,
    strategy: &'a Strategy,
    layouts: &'a Layouts,
    flow: &'a FlowGraph<'a>,
    sharing: FunctionSharing<'a>,
    notes: Vec<Note>,
}

impl Explainer<'_> {
    fn add_note(&mut self, topic: &'static str, is_taken: bool, op: &Op, reason: String, related: Option<Loc>) {
        let remark =
            Remark { topic, is_taken, func: self.func.name, loc: op.loc, reason, site: std::panic::Location::caller() };
        self.notes.push(Note { remark, related });
    }

    fn add_missed(&mut self, topic: &'static str, op: &Op, reason: impl Into<String>) {
        self.add_note(topic, false, op, reason.into(), None);
    }

    fn explain_block(&mut self, block: &Block, is_recursive: &impl Fn(Symbol) -> bool) {
        let tail = tail_call(block);
        for (index, op) in block.ops.iter().enumerate() {
            op.regions.iter().for_each(|region| self.explain_block(region, is_recursive));
            if self.flow.only_crashes(self.flow.point(op).node) {
                continue;
            }
            if op.def.role == Role::Call {
                self.explain_arguments(op);
                if is_recursive(op.symbol()) {
                    let wrappers = tail.as_ref().filter(|(at, _)| *at == index).map(|(_, wrappers)| wrappers.len());
                    self.explain_recursion(op, wrappers);
                }
            } else if op.is(&flow::APPLY) && is_returned(op, block) {
                self.add_missed("tail-call", op, "it goes through a code pointer, so only LLVM can make it a jump");
            } else if let Some(kind) = get_updated_kind(self.func, op) {
                self.explain_update(op, kind);
            } else if op.is(&rc::OPEN) {
                let reason = "this released cell is kept for reuse; if it is shared, another is allocated";
                self.add_note("reuse", true, op, reason.into(), None);
            } else if op.is(&rc::ALLOC) && self.strategy.is("reuse", "off") {
                self.add_missed("reuse", op, "a cell is allocated, as `reuse=off` asks");
            } else if op.is(&list::WITH_CAPACITY) || (op.is(&list::OF) && !op.operands.is_empty()) {
                self.add_missed("allocation", op, "a new list needs a buffer");
            }
        }
    }

    fn explain_update(&mut self, op: &Op, kind: &str) {
        if self.sharing.get_definition(op.operands[0]).is_some_and(is_literal_without_buffer) {
            return;
        }
        match self.sharing.find_sharing(op.operands[0], op) {
            Some(sharing) => {
                let reason = format!("the {kind} is copied, because it {}", sharing.describe());
                self.add_note("copy", false, op, reason, sharing.get_next_use());
            }
            None => {
                let reason = format!("the {kind} is updated in place, unless something elsewhere shares it");
                self.add_note("copy", true, op, reason, None);
            }
        }
    }

    /// An owned argument that the caller still needs costs a retain, and is never unique in the callee.
    fn explain_arguments(&mut self, call: &Op) {
        let callee = &self.module.funcs[&call.symbol()];
        for (number, (&argument, &param)) in (1..).zip(call.operands.iter().zip(callee.params())) {
            let is_owned = self.layouts.is_refcounted(self.func.ty(argument)) && !callee.locals.is_borrowed(param);
            let Some(sharing) = is_owned.then(|| self.sharing.find_sharing(argument, call)).flatten() else { continue };
            let cause = match ["scope", "precise"].iter().any(|value| self.strategy.is("ownership", value)) {
                true => format!("`ownership={}` borrows nothing", self.strategy.get("ownership")),
                false => format!("@{} needs a reference of its own", callee.name),
            };
            let reason = format!("{cause}, so argument {number} is shared: it {}", sharing.describe());
            self.add_note("borrow", false, call, reason, sharing.get_next_use());
        }
    }

    /// `wrapper_count` is the number of constructors between the call and the `return`, if there is nothing else.
    fn explain_recursion(&mut self, call: &Op, wrapper_count: Option<usize>) {
        let reason = match (wrapper_count, self.strategy.get("tail")) {
            (None, _) => "there is work to do after it".into(),
            (Some(0), tail) if self.strategy.is("tail", "loops") => {
                format!("`tail={tail}` leaves a tail call of another function")
            }
            // The pass has given its own reason, or this is the entry to the helper that it made.
            (Some(count), _) if count == 0 || self.strategy.is("tail", "cons") => return,
            (Some(_), tail) => format!("its result goes into a constructor, which `tail={tail}` leaves"),
        };
        self.add_missed("tail-call", call, format!("this recursive call takes stack: {reason}"));
    }
}

/// Whether `op` is an empty list or an inline string. Appending to one copies no buffer.
fn is_literal_without_buffer(op: &Op) -> bool {
    match op.attrs.first() {
        Some(Attr::Literal(pattern)) if op.is(&flow::LITERAL) => match &**pattern {
            Pattern::Str(text) => text.len() <= SMALL_STR_MAX,
            Pattern::List(items, _) => items.is_empty(),
            _ => false,
        },
        _ => false,
    }
}

fn is_returned(op: &Op, block: &Block) -> bool {
    block.terminator().def.control == Control::Return && block.terminator().operands == op.results
}
