//! Puts in the region a structure that one call builds from numbers, and later calls only read.
//!
//! The builder releases nothing, so its result holds exactly the cells that it allocated. The readers
//! borrow it and return only numbers, so none of those cells outlives it.

use super::heap_effects::HeapEffects;
use crate::Context;
use crate::edit::{count_uses, for_each_func, remove_unreachable_functions, set_callee};
use rustc_hash::FxHashMap;
use terrace_analysis::tail_call;
use terrace_dialects::ops::rc;
use terrace_dialects::{Block, Func, Module, Op, OpId, Role, Symbol, Type, Value};

/// The index of the last op that uses the structure that op `at` builds, if all its uses are calls in
/// the same block that only read it, perhaps followed by its release.
fn last_use(func: &Func, block: &Block, at: usize, heap_effects: &HeapEffects, uses: &[u32]) -> Option<usize> {
    let built = heap_effects.is_allocation_only(func, &block.ops[at]).then(|| block.ops[at].result())?;
    let mut left = uses[built.index()] as usize;
    // Stopping at the next builder keeps regions nested, and the search linear.
    let span = block
        .ops
        .iter()
        .enumerate()
        .skip(at + 1)
        .take_while(|(_, op)| op.regions.is_empty() && !heap_effects.is_allocation_only(func, op));
    for (index, op) in span.filter(|(_, op)| op.operands.contains(&built)) {
        left -= op.operands.iter().filter(|&&operand| operand == built).count();
        if !heap_effects.is_read_only(func, op) && !op.is(&rc::DEC) {
            return None;
        } else if left == 0 {
            return Some(index);
        }
    }
    None
}

/// The last reader of each such structure, with the structure.
pub fn readers(func: &Func, heap_effects: &HeapEffects) -> FxHashMap<OpId, Vec<Value>> {
    let (uses, mut readers) = (count_uses(func), FxHashMap::default());
    for block in func.body.blocks() {
        let tail = tail_call(block).map(|(at, _)| at);
        for at in 0..block.ops.len() {
            let last = last_use(func, block, at, heap_effects, &uses).filter(|&last| Some(last) != tail);
            readers.extend(last.map(|last| (block.ops[last].id(), vec![block.ops[at].result()])));
        }
    }
    readers
}

pub fn place(module: &mut Module, heap_effects: &HeapEffects, cx: &mut Context) {
    let mut builders = Vec::new();
    for_each_func(module, |func, module| {
        let uses = count_uses(func);
        let mut spans = Vec::new();
        for block in func.body.blocks() {
            for at in 0..block.ops.len() {
                let Some(last) = last_use(func, block, at, heap_effects, &uses) else { continue };
                let built = block.ops[at].result();
                let is_passed_borrowed = |reader: &Op| {
                    let params = reader
                        .callee()
                        .iter()
                        .flat_map(|callee| {
                            let callee = &module.funcs[callee];
                            callee.params().iter().map(|&param| callee.locals.is_borrowed(param))
                        })
                        .collect::<Vec<_>>();
                    reader.operands.iter().zip(params).all(|(&operand, is_borrowed)| operand != built || is_borrowed)
                };
                if block.ops[last].is(&rc::DEC) && block.ops[at + 1..last].iter().all(is_passed_borrowed) {
                    spans.push((block.ops[at].id(), block.ops[last].id()));
                }
            }
        }
        let (ends, mut marks): (FxHashMap<OpId, OpId>, FxHashMap<OpId, Value>) =
            (spans.into_iter().collect(), Default::default());
        let name = func.name;
        func.rewrite(|b, mut op| {
            if let Some(&end) = ends.get(&op.id()) {
                cx.taken("region", name, op.loc, "what this builds is only read, so it is freed as one arena");
                marks.insert(end, b.value(Op::new(&rc::REGION_BEGIN, []), Type::I64));
                builders.push((name, op.id()));
            } else if let Some(&mark) = marks.get(&op.id()) {
                op.def = &rc::REGION_END;
                op.operands.push(mark);
            }
            b.push(op);
        });
    });
    retarget(module, builders);
}

/// Points each of these calls at a copy of its callee that allocates in the region.
fn retarget(module: &mut Module, calls: Vec<(Symbol, OpId)>) {
    if calls.is_empty() {
        return;
    }
    let (mut callers, calls): (Vec<_>, rustc_hash::FxHashSet<_>) = calls.into_iter().unzip();
    callers.dedup();
    let mut work: Vec<_> = callers.into_iter().map(|name| (name, false)).collect();
    let mut copies = FxHashMap::default();
    while let Some((name, is_copy)) = work.pop() {
        // A function with a region of its own is no builder, so it is not copied while its body is out.
        let mut body = std::mem::take(&mut module.funcs[&name].body);
        body.walk_mut(&mut |op| {
            if is_copy && op.is(&rc::ALLOC) {
                op.def = &rc::REGION_ALLOC;
            } else if op.def.role == Role::Call && (is_copy || calls.contains(&op.id())) {
                let copy = *copies.entry(op.symbol()).or_insert_with_key(|callee| {
                    let name = module.fresh_name(&format!("{callee}_in_region"));
                    module.add(Func { name, ..module.funcs[callee].clone() });
                    work.push((name, true));
                    name
                });
                set_callee(op, copy);
            }
        });
        module.funcs[&name].body = body;
    }
    remove_unreachable_functions(module);
}
