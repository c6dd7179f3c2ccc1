//! Constant bounds on the integers of a plan, which follow from their types and constants. They show which overflow checks
//! a tile needs, and how cheap they can be.
//!
//! A checked op is bounded as if it had passed its check. Where it has not, the tile falls back.

use rustc_hash::FxHashMap;
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, math};
use terrace_dialects::{Arithmetic, Block, Locals, Op, Type, Value};

/// The lowest and the highest of some integers.
pub type Interval = [i128; 2];

/// For some values, an interval that holds a number with the same bits.
#[derive(Default)]
pub struct Bounds(FxHashMap<Value, Interval>);

fn get_type_interval(ty: Type, is_signed: bool) -> Interval {
    let highest = (ty.truncate(u64::MAX.into()) >> u32::from(is_signed)) as i128;
    [if is_signed { -highest - 1 } else { 0 }, highest]
}

fn contains(outer: Interval, inner: Interval) -> bool {
    outer[0] <= inner[0] && inner[1] <= outer[1]
}

impl Bounds {
    pub fn new(body: &Block, locals: &Locals, defs: &DefUse) -> Self {
        let mut bounds = Self::default();
        body.walk(&mut |op| {
            if let (&[result], true) = (&op.results[..], op.regions.is_empty())
                && locals.ty(result).is_int()
                && op.operands.iter().chain([&result]).all(|&it| locals.ty(it).bit_width() <= Some(64))
            {
                bounds.0.extend(bounds.compute(op, locals, defs).map(|interval| (result, interval)));
            }
        });
        bounds
    }

    /// The interval of an integer of at most 64 bits, read as signed or not.
    pub fn get(&self, value: Value, is_signed: bool, locals: &Locals) -> Interval {
        let all = get_type_interval(locals.ty(value), is_signed);
        self.0.get(&value).copied().filter(|&known| contains(all, known)).unwrap_or(all)
    }

    /// The interval of the exact result of a sum, difference or product.
    fn compute_exact(&self, op: &Op, is_signed: bool, locals: &Locals) -> Interval {
        let [a, b] = [0, 1].map(|index| self.get(op.operands[index], is_signed, locals));
        match op.def.arithmetic {
            Some(Arithmetic::Add) => [a[0] + b[0], a[1] + b[1]],
            Some(Arithmetic::Sub) => [a[0] - b[1], a[1] - b[0]],
            _ => {
                let corners = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| a[i].saturating_mul(b[j]));
                corners.into_iter().fold([corners[0]; 2], |[low, high], it| [low.min(it), high.max(it)])
            }
        }
    }

    /// Whether a checked sum, difference or product may overflow.
    pub fn may_overflow(&self, op: &Op, locals: &Locals) -> bool {
        !contains(
            get_type_interval(locals.ty(op.result()), op.is_signed()),
            self.compute_exact(op, op.is_signed(), locals),
        )
    }

    fn compute(&self, op: &Op, locals: &Locals, defs: &DefUse) -> Option<Interval> {
        let (ty, get) =
            (locals.ty(op.result()), |index: usize, is_signed| self.get(op.operands[index], is_signed, locals));
        let constant = op.operands.get(1).and_then(|&operand| defs.constant(operand)).map(|bits| bits as i128);
        if op.def.wrapping_form().is_some() {
            let is_signed = if op.attrs.is_empty() { self.is_signed(&op.operands) } else { op.is_signed() };
            let (all, exact) = (get_type_interval(ty, is_signed), self.compute_exact(op, is_signed, locals));
            // A `proved` op may have been moved out of the branch that proves it.
            let is_exact = op.def.effects.may_trap() || contains(all, exact);
            return is_exact.then(|| exact.map(|end| end.clamp(all[0], all[1])));
        }
        let divisor = constant.filter(|&bits| bits > 0 && ty.signed(bits as u128) > 0);
        let shift = constant.filter(|&count| Some(count) < ty.bit_width().map(i128::from));
        match () {
            () if op.is(&arith::CONSTANT) => (ty != Type::I1).then(|| [ty.signed(op.number()); 2]),
            () if op.is(&arith::EXTUI) || op.is(&arith::EXTSI) => Some(get(0, op.is(&arith::EXTSI))),
            () if op.is(&arith::TRUNCI) => self.0.get(&op.operands[0]).copied(),
            () if op.is(&arith::ANDI) => Some([0, get(0, false)[1].min(get(1, false)[1])]),
            () if op.is(&arith::SHRUI) || op.is(&arith::SHRSI) => {
                shift.map(|count| get(0, op.is(&arith::SHRSI)).map(|end| end >> count))
            }
            () if op.is_arithmetic(Arithmetic::Div) => divisor.map(|by| get(0, op.is_signed()).map(|end| end / by)),
            () if op.is_arithmetic(Arithmetic::Rem) => {
                divisor.map(|by| [if get(0, op.is_signed())[0] < 0 { 1 - by } else { 0 }, by - 1])
            }
            () if [&math::CTPOP, &math::CTLZ, &math::CTTZ].contains(&op.def) => Some([0, ty.bit_width()?.into()]),
            () if op.is(&arith::SELECT) => {
                let relation = defs.relation(op.operands[0], true).filter(|relation| relation.is_ordering());
                let is_signed = relation.map_or_else(|| self.is_signed(&op.operands[1..]), |it| it.is_signed);
                let (a, b) = (get(1, is_signed), get(2, is_signed));
                let is_choice = |sides: [usize; 2]| {
                    relation.is_some_and(|it| [it.left, it.right] == sides.map(|side| op.operands[side]))
                };
                let low = if is_choice([2, 1]) { a[0].max(b[0]) } else { a[0].min(b[0]) };
                Some([low, if is_choice([1, 2]) { a[1].min(b[1]) } else { a[1].max(b[1]) }])
            }
            () => None,
        }
    }

    fn is_signed(&self, values: &[Value]) -> bool {
        values.iter().any(|value| self.0.get(value).is_some_and(|interval| interval[0] < 0))
    }
}
