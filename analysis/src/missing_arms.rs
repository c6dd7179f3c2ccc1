//! Finds the matches on a union that have no arm for one of its variants. Nested patterns are not examined.

use terrace_dialects::ops::hl;
use terrace_dialects::{Diagnostic, Module, Pattern};

/// A warning for each such match, which names the variants.
pub fn find_missing_arms(module: &Module) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for func in module.funcs.values() {
        func.body.walk(&mut |op| {
            let Some(variants) = op.is(&hl::MATCH).then(|| module.variants(func.ty(op.operands[0]))).flatten() else {
                return;
            };
            let mut is_covered = vec![false; variants.len()];
            op.patterns().iter().for_each(|pattern| mark_covered(pattern, &mut is_covered));
            let missing = variants.iter().zip(is_covered).filter(|(_, is_covered)| !is_covered);
            let names: Vec<_> = missing.map(|(variant, _)| format!("`{}`", variant.name)).collect();
            if !names.is_empty() {
                let warning = Diagnostic::warning(op.loc, format!("this match has no arm for {}", names.join(", ")));
                warnings.push(warning.with_help("a value that no arm matches crashes the program"));
            }
        });
    }
    warnings
}

fn mark_covered(pattern: &Pattern, is_covered: &mut [bool]) {
    match pattern {
        Pattern::Tag(variant, _) => is_covered[*variant as usize] = true,
        Pattern::Bind(_, inner) => mark_covered(inner, is_covered),
        Pattern::Or(alternatives) => alternatives.iter().for_each(|pattern| mark_covered(pattern, is_covered)),
        _ => is_covered.fill(true),
    }
}
