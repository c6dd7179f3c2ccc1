//! Types and annotations.

use super::Parsed;
use super::ast::{Annotation, Clause, Extension, FieldType, Name, Type, TypeKind};
use super::lexer::Token;
use super::parser::Parser;
use terrace_dialects::Loc;

impl Parser<'_> {
    pub fn parse_annotation(&mut self) -> Parsed<Annotation> {
        Ok(Annotation { ty: self.parse_type()?, clauses: self.parse_clauses()? })
    }

    /// `where [...]`, if it is there.
    pub fn parse_clauses(&mut self) -> Parsed<Vec<Clause>> {
        if !self.eat_word("where") {
            return Ok(Vec::new());
        }
        self.expect_mark("[")?;
        self.parse_list("]", |parser| {
            let variable = parser.parse_lower("a type variable")?;
            match parser.peek(0) {
                Token::DotUpper(_) => Ok(Clause::Named {
                    variable,
                    path: parser.parse_suffix()?,
                    arguments: parser.parse_type_arguments()?,
                }),
                Token::DotLower(_) => {
                    let method = parser.parse_name()?;
                    parser.expect_mark(":")?;
                    Ok(Clause::Method { variable, method, ty: parser.parse_type()? })
                }
                _ => parser.report_unexpected("a method, as in `a.to_str : a -> Str`"),
            }
        })
    }

    /// A type in a position where commas can separate a function's parameters.
    pub fn parse_type(&mut self) -> Parsed<Type> {
        let start = self.loc();
        if self.sees_no_parameters() {
            return self.parse_type_argument();
        }
        let mut types = vec![self.parse_type_atom()?];
        while self.sees(",") && !self.comma_ends_type() {
            self.at += 1;
            types.push(self.parse_type_atom()?);
        }
        if types.len() > 1 || self.sees_arrow() { self.parse_function_type(start, types) } else { Ok(types.remove(0)) }
    }

    /// Whether the next comma leads to another field or clause, or to the end of a list of them.
    fn comma_ends_type(&self) -> bool {
        matches!(
            (self.peek(1), self.peek(2)),
            (Token::Mark("}" | "]" | ".."), _)
                | (
                    Token::Lower(_) | Token::Mark("_"),
                    Token::Mark(":" | "?") | Token::DotLower(_) | Token::DotUpper(_)
                )
        )
    }

    fn sees_arrow(&self) -> bool {
        self.sees("->") || self.sees("=>")
    }

    fn sees_no_parameters(&self) -> bool {
        self.sees("(") && self.is_at(self.at + 1, ")")
    }

    /// A type in a position where a comma ends it.
    fn parse_type_argument(&mut self) -> Parsed<Type> {
        let start = self.loc();
        if self.sees_no_parameters() {
            self.at += 2;
            return self.parse_function_type(start, Vec::new());
        }
        let ty = self.parse_type_atom()?;
        if self.sees_arrow() { self.parse_function_type(start, vec![ty]) } else { Ok(ty) }
    }

    fn parse_function_type(&mut self, start: Loc, parameters: Vec<Type>) -> Parsed<Type> {
        let effectful = self.eat("=>");
        if !effectful {
            self.expect_mark("->")?;
        }
        let result = Box::new(self.parse_nested(Self::parse_type_argument)?);
        Ok(Type { kind: TypeKind::Function { parameters, result, effectful }, loc: self.span_from(start) })
    }

    fn parse_type_atom(&mut self) -> Parsed<Type> {
        let start = self.loc();
        Ok(Type { kind: self.parse_nested(Self::parse_type_kind)?, loc: self.span_from(start) })
    }

    fn parse_type_arguments(&mut self) -> Parsed<Vec<Type>> {
        if self.eat_call() { self.parse_list(")", Self::parse_type_argument) } else { Ok(Vec::new()) }
    }

    fn parse_type_kind(&mut self) -> Parsed<TypeKind> {
        Ok(match self.peek(0) {
            Token::Lower(_) => TypeKind::Variable(self.parse_name()?.text),
            Token::Upper(_) => TypeKind::Named(self.parse_path()?.into(), self.parse_type_arguments()?),
            Token::Mark("_") => self.expect_mark("_").map(|()| TypeKind::Inferred)?,
            Token::Mark("(") => self.parse_type_group()?,
            Token::Mark("{") => {
                let (fields, extension) = self.parse_row("}", Self::parse_field_type)?;
                TypeKind::Record(fields, extension)
            }
            Token::Mark("[") => {
                let (tags, extension) =
                    self.parse_row("]", |parser| Ok((parser.parse_upper("a tag")?, parser.parse_type_arguments()?)))?;
                TypeKind::Union(tags, extension)
            }
            _ => return self.report_unexpected("a type"),
        })
    }

    /// `(a)`, `(a, b)` or `(a, b -> c)`.
    fn parse_type_group(&mut self) -> Parsed<TypeKind> {
        let start = self.loc();
        self.expect_mark("(")?;
        let mut types = Vec::new();
        loop {
            let ty = if self.sees_no_parameters() { self.parse_type_argument()? } else { self.parse_type_atom()? };
            types.push(ty);
            if self.sees_arrow() {
                types = vec![self.parse_function_type(start, types)?];
            }
            if !self.eat(",") || self.sees(")") {
                break;
            }
        }
        self.expect_mark(")")?;
        Ok(if types.len() == 1 { types.remove(0).kind } else { TypeKind::Tuple(types) })
    }

    fn parse_row<T>(
        &mut self,
        close: &'static str,
        entry: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Vec<T>, Extension)> {
        self.at += 1;
        let (mut entries, mut extension) = (Vec::new(), Extension::Closed);
        self.parse_list(close, |parser| {
            if !matches!(extension, Extension::Closed) {
                return parser.report_unexpected(&format!("`{close}` after `..`"));
            }
            if !parser.eat("..") {
                entries.push(entry(parser)?);
            } else if parser.sees(close) || parser.sees(",") {
                extension = Extension::Open;
            } else {
                extension = Extension::Named(Box::new(parser.parse_type_atom()?));
            }
            Ok(())
        })?;
        Ok((entries, extension))
    }

    fn parse_field_type(&mut self) -> Parsed<FieldType> {
        let loc = self.loc();
        let name = if self.eat("_") { Name { text: "_".into(), loc } } else { self.parse_lower("a field's name")? };
        let optional = self.eat("?");
        self.expect_mark(":")?;
        let ty = self.parse_type()?;
        let default = (!optional && self.eat("??")).then(|| self.parse_expr()).transpose()?;
        Ok(FieldType { name, ty, optional, default })
    }
}
