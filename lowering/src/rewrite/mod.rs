//! Local rewrites, applied from a worklist until none applies.
//!
//! Assumes that counts have not been placed. A rewrite's ops go exactly where the op that they replace stood, so effects
//! and crashes keep their order. A rewrite is dropped if it would use anything but a number later than before, since
//! that could keep a list alive across its update and so make the update a copy. Pure ops that lose their last use go.
//!
//! ```
//! use terrace_dialects::{Op, ops::arith};
//! use terrace_lowering::{Rewrite, Toolkit};
//!
//! let mut toolkit = Toolkit::default();
//! toolkit.rewrites.push(Rewrite::new("double", "`x + x` becomes `x * 2`.", |r, op| {
//!     let [left, right] = r.operands(op, &[&arith::ADDI])?;
//!     let two = r.b.constant(2, r.b.ty(left));
//!     (left == right).then(|| r.b.infer(Op::new(&arith::MULI, [left, two])))
//! }));
//! toolkit.enable("peephole").unwrap();
//! ```

mod peepholes;
mod worklist;

pub(crate) use peepholes::{PASS, REWRITES};
pub use worklist::Rewriter;

use crate::Context;
use terrace_dialects::{Diagnostic, Loc, Module, Op, Stage, Value};

/// One way to replace an op that has one result and no regions.
#[derive(Clone, Copy)]
pub struct Rewrite {
    /// Also the topic of its remarks.
    pub name: &'static str,
    pub summary: &'static str,
    /// Returns the value that replaces the op's result. If it returns none, whatever it built is discarded.
    pub apply: fn(&mut Rewriter, &Op) -> Option<Value>,
}

impl Rewrite {
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        apply: fn(&mut Rewriter, &Op) -> Option<Value>,
    ) -> Self {
        Self { name, summary, apply }
    }
}

/// Applies `rewrites` throughout the module. Where several fit an op, the first wins. It is an error if they never settle.
pub fn apply(module: &mut Module, rewrites: &[Rewrite], cx: &mut Context) -> Result<(), Diagnostic> {
    if module.stage == Stage::Rc {
        return Err(Diagnostic::error(Loc::UNKNOWN, "rewrites must run before counts are placed"));
    }
    module.funcs.values_mut().try_for_each(|func| worklist::run(func, rewrites, cx))
}
