//! How a pure routine, written once in safe Rust, is called by native code and by the interpreter.
//!
//! Natively, `terrace_NAME` takes one out-pointer per result and then the operands: `bool` and integers of up to 64
//! bits zero-extended to `u64`, floats by value, and 128-bit integers, strings and lists by pointer. Pointers need only
//! be 8-aligned. Operands are borrowed and results are owned.

use crate::abi::{List, Str};
use crate::{Bytes, Text};

/// The type of a routine's operand or result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Bool,
    /// An integer of this many bits.
    Int(u32),
    F32,
    F64,
    Str,
    /// A list of bytes.
    Bytes,
}

/// An operand or result as the interpreter sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RuntimeValue<'a> {
    Bool(bool),
    /// The integer's bits, zero-extended.
    Int(u128),
    F32(f32),
    F64(f64),
    /// A string's UTF-8.
    Str(&'a [u8]),
    Bytes(&'a [u8]),
}

/// Takes operands that match the routine's parameters, and hands each result to the callback in turn.
pub type Call = fn(&[RuntimeValue], &mut dyn FnMut(RuntimeValue));

#[derive(Clone, Copy, Debug)]
pub struct Routine {
    pub name: &'static str,
    /// `terrace_NAME`.
    pub symbol: &'static str,
    pub parameters: &'static [Kind],
    pub results: &'static [Kind],
    pub call: Call,
    /// The address of `terrace_NAME`.
    pub address: fn() -> usize,
}

pub fn all() -> impl Iterator<Item = &'static Routine> {
    crate::routines::TABLES.iter().copied().flatten()
}

pub fn find(name: &str) -> Option<&'static Routine> {
    all().find(|routine| routine.name == name)
}

/// A string operand that is not validated. IR can build a string that is not UTF-8, and a `&str` operand therefore
/// costs a scan of the whole string.
#[derive(Clone, Copy)]
pub struct RawStr<'a>(pub &'a [u8]);

impl core::ops::Deref for RawStr<'_> {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.0
    }
}

/// A string result that need not be UTF-8.
pub struct RawText(pub Bytes);

impl RawText {
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

/// A string result of at most 23 bytes, as little-endian words that end in zeros.
pub struct ShortText {
    pub(crate) words: [u64; 3],
    pub(crate) len: usize,
}

impl ShortText {
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        // SAFETY: the words are 24 initialised bytes, and every supported target is little-endian.
        let bytes: &[u8; 24] = unsafe { &*self.words.as_ptr().cast() };
        &bytes[..self.len]
    }
}

impl Output for ShortText {
    const KIND: Kind = Kind::Str;

    #[inline]
    unsafe fn store(self, out: *mut u8) {
        let inline = Str::from_words(self.words, self.len);
        unsafe { out.cast::<Str>().write(inline.unwrap_or_else(|| Str::copy_of(self.as_bytes()))) }
    }

    fn to_runtime_value(&self) -> RuntimeValue<'_> {
        RuntimeValue::Str(self.as_bytes())
    }
}

/// A string that is not UTF-8 becomes one replacement character.
#[inline]
pub(crate) fn validate_utf8(bytes: &[u8]) -> &str {
    if bytes.is_ascii() {
        // SAFETY: ASCII is UTF-8.
        return unsafe { str::from_utf8_unchecked(bytes) };
    }
    str::from_utf8(bytes).unwrap_or("\u{FFFD}")
}

/// A type that a routine can take.
pub trait Operand {
    const KIND: Kind;
    type Native;
    type Borrowed<'a>;

    /// # Safety
    /// A pointer must lead to a well-formed value that outlives `'a`.
    unsafe fn from_native<'a>(native: Self::Native) -> Self::Borrowed<'a>;
    fn from_runtime_value(runtime_value: RuntimeValue<'_>) -> Self::Borrowed<'_>;
}

/// A type that a routine can return.
pub trait Output {
    const KIND: Kind;

    /// # Safety
    /// `out` must have room for the native form of `KIND`.
    unsafe fn store(self, out: *mut u8);
    fn to_runtime_value(&self) -> RuntimeValue<'_>;
}

macro_rules! operand {
    ($ty:ty as $borrowed:ty, $kind:expr, $native:ident: $native_ty:ty => $load:expr, $runtime_value:pat => $take:expr) => {
        impl Operand for $ty {
            const KIND: Kind = $kind;
            type Native = $native_ty;
            type Borrowed<'a> = $borrowed;

            #[inline]
            unsafe fn from_native<'a>($native: $native_ty) -> Self::Borrowed<'a> {
                $load
            }

            fn from_runtime_value(runtime_value: RuntimeValue<'_>) -> Self::Borrowed<'_> {
                let $runtime_value = runtime_value else { panic!("a routine's operand has the wrong kind") };
                $take
            }
        }
    };
}

macro_rules! scalar {
    ($ty:ty, $kind:expr, $variant:ident($bits:ty), $native:ident: $native_ty:ty => $load:expr) => {
        operand!($ty as $ty, $kind, $native: $native_ty => $load, RuntimeValue::$variant(value) => value as $ty);

        impl Output for $ty {
            const KIND: Kind = $kind;

            #[inline]
            unsafe fn store(self, out: *mut u8) {
                unsafe { out.cast::<$ty>().write_unaligned(self) }
            }

            fn to_runtime_value(&self) -> RuntimeValue<'_> {
                RuntimeValue::$variant((*self as $bits).into())
            }
        }
    };
}

macro_rules! narrow_integers {
    ($($ty:ty as $bits:ty),*) => {
        $(scalar!($ty, Kind::Int(<$ty>::BITS), Int($bits), word: u64 => word as $ty);)*
    };
}

narrow_integers!(u8 as u8, i8 as u8, u16 as u16, i16 as u16, u32 as u32, i32 as u32, u64 as u64, i64 as u64);
scalar!(u128, Kind::Int(128), Int(u128), at: *const u128 => unsafe { at.read_unaligned() });
scalar!(i128, Kind::Int(128), Int(u128), at: *const i128 => unsafe { at.read_unaligned() });
scalar!(bool, Kind::Bool, Bool(bool), word: u64 => word != 0);
scalar!(f32, Kind::F32, F32(f32), value: f32 => value);
scalar!(f64, Kind::F64, F64(f64), value: f64 => value);
operand!(&[u8] as &'a [u8], Kind::Bytes, at: *const List => unsafe { (*at).bytes() }, RuntimeValue::Bytes(bytes) => bytes);
operand!(
    &str as &'a str,
    Kind::Str,
    at: *const Str => validate_utf8(unsafe { (*at).bytes() }),
    RuntimeValue::Str(bytes) => validate_utf8(bytes)
);
operand!(
    RawStr<'_> as RawStr<'a>,
    Kind::Str,
    at: *const Str => RawStr(unsafe { (*at).bytes() }),
    RuntimeValue::Str(bytes) => RawStr(bytes)
);

macro_rules! byte_output {
    ($ty:ident, $kind:ident, $native:ty) => {
        impl Output for $ty {
            const KIND: Kind = Kind::$kind;

            #[inline]
            unsafe fn store(self, out: *mut u8) {
                unsafe { out.cast::<$native>().write(<$native>::copy_of(self.as_bytes())) }
            }

            fn to_runtime_value(&self) -> RuntimeValue<'_> {
                RuntimeValue::$kind(self.as_bytes())
            }
        }
    };
}

byte_output!(Text, Str, Str);
byte_output!(RawText, Str, Str);
byte_output!(Bytes, Bytes, List);

/// Declares routines, and a table of them named `ROUTINES`.
///
/// Operands are `bool`, integers, floats, `&str`, [`RawStr`] and `&[u8]`. The result is `bool`, an integer, a float,
/// [`Text`], [`RawText`], [`ShortText`], [`Bytes`], or a tuple of up to four of those.
macro_rules! routines {
    ($($(#[$meta:meta])* $vis:vis fn $name:ident($($operand:ident: $ty:ty),* $(,)?) -> $result:tt $body:block)*) => {
        $($(#[$meta])* $vis fn $name($($operand: $ty),*) -> $result $body)*

        pub(crate) const ROUTINES: &[$crate::routine::Routine] =
            &[$(routines!(@results $name($($operand: $ty),*) $result)),*];
    };
    (@results $name:ident $operands:tt ($a:ty, $b:ty)) => {
        routines!(@describe $name $operands [a out_a: $a, b out_b: $b])
    };
    (@results $name:ident $operands:tt ($a:ty, $b:ty, $c:ty)) => {
        routines!(@describe $name $operands [a out_a: $a, b out_b: $b, c out_c: $c])
    };
    (@results $name:ident $operands:tt ($a:ty, $b:ty, $c:ty, $d:ty)) => {
        routines!(@describe $name $operands [a out_a: $a, b out_b: $b, c out_c: $c, d out_d: $d])
    };
    (@results $name:ident $operands:tt $a:ty) => {
        routines!(@describe $name $operands [a out_a: $a])
    };
    (@describe $name:ident($($operand:ident: $ty:ty),*) [$($result:ident $out:ident: $result_ty:ty),*]) => {{
        use $crate::routine::{Operand, Output, Routine};

        #[unsafe(export_name = concat!("terrace_", stringify!($name)))]
        #[allow(unused_parens, clippy::too_many_arguments)]
        unsafe extern "C" fn native($($out: *mut u8,)* $($operand: <$ty as Operand>::Native),*) {
            unsafe {
                let ($($result),*) = self::$name($(<$ty as Operand>::from_native($operand)),*);
                $($result.store($out);)*
            }
        }

        #[allow(unused_parens)]
        Routine {
            name: stringify!($name),
            symbol: concat!("terrace_", stringify!($name)),
            parameters: &[$(<$ty as Operand>::KIND),*],
            results: &[$(<$result_ty as Output>::KIND),*],
            call: |operands, give| {
                let &[$($operand),*] = operands else { panic!("a routine has the wrong number of operands") };
                let ($($result),*) = self::$name($(<$ty as Operand>::from_runtime_value($operand)),*);
                $(give($result.to_runtime_value());)*
            },
            address: || native as *const () as usize,
        }
    }};
}
