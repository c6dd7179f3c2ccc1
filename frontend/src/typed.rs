//! Checked code: names are resolved, sugar is gone, and every node has a type that may be generic.

use crate::check::{DefId, LocalId, TypeId};
use crate::number::Numeral;
use terrace_dialects::{Loc, Symbol};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: TypeId,
    pub loc: Loc,
}

/// A literal, which its type may convert with `from_numeral` or `from_quote`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Number(Numeral),
    Text(Box<str>),
    /// The texts around a string's interpolations, which `from_interpolation` converts to a function.
    Segments(Box<[Box<str>]>),
}

impl Literal {
    /// The segments of a string that starts with `first` and goes on with each part and the text after it.
    pub fn collect_segments(first: &str, parts: &[(Expr, Box<str>)]) -> Self {
        Self::Segments([first.into()].into_iter().chain(parts.iter().map(|(_, after)| after.clone())).collect())
    }
}

/// The vars that a construct assigns and that outlive it.
pub type Assigned = Box<[LocalId]>;

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Interpolation(Box<str>, Vec<(Expr, Box<str>)>),
    /// An imported file, as a `Str` or a `List(U8)`.
    Bytes(Box<[u8]>),
    Local(LocalId),
    Def(DefId),
    /// The item of this name in whichever type the first turns out to be.
    Method(TypeId, Symbol),
    Call(Box<Expr>, Vec<Expr>),
    Lambda(Vec<Pattern>, Box<Expr>),
    Tag(Symbol, Vec<Expr>),
    List(Vec<Expr>),
    /// A record or tuple, or an update of the first. The fields are in the order of evaluation.
    Record(Option<Box<Expr>>, Vec<(Symbol, Expr)>),
    /// As a field's value: the field is optional, and absent.
    Unset,
    /// A field or element. An optional field returns a `Try`.
    Field(Box<Expr>, Symbol),
    /// The nominal value with this backing value.
    Wrap(Box<Expr>),
    Block(Vec<Statement>, Box<Expr>),
    If(Box<[Expr; 3]>, Assigned),
    Match(Box<Expr>, Vec<Arm>, Assigned),
    For(Box<ForLoop>, Assigned),
    While(Box<[Expr; 2]>, Assigned),
    Return(Box<Expr>),
    Break,
    Continue,
    Crash(Box<Expr>),
    /// Prints a string as `dbg` does.
    Dbg(Box<Expr>),
    Inspect(Box<Expr>),
    Expect(Box<Expr>),
    Not(Box<Expr>),
    /// Stands for code whose error has been reported.
    Error,
}

/// Binds the names of a pattern, and assigns its vars.
#[derive(Clone, Debug)]
pub struct Statement(pub Pattern, pub Expr);

#[derive(Clone, Debug)]
pub struct ForLoop {
    pub pattern: Pattern,
    pub item: TypeId,
    pub source: Expr,
    pub body: Expr,
    pub protocol: &'static IterationProtocol,
}

/// The library type that a loop iterates with, the method that converts to it, and the method that advances it.
#[derive(Debug)]
pub struct IterationProtocol {
    pub type_name: &'static str,
    pub start: &'static str,
    pub next: &'static str,
}

impl IterationProtocol {
    /// `for`
    pub const PURE: Self = Self { type_name: "Iter", start: "iter", next: "next" };
    /// `for!`
    pub const EFFECTFUL: Self = Self { type_name: "Stream", start: "stream", next: "next!" };
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    Bind(LocalId, Box<Pattern>),
    Literal(Literal, Loc),
    /// A string's first text, then each capture with the text after it.
    Captures(Box<str>, Vec<(Pattern, Box<str>)>),
    Tag(Symbol, Vec<Pattern>),
    /// Fields or elements, and the local that gets a record of the others.
    Record(Vec<(Symbol, Pattern)>, Option<LocalId>),
    /// The first items and, if there may be more, those between and the last.
    List(Vec<Pattern>, Option<(Box<Pattern>, Vec<Pattern>)>),
    Unwrap(Box<Pattern>),
    Or(Vec<Pattern>),
}

impl Pattern {
    pub fn bind(local: LocalId) -> Self {
        Self::Bind(local, Box::new(Self::Any))
    }

    /// Whether it matches every value, whatever the type.
    pub fn is_irrefutable(&self) -> bool {
        match self {
            Self::Any => true,
            Self::Bind(_, inner) | Self::Unwrap(inner) => inner.is_irrefutable(),
            Self::Record(fields, _) => fields.iter().all(|(_, field)| field.is_irrefutable()),
            _ => false,
        }
    }

    /// Adds the locals that this pattern binds.
    pub fn collect_locals(&self, locals: &mut Vec<LocalId>) {
        let mut all = |patterns: &mut dyn Iterator<Item = &Self>| patterns.for_each(|p| p.collect_locals(locals));
        match self {
            Self::Any | Self::Literal(..) => {}
            Self::Bind(local, inner) => {
                locals.push(*local);
                inner.collect_locals(locals);
            }
            Self::Captures(_, parts) => all(&mut parts.iter().map(|(part, _)| part)),
            Self::Tag(_, payload) => all(&mut payload.iter()),
            Self::Record(fields, rest) => {
                all(&mut fields.iter().map(|(_, field)| field));
                locals.extend(rest);
            }
            Self::List(first, rest) => {
                all(&mut first.iter().chain(rest.iter().flat_map(|(between, last)| last.iter().chain([&**between]))))
            }
            Self::Unwrap(inner) => inner.collect_locals(locals),
            Self::Or(alternatives) => all(&mut alternatives.iter().take(1)),
        }
    }
}

/// The name of a tuple's element, as a field.
pub fn element_name(index: usize) -> Symbol {
    index.to_string().into()
}
