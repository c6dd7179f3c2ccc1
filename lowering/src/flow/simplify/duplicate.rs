//! Tail duplication: a path that builds a known variant gets its own copy of the short op that then matches on it.
//!
//! It covers what [jump threading](super::thread) cannot: paths whose variant is unknown, and a match on several values.
//! The union is then never built on those paths. Sound because the copy runs where the original would have run next.

use super::thread::collect_keys;
use crate::edit::{break_to, count_uses, end_labelled, for_each_exit, region_for};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Block, Control, Func, Label, Locals, Op, Value, Values};

/// The most ops, other than free ones, in one copy and in all the copies of one op.
const MAX_COPY_WEIGHT: usize = 8;
const MAX_TOTAL_WEIGHT: usize = 40;
/// Bounds the time that one attempt takes.
const MAX_VISITED_OPS: usize = 64;

/// Returns whether anything changed. The result is untidy, and should be rebuilt.
pub fn duplicate_matches(func: &mut Func) -> bool {
    let (use_counts, keys, mut is_changed) = (count_uses(func), collect_keys(func), false);
    // These have more uses than were counted.
    let mut copied_operands = FxHashSet::default();
    func.rewrite(|b, mut consumer| {
        let is_match = matches!(consumer.def.control, Control::Branch | Control::Block);
        let subject = b.ops().last().filter(|op| is_match && op.is_join() && op.results.len() == 1).map(Op::result);
        let Some(subject) = subject.filter(|&it| !b.ty(it).is_int()) else { return b.push(consumer) };
        let mut inner_use_count = 0;
        consumer.any(|op| {
            inner_use_count += op.operands.iter().filter(|&&it| it == subject).count() as u32;
            false
        });
        if inner_use_count == 0 {
            return b.push(consumer);
        }
        let is_used_later = copied_operands.contains(&subject) || use_counts[subject.index()] > inner_use_count;
        let (mut producer, label) = (b.ops().pop().expect("it defines the subject"), b.locals.label());
        let (mut total_weight, mut needs_label) = (0, false);
        for_each_final_exit(&mut producer, &mut |block| {
            let (exit, mut copier) = (block.terminator().clone(), Copier::new(&mut b.locals));
            let copy = keys.get(&exit.operands[0]).and_then(|&key| copier.copy_for(&consumer, subject, &exit, key));
            let is_short = total_weight + copier.weight <= MAX_TOTAL_WEIGHT;
            let Some((mut ops, results)) = copy.filter(|(_, it)| is_short && (it.is_none() || !is_used_later)) else {
                return;
            };
            (is_changed, total_weight) = (true, total_weight + copier.weight);
            needs_label |= results.is_some();
            ops.extend(results.map(|results| break_to(label, results).at(exit.loc)));
            copied_operands.extend(ops.iter().flat_map(Op::collect_used_values));
            block.ops.pop();
            block.ops.extend(ops);
        });
        if !needs_label {
            return b.ops().extend([producer, consumer]);
        }
        let inner_results = Values::from_iter(consumer.results.iter().map(|&result| b.locals.duplicate(result)));
        let results = std::mem::replace(&mut consumer.results, inner_results.clone());
        b.begin();
        b.ops().extend([producer, consumer]);
        b.push(Op::new(&flow::YIELD, inner_results));
        end_labelled(b, label, results);
    });
    is_changed
}

/// [`for_each_exit`], where an exit that only passes on the result of a join is replaced by that join's exits.
fn for_each_final_exit(join: &mut Op, visit: &mut dyn FnMut(&mut Block)) {
    for_each_exit(join, &mut |block| match &mut block.ops[..] {
        [.., last, exit] if last.is_join() && last.results == exit.operands => for_each_final_exit(last, visit),
        _ => visit(block),
    });
}

/// Copies the parts of an op that can run when one value has a known variant.
struct Copier<'a> {
    locals: &'a mut Locals,
    values: FxHashMap<Value, Value>,
    /// The new label for each that the op defines, and whether a copied op breaks to it.
    labels: FxHashMap<Label, (Label, bool)>,
    known_key: Option<(Value, u128)>,
    has_resolved_branch: bool,
    weight: usize,
    visited_count: usize,
}

/// What a copied op or block yields, or `None` if control never gets past it.
type Outcome = Option<Values>;

impl<'a> Copier<'a> {
    fn new(locals: &'a mut Locals) -> Self {
        let (values, labels) = Default::default();
        Self { locals, values, labels, known_key: None, has_resolved_branch: false, weight: 0, visited_count: 0 }
    }

    /// The copy of `consumer` for an `exit` that passes a value with `key` as `subject`, if it is short and decides a branch.
    fn copy_for(&mut self, consumer: &Op, subject: Value, exit: &Op, key: u128) -> Option<(Vec<Op>, Outcome)> {
        self.values.insert(subject, exit.operands[0]);
        self.known_key = Some((subject, key));
        let mut ops = Vec::new();
        let outcome = self.copy_op(consumer, &mut ops)?;
        self.has_resolved_branch.then_some((ops, outcome))
    }

    fn copy_ops(&mut self, block: &Block, ops: &mut Vec<Op>) -> Option<Outcome> {
        for op in &block.ops {
            if op.def.control == Control::Yield {
                return Some(Some(self.map_operands(op)));
            }
            let Some(results) = self.copy_op(op, ops)? else { return Some(None) };
            self.values.extend(op.results.iter().copied().zip(results));
        }
        Some(None)
    }

    fn map_operands(&self, op: &Op) -> Values {
        op.operands.iter().map(|operand| *self.values.get(operand).unwrap_or(operand)).collect()
    }

    /// Returns `None` if the copy is too long.
    fn copy_op(&mut self, op: &Op, ops: &mut Vec<Op>) -> Option<Outcome> {
        self.visited_count += 1;
        let key = self.known_key.filter(|&(subject, _)| op.operands.first() == Some(&subject));
        if let Some(index) = key.and_then(|(_, key)| region_for(op, key)) {
            self.has_resolved_branch = true;
            return self.copy_ops(&op.regions[index], ops);
        }
        self.weight += usize::from(!super::inline::is_free(op) && op.def.control != Control::Block);
        let is_acyclic = op.regions.is_empty() || matches!(op.def.control, Control::Branch | Control::Block);
        (is_acyclic && self.weight <= MAX_COPY_WEIGHT && self.visited_count <= MAX_VISITED_OPS).then_some(())?;
        let mut copy = Op::new(op.def, self.map_operands(op)).at(op.loc);
        (copy.attrs, copy.dictionary) = (op.attrs.clone(), op.dictionary);
        if let Some(label) = op.defined_label() {
            let renamed = self.locals.label();
            self.labels.insert(label, (renamed, false));
            copy.attrs[0] = Attr::Label(renamed);
        } else if let Some((renamed, is_targeted)) = op.target().and_then(|label| self.labels.get_mut(&label)) {
            (copy.attrs[0], *is_targeted) = (Attr::Label(*renamed), true);
        }
        let mut completes = op.regions.is_empty() && !op.def.control.is_terminator();
        for region in &op.regions {
            let mut ops = Vec::new();
            let yielded = self.copy_ops(region, &mut ops)?;
            completes |= yielded.is_some();
            ops.extend(yielded.map(|values| Op::new(&flow::YIELD, values).at(op.loc)));
            copy.regions.push(Block { params: Vec::new(), ops });
        }
        completes |= op.defined_label().is_some_and(|label| self.labels[&label].1);
        copy.results.extend(op.results.iter().filter(|_| completes).map(|&result| self.locals.duplicate(result)));
        let results = copy.results.clone();
        ops.push(copy);
        ops.extend((!completes && !op.regions.is_empty()).then(|| Op::new(&flow::UNREACHABLE, []).at(op.loc)));
        Some(completes.then_some(results))
    }
}
