//! Strings. A long one is a list of bytes. A short one holds its bytes in the same three words, then
//! zeros, and in the last byte its length with the top bit set.

use super::builder::{BOOL, I64};
use super::emitter::array;
use super::functions::Kind;
use super::runtime::VIEW;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use terrace_dialects::ops::str;
use terrace_dialects::{Op, OpDef, Type};
use terrace_runtime::{Trap, abi};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&str::LEN, |e, op| vec![e.length(&e.flatten(&op.operands))]),
    (&str::BYTE, |e, op| {
        e.note_crash_site();
        e.helper("str.byte", Kind::Inline, &e.flatten(&op.operands), &[Scalar::Int(8)], byte)
    }),
    (&str::WORD, |e, op| e.helper("str.word", Kind::Inline, &e.flatten(&op.operands), &[I64], read_word)),
    (&str::EQ, |e, op| {
        e.frame.string_comparisons += 1;
        let is_in_line = e.frame.string_comparisons <= MAX_INLINE_COMPARISONS;
        let (name, kind) = if is_in_line { ("str.eq", Kind::Inline) } else { ("str.eq.apart", Kind::Cold) };
        e.helper(name, kind, &e.flatten(&op.operands), &[BOOL], equal)
    }),
    (&str::HASH, |e, op| e.helper("str.hash", Kind::Internal, &e.flatten(&op.operands), &[I64], hash)),
    (&str::CONCAT, |e, op| e.helper("str.concat", Kind::Internal, &e.flatten(&op.operands), &VIEW, concat)),
    (&str::SLICE, |e, op| {
        e.note_crash_site();
        if e.is_counting() || e.layouts.pointer_bytes() != 8 {
            return in_runtime(e, op);
        }
        e.helper("str.slice", Kind::Internal, &e.flatten(&op.operands), &VIEW, slice)
    }),
    (&str::RESERVE, in_runtime),
    (&str::TO_LIST, |e, op| {
        if !e.inlines_buffer_pool() || e.layouts.pointer_bytes() != 8 {
            return in_runtime(e, op);
        }
        e.helper("str.to_list", Kind::Internal, &e.flatten(&op.operands), &VIEW, convert_to_list)
    }),
    (&str::FROM_LIST, in_runtime),
];

/// In one function. LLVM takes time quadratic in the number of branches that test one value.
const MAX_INLINE_COMPARISONS: usize = 200;

/// Where the last byte starts in the last word.
const TAG_SHIFT: u128 = 56;

/// An op whose function in the runtime has its name, and replaces its first operand.
fn in_runtime(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let function = format!("terrace_{}", op.def.name.replace('.', "_"));
    e.helper(op.def.name, Kind::Internal, &e.flatten(&op.operands), &VIEW, |e, words| {
        e.update_view(&function, &words[..3], &words[3..])
    })
}

fn byte(e: &mut Emitter, params: &[Word]) -> Vec<Word> {
    let (text, index) = (&params[..3], params[3]);
    let length = e.length(text);
    let is_outside = e.compare("uge", index, length);
    e.crash_if(is_outside, Trap::OutOfBounds);
    let is_long = e.is_long(text);
    let from_buffer = |e: &mut Emitter| {
        let address = e.element_at(text[0], index, 1);
        vec![e.load(address, 0, Scalar::Int(8), Memory::Elements(Type::I8))]
    };
    e.if_else(is_long, from_buffer, |e| {
        let words = get_short_words(e, text);
        let (word, bits) = (select_word(e, &words, index), e.binary_with("shli", index, 3));
        let bits = e.binary_with("andi", bits, 63);
        let shifted = e.binary("shrui", word, bits);
        vec![e.convert(shifted, Scalar::Int(8))]
    })
}

fn read_word(e: &mut Emitter, params: &[Word]) -> Vec<Word> {
    let (text, index, zero) = (&params[..3], params[3], e.index(0));
    // A long string has more than eight bytes, so near its end the load starts earlier.
    let from_buffer = |e: &mut Emitter| {
        let last_start = e.binary_with("subi", text[2], 8);
        let start = e.binary("minui", index, last_start);
        let (word, skipped) = (load_word(e, text[0], start), e.binary("subi", index, start));
        let (bits, is_inside) = (e.binary_with("shli", skipped, 3), e.compare("ult", index, text[2]));
        let shifted = e.binary("shrui", word, bits);
        vec![e.select(is_inside, shifted, zero)]
    };
    let is_long = e.is_long(text);
    e.if_else(is_long, from_buffer, |e| {
        let untagged = [text[0], text[1], e.binary_with("andi", text[2], (1 << TAG_SHIFT) - 1)];
        let words = [get_short_words(e, &untagged), vec![zero]].concat();
        let [low, high] = [0, 1].map(|offset| select_word(e, &words[offset..], index));
        let bits = e.binary_with("shli", index, 3);
        e.op("llvm.intr.fshr", &[high, low, bits], &[I64])
    })
}

/// Copies a slice of up to two words without leaving the registers.
fn slice(e: &mut Emitter, params: &[Word]) -> Vec<Word> {
    let (text, start, length) = (&params[..3], params[3], params[4]);
    let (text_length, is_short) = (e.length(text), e.compare_with("ule", length, 16));
    let (available, starts_inside) = (e.binary("subi", text_length, start), e.compare("ule", start, text_length));
    let ends_inside = e.compare("ule", length, available);
    let is_inside = e.binary("andi", starts_inside, ends_inside);
    let is_copied = e.binary("andi", is_short, is_inside);
    let copy = |e: &mut Emitter| {
        let copy_word = |e: &mut Emitter, offset: u128| {
            let (index, end) = (e.binary_with("addi", start, offset), e.binary_with("maxui", length, offset));
            let word = e.helper("str.word", Kind::Inline, &[text, &[index]].concat(), &[I64], read_word)[0];
            let (bits, ones) = (e.binary_with("shli", end, 3), e.constant(u64::MAX.into(), I64));
            let (bits, is_whole) = (e.binary_with("andi", bits, 63), e.compare_with("uge", end, offset + 8));
            let excess_mask = e.binary("shli", ones, bits);
            let excess = e.binary("andi", word, excess_mask);
            let truncated = e.binary("xori", word, excess);
            let word = e.select(is_whole, word, truncated);
            e.convert(word, Scalar::Pointer)
        };
        let (first, second, depth) = (copy_word(e, 0), copy_word(e, 8), e.index(0));
        e.release(Type::STR, text, depth);
        let tag = e.binary_with("ori", length, abi::SMALL_STR_TAG.into());
        vec![first, second, e.binary_with("shli", tag, TAG_SHIFT)]
    };
    e.if_else(is_copied, copy, |e| {
        e.helper("str.slice.long", Kind::Cold, params, &VIEW, |e, params| {
            e.update_view("terrace_str_slice", &params[..3], &params[3..])
        })
    })
}

/// The buffer of a short string has room for all three of its words.
fn convert_to_list(e: &mut Emitter, text: &[Word]) -> Vec<Word> {
    let is_long = e.is_long(text);
    let copy = |e: &mut Emitter| {
        let header = e.allocate_buffer((abi::HEADER_SIZE + abi::LIST_SIZE) as u32);
        let (data, capacity) = (e.emit_byte_offset(header, abi::HEADER_SIZE as i64), e.index(abi::LIST_SIZE));
        e.initialize_header(header, capacity);
        (0..).step_by(8).zip(text).for_each(|(offset, &word)| e.store_unaligned(data, offset, word));
        vec![data, header, e.length(text)]
    };
    e.if_else(is_long, |_| text.to_vec(), copy)
}

/// The 64-bit words of a short string.
fn get_short_words(e: &mut Emitter, text: &[Word]) -> Vec<Word> {
    let [first, second] = [text[0], text[1]].map(|pointer| e.convert(pointer, I64));
    if e.layouts.pointer_bytes() == 8 {
        return vec![first, second, text[2]];
    }
    let high = e.binary_with("shli", second, 32);
    vec![e.binary("ori", first, high), text[2]]
}

/// The word that holds the byte at `index`, or else the last.
fn select_word(e: &mut Emitter, words: &[Word], index: Word) -> Word {
    let (&last, earlier_words) = words.split_last().expect("a string has words");
    earlier_words.iter().enumerate().rev().fold(last, |later, (word_index, &word)| {
        let is_before_end = e.compare_with("ult", index, 8 * (word_index as u128 + 1));
        e.select(is_before_end, word, later)
    })
}

fn hash(e: &mut Emitter, text: &[Word]) -> Vec<Word> {
    let fold = |e: &mut Emitter, a, b| {
        let [a, b] = [a, b].map(|word| e.convert(word, Scalar::Int(128)));
        let product = e.binary("muli", a, b);
        let high = e.binary_with("shrui", product, 64);
        let folded = e.binary("xori", product, high);
        e.convert(folded, I64)
    };
    let in_runtime = |e: &mut Emitter| {
        e.helper("str.hash.long", Kind::Cold, text, &[I64], |e, text| {
            let text = e.store_to_stack(text);
            e.runtime("terrace_str_hash", &[text], &[I64])
        })
    };
    if e.layouts.pointer_bytes() != 8 {
        return in_runtime(e);
    }
    let is_long = e.is_long(text);
    e.if_else(is_long, in_runtime, |e| {
        let [first, second] = [(text[0], abi::HASH_K0), (text[1], abi::HASH_K1)].map(|(word, key)| {
            let word = e.convert(word, I64);
            e.binary_with("xori", word, key.into())
        });
        let (mixed, key) = (fold(e, first, second), e.constant(abi::HASH_K2.into(), I64));
        let mixed = e.binary("xori", mixed, text[2]);
        vec![fold(e, mixed, key)]
    })
}

fn concat(e: &mut Emitter, texts: &[Word]) -> Vec<Word> {
    let in_runtime = |e: &mut Emitter| {
        e.helper("str.concat.long", Kind::Cold, texts, &VIEW, |e, texts| {
            let other = e.store_to_stack(&texts[3..]);
            e.update_view("terrace_str_concat", &texts[..3], &[other])
        })
    };
    if e.layouts.pointer_bytes() != 8 {
        return in_runtime(e);
    }
    let (left, right) = texts.split_at(3);
    let [start, added] = [left, right].map(|text| e.length(text));
    let total = e.binary("addi", start, added);
    let is_short = e.compare_with("ule", total, abi::SMALL_STR_MAX as u128);
    e.if_else(
        is_short,
        |e| join_short(e, left, start, right, added),
        |e| {
            let has_room = has_room_for_short(e, left, right);
            e.if_else(has_room, |e| append_short(e, left, right, total), in_runtime)
        },
    )
}

/// Whether `right` is short, and `left` is long, unique and followed by room for all three of its words.
fn has_room_for_short(e: &mut Emitter, left: &[Word], right: &[Word]) -> Word {
    let (is_long, is_short, no) = (e.is_long(left), e.compare_with("slt", right[2], 0), e.constant(0, BOOL));
    let are_such = e.binary("andi", is_long, is_short);
    let has_room = |e: &mut Emitter| {
        let count = e.load(left[1], abi::HEADER_COUNT, I64, Memory::BufferHeader);
        let limit = e.load(left[1], abi::HEADER_LIMIT, Scalar::Pointer, Memory::BufferHeader);
        let end = e.element_at(left[0], left[2], 1);
        let written = e.emit_byte_offset(end, abi::LIST_SIZE as i64);
        let (is_unique, fits) = (e.compare_with("eq", count, 1), e.compare("ule", written, limit));
        vec![e.binary("andi", is_unique, fits)]
    };
    e.if_else(are_such, has_room, |_| vec![no])[0]
}

fn append_short(e: &mut Emitter, left: &[Word], right: &[Word], total: Word) -> Vec<Word> {
    let end = e.element_at(left[0], left[2], 1);
    (0..).step_by(8).zip(right).for_each(|(offset, &word)| e.store_unaligned(end, offset, word));
    vec![left[0], left[1], total]
}

/// Shifts the bytes of `right`, of which there are `added`, to `start`, where those of `left` end.
fn join_short(e: &mut Emitter, left: &[Word], start: Word, right: &[Word], added: Word) -> Vec<Word> {
    let (zero, bits) = (e.index(0), e.binary_with("shli", start, 3));
    let untagged = e.binary_with("andi", right[2], (1 << TAG_SHIFT) - 1);
    let words = [zero, e.convert(right[0], I64), e.convert(right[1], I64), untagged];
    let mut moved = [0, 1, 2].map(|at| e.op("llvm.intr.fshl", &[words[at + 1], words[at], bits], &[I64])[0]);
    for word_start in [8, 16] {
        let (is_further, further) = (e.compare_with("uge", start, word_start), [zero, moved[0], moved[1]]);
        moved = [0, 1, 2].map(|at| e.select(is_further, further[at], moved[at]));
    }
    let longer = e.binary_with("shli", added, TAG_SHIFT);
    moved[2] = e.binary("ori", moved[2], longer);
    let add = |(&old, new): (&Word, Word)| {
        let bits = e.convert(old, I64);
        let sum = e.binary("addi", bits, new);
        e.convert(sum, old.ty)
    };
    left.iter().zip(moved).map(add).collect()
}

/// Equal strings have the same form, so the same words are enough, and for short ones also necessary.
fn equal(e: &mut Emitter, texts: &[Word]) -> Vec<Word> {
    let (left, right) = texts.split_at(3);
    let [first, second, last] = [0, 1, 2].map(|at| e.compare("eq", left[at], right[at]));
    let is_long = e.is_long(left);
    let needs_bytes = e.binary("andi", is_long, last);
    let by_bytes =
        |e: &mut Emitter| e.helper("str.eq.long", Kind::Internal, &[left[0], right[0], left[2]], &[BOOL], equal_bytes);
    e.if_else(needs_bytes, by_bytes, |e| {
        let both = e.binary("andi", first, second);
        vec![e.binary("andi", both, last)]
    })
}

/// Compares two long strings of one length. Their first and last two words decide most pairs without a call.
fn equal_bytes(e: &mut Emitter, params: &[Word]) -> Vec<Word> {
    let [left, right, length] = array(params);
    let offsets = [e.index(0), e.index(8), e.binary_with("subi", length, 16), e.binary_with("subi", length, 8)];
    let difference = offsets.into_iter().fold(offsets[0], |earlier, offset| {
        let words = [left, right].map(|data| load_word(e, data, offset));
        let difference = e.binary("xori", words[0], words[1]);
        e.binary("ori", earlier, difference)
    });
    let (has_equal_ends, has_middle) = (e.compare_with("eq", difference, 0), e.compare_with("ugt", length, 32));
    let is_undecided = e.binary("andi", has_equal_ends, has_middle);
    e.if_else(is_undecided, |e| vec![e.runtime_test("terrace_bytes_eq", params)], |_| vec![has_equal_ends])
}

fn load_word(e: &mut Emitter, data: Word, offset: Word) -> Word {
    let address = e.element_at(data, offset, 1);
    e.load_unaligned(address, I64)
}

impl Emitter<'_> {
    fn is_long(&mut self, text: &[Word]) -> Word {
        self.compare_with("sge", text[2], 0)
    }

    pub(super) fn emit_if_long(&mut self, text: &[Word], then: impl FnOnce(&mut Self)) {
        let is_long = self.is_long(text);
        self.emit_if(is_long, then);
    }

    fn length(&mut self, text: &[Word]) -> Word {
        let last_byte = self.binary_with("shrui", text[2], TAG_SHIFT);
        let (short, is_long) = (self.binary_with("xori", last_byte, abi::SMALL_STR_TAG.into()), self.is_long(text));
        self.select(is_long, text[2], short)
    }
}
