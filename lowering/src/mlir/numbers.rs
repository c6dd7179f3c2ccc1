//! Constants, and checked arithmetic with its tests.

use super::builder::BOOL;
use super::{Emitter, Lowering, Word};
use terrace_dialects::ops::{arith, num, proved};
use terrace_dialects::{Op, OpDef};
use terrace_runtime::Trap;

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&arith::CONSTANT, |e, op| vec![e.constant(op.number(), e.scalars_of(&op.results)[0])]),
    (&num::ADD, |e, op| checked(e, op, "add")),
    (&num::SUB, |e, op| checked(e, op, "sub")),
    (&num::MUL, |e, op| checked(e, op, "mul")),
    (&num::ADD_OVERFLOWS, |e, op| vec![with_overflow(e, op, "add")[1]]),
    (&num::SUB_OVERFLOWS, |e, op| vec![with_overflow(e, op, "sub")[1]]),
    (&num::MUL_OVERFLOWS, |e, op| vec![with_overflow(e, op, "mul")[1]]),
    (&proved::ADD, |e, op| without_wrapping(e, op, "arith.addi")),
    (&proved::SUB, |e, op| without_wrapping(e, op, "arith.subi")),
    (&proved::MUL, |e, op| without_wrapping(e, op, "arith.muli")),
    (&proved::SPECULATABLE, |e, op| e.words(op.operands[0])),
    (&num::DIV, divide),
    (&num::REM, divide),
    (&num::FLOOR_DIV, divide),
    (&num::MOD, divide),
    (&num::POW, power),
];

fn without_wrapping(e: &mut Emitter, op: &Op, name: &str) -> Vec<Word> {
    let flags = e.parsed(if op.keyword() == "signed" { "#arith.overflow<nsw>" } else { "#arith.overflow<nuw>" });
    let operands: [Word; 2] = e.operands(op);
    e.finish(e.builder(name, &operands).attribute("overflowFlags", flags), &[operands[0].ty])
}

/// The wrapped result, and whether it overflowed.
fn with_overflow(e: &mut Emitter, op: &Op, name: &str) -> Vec<Word> {
    overflowing(e, op, name, e.operands(op))
}

fn overflowing(e: &mut Emitter, op: &Op, name: &str, operands: [Word; 2]) -> Vec<Word> {
    let intrinsic = e.builder(&format!("llvm.intr.{}{name}.with.overflow", &op.keyword()[..1]), &operands);
    e.finish_packed(intrinsic, &[operands[0].ty, BOOL])
}

fn checked(e: &mut Emitter, op: &Op, name: &str) -> Vec<Word> {
    let mut results = with_overflow(e, op, name);
    e.crash_if(results.remove(1), Trap::Overflow);
    results
}

fn divide(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let ([left, mut right], ty) = (e.operands(op), e.ty(op.result()));
    let (is_zero, returns_remainder) = (e.compare_with("eq", right, 0), op.is(&num::REM) || op.is(&num::MOD));
    e.crash_if(is_zero, Trap::DivisionByZero);
    if op.keyword() == "unsigned" {
        return vec![e.binary(if returns_remainder { "remui" } else { "divui" }, left, right)];
    }
    let is_minus_one = e.compare_with("eq", right, ty.truncate(u128::MAX));
    if returns_remainder {
        // The lowest integer traps when divided by -1, and any number leaves the same remainder by 1.
        let one = e.constant(1, right.ty);
        right = e.select(is_minus_one, one, right);
    } else {
        let is_lowest = e.compare_with("eq", left, 1 << (8 * left.ty.bytes() - 1));
        let overflows = e.binary("andi", is_lowest, is_minus_one);
        e.crash_if(overflows, Trap::Overflow);
    }
    if op.is(&num::DIV) || op.is(&num::REM) {
        return vec![e.binary(if returns_remainder { "remsi" } else { "divsi" }, left, right)];
    }
    let [quotient, remainder] = ["divsi", "remsi"].map(|name| e.binary(name, left, right).into());
    vec![e.floored(quotient, remainder, right.into())[usize::from(returns_remainder)].word()]
}

/// Squares from the exponent's highest bit down, so no product on the way is larger than the result.
fn power(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let [base, exponent] = e.operands(op);
    let (one, none) = (e.constant(1, base.ty), e.constant(0, BOOL));
    let (zeros, width) =
        (e.op("math.ctlz", &[exponent], &[base.ty])[0], e.constant((8 * base.ty.bytes()).into(), base.ty));
    let bits = e.binary("subi", width, zeros);
    let step = |e: &mut Emitter, state: &[Word]| {
        let left = e.binary("subi", state[0], one);
        let shifted = e.binary("shrui", exponent, left);
        let is_set = e.convert(shifted, BOOL);
        let (square, factor) = (overflowing(e, op, "mul", [state[1]; 2]), e.select(is_set, base, one));
        let product = overflowing(e, op, "mul", [square[0], factor]);
        let overflows = e.binary("ori", square[1], product[1]);
        vec![left, product[0], e.binary("ori", state[2], overflows)]
    };
    let last = e.emit_while(&[bits, one, none], |e, state| (e.compare_with("ne", state[0], 0), state.to_vec()), step);
    e.crash_if(last[2], Trap::Overflow);
    vec![last[1]]
}
