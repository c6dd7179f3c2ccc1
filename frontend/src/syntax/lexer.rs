//! Text to tokens. Guarantees that brackets and strings are balanced, and tells each opening token
//! where its partner is, so that the parser can look past a group in one step.

use super::Parsed;
use crate::number::{NumberType, Numeral};
use terrace_dialects::{Diagnostic, FileId, Loc, Symbol};

/// The most digits in a number, and the largest exponent.
const MAX_DIGITS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Lower(Symbol),
    Upper(Symbol),
    DotLower(Symbol),
    DotUpper(Symbol),
    /// `.?name`
    DotOptional(Symbol),
    DotIndex(u32),
    Number(Box<Numeral>),
    /// A keyword or punctuation. A string is `"`, texts and `${ }` groups in turn, and `"`.
    Mark(&'static str),
    /// A `-` that cannot be a subtraction.
    Negate,
    Text(Box<str>),
    End,
}

pub struct Lexeme {
    pub token: Token,
    pub loc: Loc,
    pub after_space: bool,
    /// The index of the last token of the group that this one opens, or else its own index.
    pub group_end: u32,
}

const KEYWORDS: [&str; 19] = [
    "and", "as", "break", "continue", "crash", "dbg", "else", "expect", "expect!", "for", "for!", "if", "import", "in",
    "match", "or", "return", "var", "while",
];

/// Longer marks come before their prefixes.
const MARKS: [&str; 36] = [
    "(", ")", ",", "{", "}", "[", "]", "==", "=>", "=", "|>", "|", ":=", "::", ":", "->", "-", "+", "*", "//", "/",
    "%", "...", "..<", "..=", "..", ".", "!=", "!", "<=", "<", ">=", ">", "??", "?", "_",
];

#[derive(Clone, Copy, PartialEq)]
enum Quote {
    Double,
    /// `\\` to the end of the line
    Line,
}

struct Lexer<'s> {
    file: FileId,
    text: &'s str,
    at: usize,
    lexemes: Vec<Lexeme>,
    /// Each unclosed token's index, and for `${` the kind of string to go back to.
    open: Vec<(usize, Option<Quote>)>,
}

pub fn lex(file: FileId, text: &str, start: usize) -> Parsed<Vec<Lexeme>> {
    let mut lexer = Lexer { file, text, at: start, lexemes: Vec::new(), open: Vec::new() };
    if let Some((offset, control)) = text[start..].match_indices(is_bidirectional_control).next() {
        let (loc, code) = (Loc::new(file, start + offset..start + offset + control.len()), control.escape_unicode());
        let error = Diagnostic::error(loc, format!("the bidirectional control character {code} is not allowed"));
        return Err(error.with_help("in a string, write it as an escape such as `\\u(202E)`"));
    }
    loop {
        lexer.at = lexer.skip_blanks();
        if lexer.at == text.len() {
            break;
        }
        lexer.read_token()?;
    }
    if let Some(&(index, _)) = lexer.open.last() {
        let loc = lexer.lexemes[index].loc;
        return Err(Diagnostic::error(loc, format!("this `{}` {}", &text[loc.bytes()], super::NEVER_CLOSED)));
    }
    lexer.at = text.trim_end().len();
    lexer.push(Token::End, lexer.at);
    Ok(lexer.lexemes)
}

/// Whether `character` changes the order in which an editor displays the text around it.
fn is_bidirectional_control(character: char) -> bool {
    matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// What starts a string that runs to the end of the line, if `text` begins with it.
fn find_line_opener(text: &str) -> Option<&'static str> {
    [r"\\", r#"""""#].into_iter().find(|opener| text.starts_with(opener))
}

impl<'s> Lexer<'s> {
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, expected: impl Fn(u8) -> bool) -> &'s str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| expected(byte)).count();
        self.at += length;
        &rest[..length]
    }

    fn skip_blanks(&self) -> usize {
        let mut rest = self.rest().trim_ascii_start();
        while rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, after)| after).trim_ascii_start();
        }
        self.text.len() - rest.len()
    }

    fn report_error<T>(&self, start: usize, message: impl Into<String>) -> Parsed<T> {
        Err(Diagnostic::error(Loc::new(self.file, start..self.at), message))
    }

    fn push(&mut self, token: Token, start: usize) {
        let after_space = self.lexemes.last().is_none_or(|last| (last.loc.end as usize) < start);
        let (loc, group_end) = (Loc::new(self.file, start..self.at), self.lexemes.len() as u32);
        self.lexemes.push(Lexeme { token, loc, after_space, group_end });
    }

    fn push_opening(&mut self, mark: &'static str, start: usize, resumes: Option<Quote>) {
        self.open.push((self.lexemes.len(), resumes));
        self.push(Token::Mark(mark), start);
    }

    fn push_closing(&mut self, mark: &'static str, start: usize) -> Parsed<()> {
        let Some((index, resumes)) = self.open.pop() else {
            return self.report_error(start, format!("this `{mark}` {}", super::CLOSES_NOTHING));
        };
        let expected = match self.lexemes[index].token {
            Token::Mark("(") => ")",
            Token::Mark("[") => "]",
            Token::Mark("\"") => "\"",
            _ => "}",
        };
        if mark != expected {
            let error = self.report_error(start, format!("expected `{expected}`, found `{mark}`"));
            return error.map_err(|error| error.with_label(self.lexemes[index].loc, "to close this"));
        }
        self.lexemes[index].group_end = self.lexemes.len() as u32;
        self.push(Token::Mark(mark), start);
        resumes.map_or(Ok(()), |quote| self.read_string_text(quote))
    }

    fn read_word(&mut self) -> &'s str {
        let start = self.at;
        self.at += if self.rest().starts_with("_$") { 2 } else { 1 };
        self.take_while(is_word);
        if self.peek(0) == b'!' && !self.text.as_bytes()[start].is_ascii_uppercase() {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    fn touches_operand(&self) -> bool {
        self.lexemes.last().is_some_and(|last| {
            let ends_operand = !matches!(last.token, Token::Mark(mark) if ![")", "]", "}", "\"", "?"].contains(&mark));
            ends_operand && last.loc.end as usize == self.at
        })
    }

    fn read_token(&mut self) -> Parsed<()> {
        let start = self.at;
        let token = match (self.peek(0), self.peek(1)) {
            (b'a'..=b'z', _) | (b'$' | b'_', b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_') | (b'_', b'$') => {
                let word = self.read_word();
                KEYWORDS
                    .iter()
                    .find(|&&keyword| keyword == word)
                    .map_or_else(|| Token::Lower(word.into()), |k| Token::Mark(k))
            }
            (b'A'..=b'Z', _) => Token::Upper(self.read_word().into()),
            (b'0'..=b'9', _) => return self.read_number(),
            (b'-', b'0'..=b'9') if !self.touches_operand() => return self.read_number(),
            (b'-', b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'(' | b'$') if !self.touches_operand() => {
                self.at += 1;
                Token::Negate
            }
            (b'.', b'a'..=b'z' | b'_' | b'$') => {
                self.at += 1;
                Token::DotLower(self.read_word().into())
            }
            (b'.', b'A'..=b'Z') => {
                self.at += 1;
                Token::DotUpper(self.read_word().into())
            }
            (b'.', b'?') if matches!(self.peek(2), b'a'..=b'z' | b'_' | b'$') => {
                self.at += 2;
                Token::DotOptional(self.read_word().into())
            }
            (b'.', b'0'..=b'9') => {
                self.at += 1;
                let index = self.take_while(|byte| byte.is_ascii_digit()).parse();
                Token::DotIndex(index.or_else(|_| self.report_error(start, "no tuple has this many elements"))?)
            }
            _ if let Some(opener) = find_line_opener(self.rest()) => return self.read_string(opener, Quote::Line),
            (b'"', _) => return self.read_string("\"", Quote::Double),
            (b'\'', _) => self.read_character()?,
            _ => return self.read_mark(),
        };
        self.push(token, start);
        Ok(())
    }

    fn read_mark(&mut self) -> Parsed<()> {
        let (start, rest) = (self.at, self.rest());
        let Some(mark) = MARKS.into_iter().find(|mark| rest.starts_with(mark)) else {
            let character = self.next_character().unwrap_or_default();
            let shown =
                if character.is_ascii_graphic() { character.into() } else { character.escape_debug().to_string() };
            let error = self.report_error(start, format!("unexpected character `{shown}`"));
            return error.map_err(|error| match character {
                '\\' => error.with_help("a function is written `|x| x + 1`"),
                '&' => {
                    error.with_help("write `a and b` for a conjunction, and `{ ..record, field: value }` for an update")
                }
                ';' => error.with_help("statements need no separator"),
                _ => error,
            });
        };
        self.at += mark.len();
        match mark {
            "(" | "[" | "{" => self.push_opening(mark, start, None),
            ")" | "]" | "}" => self.push_closing(mark, start)?,
            _ => self.push(Token::Mark(mark), start),
        }
        Ok(())
    }

    fn read_digits(&mut self, radix: u32) -> Parsed<String> {
        let (start, text) = (self.at, self.take_while(|byte| byte == b'_' || char::from(byte).is_digit(radix)));
        if text.contains('_') && text.split('_').any(str::is_empty) {
            return self.report_error(start, "a `_` in a number needs a digit on each side");
        }
        Ok(text.replace('_', ""))
    }

    fn read_number(&mut self) -> Parsed<()> {
        let start = self.at;
        let negative = self.peek(0) == b'-';
        self.at += usize::from(negative);
        let radix = match (self.peek(0), self.peek(1).to_ascii_lowercase()) {
            (b'0', b'x') => 16,
            (b'0', b'o') => 8,
            (b'0', b'b') => 2,
            _ => 10,
        };
        let numeral = if radix == 10 {
            self.read_decimal(start, negative)?
        } else {
            self.at += 2;
            let magnitude = u128::from_str_radix(&self.read_digits(radix)?, radix);
            Numeral::whole(
                negative,
                magnitude.or_else(|_| self.report_error(start, "expected up to 128 bits of digits"))?,
            )
        };
        self.push(Token::Number(Box::new(numeral)), start);
        let end = self.at;
        let suffix = self.take_while(is_word);
        if !suffix.is_empty() {
            // The old `7u8` stands for `7.U8`.
            let Some(ty) = NumberType::ALL.into_iter().find(|ty| ty.name().to_lowercase() == suffix) else {
                return self.report_error(start, "this is not a number");
            };
            self.push(Token::DotUpper(ty.name().into()), end);
        }
        Ok(())
    }

    fn read_decimal(&mut self, start: usize, negative: bool) -> Parsed<Numeral> {
        let mut digits = self.read_digits(10)?;
        if digits.len() > 1 && digits.starts_with('0') {
            return self.report_error(start, "a number cannot start with a zero");
        }
        let (whole, has_point) = (digits.len(), self.peek(0) == b'.' && self.peek(1).is_ascii_digit());
        if has_point {
            self.at += 1;
            digits += &self.read_digits(10)?;
        }
        let mut exponent = 0;
        let sign = usize::from(b"+-".contains(&self.peek(1)));
        if b"eE".contains(&self.peek(0)) && self.peek(1 + sign).is_ascii_digit() {
            let direction = if self.peek(1) == b'-' { -1 } else { 1 };
            self.at += 1 + sign;
            exponent = direction * self.read_digits(10)?.parse().unwrap_or(i64::MAX);
        }
        if digits.len() > MAX_DIGITS || exponent.abs() > MAX_DIGITS as i64 {
            return self.report_error(start, format!("a number's length and its exponent are limited to {MAX_DIGITS}"));
        }
        Ok(Numeral { negative, places: (digits.len() - whole) as i64 - exponent, digits: digits.into(), has_point })
    }

    fn next_character(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|character| self.at += character.len_utf8())
    }

    /// The character of an escape whose backslash has been read.
    fn read_escape(&mut self) -> Parsed<char> {
        let start = self.at - 1;
        match self.next_character() {
            Some('n') => Ok('\n'),
            Some('r') => Ok('\r'),
            Some('t') => Ok('\t'),
            Some(character @ ('\\' | '"' | '\'' | '$')) => Ok(character),
            Some('u') if self.peek(0) == b'(' => {
                self.at += 1;
                let code = u32::from_str_radix(self.take_while(|byte| byte.is_ascii_hexdigit()), 16);
                match (code.ok().and_then(char::from_u32), self.next_character()) {
                    (Some(character), Some(')')) => Ok(character),
                    _ => self.report_error(start, "expected a Unicode scalar value in hexadecimal, as in `\\u(1F600)`"),
                }
            }
            _ => self
                .report_error(start, "unknown escape")
                .map_err(|error| error.with_help(r#"the escapes are \n \r \t \\ \" \' \$ and \u(1F600)"#)),
        }
    }

    fn read_character(&mut self) -> Parsed<Token> {
        let start = self.at;
        self.at += 1;
        let character = match self.next_character() {
            Some('\\') => Some(self.read_escape()?),
            other => other.filter(|character| !"'\n".contains(*character)),
        };
        match (character, self.next_character()) {
            (Some(character), Some('\'')) => Ok(Token::Number(Box::new(Numeral::whole(false, character.into())))),
            _ => self.report_error(start, "single quotes hold exactly one character"),
        }
    }

    fn read_string(&mut self, opener: &str, quote: Quote) -> Parsed<()> {
        let start = self.at;
        self.at += opener.len();
        self.push_opening("\"", start, None);
        self.read_string_text(quote)
    }

    /// Reads a string up to its end or its next interpolation.
    fn read_string_text(&mut self, quote: Quote) -> Parsed<()> {
        let (start, mut text) = (self.at, String::new());
        loop {
            let ends_line = self.at == self.text.len() || self.peek(0) == b'\n';
            if ends_line && quote == Quote::Double {
                let opening = self.open.last().map_or(start, |&(index, _)| self.lexemes[index].loc.start as usize);
                return self.report_error(opening, "this string is not closed on its line");
            }
            if ends_line && let Some(opener) = find_line_opener(&self.text[self.skip_blanks()..]) {
                self.at = self.skip_blanks() + opener.len();
                text.push('\n');
            } else if ends_line || quote == Quote::Double && self.peek(0) == b'"' {
                self.push(Token::Text(text.into()), start);
                let end = self.at;
                self.at += usize::from(!ends_line);
                return self.push_closing("\"", end);
            } else if self.rest().starts_with("${") {
                self.push(Token::Text(text.into()), start);
                self.at += 2;
                self.push_opening("${", self.at - 2, Some(quote));
                return Ok(());
            } else {
                match self.next_character() {
                    Some('\\') => text.push(self.read_escape()?),
                    character => text.extend(character),
                }
            }
        }
    }
}
