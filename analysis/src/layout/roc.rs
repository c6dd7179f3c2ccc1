//! [`Style::Roc`](super::Style::Roc): records, unions and cells with the sizes and offsets that Roc gives them.
//!
//! A union's payloads overlap in memory. Its scalars are therefore slots that cover those bytes, and one slot may hold
//! several scalars of a payload, or a part of one.

use super::extent::{Discriminant, Extent};
use super::{CELL_ALIGNMENT, Cells, Layouts, Packing, Scalar, TagLocation, VariantLayout, get_or_compute};
use std::cmp::Reverse;
use std::rc::Rc;
use terrace_dialects::{Type, TypeKind, Variant};

/// The bytes of a word in a cell's header, on every target.
const HEADER_WORD_BYTES: u32 = 8;

/// Scalars, each with its offset in bytes.
pub type Offsets = Vec<(Scalar, u32)>;

/// A value in memory.
pub(super) struct Image {
    pub scalars: Offsets,
    pub extent: Extent,
}

/// A union of two or more variants in memory.
#[derive(Debug)]
pub struct Overlay {
    /// The discriminant, and then slots that do not overlap and that cover every payload.
    pub slots: Offsets,
    pub payloads: Vec<Offsets>,
}

fn shift_offsets(scalars: &[(Scalar, u32)], distance: u32) -> impl Iterator<Item = (Scalar, u32)> {
    scalars.iter().map(move |&(scalar, offset)| (scalar, offset + distance))
}

impl Layouts {
    pub(super) fn get_roc_image(&self, ty: Type) -> Rc<Image> {
        get_or_compute(&self.roc_images, ty, || match self.module.definition(ty).kind() {
            _ if self.module.cells.contains_key(&ty) => self.place_scalars(&[Scalar::Pointer]),
            TypeKind::Union(variants) if variants.len() > 1 => {
                let (overlay, extent) = self.overlay_variants(variants);
                Image { scalars: overlay.slots, extent }
            }
            TypeKind::Union(variants) if variants.is_empty() => self.place_tuple(&[]),
            TypeKind::Record(_) | TypeKind::Union(_) => self.place_tuple(&self.module.field_types(ty, 0)),
            _ => self.place_scalars(&self.of(ty).scalars),
        })
    }

    /// The image of a number, or of the words of a list or another reference, which keep their order.
    fn place_scalars(&self, scalars: &[Scalar]) -> Image {
        let (mut extent, pointer) = (Extent::EMPTY, Extent::of_pointer(self.pointer_bytes()));
        let measure = |scalar: Scalar| if scalar.is_pointer() { pointer } else { Extent::of_number(scalar.bytes()) };
        let offsets = scalars.iter().map(|&scalar| (scalar, extent.append(measure(scalar)))).collect();
        if scalars[0].is_pointer() {
            extent.alignment_class = pointer.alignment_class;
        }
        Image { scalars: offsets, extent: extent.pad_to_alignment() }
    }

    fn place_tuple(&self, types: &[Type]) -> Image {
        let images = Vec::from_iter(types.iter().map(|&ty| self.get_roc_image(ty)));
        let (offsets, extent) = Extent::place_record(&Vec::from_iter(images.iter().map(|image| image.extent)));
        let scalars = images.iter().zip(offsets).flat_map(|(image, offset)| shift_offsets(&image.scalars, offset));
        Image { scalars: scalars.collect(), extent }
    }

    /// Returns the payloads, the discriminant and the padded extent of a union.
    fn place_variants(&self, variants: &[Variant]) -> (Vec<Offsets>, Option<Discriminant>, Extent) {
        let images = Vec::from_iter(variants.iter().map(|variant| self.place_tuple(&variant.payload)));
        // Roc has neither of these types, and neither can be converted to the integer that a shared slot needs.
        let is_opaque = |&(scalar, _): &(Scalar, u32)| matches!(scalar, Scalar::Address(_) | Scalar::Vector { .. });
        let can_overlap = !images.iter().any(|image| image.scalars.iter().any(is_opaque));
        let mut extent = Extent::EMPTY;
        let place_payload = |image: &Image| {
            let offset = if can_overlap { 0 } else { extent.append(image.extent) };
            extent = extent.overlay(image.extent);
            shift_offsets(&image.scalars, offset).collect()
        };
        let payloads = images.iter().map(place_payload).collect();
        (payloads, extent.append_discriminant(variants.len()), extent.pad_to_alignment())
    }

    pub(super) fn overlay_variants(&self, variants: &[Variant]) -> (Overlay, Extent) {
        let (payloads, discriminant, extent) = self.place_variants(variants);
        let discriminant = discriminant.map(|it| (Scalar::Int(8 * it.size), it.offset));
        let slots = discriminant.into_iter().chain(choose_slots(payloads.concat(), self.pointer_bytes())).collect();
        (Overlay { slots, payloads }, extent)
    }

    /// Each variant is Roc's box of the whole union, even one without a payload.
    pub(super) fn compute_roc_cells(&self, variants: &[Variant], has_refcount: bool) -> Cells {
        let (payloads, discriminant, extent) = self.place_variants(variants);
        let has_references = variants.iter().flat_map(|variant| &variant.payload).any(|&ty| self.is_refcounted(ty));
        let header_size = extent.alignment.max(HEADER_WORD_BYTES * if has_references { 2 } else { 1 });
        let size = (header_size + extent.end).next_multiple_of(CELL_ALIGNMENT);
        let create_variant = |(key, payload): (u64, Offsets)| {
            let packing = Packing { scalars: shift_offsets(&payload, header_size).collect(), size };
            VariantLayout { key, small_key: None, packing: Some(packing) }
        };
        let tag = discriminant.map_or(TagLocation::Nowhere, |it| TagLocation::Cell {
            offset: header_size + it.offset,
            scalar: Scalar::Int(8 * it.size),
        });
        Cells { variants: (0..).zip(payloads).map(create_variant).collect(), immediates: 0, has_refcount, tag }
    }
}

/// Covers `scalars` with slots. Scalars are aligned to their sizes, so two that overlap are nested. A pointer always has a
/// slot of exactly its type, which static data and alias analysis need, so a wider number that overlaps one is split.
fn choose_slots(scalars: Offsets, pointer_bytes: u32) -> Offsets {
    let get_size = |scalar: Scalar| scalar.bytes_with(pointer_bytes);
    let pointer_offsets: rustc_hash::FxHashSet<_> =
        scalars.iter().filter(|(scalar, _)| *scalar == Scalar::Pointer).map(|&(_, offset)| offset).collect();
    let split_number = |(scalar, offset): (Scalar, u32)| {
        let word_offsets = (offset..offset + get_size(scalar)).step_by(pointer_bytes as usize);
        if get_size(scalar) > pointer_bytes && word_offsets.clone().any(|it| pointer_offsets.contains(&it)) {
            word_offsets.map(|offset| (Scalar::Int(8 * pointer_bytes), offset)).collect()
        } else {
            vec![(scalar, offset)]
        }
    };
    let mut candidates: Offsets = scalars.into_iter().flat_map(split_number).collect();
    candidates.sort_by_key(|&(scalar, offset)| (offset, Reverse(get_size(scalar)), scalar != Scalar::Pointer));
    let mut slots = Offsets::new();
    for (scalar, offset) in candidates {
        match slots.last_mut().filter(|(slot, start)| offset < start + get_size(*slot)) {
            Some((slot, _)) if *slot != scalar && *slot != Scalar::Pointer => *slot = Scalar::Int(8 * slot.bytes()),
            Some(_) => {}
            None => slots.push((scalar, offset)),
        }
    }
    slots
}
