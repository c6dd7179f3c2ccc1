//! `allocator=freelist`: one free list for each size, in front of the runtime's allocator.

use terrace::lowering::mlir::{Emitter, Memory, Scalar, Word};
use terrace::lowering::policy::Allocator;
use terrace::lowering::{Choice, Toolkit};

struct FreeList;

impl Allocator for FreeList {
    fn emit_allocate(&self, e: &mut Emitter, size: u32) -> Word {
        let list = e.define_variable(&format!("free_list.{size}"), 8);
        let first = e.load(list, 0, Scalar::Pointer, Memory::Allocator);
        let has_free_cell = e.compare_with("ne", first, 0);
        let pop = |e: &mut Emitter| {
            let next = e.load(first, 0, Scalar::Pointer, Memory::CellHead);
            e.store(list, 0, next, Memory::Allocator);
            vec![first]
        };
        e.if_else(has_free_cell, pop, |e| vec![e.allocate_in_runtime(size)])[0]
    }

    fn emit_free(&self, e: &mut Emitter, cell: Word, size: u32) {
        let list = e.define_variable(&format!("free_list.{size}"), 8);
        let first = e.load(list, 0, Scalar::Pointer, Memory::Allocator);
        e.store(cell, 0, first, Memory::CellHead);
        e.store(list, 0, cell, Memory::Allocator);
    }
}

pub fn register(toolkit: &mut Toolkit) {
    let choice = Choice { name: "freelist", summary: "as pool, but a freed cell goes on one list for its size" };
    toolkit.add_allocator(choice, &FreeList);
}
