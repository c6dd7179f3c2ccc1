//! Interval arithmetic whose bounds are terms that can be computed before a loop nest.

use crate::{Order, Relation, TermBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, list, math};
use terrace_dialects::{Arithmetic, Attr, Op, OpDef, Type, Value};

/// How near a range is likely to be to the values that occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    /// Both ends occur.
    Exact,
    /// It allows for any data.
    Conservative,
    /// A correct program may well make it invalid.
    Unreliable,
}

/// If `valid` is true before the nest, the value is always within `low..=high`.
#[derive(Clone, Copy)]
pub struct Range {
    pub low: Value,
    pub high: Value,
    pub is_signed: bool,
    pub valid: Value,
    pub precision: Precision,
    /// The loops, one bit each, whose index the value rises with, and falls with.
    pub increasing_loops: u64,
    pub decreasing_loops: u64,
}

impl Range {
    pub fn is_singleton(&self) -> bool {
        self.low == self.high
    }

    fn negate(self) -> Self {
        Self { increasing_loops: self.decreasing_loops, decreasing_loops: self.increasing_loops, ..self }
    }
}

pub(super) struct Intervals<'t, 'a> {
    pub terms: &'t mut TermBuilder<'a>,
    /// The values that the nest defines.
    pub inner_values: FxHashSet<Value>,
    known: FxHashMap<Value, Range>,
    /// The range of each value where it is defined, without what branches add.
    pub defined: FxHashMap<Value, Range>,
    /// What branches have replaced, to be put back when they end.
    undo_log: Vec<(Value, Option<Range>)>,
    /// The values that only rise from the low end of these ranges, or only fall from the high end.
    pub monotonic_bounds: FxHashMap<Value, (Range, bool)>,
}

impl<'t, 'a> Intervals<'t, 'a> {
    pub fn new(terms: &'t mut TermBuilder<'a>, inner_values: FxHashSet<Value>) -> Self {
        let (known, defined, undo_log, monotonic_bounds) = Default::default();
        Self { terms, inner_values, known, defined, undo_log, monotonic_bounds }
    }

    pub fn between(&mut self, low: Value, high: Value, is_signed: bool, precision: Precision) -> Range {
        Range {
            low,
            high,
            is_signed,
            valid: self.terms.boolean(true),
            precision,
            increasing_loops: 0,
            decreasing_loops: 0,
        }
    }

    fn up_to(&mut self, high: u128, ty: Type) -> Range {
        let (low, high) = (self.terms.constant(0, ty), self.terms.constant(high, ty));
        self.between(low, high, false, Precision::Conservative)
    }

    pub fn set(&mut self, value: Value, range: Option<Range>) {
        self.defined.extend(range.map(|range| (value, range)));
        self.restore(value, range);
    }

    fn restore(&mut self, value: Value, range: Option<Range>) {
        match range {
            Some(range) => self.known.insert(value, range),
            None => self.known.remove(&value),
        };
    }

    /// The range of an integer, read as signed or not.
    pub fn get(&mut self, value: Value, is_signed: bool) -> Option<Range> {
        self.get_as_defined(value).map(|range| self.read_as(range, is_signed))
    }

    /// The range of an integer, however it was read.
    pub fn get_as_defined(&mut self, value: Value) -> Option<Range> {
        if !matches!(self.terms.ty(value).bit_width(), Some(8..=64)) || !self.terms.ty(value).is_int() {
            return None;
        }
        let known = self.known.get(&value).copied();
        known.or_else(|| {
            (!self.inner_values.contains(&value)).then(|| self.between(value, value, false, Precision::Exact))
        })
    }

    fn read_as(&mut self, range: Range, is_signed: bool) -> Range {
        if range.is_signed == is_signed || range.is_singleton() {
            return Range { is_signed, ..range };
        }
        let agrees = self.terms.compare_with("sge", if range.is_signed { range.low } else { range.high }, 0);
        let precision = if range.is_signed && self.terms.as_constant(agrees).is_none() {
            Precision::Unreliable
        } else {
            range.precision
        };
        Range { is_signed, valid: self.terms.all([range.valid, agrees]), precision, ..range }
    }

    /// How wrapping arithmetic on these values is best read.
    fn is_read_as_signed(&self, values: &[Value]) -> bool {
        values.iter().filter_map(|value| self.known.get(value)).any(|range| range.is_signed && !range.is_singleton())
    }

    /// A range that depends on both. There is none if they move in opposite directions, since it would be too wide.
    pub fn combine(&mut self, a: Range, b: Range, [low, high]: [Value; 2], also: &[Value]) -> Option<Range> {
        let valid = self.terms.all([a.valid, b.valid].iter().chain(also).copied());
        let (increasing_loops, decreasing_loops) =
            (a.increasing_loops | b.increasing_loops, a.decreasing_loops | b.decreasing_loops);
        let agree = (a.increasing_loops & b.decreasing_loops) | (a.decreasing_loops & b.increasing_loops) == 0
            && self.terms.as_constant(valid) != Some(0);
        agree.then_some(Range {
            low,
            high,
            is_signed: a.is_signed,
            valid,
            precision: a.precision.max(b.precision),
            increasing_loops,
            decreasing_loops,
        })
    }

    pub fn sum(&mut self, def: &'static OpDef, a: Range, b: Range) -> Option<Range> {
        let (b, ends) = if def == &arith::ADDI { (b, [b.low, b.high]) } else { (b.negate(), [b.high, b.low]) };
        let [low, low_fits] = self.terms.with_overflow_test(def, a.is_signed, a.low, ends[0]);
        let [high, high_fits] = self.terms.with_overflow_test(def, a.is_signed, a.high, ends[1]);
        let fits = if a.is_signed {
            vec![low_fits, high_fits]
        } else {
            vec![if def == &arith::ADDI { high_fits } else { low_fits }]
        };
        self.combine(a, b, [low, high], &fits)
    }

    fn product(&mut self, a: Range, b: Range) -> Option<Range> {
        if !a.is_signed {
            let [high, fits] = self.terms.with_overflow_test(&arith::MULI, false, a.high, b.high);
            let low = self.terms.binary(&arith::MULI, a.low, b.low);
            return self.combine(a, b, [low, high], &[fits]);
        }
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        let corners = corners.map(|(left, right)| self.terms.with_overflow_test(&arith::MULI, true, left, right));
        let ends = corners[1..].iter().fold([corners[0][0]; 2], |[low, high], &[corner, _]| {
            [self.terms.min_max(true, low, corner)[0], self.terms.min_max(true, high, corner)[1]]
        });
        let unordered = Range { increasing_loops: 0, decreasing_loops: 0, ..b };
        let range = self.combine(a, unordered, ends, &corners.map(|[_, fits]| fits))?;
        Some(Range {
            increasing_loops: range.increasing_loops | b.increasing_loops,
            decreasing_loops: range.decreasing_loops | b.decreasing_loops,
            ..range
        })
    }

    /// The smallest range that holds both.
    pub fn union(&mut self, a: Range, b: Range) -> Option<Range> {
        let is_signed = [a, b].iter().any(|range| range.is_signed && !range.is_singleton());
        let (a, b) = (self.read_as(a, is_signed), self.read_as(b, is_signed));
        let ends = [self.terms.min_max(is_signed, a.low, b.low)[0], self.terms.min_max(is_signed, a.high, b.high)[1]];
        self.combine(a, b, ends, &[])
            .map(|range| Range { precision: range.precision.max(Precision::Conservative), ..range })
    }

    /// Finds the range of the result of an op without regions. For an op that may overflow, it is valid only if none does.
    pub fn define(&mut self, op: &Op) -> Option<Range> {
        let &[result] = &op.results[..] else { return None };
        let is_small = self.terms.ty(result).is_int() && matches!(self.terms.ty(result).bit_width(), Some(8..=64));
        let range = if is_small { self.compute_range(op, self.terms.ty(result)) } else { None };
        self.set(result, range);
        range
    }

    fn compute_range(&mut self, op: &Op, ty: Type) -> Option<Range> {
        let is_signed = match op.attrs.first() {
            Some(Attr::Keyword(keyword)) => *keyword == "signed",
            _ => self.is_read_as_signed(&op.operands),
        };
        let (bits, first) = (ty.bit_width()?, op.operands.first().copied());
        if let Some(def) = op.def.wrapping_form() {
            let (a, b) = (self.get(op.operands[0], is_signed)?, self.get(op.operands[1], is_signed)?);
            if op.attrs.is_empty() && a.is_singleton() && b.is_singleton() {
                let value = self.terms.binary(def, a.low, b.low);
                return self.combine(a, b, [value; 2], &[]);
            }
            let range = if op.is_arithmetic(Arithmetic::Mul) { self.product(a, b) } else { self.sum(def, a, b) }?;
            return Some(if op.attrs.is_empty() { Range { precision: Precision::Unreliable, ..range } } else { range });
        }
        let is_unsigned = |operation| op.is_arithmetic(operation) && !op.is_signed();
        match () {
            () if op.is(&arith::CONSTANT) || (op.is(&list::LEN) && !self.inner_values.contains(&first?)) => {
                let value =
                    if op.is(&list::LEN) { self.terms.length(first?) } else { self.terms.constant(op.number(), ty) };
                Some(self.between(value, value, false, Precision::Exact))
            }
            () if [&math::CTPOP, &math::CTLZ, &math::CTTZ].contains(&op.def) => Some(self.up_to(bits.into(), ty)),
            () if op.is(&arith::SELECT) => {
                let (a, b) = (self.get_as_defined(op.operands[1])?, self.get_as_defined(op.operands[2])?);
                self.union(a, b)
            }
            () if op.is(&arith::ANDI) => self.bound_by(op, op.operands[1], 0).or_else(|| self.bound_by(op, first?, 0)),
            () if is_unsigned(Arithmetic::Rem) => self.bound_by(op, op.operands[1], -1),
            () if is_unsigned(Arithmetic::Div) || op.is(&arith::SHRUI) => self.quotient(op, ty),
            () if op.is(&arith::EXTUI) || op.is(&arith::EXTSI) => self.extend(first?, op.is(&arith::EXTSI), ty),
            () if op.is(&arith::TRUNCI) => {
                let range = self.get(first?, false).filter(|range| range.precision != Precision::Unreliable)?;
                let fits = self.terms.compare_with("ule", range.high, ty.truncate(u128::MAX));
                let ends = [range.low, range.high].map(|end| self.terms.resize(end, false, ty));
                let range =
                    self.combine(range, Range { increasing_loops: 0, decreasing_loops: 0, ..range }, ends, &[fits])?;
                Some(if self.terms.as_constant(fits).is_some() {
                    range
                } else {
                    Range { precision: Precision::Unreliable, ..range }
                })
            }
            () => None,
        }
    }

    /// The range of an unsigned minimum of which only one operand has a range, such as a clamped index.
    pub fn bound_minimum(&mut self, value: Value) -> Option<Range> {
        let select = self.terms.defs.get(value).filter(|op| op.is(&arith::SELECT))?.clone();
        let relation = self.terms.defs.relation(select.operands[0], true)?;
        let operands = [relation.left, relation.right];
        (!relation.is_signed && relation.is_ordering() && select.operands[1..] == operands).then_some(())?;
        let limit = operands.into_iter().find_map(|operand| self.get(operand, false))?;
        Some(Range { low: self.terms.constant(0, self.terms.ty(value)), precision: Precision::Unreliable, ..limit })
    }

    /// From zero to an unchanging `limit` plus `offset`.
    fn bound_by(&mut self, op: &Op, limit: Value, offset: i128) -> Option<Range> {
        let limit = self.get(limit, false).filter(Range::is_singleton)?;
        let varying_loops = op
            .operands
            .iter()
            .filter_map(|it| self.known.get(it))
            .fold(0, |all, it| all | it.increasing_loops | it.decreasing_loops);
        let (low, high) =
            (self.terms.constant(0, self.terms.ty(limit.low)), self.terms.add_constant(limit.high, offset));
        Some(Range {
            low,
            high,
            precision: limit.precision.max(Precision::Conservative),
            increasing_loops: varying_loops,
            decreasing_loops: 0,
            ..limit
        })
    }

    fn quotient(&mut self, op: &Op, ty: Type) -> Option<Range> {
        let divisor = self.get(op.operands[1], false).filter(Range::is_singleton)?;
        let (def, by) = if op.is(&arith::SHRUI) {
            self.terms.as_constant(divisor.low).filter(|&count| Some(count as u32) < ty.bit_width() && count < 64)?;
            (&arith::SHRUI, divisor.low)
        } else {
            let one = self.terms.constant(1, ty);
            (&arith::DIVUI, self.terms.min_max(false, divisor.low, one)[1])
        };
        let known = self.get(op.operands[0], false).filter(|range| range.precision != Precision::Unreliable);
        let dividend = known.or_else(|| {
            self.terms.as_constant(by).map(|_| Range { precision: Precision::Unreliable, ..self.up_to(u128::MAX, ty) })
        })?;
        let ends = [dividend.low, dividend.high].map(|end| self.terms.binary(def, end, by));
        let range = self.combine(dividend, divisor, ends, &[])?;
        // Half a word is small enough to add and multiply.
        let is_small =
            self.terms.as_constant(range.high).is_some_and(|high| high >> (ty.bit_width().unwrap_or(0) / 2) == 0);
        Some(if is_small { Range { precision: range.precision.min(Precision::Conservative), ..range } } else { range })
    }

    fn extend(&mut self, value: Value, is_signed: bool, ty: Type) -> Option<Range> {
        let narrow = self.terms.ty(value);
        let range =
            self.get(value, is_signed).filter(|range| range.precision != Precision::Unreliable).unwrap_or_else(|| {
                let highest = narrow.truncate(u128::MAX) >> u32::from(is_signed);
                let ends = [if is_signed { !highest } else { 0 }, highest].map(|end| self.terms.constant(end, narrow));
                self.between(ends[0], ends[1], is_signed, Precision::Conservative)
            });
        let [low, high] = [range.low, range.high].map(|end| self.terms.resize(end, is_signed, ty));
        Some(Range { low, high, ..range })
    }

    pub fn scope(&self) -> usize {
        self.undo_log.len()
    }

    pub fn exit_scope(&mut self, scope: usize) {
        while let Some((value, range)) = (self.undo_log.len() > scope).then(|| self.undo_log.pop()).flatten() {
            self.restore(value, range);
        }
    }

    /// Narrows the ranges of both sides, until the scope is left.
    pub fn assume(&mut self, relation: Relation) {
        for (value, other, is_left) in [(relation.left, relation.right, true), (relation.right, relation.left, false)] {
            if self.inner_values.contains(&value)
                && let Some(range) = self.narrow(value, other, is_left, relation)
            {
                self.undo_log.push((value, self.known.insert(value, range)));
            }
        }
    }

    fn narrow(&mut self, value: Value, other: Value, is_left: bool, relation: Relation) -> Option<Range> {
        let is_ordered = matches!(relation.order, Order::Less | Order::LessOrEqual);
        let is_signed = if is_ordered { relation.is_signed } else { self.is_read_as_signed(&[value]) };
        let other = self.get(other, is_signed).filter(Range::is_singleton)?;
        let step = i128::from(relation.order == Order::Less) * if is_left { -1 } else { 1 };
        let bound = self.terms.add_constant(other.low, step);
        let Some(range) = self.get(value, is_signed) else {
            let origin = self
                .monotonic_bounds
                .get(&value)
                .copied()
                .filter(|(from, _)| from.is_signed == is_signed && is_ordered);
            let (from, _) = origin.filter(|&(_, increasing_loops)| increasing_loops == is_left)?;
            let ends = if is_left { [from.low, bound] } else { [bound, from.high] };
            return self.combine(from, other, ends, &[]);
        };
        let ends = match relation.order {
            _ if range.is_singleton() => return None,
            Order::Equal => [bound; 2],
            Order::NotEqual => [(range.low, 1), (range.high, -1)].map(|(end, inwards)| {
                let (is_excluded, next) = (self.terms.compare("eq", end, bound), self.terms.add_constant(end, inwards));
                self.terms.select(is_excluded, next, end)
            }),
            _ if is_left => [range.low, self.terms.min_max(is_signed, range.high, bound)[0]],
            _ => [self.terms.min_max(is_signed, range.low, bound)[1], range.high],
        };
        self.combine(range, other, ends, &[])
    }
}
