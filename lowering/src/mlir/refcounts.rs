//! Retaining and releasing a value of any type, and the functions that free each type.
//!
//! Freeing takes bounded stack. A type's function loops on the last field of its own type and recurses
//! on the others, with a depth; past a limit, it hands the value to the runtime's worklist.

use super::builder::{BOOL, I64, POINTER};
use super::cells::Cell;
use super::functions::Kind;
use super::lazy_words::{LazyWord, find_address, to_lazy_words};
pub(super) use super::refcount_schemes::Counter;
use super::refcount_schemes::{AtomicRefcounts, RefcountScheme, Release};
use super::{Emitter, Lowering, Memory, Word};
use rustc_hash::FxHashMap;
use std::rc::Rc;
use terrace_analysis::layout::{Form, Slots};
use terrace_dialects::ops::rc;
use terrace_dialects::{Op, OpDef, Symbol, Type};
use terrace_runtime::abi;

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&rc::INC, |e, op| {
        if !e.frame.static_buffers.contains(&op.operands[0]) {
            e.retain(e.ty(op.operands[0]), &e.get_lazy_words(op.operands[0]));
        }
        Vec::new()
    }),
    (&rc::DEC, release_operand),
];

pub(super) fn release_operand(e: &mut Emitter, op: &Op) -> Vec<Word> {
    if !e.frame.static_buffers.contains(&op.operands[0]) {
        let (ty, words, depth) = (e.ty(op.operands[0]), e.get_lazy_words(op.operands[0]), e.index(0));
        e.emit_if_refcounted(ty, &words, |e| e.release(ty, &words, depth));
    }
    Vec::new()
}

/// How many free functions may be on the stack before the worklist takes over.
const MAX_DEPTH: u128 = 256;

pub(super) const BUFFER: Counter =
    Counter { name: "buffer", ty: I64, memory: Memory::BufferHeader, is_host_shared: false };
const _: () = assert!(abi::HEADER_COUNT == 0);

impl<'a> Emitter<'a> {
    /// The runtime's functions for buffers serve every 64-bit reference count.
    pub(super) fn get_cell_counter(&self) -> Counter {
        let ty = self.layouts.get_refcount_scalar();
        Counter { name: if ty == BUFFER.ty { BUFFER.name } else { "cell" }, ty, memory: Memory::CellHead, ..BUFFER }
    }

    fn get_counter(&self, kind: Counter, ty: Type) -> Counter {
        Counter { is_host_shared: self.host.is_shared(ty), ..kind }
    }

    pub(super) fn select_scheme(&self, is_host_shared: bool) -> &'static dyn RefcountScheme {
        if is_host_shared { &AtomicRefcounts } else { self.refcount_scheme }
    }

    fn increment(&mut self, counter: Counter, address: Word) {
        if counter.memory == BUFFER.memory {
            self.count_buffer_retain(address);
        }
        if self.ir.is_library() {
            self.increment_in_library(counter, address)
        } else {
            self.increment_local(counter, address)
        }
    }

    pub(super) fn increment_local(&mut self, counter: Counter, address: Word) {
        let scheme = self.select_scheme(counter.is_host_shared);
        scheme.emit_increment(self, counter, address)
    }

    fn decrement(&mut self, release: Release<'_, 'a>) -> Vec<Word> {
        if !self.ir.is_library() {
            return self.decrement_local(release);
        }
        let is_last = self.decrement_in_library(release.counter, release.address, release.is_usually_last);
        self.if_else(is_last, release.emit_if_last, release.emit_if_shared)
    }

    pub(super) fn decrement_local(&mut self, release: Release<'_, 'a>) -> Vec<Word> {
        let scheme = self.select_scheme(release.counter.is_host_shared);
        scheme.emit_decrement(self, release)
    }

    pub(super) fn emit_cell_decrement(
        &mut self,
        ty: Type,
        address: Word,
        usually_last: Option<bool>,
        last: impl FnOnce(&mut Self) -> Vec<Word>,
        shared: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Vec<Word> {
        if self.ir.unshared.contains(&ty) {
            last(self)
        } else {
            self.decrement(Release::new(
                (self.get_counter(self.get_cell_counter(), ty), address),
                usually_last,
                last,
                shared,
            ))
        }
    }

    /// Retains a value.
    pub fn retain(&mut self, ty: Type, words: &[impl Copy + Into<LazyWord>]) {
        self.call_refcount_helper("retain", ty, &to_lazy_words(words), &[], |e, words, _| {
            let increment_buffer = |e: &mut Self| e.increment(e.get_counter(BUFFER, ty), e.materialize(words[1]));
            match e.layouts.of(ty).form {
                // Only an immediate of an unshared type is ever retained.
                Form::Reference if e.ir.unshared.contains(&ty) => {}
                Form::Reference => drop(e.if_cell(ty, e.materialize(words[0]), &[], |e, address| {
                    e.increment(e.get_counter(e.get_cell_counter(), ty), address);
                    Vec::new()
                })),
                Form::List(_) => increment_buffer(e),
                Form::Str => e.emit_if_long(&e.materialize_all(words), increment_buffer),
                _ => e.for_each_field(ty, words, |e, ty, words| e.retain(ty, words)),
            }
        });
    }

    /// Releases a value, `depth` calls into freeing another.
    pub fn release(&mut self, ty: Type, words: &[impl Copy + Into<LazyWord>], depth: Word) {
        self.call_refcount_helper("release", ty, &to_lazy_words(words), &[depth], |e, words, extra_params| {
            let depth = extra_params[0];
            let decrement_buffer = |e: &mut Self, item| {
                let (counter, header) = (e.get_counter(BUFFER, ty), e.materialize(words[1]));
                e.decrement(Release::new(
                    (counter, header),
                    None,
                    |e| e.free_buffer(item, header, depth),
                    |_| Vec::new(),
                ));
            };
            match e.layouts.of(ty).form {
                Form::Reference => {
                    let reference = e.materialize(words[0]);
                    e.if_cell(ty, reference, &[], |e, address| {
                        e.emit_cell_decrement(ty, address, None, |e| e.free_cells(ty, reference, depth), |_| Vec::new())
                    });
                }
                Form::List(item) => decrement_buffer(e, item),
                Form::Str => e.emit_if_long(&e.materialize_all(words), |e| decrement_buffer(e, Type::I8)),
                _ => e.for_each_field(ty, words, |e, ty, words| e.release(ty, words, depth)),
            }
        });
    }

    /// Calls the helper that `emit_body` defines for `ty`, if that holds references. It is passed the address of a value
    /// that is in memory, and otherwise only the scalars that it reads.
    fn call_refcount_helper(
        &mut self,
        verb: &str,
        ty: Type,
        words: &[LazyWord],
        extra_arguments: &[Word],
        emit_body: impl FnOnce(&mut Self, &[LazyWord], &[Word]),
    ) {
        if !self.layouts.is_refcounted(ty) {
            return;
        }
        let (layout, indices) = (self.layouts.of(ty), self.find_refcount_scalars(ty));
        let type_name = self.get_refcount_class(ty);
        let may_pass_address = indices.len() > 1 && words[0].as_deferred().is_some() && self.is_wide(ty);
        if let Some((base, offset)) = may_pass_address.then(|| find_address(words, &self.layouts.element(ty))).flatten()
        {
            let arguments = [&[self.build_offset(base, offset.into())], extra_arguments].concat();
            return self.procedure(&format!("{verb}.at.{type_name}"), Kind::Internal, &arguments, |e, params| {
                let words = e.defer_loads(params[0], &e.layouts.element(ty), Memory::Unknown);
                emit_body(e, &words, &params[1..])
            });
        }
        let arguments =
            indices.iter().map(|&index| self.materialize(words[index])).chain(extra_arguments.iter().copied());
        let arguments = Vec::from_iter(arguments);
        self.procedure(&format!("{verb}.{type_name}"), helper_kind(&layout.form), &arguments, |e, params| {
            let mut words = Vec::from_iter(layout.scalars.iter().map(|&scalar| e.undefined(scalar).into()));
            indices.iter().zip(params).for_each(|(&index, &param)| words[index] = param.into());
            emit_body(e, &words, &params[indices.len()..])
        });
    }

    /// A name for the types that are retained and released exactly as `ty` is.
    fn get_refcount_class(&mut self, ty: Type) -> Symbol {
        match self.layouts.of(ty).form {
            Form::List(item) if !self.layouts.is_refcounted(item) && !self.host.is_shared(ty) => {
                format!("list.stride{}", self.layouts.element(item).size).into()
            }
            _ => self.type_name(ty),
        }
    }

    /// The indices of the scalars that retaining or releasing a value of `ty` reads, in ascending order.
    fn find_refcount_scalars(&mut self, ty: Type) -> Rc<[usize]> {
        if let Some(indices) = self.refcount_scalars.get(&ty) {
            return indices.clone();
        }
        let layout = self.layouts.of(ty);
        let mut find_in_payload = |variant: usize| {
            let (mut indices, mut start) = (Vec::new(), 0);
            for field in self.ir.field_types(ty, variant as u32) {
                indices.extend(self.find_refcount_scalars(field).iter().map(|index| start + index));
                start += self.layouts.of(field).scalars.len();
            }
            indices
        };
        let indices: Rc<[usize]> = match &layout.form {
            _ if !layout.is_refcounted => [].into(),
            Form::List(_) => [1].into(),
            Form::Str => [1, 2].into(),
            Form::Record(_) => find_in_payload(0).into(),
            Form::Inline(Slots::Indexed(variants)) => {
                let mut indices = std::collections::BTreeSet::from_iter((variants.len() > 1).then_some(0));
                for (variant, slots) in variants.iter().enumerate() {
                    indices.extend(find_in_payload(variant).into_iter().map(|index| slots[index]));
                }
                indices.into_iter().collect()
            }
            _ => (0..layout.scalars.len()).collect(),
        };
        self.refcount_scalars.entry(ty).or_insert(indices).clone()
    }

    /// Skips `then` for the variants of a union in scalars that hold no reference, which saves a call for those.
    fn emit_if_refcounted(&mut self, ty: Type, words: &[LazyWord], then: impl FnOnce(&mut Self)) {
        let is_inline = matches!(self.layouts.of(ty).form, Form::Inline(_));
        let variants = self.ir.variants(ty).filter(|variants| is_inline && variants.len() <= 64).unwrap_or_default();
        let flags = variants.iter().map(|variant| variant.payload.iter().any(|&ty| self.layouts.is_refcounted(ty)));
        let mask = flags.rev().fold(0u64, |mask, is_refcounted| mask << 1 | u64::from(is_refcounted));
        if self.is_quick || mask == 0 || mask.count_ones() as usize == variants.len() {
            return then(self);
        }
        let (mask, variant) = (self.constant(mask.into(), I64), self.convert(self.materialize(words[0]), I64));
        let shifted = self.binary("shrui", mask, variant);
        let is_refcounted = self.convert(shifted, BOOL);
        self.emit_if(is_refcounted, then);
    }

    /// Visits the fields of a record, or of whichever variant a union in scalars is.
    pub(super) fn for_each_field(
        &mut self,
        ty: Type,
        words: &[LazyWord],
        mut visit: impl FnMut(&mut Self, Type, &[LazyWord]),
    ) {
        let mut fields_of = |e: &mut Self, variant| {
            let (parts, payload) = (e.ir.field_types(ty, variant), e.project_payload(ty, variant, words));
            parts.iter().zip(e.split(&parts, &payload)).for_each(|(&ty, words)| visit(e, ty, words));
        };
        let Some(variants) = self.ir.variants(ty).filter(|variants| variants.len() > 1) else {
            return fields_of(self, 0);
        };
        let holds_refcounts =
            |&variant: &u64| variants[variant as usize].payload.iter().any(|&ty| self.layouts.is_refcounted(ty));
        let counted: Vec<_> = (0..variants.len() as u64).filter(holds_refcounts).collect();
        self.switch(self.materialize(words[0]), &counted, |e, index| {
            counted.get(index).into_iter().for_each(|&variant| fields_of(e, variant as u32));
            Vec::new()
        });
    }

    /// Calls the free function `name`, in which `free` gets the pointer and the depth for the calls that it makes.
    pub(super) fn call_free_function(
        &mut self,
        name: &str,
        may_recur: bool,
        pointer: Word,
        depth: Word,
        free: impl FnOnce(&mut Self, Word, Word),
    ) -> Vec<Word> {
        self.helper(
            name,
            if may_recur { Kind::OutOfLine } else { Kind::Internal },
            &[pointer, depth],
            &[],
            |e, params| {
                let free = |e: &mut Self| {
                    let deeper = e.binary_with("addi", params[1], 1);
                    free(e, params[0], deeper);
                    Vec::new()
                };
                if !may_recur {
                    return free(e);
                }
                let is_shallow = e.compare_with("ult", params[1], MAX_DEPTH);
                let is_shallow = e.expect(is_shallow, true);
                e.if_else(is_shallow, free, |e| {
                    let function = e.address(name);
                    e.runtime("terrace_defer", &[function, params[0]], &[])
                })
            },
        )
    }

    fn free_buffer(&mut self, item: Type, header: Word, depth: Word) -> Vec<Word> {
        let name = match self.layouts.is_refcounted(item) {
            true => format!("free.buffer.{}", self.type_name(item)),
            false => format!("free.buffer.stride{}", self.layouts.element(item).size),
        };
        self.call_free_function(&name, self.layouts.is_refcounted(item), header, depth, |e, header, depth| {
            e.destroy_buffer(item, header, depth)
        })
    }

    /// Frees a cell whose last reference has gone, and then its last child of the same type if that is freed too, and so on.
    fn free_cells(&mut self, ty: Type, reference: Word, depth: Word) -> Vec<Word> {
        let variants = 0..self.ir.cells[&ty].len() as u32;
        // Variants with the same payload are freed alike. The most common payload goes last, where it needs no test.
        let mut cells: Vec<_> = variants.filter_map(|variant| self.cell(ty, variant)).collect();
        let mut sharers = FxHashMap::<_, usize>::default();
        cells.iter().for_each(|cell| *sharers.entry(cell.field_types.clone()).or_default() += 1);
        if let Some(common) = (0..cells.len()).max_by_key(|&index| sharers[&cells[index].field_types]) {
            let common = cells.remove(common);
            cells.retain(|cell| cell.field_types != common.field_types);
            cells.push(Cell { is_mixed: sharers[&common.field_types] > 1, ..common });
        }
        let Some((_, listed)) = cells.split_last() else { return Vec::new() };
        let (keys, name) =
            (listed.iter().map(|cell| cell.key).collect::<Vec<_>>(), format!("free.{}", self.type_name(ty)));
        let free_one = |e: &mut Self, reference, depth, index: usize| {
            let cell = &cells[index];
            let (address, slots) = (e.address_of(cell, reference), e.split(&cell.field_types, &cell.packing.scalars));
            let counted = cell
                .field_types
                .iter()
                .zip(slots)
                .filter(|(part, _)| e.layouts.is_refcounted(**part))
                .collect::<Vec<_>>();
            let mut parts: Vec<_> =
                counted.into_iter().map(|(&part, slots)| (part, e.load_scalars(address, slots))).collect();
            let next = parts.iter().rposition(|(part, _)| *part == ty).map(|at| parts.remove(at).1[0]);
            e.free(address, cell.packing.size);
            parts.iter().for_each(|(part, words)| e.release(*part, words, depth));
            let (yes, no) = (e.constant(1, BOOL), e.constant(0, BOOL));
            let Some(next) = next else { return vec![no, e.undefined(POINTER)] };
            vec![
                e.if_cell(ty, next, &[no], |e, address| {
                    e.emit_cell_decrement(ty, address, None, |_| vec![yes], |_| vec![no])
                })[0],
                next,
            ]
        };
        self.call_free_function(&name, true, reference, depth, |e, reference, depth| {
            let step = |e: &mut Self, carried: &[Word]| {
                let key = e.reference_key(ty, carried[0]);
                let outcome = e.switch(key, &keys, |e, index| free_one(e, carried[0], depth, index));
                (outcome[0], vec![outcome[1]])
            };
            e.emit_while(&[reference], step, |_, next| next.to_vec());
        })
    }
}

/// A single reference count is always changed inline. For an aggregate, that is up to LLVM.
fn helper_kind(form: &Form) -> Kind {
    if matches!(form, Form::Record(_) | Form::Inline(_)) { Kind::Internal } else { Kind::Inline }
}
