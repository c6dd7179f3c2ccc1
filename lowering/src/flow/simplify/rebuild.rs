//! Copies a function op by op, simplifying as it goes. Inlining a call is copying the callee's ops.
//!
//! In the copy, constants come first, a branch that only one region leaves is followed by that
//! region's ops, and a `break` from the end of its block is a `yield`.

use super::Transforms;
use super::facts::{Fact, Facts};
use super::inline::Inliner;
use crate::Context;
use crate::edit::{self, break_to};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{
    Attr, Block, Builder, Control, Func, Label, Loc, Locals, Module, Op, Role, Symbol, Type, Value, Values,
};

/// Calls nested deeper than this in inlined code stay calls.
const MAX_INLINE_DEPTH: usize = 16;

pub(super) struct Rebuilder<'a, 'c> {
    pub module: &'a Module,
    pub b: Builder,
    pub facts: Facts,
    pub parts: Transforms,
    inliner: &'a Inliner,
    cx: &'a mut Context<'c>,
    constants: IndexMap<(u128, Type), Value, FxBuildHasher>,
    /// How many breaks lead to each new label.
    breaks: FxHashMap<Label, usize>,
    /// The function being rebuilt, then those being inlined.
    stack: Vec<Symbol>,
    size: usize,
    /// Whether inlined ops record their call sites, for `--counts`.
    is_instrumented: bool,
}

/// One function being copied from.
struct Frame<'a> {
    func: &'a Func,
    values: Vec<Option<Value>>,
    labels: FxHashMap<Label, Label>,
    /// Where an inlined function's `return` goes.
    returns_to: Option<Label>,
    /// Library code is shown at the call that inlined it, which is what its user wrote.
    shown_at: Option<Loc>,
}

impl<'a> Frame<'a> {
    fn new(func: &'a Func, arguments: &[Value]) -> Self {
        let values = vec![None; func.locals.count()];
        let mut frame = Self { func, values, labels: FxHashMap::default(), returns_to: None, shown_at: None };
        frame.bind(func.params(), arguments);
        frame
    }

    fn bind(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(old, &new)| self.values[old.index()] = Some(new));
    }
}

/// The values that a block or op yields, or `None` if control never gets past it.
type Outcome = Option<Values>;

pub(super) fn rebuild(module: &Module, func: &Func, inliner: &Inliner, parts: Transforms, cx: &mut Context) -> Func {
    let b = Builder::new(Locals::default(), func.loc);
    let (facts, constants, breaks) = Default::default();
    let is_instrumented = module.attributes.contains_key(crate::attributes::COUNTING);
    let mut r = Rebuilder {
        is_instrumented,
        module,
        b,
        facts,
        parts,
        inliner,
        cx,
        constants,
        breaks,
        stack: vec![func.name],
        size: 0,
    };
    let params = r.fresh(func.params(), func);
    r.b.begin();
    r.ops(&func.body, &mut Frame::new(func, &params));
    let mut body = r.b.end(params);
    let constants = r.constants.into_iter().map(|((bits, _), value)| {
        Op::new(&arith::CONSTANT, []).with(Attr::Number(bits)).with_results([value]).at(func.loc)
    });
    body.ops.splice(0..0, constants);
    Func { body, locals: r.b.locals, ..*func }
}

impl<'a> Rebuilder<'a, '_> {
    pub(super) fn constant(&mut self, bits: u128, ty: Type) -> Value {
        *self.constants.entry((bits, ty)).or_insert_with(|| {
            let value = self.b.locals.value(ty);
            constant_name(bits, ty).into_iter().for_each(|name| self.b.locals.set_name(value, name));
            self.facts.define(value, Fact::Number(bits));
            value
        })
    }

    pub(super) fn fresh(&mut self, originals: &[Value], source: &Func) -> Values {
        originals.iter().map(|&original| self.b.locals.value_like(&source.locals, original)).collect()
    }

    pub(super) fn push(&mut self, op: Op) {
        self.size += 1;
        if op.def.control == Control::Break {
            *self.breaks.entry(op.label()).or_default() += 1;
        }
        self.b.push(op);
    }

    /// Copies a block's ops into the open block, all but a final `yield`, whose operands it returns.
    fn ops(&mut self, block: &'a Block, frame: &mut Frame<'a>) -> Outcome {
        for original in &block.ops {
            let operands = original.operands.iter().map(|it| frame.values[it.index()].expect("the function is valid"));
            self.b.loc = match frame.shown_at {
                Some(call) if self.cx.sources.is_library(original.loc) => call,
                Some(call) if self.is_instrumented => original.loc.inline_at(call),
                _ => original.loc,
            };
            let mut op = Op::new(original.def, operands).at(self.b.loc);
            (op.attrs, op.dictionary) = (original.attrs.clone(), original.dictionary);
            let results = match original.def.control {
                Control::Yield => return Some(op.operands),
                control if control.is_terminator() => {
                    if let Some(label) = op.target() {
                        op.attrs[0] = Attr::Label(frame.labels[&label]);
                    }
                    let inlined_return = frame.returns_to.filter(|_| control == Control::Return);
                    self.push(if let Some(label) = inlined_return { break_to(label, op.operands) } else { op });
                    return None;
                }
                Control::Branch => self.branch(op, original, frame)?,
                Control::Block => {
                    let label = self.new_label(original, frame);
                    let results = self.fresh(&original.results, frame.func);
                    self.labelled(label, results, |r| r.ops(&original.regions[0], frame))?
                }
                _ if !original.regions.is_empty() => self.with_regions(op, original, frame)?,
                _ => self.call_or_plain(op, original, frame)?,
            };
            frame.bind(&original.results, &results);
        }
        None
    }

    fn new_label(&mut self, original: &Op, frame: &mut Frame) -> Label {
        let label = self.b.locals.label();
        frame.labels.insert(original.label(), label);
        label
    }

    /// Copies a region, all but a final `yield`.
    fn region(&mut self, region: &'a Block, frame: &mut Frame<'a>, given: Option<(Value, Fact)>) -> (Block, Outcome) {
        let (scope, params) = (self.facts.scope(), self.fresh(&region.params, frame.func));
        frame.bind(&region.params, &params);
        given.into_iter().for_each(|(value, fact)| self.facts.assume(value, fact));
        self.b.begin();
        let outcome = self.ops(region, frame);
        self.facts.leave(scope);
        (self.b.end(params), outcome)
    }

    fn never_completes(&mut self, op: Op) -> Outcome {
        self.size += 1;
        edit::push_last(&mut self.b, op);
        None
    }

    /// A loop, or an op whose regions this pass knows nothing about.
    fn with_regions(&mut self, mut op: Op, original: &'a Op, frame: &mut Frame<'a>) -> Outcome {
        if op.def.control == Control::Loop {
            op.attrs[0] = Attr::Label(self.new_label(original, frame));
        }
        for region in &original.regions {
            let (region, outcome) = self.region(region, frame, None);
            op.regions.push(yielding(region, outcome, op.loc));
        }
        if op.def.control == Control::Loop && !self.breaks.contains_key(&op.label()) {
            return self.never_completes(op);
        }
        let results = self.fresh(&original.results, frame.func);
        self.push(op.with_results(results.clone()));
        Some(results)
    }

    fn branch(&mut self, op: Op, original: &'a Op, frame: &mut Frame<'a>) -> Outcome {
        let subject = op.operands[0];
        let known = self.facts.get(subject).and_then(Fact::key).and_then(|key| edit::region_for(original, key));
        if let Some(index) = known
            .filter(|_| self.parts.cases)
            .or((original.is(&flow::SWITCH) && original.regions.len() == 1).then_some(0))
        {
            return self.ops(&original.regions[index], frame);
        }
        let is_number = self.b.ty(subject).is_int();
        let given = |index: usize| {
            let key = edit::key_of_region(original, index)?;
            Some((subject, if is_number { Fact::Number(key) } else { Fact::Variant(key as u32) }))
        };
        let first_inner_value = self.b.locals.count();
        let regions = original.regions.iter().enumerate();
        let mut regions: Vec<_> = regions.map(|(index, region)| self.region(region, frame, given(index))).collect();
        let completing: Vec<_> = (0..regions.len()).filter(|&index| regions[index].1.is_some()).collect();
        let loc = op.loc;
        let finish =
            |regions: Vec<(Block, Outcome)>| regions.into_iter().map(move |(it, outcome)| yielding(it, outcome, loc));
        match completing[..] {
            [] => self.never_completes(op.with_regions(finish(regions))),
            [only] => {
                let (region, outcome) = std::mem::replace(&mut regions[only], (Block::default(), Some(Values::new())));
                self.push(op.with_regions(finish(regions)));
                self.b.ops().extend(region.ops);
                given(only).into_iter().for_each(|(value, fact)| self.facts.assume(value, fact));
                outcome
            }
            _ => {
                // A result that is the same on every path, or is the condition over again, needs no result.
                let found = (0..original.results.len()).map(|at| {
                    let values: Vec<_> =
                        regions.iter().filter_map(|(_, outcome)| Some(outcome.as_ref()?[at])).collect();
                    let numbers: Vec<_> = values.iter().map(|&value| self.facts.number(value)).collect();
                    let is_outer = values[0].index() < first_inner_value || numbers[0].is_some();
                    let is_condition =
                        op.is(&flow::IF) && self.b.ty(values[0]) == Type::I1 && numbers == [Some(1), Some(0)];
                    is_condition
                        .then_some(subject)
                        .or((is_outer && values.iter().all(|it| *it == values[0])).then_some(values[0]))
                });
                let found: Vec<_> = found.collect();
                let results = self.fresh(&original.results, frame.func);
                self.push(op.with_regions(finish(regions)).with_results(results.clone()));
                Some(found.into_iter().zip(results).map(|(found, result)| found.unwrap_or(result)).collect())
            }
        }
    }

    /// A labelled block of what `fill` adds, or just those ops if nothing needs the label.
    fn labelled(&mut self, label: Label, results: Values, fill: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let (scope, loc) = (self.facts.scope(), self.b.loc);
        self.b.begin();
        let outcome = fill(self);
        let mut region = yielding(self.b.end([]), outcome, loc);
        let mut breaks = self.breaks.remove(&label).unwrap_or(0);
        if breaks > 0 {
            breaks -= self.yield_at_end(&mut region, label, &results);
        }
        if breaks > 0 {
            self.facts.leave(scope);
            let op = Op::new(&flow::BLOCK, []).with(Attr::Label(label)).with_regions([region]);
            self.push(op.with_results(results.clone()).at(loc));
            return Some(results);
        }
        let yielded = region.ops.pop_if(|end| end.def.control == Control::Yield);
        self.b.ops().extend(region.ops);
        yielded.map(|end| end.operands)
    }

    /// Turns each break to `label` that nothing in `block` follows into a yield, and counts them.
    fn yield_at_end(&mut self, block: &mut Block, label: Label, results: &[Value]) -> usize {
        let (count, operands) = match &mut block.ops[..] {
            [.., end] if end.def.control == Control::Break && end.label() == label => (1, end.operands.clone()),
            [.., last, end] if end.is(&flow::UNREACHABLE) && is_closed_branch(last) => {
                let count = last.regions.iter_mut().map(|region| self.yield_at_end(region, label, results)).sum();
                if count == 0 {
                    return 0;
                }
                last.results = results.iter().map(|&result| self.b.locals.duplicate(result)).collect();
                (count, last.results.clone())
            }
            _ => return 0,
        };
        let end = block.ops.len() - 1;
        block.ops[end] = Op::new(&flow::YIELD, operands).at(block.ops[end].loc);
        count
    }

    fn call_or_plain(&mut self, mut op: Op, original: &'a Op, frame: &mut Frame<'a>) -> Outcome {
        if op.is(&flow::APPLY)
            && self.parts.cases
            && let Some(Fact::Closure(callee, captures)) = self.facts.get(op.operands[0])
        {
            op = edit::call(*callee, captures.iter().chain(&op.operands[1..]).copied()).at(op.loc);
        }
        if matches!(op.def.role, Role::Call | Role::Global)
            && self.stack.len() < MAX_INLINE_DEPTH
            && !self.stack.contains(&op.symbol())
        {
            let gets_closure = op.operands.iter().any(|&it| matches!(self.facts.get(it), Some(Fact::Closure(..))));
            let (caller, callee) = (self.stack[0], &self.module.funcs[&op.symbol()]);
            if let Some(reason) = self.inliner.decide(self.cx, caller, self.size, callee, gets_closure) {
                self.cx.taken("inline", self.stack[0], op.loc, format_args!("@{} is inlined: {reason}", op.symbol()));
                let results = self.fresh(&original.results, frame.func);
                return self.inline(&op, results);
            }
        }
        Some(self.visit_regionless_op(op, original, frame.func))
    }

    fn inline(&mut self, call: &Op, results: Values) -> Outcome {
        let (callee, label) = (&self.module.funcs[&call.symbol()], self.b.locals.label());
        let mut frame =
            Frame { returns_to: Some(label), shown_at: Some(call.loc), ..Frame::new(callee, &call.operands) };
        self.stack.push(callee.name);
        let outcome = self.labelled(label, results, |r| r.ops(&callee.body, &mut frame));
        self.stack.pop();
        outcome
    }
}

/// Constants stand far from their uses, so the small ones are named for their values, as in MLIR.
fn constant_name(bits: u128, ty: Type) -> Option<String> {
    match ty.bit_width().filter(|_| ty.is_int() && bits < 100_000)? {
        1 => Some((bits == 1).to_string()),
        64 => Some(format!("c{bits}")),
        _ => Some(format!("c{bits}_{ty}")),
    }
}

fn yielding(mut region: Block, outcome: Outcome, loc: Loc) -> Block {
    region.ops.extend(outcome.map(|values| Op::new(&flow::YIELD, values).at(loc)));
    region
}

/// Whether `op` is a branch that none of its regions falls out of.
fn is_closed_branch(op: &Op) -> bool {
    op.def.control == Control::Branch
        && op.regions.iter().all(|region| region.terminator().def.control != Control::Yield)
}
