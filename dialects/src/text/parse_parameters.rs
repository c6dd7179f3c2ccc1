//! Reads user-defined types and attribute dictionaries, following each declaration's syntax.

use super::lexer::{Kind, Token};
use super::parse::{Parsed, Parser};
use crate::parametric::split_syntax;
use crate::{AttributeDef, Diagnostic, Dictionary, Loc, Parameter, Type};

impl Parser<'_> {
    /// A type that starts with `!`: a user-defined one, or a built-in one as the generic form spells it.
    pub fn parse_qualified_type(&mut self) -> Parsed<Type> {
        let token = self.peek();
        let built_in = ["!hl.", "!rc."].into_iter().find_map(|dialect| token.text.strip_prefix(dialect));
        match built_in {
            Some("record" | "union" | "func" | "named") => {
                self.advance();
                self.expect("<")?;
                let ty = self.nested(Self::ty)?;
                self.expect(">").map(|()| ty)
            }
            Some(name) => {
                self.skip_prefix(token.text.len() - name.len());
                self.ty()
            }
            None => self.parse_custom_type(),
        }
    }

    fn parse_custom_type(&mut self) -> Parsed<Type> {
        let (token, types) = (self.advance(), &self.registry.types);
        let def = token.text.strip_prefix('!').and_then(|name| types.get(name)).ok_or_else(|| {
            let error = Diagnostic::error(token.loc, format!("there is no type `{}`", token.text));
            error.with_suggestion(&token.text[1..], types.keys().copied())
        })?;
        let mut parameters = Vec::new();
        if !def.syntax.is_empty() {
            self.expect("<")?;
            parameters = self.parse_parameters(def.syntax)?;
            self.expect(">")?;
        }
        let loc = token.loc.to(self.tokens[self.at - 1].loc);
        def.verify(&parameters).map_err(|why| Diagnostic::error(loc, format!("`{}`: {why}", token.text)))?;
        Ok(def.instantiate(parameters))
    }

    /// `attributes {KEY = VALUE, ...}`, or nothing.
    pub fn parse_dictionary(&mut self) -> Parsed<Dictionary> {
        let mut dictionary = Dictionary::default();
        if !self.eat("attributes") {
            return Ok(dictionary);
        }
        self.list("{", "}", |parser| {
            let key = parser.take(&[Kind::Word], "the name of an attribute")?;
            let def = parser.find_attribute(key.text, key.loc)?;
            if dictionary.contains(def) {
                return Err(Diagnostic::error(key.loc, format!("the attribute `{}` appears twice", def.name)));
            }
            if !def.syntax.is_empty() {
                parser.expect("=")?;
            }
            dictionary.insert(def, parser.parse_parameters(def.syntax)?);
            Ok(())
        })?;
        Ok(dictionary)
    }

    pub fn find_attribute(&self, name: &str, loc: Loc) -> Parsed<&'static AttributeDef> {
        let attributes = &self.registry.attributes;
        attributes.get(name).copied().ok_or_else(|| {
            Diagnostic::error(loc, format!("there is no attribute `{name}`"))
                .with_suggestion(name, attributes.keys().copied())
        })
    }

    pub fn parse_parameters(&mut self, syntax: &'static str) -> Parsed<Vec<Parameter>> {
        let mut parameters = Vec::new();
        for piece in split_syntax(syntax) {
            match piece {
                " " => {}
                "{int}" => parameters.push(Parameter::Int(self.parse_leading_integer()?)),
                "{str}" => parameters.push(Parameter::Str(self.take(&[Kind::Str], "a string")?.content()?.into())),
                "{type}" => parameters.push(Parameter::Type(self.nested(Self::ty)?)),
                _ if self.peek().text.starts_with(piece) => self.skip_prefix(piece.len()),
                _ => return Err(self.unexpected(&format!("`{piece}`")).with_help(format!("the syntax is `{syntax}`"))),
            }
        }
        Ok(parameters)
    }

    fn parse_leading_integer(&mut self) -> Parsed<i64> {
        let text = self.peek().text;
        let length = text.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(text.len());
        let number = text[..length].parse().map_err(|_| self.unexpected("an integer of at most 64 bits"))?;
        self.skip_prefix(length);
        Ok(number)
    }

    /// Consumes the first `length` bytes of a token, since a shape such as `2x3xf64` is one token.
    fn skip_prefix(&mut self, length: usize) {
        let Token { text, loc, .. } = self.peek();
        let rest = &text[length..];
        if rest.is_empty() {
            self.advance();
            return;
        }
        let kind = if rest.starts_with(|c: char| c.is_ascii_digit()) { Kind::Number } else { Kind::Word };
        self.tokens[self.at] = Token { kind, text: rest, loc };
    }
}
