//! Tells apart the things that can be typed at a prompt.

use crate::syntax;
use crate::syntax::ast::{Import, Statement};
use terrace_dialects::{Sources, Symbol};

#[derive(Debug, PartialEq, Eq)]
pub enum Input {
    /// More lines must follow.
    Incomplete,
    /// Definitions, types and imports, with the names that they bind.
    Definitions(Vec<Symbol>),
    /// Statements that may end in an expression, and so make a block.
    Statements,
    /// An expression, or text that does not parse.
    Expression,
}

impl Input {
    pub fn of(text: &str) -> Self {
        let mut sources = Sources::default();
        let file = sources.add("", text.to_owned());
        if syntax::parse_expression(&sources, file).is_ok() {
            return Self::Expression;
        }
        let tree = match syntax::parse_file(&sources, file) {
            Ok(tree) => tree,
            Err(errors) if errors.last().is_some_and(syntax::is_unfinished) => return Self::Incomplete,
            Err(_) => return Self::Expression,
        };
        let mut names = Vec::new();
        for import in &tree.imports {
            match import {
                Import::File { name, .. } => names.push(*name),
                Import::Module(import) => {
                    names.extend(import.exposing.iter().map(|(_, name)| *name).chain([import.name]))
                }
            }
        }
        for statement in &tree.statements {
            match statement {
                Statement::Declare { .. } => return Self::Incomplete,
                Statement::Define { pattern, .. } => pattern.collect_names(&mut names),
                Statement::Type(declaration) => names.push(declaration.name),
                Statement::Constraints(alias) => names.push(alias.name),
                Statement::Expect { .. } | Statement::Expr(_) => return Self::Statements,
            }
        }
        Self::Definitions(names.into_iter().map(|name| name.text).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn detects_incomplete_input() {
        for text in ["f = |x| {", "1 +", "x : U8", "if a b else"] {
            assert_eq!(Input::of(text), Input::Incomplete, "{text}");
        }
    }

    #[test]
    fn collects_defined_names() {
        assert_eq!(Input::of("(a, b) = (1, 2)\nT := U8"), Input::Definitions(vec!["a".into(), "b".into(), "T".into()]));
        assert_eq!(Input::of("a = 1\na + 1"), Input::Statements);
        assert_eq!(Input::of("a == 1"), Input::Expression);
    }
}
