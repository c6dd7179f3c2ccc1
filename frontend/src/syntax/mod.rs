//! Roc's grammar: text to tokens to a syntax tree.

pub mod ast;
mod expression;
mod header;
mod lexer;
mod parser;
mod pattern;
mod recovery;
mod statement;
mod targets;
mod types;

use ast::{Expr, File, Statement};
use parser::Parser;
pub use parser::{MAX_CHAIN, MAX_NESTING};
use terrace_dialects::{Diagnostic, FileId, Loc, Sources};

type Parsed<T> = Result<T, Diagnostic>;

/// A file's tree, or else its syntax errors in order, of which there is at least one.
pub fn parse_file(sources: &Sources, file: FileId) -> Result<File, Vec<Diagnostic>> {
    parse_part(sources, file, 0..sources.text(file).len())
}

/// Parses these bytes of a file as if they were all of it.
pub fn parse_part(sources: &Sources, file: FileId, bytes: std::ops::Range<usize>) -> Result<File, Vec<Diagnostic>> {
    let text = &sources.text(file)[..bytes.end];
    Parser::new(file, text, bytes.start)
        .map_err(|error| recovery::collect_errors_after_lexer_error(file, text, bytes.start, &error))?
        .parse_file()
}

const END_OF_FILE: &str = "the end of the file";
const NEVER_CLOSED: &str = "is never closed";
const CLOSES_NOTHING: &str = "closes nothing";

/// Whether further text could have prevented a syntax error.
pub fn is_unfinished(error: &Diagnostic) -> bool {
    error.message.ends_with(END_OF_FILE) || error.message.ends_with(NEVER_CLOSED)
}

/// Parses statements that the compiler has written. Every node gets the source location `loc`.
pub fn parse_generated(text: &str, loc: Loc) -> Parsed<Vec<Statement>> {
    let mut parser = Parser::new(loc.file, text, 0)?;
    parser.relocate(loc);
    parser.parse_statements(lexer::Token::End)
}

/// Parses a file that holds one expression.
pub fn parse_expression(sources: &Sources, file: FileId) -> Parsed<Expr> {
    let mut parser = Parser::new(file, sources.text(file), 0)?;
    let expr = parser.parse_expr()?;
    parser.expect(lexer::Token::End)?;
    parser.errors.into_iter().next().map_or(Ok(expr), Err)
}
