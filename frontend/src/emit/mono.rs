//! Types without variables, and the way to them from the checker's graph and back.

use super::Emitter;
use super::instance::InstanceId;
use crate::check::{Builtin, Copies, DeclarationId, Entry, Node, Presence, RowKind, TypeId};
use crate::number::NumberType;
use crate::typed::element_name;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Symbol};

/// An interned type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mono(u32);

impl Mono {
    pub const UNKNOWN: Self = Self(0);
    pub const UNIT: Self = Self(1);
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Shape {
    /// What a variable that nothing determines becomes. No value of it is ever made.
    Unknown,
    Nominal(DeclarationId, Rc<[Mono]>),
    /// A record, sorted by name, or a tuple.
    Record(Rc<[Field]>),
    Union(Rc<[Tag]>),
    Function(Rc<[Mono]>, Mono),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Symbol,
    /// For an optional field, a `Try`.
    pub ty: Mono,
    pub presence: Presence,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tag {
    pub name: Symbol,
    pub payload: Rc<[Mono]>,
}

pub fn is_tuple(fields: &[Field]) -> bool {
    fields.first().is_some_and(|field| field.name.as_str() == "0")
}

pub fn field_index(fields: &[Field], name: Symbol) -> Option<usize> {
    if is_tuple(fields) {
        name.as_str().parse().ok()
    } else {
        fields.binary_search_by_key(&name, |field| field.name).ok()
    }
}

pub fn tag_index(tags: &[Tag], name: Symbol) -> Option<usize> {
    tags.binary_search_by_key(&name, |tag| tag.name).ok()
}

impl Shape {
    pub fn children(&self) -> Vec<Mono> {
        match self {
            Self::Unknown => Vec::new(),
            Self::Nominal(_, arguments) => arguments.to_vec(),
            Self::Record(fields) => fields.iter().map(|field| field.ty).collect(),
            Self::Union(tags) => tags.iter().flat_map(|tag| tag.payload.iter().copied()).collect(),
            Self::Function(parameters, result) => parameters.iter().chain([result]).copied().collect(),
        }
    }
}

/// What is true of a type as a whole.
#[derive(Default)]
pub struct Facts {
    pub depth: usize,
    /// The types in it that are declared inside a definition.
    pub local_types: Vec<DeclarationId>,
}

pub struct Monos {
    shapes: IndexMap<Shape, Facts, FxBuildHasher>,
    backings: FxHashMap<Mono, Mono>,
    ground: Substitution,
}

impl Default for Monos {
    fn default() -> Self {
        let shapes = [Shape::Unknown, Shape::Record([].into())].map(|shape| (shape, Facts::default()));
        Self { shapes: shapes.into_iter().collect(), backings: FxHashMap::default(), ground: Substitution::default() }
    }
}

/// What the nodes of a generic type stand for in one specialisation.
#[derive(Default)]
pub struct Substitution {
    /// Variables, and also structural nodes, which may stand for nominal types or wider unions.
    pub bound: FxHashMap<TypeId, Mono>,
    /// The nodes that have been matched against a type.
    visited: FxHashSet<TypeId>,
    /// The nodes worked out so far. One that is being worked out has no type yet.
    known: FxHashMap<TypeId, Option<Mono>>,
    /// Where to look for the variables of enclosing definitions.
    pub outer: Option<InstanceId>,
}

impl Substitution {
    pub fn inside(outer: Option<InstanceId>) -> Self {
        Self { outer, ..Self::default() }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn intern(&mut self, shape: Shape) -> Mono {
        let index = self.monos.shapes.get_index_of(&shape).unwrap_or_else(|| {
            let mut facts = Facts::default();
            for child in shape.children().into_iter().map(|child| self.facts(child)) {
                facts.depth = facts.depth.max(child.depth + 1);
                facts.local_types.extend(&child.local_types);
            }
            if let Shape::Nominal(id, _) = shape {
                facts.local_types.extend(self.checker[id].parent.map(|_| id));
            }
            facts.local_types.sort();
            facts.local_types.dedup();
            self.monos.shapes.insert_full(shape, facts).0
        });
        Mono(index as u32)
    }

    pub(super) fn shape(&self, ty: Mono) -> &Shape {
        self.monos.shapes.get_index(ty.0 as usize).expect("it was interned").0
    }

    pub(super) fn facts(&self, ty: Mono) -> &Facts {
        &self.monos.shapes[ty.0 as usize]
    }

    pub(super) fn library_type(&mut self, name: &'static str, arguments: &[Mono]) -> Mono {
        let id = self.checker.library_declaration(name);
        self.intern(id.map_or(Shape::Unknown, |id| Shape::Nominal(id, arguments.into())))
    }

    pub(super) fn bool(&mut self) -> Mono {
        self.library_type("Bool", &[])
    }

    pub(super) fn str(&mut self) -> Mono {
        self.library_type("Str", &[])
    }

    pub(super) fn u64(&mut self) -> Mono {
        self.library_type("U64", &[])
    }

    pub(super) fn tuple(&mut self, elements: &[Mono]) -> Mono {
        let field = |(index, &ty)| Field { name: element_name(index), ty, presence: Presence::Required };
        self.intern(Shape::Record(elements.iter().enumerate().map(field).collect()))
    }

    pub(super) fn builtin(&self, ty: Mono) -> Option<Builtin> {
        if let Shape::Nominal(id, _) = self.shape(ty) { self.checker[*id].builtin } else { None }
    }

    pub(super) fn number(&self, ty: Mono) -> Option<NumberType> {
        if let Some(Builtin::Number(number)) = self.builtin(ty) { Some(number) } else { None }
    }

    /// A nominal type's argument at this position.
    pub(super) fn argument(&self, ty: Mono, index: usize) -> Mono {
        if let Shape::Nominal(_, arguments) = self.shape(ty) { arguments[index] } else { Mono::UNKNOWN }
    }

    /// What a nominal type is made of, unless it is built in. A box is a union with one tag.
    pub(super) fn backing(&mut self, ty: Mono) -> Option<Mono> {
        if let Some(&backing) = self.monos.backings.get(&ty) {
            return Some(backing);
        }
        let Shape::Nominal(id, arguments) = self.shape(ty).clone() else { return None };
        let backing = match self.checker[id].builtin {
            Some(Builtin::Box) => self.intern(Shape::Union([Tag { name: "Box".into(), payload: arguments }].into())),
            Some(builtin) if builtin.is_primitive() => return None,
            _ => {
                let (parameters, body) = self.checker.template(id);
                let bound = parameters.iter().copied().zip(arguments.iter().copied()).collect();
                self.substitute(body, &mut Substitution { bound, ..Substitution::default() })
            }
        };
        self.monos.backings.insert(ty, backing);
        Some(backing)
    }

    /// The backing of a nominal type that is neither a record nor a union, and so is held in a record of one field.
    pub(super) fn wrapped(&mut self, ty: Mono) -> Option<Mono> {
        self.backing(ty).filter(|&backing| !matches!(self.shape(backing), Shape::Record(_) | Shape::Union(_)))
    }

    /// `ty` without the wrappers around it.
    pub(super) fn core(&mut self, ty: Mono) -> Mono {
        self.wrapped(ty).map_or(ty, |inner| self.core(inner))
    }

    /// The shape of a type's values, through any nominal types.
    pub(super) fn structure(&mut self, ty: Mono) -> Shape {
        let core = self.core(ty);
        let structure = self.backing(core).unwrap_or(core);
        self.shape(structure).clone()
    }

    pub(super) fn fields(&mut self, ty: Mono) -> Rc<[Field]> {
        if let Shape::Record(fields) = self.structure(ty) { fields } else { [].into() }
    }

    pub(super) fn tags(&mut self, ty: Mono) -> Rc<[Tag]> {
        if let Shape::Union(tags) = self.structure(ty) { tags } else { [].into() }
    }

    /// What `ty` stands for in the code being emitted.
    pub(super) fn mono(&mut self, ty: TypeId) -> Mono {
        match self.instance {
            Some(instance) => self.mono_in(instance, ty),
            None => self.ground(ty),
        }
    }

    /// What a type outside any generic code stands for.
    pub(super) fn ground(&mut self, ty: TypeId) -> Mono {
        let mut substitution = std::mem::take(&mut self.monos.ground);
        let mono = self.substitute(ty, &mut substitution);
        self.monos.ground = substitution;
        mono
    }

    pub(super) fn mono_in(&mut self, instance: InstanceId, ty: TypeId) -> Mono {
        let mut substitution = std::mem::take(&mut self[instance].substitution);
        let mono = self.substitute(ty, &mut substitution);
        self[instance].substitution = substitution;
        mono
    }

    pub(super) fn bound(&self, ty: TypeId, substitution: &Substitution) -> Option<Mono> {
        let mut enclosing =
            std::iter::successors(Some(substitution), |inner| inner.outer.map(|outer| &self[outer].substitution));
        enclosing.find_map(|substitution| substitution.bound.get(&ty)).copied()
    }

    pub(super) fn substitute(&mut self, ty: TypeId, substitution: &mut Substitution) -> Mono {
        let ty = self.checker.types.find(ty);
        match substitution.known.get(&ty) {
            Some(Some(known)) => return *known,
            Some(None) => {
                let error = Diagnostic::error(
                    self.b.loc,
                    format!("the type `{}` contains itself", self.checker.print_type(ty)),
                );
                self.report_error(error.with_help("declare a recursive type with `:=`, and name it in an annotation"));
                return Mono::UNKNOWN;
            }
            None => substitution.known.insert(ty, None),
        };
        let mono = self.bound(ty, substitution).unwrap_or_else(|| self.substitute_parts(ty, substitution));
        substitution.known.insert(ty, Some(mono));
        mono
    }

    fn substitute_parts(&mut self, ty: TypeId, substitution: &mut Substitution) -> Mono {
        let mut all = |emitter: &mut Self, types: &[TypeId]| -> Rc<[Mono]> {
            types.iter().map(|&ty| emitter.substitute(ty, substitution)).collect()
        };
        let shape = match self.checker.types.node(ty) {
            Node::Var(_) | Node::Link(_) | Node::Closed(_) | Node::Error => Shape::Unknown,
            &Node::Nominal(id, ref arguments) => Shape::Nominal(id, all(self, &arguments.clone())),
            &Node::Function(ref parameters, result, _) => {
                Shape::Function(all(self, &parameters.clone()), all(self, &[result])[0])
            }
            Node::Tuple(elements) => {
                let elements = all(self, &elements.clone());
                return self.tuple(&elements);
            }
            &Node::Row(kind, ..) => {
                let (entries, rest) = self.checker.types.flatten(ty);
                let rest = all(self, &[rest])[0];
                let parts: Vec<_> = entries.iter().map(|entry| (entry, all(self, &entry.parts))).collect();
                if kind == RowKind::Union {
                    let mut tags: Vec<_> =
                        parts.into_iter().map(|(entry, payload)| Tag { name: entry.name, payload }).collect();
                    tags.extend(self.tags(rest).iter().cloned());
                    tags.sort_by_key(|tag| tag.name);
                    tags.dedup_by_key(|tag| tag.name);
                    Shape::Union(tags.into())
                } else {
                    let mut fields: Vec<_> = parts.into_iter().map(|(entry, ty)| self.field(entry, ty[0])).collect();
                    fields.extend(&*self.fields(rest));
                    fields.sort_by_key(|field| field.name);
                    fields.dedup_by_key(|field| field.name);
                    Shape::Record(fields.into())
                }
            }
        };
        self.intern(shape)
    }

    fn field(&mut self, &Entry { name, presence, .. }: &Entry, ty: Mono) -> Field {
        match presence {
            Presence::Given => Field { name, ty, presence: Presence::Required },
            Presence::Optional => {
                let missing =
                    self.intern(Shape::Union([Tag { name: "MissingField".into(), payload: [].into() }].into()));
                Field { name, ty: self.library_type("Try", &[ty, missing]), presence }
            }
            _ => Field { name, ty, presence },
        }
    }

    /// The type of what a field holds when it is present.
    pub(super) fn content(&self, field: &Field) -> Mono {
        if field.presence == Presence::Optional { self.argument(field.ty, 0) } else { field.ty }
    }

    /// Records that `ty` stands for `mono`, and likewise their parts. The first binding of a node wins, so
    /// functions and nominal types are never bound themselves: they must agree with their parts.
    pub(super) fn bind_type(&mut self, ty: TypeId, mono: Mono, substitution: &mut Substitution) {
        let ty = self.checker.types.find(ty);
        let node = match self.checker.types.node(ty) {
            _ if mono == Mono::UNKNOWN || !substitution.visited.insert(ty) => return,
            Node::Nominal(_, arguments) if arguments.is_empty() => return,
            Node::Closed(_) | Node::Error => return,
            Node::Var(_) => return substitution.bound.extend([(ty, mono)]),
            node => node.clone(),
        };
        let (is_structural, mut pairs) = (matches!(node, Node::Row(..) | Node::Tuple(_)), Vec::new());
        let mut pair =
            |types: &[TypeId], monos: &[Mono]| pairs.extend(types.iter().copied().zip(monos.iter().copied()));
        match (node, self.shape(mono).clone()) {
            (Node::Nominal(id, types), Shape::Nominal(other, monos)) if id == other => pair(&types, &monos),
            // The body uses as a nominal type what its annotation writes as a structure.
            (Node::Nominal(id, arguments), _) => {
                let (parameters, body) = self.checker.template(id);
                let mut copies: Copies = parameters.iter().copied().zip(arguments.iter().copied()).collect();
                let backing = self.checker.instantiate(body, self.b.loc, &mut copies);
                return if self.checker[id].builtin.is_some_and(Builtin::is_primitive) {
                } else {
                    self.bind_type(backing, mono, substitution)
                };
            }
            (Node::Function(types, result, _), Shape::Function(monos, other)) => {
                pair(&types, &monos);
                pair(&[result], &[other]);
            }
            (Node::Tuple(types), _) => pair(&types, &self.structure(mono).children()),
            (Node::Row(RowKind::Union, ..), _) => {
                let ((entries, rest), mut tags) = (self.checker.types.flatten(ty), self.tags(mono).to_vec());
                tags.retain(|tag| {
                    let found = entries.binary_search_by_key(&tag.name, |entry| entry.name);
                    found.inspect(|&index| pair(&entries[index].parts, &tag.payload)).is_err()
                });
                pair(&[rest], &[self.intern(Shape::Union(tags.into()))]);
            }
            (Node::Row(RowKind::Record, ..), _) => {
                let ((entries, rest), mut fields) = (self.checker.types.flatten(ty), self.fields(mono).to_vec());
                fields.retain(|field| {
                    let found = entries.binary_search_by_key(&field.name, |entry| entry.name);
                    found.inspect(|&index| pair(&entries[index].parts, &[self.content(field)])).is_err()
                });
                pair(&[rest], &[self.intern(Shape::Record(fields.into()))]);
            }
            _ => return,
        }
        substitution.bound.extend(is_structural.then_some((ty, mono)));
        pairs.into_iter().for_each(|(ty, mono)| self.bind_type(ty, mono, substitution));
    }

    /// `mono` as new nodes of the checker's graph.
    pub(super) fn convert_to_graph(&mut self, mono: Mono, made: &mut FxHashMap<Mono, TypeId>) -> TypeId {
        if let Some(&ty) = made.get(&mono) {
            return ty;
        }
        let mut all = |emitter: &mut Self, monos: &[Mono]| -> Rc<[TypeId]> {
            monos.iter().map(|&mono| emitter.convert_to_graph(mono, made)).collect()
        };
        let ty = match self.shape(mono).clone() {
            Shape::Unknown => return self.checker.fresh(),
            Shape::Nominal(id, arguments) => {
                let arguments = all(self, &arguments);
                self.checker.types.add(Node::Nominal(id, arguments))
            }
            Shape::Function(parameters, result) => {
                let (parameters, result) = (all(self, &parameters), all(self, &[result])[0]);
                self.checker.function(&parameters, result)
            }
            Shape::Record(fields) if is_tuple(&fields) => {
                let elements = all(self, &Shape::Record(fields).children());
                self.checker.types.add(Node::Tuple(elements))
            }
            Shape::Record(fields) => {
                let entry = |field: &Field| Entry {
                    name: field.name,
                    presence: field.presence,
                    parts: {
                        let content = self.content(field);
                        all(self, &[content])
                    },
                };
                let entries = fields.iter().map(entry).collect();
                self.checker.closed_row(RowKind::Record, entries)
            }
            Shape::Union(tags) => {
                let entries = tags.iter().map(|tag| Entry::tag(tag.name, all(self, &tag.payload))).collect();
                self.checker.closed_row(RowKind::Union, entries)
            }
        };
        made.insert(mono, ty);
        ty
    }

    /// Has the checker work out the types that `require` gives, from the constraints that it adds.
    pub(super) fn solve_types(&mut self, require: impl FnOnce(&mut Self) -> Vec<TypeId>) -> Vec<Mono> {
        let isolation = self.checker.begin_isolation();
        let types = require(self);
        self.checker.finish_isolation(isolation);
        let mut substitution = Substitution::default();
        types.into_iter().map(|ty| self.substitute(ty, &mut substitution)).collect()
    }

    pub(super) fn print_type(&mut self, mono: Mono) -> String {
        let ty = self.convert_to_graph(mono, &mut FxHashMap::default());
        self.checker.print_type(ty)
    }
}
