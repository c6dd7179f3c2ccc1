//! The op that defines each value, and what follows from definitions alone: constants, comparisons and minima.

use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, flow, list, math};
use terrace_dialects::{Block, Func, Locals, Op, Value};

/// Maps each value to a copy of its defining op, so it stays usable while a pass moves ops.
///
/// Only ops with one result and no regions are listed. An `if` that yields one value is listed as a select.
#[derive(Default)]
pub struct DefUse(FxHashMap<Value, Op>);

/// An integer, named so that two reads of one list's length are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Value(Value),
    Length(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

/// A comparison of two integers.
#[derive(Clone, Copy, Debug)]
pub struct Relation {
    pub left: Value,
    pub right: Value,
    pub order: Order,
    pub is_signed: bool,
}

impl Relation {
    pub fn is_ordering(&self) -> bool {
        matches!(self.order, Order::Less | Order::LessOrEqual)
    }
}

/// How many operands name each value, by its index.
pub fn count_uses(func: &Func) -> Vec<u32> {
    let mut use_counts = vec![0; func.locals.count()];
    func.body.walk(&mut |op| op.operands.iter().for_each(|operand| use_counts[operand.index()] += 1));
    use_counts
}

impl DefUse {
    pub fn new(block: &Block) -> Self {
        let mut defs = Self::default();
        block.walk(&mut |op| defs.insert(op));
        defs
    }

    /// Records an op that a pass has added or changed.
    pub fn insert(&mut self, op: &Op) {
        match op.results[..] {
            [result] if op.regions.is_empty() => drop(self.0.insert(result, op.clone())),
            [result] if op.is(&flow::IF) => {
                let sides = op.regions[0].yielded().zip(op.regions[1].yielded());
                let select = |(a, b): (&[Value], &[Value])| Op::new(&arith::SELECT, [op.operands[0], a[0], b[0]]);
                self.0.extend(sides.map(|sides| (result, select(sides).with_results([result]))));
            }
            _ => {}
        }
    }

    pub fn get(&self, value: Value) -> Option<&Op> {
        self.0.get(&value)
    }

    /// The bits of a value that is a constant.
    pub fn constant(&self, value: Value) -> Option<u128> {
        self.get(value).filter(|op| op.is(&arith::CONSTANT)).map(Op::number)
    }

    /// An unsigned bound on `value`, if that is the remainder by a constant, or is masked or capped with one.
    pub fn find_upper_bound(&self, value: Value) -> Option<u128> {
        let op = self.get(value).filter(|op| [&arith::REMUI, &arith::ANDI, &arith::MINUI].contains(&op.def))?;
        self.constant(op.operands[1])
    }

    pub fn term(&self, value: Value) -> Term {
        self.get(value).filter(|op| op.is(&list::LEN)).map_or(Term::Value(value), |op| Term::Length(op.operands[0]))
    }

    /// The comparison of integers that holds when `condition` has the value `outcome`.
    pub fn relation(&self, mut condition: Value, mut outcome: bool) -> Option<Relation> {
        let is_negation = |op: &&Op| op.is(&arith::XORI) && self.constant(op.operands[1]) == Some(1);
        while let Some(negation) = self.get(condition).filter(is_negation) {
            (condition, outcome) = (negation.operands[0], !outcome);
        }
        let op = self.get(condition).filter(|op| op.is(&arith::CMPI))?;
        let (left, right) = (op.operands[0], op.operands[1]);
        let (left, right, order) = match (op.keyword().trim_start_matches(['s', 'u']), outcome) {
            ("lt", true) | ("ge", false) => (left, right, Order::Less),
            ("gt", true) | ("le", false) => (right, left, Order::Less),
            ("le", true) | ("gt", false) => (left, right, Order::LessOrEqual),
            ("ge", true) | ("lt", false) => (right, left, Order::LessOrEqual),
            ("eq", true) | ("ne", false) => (left, right, Order::Equal),
            _ => (left, right, Order::NotEqual),
        };
        Some(Relation { left, right, order, is_signed: op.keyword().starts_with('s') })
    }

    /// The terms of which `value` is the unsigned minimum, sorted.
    pub fn collect_min_terms(&self, value: Value) -> Vec<Term> {
        const MAX_TERMS: usize = 16;
        let (mut terms, mut worklist, mut visited_count) = (Vec::new(), vec![value], 0);
        while let Some(value) = worklist.pop() {
            visited_count += 1;
            let pair = self.get(value).filter(|op| op.is(&arith::SELECT) && visited_count < MAX_TERMS).and_then(|op| {
                let relation = self.relation(op.operands[0], true)?;
                let pair = [relation.left, relation.right];
                (!relation.is_signed && relation.is_ordering() && op.operands[1..] == pair).then_some(pair)
            });
            match pair {
                Some(pair) => worklist.extend(pair),
                None => terms.push(self.term(value)),
            }
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// Whether a float is zero, positive or NaN, judging by at most `depth` levels of definitions.
    pub fn is_never_negative(&self, value: Value, locals: &Locals, depth: usize) -> bool {
        let Some(op) = self.get(value).filter(|_| depth > 0) else { return false };
        let all_operands = || op.operands.iter().all(|&operand| self.is_never_negative(operand, locals, depth - 1));
        [&math::ABSF, &math::SQRT, &arith::UITOFP].contains(&op.def)
            || (op.is(&arith::CONSTANT) && locals.ty(value).float(op.number()) >= 0.0)
            || (op.is(&arith::MULF) && op.operands[0] == op.operands[1])
            || ([&arith::ADDF, &arith::MULF].contains(&op.def) && all_operands())
    }
}
