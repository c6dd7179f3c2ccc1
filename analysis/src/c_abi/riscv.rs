//! RISC-V's LP64D: a struct of a float and at most one other number is passed as those, while registers last.

use super::{CLayout, CShape, Leaf, Mark, Passing, Piece, Rules, Unit};

#[derive(Default)]
pub struct Lp64d {
    integers_used: u32,
    floats_used: u32,
}

const REGISTERS: u32 = 8;

impl Rules for Lp64d {
    fn result(&mut self, layout: &CLayout) -> Passing {
        let passing = Self::default().argument(layout);
        self.integers_used += u32::from(passing == Passing::Indirect);
        passing
    }

    fn argument(&mut self, layout: &CLayout) -> Passing {
        let leaves = layout.leaves();
        let floats = leaves.iter().filter(|(leaf, _)| matches!(leaf, Leaf::Float(_))).count() as u32;
        let is_number = |(leaf, _): &(Leaf, u32)| !matches!(leaf, Leaf::Pointer | Leaf::Int { bits: 128, .. });
        let is_flat = floats > 0 && leaves.len() <= 2 && leaves.iter().all(is_number) && !layout.has_union();
        let required = (self.integers_used + leaves.len() as u32 - floats, self.floats_used + floats);
        if is_flat && required.0 <= REGISTERS && required.1 <= REGISTERS {
            (self.integers_used, self.floats_used) = required;
            return Passing::Direct(leaves.into_iter().map(|(leaf, at)| (Piece::One(leaf.unit()), at)).collect(), None);
        }
        self.integers_used = REGISTERS.min(self.integers_used + if (9..=16).contains(&layout.size) { 2 } else { 1 });
        match layout.shape {
            // A register holds any 32-bit integer sign-extended, even an unsigned one.
            CShape::Leaf(Leaf::Int { bits: 32, .. }) => {
                Passing::Direct(vec![(Piece::One(Unit::Int(32)), 0)], Some(Mark::SignExtended))
            }
            CShape::Leaf(leaf) => Passing::promoted(leaf),
            _ if layout.size <= 8 => Passing::integer(64),
            _ => super::aarch64::wide(layout),
        }
    }
}
