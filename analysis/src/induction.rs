//! Induction variables: the loops whose index rises by one to a limit, however they are written.

use crate::{DefUse, Order, Relation};
use terrace_dialects::ops::flow;
use terrace_dialects::{Arithmetic, Block, Control, Op, Role, Traits, Value};

/// A `flow.loop` that starts by testing its index, and adds one to it on each back edge.
#[derive(Clone, Copy, Debug)]
pub struct CountedLoop {
    pub index: Value,
    pub start: Value,
    /// It is defined outside the loop.
    pub limit: Value,
    pub includes_limit: bool,
    pub is_signed: bool,
    /// For a range that may end at its type's highest value: the parameter that is true once the limit has been
    /// visited, and its initial value.
    pub done_flag: Option<(Value, Value)>,
    /// The index in the body of the `if` that tests the index, and that of its region that leaves the loop.
    pub test_index: usize,
    pub exit_region: usize,
    /// Whether only the test or a crash can leave the loop.
    pub has_single_exit: bool,
}

impl CountedLoop {
    pub fn new(loop_op: &Op, defs: &DefUse) -> Option<Self> {
        let body = loop_op.regions.first().filter(|_| loop_op.is(&flow::LOOP))?;
        let is_header_op = |op: &&Op| {
            let is_arithmetic = op.has(Traits::ELEMENTWISE) || op.has(Traits::CHEAP);
            is_arithmetic || op.def.role == Role::Project || (op.def.role == Role::Destructure && op.is_refcount_op())
        };
        let test_index = body.ops.iter().take_while(is_header_op).count();
        let test = Some(&body.ops[test_index]).filter(|op| op.is(&flow::IF) && op.results.is_empty())?;
        let exit_region = 1 - test.regions.iter().position(Block::only_yields)?;
        let is_latch = |op: &Op| op.def.control == Control::Continue && op.label() == loop_op.label();
        if test.regions[exit_region].yielded().is_some() || test.any(is_latch) {
            return None;
        }
        let latches = loop_op.find_latches();
        let find_param = |value| body.params.iter().position(|&param| param == value);
        let condition = test.operands[0];
        let (relation, done_flag) = match find_param(condition) {
            None => (defs.relation(condition, exit_region == 1)?, None),
            Some(flag_index) => {
                let (next, initial) = (latches.first()?.operands[flag_index], loop_op.operands[flag_index]);
                let is_last = defs.relation(next, true).filter(|relation| relation.order == Order::Equal)?;
                let bounds = (loop_op.operands[find_param(is_last.left)?], is_last.right);
                let is_nonempty = match defs.constant(initial) {
                    Some(0) => order_constants(bounds.0, bounds.1, defs)?,
                    _ => defs.relation(initial, false)?,
                };
                let is_range = exit_region == 0
                    && latches.iter().all(|latch| latch.operands[flag_index] == next)
                    && (is_nonempty.order, (is_nonempty.left, is_nonempty.right)) == (Order::LessOrEqual, bounds);
                is_range.then_some((Relation { left: is_last.left, ..is_nonempty }, Some((condition, initial))))?
            }
        };
        let Relation { left: index, right: limit, order, is_signed } = relation;
        let param_index = find_param(index)?;
        // Where the limit is included, an index that wraps would never pass it.
        let may_wrap = order == Order::Less || done_flag.is_some();
        let adds_one = |latch: &&Op| {
            defs.get(latch.operands[param_index]).filter(|op| op.is_arithmetic(Arithmetic::Add)).is_some_and(|add| {
                let cannot_wrap = !add.attrs.is_empty() && add.is_signed() == is_signed;
                (cannot_wrap || may_wrap) && add.operands[0] == index && defs.constant(add.operands[1]) == Some(1)
            })
        };
        let is_refcounted = relation.is_ordering() && !latches.is_empty() && latches.iter().all(adds_one);
        (is_refcounted && !loop_op.collect_inner_values().contains(&limit)).then(|| Self {
            index,
            start: loop_op.operands[param_index],
            limit,
            includes_limit: order == Order::LessOrEqual,
            is_signed,
            done_flag,
            test_index,
            exit_region,
            has_single_exit: !body.ops[test_index + 1..].iter().any(|op| op.has_exit_except(is_latch)),
        })
    }

    /// The ops that run each time that the test passes.
    pub fn body_ops<'a>(&self, loop_op: &'a Op) -> &'a [Op] {
        &loop_op.regions[0].ops[self.test_index + 1..]
    }

    /// The block that runs when the test fails.
    pub fn exit_block<'a>(&self, loop_op: &'a Op) -> &'a Block {
        &loop_op.regions[0].ops[self.test_index].regions[self.exit_region]
    }

    /// Whether each iteration that does not crash runs to the `continue` that ends the body.
    pub fn has_no_early_exit(&self, loop_op: &Op) -> bool {
        let Some((end, others)) = self.body_ops(loop_op).split_last() else { return false };
        self.has_single_exit && end.def.control == Control::Continue && !others.iter().any(Op::has_nonlocal_exit)
    }

    /// Whether `param` is the index or the done flag.
    pub fn is_induction_variable(&self, param: Value) -> bool {
        param == self.index || self.done_flag.is_some_and(|(flag, _)| flag == param)
    }
}

/// That `left` is at most `right` as unsigned, if constants show it.
fn order_constants(left: Value, right: Value, defs: &DefUse) -> Option<Relation> {
    let low = defs.constant(left)?;
    let relation = Relation { left, right, order: Order::LessOrEqual, is_signed: false };
    (low == 0 || low <= defs.constant(right)?).then_some(relation)
}
