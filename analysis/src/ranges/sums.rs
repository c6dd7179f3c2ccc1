//! Bounds the loop parameters that are not induction variables: those that are monotonic, and sums of bounded terms.

use super::checks::Analyzer;
use super::intervals::{Precision, Range};
use crate::CountedLoop;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Arithmetic, Block, Op, Type, Value};

impl Analyzer<'_, '_> {
    /// Finds the parameters that only rise, or only fall, by checked steps.
    pub(super) fn find_monotonic_params(&mut self, loop_op: &Op, bit: u64) {
        let latches = loop_op.find_latches();
        for (param_index, &param) in loop_op.regions[0].params.iter().enumerate() {
            let direction = |latch: &&Op| {
                let defs = &self.intervals.terms.defs;
                let op = defs.get(latch.operands[param_index]).filter(|op| {
                    (op.is_arithmetic(Arithmetic::Add) || op.is_arithmetic(Arithmetic::Sub)) && !op.attrs.is_empty()
                })?;
                let is_signed = op.keyword() == "signed";
                let step = defs.constant(op.operands[1]).map(|bits| self.intervals.terms.ty(param).signed(bits));
                (op.operands[0] == param && (!is_signed || step.is_some_and(|step| step >= 0)))
                    .then_some((is_signed, op.is_arithmetic(Arithmetic::Add)))
            };
            let directions: FxHashSet<_> = latches.iter().map(direction).collect();
            if let [Some((is_signed, rises))] = directions.into_iter().collect::<Vec<_>>()[..]
                && let Some(first) = self.intervals.get(loop_op.operands[param_index], is_signed)
            {
                self.intervals.monotonic_bounds.insert(
                    param,
                    (
                        Range {
                            precision: Precision::Unreliable,
                            increasing_loops: first.increasing_loops | bit,
                            ..first
                        },
                        rises,
                    ),
                );
            }
        }
    }

    /// Bounds each parameter to which an iteration adds a bounded amount, and returns whether there are any.
    pub(super) fn bound_sums(&mut self, loop_op: &Op, counted: &CountedLoop, index: Range) -> bool {
        let (mut joins, mut is_bounded) = (FxHashMap::default(), false);
        loop_op.regions[0].walk(&mut |op| {
            joins.extend(op.results.iter().enumerate().filter(|_| op.is(&flow::IF)).map(|(at, &it)| (it, (op, at))))
        });
        let exit = counted.exit_block(loop_op).terminator();
        for (position, &param) in loop_op.regions[0].params.iter().enumerate() {
            let next_values = Vec::from_iter(loop_op.find_latches().iter().map(|latch| latch.operands[position]));
            let is_candidate = !counted.is_induction_variable(param)
                && matches!(self.intervals.terms.ty(param).bit_width(), Some(8..=64))
                && self.intervals.terms.ty(param).is_int();
            let mut signs = [false, true].into_iter().filter(|_| is_candidate);
            let growth = signs.find_map(|is_signed| self.bound_growths(&next_values, param, &joins, is_signed, 8));
            let Some([growth, total]) = growth.and_then(|growth| self.bound_total(growth, index)) else { continue };
            let initial = loop_op.operands[position];
            let result_index = exit.operands.iter().position(|&operand| operand == param);
            if let Some(result_index) =
                result_index.filter(|_| counted.has_single_exit && exit.target() == Some(loop_op.label()))
                && let Some(whole) = self.intervals.sum(&arith::ADDI, total, growth)
            {
                self.loop_growths.insert(loop_op.results[result_index], (initial, whole));
            }
            let Some(first) = self.intervals.get(initial, growth.is_signed) else { continue };
            let range = self.intervals.sum(&arith::ADDI, first, total);
            let increasing_loops = first.increasing_loops | index.increasing_loops;
            is_bounded |= range.is_some();
            self.intervals.set(param, range.map(|range| Range { increasing_loops, ..range }));
        }
        is_bounded
    }

    /// Widens the growth in one iteration to include zero. Returns that, and the growth in all iterations but the last.
    fn bound_total(&mut self, growth: Range, index: Range) -> Option<[Range; 2]> {
        /// A sum is expected to have fewer than 2^16 terms that are as large as they can be. It must have room for 2^8.
        const LIKELY_TERM_COUNT_BITS: u32 = 16;
        const MIN_TERM_COUNT_BITS: u32 = 8;
        let (terms, is_signed) = (&mut *self.intervals.terms, growth.is_signed);
        let ty = terms.ty(growth.low);
        let (highest, zero) = (ty.truncate(u128::MAX) >> u32::from(is_signed), terms.constant(0, ty));
        let steps = terms.binary(&arith::SUBI, index.high, index.low);
        let steps = terms.resize(steps, false, Type::I64);
        let growth = match is_signed {
            true => Range {
                low: terms.min_max(true, growth.low, zero)[0],
                high: terms.min_max(true, growth.high, zero)[1],
                ..growth
            },
            false => Range { low: zero, ..growth },
        };
        let magnitudes = [terms.binary(&arith::SUBI, zero, growth.low), growth.high];
        let mut conditions = vec![growth.valid, index.valid];
        let [fall, high] = magnitudes.map(|each| {
            let each = terms.resize(each, false, Type::I64);
            let [total, is_exact] = terms.with_overflow_test(&arith::MULI, false, steps, each);
            conditions.extend([is_exact, terms.compare_with("ule", total, highest)]);
            terms.resize(total, false, ty)
        });
        let (low, valid) = (terms.binary(&arith::SUBI, zero, fall), terms.all(conditions));
        let magnitude = magnitudes.into_iter().filter_map(|it| terms.as_constant(it)).max();
        let magnitude = magnitude.filter(|_| terms.as_constant(steps).is_none()).unwrap_or(0);
        let own_precision =
            if magnitude > highest >> LIKELY_TERM_COUNT_BITS { Precision::Unreliable } else { Precision::Conservative };
        let precision = growth.precision.max(index.precision).max(own_precision);
        (magnitude <= highest >> MIN_TERM_COUNT_BITS)
            .then_some([growth, Range { low, high, valid, precision, ..growth }])
    }

    /// How far from `param` checked additions, or signed subtractions, can have taken any of `values`.
    fn bound_growths(
        &mut self,
        values: &[Value],
        param: Value,
        joins: &FxHashMap<Value, (&Op, usize)>,
        is_signed: bool,
        depth: usize,
    ) -> Option<Range> {
        let growths = values.iter().map(|&value| self.bound_growth(value, param, joins, is_signed, depth));
        growths.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| {
            let terms = &mut *self.intervals.terms;
            Range {
                low: terms.min_max(is_signed, a.low, b.low)[0],
                high: terms.min_max(is_signed, a.high, b.high)[1],
                valid: terms.all([a.valid, b.valid]),
                precision: a.precision.max(b.precision),
                ..a
            }
        })
    }

    fn bound_growth(
        &mut self,
        value: Value,
        param: Value,
        joins: &FxHashMap<Value, (&Op, usize)>,
        is_signed: bool,
        depth: usize,
    ) -> Option<Range> {
        if value == param {
            let zero = self.intervals.terms.constant(0, self.intervals.terms.ty(param));
            return Some(self.intervals.between(zero, zero, is_signed, Precision::Exact));
        }
        let depth = depth.checked_sub(1)?;
        if let Some(&(branch, at)) = joins.get(&value) {
            let ends = branch.regions.iter().map(Block::terminator).filter(|end| end.is(&flow::YIELD));
            return self.bound_growths(
                &Vec::from_iter(ends.map(|end| end.operands[at])),
                param,
                joins,
                is_signed,
                depth,
            );
        }
        if let Some(&(initial, growth)) = self.loop_growths.get(&value).filter(|(_, it)| it.is_signed == is_signed) {
            let so_far = self.bound_growth(initial, param, joins, is_signed, depth)?;
            return self.intervals.sum(&arith::ADDI, so_far, growth);
        }
        let is_step = |op: &&Op| {
            (op.is_arithmetic(Arithmetic::Add) || (is_signed && op.is_arithmetic(Arithmetic::Sub)))
                && !op.attrs.is_empty()
                && op.is_signed() == is_signed
        };
        let op = self.intervals.terms.defs.get(value).filter(is_step)?.clone();
        let so_far = self.bound_growth(op.operands[0], param, joins, is_signed, depth)?;
        let step = Range { increasing_loops: 0, decreasing_loops: 0, ..self.intervals.get(op.operands[1], is_signed)? };
        self.intervals.sum(op.def.wrapping_form()?, so_far, step)
    }
}
