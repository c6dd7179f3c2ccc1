//! The text of the IR: its readable syntax and MLIR's generic form, each in both directions.

mod generic;
mod interface;
mod lexer;
mod names;
mod parse;
mod parse_generic;
mod parse_op;
mod parse_parameters;
mod parse_pattern;
mod print;
mod syntax;

pub use generic::Generic;
pub use names::{Names, Quoted};
pub use parse::{MAX_NESTING, parse, parse_all};
pub use parse_generic::{GenericBlock, GenericOp, GenericValue, read_generic};
pub use syntax::Syntax;

/// The version of the text format, which every dump records.
pub const VERSION: u32 = 1;

pub fn unsupported_version(loc: crate::Loc, version: &str) -> crate::Diagnostic {
    crate::Diagnostic::error(loc, format!("format version {version} is not supported; this Terrace reads {VERSION}"))
}
