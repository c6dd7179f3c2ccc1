//! Numbers from text, in the syntax that `number_token` defines.

use core::str::FromStr;

use super::number_token::{Syntax, Token};
use super::{dec, outcome};
use crate::Text;
use crate::routine::{RawStr, validate_utf8};

routines! {
    /// Returns whether the text is a valid integer, whether it has a minus sign, and the magnitude.
    fn parse_integer(text: RawStr) -> (bool, bool, u128) {
        let digits = text.strip_prefix(b"-").unwrap_or(&text);
        let (is_valid, magnitude) = outcome(read_digits(digits).or_else(|| read_magnitude(validate_utf8(&text))));
        (is_valid, digits.len() < text.len(), magnitude)
    }

    /// Fails for a number that a Dec cannot hold exactly.
    fn parse_dec(text: &str) -> (bool, i128) {
        let magnitude = Decimal::scan(text).and_then(|decimal| decimal.scaled(dec::PLACES));
        outcome(magnitude.and_then(|magnitude| dec::signed(text.starts_with('-'), magnitude)))
    }

    /// Reads `inf` and `nan` too, but fails for digits that round to infinity.
    fn parse_f64(text: &str) -> (bool, f64) {
        let from_hex = |token: &Token| round_hex_float(token, f64::MANTISSA_DIGITS, f64::MIN_EXP);
        outcome(read_float(text, from_hex, f64::is_infinite))
    }

    fn parse_f32(text: &str) -> (bool, f32) {
        let from_hex = |token: &Token| round_hex_float(token, f32::MANTISSA_DIGITS, f32::MIN_EXP) as f32;
        outcome(read_float(text, from_hex, f32::is_infinite))
    }
}

/// The number `digits * 10^exponent`, where `digits` has no trailing zero.
pub(super) struct Decimal {
    pub digits: u128,
    pub exponent: i64,
}

impl Decimal {
    /// The magnitude of digits with an optional point and exponent.
    pub fn scan(text: &str) -> Option<Decimal> {
        Self::from_token(&Token::parse(text, Syntax::Dec)?)
    }

    fn from_token(token: &Token) -> Option<Decimal> {
        let mut digits: u128 = 0;
        // Zeros wait here, so that any number of trailing ones is harmless.
        let mut zeros: u32 = 0;
        for digit in token.digits() {
            if digit == 0 {
                zeros += u32::from(digits != 0);
            } else {
                digits = digits.checked_mul(10u128.checked_pow(zeros + 1)?)?.checked_add(digit.into())?;
                zeros = 0;
            }
        }
        let exponent = if digits == 0 { 0 } else { token.exponent + i64::from(zeros) - token.count_fraction_digits() };
        Some(Decimal { digits, exponent })
    }

    /// The number times `10^places`, if that is whole and fits.
    fn scaled(self, places: u32) -> Option<u128> {
        let power = u32::try_from(self.exponent + i64::from(places)).ok()?;
        self.digits.checked_mul(10u128.checked_pow(power)?)
    }
}

/// The value of 1 to 19 decimal digits.
#[inline]
fn read_digits(digits: &[u8]) -> Option<u128> {
    let append_digit = |number: u64, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u64::from(digit - b'0'));
    (1..20).contains(&digits.len()).then(|| digits.iter().try_fold(0, append_digit))?.map(u128::from)
}

#[inline(never)]
fn read_magnitude(text: &str) -> Option<u128> {
    let token = Token::parse(text, Syntax::Integer).filter(|token| token.exponent >= 0)?;
    if token.radix == 10 {
        return Decimal::from_token(&token)?.scaled(0);
    }
    token.digits().try_fold(0u128, |n, digit| n.checked_mul(token.radix.into())?.checked_add(digit.into()))
}

fn read_float<F: FromStr + Copy>(text: &str, from_hex: fn(&Token) -> F, is_infinite: fn(F) -> bool) -> Option<F> {
    // Digits with at most a point among them mean the same in Rust.
    if let [b'0'..=b'9', .., b'0'..=b'9'] = text.strip_prefix('-').unwrap_or(text).as_bytes()
        && text.bytes().all(|byte| byte <= b'9')
        && let Ok(value) = text.parse()
    {
        return (!is_infinite(value)).then_some(value);
    }
    let token = Token::parse(text, Syntax::Float)?;
    let value = if token.radix == 16 {
        from_hex(&token)
    } else {
        let mut plain = Text::new();
        text.split('_').for_each(|piece| plain.push_str(piece));
        plain.parse().ok()?
    };
    (!is_infinite(value) || token.digits().next().is_none()).then_some(value)
}

/// The nearest value, ties to even, of the float type whose `MANTISSA_DIGITS` and `MIN_EXP` are given.
fn round_hex_float(token: &Token, precision: u32, min_exponent: i32) -> f64 {
    let (mut significand, mut exponent) = (0u128, token.exponent - 4 * token.count_fraction_digits());
    for digit in token.digits() {
        if significand >> 100 == 0 {
            significand = significand << 4 | u128::from(digit);
        } else {
            // The lowest bit is sticky: it records whether any dropped digit was nonzero.
            (significand, exponent) = (significand | u128::from(digit != 0), exponent + 4);
        }
    }
    let width = i64::from(u128::BITS - significand.leading_zeros());
    let dropped = (width.max(i64::from(min_exponent) - exponent) - i64::from(precision)).clamp(0, 120);
    let (kept, twice_remainder) = (significand >> dropped, (significand & ((1 << dropped) - 1)) * 2);
    let rounded = kept + u128::from(twice_remainder + (kept & 1) > 1 << dropped);
    let magnitude = libm::scalbn(rounded as f64, (exponent + dropped).clamp(-5000, 5000) as i32);
    if token.is_negative { -magnitude } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        for (text, negative, magnitude) in [
            ("0", false, 0),
            ("-42", true, 42),
            ("+007", false, 7),
            ("1_000", false, 1000),
            ("2e5", false, 200_000),
            ("0e99", false, 0),
            ("-0xfF", true, 255),
            ("0b101", false, 5),
            ("340282366920938463463374607431768211455", false, u128::MAX),
        ] {
            assert_eq!(parse_integer(RawStr(text.as_bytes())), (true, negative, magnitude), "{text}");
        }
        let too_large = "340282366920938463463374607431768211456";
        for text in ["", "-", "-+1", "1.0", "1e", "e1", "1e-1", "_1", "1_", "1__0", "0x", "0b2", " 1", "é", too_large]
        {
            assert!(!parse_integer(RawStr(text.as_bytes())).0, "{text}");
        }
    }

    #[test]
    fn decimals() {
        assert_eq!(parse_dec("-.5"), (true, -dec::ONE / 2));
        assert_eq!(parse_dec("1.5e-17"), (true, 15));
        assert_eq!(parse_dec(&format!("1.{}", "0".repeat(100))), (true, dec::ONE));
        assert_eq!(parse_dec("-170141183460469231731.687303715884105728"), (true, i128::MIN));
        for text in ["", ".", "1.2.3", "1e-19", "170141183460469231731.687303715884105728", "nan"] {
            assert!(!parse_dec(text).0, "{text}");
        }
    }

    #[test]
    fn floats() {
        assert_eq!(parse_f64("1_0.25"), (true, 10.25));
        assert_eq!(parse_f64("-inf"), (true, f64::NEG_INFINITY));
        assert!(parse_f64("1e39").0 && !parse_f32("1e39").0);
        assert!(!parse_f64("1_.0").0 && !parse_f64("").0);
    }

    #[test]
    fn hex_floats_round_to_nearest_even() {
        for (text, expected) in [
            ("-0x1.8p1", -3.0),
            ("0x.8", 0.5),
            ("0x1.00000000000008", 1.0),
            ("0x1.000000000000080000000000000000001", 1f64.next_up()),
            ("0x1.00000000000018", 1f64.next_up().next_up()),
            ("0x1p-1075", 0.0),
            ("0x1.1p-1075", f64::from_bits(1)),
            ("0x1p-99999999999999999999", 0.0),
            ("0x1.fffffffffffffp1023", f64::MAX),
        ] {
            assert_eq!(parse_f64(text), (true, expected), "{text}");
        }
        assert_eq!(parse_f32("0x1.8p-149"), (true, f32::from_bits(2)));
        assert!(!parse_f32("0x1.ffffffp127").0 && !parse_f64("0x1p1024").0);
    }
}
