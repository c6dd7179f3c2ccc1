//! The front end on its own: programs are checked, and run by the `hl` interpreter.

mod diagnostics;
mod emitted;
mod fuzz;
mod language;
mod limits;
mod modules;
mod platforms;
mod rejections;
mod support;
