//! The allocators of the axis `allocator`.

use super::builder::{I64, POINTER};
use super::functions::Kind;
use super::{Emitter, Word};
use terrace_runtime::abi;

/// Emits the code that allocates and frees cells. Blocks of more than [`abi::POOL_MAX_SIZE`] bytes come from the runtime, and
/// so does everything under `--counts`. Buffers do too, unless the allocator [shares its heap](Self::shares_runtime_heap).
/// The default methods call the runtime.
pub trait Allocator: Sync {
    /// Returns the address of `size` bytes, aligned to 8. `size` is a positive multiple of 8.
    fn emit_allocate(&self, e: &mut Emitter, size: u32) -> Word {
        e.allocate_in_runtime(size)
    }

    /// Frees a cell that was allocated with the same `size`.
    fn emit_free(&self, e: &mut Emitter, cell: Word, size: u32) {
        e.free_in_runtime(cell, size)
    }

    /// Whether the runtime can free what `emit_allocate` returns. If so, small buffers are allocated by it too.
    fn shares_runtime_heap(&self) -> bool {
        false
    }

    /// Runs in the C `main`, before the runtime starts.
    fn emit_setup(&self, _: &mut Emitter) {}

    /// Whether the runtime serves small blocks from its pool, and not from `malloc`.
    fn enables_pool(&self) -> bool {
        true
    }

    /// Whether `--check-leaks` can see this allocator's cells. If not, that option takes them from the runtime.
    fn supports_leak_check(&self) -> bool {
        false
    }

    /// Whether the releases that `regions=on` skips at exit must run, because an external leak checker may be watching.
    fn requires_release_at_exit(&self) -> bool {
        false
    }

    /// Whether the allocator uses the runtime's arena, which `rc.region_end` must then not rewind.
    fn occupies_arena(&self) -> bool {
        false
    }
}

/// `allocator=malloc`.
pub struct MallocAllocator;

impl Allocator for MallocAllocator {
    fn enables_pool(&self) -> bool {
        false
    }

    fn requires_release_at_exit(&self) -> bool {
        true
    }
}

/// `allocator=mimalloc`.
pub struct MimallocAllocator;

impl Allocator for MimallocAllocator {
    /// Nothing else names mimalloc's functions, so no other executable is linked with it.
    fn emit_setup(&self, e: &mut Emitter) {
        e.declare("mi_malloc", &[I64], &[POINTER], "[]");
        e.declare("mi_realloc", &[POINTER, I64], &[POINTER], "[]");
        e.declare("mi_free", &[POINTER], &[], "[]");
        let functions = ["mi_malloc", "mi_realloc", "mi_free"].map(|name| e.address(name));
        e.runtime("terrace_use_allocator", &functions, &[]);
    }

    fn enables_pool(&self) -> bool {
        false
    }
}

/// `allocator=pool`: the fast paths of the runtime's pool, inline.
pub struct PoolAllocator;

impl Allocator for PoolAllocator {
    fn emit_allocate(&self, e: &mut Emitter, size: u32) -> Word {
        e.helper(&format!("pool.allocate.{size}"), Kind::Inline, &[], &[POINTER], |e, _| {
            let size = e.index(size as usize);
            vec![e.allocate_from_pool(size)]
        })[0]
    }

    fn emit_free(&self, e: &mut Emitter, cell: Word, size: u32) {
        e.procedure(&format!("pool.free.{size}"), Kind::Inline, &[cell], |e, params| {
            let size = e.index(size as usize);
            e.free_to_pool(params[0], size)
        })
    }

    fn shares_runtime_heap(&self) -> bool {
        true
    }

    fn supports_leak_check(&self) -> bool {
        true
    }
}

/// `allocator=bump`: every cell comes from the arena, which is never rewound.
pub struct BumpAllocator;

impl Allocator for BumpAllocator {
    fn emit_allocate(&self, e: &mut Emitter, size: u32) -> Word {
        e.helper(&format!("bump.allocate.{size}"), Kind::Inline, &[], &[POINTER], |e, _| vec![e.bump(size)])[0]
    }

    fn emit_free(&self, _: &mut Emitter, _: Word, _: u32) {}

    fn occupies_arena(&self) -> bool {
        true
    }
}

impl Emitter<'_> {
    fn bypasses_allocator(&self, size: u32) -> bool {
        size as usize > abi::POOL_MAX_SIZE
            || self.is_counting()
            || (self.frees_at_exit() && !self.allocator.supports_leak_check())
    }

    pub(super) fn allocate(&mut self, size: u32) -> Word {
        let allocator = self.allocator;
        if self.bypasses_allocator(size) { self.allocate_in_runtime(size) } else { allocator.emit_allocate(self, size) }
    }

    /// Allocates a block that the runtime will resize or free.
    pub(super) fn allocate_buffer(&mut self, size: u32) -> Word {
        if self.allocator.shares_runtime_heap() { self.allocate(size) } else { self.allocate_in_runtime(size) }
    }

    /// Whether generated code may take small buffers from the runtime's pool, and return them, without a call.
    pub(super) fn inlines_buffer_pool(&self) -> bool {
        self.allocator.shares_runtime_heap()
            && self.allocator.enables_pool()
            && !self.bypasses_allocator(abi::POOL_MAX_SIZE as u32)
            && !self.is_quick
    }

    pub(super) fn free(&mut self, cell: Word, size: u32) {
        let allocator = self.allocator;
        if self.bypasses_allocator(size) {
            self.free_in_runtime(cell, size)
        } else {
            allocator.emit_free(self, cell, size)
        }
    }

    pub(super) fn choose_allocator(&mut self) {
        let allocator = self.allocator;
        allocator.emit_setup(self);
    }

    /// Calls the runtime's allocator, which ends the program if it is out of memory.
    pub fn allocate_in_runtime(&mut self, size: u32) -> Word {
        let size = self.index(size as usize);
        self.runtime("terrace_allocate", &[size], &[POINTER])[0]
    }

    pub fn free_in_runtime(&mut self, cell: Word, size: u32) {
        let size = self.index(size as usize);
        self.runtime("terrace_free", &[cell, size], &[]);
    }
}
