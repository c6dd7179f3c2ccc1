//! Guards that assign vars. An arm whose guard fails passes nothing on to the next, so the `match` is split there:
//!
//! ```text
//! match subject {
//!     earlier arms
//!     _ => match (match subject { pattern => if guard Taken(names) else Passed, _ => Passed }) {
//!         Taken(names) => body
//!         _ => match subject { later arms }
//!     }
//! }
//! ```

use super::{Checker, Entry, RowKind, TypeId};
use crate::typed::{Arm, Assigned, Expr, ExprKind, Pattern, Statement};
use terrace_dialects::Loc;

fn create_unguarded_arm(pattern: Pattern, body: Expr) -> Arm {
    Arm { pattern, guard: None, body }
}

impl Checker<'_> {
    /// A `match` of these arms, each with the vars that its guard assigns.
    pub(super) fn create_match(
        &mut self,
        subject: Expr,
        arms: Vec<(Arm, Assigned)>,
        assigned: Assigned,
        ty: TypeId,
        loc: Loc,
    ) -> Expr {
        let select = |subject, arms| Expr { kind: ExprKind::Match(Box::new(subject), arms, assigned.clone()), ty, loc };
        if arms.iter().all(|(_, in_guard)| in_guard.is_empty()) {
            return select(subject, arms.into_iter().map(|(arm, _)| arm).collect());
        }
        let saved = self.create_temporary("subject", subject.ty, subject.loc);
        let read = self.local_expr(saved, subject.loc);
        let mut later = Vec::new();
        for (arm, in_guard) in arms.into_iter().rev() {
            match arm {
                Arm { pattern, guard: Some(guard), body } if !in_guard.is_empty() => {
                    let (outcome, taken) = self.create_guard_test(read.clone(), pattern, guard, in_guard);
                    let rest = select(read.clone(), later.drain(..).rev().collect());
                    let choice = select(
                        outcome,
                        vec![create_unguarded_arm(taken, body), create_unguarded_arm(Pattern::Any, rest)],
                    );
                    later.push(create_unguarded_arm(Pattern::Any, choice));
                }
                arm => later.push(arm),
            }
        }
        later.reverse();
        let save = Statement(Pattern::bind(saved), subject);
        Expr { kind: ExprKind::Block(vec![save], Box::new(select(read, later))), ty, loc }
    }

    /// Code that tries one pattern and its guard, and the pattern that fits its result if both succeed.
    fn create_guard_test(
        &mut self,
        subject: Expr,
        pattern: Pattern,
        guard: Expr,
        assigned: Assigned,
    ) -> (Expr, Pattern) {
        let (loc, mut locals) = (guard.loc, Vec::new());
        pattern.collect_locals(&mut locals);
        let types: Vec<_> = locals.iter().map(|&local| self[local].ty).collect();
        let tags = vec![Entry::tag("Passed".into(), []), Entry::tag("Taken".into(), types)];
        let ty = self.closed_row(RowKind::Union, tags);
        let typed = |kind| Expr { kind, ty, loc };
        let passed = typed(ExprKind::Tag("Passed".into(), Vec::new()));
        let taken = ExprKind::Tag("Taken".into(), locals.iter().map(|&local| self.local_expr(local, loc)).collect());
        let outer = assigned.iter().copied().filter(|var| !locals.contains(var)).collect();
        let tested = typed(ExprKind::If(Box::new([guard, typed(taken), passed.clone()]), assigned));
        let arms = vec![create_unguarded_arm(pattern, tested), create_unguarded_arm(Pattern::Any, passed)];
        let names = locals.into_iter().map(Pattern::bind).collect();
        (typed(ExprKind::Match(Box::new(subject), arms, outer)), Pattern::Tag("Taken".into(), names))
    }
}
