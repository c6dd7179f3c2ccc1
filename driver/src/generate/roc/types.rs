//! Roc types, and the signatures with type variables that describe the library.

use std::fmt;

pub const INTEGER_NAMES: &[&str] = &["U8", "I8", "U16", "I16", "U32", "I32", "U64", "I64", "I128"];

/// A constructor with its arguments. Most are named as in Roc. The others are:
///
/// - `Tuple(a, b)`, `Record(a, b)` and `Union(a, b)`, which [`Display`](fmt::Display) spells out;
/// - `Fn(parameters.., result)`;
/// - `Fallible(a)`, a `Try` with whichever error the library returns, whereas `Try(a)` has the error `Failed`;
/// - the variables `n` and `m` for integers, and `a`, `b` and `c` for [data](Type::is_data).
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub name: &'static str,
    pub arguments: Vec<Type>,
}

pub type Substitution = indexmap::IndexMap<&'static str, Type>;

impl Type {
    pub fn new(name: &'static str, arguments: impl Into<Vec<Self>>) -> Self {
        Self { name, arguments: arguments.into() }
    }

    /// Parses types that are separated by commas, up to a closing parenthesis or the end of `text`.
    pub fn parse_list(text: &mut &'static str) -> Vec<Self> {
        let mut types = Vec::new();
        while !text.is_empty() && !text.starts_with(')') {
            let (name, rest) = text.split_at(text.find(['(', ')', ',']).unwrap_or(text.len()));
            let mut arguments = Vec::new();
            *text = rest;
            if let Some(inner) = rest.strip_prefix('(') {
                *text = inner;
                arguments = Self::parse_list(text);
                *text = &text[1..];
            }
            *text = text.trim_start_matches(", ");
            types.push(Self { name, arguments });
        }
        types
    }

    pub fn as_integer(&self) -> Option<IntegerType> {
        let width = self.name.strip_prefix(['U', 'I'])?.parse().ok()?;
        Some(IntegerType { width, is_signed: self.name.starts_with('I') })
    }

    /// Whether `==`, hashing and `Str.inspect` see the whole value.
    pub fn is_data(&self) -> bool {
        !matches!(self.name, "Fn" | "Iter" | "Set" | "Dict" | "Chain" | "Box" | "Fallible")
    }

    pub fn is_variable(&self) -> bool {
        self.name.len() == 1
    }

    /// Extends `substitution` so that it turns this type into `concrete`. Returns whether that is possible.
    pub fn unify(&self, concrete: &Self, substitution: &mut Substitution) -> bool {
        if self.is_variable() {
            let is_allowed =
                if matches!(self.name, "n" | "m") { concrete.as_integer().is_some() } else { concrete.is_data() };
            return is_allowed && substitution.entry(self.name).or_insert_with(|| concrete.clone()) == concrete;
        }
        (self.name, self.arguments.len()) == (concrete.name, concrete.arguments.len())
            && self.arguments.iter().zip(&concrete.arguments).all(|(own, other)| own.unify(other, substitution))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().map(Self::to_string).collect();
        match (self.name, &arguments[..]) {
            (name, []) => f.write_str(name),
            ("Tuple", [a, b]) => write!(f, "({a}, {b})"),
            ("Record", [a, b]) => write!(f, "{{ first : {a}, second : {b} }}"),
            ("Union", [a, b]) => write!(f, "[Empty, One({a}), Two({a}, {b})]"),
            ("Try" | "Fallible", [a]) => write!(f, "Try({a}, [Failed])"),
            ("Fn", [parameters @ .., result]) => write!(f, "({} -> {result})", parameters.join(", ")),
            (name, _) => write!(f, "{name}({})", arguments.join(", ")),
        }
    }
}

#[derive(Clone, Copy)]
pub struct IntegerType {
    pub width: u32,
    pub is_signed: bool,
}

impl IntegerType {
    pub fn get_highest(self) -> i128 {
        (u128::MAX >> (128 - self.width + u32::from(self.is_signed))) as i128
    }

    pub fn get_lowest(self) -> i128 {
        if self.is_signed { !self.get_highest() } else { 0 }
    }

    /// The low bits of `value`, zero-extended.
    pub fn get_bits(self, value: i128) -> u128 {
        value as u128 & (u128::MAX >> (128 - self.width))
    }

    pub fn wrap(self, value: i128) -> i128 {
        let shift = 128 - self.width;
        if self.is_signed { (value << shift) >> shift } else { self.get_bits(value) as i128 }
    }

    pub fn keep_in_range(self, value: Option<i128>) -> Option<i128> {
        value.filter(|&value| self.wrap(value) == value)
    }
}
