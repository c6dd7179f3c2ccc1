//! Cells: references and their tags, building and loading, taking apart, reuse and holes.

use super::builder::{I64, POINTER};
use super::{Emitter, Lowering, Memory, Scalar, Word};
use terrace_analysis::layout::{CELL_ALIGNMENT, Packing, TagLocation};
use terrace_dialects::ops::rc;
use terrace_dialects::{Op, OpDef, Type, TypeKind, Value};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&rc::ALLOC, |e, op| e.build(op, Emitter::allocate)),
    (&rc::REUSE, |e, op| {
        let (cell, token) = (e.variant_of(op, op.result()), e.words(op.operands[0]));
        let has_storage = e.has_storage(op.operands[0]);
        let address = e.if_else(has_storage, |_| token, |e| vec![e.allocate(cell.packing.size)])[0];
        // A token that shares no field with the new cell may come from one without a reference count.
        if op.fields().is_empty() {
            e.initialize_refcount(&cell, address);
        }
        vec![e.fill(&cell, address, &e.flatten(&op.operands[1..]), op.fields())]
    }),
    (&rc::LOAD, |e, op| {
        let (cell, [reference]) = (e.variant_of(op, op.operands[0]), e.operands(op));
        let load = |e: &mut Emitter| {
            let address = e.address_of(&cell, reference);
            e.load_scalars(address, &cell.packing.scalars)
        };
        e.emit_unless_small(&cell, reference, |e| vec![e.small_payload(&cell, reference)], load)
    }),
    (&rc::TAKE, take),
    (&rc::SALVAGE, take),
    (&rc::OPEN, |e, op| {
        e.frame.opened.insert(op.result());
        take(e, op)
    }),
    (&rc::FREE, |e, op| {
        if let (TypeKind::Token(size), [address]) = (e.ty(op.operands[0]).kind(), e.operands(op)) {
            let has_storage = e.has_storage(op.operands[0]);
            e.emit_if(has_storage, |e| e.free(address, *size));
        }
        Vec::new()
    }),
    (&rc::HOLE, |e, _| vec![e.undefined(POINTER)]),
    (&rc::CONTEXT, |e, _| vec![e.slot(8); 2]),
    (&rc::EXTEND, |e, op| {
        let (cell, [root, hole, reference]) = (e.variant_of(op, op.operands[1]), e.operands(op));
        e.store(hole, 0, reference, Memory::Cell);
        let (address, fields) = (e.address_of(&cell, reference), e.split(&cell.field_types, &cell.packing.scalars));
        vec![root, e.emit_byte_offset(address, fields[op.field() as usize][0].1.into())]
    }),
    (&rc::CLOSE, |e, op| {
        let [root, hole, reference] = e.operands(op);
        e.store(hole, 0, reference, Memory::Cell);
        vec![e.load(root, 0, POINTER, Memory::Cell)]
    }),
];

/// One variant that is a cell.
pub(super) struct Cell {
    pub field_types: Vec<Type>,
    pub packing: Packing,
    pub key: u64,
    pub small_key: Option<u64>,
    pub has_refcount: bool,
    pub tag: TagLocation,
    /// Whether the code also serves other variants with this payload, so the tag is not known.
    pub is_mixed: bool,
}

impl Cell {
    /// What a reference adds to the cell's address.
    pub fn tag_bits(&self) -> u64 {
        if self.tag == TagLocation::Reference { self.key } else { 0 }
    }
}

/// In a cell without a reference count, a wide scalar can span the head and the body.
fn memory_at(offset: u32, scalar: Scalar) -> Memory {
    match offset {
        CELL_ALIGNMENT.. => Memory::CellBody,
        _ if offset + scalar.bytes() <= CELL_ALIGNMENT => Memory::CellHead,
        _ => Memory::Cell,
    }
}

/// `rc.take`, `rc.salvage` and `rc.open`.
fn take(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let ty = e.ty(op.operands[0]);
    let (field_types, depth) = (e.ir.field_types(ty, op.variant()), e.index(0));
    let dropped = (0..field_types.len()).filter(|&field| op.fields().binary_search(&(field as u32)).is_err());
    let dropped: Vec<_> = dropped.filter(|&field| e.layouts.is_refcounted(field_types[field])).collect();
    let Some(cell) = e.ir.cell_size(ty, op.variant()).map(|_| e.variant_of(op, op.operands[0])) else {
        let payload = e.project_payload(ty, op.variant(), &e.get_lazy_words(op.operands[0]));
        let fields = e.split(&field_types, &payload);
        dropped.iter().for_each(|&field| e.release(field_types[field], fields[field], depth));
        return Vec::new();
    };
    let words = e.words(op.operands[0]);
    let (address, size) = (e.address_of(&cell, words[0]), cell.packing.size);
    let when_unique = |e: &mut Emitter| {
        let fields = e.split(&field_types, &cell.packing.scalars);
        let loaded: Vec<_> = dropped.iter().map(|&field| e.load_scalars(address, fields[field])).collect();
        if op.results.is_empty() {
            e.free(address, size);
        }
        dropped.iter().zip(loaded).for_each(|(&field, words)| e.release(field_types[field], &words, depth));
        vec![address; op.results.len()]
    };
    let when_shared = |e: &mut Emitter| {
        op.operands[1..].iter().for_each(|&kept| e.retain(e.ty(kept), &e.get_lazy_words(kept)));
        let mut tokens = Vec::from_iter(op.is(&rc::SALVAGE).then(|| e.constant(0, POINTER)));
        if op.is(&rc::OPEN) {
            let (copy, payload) = (e.allocate(size), e.load_scalars(address, &cell.packing.scalars));
            e.initialize_refcount(&cell, copy);
            e.store_scalars(copy, &cell.packing.scalars, &payload);
            tokens.push(copy);
        }
        e.count_shared_take(op, &tokens);
        tokens
    };
    if !cell.has_refcount {
        return e.emit_unless_small(&cell, words[0], |_| Vec::new(), when_unique);
    }
    let in_cell = |e: &mut Emitter| {
        if !e.has_atomic_refcounts(ty) && !e.ir.is_library() {
            return e.emit_cell_decrement(ty, address, Some(true), when_unique, when_shared);
        }
        // Another thread may free a shared cell as soon as this reference ends, so it ends last.
        let is_unique = if e.has_atomic_refcounts(ty) {
            e.atomic_is_unique(address, e.layouts.get_refcount_scalar())
        } else {
            let count = e.load(address, 0, e.layouts.get_refcount_scalar(), Memory::CellHead);
            let is_unique = e.compare_with("eq", count, 1);
            e.expect(is_unique, true)
        };
        e.if_else(is_unique, when_unique, |e| {
            let token = when_shared(e);
            e.release(ty, &words, depth);
            token
        })
    };
    e.emit_unless_small(&cell, words[0], |_| Vec::new(), in_cell)
}

impl Emitter<'_> {
    pub(super) fn cell(&self, ty: Type, variant: u32) -> Option<Cell> {
        self.ir.cell_size(ty, variant)?;
        let cells = self.layouts.cells(ty);
        let variant_layout = &cells.variants[variant as usize];
        let (field_types, packing) = (self.ir.field_types(ty, variant), variant_layout.packing.clone()?);
        Some(Cell {
            field_types,
            packing,
            key: variant_layout.key,
            small_key: variant_layout.small_key,
            has_refcount: cells.has_refcount,
            is_mixed: false,
            tag: cells.tag,
        })
    }

    pub(super) fn variant_of(&self, op: &Op, value: Value) -> Cell {
        let cell = self.cell(self.ty(value), op.variant()).expect("the verifier has found this variant to be a cell");
        Cell { is_mixed: self.frame.mixed_variants.contains(&value), ..cell }
    }

    pub(super) fn has_storage(&mut self, token: Value) -> Word {
        match (self.frame.opened.contains(&token), self.words(token)[0]) {
            (true, _) => self.constant(1, super::builder::BOOL),
            (false, address) => self.compare_with("ne", address, 0),
        }
    }

    fn untagged(&mut self, reference: Word) -> Word {
        self.align_down(reference, CELL_ALIGNMENT as usize)
    }

    pub(super) fn address_of(&mut self, cell: &Cell, reference: Word) -> Word {
        if cell.is_mixed && cell.tag == TagLocation::Reference {
            self.untagged(reference)
        } else {
            self.emit_byte_offset(reference, -(cell.tag_bits() as i64))
        }
    }

    /// Runs `then` with the cell's address, unless the reference is an immediate. Returns its results, or `otherwise`.
    pub(super) fn if_cell(
        &mut self,
        ty: Type,
        reference: Word,
        otherwise: &[Word],
        then: impl FnOnce(&mut Self, Word) -> Vec<Word>,
    ) -> Vec<Word> {
        let cells = self.layouts.cells(ty);
        let then = |e: &mut Self| {
            let address = if cells.tag == TagLocation::Reference { e.untagged(reference) } else { reference };
            then(e, address)
        };
        if cells.immediates == 0 {
            return then(self);
        }
        let key = if self.ir.small.contains_key(&ty) { self.reference_key(ty, reference) } else { reference };
        let is_cell = self.compare_with("uge", key, cells.immediates.into());
        self.if_else(is_cell, then, |_| otherwise.to_vec())
    }

    pub(super) fn reference_key(&mut self, ty: Type, reference: Word) -> Word {
        let cells = self.layouts.cells(ty);
        if cells.tag == TagLocation::Nowhere && cells.immediates == 1 {
            return self.compare_with("ne", reference, 0);
        }
        let bits = self.convert(reference, I64);
        match cells.tag {
            TagLocation::Reference => self.binary_with("andi", bits, (CELL_ALIGNMENT - 1).into()),
            TagLocation::Nowhere => self.binary_with("minui", bits, cells.immediates.into()),
            TagLocation::Cell { offset, scalar } => self.if_cell(ty, reference, &[bits], |e, address| {
                let tag = e.load(address, offset as usize, scalar, memory_at(offset, scalar));
                vec![e.convert(tag, I64)]
            })[0],
        }
    }

    pub(super) fn load_scalars(&mut self, address: Word, slots: &[(Scalar, u32)]) -> Vec<Word> {
        slots
            .iter()
            .map(|&(scalar, offset)| self.load(address, offset as usize, scalar, memory_at(offset, scalar)))
            .collect()
    }

    fn store_scalars(&mut self, address: Word, slots: &[(Scalar, u32)], words: &[Word]) {
        slots
            .iter()
            .zip(words)
            .for_each(|(&(_, offset), &word)| self.store(address, offset as usize, word, memory_at(offset, word.ty)));
    }

    pub(super) fn initialize_refcount(&mut self, cell: &Cell, address: Word) {
        if cell.has_refcount {
            let one = self.constant(1, self.layouts.get_refcount_scalar());
            self.store(address, 0, one, Memory::CellHead);
        }
    }

    /// The reference to the op's variant, in memory from `allocate` if it needs any.
    pub(super) fn build(&mut self, op: &Op, allocate: fn(&mut Self, u32) -> Word) -> Vec<Word> {
        let (cell, payload) = (self.variant_of(op, op.result()), self.flatten(&op.operands));
        let in_cell = |e: &mut Self, payload: &[Word]| {
            let address = allocate(e, cell.packing.size);
            e.initialize_refcount(&cell, address);
            vec![e.fill(&cell, address, payload, &[])]
        };
        match cell.small_key {
            Some(key) => {
                self.small_or_else((op.def.name, self.ty(op.result()), op.variant()), key, payload[0], in_cell)
            }
            None => in_cell(self, &payload),
        }
    }

    /// Writes the tag and the fields that are not `unchanged`, and returns the reference.
    pub(super) fn fill(&mut self, cell: &Cell, address: Word, payload: &[Word], unchanged: &[u32]) -> Word {
        if let TagLocation::Cell { offset, scalar } = cell.tag {
            let tag = self.constant(cell.key.into(), scalar);
            self.store(address, offset as usize, tag, memory_at(offset, scalar));
        }
        let fields = self
            .split(&cell.field_types, &cell.packing.scalars)
            .into_iter()
            .zip(self.split(&cell.field_types, payload));
        for (_, (slots, words)) in (0..).zip(fields).filter(|(field, _)| unchanged.binary_search(field).is_err()) {
            self.store_scalars(address, slots, words);
        }
        self.emit_byte_offset(address, cell.tag_bits() as i64)
    }
}
