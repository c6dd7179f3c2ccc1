//! The `simd` dialect.

use super::array::item_of;
use super::builder::{BITCAST, BOOL, I64};
use super::module::context;
use super::vectors::Vector;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use melior::ir::attribute::DenseI32ArrayAttribute;
use terrace_dialects::ops::simd;
use terrace_dialects::{Op, OpDef};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&simd::PACK, |e, op| vec![e.of_lanes(&e.flatten(&op.operands)).into_word()]),
    (&simd::ANY, |e, op| {
        let reduction =
            e.builder("vector.reduction", &e.words(op.operands[0])).attribute("kind", e.parsed("#vector.kind<or>"));
        e.finish(reduction, &[BOOL])
    }),
    (&simd::LOAD, load),
    (&simd::MASKED_LOAD, load),
    (&simd::GATHER, load),
    (&simd::STORE, |e, op| {
        let fields: Vec<_> = e.flatten(&op.operands[2..]).into_iter().map(Vector::from).collect();
        if let Some(positions) = find_interleaving(e, op) {
            store_interleaved(e, op, &fields, &positions);
            return Vec::new();
        }
        let (addresses, memory) = (locate_fields(e, op, fields[0].lanes), get_memory(e, op));
        addresses.into_iter().zip(fields).for_each(|(address, field)| e.store_lanes(address, field, memory));
        Vec::new()
    }),
];

fn get_memory(e: &Emitter, op: &Op) -> Memory {
    Memory::Elements(item_of(e.ty(op.operands[0])))
}

/// For each scalar of an item: the address of the lanes if they are adjacent, and otherwise a vector of addresses.
fn locate_fields(e: &mut Emitter, op: &Op, lane_count: usize) -> Vec<Vector> {
    let packing = e.layouts.element(item_of(e.ty(op.operands[0])));
    let [data, index] = [0, 1].map(|operand| Vector::from(e.words(op.operands[operand])[0]));
    let mut items = e.addresses_at(data, index, packing.size);
    if index.lanes == 1 {
        if matches!(packing.scalars[..], [(only, _)] if only.bytes() == packing.size) {
            return vec![items];
        }
        let lane_numbers: Vec<_> = (0..lane_count).map(|lane| e.constant(lane as u128, I64)).collect();
        let lane_numbers = e.of_lanes(&lane_numbers);
        items = e.addresses_at(items, lane_numbers, packing.size);
    }
    let locate = |&(_, offset): &(_, u32)| {
        let offset = e.index(offset as usize);
        e.addresses_at(items, offset.into(), 1)
    };
    packing.scalars.iter().map(locate).collect()
}

fn load(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let fields: Vec<_> = e.scalars_of(&op.results).into_iter().map(Vector::split_type).collect();
    if let Some(positions) = op.is(&simd::LOAD).then(|| find_interleaving(e, op)).flatten() {
        return load_interleaved(e, op, &fields, &positions);
    }
    let (addresses, memory) = (locate_fields(e, op, fields[0].1), get_memory(e, op));
    let mask = op.operands.get(2).map(|&mask| Vector::from(e.words(mask)[0]));
    let load_field =
        |(address, (scalar, lane_count))| e.load_lanes(address, scalar, lane_count, mask, memory).into_word();
    addresses.into_iter().zip(fields).map(load_field).collect()
}

/// If equally wide numbers fill each item: the position of each among them.
fn find_interleaving(e: &Emitter, op: &Op) -> Option<Vec<usize>> {
    let packing = e.layouts.element(item_of(e.ty(op.operands[0])));
    let field_count = u32::try_from(packing.scalars.len()).ok().filter(|&count| count > 1)?;
    let find_position = |&(scalar, offset): &(Scalar, u32)| {
        (scalar != BOOL && scalar.bytes() * field_count == packing.size).then(|| (offset / scalar.bytes()) as usize)
    };
    packing.scalars.iter().map(find_position).collect()
}

fn locate_first_item(e: &mut Emitter, op: &Op) -> Vector {
    let [data, index] = [0, 1].map(|operand| e.words(op.operands[operand])[0]);
    e.address_at(data, index, e.layouts.element(item_of(e.ty(op.operands[0]))).size).into()
}

fn shuffle(e: &mut Emitter, operands: [Vector; 2], lanes: impl Iterator<Item = usize>) -> Vector {
    let mask = Vec::from_iter(lanes.map(|lane| lane as i32));
    let shuffle = e.build_vector_op("llvm.shufflevector", &operands);
    e.vector_result(
        shuffle.attribute("mask", DenseI32ArrayAttribute::new(context(), &mask)),
        operands[0].scalar,
        mask.len(),
    )
}

fn reinterpret(e: &mut Emitter, vector: Vector, scalar: Scalar) -> Vector {
    if vector.scalar == scalar { vector } else { e.each(BITCAST, &[vector], scalar) }
}

fn load_interleaved(e: &mut Emitter, op: &Op, fields: &[(Scalar, usize)], positions: &[usize]) -> Vec<Word> {
    let (address, (first_scalar, lane_count)) = (locate_first_item(e, op), fields[0]);
    let items = e.load_lanes(address, first_scalar, lane_count * fields.len(), None, get_memory(e, op));
    let extract_field = |(&(scalar, _), position): (&(Scalar, usize), &usize)| {
        let field = shuffle(e, [items; 2], (0..lane_count).map(|lane| lane * fields.len() + position));
        reinterpret(e, field, scalar).into_word()
    };
    fields.iter().zip(positions).map(extract_field).collect()
}

fn store_interleaved(e: &mut Emitter, op: &Op, fields: &[Vector], positions: &[usize]) {
    let (address, lane_count, mut parts) = (locate_first_item(e, op), fields[0].lanes, fields.to_vec());
    fields
        .iter()
        .zip(positions)
        .for_each(|(&field, &position)| parts[position] = reinterpret(e, field, fields[0].scalar));
    while parts.len() > 2 {
        let concatenate = |pair: &[Vector]| shuffle(e, [pair[0], pair[pair.len() - 1]], 0..2 * pair[0].lanes);
        parts = parts.chunks(2).map(concatenate).collect();
    }
    let lanes = (0..lane_count).flat_map(|lane| (0..fields.len()).map(move |position| position * lane_count + lane));
    let items = shuffle(e, [parts[0], parts[1]], lanes);
    e.store_lanes(address, items, get_memory(e, op));
}
