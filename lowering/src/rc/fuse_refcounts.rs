//! Fuses the `rc.inc` of each surviving field of a released value, and the value's `rc.dec`, into one
//! `rc.take`. Where the value is unique, or is not a cell, that changes no reference count at all.
//!
//! A cell's variant is known wherever a load from it dominates the release, and a release that
//! knows its variant is specialised even if no field survives.

use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use terrace_analysis::{Dominance, FlowGraph, Origin, Projections};
use terrace_dialects::ops::rc;
use terrace_dialects::{Attr, Diagnostic, Func, Module, Op, OpId, Value};

pub const PASS: Pass = Pass::optional(
    "fuse-counts",
    Level::Rc,
    "Moves fields out of released values without changing their reference counts.",
    run,
)
.deciding(&["counts"])
.when(|strategy| !strategy.is("counts", "calls"));

/// The variant of the value that each `rc.dec` releases, where that is known.
pub(super) fn released_variants(func: &Func, flow: &FlowGraph, projections: &Projections) -> FxHashMap<OpId, u32> {
    let dominance = Dominance::new(&flow.graph, flow.entry);
    let mut variants = FxHashMap::default();
    func.body.walk(&mut |op| {
        let reader = op.is(&rc::DEC).then(|| projections.reader(op.operands[0], flow.point(op), flow, &dominance));
        variants.extend(reader.flatten().map(|reader| (op.id(), reader.variant())));
    });
    variants
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, module, _| {
        let projections = Projections::new(func);
        let variants = released_variants(func, &FlowGraph::new(func), &projections);
        let origins: FxHashMap<Value, Origin> = projections.into_origins();
        func.rewrite(|b, op| {
            let Some(&variant) = variants.get(&op.id()) else { return b.push(op) };
            let (aggregate, mut kept) = (op.operands[0], BTreeMap::new());
            let field_of = |inc: &Op| {
                let origin = origins.get(inc.operands.first().filter(|_| inc.is(&rc::INC))?)?;
                origin
                    .projection
                    .filter(|projection| origin.parent == aggregate && projection.0 == variant)
                    .map(|projection| projection.1)
            };
            while let Some(field) = b.ops().last().and_then(field_of).filter(|field| !kept.contains_key(field)) {
                kept.extend(b.ops().pop().map(|inc| (field, inc.operands[0])));
            }
            if kept.is_empty() && module.variants(b.ty(aggregate)).is_none() {
                return b.push(op);
            }
            let take = Op::new(&rc::TAKE, std::iter::once(aggregate).chain(kept.values().copied()));
            b.push(take.with(Attr::Variant(variant)).with(Attr::Fields(kept.into_keys().collect())));
        });
    });
    Ok(())
}
