//! The syntax of numbers in text. An underscore may stand between two digits.

use crate::routine::RawStr;

routines! {
    /// The length of the longest prefix that is a number of this [`Syntax`], or 0.
    fn str_number_len(text: RawStr<'_>, syntax: u64) -> u64 { utf8_number_len(&text, syntax) }

    fn utf8_number_len(bytes: &[u8], syntax: u64) -> u64 {
        let syntax = [Syntax::Integer, Syntax::Dec, Syntax::Float][syntax as usize];
        Token::scan(bytes, syntax).map_or(0, |token| token.len as u64)
    }
}

/// Each has an optional sign, and decimal digits with an optional exponent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    /// Also digits after `0x`, `0o` or `0b`.
    Integer,
    /// Also a decimal point.
    Dec,
    /// Also a decimal point, `inf`, `infinity`, `nan`, and hexadecimal with a binary exponent after `p`.
    Float,
}

/// A number at the start of some text. An infinity or NaN has no digits.
pub(super) struct Token<'a> {
    pub is_negative: bool,
    pub radix: u32,
    whole: &'a [u8],
    fraction: &'a [u8],
    /// Saturated far beyond the range of any type.
    pub exponent: i64,
    pub len: usize,
}

impl<'a> Token<'a> {
    /// The token that is the whole of `text`.
    pub fn parse(text: &'a str, syntax: Syntax) -> Option<Self> {
        Self::scan(text.as_bytes(), syntax).filter(|token| token.len == text.len())
    }

    fn scan(bytes: &'a [u8], syntax: Syntax) -> Option<Self> {
        let (is_negative, unsigned) = split_sign(bytes);
        let scan_digits = |text: &'a [u8], radix| {
            let (whole, rest) = split_digits(text, radix);
            let (fraction, rest) = match rest {
                [b'.', rest @ ..] if syntax != Syntax::Integer => split_digits(rest, radix),
                _ => (&[][..], rest),
            };
            let (exponent, rest) = match (radix, rest) {
                (10, [b'e' | b'E', after @ ..]) => split_exponent(after),
                (16, [b'p' | b'P', after @ ..]) if syntax == Syntax::Float => split_exponent(after),
                _ => None,
            }
            .unwrap_or((0, rest));
            let token = Self { is_negative, radix, whole, fraction, exponent, len: bytes.len() - rest.len() };
            (!whole.is_empty() || !fraction.is_empty()).then_some(token)
        };
        let scan_name = || {
            let starts_with = |name: &&[u8]| unsigned.get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
            let name = [&b"infinity"[..], b"inf", b"nan"].into_iter().find(starts_with)?;
            let len = bytes.len() - unsigned.len() + name.len();
            (syntax == Syntax::Float).then_some(Self {
                is_negative,
                radix: 10,
                whole: &[],
                fraction: &[],
                exponent: 0,
                len,
            })
        };
        let prefixed = match (syntax, unsigned) {
            (Syntax::Integer | Syntax::Float, [b'0', b'x' | b'X', digits @ ..]) => scan_digits(digits, 16),
            (Syntax::Integer, [b'0', b'o' | b'O', digits @ ..]) => scan_digits(digits, 8),
            (Syntax::Integer, [b'0', b'b' | b'B', digits @ ..]) => scan_digits(digits, 2),
            _ => None,
        };
        prefixed.or_else(|| scan_digits(unsigned, 10)).or_else(scan_name)
    }

    /// The value of each digit on either side of the point.
    pub fn digits(&self) -> impl Iterator<Item = u32> {
        digit_values(self.whole).chain(digit_values(self.fraction))
    }

    pub fn count_fraction_digits(&self) -> i64 {
        digit_values(self.fraction).count() as i64
    }
}

fn digit_values(digits: &[u8]) -> impl Iterator<Item = u32> {
    digits.iter().filter_map(|&byte| char::from(byte).to_digit(16))
}

fn split_sign(bytes: &[u8]) -> (bool, &[u8]) {
    match bytes {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, bytes),
    }
}

/// The leading digits with the underscores between them, and the rest.
fn split_digits(bytes: &[u8], radix: u32) -> (&[u8], &[u8]) {
    let is_digit = |index: usize| bytes.get(index).is_some_and(|&byte| char::from(byte).is_digit(radix));
    let is_separator = |index: usize| index > 0 && bytes[index] == b'_' && is_digit(index + 1);
    bytes.split_at((0..bytes.len()).find(|&index| !is_digit(index) && !is_separator(index)).unwrap_or(bytes.len()))
}

fn split_exponent(bytes: &[u8]) -> Option<(i64, &[u8])> {
    let (is_negative, unsigned) = split_sign(bytes);
    let (digits, rest) = split_digits(unsigned, 10);
    let magnitude = digit_values(digits).fold(0, |n: i64, digit| (n * 10 + i64::from(digit)).min(1 << 56));
    (!digits.is_empty()).then_some((if is_negative { -magnitude } else { magnitude }, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_longest_prefix_of_each_syntax() {
        for (text, expected) in [
            ("", [0, 0, 0]),
            ("-", [0, 0, 0]),
            (" 1", [0, 0, 0]),
            ("1.2.3", [1, 3, 3]),
            ("-.5x", [0, 3, 3]),
            ("7.", [1, 2, 2]),
            ("1_0__0", [3, 3, 3]),
            ("1._5", [1, 2, 2]),
            ("2e+1_0e", [6, 6, 6]),
            ("2e-", [1, 1, 1]),
            ("0x", [1, 1, 1]),
            ("0x1.8p1", [3, 1, 7]),
            ("0b102", [4, 1, 1]),
            ("-Infinite", [0, 0, 4]),
        ] {
            assert_eq!([0, 1, 2].map(|syntax| utf8_number_len(text.as_bytes(), syntax)), expected, "{text}");
        }
    }
}
