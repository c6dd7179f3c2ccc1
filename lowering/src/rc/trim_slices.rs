//! Has a slice release the items outside it as soon as its source list is released, as after `[.. as rest, top]`.
//!
//! A slice that is taken while its source is still needed shares the buffer, which goes on owning `top`. An update of `top`
//! would then copy it. Assumes placed reference counts. Sound because `rc.trim` acts only on a unique list, outside which
//! no item can be borrowed.

use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{list, rc};
use terrace_dialects::{Block, Diagnostic, Loc, Module, Op, Value};

pub const PASS: Pass =
    Pass::optional("trim-slices", Level::Rc, "Has a slice release the items that only its dead source held.", run);

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, module, cx| {
        let (mut sources, mut locations) = (Sources::default(), Vec::new());
        func.body.walk(&mut |op| {
            if op.is(&list::SLICE) && func.ty(op.result()).item().is_some_and(|item| !module.is_trivial(item)) {
                sources.slices.entry(op.operands[0]).or_default().push(op.result());
            } else if op.is_list_read() {
                sources.lists.insert(op.result(), op.operands[0]);
            }
        });
        if !sources.slices.is_empty() {
            sources.visit_block(&mut func.body, &mut locations);
        }
        for loc in locations {
            cx.taken("in-place", func.name, loc, "slice trimmed: it releases the item that was taken from its source");
        }
    });
    Ok(())
}

#[derive(Default)]
struct Sources {
    /// The slices of each list whose items hold references.
    slices: FxHashMap<Value, Vec<Value>>,
    /// The list that each item was read from.
    lists: FxHashMap<Value, Value>,
}

impl Sources {
    fn visit_block(&self, block: &mut Block, locations: &mut Vec<Loc>) {
        block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| self.visit_block(region, locations));
        for index in (0..block.ops.len()).rev() {
            let (earlier, [release, later @ ..]) = block.ops.split_at(index) else { continue };
            let Some(slices) =
                release.operands.first().filter(|_| release.is(&rc::DEC)).and_then(|it| self.slices.get(it))
            else {
                continue;
            };
            let retains_item =
                |op: &Op| op.is(&rc::INC) && self.lists.get(&op.operands[0]) == Some(&release.operands[0]);
            let is_held = |slice: &&Value| {
                let is_defined_later = later.iter().any(|op| op.any(|op| op.results.contains(slice)));
                !is_defined_later && later.iter().any(|op| op.any(|op| op.operands.contains(slice)))
            };
            let has_item = earlier.iter().rev().take_while(|op| op.is_refcount_op()).any(retains_item);
            if let Some(&slice) = slices.iter().filter(|_| has_item).find(is_held) {
                let loc = release.loc;
                locations.push(loc);
                block.ops.insert(index + 1, Op::new(&rc::TRIM, [slice]).at(loc));
            }
        }
    }
}
