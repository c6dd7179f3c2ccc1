//! Tag unions in output positions, which are implicitly open.
//!
//! A definition's body is checked against its annotation with those unions closed, so it produces only the listed
//! tags. Its users see them open. Specialisation builds the wider union directly, or converts to it.

use super::{Builtin, Checker, Constraint, ConstraintKind, DeclarationId, Entry, Node, RowKind, TypeId, VarKind};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc};

/// Whether a definition produces the values at a position of its type, or receives them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Polarity {
    Output,
    Input,
}

impl Polarity {
    fn invert(self) -> Self {
        if self == Self::Output { Self::Input } else { Self::Output }
    }
}

/// How a nominal type's backing uses one of its parameters.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Variance {
    is_covariant: bool,
    is_contravariant: bool,
}

impl Variance {
    /// The polarities of an argument whose type has the polarity `outer`.
    fn apply(self, outer: Polarity) -> impl Iterator<Item = Polarity> {
        self.is_covariant.then_some(outer).into_iter().chain(self.is_contravariant.then_some(outer.invert()))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum RowRewrite {
    /// For an annotated body: an anonymous `..` means the same as none.
    Close,
    /// For a signature: each union ends in a new variable of this level.
    Open(u32),
    /// For a returned value: the same, outside functions and the arguments of nominal types.
    Widen,
}

type Rewritten = FxHashMap<(TypeId, Polarity), TypeId>;
type Variances = IndexMap<DeclarationId, Rc<[Variance]>, FxBuildHasher>;

impl Checker<'_> {
    /// `ty` with `rewrite` applied to the unions in its output positions. Unchanged nodes are shared.
    pub(super) fn rewrite_output_rows(&mut self, ty: TypeId, rewrite: RowRewrite) -> TypeId {
        self.rewrite_rows(ty, Polarity::Output, rewrite, &mut Rewritten::default())
    }

    /// `method`, a type from a `where` clause, for one call. A union that is its whole result may be used as a wider one.
    pub(super) fn open_method_result(&mut self, method: TypeId) -> TypeId {
        match self.types.node(method).clone() {
            Node::Function(parameters, result, effect) if self.types.is_union(result) => {
                let result = self.rewrite_output_rows(result, RowRewrite::Widen);
                self.types.add(Node::Function(parameters, result, effect))
            }
            _ => method,
        }
    }

    /// Has the variable that ends each open union in `signature` validate that union whenever it is bound.
    pub(super) fn add_union_checks(&mut self, signature: TypeId) {
        for row in self.types.collect_nodes(signature) {
            let (tags, tail) = self.types.flatten(row);
            if self.types.is_union(row) && !tags.is_empty() && self.types.as_var(tail).is_some() {
                let kind =
                    if self.types.is_rigid(tail) { ConstraintKind::RepeatedTags } else { ConstraintKind::WrittenUnion };
                self.attach_constraint(tail, Constraint { kind, ..Constraint::new("..".into(), row, Loc::UNKNOWN) });
            }
        }
    }

    pub(super) fn check_union(&mut self, check: Constraint) -> Result<(), Diagnostic> {
        self.types.begin();
        let normalized = self.normalize_row(check.ty, check.loc);
        self.types.finish(normalized.is_ok());
        let is_nominal = matches!(self.types.node(check.ty), Node::Nominal(..));
        let message = match normalized {
            _ if self.is_isolated => return Ok(()),
            Err(_) => format!("this gives one tag of `{}` two different payloads", self.print_type(check.ty)),
            _ if is_nominal && check.kind == ConstraintKind::WrittenUnion => {
                format!(
                    "the annotation of this has a plain union, which is not the nominal type `{}`",
                    self.print_type(check.ty)
                )
            }
            Ok((_, tail)) => {
                if self.types.is_flexible(tail) {
                    self.attach_constraint(tail, check);
                }
                return Ok(());
            }
        };
        Err(Diagnostic::error(check.loc, message))
    }

    fn rewrite_rows(&mut self, ty: TypeId, polarity: Polarity, rewrite: RowRewrite, done: &mut Rewritten) -> TypeId {
        let ty = self.types.find(ty);
        if self.is_leaf(ty) {
            return ty;
        }
        if let Some(&rewritten) = done.get(&(ty, polarity)) {
            return rewritten;
        }
        done.insert((ty, polarity), ty);
        let mut is_changed = false;
        let mut rewrite_part = |checker: &mut Self, child: TypeId, polarity| {
            let rewritten = checker.rewrite_rows(child, polarity, rewrite, done);
            is_changed |= rewritten != checker.types.find(child);
            rewritten
        };
        let node = match self.types.node(ty).clone() {
            Node::Nominal(id, arguments) if rewrite != RowRewrite::Widen => {
                let rewrite_argument = |(index, &argument): (usize, &TypeId)| {
                    if self.is_leaf(argument) {
                        return argument;
                    }
                    match self.compute_variances(id)[index] {
                        Variance { is_contravariant: false, .. } => rewrite_part(self, argument, polarity),
                        Variance { is_covariant: false, .. } => rewrite_part(self, argument, polarity.invert()),
                        _ => argument,
                    }
                };
                Node::Nominal(id, arguments.iter().enumerate().map(rewrite_argument).collect())
            }
            Node::Function(parameters, result, effect) if rewrite != RowRewrite::Widen => {
                let parameters = parameters.iter().map(|&child| rewrite_part(self, child, polarity.invert())).collect();
                Node::Function(parameters, rewrite_part(self, result, polarity), effect)
            }
            Node::Tuple(children) => {
                Node::Tuple(children.iter().map(|&child| rewrite_part(self, child, polarity)).collect())
            }
            Node::Row(kind, ..) => {
                let (entries, tail) = self.types.flatten(ty);
                let rewrite_entry = |entry: &Entry| Entry {
                    parts: entry.parts.iter().map(|&child| rewrite_part(self, child, polarity)).collect(),
                    ..*entry
                };
                let entries: Rc<[_]> = entries.iter().map(rewrite_entry).collect();
                let is_output_union = kind == RowKind::Union && polarity == Polarity::Output;
                let new_tail = is_output_union.then(|| self.rewrite_tail(tail, entries.len(), rewrite)).flatten();
                is_changed |= new_tail.is_some();
                Node::Row(kind, entries, new_tail.unwrap_or(tail))
            }
            _ => return ty,
        };
        let rewritten = if is_changed { self.types.add(node) } else { ty };
        done.insert((ty, polarity), rewritten);
        rewritten
    }

    fn is_leaf(&self, ty: TypeId) -> bool {
        match self.types.node(ty) {
            Node::Nominal(_, arguments) => arguments.is_empty(),
            node => matches!(node, Node::Var(_) | Node::Error),
        }
    }

    fn rewrite_tail(&mut self, tail: TypeId, tag_count: usize, rewrite: RowRewrite) -> Option<TypeId> {
        let is_anonymous = self.types.as_var(tail).is_some_and(|var| var.kind == VarKind::Rigid("".into()));
        let is_closed = self.types.get_closure(tail).is_some();
        match rewrite {
            RowRewrite::Close => is_anonymous.then_some(self.written_closed),
            // `[]` states that there is no value, and so stays closed.
            RowRewrite::Open(level) => {
                (is_anonymous || is_closed && tag_count > 0).then(|| self.types.var(level, VarKind::Any))
            }
            RowRewrite::Widen => is_closed.then(|| self.fresh()),
        }
    }

    /// The variance of each parameter of `id`: the least fixed point over the declarations that it reaches.
    fn compute_variances(&mut self, id: DeclarationId) -> Rc<[Variance]> {
        let mut group = Variances::default();
        self.approximate_variances(id, &mut group);
        let mut is_stable = group.is_empty();
        while !std::mem::replace(&mut is_stable, true) {
            for index in 0.. {
                let Some((&member, _)) = group.get_index(index) else { break };
                let variances = self.scan_backing(member, &mut group);
                is_stable &= std::mem::replace(&mut group[index], variances.clone()) == variances;
            }
        }
        group.into_iter().for_each(|(member, variances)| self[member].variances = Some(variances));
        self[id].variances.clone().expect("it was computed")
    }

    fn approximate_variances(&mut self, id: DeclarationId, group: &mut Variances) -> Rc<[Variance]> {
        let count = self[id].arity() + self[id].implicit_arguments().count();
        let unused = || vec![Variance::default(); count].into();
        self[id].variances.clone().unwrap_or_else(|| group.entry(id).or_insert_with(unused).clone())
    }

    fn scan_backing(&mut self, id: DeclarationId, group: &mut Variances) -> Rc<[Variance]> {
        let (parameters, body) = self.template(id);
        let is_container = self[id].builtin.is_some_and(Builtin::is_primitive);
        let roots = if is_container { parameters.to_vec() } else { vec![body] };
        let mut stack: Vec<_> = roots.into_iter().map(|ty| (ty, Polarity::Output)).collect();
        let mut reached = FxHashSet::default();
        while let Some((ty, polarity)) = stack.pop() {
            match self.types.node(ty).clone() {
                _ if !reached.insert((self.types.find(ty), polarity)) || self.is_leaf(ty) => {}
                Node::Nominal(inner, arguments) => {
                    for (&argument, variance) in arguments.iter().zip(&*self.approximate_variances(inner, group)) {
                        stack.extend(variance.apply(polarity).map(|polarity| (argument, polarity)));
                    }
                }
                Node::Function(inputs, result, _) => {
                    stack.extend(inputs.iter().map(|&input| (input, polarity.invert())).chain([(result, polarity)]));
                }
                _ => {
                    let mut children = Vec::new();
                    self.types.push_children(ty, &mut children);
                    stack.extend(children.into_iter().map(|child| (child, polarity)));
                }
            }
        }
        let get_variance = |&parameter: &TypeId| Variance {
            is_covariant: reached.contains(&(parameter, Polarity::Output)),
            is_contravariant: reached.contains(&(parameter, Polarity::Input)),
        };
        parameters.iter().map(get_variance).collect()
    }
}
