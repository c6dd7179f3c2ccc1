//! Removes the reference count from each type of cell that is never shared. Such a cell is smaller, and taking
//! it apart needs no test. Assumes placed and fused counts, and no tokens yet, since sizes change.

use crate::{Context, Level, Pass};
use terrace_analysis::shared_cells;
use terrace_dialects::ops::rc;
use terrace_dialects::{Diagnostic, Loc, Module};

pub const PASS: Pass = Pass::optional(
    "drop-unused-counts",
    Level::Rc,
    "Removes the reference count from cells that are never shared.",
    run,
)
.deciding(&["layout"])
.when(|strategy| strategy.is("layout", "lean") || strategy.is("layout", "compact"));

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if module.funcs.values().any(|func| func.body.any(&mut |op| op.is(&rc::REUSE))) {
        return Ok(());
    }
    let (shared, entry) = (shared_cells(module), Module::ENTRY.into());
    for &ty in module.cells.keys() {
        match shared.get(&ty) {
            Some(&loc) => {
                cx.missed("layout", entry, loc, format_args!("{ty} keeps its reference count: it may be shared here"))
            }
            None => {
                cx.taken(
                    "layout",
                    entry,
                    Loc::UNKNOWN,
                    format_args!("{ty} is never shared, so its cells have no reference count"),
                );
                module.unshared.insert(ty);
            }
        }
    }
    let layouts = cx.layouts(module);
    module.cells.iter_mut().for_each(|(&ty, sizes)| *sizes = layouts.cell_sizes(ty));
    Ok(())
}
