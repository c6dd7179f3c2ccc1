//! Lists. A list is its data pointer, its buffer's header and its length. The runtime has the slow paths.

use super::builder::{BOOL, I64, POINTER};
use super::emitter::array;
use super::functions::Kind;
use super::lazy_words::{LazyWord, to_lazy_words};
use super::runtime::VIEW;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use terrace_dialects::ops::{array, list, proved, rc};
use terrace_dialects::{Op, OpDef, Pattern, Type};
use terrace_runtime::growth::{buffer_bytes, get_min_capacity};
use terrace_runtime::{Trap, abi};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&list::LEN, |e, op| e.bind_results(op, &e.get_lazy_range(op.operands[0], 2..))),
    (&list::GET, get_lazily),
    (&proved::GET, get_lazily),
    (&array::LOAD, get),
    (&array::STORE, |e, op| store(e, op).split_off(3)),
    (&list::WITH_CAPACITY, |e, op| {
        let [capacity] = e.operands(op);
        e.new_list(e.ty(op.result()), capacity).words()
    }),
    (&list::OF, |e, op| {
        if op.operands.is_empty() {
            return e.literal(&Pattern::List(Vec::new(), None), e.ty(op.result()));
        }
        let empty = e.new_fixed_list(e.ty(op.result()).item().expect("it is a list"), op.operands.len());
        let packing = e.layouts.element(empty.item);
        let mut end = empty.data;
        for &item in &op.operands {
            e.store_lazily(end, &packing, &e.get_lazy_words(item), Memory::Elements(empty.item));
            end = e.emit_byte_offset(end, packing.size.into());
        }
        if e.layouts.is_refcounted(empty.item) {
            e.store(empty.header, abi::HEADER_LAST, end, Memory::BufferHeader);
        }
        List { len: e.index(op.operands.len()), ..empty }.words()
    }),
    (&list::CONCAT, |e, op| {
        let item = List::first(e, op).item;
        let name = format!("list.concat.{}", e.type_name(item));
        e.helper(&name, Kind::Internal, &e.flatten(&op.operands), &VIEW, |e, lists| {
            let is_empty = e.compare_with("eq", lists[5], 0);
            e.if_else(
                is_empty,
                |_| lists[..3].to_vec(),
                |e| {
                    let (other, elements) = (e.store_to_stack(&lists[3..]), e.elements(item));
                    e.update_view("terrace_list_concat", &lists[..3], &[&[other], &elements[..]].concat())
                },
            )
        })
    }),
    (&list::CAPACITY, capacity),
    (&list::CLEAR, |e, op| {
        let list = List::first(e, op);
        let name = format!("list.clear.{}", e.type_name(list.item));
        e.helper(&name, Kind::Internal, &list.words(), &VIEW, |e, view| {
            let elements = e.elements(list.item);
            e.update_view("terrace_list_clear", view, &elements)
        })
    }),
    (&list::SLICE, slice),
    (&rc::TRIM, |e, op| {
        trim_if_unique(e, List::first(e, op));
        Vec::new()
    }),
    (&list::PREPEND, prepend),
    (&list::SHIFT, shift),
    (&list::EQ, |e, op| {
        let (left, right) = (List::first(e, op), List::new(e.ty(op.operands[1]), &e.words(op.operands[1])));
        let (has_same_length, no) = (e.compare("eq", left.len, right.len), e.constant(0, BOOL));
        let compare_bytes = |e: &mut Emitter| {
            let byte_count = e.count_bytes(left.item, left.len);
            vec![e.runtime_test("terrace_bytes_eq", &[left.data, right.data, byte_count])]
        };
        e.if_else(has_same_length, compare_bytes, |_| vec![no])
    }),
    (&list::HASH, |e, op| {
        let list = List::first(e, op);
        let byte_count = e.count_bytes(list.item, list.len);
        e.runtime("terrace_bytes_hash", &[list.data, byte_count], &[I64])
    }),
    (&rc::UNIQUE, |e, op| e.make_unique(List::first(e, op)).words()),
    (&rc::TEST_UNIQUE, |e, op| [vec![e.is_unique(List::first(e, op))], e.words(op.operands[0])].concat()),
    (&rc::POP_FRONT, pop_front),
    (&rc::MOVE_OUT, |e, op| [get(e, op), e.words(op.operands[0])].concat()),
    (&rc::MOVE_IN, |e, op| {
        let list = List::first(e, op);
        let address = e.item_at(list, e.words(op.operands[1])[0]);
        e.store_item(list.item, address, &e.get_lazy_words(op.operands[2]));
        list.words()
    }),
    (&rc::RESERVE, reserve),
    (&rc::PUSH, |e, op| e.push_item(List::first(e, op), &e.get_lazy_words(op.operands[1])).words()),
    (&rc::STORE, store),
    (&proved::STORE, store),
    (&rc::SWAP, swap),
    (&proved::SWAP, swap),
    (&array::HAS_ROOM, |e, op| {
        let list = List::first(e, op);
        let end = e.item_at(list, list.len);
        let spare = e.count_slots_from(list, end);
        let conditions = [e.is_unique(list), e.compare_with("ne", spare, 0)];
        vec![e.conjoin(&conditions)]
    }),
    (&array::PUSH_IF, |e, op| {
        let (list, added) = (List::first(e, op), e.convert(e.words(op.operands[2])[0], I64));
        e.push_item(list, &e.get_lazy_words(op.operands[1]));
        List { len: e.binary("addi", list.len, added), ..list }.words()
    }),
    (&array::IS_UNIQUE, |e, op| vec![e.is_unique(List::first(e, op))]),
];

#[derive(Clone, Copy)]
struct List {
    item: Type,
    data: Word,
    header: Word,
    len: Word,
}

impl List {
    fn new(ty: Type, words: &[Word]) -> Self {
        let [data, header, len] = array(words);
        Self { item: ty.item().expect("it is a list"), data, header, len }
    }

    /// The op's first operand.
    fn first(e: &Emitter, op: &Op) -> Self {
        Self::new(e.ty(op.operands[0]), &e.words(op.operands[0]))
    }

    fn words(self) -> Vec<Word> {
        vec![self.data, self.header, self.len]
    }
}

fn get(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (list, index) = (List::first(e, op), e.words(op.operands[1])[0]);
    let address = e.item_for(op, list, index);
    e.load_item(list.item, address)
}

/// Leaves a wide item where it is if the list cannot change, and on the quick path otherwise copies it to a slot.
fn get_lazily(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (item, is_immutable) = (e.ty(op.result()), e.frame.slot_facts.immutable.contains(&op.operands[0]));
    if !e.is_wide(item) || !(is_immutable || e.is_quick) {
        return get(e, op);
    }
    let address = e.item_for(op, List::first(e, op), e.words(op.operands[1])[0]);
    let mut words = e.defer_loads(address, &e.layouts.element(item), Memory::Elements(item));
    if !is_immutable {
        let slot = e.create_slot(item);
        e.write_slots(&[(slot, &words)]);
        words = e.read_slot(slot);
    }
    e.bind_results(op, &words)
}

fn capacity(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let list = List::first(e, op);
    let buffer_start = e.emit_byte_offset(list.header, abi::HEADER_SIZE as i64);
    let is_whole = e.compare("eq", list.data, buffer_start);
    e.if_else(is_whole, |e| vec![e.count_slots_from(list, list.data)], |_| vec![list.len])
}

fn store(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (list, index, depth) = (List::first(e, op), e.words(op.operands[1])[0], e.index(0));
    let address = e.item_for(op, list, index);
    let old = e.layouts.is_refcounted(list.item).then(|| e.load_item(list.item, address));
    e.store_item(list.item, address, &e.get_lazy_words(op.operands[2]));
    old.into_iter().for_each(|old| e.release(list.item, &old, depth));
    list.words()
}

fn swap(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (list, [.., first, second]) = (List::first(e, op), e.operands::<5>(op));
    let addresses = [first, second].map(|index| e.item_for(op, list, index));
    if e.is_wide(list.item) {
        swap_bytes(e, addresses, list.item);
        return list.words();
    }
    let items = addresses.map(|address| e.load_item(list.item, address));
    addresses.iter().zip(items.iter().rev()).for_each(|(&address, item)| e.store_item(list.item, address, item));
    list.words()
}

/// Exchanges two wide items a few bytes at a time, since their scalars would not all fit in registers.
fn swap_bytes(e: &mut Emitter, addresses: [Word; 2], item: Type) {
    let (size, mut offset) = (e.layouts.element(item).size, 0);
    while offset < size {
        let byte_count = 1 << (size - offset).min(16).ilog2();
        let pointers = addresses.map(|address| e.emit_byte_offset(address, offset.into()).into());
        let memory = Memory::Elements(item);
        let chunks = pointers.map(|pointer| e.load_lanes(pointer, Scalar::Int(8), byte_count as usize, None, memory));
        pointers
            .into_iter()
            .zip(chunks.into_iter().rev())
            .for_each(|(pointer, chunk)| e.store_lanes(pointer, chunk, memory));
        offset += byte_count;
    }
}

fn slice(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (list, [.., start, len]) = (List::first(e, op), e.operands::<5>(op));
    let starts_outside = e.compare("ugt", start, list.len);
    let available = e.binary("subi", list.len, start);
    let ends_outside = e.compare("ugt", len, available);
    let is_outside = e.binary("ori", starts_outside, ends_outside);
    e.crash_if(is_outside, Trap::OutOfBounds);
    let view = List { data: e.item_at(list, start), len, ..list };
    trim_if_unique(e, view);
    view.words()
}

fn trim_if_unique(e: &mut Emitter, list: List) {
    if e.layouts.is_refcounted(list.item) {
        let is_unique = e.is_unique(list);
        e.emit_if(is_unique, |e| e.trim_after_slice(list));
    }
}

fn pop_front(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let list = List::first(e, op);
    let (item, stride) = (e.load_item(list.item, list.data), e.layouts.element(list.item).size);
    let rest =
        List { data: e.emit_byte_offset(list.data, stride.into()), len: e.binary_with("subi", list.len, 1), ..list };
    if !e.layouts.is_refcounted(list.item) {
        return [item, rest.words()].concat();
    }
    let move_item = |e: &mut Emitter| {
        let end = e.item_at(list, list.len);
        let [starts_later, ends_earlier] =
            [(abi::HEADER_FIRST, list.data), (abi::HEADER_LAST, end)].map(|(offset, bound)| {
                let owned_bound = e.load(list.header, offset, POINTER, Memory::BufferHeader);
                e.compare("ne", owned_bound, bound)
            });
        let owns_others = e.binary("ori", starts_later, ends_earlier);
        let owns_others = e.expect(owns_others, false);
        e.emit_if(owns_others, |e| e.trim(list));
        e.store(list.header, abi::HEADER_FIRST, rest.data, Memory::BufferHeader);
        Vec::new()
    };
    let is_unique = e.is_unique(list);
    e.if_else(is_unique, move_item, |e| {
        e.retain(list.item, &item);
        Vec::new()
    });
    [item, rest.words()].concat()
}

fn prepend(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let list = List::first(e, op);
    let (is_refcounted, buffer_start) =
        (e.layouts.is_refcounted(list.item), e.emit_byte_offset(list.header, abi::HEADER_SIZE as i64));
    let (is_unique, has_room) = (e.is_unique(list), e.compare("ne", list.data, buffer_start));
    let mut is_ready = e.binary("andi", is_unique, has_room);
    if is_refcounted {
        let first = e.load(list.header, abi::HEADER_FIRST, POINTER, Memory::BufferHeader);
        let owns_no_earlier_item = e.compare("eq", first, list.data);
        is_ready = e.binary("andi", is_ready, owns_no_earlier_item);
    }
    let name = format!("list.reserve_front.{}", e.type_name(list.item));
    let reserve_front = |e: &mut Emitter| {
        e.helper(&name, Kind::Cold, &list.words(), &VIEW[..2], |e, view| {
            let elements = e.elements(list.item);
            e.update_view("terrace_list_reserve_front", view, &elements)[..2].to_vec()
        })
    };
    let [old_data, header] = array(&e.if_else(is_ready, |_| vec![list.data, list.header], reserve_front));
    let data = e.emit_byte_offset(old_data, -i64::from(e.layouts.element(list.item).size));
    e.store_item(list.item, data, &e.words(op.operands[1]));
    if is_refcounted {
        e.store(header, abi::HEADER_FIRST, data, Memory::BufferHeader);
    }
    vec![data, header, e.binary_with("addi", list.len, 1)]
}

fn shift(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (list, [.., from, to]) = (List::first(e, op), e.operands::<5>(op));
    let (low, high) = (e.binary("minui", from, to), e.binary("maxui", from, to));
    e.item_for(op, list, high);
    let list = e.make_unique(list);
    let (after_low, is_forward) = (e.binary_with("addi", low, 1), e.compare("ult", from, to));
    let [old, new, lower, upper] = [from, to, low, after_low].map(|index| e.item_at(list, index));
    let (item, item_count) = (e.load_item(list.item, old), e.binary("subi", high, low));
    let operands =
        [e.select(is_forward, lower, upper), e.select(is_forward, upper, lower), e.count_bytes(list.item, item_count)];
    e.finish(e.builder("llvm.intr.memmove", &operands).integer("isVolatile", 0, 1), &[]);
    e.store_item(list.item, new, &item);
    list.words()
}

fn reserve(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (list, [.., extra]) = (List::first(e, op), e.operands::<4>(op));
    let end = e.item_at(list, list.len);
    let spare = e.count_slots_from(list, end);
    let mut conditions = vec![e.is_unique(list), e.compare("uge", spare, extra)];
    if e.layouts.is_refcounted(list.item) {
        // The buffer may still own items past the end of a view that was once shared.
        let last = e.load(list.header, abi::HEADER_LAST, POINTER, Memory::BufferHeader);
        conditions.push(e.compare("eq", last, end));
    }
    let is_ready = e.conjoin(&conditions);
    let is_ready = e.expect(is_ready, true);
    // The first append to a static empty list allocates a size that is known here.
    let name = format!("list.grow.{}", e.type_name(list.item));
    let grow = |e: &mut Emitter| {
        e.helper(&name, Kind::Cold, &[list.data, list.header, list.len, extra], &VIEW[..2], |e, params| {
            let [data, header, len, extra] = array(params);
            let capacity = get_min_capacity(e.layouts.element(list.item).size as usize);
            let refcount = e.load(header, abi::HEADER_COUNT, I64, Memory::BufferHeader);
            let (refcount, last_index) =
                (e.binary_with("andi", refcount, (!abi::THREAD_SHARED).into()), e.binary_with("subi", extra, 1));
            let conditions = [
                e.compare_with("eq", len, 0),
                e.compare_with("ugt", refcount, (abi::STATIC_COUNT / 2).into()),
                e.compare_with("ult", last_index, capacity as u128),
            ];
            let is_first_append = e.conjoin(&conditions);
            let allocate = |e: &mut Emitter| e.new_fixed_list(list.item, capacity).words()[..2].to_vec();
            let list = List { data, header, len, ..list };
            e.if_else(is_first_append, allocate, |e| {
                let is_unique = e.is_unique(list);
                e.if_else(is_unique, |e| e.call_reserve(list, extra), |e| e.emit_unshare(list, extra))
            })
        })
    };
    [e.if_else(is_ready, |_| vec![list.data, list.header], grow), vec![list.len]].concat()
}

impl Emitter<'_> {
    fn is_unique(&mut self, list: List) -> Word {
        if self.has_atomic_refcounts(Type::list(list.item)) {
            return self.atomic_is_unique(list.header, I64);
        }
        let count = self.load(list.header, abi::HEADER_COUNT, I64, Memory::BufferHeader);
        self.compare_with("eq", count, 1)
    }

    fn make_unique(&mut self, list: List) -> List {
        let is_unique = self.is_unique(list);
        let is_unique = self.expect(is_unique, true);
        let [data, header] =
            array(&self.if_else(is_unique, |_| vec![list.data, list.header], |e| e.call_unshare(list)));
        List { data, header, ..list }
    }

    /// Releases the items that the buffer of a unique list owns outside it.
    fn trim(&mut self, list: List) {
        let name = format!("list.trim.{}", self.type_name(list.item));
        self.procedure(&name, Kind::Cold, &list.words(), |e, view| {
            let elements = e.elements(list.item);
            e.update_view("terrace_list_trim", view, &elements);
        });
    }

    /// As [`trim`](Self::trim). The usual slice pops one item from either end, and needs no call of the runtime.
    fn trim_after_slice(&mut self, list: List) {
        let name = format!("list.pop.{}", self.type_name(list.item));
        self.procedure(&name, Kind::Internal, &list.words(), |e, view| {
            let list = List::new(Type::list(list.item), view);
            let (end, stride) = (e.item_at(list, list.len), e.layouts.element(list.item).size);
            let [first, last] = [abi::HEADER_FIRST, abi::HEADER_LAST]
                .map(|offset| e.load(list.header, offset, POINTER, Memory::BufferHeader));
            let [bytes_before, bytes_after] = [(list.data, first), (last, end)].map(|(high, low)| {
                let [high, low] = [high, low].map(|pointer| e.convert(pointer, I64));
                e.binary("subi", high, low)
            });
            let excess_bytes = e.binary("addi", bytes_before, bytes_after);
            let release_item = |e: &mut Emitter| {
                let is_at_end = e.compare_with("eq", bytes_before, 0);
                let (address, depth) = (e.select(is_at_end, end, first), e.index(0));
                let item = e.load_item(list.item, address);
                e.store(list.header, abi::HEADER_FIRST, list.data, Memory::BufferHeader);
                e.store(list.header, abi::HEADER_LAST, end, Memory::BufferHeader);
                e.release(list.item, &item, depth);
                Vec::new()
            };
            let is_one_item = e.compare_with("eq", excess_bytes, stride.into());
            e.if_else(is_one_item, release_item, |e| {
                let has_excess = e.compare_with("ne", excess_bytes, 0);
                e.emit_if(has_excess, |e| e.trim(list));
                Vec::new()
            });
        });
    }

    fn conjoin(&mut self, conditions: &[Word]) -> Word {
        conditions[1..].iter().fold(conditions[0], |all, &condition| self.binary("andi", all, condition))
    }

    fn count_bytes(&mut self, item: Type, item_count: Word) -> Word {
        self.binary_with("muli", item_count, self.layouts.element(item).size.into())
    }

    /// How many items fit between `address` and the end of the list's buffer.
    fn count_slots_from(&mut self, list: List, address: Word) -> Word {
        let bytes = self.measure_to_bound(list.header, address, abi::HEADER_LIMIT);
        self.binary_with("divui", bytes, self.layouts.element(list.item).size.into())
    }

    /// Calls a slow path, and returns the data pointer and header. The length bypasses it, so LLVM knows that it stays.
    fn call_reserve(&mut self, list: List, extra: Word) -> Vec<Word> {
        let elements = self.elements(list.item);
        self.update_view("terrace_list_reserve", &list.words(), &[&[extra], &elements[..]].concat())[..2].to_vec()
    }

    /// The same for a list whose buffer is shared.
    fn emit_unshare(&mut self, list: List, extra: Word) -> Vec<Word> {
        let arguments = [&list.words()[..], &[extra], &self.elements(list.item)].concat();
        let header = self.runtime("terrace_list_unshare", &arguments, &[POINTER])[0];
        vec![self.emit_byte_offset(header, abi::HEADER_SIZE as i64), header]
    }

    fn call_unshare(&mut self, list: List) -> Vec<Word> {
        let name = format!("list.unshare.{}", self.type_name(list.item));
        self.helper(&name, Kind::Cold, &list.words(), &VIEW[..2], |e, view| {
            let none = e.index(0);
            e.emit_unshare(List::new(Type::list(list.item), view), none)
        })
    }

    /// An empty list whose capacity is a constant. A small one is allocated as a cell is.
    fn new_fixed_list(&mut self, item: Type, capacity: usize) -> List {
        let stride = self.layouts.element(item).size as usize;
        let is_inline = |&size: &usize| size <= abi::POOL_MAX_SIZE && !self.is_quick;
        let Some(size) = buffer_bytes(capacity, stride).filter(is_inline) else {
            let capacity = self.index(capacity);
            return self.new_list(Type::list(item), capacity);
        };
        let (header, item_bytes) = (self.allocate_buffer(size as u32), self.index(capacity * stride));
        self.initialize_header(header, item_bytes);
        let data = self.emit_byte_offset(header, abi::HEADER_SIZE as i64);
        List { item, data, header, len: self.index(0) }
    }

    fn new_list(&mut self, ty: Type, capacity: Word) -> List {
        let item = ty.item().expect("it is a list");
        let header = self.create_buffer(capacity, self.layouts.element(item).size);
        List { item, data: self.emit_byte_offset(header, abi::HEADER_SIZE as i64), header, len: self.index(0) }
    }

    fn push_item(&mut self, list: List, item: &[impl Copy + Into<LazyWord>]) -> List {
        let address = self.item_at(list, list.len);
        self.store_item(list.item, address, item);
        let len = self.binary_with("addi", list.len, 1);
        if self.layouts.is_refcounted(list.item) {
            let end = self.item_at(list, len);
            self.store(list.header, abi::HEADER_LAST, end, Memory::BufferHeader);
        }
        List { len, ..list }
    }

    fn item_at(&mut self, list: List, index: Word) -> Word {
        self.element_at(list.data, index, self.layouts.element(list.item).size)
    }

    /// Adds rows to a table that has room for them, and returns it. Their items are not yet written.
    pub(super) fn push_rows(&mut self, ty: Type, table: &[Word], rows: Word, columns: Word) -> Vec<Word> {
        let table = List::new(ty, table);
        let len = self.binary("addi", table.len, rows);
        let has_more = |e: &mut Self, so_far: &[Word]| (e.compare("ult", so_far[0], len), so_far.to_vec());
        self.emit_while(&[table.len], has_more, |e, so_far| {
            let row = List { len: columns, ..e.new_list(table.item, columns) };
            vec![e.push_item(List { len: so_far[0], ..table }, &row.words()).len]
        });
        List { len, ..table }.words()
    }

    /// The address of an item, after whatever check `op` makes.
    fn item_for(&mut self, op: &Op, list: List, index: Word) -> Word {
        if op.def.effects.may_trap() {
            let is_outside = self.compare("uge", index, list.len);
            self.crash_if(is_outside, Trap::OutOfBounds);
        }
        self.item_at(list, index)
    }

    fn load_item(&mut self, item: Type, address: Word) -> Vec<Word> {
        self.load_packed(address, &self.layouts.element(item), Memory::Elements(item))
    }

    fn store_item(&mut self, item: Type, address: Word, words: &[impl Copy + Into<LazyWord>]) {
        self.store_lazily(address, &self.layouts.element(item), &to_lazy_words(words), Memory::Elements(item));
    }

    /// What the runtime needs to know about a list's items: their stride, and how to retain and release a run of them.
    pub(super) fn elements(&mut self, item: Type) -> [Word; 3] {
        let stride = self.layouts.element(item).size;
        let mut over_run = |verb: &str, params: &[_], visit: fn(&mut Self, Type, &[LazyWord], &[Word])| {
            if !self.layouts.is_refcounted(item) {
                return self.constant(0, POINTER);
            }
            let name = format!("{verb}.each.{}", self.type_name(item));
            self.define(&name, Kind::Internal, params, &[], |e, params| {
                let first = e.index(0);
                e.emit_while(
                    &[first],
                    |e, index| (e.compare("ult", index[0], params[1]), index.to_vec()),
                    |e, index| {
                        let address = e.element_at(params[0], index[0], stride);
                        let words = e.defer_loads(address, &e.layouts.element(item), Memory::Elements(item));
                        visit(e, item, &words, params);
                        vec![e.binary_with("addi", index[0], 1)]
                    },
                );
                e.return_scalars(&[]);
            });
            self.address(&name)
        };
        let retain = over_run("retain", &[POINTER, I64], |e, item, words, _| e.retain(item, words));
        let release =
            over_run("release", &[POINTER, I64, I64], |e, item, words, params| e.release(item, words, params[2]));
        [self.index(stride as usize), retain, release]
    }
}
