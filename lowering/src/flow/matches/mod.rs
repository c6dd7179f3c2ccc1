//! Compiles `hl.match` to switches.
//!
//! Guarantees that the output is linear in the size of the patterns, and that an arm's body stands
//! once, unless it is small and has alternatives. An arm that several paths reach is a join point
//! without parameters: it reads its bindings from the subject again, so that they stay borrowed.

mod emit;
mod rows;
mod strings;
mod tree;

use crate::edit::{Substitution, verify_absent};
use crate::{Context, Level, Pass, Transform};
use terrace_dialects::ops::hl;
use terrace_dialects::{Diagnostic, Module};

pub const PASS: Pass =
    Pass::required("compile-matches", Level::Flow, "Turns nested patterns into switches.", Transform::Ir(run))
        .deciding(&["match"])
        .ensuring(|module| verify_absent(module, "compile-matches", |_, op| op.is(&hl::MATCH)));

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let is_sequential = cx.strategy.is("match", "sequential");
    let outcomes = cx.change_funcs(module, |func, module, _| {
        let (mut bindings, mut outcome) = (Substitution::default(), Ok(()));
        func.rewrite(|b, op| {
            if !op.is(&hl::MATCH) {
                b.push(op);
            } else if let Err(error) = emit::compile(b, module, op, is_sequential, &mut bindings) {
                outcome = Err(error);
            }
        });
        bindings.apply(&mut func.body);
        outcome
    });
    outcomes.into_iter().collect()
}
