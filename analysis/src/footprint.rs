//! The part of a list that each iteration of a loop accesses, whatever loops and kernels are inside it.
//!
//! Bounds are terms that can be computed before the loop. They hold if all of [`Footprint::conditions`] are true there.

use crate::{CountedLoop, ListUses, TermBuilder, is_speculatable};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, array, list, num, proved, rc};
use terrace_dialects::{Arithmetic, Block, Control, Op, OpDef, Type, Value};

pub struct Footprint {
    pub conditions: Vec<Value>,
    pub pattern: AccessPattern,
}

pub enum AccessPattern {
    /// Each iteration appends this many items, and reads none.
    Append { item_count: Value, total_count: Value },
    /// No item that one iteration writes is accessed by another, and all accesses are in bounds. The exceptions are the
    /// iterations in the range `conflicts`, which write items that any may read.
    Update { conflicts: Option<[Value; 2]> },
}

/// The integers `iteration * slope + low ..= iteration * slope + high`, with each term read as signed. A value that has
/// this span equals one of them, modulo 2^64.
#[derive(Clone, Copy)]
struct Span {
    slope: Value,
    low: Value,
    high: Value,
}

struct Analyzer<'t, 'a> {
    terms: &'t mut TermBuilder<'a>,
    inner_values: FxHashSet<Value>,
    last_iteration: Value,
    invariants: FxHashMap<Value, Option<Value>>,
    spans: FxHashMap<Value, Option<Span>>,
    /// The start, the limit and whether that is included, for each inner index.
    inner_ranges: FxHashMap<Value, (Value, Value, bool)>,
    conditions: Vec<Value>,
}

impl Footprint {
    /// `uses` are those of the `versions` of the list that `loop_op` carries at `param_index`. The loop has no early exit.
    pub fn new(
        (loop_op, counted): (&Op, &CountedLoop),
        (param_index, versions, uses): (usize, &FxHashSet<Value>, &ListUses),
        trip_count: Value,
        terms: &mut TermBuilder,
    ) -> Option<Self> {
        let (last_iteration, inner_values) = (terms.add_constant(trip_count, -1), loop_op.collect_inner_values());
        let conditions = vec![terms.compare_with("sge", last_iteration, 0)];
        let (invariants, spans, inner_ranges) = Default::default();
        let mut analyzer =
            Analyzer { terms, inner_values, last_iteration, invariants, spans, inner_ranges, conditions };
        let appends = |op: &&Op| op.is(&rc::PUSH) || op.is(&array::APPEND);
        let stores = |op: &&Op| op.is(&rc::STORE) || op.is(&proved::STORE) || op.is(&array::UPDATE);
        let pattern = if uses.writes.iter().all(appends) && uses.reads.is_empty() && uses.queries.is_empty() {
            let item_count = analyzer.count_appends(loop_op, param_index, versions)?;
            AccessPattern::Append { item_count, total_count: analyzer.compute(&arith::MULI, item_count, trip_count) }
        } else {
            (uses.writes.iter().all(stores) && analyzer.terms.ty(counted.index) == Type::I64).then_some(())?;
            analyzer.define_indices(loop_op, counted);
            analyzer.analyze_updates(loop_op.operands[param_index], uses, trip_count)?
        };
        Some(Self { conditions: analyzer.conditions, pattern })
    }
}

impl Analyzer<'_, '_> {
    /// A sum, difference or product, on the condition that it does not overflow.
    fn compute(&mut self, def: &'static OpDef, left: Value, right: Value) -> Value {
        let [result, fits] = self.terms.with_overflow_test(def, true, left, right);
        self.conditions.push(fits);
        result
    }

    fn require(&mut self, predicate: &'static str, left: Value, right: Value) {
        self.conditions.push(self.terms.compare(predicate, left, right));
    }

    fn build_zero(&mut self) -> Value {
        self.terms.constant(0, Type::I64)
    }

    /// The term for a number that is the same in every iteration that computes it.
    fn as_invariant(&mut self, value: Value) -> Option<Value> {
        if !self.inner_values.contains(&value) {
            return Some(self.terms.freeze(value));
        } else if let Some(&known) = self.invariants.get(&value) {
            return known;
        }
        let term = self.terms.defs.get(value).cloned().and_then(|op| {
            let ty = self.terms.ty(value);
            let is_total = is_speculatable(&op, &self.terms.func.locals, &self.terms.defs);
            (ty.is_int() && (is_total || op.def.wrapping_form().is_some())).then_some(())?;
            let operands: Vec<_> = op.operands.iter().map(|&it| self.as_invariant(it)).collect::<Option<_>>()?;
            Some(match op.def.wrapping_form() {
                Some(def) => self.terms.binary(def, operands[0], operands[1]),
                None if op.is(&num::FREEZE) => operands[0],
                None if op.is(&list::LEN) => self.terms.length(operands[0]),
                None => self.terms.build_term(op.attrs.into_iter().fold(Op::new(op.def, operands), Op::with), ty),
            })
        });
        *self.invariants.entry(value).or_insert(term)
    }

    /// How many items one iteration of `loop_op` appends to the list that it carries at `param_index`.
    fn count_appends(&mut self, loop_op: &Op, param_index: usize, versions: &FxHashSet<Value>) -> Option<Value> {
        let body = &loop_op.regions[0];
        let mut offsets = FxHashMap::from_iter([(body.params[param_index], self.build_zero())]);
        self.add_offsets(body, versions, &mut offsets)?;
        offsets.get(&body.terminator().operands[param_index]).copied()
    }

    /// Adds how much longer each version that `block` defines is than the list at the start of the iteration.
    fn add_offsets(
        &mut self,
        block: &Block,
        versions: &FxHashSet<Value>,
        offsets: &mut FxHashMap<Value, Value>,
    ) -> Option<()> {
        for op in &block.ops {
            let Some(result_index) = op.results.iter().position(|result| versions.contains(result)) else { continue };
            let offset = match op.def.control {
                Control::Branch | Control::Block => {
                    op.regions.iter().try_for_each(|region| self.add_offsets(region, versions, offsets))?;
                    let mut passed: Vec<_> = op.regions.iter().filter_map(Block::yielded).collect();
                    let is_exit = |jump: &Op| jump.target().is_some() && jump.target() == op.defined_label();
                    op.walk_nested(&mut |jump| passed.extend(is_exit(jump).then_some(&jump.operands[..])));
                    let passed: Vec<_> =
                        passed.iter().map(|it| offsets.get(&it[result_index]).copied()).collect::<Option<_>>()?;
                    passed.iter().skip(1).for_each(|&other| self.require("eq", passed[0], other));
                    *passed.first()?
                }
                _ => {
                    let position = op.operands.iter().position(|operand| versions.contains(operand))?;
                    let added = self.count_added_items(op, position, result_index, versions)?;
                    self.compute(&arith::ADDI, *offsets.get(&op.operands[position])?, added)
                }
            };
            offsets.insert(op.results[result_index], offset);
        }
        Some(())
    }

    /// For a push, a kernel or a loop, which gets the list at `position`.
    fn count_added_items(
        &mut self,
        op: &Op,
        position: usize,
        result_index: usize,
        versions: &FxHashSet<Value>,
    ) -> Option<Value> {
        let factors = if op.is(&rc::PUSH) {
            return Some(self.terms.constant(1, Type::I64));
        } else if op.is(&array::APPEND) {
            [self.as_invariant(op.operands[1])?, self.as_invariant(op.operands[2])?]
        } else {
            let counted = CountedLoop::new(op, &self.terms.defs).filter(|it| it.has_no_early_exit(op))?;
            let [exit] = &counted.exit_block(op).ops[..] else { return None };
            let passes_list =
                exit.target() == Some(op.label()) && exit.operands[result_index] == op.regions[0].params[position];
            (passes_list && self.terms.ty(counted.index).bit_width() <= Some(64)).then_some(())?;
            let (start, limit) = (self.as_invariant(counted.start)?, self.as_invariant(counted.limit)?);
            let [trip_count, is_exact] = self.terms.trip_count(&counted, start, limit);
            self.conditions.push(is_exact);
            [trip_count, self.count_appends(op, position, versions)?]
        };
        let zero = self.build_zero();
        factors.iter().for_each(|&factor| self.require("sge", factor, zero));
        Some(self.compute(&arith::MULI, factors[0], factors[1]))
    }

    fn define_indices(&mut self, loop_op: &Op, counted: &CountedLoop) {
        let (start, slope, zero) =
            (self.terms.freeze(counted.start), self.terms.constant(1, Type::I64), self.build_zero());
        self.spans.insert(counted.index, Some(Span { slope, low: start, high: start }));
        loop_op.walk_nested(&mut |op| {
            if let Some(inner) = CountedLoop::new(op, &self.terms.defs) {
                // An access outside the body would see the limit.
                let body = &op.regions[0].ops[..=inner.test_index];
                let is_confined = !inner.exit_block(op).collect_free_values().iter().any(|value| {
                    *value == inner.index || body.iter().any(|header_op| header_op.results.contains(value))
                });
                self.inner_ranges
                    .extend(is_confined.then_some((inner.index, (inner.start, inner.limit, inner.includes_limit))));
            } else if op.is(&array::UPDATE) {
                let indices = op.regions[0].params.iter().zip(&op.operands[3..]);
                self.inner_ranges.extend(indices.map(|(&index, &count)| (index, (zero, count, false))));
            }
        });
    }

    /// The span with no slope that covers `span` in all iterations.
    fn flatten(&mut self, span: Span) -> Span {
        let (slope, distance) = (self.build_zero(), self.compute(&arith::MULI, span.slope, self.last_iteration));
        let [fall, rise] = self.terms.min_max(true, distance, slope);
        Span {
            slope,
            low: self.compute(&arith::ADDI, span.low, fall),
            high: self.compute(&arith::ADDI, span.high, rise),
        }
    }

    fn align_slopes(&mut self, spans: [Span; 2]) -> [Span; 2] {
        if spans[0].slope == spans[1].slope { spans } else { spans.map(|span| self.flatten(span)) }
    }

    fn unite(&mut self, a: Span, b: Span) -> Span {
        let [a, b] = self.align_slopes([a, b]);
        Span { low: self.terms.min_max(true, a.low, b.low)[0], high: self.terms.min_max(true, a.high, b.high)[1], ..a }
    }

    fn add(&mut self, def: &'static OpDef, a: Span, b: Span) -> Span {
        let [low, high] = if def == &arith::ADDI { [b.low, b.high] } else { [b.high, b.low] };
        let [slope, low, high] =
            [(a.slope, b.slope), (a.low, low), (a.high, high)].map(|(a, b)| self.compute(def, a, b));
        Span { slope, low, high }
    }

    fn scale(&mut self, span: Span, factor: Value) -> Span {
        let [slope, low, high] = [span.slope, span.low, span.high].map(|term| self.compute(&arith::MULI, term, factor));
        let zero = self.build_zero();
        self.require("sge", factor, zero);
        Span { slope, low, high }
    }

    /// The span of an index from `start` to `limit`. Neither is negative, so it does not matter how they are compared.
    fn span_range(&mut self, start: Value, limit: Value, includes_limit: bool) -> Option<Span> {
        let (bounds, zero) = ([self.span(start)?, self.span(limit)?], self.build_zero());
        for bound in bounds {
            let lowest = self.flatten(bound).low;
            self.require("sge", lowest, zero);
        }
        let [start, limit] = self.align_slopes(bounds);
        Some(Span { high: self.terms.add_constant(limit.high, if includes_limit { 0 } else { -1 }), ..start })
    }

    fn span(&mut self, value: Value) -> Option<Span> {
        if let Some(&known) = self.spans.get(&value) {
            return known;
        }
        let span = if self.terms.ty(value) == Type::I64 { self.compute_span(value) } else { None };
        *self.spans.entry(value).or_insert(span)
    }

    fn compute_span(&mut self, value: Value) -> Option<Span> {
        if let Some(term) = self.as_invariant(value) {
            return Some(Span { slope: self.build_zero(), low: term, high: term });
        } else if let Some(&(start, limit, includes_limit)) = self.inner_ranges.get(&value) {
            return self.span_range(start, limit, includes_limit);
        }
        let op = self.terms.defs.get(value)?.clone();
        match (op.def.wrapping_form(), &op.operands[..]) {
            (Some(_), &[left, right]) if op.is_arithmetic(Arithmetic::Mul) => {
                let orders = [(left, right), (right, left)].into_iter();
                let (other, factor) = orders.filter_map(|(other, it)| Some((other, self.as_invariant(it)?))).next()?;
                self.span(other).map(|span| self.scale(span, factor))
            }
            (Some(def), &[left, right]) => self.span(left).zip(self.span(right)).map(|(a, b)| self.add(def, a, b)),
            (None, &[operand]) if op.is(&num::FREEZE) => self.span(operand),
            (None, &[_, first, second]) if op.is(&arith::SELECT) => {
                self.span(first).zip(self.span(second)).map(|(a, b)| self.unite(a, b))
            }
            _ => None,
        }
    }

    fn span_write(&mut self, write: &Op) -> Option<Span> {
        let start = self.span(write.operands[1])?;
        if !write.is(&array::UPDATE) {
            return Some(start);
        }
        let (params, pitch) = (&write.regions[0].params, self.as_invariant(write.operands[2])?);
        let (row, column) = (self.span(params[0])?, self.span(params[1])?);
        let row_offset = self.scale(row, pitch);
        let row_start = self.add(&arith::ADDI, start, row_offset);
        Some(self.add(&arith::ADDI, row_start, column))
    }

    fn analyze_updates(&mut self, list: Value, uses: &ListUses, trip_count: Value) -> Option<AccessPattern> {
        let writes: Vec<_> = uses.writes.iter().map(|write| self.span_write(write)).collect::<Option<_>>()?;
        let slope = writes.first()?.slope;
        (self.terms.as_constant(slope) != Some(0) && writes.iter().all(|span| span.slope == slope)).then_some(())?;
        let mut reads = uses.reads.clone();
        for kernel in &uses.writes {
            let own_list = kernel.regions.first().and_then(|region| region.params.get(3));
            let mut uses_own_list = Vec::new();
            kernel.walk_nested(&mut |op| {
                uses_own_list.extend(own_list.filter(|it| op.operands.contains(it)).map(|_| op))
            });
            uses_own_list.iter().all(|op| op.is_list_read()).then_some(())?;
            reads.extend(uses_own_list);
        }
        let reads: Vec<_> = reads.iter().map(|read| self.span(read.operands[1])).collect::<Option<_>>()?;
        let (own_reads, other_reads): (Vec<_>, Vec<_>) = reads.into_iter().partition(|span| span.slope == slope);
        let window = writes.into_iter().chain(own_reads).reduce(|a, b| self.unite(a, b))?;
        let shared = other_reads.into_iter().reduce(|a, b| self.unite(a, b)).map(|span| self.flatten(span));

        let (zero, length) = (self.build_zero(), self.terms.length(list));
        for span in [self.flatten(window)].into_iter().chain(shared) {
            self.require("sle", zero, span.low);
            self.require("sle", span.low, span.high);
            self.require("slt", span.high, length);
        }
        let width = self.compute(&arith::SUBI, window.high, window.low);
        self.require("sge", width, zero);
        self.require("sgt", slope, width);
        let conflicts = shared.map(|shared| {
            let end = self.terms.add_constant(shared.high, 1);
            let bounds = [(window.high, shared.low), (window.low, end)];
            bounds.map(|(offset, limit)| self.count_iterations_below(slope, offset, limit, trip_count))
        });
        Some(AccessPattern::Update { conflicts })
    }

    /// The number of iterations in which `iteration * slope + offset` is below `limit`. The slope is positive.
    fn count_iterations_below(&mut self, slope: Value, offset: Value, limit: Value, trip_count: Value) -> Value {
        let (zero, terms) = (self.build_zero(), &mut *self.terms);
        let (one, distance) = (terms.constant(1, Type::I64), terms.binary(&arith::SUBI, limit, offset));
        let (distance, divisor) = (terms.min_max(true, distance, zero)[1], terms.min_max(true, slope, one)[1]);
        let rounded = terms.binary(&arith::ADDI, distance, divisor);
        let rounded = terms.add_constant(rounded, -1);
        let count = terms.binary(&arith::DIVUI, rounded, divisor);
        terms.min_max(false, count, trip_count)[0]
    }
}
