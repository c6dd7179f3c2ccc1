//! What a derived `parser_for` or `encoder_for` needs: the same method of each part, and some methods of the format.
//!
//! The format's methods are those that the matching function in `library/internal/Codec.roc` asks for.

use super::types::Constraint;
use super::{Checker, DeclarationId, DefId, Entry, Node, Presence, RowKind, TypeId};
use rustc_hash::FxHashSet;
use terrace_dialects::Symbol;

const PARSER: &str = "parser_for";

pub fn is_codec(method: Symbol) -> bool {
    [PARSER, "encoder_for"].contains(&method.as_str())
}

/// The types that a derived method shares with those of its parts.
#[derive(Clone, Copy)]
struct Format {
    encoding: TypeId,
    state: TypeId,
    error: TypeId,
    constraint: Constraint,
}

impl Format {
    fn is_parser(self) -> bool {
        self.constraint.name.as_str() == PARSER
    }
}

impl Checker<'_> {
    /// The type of `receiver`'s derived method. `derived` holds the arguments that each nominal type has been
    /// walked with, to end recursion.
    pub(super) fn derive_codec(
        &mut self,
        receiver: TypeId,
        constraint: Constraint,
        derived: &mut FxHashSet<(TypeId, Symbol)>,
    ) -> TypeId {
        let format = Format { encoding: self.fresh(), state: self.fresh(), error: self.fresh(), constraint };
        let mut shape = receiver;
        if let Node::Nominal(id, arguments) = self.types.node(receiver).clone() {
            let key = Symbol::from(format!("{id:?}.{}", constraint.name));
            let children = arguments.iter().map(|&argument| self.types.find(argument)).chain([self.closed]);
            if children.filter(|&child| derived.insert((child, key))).count() == 0 {
                return self.codec_type(receiver, format);
            }
            shape = self.expand(id, &arguments).0;
        }
        let (kind, children) = match self.types.node(shape).clone() {
            Node::Tuple(elements) => (Some("tuple"), elements.to_vec()),
            Node::Row(RowKind::Union, ..) => {
                (Some("union"), self.types.flatten(shape).0.iter().flat_map(|tag| tag.parts.to_vec()).collect())
            }
            Node::Row(RowKind::Record, ..) => {
                let (fields, _) = self.types.flatten(shape);
                if !fields.is_empty() {
                    let text = self.str();
                    self.require_name_method("rename_field", text, format);
                }
                (Some("record"), fields.iter().map(|field| self.field_content(field, format)).collect())
            }
            _ => (None, vec![shape]),
        };
        if let Some(kind) = kind {
            self.require_of_format(kind, receiver, format);
        }
        for child in children {
            let ty = self.codec_type(child, format);
            self.queue.push((child, Constraint { ty, ..constraint }));
        }
        self.codec_type(receiver, format)
    }

    fn codec_type(&mut self, value: TypeId, format: Format) -> TypeId {
        let result = self.codec_result(value, format);
        let parameters = if format.is_parser() { vec![format.state] } else { vec![value, format.state] };
        let function = self.function(&parameters, result);
        self.function(&[format.encoding], function)
    }

    fn codec_result(&mut self, value: TypeId, format: Format) -> TypeId {
        let field = |name: &str, ty| Entry::field(name.into(), ty, Presence::Required);
        let parsed = vec![field("value", value), field("rest", format.state)];
        let ok = if format.is_parser() { self.closed_row(RowKind::Record, parsed) } else { format.state };
        self.library_type("Try", &[ok, format.error])
    }

    /// Uses Codec's function for this kind of type, whose first parameters are the encoding and the state.
    fn require_of_format(&mut self, kind: &str, value: TypeId, format: Format) {
        let name = format!("{}_{kind}", if format.is_parser() { "parse" } else { "encode" });
        let helper = self.library_declaration("Codec").and_then(|codec| self.item(codec, name.into()));
        let helper = self.instantiate_def(helper.expect("Codec handles each kind"), format.constraint.loc);
        let Node::Function(parameters, result, _) = self.types.node(helper).clone() else { return };
        let expected = self.codec_result(value, format);
        for (ours, theirs) in [(format.encoding, parameters[0]), (format.state, parameters[1]), (expected, result)] {
            _ = self.try_unify(ours, theirs, format.constraint.loc);
        }
    }

    /// Requires a method of the format that takes a field's name.
    fn require_name_method(&mut self, method: &str, result: TypeId, format: Format) {
        let text = self.str();
        let ty = self.function(&[format.encoding, text], result);
        self.queue.push((format.encoding, Constraint::new(method.into(), ty, format.constraint.loc)));
    }

    /// The function of `Codec` that `name` means on a format, if it is how a `Dict` reads or writes a key.
    pub(super) fn find_dict_key_codec(&self, format: DeclarationId, name: Symbol) -> Option<DefId> {
        let verb = name.as_str().strip_prefix("codec_")?.strip_suffix("_key")?;
        let has_key_start = self.item(format, format!("{verb}_key_start").into()).is_some();
        let function = format!("{verb}_key_{}", if has_key_start { "after_start" } else { "as_scalar" });
        self.item(self.loaded_library_declaration("Codec")?, function.into())
    }

    /// The type that is read or written for a field. A required one needs `missing_field` of a parser's format.
    fn field_content(&mut self, field: &Entry, format: Format) -> TypeId {
        let (ty, loc, try_type) = (field.parts[0], format.constraint.loc, self.library_declaration("Try"));
        let with_tag = |checker: &mut Self, union: TypeId, tag: Entry| {
            let rest = checker.fresh();
            let row = checker.types.row(RowKind::Union, vec![tag], rest);
            _ = checker.try_unify(union, row, loc);
        };
        if let Node::Nominal(id, arguments) = self.types.node(ty).clone()
            && Some(id) == try_type
            && field.presence != Presence::Optional
        {
            if self.types.as_var(arguments[1]).is_some() {
                with_tag(self, arguments[1], Entry::tag("Missing".into(), []));
            }
            let (errors, _) = self.types.flatten(arguments[1]);
            match errors.iter().map(|tag| tag.name.as_str()).collect::<Vec<_>>()[..] {
                ["Missing"] => return arguments[0],
                ["Missing", "Null"] => {
                    let null = self.closed_row(RowKind::Union, vec![errors[1].clone()]);
                    return self.library_type("Try", &[arguments[0], null]);
                }
                _ => {}
            }
        }
        if format.is_parser() && matches!(field.presence, Presence::Required | Presence::Given) {
            self.require_name_method("missing_field", format.error, format);
        }
        ty
    }
}
