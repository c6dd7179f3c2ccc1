//! Allocating and freeing the buffers of lists and strings. Small ones come from the pool without a call.

use super::builder::{I64, POINTER};
use super::functions::Kind;
use super::{Emitter, Memory, Word};
use terrace_dialects::Type;
use terrace_runtime::abi;

/// A value of MLIR's `AtomicOrdering`.
const SEQUENTIALLY_CONSISTENT: i64 = 7;

impl Emitter<'_> {
    /// Returns the header of an empty, unique buffer for exactly `capacity` items of `stride` bytes.
    pub(super) fn create_buffer(&mut self, capacity: Word, stride: u32) -> Word {
        let create_in_runtime = |e: &mut Self, capacity| {
            let stride = e.index(stride as usize);
            e.helper("list.allocate", Kind::Internal, &[capacity, stride], &[POINTER], |e, params| {
                let slot = e.slot(abi::LIST_SIZE);
                e.runtime("terrace_list_allocate", &[&[slot], params].concat(), &[]);
                vec![e.load(slot, e.layouts.pointer_bytes() as usize, POINTER, Memory::Unknown)]
            })
        };
        if !self.inlines_buffer_pool() {
            return create_in_runtime(self, capacity)[0];
        }
        self.helper(&format!("buffer.allocate.{stride}"), Kind::Internal, &[capacity], &[POINTER], |e, params| {
            let max_capacity = (abi::POOL_MAX_SIZE - abi::HEADER_SIZE) / stride as usize;
            let is_small = e.compare_with("ule", params[0], max_capacity as u128);
            let create_in_pool = |e: &mut Self| {
                let item_bytes = e.binary_with("muli", params[0], stride.into());
                let used_bytes = e.binary_with("addi", item_bytes, abi::HEADER_SIZE as u128);
                let size = e.round_to_words(used_bytes);
                let header = e.allocate_from_pool(size);
                e.initialize_header(header, item_bytes);
                vec![header]
            };
            e.if_else(is_small, create_in_pool, |e| create_in_runtime(e, params[0]))
        })[0]
    }

    /// Makes a new block an empty, unique buffer with room for `item_bytes`.
    pub(super) fn initialize_header(&mut self, header: Word, item_bytes: Word) {
        let (data, refcount) = (self.emit_byte_offset(header, abi::HEADER_SIZE as i64), self.index(1));
        let limit = self.element_at(data, item_bytes, 1);
        self.separate_block_uses();
        let fields = [
            (abi::HEADER_COUNT, refcount),
            (abi::HEADER_LIMIT, limit),
            (abi::HEADER_FIRST, data),
            (abi::HEADER_LAST, data),
        ];
        for (offset, word) in fields {
            self.store(header, offset, word, Memory::BufferHeader);
        }
    }

    /// Releases the items of a buffer whose last reference has gone, and frees it.
    pub(super) fn destroy_buffer(&mut self, item: Type, header: Word, depth: Word) {
        let [stride, _, release] = self.elements(item);
        if !self.inlines_buffer_pool() {
            return drop(self.runtime("terrace_buffer_free", &[header, stride, release, depth], &[]));
        }
        if self.layouts.is_refcounted(item) {
            let first = self.load(header, abi::HEADER_FIRST, POINTER, Memory::BufferHeader);
            let item_bytes = self.measure_to_bound(header, first, abi::HEADER_LAST);
            let (item_count, name) = (self.binary("divui", item_bytes, stride), self.type_name(item));
            self.call(&format!("release.each.{name}"), Kind::Internal, &[first, item_count, depth], &[]);
        }
        self.procedure("buffer.free", Kind::OutOfLine, &[header], |e, params| {
            let used_bytes = e.measure_to_bound(params[0], params[0], abi::HEADER_LIMIT);
            let size = e.round_to_words(used_bytes);
            let is_small = e.compare_with("ule", size, abi::POOL_MAX_SIZE as u128);
            let free_to_pool = |e: &mut Self| {
                e.separate_block_uses();
                e.free_to_pool(params[0], size);
                Vec::new()
            };
            e.if_else(is_small, free_to_pool, |e| e.runtime("terrace_free", &[params[0], size], &[]));
        });
    }

    /// The bytes from `start` to the address that is at `bound_offset` in the header.
    pub(super) fn measure_to_bound(&mut self, header: Word, start: Word, bound_offset: usize) -> Word {
        let bound = self.load(header, bound_offset, POINTER, Memory::BufferHeader);
        let [start, bound] = [start, bound].map(|pointer| self.convert(pointer, I64));
        self.binary("subi", bound, start)
    }

    fn round_to_words(&mut self, bytes: Word) -> Word {
        let padded = self.binary_with("addi", bytes, 7);
        self.binary_with("andi", padded, (!7u64).into())
    }

    /// A block can be a cell and then a buffer, or the reverse. Their accesses have other alias classes, and must not mix.
    fn separate_block_uses(&mut self) {
        let fence = self.builder("llvm.fence", &[]).integer("ordering", SEQUENTIALLY_CONSISTENT, 64);
        let fence = fence.attribute("syncscope", self.parsed(r#""singlethread""#));
        self.finish(fence, &[]);
    }
}
