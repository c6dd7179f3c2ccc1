//! The `hl` type of each Roc type, and names for both.

use super::mono::{Mono, Shape, is_tuple};
use super::{Emitter, Names};
use crate::check::{Builtin, DeclarationId};
use rustc_hash::FxHashMap;
use terrace_dialects::{Diagnostic, HostInterface, Type};

/// How often one type or function may lead to a larger version of itself.
pub const MAX_GROWTH: usize = 32;

const MAX_LABEL_LENGTH: usize = 40;

#[derive(Default)]
pub struct Layouts {
    known: FxHashMap<Mono, Type>,
    names: Names,
    /// The nominal types being laid out, each with the depth of its arguments.
    open: FxHashMap<DeclarationId, Vec<usize>>,
}

impl Emitter<'_, '_> {
    pub(super) fn layout(&mut self, ty: Mono) -> Type {
        if let Some(&layout) = self.layouts.known.get(&ty) {
            return layout;
        }
        let layout = match self.shape(ty).clone() {
            _ if self.has_failed => Type::UNIT,
            Shape::Unknown => Type::UNIT,
            Shape::Record(fields) => Type::record(fields.iter().map(|field| (field.name, self.layout(field.ty)))),
            Shape::Union(tags)
                if tags.iter().map(|tag| (tag.name.as_str(), tag.payload.len())).eq([("False", 0), ("True", 0)]) =>
            {
                Type::I1
            }
            Shape::Union(_) => self.union_layout(ty),
            Shape::Function(parameters, result) => Type::func(self.layouts_of(&parameters), self.layout(result)),
            Shape::Nominal(id, arguments) => match self.checker[id].builtin {
                Some(Builtin::Number(number)) if number.is_float() => {
                    if number.bit_width() == 32 {
                        Type::F32
                    } else {
                        Type::F64
                    }
                }
                Some(Builtin::Number(number)) => Type::int(number.bit_width()),
                Some(Builtin::Str) => Type::STR,
                Some(Builtin::Bool) => Type::I1,
                Some(Builtin::List) => Type::list(self.layout(arguments[0])),
                Some(Builtin::Box) if self.is_visible_box(ty) => {
                    HostInterface::create_box_type(self.layout(arguments[0]))
                }
                Some(Builtin::Box) => Type::boxed(self.layout(arguments[0])),
                Some(Builtin::Try) => self.union_layout(ty),
                _ => self.named_layout(id, ty),
            },
        };
        self.layouts.known.insert(ty, layout);
        layout
    }

    pub(super) fn layouts_of(&mut self, types: &[Mono]) -> Vec<Type> {
        types.iter().map(|&ty| self.layout(ty)).collect()
    }

    fn union_layout(&mut self, ty: Mono) -> Type {
        Type::union(self.tags(ty).iter().map(|tag| (tag.name, self.layouts_of(&tag.payload))))
    }

    fn named_layout(&mut self, id: DeclarationId, ty: Mono) -> Type {
        let (label, depth) = (self.label(ty), self.facts(ty).depth);
        let (name, open) = (self.layouts.names.fresh(&label), self.layouts.open.entry(id).or_default());
        let growth = open.iter().filter(|&&outer| outer < depth).count();
        open.push(depth);
        if growth > MAX_GROWTH {
            let declaration = &self.checker[id];
            let error = Diagnostic::error(
                declaration.loc(),
                format!(
                    "`{}` contains more nested versions of itself than the limit of {MAX_GROWTH}",
                    declaration.name
                ),
            );
            self.report_error(
                error.with_help(
                    "Terrace lays out each version of a type, so a recursive use must keep the same arguments",
                ),
            );
        }
        self.layouts.known.insert(ty, Type::named(name));
        self.module.types.insert(name, Type::UNIT);
        let backing = self.backing(ty).expect("only built-in types have no backing");
        self.module.types[&name] = match self.shape(backing) {
            Shape::Record(_) => self.layout(backing),
            Shape::Union(_) => self.union_layout(backing),
            _ => Type::record([("value".into(), self.layout(backing))]),
        };
        self.layouts.open.entry(id).or_default().pop();
        Type::named(name)
    }

    /// A short description of a type, for use in a name.
    pub(super) fn label(&self, ty: Mono) -> String {
        let mut label = String::new();
        self.extend_label(ty, &mut label);
        label
    }

    pub(super) fn extend_label(&self, ty: Mono, label: &mut String) {
        if label.len() >= MAX_LABEL_LENGTH {
            return;
        }
        *label += if label.is_empty() { "" } else { "_" };
        match self.shape(ty) {
            Shape::Nominal(id, arguments) => {
                let declaration = &self.checker[*id];
                let name = declaration.name.as_str();
                *label += &if declaration.builtin.is_some_and(Builtin::is_primitive) {
                    name.to_lowercase()
                } else {
                    name.to_owned()
                };
                arguments.iter().for_each(|&argument| self.extend_label(argument, label));
            }
            Shape::Record(fields) if is_tuple(fields) => *label += "tuple",
            Shape::Record(fields) if !fields.is_empty() => *label += "record",
            Shape::Unknown | Shape::Record(_) => *label += "unit",
            Shape::Union(_) => *label += "union",
            Shape::Function(..) => *label += "fn",
        }
    }
}
