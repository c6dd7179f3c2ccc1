//! Trigonometry that rounds every step to single precision, as Roc's does.
//!
//! `libm` takes some steps in double precision. That is a little more accurate, but a program would print other digits
//! than it does under Roc. The polynomials are the well-known ones of FreeBSD's maths library, rounded to `f32`.

use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use ethnum::U256;

/// 2/pi with this many binary places, which is enough for the largest `f32`.
const PLACES: i32 = 230;
const TWO_OVER_PI: U256 =
    U256::from_words(0x28_BE60_DB93_9105_4A7F_09D5_F47D, 0x4D37_7036_D8A5_664F_10E4_107F_9458_EAF7);

/// pi/2 rounded down, and the remainder.
const RIGHT_ANGLE: (f32, f32) = (FRAC_PI_2.next_down(), 7.5497894e-8);

pub(super) fn sin_cos(angle: f32) -> (f32, f32) {
    if !angle.is_finite() {
        return (f32::NAN, f32::NAN);
    }
    let (right_angles, x) = if angle.abs() < FRAC_PI_4 { (0, angle.abs()) } else { reduce(angle.abs()) };
    let (x2, x4) = (x * x, (x * x) * (x * x));
    let sin = x + x * x2 * polynomial(x2, &[-0.16666667, 8.333329e-3, -1.9839335e-4, 2.7183114e-6]);
    let cos = polynomial(x2, &[1.0, -0.49999997])
        + x4 * 4.1666623e-2
        + x4 * x2 * polynomial(x2, &[-1.3886763e-3, 2.4390447e-5]);
    let (sin, cos) = (0..right_angles).fold((sin, cos), |(sin, cos), _| (cos, -sin));
    (sin * angle.signum(), cos)
}

/// The nearest number of right angles, modulo four, and the angle left over.
fn reduce(angle: f32) -> (u32, f32) {
    let (mantissa, exponent) = libm::frexpf(angle);
    let significand = libm::ldexpf(mantissa, 24) as u128;
    // Two whole bits and 126 of fraction. Read as signed, the fraction is the distance from the nearest whole number.
    let quarters = ((TWO_OVER_PI * significand) >> (PLACES + 24 - exponent - 126)).as_u128();
    let fraction = libm::ldexpf((quarters << 2) as i128 as f32, -128);
    ((quarters.wrapping_add(1 << 125) >> 126) as u32, fraction * RIGHT_ANGLE.0 + fraction * RIGHT_ANGLE.1)
}

/// From a half up, `asin(x)` is `pi/2 - 2 asin(sqrt((1 - x) / 2))`.
pub(super) fn asin(x: f32) -> f32 {
    if x.abs() < 0.5 {
        return libm::asinf(x);
    }
    let square = (1.0 - x.abs()) / 2.0;
    let excess = square * polynomial(square, &[0.16666587, -4.2743422e-2, -8.656363e-3])
        / polynomial(square, &[1.0, -0.70662963]);
    let half_complement = libm::sqrtf(square) + libm::sqrtf(square) * excess;
    (RIGHT_ANGLE.0 - (2.0 * half_complement - RIGHT_ANGLE.1)).copysign(x)
}

/// From 2^26 up, `libm` returns pi/2 rounded down instead of to nearest.
pub(super) fn atan(x: f32) -> f32 {
    if x.abs() >= (1 << 26) as f32 { FRAC_PI_2.copysign(x) } else { libm::atanf(x) }
}

fn polynomial(x: f32, coefficients: &[f32]) -> f32 {
    coefficients.iter().rev().fold(0.0, |sum, coefficient| coefficient + x * sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_magnitude_is_within_a_few_steps_of_double_precision() {
        let is_close = |ours: f32, exact: f64| ours.to_bits().abs_diff((exact as f32).to_bits()) <= 3;
        for x in (0..f32::INFINITY.to_bits()).step_by(20_011).map(f32::from_bits).flat_map(|x| [x, -x]) {
            let ((sin, cos), wide) = (sin_cos(x), f64::from(x));
            assert!(is_close(sin, wide.sin()) && is_close(cos, wide.cos()) && is_close(atan(x), wide.atan()), "{x}");
            assert!(if x.abs() <= 1.0 { is_close(asin(x), wide.asin()) } else { asin(x).is_nan() }, "{x}");
        }
        assert_eq!(asin(1.0), FRAC_PI_2);
        assert!(sin_cos(f32::INFINITY).0.is_nan());
    }
}
