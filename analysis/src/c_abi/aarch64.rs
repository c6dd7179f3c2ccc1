//! AArch64: up to four floats of one width go in float registers, and any other 16 bytes in integer ones.

use super::{CLayout, CShape, Leaf, Mark, Passing, Piece, Rules, Unit};

pub struct Aapcs {
    /// Apple has the caller widen small integers, and packs arguments on the stack.
    pub is_apple: bool,
}

/// The one kind of leaf that a struct is made of, and how many of them it has.
fn uniform(layout: &CLayout) -> Option<(Leaf, u32)> {
    let leaves = layout.leaves();
    leaves.iter().all(|(leaf, _)| *leaf == leaves[0].0).then(|| (leaves[0].0, leaves.len() as u32))
}

/// A struct of more than eight bytes.
pub(super) fn wide(layout: &CLayout) -> Passing {
    match (layout.size, layout.alignment) {
        (17.., _) => Passing::Indirect,
        (_, 16) => Passing::integer(128),
        _ => Passing::as_single_piece(Piece::Array(2, Unit::Int(64))),
    }
}

impl Rules for Aapcs {
    fn result(&mut self, layout: &CLayout) -> Passing {
        match (&layout.shape, uniform(layout)) {
            (CShape::Leaf(_), _) => self.argument(layout),
            (_, Some((Leaf::Float(_) | Leaf::Vector, ..=4))) => {
                let pieces = layout.leaves().into_iter().map(|(leaf, at)| (Piece::One(leaf.unit()), at));
                Passing::Direct(pieces.collect(), None)
            }
            _ if layout.size <= 8 => Passing::integer(8 * layout.size),
            _ => wide(layout),
        }
    }

    fn argument(&mut self, layout: &CLayout) -> Passing {
        match (&layout.shape, uniform(layout)) {
            (CShape::Leaf(leaf), _) if self.is_apple => Passing::promoted(*leaf),
            (CShape::Leaf(leaf), _) => Passing::as_scalar(*leaf),
            (_, Some((Leaf::Float(bits), count @ ..=4))) => {
                let mark = (!self.is_apple).then_some(Mark::StackAligned);
                Passing::Direct(vec![(Piece::Array(count, Unit::Float(bits)), 0)], mark)
            }
            (_, Some((Leaf::Vector, count @ ..=4))) => Passing::as_single_piece(Piece::Array(count, Unit::Vector)),
            (_, Some((Leaf::Pointer, 1))) => Passing::as_scalar(Leaf::Pointer),
            (_, Some((Leaf::Pointer, 2))) => Passing::as_single_piece(Piece::Array(2, Unit::Pointer)),
            _ if layout.size <= 8 => Passing::integer(64),
            _ => wide(layout),
        }
    }
}
