//! `ownership=fixpoint`: one borrow signature for each function, after Counting Immutable Beans (Ullrich and de Moura).
//!
//! Every parameter starts as borrowed. It becomes owned if it, or a value loaded from it, is updated, may be reused, or
//! is passed to an owned parameter; if it is itself stored or returned; or if a tail call passes it an owned value.
//! Guarantees that no tail call is lost. An argument lives until its callee returns, so peak memory may grow.

use super::borrows::{BorrowPolicy, ParamMode, find_fixed_signatures};
use super::reuse::MAX_CANDIDATES;
use crate::Context;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::dataflow::solve;
use terrace_analysis::{Layouts, Projections, tail_call};
use terrace_dialects::ops::rc;
use terrace_dialects::{Block, Control, Func, Module, Op, Ownership, Role, Symbol, Value};

pub struct FixpointBorrowing;

/// A function and the index of one of its parameters.
type Param = (Symbol, usize);

#[derive(Default)]
struct Constraints {
    owned: FxHashSet<Param>,
    /// Each key is owned if any parameter listed for it is.
    premises: FxHashMap<Param, Vec<Param>>,
}

impl BorrowPolicy for FixpointBorrowing {
    fn choose_modes(&self, module: &Module, cx: &Context) -> Vec<Vec<ParamMode>> {
        let (layouts, fixed_signatures) = (&cx.layouts(module), find_fixed_signatures(module));
        let (mut constraints, has_reuse) = (Constraints::default(), !cx.strategy.is("reuse", "off"));
        for func in module.funcs.values() {
            let (params, projections) = (func.params().iter().copied().zip(0..).collect(), Projections::new(func));
            let (constraints, globals) = (&mut constraints, FxHashSet::default());
            Collector { module, func, layouts, has_reuse, params, projections, globals, constraints }
                .visit_block(&func.body, Vec::new());
        }
        let list_params = |func: &Func| {
            (0..func.params().len()).map({
                let name = func.name;
                move |index| (name, index)
            })
        };
        let is_owned = solve(module.funcs.values().flat_map(list_params), |param @ (name, index): Param, facts| {
            let func = &module.funcs[&name];
            !func.locals.is_borrowed(func.params()[index])
                && (fixed_signatures.contains(&name)
                    || constraints.owned.contains(&param)
                    || constraints.premises.get(&param).into_iter().flatten().any(|&premise| *facts.get(premise)))
        });
        let get_mode = |param| if *is_owned.get(param) { ParamMode::Owned } else { ParamMode::Borrowed };
        module.funcs.values().map(|func| list_params(func).map(get_mode).collect()).collect()
    }
}

struct Collector<'a> {
    module: &'a Module,
    func: &'a Func,
    layouts: &'a Layouts,
    has_reuse: bool,
    params: FxHashMap<Value, usize>,
    projections: Projections<'a>,
    globals: FxHashSet<Value>,
    constraints: &'a mut Constraints,
}

impl Collector<'_> {
    fn find_root(&self, value: Value) -> Value {
        self.projections.ancestors(value).last().unwrap_or(value)
    }

    fn find_param(&self, value: Value) -> Option<Param> {
        self.params.get(&value).map(|&index| (self.func.name, index))
    }

    /// `loaded` has the size of each cell that enclosing blocks have loaded from a parameter, with that parameter.
    fn visit_block(&mut self, block: &Block, mut loaded: Vec<(Option<u32>, Param)>) {
        let tail_index = tail_call(block).map(|(index, _)| index);
        for (index, op) in block.ops.iter().enumerate() {
            let get_size = |cell| self.module.cell_size(self.func.ty(cell), op.variant());
            if op.is(&rc::LOAD) && self.has_reuse {
                let cell = op.operands[0];
                loaded.extend(self.find_param(self.find_root(cell)).map(|param| (get_size(cell), param)));
                loaded.drain(..loaded.len().saturating_sub(MAX_CANDIDATES));
            } else if op.is(&rc::ALLOC) {
                let reusable = loaded.iter().filter(|(size, _)| *size == get_size(op.result()));
                self.constraints.owned.extend(reusable.map(|&(_, param)| param));
            }
            self.globals.extend((op.def.role == Role::Global).then(|| op.result()));
            self.visit_operands(op, tail_index == Some(index));
            op.regions.iter().for_each(|region| self.visit_block(region, loaded.clone()));
        }
    }

    fn visit_operands(&mut self, op: &Op, is_tail_call: bool) {
        for (index, &operand) in op.operands.iter().enumerate() {
            if op.ownership(index) != Ownership::Consume || !self.layouts.is_refcounted(self.func.ty(operand)) {
                continue;
            }
            let root = self.find_root(operand);
            let source = self.find_param(root);
            let Constraints { owned, premises } = &mut *self.constraints;
            if op.def.role != Role::Call {
                let only_stores = op.def.role == Role::Construct || op.def.control == Control::Return;
                owned.extend(source.filter(|_| root == operand || !only_stores));
                continue;
            }
            let target = (op.symbol(), index);
            if let Some(source) = source {
                premises.entry(source).or_default().push(target);
                premises.entry(target).or_default().extend(is_tail_call.then_some(source));
            } else if is_tail_call && !self.globals.contains(&root) {
                owned.insert(target);
            }
        }
    }
}
