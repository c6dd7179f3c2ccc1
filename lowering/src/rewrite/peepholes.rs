//! Identities of integers. LLVM knows them too, but only after Terrace's passes have had to assume that a checked op
//! may crash.

use super::{Rewrite, Rewriter};
use crate::{Level, Pass};
use terrace_dialects::ops::arith::{
    ADDI, ANDI, CMPI, DIVSI, DIVUI, EXTSI, EXTUI, MULI, ORI, REMUI, SELECT, SHLI, SHRSI, SHRUI, SUBI, TRUNCI, XORI,
};
use terrace_dialects::ops::{list, num};
use terrace_dialects::{Op, OpDef, Type, Value};

pub(crate) const PASS: Pass =
    Pass::optional("peephole", Level::Flow, "Applies the toolkit's rewrites until none applies.", |module, cx| {
        super::apply(module, &cx.toolkit.rewrites, cx)
    })
    .on_request()
    .also_after("leave-hl");

pub(crate) const REWRITES: &[Rewrite] = &[
    Rewrite::new("constant-right", "Puts the constant operand of a commutative op on the right.", constant_right),
    Rewrite::new("identity", "`x + 0`, `x * 1` and the like become `x`, checked or not.", identity),
    Rewrite::new("absorb", "`x * 0`, `x & 0` and `x | -1` become the constant.", absorb),
    Rewrite::new("same-operands", "Decides `x - x`, `x & x`, `x < x` and the like.", same_operands),
    Rewrite::new(
        "reassociate",
        "`(x + a) + b` becomes `x + (a + b)` for constants, where addition wraps.",
        reassociate,
    ),
    Rewrite::new("power-of-two", "Multiplies, divides and takes remainders with shifts and masks.", power_of_two),
    Rewrite::new("negated-compare", "The negation of an integer comparison becomes its opposite.", negated_compare),
    Rewrite::new("cast-back", "Widening an integer and narrowing it back leaves it as it was.", cast_back),
    Rewrite::new("plain-select", "Removes a select between equal values, or between true and false.", plain_select),
    Rewrite::new("known-length", "The length of a `list.of` is a constant.", known_length),
];

fn constant_right(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [left, right] = r.operands(op, &[&ADDI, &MULI, &ANDI, &ORI, &XORI, &num::ADD, &num::MUL])?;
    let mut swapped = Op::new(op.def, [right, left]);
    swapped.attrs = op.attrs.clone();
    (r.number(left).is_some() && r.number(right).is_none()).then(|| r.b.infer(swapped))
}

/// The left operand of one of `defs`, if the right is the constant `bits`.
fn left_of(r: &Rewriter, op: &Op, defs: &[&OpDef], bits: u128) -> Option<Value> {
    let [left, right] = r.operands(op, defs)?;
    (r.number(right)? == r.b.ty(right).truncate(bits)).then_some(left)
}

fn identity(r: &mut Rewriter, op: &Op) -> Option<Value> {
    left_of(r, op, &[&ADDI, &SUBI, &ORI, &XORI, &SHLI, &SHRSI, &SHRUI, &num::ADD, &num::SUB], 0)
        .or_else(|| left_of(r, op, &[&MULI, &DIVSI, &DIVUI, &num::MUL, &num::DIV], 1))
        .or_else(|| left_of(r, op, &[&ANDI], u128::MAX))
}

fn absorb(r: &mut Rewriter, op: &Op) -> Option<Value> {
    left_of(r, op, &[&MULI, &ANDI, &num::MUL], 0).or_else(|| left_of(r, op, &[&ORI], u128::MAX)).map(|_| op.operands[1])
}

fn same_operands(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [left, _] = r.operands(op, &[&SUBI, &XORI, &num::SUB, &ANDI, &ORI, &CMPI]).filter(|[a, b]| a == b)?;
    let holds = op.is(&CMPI) && ["eq", "sle", "sge", "ule", "uge"].contains(&op.keyword());
    Some(if op.is(&ANDI) || op.is(&ORI) { left } else { r.b.constant(holds.into(), r.b.ty(op.result())) })
}

fn reassociate(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [inner, second] = r.operands(op, &[&ADDI])?;
    let [value, first] = r.defined_by(inner, &[&ADDI])?;
    let sum = r.b.constant(r.number(first)?.wrapping_add(r.number(second)?), r.b.ty(value));
    Some(r.b.infer(Op::new(&ADDI, [value, sum])))
}

fn power_of_two(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [left, right] = r.operands(op, &[&MULI, &DIVUI, &REMUI])?;
    let power = r.number(right).filter(|bits| bits.is_power_of_two())?;
    let shift = if op.is(&MULI) { &SHLI } else { &SHRUI };
    let (def, bits) = if op.is(&REMUI) { (&ANDI, power - 1) } else { (shift, power.ilog2().into()) };
    let right = r.b.constant(bits, r.b.ty(left));
    Some(r.b.infer(Op::new(def, [left, right])))
}

fn negated_compare(r: &mut Rewriter, op: &Op) -> Option<Value> {
    const OPPOSITES: [[&str; 2]; 5] = [["eq", "ne"], ["slt", "sge"], ["sle", "sgt"], ["ult", "uge"], ["ule", "ugt"]];
    let test = left_of(r, op, &[&XORI], 1)?;
    let ([left, right], predicate) = (r.defined_by(test, &[&CMPI])?, r.definition(test)?.keyword());
    let pair = OPPOSITES.into_iter().find(|pair| pair.contains(&predicate))?;
    Some(r.b.compare(pair[usize::from(pair[0] == predicate)], left, right))
}

fn cast_back(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [wide] = r.operands(op, &[&TRUNCI])?;
    let [narrow] = r.defined_by(wide, &[&EXTSI, &EXTUI])?;
    (r.b.ty(narrow) == r.b.ty(op.result())).then_some(narrow)
}

fn plain_select(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [condition, first, second] = r.operands(op, &[&SELECT])?;
    let is_condition = r.b.ty(first) == Type::I1 && (r.number(first), r.number(second)) == (Some(1), Some(0));
    (first == second).then_some(first).or(is_condition.then_some(condition))
}

fn known_length(r: &mut Rewriter, op: &Op) -> Option<Value> {
    let [items] = r.operands(op, &[&list::LEN])?;
    let length = r.definition(items).filter(|it| it.is(&list::OF))?.operands.len();
    Some(r.b.constant(length as u128, r.b.ty(op.result())))
}
