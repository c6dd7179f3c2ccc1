//! The built-in dialects.
//!
//! [`hl`], [`flow`] and [`rc`] each belong to one stage and those below it. The others hold ops on
//! numbers, strings and lists that every stage shares.

/// Declares each op as a static, and lists them all in `OPS`.
macro_rules! dialect {
    ($($name:ident = $def:expr;)*) => {
        $(pub static $name: $crate::OpDef = $def;)*
        pub static OPS: &[&$crate::OpDef] = &[$(&$name),*];
    };
}

/// Operand declarations as a constant, so that they can be written inside a `const fn`.
macro_rules! operands {
    ($($how:ident $shape:ident $(($argument:expr))?),*) => {
        const { &[$($crate::Shape::$shape $(($argument))? .$how()),*] }
    };
}

pub mod arith;
pub mod array;
pub mod c;
pub mod flow;
pub mod gpu;
pub mod grid;
pub mod hl;
pub mod io;
pub mod list;
pub mod math;
pub mod mem;
pub mod num;
pub mod proved;
pub mod rc;
pub mod rt;
mod shared;
pub mod simd;
pub mod str;
pub mod vector;

pub(crate) static DIALECTS: &[&[&crate::OpDef]] = &[
    hl::OPS,
    flow::OPS,
    rc::OPS,
    arith::OPS,
    math::OPS,
    num::OPS,
    list::OPS,
    str::OPS,
    io::OPS,
    rt::OPS,
    c::OPS,
    grid::OPS,
    mem::OPS,
    vector::OPS,
    simd::OPS,
    proved::OPS,
    array::OPS,
    gpu::OPS,
];
