//! Arithmetic on Dec: an `i128` that counts attos. Products, quotients and roots truncate; the rest round to nearest.

use ethnum::U256;

use super::fixed::Fixed;
use super::outcome;

pub(super) const PLACES: u32 = 18;
pub(super) const ONE: i128 = 10i128.pow(PLACES);

routines! {
    fn dec_mul(a: i128, b: i128) -> (bool, i128) { outcome(mul(a, b)) }
    fn dec_div(a: i128, b: i128) -> (bool, i128) { outcome(div(a, b)) }

    /// The root of the magnitude.
    fn dec_sqrt(n: i128) -> i128 { square_root(U256::new(n.unsigned_abs()) * ONE as u128).as_i128() }

    /// A whole exponent multiplies, so it truncates like `dec_mul`. Fails for a fractional power of a negative number.
    fn dec_pow(base: i128, exponent: i128) -> (bool, i128) { outcome(pow(base, exponent)) }

    fn dec_sin(angle: i128) -> i128 { Fixed::sin_cos(angle).0.to_dec() }
    fn dec_cos(angle: i128) -> i128 { Fixed::sin_cos(angle).1.to_dec() }

    fn dec_tan(angle: i128) -> (bool, i128) {
        let (sin, cos) = Fixed::sin_cos(angle);
        outcome(sin.ratio_to_dec(cos))
    }

    fn dec_asin(n: i128) -> (bool, i128) { outcome(Fixed::asin(n).map(Fixed::to_dec)) }
    fn dec_acos(n: i128) -> (bool, i128) { outcome(Fixed::acos(n).map(Fixed::to_dec)) }
    fn dec_atan(n: i128) -> i128 { Fixed::atan(n).to_dec() }
    fn dec_atan2(y: i128, x: i128) -> i128 { Fixed::atan2(y, x).to_dec() }
}

pub(super) fn signed(negative: bool, magnitude: u128) -> Option<i128> {
    if negative { 0i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
}

/// Rounds down, by Newton's method from above.
pub(super) fn square_root(n: U256) -> U256 {
    let mut root = U256::ONE << (256 - n.leading_zeros()).div_ceil(2);
    while root > 0 && n / root < root {
        root = (root + n / root) >> 1;
    }
    root
}

fn mul(a: i128, b: i128) -> Option<i128> {
    let (high, low) = (U256::new(a.unsigned_abs()) * b.unsigned_abs()).into_words();
    if high >= ONE as u128 {
        return None;
    }
    let (upper, carried) = divide_by_one(high << 64 | low >> 64);
    let (lower, _) = divide_by_one(u128::from(carried) << 64 | u128::from(low as u64));
    signed((a < 0) != (b < 0), u128::from(upper) << 64 | u128::from(lower))
}

/// The quotient and remainder by 10^18 of a number below 10^18 * 2^64.
///
/// Dec is Roc's default number type, so this multiplies by a reciprocal instead of calling a 128-bit division.
fn divide_by_one(n: u128) -> (u64, u64) {
    const SHIFT: u32 = (ONE as u64).ilog2();
    const RECIPROCAL: u128 = (1 << (64 + SHIFT)) / ONE as u128;
    // Both factors are rounded down, which leaves the estimate a few short at most.
    let mut quotient = (((n >> 64) * RECIPROCAL + ((u128::from(n as u64) * RECIPROCAL) >> 64)) >> SHIFT) as u64;
    let remainder = (n as u64).wrapping_sub(quotient.wrapping_mul(ONE as u64));
    quotient += remainder / ONE as u64;
    (quotient, remainder % ONE as u64)
}

fn div(a: i128, b: i128) -> Option<i128> {
    let quotient = (U256::new(a.unsigned_abs()) * ONE as u128).checked_div(b.unsigned_abs().into())?;
    signed((a < 0) != (b < 0), quotient.try_into().ok()?)
}

fn pow(base: i128, exponent: i128) -> Option<i128> {
    if exponent % ONE != 0 {
        return if base > 0 { Fixed::pow(base, exponent) } else { (base == 0 && exponent > 0).then_some(0) };
    }
    let power = whole_pow(base, (exponent / ONE).unsigned_abs());
    match (exponent < 0, power) {
        (false, _) => power,
        (true, Some(power)) => div(ONE, power),
        // The reciprocal of a number too large for a Dec is less than an atto.
        (true, None) => Some(0),
    }
}

fn whole_pow(base: i128, exponent: u128) -> Option<i128> {
    if exponent == 0 {
        return Some(ONE);
    }
    let half = whole_pow(base, exponent / 2)?;
    let square = mul(half, half)?;
    if exponent % 2 == 1 { mul(square, base) } else { Some(square) }
}

#[cfg(test)]
mod tests {
    use ethnum::I256;

    use super::*;

    #[test]
    fn products_match_plain_wide_arithmetic() {
        let mut seed: u128 = 1;
        let mut random = || {
            seed = seed.wrapping_mul(0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645).wrapping_add(1);
            seed as i128 >> ((seed >> 64) % 128)
        };
        let edges = [0, 1, -1, ONE, -ONE, ONE - 1, ONE + 1, i128::MAX, i128::MIN];
        let pairs = edges.iter().flat_map(|&a| edges.map(|b| (a, b)));
        for (a, b) in pairs.chain((0..100_000).map(|_| (random(), random()))) {
            assert_eq!(mul(a, b), (I256::new(a) * b / ONE).try_into().ok(), "{a} * {b}");
        }
    }

    #[test]
    fn quotients_and_roots_truncate() {
        assert_eq!(div(-2 * ONE, 3 * ONE), Some(-666_666_666_666_666_666));
        assert_eq!(div(ONE, 0), None);
        assert_eq!(div(i128::MIN, -ONE), None);
        assert_eq!([0, 9 * ONE, 2 * ONE].map(dec_sqrt), [0, 3 * ONE, 1_414_213_562_373_095_048]);
    }

    #[test]
    fn powers() {
        assert_eq!(pow(-2 * ONE, 3 * ONE), Some(-8 * ONE));
        assert_eq!(pow(2 * ONE, -2 * ONE), Some(ONE / 4));
        assert_eq!(pow(9 * ONE, ONE / 2), Some(3 * ONE));
        assert_eq!(pow(ONE / 4, -3 * ONE / 2), Some(8 * ONE));
        assert_eq!(pow(2 * ONE, ONE / 2), Some(1_414_213_562_373_095_049));
        assert_eq!(pow(10 * ONE, -30 * ONE), Some(0));
        assert_eq!(pow(1, i128::MAX), Some(0));
        for (base, exponent) in [(-2 * ONE, ONE / 2), (0, -ONE), (10 * ONE, 21 * ONE), (i128::MAX, i128::MAX)] {
            assert_eq!(pow(base, exponent), None);
        }
    }

    #[test]
    fn trigonometry() {
        assert_eq!((dec_sin(0), dec_cos(0)), (0, ONE));
        assert_eq!(dec_sin(-ONE), -841_470_984_807_896_507);
        assert_eq!(dec_cos(100 * ONE), 862_318_872_287_683_934);
        assert_eq!(dec_tan(ONE), (true, 1_557_407_724_654_902_231));
        assert_eq!(dec_atan(-ONE), -785_398_163_397_448_310);
        assert_eq!(dec_atan(i128::MAX), 1_570_796_326_794_896_619);
        assert_eq!(dec_asin(ONE / 2), (true, 523_598_775_598_298_873));
        assert_eq!(dec_acos(-ONE), (true, 3_141_592_653_589_793_238));
        assert!(!dec_asin(ONE + 1).0);
    }
}
