//! Assumes that matches and lambdas are gone. Guarantees a module in the `flow` stage.

use crate::{Context, Level, Pass, Transform};
use terrace_analysis::layout::used_types;
use terrace_dialects::{Diagnostic, Module, Stage, Type, TypeKind};

pub const PASS: Pass = Pass::required(
    "leave-hl",
    Level::Flow,
    "Replaces each remaining `hl` op with its `flow` equivalent, and each launch with loops.",
    Transform::Ir(run),
);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if cx.toolkit.ops.iter_types().any(|def| def.representation.is_none()) {
        let is_unconverted = |ty: Type| matches!(ty.kind(), TypeKind::Custom(def, _) if def.representation.is_none());
        if let Some((ty, loc)) = used_types(module).into_iter().find(|&(ty, _)| is_unconverted(ty)) {
            return Err(Diagnostic::error(loc, format!("no pass has converted {ty}, which has no representation")));
        }
    }
    super::expand_launches::expand_launches(module)?;
    let mut stranded = None;
    for func in module.funcs.values_mut() {
        func.body.walk_mut(&mut |op| {
            op.def = op.def.becomes.unwrap_or(op.def);
            stranded = stranded.or((op.def.stages.1 == Stage::Hl).then_some((op.loc, op.def.name)));
        });
    }
    module.stage = Stage::Flow;
    stranded.map_or(Ok(()), |(loc, name)| Err(Diagnostic::error(loc, format!("no pass has lowered this `{name}`"))))
}
