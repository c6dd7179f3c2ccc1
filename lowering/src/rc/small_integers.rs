//! Lets a variant whose payload is one integer live in the reference, with no cell, when the integer
//! fits beside the tag. Assumes explicit memory, and no tokens yet.

use crate::{Context, Level, Pass};
use terrace_dialects::{Diagnostic, Loc, Module, Type};

pub const PASS: Pass =
    Pass::optional("small-integers", Level::Rc, "Holds a lone integer payload in the reference.", run)
        .deciding(&["layout"])
        .when(|strategy| !strategy.is("layout", "plain") && !strategy.is("layout", "roc"));

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let layouts = cx.layouts(module);
    // The ops of a user-defined type may mutate its cells.
    let is_built_in = |ty: &&Type| ty.get_representation() == **ty;
    for &ty in module.cells.keys().filter(|_| cx.target.arch.pointer_bytes() == 8).filter(is_built_in) {
        let variants = layouts.small_candidates(ty);
        for &index in &variants {
            let name = module.variants(ty).unwrap_or_default()[index as usize].name;
            let reason =
                format_args!("{name} of {ty} needs no cell while its integer fits in {} bits", Module::SMALL_BITS);
            cx.taken("layout", Module::ENTRY.into(), Loc::UNKNOWN, reason);
        }
        module.small.extend((!variants.is_empty()).then_some((ty, variants)));
    }
    Ok(())
}
