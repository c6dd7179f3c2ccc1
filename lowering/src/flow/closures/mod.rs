//! Closure conversion. By lambda sets, every function value becomes a union of the lambdas that can
//! reach it, and every application a direct call. Boxed, it becomes a code pointer and an environment.

mod bind_constants;
mod boxed;
mod convert;
mod dispatch;
mod sets;
mod specialise;

pub use bind_constants::PASS as BIND_CONSTANTS;
pub use boxed::PASS as BOX;
pub use convert::PASS as CONVERT;
pub use specialise::PASS as SPECIALISE;

use terrace_dialects::{Diagnostic, Module, Role};

fn ensure_no_captures(module: &Module) -> Result<(), Diagnostic> {
    crate::edit::verify_absent(module, "convert-closures", |_, op| {
        op.def.role == Role::Closure && !op.operands.is_empty()
    })
}
