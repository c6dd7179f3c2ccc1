//! Where a kernel's thread is, as in MLIR's `gpu` dialect, but as an `i64`, and the semantics of `hl.launch`.

use super::list::item_type;
use super::mem::{decode_item, encode_item, get_item_size, is_memory_item};
use crate::interpret::{EvalContext, Iteration, Outcome, RuntimeValue, Thread};
use crate::{Effects, Op, OpDef, Shape, Traits, TypeKind, VerifyContext, VerifyResult};

pub const AXES: [&str; 3] = ["x", "y", "z"];

/// The first operands of `hl.launch` are its extents: the number of blocks on each axis, and then of threads in a block.
pub const EXTENT_COUNT: usize = 6;
/// The extents from the outermost loop to the innermost, so that neighbouring threads on `x` follow one another.
pub const LOOP_ORDER: [usize; EXTENT_COUNT] = [2, 5, 1, 4, 0, 3];

const fn position(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .syntax("$keyword")
        .keywords(&AXES)
        .results(&[Shape::INDEX])
        .effects(Effects::NONE)
        .traits(Traits::GPU_ONLY)
}

dialect! {
    THREAD_ID = position("grid.thread_id", "The thread's index in its block.").computes(|s| return_position(s, |it| it.index));
    BLOCK_ID = position("grid.block_id", "The block's index in the grid.").computes(|s| return_position(s, |it| it.block));
    BLOCK_DIM = position("grid.block_dim", "The number of threads in a block.").computes(|s| return_position(s, |it| it.block_size));
}

fn return_position(s: &mut EvalContext, of: fn(Thread) -> [u64; 3]) -> Outcome {
    let thread = s.heap.device.thread.ok_or_else(|| s.heap.invalid("only a kernel has threads"))?;
    s.give(u128::from(of(thread)[find_extent(s.op) % AXES.len()]))
}

/// Which extent of a launch an op of this dialect counts or returns.
pub fn find_extent(op: &Op) -> usize {
    let axis = AXES.iter().take_while(|axis| **axis != op.keyword()).count();
    if op.is(&BLOCK_ID) { axis } else { AXES.len() + axis }
}

pub(super) fn check_launch(c: &VerifyContext) -> VerifyResult {
    let (lists, pointers) = (c.func.locals.types(&c.op.operands[EXTENT_COUNT..]), &c.op.regions[0].params);
    c.types("the results", &c.op.results, &lists)?;
    c.require(pointers.len() == lists.len(), || {
        format!("expected {} pointer(s), found {}", lists.len(), pointers.len())
    })?;
    let pointers = c.func.locals.types(pointers);
    for (&list, &pointer) in lists.iter().zip(&pointers) {
        let item = list.item().filter(|&item| is_memory_item(item) && !matches!(item.kind(), TypeKind::Pointer(..)));
        let item = item.ok_or_else(|| format!("expected a list of numbers or vectors, found {list}"))?;
        let is_pointer = matches!(*pointer.kind(), TypeKind::Pointer(pointee, _) if pointee == item);
        c.require(is_pointer, || format!("expected a pointer to {item}, found {pointer}"))?;
    }
    c.region(&pointers, &[])
}

pub(super) fn run_launch(s: &mut EvalContext) -> Outcome<Iteration> {
    let extents = (0..EXTENT_COUNT).map(|index| Ok(s.bits(index)? as u64)).collect::<Outcome<Vec<_>>>()?;
    let item_types = Vec::from_iter((EXTENT_COUNT..s.op.operands.len()).map(|index| item_type(s.operand_type(index))));
    let (first_buffer, outer_thread) = (s.heap.device.buffers.len(), s.heap.device.thread);
    let mut lists = Vec::new();
    for (index, &item) in (EXTENT_COUNT..).zip(&item_types) {
        let list = s.take_view(index)?;
        s.heap.spend(list.len())?;
        let items = (0..list.len()).map(|index| encode_item(s.heap, &s.heap.item(&list, index)?, item));
        let bytes = items.collect::<Outcome<Vec<_>>>()?.concat();
        s.heap.device.buffers.push(bytes);
        lists.push(list);
    }
    let mut next_indices = (!extents.contains(&0)).then_some([0; EXTENT_COUNT]);
    Ok(Box::new(move |heap, passed| {
        let Some(indices) = next_indices else {
            heap.device.thread = outer_thread;
            let buffers = heap.device.buffers.split_off(first_buffer);
            for ((list, bytes), &item) in lists.drain(..).zip(buffers).zip(&item_types) {
                let mut items = bytes.chunks(get_item_size(item)).map(|bytes| decode_item(bytes, item)).enumerate();
                passed.push(items.try_fold(list, |list, (index, item)| heap.store(list, index, item))?.into());
            }
            return Ok(false);
        };
        let [block, index, block_size] =
            [&indices[..3], &indices[3..], &extents[3..]].map(|axes| [axes[0], axes[1], axes[2]]);
        heap.device.thread = Some(Thread { index, block, block_size });
        passed.extend((first_buffer..first_buffer + item_types.len()).map(RuntimeValue::index));
        let mut following = indices;
        let has_next = LOOP_ORDER.iter().rev().any(|&extent| {
            following[extent] = (following[extent] + 1) % extents[extent];
            following[extent] != 0
        });
        next_indices = has_next.then_some(following);
        Ok(true)
    }))
}
