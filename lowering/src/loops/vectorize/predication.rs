//! Control flow in a tile: real jumps where the lanes agree, and masks where they may not.
//!
//! A jump under a mask adds its lanes and values to the accumulators of its target, and control goes on with the next
//! op. The accumulators are SSA values, which each guard and masked loop passes through.

use super::linearize::{is_assumption, is_safe_in_inactive_lanes};
use super::tile::{Part, Tile};
use crate::edit::break_to;
use std::ops::Range;
use terrace_analysis::CountedLoop;
use terrace_analysis::divergence::find_jump_target;
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Attr, Block, Control, Label, Op, Type, Value};

/// A lane that never ends must not hide a crash in an earlier one, so a tile falls back after this many iterations.
const MAX_MASKED_ITERATIONS: u128 = 1 << 26;

/// Where the jumps to a branch, block or loop go.
#[derive(Clone, Copy)]
pub enum Join {
    /// To its copy, which has this label. A `continue` also passes the remaining iterations, if they are limited.
    Uniform { label: Option<Label>, fuel: Option<Value> },
    /// The first accumulator for the jumps that leave it, and for those that continue it: a mask for each vector, and
    /// then the values.
    Masked { exit: usize, latch: usize },
}

impl<'t> Tile<'t> {
    /// `parents` holds the enclosing ops. In a divergent one, this leaves the block open, and otherwise a jump ends it.
    pub fn build_ops(&mut self, ops: &'t [Op], parents: &mut Vec<&'t Op>) {
        for (index, op) in ops.iter().enumerate() {
            self.b.loc = op.loc;
            if op.def.control == Control::Next {
                self.build_regionless_op(op);
                continue;
            }
            self.test_deferred_checks();
            if op.regions.is_empty() {
                self.build_jump(op, parents);
            } else if !self.plan.divergence.is_divergent(op) {
                self.build_uniform(op, parents);
            } else if let Some(arrived) = self.build_divergent(op, parents) {
                return self.build_masked(arrived, &ops[index + 1..], false, parents);
            }
        }
        self.test_deferred_checks();
    }

    /// The types of the values that hold these, in all their parts.
    fn list_part_types(&self, values: &[Value]) -> Vec<Type> {
        let types_of = |&value: &Value| {
            let ty = self.b.ty(value);
            let part = if self.plan.is_varying(value) { self.list_vector_types(ty) } else { vec![ty] };
            part.repeat(self.list_parts(value).len())
        };
        values.iter().flat_map(types_of).collect()
    }

    /// `values` in the form that `receivers` are held in, each with the part that it is for.
    fn convert_for(&mut self, receivers: &[Value], values: &[Value]) -> Vec<(Part, Value)> {
        let mut converted = Vec::new();
        for (&receiver, &value) in receivers.iter().zip(values) {
            for part in self.list_parts(receiver) {
                let held = if self.plan.is_varying(receiver) {
                    self.get_vectors(value, part)
                } else {
                    vec![self.get_scalar(value, part.row)]
                };
                converted.extend(held.into_iter().map(|value| (part, value)));
            }
        }
        converted
    }

    fn flatten_for(&mut self, receivers: &[Value], values: &[Value]) -> Vec<Value> {
        self.convert_for(receivers, values).into_iter().map(|(_, value)| value).collect()
    }

    /// Defines `receivers` as the first of `flattened`.
    fn bind(&mut self, receivers: &[Value], mut flattened: &[Value]) {
        for &receiver in receivers {
            let own = flattened.split_off(..self.list_part_types(&[receiver]).len()).expect("each part has its values");
            let parts = own.chunks(own.len() / self.list_parts(receiver).len()).map(<[_]>::to_vec).collect();
            self.values.insert(receiver, parts);
        }
    }

    fn build_full_mask(&mut self) -> Vec<Value> {
        self.mask.clone().unwrap_or_else(|| vec![self.b.splat(1, self.vector_type(Type::I1)); self.plan.vectors])
    }

    /// The initial fuel of a loop, if one of its lanes might never end while another's check would fail.
    fn build_initial_fuel(&mut self, loop_op: &Op, is_masked: bool) -> Option<Value> {
        let may_not_end = loop_op.is_loop() && CountedLoop::new(loop_op, &self.plan.defs).is_none();
        (is_masked && may_not_end && self.plan.has_checks()).then(|| self.b.constant(MAX_MASKED_ITERATIONS, Type::I64))
    }

    fn spend_fuel(&mut self, fuel: Value) -> Value {
        let is_spent = self.b.compare_with("eq", fuel, 0);
        self.fall_back_if(&[is_spent]);
        self.b.binary_with(&arith::SUBI, fuel, 1)
    }

    fn build_jump(&mut self, jump: &Op, parents: &[&Op]) {
        let Some(target) = find_jump_target(jump, parents).map(|depth| parents[depth]) else {
            if !parents.last().is_some_and(|parent| self.plan.divergence.is_divergent(parent)) {
                return self.b.push(break_to(self.fallback, []));
            }
            let always = self.b.constant(1, Type::I1);
            return self.fall_back_if(&[always]);
        };
        let is_latch = jump.def.control == Control::Continue;
        let receivers = if is_latch { &target.regions[0].params[..] } else { &target.results[..] };
        match self.joins[&target.id()] {
            Join::Uniform { label, fuel } => {
                let mut operands = self.flatten_for(receivers, &jump.operands);
                operands.extend(fuel.filter(|_| is_latch).map(|fuel| self.spend_fuel(fuel)));
                let mut copy = Op::new(jump.def, operands);
                copy.attrs.extend(jump.target().and(label).map(Attr::Label));
                self.b.push(copy);
            }
            Join::Masked { exit, latch } => {
                let (first, mask) = (if is_latch { latch } else { exit }, self.build_full_mask());
                for (vector, &lanes) in mask.iter().enumerate() {
                    let union =
                        self.accumulators[first + vector].1.map_or(lanes, |old| self.b.binary(&arith::ORI, old, lanes));
                    self.accumulators[first + vector].1 = Some(union);
                }
                // All the lanes that continue a loop with one latch do so at once.
                let is_partial = !is_latch || target.find_latches().len() > 1;
                for (index, (part, new)) in (first + mask.len()..).zip(self.convert_for(receivers, &jump.operands)) {
                    let old = self.accumulators[index].1.filter(|_| is_partial);
                    self.accumulators[index].1 =
                        Some(old.map_or(new, |old| self.b.select(mask[part.vector], new, old)));
                }
            }
        }
    }

    /// A branch, block or loop on which the lanes agree.
    fn build_uniform(&mut self, op: &'t Op, parents: &mut Vec<&'t Op>) {
        let (mask, label) = (self.mask.clone(), op.defined_label().map(|_| self.b.locals.label()));
        let fuel = self.build_initial_fuel(op, mask.is_some());
        let mut copy = match label {
            Some(label) => {
                let initial_values = self.flatten_for(&op.regions[0].params, &op.operands);
                Op::new(op.def, initial_values.into_iter().chain(fuel)).with(Attr::Label(label))
            }
            None => op.attrs.iter().cloned().fold(Op::new(op.def, [self.get_scalar(op.operands[0], 0)]), Op::with),
        };
        parents.push(op);
        for region in &op.regions {
            let initial_values = if label.is_some() { &copy.operands[..] } else { &[] };
            let params: Vec<_> = initial_values.iter().map(|&value| self.b.locals.value(self.b.ty(value))).collect();
            self.bind(&region.params, &params);
            self.joins.insert(op.id(), Join::Uniform { label, fuel: fuel.and(params.last().copied()) });
            self.b.begin();
            self.build_ops(&region.ops, parents);
            copy.regions.push(self.b.end(params));
            self.mask.clone_from(&mask);
        }
        parents.pop();
        let results = self.b.values(copy.at(op.loc), self.list_part_types(&op.results));
        self.bind(&op.results, &results);
    }

    /// Adds the accumulators of a join whose jumps pass `receivers`, and returns the index of the first.
    fn push_accumulators(&mut self, receivers: &[Value]) -> usize {
        let first = self.accumulators.len();
        let types = [vec![self.vector_type(Type::I1); self.plan.vectors], self.list_part_types(receivers)].concat();
        self.accumulators.extend(types.into_iter().map(|ty| (ty, None)));
        first
    }

    fn read_accumulators(&mut self, range: Range<usize>) -> Vec<Value> {
        self.accumulators[range].iter().map(|&(ty, value)| value.unwrap_or_else(|| self.b.splat(0, ty))).collect()
    }

    fn write_accumulators(&mut self, first: usize, values: &[Value]) {
        self.accumulators[first..].iter_mut().zip(values).for_each(|(accumulator, &value)| accumulator.1 = Some(value));
    }

    /// Removes the accumulators from `first` on, and returns their masks and their values.
    fn pop_accumulators(&mut self, first: usize) -> (Vec<Value>, Vec<Value>) {
        let mut masks = self.read_accumulators(first..self.accumulators.len());
        self.accumulators.truncate(first);
        let values = masks.split_off(self.plan.vectors);
        (masks, values)
    }

    /// Whether the ops may run when no lane is active, and are few enough not to be worth a test.
    /// With `may_read`, consecutive items are expected to be in bounds in any case. The tile falls back if they are not.
    fn is_safe_without_lanes(&self, ops: &[Op], may_read: bool) -> bool {
        const MAX_OPS: usize = 24;
        let (plan, mut op_count) = (self.plan, 0);
        let is_safe = |op: &Op| {
            matches!(op.def.control, Control::Yield | Control::Break | Control::Continue)
                || (is_assumption(op) && plan.is_varying(op.operands[0]))
                || (op.def.wrapping_form().is_some() && plan.is_varying(op.result()))
                || (may_read && op.is(&flow::IF) && plan.depends_on_items(op))
                || (may_read && op.is_list_read() && plan.is_run(op) && !plan.reads_output(op))
                || (is_safe_in_inactive_lanes(op, self.module, &self.b.locals, &plan.defs) && !plan.is_speculated(op))
        };
        !ops.iter().any(|op| {
            op.any(|op| {
                op_count += 1;
                op_count > MAX_OPS || !is_safe(op)
            })
        })
    }

    /// Builds ops for the lanes of `mask`, which may be none.
    fn build_masked(&mut self, mask: Vec<Value>, ops: &'t [Op], may_read: bool, parents: &mut Vec<&'t Op>) {
        let has_lanes = (!self.is_safe_without_lanes(ops, may_read)).then(|| self.build_any(&mask));
        self.mask = Some(mask);
        let Some(has_lanes) = has_lanes else { return self.build_ops(ops, parents) };
        let before = self.accumulators.clone();
        self.b.begin();
        self.build_ops(ops, parents);
        let changed: Vec<_> = (0..before.len()).filter(|&index| self.accumulators[index] != before[index]).collect();
        self.b.push(Op::new(&flow::YIELD, changed.iter().filter_map(|&index| self.accumulators[index].1)));
        let taken = self.b.end([]);
        self.accumulators = before;
        self.b.begin();
        let old_values: Vec<_> = changed.iter().flat_map(|&index| self.read_accumulators(index..index + 1)).collect();
        self.b.push(Op::new(&flow::YIELD, old_values.clone()));
        let guard = Op::new(&flow::IF, [has_lanes]).with_regions([taken, self.b.end([])]);
        let results = self.b.values(guard, self.b.locals.types(&old_values));
        changed.into_iter().zip(results).for_each(|(index, result)| self.write_accumulators(index, &[result]));
    }

    /// A branch, block or loop under masks. Returns the lanes that reach its end, unless all do.
    fn build_divergent(&mut self, op: &'t Op, parents: &mut Vec<&'t Op>) -> Option<Vec<Value>> {
        let (outer_mask, exit) = (self.mask.clone(), self.push_accumulators(&op.results));
        self.joins.insert(op.id(), Join::Masked { exit, latch: self.accumulators.len() });
        parents.push(op);
        match op.def.control {
            Control::Loop => {
                let was_in_ragged_loop = self.is_in_ragged_loop;
                let has_uniform_bounds =
                    |it: CountedLoop| self.plan.is_uniform(it.start) && self.plan.is_uniform(it.limit);
                self.is_in_ragged_loop |= !CountedLoop::new(op, &self.plan.defs).is_none_or(has_uniform_bounds);
                self.build_masked_loop(op, if op.has_nonlocal_exit() { 0 } else { exit }, parents);
                self.is_in_ragged_loop = was_in_ragged_loop;
            }
            Control::Block => self.build_ops(&op.regions[0].ops, parents),
            _ => self.build_masked_branch(op, parents),
        }
        parents.pop();
        self.mask = outer_mask;
        let (arrived, results) = self.pop_accumulators(exit);
        self.bind(&op.results, &results);
        op.has_nonlocal_exit().then_some(arrived)
    }

    fn build_masked_branch(&mut self, branch: &'t Op, parents: &mut Vec<&'t Op>) {
        let mut remaining = self.build_full_mask();
        for (index, region) in branch.regions.iter().enumerate() {
            let mut taken = remaining.clone();
            for vector in (0..self.plan.vectors).filter(|_| index + 1 < branch.regions.len()) {
                let (is_chosen, none) =
                    (self.build_is_chosen(branch, index, vector), self.b.splat(0, self.vector_type(Type::I1)));
                taken[vector] = self.b.select(remaining[vector], is_chosen, none);
                remaining[vector] = self.b.binary(&arith::XORI, remaining[vector], taken[vector]);
            }
            self.build_masked(taken, &region.ops, self.plan.depends_on_items(branch), parents);
        }
    }

    /// The lanes of one vector for which a branch takes this region, which is not its last.
    fn build_is_chosen(&mut self, branch: &Op, region_index: usize, vector: usize) -> Value {
        let (subject, part) = (branch.operands[0], Part { row: 0, vector });
        if branch.is(&flow::IF) {
            return self.get_vector(subject, part);
        }
        let keys = &branch.cases()[region_index];
        if self.plan.is_uniform(subject) {
            let regions: [Block; 2] = [1, 0].map(|bit| self.b.yielding_block(|b| vec![b.constant(bit, Type::I1)]));
            let test =
                Op::new(&flow::SWITCH, [self.get_scalar(subject, 0)]).with(Attr::Cases(vec![keys.clone(), Vec::new()]));
            let is_chosen = self.b.value(test.with_regions(regions), Type::I1);
            return self.broadcast(is_chosen);
        }
        let subject = self.get_vector(subject, part);
        let tests: Vec<_> = keys.iter().map(|&key| self.b.compare_with("eq", subject, key)).collect();
        tests.into_iter().reduce(|a, b| self.b.binary(&arith::ORI, a, b)).expect("only the last case is `_`")
    }

    /// A loop that runs until no lane continues. It carries the accumulators from `first_carried` on.
    fn build_masked_loop(&mut self, loop_op: &'t Op, first_carried: usize, parents: &mut Vec<&'t Op>) {
        let (body, label, carried) =
            (&loop_op.regions[0], self.b.locals.label(), first_carried..self.accumulators.len());
        let (lanes, own_values) = (self.build_full_mask(), self.flatten_for(&body.params, &loop_op.operands));
        let (accumulated, fuel) = (self.read_accumulators(carried.clone()), self.build_initial_fuel(loop_op, true));
        let initial_values = [&lanes[..], &own_values, &accumulated, fuel.as_slice()].concat();
        let params: Vec<_> = initial_values.iter().map(|&value| self.b.locals.value(self.b.ty(value))).collect();
        let (active_lanes, rest) = params.split_at(lanes.len());
        let (own_params, rest) = rest.split_at(own_values.len());

        self.b.begin();
        self.mask = Some(active_lanes.to_vec());
        self.bind(&body.params, own_params);
        self.write_accumulators(first_carried, &rest[..carried.len()]);
        let latch = self.push_accumulators(&body.params);
        self.write_accumulators(latch + lanes.len(), own_params);
        self.build_ops(&body.ops, parents);
        self.b.loc = loop_op.loc;
        let ((next_lanes, next_values), accumulated) =
            (self.pop_accumulators(latch), self.read_accumulators(carried.clone()));
        let continues = self.build_any(&next_lanes);
        self.b.when(continues, false, |b| b.push(break_to(label, accumulated.clone())));
        let next_fuel = rest.get(carried.len()).map(|&fuel| self.spend_fuel(fuel));
        let next = [&next_lanes[..], &next_values, &accumulated, next_fuel.as_slice()].concat();
        self.b.push(Op::new(&flow::CONTINUE, next).with(Attr::Label(label)));
        let copy =
            Op::new(&flow::LOOP, initial_values).with(Attr::Label(label)).with_regions([self.b.end(params.clone())]);
        let results = self.b.values(copy, self.b.locals.types(&accumulated));
        self.write_accumulators(first_carried, &results);
    }
}
