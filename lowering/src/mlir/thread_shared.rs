//! Reference counts in a library, which several threads may call at once.
//!
//! The host's threads share no values, but all of them reach the library's literals and globals. The reference count
//! of every cell and buffer reachable from those has its top bit set. Such a value is never unique, and only the
//! runtime changes its count, atomically. Every other count is changed as in an executable.

use super::functions::Kind;
use super::refcount_schemes::Release;
use super::refcounts::{BUFFER, Counter};
use super::{Emitter, Memory, Word};
use terrace_analysis::layout::Form;
use terrace_dialects::Type;
use terrace_runtime::abi;

impl Counter {
    fn get_mark(self) -> u128 {
        (abi::THREAD_SHARED >> (64 - 8 * self.ty.bytes())).into()
    }

    /// The initial count of a literal in a library.
    pub(super) fn get_immortal_count(self) -> u128 {
        ((abi::THREAD_SHARED | abi::STATIC_COUNT) >> (64 - 8 * self.ty.bytes())).into()
    }
}

impl Emitter<'_> {
    /// Runs `shared` if the count is at least `threshold`, and otherwise `local`.
    fn branch_on_count(
        &mut self,
        (counter, address): (Counter, Word),
        threshold: u128,
        shared: impl FnOnce(&mut Self) -> Vec<Word>,
        local: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Vec<Word> {
        let count = self.load(address, 0, counter.ty, counter.memory);
        let is_shared = self.compare_with("uge", count, threshold);
        let is_shared = self.expect(is_shared, false);
        self.if_else(is_shared, shared, local)
    }

    pub(super) fn increment_in_library(&mut self, counter: Counter, address: Word) {
        let shared = |e: &mut Self| {
            e.helper(&format!("shared.{}.inc", counter.name), Kind::Cold, &[address], &[], |e, params| {
                e.runtime(&format!("terrace_shared_{}_inc", counter.name), params, &[])
            })
        };
        // The runtime also gets the count that would overflow into the mark.
        self.branch_on_count((counter, address), counter.get_mark() - 1, shared, |e| {
            e.increment_local(counter, address);
            Vec::new()
        });
    }

    /// Returns whether the reference was the last.
    pub(super) fn decrement_in_library(&mut self, counter: Counter, address: Word, usually_last: Option<bool>) -> Word {
        let [no, yes] = [0, 1].map(|bit| self.constant(bit, super::builder::BOOL));
        let shared = |e: &mut Self| {
            e.helper(&format!("shared.{}.dec", counter.name), Kind::Cold, &[address], &[no.ty], |e, params| {
                vec![e.runtime_test(&format!("terrace_shared_{}_dec", counter.name), params)]
            })
        };
        let local = |e: &mut Self| {
            e.decrement_local(Release::new((counter, address), usually_last, |_| vec![yes], |_| vec![no]))
        };
        self.branch_on_count((counter, address), counter.get_mark(), shared, local)[0]
    }

    /// Marks every count that is reachable from a value, which no other thread has seen yet. Like a release, it takes
    /// bounded stack.
    pub(super) fn mark_thread_shared(&mut self, ty: Type, words: &[Word], depth: Word) {
        if !self.layouts.is_refcounted(ty) {
            return;
        }
        let (name, layout) = (format!("share.{}", self.type_name(ty)), self.layouts.of(ty));
        self.procedure(&name, Kind::Internal, &[words, &[depth]].concat(), |e, params| {
            let (words, depth) = (&params[..words.len()], params[words.len()]);
            match layout.form {
                Form::Reference => drop(e.if_cell(ty, words[0], &[], |e, address| {
                    match e.ir.unshared.contains(&ty) {
                        true => e.mark_fields(ty, words[0], depth),
                        false => e.mark_count(e.get_cell_counter(), address, |e| e.mark_fields(ty, words[0], depth)),
                    }
                    Vec::new()
                })),
                Form::List(item) => e.mark_count(BUFFER, words[1], |e| e.mark_items(item, words[1], depth)),
                Form::Str => e.emit_if_long(words, |e| e.mark_count(BUFFER, words[1], |_| {})),
                _ => e.for_each_field(ty, &super::lazy_words::to_lazy_words(words), |e, ty, words| {
                    e.mark_thread_shared(ty, &e.materialize_all(words), depth)
                }),
            }
        });
    }

    fn mark_count(&mut self, counter: Counter, address: Word, mark_children: impl FnOnce(&mut Self)) {
        let count = self.load(address, 0, counter.ty, counter.memory);
        let is_unmarked = self.compare_with("ult", count, counter.get_mark());
        self.emit_if(is_unmarked, |e| {
            let marked = e.binary_with("ori", count, counter.get_mark());
            e.store(address, 0, marked, counter.memory);
            mark_children(e);
        });
    }

    fn mark_fields(&mut self, ty: Type, reference: Word, depth: Word) {
        let variants = 0..self.ir.cells[&ty].len() as u32;
        let cells: Vec<_> = variants.filter_map(|variant| self.cell(ty, variant)).collect();
        let Some((_, tested)) = cells.split_last() else { return };
        let (keys, name) = (Vec::from_iter(tested.iter().map(|cell| cell.key)), self.type_name(ty));
        self.call_free_function(&format!("share.fields.{name}"), true, reference, depth, |e, reference, depth| {
            let key = e.reference_key(ty, reference);
            e.switch(key, &keys, |e, index| {
                let cell = &cells[index];
                let address = e.address_of(cell, reference);
                for (&field_type, scalars) in
                    cell.field_types.iter().zip(e.split(&cell.field_types, &cell.packing.scalars))
                {
                    let field = e.load_scalars(address, scalars);
                    e.mark_thread_shared(field_type, &field, depth);
                }
                Vec::new()
            });
        });
    }

    fn mark_items(&mut self, item: Type, header: Word, depth: Word) {
        if !self.layouts.is_refcounted(item) {
            return;
        }
        let (name, packing) = (format!("share.items.{}", self.type_name(item)), self.layouts.element(item));
        self.call_free_function(&name, true, header, depth, |e, header, depth| {
            let [first, last] = [abi::HEADER_FIRST, abi::HEADER_LAST]
                .map(|offset| e.load(header, offset, super::builder::POINTER, Memory::BufferHeader));
            let has_more = |e: &mut Self, address: &[Word]| (e.compare("ne", address[0], last), address.to_vec());
            e.emit_while(&[first], has_more, |e, address| {
                let words = e.load_packed(address[0], &packing, Memory::Elements(item));
                e.mark_thread_shared(item, &words, depth);
                vec![e.emit_byte_offset(address[0], packing.size.into())]
            });
        });
    }
}
