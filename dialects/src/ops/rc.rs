//! Reference-counted cells and buffers.
//!
//! A function holds some number of references to each value, and every path must end each of them
//! exactly once. An owned parameter or result comes with one. A loaded value comes with none, and
//! stays alive for as long as the value that it was loaded from.
//!
//! The ops that only make memory explicit may appear before reference counting is inserted. There they have
//! value semantics: `rc.unique` and `rc.reserve` return an equal list, and `rc.store` an updated one.

use super::{list, proved, shared};
use crate::interpret::{Destructuring, EvalContext, Outcome, RuntimeValue, Storage};
use crate::{Effects, OpDef, Role, Shape, Stage, Traits, Type, TypeKind, VerifyContext, VerifyResult};
use terrace_runtime::{Event, Trap};

/// The traits of an op that returns the next version of a list, which is then unique.
pub(super) const LIST_UPDATE: Traits = Traits::UPDATES_LIST.union(Traits::FRESH_RESULT).union(Traits::EXACT_OWNERSHIP);

const fn memory(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary).stages(Stage::Flow, Stage::Rc).traits(Traits::EXACT_OWNERSHIP)
}

const fn declare_refcount_op(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary).stages(Stage::Rc, Stage::Rc).traits(Traits::EXACT_OWNERSHIP)
}

const fn releasing(name: &'static str, summary: &'static str) -> OpDef {
    declare_refcount_op(name, summary)
        .syntax("%value")
        .operands(operands![consume Any])
        .effects(Effects::RELEASES)
        .check(check_shareable)
        .computes(|s| {
            let value = s.take(0);
            s.heap.count(Event::Decrement);
            s.heap.release(value)
        })
}

const fn keeping_storage(name: &'static str, summary: &'static str) -> OpDef {
    declare_refcount_op(name, summary)
        .syntax("%cell as $variant{kept} : type")
        .operands(operands![consume Any, retain Any])
        .results(&[Shape::Any])
        .role(Role::Destructure)
        .effects(Effects::REFCOUNTS.union(Effects::ALLOCATES))
        .check(|c| {
            c.types("the result", &c.op.results, &[cell(c, c.operand(0))?.1])?;
            check_kept_fields(c)
        })
}

const fn declare_allocation(name: &'static str, summary: &'static str) -> OpDef {
    memory(name, summary)
        .syntax("$variant(%payload...) : type")
        .operands(operands![consume Any])
        .results(&[Shape::Any])
        .role(Role::Construct)
        .pure()
        .traits(Traits::FRESH_RESULT)
        .check(|c| c.types("the payload", &c.op.operands, cell(c, c.result())?.0))
        .computes(|s| allocate(s, false))
}

/// An op that transfers an item's reference from or to a list.
const fn moving_item(name: &'static str, summary: &'static str) -> OpDef {
    memory(name, summary).effects(Effects::WRITES.union(Effects::REFCOUNTS)).partial()
}

fn allocate(s: &mut EvalContext, is_in_region: bool) -> Outcome {
    let (ty, variant, payload) = (s.result_type(), s.op.variant(), s.take_rest(0));
    if payload.first().and_then(RuntimeValue::bits).is_some_and(|bits| s.module.is_held_in_reference(ty, variant, bits))
    {
        return s.give(RuntimeValue::inline(variant, payload));
    }
    let storage = Storage { is_unshared: s.module.unshared.contains(&ty), is_in_region, is_on_device: false };
    let cell = s.heap.new_cell(cell_size(s, ty), storage, variant, payload);
    s.give(cell)
}

dialect! {
    INC = declare_refcount_op("rc.inc", "Retains a value: each cell or buffer that it holds directly.")
        .effects(Effects::RETAINS)
        .syntax("%value")
        .operands(operands![retain Any])
        .check(check_shareable)
        .computes(|s| {
            s.heap.count(Event::Increment);
            s.heap.retain(s.operand(0))
        });

    DEC = releasing("rc.dec", "Ends one reference to a value, and frees whatever had no other.");

    TRIM = declare_refcount_op("rc.trim", "If a list is unique, releases the items that its buffer owns outside it.")
        .effects(Effects::RELEASES)
        .syntax("%list")
        .operands(operands![read ListOfT])
        .computes(|s| {
            let list = s.view(0)?.clone();
            s.heap.trim(&list)
        });

    ALLOC = declare_allocation("rc.alloc", "Allocates a cell with a reference count of one, and stores the payload in it.");

    REGION_BEGIN = declare_refcount_op("rc.region_begin", "Marks how full the region is, for `rc.region_end`.")
        .effects(Effects::READS)
        .results(&[Shape::INDEX])
        .computes(|s| s.give(RuntimeValue::index(s.heap.region_mark())));

    REGION_ALLOC = declare_allocation(
        "rc.region_alloc",
        "`rc.alloc` in the region. Only `rc.region_end` may end the last reference to such a cell.",
    )
        .computes(|s| allocate(s, true));

    REGION_END = releasing(
        "rc.region_end",
        "`rc.dec` of a value that holds exactly the region's cells since the mark, which are freed all at once.",
    )
        .effects(Effects::RELEASES.union(Effects::WRITES))
        .syntax("%value, %mark")
        .operands(operands![consume Any, read INDEX])
        .computes(|s| {
            let (mark, value) = (s.index(1)?, s.take(0));
            s.heap.count(Event::Decrement);
            s.heap.end_region(value, mark)
        });

    KEEP = memory("rc.keep", "Does nothing with a value, which must still be alive. An earlier call can then only borrow it.")
        .effects(Effects::READS)
        .syntax("%value")
        .operands(operands![read Any])
        .computes(|_| Ok(()));

    ABANDON = releasing("rc.abandon", "`rc.dec` so near the program's end that native code need not do it.");

    LOAD = memory("rc.load", "Loads the payload of a cell that is known to be this variant.")
        .syntax("%cell as $variant : type")
        .operands(operands![read Any])
        .any_results()
        .role(Role::Project)
        .effects(Effects::NONE)
        .partial()
        .check(|c| c.types("results", &c.op.results, cell(c, c.operand(0))?.0))
        .computes(shared::project);

    TAKE = declare_refcount_op(
        "rc.take",
        "`rc.inc` of each listed field, which was loaded from that index in the value, then `rc.dec` of the value. \
         Where the value is unique or not a cell, the fields move out and no reference count changes.",
    )
        .effects(Effects::REFCOUNTS)
        .syntax("%value as $variant{kept}")
        .operands(operands![consume Any, retain Any])
        .role(Role::Destructure)
        .check(check_kept_fields)
        .computes(|s| {
            let operands = s.take_rest(0);
            s.heap.take_apart(Destructuring::new(&operands, s.variant(), s.op.fields()))
        });

    SALVAGE = keeping_storage(
        "rc.salvage",
        "`rc.take` of a cell, but keeping its storage as a token. The token of a shared cell is empty, so reusing it \
         allocates, and can leave no field unchanged.",
    )
        .computes(|s| {
            let (bytes, operands) = (cell_size(s, s.operand_type(0)), s.take_rest(0));
            let token = s.heap.salvage(Destructuring::new(&operands, s.variant(), s.op.fields()), bytes)?;
            s.give(token)
        });

    OPEN = keeping_storage(
        "rc.open",
        "`rc.salvage`, but a shared cell is first copied. So the token always has storage of its own, which still \
         holds the old payload's bits.",
    )
        .computes(|s| {
            let (bytes, operands) = (cell_size(s, s.operand_type(0)), s.take_rest(0));
            let token = s.heap.open(Destructuring::new(&operands, s.variant(), s.op.fields()), bytes)?;
            s.give(token)
        });

    REUSE = declare_refcount_op("rc.reuse", "`rc.alloc` in a token's storage. The unchanged fields are already there.")
        .traits(Traits::FRESH_RESULT)
        .effects(Effects::WRITES.union(Effects::ALLOCATES))
        .syntax("%token as $variant(%payload...) {unchanged} : type")
        .operands(operands![consume Any, consume Any])
        .results(&[Shape::Any])
        .check(|c| {
            let (payload, token) = cell(c, c.result())?;
            c.types("the token", &c.op.operands[..1], &[token])?;
            c.types("the payload", &c.op.operands[1..], payload)?;
            check_field_indices(c, payload.len())
        })
        .computes(|s| {
            let (bytes, operands) = (cell_size(s, s.result_type()), s.take_rest(0));
            let is_unshared = s.module.unshared.contains(&s.result_type());
            let cell = s.heap.reuse(&operands[0], bytes, is_unshared, s.op.variant(), s.op.fields(), &operands[1..])?;
            s.give(cell)
        });

    FREE = declare_refcount_op("rc.free", "Frees a token's storage.")
        .effects(Effects::RELEASES.union(Effects::WRITES))
        .syntax("%token")
        .operands(operands![consume Any])
        .check(|c| c.require(matches!(c.operand(0).kind(), TypeKind::Token(_)), || "expected a token".into()))
        .computes(|s| {
            let (token, &TypeKind::Token(bytes)) = (s.take(0), s.operand_type(0).kind()) else { unreachable!() };
            s.heap.free_token(&token, bytes)
        });

    UNIQUE = memory("rc.unique", "The list in a buffer that nothing else refers to: its own, or else a copy.")
        .traits(Traits::COPIES_IF_SHARED)
        .traits(LIST_UPDATE)
        .syntax("%list : type")
        .operands(operands![consume ListOfT])
        .results(&[Shape::ListOfT])
        .pure()
        .computes(|s| s.update(|heap, list| heap.unshare(list)));

    RESERVE = memory("rc.reserve", "`rc.unique`, with room to push this many items.")
        .traits(Traits::COPIES_IF_SHARED)
        .traits(LIST_UPDATE)
        .syntax("%list, %extra : type")
        .operands(operands![consume ListOfT, read INDEX])
        .results(&[Shape::ListOfT])
        .pure()
        .computes(list::reserve);

    STORE = memory("rc.store", "Overwrites an item of a unique list, releasing the old one. Crashes if out of bounds.")
        .traits(Traits::STORES_ITEM)
        .trap(Trap::OutOfBounds)
        .unchecked_form(&proved::STORE)
        .traits(LIST_UPDATE)
        .syntax("%list[%index], %item : type")
        .operands(operands![consume ListOfT, read INDEX, consume T])
        .results(&[Shape::ListOfT])
        .may_crash()
        .computes(list::store);

    SWAP = memory("rc.swap", "Exchanges two items of a unique list. Crashes if either is out of bounds.")
        .trap(Trap::OutOfBounds)
        .unchecked_form(&proved::SWAP)
        .traits(LIST_UPDATE)
        .syntax("%list[%first, %second] : type")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .results(&[Shape::ListOfT])
        .may_crash()
        .computes(list::swap);

    PUSH = memory("rc.push", "Adds an item to a unique list that has room reserved for it.")
        .traits(LIST_UPDATE)
        .syntax("%list, %item : type")
        .operands(operands![consume ListOfT, consume T])
        .results(&[Shape::ListOfT])
        .pure()
        .partial()
        .computes(list::push);

    TEST_UNIQUE = memory(
        "rc.test_unique",
        "Whether nothing else refers to the list's buffer, and the list. Before `rc` either answer may be returned.",
    )
        .syntax("%list : type")
        .operands(operands![consume ListOfT])
        .results(&[Shape::BOOL, Shape::ListOfT])
        .effects(Effects::READS)
        .computes(|s| {
            let list = s.take_view(0)?;
            s.give(RuntimeValue::bool(s.heap.is_unique(&list)))?;
            s.give(list)
        });

    POP_FRONT = moving_item(
        "rc.pop_front",
        "The first item of a list that is not empty, and the rest. The item moves out if the list is unique, and is \
         retained otherwise.",
    )
        .syntax("%list : type")
        .operands(operands![consume ListOfT])
        .results(&[Shape::T, Shape::ListOfT])
        .computes(|s| {
            let list = s.take_view(0)?;
            let rest_length = s.heap.len(&list)?.checked_sub(1).ok_or_else(|| s.undefined())?;
            let (item, list) = if s.heap.is_unique(&list) {
                s.heap.exchange(list, 0, RuntimeValue::Bare(0))?
            } else {
                let item = s.heap.item(&list, 0)?;
                s.heap.retain(&item).map(|()| (item, list))?
            };
            let rest = s.heap.slice(list, 1, rest_length)?;
            s.give(item).and_then(|()| s.give(rest))
        });

    MOVE_OUT = moving_item(
        "rc.move_out",
        "Moves an item out of a unique list, at an index that is in bounds. The list may then only go to `rc.move_in`.",
    )
        .syntax("%list[%index] : type")
        .operands(operands![consume ListOfT, read INDEX])
        .results(&[Shape::T, Shape::ListOfT])
        .computes(|s| {
            let (index, list) = (s.index(1)?, s.take_view(0)?);
            let (item, list) = s.heap.exchange(list, index, RuntimeValue::Hole)?;
            s.give(item).and_then(|()| s.give(list))
        });

    MOVE_IN = moving_item("rc.move_in", "Stores an item where `rc.move_out` removed one.")
        .traits(Traits::STORES_ITEM)
        .syntax("%list[%index], %item : type")
        .operands(operands![consume ListOfT, read INDEX, consume T])
        .results(&[Shape::ListOfT])
        .computes(|s| {
            let (index, item, list) = (s.index(1)?, s.take(2), s.take_view(0)?);
            match s.heap.exchange(list, index, item)? {
                (RuntimeValue::Hole, list) => s.give(list),
                _ => Err(s.undefined()),
            }
        });

    HOLE = declare_refcount_op("rc.hole", "An owned placeholder for a field that `rc.extend` will make a context's hole.")
        .effects(Effects::WRITES)
        .traits(Traits::REPACKS)
        .syntax(": type")
        .results(&[Shape::Any])
        .check(|c| c.require(c.module.cells.contains_key(&c.result()), || "a hole must have a cell type".into()))
        .computes(|s| s.give(RuntimeValue::Hole));

    CONTEXT = declare_refcount_op("rc.context", "A context that is only its hole.")
        .effects(Effects::WRITES)
        .traits(Traits::REPACKS)
        .syntax(": type")
        .results(&[Shape::Any])
        .check(|c| hole_type(c, c.result()).map(drop))
        .computes(|s| s.give(RuntimeValue::Bare(0)));

    EXTEND = declare_refcount_op("rc.extend", "Fills a context's hole with a new cell, whose `rc.hole` field becomes the hole.")
        .effects(Effects::WRITES)
        .traits(Traits::REPACKS)
        .syntax("%context, %cell as $variant[$index] : type")
        .operands(operands![consume T, consume Any])
        .results(&[Shape::T])
        .check(|c| {
            let ty = hole_type(c, c.operand(0))?;
            c.types("the cell", &c.op.operands[1..], &[ty])?;
            let field = cell(c, ty)?.0.get(c.op.field() as usize);
            c.require(field == Some(&ty), || format!("the hole must be a field of type {ty}"))
        })
        .computes(|s| s.give(s.heap.extend(s.operand(0), s.operand(1).clone(), s.op.variant(), s.op.field())?));

    CLOSE = declare_refcount_op("rc.close", "Fills a context's hole, and returns the finished value.")
        .effects(Effects::WRITES)
        .traits(Traits::REPACKS)
        .syntax("%context, %value : type")
        .operands(operands![consume Any, consume T])
        .results(&[Shape::T])
        .check(|c| c.types("the value", &c.op.operands[1..], &[hole_type(c, c.operand(0))?]))
        .computes(|s| s.give(s.heap.fill(s.operand(0), s.operand(1).clone())?));
}

fn cell_size(s: &EvalContext, ty: Type) -> u32 {
    s.module.cell_size(ty, s.op.variant()).expect("the verifier has seen a cell")
}

fn check_shareable(c: &VerifyContext) -> VerifyResult {
    let is_linear = matches!(c.operand(0).kind(), TypeKind::Token(_) | TypeKind::Context(_));
    c.require(!is_linear, || format!("{} has no reference count", c.operand(0)))
}

/// The payload of the op's variant of `ty`, which must be a cell, and the type of its token.
fn cell(c: &VerifyContext, ty: Type) -> Result<(&'static [Type], Type), String> {
    let payload = c.payload(ty)?;
    let size = c.module.cell_size(ty, c.op.variant()).ok_or_else(|| format!("this variant of {ty} is not a cell"))?;
    let uses_token = c.op.def.role == Role::Destructure || c.op.is(&REUSE);
    c.require(!(uses_token && c.module.is_small(ty, c.op.variant())), || {
        "this variant is small, so may have no cell".into()
    })?;
    Ok((payload, Type::new(TypeKind::Token(size))))
}

fn check_kept_fields(c: &VerifyContext) -> VerifyResult {
    let ty = c.operand(0);
    let field_types = if c.module.fields(ty).is_some() { c.module.field_types(ty, 0) } else { c.payload(ty)?.to_vec() };
    check_field_indices(c, field_types.len())?;
    let types: Vec<_> = c.op.fields().iter().map(|&field| field_types[field as usize]).collect();
    c.types("fields", &c.op.operands[1..], &types)
}

fn check_field_indices(c: &VerifyContext, count: usize) -> VerifyResult {
    let fields = c.op.fields();
    let valid = fields.is_sorted_by(|a, b| a < b) && fields.last().is_none_or(|&last| (last as usize) < count);
    c.require(valid, || format!("its fields must be distinct, in order and below {count}"))
}

fn hole_type(c: &VerifyContext, context: Type) -> Result<Type, String> {
    match context.kind() {
        TypeKind::Context(ty) if c.module.cells.contains_key(ty) => Ok(*ty),
        _ => Err(format!("expected a context of a cell type, found {context}")),
    }
}
