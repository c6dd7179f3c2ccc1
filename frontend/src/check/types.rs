//! The graph of types under inference: a union-find forest with an undo log.
//!
//! Nothing checks for cycles while types are unified, because a cycle through a tag union goes away
//! when the union meets a nominal type. Every walk here therefore tolerates cycles.

use super::{DeclarationId, DefId};
use crate::number::NumberTypes;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use terrace_dialects::{Loc, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

/// The level of a variable that each use of its definition replaces.
pub const GENERIC: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub enum Node {
    Link(TypeId),
    Var(Var),
    Nominal(DeclarationId, Rc<[TypeId]>),
    Tuple(Rc<[TypeId]>),
    Function(Rc<[TypeId]>, TypeId, Effect),
    /// Entries sorted by name, and the rest of the row.
    Row(RowKind, Rc<[Entry]>, TypeId),
    /// The end of a closed row.
    Closed(ClosedBy),
    /// The type of erroneous code. It fits anything.
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClosedBy {
    Inference,
    /// The patterns at this source location, which have no catch-all.
    Patterns(Loc),
    /// An annotation or a declaration. Such a row never unifies with a nominal type.
    Annotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Record,
    Union,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    Effectful,
    /// Not written, and not known to be effectful.
    Unknown,
}

/// A field, which has one part, or a tag with its payload.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: Symbol,
    pub parts: Rc<[TypeId]>,
    pub presence: Presence,
}

impl Entry {
    pub fn field(name: Symbol, ty: TypeId, presence: Presence) -> Self {
        Self { name, parts: [ty].into(), presence }
    }

    pub fn tag(name: Symbol, payload: impl Into<Rc<[TypeId]>>) -> Self {
        Self { name, parts: payload.into(), presence: Presence::Required }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Presence {
    Required,
    Optional,
    Defaulted(DefId),
    /// Given by a literal or an update, which suits a field of any kind.
    Given,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub level: u32,
    pub kind: VarKind,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VarKind {
    Any,
    /// Named by an annotation, so it stands for every type.
    Rigid(Symbol),
    /// The type of number literals, with the built-in types that they all fit.
    Number(NumberTypes),
    Text {
        quoted: bool,
        interpolated: bool,
    },
    /// The rest of a record literal's row: only fields that may be left out.
    Omitted,
}

impl VarKind {
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Number(_) | Self::Text { .. })
    }
}

/// A type must have a method of this name and type or, where the name is a number, such an element.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub name: Symbol,
    pub ty: TypeId,
    pub loc: Loc,
    /// The call that first needed it. `loc` follows each instantiation.
    pub origin: Loc,
    pub kind: ConstraintKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ConstraintKind {
    Method,
    /// A method of a part of a value whose own method is derived.
    Part,
    /// A method of this whole row, held by the variable that ends the row.
    Row(TypeId),
    /// No method: the receiver is the error type of a `?`, which `ty` must include.
    Errors,
    /// The same for the variable that ends such an error union.
    RemainingErrors,
    /// No method: the receiver ends the union `ty`, and may repeat its tags only with the same payloads.
    RepeatedTags,
    /// No method: the receiver ends the union `ty`, which an annotation writes and so cannot become a nominal type.
    WrittenUnion,
}

impl Constraint {
    pub fn new(name: Symbol, ty: TypeId, loc: Loc) -> Self {
        Self { name, ty, loc, origin: loc, kind: ConstraintKind::Method }
    }

    pub fn is_method(&self) -> bool {
        matches!(self.kind, ConstraintKind::Method | ConstraintKind::Part | ConstraintKind::Row(_))
    }

    /// Whether it only validates a union, and determines no type.
    pub fn is_union_check(&self) -> bool {
        matches!(self.kind, ConstraintKind::RepeatedTags | ConstraintKind::WrittenUnion)
    }

    pub fn get_row(&self) -> Option<TypeId> {
        if let ConstraintKind::Row(row) = self.kind { Some(row) } else { None }
    }
}

enum Undo {
    Node(TypeId, Node),
    Var(TypeId, u32, VarKind, usize),
}

pub struct Log(Option<Vec<Undo>>);

#[derive(Default)]
pub struct Types {
    nodes: Vec<Node>,
    ranks: Vec<u8>,
    /// What has changed since `begin`.
    log: Option<Vec<Undo>>,
}

/// What an instantiation has copied so far, or is to use in place of a variable.
pub type Copies = FxHashMap<TypeId, TypeId>;

/// A type may be cyclic, and a deeper one is simply copied.
const MAX_GROUND_DEPTH: u32 = 3;

/// `items`, with each for which `replace` returns something replaced. It allocates only if there is one.
fn map_shared<T: Clone>(mut items: Rc<[T]>, mut replace: impl FnMut(&T) -> Option<T>) -> Rc<[T]> {
    for index in 0..items.len() {
        if let Some(item) = replace(&items[index]) {
            Rc::make_mut(&mut items)[index] = item;
        }
    }
    items
}

impl Types {
    pub fn add(&mut self, node: Node) -> TypeId {
        self.nodes.push(node);
        self.ranks.push(0);
        TypeId(self.nodes.len() as u32 - 1)
    }

    /// Every type made from now on is at least this.
    pub fn next_id(&self) -> TypeId {
        TypeId(self.nodes.len() as u32)
    }

    pub fn var(&mut self, level: u32, kind: VarKind) -> TypeId {
        self.add(Node::Var(Var { level, kind, constraints: Vec::new() }))
    }

    pub fn row(&mut self, kind: RowKind, mut entries: Vec<Entry>, rest: TypeId) -> TypeId {
        entries.sort_by_key(|entry| entry.name);
        self.add(Node::Row(kind, entries.into(), rest))
    }

    pub fn find(&self, mut ty: TypeId) -> TypeId {
        while let Node::Link(next) = self.nodes[ty.0 as usize] {
            ty = next;
        }
        ty
    }

    pub fn node(&self, ty: TypeId) -> &Node {
        &self.nodes[self.find(ty).0 as usize]
    }

    pub fn as_var(&self, ty: TypeId) -> Option<&Var> {
        if let Node::Var(var) = self.node(ty) { Some(var) } else { None }
    }

    /// A variable to change. Constraints may only be added while changes are logged.
    pub fn var_mut(&mut self, ty: TypeId) -> Option<&mut Var> {
        let ty = self.find(ty);
        let Node::Var(var) = &mut self.nodes[ty.0 as usize] else { return None };
        if let Some(log) = &mut self.log {
            log.push(Undo::Var(ty, var.level, var.kind, var.constraints.len()));
        }
        Some(var)
    }

    pub fn set(&mut self, ty: TypeId, node: Node) {
        let ty = self.find(ty);
        let old = std::mem::replace(&mut self.nodes[ty.0 as usize], node);
        if let Some(log) = &mut self.log {
            log.push(Undo::Node(ty, old));
        }
    }

    /// Makes the root `from` stand for the root `to`.
    pub fn link(&mut self, from: TypeId, to: TypeId) {
        self.ranks[to.0 as usize] = self.ranks[to.0 as usize].max(self.ranks[from.0 as usize].saturating_add(1));
        self.set(from, Node::Link(to));
    }

    /// Two roots, in the order in which linking them keeps paths short.
    pub fn by_rank(&self, a: TypeId, b: TypeId) -> (TypeId, TypeId) {
        if self.ranks[a.0 as usize] < self.ranks[b.0 as usize] { (a, b) } else { (b, a) }
    }

    /// Makes two roots one, with this content.
    pub fn merge(&mut self, a: TypeId, b: TypeId, node: Node) {
        let (from, to) = self.by_rank(a, b);
        self.link(from, to);
        self.set(to, node);
    }

    pub fn begin(&mut self) {
        self.log = Some(Vec::new());
    }

    /// Stops logging changes until `resume`.
    pub fn suspend(&mut self) -> Log {
        Log(self.log.take())
    }

    pub fn resume(&mut self, log: Log) {
        self.log = log.0;
    }

    /// Keeps or undoes the changes since `begin`.
    pub fn finish(&mut self, keep: bool) {
        for undo in self.log.take().filter(|_| !keep).into_iter().flatten().rev() {
            match undo {
                Undo::Node(ty, node) => self.nodes[ty.0 as usize] = node,
                Undo::Var(ty, level, kind, constraints) => {
                    let var = self.var_mut(ty).expect("later changes have been undone");
                    (var.level, var.kind) = (level, kind);
                    var.constraints.truncate(constraints);
                }
            }
        }
    }

    /// All of a row's entries, sorted, and the variable or other node that ends it.
    pub fn flatten(&self, ty: TypeId) -> (Rc<[Entry]>, TypeId) {
        let (mut parts, mut rest) = (Vec::new(), self.find(ty));
        while let Node::Row(_, entries, next) = self.node(rest) {
            parts.push(entries);
            rest = self.find(*next);
        }
        if let [only] = parts[..] {
            return (only.clone(), rest);
        }
        let mut entries: Vec<_> = parts.into_iter().flat_map(|part| part.iter().cloned()).collect();
        entries.sort_by_key(|entry| entry.name);
        (entries.into(), rest)
    }

    /// The variable or other node that ends the row `ty`. Any other type is its own tail.
    pub fn find_tail(&self, mut ty: TypeId) -> TypeId {
        while let Node::Row(_, _, rest) = self.node(ty) {
            ty = *rest;
        }
        self.find(ty)
    }

    /// What directly follows the entries of `ty`, if that is a row.
    pub fn get_extension(&self, ty: TypeId) -> Option<TypeId> {
        if let Node::Row(_, _, rest) = self.node(ty) { Some(self.find(*rest)) } else { None }
    }

    /// What closed the row `ty`, if it is closed.
    pub fn get_closure(&self, ty: TypeId) -> Option<ClosedBy> {
        if let Node::Closed(cause) = self.node(self.find_tail(ty)) { Some(*cause) } else { None }
    }

    pub fn is_union(&self, ty: TypeId) -> bool {
        matches!(self.node(ty), Node::Row(RowKind::Union, ..))
    }

    /// Whether `ty` is a variable that can become any type.
    pub fn is_flexible(&self, ty: TypeId) -> bool {
        self.as_var(ty).is_some_and(|var| var.kind == VarKind::Any)
    }

    pub fn is_rigid(&self, ty: TypeId) -> bool {
        self.as_var(ty).is_some_and(|var| matches!(var.kind, VarKind::Rigid(_)))
    }

    /// The entry of this name, if `ty` is a row of this kind that is known to have one.
    pub fn entry(&self, mut ty: TypeId, kind: RowKind, name: Symbol) -> Option<&Entry> {
        loop {
            let Node::Row(found, entries, rest) = self.node(ty) else { return None };
            match entries.binary_search_by_key(&name, |entry| entry.name) {
                Ok(index) => return (*found == kind).then(|| &entries[index]),
                Err(_) => ty = *rest,
            }
        }
    }

    /// The variable that ends `ty`, if that is an open union without the tag `name`.
    pub fn open_end(&self, ty: TypeId, name: Symbol) -> Option<TypeId> {
        let mut end = ty;
        while let Node::Row(RowKind::Union, _, rest) = self.node(end) {
            end = *rest;
        }
        (self.is_flexible(end) && self.entry(ty, RowKind::Union, name).is_none()).then_some(end)
    }

    /// Records that a field that `ty` is known to have, and that was only given so far, is a required one.
    pub fn require(&mut self, ty: TypeId, name: Symbol) {
        let ty = self.find(ty);
        let Node::Row(_, entries, rest) = &mut self.nodes[ty.0 as usize] else { return };
        match (entries.binary_search_by_key(&name, |entry| entry.name), *rest) {
            (Ok(index), _) => Rc::make_mut(entries)[index].presence = Presence::Required,
            (Err(_), rest) => self.require(rest, name),
        }
    }

    /// Adds the types directly inside `ty` to `children`.
    pub fn push_children(&self, ty: TypeId, children: &mut Vec<TypeId>) {
        match self.node(ty) {
            Node::Nominal(_, parts) | Node::Tuple(parts) => children.extend(&parts[..]),
            Node::Function(parameters, result, _) => children.extend(parameters.iter().chain([result])),
            Node::Row(_, entries, rest) => children.extend(entries.iter().flat_map(|e| &e.parts[..]).chain([rest])),
            Node::Var(_) | Node::Link(_) | Node::Closed(_) | Node::Error => {}
        }
    }

    /// The distinct nodes of `ty`, without those in the constraints of its variables.
    pub fn collect_nodes(&self, ty: TypeId) -> Vec<TypeId> {
        let (mut stack, mut seen, mut nodes) = (vec![ty], FxHashSet::default(), Vec::new());
        while let Some(ty) = stack.pop().map(|ty| self.find(ty)) {
            if seen.insert(ty) {
                nodes.push(ty);
                self.push_children(ty, &mut stack);
            }
        }
        nodes
    }

    /// The variables of at least this level in `roots`, in their constraints, and so on.
    pub fn variables(&self, roots: impl IntoIterator<Item = TypeId>, level: u32) -> Vec<TypeId> {
        let (mut stack, mut seen, mut found) = (Vec::from_iter(roots), FxHashSet::default(), Vec::new());
        while let Some(ty) = stack.pop().map(|ty| self.find(ty)) {
            match self.node(ty) {
                Node::Nominal(_, arguments) if arguments.is_empty() => {}
                _ if !seen.insert(ty) => {}
                Node::Var(var) if var.level >= level => {
                    found.push(ty);
                    stack.extend(var.constraints.iter().flat_map(|call| call.get_row().into_iter().chain([call.ty])));
                }
                _ => self.push_children(ty, &mut stack),
            }
        }
        found
    }

    /// Keeps the variables in `ty` from being generalised by any definition inside `level`.
    pub fn lower(&mut self, ty: TypeId, level: u32) {
        for variable in self.variables([ty], level + 1) {
            self.var_mut(variable).expect("it is a variable").level = level;
        }
    }

    /// Whether `ty` is made of nominal types alone, at most `depth` deep. No unification can make it another type.
    fn is_ground_nominal(&self, ty: TypeId, depth: u32) -> bool {
        let Node::Nominal(_, arguments) = self.node(ty) else { return false };
        depth > 0 && arguments.iter().all(|&argument| self.is_ground_nominal(argument, depth - 1))
    }

    /// A copy of `ty` with new variables for its generic ones, which are added to `made`. Their
    /// constraints are located at `loc`, unless that is unknown.
    pub fn copy(&mut self, ty: TypeId, level: u32, loc: Loc, copies: &mut Copies, made: &mut Vec<TypeId>) -> TypeId {
        let ty = self.find(ty);
        let node = match self.node(ty) {
            _ if self.is_ground_nominal(ty, MAX_GROUND_DEPTH) => return ty,
            Node::Closed(_) | Node::Error => return ty,
            _ if let Some(&copy) = copies.get(&ty) => return copy,
            Node::Var(var) if var.level != GENERIC => return ty,
            node => node.clone(),
        };
        let copy = self.add(Node::Error);
        copies.insert(ty, copy);
        if matches!(node, Node::Var(_)) {
            made.push(copy);
        }
        let mut one = |ty: TypeId| self.copy(ty, level, loc, copies, made);
        let node = match node {
            Node::Var(mut var) => {
                for constraint in &mut var.constraints {
                    constraint.ty = one(constraint.ty);
                    if let ConstraintKind::Row(row) = &mut constraint.kind {
                        *row = one(*row);
                    }
                    constraint.loc = if loc == Loc::UNKNOWN { constraint.loc } else { loc };
                }
                let kind = if matches!(var.kind, VarKind::Rigid(_)) { VarKind::Any } else { var.kind };
                Node::Var(Var { level, kind, ..var })
            }
            Node::Nominal(id, arguments) => Node::Nominal(id, arguments.iter().map(|&ty| one(ty)).collect()),
            Node::Tuple(elements) => Node::Tuple(elements.iter().map(|&ty| one(ty)).collect()),
            Node::Function(parameters, result, effect) => {
                Node::Function(parameters.iter().map(|&ty| one(ty)).collect(), one(result), effect)
            }
            Node::Row(kind, entries, rest) => {
                let entries = map_shared(entries, |entry| {
                    let parts = map_shared(entry.parts.clone(), |&part| Some(one(part)).filter(|&copy| copy != part));
                    (!Rc::ptr_eq(&parts, &entry.parts)).then_some(Entry { parts, ..*entry })
                });
                Node::Row(kind, entries, one(rest))
            }
            node => node,
        };
        self.nodes[copy.0 as usize] = node;
        copy
    }

    /// Whether `ty` leads into a cycle. `finished` holds the types already searched, with `false`
    /// for those on the way here.
    pub fn is_cyclic(&self, ty: TypeId, finished: &mut FxHashMap<TypeId, bool>) -> bool {
        let ty = self.find(ty);
        if let Some(&done) = finished.get(&ty) {
            return !done;
        }
        let mut children = Vec::new();
        self.push_children(ty, &mut children);
        if children.is_empty() {
            return false;
        }
        finished.insert(ty, false);
        let is_cyclic = children.into_iter().filter(|&child| self.is_cyclic(child, finished)).count() > 0;
        finished.insert(ty, true);
        is_cyclic
    }
}
