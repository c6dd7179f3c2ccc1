//! Small variants: an integer that fits is held in the reference, above the key, and any other in a cell.

use super::builder::{I64, POINTER};
use super::cells::Cell;
use super::functions::Kind;
use super::{Emitter, Word};
use terrace_analysis::layout::CELL_ALIGNMENT;
use terrace_dialects::{Module, Type};

pub(super) const SHIFT: u32 = 64 - Module::SMALL_BITS;
const _: () = assert!(1 << SHIFT == CELL_ALIGNMENT);

impl Emitter<'_> {
    /// The second key of a small variant.
    pub(super) fn small_key_of(&self, ty: Type, variant: u128) -> Option<u128> {
        self.ir.small.get(&ty)?;
        self.layouts.cells(ty).variants[variant as usize].small_key.map(u128::from)
    }

    /// The reference that holds `integer` as this variant, or else what `in_cell` returns for it.
    pub(super) fn small_or_else(
        &mut self,
        (op_name, ty, variant): (&str, Type, u32),
        key: u64,
        integer: Word,
        in_cell: impl FnOnce(&mut Self, &[Word]) -> Vec<Word>,
    ) -> Vec<Word> {
        let wide = self.convert(integer, I64);
        let shifted = self.binary_with("shli", wide, SHIFT.into());
        let restored = self.binary_with("shrsi", shifted, SHIFT.into());
        let fits = self.compare("eq", restored, wide);
        let fits = self.expect(fits, true);
        let name = format!("{op_name}.{}.{variant}", self.type_name(ty));
        let in_reference = |e: &mut Self| {
            let bits = e.binary_with("ori", shifted, key.into());
            vec![e.convert(bits, POINTER)]
        };
        self.if_else(fits, in_reference, |e| e.helper(&name, Kind::Cold, &[integer], &[POINTER], in_cell))
    }

    /// Runs `small` if a reference to this variant holds its integer, and otherwise `in_cell`.
    pub(super) fn emit_unless_small(
        &mut self,
        cell: &Cell,
        reference: Word,
        small: impl FnOnce(&mut Self) -> Vec<Word>,
        in_cell: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Vec<Word> {
        let Some(small_key) = cell.small_key else { return in_cell(self) };
        let bits = self.convert(reference, I64);
        let key = self.binary_with("andi", bits, (CELL_ALIGNMENT - 1).into());
        let is_small = self.compare_with("eq", key, small_key.into());
        let is_small = self.expect(is_small, true);
        self.if_else(is_small, small, in_cell)
    }

    pub(super) fn small_payload(&mut self, cell: &Cell, reference: Word) -> Word {
        let bits = self.convert(reference, I64);
        let integer = self.binary_with("shrsi", bits, SHIFT.into());
        self.convert(integer, cell.packing.scalars[0].0)
    }
}
