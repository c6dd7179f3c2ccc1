//! Where in the lowering each pass may run.

use super::Step;
use crate::{Pass, Strategy, Toolkit, Transform};

/// The stretch between two required passes in which an optional pass may run.
#[derive(Clone, Copy, Debug)]
pub struct PassOrderConstraint {
    pub after: Option<&'static str>,
    pub before: Option<&'static str>,
}

impl Toolkit {
    /// From the first index at which the toolkit has the pass `name` to the last.
    pub fn get_order_constraint(&self, name: &str) -> PassOrderConstraint {
        let is_it = |pass: &Pass| pass.name == name;
        let first = self.passes.iter().position(is_it).unwrap_or(0);
        let last = self.passes.iter().rposition(is_it).unwrap_or(0);
        let required = |pass: &Pass| pass.is_required.then_some(pass.name);
        let after = self.passes[first].also_after.or_else(|| self.passes[..first].iter().rev().find_map(required));
        PassOrderConstraint { after, before: self.passes[last + 1..].iter().find_map(required) }
    }

    /// The index of the pass that follows the required pass `name`.
    pub(crate) fn index_after(&self, name: &str) -> Option<usize> {
        self.passes.iter().position(|pass| pass.is_required && pass.name == name).map(|at| at + 1)
    }
}

/// The required passes among `passes` that `strategy` has. Others are its alternatives, and are passed over.
pub(super) fn required<'p>(passes: &'p [Pass], strategy: &Strategy) -> impl DoubleEndedIterator<Item = &'p Pass> {
    passes.iter().filter(|pass| pass.is_required && (pass.is_enabled)(strategy))
}

pub(super) enum PassOrderError {
    /// This required pass has yet to run.
    Early(&'static str),
    /// This required pass has already run.
    Late(&'static str),
}

/// Puts `pass` next, in a lowering that is past the toolkit's first `next` passes.
pub(super) fn advance(
    toolkit: &Toolkit,
    strategy: &Strategy,
    next: &mut usize,
    pass: Pass,
) -> Result<Step, PassOrderError> {
    let constraint = match pass.transform {
        Transform::Mlir(_) if !pass.is_required && toolkit.pass(pass.name).is_none() => {
            PassOrderConstraint { after: Some("emit-mlir"), before: None }
        }
        _ => toolkit.get_order_constraint(pass.name),
    };
    let end_of = |name: Option<&str>| toolkit.index_after(name?);
    let skipped = toolkit.passes.get(*next..end_of(constraint.after).unwrap_or(0)).unwrap_or_default();
    if let Some(missing) = required(skipped, strategy).next_back() {
        return Err(PassOrderError::Early(missing.name));
    }
    let limit = if pass.is_required { Some(pass.name) } else { constraint.before };
    let mut step = Step { pass, passed: 0..0, rewinds_to: None };
    if let Some(end) = end_of(limit).filter(|&end| end <= *next) {
        let undone = required(&toolkit.passes[end - 1..*next], strategy).find(|done| !done.is_repeatable);
        if let Some(name) = limit.filter(|_| pass.is_required).or(undone.map(|done| done.name)) {
            return Err(PassOrderError::Late(name));
        }
        step.rewinds_to = required(&toolkit.passes[..end - 1], strategy).next_back().map(|done| done.name);
        *next = end_of(step.rewinds_to).unwrap_or(0);
    }
    if let Some(end) = end_of(limit).filter(|_| pass.is_required) {
        step.passed = std::mem::replace(next, end)..end;
    }
    Ok(step)
}
