//! Pairs the allocations and calls of one function with the cells that are released on every path to them.

use super::{Allocation, Candidate, MAX_CANDIDATES, ReusePolicy};
use crate::rc::fuse_refcounts::released_variants;
use rustc_hash::FxHashMap;
use terrace_analysis::{FlowGraph, Origin, Projections};
use terrace_dialects::ops::rc;
use terrace_dialects::{Block, Control, Func, Label, Loc, Module, Op, OpId, Role, Symbol, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub struct CellShape {
    pub size: u32,
    has_refcount: bool,
}

impl CellShape {
    /// `None` if a value of this variant may have no cell.
    fn of_variant(module: &Module, ty: Type, variant: u32) -> Option<Self> {
        let size = module.cell_size(ty, variant).filter(|_| !module.is_small(ty, variant))?;
        Some(Self { size, has_refcount: !module.unshared.contains(&ty) })
    }
}

/// The functions that could use a token, each with the shape that it allocates.
pub type TokenReceivers = FxHashMap<Symbol, CellShape>;

#[derive(Clone, Copy, PartialEq)]
pub struct Dead {
    /// `None` for a token that is a parameter, which is then `cell`.
    pub release: Option<OpId>,
    pub cell: Value,
    pub variant: u32,
    pub shape: CellShape,
}

#[derive(Default)]
pub struct Pairs {
    /// For each allocation or call, its dead cell and the fields that are already right.
    pub by_consumer: FxHashMap<OpId, (Dead, Vec<u32>)>,
    /// The shape of the last allocation outside loops, here or in a callee, that has no cell to reuse.
    pub unpaired_shape: Option<CellShape>,
    /// One for each allocation and paired call.
    pub remarks: Vec<Remark>,
}

pub struct Remark {
    pub op: OpId,
    pub loc: Loc,
    pub is_taken: bool,
    pub reason: String,
}

/// An allocation, or a call that could use a token.
#[derive(Clone, Copy, PartialEq)]
struct Consumer {
    shape: CellShape,
    is_call: bool,
}

struct Pairing<'a> {
    module: &'a Module,
    func: &'a Func,
    policy: &'a dyn ReusePolicy,
    receivers: &'a TokenReceivers,
    flow: FlowGraph<'a>,
    projections: Projections<'a>,
    variants: FxHashMap<OpId, u32>,
    /// The cells loaded so far, each with its position in the order of first loads.
    load_indices: FxHashMap<Value, usize>,
    /// The cells that are still unused on every break seen so far to each label.
    at_label: FxHashMap<Label, Vec<Dead>>,
    loop_depth: usize,
    pairs: Pairs,
}

/// With a `token_shape`, the last parameter of `func` is a token to use.
pub fn find_pairs(
    func: &Func,
    module: &Module,
    policy: &dyn ReusePolicy,
    receivers: &TokenReceivers,
    token_shape: Option<CellShape>,
) -> Pairs {
    let (flow, projections) = (FlowGraph::new(func), Projections::new(func));
    let variants = released_variants(func, &flow, &projections);
    let (load_indices, at_label, loop_depth, pairs) = Default::default();
    let mut pairing = Pairing {
        module,
        func,
        policy,
        receivers,
        flow,
        projections,
        variants,
        load_indices,
        at_label,
        loop_depth,
        pairs,
    };
    let token =
        token_shape.zip(func.params().last()).map(|(shape, &cell)| Dead { release: None, cell, variant: 0, shape });
    pairing.pair_block(&func.body, Vec::from_iter(token), &[]);
    pairing.pairs
}

/// Keeps in `common` the cells that are also in `cells`. It starts as everything.
fn intersect(common: &mut Option<Vec<Dead>>, cells: Option<Vec<Dead>>) {
    match (common.as_mut(), cells) {
        (Some(common), Some(cells)) => common.retain(|cell| cells.contains(cell)),
        (None, cells) => *common = cells,
        (Some(_), None) => {}
    }
}

impl<'a> Pairing<'a> {
    /// Returns the cells that are unused when `block` yields, if it does. `outer_consumers` run after the block.
    fn pair_block(
        &mut self,
        block: &'a Block,
        mut unused: Vec<Dead>,
        outer_consumers: &[Consumer],
    ) -> Option<Vec<Dead>> {
        let reaches_join = matches!(block.terminator().def.control, Control::Yield | Control::Break);
        let outer_consumers = if reaches_join { outer_consumers } else { &[] };
        let mut later_consumers = outer_consumers.to_vec();
        later_consumers.extend(block.ops.iter().rev().filter_map(|op| self.describe_consumer(op)));
        for op in &block.ops {
            let consumer = later_consumers.pop_if(|_| self.describe_consumer(op).is_some());
            let next_consumers = &later_consumers[later_consumers.len().saturating_sub(MAX_CANDIDATES)..];
            match op.def.control {
                Control::Yield => return Some(unused),
                Control::Break => {
                    let mut common = self.at_label.remove(&op.label());
                    intersect(&mut common, Some(std::mem::take(&mut unused)));
                    self.at_label.extend(common.map(|common| (op.label(), common)));
                }
                Control::Loop => {
                    self.loop_depth += 1;
                    self.pair_block(&op.regions[0], Vec::new(), &[]);
                    self.loop_depth -= 1;
                }
                Control::Branch | Control::Block => {
                    let mut common = None;
                    for region in &op.regions {
                        intersect(&mut common, self.pair_block(region, unused.clone(), next_consumers));
                    }
                    intersect(&mut common, op.defined_label().and_then(|label| self.at_label.remove(&label)));
                    unused.retain(|cell| common.as_ref().is_some_and(|common| common.contains(cell)));
                }
                _ if self.flow.only_crashes(self.flow.point(op).node) => {}
                _ if let Some(Consumer { shape, is_call }) = consumer => {
                    // A call leaves cells for the function's own allocations. An allocation in a branch leaves them for
                    // the calls after the branch, which run whichever way it goes.
                    let rivals = if is_call { next_consumers } else { outer_consumers };
                    let reserved_count =
                        rivals.iter().filter(|&&it| it == Consumer { shape, is_call: !is_call }).count();
                    let mut indices: Vec<_> = (0..unused.len()).filter(|&index| unused[index].shape == shape).collect();
                    let is_reserved = !indices.is_empty() && indices.len() <= reserved_count;
                    indices.retain(|_| !is_reserved);
                    let pair = match is_call {
                        true => self.choose_for_call(op, &indices),
                        false => self.choose_for_allocation(op, shape, &unused, &indices, is_reserved),
                    };
                    match pair {
                        Some((index, fields)) => {
                            drop(self.pairs.by_consumer.insert(op.id(), (unused.remove(index), fields)))
                        }
                        None if self.loop_depth == 0 => self.pairs.unpaired_shape = Some(shape),
                        None => {}
                    }
                }
                _ if op.is(&rc::LOAD) => {
                    let load_count = self.load_indices.len();
                    self.load_indices.entry(op.operands[0]).or_insert(load_count);
                }
                _ => {
                    unused.extend(self.find_dead_cell(op));
                    unused.drain(..unused.len().saturating_sub(MAX_CANDIDATES));
                }
            }
        }
        None
    }

    fn add_remark(&mut self, op: &Op, is_taken: bool, reason: String) {
        self.pairs.remarks.push(Remark { op: op.id(), loc: op.loc, is_taken, reason });
    }

    fn describe_consumer(&self, op: &Op) -> Option<Consumer> {
        let is_call = op.def.role == Role::Call;
        let shape = match is_call {
            true => *self.receivers.get(&op.symbol())?,
            false => op
                .is(&rc::ALLOC)
                .then(|| CellShape::of_variant(self.module, self.func.ty(op.result()), op.variant()))??,
        };
        Some(Consumer { shape, is_call })
    }

    fn find_dead_cell(&self, op: &Op) -> Option<Dead> {
        let variant = if op.is(&rc::TAKE) { op.variant() } else { *self.variants.get(&op.id())? };
        let cell = op.operands[0];
        let shape = CellShape::of_variant(self.module, self.func.ty(cell), variant)?;
        Some(Dead { release: Some(op.id()), cell, variant, shape })
    }

    fn choose_for_call(&mut self, call: &Op, indices: &[usize]) -> Option<(usize, Vec<u32>)> {
        let &index = indices.last()?;
        let reason = format!("@{} receives a released cell to reuse, if that is unique", call.symbol());
        self.add_remark(call, true, reason);
        Some((index, Vec::new()))
    }

    /// Returns the index of one of the `unused` cells, chosen among `indices`, and its unchanged fields.
    fn choose_for_allocation(
        &mut self,
        alloc: &Op,
        shape: CellShape,
        unused: &[Dead],
        indices: &[usize],
        is_reserved: bool,
    ) -> Option<(usize, Vec<u32>)> {
        let ty = self.func.ty(alloc.result());
        let find_unchanged_fields = |dead: &Dead| -> Vec<u32> {
            let was_there = |(field, value): &(u32, &Value)| {
                let origin = Origin { parent: dead.cell, projection: Some((alloc.variant(), *field)) };
                self.func.ty(dead.cell) == ty && self.projections.origin(**value) == Some(origin)
            };
            (0..).zip(&alloc.operands).filter(was_there).map(|(field, _)| field).collect()
        };
        let describe = |dead: &Dead| Candidate {
            cell: dead.cell,
            ty: self.func.ty(dead.cell),
            variant: dead.variant,
            unchanged_fields: find_unchanged_fields(dead),
            load_index: self.load_indices.get(&dead.cell).copied().unwrap_or(0),
        };
        let mut candidates: Vec<_> = indices.iter().map(|&index| describe(&unused[index])).collect();
        let allocation = Allocation { module: self.module, func: self.func, op: alloc };
        let chosen = if candidates.is_empty() { None } else { self.policy.choose_candidate(&allocation, &candidates) };
        let Some(chosen) = chosen else {
            let reason = match (unused.len(), candidates.len()) {
                _ if is_reserved => "the released cells of that size go to later calls",
                (0, _) => "no cell is released before it",
                (_, 0) => "the released cells have other sizes",
                _ => "the reuse policy rejects the released cells of that size",
            };
            self.add_remark(alloc, false, format!("{} bytes are allocated: {reason}", shape.size));
            return None;
        };
        let unchanged =
            if self.policy.writes_all_fields() { Vec::new() } else { candidates.swap_remove(chosen).unchanged_fields };
        let (written_count, field_count) = (alloc.operands.len() - unchanged.len(), alloc.operands.len());
        let reason =
            format!("it reuses a released cell if that is unique, and writes {written_count} of {field_count} fields");
        self.add_remark(alloc, true, reason);
        Some((indices[chosen], unchanged))
    }
}
