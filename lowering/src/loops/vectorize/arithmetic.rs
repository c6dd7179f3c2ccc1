//! Widens the ops that have no regions. A check may fail where the op would not have crashed, since the iterations then
//! run again as scalars.

use super::common_iterations::LANE_MINIMUM;
use super::linearize::{get_assumed_value, is_assumption};
use super::math_functions::MathFunction;
use super::overflow::FailureTest;
use super::speculation::is_extension;
use super::tile::{Part, Tile};
use terrace_analysis::{is_speculatable, is_speculatable_if_unused, may_return_poison};
use terrace_dialects::ops::{arith, array, flow, list, num};
use terrace_dialects::{Arithmetic, Op, Traits, Type, Value, Values};

impl Tile<'_> {
    pub fn build_regionless_op(&mut self, op: &Op) {
        if self.relies_on_checks(op) {
            self.test_deferred_checks();
        }
        if self.plan.reads_output(op) {
            self.assume_no_dependence(op);
        }
        if let Some(expected) = get_assumed_value(op) {
            self.build_assumption(op.operands[0], expected);
        } else if op.is(&list::LEN) {
            self.build_length(op);
        } else if op.is(&LANE_MINIMUM) {
            self.build_lane_minimum(op);
        } else if !self.plan.is_varying(op.results[0]) {
            self.build_on_scalars(op);
        } else if op.is_list_read() {
            self.build_read(op);
        } else if op.is(&list::SLICE) {
            self.build_slices(op);
        } else {
            let mut failures = Vec::new();
            let parts =
                self.list_parts(op.results[0]).into_iter().map(|part| self.widen(op, part, &mut failures)).collect();
            self.fall_back_if(&failures);
            self.define_results(op, parts);
        }
    }

    /// Whether the tile's form of `op` may be undefined where a deferred check has failed.
    fn relies_on_checks(&self, op: &Op) -> bool {
        let is_total = op.def.wrapping_form().is_some()
            || is_assumption(op)
            || is_speculatable(op, &self.b.locals, &self.plan.defs)
            || (op.is(&arith::FPTOSI) && self.converts_by_bits(self.b.ty(op.result())));
        let has_precondition = op.has(Traits::PARTIAL) && (self.defers_assumption || op.has(Traits::ELEMENTWISE));
        !is_total && (has_precondition || op.operands.iter().any(|&operand| self.plan.is_varying(operand)))
    }

    /// `parts` has, for each part, one value for each of several results, or else all that the only result takes.
    fn define_results(&mut self, op: &Op, parts: Vec<Vec<Value>>) {
        if let [only] = op.results[..] {
            return drop(self.values.insert(only, parts));
        }
        for (index, &result) in op.results.iter().enumerate() {
            self.values.insert(result, parts.iter().map(|part| vec![part[index]]).collect());
        }
    }

    fn build_assumption(&mut self, condition: Value, expected: bool) {
        let (is_varying, mut failures) = (self.plan.is_varying(condition), Vec::new());
        for part in self.list_parts(condition) {
            let actual =
                if is_varying { self.get_vector(condition, part) } else { self.get_scalar(condition, part.row) };
            let fails = if expected { self.b.binary_with(&arith::XORI, actual, 1) } else { actual };
            match is_varying {
                true => self.defer_check(FailureTest::Nonzero, fails, part),
                false => failures.push(fails),
            }
        }
        self.defers_assumption |= is_varying;
        self.fall_back_if(&failures);
    }

    /// `op` on these scalars. Where it would crash, the tile falls back.
    fn build_scalar_op(&mut self, op: &Op, operands: Vec<Value>) -> Values {
        let mut copy = Op::new(op.def, operands);
        copy.attrs = op.attrs.clone();
        if let Some(build_condition) = op.def.trap_condition {
            let would_trap = build_condition(self.b, &copy);
            self.fall_back_if(&[would_trap]);
            copy.def = op.def.unchecked_form.unwrap_or(op.def);
        }
        if self.plan.reads_output(op) {
            copy.def = &array::LOAD;
        }
        let results = self.b.values(copy, self.b.locals.types(&op.results));
        if !may_return_poison(op, &self.b.locals, &self.plan.defs) {
            return results;
        }
        // The op may have been moved above its guard, and a speculation may test its result.
        results.into_iter().map(|result| self.b.infer(Op::new(&num::FREEZE, [result]))).collect()
    }

    /// An op whose result is uniform or strided.
    fn build_on_scalars(&mut self, op: &Op) {
        let parts = self.list_parts(op.results[0]);
        let wrapping_form =
            op.def.wrapping_form().filter(|_| !self.plan.is_uniform(op.results[0]) || op.has(Traits::PARTIAL));
        let build_row = |part: &Part| {
            let operands: Vec<_> = op.operands.iter().map(|&operand| self.get_scalar(operand, part.row)).collect();
            match wrapping_form {
                Some(def) => vec![self.b.binary(def, operands[0], operands[1])],
                // A plan may select between records.
                None if op.is(&arith::SELECT) && self.b.ty(op.result()).bit_width().is_none() => {
                    self.b.if_else(operands[0], |_| vec![operands[1]], |_| vec![operands[2]]).to_vec()
                }
                None => self.build_scalar_op(op, operands).to_vec(),
            }
        };
        let rows = parts.iter().map(build_row).collect();
        self.define_results(op, rows);
        let mut failures = Vec::from_iter(self.plan.is_speculated(op).then(|| self.build_is_misspeculated(op)));
        if is_extension(op) && !self.plan.is_uniform(op.result()) {
            failures.extend(parts.iter().map(|part| self.build_wraps(op.operands[0], part.row, op.is(&arith::EXTSI))));
        }
        let mut is_tested_in_lanes = false;
        for Part { row, .. } in parts.into_iter().filter(|_| wrapping_form.is_some() && op.def.effects.may_trap()) {
            if self.mask.is_none() && !op.operands.iter().chain(&op.results).any(|&value| self.may_wrap(value)) {
                failures.push(self.build_overflows_at_ends(op, row));
            } else {
                is_tested_in_lanes = true;
                (0..self.plan.vectors).for_each(|vector| drop(self.widen(op, Part { row, vector }, &mut failures)));
            }
        }
        self.fall_back_if(&failures);
        // What follows may rely on the check to keep a strided index in bounds.
        if is_tested_in_lanes {
            self.test_deferred_checks();
        }
    }

    /// The vectors of the op's results in one part. Adds the lanes in which a check fails to `failures`.
    fn widen(&mut self, op: &Op, part: Part, failures: &mut Vec<Value>) -> Vec<Value> {
        if let Some(function) = MathFunction::of_op(op, &self.b.locals, &self.plan.defs) {
            return vec![self.build_math_function(function, op, part)];
        }
        let is_total = is_speculatable_if_unused(op, &self.b.locals, &self.plan.defs);
        let is_division = op.is_arithmetic(Arithmetic::Div) || op.is_arithmetic(Arithmetic::Rem);
        let is_structural = super::plan::is_structural(op) || op.is(&array::LIKELY);
        if !is_structural && op.def.arithmetic.is_none() && !(op.has(Traits::ELEMENTWISE) && is_total) {
            return self.scalarize(op, part);
        }
        let operands: Vec<_> = op.operands.iter().flat_map(|&operand| self.get_vectors(operand, part)).collect();
        if let Some(&is_root) = self.plan.saturating_sums.get(&op.results[0]) {
            vec![self.build_saturating_sum([operands[0], operands[1]], part, is_root)]
        } else if let Some(def) = op.def.wrapping_form() {
            let result = self.b.binary(def, operands[0], operands[1]);
            if op.def.effects.may_trap() {
                self.check_overflow(op, part, [operands[0], operands[1], result]);
            }
            vec![result]
        } else if is_division && !is_total {
            vec![self.divide_as_floats(op, [operands[0], operands[1]], part, failures)]
        } else if op.is(&arith::SITOFP) {
            vec![self.convert_to_floats(operands[0], true, self.b.ty(op.result()))]
        } else if (op.is(&arith::FPTOSI) || op.is(&arith::FPTOUI)) && self.b.ty(op.operands[0]).half().is_none() {
            vec![self.convert_to_integers(operands[0], op.is(&arith::FPTOSI), self.b.ty(op.result()), part)]
        } else if op.is(&arith::SELECT) {
            let (firsts, seconds) = operands[1..].split_at(operands.len() / 2);
            firsts.iter().zip(seconds).map(|(&first, &second)| self.b.select(operands[0], first, second)).collect()
        } else if op.is(&flow::GET) {
            let count_leaves = |ty: &Type| self.module.leaf_types(*ty).len();
            let fields = self.module.field_types(self.b.ty(op.operands[0]), 0);
            let start: usize = fields[..op.field() as usize].iter().map(count_leaves).sum();
            operands[start..][..count_leaves(&fields[op.field() as usize])].to_vec()
        } else if is_structural {
            operands
        } else {
            let mut copy = Op::new(op.def, operands);
            copy.attrs = op.attrs.clone();
            vec![self.b.value(copy, self.vector_type(self.b.ty(op.result())))]
        }
    }

    /// Runs an op on numbers once for each lane. An inactive lane gets ones, for which every such op is defined.
    pub fn scalarize(&mut self, op: &Op, part: Part) -> Vec<Value> {
        let get_operand = |&operand: &Value| {
            if self.plan.is_uniform(operand) {
                return self.get_scalar(operand, part.row);
            }
            let (ty, vector) = (self.b.ty(operand), self.get_vector(operand, part));
            self.fill_inactive_lanes(vector, part, if ty.is_float() { ty.round_to_bits(1.0) } else { 1 })
        };
        let operands: Vec<_> = op.operands.iter().map(get_operand).collect();
        let lane_count = self.plan.lanes;
        let build_lane = |lane| {
            let pairs = op.operands.iter().zip(&operands);
            let scalars = pairs
                .map(|(&original, &it)| if self.plan.is_uniform(original) { it } else { self.extract_lane(it, lane) })
                .collect();
            self.build_scalar_op(op, scalars)
        };
        let lanes: Vec<_> = (0..lane_count).map(build_lane).collect();
        (0..op.results.len())
            .map(|index| self.pack_lanes(lanes.iter().map(|results| results[index]).collect()))
            .collect()
    }
}
