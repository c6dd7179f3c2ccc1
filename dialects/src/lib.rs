//! Terrace's IR, its text, its verifier and its dialects.
//!
//! The stages `hl`, `flow` and `rc` share one IR with MLIR's model. A [`Module`] holds [`Func`]s; a
//! function's body is a [`Block`] of [`Op`]s, and an op may hold further blocks as its regions.
//! What an op is, from its syntax to its effect on ownership, is declared once in an [`OpDef`].

pub mod annotations;
mod builder;
mod diagnostic;
mod effects;
mod half;
mod host;
mod interface;
mod intern;
pub mod interpret;
mod ir;
mod module;
mod op_def;
pub mod ops;
mod parametric;
mod pattern;
mod query;
mod registry;
mod source;
pub mod text;
mod types;
mod verify;

pub use builder::Builder;
pub use diagnostic::{Diagnostic, Severity, closest};
pub use effects::{Arithmetic, Effects, Traits};
pub use half::Half;
pub use host::{DeclaredField, HostInterface, Representation};
pub use interface::{CType, Interface, Prototype, c_identifier};
pub use intern::Symbol;
pub use ir::{Attr, Block, Func, Label, Locals, Op, OpId, Value, Values};
pub use module::{Module, Stage};
pub use op_def::{Control, OpDef, Operand, Ownership, Role, Shape};
pub use parametric::{AttributeDef, AttributeTarget, Dictionary, Parameter, TypeDef};
pub use pattern::Pattern;
pub use registry::Registry;
pub use source::{CallSite, FileId, Loc, Position, Sources};
pub use types::{Field, Space, Type, TypeKind, Variant};
pub use verify::{VerifyContext, VerifyResult, verify, verify_all};
