//! Numbers as text.

use super::dec;
use super::parse::Decimal;
use crate::Text;
use crate::routine::ShortText;

routines! {
    fn u64_to_str(n: u64) -> ShortText { format_integer(n, false) }
    fn i64_to_str(n: i64) -> ShortText { format_integer(n.unsigned_abs(), n < 0) }
    fn u128_to_str(n: u128) -> Text { itoa::Buffer::new().format(n).into() }
    fn i128_to_str(n: i128) -> Text { itoa::Buffer::new().format(n).into() }

    /// Has at least one digit on each side of the point, and no exponent.
    fn dec_to_str(attos: i128) -> Text {
        let mut buffer = itoa::Buffer::new();
        let all = buffer.format(attos.unsigned_abs());
        let (digits, point) = if attos == 0 { (all, 1) } else { (all.trim_end_matches('0'), all.len() as i64 - i64::from(dec::PLACES)) };
        let mut text = Text::from(if attos < 0 { "-" } else { "" });
        push_positional(&mut text, digits, point);
        if point >= digits.len() as i64 {
            text.push_str(".0");
        }
        text
    }

    /// The shortest digits that read back as the same number, with an exponent below 1e-4 and from 1e16 up.
    fn f64_to_str(x: f64) -> Text { float(zmij::Buffer::new().format(x)) }
    fn f32_to_str(x: f32) -> Text { float(zmij::Buffer::new().format(x)) }
}

/// Digits that are stored one by one stall the loads of the string's words, so these are computed in the words.
#[inline]
fn format_integer(magnitude: u64, is_negative: bool) -> ShortText {
    const GROUP: u64 = 100_000_000;
    const ASCII_ZEROS: u64 = 0x3030_3030_3030_3030;
    let prepend = |text: ShortText, bytes: u64, len: usize| {
        let [first, second, third] = text.words.map(|word| u128::from(word) << (8 * len));
        let words = [first as u64 | bytes, (second | first >> 64) as u64, (third | second >> 64) as u64];
        ShortText { words, len: text.len + len }
    };
    let prepend_leading = |text, number| {
        let digits = split_digits(number);
        let zero_count = (digits | 1 << 56).trailing_zeros() as usize / 8;
        prepend(text, (digits | ASCII_ZEROS) >> (8 * zero_count), 8 - zero_count)
    };
    let (mut text, mut rest) = (ShortText { words: [0; 3], len: 0 }, magnitude);
    if rest < GROUP && !is_negative {
        return prepend_leading(text, rest);
    }
    while rest >= GROUP {
        (text, rest) = (prepend(text, split_digits(rest % GROUP) | ASCII_ZEROS, 8), rest / GROUP);
    }
    text = prepend_leading(text, rest);
    if is_negative { prepend(text, b'-'.into(), 1) } else { text }
}

/// The eight digits of a number below 10^8, one in each byte, with the most significant in the lowest.
#[inline]
fn split_digits(number: u64) -> u64 {
    // Each multiplication and shift divides every lane, by 100 and then by 10.
    let quads = (number / 10_000) | ((number % 10_000) << 32);
    let hundreds = ((quads * 10_486) >> 20) & 0x0000_007F_0000_007F;
    let pairs = hundreds | (quads - 100 * hundreds) << 16;
    let tens = ((pairs * 103) >> 10) & 0x000F_000F_000F_000F;
    tens | (pairs - 10 * tens) << 8
}

/// Lays out the digits that `zmij` chose.
fn float(shortest: &str) -> Text {
    let unsigned = shortest.trim_start_matches('-');
    if unsigned.starts_with(|first: char| first.is_ascii_digit())
        && !unsigned.starts_with("0.0000")
        && !unsigned.bytes().any(|byte| byte == b'e')
    {
        return shortest.strip_suffix(".0").unwrap_or(shortest).into();
    }
    let Some(decimal) = Decimal::scan(unsigned) else {
        return if shortest == "NaN" { "nan" } else { shortest }.into();
    };
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(decimal.digits);
    let point = digits.len() as i64 + decimal.exponent;
    let mut text = Text::from(&shortest[..shortest.len() - unsigned.len()]);
    if (-3..=16).contains(&point) {
        push_positional(&mut text, digits, point);
    } else {
        push_positional(&mut text, digits, 1);
        text.push('e');
        text.push_str(itoa::Buffer::new().format(point - 1));
    }
    text
}

/// Writes `digits` with the point after the first `point` of them, padded with zeros. A whole number gets no point.
fn push_positional(text: &mut Text, digits: &str, point: i64) {
    let (whole, fraction) = digits.split_at(point.clamp(0, digits.len() as i64) as usize);
    text.push_str(if whole.is_empty() { "0" } else { whole });
    (digits.len() as i64..point).for_each(|_| text.push('0'));
    if !fraction.is_empty() {
        text.push('.');
        (point..0).for_each(|_| text.push('0'));
        text.push_str(fraction);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_match_the_standard_library() {
        let powers = (0..20).map(|exponent| 10u64.pow(exponent)).flat_map(|power| [power - 1, power, power + 1]);
        let lanes = (0..10_000).flat_map(|quad| [quad, quad * 10_001, quad * 1_000_100_010_001]);
        for number in powers.chain(lanes).chain([u64::MAX, 1 << 63]) {
            assert_eq!(u64_to_str(number).as_bytes(), number.to_string().as_bytes());
            let negated = (number as i64).wrapping_neg();
            assert_eq!(i64_to_str(negated).as_bytes(), negated.to_string().as_bytes());
        }
    }

    #[test]
    fn floats() {
        let texts =
            ["3", "0.1", "-0", "0", "inf", "-inf", "nan", "1e16", "1000000000000000", "0.0001", "9.9e-5", "-1.5e-7"];
        for text in texts {
            assert_eq!(&*f64_to_str(text.parse().unwrap()), text);
            assert_eq!(&*f32_to_str(text.parse().unwrap()), text);
        }
        assert_eq!(&*f64_to_str(f64::MAX), "1.7976931348623157e308");
    }

    #[test]
    fn decimals() {
        for (attos, text) in [
            (0, "0.0"),
            (300 * dec::ONE, "300.0"),
            (-dec::ONE / 4, "-0.25"),
            (1, "0.000000000000000001"),
            (i128::MIN, "-170141183460469231731.687303715884105728"),
        ] {
            assert_eq!(&*dec_to_str(attos), text);
        }
    }
}
