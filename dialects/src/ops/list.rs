//! Flat arrays with value semantics. An op that consumes a list updates it in place when nothing
//! else refers to its buffer. Indices and lengths are unsigned.

use super::{arith, proved};
use crate::interpret::{EvalContext, Outcome, RuntimeValue};
use crate::{Builder, Effects, Op, OpDef, Role, Shape, Stage, Traits, Type, Value, VerifyContext, VerifyResult};
use terrace_runtime::Trap;

const fn making(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary).results(&[Shape::ListOfT]).pure()
}

/// An op that `rc` spells as a test for uniqueness and then a write.
const fn updating(name: &'static str, summary: &'static str) -> OpDef {
    making(name, summary).stages(Stage::Hl, Stage::Flow).traits(Traits::COPIES_IF_SHARED)
}

dialect! {
    OF = making("list.of", "A list of the operands. Without any, it allocates nothing.")
        .refine_effects(|_, _, op| if op.operands.is_empty() { Effects::NONE } else { Effects::ALLOCATES })
        .traits(Traits::FRESH_RESULT)
        .syntax("(%items...) : type")
        .operands(operands![consume T])
        .computes(|s| {
            let items = s.take_rest(0).into_vec();
            s.heap.new_list(item_type(s.result_type()), items).and_then(|list| s.give(list))
        });

    WITH_CAPACITY = making("list.with_capacity", "An empty list with room for this many items.")
        .traits(Traits::FRESH_RESULT)
        .syntax("%capacity : type")
        .operands(operands![read INDEX])
        .computes(|s| s.heap.list_with_capacity(item_type(s.result_type()), s.index(0)?).and_then(|list| s.give(list)));

    INDICES = OpDef::new("list.indices", "The numbers from 0 to below the count. A map or fold over it only counts.")
        .syntax("%count : type")
        .operands(operands![read INDEX])
        .results(&[Shape::Any])
        .stages(Stage::Hl, Stage::Flow)
        .pure()
        .check(|c| c.types("the result", &c.op.results, &[Type::list(Type::I64)]))
        .computes(|s| {
            let count = s.index(0)?;
            let empty = s.heap.list_with_capacity(Type::I64, count)?;
            s.heap.spend(count)?;
            (0..count).try_fold(empty, |list, index| s.heap.push(list, RuntimeValue::index(index))).and_then(|list| s.give(list))
        });

    LEN = OpDef::new("list.len", "The number of items.")
        .syntax("%list")
        .operands(operands![read ListOfT])
        .results(&[Shape::INDEX])
        .effects(Effects::NONE)
        .computes(length);

    CAPACITY = OpDef::new(
        "list.capacity",
        "The number of items that fit in the list's buffer, or the length of a slice that starts inside it. \
         Passes need not preserve it.",
    )
        .syntax("%list")
        .operands(operands![read ListOfT])
        .results(&[Shape::INDEX])
        .pure()
        .computes(|s| s.give(RuntimeValue::index(s.heap.capacity(s.view(0)?)?)));

    GET = OpDef::new("list.get", "One item. Crashes if the index is out of bounds.")
        .syntax("%list[%index] : type")
        .operands(operands![read ListOfT, read INDEX])
        .results(&[Shape::T])
        .role(Role::Element)
        .effects(Effects::MAY_TRAP)
        .trap(Trap::OutOfBounds)
        .traps_if(|b, op| build_index_test(b, op, &LEN))
        .unchecked_form(&proved::GET)
        .computes(element);

    SET = updating("list.set", "Replaces one item. Crashes if the index is out of bounds.")
        .traits(Traits::STORES_ITEM)
        .syntax("%list[%index], %item : type")
        .operands(operands![consume ListOfT, read INDEX, consume T])
        .may_crash()
        .trap(Trap::OutOfBounds)
        .computes(store);

    SWAP = updating("list.swap", "Exchanges two items. Crashes if either index is out of bounds.")
        .syntax("%list[%first, %second] : type")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .may_crash()
        .trap(Trap::OutOfBounds)
        .computes(swap);

    APPEND = updating("list.append", "Adds an item at the end, in amortised constant time.")
        .syntax("%list, %item : type")
        .operands(operands![consume ListOfT, consume T])
        .computes(push);

    PREPEND = making("list.prepend", "Adds an item at the start, in amortised constant time if the list is unique.")
        .traits(Traits::COPIES_IF_SHARED)
        .syntax("%list, %item : type")
        .operands(operands![consume ListOfT, consume T])
        .computes(|s| {
            let item = s.take(1);
            s.update(|heap, list| heap.prepend(list, item))
        });

    SHIFT = making(
        "list.shift",
        "Moves one item to another index, and those between by one. Crashes if either index is out of bounds.",
    )
        .traits(Traits::COPIES_IF_SHARED)
        .syntax("%list[%from, %to] : type")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .may_crash()
        .trap(Trap::OutOfBounds)
        .computes(|s| {
            let (from, to) = (s.index(1)?, s.index(2)?);
            s.update(|heap, list| heap.shift(list, from, to))
        });

    EQ = OpDef::new("list.eq", "Whether two lists of integers are equal.")
        .syntax("%left, %right")
        .operands(operands![read ListOfT, read ListOfT])
        .results(&[Shape::BOOL])
        .traits(Traits::RUNTIME_CALL)
        .effects(Effects::NONE)
        .check(check_integer_items)
        .computes(|s| s.give(RuntimeValue::bool(encode_items(s, 0)? == encode_items(s, 1)?)));

    HASH = OpDef::new("list.hash", "A hash of a list of integers, the same in every run.")
        .syntax("%list")
        .operands(operands![read ListOfT])
        .results(&[Shape::INDEX])
        .traits(Traits::RUNTIME_CALL)
        .effects(Effects::NONE)
        .check(check_integer_items)
        .computes(|s| s.give(u128::from(terrace_runtime::hash(&encode_items(s, 0)?))));

    RESERVE = updating("list.reserve", "An equal list with room for this many more items.")
        .syntax("%list, %extra : type")
        .operands(operands![consume ListOfT, read INDEX])
        .computes(reserve);

    CONCAT = making("list.concat", "Adds the second list's items to the first.")
        .traits(Traits::COPIES_IF_SHARED)
        .syntax("%list, %other : type")
        .operands(operands![consume ListOfT, read ListOfT])
        .computes(|s| {
            let other = s.view(1)?.clone();
            s.update(|heap, list| heap.concat(list, &other))
        });

    CLEAR = making(
        "list.clear",
        "An empty list. It has the operand's capacity if that is unique or static, and starts where its buffer does.",
    )
        .syntax("%list : type")
        .operands(operands![consume ListOfT])
        .computes(|s| {
            let item = item_type(s.result_type());
            s.update(|heap, list| heap.clear(list, item))
        });

    SLICE = making(
        "list.slice",
        "A view of part of the list, in the same buffer. If the list is unique, the other items are released. \
         Crashes if the part is out of bounds.",
    )
        .syntax("%list[%start, %length] : type")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .may_crash()
        .refine_effects(|module, locals, op| match module.is_trivial(item_type(locals.ty(op.result()))) {
            true => Effects::MAY_TRAP,
            false => op.def.effects,
        })
        .trap(Trap::OutOfBounds)
        .traps_if(build_slice_test)
        .computes(|s| {
            let (start, len) = (s.index(1)?, s.index(2)?);
            s.update(|heap, list| heap.slice(list, start, len))
        });
}

fn check_integer_items(c: &VerifyContext) -> VerifyResult {
    let item = item_type(c.operand(0));
    let is_supported = item.is_int() && matches!(item.bit_width(), Some(8 | 16 | 32 | 64 | 128));
    c.require(is_supported, || format!("expected items that are integers of 8, 16, 32, 64 or 128 bits, found {item}"))
}

/// The bytes that the items of an operand, a list of integers, have in memory.
fn encode_items(s: &EvalContext, operand_index: usize) -> Outcome<Vec<u8>> {
    let (view, bit_width) = (s.view(operand_index)?, item_type(s.operand_type(operand_index)).bit_width().unwrap_or(8));
    let mut bytes = Vec::new();
    for index in 0..s.heap.len(view)? {
        bytes.extend(&s.heap.bits(&s.heap.item(view, index)?)?.to_le_bytes()[..bit_width as usize / 8]);
    }
    Ok(bytes)
}

/// Whether the second operand is not below the first one's length, which the op `length` returns.
pub(super) fn build_index_test(b: &mut Builder, op: &Op, length: &'static OpDef) -> Value {
    let length = b.infer(Op::new(length, [op.operands[0]]));
    b.compare("uge", op.operands[1], length)
}

fn build_slice_test(b: &mut Builder, op: &Op) -> Value {
    let length = b.infer(Op::new(&LEN, [op.operands[0]]));
    let available = b.infer(Op::new(&arith::SUBI, [length, op.operands[1]]));
    let tests = [b.compare("ugt", op.operands[1], length), b.compare("ugt", op.operands[2], available)];
    b.infer(Op::new(&arith::ORI, tests))
}

pub(super) fn item_type(list: Type) -> Type {
    list.item().expect("the verifier has seen a list")
}

pub(super) fn length(s: &mut EvalContext) -> Outcome {
    s.give(RuntimeValue::index(s.heap.len(s.view(0)?)?))
}

pub(super) fn element(s: &mut EvalContext) -> Outcome {
    s.give(s.heap.item(s.view(0)?, s.index(1)?)?)
}

pub(super) fn store(s: &mut EvalContext) -> Outcome {
    let (index, item) = (s.index(1)?, s.take(2));
    s.update(|heap, list| heap.store(list, index, item))
}

pub(super) fn swap(s: &mut EvalContext) -> Outcome {
    let (first, second) = (s.index(1)?, s.index(2)?);
    s.update(|heap, list| heap.swap(list, first, second))
}

pub(super) fn push(s: &mut EvalContext) -> Outcome {
    let item = s.take(1);
    s.update(|heap, list| heap.push(list, item))
}

pub(super) fn reserve(s: &mut EvalContext) -> Outcome {
    let extra = s.index(1)?;
    s.update(|heap, list| heap.make_room(list, extra))
}
