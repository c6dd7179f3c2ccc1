//! Where C puts the fields of a value. The structs here are those that the header declares.

use super::Unit;
use terrace_dialects::CType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaf {
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    Float(u32),
    Pointer,
    /// Of 128 bits.
    Vector,
}

#[derive(Clone, Debug)]
pub struct CLayout {
    pub size: u32,
    pub alignment: u32,
    pub shape: CShape,
}

#[derive(Clone, Debug)]
pub enum CShape {
    Leaf(Leaf),
    /// Each field with its offset. Those of no size are listed too.
    Struct(Vec<(CLayout, u32)>),
    Union(Vec<CLayout>),
}

impl Leaf {
    pub fn unit(self) -> Unit {
        match self {
            Self::Bool => Unit::Int(1),
            Self::Int { bits, .. } => Unit::Int(bits),
            Self::Float(bits) => Unit::Float(bits),
            Self::Pointer => Unit::Pointer,
            Self::Vector => Unit::Vector,
        }
    }

    pub(super) fn bytes(self, pointer_bytes: u32) -> u32 {
        match self.unit() {
            Unit::Int(bits) | Unit::Float(bits) => bits.div_ceil(8),
            Unit::Pointer => pointer_bytes,
            Unit::Vector => 16,
        }
    }
}

impl CLayout {
    /// The width of the tag of a union with this many variants.
    pub fn tag_bits(variants: usize) -> u32 {
        if variants <= 1 << 8 { 8 } else { 32 }
    }

    pub(super) fn of_leaf(leaf: Leaf, pointer_bytes: u32) -> Self {
        let size = leaf.bytes(pointer_bytes);
        Self { size, alignment: size, shape: CShape::Leaf(leaf) }
    }

    /// A union is its tag alone if no variant holds anything, and otherwise a struct of the tag and a C union.
    pub fn of(ty: &CType, pointer_bytes: u32) -> Self {
        let leaf = |leaf| Self::of_leaf(leaf, pointer_bytes);
        let unsigned = |bits| leaf(Leaf::Int { bits, is_signed: false });
        let of = |ty| Self::of(ty, pointer_bytes);
        match ty {
            CType::Bool => leaf(Leaf::Bool),
            &CType::Int { bits, is_signed } => leaf(Leaf::Int { bits, is_signed }),
            CType::Float(bits) => leaf(Leaf::Float(*bits)),
            CType::Pointer(_) => leaf(Leaf::Pointer),
            CType::Dec => Self::from_fields([leaf(Leaf::Int { bits: 128, is_signed: true })]),
            CType::Str | CType::List(_) => Self::from_fields([leaf(Leaf::Pointer), leaf(Leaf::Pointer), unsigned(64)]),
            CType::Handle(_) => Self::from_fields([leaf(Leaf::Pointer)]),
            CType::Record(fields) => Self::from_fields(fields.iter().map(|(_, ty)| of(ty))),
            CType::Named(_, definition) => of(definition),
            CType::Roc { .. } => unreachable!("`RocLayouts` lays out the types of a platform"),
            CType::Union(variants) if variants.is_empty() => Self::from_fields([]),
            CType::Union(variants) => {
                let tag = unsigned(Self::tag_bits(variants.len()));
                let members: Vec<_> = variants.iter().map(|(_, it)| Self::from_fields(it.iter().map(of))).collect();
                let alignment = members.iter().map(|member| member.alignment).max().unwrap_or(1);
                match members.iter().map(|member| member.size).max().unwrap_or(0).next_multiple_of(alignment) {
                    0 => tag,
                    size => Self::from_fields([tag, Self { size, alignment, shape: CShape::Union(members) }]),
                }
            }
        }
    }

    fn from_fields(fields: impl IntoIterator<Item = Self>) -> Self {
        let (mut end, mut alignment) = (0u32, 1);
        let assign_offset = |field: Self| {
            let offset = end.next_multiple_of(field.alignment);
            (end, alignment) = (offset + field.size, field.alignment.max(alignment));
            (field, offset)
        };
        let shape = CShape::Struct(fields.into_iter().map(assign_offset).collect());
        Self { size: end.next_multiple_of(alignment), alignment, shape }
    }

    /// The fields of a struct, with their offsets.
    pub fn fields(&self) -> &[(Self, u32)] {
        if let CShape::Struct(fields) = &self.shape { fields } else { &[] }
    }

    /// Every number and pointer with its offset, in all members of unions.
    pub(super) fn leaves(&self) -> Vec<(Leaf, u32)> {
        self.leaves_in(|members| members)
    }

    /// The same, in only those members of each union that `choose` gives.
    pub(super) fn leaves_in(&self, choose: fn(&[Self]) -> &[Self]) -> Vec<(Leaf, u32)> {
        let moved = |part: &Self, by| part.leaves_in(choose).into_iter().map(move |(leaf, at)| (leaf, at + by));
        match &self.shape {
            CShape::Leaf(leaf) => vec![(*leaf, 0)],
            CShape::Struct(fields) => fields.iter().flat_map(|(field, offset)| moved(field, *offset)).collect(),
            CShape::Union(members) => choose(members).iter().flat_map(|member| moved(member, 0)).collect(),
        }
    }

    pub(super) fn has_union(&self) -> bool {
        matches!(self.shape, CShape::Union(_)) || self.fields().iter().any(|(field, _)| field.has_union())
    }
}
