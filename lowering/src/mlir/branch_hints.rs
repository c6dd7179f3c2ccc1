//! Tells LLVM which paths seldom run, so that it neither favours them in its layout nor unrolls and vectorises their loops.

use super::Emitter;
use melior::ir::Attribute;
use rustc_hash::FxHashSet;
use terrace_analysis::{DefUse, Order, Term};
use terrace_dialects::ops::{array, flow};
use terrace_dialects::{Func, Op, OpId};

/// The `if`s that test whether an index is below a list's length, and that do not end a loop.
pub(super) fn find_bounds_tests(func: &Func) -> FxHashSet<OpId> {
    let (defs, mut loop_labels, mut tests) = (DefUse::new(&func.body), FxHashSet::default(), FxHashSet::default());
    func.body.walk(&mut |op: &Op| {
        loop_labels.extend(op.defined_label().filter(|_| op.is_loop()));
        let relation = op.is(&flow::IF).then(|| defs.relation(op.operands[0], true)).flatten();
        let is_bounds_test = relation.is_some_and(|it| {
            it.order == Order::Less
                && !it.is_signed
                && matches!(defs.term(it.right), Term::Length(_))
                && defs.constant(it.left).is_none()
        });
        let ends_loop =
            || op.regions.iter().filter_map(|it| it.terminator().target()).any(|it| loop_labels.contains(&it));
        tests.extend((is_bounds_test && !ends_loop()).then(|| op.id()));
    });
    tests
}

/// The `if`s on an `array.likely`, whose second regions are cold.
pub(super) fn find_version_tests(func: &Func) -> FxHashSet<OpId> {
    let (mut conditions, mut tests) = (FxHashSet::default(), FxHashSet::default());
    func.body.walk(&mut |op: &Op| {
        conditions.extend(op.is(&array::LIKELY).then(|| op.result()));
        tests.extend((op.is(&flow::IF) && conditions.contains(&op.operands[0])).then(|| op.id()));
    });
    tests
}

impl Emitter<'_> {
    /// The attribute for a loop, or its back edge, at the insertion point.
    pub(super) fn get_loop_annotation(&mut self) -> Option<Attribute<'static>> {
        const COLD: &str = "#llvm.loop_annotation<disableNonforced = true>";
        self.body.is_cold.then(|| self.parsed(COLD))
    }
}
