//! Interned types.

use crate::intern::Interner;
use crate::{Half, Parameter, Symbol, TypeDef};
use std::hash::{Hash, Hasher};
use typed_arena::Arena;

/// A type. Equal types are one object, so this compares and hashes by address.
#[derive(Clone, Copy, Eq)]
pub struct Type(&'static TypeKind);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// A signless integer of 1, 8, 16, 32, 64 or 128 bits.
    Int(u32),
    /// A float of 32 or 64 bits.
    Float(u32),
    Half(Half),
    Str,
    List(Type),
    /// A union with the single variant `Box`, which is always kept on the heap.
    Box(Type),
    /// A tuple is a record whose fields are named 0, 1 and so on.
    Record(Vec<Field>),
    Union(Vec<Variant>),
    Func(Vec<Type>, Type),
    /// A record or union defined in the module. It is distinct from its definition.
    Named(Symbol),
    /// The storage of a dead cell of this many bytes, held for reuse.
    Token(u32),
    /// A value under construction, with one hole of its own type.
    Context(Type),
    /// The address of an array that Terrace does not manage.
    Pointer(Type, Space),
    /// This many numbers, which [lanewise](crate::OpDef::is_lanewise) ops work on together.
    Vector(u32, Type),
    /// A user-defined type.
    Custom(&'static TypeDef, Vec<Parameter>),
}

/// The memory that a pointer is into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// What C's pointers are into.
    Generic,
    /// A GPU's own memory.
    Global,
    /// Global memory that does not change while a kernel runs.
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Symbol,
    pub ty: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub name: Symbol,
    pub payload: Vec<Type>,
}

static BUILTIN: [TypeKind; 10] = {
    use TypeKind::{Float, Int, Record, Str};
    [Int(1), Int(8), Int(16), Int(32), Int(64), Int(128), Float(32), Float(64), Str, Record(Vec::new())]
};

impl Type {
    pub const I1: Self = Self(&BUILTIN[0]);
    pub const I8: Self = Self(&BUILTIN[1]);
    pub const I16: Self = Self(&BUILTIN[2]);
    pub const I32: Self = Self(&BUILTIN[3]);
    pub const I64: Self = Self(&BUILTIN[4]);
    pub const I128: Self = Self(&BUILTIN[5]);
    pub const F32: Self = Self(&BUILTIN[6]);
    pub const F64: Self = Self(&BUILTIN[7]);
    pub const STR: Self = Self(&BUILTIN[8]);
    pub const UNIT: Self = Self(&BUILTIN[9]);

    pub fn new(kind: TypeKind) -> Self {
        static TYPES: Interner<TypeKind> = Interner::new();
        thread_local!(static ARENA: &'static Arena<TypeKind> = Box::leak(Box::default()));
        let builtin = BUILTIN.iter().find(|builtin| **builtin == kind);
        Self(builtin.unwrap_or_else(|| TYPES.intern(kind, |kind| ARENA.with(|arena| &*arena.alloc(kind)))))
    }

    pub fn int(bits: u32) -> Self {
        Self::new(TypeKind::Int(bits))
    }

    pub fn list(item: Self) -> Self {
        Self::new(TypeKind::List(item))
    }

    pub fn boxed(item: Self) -> Self {
        Self::new(TypeKind::Box(item))
    }

    pub fn record(fields: impl IntoIterator<Item = (Symbol, Self)>) -> Self {
        Self::new(TypeKind::Record(fields.into_iter().map(|(name, ty)| Field { name, ty }).collect()))
    }

    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::record(items.into_iter().enumerate().map(|(index, ty)| (index.to_string().into(), ty)))
    }

    pub fn union(variants: impl IntoIterator<Item = (Symbol, Vec<Self>)>) -> Self {
        Self::new(TypeKind::Union(variants.into_iter().map(|(name, payload)| Variant { name, payload }).collect()))
    }

    pub fn func(params: impl IntoIterator<Item = Self>, result: Self) -> Self {
        Self::new(TypeKind::Func(params.into_iter().collect(), result))
    }

    pub fn named(name: Symbol) -> Self {
        Self::new(TypeKind::Named(name))
    }

    pub fn kind(self) -> &'static TypeKind {
        self.0
    }

    pub fn is_int(self) -> bool {
        matches!(self.0, TypeKind::Int(_))
    }

    pub fn is_float(self) -> bool {
        matches!(self.0, TypeKind::Float(_) | TypeKind::Half(_))
    }

    /// The width of an integer or float type.
    pub fn bit_width(self) -> Option<u32> {
        match self.0 {
            TypeKind::Int(bits) | TypeKind::Float(bits) => Some(*bits),
            TypeKind::Half(_) => Some(16),
            _ => None,
        }
    }

    /// `number` cut to this type's width. The IR holds every number this way: as its bits, zero-extended.
    pub fn truncate(self, number: u128) -> u128 {
        number & (u128::MAX >> (128 - self.bit_width().unwrap_or(128)))
    }

    /// The bits of a number of this type, read as signed.
    pub fn signed(self, bits: u128) -> i128 {
        let unused = 128 - self.bit_width().unwrap_or(128);
        (bits << unused) as i128 >> unused
    }

    /// The bits of a float of this type, as its value.
    pub fn float(self, bits: u128) -> f64 {
        match self.0 {
            TypeKind::Half(half) => half.widen(bits as u16),
            TypeKind::Float(32) => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits as u64),
        }
    }

    /// The bits of the float of this type that is nearest to `value`.
    pub fn round_to_bits(self, value: f64) -> u128 {
        match self.0 {
            TypeKind::Half(half) => half.narrow(value).into(),
            TypeKind::Float(32) => (value as f32).to_bits().into(),
            _ => value.to_bits().into(),
        }
    }

    pub fn half(self) -> Option<Half> {
        if let TypeKind::Half(half) = self.0 { Some(*half) } else { None }
    }

    /// The element type of a list.
    pub fn item(self) -> Option<Self> {
        match self.0 {
            TypeKind::List(item) => Some(*item),
            _ => None,
        }
    }

    pub fn vector(lane_count: u32, lane: Self) -> Self {
        Self::new(TypeKind::Vector(lane_count, lane))
    }

    /// The type of a vector's lanes, and any other type as it is.
    pub fn lane_type(self) -> Self {
        self.lanes().map_or(self, |(_, lane)| lane)
    }

    /// The length and the number type of a vector.
    pub fn lanes(self) -> Option<(u32, Self)> {
        if let TypeKind::Vector(count, lane) = *self.0 { Some((count, lane)) } else { None }
    }

    /// The types written directly inside this one. A named type has none.
    pub fn children(self) -> Vec<Self> {
        match self.0 {
            TypeKind::List(item) | TypeKind::Box(item) | TypeKind::Context(item) => vec![*item],
            TypeKind::Record(fields) => fields.iter().map(|field| field.ty).collect(),
            TypeKind::Union(variants) => variants.iter().flat_map(|variant| variant.payload.clone()).collect(),
            TypeKind::Func(params, result) => params.iter().chain([result]).copied().collect(),
            TypeKind::Custom(_, parameters) => parameters.iter().filter_map(Parameter::as_type).collect(),
            _ => Vec::new(),
        }
    }

    /// This type with each of its [children](Self::children) replaced.
    pub fn map_children(self, mut map: impl FnMut(Self) -> Self) -> Self {
        match self.0 {
            TypeKind::List(item) => Self::list(map(*item)),
            TypeKind::Box(item) => Self::boxed(map(*item)),
            TypeKind::Context(item) => Self::new(TypeKind::Context(map(*item))),
            TypeKind::Record(fields) => Self::record(fields.iter().map(|field| (field.name, map(field.ty)))),
            TypeKind::Union(variants) => Self::union(
                variants.iter().map(|variant| (variant.name, variant.payload.iter().map(|ty| map(*ty)).collect())),
            ),
            TypeKind::Func(params, result) => {
                let params: Vec<_> = params.iter().map(|ty| map(*ty)).collect();
                Self::func(params, map(*result))
            }
            TypeKind::Custom(def, parameters) => {
                def.instantiate(parameters.iter().map(|it| it.as_type().map_or(*it, |ty| Parameter::Type(map(ty)))))
            }
            _ => self,
        }
    }

    /// The [representation](TypeDef::representation) of a user-defined type that has one, and any other type as it is.
    pub fn get_representation(self) -> Self {
        match self.0 {
            TypeKind::Custom(TypeDef { representation: Some(represent), .. }, parameters) => represent(parameters),
            _ => self,
        }
    }
}

/// Whether `fields` are those of a tuple.
pub(crate) fn is_tuple(fields: &[Field]) -> bool {
    !fields.is_empty() && fields.iter().enumerate().all(|(index, field)| field.name.as_str() == index.to_string())
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
