//! A whole program, and the stage that it is in.

use crate::{Field, Func, Symbol, Type, TypeKind, Variant};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;

/// The levels that share this IR, from highest to lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    #[default]
    Hl,
    Flow,
    /// Reference counts are explicit from here on.
    Rc,
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Hl, Self::Flow, Self::Rc];

    pub fn name(self) -> &'static str {
        ["hl", "flow", "rc"][self as usize]
    }
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub stage: Stage,
    /// What has been decided so far, so that lowering can resume from a dump.
    pub attributes: BTreeMap<String, String>,
    /// The record or union that each named type stands for.
    pub types: IndexMap<Symbol, Type, FxBuildHasher>,
    /// The unions kept in reference-counted heap cells, with the bytes of each variant's cell. A variant
    /// without a payload needs no cell and has size 0.
    pub cells: IndexMap<Type, Vec<u32>, FxBuildHasher>,
    /// Among those, the variants whose payload is one integer that is held in the reference when it
    /// [fits](Self::is_held_in_reference), with no cell.
    pub small: IndexMap<Type, Vec<u32>, FxBuildHasher>,
    /// Among those, the unions whose cells never have a second reference, and so have no reference count.
    pub unshared: IndexSet<Type, FxBuildHasher>,
    pub funcs: IndexMap<Symbol, Func, FxBuildHasher>,
    pub interface: crate::Interface,
}

impl Module {
    /// The function that a program starts in. It takes nothing or the arguments, a `list<str>`, and
    /// returns `{}` or the exit status, an `i32`.
    pub const ENTRY: &str = "main";

    /// The bits that a 64-bit reference has for a signed integer, beside its tag.
    pub const SMALL_BITS: u32 = 61;

    pub fn add(&mut self, func: Func) {
        self.funcs.insert(func.name, func);
    }

    /// `stem`, with a number after it if a function already has that name.
    pub fn fresh_name(&self, stem: &str) -> Symbol {
        Symbol::fresh(stem, self.funcs.len(), |name| self.funcs.contains_key(&name))
    }

    /// The record or union behind a named type, a box or a user-defined type, and any other type as it is.
    pub fn definition(&self, ty: Type) -> Type {
        let ty = ty.get_representation();
        match ty.kind() {
            TypeKind::Named(name) => self.types.get(name).copied().unwrap_or(ty),
            TypeKind::Box(item) => Type::union([("Box".into(), vec![*item])]),
            _ => ty,
        }
    }

    /// The variants of `ty`, if it is a union.
    pub fn variants(&self, ty: Type) -> Option<&'static [Variant]> {
        match self.definition(ty).kind() {
            TypeKind::Union(variants) => Some(variants),
            _ => None,
        }
    }

    /// The fields of `ty`, if it is a record.
    pub fn fields(&self, ty: Type) -> Option<&'static [Field]> {
        match self.definition(ty).kind() {
            TypeKind::Record(fields) => Some(fields),
            _ => None,
        }
    }

    /// The payload of one variant of a union, or the fields of a record, which has only variant 0.
    pub fn field_types(&self, ty: Type, variant: u32) -> Vec<Type> {
        match self.definition(ty).kind() {
            TypeKind::Union(variants) => variants[variant as usize].payload.clone(),
            TypeKind::Record(fields) => fields.iter().map(|field| field.ty).collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_small(&self, ty: Type, variant: u32) -> bool {
        self.small.get(&ty).is_some_and(|variants| variants.contains(&variant))
    }

    /// Whether this variant, with an integer of these bits as its payload, needs no cell.
    pub fn is_held_in_reference(&self, ty: Type, variant: u32, bits: u128) -> bool {
        self.is_small(ty, variant) && matches!(bits as i64 >> (Self::SMALL_BITS - 1), 0 | -1)
    }

    /// Whether `ty` is a number, or a record of such types.
    pub fn is_trivial(&self, ty: Type) -> bool {
        fn within(module: &Module, ty: Type, budget: &mut usize) -> bool {
            let Some(fields) = module.fields(ty) else { return ty.is_int() || ty.is_float() };
            // Records that share field types can be far larger than their text.
            *budget = budget.saturating_sub(1 + fields.len());
            *budget > 0 && fields.iter().all(|field| within(module, field.ty, budget))
        }
        within(self, ty, &mut 64)
    }

    /// The types of the numbers in a [trivial](Self::is_trivial) type, in field order.
    pub fn leaf_types(&self, ty: Type) -> Vec<Type> {
        self.fields(ty).map_or(vec![ty], |fields| fields.iter().flat_map(|field| self.leaf_types(field.ty)).collect())
    }

    /// The bytes of the cell that holds this variant, if it is kept in one.
    pub fn cell_size(&self, ty: Type, variant: u32) -> Option<u32> {
        self.cells.get(&ty)?.get(variant as usize).copied().filter(|&size| size > 0)
    }
}
