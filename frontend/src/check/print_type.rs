//! Writes types in Roc's notation.

use super::{Checker, Effect, Entry, Node, Presence, RowKind, TypeId, VarKind};
use terrace_dialects::Symbol;

/// Longer types are cut short with `…`.
const MAX_LENGTH: usize = 400;

struct Writer<'c, 'a> {
    checker: &'c Checker<'a>,
    text: String,
    /// The variables written so far, in order, with their names.
    variables: Vec<(TypeId, String)>,
    /// The names that annotations have taken.
    rigid: Vec<Symbol>,
    /// The types being written.
    enclosing: Vec<TypeId>,
}

impl<'a> Checker<'a> {
    fn writer(&self, types: &[TypeId]) -> Writer<'_, 'a> {
        let kinds = self.types.variables(types.iter().copied(), 0).into_iter().filter_map(|ty| self.types.as_var(ty));
        let rigid =
            kinds.filter_map(|var| if let VarKind::Rigid(name) = var.kind { Some(name) } else { None }).collect();
        Writer { checker: self, text: String::new(), variables: Vec::new(), rigid, enclosing: Vec::new() }
    }

    pub fn print_type(&self, ty: TypeId) -> String {
        let [text] = self.print_types([ty]);
        text
    }

    /// Writes types that name their variables alike.
    pub(super) fn print_types<const N: usize>(&self, types: [TypeId; N]) -> [String; N] {
        let mut writer = self.writer(&types);
        types.map(|ty| {
            writer.write(ty, false);
            std::mem::take(&mut writer.text)
        })
    }

    /// Writes a type with the constraints on its variables.
    pub fn print_scheme(&self, ty: TypeId) -> String {
        let mut writer = self.writer(&[ty]);
        writer.write(ty, false);
        let (text, mut clauses, mut next) = (std::mem::take(&mut writer.text), Vec::new(), 0);
        while let Some((variable, name)) = writer.variables.get(next).cloned() {
            for constraint in
                self.types.as_var(variable).iter().flat_map(|var| &var.constraints).filter(|it| it.is_method())
            {
                writer.write(constraint.ty, false);
                clauses.push(format!("{name}.{} : {}", constraint.name, std::mem::take(&mut writer.text)));
            }
            next += 1;
        }
        if clauses.is_empty() { text } else { format!("{text} where [{}]", clauses.join(", ")) }
    }
}

impl Writer<'_, '_> {
    fn write_separated<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            self.text += if index > 0 { ", " } else { "" };
            if self.text.len() > MAX_LENGTH {
                return self.text.push('…');
            }
            write(self, item);
        }
    }

    fn write_arguments(&mut self, types: &[TypeId]) {
        if !types.is_empty() {
            self.text.push('(');
            self.write_separated(types, |writer, &ty| writer.write(ty, true));
            self.text.push(')');
        }
    }

    fn write_variable(&mut self, ty: TypeId, kind: VarKind) {
        if self.variables.iter().all(|(known, _)| *known != ty) {
            let is_free = |name: &String| {
                self.variables.iter().all(|(_, known)| known != name) && !self.rigid.contains(&name.as_str().into())
            };
            let numbered = |stem: &'static str| (2..).map(move |number| format!("{stem}{number}"));
            let name = match kind {
                VarKind::Rigid(name) => Some(name.to_string()),
                VarKind::Text { .. } => Some("Str".to_owned()),
                VarKind::Number(_) => std::iter::once("number".to_owned()).chain(numbered("number")).find(is_free),
                _ => ('a'..='z').map(String::from).chain(numbered("t")).find(is_free),
            };
            self.variables.extend(name.map(|name| (ty, name)));
        }
        self.text.extend(self.variables.iter().filter(|(known, _)| *known == ty).map(|(_, name)| name.as_str()));
    }

    fn write(&mut self, ty: TypeId, is_argument: bool) {
        let (types, ty) = (&self.checker.types, self.checker.types.find(ty));
        if self.enclosing.contains(&ty) || self.text.len() > MAX_LENGTH {
            return self.text.push('…');
        }
        self.enclosing.push(ty);
        match types.node(ty) {
            Node::Var(var) => self.write_variable(ty, var.kind),
            Node::Nominal(id, arguments) => {
                self.text += self.checker[*id].name.as_str();
                self.write_arguments(&arguments[..self.checker[*id].arity()]);
            }
            Node::Tuple(elements) => self.write_arguments(elements),
            Node::Function(parameters, result, effect) => {
                self.text += if is_argument { "(" } else { "" };
                self.text += if parameters.is_empty() { "()" } else { "" };
                self.write_separated(parameters, |writer, &ty| writer.write(ty, true));
                self.text += if *effect == Effect::Effectful { " => " } else { " -> " };
                self.write(*result, true);
                self.text += if is_argument { ")" } else { "" };
            }
            Node::Row(kind, ..) => self.write_row(*kind, ty),
            Node::Closed(_) | Node::Error | Node::Link(_) => self.text.push('_'),
        }
        self.enclosing.pop();
    }

    fn write_row(&mut self, kind: RowKind, ty: TypeId) {
        let (entries, rest) = self.checker.types.flatten(ty);
        let rest = self.checker.types.as_var(rest).map(|var| var.kind).filter(|&kind| kind != VarKind::Omitted);
        let (open, close) = match kind {
            RowKind::Union => ("[", "]"),
            RowKind::Record if entries.is_empty() && rest.is_none() => ("{", "}"),
            RowKind::Record => ("{ ", " }"),
        };
        self.text += open;
        self.write_separated(&entries, |writer, Entry { name, parts, presence }| {
            writer.text += name.as_str();
            if kind == RowKind::Union {
                return writer.write_arguments(parts);
            }
            writer.text += if *presence == Presence::Optional { " ?: " } else { " : " };
            writer.write(parts[0], false);
        });
        if let Some(rest) = rest {
            self.text += if entries.is_empty() { ".." } else { ", .." };
            if let VarKind::Rigid(name) = rest {
                self.text += name.as_str();
            }
        }
        self.text += close;
    }
}
