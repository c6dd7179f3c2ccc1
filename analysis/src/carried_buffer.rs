//! The lists that a loop carries and updates in place.

use crate::EscapeAnalysis;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{array, flow, list, rc};
use terrace_dialects::{Block, Control, Label, Locals, Module, Op, Traits, Value};

/// The versions of a list that a loop carries. Each is made from the one before by an update.
pub struct LoopCarriedBuffer {
    pub param_index: usize,
    pub versions: FxHashSet<Value>,
    /// Whether the loop changes the list's length.
    pub grows: bool,
}

type Breaks<'a> = FxHashMap<Label, Vec<&'a Op>>;

impl LoopCarriedBuffer {
    /// Each list parameter of the loop that every back edge passes a version of.
    pub fn find_all(loop_op: &Op, locals: &Locals) -> Vec<Self> {
        let lists = (0..loop_op.operands.len()).filter(|&index| locals.ty(loop_op.operands[index]).item().is_some());
        lists.filter_map(|index| Self::new(loop_op, index)).collect()
    }

    pub fn new(loop_op: &Op, param_index: usize) -> Option<Self> {
        let versions = FxHashSet::from_iter([loop_op.regions[0].params[param_index]]);
        let mut buffer = Self { param_index, versions, grows: false };
        buffer.add_versions(&loop_op.regions[0], &mut Breaks::default())?;
        buffer.is_carried(loop_op, param_index).then_some(buffer)
    }

    /// Whether the loop, or anything that it calls, may take another reference to any version.
    pub fn may_be_retained(&self, loop_op: &Op, module: &Module, escapes: &EscapeAnalysis) -> bool {
        loop_op.any(|op| {
            let mut operands = op.operands.iter().enumerate();
            operands.any(|(index, operand)| self.versions.contains(operand) && escapes.may_retain(module, op, index))
        })
    }

    fn is_carried(&self, loop_op: &Op, param_index: usize) -> bool {
        loop_op.find_latches().iter().all(|latch| self.versions.contains(&latch.operands[param_index]))
    }

    /// Adds the versions that `block` makes. `breaks` collects the jumps out of each labelled op.
    fn add_versions<'a>(&mut self, block: &'a Block, breaks: &mut Breaks<'a>) -> Option<()> {
        for op in &block.ops {
            if makes_version(op) && self.versions.contains(&op.operands[0]) {
                self.grows |= op.is(&rc::PUSH) || op.is(&array::APPEND);
                self.versions.insert(op.result());
            } else if op.def.control == Control::Break {
                breaks.entry(op.label()).or_default().push(op);
            } else if !op.regions.is_empty() {
                let is_passed = |&index: &usize| op.is(&flow::LOOP) && self.versions.contains(&op.operands[index]);
                let param_indices: Vec<_> = (0..op.operands.len()).filter(is_passed).collect();
                self.versions.extend(param_indices.iter().map(|&index| op.regions[0].params[index]));
                op.regions.iter().try_for_each(|region| self.add_versions(region, breaks))?;
                param_indices.iter().all(|&index| self.is_carried(op, index)).then_some(())?;
                self.add_results(op, breaks);
            }
        }
        Some(())
    }

    /// Adds each result of a branch, block or loop that every exit passes a version for.
    fn add_results<'a>(&mut self, op: &'a Op, breaks: &mut Breaks<'a>) {
        let breaks = op.defined_label().and_then(|label| breaks.remove(&label)).unwrap_or_default();
        let yields = op.regions.iter().filter(|_| op.is_join()).filter_map(Block::yielded);
        let exits: Vec<&[Value]> = breaks.iter().map(|exit| &exit.operands[..]).chain(yields).collect();
        for (index, &result) in op.results.iter().enumerate() {
            if !exits.is_empty() && exits.iter().all(|exit| self.versions.contains(&exit[index])) {
                self.versions.insert(result);
            }
        }
    }
}

/// The ops that use the versions of a list.
#[derive(Default)]
pub struct ListUses<'a> {
    pub reads: Vec<&'a Op>,
    /// The ops that make one version from another.
    pub writes: Vec<&'a Op>,
    /// The jumps and loops that pass a version on. What receives it is a version too.
    pub jumps: Vec<&'a Op>,
    /// The ops that ask for its length, or whether it is unique.
    pub queries: Vec<&'a Op>,
}

impl<'a> ListUses<'a> {
    /// The uses in `ops`, at any depth, unless one is of another kind.
    pub fn new(ops: impl IntoIterator<Item = &'a Op>, versions: &FxHashSet<Value>, locals: &Locals) -> Option<Self> {
        let (mut uses, mut has_other_use, mut merges_other_list) = (Self::default(), false, false);
        let list_type = locals.ty(*versions.iter().next()?);
        let mut visit = |op: &'a Op| {
            let is_other_list = |value: Value| locals.ty(value) == list_type && !versions.contains(&value);
            merges_other_list |=
                op.is_join() && op.results.iter().copied().chain(op.region_params()).any(is_other_list);
            match op.operands.iter().rposition(|operand| versions.contains(operand)) {
                None => {}
                Some(0) if op.is_list_read() => uses.reads.push(op),
                Some(0) if makes_version(op) => uses.writes.push(op),
                Some(0) if op.is(&list::LEN) || op.is(&array::IS_UNIQUE) => uses.queries.push(op),
                Some(_) if op.is(&flow::LOOP) || op.is(&flow::YIELD) || op.target().is_some() => uses.jumps.push(op),
                Some(_) => has_other_use = true,
            }
        };
        for op in ops {
            visit(op);
            op.walk_nested(&mut visit);
        }
        (!has_other_use && (uses.jumps.is_empty() || !merges_other_list)).then_some(uses)
    }
}

/// Whether the op's result is its first operand, updated in place.
fn makes_version(op: &Op) -> bool {
    op.has(Traits::UPDATES_LIST) || op.is(&array::APPEND) || op.is(&array::UPDATE)
}
