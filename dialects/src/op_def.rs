//! The declaration of an op. The builder, the printer, the parser, the verifier, the analyses and
//! the passes all read it, and keep no lists of their own.

use crate::interpret::{EvalContext, Outcome, Semantics};
use crate::text::Syntax;
use crate::{
    Arithmetic, Builder, Effects, Locals, Module, Op, Stage, Traits, Type, TypeKind, Value, VerifyContext, VerifyResult,
};
use std::sync::OnceLock;
use terrace_runtime::Trap;

/// What an op does to the references that its function holds on an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ownership {
    /// The operand must be alive while the op runs.
    Read,
    /// The op takes one reference.
    Consume,
    /// The operand must be alive, and the op retains it.
    Retain,
}

/// The types that an operand or result may have. All of an op's `T`s are one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Any type, or those that the op's own check allows.
    Any,
    Is(Type),
    AnyInt,
    AnyFloat,
    Bytes,
    T,
    IntT,
    FloatT,
    NumberT,
    ListOfT,
}

impl Shape {
    pub const BOOL: Self = Self::Is(Type::I1);
    pub const INDEX: Self = Self::Is(Type::I64);
    pub const STR: Self = Self::Is(Type::STR);

    pub const fn read(self) -> Operand {
        Operand { shape: self, ownership: Ownership::Read }
    }

    pub const fn consume(self) -> Operand {
        Operand { shape: self, ownership: Ownership::Consume }
    }

    pub const fn retain(self) -> Operand {
        Operand { shape: self, ownership: Ownership::Retain }
    }

    /// Whether `ty` has this shape. The first `T` met fixes `t`.
    pub(crate) fn admits(self, ty: Type, t: &mut Option<Type>) -> bool {
        let mut is_t = |ty| *t.get_or_insert(ty) == ty;
        match self {
            Self::Any => true,
            Self::Is(expected) => ty == expected,
            Self::AnyInt => ty.is_int(),
            Self::AnyFloat => ty.is_float(),
            Self::Bytes => ty.item() == Some(Type::I8),
            Self::T => is_t(ty),
            Self::IntT => ty.is_int() && is_t(ty),
            Self::FloatT => ty.is_float() && is_t(ty),
            Self::NumberT => ty.bit_width().is_some() && is_t(ty),
            Self::ListOfT => ty.item().is_some_and(is_t),
        }
    }

    /// The one type with this shape, given `T`.
    pub(crate) fn resolve(self, t: Option<Type>) -> Option<Type> {
        match self {
            Self::Any | Self::AnyInt | Self::AnyFloat => None,
            Self::Is(ty) => Some(ty),
            Self::Bytes => Some(Type::list(Type::I8)),
            Self::T | Self::IntT | Self::FloatT | Self::NumberT => t,
            Self::ListOfT => t.map(|item| Type::new(TypeKind::List(item))),
        }
    }

    pub(crate) fn describe(self, t: Option<Type>) -> String {
        match (self.resolve(t), self) {
            (Some(ty), _) => ty.to_string(),
            (_, Self::AnyInt | Self::IntT) => "an integer".into(),
            (_, Self::AnyFloat | Self::FloatT) => "a float".into(),
            (_, Self::NumberT) => "a number".into(),
            (_, Self::ListOfT) => "a list".into(),
            _ => "any type".into(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub shape: Shape,
    pub ownership: Ownership,
}

/// Where control goes. The flow graph is built from this alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// On to the next op.
    Next,
    /// Into one of the regions, chosen by the first operand.
    Branch,
    /// Into the region, which a `Break` to the op's label may leave.
    Block,
    /// Into the region with the operands as its parameters, until a `Break`.
    Loop,
    /// Through the region any number of times. Only a `Yield` may leave it.
    Iterate,
    /// On to the next op. The region is the body of a function value, and runs when that is applied.
    Lambda,
    /// On to the next op or, if the operand is false, to the later arms of the enclosing match.
    Guard,
    /// Out of the enclosing op, with its results.
    Yield,
    /// Out of the labelled op, with its results.
    Break,
    /// Back to the start of the labelled loop.
    Continue,
    /// Out of the function or lambda.
    Return,
    /// Nowhere: the program has crashed, or cannot get here.
    NoReturn,
}

impl Control {
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Yield | Self::Break | Self::Continue | Self::Return | Self::NoReturn)
    }
}

/// What passes may assume about an op's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Other,
    /// The result is the op's variant, or a record, made of the operands.
    Construct,
    /// The results are [projections](crate::Op::projections) of the first operand, and are borrowed from it.
    Project,
    /// The op releases its first operand, and retains each of the others, which are fields of it.
    Destructure,
    /// The result is an element of the first operand, and is borrowed from it.
    Element,
    /// The result is the named global, borrowed for as long as the program runs.
    Global,
    /// The op calls the named function with its operands.
    Call,
    /// The result is the named function with its first parameters fixed to the operands.
    Closure,
}

impl Role {
    /// Whether the results come without references of their own. All other results are owned.
    pub fn returns_borrowed(self) -> bool {
        matches!(self, Self::Project | Self::Element | Self::Global)
    }
}

pub struct OpDef {
    pub name: &'static str,
    pub summary: &'static str,
    /// The text after the name. It also declares the attributes and regions: see [`Syntax`].
    pub syntax: &'static str,
    /// If the syntax has a `%rest...`, the last of these stands for any number of operands.
    pub operands: &'static [Operand],
    /// `None` allows any number of results.
    pub results: Option<&'static [Shape]>,
    pub keywords: &'static [&'static str],
    /// What any use of the op may do.
    pub effects: Effects,
    /// What one use of the op may do, where its types or attributes say more than [`effects`](Self::effects) can.
    pub refine_effects: Option<fn(&Module, &Locals, &Op) -> Effects>,
    pub traits: Traits,
    /// For an op that is partial or may return poison: whether it is defined for every first operand of this type,
    /// given that the second has these bits.
    pub is_total_for: fn(Type, u128) -> bool,
    pub arithmetic: Option<Arithmetic>,
    /// For an op that is associative and commutative: its identity element in a type.
    pub identity: Option<fn(Type) -> u128>,
    /// The only crash that the op can cause, if it has just one.
    pub trap: Option<Trap>,
    /// Builds a condition that is true wherever the op would crash. It may be true elsewhere too.
    pub trap_condition: Option<fn(&mut Builder, &Op) -> Value>,
    /// The op that does the same without the check, for where that is known to pass.
    pub unchecked_form: Option<&'static OpDef>,
    pub control: Control,
    pub role: Role,
    /// The first and last stage in which the op may appear.
    pub stages: (Stage, Stage),
    /// The `flow` op that replaces this one, unchanged, when the module leaves `hl`.
    pub becomes: Option<&'static OpDef>,
    /// Checks what the shapes cannot say. It runs after they have been checked.
    pub check: fn(&VerifyContext) -> VerifyResult,
    /// What the interpreter does for it.
    pub semantics: Semantics,
    pieces: OnceLock<Syntax>,
}

macro_rules! setters {
    ($($name:ident($($param:ident: $ty:ty),*) => $field:ident = $value:expr;)*) => {$(
        pub const fn $name(mut self, $($param: $ty),*) -> Self {
            self.$field = $value;
            self
        }
    )*};
}

impl OpDef {
    /// An op with no operands or results and unknown effects, allowed in every stage.
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self {
            name,
            summary,
            syntax: "",
            operands: &[],
            results: Some(&[]),
            keywords: &[],
            effects: Effects::UNKNOWN,
            refine_effects: None,
            traits: Traits::empty(),
            is_total_for: |_, _| false,
            arithmetic: None,
            identity: None,
            trap: None,
            trap_condition: None,
            unchecked_form: None,
            control: Control::Next,
            role: Role::Other,
            stages: (Stage::Hl, Stage::Rc),
            becomes: None,
            check: |_| Ok(()),
            semantics: Semantics::Implied,
            pieces: OnceLock::new(),
        }
    }

    setters! {
        syntax(syntax: &'static str) => syntax = syntax;
        operands(operands: &'static [Operand]) => operands = operands;
        results(results: &'static [Shape]) => results = Some(results);
        any_results() => results = None;
        keywords(keywords: &'static [&'static str]) => keywords = keywords;
        effects(effects: Effects) => effects = effects;
        pure() => effects = Effects::ALLOCATES;
        may_crash() => effects = Effects::ALLOCATES.union(Effects::MAY_TRAP);
        refine_effects(refine: fn(&Module, &Locals, &Op) -> Effects) => refine_effects = Some(refine);
        total_for(is_total: fn(Type, u128) -> bool) => is_total_for = is_total;
        arithmetic(operation: Arithmetic) => arithmetic = Some(operation);
        associative(identity: fn(Type) -> u128) => identity = Some(identity);
        trap(trap: Trap) => trap = Some(trap);
        traps_if(build: fn(&mut Builder, &Op) -> Value) => trap_condition = Some(build);
        unchecked_form(def: &'static OpDef) => unchecked_form = Some(def);
        control(control: Control) => control = control;
        role(role: Role) => role = role;
        stages(first: Stage, last: Stage) => stages = (first, last);
        becomes(lower: &'static OpDef) => becomes = Some(lower);
        check(check: fn(&VerifyContext) -> VerifyResult) => check = check;
        semantics(semantics: Semantics) => semantics = semantics;
        computes(compute: fn(&mut EvalContext) -> Outcome) => semantics = Semantics::Compute(compute);
    }

    /// Adds to the op's traits.
    pub const fn traits(mut self, traits: Traits) -> Self {
        self.traits = self.traits.union(traits);
        self
    }

    /// Declares that the op has a precondition, and so must not run above the test that ensures it.
    pub const fn partial(self) -> Self {
        self.traits(Traits::PARTIAL)
    }

    /// For an addition, subtraction or multiplication: the op that does the same, but wraps.
    pub fn wrapping_form(&self) -> Option<&'static Self> {
        match self.arithmetic? {
            Arithmetic::Add => Some(&crate::ops::arith::ADDI),
            Arithmetic::Sub => Some(&crate::ops::arith::SUBI),
            Arithmetic::Mul => Some(&crate::ops::arith::MULI),
            Arithmetic::Div | Arithmetic::Rem => None,
        }
    }

    /// The part of the name before the dot.
    pub fn dialect(&self) -> &'static str {
        self.name.split('.').next().unwrap_or_default()
    }

    /// The declaration of the operand at `index`.
    pub fn operand(&self, index: usize) -> Operand {
        self.operands[index.min(self.operands.len() - 1)]
    }

    /// The result types, if these operand types fix them.
    pub fn infer(&self, operands: &[Type]) -> Option<Vec<Type>> {
        let lanes = |ty: &Type| ty.lanes().filter(|_| self.traits.contains(Traits::ELEMENTWISE));
        if let Some((lane_count, _)) = operands.first().and_then(lanes) {
            let lane_types: Vec<_> = operands.iter().map(|ty| lanes(ty).map_or(*ty, |(_, lane)| lane)).collect();
            return Some(self.infer(&lane_types)?.into_iter().map(|lane| Type::vector(lane_count, lane)).collect());
        }
        let mut t = None;
        for (index, &ty) in operands.iter().enumerate() {
            self.operand(index).shape.admits(ty, &mut t);
        }
        self.results?.iter().map(|shape| shape.resolve(t)).collect()
    }

    pub(crate) fn pieces(&self) -> &Syntax {
        self.pieces.get_or_init(|| Syntax::new(self.syntax))
    }
}

impl PartialEq for OpDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl std::hash::Hash for OpDef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

impl std::fmt::Debug for OpDef {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name)
    }
}
