//! Building, reading and mutating the payload of a union, outside the ops of `rc`.

use super::cells::Cell;
use super::{Emitter, Word};
use terrace_dialects::Type;
use terrace_dialects::ops::rc;

impl Emitter<'_> {
    /// A record, or a variant of `ty`, with the scalars of its payload, whose references it takes. It is allocated if it is a cell.
    pub fn emit_variant(&mut self, ty: Type, variant: u32, payload: &[Word]) -> Vec<Word> {
        if self.ir.fields(ty).is_some() {
            return payload.to_vec();
        }
        let Some(cell) = self.cell(ty, variant) else { return self.tag(ty, variant, payload) };
        let in_cell = |e: &mut Self, payload: &[Word]| {
            let address = e.allocate(cell.packing.size);
            e.initialize_refcount(&cell, address);
            vec![e.fill(&cell, address, payload, &[])]
        };
        match cell.small_key {
            Some(key) => self.small_or_else((rc::ALLOC.name, ty, variant), key, payload[0], in_cell),
            None => in_cell(self, payload),
        }
    }

    /// The scalars of the payload of `value`, which is this variant of `ty` or a record. They are borrowed from it.
    pub fn load_payload(&mut self, ty: Type, variant: u32, value: &[Word]) -> Vec<Word> {
        let Some(cell) = self.cell(ty, variant) else { return self.payload(ty, variant, value) };
        let load = |e: &mut Self| {
            let address = e.address_of(&cell, value[0]);
            e.load_scalars(address, &cell.packing.scalars)
        };
        self.emit_unless_small(&cell, value[0], |e| vec![e.small_payload(&cell, value[0])], load)
    }

    /// Overwrites the payload of a cell, and changes no reference count. Panics if this variant of `ty` is not a cell.
    pub fn store_payload(&mut self, ty: Type, variant: u32, reference: Word, payload: &[Word]) {
        let cell = self.find_mutable_cell(ty, variant).expect("only a cell can be mutated");
        let address = self.address_of(&cell, reference);
        self.fill(&cell, address, payload, &[]);
    }

    fn find_mutable_cell(&self, ty: Type, variant: u32) -> Option<Cell> {
        assert!(!self.ir.is_small(ty, variant), "variant {variant} of {ty} may be held in the reference");
        self.cell(ty, variant)
    }
}
