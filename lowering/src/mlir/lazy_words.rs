//! Scalars that stay in memory until an op needs them.
//!
//! A wide value is mostly passed on, so loading all its scalars would multiply the code. The memory is either a
//! [stack slot](super::slots) or an item of a list that cannot change while the function runs.

use super::builder::{BOOL, I64, mlir_type};
use super::typed_ops::describe_access;
use super::{Emitter, Memory, Scalar, Word};
use melior::ir::Attribute;
use terrace_analysis::layout::Packing;
use terrace_dialects::{Op, Value};

/// One scalar of a value.
#[derive(Clone, Copy)]
pub enum LazyWord {
    Loaded(Word),
    Deferred(DeferredLoad),
}

#[derive(Clone, Copy)]
pub struct DeferredLoad {
    pub(super) base: Word,
    pub(super) offset: u32,
    ty: Scalar,
    alias_tag: Option<Attribute<'static>>,
}

impl From<Word> for LazyWord {
    fn from(word: Word) -> Self {
        Self::Loaded(word)
    }
}

impl PartialEq for LazyWord {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Loaded(left), Self::Loaded(right)) => left.value == right.value,
            (Self::Deferred(left), _) => other.is_at(left.base, left.offset) && left.ty == other.ty(),
            _ => false,
        }
    }
}

impl LazyWord {
    pub(super) fn ty(self) -> Scalar {
        match self {
            Self::Loaded(Word { ty, .. }) | Self::Deferred(DeferredLoad { ty, .. }) => ty,
        }
    }

    pub(super) fn as_deferred(self) -> Option<DeferredLoad> {
        if let Self::Deferred(load) = self { Some(load) } else { None }
    }

    pub(super) fn is_based_on(self, base: Word) -> bool {
        self.as_deferred().is_some_and(|load| load.base.value == base.value)
    }

    pub(super) fn is_at(self, base: Word, offset: u32) -> bool {
        self.as_deferred().is_some_and(|load| load.base.value == base.value && load.offset == offset)
    }
}

pub(super) fn to_lazy_words(words: &[impl Copy + Into<LazyWord>]) -> Vec<LazyWord> {
    words.iter().map(|&word| word.into()).collect()
}

/// The base and offset at which `words` lie with exactly this `packing`, if they do.
pub(super) fn find_address(words: &[LazyWord], packing: &Packing) -> Option<(Word, u32)> {
    let first = words.first()?.as_deferred()?;
    let start = first.offset.checked_sub(packing.scalars[0].1)?;
    let is_in_position = |(word, (_, offset)): (&LazyWord, &(Scalar, u32))| word.is_at(first.base, start + offset);
    words.iter().zip(&packing.scalars).all(is_in_position).then_some((first.base, start))
}

/// A shorter run of adjacent scalars is copied by loads and stores, which keep their alias tags.
const MIN_COPIED_SCALARS: usize = 8;
const MIN_COPIED_SCALARS_ON_QUICK_PATH: usize = 2;
const MIN_COPIED_CONSTANTS: usize = 4;

impl Emitter<'_> {
    /// The scalars at `base`, which must not change while they are in use.
    pub(super) fn defer_loads(&mut self, base: Word, packing: &Packing, memory: Memory) -> Vec<LazyWord> {
        let alias_tag = self.get_alias_tag(memory);
        let defer = |&(ty, offset): &(Scalar, u32)| LazyWord::Deferred(DeferredLoad { base, offset, ty, alias_tag });
        packing.scalars.iter().map(defer).collect()
    }

    /// Loads `word` at the insertion point, unless it is loaded.
    pub(super) fn materialize(&self, word: LazyWord) -> Word {
        let DeferredLoad { base, offset, ty, alias_tag } = match word {
            LazyWord::Loaded(word) => return word,
            LazyWord::Deferred(load) => load,
        };
        let address = self.build_offset(base, offset.into());
        let options = describe_access(self.get_alignment(ty), alias_tag);
        Word { value: self.emit_load(address.value, mlir_type(ty), options), ty }
    }

    pub(super) fn materialize_all(&self, words: &[LazyWord]) -> Vec<Word> {
        words.iter().map(|&word| self.materialize(word)).collect()
    }

    /// [`convert`](Self::convert), which for the low bytes of a number in memory needs no op.
    pub(super) fn convert_lazily(&mut self, word: LazyWord, to: Scalar) -> LazyWord {
        let is_number = |ty: Scalar| matches!(ty, Scalar::Int(_) | Scalar::Float(_)) && ty != BOOL;
        match word {
            _ if word.ty() == to => word,
            LazyWord::Deferred(load) if is_number(load.ty) && is_number(to) && to.bytes() <= load.ty.bytes() => {
                LazyWord::Deferred(DeferredLoad { ty: to, ..load })
            }
            _ => self.convert(self.materialize(word), to).into(),
        }
    }

    /// Stores `words` at `address`, except those that are undefined or already there. The others must not be based on it.
    pub(super) fn store_lazily(&mut self, address: Word, packing: &Packing, words: &[LazyWord], memory: Memory) {
        let is_needed = |&(offset, word): &(u32, LazyWord)| match word {
            // A narrow variant leaves most of a wide union's slots undefined.
            LazyWord::Loaded(word) => !self.is_undefined(word),
            LazyWord::Deferred(_) => !word.is_at(address, offset),
        };
        let offsets = packing.scalars.iter().map(|&(_, offset)| offset);
        let mut stores = Vec::from_iter(offsets.zip(words.iter().copied()).filter(is_needed));
        // The image of the constants would overwrite a scalar that is already there.
        if !words.iter().any(|word| word.is_based_on(address)) {
            self.copy_static_values(address, packing, &mut stores);
        }
        if stores.iter().any(|(_, word)| word.as_deferred().is_some()) {
            stores.sort_by_key(|&(offset, _)| offset);
        }
        let pointer_bytes = self.layouts.pointer_bytes();
        let get_size = |word: LazyWord| word.ty().bytes_with(pointer_bytes);
        let are_adjacent = |&(offset, word): &(u32, LazyWord), &(next_offset, next): &(u32, LazyWord)| {
            next_offset == offset + get_size(word)
                && word.as_deferred().is_some_and(|load| next.is_at(load.base, load.offset + get_size(word)))
        };
        let min_length = if self.is_quick { MIN_COPIED_SCALARS_ON_QUICK_PATH } else { MIN_COPIED_SCALARS };
        for run in stores.chunk_by(are_adjacent) {
            match run[0] {
                (offset, LazyWord::Deferred(source)) if run.len() >= min_length => {
                    let byte_count = run.iter().map(|&(_, word)| get_size(word)).sum::<u32>();
                    let target = self.build_offset(address, offset.into());
                    self.emit_copy(target, self.build_offset(source.base, source.offset.into()), byte_count);
                }
                _ => {
                    run.iter().for_each(|&(at, word)| self.store(address, at as usize, self.materialize(word), memory))
                }
            }
        }
    }

    /// If many of `stores` are of constants, removes those, and copies the whole value from static data that has them.
    fn copy_static_values(&mut self, address: Word, packing: &Packing, stores: &mut Vec<(u32, LazyWord)>) {
        let as_static = |&(offset, word): &(u32, LazyWord)| match word {
            LazyWord::Loaded(word) if self.is_static_value(word) => Some((offset, word)),
            _ => None,
        };
        let constants = Vec::from_iter(stores.iter().filter_map(as_static));
        if constants.len() >= MIN_COPIED_CONSTANTS {
            stores.retain(|store| as_static(store).is_none());
            let image = self.emit_static_image(&constants, packing.size);
            self.emit_copy(address, image, packing.size);
        }
    }

    fn emit_copy(&mut self, target: Word, source: Word, byte_count: u32) {
        let operands = [target, source, self.constant(byte_count.into(), I64)];
        self.finish(self.builder("llvm.intr.memcpy", &operands).integer("isVolatile", 0, 1), &[]);
    }

    /// The scalars of `value`, none of which this loads.
    pub(super) fn get_lazy_words(&self, value: Value) -> Vec<LazyWord> {
        self.get_lazy_range(value, ..)
    }

    pub(super) fn get_lazy_range(&self, value: Value, range: impl std::ops::RangeBounds<usize>) -> Vec<LazyWord> {
        let range = (range.start_bound().cloned(), range.end_bound().cloned());
        match self.body.lazy_words.get(&value) {
            Some(words) => words[range].to_vec(),
            None => to_lazy_words(&self.frame.words[value.index()][range]),
        }
    }

    pub(super) fn flatten_lazily(&self, values: &[Value]) -> Vec<LazyWord> {
        values.iter().flat_map(|&value| self.get_lazy_words(value)).collect()
    }

    pub(super) fn bind_lazily(&mut self, values: &[Value], words: &[LazyWord]) {
        for (&value, words) in values.iter().zip(self.split(&self.get_current_func().locals.types(values), words)) {
            if words.iter().all(|word| word.as_deferred().is_none()) {
                self.frame.words[value.index()] = self.materialize_all(words);
            } else {
                self.body.slots.add_user(value, words);
                self.body.lazy_words.insert(value, words.to_vec());
            }
        }
    }

    /// Binds the results of `op`, for a [`Lowering`](super::Lowering) to end with.
    pub(super) fn bind_results(&mut self, op: &Op, words: &[LazyWord]) -> Vec<Word> {
        self.bind_lazily(&op.results, words);
        Vec::new()
    }
}
