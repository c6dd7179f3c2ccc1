//! Roc's representation of values, which is what a platform's host sees.

use super::{CLayout, CShape, Leaf};
use crate::layout::extent::{Discriminant, Extent};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;
use terrace_dialects::{DeclaredField, HostInterface, Module, Representation, Type, TypeKind};

/// No calling convention looks inside a larger aggregate.
const MAX_CLASSIFIED_BYTES: u32 = 64;

#[derive(Debug)]
pub struct RocLayout {
    pub size: u32,
    pub alignment: u32,
    alignment_class: u32,
    /// Whether it holds a string, a list or an allocated box, at any depth.
    pub is_refcounted: bool,
    pub form: RocForm,
}

#[derive(Debug)]
pub enum RocForm {
    Number,
    Str,
    List(Type),
    /// A box of this type, whose layout the host does not know.
    OpaqueBox(Type),
    /// See [`HostInterface::create_box_type`].
    VisibleBox(Type),
    /// A pointer to a boxed function.
    Function,
    /// A union, or a record as one variant. The fields of each variant are in the IR's order.
    Aggregate {
        variants: Vec<Vec<RocField>>,
        discriminant: Option<Discriminant>,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct RocField {
    pub ty: Type,
    pub offset: u32,
    /// Whether Roc boxes it implicitly, because it lies on a cycle of types.
    pub is_boxed: bool,
}

/// How the allocation of a box or list is made.
#[derive(Clone, Copy, Debug)]
pub struct RocAllocation {
    pub header_size: u32,
    pub alignment: u32,
}

/// The layouts of the types that a module exchanges with its host, computed on demand.
pub struct RocLayouts<'m> {
    module: &'m Module,
    pointer_size: u32,
    /// The index of the cycle that each type is on, where an edge means "contains, not behind a pointer".
    direct_cycles: FxHashMap<Type, usize>,
    /// The same, where a pointer is an edge too.
    cycles: FxHashMap<Type, usize>,
    layouts: RefCell<FxHashMap<Type, Rc<RocLayout>>>,
}

/// Numbers the cycles among the types that `module` exchanges with its host. Only types that satisfy `has_edges` lead on.
fn find_cycles(module: &Module, has_edges: impl Fn(Type) -> bool) -> FxHashMap<Type, usize> {
    let mut graph = DiGraphMap::<usize, (), FxBuildHasher>::default();
    let types = module.collect_reachable_types(module.interface.collect_host_types());
    for (index, &ty) in types.iter().enumerate().filter(|&(_, &ty)| has_edges(ty)) {
        for child in module.definition(ty).children().iter().filter_map(|child| types.get_index_of(child)) {
            graph.add_edge(index, child, ());
        }
    }
    let components = petgraph::algo::kosaraju_scc(&graph).into_iter();
    let cycles = components.filter(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    let members = cycles.enumerate().flat_map(|(number, nodes)| nodes.into_iter().map(move |index| (index, number)));
    members.map(|(index, number)| (types[index], number)).collect()
}

impl<'m> RocLayouts<'m> {
    pub fn new(module: &'m Module, pointer_size: u32) -> Self {
        let (direct_cycles, cycles, layouts) = Default::default();
        let mut layouts = Self { module, pointer_size, direct_cycles, cycles, layouts };
        layouts.direct_cycles = find_cycles(module, |ty| layouts.find_pointer_form(ty).is_none());
        layouts.cycles = find_cycles(module, |_| true);
        layouts
    }

    /// Whether a value of `ty` can hold another at any depth, so that its own depth has no bound.
    pub fn is_recursive(&self, ty: Type) -> bool {
        self.cycles.contains_key(&ty)
    }

    pub fn get_representation(&self, ty: Type) -> Option<&'m Representation> {
        self.module.interface.host.as_ref()?.representations.get(&ty)
    }

    fn find_pointer_form(&self, ty: Type) -> Option<RocForm> {
        match *ty.kind() {
            _ if let Some(Representation::Function { .. }) = self.get_representation(ty) => Some(RocForm::Function),
            TypeKind::Str => Some(RocForm::Str),
            TypeKind::List(item) => Some(RocForm::List(item)),
            TypeKind::Box(payload) => Some(RocForm::OpaqueBox(payload)),
            // Only the payload of an opaque box holds a function that has no representation.
            TypeKind::Func(..) => Some(RocForm::Function),
            _ => HostInterface::get_box_payload(ty).map(RocForm::VisibleBox),
        }
    }

    pub fn get(&self, ty: Type) -> Rc<RocLayout> {
        let known = self.layouts.borrow().get(&ty).cloned();
        known.unwrap_or_else(|| {
            let layout = Rc::new(self.compute_layout(ty));
            self.layouts.borrow_mut().insert(ty, layout.clone());
            layout
        })
    }

    /// The allocation that holds values of `ty`.
    pub fn describe_allocation(&self, ty: Type) -> RocAllocation {
        let (layout, pointer_size) = (self.get(ty), self.pointer_size);
        let header_size = layout.alignment.max(if layout.is_refcounted { 2 * pointer_size } else { pointer_size });
        RocAllocation { header_size, alignment: layout.alignment.max(pointer_size) }
    }

    /// The offsets of a boxed function's arguments, which form a C struct, and the size of that.
    pub fn place_arguments(&self, types: &[Type]) -> (Vec<u32>, u32) {
        let mut extent = Extent::EMPTY;
        let offsets = types.iter().map(|&ty| extent.append(self.get_extent(ty, false))).collect();
        (offsets, extent.pad_to_alignment().end)
    }

    fn get_extent(&self, ty: Type, is_boxed: bool) -> Extent {
        if is_boxed {
            return Extent::of_pointer(self.pointer_size);
        }
        let RocLayout { size, alignment, alignment_class, .. } = *self.get(ty);
        Extent { end: size, alignment, alignment_class }
    }

    /// Unlike [`get`](Self::get), this may be asked of a box's payload while that is being laid out.
    fn is_zero_sized(&self, ty: Type) -> bool {
        let (mut worklist, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = worklist.pop() {
            let is_cyclic = self.direct_cycles.contains_key(&ty);
            let has_discriminant = self.module.variants(ty).is_some_and(|variants| variants.len() > 1);
            if is_cyclic || has_discriminant || ty.bit_width().is_some() || self.find_pointer_form(ty).is_some() {
                return false;
            }
            if seen.insert(ty) {
                worklist.extend(self.module.definition(ty).children().into_iter().chain(self.collect_padding(ty)));
            }
        }
        true
    }

    fn collect_padding(&self, ty: Type) -> Vec<Type> {
        let Some(Representation::Declared(order)) = self.get_representation(ty) else { return Vec::new() };
        order.iter().filter_map(|field| field.get_padding()).collect()
    }

    fn is_transparent(&self, ty: Type) -> bool {
        self.get_representation(ty) == Some(&Representation::Transparent)
    }

    /// The fields of one variant, without their offsets.
    fn select_boxed_fields(&self, ty: Type, variant: u32) -> Vec<RocField> {
        let types = self.module.field_types(ty, variant);
        let is_lone_payload = types.len() == 1 && self.module.variants(ty).is_some();
        let is_record = |field| {
            let inner = std::iter::successors(Some(field), |&it| {
                self.is_transparent(it).then(|| self.module.field_types(it, 0)[0])
            });
            inner.last().is_some_and(|inner| self.module.fields(inner).is_some())
        };
        let is_boxed = |field| {
            let is_on_cycle = self.direct_cycles.get(&field).is_some_and(|it| Some(it) == self.direct_cycles.get(&ty));
            is_on_cycle && !self.is_transparent(ty) && !(is_lone_payload && is_record(field))
        };
        types.iter().map(|&ty| RocField { ty, offset: 0, is_boxed: is_boxed(ty) }).collect()
    }

    fn place_fields(&self, ty: Type, fields: &mut [RocField]) -> Extent {
        let extents = Vec::from_iter(fields.iter().map(|it| self.get_extent(it.ty, it.is_boxed)));
        let (Some(Representation::Declared(order)), Some(names)) =
            (self.get_representation(ty), self.module.fields(ty))
        else {
            let (offsets, extent) = Extent::place_record(&extents);
            fields.iter_mut().zip(offsets).for_each(|(field, offset)| field.offset = offset);
            return extent;
        };
        let mut extent = Extent::EMPTY;
        for field in order {
            match *field {
                DeclaredField::Padding(ty) => _ = extent.append(Extent { end: self.get(ty).size, ..Extent::EMPTY }),
                DeclaredField::Field(name) => {
                    let index = names.iter().position(|it| it.name == name).expect("the verifier has found the field");
                    fields[index].offset = extent.append(extents[index]);
                }
            }
        }
        extent.pad_to_alignment()
    }

    fn compute_layout(&self, ty: Type) -> RocLayout {
        let finish = |extent: Extent, is_refcounted, form| {
            let Extent { end: size, alignment, alignment_class } = extent.pad_to_alignment();
            RocLayout { size, alignment, alignment_class, is_refcounted, form }
        };
        let pointer = self.get_extent(ty, true);
        match (self.find_pointer_form(ty), ty.bit_width()) {
            (Some(form @ (RocForm::Str | RocForm::List(_))), _) => {
                return finish(Extent { end: 3 * pointer.end, ..pointer }, true, form);
            }
            (Some(form @ (RocForm::OpaqueBox(payload) | RocForm::VisibleBox(payload))), _) => {
                return finish(pointer, !self.is_zero_sized(payload), form);
            }
            (Some(form), _) => return finish(pointer, true, form),
            (None, Some(bits)) => return finish(Extent::of_number(bits.div_ceil(8)), false, RocForm::Number),
            (None, None) => {}
        }
        let variant_count = self.module.variants(ty).map_or(1, <[_]>::len) as u32;
        let mut variants: Vec<_> = (0..variant_count).map(|variant| self.select_boxed_fields(ty, variant)).collect();
        let mut extent =
            variants.iter_mut().fold(Extent::EMPTY, |all, fields| all.overlay(self.place_fields(ty, fields)));
        let discriminant = extent.append_discriminant(variants.len());
        let is_refcounted = variants.iter().flatten().any(|field| field.is_boxed || self.get(field.ty).is_refcounted);
        finish(extent, is_refcounted, RocForm::Aggregate { variants, discriminant })
    }

    /// The C type that a calling convention classifies `ty` as.
    pub fn convert_to_c(&self, ty: Type, is_signed: bool) -> CLayout {
        let RocLayout { size, alignment, ref form, .. } = *self.get(ty);
        let leaf = |leaf: Leaf| CLayout::of_leaf(leaf, self.pointer_size);
        let unsigned = |size| leaf(Leaf::Int { bits: 8 * size, is_signed: false });
        let structure = |fields| CLayout { size, alignment, shape: CShape::Struct(fields) };
        let convert_fields = |fields: &[RocField]| -> Vec<_> {
            let convert = |field: &RocField| {
                if field.is_boxed { leaf(Leaf::Pointer) } else { self.convert_to_c(field.ty, is_signed) }
            };
            fields.iter().map(|field| (convert(field), field.offset)).filter(|(layout, _)| layout.size > 0).collect()
        };
        match form {
            _ if size == 0 => structure(Vec::new()),
            _ if size > MAX_CLASSIFIED_BYTES => structure(vec![(unsigned(1), 0), (unsigned(2), size - 2)]),
            _ if self.get_representation(ty) == Some(&Representation::Vector) => leaf(Leaf::Vector),
            RocForm::Number if ty.is_float() => leaf(Leaf::Float(8 * size)),
            RocForm::Number => leaf(Leaf::Int { bits: 8 * size, is_signed }),
            RocForm::Str | RocForm::List(_) => {
                structure((0..3).map(|index| (leaf(Leaf::Pointer), index * self.pointer_size)).collect())
            }
            RocForm::OpaqueBox(_) | RocForm::VisibleBox(_) | RocForm::Function => leaf(Leaf::Pointer),
            RocForm::Aggregate { variants, discriminant: None } => {
                let mut fields = convert_fields(&variants[0]);
                if variants[0].len() == 1 && (self.is_transparent(ty) || self.module.variants(ty).is_some()) {
                    return fields.remove(0).0;
                }
                fields.extend(
                    self.find_padding_offsets(ty, &variants[0]).into_iter().map(|offset| (unsigned(1), offset)),
                );
                fields.sort_by_key(|(_, offset)| *offset);
                structure(fields)
            }
            RocForm::Aggregate { discriminant: Some(Discriminant { offset: 0, size }), .. } => unsigned(*size),
            RocForm::Aggregate { variants, discriminant: Some(discriminant) } => {
                let convert_member = |fields: &Vec<RocField>| {
                    let fields = convert_fields(fields);
                    let size = fields.iter().map(|(field, offset)| offset + field.size).max().unwrap_or(0);
                    let alignment = fields.iter().map(|(field, _)| field.alignment).max().unwrap_or(1);
                    CLayout { size, alignment, shape: CShape::Struct(fields) }
                };
                let shape = CShape::Union(variants.iter().map(convert_member).collect());
                let payloads = CLayout { size: discriminant.offset, alignment, shape };
                structure(vec![(payloads, 0), (unsigned(discriminant.size), discriminant.offset)])
            }
        }
    }

    /// The offset of each byte that a record declares as padding. C would declare it as an array of bytes.
    fn find_padding_offsets(&self, ty: Type, fields: &[RocField]) -> Vec<u32> {
        let (Some(Representation::Declared(order)), Some(names)) =
            (self.get_representation(ty), self.module.fields(ty))
        else {
            return Vec::new();
        };
        let (mut end, mut offsets) = (0, Vec::new());
        for declared in order {
            match *declared {
                DeclaredField::Padding(ty) => {
                    offsets.extend(end..end + self.get(ty).size);
                    end += self.get(ty).size;
                }
                DeclaredField::Field(name) => {
                    let found = names.iter().zip(fields).find(|(field, _)| field.name == name);
                    end = found.map_or(end, |(_, field)| field.offset + self.get_extent(field.ty, field.is_boxed).end);
                }
            }
        }
        offsets
    }
}
