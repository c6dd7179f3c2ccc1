//! The ownership checker. It reads the ops' declarations and shares no code with the passes that insert reference count ops.
//!
//! It assumes a verified module. In one that passes:
//!
//! - every reference, token and context ends exactly once on every path, unless that path halts;
//! - paths that meet hold the same references, unless they can only go on to crash;
//! - a value is used only while the function holds a reference to it, or to something it was loaded from;
//! - what an op only reads outlives what it consumes;
//! - a loop's borrowed parameter gets only values that outlive the call;
//! - the fields that an op moves out of a value were loaded from those indices in it;
//! - no reference count op is redundant: its operand holds a cell or a buffer;
//! - a path that can only end in a crash has no reference count ops, but for those that an op on it consumes;
//! - an uncounted region, with all that it calls, allocates nothing and changes no reference count.
//!
//! It visits each op once.

mod crashes;
mod state;

pub use crashes::check_crash_paths;

use crate::{DefUse, EffectAnalysis, FlowGraph, ModuleAnalysis};
use rustc_hash::FxHashMap;
use state::{Change, Checkpoint, OwnershipState};
use std::cell::OnceCell;
use terrace_dialects::{
    Block, Control, Diagnostic, Effects, Func, Label, Loc, Module, Op, Ownership, Role, Stage, Traits, Type, TypeKind,
    Value, ops::rc,
};

/// Reports the first ownership error. A module above `rc` has no reference counts, and so has none.
pub fn check_ownership(module: &Module) -> Result<(), Diagnostic> {
    if module.stage != Stage::Rc {
        return Ok(());
    }
    let (mut counted, effects) = (FxHashMap::default(), &OnceCell::new());
    module.funcs.values().try_for_each(|func| {
        let count = func.locals.count();
        let (state, facts) = (OwnershipState::new(count), vec![Facts::default(); count]);
        let (joins, labels) = Default::default();
        let flow = &FlowGraph::new(func);
        Checker { module, func, flow, effects, counted: &mut counted, state, facts, joins, labels, defined: 0 }
            .function()?;
        check_crash_paths(func, flow)
    })
}

type Checked<T = ()> = Result<T, Diagnostic>;

/// What never changes about a value.
#[derive(Clone, Default)]
struct Facts<'a> {
    /// The op whose result or parameter it is.
    origin: Option<&'a Op>,
    /// How many values were defined before it.
    order: usize,
    is_refcounted: bool,
    /// Whether it is alive until the function returns, whatever the function does.
    outlives_call: bool,
    borrow_root: Option<Value>,
    /// Its field index in the borrow root, if it is a field of that.
    field: Option<u32>,
    /// The value along the chain of lenders that last kept it alive, which spares walking the chain again.
    owner: Option<Value>,
}

/// An op with regions, and the paths that have left it so far.
struct Join<'a> {
    op: &'a Op,
    entry: Checkpoint,
    /// The values of a lower [order](Facts::order) are defined outside it.
    first_inner: usize,
    first_exit: Option<Exit>,
    /// If only a crash can follow the op: what each path that left it changed.
    doomed_exits: Option<Vec<Vec<Change>>>,
}

struct Exit {
    loc: Loc,
    fingerprint: u64,
    changes: Vec<Change>,
}

struct Checker<'a> {
    module: &'a Module,
    func: &'a Func,
    flow: &'a FlowGraph<'a>,
    effects: &'a OnceCell<EffectAnalysis>,
    counted: &'a mut FxHashMap<Type, bool>,
    state: OwnershipState,
    facts: Vec<Facts<'a>>,
    joins: Vec<Join<'a>>,
    /// Indices into `joins`.
    labels: FxHashMap<Label, usize>,
    defined: usize,
}

impl<'a> Checker<'a> {
    fn function(mut self) -> Checked {
        let func = self.func;
        func.params().iter().for_each(|&param| self.define_param(param, None));
        self.block(&func.body)
    }

    fn holds_refcounts(&mut self, ty: Type) -> bool {
        if let Some(&known) = self.counted.get(&ty) {
            return known;
        }
        // A type that contains itself does so through a cell or a buffer.
        self.counted.insert(ty, true);
        let is_cell = self.module.cells.get(&ty).is_some_and(|sizes| sizes.iter().any(|&size| size > 0));
        let answer = match ty.kind() {
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_) | TypeKind::Func(..) => false,
            TypeKind::Pointer(..) | TypeKind::Vector(..) => false,
            TypeKind::Str | TypeKind::List(_) | TypeKind::Token(_) | TypeKind::Context(_) => true,
            TypeKind::Box(_) | TypeKind::Record(_) | TypeKind::Union(_) | TypeKind::Named(_) | TypeKind::Custom(..) => {
                is_cell || self.module.definition(ty).children().into_iter().any(|child| self.holds_refcounts(child))
            }
        };
        self.counted.insert(ty, answer);
        answer
    }

    fn define(&mut self, value: Value, facts: Facts<'a>) {
        let is_refcounted = self.holds_refcounts(self.func.ty(value));
        if is_refcounted && !facts.outlives_call && facts.borrow_root.is_none() {
            self.state.retain(value);
        }
        self.facts[value.index()] = Facts { order: self.defined, is_refcounted, ..facts };
        self.defined += 1;
    }

    fn define_param(&mut self, param: Value, origin: Option<&'a Op>) {
        self.define(param, Facts { origin, outlives_call: self.func.locals.is_borrowed(param), ..Facts::default() });
    }

    fn define_results(&mut self, op: &'a Op) {
        let borrow_root = op.operands.first().copied().filter(|_| op.def.role.returns_borrowed());
        let root_facts = borrow_root.map(|borrow_root| self.facts[borrow_root.index()].clone()).unwrap_or_default();
        let outlives_call = op.def.role == Role::Global || root_facts.outlives_call;
        let mut fields = op.projections().map(|(field, _)| field);
        for &result in &op.results {
            let (field, owner) = (fields.next(), root_facts.owner);
            self.define(
                result,
                Facts { origin: Some(op), outlives_call, borrow_root, field, owner, ..Facts::default() },
            );
        }
    }

    fn block(&mut self, block: &'a Block) -> Checked {
        for op in &block.ops {
            self.operands(op)?;
            match op.def.control {
                Control::Next => {}
                Control::Branch | Control::Block | Control::Loop => {
                    if !self.regions(op)? {
                        return Ok(());
                    }
                }
                Control::Iterate if op.has(Traits::UNCOUNTED_REGION) => self.check_uncounted_region(op)?,
                Control::Iterate => _ = self.regions(op)?,
                Control::Yield if self.joins.last().is_some_and(|join| join.op.def.control == Control::Iterate) => {
                    self.check_back_edge(self.joins.len() - 1, op)?;
                }
                Control::Yield => self.check_exit(self.joins.len() - 1, op)?,
                Control::Break => self.check_exit(self.labels[&op.label()], op)?,
                Control::Continue => self.check_back_edge(self.labels[&op.label()], op)?,
                Control::Return => self.check_no_leak(Checkpoint::START, 0, op)?,
                Control::NoReturn => {}
                Control::Lambda | Control::Guard => {
                    let message = format!("checking the ownership of `{}` is not supported", op.def.name);
                    return Err(Diagnostic::error(op.loc, message));
                }
            }
            self.define_results(op);
        }
        Ok(())
    }

    /// Checks that the region changes no reference count, and that what it uses is alive after the op's operands are consumed.
    fn check_uncounted_region(&mut self, op: &'a Op) -> Checked {
        let effects = self.effects.get_or_init(|| EffectAnalysis::compute(self.module));
        let (defs, mut first_error) = (DefUse::default(), None);
        let effects = effects.within(self.module, &self.func.locals, &defs);
        op.walk_nested(&mut |inner| {
            let banned = effects.of_op(inner).effects & (Effects::ALLOCATES | Effects::REFCOUNTS | Effects::IO);
            if !banned.is_empty() && first_error.is_none() {
                let (name, func, parent) = (inner.def.name, self.func.name, op.def.name);
                let message = format!(
                    "`{name}` in @{func}: the region of `{parent}` is uncounted, but this has the effects: {banned}"
                );
                first_error = Some(Diagnostic::error(inner.loc, message));
            }
        });
        first_error.map_or(Ok(()), Err)?;
        let captures = op.regions[0].collect_free_values();
        let counted: Vec<_> = captures.into_iter().filter(|value| self.facts[value.index()].is_refcounted).collect();
        counted.into_iter().try_for_each(|value| self.check_alive(value, op))
    }

    /// The parameters that an op passes its operands to, and whose they are.
    fn receivers(&self, op: &'a Op) -> Option<(&'a Func, &'a [Value])> {
        match op.def.control {
            Control::Loop => Some((self.func, &op.regions[0].params)),
            Control::Continue => Some((self.func, &self.joins[self.labels[&op.label()]].op.regions[0].params)),
            _ if op.def.role == Role::Call => {
                self.module.funcs.get(&op.symbol()).map(|callee| (callee, callee.params()))
            }
            _ => None,
        }
    }

    fn operands(&mut self, op: &'a Op) -> Checked {
        if op.def.role == Role::Destructure {
            self.check_kept_fields(op)?;
        }
        if (op.is(&rc::INC) || op.is(&rc::DEC)) && !self.facts[op.operands[0].index()].is_refcounted {
            return Err(self.error(op, op.operands[0], "holds nothing that has a reference count"));
        }
        let receivers = self.receivers(op);
        let is_passed_borrowed =
            |index: usize| receivers.is_some_and(|(func, params)| func.locals.is_borrowed(params[index]));
        for phase in [Ownership::Retain, Ownership::Consume, Ownership::Read] {
            for (index, &value) in op.operands.iter().enumerate() {
                let ownership = if is_passed_borrowed(index) { Ownership::Read } else { op.ownership(index) };
                if ownership != phase || !self.facts[value.index()].is_refcounted {
                    continue;
                }
                self.check_alive(value, op)?;
                match ownership {
                    Ownership::Retain => self.state.retain(value),
                    Ownership::Consume if self.state.owned_count(value) > 0 => self.state.release(value, op.loc),
                    Ownership::Consume => {
                        let why = "is consumed, but the function holds no reference to it";
                        return Err(self.with_end(self.error(op, value, why), value));
                    }
                    Ownership::Read if is_passed_borrowed(index) && op.def.role != Role::Call => {
                        if !self.facts[value.index()].outlives_call {
                            let why = "goes to a loop's borrowed parameter, but the caller does not keep it alive";
                            return Err(self.error(op, value, why));
                        }
                    }
                    Ownership::Read => {}
                }
            }
        }
        Ok(())
    }

    fn check_kept_fields(&self, op: &Op) -> Checked {
        for (&field, &child) in op.fields().iter().zip(&op.operands[1..]) {
            let facts = &self.facts[child.index()];
            let projection = (facts.borrow_root, facts.origin.map(Op::variant), facts.field);
            if projection != (Some(op.operands[0]), Some(op.variant()), Some(field)) {
                return Err(self.error(op, child, &format!("is kept as field {field}, but was not loaded from there")));
            }
        }
        Ok(())
    }

    fn check_alive(&mut self, value: Value, op: &Op) -> Checked {
        let facts = &self.facts[value.index()];
        if facts.outlives_call || facts.owner.is_some_and(|owner| self.state.keeps_alive(owner)) {
            return Ok(());
        }
        let chain = || chain(&self.facts, value);
        let Some(owner) = chain().find(|&value| self.state.keeps_alive(value)) else {
            let why = match facts.borrow_root {
                Some(_) => "is used after the value that it was loaded from has been released",
                None => "is used after its last reference has ended",
            };
            let ended = chain().find(|&value| self.state.ended_at(value).is_some());
            return Err(self.with_end(self.error(op, value, why), ended.unwrap_or(value)));
        };
        self.facts[value.index()].owner = Some(owner);
        Ok(())
    }

    /// Checks an op's regions, and returns whether any path goes on past it.
    fn regions(&mut self, op: &'a Op) -> Checked<bool> {
        let entry = self.state.mark();
        if matches!(op.def.control, Control::Block | Control::Loop) {
            self.labels.insert(op.label(), self.joins.len());
        }
        let doomed_exits = self.flow.only_crashes(self.flow.join(op)).then(Vec::new);
        self.joins.push(Join { op, entry, first_inner: self.defined, first_exit: None, doomed_exits });
        for region in &op.regions {
            region.params.iter().for_each(|&param| self.define_param(param, Some(op)));
            self.block(region)?;
            self.state.undo_to(entry);
        }
        match self.joins.pop() {
            Some(Join { first_exit: Some(exit), .. }) => self.state.redo(&exit.changes),
            Some(Join { doomed_exits: Some(paths), .. }) if !paths.is_empty() => {
                self.state.meet(&paths, |value| chain(&self.facts, value));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Checks that no value defined since `first_inner` is still held.
    fn check_no_leak(&self, since: Checkpoint, first_inner: usize, exit: &Op) -> Checked {
        if self.state.fingerprint() == since.fingerprint {
            return Ok(());
        }
        let changes = self.state.changes_since(since);
        match changes.iter().find(|change| self.facts[change.value.index()].order >= first_inner) {
            Some(leak) => Err(self.error(exit, leak.value, "leaks: a reference to it does not end on this path")),
            None => Ok(()),
        }
    }

    fn check_exit(&mut self, join: usize, exit: &Op) -> Checked {
        if let Join { entry, doomed_exits: Some(paths), .. } = &mut self.joins[join] {
            paths.push(self.state.changes_since(*entry));
            return Ok(());
        }
        let Join { entry, first_inner, ref first_exit, .. } = self.joins[join];
        let fingerprint = self.state.fingerprint();
        if first_exit.as_ref().is_some_and(|first| first.fingerprint == fingerprint) {
            return Ok(());
        }
        self.check_no_leak(entry, first_inner, exit)?;
        let changes = if fingerprint == entry.fingerprint { Vec::new() } else { self.state.changes_since(entry) };
        if let Some(first) = first_exit {
            let (value, here, there) = state::find_difference(&changes, &first.changes);
            let why = format!("has {} on this path, but {there} on another path to the same join", references(here));
            return Err(self.error(exit, value, &why).with_label(first.loc, "the other path leaves here"));
        }
        self.joins[join].first_exit = Some(Exit { loc: exit.loc, fingerprint, changes });
        Ok(())
    }

    fn check_back_edge(&self, join: usize, exit: &Op) -> Checked {
        let Join { entry, first_inner, .. } = self.joins[join];
        if self.state.fingerprint() == entry.fingerprint {
            return Ok(());
        }
        self.check_no_leak(entry, first_inner, exit)?;
        let (value, here, before) = state::find_difference(&self.state.changes_since(entry), &[]);
        let why = format!("has {} as the loop repeats, but had {before} as it began", references(here));
        Err(self.with_end(self.error(exit, value, &why), value))
    }

    fn error(&self, op: &Op, value: Value, why: &str) -> Diagnostic {
        let origin = self.facts[value.index()].origin;
        let subject = match (self.func.locals.name(value), origin) {
            (Some(name), _) => format!("%{name}"),
            (None, Some(origin)) if origin.results.contains(&value) => format!("the result of `{}`", origin.def.name),
            (None, _) => "a parameter".into(),
        };
        let (name, func, ty) = (op.def.name, self.func.name, self.func.ty(value));
        Diagnostic::error(op.loc, format!("`{name}` in @{func}: {subject} ({ty}) {why}"))
            .with_label(origin.map_or(self.func.loc, |origin| origin.loc), "defined here")
    }

    fn with_end(&self, error: Diagnostic, value: Value) -> Diagnostic {
        match self.state.ended_at(value) {
            Some(loc) => error.with_label(loc, "a reference ends here"),
            None => error,
        }
    }
}

/// A value, what it was loaded from, and so on.
fn chain(facts: &[Facts], value: Value) -> impl Iterator<Item = Value> {
    std::iter::successors(Some(value), |value| facts[value.index()].borrow_root)
}

fn references(count: u32) -> String {
    format!("{count} reference{}", if count == 1 { "" } else { "s" })
}
