//! Recognises reductions: the carried numbers into which a loop only folds terms, with one kind of op.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, num};
use terrace_dialects::{Arithmetic, Block, Control, Label, Op, OpDef, Type, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fold {
    /// An op on integers that is associative and commutative.
    Associative(&'static OpDef),
    /// Checked additions.
    UnsignedSum,
    /// Checked additions and subtractions.
    SignedSum,
    FloatExtreme {
        is_max: bool,
    },
}

impl Fold {
    /// The fold that `op` is a step of, if its first operand is the accumulator.
    pub fn of_op(op: &Op) -> Option<Self> {
        let is_additive = op.is_arithmetic(Arithmetic::Add) || op.is_arithmetic(Arithmetic::Sub);
        match (is_additive, op.def.effects.may_trap()) {
            (true, false) => Some(Self::Associative(&arith::ADDI)),
            (true, true) if op.is_signed() => Some(Self::SignedSum),
            (true, true) => op.is(&num::ADD).then_some(Self::UnsignedSum),
            (false, _) => op.def.identity.map(|_| Self::Associative(op.def)),
        }
    }

    /// The bits of the term that changes nothing.
    pub fn get_identity(self, ty: Type) -> u128 {
        match self {
            Self::Associative(def) => def.identity.expect("the op is associative")(ty),
            Self::UnsignedSum | Self::SignedSum => 0,
            Self::FloatExtreme { is_max } => ty.round_to_bits(if is_max { f64::NEG_INFINITY } else { f64::INFINITY }),
        }
    }
}

/// The values that one carried number goes through in an iteration.
struct Chain<'a> {
    defs: &'a DefUse,
    joins: &'a FxHashMap<Value, (&'a Op, Vec<Value>)>,
    /// All that depends on the number.
    derived: FxHashSet<Value>,
    /// The values on the way to its next one, the comparisons that choose among them, and how often the way uses those.
    links: FxHashSet<Value>,
    uses: usize,
    fold: Option<Fold>,
    param: Value,
}

impl Chain<'_> {
    fn follow(&mut self, value: Value) -> Option<()> {
        self.uses += 1;
        if !self.links.insert(value) {
            return Some(());
        }
        let is_choice = |join: &Op| join.def.control == Control::Branch && self.derived.contains(&join.operands[0]);
        if let Some((_, passed)) = self.joins.get(&value).filter(|(join, _)| !is_choice(join)) {
            return passed.iter().try_for_each(|&value| self.follow(value));
        }
        let op = self.defs.get(value)?;
        let (fold, pair) = if op.is(&arith::SELECT) {
            let is_bare = |side: &Block| side.ops.len() == 1;
            self.joins.get(&value).is_none_or(|(branch, _)| branch.regions.iter().all(is_bare)).then_some(())?;
            self.links.insert(op.operands[0]);
            self.uses += 2;
            (self.match_min_max(op)?, &op.operands[1..])
        } else {
            let operand_count = if op.is_arithmetic(Arithmetic::Sub) { 1 } else { 2 };
            (Fold::of_op(op)?, &op.operands[..operand_count])
        };
        let previous = *pair.iter().find(|it| self.derived.contains(it))?;
        // The magnitude of a signed sum is sampled once in each iteration.
        (*self.fold.get_or_insert(fold) == fold && (fold != Fold::SignedSum || previous == self.param)).then_some(())?;
        self.follow(previous)
    }

    fn match_min_max(&self, select: &Op) -> Option<Fold> {
        let test = self.defs.get(select.operands[0])?;
        if test.is(&arith::CMPF) {
            let [lesser, greater] = match test.keyword() {
                "olt" | "ole" => [test.operands[0], test.operands[1]],
                "ogt" | "oge" => [test.operands[1], test.operands[0]],
                _ => return None,
            };
            let is_max = select.operands[1..] == [greater, lesser];
            return (is_max || select.operands[1..] == [lesser, greater]).then_some(Fold::FloatExtreme { is_max });
        }
        let relation = self.defs.relation(select.operands[0], true).filter(|_| test.is(&arith::CMPI))?;
        let [min, max] =
            if relation.is_signed { [&arith::MINSI, &arith::MAXSI] } else { [&arith::MINUI, &arith::MAXUI] };
        let orders = [(min, [relation.left, relation.right]), (max, [relation.right, relation.left])];
        let (def, _) = orders.into_iter().find(|(_, sides)| select.operands[1..] == *sides)?;
        relation.is_ordering().then_some(Fold::Associative(def))
    }
}

/// For each result of a branch, block or loop and each parameter of a loop: that op, and the values that are passed for it.
fn collect_joins(body: &Block) -> FxHashMap<Value, (&Op, Vec<Value>)> {
    let (mut joins, mut targets) =
        (FxHashMap::<Value, (&Op, Vec<Value>)>::default(), FxHashMap::<Label, &Op>::default());
    body.walk(&mut |op| {
        let mut pass = |join, receivers: &[Value], values: &[Value]| {
            receivers
                .iter()
                .zip(values)
                .for_each(|(&it, &value)| joins.entry(it).or_insert((join, Vec::new())).1.push(value));
        };
        targets.extend(op.defined_label().map(|label| (label, op)));
        if op.is_join() {
            op.regions.iter().filter_map(Block::yielded).for_each(|values| pass(op, &op.results, values));
            pass(op, &op.regions[0].params, &op.operands);
        } else if let Some(&target) = op.target().and_then(|label| targets.get(&label)) {
            let is_latch = op.def.control == Control::Continue;
            pass(target, if is_latch { &target.regions[0].params } else { &target.results }, &op.operands);
        }
    });
    joins
}

/// How terms are folded into the parameter at `param_index`, if `body` does nothing else with it. Adds its chain to `links`.
pub(super) fn find_reduction(
    body: &Block,
    param_index: usize,
    defs: &DefUse,
    links: &mut FxHashSet<Value>,
) -> Option<Fold> {
    let (param, joins) = (body.params[param_index], collect_joins(body));
    let mut users = FxHashMap::<Value, Vec<Value>>::default();
    body.walk(&mut |op| {
        let operands = op.operands.iter().filter(|_| !op.is_loop());
        operands.for_each(|&operand| users.entry(operand).or_default().extend(&op.results));
    });
    for (&receiver, (_, passed)) in &joins {
        passed.iter().for_each(|&value| users.entry(value).or_default().push(receiver));
    }
    let (mut derived, mut worklist) = (FxHashSet::default(), vec![param]);
    while let Some(value) = worklist.pop() {
        worklist.extend(derived.insert(value).then(|| users.get(&value)).flatten().into_iter().flatten());
    }
    let mut chain =
        Chain { defs, joins: &joins, derived, links: FxHashSet::from_iter([param]), uses: 0, fold: None, param };
    chain.follow(body.terminator().operands[param_index])?;
    let mut uses = 0;
    body.walk(&mut |op| uses += op.operands.iter().filter(|it| chain.links.contains(it)).count());
    links.extend(&chain.links);
    chain.fold.filter(|_| uses == chain.uses)
}
