//! Float functions. None calls the C library, so they compute the same bits on every machine.

use super::single;

routines! {
    fn f64_pow(base: f64, exponent: f64) -> f64 { libm::pow(base, exponent) }
    fn f64_sin(x: f64) -> f64 { libm::sin(x) }
    fn f64_cos(x: f64) -> f64 { libm::cos(x) }
    fn f64_tan(x: f64) -> f64 { libm::tan(x) }
    fn f64_asin(x: f64) -> f64 { libm::asin(x) }
    fn f64_acos(x: f64) -> f64 { libm::acos(x) }
    fn f64_atan(x: f64) -> f64 { libm::atan(x) }
    fn f64_atan2(y: f64, x: f64) -> f64 { libm::atan2(y, x) }
    fn f64_exp(x: f64) -> f64 { libm::exp(x) }
    fn f64_exp2(x: f64) -> f64 { libm::exp2(x) }
    fn f64_expm1(x: f64) -> f64 { libm::expm1(x) }
    fn f64_log(x: f64) -> f64 { libm::log(x) }
    fn f64_log2(x: f64) -> f64 { libm::log2(x) }
    fn f64_log10(x: f64) -> f64 { libm::log10(x) }
    fn f64_log1p(x: f64) -> f64 { libm::log1p(x) }
    fn f64_sinh(x: f64) -> f64 { libm::sinh(x) }
    fn f64_cosh(x: f64) -> f64 { libm::cosh(x) }
    fn f64_tanh(x: f64) -> f64 { libm::tanh(x) }
    fn f64_asinh(x: f64) -> f64 { libm::asinh(x) }
    fn f64_acosh(x: f64) -> f64 { libm::acosh(x) }
    fn f64_atanh(x: f64) -> f64 { libm::atanh(x) }
    fn f64_cbrt(x: f64) -> f64 { libm::cbrt(x) }
    fn f64_erf(x: f64) -> f64 { libm::erf(x) }

    fn f32_pow(base: f32, exponent: f32) -> f32 { libm::powf(base, exponent) }
    fn f32_sin(x: f32) -> f32 { single::sin_cos(x).0 }
    fn f32_cos(x: f32) -> f32 { single::sin_cos(x).1 }
    fn f32_tan(x: f32) -> f32 {
        let (sin, cos) = single::sin_cos(x);
        sin / cos
    }
    fn f32_asin(x: f32) -> f32 { single::asin(x) }
    fn f32_acos(x: f32) -> f32 { libm::acosf(x) }
    fn f32_atan2(y: f32, x: f32) -> f32 { libm::atan2(y.into(), x.into()) as f32 }
    fn f32_atan(x: f32) -> f32 { single::atan(x) }
}
