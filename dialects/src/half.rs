//! The two floats of 16 bits. Ops on them compute in `f64` and round once more, which for the basic ones
//! yields the same bits as rounding the exact result.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Half {
    /// IEEE's binary16.
    F16,
    /// The upper half of an `f32`.
    Bf16,
}

impl Half {
    pub const fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::Bf16 => 7,
        }
    }

    /// The exponent of the largest finite values.
    pub const fn bias(self) -> i32 {
        (1 << (14 - self.fraction_bits())) - 1
    }

    pub const fn infinity(self) -> u16 {
        0x7FFF >> self.fraction_bits() << self.fraction_bits()
    }

    pub const fn nan(self) -> u16 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    /// The gap between neighbouring values whose stored exponent is `exponent`.
    fn unit(self, exponent: i32) -> f64 {
        2f64.powi(exponent.max(1) - self.bias() - self.fraction_bits() as i32)
    }

    pub fn widen(self, bits: u16) -> f64 {
        let (magnitude, one) = (bits & 0x7FFF, 1 << self.fraction_bits());
        let value = match magnitude.cmp(&self.infinity()) {
            std::cmp::Ordering::Greater => f64::NAN,
            std::cmp::Ordering::Equal => f64::INFINITY,
            std::cmp::Ordering::Less if magnitude < one => f64::from(magnitude) * self.unit(0),
            std::cmp::Ordering::Less => f64::from(one + magnitude % one) * self.unit((magnitude / one).into()),
        };
        if bits >> 15 == 1 { -value } else { value }
    }

    /// The nearest value, or the even one of two that are equally near.
    pub fn narrow(self, value: f64) -> u16 {
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023 + self.bias()).max(1);
        let magnitude = if value.is_nan() {
            self.nan()
        } else if exponent > 2 * self.bias() {
            self.infinity()
        } else {
            ((exponent as u16 - 1) << self.fraction_bits())
                + (value.abs() / self.unit(exponent)).round_ties_even() as u16
        };
        u16::from(value.is_sign_negative()) << 15 | magnitude
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_value_comes_back_and_ties_go_to_even() {
        for half in [Half::F16, Half::Bf16] {
            for bits in 0..half.infinity() {
                assert_eq!(half.narrow(-half.widen(bits)), bits | 0x8000);
                let between = half.widen(bits).midpoint(half.widen(bits + 1));
                assert!(between.is_infinite() || half.narrow(between) == bits.next_multiple_of(2));
            }
        }
        assert_eq!([0x3C00, 0x7BFF, 1].map(|bits| Half::F16.widen(bits)), [1.0, 65504.0, 2f64.powi(-24)]);
        assert_eq!(Half::Bf16.widen(0x4049), f64::from(f32::from_bits(0x4049_0000)));
    }
}
