//! Flattens the body of a function or lambda into instructions that jump, and assigns each value a slot in the frame.

use super::value::SiteId;
use super::{EvalContext, Heap, Iteration, Outcome, RuntimeValue, Semantics, last_use};
use crate::{Block, Control, Func, Label, Module, Op, Role, Traits, Value};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

pub(super) type Slot = u32;

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub slot: Slot,
    /// Whether it may refer to the heap.
    pub is_reference: bool,
    /// Whether nothing reads the slot after this, so that its value can be moved out.
    pub is_last_use: bool,
}

impl Operand {
    #[inline]
    pub fn fetch(self, frame: &mut [RuntimeValue]) -> RuntimeValue {
        let slot = &mut frame[self.slot as usize];
        if self.is_last_use { std::mem::take(slot) } else { slot.clone() }
    }
}

/// One way on from an instruction.
#[derive(Default)]
pub(super) struct Edge {
    pub to: usize,
    /// The slots that the instruction sets when it goes this way.
    pub results: Vec<Slot>,
    /// The results that may refer to the heap.
    pub references: Vec<Slot>,
    /// The slots whose references are dead after this edge.
    pub dead: Vec<Slot>,
}

pub(super) enum Action {
    Compute(fn(&mut EvalContext) -> Outcome),
    /// `Compute` for each lane of vectors.
    ComputeLanes(fn(&mut EvalContext) -> Outcome),
    /// `Compute` on a subject that may have any of these variants.
    ComputeOnVariants(fn(&mut EvalContext) -> Outcome, Vec<u32>),
    Constant(fn(&mut EvalContext) -> Outcome, OnceCell<RuntimeValue>),
    /// Takes the edge with the index returned.
    Choose(fn(&mut EvalContext) -> Outcome<usize>),
    /// Takes the first edge if this region is accepted, and otherwise the second.
    Try(fn(&mut EvalContext, usize) -> Outcome<bool>, usize),
    BeginIteration(fn(&mut EvalContext) -> Outcome<Iteration>),
    /// Resumes the innermost iteration. Takes the first edge into the region, or the second past the op.
    Resume,
    /// Moves the operands to the edge's results.
    Jump,
    Closure(usize),
    /// Calls a body or, without one, the first operand. A tail call has no edge.
    Call(Option<usize>),
    Global(usize),
    Return,
}

pub(super) struct Instruction<'m> {
    pub action: Action,
    pub op: &'m Op,
    pub site: SiteId,
    pub operands: Vec<Operand>,
    pub edges: Vec<Edge>,
    /// How many slots are in use. A callee's frame starts after them.
    pub height: Slot,
}

/// The first instruction moves nothing, and only releases the parameters that are never read.
pub(super) struct Code<'m> {
    pub func: &'m Func,
    pub instructions: Vec<Instruction<'m>>,
    pub frame_size: usize,
    /// Whether this computes a global, and is not just a lambda in one.
    pub is_global: bool,
}

/// A function, or a lambda, whose captures come before its parameters.
#[derive(Clone)]
pub(super) struct Body<'m> {
    pub func: &'m Func,
    pub block: &'m Block,
    pub captures: Vec<Value>,
}

/// Compiles `bodies[index]`, and adds its lambdas to `bodies`, which begins with the module's functions in order.
pub(super) fn compile<'m>(module: &'m Module, bodies: &mut Vec<Body<'m>>, index: usize, heap: &mut Heap) -> Code<'m> {
    let Body { func, block, captures } = bodies[index].clone();
    let (slots, labels, cases, marks, instructions) = Default::default();
    let mut compiler =
        Compiler { module, func, bodies, heap, slots, labels, cases, marks, instructions, height: 0, frame_size: 0 };
    let params = [&captures[..], &block.params].concat();
    compiler.define(&params);
    compiler.emit_then(Action::Choose(|_| Ok(0)), block.terminator(), &[], &params);
    compiler.block(block, None, None);
    let Compiler { mut instructions, marks, frame_size, .. } = compiler;
    for edge in instructions.iter_mut().flat_map(|instruction| &mut instruction.edges) {
        edge.to = marks[edge.to];
    }
    find_tail_calls(&mut instructions);
    last_use::mark(&mut instructions);
    Code { func, instructions, frame_size, is_global: func.is_global && index < module.funcs.len() }
}

/// Removes the edge of each call whose result is only handed on to a return.
fn find_tail_calls(instructions: &mut [Instruction]) {
    let returns = |mut index: usize| loop {
        let [edge] = &instructions[index].edges[..] else { return false };
        let next = &instructions[edge.to];
        let handed_on = matches!((&edge.results[..], &next.operands[..]), ([given], [used]) if *given == used.slot);
        match next.action {
            Action::Return if handed_on => return true,
            Action::Jump if handed_on && edge.to > index => index = edge.to,
            _ => return false,
        }
    };
    let calls = (0..instructions.len()).filter(|&index| matches!(instructions[index].action, Action::Call(_)));
    for index in calls.filter(|&index| returns(index)).collect::<Vec<_>>() {
        instructions[index].edges.clear();
    }
}

/// A jump target, before its instruction's index is known.
type Mark = usize;

struct Compiler<'c, 'm, 'h> {
    module: &'m Module,
    func: &'m Func,
    bodies: &'c mut Vec<Body<'m>>,
    heap: &'c mut Heap<'h>,
    slots: FxHashMap<Value, Slot>,
    /// Each enclosing block or loop, with its start and its end.
    labels: FxHashMap<Label, (&'m Op, Mark, Mark)>,
    /// The subject of each enclosing switch, with the keys of the case.
    cases: Vec<(Value, &'m [u128])>,
    marks: Vec<usize>,
    instructions: Vec<Instruction<'m>>,
    height: Slot,
    frame_size: usize,
}

impl<'m> Compiler<'_, 'm, '_> {
    fn define(&mut self, values: &[Value]) {
        for &value in values {
            self.slots.insert(value, self.height);
            self.height += 1;
        }
        self.frame_size = self.frame_size.max(self.height as usize);
    }

    fn mark(&mut self) -> Mark {
        self.marks.push(usize::MAX);
        self.marks.len() - 1
    }

    fn bind_mark(&mut self, mark: Mark) {
        self.marks[mark] = self.instructions.len();
    }

    fn is_reference(&self, value: Value) -> bool {
        value.index() >= self.func.locals.count() || self.func.ty(value).bit_width().is_none()
    }

    fn edge(&self, to: Mark, results: &[Value]) -> Edge {
        let references = results.iter().filter(|&&value| self.is_reference(value)).map(|value| self.slots[value]);
        let results = results.iter().map(|value| self.slots[value]).collect();
        Edge { to, results, references: references.collect(), dead: Vec::new() }
    }

    fn emit(&mut self, action: Action, op: &'m Op, operands: &[Value], edges: Vec<Edge>) {
        let operand = |&value: &Value| Operand {
            slot: self.slots[&value],
            is_reference: self.is_reference(value),
            is_last_use: false,
        };
        let operands = operands.iter().map(operand).collect();
        let site = self.heap.site_of(op.loc);
        self.instructions.push(Instruction { action, op, site, operands, edges, height: self.height });
    }

    /// Emits an instruction that goes on to the next.
    fn emit_then(&mut self, action: Action, op: &'m Op, operands: &[Value], results: &[Value]) {
        let next = self.mark();
        self.emit(action, op, operands, vec![self.edge(next, results)]);
        self.bind_mark(next);
    }

    fn jump(&mut self, op: &'m Op, to: Mark, results: &[Value]) {
        self.emit(Action::Jump, op, &op.operands[..results.len()], vec![self.edge(to, results)]);
    }

    /// `exit` is where a yield goes, with the values that it sets. `next_arm` is where a failed guard goes.
    fn block(&mut self, block: &'m Block, exit: Option<(Mark, &[Value])>, next_arm: Option<Mark>) {
        for op in &block.ops {
            self.define(&op.results);
            let height = self.height;
            match (op.def.control, op.def.semantics) {
                (Control::Branch, Semantics::Choose(choose)) => self.choice(op, choose),
                (Control::Branch, Semantics::Try(test)) => self.arms(op, test),
                (Control::Iterate, Semantics::Iterate(begin)) => self.iteration(op, begin),
                (Control::Next, Semantics::CallFunctions(argument_count, begin)) => {
                    self.emit_call_loop(op, argument_count, begin)
                }
                (Control::Block | Control::Loop, _) => self.labelled(op),
                (Control::Lambda, _) => {
                    let captures = op.regions[0].collect_free_values();
                    self.emit_then(Action::Closure(self.bodies.len()), op, &captures, &op.results);
                    self.bodies.push(Body { func: self.func, block: &op.regions[0], captures });
                }
                (Control::Guard, _) => {
                    let (passed, failed) = (self.mark(), next_arm.expect("a guard stands in an arm"));
                    let edges = vec![self.edge(failed, &[]), self.edge(passed, &[])];
                    self.emit(Action::Choose(|context| context.index(0)), op, &op.operands, edges);
                    self.bind_mark(passed);
                }
                (Control::Yield, _) => {
                    let (to, results) = exit.expect("a yield has an enclosing op");
                    self.jump(op, to, results);
                }
                (Control::Break, _) => {
                    let (target, _, end) = self.labels[&op.label()];
                    self.jump(op, end, &target.results);
                }
                (Control::Continue, _) => {
                    let (target, start, _) = self.labels[&op.label()];
                    self.jump(op, start, &target.regions[0].params);
                }
                (Control::Return, _) => self.emit(Action::Return, op, &op.operands, Vec::new()),
                (Control::NoReturn, _) => self.emit(self.action(op), op, &op.operands, Vec::new()),
                _ => self.emit_then(self.action(op), op, &op.operands, &op.results),
            }
            self.height = height;
        }
    }

    fn action(&self, op: &Op) -> Action {
        let callee = || self.module.funcs.get_index_of(&op.symbol()).expect("the verifier has found the function");
        match (op.def.semantics, op.def.role) {
            (Semantics::Compute(compute), _)
                if op.has(Traits::ELEMENTWISE) && self.func.ty(op.result()).lanes().is_some() =>
            {
                Action::ComputeLanes(compute)
            }
            (Semantics::Compute(compute), Role::Project | Role::Destructure)
                if let Some(variants) = self.find_merged_variants(op) =>
            {
                Action::ComputeOnVariants(compute, variants)
            }
            (Semantics::Compute(compute), _) => Action::Compute(compute),
            (Semantics::Constant(compute), _) => Action::Constant(compute, OnceCell::new()),
            (Semantics::Apply, _) => Action::Call(None),
            (_, Role::Call) => Action::Call(Some(callee())),
            (_, Role::Closure) => Action::Closure(callee()),
            (_, Role::Global) => Action::Global(callee()),
            _ => Action::Compute(|context| {
                Err(context.heap.invalid(format!(
                    "interpreting `{}` is not supported: it declares no semantics",
                    context.op.def.name
                )))
            }),
        }
    }

    /// The variants that `op` applies to, if it stands in a case that several variants of its subject share.
    fn find_merged_variants(&self, op: &Op) -> Option<Vec<u32>> {
        let (subject, ty) = (op.operands[0], self.func.ty(op.operands[0]));
        let (_, keys) = self.cases.iter().rfind(|(value, _)| *value == subject)?;
        let payload = self.module.field_types(ty, op.variant());
        let is_alike = |variant: &u32| {
            self.module.field_types(ty, *variant) == payload
                && self.module.cell_size(ty, *variant).is_some()
                && !self.module.is_small(ty, *variant)
        };
        let variants: Vec<_> = keys.iter().map(|&key| key as u32).filter(is_alike).collect();
        (variants.len() > 1 && variants.contains(&op.variant())).then_some(variants)
    }

    fn choice(&mut self, op: &'m Op, choose: fn(&mut EvalContext) -> Outcome<usize>) {
        let (end, height) = (self.mark(), self.height);
        let starts: Vec<_> = op.regions.iter().map(|_| self.mark()).collect();
        let edges = starts.iter().map(|&start| self.edge(start, &[])).collect();
        self.emit(Action::Choose(choose), op, &op.operands, edges);
        let case_count = self.cases.len();
        for (index, (region, start)) in op.regions.iter().zip(starts).enumerate() {
            self.bind_mark(start);
            self.define(&region.params);
            self.cases.extend(op.is(&crate::ops::flow::SWITCH).then(|| (op.operands[0], &op.cases()[index][..])));
            self.block(region, Some((end, &op.results)), None);
            self.cases.truncate(case_count);
            self.height = height;
        }
        self.bind_mark(end);
    }

    fn arms(&mut self, op: &'m Op, test: fn(&mut EvalContext, usize) -> Outcome<bool>) {
        let (end, height) = (self.mark(), self.height);
        for (index, arm) in op.regions.iter().enumerate() {
            let (start, next) = (self.mark(), self.mark());
            self.define(&arm.params);
            // A test that fails may have bound some parameters.
            let edges = vec![self.edge(start, &arm.params), self.edge(next, &arm.params)];
            self.emit(Action::Try(test, index), op, &op.operands, edges);
            self.bind_mark(start);
            self.block(arm, Some((end, &op.results)), Some(next));
            self.bind_mark(next);
            self.height = height;
        }
        self.emit(
            Action::Compute(|context| Err(context.heap.crash(terrace_runtime::Trap::NoMatch))),
            op,
            &[],
            Vec::new(),
        );
        self.bind_mark(end);
    }

    fn labelled(&mut self, op: &'m Op) {
        let (start, end, region) = (self.mark(), self.mark(), &op.regions[0]);
        self.labels.insert(op.label(), (op, start, end));
        self.define(&region.params);
        if !op.operands.is_empty() {
            self.jump(op, start, &region.params);
        }
        self.bind_mark(start);
        self.block(region, Some((end, &op.results)), None);
        self.bind_mark(end);
    }

    fn emit_call_loop(&mut self, op: &'m Op, argument_count: usize, begin: fn(&mut EvalContext) -> Outcome<Iteration>) {
        // These values are not the function's, and only name slots.
        let temporaries: Vec<_> =
            (self.func.locals.count()..).take(argument_count + 2).map(Value::from_index).collect();
        let ((returned, passed), start, end) = (temporaries.split_at(1), self.mark(), self.mark());
        self.emit_then(Action::BeginIteration(begin), op, &op.operands, &[]);
        self.define(&temporaries);
        let edges = |this: &Self| vec![this.edge(start, passed), this.edge(end, &op.results)];
        self.emit(Action::Resume, op, &[], edges(self));
        self.bind_mark(start);
        self.emit_then(Action::Call(None), op, passed, returned);
        self.emit(Action::Resume, op, returned, edges(self));
        self.bind_mark(end);
    }

    fn iteration(&mut self, op: &'m Op, begin: fn(&mut EvalContext) -> Outcome<Iteration>) {
        let (start, again, end, region) = (self.mark(), self.mark(), self.mark(), &op.regions[0]);
        self.emit_then(Action::BeginIteration(begin), op, &op.operands, &[]);
        self.define(&region.params);
        let edges = |this: &Self| vec![this.edge(start, &region.params), this.edge(end, &op.results)];
        self.emit(Action::Resume, op, &[], edges(self));
        self.bind_mark(start);
        let last = region.terminator();
        let yielded = if last.def.control == Control::Yield { &last.operands[..] } else { &[] };
        // The yield moves nothing: an edge cannot set a slot twice, and `yielded` may repeat a value.
        self.block(region, Some((again, &[])), None);
        self.bind_mark(again);
        self.emit(Action::Resume, op, yielded, edges(self));
        self.bind_mark(end);
    }
}
