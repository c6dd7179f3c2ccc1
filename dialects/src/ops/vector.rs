//! Making and reading vectors. Any op that is [elementwise](Traits::ELEMENTWISE) also takes them.

use crate::interpret::{EvalContext, Heap, Outcome, RuntimeValue};
use crate::{Effects, OpDef, Shape, Traits, Type, VerifyContext};

dialect! {
    BROADCAST = OpDef::new("vector.broadcast", "A vector with the same number in each lane.")
        .syntax("%number : operand_type to type")
        .operands(operands![read NumberT])
        .results(&[Shape::Any])
        .effects(Effects::NONE)
        .check(|c| c.types("a lane", &c.op.operands, &[vector_shape(c.result())?.1]))
        .computes(|s| {
            let (lanes, _) = s.result_type().lanes().unwrap_or((0, Type::UNIT));
            s.give(RuntimeValue::inline(0, vec![s.operand(0).clone(); lanes as usize]))
        });

    EXTRACT = OpDef::new("lane.get", "One lane of a vector. Undefined unless it has that lane.")
        .syntax("%vector[%lane] : type")
        .operands(operands![read Any, read INDEX])
        .results(&[Shape::NumberT])
        .effects(Effects::NONE)
        .traits(Traits::MAY_RETURN_POISON)
        .check(|c: &VerifyContext| c.types("the result", &c.op.results, &[vector_shape(c.operand(0))?.1]))
        .computes(|s| s.give(lane_values(s, 0)?.get(s.index(1)?).ok_or_else(|| s.undefined())?.clone()));
}

pub(super) fn vector_shape(ty: Type) -> Result<(u32, Type), String> {
    ty.lanes().ok_or_else(|| format!("expected a vector, found {ty}"))
}

/// The lanes of an operand, any of which may be undefined.
pub(crate) fn lane_values(s: &EvalContext, operand: usize) -> Outcome<Vec<RuntimeValue>> {
    load_lanes(s.heap, s.operand(operand))
}

pub(super) fn load_lanes(heap: &Heap, vector: &RuntimeValue) -> Outcome<Vec<RuntimeValue>> {
    Ok(heap.load_fields(vector, 0)?.iter().flat_map(|lanes| lanes.iter().cloned()).collect())
}

/// The bits of each lane of an operand.
pub(super) fn lane_bits(s: &EvalContext, operand: usize) -> Outcome<Vec<u128>> {
    lane_values(s, operand)?.iter().map(|lane| s.heap.bits(lane)).collect()
}
