//! How C lays out a value, how each target passes it, and the header that declares a module to C.
//!
//! The conventions are spelled as clang spells them in LLVM IR, because LLVM's back ends finish the job from there.

mod aarch64;
mod catalogue;
mod header;
mod layout;
mod riscv;
mod roc;
mod x86_64;

pub use crate::layout::extent::Discriminant;
pub use catalogue::{Catalogue, Service};
pub use header::header;
pub use layout::{CLayout, CShape, Leaf};
pub use roc::{RocAllocation, RocField, RocForm, RocLayout, RocLayouts};

use crate::{Arch, System, Target};
use terrace_dialects::{CType, Prototype};

/// What one register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Int(u32),
    Float(u32),
    Pointer,
    /// Of 128 bits.
    Vector,
}

/// One argument of an LLVM function, or one field of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    One(Unit),
    Vector(u32, Unit),
    Array(u32, Unit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    SignExtended,
    ZeroExtended,
    /// If it goes on the stack, it starts a new eight bytes.
    StackAligned,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    /// As these pieces of its bytes, each with its offset. A value of no size has none.
    Direct(Vec<(Piece, u32)>, Option<Mark>),
    /// As the address of a copy that the caller makes, or for a result, of the memory for it.
    Indirect,
    /// Copied onto the stack with this alignment.
    OnStack(u32),
}

/// How the arguments and the result of one prototype travel.
#[derive(Debug)]
pub struct Convention {
    pub params: Vec<(CLayout, Passing)>,
    pub result: (CLayout, Passing),
}

/// One target's rules, for values that have a size. They see the result first, and may count the registers used.
trait Rules {
    fn result(&mut self, layout: &CLayout) -> Passing;
    fn argument(&mut self, layout: &CLayout) -> Passing;
}

impl Convention {
    /// There is none for a GPU.
    pub fn new(prototype: &Prototype, target: &Target) -> Option<Self> {
        Self::from_layouts(prototype, target, |ty| CLayout::of(ty, target.arch.pointer_bytes()))
    }

    pub fn from_layouts(
        prototype: &Prototype,
        target: &Target,
        get_layout: impl Fn(&CType) -> CLayout,
    ) -> Option<Self> {
        let mut rules: Box<dyn Rules> = match (target.arch, target.system) {
            (Arch::X86_64, System::Windows) => Box::new(x86_64::Windows),
            (Arch::X86_64, _) => Box::new(x86_64::SystemV::default()),
            (Arch::Aarch64, system) => Box::new(aarch64::Aapcs { is_apple: system == System::Macos }),
            (Arch::Riscv64, _) => Box::new(riscv::Lp64d::default()),
            (Arch::Wasm32, _) => Box::new(Wasm),
            (Arch::Amdgcn | Arch::R600 | Arch::Nvptx64, _) => return None,
        };
        let mut pass = |ty, rule: fn(&mut (dyn Rules + 'static), &CLayout) -> Passing| {
            let layout = get_layout(ty);
            let passing = if layout.size == 0 { Passing::Direct(Vec::new(), None) } else { rule(&mut *rules, &layout) };
            (layout, passing)
        };
        let result = pass(&prototype.result, Rules::result);
        Some(Self { result, params: prototype.params.iter().map(|(_, ty)| pass(ty, Rules::argument)).collect() })
    }
}

impl Passing {
    /// Drops the promise that a small integer is sign- or zero-extended.
    pub fn remove_extension(&mut self) {
        if let Self::Direct(_, mark) = self {
            mark.take_if(|mark| *mark != Mark::StackAligned);
        }
    }

    fn as_single_piece(piece: Piece) -> Self {
        Self::Direct(vec![(piece, 0)], None)
    }

    fn integer(bits: u32) -> Self {
        Self::as_single_piece(Piece::One(Unit::Int(bits)))
    }

    fn as_scalar(leaf: Leaf) -> Self {
        Self::as_single_piece(Piece::One(leaf.unit()))
    }

    /// A number or pointer, widened if it is narrower than an `int`.
    fn promoted(leaf: Leaf) -> Self {
        let mark = match leaf {
            Leaf::Int { bits: ..32, is_signed: true } => Some(Mark::SignExtended),
            Leaf::Int { bits: ..32, .. } | Leaf::Bool => Some(Mark::ZeroExtended),
            _ => None,
        };
        Self::Direct(vec![(Piece::One(leaf.unit()), 0)], mark)
    }
}

/// WebAssembly's basic C ABI: a struct that only wraps a scalar is that scalar, and any other is in memory.
struct Wasm;

impl Rules for Wasm {
    fn result(&mut self, layout: &CLayout) -> Passing {
        match self.argument(layout) {
            Passing::OnStack(_) => Passing::Indirect,
            direct => direct,
        }
    }

    fn argument(&mut self, layout: &CLayout) -> Passing {
        match (&layout.shape, &layout.leaves()[..]) {
            (CShape::Leaf(leaf), _) => Passing::promoted(*leaf),
            (_, [(only, _)]) => Passing::as_scalar(*only),
            _ => Passing::OnStack(layout.alignment),
        }
    }
}
