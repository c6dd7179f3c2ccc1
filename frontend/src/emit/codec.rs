//! Derived `parser_for` and `encoder_for`.
//!
//! The code here only takes values apart and puts them together; `library/internal/Codec.roc` talks to the format.
//! Every part goes through `Codec.parse` or `Codec.encode`, which is one function per type, so recursive types work.

use super::mono::{Field, Mono, Shape, Tag, is_tuple, tag_index};
use super::{Emitted, Emitter, Typed};
use crate::check::Presence;
use terrace_dialects::ops::{hl, list};
use terrace_dialects::{Attr, Op, Pattern};

/// The format that a derived method was called with, and the types that come with it.
#[derive(Clone, Copy)]
struct Format {
    encoding: Typed,
    state: Mono,
    error: Mono,
}

/// The order of the fields in `{ rest, value }`.
const REST: usize = 0;
const VALUE: usize = 1;

impl Emitter<'_, '_> {
    pub(super) fn derived_parser(&mut self, ty: Mono, encoding: Typed, parser: Mono) -> Emitted {
        self.emit_lambda(parser, |emitter, parameters, result| {
            let state = parameters[0];
            let format = Format { encoding, state: state.ty, error: emitter.argument(result, 1) };
            match (emitter.wrapped(ty), emitter.structure(ty)) {
                (Some(inner), _) => emitter.parse_part(format, state, inner),
                (_, Shape::Record(fields)) if is_tuple(&fields) => emitter.parse_tuple(format, state, ty),
                (_, Shape::Record(fields)) => emitter.parse_record(format, state, &fields, ty),
                _ => emitter.call_codec("parse_union", &[encoding, state], result),
            }
        })
    }

    /// The primitive behind `ParseTagUnionSpec.parse`.
    pub(super) fn parse_tag(&mut self, [name, encoding, state, steps, missing]: [Typed; 5], result: Mono) -> Emitted {
        let format = Format { encoding, state: state.ty, error: missing.ty };
        let ty = self.fields(self.argument(result, 0))[VALUE].ty;
        let tags = self.tags(ty);
        let patterns = tags.iter().map(|tag| Pattern::Str(tag.name.to_string())).collect();
        // A function of its own gives errors somewhere to return from.
        let function = self.lambda(&[], result, |emitter, _| {
            emitter.choose(name, patterns, result, |emitter, index| {
                let Some(tag) = tags.get(index) else { return emitter.emit_tag("Err", &[missing], result) };
                let (payload, rest) = emitter.parse_sequence(format, state, steps, &tag.payload)?;
                let value = emitter.emit_tag(tag.name.as_str(), &payload, ty)?;
                emitter.parsed(format, value, rest)
            })
        })?;
        self.emit_apply(function, &[])
    }

    fn parse_part(&mut self, format: Format, state: Typed, ty: Mono) -> Emitted {
        let result = self.parsed_type(format, ty);
        self.call_codec("parse", &[format.encoding, state], result)
    }

    fn parse_tuple(&mut self, format: Format, state: Typed, ty: Mono) -> Emitted {
        let (count, moved, result) = (self.u64(), self.state_result(format), self.parsed_type(format, ty));
        let edge = self.intern(Shape::Function([format.state, count].into(), moved));
        let between = self.intern(Shape::Function([format.state, count, count].into(), moved));
        let (steps, types) = (self.tuple(&[edge, between, edge]), self.structure(ty).children());
        let read = self.lambda(&[steps], result, |emitter, steps| {
            let (elements, rest) = emitter.parse_sequence(format, state, steps[0], &types)?;
            let value = emitter.emit_record(&elements, ty)?;
            emitter.parsed(format, value, rest)
        })?;
        self.call_codec("parse_tuple", &[format.encoding, state, read], result)
    }

    /// Reads a value of each type amid `Codec.Steps`, and returns them and the state after them.
    fn parse_sequence(
        &mut self,
        format: Format,
        state: Typed,
        steps: Typed,
        types: &[Mono],
    ) -> Emitted<(Vec<Typed>, Typed)> {
        let step = |emitter: &mut Self, which: usize, state: Typed, numbers: &[usize]| {
            let (function, count) = (emitter.emit_get(steps, which), emitter.u64());
            let numbers = numbers.iter().map(|&number| emitter.emit_constant(number as u128, count));
            let arguments: Vec<_> = [state].into_iter().chain(numbers).collect();
            let moved = emitter.emit_apply(function, &arguments)?;
            emitter.or_return(moved)
        };
        let (mut values, mut state) = (Vec::new(), step(self, 0, state, &[types.len()])?);
        for (index, &ty) in types.iter().enumerate() {
            if index > 0 {
                state = step(self, 1, state, &[index, types.len()])?;
            }
            let parsed = self.parse_part(format, state, ty)?;
            let (value, rest) = self.value_and_rest(parsed)?;
            values.push(value);
            state = rest;
        }
        Ok((values, step(self, 2, state, &[types.len()])?))
    }

    /// Fields come in any order, so each waits in a slot, a `Try`, until the record ends.
    fn parse_record(&mut self, format: Format, state: Typed, fields: &[Field], ty: Mono) -> Emitted {
        let contents: Vec<_> = fields.iter().map(|field| self.field_content(field)).collect();
        let slot_types: Vec<_> = contents.iter().map(|&ty| self.library_type("Try", &[ty, Mono::UNIT])).collect();
        let (slots_type, index_type, unit) = (self.tuple(&slot_types), self.u64(), self.emit_unit());
        let result = self.parsed_type(format, slots_type);
        let read = self.lambda(&[slots_type, index_type, format.state], result, |emitter, parameters| {
            let parsed = emitter.parse_field(format, parameters[1], parameters[2], &contents)?;
            let (field, rest) = emitter.value_and_rest(parsed)?;
            // An arm for each field that rebuilt all the slots would take code quadratic in their number.
            let slots = slot_types.iter().enumerate().map(|(index, &slot_type)| {
                let previous = emitter.emit_get(parameters[0], index);
                let patterns = vec![Pattern::Tag(index as u32, vec![Pattern::bind(0)]), Pattern::Any];
                let filled = emitter.emit_region(&[contents[index]], |emitter, value| {
                    Ok(vec![emitter.emit_tag("Ok", value, slot_type)?.value])
                });
                let unchanged = emitter.emit_region(&[], |_, _| Ok(vec![previous.value]));
                let op = Op::new(&hl::MATCH, [field.value]).with(Attr::Patterns(patterns));
                Ok(emitter.emit_branching_op(op.with_regions([filled, unchanged]), &[slot_type])?[0])
            });
            let slots = slots.collect::<Emitted<Vec<_>>>()?;
            let slots = emitter.emit_record(&slots, slots_type)?;
            emitter.parsed(format, slots, rest)
        })?;
        let empty = slot_types.iter().map(|&slot| self.emit_tag("Err", &[unit], slot)).collect::<Emitted<Vec<_>>>()?;
        let (empty, text) = (self.emit_record(&empty, slots_type)?, self.str());
        let names = fields.iter().map(|field| self.rename_field(format, field)).collect::<Emitted<Vec<_>>>()?;
        let names = self.list_of(&names, text);
        let parsed = self.call_codec("parse_record", &[format.encoding, state, names, empty, read], result)?;
        let (slots, rest) = self.value_and_rest(parsed)?;
        self.reject_missing_field(format, fields, slots)?;
        let values = fields.iter().enumerate().map(|(index, field)| {
            let slot = self.emit_get(slots, index);
            self.emit_tag_switch(slot, field.ty, |emitter, _, tag, payload| match tag.name.as_str() {
                "Ok" if contents[index] == field.ty || emitter.has_error_tag(field.ty, "Null") => Ok(payload[0]),
                "Ok" => emitter.emit_tag("Ok", payload, field.ty),
                _ => emitter.absent_field(field),
            })
        });
        let values = values.collect::<Emitted<Vec<_>>>()?;
        let value = self.emit_record(&values, ty)?;
        self.parsed(format, value, rest)
    }

    /// Reads the field with this `index`, as the variant with the same index of a union of `contents`.
    fn parse_field(&mut self, format: Format, index: Typed, state: Typed, contents: &[Mono]) -> Emitted {
        let get_name = |index: usize| format!("Field{index:06}");
        let tags =
            contents.iter().enumerate().map(|(index, &ty)| Tag { name: get_name(index).into(), payload: [ty].into() });
        let field_type = self.intern(Shape::Union(tags.collect()));
        let result = self.parsed_type(format, field_type);
        let patterns = (0..contents.len() as u128).map(Pattern::Number).collect();
        // The errors of all the arms leave this function by one path.
        let function = self.lambda(&[], result, |emitter, _| {
            emitter.choose(index, patterns, result, |emitter, index| {
                let Some(&content) = contents.get(index) else {
                    return emitter.emit_crash("a format named an unknown field");
                };
                let parsed = emitter.parse_part(format, state, content)?;
                let (value, rest) = emitter.value_and_rest(parsed)?;
                let field = emitter.emit_tag(&get_name(index), &[value], field_type)?;
                emitter.parsed(format, field, rest)
            })
        })?;
        self.emit_apply(function, &[])
    }

    /// Returns an error for the first required field whose slot is empty. With an exit for each field, each exit would
    /// have to release the other slots.
    fn reject_missing_field(&mut self, format: Format, fields: &[Field], slots: Typed) -> Emitted<()> {
        let required = Vec::from_iter(fields.iter().enumerate().filter(|(_, field)| self.is_required(field)));
        if required.is_empty() {
            return Ok(());
        }
        let (text, unit) = (self.str(), self.emit_unit());
        let ty = self.library_type("Try", &[Mono::UNIT, text]);
        let mut outcome = self.emit_tag("Ok", &[unit], ty)?;
        for (index, field) in required.into_iter().rev() {
            let slot = self.emit_get(slots, index);
            outcome = self.emit_tag_switch(slot, ty, |emitter, _, tag, _| {
                if tag.name.as_str() == "Ok" {
                    return Ok(outcome);
                }
                let name = emitter.emit_text(field.name.as_str());
                emitter.emit_tag("Err", &[name], ty)
            })?;
        }
        let arm = |emitter: &mut Self, _, tag: &Tag, payload: &[Typed]| {
            if tag.name.as_str() == "Ok" {
                return Ok(unit);
            }
            let encoding = format.encoding;
            let name = emitter.call_method(encoding.ty, "rename_field", &[encoding, payload[0]], text)?;
            let error = emitter.call_method(encoding.ty, "missing_field", &[encoding, name], format.error)?;
            emitter.return_error(error)
        };
        self.emit_tag_switch(outcome, Mono::UNIT, arm).map(drop)
    }

    fn is_required(&mut self, field: &Field) -> bool {
        !matches!(field.presence, Presence::Optional | Presence::Defaulted(_))
            && !self.has_error_tag(field.ty, "Missing")
    }

    fn absent_field(&mut self, field: &Field) -> Emitted {
        if matches!(field.presence, Presence::Optional | Presence::Defaulted(_)) {
            return self.emit_omitted_field(field);
        }
        if self.has_error_tag(field.ty, "Missing") {
            return self.bare_error("Missing", field.ty);
        }
        self.terminate(Op::new(&hl::UNREACHABLE, []))
    }

    fn rename_field(&mut self, format: Format, field: &Field) -> Emitted {
        let name = self.emit_text(field.name.as_str());
        self.call_method(format.encoding.ty, "rename_field", &[format.encoding, name], name.ty)
    }

    pub(super) fn derived_encoder(&mut self, ty: Mono, encoding: Typed, encoder: Mono) -> Emitted {
        self.emit_lambda(encoder, |emitter, parameters, result| {
            let (value, state) = (emitter.convert(parameters[0], ty)?, parameters[1]);
            let format = Format { encoding, state: state.ty, error: emitter.argument(result, 1) };
            match (emitter.unwrap_once(value), emitter.structure(ty)) {
                (Some(inner), _) => emitter.call_codec("encode", &[encoding, state, inner], result),
                (_, Shape::Record(fields)) if is_tuple(&fields) => {
                    let elements = emitter.emit_fields(value);
                    let writers = emitter.writers(format, &elements)?;
                    emitter.call_codec("encode_tuple", &[encoding, state, writers], result)
                }
                (_, Shape::Record(fields)) => {
                    let writers = emitter.field_writers(format, value, &fields)?;
                    emitter.call_codec("encode_record", &[encoding, state, writers], result)
                }
                _ => emitter.emit_tag_switch(value, result, |emitter, _, tag, payload| {
                    let (name, writers) = (emitter.emit_text(tag.name.as_str()), emitter.writers(format, payload)?);
                    emitter.call_codec("encode_union", &[encoding, state, name, writers], result)
                }),
            }
        })
    }

    fn writer_type(&mut self, format: Format) -> Mono {
        let result = self.state_result(format);
        self.intern(Shape::Function([format.state].into(), result))
    }

    /// A function that writes `value` to a state.
    fn writer(&mut self, format: Format, value: Typed) -> Emitted {
        let ty = self.writer_type(format);
        self.emit_lambda(ty, |emitter, state, result| {
            emitter.call_codec("encode", &[format.encoding, state[0], value], result)
        })
    }

    fn writers(&mut self, format: Format, values: &[Typed]) -> Emitted {
        let writers = values.iter().map(|&value| self.writer(format, value)).collect::<Emitted<Vec<_>>>()?;
        let ty = self.writer_type(format);
        Ok(self.list_of(&writers, ty))
    }

    /// A list of the name and the writer of each field that is present.
    fn field_writers(&mut self, format: Format, record: Typed, fields: &[Field]) -> Emitted {
        let parts = [self.str(), self.writer_type(format)];
        let pair = self.tuple(&parts);
        let mut pairs = self.list_of(&[], pair);
        for (field, value) in fields.iter().zip(self.emit_fields(record)) {
            let with = |emitter: &mut Self, value| {
                let parts = [emitter.rename_field(format, field)?, emitter.writer(format, value)?];
                let pair = emitter.emit_record(&parts, pair)?;
                Ok(emitter.emit_op(Op::new(&list::APPEND, [pairs.value, pair.value]), pairs.ty))
            };
            let (content, is_nullable) = (self.field_content(field), self.has_error_tag(field.ty, "Null"));
            pairs = if content == field.ty {
                with(self, value)?
            } else {
                self.emit_tag_switch(value, pairs.ty, |emitter, _, tag, payload| match tag.name.as_str() {
                    "Ok" if is_nullable => emitter.emit_tag("Ok", payload, content).and_then(|ok| with(emitter, ok)),
                    "Ok" => with(emitter, payload[0]),
                    _ => emitter.emit_tag_switch(payload[0], pairs.ty, |emitter, _, error, _| {
                        match error.name.as_str() {
                            "Null" => emitter.bare_error("Null", content).and_then(|null| with(emitter, null)),
                            _ => Ok(pairs),
                        }
                    }),
                })?
            };
        }
        Ok(pairs)
    }

    /// The type that is read or written for a field that is present.
    fn field_content(&mut self, field: &Field) -> Mono {
        match (self.has_error_tag(field.ty, "Missing"), self.has_error_tag(field.ty, "Null")) {
            (false, _) => self.content(field),
            (true, false) => self.argument(field.ty, 0),
            (true, true) => {
                let null = self.intern(Shape::Union([Tag { name: "Null".into(), payload: [].into() }].into()));
                self.library_type("Try", &[self.argument(field.ty, 0), null])
            }
        }
    }

    fn bare_error(&mut self, name: &str, ty: Mono) -> Emitted {
        let error = self.emit_tag(name, &[], self.argument(ty, 1))?;
        self.emit_tag("Err", &[error], ty)
    }

    /// Whether `ty` is a `Try` with this tag among its errors.
    fn has_error_tag(&mut self, ty: Mono, name: &str) -> bool {
        let try_type = self.checker.library_declaration("Try");
        matches!(self.shape(ty), Shape::Nominal(id, _) if Some(*id) == try_type)
            && tag_index(&self.tags(self.argument(ty, 1)), name.into()).is_some()
    }

    fn state_result(&mut self, format: Format) -> Mono {
        self.library_type("Try", &[format.state, format.error])
    }

    /// `Try({ rest : state, value : ty }, error)`
    fn parsed_type(&mut self, format: Format, ty: Mono) -> Mono {
        let field = |name: &str, ty| Field { name: name.into(), ty, presence: Presence::Required };
        let parsed = self.intern(Shape::Record([field("rest", format.state), field("value", ty)].into()));
        self.library_type("Try", &[parsed, format.error])
    }

    fn parsed(&mut self, format: Format, value: Typed, rest: Typed) -> Emitted {
        let result = self.parsed_type(format, value.ty);
        let parsed = self.emit_record(&[rest, value], self.argument(result, 0))?;
        self.emit_tag("Ok", &[parsed], result)
    }

    fn value_and_rest(&mut self, result: Typed) -> Emitted<(Typed, Typed)> {
        let parsed = self.or_return(result)?;
        Ok((self.emit_get(parsed, VALUE), self.emit_get(parsed, REST)))
    }

    /// Roc's `result?`.
    fn or_return(&mut self, result: Typed) -> Emitted {
        self.emit_tag_switch(result, self.argument(result.ty, 0), |emitter, _, tag, payload| match tag.name.as_str() {
            "Ok" => Ok(payload[0]),
            _ => emitter.return_error(payload[0]),
        })
    }

    fn return_error(&mut self, error: Typed) -> Emitted {
        let failure = self.emit_tag("Err", &[error], self.result)?;
        self.emit_return(failure)
    }

    /// What `arm` makes of the index of the first pattern that matches, or of their count if none does.
    fn choose(
        &mut self,
        subject: Typed,
        mut patterns: Vec<Pattern>,
        result: Mono,
        mut arm: impl FnMut(&mut Self, usize) -> Emitted,
    ) -> Emitted {
        patterns.push(Pattern::Any);
        let region = |index| {
            self.emit_region(&[], |emitter, _| {
                let value = arm(emitter, index)?;
                Ok(vec![emitter.convert(value, result)?.value])
            })
        };
        let regions: Vec<_> = (0..patterns.len()).map(region).collect();
        let op = Op::new(&hl::MATCH, [subject.value]).with(Attr::Patterns(patterns)).with_regions(regions);
        Ok(self.emit_branching_op(op, &[result])?[0])
    }

    fn lambda(
        &mut self,
        parameters: &[Mono],
        result: Mono,
        body: impl FnOnce(&mut Self, &[Typed]) -> Emitted,
    ) -> Emitted {
        let ty = self.intern(Shape::Function(parameters.into(), result));
        self.emit_lambda(ty, |emitter, parameters, _| body(emitter, parameters))
    }

    fn list_of(&mut self, items: &[Typed], item: Mono) -> Typed {
        let ty = self.library_type("List", &[item]);
        self.emit_op(Op::new(&list::OF, items.iter().map(|item| item.value)), ty)
    }

    fn call_codec(&mut self, name: &str, arguments: &[Typed], result: Mono) -> Emitted {
        let codec = self.library_type("Codec", &[]);
        self.call_method(codec, name, arguments, result)
    }
}
