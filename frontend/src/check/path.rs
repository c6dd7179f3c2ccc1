//! Finds the type that a path such as `Outer.Inner` means.

use super::{Checker, DeclarationId, RowKind};
use crate::syntax::ast::{Name, TypeForm};
use terrace_dialects::{Diagnostic, Symbol};

/// The names that group some of the library's types, and may be left out.
const LIBRARY_GROUPS: [&str; 3] = ["Builtin", "Num", "Encoding"];
/// The types inside `Str` that can be named without it.
const STR_TYPES: [&str; 3] = ["Utf8Problem", "Utf16Problem", "Utf32Problem"];

impl Checker<'_> {
    /// The types in scope that have this name, innermost first.
    fn collect_types_named(&self, name: Symbol) -> Vec<DeclarationId> {
        let mut types: Vec<_> = self.enclosing_scopes().filter_map(|scope| scope.types.get(&name).copied()).collect();
        // An alias cannot mean itself, so `Color : Color.Rgb` is about another `Color`.
        if types.len() > 1 && self[types[0]].form == TypeForm::Alias && self[types[0]].scope == self.env.scope {
            types.remove(0);
        }
        types
    }

    /// The innermost type at `path`. A type hides another of its name only if it has the rest of the path.
    pub(super) fn lookup_type(&mut self, path: &[Name]) -> Result<DeclarationId, Diagnostic> {
        let (first, rest) = path.split_first().expect("a path has a name");
        let mut first_error = None;
        for declared in self.collect_types_named(first.text) {
            match self.lookup_nested_type(declared, rest) {
                Ok(found) => return Ok(found),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or_else(|| self.lookup_unscoped_type(*first, rest), Err)
    }

    /// One of the library's types or, failing that, one that is nested elsewhere in this file.
    fn lookup_unscoped_type(&mut self, first: Name, rest: &[Name]) -> Result<DeclarationId, Diagnostic> {
        let is_group = LIBRARY_GROUPS.contains(&first.text.as_str());
        if let Some(found) = rest.first().filter(|_| is_group).and_then(|next| self.visible_library_type(next.text)) {
            return self.lookup_nested_type(found, &rest[1..]);
        }
        if let Some(found) = self.visible_library_type(first.text) {
            return self.lookup_nested_type(found, rest);
        }
        if STR_TYPES.contains(&first.text.as_str())
            && let Some(text) = self.library_declaration("Str")
        {
            return self.lookup_nested_type(text, &[&[first], rest].concat());
        }
        match self[self[self.env.scope].module].nested_types.get(&first.text).map(Vec::as_slice) {
            Some(&[only]) => self.lookup_nested_type(only, rest),
            Some(&[one, other, ..]) => {
                Err(Diagnostic::error(first.loc, format!("more than one nested type is named `{}`", first.text))
                    .with_help(format!("write `{}` or `{}`", self[one].name, self[other].name)))
            }
            _ if is_group && !rest.is_empty() => self.lookup_type(rest),
            _ => {
                let scopes = self.enclosing_scopes().filter(|_| self.can_afford_suggestions());
                let known = scopes.flat_map(|scope| scope.types.keys().map(|name| name.as_str()));
                Err(Diagnostic::error(first.loc, format!("no type or module is named `{}` here", first.text))
                    .with_suggestion(first.text.as_str(), known.chain(crate::library::type_names())))
            }
        }
    }

    /// The type that `path.item` is about: the innermost at `path`, unless only one that it hides has the item.
    pub(super) fn lookup_owner(&mut self, path: &[Name], item: Symbol) -> Result<DeclarationId, Diagnostic> {
        let types = if let [name] = path { self.collect_types_named(name.text) } else { Vec::new() };
        let has_item = |id: &DeclarationId| {
            let owner = self.resolve_alias(*id);
            self.member(owner, item).is_some() || self.is_variable_alias(*id)
        };
        types.into_iter().find(has_item).map_or_else(|| self.lookup_type(path), Ok)
    }

    /// Whether `owner.name` is a tag of the type at `owner`, and not a type.
    pub(super) fn is_tag_path(&mut self, owner: &[Name], name: Name) -> bool {
        let Ok(id) = self.lookup_type(owner) else { return false };
        let Ok(nested) = self.lookup_type(&[owner, &[name]].concat()) else { return true };
        // `Stack.Stack` is also the type of the module `Stack`, unless this module declares `Stack` with such a tag.
        let is_declared_here = self[self[id].scope].module == self[self.env.scope].module;
        nested == id && is_declared_here && {
            let (_, backing) = self.template(id);
            self.types.entry(backing, RowKind::Union, name.text).is_some()
        }
    }

    fn is_variable_alias(&mut self, id: DeclarationId) -> bool {
        let body = (self[id].form == TypeForm::Alias).then(|| self.template(id).1);
        body.is_some_and(|body| self.types.as_var(body).is_some())
    }

    /// The nominal type that `id` is an alias of, or else `id` itself.
    pub(super) fn resolve_alias(&mut self, id: DeclarationId) -> DeclarationId {
        if self[id].form == TypeForm::Alias { self.find_aliased_nominal(id).unwrap_or(id) } else { id }
    }

    pub(super) fn lookup_nested_type(
        &mut self,
        outer: DeclarationId,
        path: &[Name],
    ) -> Result<DeclarationId, Diagnostic> {
        path.iter().try_fold(outer, |written, name| {
            let outer = self.resolve_alias(written);
            let types = &self[self[outer].scope].types;
            // In `Stack.Stack`, the first name is the module and the second is its type.
            let own = (name.text == self[written].name).then_some(written);
            types.get(&name.text).copied().or(own).ok_or_else(|| {
                Diagnostic::error(name.loc, format!("`{}` has no type `{}`", self[outer].name, name.text))
                    .with_suggestion(name.text.as_str(), types.keys().map(|name| name.as_str()))
            })
        })
    }
}
