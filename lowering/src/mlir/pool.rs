//! The fast paths of the runtime's pool. A size is a positive multiple of 8, up to [`abi::POOL_MAX_SIZE`].

use super::builder::{I64, POINTER};
use super::functions::Kind;
use super::{Emitter, Memory, Scalar, Word};
use terrace_runtime::abi;

impl Emitter<'_> {
    /// The address of the pool's state for one size.
    fn get_size_class(&mut self, size: Word) -> Word {
        self.global("terrace_classes", abi::CLASS_COUNT * abi::CLASS_SIZE, None);
        let classes = self.address("terrace_classes");
        self.element_at(classes, size, abi::CLASS_SIZE as u32 / 8)
    }

    pub(super) fn allocate_from_pool(&mut self, size: Word) -> Word {
        let class = self.get_size_class(size);
        let free = self.load(class, abi::CLASS_FREE, POINTER, Memory::Allocator);
        let has_free = self.compare_with("ne", free, 0);
        let pop = |e: &mut Self| {
            let next = e.load(free, 0, POINTER, Memory::CellHead);
            e.store(class, abi::CLASS_FREE, next, Memory::Allocator);
            vec![free]
        };
        self.if_else(has_free, pop, |e| e.allocate_from_page(class, size))[0]
    }

    fn allocate_from_page(&mut self, class: Word, size: Word) -> Vec<Word> {
        let block = self.load(class, abi::CLASS_AT, POINTER, Memory::Allocator);
        let end = self.load(class, abi::CLASS_END, POINTER, Memory::Allocator);
        let has_room = self.compare("ne", block, end);
        let has_room = self.expect(has_room, true);
        let advance = |e: &mut Self| {
            let next = e.element_at(block, size, 1);
            e.store(class, abi::CLASS_AT, next, Memory::Allocator);
            vec![block]
        };
        self.if_else(has_room, advance, |e| {
            e.helper("pool.refill", Kind::Cold, &[size], &[POINTER], |e, size| {
                e.runtime("terrace_pool_refill", size, &[POINTER])
            })
        })
    }

    pub(super) fn free_to_pool(&mut self, cell: Word, size: Word) {
        let (class, address) = (self.get_size_class(size), self.convert(cell, I64));
        let page = self.binary_with("shrui", address, abi::PAGE_SHIFT.into());
        let current = self.load(class, abi::CLASS_CURRENT, I64, Memory::Allocator);
        let is_current = self.compare("eq", page, current);
        let free_to_class = |e: &mut Self| {
            e.push_free(cell, class, abi::CLASS_FREE);
            Vec::new()
        };
        self.if_else(is_current, free_to_class, |e| {
            e.free_to_page(cell, page, size);
            Vec::new()
        });
    }

    fn free_to_page(&mut self, cell: Word, page: Word, size: Word) {
        let chunk = self.align_down(cell, abi::CHUNK_BYTES);
        let index = self.binary_with("andi", page, abi::PAGES_PER_CHUNK as u128 - 1);
        let record = self.element_at(chunk, index, abi::PAGE_RECORD_SIZE as u32);
        let first = self.push_free(cell, record, abi::PAGE_FREE);
        let used_count = self.load(record, abi::PAGE_OUT, Scalar::Int(32), Memory::Allocator);
        let used_count = self.binary_with("subi", used_count, 1);
        self.store(record, abi::PAGE_OUT, used_count, Memory::Allocator);
        let was_full = self.compare_with("eq", first, 0);
        let was_full = self.expect(was_full, false);
        self.emit_if(was_full, |e| {
            e.procedure("pool.offer", Kind::Cold, &[cell, size], |e, params| {
                drop(e.runtime("terrace_pool_offer", params, &[]))
            });
        });
    }

    /// Puts `cell` on the free list at `offset` in `owner`, and returns the block that was first.
    fn push_free(&mut self, cell: Word, owner: Word, offset: usize) -> Word {
        let first = self.load(owner, offset, POINTER, Memory::Allocator);
        self.store(cell, 0, first, Memory::CellHead);
        self.store(owner, offset, cell, Memory::Allocator);
        first
    }
}
