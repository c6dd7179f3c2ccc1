//! The pure routines that `rt.call` can name. One that can fail returns `false` as its first result.

mod dec;
mod digest;
mod fixed;
mod float;
mod format;
mod number_token;
mod parse;
mod single;
mod text;
mod wide_utf;

use crate::routine::Routine;

/// The `ROUTINES` table of each module here.
pub(crate) const TABLES: &[&[Routine]] = &[
    dec::ROUTINES,
    digest::ROUTINES,
    float::ROUTINES,
    format::ROUTINES,
    number_token::ROUTINES,
    parse::ROUTINES,
    text::ROUTINES,
    wide_utf::ROUTINES,
];

/// The results of a routine that can fail.
fn outcome<T: Default>(result: Option<T>) -> (bool, T) {
    (result.is_some(), result.unwrap_or_default())
}
