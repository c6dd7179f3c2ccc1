//! The text of `Str.inspect`. Each value appends its text to one string, so nesting costs no copies.

use super::mono::{Mono, Shape, is_tuple};
use super::{Emitted, Emitter, Task, Typed};
use crate::check::{Builtin, Presence};
use crate::syntax::ast::TypeForm;
use terrace_dialects::{Func, Symbol};

impl Emitter<'_, '_> {
    pub(super) fn inspect(&mut self, value: Typed) -> Emitted {
        self.inspect_whole(value).unwrap_or_else(|| {
            let empty = self.emit_text("");
            self.append_inspected(value, empty)
        })
    }

    /// The text of a value that is not printed field by field or item by item.
    fn inspect_whole(&mut self, value: Typed) -> Option<Emitted> {
        let text = self.str();
        let custom = self.method(value.ty, "to_inspect").filter(|def| !self.checker.unusable_inspectors.contains(def));
        Some(match (self.builtin(value.ty), custom, self.shape(value.ty)) {
            (Some(Builtin::Number(_)), ..) => self.call_method(value.ty, "to_str", &[value], text),
            (_, Some(def), _) => self.call_def(def, &[value], text),
            (_, _, Shape::Function(..)) => Ok(self.emit_text("<function>")),
            (None | Some(Builtin::Range), _, Shape::Nominal(id, _)) if self.checker[*id].form == TypeForm::Opaque => {
                Ok(self.emit_text("<opaque>"))
            }
            _ => return None,
        })
    }

    pub(super) fn append_inspected(&mut self, value: Typed, text: Typed) -> Emitted {
        if let Some(def) = self.method(value.ty, "_append_inspected").filter(|&def| self.checker.is_library(def)) {
            return self.call_def(def, &[value, text], text.ty);
        }
        Ok(match self.inspect_whole(value).transpose()? {
            Some(whole) => self.emit_concat(text, whole),
            None => self.call_task(Task::Inspect(value.ty), "inspect", &[value, text], text.ty),
        })
    }

    fn append_field(&mut self, value: Typed, presence: Presence, text: Typed) -> Emitted {
        if presence != Presence::Optional {
            return self.append_inspected(value, text);
        }
        self.emit_tag_switch(value, text.ty, |emitter, _, tag, payload| match tag.name.as_str() {
            "Ok" => emitter.append_inspected(payload[0], text),
            _ => Ok(emitter.append_text(text, "<missing>")),
        })
    }

    fn append_tag(&mut self, name: &str, payload: &[Typed], mut text: Typed) -> Emitted {
        for (index, &value) in payload.iter().enumerate() {
            text = self.append_text(text, &if index == 0 { format!("{name}(") } else { ", ".to_owned() });
            text = self.append_inspected(value, text)?;
        }
        Ok(self.append_text(text, if payload.is_empty() { name } else { ")" }))
    }

    pub(super) fn emit_inspect_func(&mut self, name: Symbol, ty: Mono) -> Func {
        let text_type = self.str();
        self.emit_func(name, &[ty, text_type], text_type, |emitter, operands| {
            let (value, mut text) = (operands[0], operands[1]);
            if emitter.is_union(ty) {
                return emitter.emit_tag_switch(value, text_type, |emitter, _, tag, payload| {
                    emitter.append_tag(tag.name.as_str(), payload, text)
                });
            }
            let (values, fields) = (emitter.emit_fields(value), emitter.fields(ty));
            match () {
                _ if emitter.wrapped(ty).is_some() => emitter.append_inspected(values[0], text),
                _ if fields.is_empty() => Ok(emitter.append_text(text, "{}")),
                _ if is_tuple(&fields) => emitter.append_tag("", &values, text),
                _ => {
                    for (index, (field, value)) in fields.iter().zip(values).enumerate() {
                        let separator = if index == 0 { "{ " } else { ", " };
                        text = emitter.append_text(text, &format!("{separator}{}: ", field.name));
                        text = emitter.append_field(value, field.presence, text)?;
                    }
                    Ok(emitter.append_text(text, " }"))
                }
            }
        })
    }
}
