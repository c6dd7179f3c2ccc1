//! Finds the branches and blocks that only test: on every path that goes on after one, nothing has
//! happened to any reference. Count placement carries what it holds straight through those.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::{Block, Control, Label, Op, OpId, Value};

/// The quiet ops, and the terminators that lead to their ends.
pub fn find_refcount_neutral_ops(
    body: &Block,
    is_barrier: &dyn Fn(&Op) -> bool,
    is_refcounted: &dyn Fn(Value) -> bool,
) -> FxHashSet<OpId> {
    let mut search =
        Search { is_barrier, is_refcounted, clock: 0, breaks: Default::default(), neutral: Default::default() };
    search.block(body, 0, &mut Vec::new());
    search.neutral
}

struct Exit {
    terminator: OpId,
    time: usize,
    /// The time of the last barrier on the way to it.
    last_barrier: usize,
}

struct Search<'a> {
    is_barrier: &'a dyn Fn(&Op) -> bool,
    is_refcounted: &'a dyn Fn(Value) -> bool,
    /// Counts the ops seen so far.
    clock: usize,
    breaks: FxHashMap<Label, Vec<Exit>>,
    neutral: FxHashSet<OpId>,
}

impl Search<'_> {
    fn block(&mut self, block: &Block, mut last_barrier: usize, yields: &mut Vec<Exit>) {
        for op in &block.ops {
            self.clock += 1;
            let exit = Exit { terminator: op.id(), time: self.clock, last_barrier };
            match op.def.control {
                Control::Yield => yields.push(exit),
                Control::Break => self.breaks.entry(op.label()).or_default().push(exit),
                _ if op.regions.is_empty() && !(self.is_barrier)(op) => {}
                _ if op.regions.is_empty() || !self.is_refcount_neutral(op, last_barrier) => last_barrier = self.clock,
                _ => {}
            }
        }
    }

    fn is_refcount_neutral(&mut self, op: &Op, last_barrier: usize) -> bool {
        let (start, mut exits) = (self.clock, Vec::new());
        op.regions.iter().for_each(|region| self.block(region, last_barrier, &mut exits));
        if matches!(op.def.control, Control::Block | Control::Loop) {
            exits.extend(self.breaks.remove(&op.label()).unwrap_or_default());
        }
        let is_refcount_neutral = matches!(op.def.control, Control::Branch | Control::Block)
            && exits.iter().all(|exit| exit.last_barrier < start)
            && !op.results.iter().any(|&result| (self.is_refcounted)(result));
        if is_refcount_neutral {
            self.neutral.extend(exits.iter().map(|exit| exit.terminator).chain([op.id()]));
        } else {
            // The op is then a barrier itself, on the way to every break inside it.
            let inside =
                self.breaks.values_mut().flat_map(|exits| exits.iter_mut().rev().take_while(|exit| exit.time > start));
            inside.for_each(|exit| exit.last_barrier = exit.time);
        }
        is_refcount_neutral
    }
}
