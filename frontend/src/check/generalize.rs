//! What happens when a definition ends: literals get their default types, matches are checked for
//! coverage, and the variables left in the definition's type become generic.

use super::coverage::Coverage;
use super::report::ExpectationOrigin;
use super::solve::is_element;
use super::types::{Constraint, Var};
use super::{Checker, ConstraintKind, Copies, GENERIC, Node, TypeId, VarKind};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::{Diagnostic, Loc};

/// Work that waits for the end of a definition. Each list is a stack, with inner definitions on top.
#[derive(Default)]
pub struct Pending {
    /// The variables that are literals' or have constraints.
    pub variables: Vec<TypeId>,
    /// Method calls on structural types.
    pub deferred: Vec<(TypeId, Constraint)>,
    pub matches: Vec<Coverage>,
}

/// The heights of the pending stacks.
#[derive(Clone, Copy, Default)]
pub struct Mark(usize, usize, usize);

impl Pending {
    pub fn mark(&self) -> Mark {
        Mark(self.variables.len(), self.deferred.len(), self.matches.len())
    }

    /// Removes the first constraint deferred since `mark` that satisfies `predicate`.
    pub fn take_deferred(
        &mut self,
        mark: Mark,
        predicate: impl Fn(&Constraint) -> bool,
    ) -> Option<(TypeId, Constraint)> {
        self.deferred.extract_if(mark.1.., |(_, constraint)| predicate(constraint)).next()
    }

    pub fn move_since(&mut self, mark: Mark, to: &mut Self) {
        to.variables.extend(self.variables.drain(mark.0..));
        to.deferred.extend(self.deferred.drain(mark.1..));
        to.matches.extend(self.matches.drain(mark.2..));
    }
}

/// A type has one method of each name, so calls of one that is seldom generic share their constraint.
const OPERATORS: [&str; 15] = [
    "plus",
    "minus",
    "times",
    "div_by",
    "div_trunc_by",
    "rem_by",
    "is_eq",
    "is_lt",
    "is_lte",
    "is_gt",
    "is_gte",
    "negate",
    "to_hash",
    "iter",
    "from_interpolation",
];

/// In a type with more variables than this, the calls of every method do too where they can.
/// Otherwise they could double with each caller.
const MAX_VARIABLES_WITH_SEPARATE_CALLS: usize = 64;

impl Checker<'_> {
    /// A copy of a type scheme for the code at `loc`.
    pub fn instantiate(&mut self, scheme: TypeId, loc: Loc, copies: &mut Copies) -> TypeId {
        self.types.copy(scheme, self.level, loc, copies, &mut self.pending.variables)
    }

    /// Ends the definitions of these types, which were checked at the current level, and returns their generic variables.
    pub(super) fn generalize(&mut self, types: &[TypeId], mark: Mark) -> Vec<TypeId> {
        self.solve_constraints(types, mark);
        types.iter().for_each(|&ty| self.close_built_records(ty));
        let generic = self.types.variables(types.iter().copied(), self.level);
        for &variable in &generic {
            self.types.var_mut(variable).expect("it is a variable").level = GENERIC;
        }
        generic
    }

    /// A record that the function of type `ty` builds for its result cannot gain a field in a caller.
    fn close_built_records(&mut self, ty: TypeId) {
        let Node::Function(parameters, result, _) = self.types.node(ty).clone() else { return };
        let mut tails = self.types.variables([result], self.level);
        tails.retain(|&tail| self.types.as_var(tail).is_some_and(|var| var.kind == VarKind::Omitted));
        if !tails.is_empty() {
            let inputs = FxHashSet::from_iter(self.types.variables(parameters.iter().copied(), self.level));
            tails.into_iter().filter(|tail| !inputs.contains(tail)).for_each(|tail| self.types.link(tail, self.closed));
        }
    }

    /// Keeps the variables of a top-level value of type `ty` from being generalised if anything still constrains them.
    /// Later uses may determine those, so the work pending on them since `mark` waits for the end of the module.
    pub(super) fn weaken_constrained_variables(&mut self, ty: TypeId, mark: Mark) {
        let mut weak = [&self.pending.variables[mark.0..], &self.types.variables([ty], self.level)].concat();
        weak.retain(|&variable| {
            self.types.as_var(variable).is_some_and(|var| {
                let has_methods = var.constraints.iter().any(|it| it.is_method());
                var.level != GENERIC && (has_methods || var.kind.is_literal() || var.kind == VarKind::Omitted)
            })
        });
        let deferred = self.pending.deferred.split_off(mark.1);
        weak.extend(deferred.iter().flat_map(|(receiver, constraint)| [*receiver, constraint.ty]));
        self.modules.pending.deferred.extend(deferred);
        weak.into_iter().for_each(|ty| self.types.lower(ty, 0));
        for coverage in self.pending.matches.split_off(mark.2) {
            let variables = self.types.variables([coverage.ty], 0);
            if variables.iter().any(|&variable| self.types.as_var(variable).is_some_and(|var| var.level == 0)) {
                self.types.lower(coverage.ty, 0);
                self.modules.pending.matches.push(coverage);
            } else {
                self.pending.matches.push(coverage);
            }
        }
    }

    /// Finishes the work pending since `mark`, except for that on variables in `kept` or of outer levels.
    pub(super) fn solve_constraints(&mut self, kept: &[TypeId], mark: Mark) {
        loop {
            self.retry_deferred(mark);
            let generic = self.types.variables(kept.iter().copied(), self.level);
            if self.merge_constraints(&generic) {
                continue;
            }
            let unresolved = self.collect_unresolved_variables(&generic, mark);
            let is_changed = self.default_error_types(&unresolved, true)
                || self.default_literals(&unresolved)
                || self.resolve_deferred_inclusion(mark)
                || self.default_error_types(&unresolved, false);
            if !is_changed {
                break;
            }
        }
        if self.level <= 1 {
            for (receiver, constraint) in self.pending.deferred.split_off(mark.1) {
                let tail = self.types.find_tail(receiver);
                if self.types.is_flexible(tail) && self.types.variables(kept.iter().copied(), 1).contains(&tail) {
                    self.attach_constraint(tail, Constraint { kind: ConstraintKind::Row(receiver), ..constraint });
                    continue;
                }
                if self.level == 1 && self.is_open_to_module(receiver) {
                    self.pending.deferred.push((receiver, constraint));
                    continue;
                }
                self.diagnostics.push(self.describe_structural_method(receiver, constraint));
                self.mark_result_erroneous(constraint);
            }
            self.solve();
        }
        for coverage in self.pending.matches.split_off(mark.2) {
            self.check_coverage(&coverage);
        }
        let generic = self.types.variables(kept.iter().copied(), self.level);
        for variable in self.collect_unresolved_variables(&generic, mark) {
            self.report_undetermined(variable);
        }
        let outer = self.pending.variables.split_off(mark.0).into_iter();
        self.pending
            .variables
            .extend(outer.filter(|&ty| self.types.as_var(ty).is_some_and(|var| var.level < self.level)));
    }

    fn retry_deferred(&mut self, mark: Mark) {
        loop {
            let is_known =
                |(receiver, _): &mut (TypeId, Constraint)| matches!(self.types.node(*receiver), Node::Nominal(..));
            let ready: Vec<_> = self.pending.deferred.extract_if(mark.1.., is_known).collect();
            if ready.is_empty() && !self.derive_deferred_map(mark.1) {
                return;
            }
            self.queue.extend(ready.into_iter().rev());
            self.solve();
        }
    }

    /// Joins the constraints that should be one, and returns whether there were any.
    fn merge_constraints(&mut self, variables: &[TypeId]) -> bool {
        let mut changed = false;
        // A variable comes before those in its constraints, so one pass also joins what the joins bring together.
        for &variable in variables {
            self.remove_duplicate_relations(variable);
            let is_plural = |var: &&mut Var| var.constraints.len() > 1 && !matches!(var.kind, VarKind::Rigid(_));
            let Some(var) = self.types.var_mut(variable).filter(is_plural) else { continue };
            let (mut first, mut joined) = (FxHashMap::default(), Vec::new());
            var.constraints.retain(|&call| {
                let is_single = is_element(call.name) || OPERATORS.contains(&call.name.as_str());
                let earlier = *first.entry((call.name, call.get_row())).or_insert(call.ty);
                let is_kept = earlier == call.ty
                    || call.is_union_check()
                    || !is_single && variables.len() <= MAX_VARIABLES_WITH_SEPARATE_CALLS;
                joined.extend((!is_kept).then_some((earlier, call, is_single)));
                is_kept
            });
            for (earlier, call, is_single) in joined {
                if self.try_unify(earlier, call.ty, call.loc).is_ok() {
                    changed = true;
                } else if is_single {
                    self.expect(earlier.with_origin(ExpectationOrigin::Method(call.name)), call.ty, call.loc);
                } else {
                    self.queue.push((variable, call));
                }
            }
        }
        self.solve();
        changed
    }

    /// Drops the constraints of `variable` that are not methods and that repeat an earlier one.
    fn remove_duplicate_relations(&mut self, variable: TypeId) {
        let Some(var) = self.types.as_var(variable).filter(|var| var.constraints.len() > 1) else { return };
        let (mut constraints, mut seen) = (var.constraints.clone(), FxHashSet::default());
        constraints.retain(|it| it.is_method() || seen.insert((it.kind, self.types.find(it.ty))));
        self.types.var_mut(variable).expect("it is a variable").constraints = constraints;
    }

    /// The distinct pending variables of this level that will not be generic.
    fn collect_unresolved_variables(&self, generic: &[TypeId], mark: Mark) -> Vec<TypeId> {
        let mut seen: FxHashSet<_> = generic.iter().copied().collect();
        let is_own =
            |ty: TypeId| self.types.as_var(ty).is_some_and(|var| var.level >= self.level && var.level != GENERIC);
        self.pending.variables[mark.0..]
            .iter()
            .map(|&ty| self.types.find(ty))
            .filter(|&ty| is_own(ty) && seen.insert(ty))
            .collect()
    }

    /// Gives some literals their default types, and returns whether there were any. A literal that a
    /// call on another literal may yet determine waits for a later iteration.
    fn default_literals(&mut self, unresolved: &[TypeId]) -> bool {
        let var = |ty| self.types.as_var(ty).expect("it is a variable");
        let mut literals = unresolved.to_vec();
        literals.retain(|&ty| var(ty).kind.is_literal());
        let texts: Vec<_> =
            literals.iter().copied().filter(|&ty| matches!(var(ty).kind, VarKind::Text { .. })).collect();
        let candidates = if texts.is_empty() { literals } else { texts };

        let (mut influenced, mut seen) = (FxHashSet::default(), FxHashSet::default());
        for &literal in &candidates {
            let mut stack: Vec<_> = var(literal).constraints.iter().map(|constraint| constraint.ty).collect();
            while let Some(ty) = stack.pop().map(|ty| self.types.find(ty)) {
                match self.types.as_var(ty) {
                    _ if ty == literal => {}
                    Some(other) if other.kind.is_literal() => _ = influenced.insert(ty),
                    _ if !seen.insert(ty) => {}
                    Some(other) => stack.extend(other.constraints.iter().map(|constraint| constraint.ty)),
                    None => self.types.push_children(ty, &mut stack),
                }
            }
        }
        let mut ready: Vec<_> = candidates.iter().copied().filter(|ty| !influenced.contains(ty)).collect();
        if ready.is_empty() {
            ready = candidates;
        }
        ready.iter().for_each(|&literal| self.default_literal(literal));
        !ready.is_empty()
    }

    fn default_literal(&mut self, literal: TypeId) {
        let Some(var) = self.types.as_var(literal).filter(|var| var.kind.is_literal()).cloned() else { return };
        let name = if let VarKind::Number(_) = var.kind { "Dec" } else { "Str" };
        let (ty, loc) = (self.library_type(name, &[]), var.constraints.first().map_or(Loc::UNKNOWN, |first| first.loc));
        if let Err(mismatch) = self.try_unify(ty, literal, loc) {
            self.report_mismatch(ty.into(), literal, loc, mismatch);
            _ = self.try_unify(self.error, literal, loc);
        }
        self.solve();
    }

    /// No value has a type that nothing determines, so only a call that needs no such value is an error.
    fn report_undetermined(&mut self, variable: TypeId) {
        let Some(var) = self.types.as_var(variable).filter(|var| var.kind == VarKind::Any) else { return };
        let needs_no_value = |constraint: &&Constraint| match self.types.node(constraint.ty) {
            _ if !constraint.is_method() || constraint.get_row().is_some() => false,
            Node::Function(parameters, ..) => parameters.iter().all(|&ty| self.types.find(ty) != variable),
            _ => !is_element(constraint.name),
        };
        if let Some(constraint) = var.constraints.iter().find(needs_no_value) {
            let message = format!("nothing determines which type's `{}` this needs", constraint.name);
            self.report_error(Diagnostic::error(constraint.loc, message).with_help("add an annotation"));
        }
    }

    /// Starts work on types outside any module, where every type can be seen into.
    pub fn begin_isolation(&mut self) -> Mark {
        (self.level, self.is_isolated, self.env.scope) = (1, true, self.library_scope());
        self.pending.mark()
    }

    /// Solves the constraints added since `isolate`, and defaults the literals that they leave.
    pub fn finish_isolation(&mut self, mark: Mark) {
        self.solve();
        self.solve_constraints(&[], mark);
        (self.level, self.is_isolated) = (0, false);
    }

    /// Has each variable in `variables` stand for a copy, or for the type that `known` returns it. Returns the copies.
    /// `known` may also have types for the rows in their constraints.
    pub fn specialize(&mut self, variables: &[TypeId], known: Vec<(TypeId, TypeId)>, loc: Loc) -> Vec<TypeId> {
        let mut copies = Copies::default();
        let types = variables.iter().map(|&variable| self.instantiate(variable, loc, &mut copies)).collect();
        for (variable, ty) in known {
            if let Some(&copy) = copies.get(&variable) {
                _ = self.try_unify(ty, copy, loc);
            }
        }
        types
    }
}
