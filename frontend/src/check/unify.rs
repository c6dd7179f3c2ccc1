//! Unification. A structural type that fits a nominal one becomes it. A failed attempt changes nothing.

use super::report::{Expected, Mismatch};
use super::types::{Constraint, Var};
use super::{Builtin, Checker, ClosedBy, Effect, Entry, Node, Presence, RowKind, TypeId, VarKind};
use std::cmp::Ordering;
use std::rc::Rc;
use terrace_dialects::Loc;

type Unified = Result<(), Mismatch>;

impl Checker<'_> {
    /// Makes `found`, the type of the code at `loc`, what is expected, or reports why it cannot be.
    pub(super) fn expect(&mut self, expected: Expected, found: TypeId, loc: Loc) {
        match self.try_unify(expected.ty, found, loc) {
            Ok(()) => self.solve(),
            Err(mismatch) => self.report_mismatch(expected, found, loc, mismatch),
        }
    }

    /// Whether the two types could be made one, in which case they have been.
    pub fn unify_if_possible(&mut self, expected: TypeId, found: TypeId, loc: Loc) -> bool {
        let fits = self.try_unify(expected, found, loc).is_ok();
        self.solve();
        fits
    }

    /// Unifies, and leaves the constraints that this wakes in the queue.
    pub(super) fn try_unify(&mut self, expected: TypeId, found: TypeId, loc: Loc) -> Unified {
        let queued = self.queue.len();
        self.types.begin();
        let outcome = self.unify(expected, found, loc);
        self.types.finish(outcome.is_ok());
        if outcome.is_err() {
            self.queue.truncate(queued);
        }
        outcome
    }

    pub(super) fn unify(&mut self, expected: TypeId, found: TypeId, loc: Loc) -> Unified {
        let (a, b) = (self.types.find(expected), self.types.find(found));
        let is_flexible = |ty| self.types.as_var(ty).is_some_and(|var| !matches!(var.kind, VarKind::Rigid(_)));
        let differ = Err(Mismatch::Types(a, b));
        match (is_flexible(a), is_flexible(b)) {
            _ if a == b => return Ok(()),
            (true, true) => return if self.merge_vars(a, b) { Ok(()) } else { differ },
            (true, false) => return if self.bind_var(a, b, loc) { Ok(()) } else { differ },
            (false, true) => return if self.bind_var(b, a, loc) { Ok(()) } else { differ },
            (false, false) => {}
        }
        // Nodes are joined before their parts, so that unifying cyclic types ends.
        match (self.types.node(a).clone(), self.types.node(b).clone()) {
            (Node::Error, _) | (_, Node::Error) | (Node::Closed(_), Node::Closed(_)) => Ok(()),
            (Node::Nominal(x, xs), Node::Nominal(y, _)) if x == y && xs.is_empty() => Ok(()),
            (Node::Nominal(x, xs), Node::Nominal(y, ys)) if x == y => {
                self.types.merge(a, b, Node::Nominal(x, xs.clone()));
                self.unify_all(&xs, &ys, loc)
            }
            (Node::Tuple(xs), Node::Tuple(ys)) if xs.len() == ys.len() => {
                self.types.merge(a, b, Node::Tuple(xs.clone()));
                self.unify_all(&xs, &ys, loc)
            }
            (Node::Function(xs, x, first), Node::Function(ys, y, second)) if xs.len() == ys.len() => {
                // A pure function may stand where an effectful one is expected, and stays pure.
                let effect = if second == Effect::Unknown { first } else { second };
                self.types.merge(a, b, Node::Function(xs.clone(), x, effect));
                self.unify_all(&xs, &ys, loc)?;
                self.unify(x, y, loc)
            }
            (Node::Row(kind, ..), Node::Row(other, ..)) if kind == other => self.unify_rows(kind, a, b, loc),
            (Node::Nominal(..), Node::Row(..) | Node::Tuple(_)) => {
                let Some((backing, structure)) = self.lift_to_nominal(a, b) else { return differ };
                self.unify(backing, structure, loc)
            }
            (Node::Row(..) | Node::Tuple(_), Node::Nominal(..)) => {
                let Some((backing, structure)) = self.lift_to_nominal(b, a) else { return differ };
                self.unify(structure, backing, loc)
            }
            _ => differ,
        }
    }

    fn unify_all(&mut self, expected: &[TypeId], found: &[TypeId], loc: Loc) -> Unified {
        expected.iter().zip(found).try_for_each(|(&expected, &found)| self.unify(expected, found, loc))
    }

    /// Replaces `structural` with `nominal`, and returns the backing type and the structure that must fit it.
    fn lift_to_nominal(&mut self, nominal: TypeId, structural: TypeId) -> Option<(TypeId, TypeId)> {
        let backing = self.structure(nominal);
        let is_final = self
            .types
            .get_closure(structural)
            .is_some_and(|cause| cause == ClosedBy::Annotation || self.is_non_exhaustive(nominal));
        if is_final || matches!(self.types.node(backing), Node::Nominal(..)) {
            return None;
        }
        let structure = self.types.add(self.types.node(structural).clone());
        self.types.link(structural, nominal);
        Some((backing, structure))
    }

    fn merge_vars(&mut self, a: TypeId, b: TypeId) -> bool {
        let var = |ty| self.types.as_var(ty).expect("both are variables");
        let (from, to) = match var(a).constraints.len().cmp(&var(b).constraints.len()) {
            Ordering::Less => (a, b),
            Ordering::Greater => (b, a),
            Ordering::Equal => self.types.by_rank(a, b),
        };
        let Var { level, kind, constraints } = var(from).clone();
        let kind = match (kind, var(to).kind) {
            (VarKind::Any, kind) | (kind, VarKind::Any) => kind,
            (VarKind::Omitted, VarKind::Omitted) => kind,
            (VarKind::Number(xs), VarKind::Number(ys)) if xs.intersection(ys).iter().next().is_some() || xs == ys => {
                VarKind::Number(xs.intersection(ys))
            }
            (VarKind::Text { quoted, interpolated }, VarKind::Text { quoted: other, interpolated: also }) => {
                VarKind::Text { quoted: quoted || other, interpolated: interpolated || also }
            }
            _ => return false,
        };
        let levels = (level.min(var(to).level), level.max(var(to).level));
        let merged = self.types.var_mut(to).expect("both are variables");
        (merged.kind, merged.level) = (kind, levels.1);
        merged.constraints.extend(constraints);
        self.types.link(from, to);
        if kind == VarKind::Omitted {
            // The record is a literal's, so its fields are known and its methods can be decided.
            let waiting = self.types.as_var(to).map(|var| var.constraints.clone()).unwrap_or_default();
            self.queue.extend(waiting.into_iter().map(|constraint| (to, constraint)));
        }
        if levels.0 < levels.1 {
            self.types.lower(to, levels.0);
        }
        true
    }

    fn bind_var(&mut self, variable: TypeId, ty: TypeId, loc: Loc) -> bool {
        let Var { level, kind, constraints } = self.types.as_var(variable).expect("it is a variable").clone();
        let builtin = self.builtin(ty);
        let accepted = match kind {
            _ if matches!(self.types.node(ty), Node::Error) => true,
            VarKind::Number(types) => match builtin {
                Some(Builtin::Number(number)) => types.contains(number),
                _ => self.require_conversion(ty, "from_numeral", loc),
            },
            VarKind::Text { quoted, interpolated } if builtin != Some(Builtin::Str) => {
                (!quoted || self.require_conversion(ty, "from_quote", loc))
                    && (!interpolated || self.require_conversion(ty, "from_interpolation", loc))
            }
            VarKind::Omitted => {
                let (entries, rest) = self.types.flatten(ty);
                if let Some(rest) = self.types.var_mut(rest).filter(|rest| rest.kind == VarKind::Any) {
                    rest.kind = VarKind::Omitted;
                }
                self.types.as_var(rest).is_none_or(|rest| rest.kind == VarKind::Omitted)
                    && entries.iter().all(|entry| may_be_omitted(entry.presence))
            }
            _ => true,
        };
        if accepted {
            self.types.link(variable, ty);
            // No live variable has a level above the current one.
            if level < self.level {
                self.types.lower(ty, level);
            }
            self.queue.extend(constraints.into_iter().rev().map(|constraint| (ty, constraint)));
        }
        accepted
    }

    /// Whether `ty` has the method that converts some kind of literal, whose type is then checked.
    fn require_conversion(&mut self, ty: TypeId, method: &str, loc: Loc) -> bool {
        let name = method.into();
        let exists = match self.types.node(ty) {
            Node::Nominal(id, _) => self.member(*id, name).is_some(),
            Node::Var(var) => var.constraints.iter().any(|constraint| constraint.name == name),
            _ => false,
        };
        if exists {
            let item = self.str();
            let constraint = Constraint::new(name, self.conversion_type(method, ty, item), loc);
            self.queue.push((ty, constraint));
        }
        exists
    }

    /// The type of the method that makes a `ty` from a literal. An interpolated string's parts are `item`s.
    pub fn conversion_type(&mut self, method: &str, ty: TypeId, item: TypeId) -> TypeId {
        let text = self.str();
        if method == "from_interpolation" {
            let (segments, values) = (self.library_type("List", &[text]), self.library_type("Iter", &[item]));
            let assembler = self.function(&[values], ty);
            let error = self.closed_row(RowKind::Union, vec![Entry::tag("InvalidInterpolation".into(), [text])]);
            let result = self.library_type("Try", &[assembler, error]);
            return self.function(&[segments], result);
        }
        let (literal, error) =
            (if method == "from_quote" { text } else { self.library_type("Numeral", &[]) }, self.fresh());
        let result = self.library_type("Try", &[ty, error]);
        self.function(&[literal], result)
    }

    pub fn builtin(&self, ty: TypeId) -> Option<Builtin> {
        if let Node::Nominal(id, _) = self.types.node(ty) { self[*id].builtin } else { None }
    }

    /// The entries and the tail of `row`. A tag that a row variable has repeated is unified with itself.
    pub(super) fn normalize_row(&mut self, row: TypeId, loc: Loc) -> Result<(Rc<[Entry]>, TypeId), Mismatch> {
        let (entries, tail) = self.types.flatten(row);
        if !self.types.is_union(row) || entries.array_windows().all(|[x, y]| x.name != y.name) {
            return Ok((entries, tail));
        }
        let mut distinct = entries.to_vec();
        distinct.dedup_by_key(|entry| entry.name);
        self.types.set(row, Node::Row(RowKind::Union, distinct.into(), tail));
        for [x, y] in entries.array_windows().filter(|[x, y]| x.name == y.name) {
            if x.parts.len() != y.parts.len() {
                return Err(Mismatch::Payload(x.name, x.parts.len(), y.parts.len()));
            }
            self.unify_all(&x.parts, &y.parts, loc)?;
        }
        Ok(self.types.flatten(row))
    }

    fn unify_rows(&mut self, kind: RowKind, a: TypeId, b: TypeId, loc: Loc) -> Unified {
        let ((xs, x_rest), (ys, y_rest)) = (self.normalize_row(a, loc)?, self.normalize_row(b, loc)?);
        // A tag may be both listed and in the tail, so a tail that two unions share can supply what either lacks.
        let is_tail_shared = x_rest == y_rest;
        let may_repeat = is_tail_shared && kind == RowKind::Union && self.types.is_flexible(x_rest);
        let (mut all, mut common, mut missing, mut extra) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut xs, mut ys) = (xs.iter().peekable(), ys.iter().peekable());
        loop {
            let x = xs.next_if(|x| ys.peek().is_none_or(|y| x.name <= y.name));
            match (x, ys.next_if(|y| x.is_none_or(|x| x.name == y.name))) {
                (Some(x), Some(y)) => {
                    let presence = join_presence(x.presence, y.presence).ok_or(Mismatch::Presence(x.name))?;
                    if x.parts.len() != y.parts.len() {
                        return Err(Mismatch::Payload(x.name, x.parts.len(), y.parts.len()));
                    }
                    all.push(Entry { presence, ..x.clone() });
                    common.push((x, y));
                }
                (Some(x), None) => missing.push(x.clone()),
                (None, Some(y)) => extra.push(y.clone()),
                (None, None) => break,
            }
        }
        let collect_rejected = |rest: TypeId, entries: &[Entry]| -> Vec<_> {
            let takes = |entry: &Entry| match self.types.node(rest) {
                Node::Var(Var { kind: VarKind::Omitted, .. }) => may_be_omitted(entry.presence),
                Node::Var(var) => var.kind == VarKind::Any && (!is_tail_shared || may_repeat),
                node => matches!(node, Node::Error),
            };
            entries.iter().filter(|entry| !takes(entry)).map(|entry| entry.name).collect()
        };
        let rejected = (collect_rejected(y_rest, &missing), collect_rejected(x_rest, &extra));
        if !rejected.0.is_empty()
            || !rejected.1.is_empty()
            || is_tail_shared && !may_repeat && missing.len() + extra.len() > 0
        {
            return Err(Mismatch::Entries { kind, expected: a, missing: rejected.0, extra: rejected.1 });
        }
        all.extend(missing.iter().chain(&extra).cloned());
        all.sort_by_key(|entry| entry.name);
        // Only the merged row counts as written. Other rows that share a tail variable with it stay inferred.
        let written =
            [x_rest, y_rest].into_iter().find(|&end| self.types.get_closure(end) == Some(ClosedBy::Annotation));
        let rest = if written.is_some() { self.closed } else { self.fresh() };
        self.types.merge(a, b, Node::Row(kind, all.into(), written.unwrap_or(rest)));
        if may_repeat {
            extra.append(&mut missing);
        }
        for (end, entries) in [(x_rest, extra), (y_rest, missing)].into_iter().take(if may_repeat { 1 } else { 2 }) {
            let extension = if entries.is_empty() { rest } else { self.types.row(kind, entries, rest) };
            self.unify(end, extension, loc).map_err(|_| Mismatch::Openness(kind))?;
        }
        common.into_iter().try_for_each(|(x, y)| self.unify_all(&x.parts, &y.parts, loc))
    }
}

fn may_be_omitted(presence: Presence) -> bool {
    matches!(presence, Presence::Optional | Presence::Defaulted(_))
}

fn join_presence(a: Presence, b: Presence) -> Option<Presence> {
    match (a, b) {
        (Presence::Given, other) | (other, Presence::Given) => Some(other),
        (Presence::Optional, other) | (other, Presence::Optional) => (other == Presence::Optional).then_some(other),
        (Presence::Required, other) | (other, _) => Some(other),
    }
}
