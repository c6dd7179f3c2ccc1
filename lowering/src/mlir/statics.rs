//! Literals. All of a module's static cells and buffers are one block of bytes, whose inner pointers
//! are filled in at start-up. Each holds a reference to itself, so none is ever unique or freed.

use super::builder::POINTER;
use super::overlay::find_overlaps;
use super::refcounts::BUFFER;
use super::{Emitter, Scalar, Word};
use rustc_hash::FxHashMap;
use terrace_analysis::layout::{Form, Packing, Slots, TagLocation};
use terrace_dialects::{Pattern, Type};
use terrace_runtime::abi;

pub(super) const DATA: &str = "statics";
const RELOCATIONS: &str = "statics.relocations";

/// One scalar of a literal.
#[derive(Clone, Copy)]
pub(super) enum StaticValue {
    Bits(u128),
    /// An offset into the static data.
    Address(usize),
}

impl StaticValue {
    /// Adds `piece`, shifted left by a signed number of bits, to a slot of `slot_bytes`. An address fills its slot.
    fn insert_piece(&mut self, piece: Self, shift: i32, slot_bytes: u32) {
        match (self, piece) {
            (Self::Bits(slot), Self::Bits(bits)) => {
                let shifted = if shift < 0 { bits >> -shift } else { bits << shift };
                *slot |= shifted & u128::MAX >> 128u32.saturating_sub(8 * slot_bytes);
            }
            (slot, _) => *slot = piece,
        }
    }
}

#[derive(Default)]
pub(super) struct Statics {
    /// In a library, literals are thread-shared and their reference counts never change.
    is_library: bool,
    bytes: Vec<u8>,
    /// The offsets of the words that hold addresses.
    relocations: Vec<u32>,
    literals: FxHashMap<Type, FxHashMap<Pattern, Vec<StaticValue>>>,
}

impl Statics {
    fn reserve(&mut self, size: usize) -> usize {
        let start = self.bytes.len();
        self.bytes.resize(start + size.next_multiple_of(8), 0);
        start
    }

    fn write(&mut self, offset: usize, size: u32, value: StaticValue) {
        let bits = match value {
            StaticValue::Bits(bits) => bits,
            StaticValue::Address(address) => {
                self.relocations.push(offset as u32);
                address as u128
            }
        };
        // The rest is already zero, and on a target with narrow pointers it may belong to the next scalar.
        let size = size.min((u128::BITS - bits.leading_zeros()).div_ceil(8)) as usize;
        self.bytes[offset..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }

    fn write_packed(&mut self, start: usize, packing: &Packing, data: &[StaticValue]) {
        packing
            .scalars
            .iter()
            .zip(data)
            .for_each(|(&(scalar, at), &value)| self.write(start + at as usize, scalar.bytes(), value));
    }

    /// Makes a buffer for `len` items, and returns the list of them and where they go.
    fn buffer(&mut self, len: usize, stride: usize) -> (Vec<StaticValue>, usize) {
        let header = self.reserve(abi::HEADER_SIZE + len * stride);
        let (data, end) = (header + abi::HEADER_SIZE, header + abi::HEADER_SIZE + len * stride);
        let count = if self.is_library { BUFFER.get_immortal_count() } else { abi::STATIC_COUNT.into() };
        self.write(header + abi::HEADER_COUNT, 8, StaticValue::Bits(count));
        for (field, address) in [(abi::HEADER_LIMIT, end), (abi::HEADER_FIRST, data), (abi::HEADER_LAST, end)] {
            self.write(header + field, 8, StaticValue::Address(address));
        }
        (vec![StaticValue::Address(data), StaticValue::Address(header), StaticValue::Bits(len as u128)], data)
    }

    fn string(&mut self, text: &[u8], pointer_bytes: usize) -> Vec<StaticValue> {
        let small_max = abi::SMALL_STR_MAX - 2 * (8 - pointer_bytes);
        if text.len() > small_max {
            let (list, data) = self.buffer(text.len(), 1);
            self.bytes[data..][..text.len()].copy_from_slice(text);
            return list;
        }
        let mut bytes = [0; abi::LIST_SIZE];
        bytes[..text.len()].copy_from_slice(text);
        bytes[small_max] = abi::SMALL_STR_TAG | text.len() as u8;
        let words = [0..pointer_bytes, pointer_bytes..2 * pointer_bytes, 2 * pointer_bytes..small_max + 1];
        words
            .map(|word| StaticValue::Bits(bytes[word].iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte))))
            .into()
    }
}

impl Emitter<'_> {
    /// An owned literal.
    pub(super) fn literal(&mut self, literal: &Pattern, ty: Type) -> Vec<Word> {
        self.statics.is_library = self.ir.is_library();
        let known = self.statics.literals.get(&ty).and_then(|known| known.get(literal)).cloned();
        let data = known.unwrap_or_else(|| {
            let data = self.lay_out(literal, ty);
            self.statics.literals.entry(ty).or_default().insert(literal.clone(), data.clone());
            data
        });
        let layout = self.layouts.of(ty);
        let word = |(&value, &scalar): (&StaticValue, &Scalar)| match value {
            StaticValue::Bits(bits) => self.constant(bits, scalar),
            StaticValue::Address(offset) => self.emit_static_address(offset),
        };
        let words: Vec<_> = data.iter().zip(&layout.scalars).map(word).collect();
        // A static buffer's count starts too high to ever run out, so only cells need a reference of their own.
        if !self.statics.is_library
            && !matches!(layout.form, Form::Str | Form::List(_))
            && data.iter().any(|value| matches!(value, StaticValue::Address(_)))
        {
            self.retain(ty, &words);
        }
        words
    }

    fn emit_static_address(&mut self, offset: usize) -> Word {
        let base = self.body.static_base.unwrap_or_else(|| self.at_entry(self.build_address(DATA), POINTER));
        self.body.static_base = Some(base);
        let address = self.emit_byte_offset(base, offset as i64);
        self.record_static_value(address, StaticValue::Address(offset));
        address
    }

    pub(super) fn record_static_value(&mut self, word: Word, value: StaticValue) {
        // LLVM optimises better with the constants in sight. A helper may be written after the static data is complete.
        let is_allowed = self.is_quick && self.body.loc.is_some() && !self.target.arch.is_gpu();
        if is_allowed && !matches!(word.ty, Scalar::Vector { .. }) {
            self.body.static_values.insert(word.get_key(), value);
        }
    }

    pub(super) fn is_static_value(&self, word: Word) -> bool {
        self.body.static_values.contains_key(&word.get_key())
    }

    /// Returns the address of `byte_count` bytes of new static data, with each of these static values at its offset.
    pub(super) fn emit_static_image(&mut self, words: &[(u32, Word)], byte_count: u32) -> Word {
        let start = self.statics.reserve(byte_count as usize);
        for &(offset, word) in words {
            self.statics.write(start + offset as usize, word.ty.bytes(), self.body.static_values[&word.get_key()]);
        }
        self.emit_static_address(start)
    }

    fn lay_out(&mut self, literal: &Pattern, ty: Type) -> Vec<StaticValue> {
        let layout = self.layouts.of(ty);
        match (literal, &layout.form) {
            (Pattern::Number(bits), _) => vec![StaticValue::Bits(*bits)],
            (Pattern::Str(text), _) => self.statics.string(text.as_bytes(), self.layouts.pointer_bytes() as usize),
            (Pattern::Record(fields), _) => self.lay_out_fields(fields, ty, 0),
            (Pattern::List(items, _), &Form::List(item)) => {
                let packing = self.layouts.element(item);
                let (list, data) = self.statics.buffer(items.len(), packing.size as usize);
                for (start, literal) in (data..).step_by(packing.size as usize).zip(items) {
                    let scalars = self.lay_out(literal, item);
                    self.statics.write_packed(start, &packing, &scalars);
                }
                list
            }
            (Pattern::Tag(variant, payload), Form::Inline(slots)) => {
                let mut data = vec![StaticValue::Bits(0); layout.scalars.len()];
                let payload = self.lay_out_fields(payload, ty, *variant);
                match slots {
                    Slots::Indexed(indices) => {
                        indices[*variant as usize].iter().zip(payload).for_each(|(&slot, value)| data[slot] = value)
                    }
                    Slots::Overlaid(overlay) => {
                        let (sources, pointer_bytes) =
                            (&overlay.payloads[*variant as usize], self.layouts.pointer_bytes());
                        for (value, &slot) in data.iter_mut().zip(&overlay.slots) {
                            for (index, shift) in find_overlaps(sources, slot, pointer_bytes) {
                                value.insert_piece(payload[index], shift, slot.0.bytes_with(pointer_bytes));
                            }
                        }
                    }
                }
                if slots.has_discriminant() {
                    data[0] = StaticValue::Bits((*variant).into());
                }
                data
            }
            (Pattern::Tag(variant, payload), _)
                if let [Pattern::Number(bits)] = payload[..]
                    && self.ir.is_held_in_reference(ty, *variant, bits) =>
            {
                let key = self.cell(ty, *variant).and_then(|cell| cell.small_key).unwrap_or_default();
                vec![StaticValue::Bits(((bits as u64) << super::small::SHIFT | key).into())]
            }
            (Pattern::Tag(variant, payload), _) => {
                let Some(cell) = self.cell(ty, *variant) else {
                    return vec![StaticValue::Bits(self.key_of(ty, (*variant).into()))];
                };
                let (payload, start) =
                    (self.lay_out_fields(payload, ty, *variant), self.statics.reserve(cell.packing.size as usize));
                let counter = self.get_cell_counter();
                let refcount = if self.statics.is_library { counter.get_immortal_count() } else { 1 };
                self.statics.write(start, counter.ty.bytes(), StaticValue::Bits(refcount));
                if let TagLocation::Cell { offset, scalar } = cell.tag {
                    self.statics.write(start + offset as usize, scalar.bytes(), StaticValue::Bits(cell.key.into()));
                }
                self.statics.write_packed(start, &cell.packing, &payload);
                vec![StaticValue::Address(start + cell.tag_bits() as usize)]
            }
            _ => unreachable!("the verifier has found the literal to be complete and of this type"),
        }
    }

    fn lay_out_fields(&mut self, fields: &[Pattern], ty: Type, variant: u32) -> Vec<StaticValue> {
        fields.iter().zip(self.ir.field_types(ty, variant)).flat_map(|(field, ty)| self.lay_out(field, ty)).collect()
    }

    /// Defines the static data, once every literal has been written.
    pub(super) fn define_statics(&mut self) {
        let bytes = std::mem::take(&mut self.statics.bytes);
        if !bytes.is_empty() {
            self.global(DATA, bytes.len(), Some(&bytes));
        }
    }

    /// Writes the call that fills in the static data's pointers.
    pub(super) fn relocate_statics(&mut self) {
        let offsets: Vec<u8> = self.statics.relocations.iter().flat_map(|offset| offset.to_le_bytes()).collect();
        if !offsets.is_empty() {
            self.global(RELOCATIONS, offsets.len(), Some(&offsets));
            let arguments = [self.address(DATA), self.address(RELOCATIONS), self.index(self.statics.relocations.len())];
            self.runtime("terrace_relocate", &arguments, &[]);
        }
    }
}
