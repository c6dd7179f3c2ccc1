//! The methods that a type gets from its parts: equality, hashing and `map`.

use super::mono::{Mono, Shape};
use super::{Emitted, Emitter, Task, Typed};
use terrace_dialects::ops::hl;
use terrace_dialects::{Attr, Func, Op, Pattern, Symbol};

impl Emitter<'_, '_> {
    pub(super) fn call_derived(&mut self, receiver: Mono, name: &str, arguments: &[Typed], result: Mono) -> Emitted {
        match (name, arguments) {
            ("map" | "map!", &[union, function]) => self.map_payload(union, function, result),
            ("is_eq", &[left, right]) => self.emit_equal(left, right),
            ("to_hash", &[value, hasher]) => self.emit_hash(value, hasher),
            ("parser_for", &[encoding]) => self.derived_parser(receiver, encoding, result),
            ("encoder_for", &[encoding]) => self.derived_encoder(receiver, encoding, result),
            _ => {
                let ty = self.print_type(receiver);
                self.reject(format!("deriving `{name}` for `{ty}` is not supported"))
            }
        }
    }

    fn map_payload(&mut self, union: Typed, function: Typed, result: Mono) -> Emitted {
        let ty = self.convert_to_graph(union.ty, &mut Default::default());
        // In generic code, the payload that stood out may turn out to hold nothing. Its type then tells it apart.
        let selected = self.checker.find_mapped_payload(ty).or_else(|| {
            let (before, after) = (self.tags(union.ty), self.tags(result));
            before.iter().zip(&*after).find_map(|(old, new)| {
                Some((old.name, old.payload.iter().zip(&*new.payload).position(|(old, new)| old != new)?))
            })
        });
        self.emit_tag_switch(union, result, |emitter, _, tag, payload| {
            let mut payload = payload.to_vec();
            if let Some((_, position)) = selected.filter(|&(name, _)| name == tag.name) {
                payload[position] = emitter.emit_apply(function, &[payload[position]])?;
            }
            emitter.emit_tag(tag.name.as_str(), &payload, result)
        })
    }

    /// The fields of a record, or else what a wrapper holds.
    pub(super) fn emit_fields(&mut self, value: Typed) -> Vec<Typed> {
        match self.unwrap_once(value) {
            Some(inner) => vec![inner],
            None => (0..self.fields(value.ty).len()).map(|index| self.emit_get(value, index)).collect(),
        }
    }

    pub(super) fn is_union(&mut self, ty: Mono) -> bool {
        self.wrapped(ty).is_none() && matches!(self.structure(ty), Shape::Union(_))
    }

    pub(super) fn emit_equal(&mut self, left: Typed, right: Typed) -> Emitted {
        let (ty, right, bool) = (left.ty, self.convert(right, left.ty)?, self.bool());
        match self.method(ty, "is_eq") {
            Some(def) => self.call_def(def, &[left, right], bool),
            None if self.layout(ty).is_int() => {
                Ok(Typed { value: self.b.compare("eq", left.value, right.value), ty: bool })
            }
            None if matches!(self.shape(ty), Shape::Function(..)) => self.reject("functions have no equality"),
            None => Ok(self.call_task(Task::Equal(ty), "is_eq", &[left, right], bool)),
        }
    }

    /// The last comparison is a tail call, so that a long chain of cells takes no stack.
    fn emit_all_equal(&mut self, lefts: &[Typed], rights: &[Typed]) -> Emitted {
        let mut last = None;
        for (&left, &right) in lefts.iter().zip(rights) {
            if let Some(previous) = last {
                self.emit_if(previous, false, |emitter| emitter.emit_return(previous));
            }
            last = Some(self.emit_equal(left, right)?);
        }
        Ok(last.unwrap_or_else(|| self.emit_boolean(true)))
    }

    pub(super) fn emit_equality_func(&mut self, name: Symbol, ty: Mono) -> Func {
        let bool = self.bool();
        self.emit_func(name, &[ty, ty], bool, |emitter, operands| {
            if !emitter.is_union(ty) {
                let (lefts, rights) = (emitter.emit_fields(operands[0]), emitter.emit_fields(operands[1]));
                return emitter.emit_all_equal(&lefts, &rights);
            }
            let has_others = emitter.tags(ty).len() > 1;
            emitter.emit_tag_switch(operands[0], bool, |emitter, index, tag, lefts| {
                let mut patterns = vec![emitter.binding_pattern(index, tag, ty)];
                let mut regions = vec![emitter.emit_region(&tag.payload, |emitter, rights| {
                    Ok(vec![emitter.emit_all_equal(lefts, rights)?.value])
                })];
                if has_others {
                    patterns.push(Pattern::Any);
                    regions.push(emitter.emit_region(&[], |emitter, _| Ok(vec![emitter.emit_boolean(false).value])));
                }
                let op = Op::new(&hl::MATCH, [operands[1].value]).with(Attr::Patterns(patterns)).with_regions(regions);
                Ok(emitter.emit_branching_op(op, &[bool])?[0])
            })
        })
    }

    fn emit_hash(&mut self, value: Typed, hasher: Typed) -> Emitted {
        match (self.method(value.ty, "to_hash"), self.shape(value.ty)) {
            (Some(def), _) => self.call_def(def, &[value, hasher], hasher.ty),
            (_, Shape::Unknown | Shape::Function(..)) => Ok(hasher),
            _ => Ok(self.call_task(Task::Hash(value.ty), "to_hash", &[value, hasher], hasher.ty)),
        }
    }

    pub(super) fn emit_hash_func(&mut self, name: Symbol, ty: Mono) -> Func {
        let (state, index_type) = (self.library_type("Hasher", &[]), self.u64());
        let hash_all = |emitter: &mut Self, children: &[Typed], hasher| {
            children.iter().try_fold(hasher, |hasher, &child| emitter.emit_hash(child, hasher))
        };
        self.emit_func(name, &[ty, state], state, |emitter, operands| {
            if !emitter.is_union(ty) {
                let children = emitter.emit_fields(operands[0]);
                return hash_all(emitter, &children, operands[1]);
            }
            emitter.emit_tag_switch(operands[0], state, |emitter, index, _, payload| {
                let children = [&[emitter.emit_constant(index as u128, index_type)], payload].concat();
                hash_all(emitter, &children, operands[1])
            })
        })
    }
}
