//! Divergence: how each value in a kernel's region differs between neighbouring columns, and between rows, and which
//! control flow the columns may disagree on.

use crate::DefUse;
use crate::dataflow::{Facts, Lattice, Solution, solve};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::arith;
use terrace_dialects::{Arithmetic, Block, Control, Locals, Op, OpId, Type, Value};

/// How a value differs from one column to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LaneShape {
    #[default]
    Uniform,
    /// An `i32` or `i64` that rises by this much, in wrapping arithmetic.
    Strided(i64),
    Varying,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Variation {
    pub by_row: bool,
    pub lanes: LaneShape,
}

impl Variation {
    pub const VARYING: Self = Self { by_row: false, lanes: LaneShape::Varying };

    /// The variations of a kernel's row, column and old item. The row is constant unless `by_row`.
    pub fn of_kernel_params(by_row: bool) -> [Self; 3] {
        [
            Self { by_row, lanes: LaneShape::Uniform },
            Self { by_row: false, lanes: LaneShape::Strided(1) },
            Self { by_row, ..Self::VARYING },
        ]
    }

    pub fn is_uniform(self) -> bool {
        self.lanes == LaneShape::Uniform
    }
}

impl Lattice for Option<Variation> {
    fn join(&mut self, other: Self) -> bool {
        let joined = match (*self, other) {
            (Some(a), Some(b)) => {
                let lanes = if a.lanes == b.lanes { a.lanes } else { LaneShape::Varying };
                Some(Variation { by_row: a.by_row || b.by_row, lanes })
            }
            (a, b) => a.or(b),
        };
        std::mem::replace(self, joined) != joined
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Value(Value),
    /// Its fact is `Some` if the columns may take different paths through this branch, block or loop.
    Divergent(OpId),
}

/// Gives the variation of an op's results, from that of its operands, where the caller will check it at run time.
pub type Speculation<'a> = &'a dyn Fn(&Op, &[Variation]) -> Option<Variation>;

pub struct Divergence(Solution<Key, Option<Variation>>);

/// Where a fact comes from.
enum Source<'a> {
    Given(Variation),
    Op(&'a Op),
    /// A value that is passed on. If the op is divergent, different columns pass it at different times.
    Passed(Value, Option<OpId>),
    Condition(Value),
    /// A jump crosses both this op and the one that the fact is about.
    Divergent(OpId),
}

#[derive(Default)]
struct Sources<'a> {
    keys: Vec<Key>,
    by_key: FxHashMap<Key, Vec<Source<'a>>>,
}

impl<'a> Sources<'a> {
    fn add(&mut self, key: Key, source: Source<'a>) {
        let sources = self.by_key.entry(key).or_default();
        self.keys.extend(sources.is_empty().then_some(key));
        sources.push(source);
    }

    /// `parents` holds the ops that enclose `block`, innermost last.
    fn add_block(&mut self, block: &'a Block, parents: &mut Vec<&'a Op>) {
        for op in &block.ops {
            if op.def.control == Control::Next {
                op.results.iter().for_each(|&result| self.add(Key::Value(result), Source::Op(op)));
            } else if op.regions.is_empty() {
                self.add_jump(op, parents);
            } else {
                if op.def.control == Control::Branch {
                    self.add(Key::Divergent(op.id()), Source::Condition(op.operands[0]));
                }
                let initial_values = op.regions[0].params.iter().zip(&op.operands);
                initial_values.for_each(|(&param, &value)| self.add(Key::Value(param), Source::Passed(value, None)));
                parents.push(op);
                op.regions.iter().for_each(|region| self.add_block(region, parents));
                parents.pop();
            }
        }
    }

    /// Columns that jump wait at the target while the others go on. So if one op that a jump crosses is divergent, all are.
    fn add_jump(&mut self, jump: &Op, parents: &[&'a Op]) {
        let Some(crossed) = find_jump_target(jump, parents).map(|depth| &parents[depth..]) else { return };
        for pair in crossed.windows(2) {
            self.add(Key::Divergent(pair[0].id()), Source::Divergent(pair[1].id()));
            self.add(Key::Divergent(pair[1].id()), Source::Divergent(pair[0].id()));
        }
        let (target, is_latch) = (crossed[0], jump.def.control == Control::Continue);
        // The columns that take a loop's only back edge stay in lockstep.
        let may_split = !is_latch || target.find_latches().len() > 1;
        let receivers = if is_latch { &target.regions[0].params[..] } else { &target.results[..] };
        for (&receiver, &value) in receivers.iter().zip(&jump.operands) {
            self.add(Key::Value(receiver), Source::Passed(value, may_split.then(|| target.id())));
        }
    }
}

/// The index in `parents`, which enclose `jump`, of the op that a `yield`, `break` or `continue` goes to.
pub fn find_jump_target(jump: &Op, parents: &[&Op]) -> Option<usize> {
    let is_target = |parent: &&Op| jump.target().is_none_or(|label| parent.defined_label() == Some(label));
    parents.iter().rposition(is_target).filter(|_| jump.def.control != Control::NoReturn)
}

impl Divergence {
    /// `params` has the variation of each of the region's first parameters. Any others are uniform.
    pub fn new(region: &Block, params: &[Variation], locals: &Locals, defs: &DefUse, speculate: Speculation) -> Self {
        let mut sources = Sources::default();
        region
            .params
            .iter()
            .zip(params)
            .for_each(|(&param, &given)| sources.add(Key::Value(param), Source::Given(given)));
        sources.add_block(region, &mut Vec::new());
        let read =
            |facts: &mut Facts<Key, Option<Variation>>, value| match sources.by_key.contains_key(&Key::Value(value)) {
                true => *facts.get(Key::Value(value)),
                false => Some(Variation::default()),
            };
        Self(solve(sources.keys.iter().copied(), |key, facts| {
            let mut joined = None;
            for source in &sources.by_key[&key] {
                joined.join(match *source {
                    Source::Given(variation) => Some(variation),
                    Source::Op(op) => {
                        let operands: Option<Vec<_>> =
                            op.operands.iter().map(|&operand| read(facts, operand)).collect();
                        operands.map(|operands| {
                            speculate(op, &operands).unwrap_or_else(|| transfer(op, &operands, locals, defs))
                        })
                    }
                    Source::Passed(_, Some(target)) if facts.get(Key::Divergent(target)).is_some() => {
                        Some(Variation::VARYING)
                    }
                    Source::Passed(value, _) => read(facts, value),
                    Source::Condition(value) => read(facts, value).filter(|variation| !variation.is_uniform()),
                    Source::Divergent(other) => *facts.get(Key::Divergent(other)),
                });
            }
            joined
        }))
    }

    pub fn variation(&self, value: Value) -> Variation {
        self.0.get(Key::Value(value)).unwrap_or_default()
    }

    /// Whether the columns may take different paths through a branch, block or loop.
    pub fn is_divergent(&self, op: &Op) -> bool {
        self.0.get(Key::Divergent(op.id())).is_some()
    }
}

fn transfer(op: &Op, operands: &[Variation], locals: &Locals, defs: &DefUse) -> Variation {
    let by_row = operands.iter().any(|operand| operand.by_row);
    if operands.iter().all(|operand| operand.is_uniform()) {
        return Variation { by_row, lanes: LaneShape::Uniform };
    }
    let stride = |index: usize| match operands[index].lanes {
        LaneShape::Uniform => Some(0),
        LaneShape::Strided(stride) => Some(stride),
        LaneShape::Varying => None,
    };
    let ty = op.results.first().map(|&result| locals.ty(result)).filter(|ty| [Type::I32, Type::I64].contains(ty));
    let scale = |index: usize| Some(stride(index)?.wrapping_mul(defs.constant(op.operands[1 - index])? as i64));
    let stride = match op.def.arithmetic {
        _ if op.is(&arith::TRUNCI) => stride(0),
        Some(Arithmetic::Add) => stride(0).zip(stride(1)).map(|(a, b)| a.wrapping_add(b)),
        Some(Arithmetic::Sub) => stride(0).zip(stride(1)).map(|(a, b)| a.wrapping_sub(b)),
        Some(Arithmetic::Mul) => scale(0).or_else(|| scale(1)),
        _ => None,
    };
    let stride = stride.zip(ty).map(|(stride, ty)| ty.signed(ty.truncate(stride as u128)) as i64);
    Variation { by_row, lanes: stride.map_or(LaneShape::Varying, LaneShape::Strided) }
}
