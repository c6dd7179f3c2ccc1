//! Places `rc.inc` and `rc.dec`, from liveness on the flow graph.
//!
//! Assumes explicit memory and exposed tail calls. Guarantees that every reference ends exactly once
//! on every path that does not crash, and that nothing is left to do after a tail call.
//!
//! A field that is read out of a value is borrowed from it, and gets a reference of its own only when
//! it is consumed or outlives its parent. So at a join, the owned values are simply the live ones with
//! no live ancestor, whichever way control came. A dead value is released just before the next op
//! that could care, and branches that only test are not such ops. That moves each release into the arms
//! that have a use for the cell.

use super::neutral::find_refcount_neutral_ops;
use crate::{Context, Level, Pass, Transform};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{FlowGraph, Layouts, Liveness, NodeIndex, Point, Projections, ValueSet, tail_call};
use terrace_dialects::ops::rc;
use terrace_dialects::{
    Block, Control, Diagnostic, Func, Label, Module, Op, OpDef, OpId, Ownership, Role, Stage, Value,
};

pub const PASS: Pass =
    Pass::required("insert-counts", Level::Rc, "Takes and ends references where liveness says to.", Transform::Ir(run))
        .deciding(&["ownership"])
        .ensuring(terrace_analysis::check_ownership);

/// The reference count ops to put before each op.
pub(super) type Insertions = FxHashMap<OpId, Vec<(&'static OpDef, Value)>>;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs_with(
        module,
        |module, cx| cx.layouts(module),
        |func, module, layouts, cx| {
            // An unreachable use keeps nothing alive, so a later pass must not be able to hoist one.
            crate::transforms::dead_code::remove_unreachable_ops(func);
            // Loops that borrow come from tail calls, later on.
            func.body.walk(&mut |op| {
                op.regions.iter().flat_map(|it| &it.params).for_each(|&it| func.locals.set_borrowed(it, false))
            });
            let insertions = RefcountInserter::place(module, func, layouts, cx.strategy.is("ownership", "scope"));
            insert(func, insertions);
        },
    );
    module.stage = Stage::Rc;
    Ok(())
}

pub(super) fn insert(func: &mut Func, mut insertions: Insertions) {
    func.rewrite(|b, op| {
        insertions.remove(&op.id()).into_iter().flatten().for_each(|(def, value)| b.push(Op::new(def, [value])));
        b.push(op);
    });
}

/// The references that the function holds on one path: one to each owned value.
#[derive(Clone, Default)]
struct OwnedSet {
    owned: ValueSet,
    /// The owned values that may have had their last use.
    release_candidates: Vec<Value>,
}

struct RefcountInserter<'a> {
    module: &'a Module,
    func: &'a Func,
    layouts: &'a Layouts,
    flow: FlowGraph<'a>,
    liveness: Liveness,
    projections: Projections<'a>,
    /// The values in scope that were read out of each value.
    projected_values: FxHashMap<Value, Vec<Value>>,
    /// The values that the caller or a global keeps alive.
    borrowed_args: FxHashSet<Value>,
    /// Under `ownership=scope`, the dead values that wait for the end of an open block, outermost first.
    deferred_releases: Option<Vec<Value>>,
    /// How many of those were waiting when each labelled op began.
    waiting_outside: FxHashMap<Label, usize>,
    /// The branches and blocks, and their exits, that no path leaves having passed a barrier.
    neutral: FxHashSet<OpId>,
    insertions: Insertions,
}

impl<'a> RefcountInserter<'a> {
    fn place(module: &'a Module, func: &'a Func, layouts: &'a Layouts, by_scope: bool) -> Insertions {
        let flow = FlowGraph::new(func);
        let liveness = Liveness::new(&flow, |value| layouts.is_refcounted(func.ty(value)));
        let borrowed_args = func.params().iter().copied().filter(|&param| func.locals.is_borrowed(param)).collect();
        let (projections, deferred_releases) = (Projections::new(func), by_scope.then(Vec::new));
        let (projected_values, waiting_outside, neutral, insertions) = Default::default();
        let mut placer = Self {
            module,
            func,
            layouts,
            flow,
            liveness,
            projections,
            projected_values,
            borrowed_args,
            deferred_releases,
            waiting_outside,
            neutral,
            insertions,
        };
        if !by_scope {
            placer.neutral = find_refcount_neutral_ops(&func.body, &|op| placer.is_barrier(op), &|value| {
                placer.is_refcounted(value)
            });
        }
        placer.block(&func.body, OwnedSet::default());
        placer.insertions
    }

    fn is_refcounted(&self, value: Value) -> bool {
        self.layouts.is_refcounted(self.func.ty(value))
    }

    fn own(&self, owned_set: &mut OwnedSet, values: &[Value]) {
        for &value in values.iter().filter(|&&value| self.is_refcounted(value) && !self.borrowed_args.contains(&value))
        {
            owned_set.owned.insert(value);
            owned_set.release_candidates.push(value);
        }
    }

    fn emit(&mut self, before: &Op, def: &'static OpDef, value: Value) {
        self.insertions.entry(before.id()).or_default().push((def, value));
    }

    /// What was held at the branch `from`, on reaching `to` with nothing released on the way.
    fn carry(&self, owned_set: &OwnedSet, from: NodeIndex, to: NodeIndex) -> OwnedSet {
        let mut release_candidates: Vec<_> =
            self.liveness.lost_between(from, to).chain(owned_set.release_candidates.iter().copied()).collect();
        release_candidates
            .retain(|value| owned_set.owned.contains(value) && !self.liveness.live_in(to).contains(value));
        release_candidates.sort_unstable();
        release_candidates.dedup();
        OwnedSet { owned: owned_set.owned.clone(), release_candidates }
    }

    /// What is held on entering a join, given what was [carried](Self::carry) there: each path has released the dead.
    fn held_at(&self, join: NodeIndex, OwnedSet { mut owned, release_candidates: mut dead }: OwnedSet) -> OwnedSet {
        let live = self.liveness.live_in(join);
        // Paths that can only crash have released nothing, so there a field may or may not be owned.
        if self.flow.only_crashes(join) {
            let is_whole =
                |value: &Value| !self.borrowed_args.contains(value) && self.projections.origin(*value).is_none();
            return OwnedSet { owned: live.iter().filter(is_whole).collect(), release_candidates: Vec::new() };
        }
        while let Some(value) = dead.pop() {
            owned.remove(&value);
            for &projected_value in self.projected_values.get(&value).into_iter().flatten() {
                if live.contains(&projected_value) {
                    owned.extend([projected_value])
                } else {
                    dead.push(projected_value)
                }
            }
        }
        OwnedSet { owned, release_candidates: dead }
    }

    fn block(&mut self, block: &'a Block, mut owned_set: OwnedSet) {
        self.own(&mut owned_set, &block.params);
        let tail =
            tail_call(block).filter(|(at, wrappers)| wrappers.is_empty() || block.ops[*at].symbol() == self.func.name);
        let outside = self.deferred_releases.as_ref().map_or(0, Vec::len);
        let mut released_from = usize::MAX;
        for (index, op) in block.ops.iter().enumerate() {
            let crashes = self.flow.only_crashes(self.flow.point(op).node);
            if !crashes && self.is_barrier(op) {
                self.release_dead(op, &mut owned_set);
            }
            self.consume_operands(op, &mut owned_set, crashes);
            // A tail call leaves the function as a return does.
            let leaves = match op.def.control {
                _ if tail.as_ref().is_some_and(|(at, _)| *at == index) => Some(0),
                Control::Return => Some(0),
                Control::Yield => Some(outside),
                Control::Break | Control::Continue => Some(self.waiting_outside[&op.label()]),
                _ => None,
            };
            if let Some(first) = leaves.filter(|_| !crashes) {
                self.emit_deferred_releases(op, first, &mut released_from);
            }
            if op.regions.is_empty() {
                self.define_results(op, &mut owned_set);
            } else {
                owned_set = self.regions(op, owned_set);
            }
        }
        self.deferred_releases.iter_mut().for_each(|deferred_releases| deferred_releases.truncate(outside));
        for op in block.ops.iter().filter(|op| matches!(op.def.role, Role::Project | Role::Element)) {
            self.projected_values
                .get_mut(&op.operands[0])
                .into_iter()
                .for_each(|projected_values| projected_values.truncate(projected_values.len() - op.results.len()));
        }
    }

    /// Whether the dead must be released before `op`: it may test a reference count, allocate, or run for long.
    fn is_barrier(&self, op: &Op) -> bool {
        if self.neutral.contains(&op.id()) {
            return false;
        }
        let owns = |values: &[Value]| values.iter().any(|&value| self.is_refcounted(value));
        let consumes = (0..op.operands.len()).any(|at| self.consumes(op, at));
        !op.def.effects.is_repeatable()
            || op.def.control != Control::Next
            || consumes
            || (!op.def.role.returns_borrowed() && owns(&op.results))
    }

    fn consumes(&self, op: &Op, index: usize) -> bool {
        let callee = op.callee().map(|callee| &self.module.funcs[&callee]);
        let is_passed_borrowed = callee.is_some_and(|callee| callee.locals.is_borrowed(callee.params()[index]));
        op.ownership(index) == Ownership::Consume && !is_passed_borrowed && self.is_refcounted(op.operands[index])
    }

    /// The borrowed fields of `value` that are live, or through which something live is borrowed.
    fn find_needed_fields(&self, value: Value, owned_set: &OwnedSet, is_live: &impl Fn(Value) -> bool) -> Vec<Value> {
        let projected_values = self
            .projected_values
            .get(&value)
            .into_iter()
            .flatten()
            .copied()
            .filter(|projected_value| !owned_set.owned.contains(projected_value));
        projected_values
            .filter(|&projected_value| {
                is_live(projected_value) || !self.find_needed_fields(projected_value, owned_set, is_live).is_empty()
            })
            .collect()
    }

    /// Ends the references to the values that neither `op` nor anything after it uses.
    fn release_dead(&mut self, op: &Op, owned_set: &mut OwnedSet) {
        let point = self.flow.point(op);
        let mut release_candidates =
            std::collections::VecDeque::from(std::mem::take(&mut owned_set.release_candidates));
        while let Some(value) = release_candidates.pop_front() {
            let is_live = |value| self.liveness.is_live_before(point, value);
            if is_live(value) || !owned_set.owned.remove(&value) {
                continue;
            }
            let projected_values = self.find_needed_fields(value, owned_set, &is_live);
            projected_values.iter().for_each(|&projected_value| self.emit(op, &rc::INC, projected_value));
            // Taking a record apart moves its fields under any strategy; otherwise no field could be updated in place.
            let is_taken_apart = !projected_values.is_empty()
                && self.func.ty(value).item().is_none()
                && !self.module.cells.contains_key(&self.func.ty(value));
            match &mut self.deferred_releases {
                Some(deferred_releases) if !is_taken_apart => deferred_releases.push(value),
                _ => self.emit(op, &rc::DEC, value),
            }
            owned_set.owned.extend(&projected_values);
            release_candidates.extend(projected_values);
        }
    }

    /// Releases the values that wait for the blocks that `op` leaves, unless a tail call already has.
    fn emit_deferred_releases(&mut self, op: &Op, first: usize, released_from: &mut usize) {
        let deferred_releases = self.deferred_releases.as_deref().unwrap_or_default();
        let (start, end) = (if *released_from == usize::MAX { first } else { *released_from }, deferred_releases.len());
        let leaving: Vec<_> = deferred_releases[start..end].iter().rev().copied().collect();
        leaving.into_iter().for_each(|value| self.emit(op, &rc::DEC, value));
        *released_from = end;
    }

    /// Supplies `op` with a reference for each operand that it consumes: the function's own if that is its last use.
    fn consume_operands(&mut self, op: &Op, owned_set: &mut OwnedSet, crashes: bool) {
        let point: Point = self.flow.point(op);
        let (consumed, read): (Vec<_>, Vec<_>) = (0..op.operands.len()).partition(|&index| self.consumes(op, index));
        let read: FxHashSet<_> =
            read.into_iter().map(|index| op.operands[index]).filter(|&it| self.is_refcounted(it)).collect();
        let (mut incs, mut escaping_fields) = (Vec::new(), Vec::new());
        for value in consumed.into_iter().map(|index| op.operands[index]) {
            let is_live = |value| self.liveness.is_live_after(point, value) || read.contains(&value);
            let mut projected_values = if is_live(value) || !owned_set.owned.contains(&value) {
                None
            } else {
                Some(self.find_needed_fields(value, owned_set, &is_live))
            };
            match projected_values.as_mut().filter(|projected_values| projected_values.is_empty() || !crashes) {
                None => incs.push(value),
                Some(projected_values) => {
                    owned_set.owned.remove(&value);
                    while let Some(projected_value) = projected_values.pop() {
                        if is_live(projected_value) {
                            escaping_fields.push(projected_value)
                        } else {
                            projected_values.extend(self.find_needed_fields(projected_value, owned_set, &is_live))
                        }
                    }
                }
            }
        }
        escaping_fields.iter().chain(&incs).for_each(|&value| self.emit(op, &rc::INC, value));
        owned_set.owned.extend(&escaping_fields);
        owned_set.release_candidates.extend(op.operands.iter().filter(|operand| owned_set.owned.contains(operand)));
    }

    fn define_results(&mut self, op: &Op, owned_set: &mut OwnedSet) {
        match op.def.role {
            Role::Global => self.borrowed_args.extend(&op.results),
            Role::Project | Role::Element => {
                self.projected_values.entry(op.operands[0]).or_default().extend(&op.results);
                if self.borrowed_args.contains(&op.operands[0]) {
                    self.borrowed_args.extend(&op.results);
                }
            }
            _ => self.own(owned_set, &op.results),
        }
    }

    /// Inserts the reference count ops in an op's regions, and returns what is held after it.
    fn regions(&mut self, op: &'a Op, owned_set: OwnedSet) -> OwnedSet {
        if matches!(op.def.control, Control::Block | Control::Loop) {
            self.waiting_outside.insert(op.label(), self.deferred_releases.as_ref().map_or(0, Vec::len));
        }
        let (from, join) = (self.flow.point(op).node, self.flow.join(op));
        for region in &op.regions {
            self.block(region, self.carry(&owned_set, from, self.flow.start(region)));
        }
        let owned_set = self.carry(&owned_set, from, join);
        if self.neutral.contains(&op.id()) {
            return owned_set;
        }
        let mut owned_set = self.held_at(join, owned_set);
        self.own(&mut owned_set, &op.results);
        owned_set
    }
}
