//! Roc's rules for placing the fields of a record and the discriminant of a union.

/// An alignment class is twice the alignment, except that of pointers, which lies between those of 4 and 8.
const POINTER_CLASS: u32 = 12;
/// No type of Roc's is more aligned.
const MAX_ALIGNMENT: u32 = 16;

/// The end, the alignment and the alignment class of the fields placed so far.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub end: u32,
    pub alignment: u32,
    pub alignment_class: u32,
}

impl Extent {
    pub const EMPTY: Self = Self { end: 0, alignment: 1, alignment_class: 2 };

    pub fn of_number(size: u32) -> Self {
        let alignment = size.next_power_of_two().min(MAX_ALIGNMENT);
        Self { end: size, alignment, alignment_class: 2 * alignment }
    }

    pub fn of_pointer(size: u32) -> Self {
        Self { end: size, alignment: size, alignment_class: POINTER_CLASS }
    }

    /// Places `fields` by descending alignment class, and otherwise in their order, which in the IR is that of names or
    /// of a tuple's indices. Returns their offsets, and the padded extent.
    pub fn place_record(fields: &[Self]) -> (Vec<u32>, Self) {
        let (mut order, mut offsets) = (Vec::from_iter(0..fields.len()), vec![0; fields.len()]);
        order.sort_by_key(|&index| std::cmp::Reverse(fields[index].alignment_class));
        let mut extent = Self::EMPTY;
        order.into_iter().for_each(|index| offsets[index] = extent.append(fields[index]));
        (offsets, extent.pad_to_alignment())
    }

    /// Places `field` after the others, and returns its offset.
    pub fn append(&mut self, field: Self) -> u32 {
        let offset = self.end.next_multiple_of(field.alignment);
        *self = self.overlay(Self { end: offset + field.end, ..field });
        offset
    }

    /// Places the discriminant after the overlaid payloads, if there is more than one variant.
    pub fn append_discriminant(&mut self, variant_count: usize) -> Option<Discriminant> {
        let size = variant_count.checked_sub(1)?.checked_ilog(256)?.saturating_add(1).next_power_of_two();
        Some(Discriminant { offset: self.append(Self::of_number(size)), size })
    }

    /// The extent of both, if they start at one offset.
    pub fn overlay(self, other: Self) -> Self {
        let (alignment, alignment_class) =
            (self.alignment.max(other.alignment), self.alignment_class.max(other.alignment_class));
        Self { end: self.end.max(other.end), alignment, alignment_class }
    }

    pub fn pad_to_alignment(self) -> Self {
        Self { end: self.end.next_multiple_of(self.alignment), ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Discriminant {
    pub offset: u32,
    pub size: u32,
}
