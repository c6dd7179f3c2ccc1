//! The unchecked forms of ops, for where their checks are known to pass. Natively they give LLVM its no-wrap flags.
//! The interpreter still makes each check, and so catches a proof that is wrong.
//!
//! The proof may not rest on a crash in an earlier iteration of the same loop, since iterations can run in any order.

use super::{list, num};
use crate::interpret::{EvalContext, Outcome};
use crate::{Arithmetic, Effects, OpDef, Role, Shape, Stage, Traits};

const fn arithmetic(name: &'static str, summary: &'static str) -> OpDef {
    num::checked(name, summary).effects(Effects::NONE).partial()
}

const fn update(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .results(&[Shape::ListOfT])
        .stages(Stage::Flow, Stage::Rc)
        .pure()
        .partial()
        .traits(super::rc::LIST_UPDATE)
}

dialect! {
    ADD = arithmetic("proved.add", "`num.add` that cannot overflow.")
        .arithmetic(Arithmetic::Add)
        .computes(|s| fitting(s, num::SUM));
    SUB = arithmetic("proved.sub", "`num.sub` that cannot overflow.")
        .arithmetic(Arithmetic::Sub)
        .computes(|s| fitting(s, num::DIFFERENCE));
    MUL = arithmetic("proved.mul", "`num.mul` that cannot overflow.")
        .arithmetic(Arithmetic::Mul)
        .computes(|s| fitting(s, num::PRODUCT));

    GET = OpDef::new("proved.get", "`list.get` at an index that is in bounds.")
        .syntax("%list[%index] : type")
        .operands(operands![read ListOfT, read INDEX])
        .results(&[Shape::T])
        .role(Role::Element)
        .effects(Effects::NONE)
        .partial()
        .computes(|s| in_bounds(s, list::element));

    STORE = update("proved.store", "`rc.store` at an index that is in bounds.")
        .traits(Traits::STORES_ITEM)
        .syntax("%list[%index], %item : type")
        .operands(operands![consume ListOfT, read INDEX, consume T])
        .computes(|s| in_bounds(s, list::store));

    SWAP = update("proved.swap", "`rc.swap` at indices that are in bounds.")
        .syntax("%list[%first, %second] : type")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .computes(|s| in_bounds(s, list::swap));

    SPECULATABLE = OpDef::new(
        "proved.speculatable",
        "Its operand. The preconditions of the ops in an `if` on the result hold whichever side runs.",
    )
        .syntax("%condition")
        .operands(operands![read BOOL])
        .results(&[Shape::BOOL])
        .effects(Effects::NONE)
        .partial()
        .computes(|s| s.give(s.bits(0)?));
}

fn fitting(s: &mut EvalContext, operation: num::Operation) -> Outcome {
    s.give_bits(num::exact(s, operation)?.ok_or_else(|| s.undefined())?)
}

fn in_bounds(s: &mut EvalContext, checked: fn(&mut EvalContext) -> Outcome) -> Outcome {
    let outcome = checked(s);
    super::array::require_in_bounds(s, outcome)
}
