//! The two conventions of x86-64.

use super::{CLayout, CShape, Leaf, Passing, Piece, Rules, Unit};

/// A value of 1, 2, 4 or 8 bytes is in one register, and any other is passed by address.
pub struct Windows;

impl Rules for Windows {
    fn result(&mut self, layout: &CLayout) -> Passing {
        match layout.shape {
            CShape::Leaf(Leaf::Int { bits: 128, .. }) => Passing::as_single_piece(Piece::Vector(2, Unit::Int(64))),
            _ => self.argument(layout),
        }
    }

    fn argument(&mut self, layout: &CLayout) -> Passing {
        match (&layout.shape, layout.size) {
            (CShape::Leaf(Leaf::Bool), _) => Passing::promoted(Leaf::Bool),
            (CShape::Leaf(leaf), ..=8) => Passing::as_scalar(*leaf),
            (_, 1 | 2 | 4 | 8) => Passing::integer(8 * layout.size),
            _ => Passing::Indirect,
        }
    }
}

/// Each eight bytes of a struct of at most 16 go in an integer or a float register, if there are enough for all.
#[derive(Default)]
pub struct SystemV {
    integers_used: u32,
    floats_used: u32,
}

const INTEGER_REGISTERS: u32 = 6;
const FLOAT_REGISTERS: u32 = 8;

impl Rules for SystemV {
    fn result(&mut self, layout: &CLayout) -> Passing {
        in_registers(layout).unwrap_or_else(|| {
            self.integers_used += 1;
            Passing::Indirect
        })
    }

    fn argument(&mut self, layout: &CLayout) -> Passing {
        let Some(passing) = in_registers(layout) else { return Passing::OnStack(layout.alignment.max(8)) };
        let floats = (0..layout.size).step_by(8).filter(|&start| holds_only_floats(layout, start)).count() as u32;
        let (integers, floats) = if is_vector(layout) { (0, 1) } else { (layout.size.div_ceil(8) - floats, floats) };
        let needed = (self.integers_used + integers, self.floats_used + floats);
        if needed.0 <= INTEGER_REGISTERS && needed.1 <= FLOAT_REGISTERS {
            (self.integers_used, self.floats_used) = needed;
            return passing;
        }
        match layout.shape {
            CShape::Leaf(_) => passing,
            _ if layout.size <= 8 && self.integers_used == INTEGER_REGISTERS => Passing::integer(8 * layout.size),
            _ => Passing::OnStack(layout.alignment.max(8)),
        }
    }
}

fn is_vector(layout: &CLayout) -> bool {
    layout.leaves() == [(Leaf::Vector, 0)]
}

fn holds_only_floats(layout: &CLayout, start: u32) -> bool {
    let overlaps = |(leaf, at): &(Leaf, u32)| *at < start + 8 && at + leaf.bytes(8) > start;
    layout.leaves().into_iter().filter(overlaps).all(|(leaf, _)| matches!(leaf, Leaf::Float(_)))
}

fn in_registers(layout: &CLayout) -> Option<Passing> {
    let pieces = match (&layout.shape, layout.size) {
        (CShape::Leaf(leaf), _) => return Some(Passing::promoted(*leaf)),
        (_, 17..) => return None,
        _ if is_vector(layout) => return Some(Passing::as_scalar(Leaf::Vector)),
        _ if layout.alignment == 16 => return Some(Passing::integer(128)),
        (_, ..=8) => vec![(eightbyte(layout, 0), 0)],
        _ => vec![(eightbyte(layout, 0), 0), (eightbyte(layout, 8), 8)],
    };
    Some(Passing::Direct(pieces, None))
}

/// The member of a union whose type clang gives to the whole: the first of the most aligned and then largest.
fn storage(members: &[CLayout]) -> &[CLayout] {
    let chosen = members.iter().rev().max_by_key(|member| (member.alignment, member.size));
    chosen.map(std::slice::from_ref).unwrap_or_default()
}

/// The narrowest type that carries all that matters in the eight bytes from `start`.
fn eightbyte(layout: &CLayout, start: u32) -> Piece {
    let stored = layout.leaves_in(storage);
    let at = |offset| stored.iter().find(|(_, at)| *at == offset).map(|(leaf, _)| *leaf);
    if holds_only_floats(layout, start) {
        return match (at(start), at(start + 4)) {
            (Some(Leaf::Float(32)), Some(Leaf::Float(32))) => Piece::Vector(2, Unit::Float(32)),
            (Some(Leaf::Float(32)), _) => Piece::One(Unit::Float(32)),
            _ => Piece::One(Unit::Float(64)),
        };
    }
    let ends = layout.leaves().into_iter().filter(|(_, at)| *at < start + 8).map(|(leaf, at)| at + leaf.bytes(8));
    let used = ends.max().unwrap_or(start) - start;
    Piece::One(match at(start) {
        Some(Leaf::Pointer) => Unit::Pointer,
        Some(Leaf::Int { bits, .. }) if 8 * used <= bits => Unit::Int(bits),
        Some(Leaf::Bool) | None if used == 1 => Unit::Int(8),
        _ => Unit::Int(8 * (layout.size - start).min(8)),
    })
}
