//! Orders the last reads of a list before its update, as in `(xs.append(x), xs.len())`.
//!
//! A length is read earlier, which is always sound. Otherwise the update moves later, up to the first use of its
//! result. One that may crash or diverge passes only ops that commute with it and that cannot leave the block.

use super::records::Records;
use super::{collect_ops, iterate_updated_operands};
use crate::edit::is_small;
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::dataflow::Lattice;
use terrace_analysis::{
    DefUse, EffectAnalysis, EffectSummary, FlowGraph, FuncEffects, Liveness, ModuleAnalysis, Order, Projections, Term,
    UniquenessDemand,
};
use terrace_dialects::ops::{flow, list, str};
use terrace_dialects::{Block, Control, Diagnostic, Func, Module, Op, OpId, Value};

pub const PASS: Pass =
    Pass::optional("schedule-updates", Level::Flow, "Orders the last reads of a list before its update.", run);

/// Each round can move one more update of a chain.
const MAX_ROUND_COUNT: usize = 4;
/// How many ops of one block may separate an update from a read.
const MAX_DISTANCE: usize = 64;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let (demand, effects) = (UniquenessDemand::compute(module), EffectAnalysis::compute(module));
    cx.change_funcs(module, |func, module, cx| {
        let seeds = collect_live_updated_values(func, module, &demand);
        if seeds.is_empty() {
            return;
        }
        let records = Records::scalarize(func, &seeds, module, &demand);
        for _ in 0..MAX_ROUND_COUNT {
            let (flow, defs) = (FlowGraph::new(func), DefUse::new(&func.body));
            let mut scheduler = Scheduler {
                module,
                func,
                demand: &demand,
                records: &records,
                liveness: Liveness::new(&flow, |_| true),
                flow,
                defs: &defs,
                effects: effects.within(module, &func.locals, &defs),
                guarded_ops: FxHashSet::default(),
                edits: Edits::default(),
            };
            find_guarded_ops(&func.body, &defs, &mut Vec::new(), &mut scheduler.guarded_ops);
            func.body.blocks().into_iter().for_each(|block| scheduler.schedule_block(block));
            let edits = scheduler.edits;
            if edits.lengths.is_empty() && edits.destinations.is_empty() {
                break;
            }
            edits.apply(func, cx);
        }
        dead_code::remove(func);
    });
    Ok(())
}

/// The updated operands that are live afterwards, or were read out of something that is.
fn collect_live_updated_values(func: &Func, module: &Module, demand: &UniquenessDemand) -> Vec<Value> {
    let mut updates = Vec::new();
    func.body.walk(&mut |op| updates.extend(iterate_updated_operands(op, func, module, demand).map(|it| (op, it.1))));
    if updates.is_empty() {
        return Vec::new();
    }
    let (flow, projections) = (FlowGraph::new(func), Projections::new(func));
    let liveness = Liveness::new(&flow, |value| !demand.get_contents(func.ty(value)).is_empty());
    updates.retain(|&(op, value)| {
        projections.ancestors(value).chain([value]).any(|alias| liveness.is_live_after(flow.point(op), alias))
    });
    updates.into_iter().map(|(_, value)| value).collect()
}

/// The first list in a chain of stores, which has the same length as `value`.
fn strip_stores(value: Value, defs: &DefUse) -> Value {
    let get_source = |&value: &Value| defs.get(value).filter(|op| op.is(&list::SET)).map(|op| op.operands[0]);
    std::iter::successors(Some(value), get_source).take(MAX_DISTANCE).last().unwrap_or(value)
}

/// Collects the reads and stores whose index a dominating branch has compared with the list's length.
fn find_guarded_ops(block: &Block, defs: &DefUse, in_bounds: &mut Vec<(Value, Value)>, guarded: &mut FxHashSet<OpId>) {
    let get_bound = |branch: &Op, region: usize| {
        let relation = branch.is(&flow::IF).then(|| defs.relation(branch.operands[0], region == 0))??;
        let Term::Length(list) = defs.term(relation.right) else { return None };
        (relation.order == Order::Less && !relation.is_signed).then(|| (relation.left, strip_stores(list, defs)))
    };
    let outer_count = in_bounds.len();
    for op in &block.ops {
        if op.is_list_read() || op.is(&list::SET) {
            let access = (op.operands[1], strip_stores(op.operands[0], defs));
            guarded.extend(in_bounds.iter().rev().take(MAX_DISTANCE).any(|&it| it == access).then(|| op.id()));
        }
        for (index, region) in op.regions.iter().enumerate() {
            let count = in_bounds.len();
            in_bounds.extend(get_bound(op, index));
            find_guarded_ops(region, defs, in_bounds, guarded);
            in_bounds.truncate(count);
        }
        let leaving_region = op.regions.iter().position(|region| region.yielded().is_none());
        in_bounds.extend(leaving_region.filter(|_| op.is(&flow::IF)).and_then(|index| get_bound(op, 1 - index)));
    }
    in_bounds.truncate(outer_count);
}

#[derive(Default)]
struct Edits {
    /// For each length that is to be read earlier: the update that the read goes before, and the list that it reads there.
    lengths: FxHashMap<OpId, (OpId, Value)>,
    /// The op before which each moving update goes.
    destinations: FxHashMap<OpId, OpId>,
}

impl Edits {
    /// Lengths move in a round of their own, since they change what is live.
    fn apply(self, func: &mut Func, cx: &mut Context) {
        let (name, mut arriving) = (func.name, FxHashMap::<OpId, Vec<Op>>::default());
        func.body.retain_nested(&mut |op| {
            let Some(&(update, list)) = self.lengths.get(&op.id()) else { return true };
            cx.taken("in-place", name, op.loc, "the length is read before the update of its list");
            arriving.entry(update).or_default().push(Op::new(op.def, [list]).with_results([op.result()]).at(op.loc));
            false
        });
        func.rewrite(|b, op| {
            b.ops().extend(arriving.remove(&op.id()).into_iter().flatten());
            let Some(&destination) = self.destinations.get(&op.id()).filter(|_| self.lengths.is_empty()) else {
                return b.push(op);
            };
            cx.taken("in-place", name, op.loc, "the update moves after the last read of its list");
            arriving.entry(destination).or_default().push(op);
        });
    }
}

struct Scheduler<'a> {
    module: &'a Module,
    func: &'a Func,
    demand: &'a UniquenessDemand,
    records: &'a Records,
    defs: &'a DefUse,
    flow: FlowGraph<'a>,
    liveness: Liveness,
    effects: FuncEffects<'a>,
    guarded_ops: FxHashSet<OpId>,
    edits: Edits,
}

impl Scheduler<'_> {
    fn schedule_block(&mut self, block: &Block) {
        for (index, update) in block.ops[..block.ops.len() - 1].iter().enumerate() {
            let later_ops = &block.ops[index + 1..];
            let leaves = self.collect_live_leaves(update, &later_ops[0]);
            if leaves.is_empty() {
                continue;
            }
            let nearby_ops = later_ops.iter().take(MAX_DISTANCE).take_while(|op| is_small(op)).flat_map(collect_ops);
            nearby_ops.for_each(|op| self.hoist_length(op, update, &leaves));
            let aliases: Vec<_> = leaves.iter().flat_map(|&leaf| self.records.collect_aliases(leaf)).collect();
            if let Some(destination) = self.find_destination(update, later_ops, &aliases) {
                self.edits.destinations.insert(update.id(), destination);
            }
        }
    }

    /// The values from outside `update` that it could update in place, were they not live at `next_op`.
    fn collect_live_leaves(&self, update: &Op, next_op: &Op) -> Vec<Value> {
        let is_movable = update.regions.is_empty()
            || (update.def.control == Control::Branch && is_small(update) && !update.has_nonlocal_exit());
        let mut leaves = Vec::new();
        for op in if is_movable { collect_ops(update) } else { Vec::new() } {
            for (index, operand) in iterate_updated_operands(op, self.func, self.module, self.demand) {
                let demanded = self.demand.of_operand(self.module, op, index, self.func.ty(operand));
                let is_updated =
                    |&leaf: &Value| !demanded.intersection(self.demand.get_contents(self.func.ty(leaf))).is_empty();
                leaves.extend(self.records.collect_leaves(operand).into_iter().map(|it| it.1).filter(is_updated));
            }
        }
        let inner_values = if leaves.is_empty() { FxHashSet::default() } else { update.collect_inner_values() };
        leaves.retain(|&leaf| {
            !inner_values.contains(&leaf) && self.is_any_live(next_op, &self.records.collect_aliases(leaf))
        });
        leaves
    }

    fn is_any_live(&self, before: &Op, values: &[Value]) -> bool {
        values.iter().any(|&value| self.liveness.is_live_before(self.flow.point(before), value))
    }

    fn hoist_length(&mut self, read: &Op, update: &Op, leaves: &[Value]) {
        if read.is(&list::LEN) || read.is(&str::LEN) {
            let lists = [read.operands[0], strip_stores(read.operands[0], self.defs)];
            if let Some(&list) = lists.iter().find(|list| leaves.contains(list)) {
                self.edits.lengths.entry(read.id()).or_insert((update.id(), list));
            }
        }
    }

    fn summarize(&self, op: &Op) -> EffectSummary {
        let mut summary = EffectSummary::default();
        let unguarded = collect_ops(op).into_iter().filter(|op| !self.guarded_ops.contains(&op.id()));
        unguarded.for_each(|op| _ = summary.join(self.effects.of_op(op)));
        summary
    }

    /// The first of `ops` that `update` can move to, and at which none of `aliases` is otherwise live.
    fn find_destination(&self, update: &Op, ops: &[Op], aliases: &[Value]) -> Option<OpId> {
        let (summary, inputs) = (self.summarize(update), update.collect_used_values());
        let is_pure = summary.is_unobservable() && !summary.has_unchecked_division;
        let uses_result = |op: &Op| op.operands.iter().any(|operand| update.results.contains(operand));
        // Passing an update of another input would make that one copy.
        let updates_input = |op: &Op| {
            let mut updated = iterate_updated_operands(op, self.func, self.module, self.demand);
            updated.any(|(_, operand)| self.records.collect_leaves(operand).iter().any(|it| inputs.contains(&it.1)))
        };
        for (index, op) in ops.iter().enumerate().take(MAX_DISTANCE) {
            if !self.is_any_live(op, aliases) {
                return Some(op.id());
            }
            if op.def.control.is_terminator() || uses_result(op) || !is_small(op) {
                return None;
            }
            if op.any(uses_result) {
                let mut regions = op.regions.iter().filter(|it| self.is_any_live(&it.ops[0], &update.results));
                let region = regions.next().filter(|_| regions.next().is_none())?;
                let can_enter =
                    is_pure && op.def.control == Control::Branch && !self.is_any_live(&ops[index + 1], &update.results);
                return self.find_destination(update, &region.ops, aliases).filter(|_| can_enter);
            }
            let commutes = is_pure || (summary.commutes_with(&self.summarize(op)) && !op.has_nonlocal_exit());
            if !commutes || op.any(updates_input) {
                return None;
            }
        }
        None
    }
}
