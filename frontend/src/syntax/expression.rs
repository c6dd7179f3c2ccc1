//! Expressions.

use super::Parsed;
use super::ast::{Arm, Expr, ExprKind, ForLoop, Lambda, Name, Operator, Path, Pattern, PatternKind, Statement};
use super::lexer::Token;
use super::parser::Parser;
use terrace_dialects::{Diagnostic, Loc};

/// A binary operator and how tightly it binds.
fn find_operator(token: &Token) -> Option<(Operator, u8)> {
    use Operator::*;
    let Token::Mark(mark) = token else { return None };
    Some(match *mark {
        "*" => (Arithmetic("times"), 13),
        "/" => (Arithmetic("div_by"), 13),
        "//" => (Arithmetic("div_trunc_by"), 13),
        "%" => (Arithmetic("rem_by"), 13),
        "+" => (Arithmetic("plus"), 12),
        "-" => (Arithmetic("minus"), 12),
        "??" => (Default, 11),
        "?" => (MapError, MAP_ERROR_LEVEL),
        "==" => (Comparison("is_eq"), 9),
        "!=" => (NotEqual, 8),
        "<" => (Comparison("is_lt"), 7),
        ">" => (Comparison("is_gt"), 6),
        "<=" => (Comparison("is_lte"), 5),
        ">=" => (Comparison("is_gte"), 4),
        "and" => (And, 3),
        "or" => (Or, 2),
        "..<" => (Range("range_exclusive_to"), 1),
        "..=" => (Range("range_inclusive_to"), 1),
        _ => return None,
    })
}

/// How tightly `?` binds between two operands.
const MAP_ERROR_LEVEL: u8 = 10;

fn create_binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr { loc: left.loc.to(right.loc), kind: ExprKind::Binary(operator, Box::new(left), Box::new(right)) }
}

impl Parser<'_> {
    pub fn parse_expr(&mut self) -> Parsed<Expr> {
        self.parse_nested(|parser| parser.parse_operators(0))
    }

    fn parse_boxed_expr(&mut self) -> Parsed<Box<Expr>> {
        self.parse_expr().map(Box::new)
    }

    fn create_expr(&self, start: Loc, kind: ExprKind) -> Expr {
        Expr { kind, loc: self.span_from(start) }
    }

    /// An expression in a position where `{ name }` is a record and not a block.
    pub fn parse_expr_or_pun(&mut self) -> Parsed<Expr> {
        if self.sees("{") && matches!(self.peek(1), Token::Lower(_)) && self.is_at(self.at + 2, "}") {
            let start = self.loc();
            self.at += 1;
            let kind = self.parse_record()?;
            let record = self.parse_postfix(self.create_expr(start, kind))?;
            return self.parse_more_operators(record, 0);
        }
        self.parse_expr()
    }

    fn parse_operators(&mut self, loosest: u8) -> Parsed<Expr> {
        let first = self.parse_prefix()?;
        self.parse_more_operators(first, loosest)
    }

    fn parse_more_operators(&mut self, mut left: Expr, loosest: u8) -> Parsed<Expr> {
        while let Some((op, level)) = find_operator(self.peek(0)).filter(|&(_, level)| level >= loosest) {
            let mut operands = vec![left];
            self.has_try |= op == Operator::MapError;
            let groups_left = matches!(op, Operator::Arithmetic(_) | Operator::Default | Operator::MapError);
            while operands.len() == 1 || !groups_left && find_operator(self.peek(0)).is_some_and(|next| next.1 == level)
            {
                if operands.len() > 1 && matches!(op, Operator::Range(_)) {
                    return Err(Diagnostic::error(self.loc(), "ranges cannot be chained"));
                }
                self.at += 1;
                self.extend_chain()?;
                operands.push(self.parse_nested(|parser| parser.parse_operators(level + 1))?);
            }
            left =
                operands.into_iter().rev().reduce(|right, left| create_binary(op, left, right)).expect("there are two");
        }
        Ok(left)
    }

    fn parse_prefix(&mut self) -> Parsed<Expr> {
        let start = self.loc();
        let make = match self.peek(0) {
            Token::Negate | Token::Mark("-") => ExprKind::Negate,
            Token::Mark("!") => ExprKind::Not,
            _ => return self.parse_atom().and_then(|atom| self.parse_postfix(atom)),
        };
        self.at += 1;
        let operand = self.parse_nested(Self::parse_prefix)?;
        Ok(self.create_expr(start, make(Box::new(operand))))
    }

    fn parse_postfix(&mut self, mut expr: Expr) -> Parsed<Expr> {
        loop {
            expr = if self.sees_postfix_try() {
                self.parse_postfix_try(expr)
            } else if self.sees("|>") {
                self.parse_pipe(expr)?
            } else if self.sees("->") {
                self.parse_var_update(expr)?
            } else if self.sees_access() {
                self.parse_access(expr)?
            } else {
                return Ok(expr);
            };
            self.extend_chain()?;
        }
    }

    fn sees_postfix_try(&self) -> bool {
        self.sees("?") && !self.is_after_space()
    }

    fn parse_postfix_try(&mut self, operand: Expr) -> Expr {
        (self.at, self.has_try) = (self.at + 1, true);
        self.create_expr(operand.loc, ExprKind::Try(Box::new(operand)))
    }

    /// `target->method(arguments)`, with any `?` or `? mapper` after it.
    fn parse_var_update(&mut self, target: Expr) -> Parsed<Expr> {
        let (start, arrow) = (target.loc, self.loc());
        let reject = |loc, message| {
            Err(Diagnostic::error(loc, message).with_help("to pass a value to a function, write `a |> f(b)`"))
        };
        let var = match &target.kind {
            ExprKind::Name(path, var) if path.is_empty() => *var,
            _ => return reject(start, "the left side of `->` must be the name of a var"),
        };
        self.at += 1;
        let method = matches!(self.peek(0), Token::Lower(_)).then(|| self.parse_name()).transpose()?;
        let Some(method) = method.filter(|_| self.eat_call()) else {
            return reject(arrow, "the right side of `->` must be a method call");
        };
        let kind = ExprKind::Method(Box::new(target), method, self.parse_list(")", Self::parse_expr)?);
        let mut call = self.create_expr(start, kind);
        if self.sees_postfix_try() {
            call = self.parse_postfix_try(call);
        } else if self.eat("?") {
            self.has_try = true;
            call = create_binary(
                Operator::MapError,
                call,
                self.parse_nested(|parser| parser.parse_operators(MAP_ERROR_LEVEL + 1))?,
            );
        }
        if self.sees_access() || self.sees_postfix_try() || self.sees("->") || self.sees("|>") {
            let error = Diagnostic::error(self.loc(), "no postfix form except one `?` may follow a var update call");
            return Err(error.with_help("bind the result of the call to a name first"));
        }
        Ok(self.create_expr(start, ExprKind::VarUpdate(var, Box::new(call))))
    }

    /// A statement that starts with `name->`. If the call is all of it, the call's whole result is assigned.
    pub fn parse_var_update_statement(&mut self) -> Parsed<Statement> {
        let expr = self.parse_expr()?;
        let ExprKind::VarUpdate(var, call) = expr.kind else { return Ok(Statement::Expr(expr)) };
        let pattern = Pattern { kind: PatternKind::Assign(var.text), loc: var.loc };
        Ok(Statement::Define { pattern, annotation: None, value: *call })
    }

    /// A loop's body. A var update call without braces is a statement there.
    fn parse_loop_body(&mut self) -> Parsed<Expr> {
        if !matches!(self.peek(0), Token::Lower(_)) || !self.is_at(self.at + 1, "->") {
            return self.parse_expr();
        }
        let (start, statement) = (self.loc(), self.parse_var_update_statement()?);
        Ok(self.create_expr(start, ExprKind::Block(vec![statement])))
    }

    fn parse_lambda(&mut self) -> Parsed<ExprKind> {
        let (parameters, outer_has_try) =
            (self.parse_list("|", Self::parse_pattern)?, std::mem::take(&mut self.has_try));
        let body = self.parse_expr()?;
        let has_try = std::mem::replace(&mut self.has_try, outer_has_try);
        Ok(ExprKind::Lambda(Box::new(Lambda { parameters, body, has_try })))
    }

    fn sees_access(&self) -> bool {
        matches!(self.peek(0), Token::DotLower(_) | Token::DotOptional(_) | Token::DotIndex(_))
            || self.sees("(") && !self.is_after_space()
    }

    /// A call, a method call, or the access of a field or an element.
    fn parse_access(&mut self, expr: Expr) -> Parsed<Expr> {
        let (start, expr) = (expr.loc, Box::new(expr));
        let kind = match *self.peek(0) {
            Token::DotIndex(index) => {
                self.at += 1;
                ExprKind::Element(expr, index)
            }
            Token::DotOptional(_) => ExprKind::OptionalField(expr, self.parse_name()?),
            Token::DotLower(_) => match (self.parse_name()?, self.eat_call()) {
                (name, true) if name.has_var_prefix() => {
                    let error = Diagnostic::error(name.loc, "a method's name cannot start with `$`");
                    return Err(error.with_help(format!("to call a field, write `(record.{})(...)`", name.text)));
                }
                (name, true) => ExprKind::Method(expr, name, self.parse_list(")", Self::parse_expr)?),
                (name, false) => ExprKind::Field(expr, name),
            },
            _ => {
                self.expect_mark("(")?;
                ExprKind::Call(expr, self.parse_list(")", Self::parse_expr)?)
            }
        };
        Ok(self.create_expr(start, kind))
    }

    /// `first |> target`, where the target includes the accesses that touch it.
    fn parse_pipe(&mut self, first: Expr) -> Parsed<Expr> {
        let start = first.loc;
        self.at += 1;
        if !matches!(self.peek(0), Token::Lower(_) | Token::Upper(_) | Token::Mark("(")) {
            return self.report_unexpected("a function's name, a tag or `(`");
        }
        let mut is_grouped = self.sees("(");
        let mut target = self.parse_atom()?;
        while !self.is_after_space() && self.sees_access() {
            (target, is_grouped) = (self.parse_access(target)?, false);
            self.extend_chain()?;
        }
        if let ExprKind::Call(_, arguments) | ExprKind::Method(_, _, arguments) | ExprKind::Tag(_, _, arguments) =
            &mut target.kind
            && !is_grouped
        {
            arguments.insert(0, first);
            return Ok(self.create_expr(start, target.kind));
        }
        Ok(self.create_expr(start, ExprKind::Call(Box::new(target), vec![first])))
    }

    fn parse_atom(&mut self) -> Parsed<Expr> {
        let start = self.loc();
        let kind = match self.peek(0) {
            Token::Number(numeral) => {
                let numeral = (**numeral).clone();
                self.at += 1;
                ExprKind::Number(numeral, self.parse_suffix()?)
            }
            Token::Lower(_) => ExprKind::Name(Path::default(), self.parse_name()?),
            Token::Upper(_) => self.parse_qualified()?,
            Token::Mark("\"") => ExprKind::Text(Box::new(self.parse_text(Self::parse_expr)?), self.parse_suffix()?),
            &Token::Mark(mark) => {
                self.at += 1;
                self.parse_after_mark(mark)?
            }
            _ => return self.report_unexpected("an expression"),
        };
        Ok(self.create_expr(start, kind))
    }

    /// The expression that starts with `mark`, which has been read.
    fn parse_after_mark(&mut self, mark: &str) -> Parsed<ExprKind> {
        Ok(match mark {
            "(" => self.parse_group()?,
            "[" => ExprKind::List(self.parse_list("]", Self::parse_expr)?),
            "{" if self.sees_record() => self.parse_record()?,
            "{" => ExprKind::Block(self.parse_statements(Token::Mark("}"))?),
            "|" => self.parse_lambda()?,
            "if" => self.parse_conditional()?,
            "match" => self.parse_match()?,
            "for" | "for!" => {
                let pattern = self.parse_pattern()?;
                self.expect_mark("in")?;
                let (source, body) = (self.parse_expr()?, self.parse_loop_body()?);
                ExprKind::For(Box::new(ForLoop { pattern, source, body, is_effectful: mark == "for!" }))
            }
            "while" => ExprKind::While(self.parse_boxed_expr()?, Box::new(self.parse_loop_body()?)),
            "return" => ExprKind::Return(self.parse_boxed_expr()?),
            "crash" => ExprKind::Crash(self.parse_boxed_expr()?),
            "dbg" => ExprKind::Dbg(self.parse_boxed_expr()?),
            "break" => ExprKind::Break,
            "continue" => ExprKind::Continue,
            "..." => ExprKind::Unwritten,
            _ => {
                self.at -= 1;
                return self.report_unexpected("an expression");
            }
        })
    }

    /// What follows a `(`: one expression or a tuple.
    fn parse_group(&mut self) -> Parsed<ExprKind> {
        if self.sees(")") {
            return self.report_unexpected("an expression").map_err(|error| error.with_help("the unit value is `{}`"));
        }
        let mut items = self.parse_list(")", Self::parse_expr)?;
        Ok(if items.len() == 1 { items.remove(0).kind } else { ExprKind::Tuple(items) })
    }

    fn parse_qualified(&mut self) -> Parsed<ExprKind> {
        let mut path = self.parse_path()?;
        if matches!(self.peek(0), Token::DotLower(_)) {
            return Ok(ExprKind::Name(path.into(), self.parse_name()?));
        }
        if self.eat(".") {
            let start = self.loc();
            let kind = if self.eat("{") {
                self.parse_record()?
            } else {
                self.expect_mark("(").and_then(|()| self.parse_group())?
            };
            return Ok(ExprKind::Wrap(path.into(), Box::new(self.create_expr(start, kind))));
        }
        let tag = path.pop().expect("a path has a name");
        let payload = if self.eat_call() { self.parse_list(")", Self::parse_expr)? } else { Vec::new() };
        Ok(ExprKind::Tag(path.into(), tag, payload))
    }

    /// Whether the `{` just read opens a record.
    fn sees_record(&self) -> bool {
        match (self.peek(0), self.peek(1)) {
            (Token::Mark("}" | ".."), _) | (Token::Lower(_), Token::Mark(",")) => true,
            (Token::Lower(_), Token::Mark(":")) => {
                let inside = std::iter::successors(Some(self.at), |&index| Some(self.skip_group(index)));
                !inside.take_while(|&index| !self.is_at(index, "}")).any(|index| self.is_at(index, "="))
            }
            _ => false,
        }
    }

    fn parse_record(&mut self) -> Parsed<ExprKind> {
        let base = self.eat("..").then(|| self.parse_boxed_expr()).transpose()?;
        if base.is_some() && !self.sees("}") {
            self.expect_mark(",")?;
        }
        let fields = self.parse_list("}", Self::parse_field)?;
        Ok(match self.parse_suffix()? {
            path if path.is_empty() => ExprKind::Record(base, fields),
            path if base.is_none() => ExprKind::Builder(fields, path),
            path => return Err(Diagnostic::error(path[0].loc, "a record builder cannot update another record")),
        })
    }

    fn parse_field(&mut self) -> Parsed<(Name, Expr)> {
        let name = self.parse_lower("a field's name")?;
        let value = match self.eat(":") {
            true if self.eat("_") => self.create_expr(name.loc, ExprKind::Unset),
            true => self.parse_expr_or_pun()?,
            false => Expr { kind: ExprKind::Name(Path::default(), name), loc: name.loc },
        };
        Ok((name, value))
    }

    /// An `if` with all of its `else if`s, read in a loop so that they do not count as nesting.
    fn parse_conditional(&mut self) -> Parsed<ExprKind> {
        let mut branches = vec![(self.lexeme(self.at - 1).loc, self.parse_boxed_expr()?, self.parse_boxed_expr()?)];
        let mut otherwise = None;
        while otherwise.is_none() && self.eat("else") {
            let start = self.loc();
            if self.eat("if") {
                self.extend_chain()?;
                branches.push((start, self.parse_boxed_expr()?, self.parse_boxed_expr()?));
            } else {
                otherwise = Some(self.parse_boxed_expr()?);
            }
        }
        let chain = branches.into_iter().rev().fold(otherwise, |otherwise, (start, condition, then)| {
            Some(Box::new(self.create_expr(start, ExprKind::If(condition, then, otherwise))))
        });
        Ok(chain.expect("there is a first branch").kind)
    }

    fn parse_match(&mut self) -> Parsed<ExprKind> {
        let subject = self.parse_boxed_expr()?;
        self.expect_mark("{")?;
        let mut arms = Vec::new();
        while !self.eat("}") {
            let mut alternatives = vec![self.parse_pattern()?];
            while self.eat("|") {
                alternatives.push(self.parse_pattern()?);
            }
            let guard = self.eat("if").then(|| self.parse_expr()).transpose()?;
            self.expect_mark("=>")?;
            arms.push(Arm { alternatives, guard, body: self.parse_expr()? });
            self.eat(",");
        }
        Ok(ExprKind::Match(subject, arms))
    }
}
