//! Shrinks a module for as long as a test still finds it interesting.
//!
//! Each edit is tried on a copy, which is kept only if it has a lower weight, passes the verifier and the ownership checker,
//! and passes the test. The test therefore sees only valid modules, and the search ends.

mod edits;
mod extract;
mod placeholder;

pub use extract::{extract, find_funcs};

use edits::Edit;
use placeholder::Placeholder;
use terrace_dialects::{Attr, Module, Op, Pattern};
use terrace_lowering::edit;

/// The number of ops in a module, at any depth.
pub fn size(module: &Module) -> usize {
    module.funcs.values().map(|func| func.body.size()).sum()
}

/// The smallest module found for which `is_interesting` holds. It must hold for `module` itself.
pub fn reduce(module: Module, is_interesting: impl FnMut(&Module) -> bool) -> Module {
    let mut reducer = Reducer { weight: weight(&module), best: module, is_interesting };
    loop {
        let before = reducer.weight;
        reducer.remove_unused();
        reducer.reduce_functions();
        reducer.delete_op_ranges();
        reducer.edit_single_ops();
        if reducer.weight == before {
            return reducer.best;
        }
    }
}

struct Reducer<T> {
    best: Module,
    weight: usize,
    is_interesting: T,
}

/// Ranks modules, so that a constant weighs less than the op that it replaces, and a small constant less than a large one.
fn weight(module: &Module) -> usize {
    fn pattern(it: &Pattern) -> usize {
        match it {
            Pattern::Str(text) => text.len().min(2),
            Pattern::Tag(_, subpatterns) | Pattern::Record(subpatterns) | Pattern::List(subpatterns, _) => {
                subpatterns.iter().map(|subpattern| 1 + pattern(subpattern)).sum()
            }
            _ => 0,
        }
    }
    let op = |op: &Op| match &op.attrs[..] {
        [Attr::Number(_)] if op.operands.is_empty() => 4,
        [Attr::Literal(literal)] => 4 + pattern(literal).min(3),
        _ => 8 + op.operands.len() + 4 * op.results.len(),
    };
    let mut total = module.types.len() + module.cells.len();
    for func in module.funcs.values() {
        total += 8 + 5 * func.params().len();
        func.body.walk(&mut |it| total += op(it));
    }
    total
}

impl<T: FnMut(&Module) -> bool> Reducer<T> {
    /// Keeps what `change` makes of the best module, if it makes anything, and that is better.
    fn try_change(&mut self, change: impl FnOnce(&mut Module) -> Option<()>) -> bool {
        let mut candidate = self.best.clone();
        let Some(weight) = change(&mut candidate).map(|()| weight(&candidate)) else { return false };
        let is_better = weight < self.weight
            && terrace_dialects::verify(&candidate).is_ok()
            && terrace_analysis::check_ownership(&candidate).is_ok()
            && (self.is_interesting)(&candidate);
        if is_better {
            (self.best, self.weight) = (candidate, weight);
        }
        is_better
    }

    fn try_edit(&mut self, edit: Edit) -> bool {
        self.try_change(|module| edit.apply(module)) && {
            self.remove_unused();
            true
        }
    }

    /// Removes what nothing needs. That may be the very thing that is interesting, so it is tested too.
    fn remove_unused(&mut self) {
        _ = [true, false].into_iter().any(|with_ops| {
            self.try_change(|module| {
                module.funcs.values_mut().filter(|_| with_ops).for_each(terrace_lowering::remove_dead_code);
                let roots = edit::roots(module);
                extract(module, roots);
                Some(())
            })
        });
    }

    /// Keeps one function alone with what it needs, or drops a function or a parameter.
    fn reduce_functions(&mut self) {
        for name in self.best.funcs.keys().copied().collect::<Vec<_>>() {
            self.try_change(|module| module.funcs.contains_key(&name).then(|| extract(module, vec![name])));
            self.try_change(|module| module.funcs.shift_remove(&name).map(drop));
            for index in (0..self.best.funcs.get(&name).map_or(0, |func| func.params().len())).rev() {
                _ = Placeholder::ALL
                    .into_iter()
                    .any(|placeholder| self.try_edit(Edit::DropParameter(name, index, placeholder)));
            }
        }
    }

    /// Deletes runs of ops, ever shorter. Going backwards removes uses before definitions.
    fn delete_op_ranges(&mut self) {
        let mut length = size(&self.best).div_ceil(2);
        while length > 1 {
            let mut end = size(&self.best);
            while end > 0 {
                let start = end.saturating_sub(length);
                _ = [Placeholder::Nearest, Placeholder::Small]
                    .into_iter()
                    .any(|placeholder| self.try_edit(Edit::Delete(start..end, placeholder)));
                end = start.min(size(&self.best));
            }
            length = length.min(size(&self.best)) / 2;
        }
    }

    fn edit_single_ops(&mut self) {
        let mut op_index = size(&self.best);
        while op_index > 0 {
            op_index -= 1;
            let regions = edits::get_op(&self.best, op_index).map_or(0, |op| op.regions.len());
            let placeholders = Placeholder::ALL.into_iter();
            let mut edits = (placeholders.clone().map(|placeholder| Edit::Delete(op_index..op_index + 1, placeholder)))
                .chain(placeholders.flat_map(|placeholder| {
                    (0..regions).map(move |region| Edit::Unwrap(op_index, region, placeholder))
                }))
                .chain((0..regions).map(|region| Edit::DropArm(op_index, region)))
                .chain([Edit::Inline(op_index)]);
            if edits.any(|edit| self.try_edit(edit)) {
                op_index = op_index.min(size(&self.best));
            }
        }
    }
}
