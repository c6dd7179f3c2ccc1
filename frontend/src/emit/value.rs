//! Makes values and takes them apart, whichever way their types are represented.

use super::mono::{Mono, Tag, tag_index};
use super::{Emitted, Emitter, Typed};
use terrace_dialects::ops::{hl, str};
use terrace_dialects::{Attr, Op, Pattern, Type};

impl Emitter<'_, '_> {
    /// Ends a block that would need a value of a type that has none.
    pub(super) fn emit_dead_code_trap<T>(&mut self) -> Emitted<T> {
        self.emit_crash("a value of an uninhabited type was required")
    }

    pub(super) fn emit_crash<T>(&mut self, message: &str) -> Emitted<T> {
        let message = self.emit_text(message).value;
        self.terminate(Op::new(&hl::CRASH, [message]))
    }

    pub(super) fn emit_constant(&mut self, bits: u128, ty: Mono) -> Typed {
        let layout = self.layout(ty);
        Typed { value: self.b.constant(bits, layout), ty }
    }

    pub(super) fn emit_boolean(&mut self, value: bool) -> Typed {
        let ty = self.bool();
        self.emit_constant(value.into(), ty)
    }

    pub(super) fn emit_static_data(&mut self, literal: Pattern, ty: Mono) -> Typed {
        match literal {
            Pattern::Number(bits) => self.emit_constant(bits, ty),
            _ => self.emit_op(Op::new(&hl::LITERAL, []).with(Attr::Literal(literal.into())), ty),
        }
    }

    pub(super) fn emit_text(&mut self, text: &str) -> Typed {
        let ty = self.str();
        self.emit_static_data(Pattern::Str(text.to_owned()), ty)
    }

    pub(super) fn emit_concat(&mut self, first: Typed, second: Typed) -> Typed {
        self.emit_op(Op::new(&str::CONCAT, [first.value, second.value]), first.ty)
    }

    pub(super) fn append_text(&mut self, first: Typed, text: &str) -> Typed {
        if text.is_empty() {
            return first;
        }
        let second = self.emit_text(text);
        self.emit_concat(first, second)
    }

    pub(super) fn emit_unit(&mut self) -> Typed {
        self.emit_op(Op::new(&hl::RECORD, []), Mono::UNIT)
    }

    /// `value` inside the wrappers of `ty`.
    pub(super) fn wrap(&mut self, value: Typed, ty: Mono) -> Typed {
        let Some(inner) = self.wrapped(ty).filter(|_| value.ty != ty) else { return value };
        let inner = self.wrap(value, inner);
        self.emit_op(Op::new(&hl::RECORD, [inner.value]), ty)
    }

    /// What is directly inside `value`, if it is a wrapper.
    pub(super) fn unwrap_once(&mut self, value: Typed) -> Option<Typed> {
        let inner = self.wrapped(value.ty)?;
        Some(self.emit_op(Op::new(&hl::GET, [value.value]).with(Attr::Field(0)), inner))
    }

    pub(super) fn unwrap(&mut self, value: Typed) -> Typed {
        self.unwrap_once(value).map_or(value, |inner| self.unwrap(inner))
    }

    pub(super) fn convert_all(
        &mut self,
        values: &[Typed],
        types: impl IntoIterator<Item = Mono>,
    ) -> Emitted<Vec<terrace_dialects::Value>> {
        values.iter().zip(types).map(|(&value, ty)| Ok(self.convert(value, ty)?.value)).collect()
    }

    /// A record or tuple of all its fields, in the type's order.
    pub(super) fn emit_record(&mut self, fields: &[Typed], ty: Mono) -> Emitted {
        let (core, types) = (self.core(ty), self.fields(ty));
        let operands = self.convert_all(fields, types.iter().map(|field| field.ty))?;
        let record = self.emit_op(Op::new(&hl::RECORD, operands), core);
        Ok(self.wrap(record, ty))
    }

    pub(super) fn emit_get(&mut self, record: Typed, index: usize) -> Typed {
        let (record, ty) = (self.unwrap(record), self.fields(record.ty)[index].ty);
        self.emit_op(Op::new(&hl::GET, [record.value]).with(Attr::Field(index as u32)), ty)
    }

    pub(super) fn emit_tag(&mut self, name: &str, payload: &[Typed], ty: Mono) -> Emitted {
        let (core, tags) = (self.core(ty), self.tags(ty));
        let Some(index) = tag_index(&tags, name.into()) else {
            let ty = self.print_type(ty);
            return self.reject(format!("the tag `{name}` is not in `{ty}`"));
        };
        let mut operands = self.convert_all(payload, tags[index].payload.iter().copied())?;
        operands.extend(self.is_visible_box(core).then(|| self.emit_null_handle()));
        let tag = match self.layout(core) == Type::I1 {
            true => self.emit_constant(index as u128, core),
            false => self.emit_op(Op::new(&hl::TAG, operands).with(Attr::Variant(index as u32)), core),
        };
        Ok(self.wrap(tag, ty))
    }

    /// `pattern`, which is for what is inside the wrappers of `ty`, as one for `ty`.
    pub(super) fn wrap_pattern(&mut self, pattern: Pattern, ty: Mono) -> Pattern {
        match self.wrapped(ty) {
            Some(inner) => Pattern::Record(vec![self.wrap_pattern(pattern, inner)]),
            None => pattern,
        }
    }

    pub(super) fn tag_pattern(&mut self, index: usize, mut payload: Vec<Pattern>, ty: Mono) -> Pattern {
        let core = self.core(ty);
        payload.extend(self.is_visible_box(core).then_some(Pattern::Any));
        let pattern = if self.layout(core) == Type::I1 {
            Pattern::Number(index as u128)
        } else {
            Pattern::Tag(index as u32, payload)
        };
        self.wrap_pattern(pattern, ty)
    }

    /// The pattern for one tag that binds its whole payload.
    pub(super) fn binding_pattern(&mut self, index: usize, tag: &Tag, ty: Mono) -> Pattern {
        self.tag_pattern(index, (0..tag.payload.len()).map(Pattern::bind).collect(), ty)
    }

    /// What `arm` makes of whichever tag `subject` has, given that tag's index and its payload.
    pub(super) fn emit_tag_switch(
        &mut self,
        subject: Typed,
        result: Mono,
        mut arm: impl FnMut(&mut Self, usize, &Tag, &[Typed]) -> Emitted,
    ) -> Emitted {
        let (mut patterns, mut regions) = (Vec::new(), Vec::new());
        for (index, tag) in self.tags(subject.ty).iter().enumerate() {
            patterns.push(self.binding_pattern(index, tag, subject.ty));
            regions.push(self.emit_region(&tag.payload, |emitter, payload| {
                let value = arm(emitter, index, tag, payload)?;
                Ok(vec![emitter.convert(value, result)?.value])
            }));
        }
        let op = Op::new(&hl::MATCH, [subject.value]).with(Attr::Patterns(patterns)).with_regions(regions);
        Ok(self.emit_branching_op(op, &[result])?[0])
    }

    /// Adds an op that runs one of its regions.
    pub(super) fn emit_branching_op(&mut self, op: Op, results: &[Mono]) -> Emitted<Vec<Typed>> {
        if !op.regions.iter().any(|region| region.terminator().is(&hl::YIELD)) {
            if !op.regions.is_empty() {
                self.b.push(op);
            }
            return self.terminate(Op::new(&hl::UNREACHABLE, []));
        }
        let layouts = self.layouts_of(results);
        Ok(self.b.values(op, layouts).into_iter().zip(results).map(|(value, &ty)| Typed { value, ty }).collect())
    }

    /// Runs the ops that `fill` adds only if `condition` is `expected`.
    pub(super) fn emit_if(&mut self, condition: Typed, expected: bool, fill: impl FnOnce(&mut Self) -> Emitted<()>) {
        let taken = self.emit_region(&[], |emitter, _| fill(emitter).map(|()| Vec::new()));
        let skipped = self.emit_region(&[], |_, _| Ok(Vec::new()));
        self.b.push(Op::new(&hl::IF, [condition.value]).with_regions(if expected {
            [taken, skipped]
        } else {
            [skipped, taken]
        }));
    }
}
