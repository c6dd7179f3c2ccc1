//! Walks a loop nest, bounding its integers and recording the checks that a guard before it would make redundant.

use super::intervals::{Intervals, Precision, Range};
use super::uniqueness::ListUpdate;
use super::{GuardKind, RangeAnalysis, RemovableCheck, Removal};
use crate::{CountedLoop, EscapeAnalysis, LoopCarriedBuffer, Order, Relation, Term, TermBuilder};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, flow, rc};
use terrace_dialects::{Arithmetic, Block, Op, OpDef, OpId, Role, Shape, Traits, Type, Value};

/// The deepest loop that has others inside it, and whose sums are bounded.
const MAX_SUM_DEPTH: u32 = 3;

/// What is known where the walk stands.
#[derive(Clone, Copy)]
struct Context {
    /// Whether a branch may skip it.
    is_conditional: bool,
    /// How often it runs, and whether that number is exact, if it is known before the nest.
    run_count: Option<[Value; 2]>,
    depth: u32,
    /// Whether the innermost loop around it contains no loop or call.
    is_innermost: bool,
}

pub(super) struct Analyzer<'t, 'a> {
    pub intervals: Intervals<'t, 'a>,
    /// For each version of a carried list: its parameter's index, and the initial list if the length never changes.
    versions: FxHashMap<Value, (usize, Option<Value>)>,
    /// The pairs in which the first is less than the second, and whether as signed.
    less_than: Vec<(Term, Term, bool)>,
    /// Whether an `if` may be run speculatively, so that nothing in it may be proved from its condition.
    may_speculate: &'t dyn Fn(&Op, &TermBuilder) -> bool,
    /// For a result of an inner loop that only sums: its initial value, and how far from that it can be.
    pub loop_growths: FxHashMap<Value, (Value, Range)>,
    pub updates: Vec<ListUpdate>,
    pub result: RangeAnalysis,
}

impl RangeAnalysis {
    /// Analyses the `flow.loop` `nest`. Nothing is proved from the condition of an `if` for which `may_speculate` holds.
    pub fn new(
        nest: &Op,
        terms: &mut TermBuilder,
        escapes: &EscapeAnalysis,
        may_speculate: &dyn Fn(&Op, &TermBuilder) -> bool,
    ) -> Self {
        let (buffers, module) = (LoopCarriedBuffer::find_all(nest, &terms.func.locals), terms.module);
        let mut versions = FxHashMap::default();
        for buffer in &buffers {
            let initial = (!buffer.grows).then(|| nest.operands[buffer.param_index]);
            versions.extend(buffer.versions.iter().map(|&version| (version, (buffer.param_index, initial))));
        }
        let run_count = Some([terms.constant(1, Type::I64), terms.boolean(true)]);
        let (intervals, (less_than, loop_growths, updates, result)) =
            (Intervals::new(terms, nest.collect_inner_values()), Default::default());
        let mut analyzer = Analyzer { intervals, versions, less_than, may_speculate, loop_growths, updates, result };
        analyzer.visit_loop(nest, Context { is_conditional: false, run_count, depth: 0, is_innermost: false });
        let unshared = buffers.iter().filter(|buffer| !buffer.may_be_retained(nest, module, escapes));
        unshared.for_each(|buffer| analyzer.hoist_updates(buffer.param_index));
        Self { ranges: analyzer.intervals.defined, ..analyzer.result }
    }
}

impl Analyzer<'_, '_> {
    fn record(&mut self, op: OpId, removal: Removal, guard: Value, is_likely: bool, is_hot: bool) {
        let kind = match self.intervals.terms.as_constant(guard) {
            Some(0) => return,
            Some(_) => GuardKind::Static,
            None if is_likely => GuardKind::Likely,
            None => GuardKind::Speculative,
        };
        self.result.checks.insert(op, RemovableCheck { removal, kind, guard, is_hot });
    }

    /// Records a check that passes if `range` is valid and `also` is true.
    fn record_in_range(&mut self, op: &Op, removal: Removal, range: Range, also: Value, is_likely: bool, at: Context) {
        let guard = self.intervals.terms.all([range.valid, also]);
        // If the outermost loop makes no difference to the check, an inner one can be copied instead.
        let is_hot = at.is_innermost && (at.depth == 1 || (range.increasing_loops | range.decreasing_loops) & 1 != 0);
        self.record(op.id(), removal, guard, is_likely, is_hot);
    }

    fn record_static(&mut self, op: &Op, removal: Removal) {
        let boolean = self.intervals.terms.boolean(true);
        self.record(op.id(), removal, boolean, true, false);
    }

    fn visit_loop(&mut self, loop_op: &Op, outer: Context) {
        let (body, counted) = (&loop_op.regions[0], CountedLoop::new(loop_op, &self.intervals.terms.defs));
        let is_innermost = !body.any(&mut |op| op.is_loop() || op.def.role == Role::Call);
        let mut at = Context { depth: outer.depth + 1, is_innermost, run_count: None, ..outer };
        let bit = 1 << outer.depth.min(63);
        body.params.iter().for_each(|&param| self.intervals.set(param, None));
        self.find_monotonic_params(loop_op, bit);
        let index = counted.and_then(|counted| Some((counted, self.bound_index(&counted, bit, &mut at, outer)?)));
        let Some((counted, index)) = index else { return self.visit_ops(&body.ops, at) };
        let walk = |analyzer: &mut Self| {
            let scope = analyzer.less_than.len();
            if !counted.includes_limit {
                analyzer.assume_less_than(counted.index, counted.limit, counted.is_signed);
            }
            analyzer.intervals.set(counted.index, Some(index));
            analyzer.visit_ops(counted.body_ops(loop_op), at);
            analyzer.less_than.truncate(scope);
        };
        let updates = self.updates.len();
        walk(self);
        // Each level that is bounded doubles the walks of those inside it.
        if (is_innermost || at.depth <= MAX_SUM_DEPTH) && self.bound_sums(loop_op, &counted, index) {
            self.updates.truncate(updates);
            walk(self);
        }
        // The exit block sees values that the body never does. That of the whole nest runs only once, and is left alone.
        body.params.iter().for_each(|&param| self.intervals.set(param, None));
        if outer.depth > 0 {
            self.visit_ops(
                &counted.exit_block(loop_op).ops,
                Context { is_conditional: true, run_count: None, ..outer },
            );
        }
    }

    /// The range of a loop's index in its body.
    fn bound_index(&mut self, counted: &CountedLoop, bit: u64, at: &mut Context, outer: Context) -> Option<Range> {
        let start = self.intervals.get(counted.start, counted.is_signed)?;
        let limit = self.intervals.get(counted.limit, counted.is_signed)?;
        let terms = &mut *self.intervals.terms;
        if let Some([run_count, is_exact]) =
            outer.run_count.filter(|_| start.is_singleton() && limit.is_singleton() && counted.has_single_exit)
        {
            let [trips, are_exact] = terms.trip_count(counted, start.low, limit.low);
            let [run_count, fits] = terms.with_overflow_test(&arith::MULI, false, run_count, trips);
            at.run_count = Some([run_count, terms.all([is_exact, are_exact, fits, start.valid, limit.valid])]);
        }
        let high = terms.add_constant(limit.high, if counted.includes_limit { 0 } else { -1 });
        let (valid, precision) = (terms.all([start.valid, limit.valid]), start.precision.max(limit.precision));
        let precision = if counted.has_single_exit { precision } else { Precision::Unreliable };
        Some(Range {
            high,
            valid,
            precision,
            increasing_loops: bit | start.increasing_loops | limit.increasing_loops,
            decreasing_loops: start.decreasing_loops | limit.decreasing_loops,
            ..start
        })
    }

    fn visit_ops(&mut self, ops: &[Op], mut at: Context) {
        let scope = (self.intervals.scope(), self.less_than.len());
        for op in ops {
            let conditional = Context { is_conditional: true, run_count: None, ..at };
            if op.is(&flow::LOOP) {
                self.visit_loop(op, at);
            } else if op.is(&flow::IF) {
                self.visit_branch(op, at);
            } else if op.regions.is_empty() {
                self.visit_regionless_op(op, at);
            } else {
                op.regions.iter().for_each(|region| self.visit_ops(&region.ops, conditional));
            }
            at = if !op.regions.is_empty() && op.has_nonlocal_exit() { conditional } else { at };
        }
        self.intervals.exit_scope(scope.0);
        self.less_than.truncate(scope.1);
    }

    fn visit_branch(&mut self, op: &Op, at: Context) {
        let (condition, surviving_side) =
            (op.operands[0], op.regions.iter().position(Block::always_traps).map(|side| 1 - side));
        // What is proved in a branch that may become a select must not rest on its condition.
        let may_assume = !(self.may_speculate)(op, self.intervals.terms);
        if may_assume {
            self.try_to_fold(op, surviving_side, at);
        }
        // What a side yields is bounded while its condition is known.
        let mut yielded = vec![Vec::new(); op.results.len()];
        for (side, region) in op.regions.iter().enumerate().filter(|(_, region)| !region.always_traps()) {
            let scope = (self.intervals.scope(), self.less_than.len());
            if may_assume {
                self.assume(condition, side == 0);
            }
            let is_certain = surviving_side == Some(side);
            self.visit_ops(
                &region.ops,
                if is_certain { at } else { Context { is_conditional: true, run_count: None, ..at } },
            );
            let end = Some(region.terminator()).filter(|end| end.is(&flow::YIELD));
            for (intervals, &value) in yielded.iter_mut().zip(end.iter().flat_map(|end| &end.operands)) {
                intervals.push(self.intervals.get_as_defined(value));
            }
            self.intervals.exit_scope(scope.0);
            self.less_than.truncate(scope.1);
        }
        let yields = |side: usize| op.regions[side].terminator().is(&flow::YIELD);
        for (&result, intervals) in op.results.iter().zip(yielded) {
            let range = intervals.first().zip(intervals.last()).and_then(|(&a, &b)| self.intervals.union(a?, b?));
            let range = range.or_else(|| self.intervals.bound_minimum(result));
            self.intervals.set(result, range);
        }
        if may_assume && yields(0) != yields(1) {
            self.assume(condition, yields(0));
        }
    }

    /// Decides a branch that has a crash on one side, or that tests an index against a length.
    fn try_to_fold(&mut self, op: &Op, surviving_side: Option<usize>, at: Context) {
        let (terms, condition) = (&*self.intervals.terms, op.operands[0]);
        let is_negative_square = terms.defs.get(condition).is_some_and(|test| {
            test.is(&arith::CMPF)
                && test.keyword() == "olt"
                && terms.as_constant(test.operands[1]) == Some(0)
                && terms.defs.is_never_negative(test.operands[0], &terms.func.locals, 6)
        });
        if is_negative_square && surviving_side == Some(1) {
            return self.record_static(op, Removal::FoldBranch(1));
        }
        let is_bounds_test = |relations: &Vec<Relation>| {
            relations.iter().all(|it| it.order == Order::Less && matches!(terms.defs.term(it.right), Term::Length(_)))
        };
        let found = (0..2).filter(|&side| {
            surviving_side.is_none_or(|it| it == side) && op.regions[side].terminator().is(&flow::YIELD)
        });
        let mut found = found.filter_map(|side| Some((side, self.collect_relations(condition, side == 0, true)?)));
        let Some((side, relations)) =
            found.find(|(_, relations)| surviving_side.is_some() || is_bounds_test(relations))
        else {
            return;
        };
        let open: Vec<_> = relations.into_iter().filter(|&it| !self.is_known(it)).collect();
        let Some(proofs) = open.into_iter().map(|it| self.prove(it)).collect::<Option<Vec<_>>>() else { return };
        let Some(&(first, _)) = proofs.first() else { return self.record_static(op, Removal::FoldBranch(side)) };
        let holds = self.intervals.terms.all(proofs.iter().flat_map(|&(range, holds)| [range.valid, holds]));
        let range = proofs.iter().fold(first, |all, (it, _)| Range {
            increasing_loops: all.increasing_loops | it.increasing_loops,
            precision: all.precision.max(it.precision),
            ..all
        });
        let is_likely = surviving_side.is_some() && !at.is_conditional && range.precision == Precision::Exact;
        self.record_in_range(op, Removal::FoldBranch(side), range, holds, is_likely, at);
    }

    /// The comparisons that hold when `condition` is `outcome`. If `must_imply`, there are none unless they imply it too.
    fn collect_relations(&self, condition: Value, outcome: bool, must_imply: bool) -> Option<Vec<Relation>> {
        const MAX_CONJUNCTS: usize = 16;
        let (defs, mut worklist, mut found) = (&self.intervals.terms.defs, vec![condition], Vec::new());
        for _ in 0..MAX_CONJUNCTS {
            let Some(conjunct) = worklist.pop() else { return Some(found) };
            let (op, never) = (defs.get(conjunct), Some(u128::from(!outcome)));
            // `a and b` is `if a b else false`, and `a or b` is `if a true else b`.
            let (other, constant) = if outcome { (1, 2) } else { (2, 1) };
            match op.filter(|op| op.is(&arith::SELECT) && defs.constant(op.operands[constant]) == never) {
                Some(op) => worklist.extend([op.operands[other], op.operands[0]]),
                None => match defs.relation(conjunct, outcome) {
                    None if must_imply => return None,
                    relation => found.extend(relation),
                },
            }
        }
        None
    }

    fn assume(&mut self, condition: Value, outcome: bool) {
        for relation in self.collect_relations(condition, outcome, false).unwrap_or_default() {
            self.intervals.assume(relation);
            if relation.order == Order::Less {
                self.assume_less_than(relation.left, relation.right, relation.is_signed);
            }
        }
    }

    fn assume_less_than(&mut self, value: Value, limit: Value, is_signed: bool) {
        let defs = &self.intervals.terms.defs;
        let limits = if is_signed { Vec::new() } else { defs.collect_min_terms(limit) };
        let limits = limits.into_iter().chain([defs.term(limit)]);
        self.less_than.extend(limits.map(|limit| (defs.term(value), limit, is_signed)));
    }

    fn is_known(&self, Relation { left, right, order, is_signed }: Relation) -> bool {
        let defs = &self.intervals.terms.defs;
        order == Order::Less && self.less_than.contains(&(defs.term(left), defs.term(right), is_signed))
    }

    /// A range that covers both sides, and the test that makes the relation hold if that is valid.
    fn prove(&mut self, Relation { left, right, order, is_signed }: Relation) -> Option<(Range, Value)> {
        let (left, right) = (self.intervals.get(left, is_signed)?, self.intervals.get(right, is_signed)?);
        let holds = match order {
            Order::Less => self.intervals.terms.less_than(is_signed, left.high, right.low),
            Order::LessOrEqual => {
                self.intervals.terms.compare(if is_signed { "sle" } else { "ule" }, left.high, right.low)
            }
            Order::Equal | Order::NotEqual => return None,
        };
        Some((
            self.intervals.combine(
                left,
                Range { increasing_loops: right.decreasing_loops, decreasing_loops: right.increasing_loops, ..right },
                [left.low, left.high],
                &[],
            )?,
            holds,
        ))
    }

    /// An op that an outer loop has proved is proved again where that is free, to show that it may become a select.
    fn visit_regionless_op(&mut self, op: &Op, at: Context) {
        let range = self.intervals.define(op);
        // An unchecked op stands for itself.
        let is_update = op.has(Traits::UPDATES_LIST);
        let unchecked = op.def.unchecked_form.or(op.has(Traits::PARTIAL).then_some(op.def));
        if let Some(unchecked) = unchecked.filter(|_| op.def.wrapping_form().is_some()) {
            self.visit_arithmetic(op, unchecked, range.filter(|_| !op.is(unchecked)), at);
        } else if let Some(unchecked) = unchecked.filter(|_| op.is_list_read() || (is_update && !op.is(&rc::PUSH))) {
            let indices = (1..op.operands.len()).filter(|&index| op.def.operand(index).shape == Shape::INDEX);
            self.visit_access(op, unchecked, &indices.map(|index| op.operands[index]).collect::<Vec<_>>(), at);
        } else if (op.is(&rc::UNIQUE) || op.is(&rc::RESERVE))
            && let Some(&(param_index, _)) = self.versions.get(&op.operands[0])
        {
            let is_reserve = op.is(&rc::RESERVE);
            let run_count =
                at.run_count.filter(|_| !is_reserve || self.intervals.terms.as_constant(op.operands[1]) == Some(1));
            self.updates.push(ListUpdate {
                op: op.id(),
                param_index,
                is_reserve,
                run_count,
                is_innermost: at.is_innermost || run_count.is_some(),
            });
        }
    }

    fn visit_arithmetic(&mut self, op: &Op, unchecked: &'static OpDef, range: Option<Range>, at: Context) {
        let (left, is_signed) = (self.intervals.terms.defs.term(op.operands[0]), op.keyword() == "signed");
        let has_room = self.less_than.iter().any(|&(value, _, signed)| (value, signed) == (left, is_signed));
        if op.is_arithmetic(Arithmetic::Add) && has_room && self.intervals.terms.as_constant(op.operands[1]) == Some(1)
        {
            return self.record_static(op, Removal::ReplaceOp(unchecked));
        }
        let Some(range) = range else { return };
        // Overflow is far away, but the bottom of an unsigned type is near.
        let is_near = op.is_arithmetic(Arithmetic::Sub) && !is_signed;
        let is_likely = if is_near {
            range.precision == Precision::Exact && !at.is_conditional
        } else {
            range.precision != Precision::Unreliable
        };
        if !is_likely {
            self.intervals.set(op.result(), Some(Range { precision: Precision::Unreliable, ..range }));
        }
        self.record_in_range(op, Removal::ReplaceOp(unchecked), range, range.valid, is_likely, at);
    }

    /// The list that `list` is a version of, if that is defined outside the nest and has the same length.
    fn find_initial_version(&self, list: Value) -> Option<Value> {
        if self.intervals.inner_values.contains(&list) { self.versions.get(&list)?.1 } else { Some(list) }
    }

    fn visit_access(&mut self, op: &Op, unchecked: &'static OpDef, indices: &[Value], at: Context) {
        let (list, defs) = (op.operands[0], &self.intervals.terms.defs);
        let unshared = defs.get(list).filter(|op| op.is(&rc::UNIQUE)).map(|op| op.operands[0]);
        let first = self.find_initial_version(list);
        let lengths = [Some(list), unshared, first].into_iter().flatten().map(Term::Length);
        let is_known =
            |index| lengths.clone().any(|length| self.less_than.contains(&(defs.term(index), length, false)));
        let open: Vec<_> = indices.iter().copied().filter(|&index| !is_known(index)).collect();
        let (Some(&a), Some(&b)) = (open.first(), open.last()) else {
            return self.record_static(op, Removal::ReplaceOp(unchecked));
        };
        let first = first.filter(|_| !op.is(unchecked));
        let (Some(first), Some(a), Some(b)) = (first, self.intervals.get(a, false), self.intervals.get(b, false))
        else {
            return;
        };
        let terms = &mut *self.intervals.terms;
        let length = terms.length(first);
        let holds = [terms.less_than(false, a.high, length), terms.less_than(false, b.high, length), b.valid];
        let (holds, is_likely) =
            (terms.all(holds), !at.is_conditional && a.precision.max(b.precision) == Precision::Exact);
        self.record_in_range(op, Removal::ReplaceOp(unchecked), a, holds, is_likely, at);
    }
}
