//! Reads patterns, numbers and the names of variants and fields, each by its known type.

use super::lexer::Kind;
use super::parse::{Parsed, Parser};
use super::parse_op::Param;
use crate::{Diagnostic, Pattern, Symbol, Type, TypeKind};

impl<'a> Parser<'a> {
    /// A number that fits `ty`, as signed or as unsigned. Hexadecimal specifies a float's bits.
    pub fn number(&mut self, ty: Type) -> Parsed<u128> {
        let text = self.peek().text;
        let fits = |bits: &u128| ty.truncate(*bits) == *bits;
        let bits = match (ty.kind(), text, text.strip_prefix("0x")) {
            (TypeKind::Int(1), "true" | "false", _) => Some(u128::from(text == "true")),
            _ if self.peek().kind != Kind::Number => None,
            (TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_), _, Some(digits)) => {
                u128::from_str_radix(digits, 16).ok().filter(fits)
            }
            (TypeKind::Float(32), ..) => text.parse().ok().filter(|x: &f32| x.is_finite()).map(|x| x.to_bits().into()),
            (TypeKind::Float(_), ..) => text.parse().ok().filter(|x: &f64| x.is_finite()).map(|x| x.to_bits().into()),
            (TypeKind::Half(_), ..) => {
                text.parse().ok().map(|x| ty.round_to_bits(x)).filter(|&bits| ty.float(bits).is_finite())
            }
            (TypeKind::Int(_), ..) => text.parse().ok().filter(fits).or_else(|| {
                let negative: i128 = text.parse().ok()?;
                Some(ty.truncate(negative as u128)).filter(|&bits| ty.signed(bits) == negative)
            }),
            _ => None,
        };
        let bits = bits.ok_or_else(|| self.unexpected(&format!("a number that fits {ty}")))?;
        self.advance();
        Ok(bits)
    }

    pub fn variant(&mut self, ty: Type) -> Parsed<u32> {
        let variants = self.module.variants(ty).unwrap_or_default();
        self.member_among("variant", ty, variants.iter().map(|variant| variant.name))
    }

    pub fn field(&mut self, ty: Type) -> Parsed<u32> {
        self.member_among("field", ty, self.module.fields(ty).unwrap_or_default().iter().map(|field| field.name))
    }

    fn member_among(&mut self, what: &str, ty: Type, names: impl Iterator<Item = Symbol> + Clone) -> Parsed<u32> {
        let token = self.member()?;
        let expected = Symbol::from(token.content()?);
        names.clone().position(|name| name == expected).map(|index| index as u32).ok_or_else(|| {
            let error = Diagnostic::error(token.loc, format!("{ty} has no {what} `{expected}`"));
            error.with_suggestion(expected.as_str(), names.map(Symbol::as_str))
        })
    }

    /// Moves past a pattern whose type is written after it.
    pub fn skip_pattern(&mut self) {
        let mut depth = 0;
        while self.peek().kind != Kind::End && (depth > 0 || !matches!(self.peek().text, ":" | ")" | "]" | "}")) {
            match self.advance().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
        }
    }

    /// A pattern for a value of type `ty`. The values that it binds are added to `params`.
    pub fn pattern(&mut self, ty: Type, params: &mut Vec<Param<'a>>) -> Parsed<Pattern> {
        let mut alternatives = vec![self.simple_pattern(ty, params)?];
        while self.eat("|") {
            alternatives.push(self.simple_pattern(ty, params)?);
        }
        let pattern = if alternatives.len() == 1 { alternatives.remove(0) } else { Pattern::Or(alternatives) };
        self.aliases(pattern, ty, params)
    }

    fn aliases(&mut self, pattern: Pattern, ty: Type, params: &mut Vec<Param<'a>>) -> Parsed<Pattern> {
        if !self.eat("as") {
            return Ok(pattern);
        }
        let bound = self.binding(pattern, ty, params)?;
        self.nested(|parser| parser.aliases(bound, ty, params))
    }

    fn binding(&mut self, inner: Pattern, ty: Type, params: &mut Vec<Param<'a>>) -> Parsed<Pattern> {
        let token = self.take(&[Kind::Value], "a value such as `%x`")?;
        let index = params.iter().position(|(known, _)| known.text == token.text).unwrap_or_else(|| {
            params.push(self.new_value(token, ty));
            params.len() - 1
        });
        Ok(Pattern::Bind(index as u32, inner.into()))
    }

    fn simple_pattern(&mut self, ty: Type, params: &mut Vec<Param<'a>>) -> Parsed<Pattern> {
        let token = self.peek();
        match (token.kind, token.text, self.module.definition(ty).kind()) {
            (_, "_", _) => self.expect("_").map(|()| Pattern::Any),
            (Kind::Value, ..) => self.binding(Pattern::Any, ty, params),
            (_, "(", TypeKind::Record(fields)) if fields.len() > 1 && self.opens_tuple() => {
                self.parse_subpatterns(self.module.field_types(ty, 0), params).map(Pattern::Record)
            }
            (_, "(", _) => {
                self.advance();
                let inner = self.nested(|parser| parser.pattern(ty, params))?;
                self.expect(")").map(|()| inner)
            }
            (_, "{", TypeKind::Record(fields)) => {
                let mut patterns = vec![Pattern::Any; fields.len()];
                self.list("{", "}", |parser| {
                    let (loc, index) = (parser.peek().loc, parser.field(ty)? as usize);
                    parser.expect(":")?;
                    match std::mem::replace(&mut patterns[index], parser.pattern(fields[index].ty, params)?) {
                        Pattern::Any => Ok(()),
                        _ => Err(Diagnostic::error(loc, "this field appears twice")),
                    }
                })?;
                Ok(Pattern::Record(patterns))
            }
            (_, "[", TypeKind::List(item)) => self.list_pattern(ty, *item, params),
            (Kind::Str, _, TypeKind::Str) => self.advance().content().map(Pattern::Str),
            (.., TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_)) => self.number(ty).map(Pattern::Number),
            (Kind::Word | Kind::Str, _, TypeKind::Union(_)) => {
                let index = self.variant(ty)?;
                let payload = self.module.field_types(ty, index);
                Ok(Pattern::Tag(
                    index,
                    if payload.is_empty() { Vec::new() } else { self.parse_subpatterns(payload, params)? },
                ))
            }
            _ => Err(self.unexpected(&format!("a pattern for {ty}"))),
        }
    }

    /// Whether the bracket here holds a comma of its own, and so is more than a grouping.
    fn opens_tuple(&self) -> bool {
        let mut depth = 0;
        let decided = self.tokens[self.at..].iter().find(|token| {
            depth +=
                i32::from(matches!(token.text, "(" | "[" | "{")) - i32::from(matches!(token.text, ")" | "]" | "}"));
            depth == 0 || (depth == 1 && token.text == ",")
        });
        decided.is_some_and(|token| token.text == ",")
    }

    fn parse_subpatterns(&mut self, types: Vec<Type>, params: &mut Vec<Param<'a>>) -> Parsed<Vec<Pattern>> {
        let (loc, count) = (self.peek().loc, types.len());
        let wrong_count = || Diagnostic::error(loc, format!("expected {count} pattern(s) here"));
        let mut types = types.into_iter();
        let parse_subpatterns =
            self.list("(", ")", |parser| parser.pattern(types.next().ok_or_else(wrong_count)?, params))?;
        if parse_subpatterns.len() == count { Ok(parse_subpatterns) } else { Err(wrong_count()) }
    }

    fn list_pattern(&mut self, ty: Type, item: Type, params: &mut Vec<Param<'a>>) -> Parsed<Pattern> {
        let (mut first, mut rest) = (Vec::new(), None::<(Box<Pattern>, Vec<Pattern>)>);
        self.list("[", "]", |parser| {
            if rest.is_none() && parser.eat("..") {
                let is_bare = matches!(parser.peek().text, "," | "]");
                rest = Some((Box::new(if is_bare { Pattern::Any } else { parser.pattern(ty, params)? }), Vec::new()));
            } else {
                rest.as_mut().map_or(&mut first, |(_, last)| last).push(parser.pattern(item, params)?);
            }
            Ok(())
        })?;
        Ok(Pattern::List(first, rest))
    }
}
