//! Strings of UTF-8, measured in bytes. Those of up to 23 bytes need no allocation. The ops do not
//! check that what they make is valid UTF-8; that is up to the program.

use super::list;
use crate::interpret::RuntimeValue;
use crate::{Effects, OpDef, Shape, Traits};

const fn making(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary).results(&[Shape::STR]).pure()
}

const fn measuring(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .syntax("%text")
        .operands(operands![read STR])
        .results(&[Shape::INDEX])
        .effects(Effects::NONE)
}

dialect! {
    LEN = measuring("str.len", "The number of bytes.").computes(list::length);
    HASH = measuring("str.hash", "A hash of the bytes, the same in every run.")
        .traits(Traits::RUNTIME_CALL)
        .computes(|s| {
            let hash = terrace_runtime::hash(&s.bytes(0)?);
            s.give(u128::from(hash))
        });

    BYTE = OpDef::new("str.byte", "One byte. Crashes if the index is out of bounds.")
        .syntax("%text[%index]")
        .operands(operands![read STR, read INDEX])
        .results(&[Shape::Is(crate::Type::I8)])
        .effects(Effects::MAY_TRAP)
        .trap(terrace_runtime::Trap::OutOfBounds)
        .traps_if(|b, op| list::build_index_test(b, op, &LEN))
        .computes(list::element);

    WORD = OpDef::new("str.word", "The eight bytes from an index, little-endian. Those past the end are zero.")
        .syntax("%text[%index]")
        .operands(operands![read STR, read INDEX])
        .results(&[Shape::INDEX])
        .traits(Traits::RUNTIME_CALL)
        .effects(Effects::NONE)
        .computes(|s| {
            let index = s.index(1)?;
            let append_byte = |word, &byte| word << 8 | u128::from(byte);
            let word = s.bytes(0)?.iter().skip(index).take(8).rev().fold(0, append_byte);
            s.give(word)
        });

    EQ = OpDef::new("str.eq", "Whether two strings have the same bytes.")
        .syntax("%left, %right")
        .operands(operands![read STR, read STR])
        .results(&[Shape::BOOL])
        .traits(Traits::RUNTIME_CALL)
        .effects(Effects::NONE)
        .computes(|s| {
            let equal = *s.bytes(0)? == *s.bytes(1)?;
            s.give(RuntimeValue::bool(equal))
        });

    CONCAT = making("str.concat", "Adds the second string to the first, in place if that is unique.")
        .traits(Traits::COPIES_IF_SHARED)
        .syntax("%text, %other")
        .operands(operands![consume STR, read STR])
        .computes(|s| {
            let other = s.view(1)?.clone();
            s.update(|heap, text| heap.concat_str(text, &other))
        });

    SLICE = making("str.slice", "Part of a string. Crashes if the part is out of bounds.")
        .syntax("%text[%start, %length]")
        .operands(operands![consume STR, read INDEX, read INDEX])
        .may_crash()
        .computes(|s| {
            let (start, len) = (s.index(1)?, s.index(2)?);
            s.update(|heap, text| heap.slice(text, start, len).and_then(|bytes| heap.str_from_list(bytes)))
        });

    RESERVE = making("str.reserve", "An equal string that, unless it is short, has room for this many more bytes.")
        .traits(Traits::COPIES_IF_SHARED)
        .syntax("%text, %extra")
        .operands(operands![consume STR, read INDEX])
        .computes(|s| s.index(1).and_then(|extra| s.update(|heap, text| heap.reserve_str(text, extra))));

    TO_LIST = making("str.to_list", "The bytes as a list.")
        .syntax("%text")
        .operands(operands![consume STR])
        .results(&[Shape::Bytes])
        .computes(|s| s.update(|heap, text| heap.str_to_list(text)));

    FROM_LIST = making("str.from_list", "The string with these bytes.")
        .syntax("%bytes")
        .operands(operands![consume Bytes])
        .computes(|s| s.update(|heap, bytes| heap.str_from_list(bytes)));
}
