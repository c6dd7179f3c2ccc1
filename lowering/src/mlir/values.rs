//! Records, unions held in their own scalars and literals.

use super::builder::I64;
use super::lazy_words::{LazyWord, to_lazy_words};
use super::{Emitter, Lowering, Memory, Word};
use terrace_analysis::layout::{Form, Packing, Slots};
use terrace_dialects::ops::flow;
use terrace_dialects::{OpDef, Pattern, Type};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&flow::RECORD, |e, op| e.bind_results(op, &e.flatten_lazily(&op.operands))),
    (&flow::GET, |e, op| match &e.layouts.of(e.ty(op.operands[0])).form {
        Form::Record(fields) => {
            e.bind_results(op, &e.get_lazy_range(op.operands[0], fields[op.field() as usize].clone()))
        }
        _ => unreachable!("only a record has fields"),
    }),
    (&flow::TAG, |e, op| {
        let words = e.tag_lazily(e.ty(op.result()), op.variant(), &e.flatten_lazily(&op.operands));
        e.bind_results(op, &words)
    }),
    (&flow::PAYLOAD, |e, op| {
        let words = e.project_payload(e.ty(op.operands[0]), op.variant(), &e.get_lazy_words(op.operands[0]));
        e.bind_results(op, &words)
    }),
    (&flow::LITERAL, |e, op| {
        let is_buffer = matches!(op.literal(), Pattern::Str(_) | Pattern::List(..));
        e.frame.static_buffers.extend(is_buffer.then(|| op.result()));
        e.literal(op.literal(), e.ty(op.result()))
    }),
];

impl Emitter<'_> {
    /// A variant that is not a cell.
    pub(super) fn tag(&mut self, ty: Type, variant: u32, payload: &[Word]) -> Vec<Word> {
        let words = self.tag_lazily(ty, variant, &to_lazy_words(payload));
        self.materialize_all(&words)
    }

    fn tag_lazily(&mut self, ty: Type, variant: u32, payload: &[LazyWord]) -> Vec<LazyWord> {
        let (layout, key) = (self.layouts.of(ty), self.key_of(ty, variant.into()));
        let Form::Inline(slots) = &layout.form else { return vec![self.constant(key, layout.scalars[0]).into()] };
        let mut words: Vec<LazyWord> = layout.scalars.iter().map(|&scalar| self.undefined(scalar).into()).collect();
        match slots {
            Slots::Indexed(indices) => {
                for (&slot, &word) in indices[variant as usize].iter().zip(payload) {
                    words[slot] = self.convert_lazily(word, layout.scalars[slot]);
                }
            }
            Slots::Overlaid(it) => {
                words = to_lazy_words(&self.reinterpret_scalars(
                    &self.materialize_all(payload),
                    &it.payloads[variant as usize],
                    &it.slots,
                ))
            }
        }
        if slots.has_discriminant() {
            words[0] = self.constant(key, layout.scalars[0]).into();
        }
        words
    }

    /// The fields of a record, or the payload of a variant that is not a cell.
    pub(super) fn payload(&mut self, ty: Type, variant: u32, words: &[Word]) -> Vec<Word> {
        let payload = self.project_payload(ty, variant, &to_lazy_words(words));
        self.materialize_all(&payload)
    }

    pub(super) fn project_payload(&mut self, ty: Type, variant: u32, words: &[LazyWord]) -> Vec<LazyWord> {
        match &self.layouts.of(ty).form {
            Form::Record(_) => words.to_vec(),
            Form::Inline(Slots::Overlaid(it)) => to_lazy_words(&self.reinterpret_scalars(
                &self.materialize_all(words),
                &it.slots,
                &it.payloads[variant as usize],
            )),
            Form::Inline(Slots::Indexed(slots)) => {
                let scalars = self.layouts.scalars(&self.ir.field_types(ty, variant));
                slots[variant as usize]
                    .iter()
                    .zip(scalars)
                    .map(|(&slot, scalar)| self.convert_lazily(words[slot], scalar))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// What a switch on this integer or union compares with the [keys](Self::key_of) of its cases.
    pub(super) fn key(&mut self, ty: Type, words: &[Word]) -> Word {
        match &self.layouts.of(ty).form {
            Form::Reference => self.reference_key(ty, words[0]),
            Form::Inline(slots) if !slots.has_discriminant() => self.constant(0, I64),
            _ => words[0],
        }
    }

    pub(super) fn key_of(&self, ty: Type, case: u128) -> u128 {
        if self.ir.cells.contains_key(&ty) { self.layouts.cells(ty).variants[case as usize].key.into() } else { case }
    }

    pub(super) fn load_packed(&mut self, address: Word, packing: &Packing, memory: Memory) -> Vec<Word> {
        packing.scalars.iter().map(|&(scalar, offset)| self.load(address, offset as usize, scalar, memory)).collect()
    }

    pub(super) fn store_packed(&mut self, address: Word, packing: &Packing, words: &[Word], memory: Memory) {
        self.store_lazily(address, packing, &to_lazy_words(words), memory);
    }
}
