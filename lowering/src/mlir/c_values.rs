//! Moves a value between its scalars and memory that is laid out as C has it.

use super::builder::BOOL;
use super::{Emitter, Memory, Scalar, Word};
use terrace_analysis::c_abi::{CLayout, CShape};
use terrace_dialects::CType;

const BYTE: Scalar = Scalar::Int(8);

/// The layout and offset of each field of a record, or of one variant's payload.
fn list_field_layouts(layout: &CLayout, variant: Option<usize>) -> Vec<(&CLayout, u32)> {
    let (holder, start) = match (variant, layout.fields()) {
        (Some(variant), [_, (CLayout { shape: CShape::Union(members), .. }, start)]) => (&members[variant], *start),
        _ => (layout, 0),
    };
    holder.fields().iter().map(|(field, offset)| (field, start + offset)).collect()
}

/// Where the scalars of a number, pointer, string, list or handle are.
fn offsets(layout: &CLayout) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(layout.fields().iter().skip(1).map(|(_, offset)| *offset as usize))
}

impl Emitter<'_> {
    /// C keeps a `bool` in a whole byte.
    pub(super) fn load_c_scalar(&mut self, address: Word, offset: usize, scalar: Scalar) -> Word {
        let stored = self.load(address, offset, if scalar == BOOL { BYTE } else { scalar }, Memory::Unknown);
        self.convert(stored, scalar)
    }

    pub(super) fn store_c_scalar(&mut self, address: Word, offset: usize, word: Word) {
        let stored = if word.ty == BOOL { self.convert(word, BYTE) } else { word };
        self.store(address, offset, stored, Memory::Unknown);
    }

    pub(super) fn load_from_c(&mut self, ty: &CType, layout: &CLayout, address: Word) -> Vec<Word> {
        let parts = |e: &mut Self, types: Vec<&CType>, variant| -> Vec<Word> {
            let part = |(ty, (layout, offset)): (&CType, (&CLayout, u32))| {
                let address = e.emit_byte_offset(address, offset.into());
                e.load_from_c(ty, layout, address)
            };
            types.into_iter().zip(list_field_layouts(layout, variant)).flat_map(part).collect()
        };
        match ty.definition() {
            CType::Record(_) => parts(self, ty.children(), None),
            CType::Union(variants) if variants.is_empty() => Vec::new(),
            CType::Union(variants) => {
                let tag = self.load_c_scalar(address, 0, Scalar::Int(CLayout::tag_bits(variants.len())));
                self.switch(tag, &Vec::from_iter(0..variants.len() as u64 - 1), |e, variant| {
                    let payload = parts(e, variants[variant].1.iter().collect(), Some(variant));
                    e.tag(ty.ir(), variant as u32, &payload)
                })
            }
            _ => {
                let list_field_layouts = offsets(layout).zip(self.layouts.scalars(&[ty.ir()]));
                list_field_layouts.map(|(offset, scalar)| self.load_c_scalar(address, offset, scalar)).collect()
            }
        }
    }

    pub(super) fn store_for_c(&mut self, ty: &CType, layout: &CLayout, address: Word, words: &[Word]) {
        let parts = |e: &mut Self, types: Vec<&CType>, variant, words: &[Word]| {
            let words = e.split(&types.iter().map(|ty| ty.ir()).collect::<Vec<_>>(), words);
            for ((ty, (layout, offset)), words) in types.into_iter().zip(list_field_layouts(layout, variant)).zip(words)
            {
                let address = e.emit_byte_offset(address, offset.into());
                e.store_for_c(ty, layout, address, words);
            }
        };
        match ty.definition() {
            CType::Record(_) => parts(self, ty.children(), None, words),
            CType::Union(variants) if variants.is_empty() => {}
            CType::Union(variants) => {
                let key = self.key(ty.ir(), words);
                let tag = self.convert(key, Scalar::Int(CLayout::tag_bits(variants.len())));
                self.store_c_scalar(address, 0, tag);
                self.switch(tag, &Vec::from_iter(0..variants.len() as u64 - 1), |e, variant| {
                    let payload = e.payload(ty.ir(), variant as u32, words);
                    parts(e, variants[variant].1.iter().collect(), Some(variant), &payload);
                    Vec::new()
                });
            }
            _ => offsets(layout).zip(words).for_each(|(offset, &word)| self.store_c_scalar(address, offset, word)),
        }
    }
}
