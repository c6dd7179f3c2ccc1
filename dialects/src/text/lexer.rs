//! Splits IR text into tokens.

use crate::{Diagnostic, FileId, Loc};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Value,
    Symbol,
    Label,
    /// A type or attribute of a dialect, as in `!matrix.dense` and `#arith.fastmath`.
    Qualified,
    Number,
    Str,
    Punctuation,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// As written, with any sigil and quotes.
    pub text: &'a str,
    pub loc: Loc,
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

pub(super) fn tokenize(text: &str, file: FileId) -> Result<Vec<Token<'_>>, Diagnostic> {
    let bytes = text.as_bytes();
    let skip =
        |from: usize, keep: &dyn Fn(usize) -> bool| (from..bytes.len()).find(|&at| !keep(at)).unwrap_or(bytes.len());
    let word = |from| skip(from, &|at| is_word_byte(bytes[at]));
    let string = |quote: usize| {
        let mut at = quote + 1;
        loop {
            match bytes.get(at) {
                Some(b'"') => return Ok(at + 1),
                Some(b'\\') if bytes.get(at + 1) != Some(&b'\n') => at += 2,
                Some(b'\n') | None => {
                    return Err(Diagnostic::error(
                        Loc::new(file, quote..quote + 1),
                        "this string does not end on its line",
                    ));
                }
                Some(_) => at += 1,
            }
        }
    };
    let is_exponent_sign = |at: usize| matches!(bytes[at], b'+' | b'-') && matches!(bytes[at - 1], b'e' | b'E');
    let (mut tokens, mut start) = (Vec::new(), 0);
    while start < bytes.len() {
        let (kind, end) = match (bytes[start], bytes.get(start + 1).copied().unwrap_or_default()) {
            (byte, _) if byte.is_ascii_whitespace() => (None, start + 1),
            (b'/', b'/') => (None, skip(start, &|at| bytes[at] != b'\n')),
            (b'%', next) if is_word_byte(next) => (Some(Kind::Value), word(start + 1)),
            (b'^', next) if is_word_byte(next) => (Some(Kind::Label), word(start + 1)),
            (b'!' | b'#', next) if is_word_byte(next) => (Some(Kind::Qualified), word(start + 1)),
            (b'@', next) if is_word_byte(next) => (Some(Kind::Symbol), word(start + 1)),
            (b'@', b'"') => (Some(Kind::Symbol), string(start + 1)?),
            (b'"', _) => (Some(Kind::Str), string(start)?),
            (b'0'..=b'9', _) | (b'-', b'0'..=b'9') => {
                (Some(Kind::Number), skip(start + 1, &|at| is_word_byte(bytes[at]) || is_exponent_sign(at)))
            }
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => (Some(Kind::Word), word(start)),
            (b'.', b'.') if bytes.get(start + 2) == Some(&b'.') => (Some(Kind::Punctuation), start + 3),
            (b'-' | b'=', b'>') | (b'.', b'.') => (Some(Kind::Punctuation), start + 2),
            (byte, _) if b"()[]{}<>,:=|".contains(&byte) => (Some(Kind::Punctuation), start + 1),
            _ => {
                let character = text[start..].chars().next().unwrap_or_default();
                let loc = Loc::new(file, start..start + character.len_utf8());
                return Err(Diagnostic::error(loc, format!("unexpected character {character:?}")));
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, text: &text[start..end], loc: Loc::new(file, start..end) }));
        start = end;
    }
    let end = text.trim_end().len();
    tokens.push(Token { kind: Kind::End, text: "", loc: Loc::new(file, end..end) });
    Ok(tokens)
}

impl Token<'_> {
    /// The name or string that this token spells, without its sigil, quotes and escapes.
    pub fn content(self) -> Result<String, Diagnostic> {
        let text = self.text.strip_prefix('@').unwrap_or(self.text);
        let Some(quoted) = text.strip_prefix('"') else { return Ok(text.into()) };
        let mut rest = &quoted.as_bytes()[..quoted.len() - 1];
        let mut bytes = Vec::new();
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        while !rest.is_empty() {
            let (byte, length) = match rest {
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', escaped @ (b'\\' | b'"'), ..] => (*escaped, 2),
                [b'\\', digits @ ..] => match digits.first().and_then(digit).zip(digits.get(1).and_then(digit)) {
                    Some((high, low)) => ((high * 16 + low) as u8, 3),
                    None => {
                        let help = r#"the escapes are \n, \t, \\, \" and a byte as two hexadecimal digits"#;
                        return Err(Diagnostic::error(self.loc, "this string has an unknown escape").with_help(help));
                    }
                },
                _ => (rest[0], 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        String::from_utf8(bytes).map_err(|_| Diagnostic::error(self.loc, "this string is not valid UTF-8"))
    }
}
