//! Patterns.

use super::Parsed;
use super::ast::{Pattern, PatternKind};
use super::lexer::Token;
use super::parser::Parser;
use terrace_dialects::Diagnostic;

impl Parser<'_> {
    pub fn parse_pattern(&mut self) -> Parsed<Pattern> {
        let start = self.loc();
        let pattern = Pattern { kind: self.parse_nested(Self::parse_pattern_kind)?, loc: self.span_from(start) };
        if !self.eat("as") {
            return Ok(pattern);
        }
        Ok(Pattern {
            kind: PatternKind::As(Box::new(pattern), self.parse_lower("a name")?),
            loc: self.span_from(start),
        })
    }

    fn parse_pattern_kind(&mut self) -> Parsed<PatternKind> {
        Ok(match self.peek(0) {
            Token::Lower(_) => PatternKind::Name(self.parse_name()?.text),
            Token::Upper(_) => self.parse_qualified_pattern()?,
            Token::Number(numeral) => {
                let numeral = (**numeral).clone();
                self.at += 1;
                PatternKind::Number(numeral, self.parse_suffix()?)
            }
            Token::Mark("\"") => {
                PatternKind::Text(Box::new(self.parse_text(Self::parse_capture)?), self.parse_suffix()?)
            }
            Token::Mark("(") => self.parse_group_pattern()?,
            Token::Mark("{") => self.parse_record_pattern()?,
            Token::Mark("[") => self.parse_list_pattern()?,
            Token::Mark("_") => self.expect_mark("_").map(|()| PatternKind::Any)?,
            Token::Mark("var") => {
                PatternKind::Var(self.expect_mark("var").and_then(|()| self.parse_lower("a name"))?.text)
            }
            _ => return self.report_unexpected("a pattern"),
        })
    }

    fn parse_capture(&mut self) -> Parsed<Pattern> {
        if matches!(self.peek(0), Token::Lower(_) | Token::Mark("_")) {
            self.parse_pattern()
        } else {
            self.report_unexpected("a name")
        }
    }

    fn parse_qualified_pattern(&mut self) -> Parsed<PatternKind> {
        let mut path = self.parse_path()?;
        if self.eat(".") {
            let start = self.loc();
            let kind = if self.sees("{") { self.parse_record_pattern()? } else { self.parse_group_pattern()? };
            return Ok(PatternKind::Unwrap(path.into(), Box::new(Pattern { kind, loc: self.span_from(start) })));
        }
        let tag = path.pop().expect("a path has a name");
        let payload = if self.eat_call() { self.parse_list(")", Self::parse_pattern)? } else { Vec::new() };
        Ok(PatternKind::Tag(path.into(), tag, payload))
    }

    fn parse_group_pattern(&mut self) -> Parsed<PatternKind> {
        self.expect_mark("(")?;
        if self.sees(")") {
            return self.report_unexpected("a pattern");
        }
        let mut items = self.parse_list(")", Self::parse_pattern)?;
        Ok(if items.len() == 1 { items.remove(0).kind } else { PatternKind::Tuple(items) })
    }

    /// `..`, `..name` or `.. as name`, of which a pattern has at most one.
    fn parse_rest_pattern(&mut self, is_second: bool) -> Parsed<Box<Pattern>> {
        let loc = self.loc();
        if is_second {
            return Err(Diagnostic::error(loc, "a pattern can have only one `..`"));
        }
        self.expect_mark("..")?;
        let is_named = self.eat("as") || matches!(self.peek(0), Token::Lower(_) | Token::Mark("_"));
        Ok(Box::new(if is_named { self.parse_capture()? } else { Pattern { kind: PatternKind::Any, loc } }))
    }

    fn parse_record_pattern(&mut self) -> Parsed<PatternKind> {
        self.expect_mark("{")?;
        let (mut fields, mut rest) = (Vec::new(), None);
        self.parse_list("}", |parser| {
            if parser.sees("..") {
                rest = Some(parser.parse_rest_pattern(rest.is_some())?);
            } else {
                let (is_var, name) = (parser.eat("var"), parser.parse_lower("a field's name")?);
                let kind = match (is_var, name.has_var_prefix()) {
                    (true, _) => PatternKind::Var(name.text),
                    (false, true) => PatternKind::Assign(name.text),
                    (false, false) => PatternKind::Name(name.text),
                };
                let pun = Pattern { kind, loc: name.loc };
                fields.push((name, if !is_var && parser.eat(":") { parser.parse_pattern()? } else { pun }));
            }
            Ok(())
        })?;
        Ok(PatternKind::Record(fields, rest))
    }

    fn parse_list_pattern(&mut self) -> Parsed<PatternKind> {
        self.expect_mark("[")?;
        let (mut items, mut rest) = (Vec::new(), None);
        self.parse_list("]", |parser| {
            match parser.sees("..") {
                true => rest = Some((items.len(), parser.parse_rest_pattern(rest.is_some())?)),
                false => items.push(parser.parse_pattern()?),
            }
            Ok(())
        })?;
        Ok(PatternKind::List(items, rest))
    }
}
