//! Gives an empty list the capacity that a loop is going to fill, which saves the first reallocations.
//!
//! Always sound, since only the capacity changes. It wastes none if the loop is counted, ends only by its test, and
//! appends to the list on every path.

use super::induction::{build_trip_count, resize};
use super::is_enabled;
use crate::edit::is_small;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::{CountedLoop, DefUse, transfers};
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Builder, Diagnostic, Module, Op, Type, Value};

pub const PASS: Pass =
    Pass::optional("reserve-appends", Level::Flow, "Allocates the capacity that a loop is going to fill.", run)
        .deciding(&["arrays"])
        .when(is_enabled);

/// A loop may crash long before its limit, and a longer list spends little of its time growing.
const MAX_CAPACITY: u128 = 1024;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let is_empty_list = |op: &Op| op.is(&list::OF) && op.operands.is_empty();
    cx.change_funcs(module, |func, _, cx| {
        if !func.body.any(&mut |op| op.is(&flow::LOOP)) || !func.body.any(&mut { is_empty_list }) {
            return;
        }
        let (name, defs, mut sources) = (func.name, DefUse::new(&func.body), FxHashMap::<_, Vec<_>>::default());
        transfers(func).into_iter().for_each(|(source, target)| sources.entry(target).or_default().push(source));
        func.rewrite(|b, mut op| {
            let is_reservable = |it: &CountedLoop| it.has_single_exit && b.ty(it.index).bit_width() <= Some(64);
            let counted = (op.is(&flow::LOOP) && is_small(&op)).then(|| CountedLoop::new(&op, &defs)).flatten();
            let Some(counted) = counted.filter(is_reservable) else { return b.push(op) };
            for position in 0..op.operands.len() {
                let (initial, param) = (op.operands[position], op.regions[0].params[position]);
                let mut growth =
                    Growth { defs: &defs, sources: &sources, known: [(param, Some(false))].into_iter().collect() };
                if !defs.get(initial).is_some_and(is_empty_list)
                    || !op.find_latches().iter().all(|latch| growth.has_grown(latch.operands[position]) == Some(true))
                {
                    continue;
                }
                let trip_count = build_trip_count(b, &counted, &defs);
                let trip_count = resize(b, trip_count, Type::I64);
                let capacity = b.binary_with(&arith::MINUI, trip_count, MAX_CAPACITY);
                let capacity = b.binary_with(&arith::ADDI, capacity, counted.includes_limit.into());
                let allocate =
                    |b: &mut Builder| vec![b.value(Op::new(&list::WITH_CAPACITY, [capacity]), b.ty(initial))];
                let is_empty = b.compare_with("eq", capacity, 0);
                op.operands[position] = b.if_else(is_empty, |_| vec![initial], allocate)[0];
                cx.taken("copy", name, op.loc, "the list starts with the capacity that this loop fills");
            }
            b.push(op);
        });
    });
    Ok(())
}

struct Growth<'a> {
    defs: &'a DefUse,
    sources: &'a FxHashMap<Value, Vec<Value>>,
    known: FxHashMap<Value, Option<bool>>,
}

impl Growth<'_> {
    /// If `list` is the loop's parameter after some appends: whether there is one on every path.
    fn has_grown(&mut self, list: Value) -> Option<bool> {
        if let Some(&known) = self.known.get(&list) {
            return known;
        }
        // A cycle is an inner loop, whose trip count is not known.
        self.known.insert(list, None);
        let has_grown = match self.defs.get(list).filter(|op| op.is(&list::APPEND)) {
            Some(append) => self.has_grown(append.operands[0]).map(|_| true),
            None => self.sources.get(&list)?.iter().try_fold(true, |all, &source| Some(self.has_grown(source)? && all)),
        };
        self.known.insert(list, has_grown);
        has_grown
    }
}
