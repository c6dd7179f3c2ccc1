//! Replaces a call by the result of an earlier one with equal arguments, so that a read and a write of one key probe a
//! table once. A small callee that would repeat such a call is inlined first.
//!
//! It is sound because the earlier call dominates the later and has returned, and the callee can do nothing else but
//! allocate, crash or diverge. Only results that hold no reference are shared, so no list stays alive longer.

use super::simplify::tidy_func;
use crate::edit::{Substitution, for_each_func, remove_unreachable_functions};
use crate::transforms::inline_call::inline_call;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{EffectAnalysis, ModuleAnalysis, UniquenessDemand};
use terrace_dialects::ops::flow;
use terrace_dialects::{
    Attr, Block, Builder, Control, Diagnostic, Effects, Func, Locals, Module, Op, OpDef, Role, Symbol, Type, Value,
};

pub const PASS: Pass =
    Pass::optional("share-calls", Level::Flow, "Reuses the result of an earlier call with equal arguments.", run);

/// The most ops that are searched for a repeated call from one call site, and so inlined there.
const MAX_SEARCHED_OPS: usize = 400;
/// The most ops that one function may grow by.
const MAX_GROWTH: usize = 4000;

/// Values with the same number are equal.
type Number = usize;
/// A pure op with its operands, and the type and index of one of its results.
type Expression = (&'static OpDef, Vec<Attr>, Vec<Number>, Type, usize);
type Call = (Symbol, Vec<Number>);

#[derive(Default)]
struct Numbering {
    expressions: FxHashMap<Expression, Number>,
    /// The variant and fields of each number that a constructor has.
    constructed: FxHashMap<Number, (u32, Vec<Number>)>,
    count: usize,
}

impl Numbering {
    fn get_numbers(&mut self, values: &[Value], numbers: &mut FxHashMap<Value, Number>) -> Vec<Number> {
        values.iter().map(|&value| *numbers.entry(value).or_insert_with(|| self.create_number())).collect()
    }

    fn create_number(&mut self) -> Number {
        self.count += 1;
        self.count
    }

    /// Numbers the results of `op` if they depend on its operands alone.
    fn number_results(&mut self, op: &Op, locals: &Locals, numbers: &mut FxHashMap<Value, Number>) {
        if op.def.control != Control::Next || !op.def.effects.is_repeatable() || !op.regions.is_empty() {
            return;
        }
        let operands = self.get_numbers(&op.operands, numbers);
        let known = operands.first().and_then(|first| self.constructed.get(first));
        if let Some((_, fields)) = known.filter(|known| op.def.role == Role::Project && known.0 == op.variant()) {
            return numbers.extend(op.projections().map(|(field, result)| (result, fields[field as usize])));
        }
        for (index, &result) in op.results.iter().enumerate() {
            let (key, fresh) =
                ((op.def, op.attrs.clone(), operands.clone(), locals.ty(result), index), self.create_number());
            let number = *self.expressions.entry(key).or_insert(fresh);
            numbers.insert(result, number);
            self.constructed
                .extend((op.def.role == Role::Construct).then(|| (number, (op.variant(), operands.clone()))));
        }
    }
}

struct Sharer<'a, 'c> {
    module: &'a Module,
    name: Symbol,
    /// The functions whose calls can be shared.
    shareable_funcs: &'a FxHashSet<Symbol>,
    numbering: Numbering,
    numbers: FxHashMap<Value, Number>,
    /// The result of each dominating call.
    available: indexmap::IndexMap<Call, Value, rustc_hash::FxBuildHasher>,
    is_changed: bool,
    substitution: Substitution,
    remaining_growth: usize,
    cx: &'a mut Context<'c>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let (effects, demand) = (EffectAnalysis::compute(module), UniquenessDemand::compute(module));
    let is_shareable = |func: &&Func| {
        let allowed = Effects::ALLOCATES | Effects::MAY_TRAP | Effects::MAY_DIVERGE;
        allowed.contains(effects.of_func(func.name).effects) && demand.get_contents(func.result).is_empty()
    };
    let shareable_funcs = &module.funcs.values().filter(is_shareable).map(|func| func.name).collect::<FxHashSet<_>>();
    let mut changed_funcs = Vec::new();
    for_each_func(module, |func, module| {
        if func.body.any(&mut |op| op.is(&flow::CALL) && shareable_funcs.contains(&op.symbol())) {
            let (numbering, numbers, available, is_changed, substitution) = Default::default();
            let (name, remaining_growth) = (func.name, MAX_GROWTH);
            let mut sharer = Sharer {
                module,
                name,
                shareable_funcs,
                numbering,
                numbers,
                available,
                is_changed,
                substitution,
                remaining_growth,
                cx,
            };
            let mut b = Builder::new(std::mem::take(&mut func.locals), func.loc);
            sharer.share_in_block(&mut b, &mut func.body);
            func.locals = b.locals;
            changed_funcs.extend(sharer.is_changed.then_some(name));
        }
    });
    changed_funcs.into_iter().for_each(|name| tidy_func(module, name, cx));
    remove_unreachable_functions(module);
    Ok(())
}

impl Sharer<'_, '_> {
    fn share_in_block(&mut self, b: &mut Builder, block: &mut Block) {
        let call_count = self.available.len();
        b.begin();
        std::mem::take(&mut block.ops).into_iter().for_each(|op| self.visit_op(b, op));
        block.ops = b.end([]).ops;
        self.available.truncate(call_count);
    }

    fn visit_op(&mut self, b: &mut Builder, mut op: Op) {
        op.operands.iter_mut().for_each(|operand| *operand = self.substitution.get(*operand));
        op.regions.iter_mut().for_each(|region| self.share_in_block(b, region));
        if !op.is(&flow::CALL) {
            self.numbering.number_results(&op, &b.locals, &mut self.numbers);
            return b.push(op);
        }
        let call = (op.symbol(), self.numbering.get_numbers(&op.operands, &mut self.numbers));
        if let Some(&earlier) = self.available.get(&call) {
            self.cx.taken(
                "share-call",
                self.name,
                op.loc,
                format_args!("an earlier call of @{} has equal arguments", call.0),
            );
            self.is_changed = true;
            return self.substitution.insert(op.result(), earlier);
        }
        if self.shareable_funcs.contains(&call.0) {
            self.available.insert(call, op.result());
        } else if !self.available.is_empty()
            && self.repeats_call(&call, &mut MAX_SEARCHED_OPS.min(self.remaining_growth), &mut vec![self.name])
        {
            let callee = &self.module.funcs[&call.0];
            self.remaining_growth -= callee.body.size();
            self.cx.taken(
                "inline",
                self.name,
                op.loc,
                format_args!("@{} is inlined: it repeats an earlier call", call.0),
            );
            b.loc = op.loc;
            let (call_loc, sources) = (op.loc, self.cx.sources);
            let relocate = |loc| if sources.is_library(loc) { call_loc } else { loc };
            let inlined = b.block([], |b| inline_call(b, op, callee, relocate));
            return inlined.ops.into_iter().for_each(|op| self.visit_op(b, op));
        }
        b.push(op);
    }

    /// Whether the callee, or a function that it calls, makes an available call. A recursive one is not searched.
    fn repeats_call(&mut self, (callee, arguments): &Call, budget: &mut usize, callers: &mut Vec<Symbol>) -> bool {
        let func = &self.module.funcs[callee];
        let mut op_count = 0;
        let is_rejected = callers.contains(callee)
            || func.find_inlining_barrier().is_some()
            || func.body.any(&mut |op| {
                op_count += 1;
                op_count > *budget || op.callee() == Some(*callee)
            });
        if is_rejected {
            return false;
        }
        *budget -= op_count;
        callers.push(*callee);
        let mut numbers = func.params().iter().copied().zip(arguments.iter().copied()).collect();
        let is_repeated = func.body.any(&mut |op| {
            if !op.is(&flow::CALL) {
                self.numbering.number_results(op, &func.locals, &mut numbers);
                return false;
            }
            let call = (op.symbol(), self.numbering.get_numbers(&op.operands, &mut numbers));
            self.available.contains_key(&call) || self.repeats_call(&call, budget, callers)
        });
        callers.pop();
        is_repeated
    }
}
