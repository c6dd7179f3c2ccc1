//! Where scalars lie in memory.

use super::{CELL_ALIGNMENT, Scalar, Style};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Packing {
    /// Each scalar, in its original order, with its offset in bytes.
    pub scalars: Vec<(Scalar, u32)>,
    pub size: u32,
}

impl Packing {
    pub(super) fn element(scalars: &[Scalar], style: Style, pointer_bytes: u32) -> Self {
        let alignment =
            scalars.iter().map(|scalar| scalar.bytes_with(pointer_bytes).min(CELL_ALIGNMENT)).max().unwrap_or(1);
        Self::new(0, scalars, style, alignment, pointer_bytes)
    }

    pub(super) fn cell(header: u32, scalars: &[Scalar], style: Style, pointer_bytes: u32) -> Self {
        Self::new(header, scalars, style, CELL_ALIGNMENT, pointer_bytes)
    }

    fn new(start: u32, scalars: &[Scalar], style: Style, alignment: u32, pointer_bytes: u32) -> Self {
        let mut order: Vec<_> = (0..scalars.len()).collect();
        if style != Style::Plain {
            // The sort is stable, which keeps a list's three words in the runtime's order.
            order.sort_by_key(|&index| std::cmp::Reverse(scalars[index].alignment()));
        }
        let mut placed: Vec<_> = scalars.iter().map(|&scalar| (scalar, 0)).collect();
        // Small scalars fill the gap after a header from its far end, which keeps them aligned.
        let mut gap_end = if style != Style::Plain { start.next_multiple_of(CELL_ALIGNMENT) } else { start };
        let mut end = gap_end;
        for index in order {
            let (scalar, offset) = &mut placed[index];
            if gap_end - start >= scalar.bytes() {
                gap_end -= scalar.bytes();
                *offset = gap_end;
            } else {
                // Even a narrow pointer stays out of a cell's first word, which the allocator also writes.
                let (bytes, floor) = (scalar.bytes_with(pointer_bytes), start.next_multiple_of(scalar.alignment()));
                *offset = end.max(floor).next_multiple_of(bytes.min(CELL_ALIGNMENT));
                end = *offset + bytes;
            }
        }
        Self { scalars: placed, size: end.next_multiple_of(alignment).max(1) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_fields_share_a_word_with_the_count() {
        let node = [Scalar::Int(8), Scalar::Pointer, Scalar::Int(64), Scalar::Int(1), Scalar::Pointer];
        let offsets = |packing: &Packing| packing.scalars.iter().map(|(_, offset)| *offset).collect::<Vec<_>>();
        let (packed, plain) = (Packing::cell(4, &node, Style::Packed, 8), Packing::cell(4, &node, Style::Plain, 8));
        assert_eq!((offsets(&packed), packed.size), (vec![7, 8, 16, 6, 24], 32));
        assert_eq!((offsets(&plain), plain.size), (vec![4, 8, 16, 24, 32], 40));
    }

    #[test]
    fn narrow_pointers_take_four_bytes() {
        let node = [Scalar::Pointer, Scalar::Pointer];
        assert_eq!(Packing::cell(4, &node, Style::Packed, 4).scalars, [(node[0], 8), (node[1], 12)]);
        assert_eq!(Packing::cell(4, &node, Style::Plain, 4).size, 16);
        assert_eq!(Packing::element(&[node[0], node[1], Scalar::Int(64)], Style::Packed, 4).size, 16);
    }

    #[test]
    fn a_stride_keeps_every_element_aligned() {
        assert_eq!(Packing::element(&[Scalar::Int(8), Scalar::Int(128)], Style::Packed, 8).size, 24);
        assert_eq!(Packing::element(&[], Style::Packed, 8).size, 1);
    }
}
