//! Transcendental functions of a Dec, as power series in binary fixed point with about twice a Dec's places.

use ethnum::I256;

use super::dec;

const BITS: u32 = 120;
const ONE: I256 = I256::new(1 << BITS);
const HALF_PI: I256 = I256::new(0x192_1FB5_4442_D184_6989_8CC5_1701_B83A);
const LN_2: I256 = I256::new(0xB1_7217_F7D1_CF79_ABC9_E3B3_9803_F2F7);

/// A multiple of 2^-120, of magnitude less than four.
#[derive(Clone, Copy)]
pub(super) struct Fixed(I256);

impl Fixed {
    pub fn to_dec(self) -> i128 {
        nearest(self.0 * dec::ONE, ONE).as_i128()
    }

    pub fn ratio_to_dec(self, divisor: Fixed) -> Option<i128> {
        (divisor.0 != 0).then(|| nearest(self.0 * dec::ONE, divisor.0))?.try_into().ok()
    }

    pub fn sin_cos(angle: i128) -> (Fixed, Fixed) {
        let x = from_dec(angle) % (HALF_PI * 4);
        let (mut sin, mut cos) = (I256::ZERO, I256::ZERO);
        for (power, term) in exponential_terms(x).enumerate() {
            *if power % 2 == 0 { &mut cos } else { &mut sin } += if power % 4 < 2 { term } else { -term };
        }
        (Fixed(sin), Fixed(cos))
    }

    pub fn atan(n: i128) -> Fixed {
        Fixed::atan2(n, dec::ONE)
    }

    /// The angle of the point `(x, y)`, above -pi and at most pi. The origin's is zero.
    pub fn atan2(y: i128, x: i128) -> Fixed {
        let (y, x) = (I256::new(y), I256::new(x));
        let right_angle = if y < 0 { -HALF_PI } else { HALF_PI };
        Fixed(match () {
            _ if y.abs() > x.abs() => right_angle - arctangent(div(x, y)),
            _ if x == 0 => I256::ZERO,
            _ if x < 0 => right_angle * 2 + arctangent(div(y, x)),
            _ => arctangent(div(y, x)),
        })
    }

    pub fn asin(n: i128) -> Option<Fixed> {
        let x = from_dec(n);
        (x.abs() <= ONE).then(|| Fixed(arctangent(div(x, ONE + sqrt(ONE - mul(x, x)))) * 2))
    }

    pub fn acos(n: i128) -> Option<Fixed> {
        Some(Fixed(HALF_PI - Fixed::asin(n)?.0))
    }

    /// Raises a positive Dec to a Dec, as `2^twos * e^rest`.
    pub fn pow(base: i128, exponent: i128) -> Option<i128> {
        let logarithm = (ln(base) - ln(dec::ONE)) * exponent / dec::ONE;
        // Beyond these limits the result is zero or too large anyway.
        let twos = (logarithm / LN_2).clamp(I256::new(-100), I256::new(100)).as_i32();
        let power: I256 = exponential_terms(logarithm % LN_2).sum();
        nearest(power * dec::ONE, I256::ONE << (BITS as i32 - twos)).try_into().ok()
    }
}

fn from_dec(attos: i128) -> I256 {
    (I256::new(attos) << BITS) / dec::ONE
}

fn nearest(dividend: I256, divisor: I256) -> I256 {
    let doubled = dividend * 2 / divisor;
    (doubled + doubled.signum()) / 2
}

fn mul(a: I256, b: I256) -> I256 {
    a * b / ONE
}

fn div(a: I256, b: I256) -> I256 {
    (a << BITS) / b
}

fn sqrt(x: I256) -> I256 {
    dec::square_root(x.as_u256() << BITS).as_i256()
}

/// `x^n / n!`, until it vanishes.
fn exponential_terms(x: I256) -> impl Iterator<Item = I256> {
    (1..)
        .scan(ONE, move |term, n: i128| Some(core::mem::replace(term, mul(*term, x) / n)))
        .take_while(|&term| term != 0)
}

/// `x + x * ratio / 3 + x * ratio^2 / 5 + ...`: atanh for the ratio `x^2`, and atan for `-x^2`.
fn odd_series(x: I256, ratio: I256) -> I256 {
    let powers = core::iter::successors(Some(x), |&power| Some(mul(power, ratio))).take_while(|&power| power != 0);
    powers.zip((1i128..).step_by(2)).map(|(power, n)| power / n).sum()
}

/// For a magnitude of at most one. Halving the angle first makes the series converge quickly.
fn arctangent(x: I256) -> I256 {
    let half = div(x, ONE + sqrt(ONE + mul(x, x)));
    odd_series(half, -mul(half, half)) * 2
}

/// The logarithm of a positive integer.
fn ln(n: i128) -> I256 {
    let twos = n.ilog2();
    let mantissa = (I256::new(n) << BITS) >> twos;
    let x = div(mantissa - ONE, mantissa + ONE);
    LN_2 * i128::from(twos) + odd_series(x, mul(x, x)) * 2
}
