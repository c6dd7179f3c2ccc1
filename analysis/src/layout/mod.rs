//! How values are represented. No other module decides a size, an offset or a tag bit.
//!
//! Outside the heap a value is a flat sequence of [`Scalar`]s, and in memory the same scalars are
//! packed. A union is one reference if the module lists it among its cells, and otherwise a
//! discriminant and slots that its variants share.

mod cells;
pub(crate) mod extent;
mod packing;
mod roc;

pub use cells::{MAX_SCALARS, check_cells, choose_cells, choose_roc_cells, used_types};
pub use packing::Packing;
pub use roc::Overlay;

use crate::Arch;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use terrace_dialects::{Module, Type, TypeKind, Variant};

/// The bytes of the reference count at the start of each cell, except in [`Style::Roc`].
const REFCOUNT_BYTES: u32 = 4;
/// Cells are aligned to this, which leaves a reference's low bits free for a tag.
pub const CELL_ALIGNMENT: u32 = 8;

/// What fits in one machine register, or two for 128 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u32),
    Float(u32),
    /// To a cell, a buffer or code.
    Pointer,
    /// A pointer that Terrace does not manage, into this address space of LLVM's.
    Address(u32),
    Vector {
        lanes: u32,
        bits: u32,
        is_float: bool,
    },
}

impl Scalar {
    pub fn is_pointer(self) -> bool {
        matches!(self, Self::Pointer | Self::Address(_))
    }

    /// The size on a target whose pointers have this many bytes.
    pub fn bytes_with(self, pointer_bytes: u32) -> u32 {
        if self.is_pointer() { pointer_bytes } else { self.bytes() }
    }

    /// The most that it takes on any target.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Int(bits) | Self::Float(bits) => bits.div_ceil(8),
            Self::Pointer | Self::Address(_) => 8,
            Self::Vector { lanes, bits, .. } => (lanes * bits).div_ceil(8),
        }
    }

    pub fn alignment(self) -> u32 {
        self.bytes().min(CELL_ALIGNMENT)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Scalars in their declared order, and a cell's discriminant in the cell.
    Plain,
    /// Scalars ordered to leave no gaps, and a cell's discriminant in the reference where it fits.
    #[default]
    Packed,
    /// As [`Packed`](Self::Packed), and the variants of a union in scalars share slots between numbers and pointers.
    Compact,
    /// Roc's sizes and offsets for records, unions and boxes. Every variant of a union of cells is a cell.
    Roc,
}

#[derive(Debug)]
pub struct Layout {
    pub scalars: Vec<Scalar>,
    pub form: Form,
    /// Whether a value may hold a reference, or is a token or context, and so has an owner.
    pub is_refcounted: bool,
}

#[derive(Debug)]
pub enum Form {
    /// Also a vector, or a pointer that Terrace does not manage.
    Number,
    /// The address of a function.
    Code,
    /// The runtime's three words: data, header and length, or a short string's bytes.
    Str,
    /// The runtime's three words: data, header and length.
    List(Type),
    /// The scalars that each field takes.
    Record(Vec<Range<usize>>),
    /// A union held in its scalars. With two or more variants, the first scalar is the variant's index.
    Inline(Slots),
    /// A union held by reference: see [`Layouts::cells`].
    Reference,
    Token,
    /// Where the finished value will be, and where the hole is.
    Context,
}

/// Where the scalars of each variant's payload are, among those of a union that is not held by reference.
#[derive(Debug)]
pub enum Slots {
    /// For each variant, the index of the slot that holds each scalar. A number may be in a wider slot.
    Indexed(Vec<Vec<usize>>),
    /// The slots and the payloads are two views of the same memory.
    Overlaid(Overlay),
}

impl Slots {
    pub fn has_discriminant(&self) -> bool {
        !matches!(self, Self::Indexed(variants) if variants.len() < 2)
    }
}

/// The variants of a union that is held by reference.
#[derive(Debug)]
pub struct Cells {
    pub variants: Vec<VariantLayout>,
    /// The keys below this are those of immediates, which are not addresses.
    pub immediates: u64,
    pub has_refcount: bool,
    pub tag: TagLocation,
}

#[derive(Debug)]
pub struct VariantLayout {
    /// The variants without a payload are numbered first, and are referred to by this number alone.
    /// For the others it is the cell's tag.
    pub key: u64,
    /// The key of a small variant while its integer is in the reference, above the key's bits.
    pub small_key: Option<u64>,
    /// Where a cell holds the payload's scalars.
    pub packing: Option<Packing>,
}

/// Where a cell's tag is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TagLocation {
    /// Only one variant is a cell.
    Nowhere,
    /// Added to the cell's address.
    Reference,
    Cell {
        offset: u32,
        scalar: Scalar,
    },
}

/// The layouts of a module's types, computed on demand.
pub struct Layouts {
    /// The module's types and cells, without its functions, so that a pass can change those meanwhile.
    module: Module,
    style: Style,
    arch: Arch,
    layouts: RefCell<FxHashMap<Type, Rc<Layout>>>,
    cells: RefCell<FxHashMap<Type, Rc<Cells>>>,
    roc_images: RefCell<FxHashMap<Type, Rc<roc::Image>>>,
}

impl Layouts {
    /// The module's cells must have been chosen, and its closures converted.
    pub fn new(module: &Module, style: Style) -> Self {
        let (types, cells) = (module.types.clone(), module.cells.clone());
        let (small, unshared) = (module.small.clone(), module.unshared.clone());
        let module = Module { types, cells, small, unshared, ..Module::default() };
        let (layouts, cells, roc_images) = Default::default();
        Self { module, style, arch: Arch::X86_64, layouts, cells, roc_images }
    }

    /// The layouts for another target than a 64-bit processor, all of which have the same.
    pub fn on(self, arch: Arch) -> Self {
        Self { arch, ..Self::new(&self.module, self.style) }
    }

    pub fn pointer_bytes(&self) -> u32 {
        self.arch.pointer_bytes()
    }

    /// The type of the reference count at the start of each cell.
    pub fn get_refcount_scalar(&self) -> Scalar {
        Scalar::Int(if self.style == Style::Roc { 64 } else { 8 * REFCOUNT_BYTES })
    }

    pub fn of(&self, ty: Type) -> Rc<Layout> {
        get_or_compute(&self.layouts, ty, || self.compute(ty))
    }

    pub fn is_refcounted(&self, ty: Type) -> bool {
        ty.bit_width().is_none() && self.of(ty).is_refcounted
    }

    /// The scalars of several values, one after another.
    pub fn scalars(&self, types: &[Type]) -> Vec<Scalar> {
        types.iter().flat_map(|&ty| self.of(ty).scalars.clone()).collect()
    }

    /// How a value lies in a list or a global. The size is the stride, and at least 1.
    pub fn element(&self, ty: Type) -> Packing {
        if self.style == Style::Roc {
            let image = self.get_roc_image(ty);
            return Packing { scalars: image.scalars.clone(), size: image.extent.end.max(1) };
        }
        Packing::element(&self.of(ty).scalars, self.style, self.pointer_bytes())
    }

    /// The variants of a union that the module lists among its cells.
    pub fn cells(&self, ty: Type) -> Rc<Cells> {
        get_or_compute(&self.cells, ty, || self.compute_cells(ty))
    }

    /// The variants of a union of cells that can be small. Each takes a second key, so there must be room for those.
    pub fn small_candidates(&self, ty: Type) -> Vec<u32> {
        let variants = self.module.variants(ty).unwrap_or_default();
        let is_integer =
            |variant: &Variant| matches!(variant.payload[..], [only] if only.is_int() && only.bit_width() <= Some(64));
        let candidates = (0..).zip(variants).filter(|(_, variant)| is_integer(variant)).map(|(index, _)| index);
        let room = (CELL_ALIGNMENT as usize).saturating_sub(variants.len());
        candidates.take(if matches!(self.style, Style::Packed | Style::Compact) { room } else { 0 }).collect()
    }

    /// What the module should record for a union of cells: each variant's size, or 0 for an immediate.
    pub fn cell_sizes(&self, ty: Type) -> Vec<u32> {
        let size = |variant_layout: &VariantLayout| variant_layout.packing.as_ref().map_or(0, |packing| packing.size);
        self.cells(ty).variants.iter().map(size).collect()
    }

    fn compute(&self, ty: Type) -> Layout {
        let create_refcounted =
            |scalars: &[Scalar], form| Layout { scalars: scalars.to_vec(), form, is_refcounted: true };
        let create_number = |scalar| Layout { scalars: vec![scalar], form: Form::Number, is_refcounted: false };
        let words = [Scalar::Pointer, Scalar::Pointer, Scalar::Int(64)];
        match self.module.definition(ty).kind() {
            _ if self.module.cells.contains_key(&ty) => create_refcounted(&[Scalar::Pointer], Form::Reference),
            TypeKind::Int(bits) => create_number(Scalar::Int(*bits)),
            TypeKind::Float(bits) => create_number(Scalar::Float(*bits)),
            TypeKind::Half(_) => create_number(Scalar::Int(16)),
            TypeKind::Pointer(_, space) => create_number(Scalar::Address(self.arch.address_space(*space))),
            TypeKind::Vector(lanes, lane) => create_number(Scalar::Vector {
                lanes: *lanes,
                bits: lane.bit_width().unwrap_or_default(),
                is_float: lane.is_float(),
            }),
            TypeKind::Str => create_refcounted(&words, Form::Str),
            TypeKind::List(item) => create_refcounted(&words, Form::List(*item)),
            TypeKind::Token(_) => create_refcounted(&[Scalar::Pointer], Form::Token),
            TypeKind::Context(_) => create_refcounted(&[Scalar::Pointer; 2], Form::Context),
            TypeKind::Record(fields) => {
                let mut scalars = Vec::new();
                let ranges = fields.iter().map(|field| {
                    let start = scalars.len();
                    scalars.extend(&self.of(field.ty).scalars);
                    start..scalars.len()
                });
                let form = Form::Record(ranges.collect());
                Layout { scalars, form, is_refcounted: fields.iter().any(|field| self.is_refcounted(field.ty)) }
            }
            TypeKind::Union(variants) => self.compute_inline_union(variants),
            TypeKind::Func(..) => Layout { scalars: vec![Scalar::Pointer], form: Form::Code, is_refcounted: false },
            TypeKind::Box(_) | TypeKind::Named(_) | TypeKind::Custom(..) => unreachable!("{ty} has no layout"),
        }
    }

    fn compute_inline_union(&self, variants: &[Variant]) -> Layout {
        let is_refcounted = variants.iter().flat_map(|variant| &variant.payload).any(|&ty| self.is_refcounted(ty));
        if self.style == Style::Roc && variants.len() > 1 {
            let (overlay, _) = self.overlay_variants(variants);
            let scalars = overlay.slots.iter().map(|&(scalar, _)| scalar).collect();
            return Layout { scalars, form: Form::Inline(Slots::Overlaid(overlay)), is_refcounted };
        }
        let payloads: Vec<_> = variants.iter().map(|variant| self.scalars(&variant.payload)).collect();
        let mut scalars = Vec::from_iter((variants.len() > 1).then(|| choose_discriminant(variants.len())));
        let first_slot = scalars.len();
        // The largest payloads go first, and make the slots that the others can then share.
        let mut order: Vec<_> = (0..variants.len()).collect();
        order.sort_by_key(|&index| std::cmp::Reverse(payloads[index].iter().map(|it| it.bytes()).sum::<u32>()));
        // A number can use a pointer's slot, but not the reverse, which would hide the pointer from alias analysis.
        let shares_pointers = self.style == Style::Compact && self.pointer_bytes() == 8;
        let count_pointers = |index: usize| payloads[index].iter().filter(|&&it| it == Scalar::Pointer).count();
        let pointer_count = if shares_pointers { order.iter().map(|&index| count_pointers(index)).max() } else { None };
        scalars.extend(std::iter::repeat_n(Scalar::Pointer, pointer_count.unwrap_or(0)));
        let mut slots = vec![Vec::new(); variants.len()];
        for index in order {
            let mut free: FxHashMap<Scalar, Vec<usize>> = FxHashMap::default();
            (first_slot..scalars.len()).rev().for_each(|slot| free.entry(scalars[slot]).or_default().push(slot));
            let mut unused_pointer_count = pointer_count.map_or(0, |count| count - count_pointers(index));
            for &scalar in &payloads[index] {
                let wider = [8, 16, 32, 64, 128]
                    .map(Scalar::Int)
                    .into_iter()
                    .chain((unused_pointer_count > 0).then_some(Scalar::Pointer));
                let is_number = matches!(scalar, Scalar::Int(_) | Scalar::Float(_));
                let wider = wider.filter(|slot| is_number && slot.bytes() >= scalar.bytes());
                let shared = std::iter::once(scalar).chain(wider).find_map(|kind| free.get_mut(&kind)?.pop());
                unused_pointer_count -=
                    usize::from(is_number && shared.is_some_and(|slot| scalars[slot] == Scalar::Pointer));
                slots[index].push(shared.unwrap_or(scalars.len()));
                scalars.extend(shared.is_none().then_some(scalar));
            }
        }
        Layout { scalars, form: Form::Inline(Slots::Indexed(slots)), is_refcounted }
    }

    fn compute_cells(&self, ty: Type) -> Cells {
        let variants = self.module.variants(ty).unwrap_or_default();
        let payloadless_count = variants.iter().filter(|variant| variant.payload.is_empty()).count();
        let small = self.module.small.get(&ty).map_or(0, Vec::len);
        let has_refcount = !self.module.unshared.contains(&ty);
        if self.style == Style::Roc {
            return self.compute_roc_cells(variants, has_refcount);
        }
        let refcount_bytes = if has_refcount { REFCOUNT_BYTES } else { 0 };
        let tag = match variants.len() - payloadless_count {
            0 | 1 if small == 0 => TagLocation::Nowhere,
            _ if self.style != Style::Plain && variants.len() <= CELL_ALIGNMENT as usize => TagLocation::Reference,
            _ => TagLocation::Cell { offset: refcount_bytes, scalar: choose_discriminant(variants.len()) },
        };
        let header = refcount_bytes + if let TagLocation::Cell { scalar, .. } = tag { scalar.bytes() } else { 0 };
        let immediates = (payloadless_count + small) as u64;
        let (mut payloadless_keys, mut small_keys, mut cell_keys) = (0.., payloadless_count as u64.., immediates..);
        let variant_layout = |(index, variant): (u32, &Variant)| match &variant.payload[..] {
            [] => VariantLayout { key: payloadless_keys.next().unwrap_or_default(), small_key: None, packing: None },
            payload => VariantLayout {
                key: cell_keys.next().unwrap_or_default(),
                small_key: if self.module.is_small(ty, index) { small_keys.next() } else { None },
                packing: Some(Packing::cell(header, &self.scalars(payload), self.style, self.pointer_bytes())),
            },
        };
        Cells { variants: (0..).zip(variants).map(variant_layout).collect(), immediates, has_refcount, tag }
    }
}

fn choose_discriminant(variants: usize) -> Scalar {
    Scalar::Int(if variants <= 1 << 8 { 8 } else { 32 })
}

fn get_or_compute<T>(cache: &RefCell<FxHashMap<Type, Rc<T>>>, ty: Type, compute: impl FnOnce() -> T) -> Rc<T> {
    let known = cache.borrow().get(&ty).cloned();
    known.unwrap_or_else(|| {
        let computed = Rc::new(compute());
        cache.borrow_mut().insert(ty, computed.clone());
        computed
    })
}
