//! When a buffer is copied, moved or grown, and to what size.
//!
//! The interpreter's heap model follows the same decisions, so that its counts equal native ones.

use crate::abi::HEADER_SIZE;

/// A view and its buffer, measured in elements.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub unique: bool,
    /// How far into the buffer the view starts.
    pub offset: usize,
    pub len: usize,
    pub capacity: usize,
    /// Bytes per element.
    pub stride: usize,
}

/// How a view becomes unique, with room after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plan {
    Keep,
    /// Move the view to the start of its buffer.
    Slide,
    /// Move the view to the start of its buffer, which takes this capacity.
    Grow(usize),
    /// Copy the view to a new buffer of this capacity.
    Copy(usize),
}

impl Extent {
    /// How to make room for `extra` more elements.
    #[inline]
    pub fn plan(self, extra: usize) -> Plan {
        let needed = self.len.saturating_add(extra);
        if !self.unique {
            Plan::Copy(compute_copy_capacity(self.len, extra, self.stride))
        } else if needed <= self.capacity - self.offset {
            Plan::Keep
        } else if needed <= self.capacity && self.offset >= self.len {
            // The move is amortised over the elements already removed from the front.
            Plan::Slide
        } else {
            Plan::Grow(needed.max(self.len.saturating_mul(2)).max(get_min_capacity(self.stride)))
        }
    }
}

/// The capacity of the copy of a shared view that needs room for `extra` more elements.
#[inline]
pub fn compute_copy_capacity(len: usize, extra: usize, stride: usize) -> usize {
    if extra == 0 { len } else { len.saturating_add(extra).max(get_min_capacity(stride)) }
}

/// The capacity that the first append allocates, which avoids the first few reallocations.
#[inline]
pub fn get_min_capacity(stride: usize) -> usize {
    match stride {
        1 => 32,
        2..=128 => 4,
        _ => 1,
    }
}

/// How many spare elements a view needs before one is prepended. Moving a long view is amortised over them.
#[inline]
pub fn compute_prepend_reserve(is_unique: bool, offset: usize, len: usize) -> usize {
    const MAX_UNAMORTISED_LENGTH: usize = 16;
    match (is_unique, offset) {
        (true, 1..) => 0,
        (true, 0) if len > MAX_UNAMORTISED_LENGTH => len / 2,
        _ => 1,
    }
}

/// Where a view at the start of its buffer moves to before a prepend: the middle, so that appends stay amortised too.
#[inline]
pub fn compute_prepend_offset(len: usize, capacity: usize) -> usize {
    (capacity - len).div_ceil(2)
}

/// The capacity of a string that has just outgrown its inline form by a concatenation. Another usually follows.
#[inline]
pub fn compute_text_capacity(len: usize) -> usize {
    len.saturating_add(32)
}

/// The size of a buffer, header included, if there can be one so large.
#[inline]
pub fn buffer_bytes(capacity: usize, stride: usize) -> Option<usize> {
    let bytes = capacity.checked_mul(stride)?.checked_add(HEADER_SIZE + 7)? & !7;
    (bytes <= isize::MAX as usize).then_some(bytes)
}
