//! The token cursor that the grammar's parts share, and the limits on depth.

use super::Parsed;
use super::ast::{Name, Path, Text};
use super::lexer::{Lexeme, Token, lex};
use terrace_dialects::{Diagnostic, FileId, Loc};

/// How deep expressions, patterns and types may nest.
pub const MAX_NESTING: u32 = 1_000;
/// How many operators, postfix forms and `else if`s may be chained on the way to any one expression.
pub const MAX_CHAIN: u32 = 20_000;

pub struct Parser<'s> {
    pub text: &'s str,
    lexemes: Vec<Lexeme>,
    pub at: usize,
    /// The errors that the parse has gone on after.
    pub errors: Vec<Diagnostic>,
    /// Whether the innermost lambda contains a `?` so far.
    pub has_try: bool,
    nesting: u32,
    /// The height of the tallest chain in the current expression.
    chain: u32,
}

impl<'s> Parser<'s> {
    pub fn new(file: FileId, text: &'s str, start: usize) -> Parsed<Self> {
        Ok(Self {
            text,
            lexemes: lex(file, text, start)?,
            at: 0,
            errors: Vec::new(),
            has_try: false,
            nesting: 0,
            chain: 0,
        })
    }

    pub fn relocate(&mut self, loc: Loc) {
        self.lexemes.iter_mut().for_each(|lexeme| lexeme.loc = loc);
    }

    pub fn lexeme(&self, index: usize) -> &Lexeme {
        &self.lexemes[index.min(self.lexemes.len() - 1)]
    }

    pub fn peek(&self, ahead: usize) -> &Token {
        &self.lexeme(self.at + ahead).token
    }

    pub fn loc(&self) -> Loc {
        self.lexeme(self.at).loc
    }

    /// From `start` to the end of the last token read.
    pub fn span_from(&self, start: Loc) -> Loc {
        start.to(self.lexeme(self.at.saturating_sub(1)).loc)
    }

    pub fn is_after_space(&self) -> bool {
        self.lexeme(self.at).after_space
    }

    /// The index of the token after the token or bracketed group at `index`.
    pub fn skip_group(&self, index: usize) -> usize {
        self.lexeme(index).group_end as usize + 1
    }

    pub fn is_at(&self, index: usize, mark: &'static str) -> bool {
        self.lexeme(index).token == Token::Mark(mark)
    }

    pub fn sees(&self, mark: &'static str) -> bool {
        self.is_at(self.at, mark)
    }

    pub fn eat(&mut self, mark: &'static str) -> bool {
        let seen = self.sees(mark);
        self.at += usize::from(seen);
        seen
    }

    /// Eats a `(` that touches the token before it.
    pub fn eat_call(&mut self) -> bool {
        !self.is_after_space() && self.eat("(")
    }

    /// Whether the next token is a word that is special only here.
    pub fn sees_word(&self, word: &str) -> bool {
        matches!(self.peek(0), Token::Lower(name) if name.as_str() == word)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let seen = self.sees_word(word);
        self.at += usize::from(seen);
        seen
    }

    pub fn report_unexpected<T>(&self, expected: &str) -> Parsed<T> {
        let found = match self.peek(0) {
            Token::End => super::END_OF_FILE.to_owned(),
            Token::Mark("\"") => "a string".to_owned(),
            _ => format!("`{}`", &self.text[self.loc().bytes()]),
        };
        Err(Diagnostic::error(self.loc(), format!("expected {expected}, found {found}")))
    }

    pub fn expect(&mut self, token: Token) -> Parsed<()> {
        if *self.peek(0) == token {
            self.at += 1;
            return Ok(());
        }
        match token {
            Token::Mark(mark) => self.report_unexpected(&format!("`{mark}`")),
            _ => self.report_unexpected("nothing more"),
        }
    }

    pub fn expect_mark(&mut self, mark: &'static str) -> Parsed<()> {
        self.expect(Token::Mark(mark))
    }

    /// Reads the next token, which is known to be a name of some kind.
    pub fn parse_name(&mut self) -> Parsed<Name> {
        use Token::*;
        let (Lower(text) | Upper(text) | DotLower(text) | DotUpper(text) | DotOptional(text)) = *self.peek(0) else {
            return self.report_unexpected("a name");
        };
        let mut loc = self.loc();
        loc.start = loc.start.max(loc.end.saturating_sub(text.as_str().len() as u32));
        self.at += 1;
        Ok(Name { text, loc })
    }

    pub fn parse_lower(&mut self, what: &str) -> Parsed<Name> {
        if matches!(self.peek(0), Token::Lower(_)) { self.parse_name() } else { self.report_unexpected(what) }
    }

    pub fn parse_upper(&mut self, what: &str) -> Parsed<Name> {
        if matches!(self.peek(0), Token::Upper(_)) { self.parse_name() } else { self.report_unexpected(what) }
    }

    /// `Upper.Upper...`
    pub fn parse_path(&mut self) -> Parsed<Vec<Name>> {
        let mut path = vec![self.parse_upper("a type's name")?];
        path.extend(self.parse_suffix()?);
        Ok(path)
    }

    /// Any number of `.Upper`.
    pub fn parse_suffix(&mut self) -> Parsed<Path> {
        let mut path = Vec::new();
        while matches!(self.peek(0), Token::DotUpper(_)) {
            path.push(self.parse_name()?);
        }
        Ok(path.into())
    }

    /// Items separated by commas, up to and including `close`.
    pub fn parse_list<T>(
        &mut self,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && !self.sees(close) {
                return self.report_unexpected(&format!("`,` or `{close}`"));
            }
        }
        // Most lists hold one or two items, and their spare room would be most of the tree's memory.
        items.shrink_to_fit();
        Ok(items)
    }

    /// A string whose interpolations `part` reads.
    pub fn parse_text<T>(&mut self, part: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Text<T>> {
        self.expect_mark("\"")?;
        let mut text = Text { first: self.parse_plain_text()?, rest: Vec::new() };
        while self.eat("${") {
            let part = part(self)?;
            self.expect_mark("}")?;
            text.rest.push((part, self.parse_plain_text()?));
        }
        self.expect_mark("\"")?;
        Ok(text)
    }

    fn parse_plain_text(&mut self) -> Parsed<String> {
        let Token::Text(text) = self.peek(0) else { return self.report_unexpected("text") };
        let text = text.to_string();
        self.at += 1;
        Ok(text)
    }

    /// Runs `parse` one level deeper.
    pub fn parse_nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting == MAX_NESTING {
            let error = Diagnostic::error(self.loc(), format!("this is nested deeper than the limit of {MAX_NESTING}"));
            return Err(error.with_help("give the inner parts names"));
        }
        self.nesting += 1;
        let siblings = std::mem::take(&mut self.chain);
        let parsed = parse(self);
        self.chain = self.chain.max(siblings);
        self.nesting -= 1;
        parsed
    }

    /// Counts one more link in a chain, which makes the tree taller without any nesting in the text.
    pub fn extend_chain(&mut self) -> Parsed<()> {
        self.chain += 1;
        if self.chain > MAX_CHAIN {
            let error = Diagnostic::error(self.loc(), format!("this chain is longer than the limit of {MAX_CHAIN}"));
            return Err(error.with_help("give parts of it names"));
        }
        Ok(())
    }
}
