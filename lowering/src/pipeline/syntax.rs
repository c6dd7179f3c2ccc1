//! The text of a pipeline: `name{key=value ...}(nested, ...)`, separated by commas.

use std::ops::Range;
use terrace_dialects::{Diagnostic, FileId, Loc};

/// The names whose parentheses hold more of this syntax. What any other name holds is MLIR's or LLVM's to read.
pub(super) const GROUPS: [&str; 5] = ["flow", "rc", "mlir", "repeat", "builtin.module"];
const MAX_NESTING: usize = 32;

#[derive(Clone, Copy)]
pub(crate) struct Span<'t> {
    pub text: &'t str,
    pub loc: Loc,
}

pub(crate) struct Element<'t> {
    pub whole: Span<'t>,
    pub name: Span<'t>,
    /// What stands between the braces.
    options: Option<Span<'t>>,
    /// What stands between the parentheses.
    pub inner: Option<Span<'t>>,
    /// The same, read as elements, if this is one of the [`GROUPS`].
    pub children: Vec<Element<'t>>,
}

impl<'t> Span<'t> {
    fn slice(self, range: Range<usize>) -> Self {
        let start = self.loc.bytes().start;
        Self { text: &self.text[range.clone()], loc: Loc::new(self.loc.file, start + range.start..start + range.end) }
    }

    fn trim(self) -> Self {
        let start = self.text.len() - self.text.trim_start().len();
        self.slice(start..start + self.text.trim().len())
    }

    pub fn error(self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.loc, message)
    }

    /// The end of the bracket that opens at `start`.
    fn closing(self, start: usize) -> Result<usize, Diagnostic> {
        let mut expected = Vec::new();
        for (at, byte) in self.text.bytes().enumerate().skip(start) {
            match byte {
                _ if expected.last() == Some(&byte) => drop(expected.pop()),
                _ if expected.last() == Some(&b'"') => {}
                b'"' => expected.push(b'"'),
                b'(' => expected.push(b')'),
                b'{' => expected.push(b'}'),
                b')' | b'}' => break,
                _ => {}
            }
            if expected.is_empty() {
                return Ok(at + 1);
            }
        }
        Err(self.slice(start..start + 1).error("this bracket is never closed"))
    }

    /// Takes the bracket that the text starts with, if it is `open`, and returns what is inside.
    fn take_bracket(&mut self, open: char) -> Result<Option<Self>, Diagnostic> {
        if !self.text.starts_with(open) {
            return Ok(None);
        }
        let end = self.closing(0)?;
        let inside = self.slice(1..end - 1).trim();
        *self = self.slice(end..self.text.len()).trim();
        Ok(Some(inside))
    }

    fn take_while(&mut self, test: impl Fn(char) -> bool) -> Self {
        let end = self.text.find(|c| !test(c)).unwrap_or(self.text.len());
        let taken = self.slice(0..end);
        *self = self.slice(end..self.text.len()).trim();
        taken
    }

    fn expected(self, what: &str) -> Diagnostic {
        self.slice(0..self.text.ceil_char_boundary(1)).error(format!("expected {what}"))
    }
}

impl<'t> Element<'t> {
    /// Each option's name and value. A name alone means `true`.
    pub fn options(&self) -> Vec<(Span<'t>, Span<'t>)> {
        let is_separator = |c: char| c == ',' || c.is_whitespace();
        let (mut found, mut rest) = (Vec::new(), self.options.unwrap_or(self.name.slice(0..0)));
        while !rest.text.is_empty() {
            let option = rest.take_while(|c| !is_separator(c));
            rest.take_while(is_separator);
            found.extend(match option.text.find('=') {
                Some(at) => Some((option.slice(0..at), option.slice(at + 1..option.text.len()))),
                None => (!option.text.is_empty()).then_some((option, Span { text: "true", ..option })),
            });
        }
        found
    }
}

pub(crate) fn parse(text: &str, file: FileId) -> Result<Vec<Element<'_>>, Diagnostic> {
    let whole = Span { text, loc: Loc::new(file, 0..text.len()) };
    match text.find('\0') {
        Some(at) => Err(whole.slice(at..at + 1).error("unexpected character '\\0'")),
        None => elements(whole.trim(), 0),
    }
}

fn elements(mut rest: Span, depth: usize) -> Result<Vec<Element>, Diagnostic> {
    if depth > MAX_NESTING {
        return Err(rest.error(format!("a pipeline may nest at most {MAX_NESTING} deep")));
    }
    let mut found = Vec::new();
    while !rest.text.is_empty() {
        let start = rest;
        let name = rest.take_while(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        if name.text.is_empty() {
            return Err(start.expected("the name of a pass"));
        }
        let (options, inner) = (rest.take_bracket('{')?, rest.take_bracket('(')?);
        let whole = start.slice(0..start.text.len() - rest.text.len()).trim();
        let nested = inner.filter(|_| GROUPS.contains(&name.text));
        let children = nested.map_or(Ok(Vec::new()), |inner| elements(inner, depth + 1))?;
        found.push(Element { whole, name, options, inner, children });
        if rest.take_while(|c| c == ',').text.is_empty() && !rest.text.is_empty() {
            return Err(rest.expected("a comma"));
        }
    }
    Ok(found)
}
