//! Roc's number types, and number literals before they have a type.

/// A built-in number type. The order is the one in which a literal tries them as its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberType {
    Dec,
    I64,
    U64,
    I128,
    U128,
    I32,
    U32,
    I16,
    U16,
    I8,
    U8,
    F64,
    F32,
}

use NumberType::*;

/// The digits that a `Dec` keeps after its point.
const DEC_PLACES: i64 = 18;

impl NumberType {
    pub const ALL: [Self; 13] = [Dec, I64, U64, I128, U128, I32, U32, I16, U16, I8, U8, F64, F32];

    pub fn name(self) -> &'static str {
        ["Dec", "I64", "U64", "I128", "U128", "I32", "U32", "I16", "U16", "I8", "U8", "F64", "F32"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|ty| ty.name() == name)
    }

    pub fn bit_width(self) -> u32 {
        match self {
            I8 | U8 => 8,
            I16 | U16 => 16,
            I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
            I128 | U128 | Dec => 128,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, F32 | F64)
    }

    pub fn is_signed(self) -> bool {
        !matches!(self, U8 | U16 | U32 | U64 | U128)
    }

    /// The magnitudes of the lowest and the highest value of an integer type, or of a `Dec`'s bits.
    pub fn limits(self) -> (u128, u128) {
        let all = u128::MAX >> (128 - self.bit_width());
        if self.is_signed() { (all / 2 + 1, all / 2) } else { (0, all) }
    }
}

/// A set of number types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberTypes(u16);

impl NumberTypes {
    pub fn contains(self, ty: NumberType) -> bool {
        self.0 >> ty as u16 & 1 == 1
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = NumberType> {
        NumberType::ALL.into_iter().filter(move |&ty| self.contains(ty))
    }
}

/// The exact value of a literal: `digits` divided by ten to the power `places`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Numeral {
    pub negative: bool,
    pub digits: Box<str>,
    pub places: i64,
    /// Written with a point, so not an integer whatever its value.
    pub has_point: bool,
}

impl Numeral {
    pub fn whole(negative: bool, magnitude: u128) -> Self {
        Self { negative, digits: magnitude.to_string().into(), places: 0, has_point: false }
    }

    /// The magnitude times ten to the power `places`, if that is whole and fits.
    fn scaled(&self, places: i64) -> Option<u128> {
        let significant = self.digits.trim_end_matches('0');
        if significant.is_empty() {
            return Some(0);
        }
        let zeros = (self.digits.len() - significant.len()) as i64 + places - self.places;
        significant.parse::<u128>().ok()?.checked_mul(10u128.checked_pow(zeros.try_into().ok()?)?)
    }

    /// The bits of this value as an integer or a `Dec`, sign-extended, if it is one.
    pub fn to_integer(&self, ty: NumberType) -> Option<i128> {
        let magnitude = match ty {
            Dec => self.scaled(DEC_PLACES)?,
            _ if self.has_point => return None,
            _ => self.scaled(0)?,
        };
        let (lowest, highest) = ty.limits();
        let fits = magnitude <= if self.negative { lowest } else { highest };
        fits.then(|| if self.negative { magnitude.wrapping_neg() } else { magnitude } as i128)
    }

    /// The nearest float of that type, unless the value is beyond its range.
    pub fn to_float(&self, ty: NumberType) -> Option<f64> {
        let text = format!("{}{}e{}", if self.negative { "-" } else { "" }, self.digits, -self.places);
        let value = if ty == F32 { text.parse::<f32>().ok()?.into() } else { text.parse::<f64>().ok()? };
        value.is_finite().then_some(value)
    }

    pub fn fits(&self, ty: NumberType) -> bool {
        // Every value of fewer than 39 whole digits is within the range of both float types.
        match ty.is_float() {
            true => self.digits.len() as i64 - self.places < 39 || self.to_float(ty).is_some(),
            false => self.to_integer(ty).is_some(),
        }
    }

    pub fn types(&self) -> NumberTypes {
        NumberTypes(NumberType::ALL.into_iter().map(|ty| u16::from(self.fits(ty)) << ty as u16).sum())
    }

    /// The numbers before and after the point, each in base 256, and how many decimal digits follow the point.
    pub fn parts(&self) -> (Vec<u8>, Vec<u8>, u64) {
        let places = self.places.max(0) as usize;
        let digits = format!("{:0>places$}{}", self.digits, "0".repeat((-self.places).max(0) as usize));
        let (before, after) = digits.split_at(digits.len() - places);
        let bytes = |digits: &str| match digits.parse::<num_bigint::BigUint>() {
            Ok(number) if number.bits() > 0 => number.to_bytes_be(),
            _ => Vec::new(),
        };
        (bytes(before), bytes(after), places as u64)
    }
}

impl std::fmt::Display for Numeral {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sign = if self.negative { "-" } else { "" };
        match usize::try_from(self.places).ok().and_then(|places| self.digits.len().checked_sub(places)) {
            _ if self.places == 0 => write!(f, "{sign}{}", self.digits),
            Some(whole @ 1..) => write!(f, "{sign}{}.{}", &self.digits[..whole], &self.digits[whole..]),
            _ => write!(f, "{sign}{}e{}", self.digits, -self.places),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(digits: &str, places: i64) -> Numeral {
        Numeral { negative: false, digits: digits.into(), places, has_point: places > 0 }
    }

    #[test]
    fn integers_fit_up_to_their_limits() {
        assert_eq!(Numeral::whole(true, 128).to_integer(I8), Some(-128));
        assert_eq!(Numeral::whole(false, 128).to_integer(I8), None);
        assert_eq!(Numeral::whole(true, 1).to_integer(U64), None);
        assert_eq!(Numeral::whole(false, u128::MAX).to_integer(U128), Some(-1));
    }

    #[test]
    fn a_point_rules_out_the_integer_types() {
        assert_eq!(decimal("10", 1).types().iter().collect::<Vec<_>>(), [Dec, F64, F32]);
        assert_eq!(decimal("25", 1).to_integer(Dec), Some(2_500_000_000_000_000_000));
    }

    #[test]
    fn parts_are_in_base_256() {
        assert_eq!(decimal("25614", 2).parts(), (vec![1, 0], vec![14], 2));
    }
}
