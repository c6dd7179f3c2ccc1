//! Vector accesses to lists, and the other ops that vectorized loops need.
//!
//! An item is a number or a record of numbers, and takes one vector for each number in it, in field order. Indices are
//! not checked natively, so every active lane must be in bounds. The interpreter reports one that is not.

use super::array::{load_item, store_item};
use super::vector::{lane_values, vector_shape};
use crate::interpret::{EvalContext, Outcome, RuntimeValue};
use crate::{Effects, OpDef, Shape, Stage, Traits, Type, Value, VerifyContext, VerifyResult};

const fn load(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .any_results()
        .effects(Effects::READS)
        .traits(Traits::PARTIAL.union(Traits::EXACT_OWNERSHIP))
        .stages(Stage::Rc, Stage::Rc)
}

dialect! {
    PACK = OpDef::new("simd.pack", "A vector of the operands.")
        .syntax("(%lanes...) : type")
        .operands(operands![read NumberT])
        .results(&[Shape::Any])
        .effects(Effects::NONE)
        .check(|c| {
            let (lane_count, lane) = vector_shape(c.result())?;
            c.types("lanes", &c.op.operands, &vec![lane; lane_count as usize])
        })
        .computes(|s| {
            let lanes = s.take_rest(0);
            s.give(RuntimeValue::inline(0, lanes))
        });

    ANY = OpDef::new("simd.any", "Whether any lane of a mask is true.")
        .syntax("%mask")
        .operands(operands![read Any])
        .results(&[Shape::BOOL])
        .effects(Effects::NONE)
        .check(|c| check_operand(c, 0, Type::I1, vector_shape(c.operand(0))?.0))
        .computes(|s| s.give(RuntimeValue::bool(super::vector::lane_bits(s, 0)?.contains(&1))));

    LOAD = load("simd.load", "Consecutive items, from this index on.")
        .syntax("%list[%index] : type")
        .operands(operands![read ListOfT, read INDEX])
        .check(|c| check_fields(c, &c.op.results).map(drop))
        .computes(|s| s.index(1).and_then(|first| load_lanes(s, |lane| Ok(Some(first.wrapping_add(lane))))));

    MASKED_LOAD = load("simd.masked_load", "`simd.load` in the lanes where the mask is true, and zero in the others.")
        .syntax("%list[%index], %mask : type")
        .operands(operands![read ListOfT, read INDEX, read Any])
        .check(|c| check_operand(c, 2, Type::I1, check_fields(c, &c.op.results)?))
        .computes(|s| {
            let (first, mask) = (s.index(1)?, super::vector::lane_bits(s, 2)?);
            load_lanes(s, |lane| Ok((mask[lane] == 1).then_some(first.wrapping_add(lane))))
        });

    GATHER = load("simd.gather", "The item at each lane's index where the mask is true, and zero in the other lanes.")
        .syntax("%list[%indices], %mask : type")
        .operands(operands![read ListOfT, read Any, read Any])
        .check(|c| {
            let lane_count = check_fields(c, &c.op.results)?;
            check_operand(c, 1, Type::I64, lane_count).and(check_operand(c, 2, Type::I1, lane_count))
        })
        .computes(|s| {
            let (indices, mask) = (lane_values(s, 1)?, super::vector::lane_bits(s, 2)?);
            let undefined = s.undefined();
            load_lanes(s, |lane| match mask[lane] {
                0 => Ok(None),
                _ => Ok(Some(indices[lane].bits().ok_or_else(|| undefined.clone())? as usize)),
            })
        });

    STORE = OpDef::new("simd.store", "Overwrites consecutive items of a list that is being updated in place.")
        .syntax("%list[%index], %fields...")
        .operands(operands![read ListOfT, read INDEX, read Any])
        .effects(Effects::WRITES)
        .traits(Traits::PARTIAL.union(Traits::EXACT_OWNERSHIP))
        .stages(Stage::Rc, Stage::Rc)
        .check(|c| check_fields(c, &c.op.operands[2..]).map(drop))
        .computes(store_lanes);
}

fn check_operand(c: &VerifyContext, index: usize, lane: Type, lane_count: u32) -> VerifyResult {
    c.types("a vector", &c.op.operands[index..=index], &[Type::vector(lane_count, lane)])
}

/// Checks that `vectors` has one vector for each number in an item of the list, and returns their lane count.
fn check_fields(c: &VerifyContext, vectors: &[Value]) -> Result<u32, String> {
    let item = super::list::item_type(c.operand(0));
    c.require(c.module.is_trivial(item), || format!("its items must be numbers, or records of them, and not {item}"))?;
    let (lane_count, _) = vector_shape(c.func.ty(*vectors.first().ok_or("expected at least one vector")?))?;
    let expected: Vec<_> = c.module.leaf_types(item).into_iter().map(|leaf| Type::vector(lane_count, leaf)).collect();
    c.types("vectors", vectors, &expected).map(|()| lane_count)
}

/// Returns the vectors of the items at `get_index(lane)`. A lane without an index is zero.
fn load_lanes(s: &mut EvalContext, get_index: impl Fn(usize) -> Outcome<Option<usize>>) -> Outcome {
    let (item, (lane_count, _)) =
        (super::list::item_type(s.operand_type(0)), s.result_type().lanes().unwrap_or((0, Type::I1)));
    let mut fields = vec![Vec::new(); s.op.results.len()];
    for lane in 0..lane_count as usize {
        let mut leaves = Vec::new();
        match get_index(lane)? {
            Some(index) => flatten_item(s, load_item(s, index)?, item, &mut leaves)?,
            None => leaves.resize(fields.len(), 0.into()),
        }
        fields.iter_mut().zip(leaves).for_each(|(field, leaf)| field.push(leaf));
    }
    fields.into_iter().try_for_each(|field| s.give(RuntimeValue::inline(0, field)))
}

fn flatten_item(s: &EvalContext, item: RuntimeValue, ty: Type, leaves: &mut Vec<RuntimeValue>) -> Outcome {
    let Some(fields) = s.module.fields(ty) else {
        leaves.push(item);
        return Ok(());
    };
    let values: Vec<_> = s.heap.load_fields(&item, 0)?.iter().flat_map(|values| values.iter().cloned()).collect();
    values.into_iter().zip(fields).try_for_each(|(value, field)| flatten_item(s, value, field.ty, leaves))
}

fn store_lanes(s: &mut EvalContext) -> Outcome {
    fn build_item(s: &EvalContext, ty: Type, leaves: &mut dyn Iterator<Item = RuntimeValue>) -> RuntimeValue {
        match s.module.fields(ty) {
            Some(fields) => RuntimeValue::inline(0, fields.iter().map(|field| build_item(s, field.ty, leaves))),
            None => leaves.next().unwrap_or_default(),
        }
    }
    let (item, first) = (super::list::item_type(s.operand_type(0)), s.index(1)?);
    let fields = (2..s.op.operands.len()).map(|operand| lane_values(s, operand)).collect::<Outcome<Vec<_>>>()?;
    (0..fields[0].len()).try_for_each(|lane| {
        let item = build_item(s, item, &mut fields.iter().map(|field| field[lane].clone()));
        store_item(s, first.wrapping_add(lane), item)
    })
}
