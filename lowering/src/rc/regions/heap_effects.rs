//! What each function, with all that it calls, does to the heap.

use rustc_hash::FxHashSet;
use terrace_analysis::{CallGraph, FlowGraph, Layouts};
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Control, Func, Module, Op, Role, Symbol, Traits, Type, Value};
use terrace_runtime::abi::POOL_MAX_SIZE;

pub struct HeapEffects<'a> {
    layouts: &'a Layouts,
    allocating: FxHashSet<Symbol>,
    /// The functions that release anything, or handle anything but new cells of the pool's sizes.
    impure: FxHashSet<Symbol>,
}

impl<'a> HeapEffects<'a> {
    pub fn new(module: &Module, layouts: &'a Layouts) -> Self {
        let mut heap_effects = Self { layouts, allocating: Default::default(), impure: Default::default() };
        for group in CallGraph::new(module).components() {
            let funcs = || group.iter().map(|name| &module.funcs[name]);
            if funcs().any(|func| func.body.any(&mut |op| heap_effects.allocates(func, op))) {
                heap_effects.allocating.extend(&group);
            }
            if funcs().any(|func| heap_effects.has_non_allocation_effect(module, func)) {
                heap_effects.impure.extend(&group);
            }
        }
        heap_effects
    }

    fn is_refcounted(&self, func: &Func, values: &[Value]) -> bool {
        values.iter().any(|&value| self.layouts.is_refcounted(func.ty(value)))
    }

    pub fn allocates(&self, func: &Func, op: &Op) -> bool {
        match op.def.role {
            Role::Call => self.allocating.contains(&op.symbol()),
            _ if op.is(&flow::APPLY) => true,
            _ if op.def.role.returns_borrowed() || op.is_join() || op.is(&flow::LITERAL) => false,
            _ => !op.has(Traits::REPACKS) && self.is_refcounted(func, &op.results),
        }
    }

    fn has_non_allocation_effect(&self, module: &Module, func: &Func) -> bool {
        let flow = FlowGraph::new(func);
        let is_text = |&value: &Value| func.ty(value) == Type::STR || !self.layouts.is_refcounted(func.ty(value));
        let makes_message = |op: &Op| op.operands.iter().chain(&op.results).all(is_text) && !op.is(&flow::APPLY);
        func.body.any(&mut |op| match op.def.role {
            Role::Call => self.impure.contains(&op.symbol()),
            Role::Project => false,
            _ if flow.only_crashes(flow.point(op).node) && makes_message(op) => false,
            _ if op.is(&rc::ALLOC) => module.cell_size(func.ty(op.result()), op.variant()) > Some(POOL_MAX_SIZE as u32),
            _ if op.is(&flow::APPLY) || op.def.control == Control::Iterate => true,
            _ if op.def.control != Control::Next || op.is(&rc::INC) || op.has(Traits::REPACKS) => false,
            _ => self.is_refcounted(func, &op.operands) || self.is_refcounted(func, &op.results),
        })
    }

    /// Whether `op` is a call whose result holds every cell that the call allocates, and nothing else.
    pub fn is_allocation_only(&self, func: &Func, op: &Op) -> bool {
        op.def.role == Role::Call
            && self.allocating.contains(&op.symbol())
            && !self.impure.contains(&op.symbol())
            && !self.is_refcounted(func, &op.operands)
    }

    /// Whether `op` is a call that allocates nothing, and returns nothing of its arguments.
    pub fn is_read_only(&self, func: &Func, op: &Op) -> bool {
        op.def.role == Role::Call && !self.allocates(func, op) && !self.is_refcounted(func, &op.results)
    }
}
