//! Builds a new cell in the storage of one of the same size that has just been released.
//!
//! Assumes placed counts. A release that some allocation is paired with becomes `rc.salvage` or `rc.open`,
//! which return a token. Guarantees that each token is used or freed exactly once on every path that does
//! not crash, and is freed on entering the first branch that cannot use it. So it never outlives a
//! tail call. A token from outside a loop is not used inside it. A [`ReusePolicy`] chooses the pairs.
//!
//! A token can also go to a callee that allocates. That is copied, and the copy takes the token as a parameter. A
//! recursive callee is left alone, since its tail calls would no longer be to itself.

mod pairing;
mod policies;

pub use policies::{Allocation, Candidate, MostUnchangedFields, ResetReuse, ReusePolicy};

use super::refcounts::{Insertions, insert};
use crate::edit::{remove_unreachable_functions, set_callee};
use crate::{Context, Level, Pass};
use pairing::{CellShape, Dead, Remark, TokenReceivers, find_pairs};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{CallGraph, FlowGraph, Liveness};
use terrace_dialects::ops::rc;
use terrace_dialects::{Attr, Diagnostic, Func, Module, Op, OpId, Role, Symbol, Type, TypeKind, Value};

pub const PASS: Pass =
    Pass::optional("reuse-cells", Level::Rc, "Builds new cells in the storage of released ones.", run)
        .deciding(&["reuse"])
        .when(|strategy| !strategy.is("reuse", "off"));

/// Only this many of the latest dead cells are considered, which keeps the pass linear.
pub(super) const MAX_CANDIDATES: usize = 16;
/// The most ops in a function that is copied to take a token.
const MAX_RECEIVER_SIZE: usize = 1000;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let (policy, calls) = (cx.toolkit.policies.reuse.get(cx.strategy), CallGraph::new(module));
    let (components, mut receivers) = (calls.components(), TokenReceivers::default());
    let has_consumer = |func: &Func, receivers: &TokenReceivers| {
        func.body.any(&mut |op| op.is(&rc::ALLOC) || op.callee().is_some_and(|callee| receivers.contains_key(&callee)))
    };
    for component in components.iter().filter(|it| policy.passes_tokens() && it.len() == 1) {
        let func = &module.funcs[&component[0]];
        if !calls.refers_to_itself(func.name) && has_consumer(func, &receivers) && func.body.size() <= MAX_RECEIVER_SIZE
        {
            let shape = find_pairs(func, module, policy, &receivers, None).unpaired_shape;
            receivers.extend(shape.map(|shape| (func.name, shape)));
        }
    }
    // Callers go first, so that a copy is made from a body that has no token yet.
    let mut pending: Vec<_> = components.concat().into_iter().map(|name| (name, None)).collect();
    let (mut versions, mut remarks) = (FxHashMap::default(), FxHashMap::default());
    while let Some((name, token_shape)) = pending.pop() {
        if !has_consumer(&module.funcs[&name], &receivers) {
            continue;
        }
        let mut func = module.funcs[&name].clone();
        let pairs = find_pairs(&func, module, policy, &receivers, token_shape);
        let first_token = func.locals.count() - usize::from(token_shape.is_some());
        if token_shape.is_some() && pairs.by_consumer.values().all(|(dead, _)| dead.release.is_some()) {
            func.body.ops.insert(0, Op::new(&rc::FREE, func.params().last().copied()).at(func.loc));
        }
        open_and_reuse(&mut func, pairs.by_consumer, |callee| {
            *versions.entry(callee).or_insert_with(|| {
                let version = add_version(module, callee, receivers[&callee]);
                pending.push((version, Some(receivers[&callee])));
                version
            })
        });
        let frees = place_frees(&func, first_token);
        insert(&mut func, frees);
        let rewritten_allocations = avoid_unused_copies(&mut func);
        let describe = |remark: Remark| {
            let writes_all_fields = rewritten_allocations.contains(&remark.op);
            let reason =
                if writes_all_fields { "it reuses a released cell if that is unique".into() } else { remark.reason };
            Remark { reason, ..remark }
        };
        remarks.insert(name, pairs.remarks.into_iter().map(describe).collect::<Vec<_>>());
        module.add(func);
    }
    if !versions.is_empty() {
        remove_unreachable_functions(module);
    }
    for &name in module.funcs.keys() {
        for Remark { loc, is_taken, reason, .. } in remarks.remove(&name).unwrap_or_default() {
            match is_taken {
                true => cx.taken("reuse", name, loc, reason),
                false => cx.missed("reuse", name, loc, reason),
            }
        }
    }
    Ok(())
}

fn add_version(module: &mut Module, original: Symbol, shape: CellShape) -> Symbol {
    let name = module.fresh_name(&format!("{original}_reusing"));
    let mut func = Func { name, ..module.funcs[&original].clone() };
    let token = func.locals.value(Type::new(TypeKind::Token(shape.size)));
    func.locals.set_name(token, "token");
    func.body.params.push(token);
    module.add(func);
    name
}

/// `get_version` returns the copy of a callee that takes a token.
fn open_and_reuse(
    func: &mut Func,
    mut pairs: FxHashMap<OpId, (Dead, Vec<u32>)>,
    mut get_version: impl FnMut(Symbol) -> Symbol,
) {
    let opened: FxHashMap<OpId, Dead> = pairs.values().filter_map(|(dead, _)| Some((dead.release?, *dead))).collect();
    // A shared cell is worth copying only for the sake of fields that then need no writing.
    let copied: FxHashSet<OpId> =
        pairs.values().filter(|(_, same)| !same.is_empty()).filter_map(|(dead, _)| dead.release).collect();
    let mut tokens = FxHashMap::default();
    func.body.walk_mut(&mut |op| {
        if let Some(dead) = opened.get(&op.id()) {
            let token = func.locals.value(Type::new(TypeKind::Token(dead.shape.size)));
            func.locals.set_name(token, "token");
            tokens.insert(op.id(), token);
            if op.is(&rc::DEC) {
                op.attrs = vec![Attr::Variant(dead.variant), Attr::Fields(Vec::new())];
            }
            op.def = if copied.contains(&op.id()) { &rc::OPEN } else { &rc::SALVAGE };
            op.results.push(token);
        } else if let Some((dead, unchanged)) = pairs.remove(&op.id()) {
            let token = dead.release.map_or(dead.cell, |release| tokens[&release]);
            if op.def.role == Role::Call {
                set_callee(op, get_version(op.symbol()));
                return op.operands.push(token);
            }
            op.def = &rc::REUSE;
            op.operands.insert(0, token);
            op.attrs.push(Attr::Fields(unchanged));
        }
    });
}

/// `rc.open` copies a shared cell at once. Where more paths free the token than use it, that copy would mostly be wasted.
/// Returns the allocations that then have to write all their fields.
fn avoid_unused_copies(func: &mut Func) -> FxHashSet<OpId> {
    let mut rewritten_allocations = FxHashSet::default();
    let mut net_use_counts = FxHashMap::<Value, i32>::default();
    func.body.walk(&mut |op| {
        if op.is(&rc::OPEN) {
            net_use_counts.insert(op.result(), 0);
        } else if let Some(count) = op.operands.first().and_then(|token| net_use_counts.get_mut(token)) {
            *count += if op.is(&rc::FREE) { -1 } else { 1 };
        }
    });
    let is_seldom_used = |token: &Value| net_use_counts.get(token).is_some_and(|&count| count < 0);
    func.body.walk_mut(&mut |op| {
        if op.is(&rc::OPEN) && is_seldom_used(&op.result()) {
            op.def = &rc::SALVAGE;
        } else if op.is(&rc::REUSE) && is_seldom_used(&op.operands[0]) {
            op.attrs = vec![Attr::Variant(op.variant()), Attr::Fields(Vec::new())];
            rewritten_allocations.insert(op.id());
        }
    });
    rewritten_allocations
}

/// Frees each new token, from the value `first_token` on, where a branch loses its last chance to use it.
fn place_frees(func: &Func, first_token: usize) -> Insertions {
    let flow = FlowGraph::new(func);
    let liveness = Liveness::new(&flow, |value| value.index() >= first_token);
    let mut frees = Insertions::default();
    func.body.walk(&mut |op| {
        for region in op.regions.iter().filter(|region| !flow.only_crashes(flow.start(region))) {
            let lost = liveness.lost_between(flow.point(op).node, flow.start(region));
            frees.insert(region.ops[0].id(), lost.map(|token| (&rc::FREE, token)).collect());
        }
    });
    frees
}
