//! The region: cells come from a bump pointer, and go all at once when it is moved back.
//!
//! Instrumented code does none of this, so that `--counts` sees each cell come and go. Nor does a library,
//! whose threads would share the pointer.

use super::builder::{I64, POINTER};
use super::functions::Kind;
use super::refcounts::release_operand;
use super::{Emitter, Lowering, Memory, Word};
use terrace_dialects::ops::rc;
use terrace_dialects::{Op, OpDef};
use terrace_runtime::abi;

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&rc::KEEP, |_, _| Vec::new()),
    (&rc::ABANDON, |e, op| {
        // A leak checker watches `malloc`, and could not tell this from a leak.
        let is_watched = e.frees_at_exit() || e.allocator.requires_release_at_exit();
        if is_watched { release_operand(e, op) } else { Vec::new() }
    }),
    (&rc::REGION_BEGIN, |e, _| {
        let region = e.region_state();
        let at = e.load(region, abi::REGION_AT, POINTER, Memory::Allocator);
        vec![e.convert(at, I64)]
    }),
    (&rc::REGION_ALLOC, |e, op| e.build(op, if e.uses_arena() { Emitter::bump } else { Emitter::allocate })),
    (&rc::REGION_END, |e, op| if e.uses_arena() { end(e, op) } else { release_operand(e, op) }),
];

fn end(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (mark, region) = (e.words(op.operands[1])[0], e.region_state());
    let end = e.load(region, abi::REGION_END, POINTER, Memory::Allocator);
    let end = e.convert(end, I64);
    let [end_page, mark_page] = [end, mark].map(|address| e.binary_with("shrui", address, abi::PAGE_SHIFT.into()));
    let (is_same_page, mark) = (e.compare("eq", end_page, mark_page), e.convert(mark, POINTER));
    let move_back = |e: &mut Emitter| {
        e.store(region, abi::REGION_AT, mark, Memory::Allocator);
        Vec::new()
    };
    e.if_else(is_same_page, move_back, |e| e.runtime("terrace_region_unwind", &[mark], &[]))
}

impl Emitter<'_> {
    fn uses_arena(&self) -> bool {
        !self.is_counting() && !self.ir.is_library() && !self.allocator.occupies_arena()
    }

    fn region_state(&mut self) -> Word {
        self.global("terrace_region", size_of::<abi::Region>(), None);
        self.address("terrace_region")
    }

    pub(super) fn bump(&mut self, size: u32) -> Word {
        let region = self.region_state();
        let at = self.load(region, abi::REGION_AT, POINTER, Memory::Allocator);
        let (next, end) =
            (self.emit_byte_offset(at, size.into()), self.load(region, abi::REGION_END, POINTER, Memory::Allocator));
        let has_room = self.compare("ule", next, end);
        let has_room = self.expect(has_room, true);
        let grow = |e: &mut Self| {
            e.helper("region.grow", Kind::Cold, &[], &[POINTER], |e, _| {
                e.runtime("terrace_region_grow", &[], &[POINTER])
            })
        };
        let cell = self.if_else(has_room, |_| vec![at], grow)[0];
        let next = self.emit_byte_offset(cell, size.into());
        self.store(region, abi::REGION_AT, next, Memory::Allocator);
        cell
    }
}
