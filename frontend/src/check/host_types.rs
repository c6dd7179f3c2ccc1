//! Checks the types that cross to a platform's host, and finds the boxes whose payloads the host can read.

use super::annotation::Variables;
use super::scope::Env;
use super::{Builtin, Checker, DeclarationId, DefId, Node, Presence, TypeId};
use crate::syntax::ast::TypeKind;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::{Diagnostic, Symbol};

/// The most instantiations of nominal types in one signature. A recursive type can have endlessly many.
const MAX_EXPANSIONS: usize = 10_000;

/// The `Box` types whose payloads have a layout that the host knows.
#[derive(Default)]
pub struct VisibleBoxes {
    pub types: Vec<TypeId>,
    /// Set if such a payload has a type variable behind a pointer, so that any instantiation of it is visible.
    pub includes_all: bool,
}

/// A field of a record that keeps its declared order.
pub enum OrderedField {
    Field(Symbol),
    Padding(TypeId),
}

type Expansions = FxHashMap<(DeclarationId, Vec<TypeId>), TypeId>;

impl Checker<'_> {
    /// The nodes that determine the layout of `ty`: those that are not behind a box, a list or a function.
    fn collect_layout_nodes(&mut self, ty: TypeId, expansions: &mut Expansions) -> Vec<TypeId> {
        let (mut worklist, mut seen, mut nodes) = (vec![ty], FxHashSet::default(), Vec::new());
        while let Some(ty) = worklist.pop().map(|ty| self.types.find(ty)).filter(|_| expansions.len() < MAX_EXPANSIONS)
        {
            match self.types.node(ty).clone() {
                _ if !seen.insert(ty) => continue,
                Node::Nominal(id, arguments) if !self[id].builtin.is_some_and(Builtin::is_primitive) => {
                    let key = (id, arguments.iter().map(|&argument| self.types.find(argument)).collect());
                    worklist.push(*expansions.entry(key).or_insert_with(|| self.expand(id, &arguments).0));
                }
                Node::Nominal(..) | Node::Function(..) => {}
                _ => self.types.push_children(ty, &mut worklist),
            }
            nodes.push(ty);
        }
        nodes
    }

    /// Checks the type of a provided or hosted definition, and adds to `boxes`.
    pub(super) fn check_host_signature(&mut self, def: DefId, boxes: &mut VisibleBoxes) -> Result<(), Diagnostic> {
        let (ty, name, loc) = (self.body(def).map_or(self.error, |body| body.ty), self[def].name, self[def].loc);
        let reject = |reason: &str| {
            Err(Diagnostic::error(loc, format!("the type of `{name}` cannot cross to the host: {reason}")))
        };
        let (mut roots, is_data) = (Vec::new(), !matches!(self.types.node(ty), Node::Function(..)));
        if is_data {
            roots.push(ty)
        } else {
            self.types.push_children(ty, &mut roots)
        }
        let mut worklist: Vec<_> = roots.into_iter().map(|ty| (ty, false)).collect();
        let (mut expansions, mut seen) = (Expansions::default(), FxHashSet::default());
        while let Some((ty, is_boxed)) = worklist.pop() {
            for node in
                self.collect_layout_nodes(ty, &mut expansions).into_iter().filter(|&it| seen.insert((it, is_boxed)))
            {
                let (mut children, is_box) = (Vec::new(), self.builtin(node) == Some(Builtin::Box));
                self.types.push_children(node, &mut children);
                match self.types.node(node) {
                    Node::Var(_) if self.types.is_rigid(node) && !is_boxed => {
                        return reject("a type variable or `..` is outside any `Box`");
                    }
                    Node::Var(_) => boxes.includes_all |= is_boxed && self.types.is_rigid(node),
                    Node::Function(..) if !is_boxed => return reject("a function is outside any `Box`"),
                    Node::Row(_, entries, _) if entries.iter().any(|entry| entry.presence == Presence::Optional) => {
                        return reject("a record has an optional field");
                    }
                    _ if is_box => {
                        let payload_nodes = self.collect_layout_nodes(children[0], &mut expansions);
                        if is_data || !payload_nodes.into_iter().any(|it| self.types.is_rigid(it)) {
                            boxes.types.push(node);
                            worklist.push((children[0], true));
                        }
                    }
                    kind if matches!(kind, Node::Function(..)) || self.builtin(node) == Some(Builtin::List) => {
                        worklist.extend(children.into_iter().map(|child| (child, is_boxed)))
                    }
                    _ => {}
                }
            }
        }
        match expansions.len() < MAX_EXPANSIONS {
            true => Ok(()),
            false => reject(&format!("it has more nominal types than the limit of {MAX_EXPANSIONS}")),
        }
    }

    /// The fields of the nominal record `id`, if it declares padding. Types are in terms of its template's parameters.
    pub fn read_declared_order(&mut self, id: DeclarationId) -> Option<Vec<OrderedField>> {
        let syntax = self[id].syntax?;
        let TypeKind::Record(fields, _) = &syntax.body.kind else { return None };
        fields.iter().find(|field| field.is_padding())?;
        let (parameters, _) = self.template(id);
        let outer = std::mem::replace(&mut self.env, Env::of(self.declarations[id.0 as usize].scope));
        self.env.type_variables.extend(syntax.parameters.iter().map(|name| name.text).zip(parameters.iter().copied()));
        let order = fields.iter().map(|field| match field.is_padding() {
            true => OrderedField::Padding(self.read_type(&field.ty, &mut Variables::Declared(id, Default::default()))),
            false => OrderedField::Field(field.name.text),
        });
        let order = order.collect();
        self.env = outer;
        Some(order)
    }
}
