//! The module attributes that passes read.

/// In a module that has this attribute, a crash says where it happened. With the value [`KEEP_CALLS`],
/// only the library's functions are inlined, so that each of the others has a frame.
pub const DEBUG: &str = "debug";
pub const KEEP_CALLS: &str = "calls";

/// A module that has this attribute is instrumented for `--counts`.
pub const COUNTING: &str = "counting";
