//! Goes on after a syntax error, at the next definition. Indentation means nothing to Roc, but it is the best guide
//! to where a broken definition was meant to end.

use super::lexer::Token;
use super::parser::Parser;
use super::{CLOSES_NOTHING, Parsed, is_unfinished};
use terrace_dialects::{Diagnostic, FileId};

/// Each piece of a file that the lexer rejects may cost another pass over it.
const MAX_PIECES: usize = 40;

impl Parser<'_> {
    /// Reads definitions up to and including `end`, which closes the current group. Their errors are kept for later.
    pub fn parse_definitions(&mut self, end: &Token, mut read: impl FnMut(&mut Self) -> Parsed<()>) {
        let first = self.at;
        while self.peek(0) != end {
            let start = self.at;
            if let Err(error) = read(self) {
                self.errors.push(error);
                let (failed_at, margin) = (self.at, self.indentation(first));
                self.at = self.skip_group(start);
                while self.peek(0) != end && (self.at < failed_at || !self.sees_definition(margin)) {
                    self.at = self.skip_group(self.at);
                }
            }
        }
        self.at += 1;
    }

    /// How far the token at `index` is indented, if it starts a line.
    fn indentation(&self, index: usize) -> Option<usize> {
        let before = &self.text[..self.lexeme(index).loc.start as usize];
        let trimmed = before.trim_end_matches([' ', '\t']);
        (trimmed.is_empty() || trimmed.ends_with('\n')).then_some(before.len() - trimmed.len())
    }

    fn sees_definition(&self, margin: Option<usize>) -> bool {
        let is_named = matches!(self.peek(0), Token::Lower(_) | Token::Upper(_))
            && matches!(self.lexeme(self.skip_pattern()).token, Token::Mark("=" | ":" | ":=" | "::"));
        (is_named || self.sees("expect") || self.sees("expect!") || self.sees("import"))
            && self.indentation(self.at).is_some_and(|own| margin.is_none_or(|margin| own <= margin))
    }
}

/// Where each line after `start` begins that looks like the first of a top-level definition.
fn find_definition_lines(text: &str, start: usize) -> impl Iterator<Item = usize> {
    text[start..].match_indices('\n').map(move |(index, _)| start + index + 1).filter(|&line| {
        let after_word = text[line..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_!".contains(c));
        let word = &text[line..text.len() - after_word.len()];
        let is_type = word.starts_with(|c: char| c.is_ascii_uppercase()) && after_word.starts_with('(');
        ["expect", "expect!", "import"].contains(&word)
            || is_type
            || !word.is_empty() && after_word.trim_start().starts_with(['=', ':'])
    })
}

/// All the syntax errors in the text from `start`, which the lexer rejects with `lexer_error`. Each definition that the
/// lexer rejects is cut out, and the text on either side of it is read by itself.
pub fn collect_errors_after_lexer_error(
    file: FileId,
    text: &str,
    start: usize,
    lexer_error: &Diagnostic,
) -> Vec<Diagnostic> {
    let (mut errors, mut pieces) = (Vec::new(), vec![(start, text.len())]);
    for _ in 0..MAX_PIECES {
        let Some((start, end)) = pieces.pop() else { break };
        let found = match Parser::new(file, &text[..end], start) {
            Ok(parser) => parser.parse_file().err().unwrap_or_default(),
            Err(error) => {
                let (lines, offset) = (|| find_definition_lines(&text[..end], start), error.loc.start as usize);
                pieces.extend(lines().find(|&line| line > offset).map(|next| (next, end)));
                pieces.extend(lines().take_while(|&line| line <= offset).last().map(|broken| (start, broken)));
                vec![error]
            }
        };
        // A cut at the wrong offset would cause these.
        let is_doubtful =
            |error: &Diagnostic| end < text.len() && is_unfinished(error) || error.message.ends_with(CLOSES_NOTHING);
        errors.extend(found.into_iter().filter(|error| error == lexer_error || !is_doubtful(error)));
    }
    errors.sort_by_key(|error| error.loc);
    errors
}
