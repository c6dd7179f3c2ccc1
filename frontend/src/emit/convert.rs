//! Converts a value between two types that unify but differ in representation: a structural type
//! and its nominal equivalent, a record with and without the fields that may be left out, a union with and without further
//! tags, or types made of those.
//!
//! A function that is specialised for a wider result than it was checked at may need to narrow a value again. The
//! value then has none of the further tags, so the code for those is never reached.

use super::mono::{Field, Mono, Shape, field_index, tag_index};
use super::{Emitted, Emitter, Task, Typed};
use crate::check::{Builtin, Presence};
use terrace_dialects::ops::hl;
use terrace_dialects::{Func, Op, Symbol};

impl Emitter<'_, '_> {
    pub(super) fn convert(&mut self, value: Typed, to: Mono) -> Emitted {
        if value.ty == to || self.layout(value.ty) == self.layout(to) {
            return Ok(Typed { ty: to, ..value });
        }
        if to == Mono::UNKNOWN {
            return Ok(Typed { ty: to, ..self.emit_unit() });
        }
        if self.count_wrappers(value.ty) >= self.count_wrappers(to)
            && let Some(inner) = self.unwrap_once(value)
        {
            return self.convert(inner, to);
        }
        if let Some(inner) = self.wrapped(to) {
            let inner = self.convert(value, inner)?;
            return Ok(self.wrap(inner, to));
        }
        match self.shape(value.ty) {
            Shape::Unknown => self.emit_dead_code_trap(),
            Shape::Function(..) => self.emit_lambda(to, |emitter, arguments, _| emitter.emit_apply(value, arguments)),
            _ => Ok(self.call_task(Task::Convert(value.ty, to), "convert", &[value], to)),
        }
    }

    fn count_wrappers(&mut self, ty: Mono) -> usize {
        self.wrapped(ty).map_or(0, |inner| 1 + self.count_wrappers(inner))
    }

    pub(super) fn emit_conversion_func(&mut self, name: Symbol, from: Mono, to: Mono) -> Func {
        self.emit_func(name, &[from], to, |emitter, parameters| {
            let value = parameters[0];
            match (emitter.structure(from), emitter.structure(to)) {
                _ if emitter.has_new_keys(from, to) => emitter.rebuild_dict(value, to),
                (Shape::Union(_), Shape::Union(tags)) => {
                    emitter.emit_tag_switch(value, to, |emitter, _, tag, payload| {
                        match tag_index(&tags, tag.name).filter(|&index| tags[index].payload.len() == payload.len()) {
                            Some(_) => emitter.emit_tag(tag.name.as_str(), payload, to),
                            None => emitter.emit_dead_code_trap(),
                        }
                    })
                }
                (Shape::Record(known), Shape::Record(expected)) => {
                    let field = |field: &Field| match field_index(&known, field.name) {
                        Some(index) => {
                            let content = emitter.emit_get(value, index);
                            if known[index].presence == Presence::Optional {
                                Ok(content)
                            } else {
                                emitter.emit_present_field(content, field)
                            }
                        }
                        None => emitter.emit_omitted_field(field),
                    };
                    let fields = expected.iter().map(field).collect::<Emitted<Vec<_>>>()?;
                    emitter.emit_record(&fields, to)
                }
                _ if [from, to].map(|ty| emitter.builtin(ty)) == [Some(Builtin::List); 2] => {
                    let (parameters, item) = ([emitter.argument(from, 0), emitter.u64()], emitter.argument(to, 0));
                    let region = emitter.emit_region(&parameters, |emitter, parameters| {
                        Ok(vec![emitter.convert(parameters[0], item)?.value])
                    });
                    Ok(emitter.emit_op(Op::new(&hl::MAP, [value.value]).with_regions([region]), to))
                }
                _ => emitter.emit_dead_code_trap(),
            }
        })
    }

    /// Whether `from` and `to` are `Dict`s whose keys may hash differently.
    fn has_new_keys(&mut self, from: Mono, to: Mono) -> bool {
        let is_dict = |ty| match self.shape(ty) {
            Shape::Nominal(id, _) => {
                self.checker[*id].name.as_str() == "Dict" && self.checker[self.checker[*id].scope].is_library
            }
            _ => false,
        };
        is_dict(from) && is_dict(to) && self.argument(from, 0) != self.argument(to, 0)
    }

    fn rebuild_dict(&mut self, dict: Typed, to: Mono) -> Emitted {
        let [old_list, new_list] = [dict.ty, to].map(|ty| {
            let entry = self.tuple(&self.shape(ty).children());
            self.library_type("List", &[entry])
        });
        let entries = self.call_method(dict.ty, "to_list", &[dict], old_list)?;
        let entries = self.convert(entries, new_list)?;
        self.call_method(to, "from_list", &[entries], to)
    }

    /// What a field holds when it is given `value`.
    pub(super) fn emit_present_field(&mut self, value: Typed, field: &Field) -> Emitted {
        if field.presence == Presence::Optional { self.emit_tag("Ok", &[value], field.ty) } else { Ok(value) }
    }

    /// What a field holds when it is left out.
    pub(super) fn emit_omitted_field(&mut self, field: &Field) -> Emitted {
        match field.presence {
            Presence::Defaulted(default) => self.read_def(default, field.ty),
            Presence::Optional => {
                let missing = self.emit_tag("MissingField", &[], self.argument(field.ty, 1))?;
                self.emit_tag("Err", &[missing], field.ty)
            }
            _ => self.reject(format!("the field `{}` is missing", field.name)),
        }
    }
}
