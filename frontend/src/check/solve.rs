//! Static dispatch: resolves each constraint once its receiver's type is known.

use super::codec::is_codec;
use super::report::ExpectationOrigin;
use super::types::Constraint;
use super::{Builtin, Checker, ConstraintKind, DeclarationId, DefId, Entry, Node, RowKind, Source, TypeId, VarKind};
use rustc_hash::FxHashSet;
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// How many method calls may each need the next before the chain counts as endless.
const MAX_DISPATCH_DEPTH: usize = 5_000;

/// The methods that structural types get from their parts, and that `name : _` asks for.
const DERIVABLE: [&str; 4] = ["is_eq", "to_hash", "parser_for", "encoder_for"];

/// A use of a method without an annotation, made while solving the constraints of `caller`.
struct MethodUse {
    def: DefId,
    receiver: TypeId,
    ty: TypeId,
    caller: CallChain,
}

type CallChain = Option<Rc<MethodUse>>;

impl Checker<'_> {
    /// Requires that `receiver` has the method or element `name`, with the type `ty`.
    pub fn constrain(&mut self, receiver: TypeId, name: Symbol, ty: TypeId, loc: Loc) {
        self.queue.push((receiver, Constraint::new(name, ty, loc)));
        self.solve();
    }

    pub(super) fn solve(&mut self) {
        if self.queue.is_empty() {
            return;
        }
        let mut work: Vec<_> = std::mem::take(&mut self.queue).into_iter().map(|item| (item, 0, None)).collect();
        let (mut derived, first_new) = (FxHashSet::default(), self.types.next_id());
        while let Some(((receiver, constraint), depth, mut chain)) = work.pop() {
            if depth == MAX_DISPATCH_DEPTH {
                let message = format!(
                    "resolving `{}` needs more nested method calls than the limit of {MAX_DISPATCH_DEPTH}",
                    constraint.name
                );
                self.report_error(Diagnostic::error(constraint.loc, message));
                return;
            }
            if let Err(error) = self.resolve(receiver, constraint, &mut derived, &mut chain) {
                self.report_error(error);
                self.mark_result_erroneous(constraint);
            }
            work.extend(
                self.queue.drain(..).map(|item| (item, depth + usize::from(item.1.ty >= first_new), chain.clone())),
            );
        }
    }

    /// Keeps the result of a call that failed from causing further errors.
    pub(super) fn mark_result_erroneous(&mut self, constraint: Constraint) {
        let result =
            if let Node::Function(_, result, _) = self.types.node(constraint.ty) { *result } else { constraint.ty };
        _ = self.try_unify(result, self.error, constraint.loc);
    }

    fn resolve(
        &mut self,
        receiver: TypeId,
        constraint: Constraint,
        derived: &mut FxHashSet<(TypeId, Symbol)>,
        chain: &mut CallChain,
    ) -> Result<(), Diagnostic> {
        if constraint.is_union_check() {
            return self.check_union(constraint);
        }
        if !constraint.is_method() {
            self.resolve_inclusion(receiver, constraint);
            return Ok(());
        }
        let (receiver, constraint) = match constraint.get_row() {
            Some(row) => (row, Constraint { kind: ConstraintKind::Method, ..constraint }),
            None => (receiver, constraint),
        };
        let (Constraint { name, loc, .. }, tail) = (constraint, self.types.find_tail(receiver));
        let is_part = constraint.kind == ConstraintKind::Part;
        let found = match self.types.node(receiver) {
            Node::Error => {
                self.mark_result_erroneous(constraint);
                return Ok(());
            }
            Node::Var(var) if !matches!(var.kind, VarKind::Rigid(_)) => {
                self.attach_constraint(receiver, constraint);
                return Ok(());
            }
            _ if is_element(name) => self.infer_element_type(receiver, name, loc)?,
            // A record that is known only from its uses may yet be a nominal type.
            Node::Row(RowKind::Record, ..) if self.types.is_flexible(tail) && !is_codec(name) => {
                self.attach_constraint(tail, Constraint { kind: ConstraintKind::Row(receiver), ..constraint });
                return Ok(());
            }
            _ if self.types.is_rigid(tail) => match self.find_declared_method(receiver, name) {
                Some(declared) => self.open_method_result(declared),
                None => return Err(self.describe_undeclared_method(tail, constraint)),
            },
            &Node::Nominal(id, _) if is_part && matches!(self[id].builtin, Some(Builtin::List | Builtin::Try)) => {
                self.derive(receiver, constraint, derived)?;
                self.derived_type(receiver, name)
            }
            &Node::Nominal(id, _) => match self.member(id, name) {
                Some(def) if matches!(self[def].source, Source::Derived) && is_codec(name) => {
                    self.derive_codec(receiver, constraint, derived)
                }
                Some(def) if matches!(self[def].source, Source::Derived) => {
                    self.derive_nominal(id, receiver, constraint)?
                }
                Some(def) => match self.find_recursive_use(chain, def, receiver) {
                    Some(earlier) if self.try_unify(earlier, constraint.ty, loc).is_ok() => return Ok(()),
                    _ => {
                        let ty = self.instantiate_def(def, loc);
                        if self[def].annotation.is_none() {
                            *chain = Some(Rc::new(MethodUse { def, receiver, ty, caller: chain.take() }));
                        }
                        ty
                    }
                },
                None => return Err(self.describe_missing_method(id, constraint)),
            },
            Node::Row(..) | Node::Tuple(_) if is_codec(name) => {
                if self.types.is_union(receiver) && name.as_str() == "parser_for" {
                    self.note_parsed_union();
                }
                self.derive_codec(receiver, constraint, derived)
            }
            _ if DERIVABLE.contains(&name.as_str()) => {
                self.derive(receiver, constraint, derived)?;
                self.derived_type(receiver, name)
            }
            _ => {
                self.defer_constraint(receiver, constraint);
                return Ok(());
            }
        };
        let (found, required) =
            (self.adapt_nullary_method(found, constraint.ty), self.adapt_nullary_method(constraint.ty, found));
        if let Err(mismatch) = self.try_unify(found, required, loc) {
            if let Some(error) = self.explain_interpolation(receiver, constraint) {
                return Err(error);
            }
            self.report_mismatch(found.with_origin(ExpectationOrigin::Method(name)), constraint.ty, loc, mismatch);
            self.mark_result_erroneous(constraint);
        }
        Ok(())
    }

    /// The type that a `where` clause gives the method `name` of `receiver`, a rigid variable or a row that ends in one.
    fn find_declared_method(&self, receiver: TypeId, name: Symbol) -> Option<TypeId> {
        let variable = self.types.as_var(self.types.find_tail(receiver))?;
        let mut declared = variable.constraints.iter().filter(|declared| declared.name == name);
        let is_about_receiver = |declared: &&Constraint| match declared.get_row() {
            Some(row) => self.is_same_type(row, receiver, &mut FxHashSet::default()),
            None => self.types.is_rigid(receiver),
        };
        declared.clone().find(is_about_receiver).or_else(|| declared.next()).map(|declared| declared.ty)
    }

    /// The type of the use of `def` on `receiver` that led to the current constraint, if one did.
    fn find_recursive_use(&self, chain: &CallChain, def: DefId, receiver: TypeId) -> Option<TypeId> {
        let mut uses = std::iter::successors(chain.as_deref(), |earlier| earlier.caller.as_deref());
        uses.find(|earlier| {
            earlier.def == def && self.is_same_type(earlier.receiver, receiver, &mut FxHashSet::default())
        })
        .map(|earlier| earlier.ty)
    }

    /// Whether two types are equal without binding any variable. The pairs in `assumed` count as equal.
    fn is_same_type(&self, a: TypeId, b: TypeId, assumed: &mut FxHashSet<(TypeId, TypeId)>) -> bool {
        let (a, b) = (self.types.find(a), self.types.find(b));
        let [mut xs, mut ys] = [Vec::new(), Vec::new()];
        match (self.types.node(a), self.types.node(b)) {
            _ if a == b || !assumed.insert((a, b)) => return true,
            (Node::Closed(_), Node::Closed(_)) => return true,
            (Node::Nominal(x, _), Node::Nominal(y, _)) if x != y => return false,
            (Node::Nominal(..), Node::Nominal(..))
            | (Node::Tuple(_), Node::Tuple(_))
            | (Node::Function(..), Node::Function(..)) => {
                self.types.push_children(a, &mut xs);
                self.types.push_children(b, &mut ys);
            }
            (Node::Row(..), Node::Row(..)) => {
                let [x, y] = [a, b].map(|row| self.types.flatten(row));
                if !x.0.iter().map(|entry| entry.name).eq(y.0.iter().map(|entry| entry.name)) {
                    return false;
                }
                [xs, ys] = [x, y]
                    .map(|(entries, tail)| entries.iter().flat_map(|it| it.parts.to_vec()).chain([tail]).collect());
            }
            _ => return false,
        }
        xs.len() == ys.len() && xs.into_iter().zip(ys).all(|(x, y)| self.is_same_type(x, y, assumed))
    }

    /// A constraint may give the type of a method without parameters as its result alone, as in `a.default : a`.
    /// This is the result of `method` if `other` is written that way, and otherwise `method` itself.
    pub(super) fn adapt_nullary_method(&self, method: TypeId, other: TypeId) -> TypeId {
        let is_value = !matches!(self.types.node(other), Node::Function(..))
            && self.types.as_var(other).is_none_or(|var| var.kind != VarKind::Any || !var.constraints.is_empty());
        match self.types.node(method) {
            Node::Function(parameters, result, _) if parameters.is_empty() && is_value => *result,
            _ => method,
        }
    }

    pub(super) fn attach_constraint(&mut self, variable: TypeId, constraint: Constraint) {
        let var = self.types.var_mut(variable).expect("it is a variable");
        var.constraints.push(constraint);
        let level = var.level;
        self.pending.variables.push(variable);
        if level < self.level {
            constraint.get_row().into_iter().chain([constraint.ty]).for_each(|ty| self.types.lower(ty, level));
        }
    }

    /// Holds a call on a structural type, which may yet meet its nominal type before the top-level definition ends.
    fn defer_constraint(&mut self, receiver: TypeId, constraint: Constraint) {
        self.types.lower(constraint.ty, self.level.min(u32::from(!self.is_open_to_module(receiver))));
        self.pending.deferred.push((receiver, constraint));
    }

    /// Whether `ty` is a row that depends on a top-level value, whose type is final only when the module ends.
    pub(super) fn is_open_to_module(&self, ty: TypeId) -> bool {
        self.types.as_var(self.types.flatten(ty).1).is_some_and(|rest| rest.level == 0)
    }

    fn infer_element_type(&mut self, tuple: TypeId, name: Symbol, loc: Loc) -> Result<TypeId, Diagnostic> {
        let structure = self.structure(tuple);
        let element = match (self.types.node(structure), name.as_str().parse::<usize>()) {
            (Node::Tuple(elements), Ok(index)) => elements.get(index).copied(),
            _ => None,
        };
        element.ok_or_else(|| Diagnostic::error(loc, format!("`{}` has no element {name}", self.print_type(tuple))))
    }

    /// The type that a derived method has.
    pub(super) fn derived_type(&mut self, receiver: TypeId, name: Symbol) -> TypeId {
        match name.as_str() {
            "is_eq" => {
                let result = self.bool();
                self.function(&[receiver, receiver], result)
            }
            "to_hash" => {
                let hasher = self.library_type("Hasher", &[]);
                self.function(&[receiver, hasher], hasher)
            }
            _ => self.fresh(),
        }
    }

    fn derive_nominal(&mut self, id: DeclarationId, ty: TypeId, constraint: Constraint) -> Result<TypeId, Diagnostic> {
        let name = constraint.name;
        if !DERIVABLE.contains(&name.as_str()) {
            return Err(Diagnostic::error(constraint.loc, format!("the method `{name}` cannot be derived")));
        }
        let Node::Nominal(_, arguments) = self.types.node(ty).clone() else { unreachable!("it is nominal") };
        let (parameters, body) = self.template(id);
        let used = self.types.variables([body], 0);
        let mut children: Vec<_> =
            parameters.iter().zip(&*arguments).filter(|(p, _)| used.contains(p)).map(|(_, a)| *a).collect();
        // The backing type is checked once, which also ends the walk of a recursive type.
        if self.derived.insert((id, name)) {
            children.push(self.expand(id, &arguments).0);
        }
        self.require_of_parts(children, constraint);
        Ok(self.derived_type(ty, name))
    }

    fn derive(
        &mut self,
        ty: TypeId,
        constraint: Constraint,
        derived: &mut FxHashSet<(TypeId, Symbol)>,
    ) -> Result<(), Diagnostic> {
        let mut children = Vec::new();
        match self.types.node(ty) {
            Node::Function(..) => {
                let what = if constraint.name.as_str() == "is_eq" { "equality" } else { constraint.name.as_str() };
                let error = Diagnostic::error(constraint.loc, format!("functions have no {what}"));
                return Err(error.with_label(constraint.loc, format!("needed for `{}`", self.print_type(ty))));
            }
            _ if !derived.insert((self.types.find(ty), constraint.name)) => {}
            Node::Row(..) => {
                let (entries, rest) = self.types.flatten(ty);
                children.extend(entries.iter().flat_map(|entry| &entry.parts[..]));
                children.extend(self.types.as_var(rest).filter(|rest| rest.kind == VarKind::Any).map(|_| rest));
            }
            _ => self.types.push_children(ty, &mut children),
        }
        self.require_of_parts(children, constraint);
        Ok(())
    }

    fn require_of_parts(&mut self, children: Vec<TypeId>, constraint: Constraint) {
        if ["is_eq", "to_hash"].contains(&constraint.name.as_str()) {
            for child in children {
                let ty = self.derived_type(child, constraint.name);
                self.queue.push((child, Constraint { ty, kind: ConstraintKind::Part, ..constraint }));
            }
        }
    }

    /// The type of `next` for an iterator of `item`s.
    pub fn next_type(&mut self, iterator: TypeId, item: TypeId) -> TypeId {
        let field = |name: &str, ty| Entry::field(name.into(), ty, super::Presence::Required);
        let one = self.closed_row(RowKind::Record, vec![field("item", item), field("rest", iterator)]);
        let skip = self.closed_row(RowKind::Record, vec![field("rest", iterator)]);
        let tags =
            vec![Entry::tag("One".into(), [one]), Entry::tag("Skip".into(), [skip]), Entry::tag("Done".into(), [])];
        let step = self.closed_row(RowKind::Union, tags);
        self.function(&[iterator], step)
    }
}

pub(super) fn is_element(name: Symbol) -> bool {
    name.as_str().starts_with(|first: char| first.is_ascii_digit())
}
