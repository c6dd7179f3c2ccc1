//! Where control flow hands a value on under another name.

use rustc_hash::FxHashMap;
use terrace_dialects::ops::flow;
use terrace_dialects::{Block, Control, Func, Label, Op, Value};

/// Each value that is passed to a loop's parameter or to the result of a branch, block or loop, with what receives it.
pub fn transfers(func: &Func) -> Vec<(Value, Value)> {
    fn visit<'f>(
        block: &'f Block,
        yields: &[Value],
        labels: &mut FxHashMap<Label, &'f Op>,
        found: &mut Vec<(Value, Value)>,
    ) {
        for op in &block.ops {
            if matches!(op.def.control, Control::Block | Control::Loop) {
                labels.insert(op.label(), op);
            }
            let receivers = match op.def.control {
                Control::Loop | Control::Continue => &labels[&op.label()].regions[0].params[..],
                Control::Break => &labels[&op.label()].results,
                Control::Yield => yields,
                _ => &[],
            };
            found.extend(op.operands.iter().copied().zip(receivers.iter().copied()));
            if op.is(&flow::FOR) {
                let (initial_values, region) = (&op.operands[2..], &op.regions[0]);
                for values in [initial_values, region.yielded().unwrap_or_default()] {
                    found.extend(values.iter().copied().zip(region.params[1..].iter().copied()));
                    found.extend(values.iter().copied().zip(op.results.iter().copied()));
                }
            }
            let yields = if op.def.control == Control::Iterate { &[][..] } else { &op.results };
            op.regions.iter().for_each(|region| visit(region, yields, labels, found));
        }
    }
    let mut found = Vec::new();
    visit(&func.body, &[], &mut FxHashMap::default(), &mut found);
    found
}
