//! Runs flattened code on an explicit stack, so that the program's recursion uses none of the interpreter's.

use super::code::{Action, Body, Code, Edge, compile};
use super::context::{Mode, Sink};
use super::patterns::Quoter;
use super::{EvalContext, Heap, Iteration, Outcome, RuntimeValue, Stop, Written, measure_peak_heap_size};
use crate::{Diagnostic, Loc, Module, Pattern, Stage, Symbol, Traits, Type};
use std::rc::Rc;
use terrace_runtime::HeapObserver;

/// The most slots that the frames may have together: about 3 GB.
const MAX_STACK_SLOTS: usize = 1 << 27;

/// A call that has not returned.
struct Frame<'m> {
    code: Rc<Code<'m>>,
    /// The instruction that is running.
    at: usize,
    /// The index of the frame's first slot.
    base: usize,
    /// The calling context, if events are attributed.
    context: usize,
}

#[derive(Clone)]
enum Global {
    Unset,
    Running,
    Set(RuntimeValue),
}

/// Why a frame has stopped running. What it hands over is in [`Interpreter::passed`].
enum Transfer {
    Call(usize),
    TailCall(usize),
    Return,
}

/// The state in which the last parallel loop began, to which its shuffled run can be undone.
#[derive(Default)]
struct Checkpoint {
    frame_count: usize,
    iteration_count: usize,
    /// The instruction that begins the loop, and the slots of its frame.
    at: usize,
    slots: Vec<RuntimeValue>,
}

pub struct Interpreter<'m> {
    checkpoint: Checkpoint,
    module: &'m Module,
    heap: Heap<'m>,
    sink: Sink<'m>,
    bodies: Vec<Body<'m>>,
    compiled: Vec<Option<Rc<Code<'m>>>>,
    /// Indexed like the module's functions.
    globals: Vec<Global>,
    frames: Vec<Frame<'m>>,
    peak_stack_depth: usize,
    /// Those not in use hold no references.
    slots: Vec<RuntimeValue>,
    iterations: Vec<Iteration>,
    /// Values on their way to a call, a caller or a jump's target.
    passed: Vec<RuntimeValue>,
}

impl<'m> Interpreter<'m> {
    /// An interpreter with endless fuel that [keeps](Self::take_output) the program's output.
    pub fn new(module: &'m Module) -> Self {
        let bodies = module.funcs.values().map(|func| Body { func, block: &func.body, captures: Vec::new() }).collect();
        let (compiled, frames, slots, iterations, passed) = Default::default();
        let heap = Heap::new(module.stage == Stage::Rc);
        let sink = Sink { stream: None, kept: Vec::new(), expect_failed: false };
        let globals = vec![Global::Unset; module.funcs.len()];
        let (checkpoint, peak_stack_depth) = Default::default();
        Self {
            checkpoint,
            module,
            heap,
            sink,
            bodies,
            compiled,
            globals,
            frames,
            peak_stack_depth,
            slots,
            iterations,
            passed,
        }
    }

    /// Stops after about this many ops and items copied.
    pub fn with_fuel(mut self, fuel: u64) -> Self {
        self.set_fuel(fuel);
        self
    }

    pub fn set_fuel(&mut self, fuel: u64) {
        self.heap.fuel = fuel;
    }

    /// The fuel that is left.
    pub fn fuel(&self) -> u64 {
        self.heap.fuel
    }

    /// The most calls that have been in progress at once. A tail call replaces its caller.
    pub fn get_peak_stack_depth(&self) -> usize {
        self.peak_stack_depth
    }

    /// Hands each piece of output to `stream` as it is written.
    pub fn with_output(mut self, stream: impl FnMut(Written) -> std::io::Result<()> + 'm) -> Self {
        self.sink.stream = Some(Box::new(stream));
        self
    }

    /// Sets the bytes that a list takes for each item of a type, so that sizes equal those of native code.
    pub fn with_strides(mut self, stride: impl Fn(Type) -> usize + 'm) -> Self {
        self.heap.stride = Box::new(stride);
        self
    }

    pub fn heap(&mut self) -> &mut Heap<'m> {
        &mut self.heap
    }

    /// What the program has written since this was last called.
    pub fn take_output(&mut self) -> Vec<Written> {
        std::mem::take(&mut self.sink.kept)
    }

    /// After a stop: where each call that was in progress had got to, innermost first. Tail calls leave no trace.
    pub fn trace(&self) -> impl Iterator<Item = Loc> {
        self.frames.iter().rev().map(|frame| frame.code.instructions[frame.at].op.loc)
    }

    /// Runs the whole program and returns its exit status. What is then live on the heap has [leaked](Heap::leak).
    pub fn run(&mut self, arguments: &[impl AsRef<str>]) -> Outcome<i32> {
        let module = self.module;
        let main = &module.funcs[self.find(Module::ENTRY.into())?];
        let takes_arguments = main.param_types() == [Type::list(Type::STR)];
        if main.is_global
            || !(takes_arguments || main.params().is_empty())
            || ![Type::UNIT, Type::I32].contains(&main.result)
        {
            let message = "@main must take nothing or a list<str>, and return {} or an i32";
            return Err(Box::new(Stop::Invalid(Diagnostic::error(main.loc, message))));
        }
        let arguments =
            arguments.iter().map(|text| self.heap.new_str(text.as_ref().as_bytes()).map(RuntimeValue::from));
        let arguments = arguments.collect::<Outcome<_>>()?;
        let arguments = RuntimeValue::from(self.heap.new_list(Type::STR, arguments)?);
        for global in module.funcs.values().filter(|func| func.is_global) {
            self.call(global.name, Vec::new())?;
        }
        let (mut passed, mut left) = (Vec::new(), Vec::new());
        passed.extend(takes_arguments.then(|| arguments.clone()));
        if main.params().iter().all(|&param| main.locals.is_borrowed(param)) {
            left.push(arguments);
        } else {
            drop(arguments);
        }
        let status = self.call(main.name, passed)?.bits().unwrap_or(0) as i32;
        self.heap.site = 0;
        left.extend(self.globals.iter_mut().filter_map(|global| match std::mem::replace(global, Global::Unset) {
            Global::Set(value) => Some(value),
            _ => None,
        }));
        left.into_iter().try_for_each(|runtime_value| self.heap.release(runtime_value))?;
        Ok(if self.sink.expect_failed { 1 } else { status })
    }

    /// The result of a function, or the value of a global. Globals are computed once, when first needed.
    pub fn call(&mut self, name: Symbol, arguments: Vec<RuntimeValue>) -> Outcome<RuntimeValue> {
        let index = self.find(name)?;
        if arguments.len() != self.module.funcs[index].params().len() {
            return Err(self.heap.invalid(format!("@{name} is called with the wrong number of arguments")));
        }
        if let Global::Set(value) = &self.globals[index] {
            return Ok(value.clone());
        }
        if !self.frames.is_empty() {
            self.forget_stopped_call();
        }
        self.passed = arguments;
        self.enter(index, 0, 0)?;
        while let Some(frame) = self.frames.last() {
            let (code, base, mut at) = (frame.code.clone(), frame.base, frame.at);
            let context = frame.context;
            self.heap.attribute(|attribution, _| attribution.restore_context(context));
            let transfer = self.run_frame(&code, base, &mut at);
            self.frames.last_mut().expect("a frame is running").at = at;
            if transfer.as_ref().is_err_and(|stop| self.heap.undo_shuffled_run(stop)) {
                self.restore_checkpoint();
                continue;
            }
            match transfer? {
                Transfer::TailCall(callee) if !code.is_global => {
                    self.frames.pop();
                    self.enter(callee, base, self.find_callee_context(&code))?;
                }
                Transfer::Call(callee) | Transfer::TailCall(callee) => {
                    self.enter(callee, base + code.instructions[at].height as usize, self.find_callee_context(&code))?;
                }
                Transfer::Return => self.return_to_caller(),
            }
        }
        match self.passed.pop().unwrap_or_default() {
            RuntimeValue::Undefined(loc) => Err(Box::new(Stop::Undefined(loc))),
            result => Ok(result),
        }
    }

    /// A value of type `ty` as the attribute of an `hl.literal`. There is none if it holds a function, is deeply nested,
    /// or has more than `max_size` nodes and string bytes.
    pub fn literal(&self, runtime_value: &RuntimeValue, ty: Type, max_size: usize) -> Option<Pattern> {
        Quoter { module: self.module, heap: &self.heap, budget: max_size }.quote(runtime_value, ty, 0)
    }

    fn find(&self, name: Symbol) -> Outcome<usize> {
        let missing = || Stop::Invalid(Diagnostic::error(Loc::UNKNOWN, format!("there is no function @{name}")));
        Ok(self.module.funcs.get_index_of(&name).ok_or_else(missing)?)
    }

    fn restore_checkpoint(&mut self) {
        let Checkpoint { frame_count, iteration_count, at, slots } = std::mem::take(&mut self.checkpoint);
        self.frames.truncate(frame_count);
        self.iterations.truncate(iteration_count);
        self.passed.clear();
        let frame = self.frames.last_mut().expect("a frame started the parallel loop");
        frame.at = at;
        let mut saved = slots.into_iter();
        self.slots[frame.base..].fill_with(|| saved.next().unwrap_or_default());
    }

    fn forget_stopped_call(&mut self) {
        self.heap.in_place = Default::default();
        self.heap.device.is_running = false;
        self.frames.clear();
        self.slots.clear();
        self.iterations.clear();
        self.globals.iter_mut().filter(|global| matches!(global, Global::Running)).for_each(|it| *it = Global::Unset);
    }

    /// The calling context of the call that the running op of `caller` makes.
    fn find_callee_context(&self, caller: &Code) -> usize {
        let context = self.heap.attribute(|attribution, site| {
            attribution.enter_call(site, self.module.funcs.get_index_of(&caller.func.name).unwrap_or_default());
            attribution.get_context()
        });
        context.unwrap_or_default()
    }

    /// Starts a call with the passed values as its arguments.
    fn enter(&mut self, body: usize, base: usize, context: usize) -> Outcome {
        self.compiled.resize(self.bodies.len(), None);
        let code = self.compiled[body]
            .get_or_insert_with(|| Rc::new(compile(self.module, &mut self.bodies, body, &mut self.heap)))
            .clone();
        let end = base + code.frame_size;
        if end + self.frames.len() > MAX_STACK_SLOTS {
            return Err(Box::new(Stop::StackOverflow));
        }
        if end > self.slots.len() {
            self.slots.try_reserve(end - self.slots.len()).map_err(|_| Stop::StackOverflow)?;
            self.slots.resize(end, RuntimeValue::Gone);
        }
        self.slots[base..].iter_mut().zip(self.passed.drain(..)).for_each(|(slot, argument)| *slot = argument);
        if code.is_global {
            self.globals[body] = Global::Running;
        }
        self.frames.push(Frame { code, at: 0, base, context });
        self.peak_stack_depth = self.peak_stack_depth.max(self.frames.len());
        Ok(())
    }

    /// Hands the passed value to the caller.
    fn return_to_caller(&mut self) {
        while let Some(Frame { code, .. }) = self.frames.pop() {
            if code.is_global {
                let index = self.module.funcs.get_index_of(&code.func.name).expect("a global is in its module");
                self.globals[index] = Global::Set(self.passed[0].clone());
            }
            let Some(caller) = self.frames.last_mut() else { return };
            // A global keeps its frame through a tail call, and returns when that does.
            if let Some(edge) = caller.code.instructions[caller.at].edges.first() {
                caller.at = follow_edge(edge, &mut self.passed, &mut self.slots[caller.base..]);
                return;
            }
        }
    }

    /// Runs one frame from the instruction `at` until it calls or returns.
    fn run_frame(&mut self, code: &Code<'m>, base: usize, at: &mut usize) -> Outcome<Transfer> {
        let Self { module, heap, sink, passed, .. } = self;
        let frame = &mut self.slots[base..base + code.frame_size];
        loop {
            let instruction = &code.instructions[*at];
            let (op, operands, edges) = (instruction.op, &instruction.operands[..], &instruction.edges[..]);
            heap.site = instruction.site;
            heap.spend(1)?;
            let results = edges.first().map_or(&[][..], |edge| &edge.results);
            let mut context =
                EvalContext { module, func: code.func, op, heap, sink, frame, operands, results, mode: Mode::Direct };
            let mut pass_operands =
                |frame: &mut [RuntimeValue]| passed.extend(operands.iter().map(|it| it.fetch(frame)));
            let way = match &instruction.action {
                Action::Compute(compute) => context.run(*compute).map(|()| 0)?,
                Action::ComputeLanes(compute) => context.run_on_lanes(*compute).map(|()| 0)?,
                Action::ComputeOnVariants(compute, variants) => {
                    let variant = context.heap.variant(context.operand(0))?;
                    context.mode = if variants.contains(&variant) { Mode::Variant(variant) } else { Mode::Direct };
                    context.run(*compute).map(|()| 0)?
                }
                Action::Constant(_, known) if let Some(value) = known.get() => {
                    context.give(value.clone()).map(|()| 0)?
                }
                Action::Constant(compute, known) => {
                    // The nested measurement keeps static data out of the program's heap size.
                    measure_peak_heap_size(|| compute(&mut context)).0?;
                    known.get_or_init(|| frame[results[0] as usize].clone());
                    0
                }
                Action::Choose(choose) => choose(&mut context)?,
                Action::Try(test, region) => usize::from(!test(&mut context, *region)?),
                Action::BeginIteration(begin) => {
                    if op.has(Traits::PARALLEL_REGION) {
                        let (frame_count, iteration_count) = (self.frames.len(), self.iterations.len());
                        self.checkpoint =
                            Checkpoint { frame_count, iteration_count, at: *at, slots: context.frame.to_vec() };
                    }
                    self.iterations.push(begin(&mut context)?);
                    0
                }
                Action::Resume => {
                    pass_operands(frame);
                    let again = self.iterations.last_mut().expect("an iteration has begun")(heap, passed)?;
                    if !again {
                        self.iterations.pop();
                    }
                    usize::from(!again)
                }
                Action::Jump => {
                    pass_operands(frame);
                    0
                }
                Action::Closure(body) => {
                    let captures = context.take_rest(0);
                    context.give(RuntimeValue::inline(*body as u32, captures)).map(|()| 0)?
                }
                Action::Global(index) => match &self.globals[*index] {
                    Global::Set(value) => context.give(value.clone()).map(|()| 0)?,
                    Global::Unset => return Ok(Transfer::Call(*index)),
                    Global::Running => return Err(heap.invalid(format!("the value of @{} needs itself", op.symbol()))),
                },
                Action::Call(callee) => {
                    let callee = match callee {
                        Some(callee) => *callee,
                        None => {
                            let closure = context.take(0);
                            let body = heap.variant(&closure)?;
                            passed.extend(heap.load_fields(&closure, body)?.iter().flat_map(|it| it.iter().cloned()));
                            body as usize
                        }
                    };
                    let arguments = &operands[usize::from(matches!(instruction.action, Action::Call(None)))..];
                    passed.extend(arguments.iter().map(|argument| argument.fetch(frame)));
                    // An argument that is passed twice must not outlive its last use either.
                    match edges.first() {
                        Some(edge) => clear(frame, edge.dead.iter().copied()),
                        None => clear(frame, operands.iter().map(|operand| operand.slot)),
                    }
                    return Ok(if edges.is_empty() { Transfer::TailCall(callee) } else { Transfer::Call(callee) });
                }
                Action::Return => {
                    pass_operands(frame);
                    return Ok(Transfer::Return);
                }
            };
            let edge = edges.get(way).ok_or_else(|| heap.invalid(format!("control went past `{}`", op.def.name)))?;
            *at = follow_edge(edge, passed, frame);
        }
    }
}

/// Goes along an edge with the passed values, and returns the next instruction.
#[inline]
fn follow_edge(edge: &Edge, passed: &mut Vec<RuntimeValue>, frame: &mut [RuntimeValue]) -> usize {
    if !passed.is_empty() {
        edge.results
            .iter()
            .zip(passed.drain(..))
            .for_each(|(&slot, runtime_value)| frame[slot as usize] = runtime_value);
    }
    clear(frame, edge.dead.iter().copied());
    edge.to
}

#[inline]
fn clear(frame: &mut [RuntimeValue], slots: impl Iterator<Item = u32>) {
    slots.for_each(|slot| frame[slot as usize] = RuntimeValue::Gone);
}
