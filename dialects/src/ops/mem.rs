//! Memory that Terrace does not manage: a GPU's buffers, or what a C pointer points at. Indices are not checked.

use crate::interpret::{EvalContext, Heap, Outcome, RuntimeValue};
use crate::{Effects, OpDef, Shape, Space, Type, TypeKind, VerifyContext};

dialect! {
    LOAD = OpDef::new("mem.load", "The item at an index from a pointer.")
        .effects(Effects::READS)
        .partial()
        .syntax("%pointer[%index] : type")
        .operands(operands![read Any, read INDEX])
        .results(&[Shape::Any])
        .check(|c| c.types("the result", &c.op.results, &[item(c)?.0]))
        .computes(load);

    STORE = OpDef::new("mem.store", "Writes the item at an index from a pointer.")
        .effects(Effects::WRITES)
        .partial()
        .syntax("%pointer[%index], %item")
        .operands(operands![read Any, read INDEX, read Any])
        .check(|c| {
            c.require(item(c)?.1 != Space::Constant, || "constant memory cannot be written".into())?;
            c.types("the item", &c.op.operands[2..], &[item(c)?.0])
        })
        .computes(store);
}

fn item(c: &VerifyContext) -> Result<(Type, Space), String> {
    let TypeKind::Pointer(item, space) = *c.operand(0).kind() else {
        return Err(format!("expected a pointer, found {}", c.operand(0)));
    };
    is_memory_item(item)
        .then_some((item, space))
        .ok_or_else(|| format!("memory holds numbers, vectors and pointers, not {item}"))
}

pub(super) fn is_memory_item(ty: Type) -> bool {
    matches!(
        ty.kind(),
        TypeKind::Int(8..) | TypeKind::Float(_) | TypeKind::Half(_) | TypeKind::Vector(..) | TypeKind::Pointer(..)
    )
}

fn get_lane_size(item: Type) -> usize {
    item.lane_type().bit_width().unwrap_or(64) as usize / 8
}

pub(super) fn get_item_size(item: Type) -> usize {
    item.lanes().map_or(1, |(lanes, _)| lanes as usize) * get_lane_size(item)
}

pub(super) fn decode_item(bytes: &[u8], item: Type) -> RuntimeValue {
    let decode_number =
        |bytes: &[u8]| RuntimeValue::from(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)));
    let lanes = bytes.chunks(get_lane_size(item)).map(decode_number);
    if item.lanes().is_some() { RuntimeValue::inline(0, lanes) } else { decode_number(bytes) }
}

pub(super) fn encode_item(heap: &Heap, value: &RuntimeValue, item: Type) -> Outcome<Vec<u8>> {
    let lanes = if item.lanes().is_some() { super::vector::load_lanes(heap, value)? } else { vec![value.clone()] };
    let numbers = lanes.iter().map(|lane| heap.bits(lane)).collect::<Outcome<Vec<_>>>()?;
    Ok(numbers.into_iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(get_lane_size(item))).collect())
}

/// The bytes of the item that the first two operands name.
fn find_storage<'s>(s: &'s mut EvalContext, item: Type) -> Outcome<&'s mut [u8]> {
    let (buffer, index, outside) = (s.index(0)?, s.index(1)?, s.heap.invalid("this index is outside its buffer"));
    let bytes = s.heap.device.buffers.get_mut(buffer);
    bytes.and_then(|bytes| bytes.chunks_exact_mut(get_item_size(item)).nth(index)).ok_or(outside)
}

fn load(s: &mut EvalContext) -> Outcome {
    let item = s.result_type();
    let runtime_value = decode_item(find_storage(s, item)?, item);
    s.give(runtime_value)
}

fn store(s: &mut EvalContext) -> Outcome {
    let item = s.operand_type(2);
    let bytes = encode_item(s.heap, s.operand(2), item)?;
    find_storage(s, item)?.copy_from_slice(&bytes);
    Ok(())
}
