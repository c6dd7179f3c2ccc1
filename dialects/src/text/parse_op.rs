//! Reads blocks and ops, following each op's declared syntax.

use super::lexer::{Kind, Token};
use super::parse::{Parsed, Parser};
use super::syntax::Piece;
use crate::ops::{flow, hl};
use crate::verify::MAX_ERROR_COUNT;
use crate::{Attr, Block, Control, Diagnostic, Loc, Op, OpDef, Type, Value};

/// A parameter that has been read but is not yet in scope.
pub(super) type Param<'a> = (Token<'a>, Value);

/// What is known about the op being read.
struct Partial<'a> {
    op: Op,
    result_types: Option<Vec<Type>>,
    carried: Vec<Param<'a>>,
    /// The attributes that can be read only once the result type is known: where each goes, and
    /// the token at which it starts.
    postponed: Vec<(Piece, usize, usize)>,
}

impl<'a> Parser<'a> {
    pub fn new_value(&mut self, token: Token<'a>, ty: Type) -> Param<'a> {
        let value = self.locals.value(ty);
        if !token.text[1..].starts_with(|c: char| c.is_ascii_digit()) {
            self.locals.set_name(value, &token.text[1..]);
        }
        (token, value)
    }

    fn define(&mut self, (token, value): Param<'a>) -> Parsed<Value> {
        if let Some((_, first)) = self.values.insert(token.text, (value, token)) {
            let error = Diagnostic::error(token.loc, format!("{} is already defined", token.text));
            return Err(error.with_label(first.loc, "first here"));
        }
        self.scope.push(token.text);
        Ok(value)
    }

    fn value_name(&mut self) -> Parsed<Token<'a>> {
        self.take(&[Kind::Value], "a value such as `%x`")
    }

    fn operand(&mut self) -> Parsed<Value> {
        let token = self.value_name()?;
        self.values.get(token.text).map(|(value, _)| *value).ok_or_else(|| {
            let error = Diagnostic::error(token.loc, format!("{} is not defined here", token.text));
            error.with_suggestion(token.text, self.scope.iter().copied())
        })
    }

    /// One or more items with commas between them.
    fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A parameter, followed by `separator` and by whatever determines its type.
    pub fn param(&mut self, separator: &str, ty: impl FnOnce(&mut Self) -> Parsed<Type>) -> Parsed<Param<'a>> {
        let is_borrowed = self.eat("borrowed");
        let token = self.value_name()?;
        self.expect(separator)?;
        let ty = ty(self)?;
        let param = self.new_value(token, ty);
        self.locals.set_borrowed(param.1, is_borrowed);
        Ok(param)
    }

    pub fn params(&mut self) -> Parsed<Vec<Param<'a>>> {
        self.list("(", ")", |parser| parser.param(":", Self::ty))
    }

    /// A block in braces. In an op's region, a `yield` without operands may be left out.
    pub fn block(&mut self, params: Vec<Param<'a>>, parent: Option<&Op>) -> Parsed<Block> {
        let outer = self.scope.len();
        let params = params.into_iter().map(|param| self.define(param)).collect::<Parsed<_>>()?;
        self.expect("{")?;
        let mut ops: Vec<Op> = Vec::new();
        let mut has_invalid_op = false;
        while self.peek().text != "}" {
            let (start, scope_size) = (self.at, self.scope.len());
            match self.nested(Self::op) {
                Ok(op) => ops.push(op),
                Err(error) => {
                    self.skip_invalid_op(start, error)?;
                    self.leave_scope(scope_size);
                    has_invalid_op = true;
                }
            }
        }
        let end = self.advance().loc;
        if !has_invalid_op && !ops.last().is_some_and(|op| op.def.control.is_terminator()) {
            match parent.map(|op| (op.def.control, op.def)) {
                Some((Control::Loop, _)) => {
                    return Err(Diagnostic::error(end, "a loop must end with continue or break"));
                }
                Some((Control::Lambda, _)) | None => {
                    return Err(Diagnostic::error(end, "a function must end with return"));
                }
                Some((_, def)) => ops.push(implicit_yield(def).at(end)),
            }
        }
        self.leave_scope(outer);
        Ok(Block { params, ops })
    }

    fn leave_scope(&mut self, outer_size: usize) {
        for name in self.scope.drain(outer_size..) {
            self.values.remove(name);
        }
    }

    /// Records `error`, and moves to the next line that is outside the brackets of the op at the token `start`.
    /// Returns `error` if parsing cannot continue.
    fn skip_invalid_op(&mut self, start: usize, error: Diagnostic) -> Parsed<()> {
        if self.peek().kind == Kind::End {
            return Err(error);
        }
        let (error_index, mut depth) = (std::mem::replace(&mut self.at, start), 0);
        loop {
            let token = self.advance();
            depth +=
                i32::from(matches!(token.text, "{" | "(" | "[")) - i32::from(matches!(token.text, "}" | ")" | "]"));
            let next = self.peek();
            if next.kind == Kind::End || self.errors.len() + 1 == MAX_ERROR_COUNT {
                self.at = self.tokens.len() - 1;
                return Err(error);
            }
            let is_line_end = self.source[token.loc.bytes().end..next.loc.bytes().start].contains('\n');
            if depth <= 0 && self.at >= error_index && (is_line_end || next.text == "}") {
                break;
            }
        }
        let is_consequence = self.invalid_names.contains(self.source.get(error.loc.bytes()).unwrap_or_default());
        self.errors.extend((!is_consequence).then_some(error));
        let results = self.tokens[start..].iter().take_while(|token| token.kind == Kind::Value || token.text == ",");
        self.invalid_names.extend(results.filter(|token| token.kind == Kind::Value).map(|token| token.text));
        Ok(())
    }

    fn op(&mut self) -> Parsed<Op> {
        let first = self.peek();
        let mut names = Vec::new();
        if first.kind == Kind::Value {
            names = self.separated(Self::value_name)?;
            self.expect("=")?;
        }
        let name = self.take(&[Kind::Word], "an op")?;
        let def = self.find_op(name.text, name.loc)?;
        let op = Op::new(def, []).at(first.loc.to(name.loc));
        let mut partial = Partial { op, result_types: None, carried: Vec::new(), postponed: Vec::new() };
        let outer_labels = (self.peek().text, self.labels.get(self.peek().text).copied());
        for &piece in &def.pieces().0 {
            self.piece(piece, &mut partial).map_err(|error| match error.help.is_empty() {
                true => error.with_help(format!("the syntax is `{} {}`", def.name, def.syntax)),
                false => error,
            })?;
        }
        if matches!(def.control, Control::Block | Control::Loop) {
            match outer_labels {
                (name, Some(shadowed)) => self.labels.insert(name, shadowed),
                (name, None) => self.labels.remove(name),
            };
        }
        partial.op.dictionary = self.parse_dictionary()?;
        self.finish(partial, names)
    }

    /// The op called `name`, whose last stage is then a bound on the module's.
    pub fn find_op(&mut self, name: &str, loc: Loc) -> Parsed<&'static OpDef> {
        let def = self.registry.get(name).ok_or_else(|| {
            let error = Diagnostic::error(loc, format!("there is no op `{name}`"));
            error.with_suggestion(name, self.registry.iter().map(|def| def.name))
        })?;
        self.module.stage = self.module.stage.min(def.stages.1);
        Ok(def)
    }

    /// Sets the op's results, and the attributes that depend on their types.
    fn finish(&mut self, partial: Partial<'a>, names: Vec<Token<'a>>) -> Parsed<Op> {
        let Partial { mut op, result_types, postponed, .. } = partial;
        if op.regions.is_empty() {
            op.loc = op.loc.to(self.tokens[self.at - 1].loc);
        }
        let create_error = |why: String| Diagnostic::error(op.loc, format!("`{}`: {why}", op.def.name));
        let types = result_types.or_else(|| op.def.infer(&self.locals.types(&op.operands)));
        let types = types.ok_or_else(|| create_error("its operands have the wrong types".into()))?;
        if types.len() != names.len() {
            return Err(create_error(format!("it has {} result(s), but {} are named", types.len(), names.len())));
        }
        let resume = self.at;
        for (piece, index, start) in postponed {
            let ty = *types.first().ok_or_else(|| create_error("it needs a result".into()))?;
            self.at = start;
            op.attrs[index] = match piece {
                Piece::Number => Attr::Number(self.number(ty)?),
                Piece::Variant => Attr::Variant(self.variant(ty)?),
                _ => Attr::Literal(self.pattern(ty, &mut Vec::new())?.into()),
            };
            if piece == Piece::Literal {
                self.expect(":")?;
            }
        }
        self.at = resume;
        for (name, ty) in names.into_iter().zip(types) {
            let result = self.new_value(name, ty);
            op.results.push(self.define(result)?);
        }
        Ok(op)
    }

    fn piece(&mut self, piece: Piece, partial: &mut Partial<'a>) -> Parsed<()> {
        let op = &mut partial.op;
        let (token, syntax) = (self.peek(), op.def.pieces());
        let subject = op.operands.last().map_or(Type::UNIT, |&operand| self.locals.ty(operand));
        match piece {
            Piece::Space => {}
            Piece::Text(text) => self.expect(text)?,
            Piece::Operand => op.operands.push(self.operand()?),
            Piece::Rest if token.kind == Kind::Value => op.operands.extend(self.separated(Self::operand)?),
            Piece::Payload if token.text == "(" => op.operands.extend(self.list("(", ")", Self::operand)?),
            Piece::Rest | Piece::Payload => {}
            Piece::Symbol => op.attrs.push(Attr::Symbol(self.symbol()?)),
            Piece::Label => op.attrs.push(self.label(op.def)?),
            Piece::FastMath if self.eat("fastmath") => {
                let flags = self.parse_fast_math_flags()?;
                op.attrs.extend((!flags.is_empty()).then_some(Attr::FastMath(flags)));
            }
            Piece::FastMath => {}
            Piece::Keyword => {
                let word = op.def.keywords.iter().find(|word| **word == token.text);
                op.attrs.push(Attr::Keyword(word.ok_or_else(|| self.unexpected(&op.def.keywords.join(" or ")))?));
                self.advance();
            }
            Piece::Variant if !syntax.has(Piece::Payload) => {
                op.attrs.push(Attr::Variant(if self.module.fields(subject).is_some() {
                    0
                } else {
                    self.variant(subject)?
                }));
            }
            Piece::Variant | Piece::Number | Piece::Literal => {
                partial.postponed.push((piece, op.attrs.len(), self.at));
                op.attrs.push(Attr::Number(0));
                if piece == Piece::Literal { self.skip_pattern() } else { self.member().map(drop)? }
            }
            Piece::Field => op.attrs.push(Attr::Field(self.field(subject)?)),
            Piece::Index => op.attrs.push(Attr::Field(self.count()?)),
            Piece::Types => partial.result_types = Some(self.types()?),
            Piece::OptionalTypes => {
                partial.result_types = Some(if self.eat("->") { self.types()? } else { Vec::new() })
            }
            Piece::OperandType => {
                let (written, actual) = (self.ty()?, self.locals.ty(op.operands[0]));
                if written != actual {
                    return Err(Diagnostic::error(token.loc, format!("the operand is {actual}, not {written}")));
                }
            }
            Piece::Region => {
                let params = if token.text == "(" { self.params()? } else { std::mem::take(&mut partial.carried) };
                let region = self.block(params, Some(op))?;
                op.regions.push(region);
            }
            Piece::Else => {
                let absent = Block { params: Vec::new(), ops: vec![implicit_yield(op.def).at(op.loc)] };
                let region = if self.eat("else") { self.block(Vec::new(), Some(op))? } else { absent };
                op.regions.push(region);
            }
            Piece::Carried if token.text == "(" => {
                let mut first = |parser: &mut Self| {
                    op.operands.push(parser.operand()?);
                    Ok(parser.locals.ty(op.operands[op.operands.len() - 1]))
                };
                partial.carried = self.list("(", ")", |parser| parser.param("=", &mut first))?;
            }
            Piece::Carried => {}
            Piece::Cases | Piece::Arms => self.arms(piece, op, subject)?,
            Piece::Kept => {
                let fields =
                    self.list("(", ")", |parser| if parser.eat("_") { Ok(None) } else { parser.operand().map(Some) })?;
                op.operands.extend(fields.iter().flatten().copied());
                op.attrs
                    .push(Attr::Fields((0..).zip(fields).filter_map(|(field, kept)| kept.map(|_| field)).collect()));
            }
            Piece::Unchanged => {
                op.attrs.push(Attr::Fields(if self.eat("unchanged") {
                    self.list("[", "]", Self::count)?
                } else {
                    Vec::new()
                }));
            }
        }
        Ok(())
    }

    pub fn parse_fast_math_flags(&mut self) -> Parsed<Vec<&'static str>> {
        self.list("<", ">", |parser| {
            let flag = Attr::FAST_MATH.into_iter().find(|flag| parser.eat(flag));
            flag.ok_or_else(|| parser.unexpected(&Attr::FAST_MATH.join(" or ")))
        })
    }

    fn types(&mut self) -> Parsed<Vec<Type>> {
        let next: Vec<_> = self.tokens[self.at..].iter().take(3).map(|token| token.text).collect();
        if matches!(next[..], ["(", ")", after] if after != "->") {
            self.at += 2;
            return Ok(Vec::new());
        }
        self.separated(Self::ty)
    }

    fn label(&mut self, def: &OpDef) -> Parsed<Attr> {
        let token = self.take(&[Kind::Label], "a label such as `^loop`")?;
        if matches!(def.control, Control::Block | Control::Loop) {
            self.labels.insert(token.text, self.locals.label());
        }
        let missing = || Diagnostic::error(token.loc, format!("no enclosing block or loop is called {}", token.text));
        self.labels.get(token.text).map(|&label| Attr::Label(label)).ok_or_else(missing)
    }

    fn arms(&mut self, piece: Piece, op: &mut Op, subject: Type) -> Parsed<()> {
        let (mut patterns, mut cases) = (Vec::new(), Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            let mut params = Vec::new();
            if piece == Piece::Arms {
                patterns.push(self.pattern(subject, &mut params)?);
            } else {
                cases.push(self.keys(subject)?);
            }
            self.expect("=>")?;
            let region = self.block(params, Some(op))?;
            op.regions.push(region);
        }
        op.attrs.push(if piece == Piece::Arms { Attr::Patterns(patterns) } else { Attr::Cases(cases) });
        Ok(())
    }

    fn keys(&mut self, subject: Type) -> Parsed<Vec<u128>> {
        let mut keys = Vec::new();
        let mut more = !self.eat("_");
        while more {
            keys.push(if subject.is_int() { self.number(subject)? } else { self.variant(subject)?.into() });
            more = self.eat("|");
        }
        Ok(keys)
    }
}

fn implicit_yield(parent: &OpDef) -> Op {
    Op::new(if parent.dialect() == "hl" { &hl::YIELD } else { &flow::YIELD }, [])
}
