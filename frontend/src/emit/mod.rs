//! Specialisation: checked Roc to monomorphic `hl`.
//!
//! Assumes a program with no errors. Starting from its entry, each function is emitted once for
//! each type that it is used at, so only what is reachable appears.
//!
//! A structural type in one function may be a nominal type in its caller. Specialising on the whole
//! function type removes nearly all such differences, and a value that still meets one is converted.

mod codec;
mod constant;
mod control;
mod convert;
mod derive;
mod entry;
mod expects;
mod exports;
mod expression;
mod inspect;
mod instance;
mod layout;
mod literal;
mod loops;
mod mono;
mod pattern;
mod platform;
mod primitive;
mod value;

pub use entry::Start;

use crate::check::{Checker, DefId, LocalId};
use crate::typed::{Assigned, Literal};
use instance::{Instance, InstanceId, InstanceKey};
use layout::Layouts;
use mono::{Mono, Monos};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::hl;
use terrace_dialects::{Attr, Block, Builder, Diagnostic, Func, Label, Loc, Locals, Module, Op, Symbol, Value};

/// Control does not reach this point: the open block already has its terminator.
#[derive(Debug)]
struct Diverged;

type Emitted<T = Typed> = Result<T, Diverged>;

/// A value with its Roc type.
#[derive(Clone, Copy)]
struct Typed {
    value: Value,
    ty: Mono,
}

/// A function or global that has been named, and whose body is emitted later.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Task {
    Instance(InstanceId),
    Equal(Mono),
    Hash(Mono),
    Inspect(Mono),
    Convert(Mono, Mono),
    /// A literal that its type's own method converts.
    Literal(Literal, Mono, Loc),
}

/// A loop whose body is being emitted.
#[derive(Clone)]
struct Loop {
    label: Label,
    vars: Assigned,
    /// The iteration state that `continue` passes on.
    next_state: Vec<Typed>,
}

struct Job {
    task: Task,
    name: Symbol,
    /// Where it was first needed.
    loc: Loc,
    requester: Option<InstanceId>,
}

pub struct Emitter<'c, 'a> {
    checker: &'c mut Checker<'a>,
    module: Module,
    monos: Monos,
    layouts: Layouts,
    instances: Vec<Instance>,
    instance_ids: FxHashMap<InstanceKey, InstanceId>,
    instance_counts: FxHashMap<DefId, usize>,
    /// Each task, with the instance that declares its local types.
    tasks: FxHashMap<(Task, Option<InstanceId>), Symbol>,
    names: Names,
    waiting: Vec<Job>,
    /// The definition of each global that has one.
    globals: FxHashMap<Symbol, DefId>,
    has_failed: bool,
    host: platform::HostState,
    omitted_expects: Option<expects::Guards>,
    /// The annotations that the function being emitted has asked for.
    annotations: terrace_dialects::Dictionary,

    b: Builder,
    /// The specialisation that the code being emitted belongs to or was made for.
    instance: Option<InstanceId>,
    /// The locals that the next function takes before its own parameters.
    captures: Vec<(LocalId, Mono)>,
    env: FxHashMap<LocalId, Typed>,
    /// The result type of the innermost function or lambda.
    result: Mono,
    loops: Vec<Loop>,
    /// Whether ops keep the location of the call whose callee is being expanded inline.
    is_expanding: bool,
}

/// Hands out distinct names.
#[derive(Default)]
struct Names {
    taken: FxHashSet<Symbol>,
    next: FxHashMap<Symbol, usize>,
}

impl Names {
    fn fresh(&mut self, stem: &str) -> Symbol {
        let mut name = Symbol::new(stem);
        let next = self.next.entry(name).or_default();
        while !self.taken.insert(name) {
            *next += 1;
            name = format!("{stem}_{next}").into();
        }
        name
    }
}

impl<'c, 'a> Emitter<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, expects: crate::InlineExpects) -> Self {
        let mut names = Names::default();
        names.fresh(Module::ENTRY);
        Self {
            checker,
            module: Module::default(),
            monos: Monos::default(),
            layouts: Layouts::default(),
            instances: Vec::new(),
            instance_ids: FxHashMap::default(),
            instance_counts: FxHashMap::default(),
            tasks: FxHashMap::default(),
            names,
            waiting: Vec::new(),
            globals: FxHashMap::default(),
            has_failed: false,
            host: Default::default(),
            annotations: Default::default(),
            omitted_expects: (expects == crate::InlineExpects::Omit).then(Default::default),
            b: Builder::new(Locals::default(), Loc::UNKNOWN),
            instance: None,
            captures: Vec::new(),
            env: FxHashMap::default(),
            result: Mono::UNKNOWN,
            loops: Vec::new(),
            is_expanding: false,
        }
    }

    /// Reports the first error found while specialising, which ends the work.
    fn report_error(&mut self, diagnostic: Diagnostic) {
        if !std::mem::replace(&mut self.has_failed, true) {
            self.checker.diagnostics.push(diagnostic);
        }
    }

    /// Reports an error in the code being emitted, and ends its block.
    fn reject<T>(&mut self, message: impl Into<String>) -> Emitted<T> {
        self.report_error(Diagnostic::error(self.b.loc, message));
        self.terminate(Op::new(&hl::UNREACHABLE, []))
    }

    fn terminate<T>(&mut self, terminator: Op) -> Emitted<T> {
        self.b.push(terminator);
        Err(Diverged)
    }

    fn set_location(&mut self, loc: Loc) {
        if !self.is_expanding {
            self.b.loc = loc;
        }
    }

    /// The name of a task's function or global.
    fn request(&mut self, task: Task, outer: Option<InstanceId>, stem: impl FnOnce(&Self) -> String) -> Symbol {
        let key = (task, outer);
        if let Some(&name) = self.tasks.get(&key) {
            return name;
        }
        let stem = stem(self);
        let (name, task) = (self.names.fresh(&stem), key.0.clone());
        self.tasks.insert(key, name);
        self.waiting.push(Job { task, name, loc: self.b.loc, requester: self.instance });
        name
    }

    /// Calls a function that the compiler writes for one type.
    fn call_task(&mut self, task: Task, stem: &str, arguments: &[Typed], result: Mono) -> Typed {
        let (ty, outer) = (arguments[0].ty, self.outer_instance(None, arguments[0].ty));
        let name = self.request(task, outer, |emitter| format!("{stem}_{}", emitter.label(ty)));
        let operands = arguments.iter().map(|argument| argument.value);
        self.emit_op(Op::new(&hl::CALL, operands).with(Attr::Symbol(name)), result)
    }

    /// Emits everything that has been requested. The newest goes first, so that endless specialisation shows early.
    fn finish_tasks(&mut self) {
        while let Some(Job { task, name, loc, requester }) = self.waiting.pop().filter(|_| !self.has_failed) {
            let before = self.waiting.len();
            (self.instance, self.b.loc) = (requester, loc);
            let func = match task {
                Task::Instance(id) => self.emit_instance_func(name, id),
                Task::Equal(ty) => self.emit_equality_func(name, ty),
                Task::Hash(ty) => self.emit_hash_func(name, ty),
                Task::Inspect(ty) => self.emit_inspect_func(name, ty),
                Task::Convert(from, to) => self.emit_conversion_func(name, from, to),
                Task::Literal(literal, ty, _) => self.emit_literal_global(name, &literal, ty),
            };
            self.module.add(func);
            self.waiting[before..].reverse();
        }
    }

    /// A function that returns what `body` makes of its parameters.
    fn emit_func(
        &mut self,
        name: Symbol,
        parameters: &[Mono],
        result: Mono,
        body: impl FnOnce(&mut Self, &[Typed]) -> Emitted,
    ) -> Func {
        let (loc, (captures, mut types)): (_, (Vec<_>, Vec<_>)) = (self.b.loc, self.captures.drain(..).unzip());
        types.extend(parameters);
        self.env = FxHashMap::default();
        let block = self.emit_function_block(&types, result, |emitter, values| {
            captures.iter().zip(values).for_each(|(&local, &value)| emitter.define_local(local, value));
            body(emitter, &values[captures.len()..])
        });
        self.omitted_expects.iter_mut().for_each(|guards| guards.finish_function(name));
        let func = Func::new(name, self.layout(result), block, std::mem::take(&mut self.b.locals), loc);
        Func { dictionary: std::mem::take(&mut self.annotations), ..func }
    }

    /// The body of a function or a lambda.
    fn emit_function_block(
        &mut self,
        parameters: &[Mono],
        result: Mono,
        body: impl FnOnce(&mut Self, &[Typed]) -> Emitted,
    ) -> Block {
        let outer = std::mem::replace(&mut self.result, result);
        let block = self.emit_region(parameters, |emitter, parameters| {
            let value = body(emitter, parameters)?;
            emitter.emit_return(value)
        });
        self.result = outer;
        block
    }

    fn emit_return<T>(&mut self, value: Typed) -> Emitted<T> {
        let value = self.convert(value, self.result)?.value;
        self.terminate(Op::new(&hl::RETURN, [value]))
    }

    /// A block that yields the values that `fill` gives, unless that diverges.
    fn emit_region(
        &mut self,
        parameters: &[Mono],
        fill: impl FnOnce(&mut Self, &[Typed]) -> Emitted<Vec<Value>>,
    ) -> Block {
        let (loc, parameters): (_, Vec<_>) =
            (self.b.loc, parameters.iter().map(|&ty| self.create_parameter(ty)).collect());
        self.b.begin();
        if let Ok(values) = fill(self, &parameters) {
            self.b.push(Op::new(&hl::YIELD, values));
        }
        self.b.loc = loc;
        self.b.end(parameters.iter().map(|parameter| parameter.value))
    }

    fn create_parameter(&mut self, ty: Mono) -> Typed {
        let layout = self.layout(ty);
        Typed { value: self.b.locals.value(layout), ty }
    }

    /// Adds an op with one result.
    fn emit_op(&mut self, op: Op, ty: Mono) -> Typed {
        let layout = self.layout(ty);
        Typed { value: self.b.value(op, layout), ty }
    }
}
