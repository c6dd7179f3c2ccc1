//! Writes single MLIR ops: constants, arithmetic, memory accesses and structured control flow.

use super::module::context;
use super::statics::StaticValue;
use super::typed_ops::{BuildCast, create_integer, describe_access, find_binary_builder, parse_integer_predicate};
use super::{Emitter, Scalar};
use melior::dialect::llvm::{self, AllocaOptions, LoadStoreOptions};
use melior::dialect::{arith, scf};
use melior::ir::attribute::{DenseI32ArrayAttribute, DenseI64ArrayAttribute, TypeAttribute};
use melior::ir::operation::OperationMutLike;
use melior::ir::operation::{OperationBuilder, OperationLike, OperationResult};
use melior::ir::r#type::IntegerType;
use melior::ir::{Attribute, Block, BlockLike, Identifier, Operation, Region, RegionLike, Type, Value, ValueLike};

/// One scalar of a value, in MLIR.
#[derive(Clone, Copy)]
pub struct Word {
    pub(super) value: Value<'static, 'static>,
    pub ty: Scalar,
}

/// Identifies a [`Word`] in a hash map.
pub(super) type WordKey = *const std::ffi::c_void;

impl Word {
    pub(super) fn get_key(self) -> WordKey {
        self.value.to_raw().ptr
    }
}

pub(super) type BlockRef = melior::ir::BlockRef<'static, 'static>;

/// Not `arith.bitcast`, whose folder in MLIR 22 crashes on an undefined operand.
pub(super) const BITCAST: &str = "llvm.bitcast";

pub(super) const BOOL: Scalar = Scalar::Int(1);
pub(super) const I64: Scalar = Scalar::Int(64);
pub(super) const POINTER: Scalar = Scalar::Pointer;

/// The kinds of memory that never overlap, which LLVM is told. A block changes kind only inside the runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    /// The first word of a cell: its reference count and small fields, or the link of a free one.
    CellHead,
    CellBody,
    /// Either part of a cell.
    Cell,
    Allocator,
    BufferHeader,
    Elements(terrace_dialects::Type),
    Globals,
    /// It may overlap any of the others.
    Unknown,
}

/// An op under construction.
pub(super) struct OpBuilder(OperationBuilder<'static>);

impl OpBuilder {
    pub fn attribute(self, name: &str, value: impl Into<Attribute<'static>>) -> Self {
        Self(self.0.add_attributes(&[(Identifier::new(context(), name), value.into())]))
    }

    pub fn integer(self, name: &str, value: i64, bits: u32) -> Self {
        self.attribute(name, create_integer(value, bits))
    }

    pub fn sizes(self, name: &str, sizes: &[i32]) -> Self {
        self.attribute(name, DenseI32ArrayAttribute::new(context(), sizes))
    }

    pub fn with(self, change: impl FnOnce(OperationBuilder<'static>) -> OperationBuilder<'static>) -> Self {
        Self(change(self.0))
    }

    pub fn build(self) -> Operation<'static> {
        self.0.build().expect("an op with stated result types always builds")
    }
}

pub(super) fn values(words: &[Word]) -> Vec<Value<'static, 'static>> {
    words.iter().map(|word| word.value).collect()
}

pub(super) fn scalars(words: &[Word]) -> Vec<Scalar> {
    words.iter().map(|word| word.ty).collect()
}

pub(super) fn mlir_type(scalar: Scalar) -> Type<'static> {
    match scalar {
        Scalar::Int(bits) => IntegerType::new(context(), bits).into(),
        Scalar::Float(32) => Type::float32(context()),
        Scalar::Float(_) => Type::float64(context()),
        Scalar::Pointer => llvm::r#type::pointer(context(), 0),
        Scalar::Address(space) => llvm::r#type::pointer(context(), space),
        Scalar::Vector { lanes, bits, is_float } => {
            Type::vector(&[lanes.into()], mlir_type(if is_float { Scalar::Float(bits) } else { Scalar::Int(bits) }))
        }
    }
}

pub(super) fn mlir_types(scalars: &[Scalar]) -> Vec<Type<'static>> {
    scalars.iter().copied().map(mlir_type).collect()
}

pub(super) fn bytes_type(size: usize) -> Type<'static> {
    llvm::r#type::array(mlir_type(Scalar::Int(8)), size as u32)
}

impl Emitter<'_> {
    /// An op of any dialect that needs no attributes.
    pub fn op(&mut self, name: &str, operands: &[Word], results: &[Scalar]) -> Vec<Word> {
        self.finish(self.builder(name, operands), results)
    }

    /// The same with attributes, each a name and MLIR's text for its value. Panics if that text is not valid.
    pub fn op_with(
        &mut self,
        name: &str,
        operands: &[Word],
        attributes: &[(&str, &str)],
        results: &[Scalar],
    ) -> Vec<Word> {
        let builder = self.builder(name, operands);
        let builder =
            attributes.iter().fold(builder, |builder, (name, text)| builder.attribute(name, self.parsed(text)));
        self.finish(builder, results)
    }

    pub(super) fn builder(&self, name: &str, operands: &[Word]) -> OpBuilder {
        // melior keeps a pointer to the name until the op is built, so it has to outlive the caller's string.
        let mut names = self.op_names.borrow_mut();
        let name = names.get(name).copied().unwrap_or_else(|| terrace_dialects::Symbol::new(name).as_str());
        names.insert(name);
        OpBuilder(OperationBuilder::new(name, self.location).add_operands(&values(operands)))
    }

    pub(super) fn finish(&mut self, builder: OpBuilder, results: &[Scalar]) -> Vec<Word> {
        self.append_typed(builder.with(|op| op.add_results(&mlir_types(results))).build(), results)
    }

    pub(super) fn append(&mut self, builder: OpBuilder, results: &[Type<'static>]) -> Vec<Value<'static, 'static>> {
        self.append_op(builder.with(|op| op.add_results(results)).build())
    }

    /// Appends an op, such as one from melior's typed builders, and returns its results.
    pub(super) fn append_op(&mut self, op: Operation<'static>) -> Vec<Value<'static, 'static>> {
        let op = self.body.insertion_block.append_operation(op);
        (0..op.result_count()).map(|index| op.result(index).expect("the op has this result").into()).collect()
    }

    pub(super) fn append_typed(&mut self, op: Operation<'static>, results: &[Scalar]) -> Vec<Word> {
        self.append_op(op).into_iter().zip(results).map(|(value, &ty)| Word { value, ty }).collect()
    }

    /// An attribute from its text, which is parsed once.
    pub(super) fn parsed(&mut self, text: &str) -> Attribute<'static> {
        if !self.attributes.contains_key(text) {
            self.attributes
                .insert(text.into(), Attribute::parse(context(), text).expect("the emitter's attributes parse"));
        }
        self.attributes[text]
    }

    /// Adds an op at the start of the function, where it runs once and dominates everything.
    pub(super) fn at_entry(&mut self, op: Operation<'static>, ty: Scalar) -> Word {
        let op = self.body.entry.insert_operation(0, op);
        Word { value: op.result(0).expect("the op has a result").into(), ty }
    }

    /// Adds an op next to the constant that it uses, in the entry block.
    fn insert_after(&mut self, constant: Word, op: Operation<'static>, ty: Scalar) -> Word {
        let anchor = OperationResult::try_from(constant.value).expect("a constant is a result").owner();
        let op = self.body.entry.insert_operation_after(anchor, op);
        Word { value: op.result(0).expect("the op has a result").into(), ty }
    }

    /// A number, or a pointer with this address.
    pub fn constant(&mut self, bits: u128, ty: Scalar) -> Word {
        if let Some(&known) = self.body.constants.get(&(Some(bits), ty)) {
            return known;
        }
        let location = self.location;
        let create_constant = |value: Attribute<'static>| arith::constant(context(), value, location);
        let op = match ty {
            Scalar::Pointer | Scalar::Address(_) | Scalar::Vector { .. } if bits == 0 => {
                llvm::zero(mlir_type(ty), location)
            }
            Scalar::Pointer => {
                let address = self.constant(bits, I64);
                let cast = self.builder("llvm.inttoptr", &[address]).with(|op| op.add_results(&[mlir_type(ty)]));
                let pointer = self.insert_after(address, cast.build(), POINTER);
                self.record_static_value(pointer, StaticValue::Bits(bits));
                return *self.body.constants.entry((Some(bits), ty)).or_insert(pointer);
            }
            Scalar::Int(1) => create_constant(create_integer(-(bits as i64), 1).into()),
            Scalar::Int(width @ ..=64) => {
                let signed = terrace_dialects::Type::int(width).signed(bits);
                create_constant(create_integer(signed as i64, width).into())
            }
            _ => create_constant(self.parsed(&format!("0x{bits:X} : {}", mlir_type(ty)))),
        };
        let constant = self.at_entry(op, ty);
        self.record_static_value(constant, StaticValue::Bits(bits));
        *self.body.constants.entry((Some(bits), ty)).or_insert(constant)
    }

    pub fn index(&mut self, number: usize) -> Word {
        self.constant(number as u128, I64)
    }

    /// A value that nothing will look at.
    pub(super) fn undefined(&mut self, ty: Scalar) -> Word {
        let known = self.body.constants.get(&(None, ty)).copied();
        let word = known.unwrap_or_else(|| self.at_entry(llvm::undef(mlir_type(ty), self.location), ty));
        *self.body.constants.entry((None, ty)).or_insert(word)
    }

    pub(super) fn is_undefined(&self, word: Word) -> bool {
        self.body.constants.get(&(None, word.ty)).is_some_and(|undefined| undefined.value == word.value)
    }

    /// A stack slot. It is made in the entry block, so a loop cannot pile them up.
    pub(super) fn slot(&mut self, bytes: usize) -> Word {
        self.aligned_slot(bytes, 8)
    }

    /// The type of a slot's address.
    pub(super) fn stack_pointer(&self) -> Scalar {
        Some(self.target.arch.stack_space()).filter(|&space| space != 0).map_or(POINTER, Scalar::Address)
    }

    pub(super) fn aligned_slot(&mut self, bytes: usize, alignment: u32) -> Word {
        self.slot_for(bytes_type(bytes), alignment)
    }

    pub(super) fn slot_for(&mut self, ty: Type<'static>, alignment: u32) -> Word {
        let one = self.index(1);
        let options = AllocaOptions::new()
            .elem_type(Some(TypeAttribute::new(ty)))
            .align(Some(create_integer(alignment.into(), 64)));
        let alloca = llvm::alloca(context(), one.value, mlir_type(self.stack_pointer()), self.location, options);
        self.insert_after(one, alloca, self.stack_pointer())
    }

    /// An `arith` op, such as `addi`, whose result has its operands' type.
    pub fn binary(&mut self, name: &str, left: Word, right: Word) -> Word {
        match find_binary_builder(name) {
            Some(build) => {
                Word { value: self.append_value(build(left.value, right.value, self.location)), ty: left.ty }
            }
            None => self.op(&format!("arith.{name}"), &[left, right], &[left.ty])[0],
        }
    }

    /// [`binary`](Self::binary), with a constant on the right.
    pub fn binary_with(&mut self, name: &str, left: Word, right: u128) -> Word {
        let right = self.constant(right, left.ty);
        self.binary(name, left, right)
    }

    /// Compares integers or pointers.
    pub fn compare(&mut self, predicate: &str, left: Word, right: Word) -> Word {
        let predicate = parse_integer_predicate(predicate);
        if left.ty == POINTER {
            // The two dialects number their predicates alike.
            let comparison = self.builder("llvm.icmp", &[left, right]).integer("predicate", predicate as i64, 64);
            return self.finish(comparison, &[BOOL])[0];
        }
        Word {
            value: self.append_value(arith::cmpi(context(), predicate, left.value, right.value, self.location)),
            ty: BOOL,
        }
    }

    pub fn compare_with(&mut self, predicate: &str, left: Word, right: u128) -> Word {
        let right = self.constant(right, left.ty);
        self.compare(predicate, left, right)
    }

    pub fn select(&mut self, condition: Word, first: Word, second: Word) -> Word {
        self.append_typed(arith::select(condition.value, first.value, second.value, self.location), &[first.ty])[0]
    }

    /// The same bits as another type, zero-extended or truncated to fit.
    pub fn convert(&mut self, word: Word, to: Scalar) -> Word {
        let converted = match (word.ty, to) {
            (from, to) if from == to => return word,
            (Scalar::Pointer, _) => self.op("llvm.ptrtoint", &[word], &[I64])[0],
            (Scalar::Address(_) | Scalar::Vector { .. }, _) => unreachable!("these share a slot only with their like"),
            (Scalar::Float(bits), _) => self.emit_cast(llvm::bitcast, word, Scalar::Int(bits)),
            (I64, Scalar::Pointer) => self.op("llvm.inttoptr", &[word], &[to])[0],
            (Scalar::Int(from), Scalar::Float(bits)) if from == bits => self.emit_cast(llvm::bitcast, word, to),
            (Scalar::Int(from), _) => {
                let bits = if let Scalar::Int(bits) = to { bits } else { 8 * to.bytes() };
                self.emit_cast(if from < bits { arith::extui } else { arith::trunci }, word, Scalar::Int(bits))
            }
        };
        self.convert(converted, to)
    }

    pub(super) fn emit_cast(&self, build: BuildCast, word: Word, ty: Scalar) -> Word {
        Word { value: self.append_value(build(word.value, mlir_type(ty), self.location)), ty }
    }

    /// Tells LLVM which way a condition usually goes.
    pub fn expect(&mut self, condition: Word, usually: bool) -> Word {
        if self.is_quick {
            return condition;
        }
        let usually = self.constant(usually.into(), BOOL);
        self.op("llvm.intr.expect", &[condition, usually], &[BOOL])[0]
    }

    pub fn emit_byte_offset(&mut self, pointer: Word, bytes: i64) -> Word {
        self.build_offset(pointer, bytes)
    }

    pub(super) fn build_offset(&self, pointer: Word, bytes: i64) -> Word {
        if bytes == 0 {
            return pointer;
        }
        let (indices, [byte, ty]) =
            (DenseI32ArrayAttribute::new(context(), &[bytes as i32]), [Scalar::Int(8), pointer.ty].map(mlir_type));
        let gep = llvm::get_element_ptr(context(), pointer.value, indices, byte, ty, self.location);
        Word { value: self.append_value(gep), ty: pointer.ty }
    }

    /// The address of an element in an array that reaches at least that far.
    pub fn element_at(&mut self, array: Word, index: Word, stride: u32) -> Word {
        /// In a `getelementptr`, this stands for an index that is an operand.
        const DYNAMIC: i32 = i32::MIN;
        const IN_BOUNDS: i64 = 3;
        let gep = self.builder("llvm.getelementptr", &[array, index]).sizes("rawConstantIndices", &[DYNAMIC]);
        let gep = gep.attribute("elem_type", TypeAttribute::new(bytes_type(stride as usize)));
        self.finish(gep.integer("noWrapFlags", IN_BOUNDS, 32), &[array.ty])[0]
    }

    /// The pointer, rounded down to a multiple of a power of two.
    pub(super) fn align_down(&mut self, pointer: Word, alignment: usize) -> Word {
        let bits = 8 * self.layouts.pointer_bytes();
        let mask = self.constant((1 << bits) - alignment as u128, Scalar::Int(bits));
        self.op("llvm.intr.ptrmask", &[pointer, mask], &[POINTER])[0]
    }

    pub fn load(&mut self, pointer: Word, offset: usize, ty: Scalar, memory: Memory) -> Word {
        let address = self.emit_byte_offset(pointer, offset as i64);
        let options = self.describe_memory_access(ty, memory);
        Word { value: self.emit_load(address.value, mlir_type(ty), options), ty }
    }

    pub fn store(&mut self, pointer: Word, offset: usize, word: Word, memory: Memory) {
        if !self.is_undefined(word) {
            let address = self.emit_byte_offset(pointer, offset as i64);
            let options = self.describe_memory_access(word.ty, memory);
            self.emit_store(address.value, word.value, options);
        }
    }

    /// A store to any address, which may overlap any kind of memory.
    pub(super) fn store_unaligned(&mut self, pointer: Word, offset: i64, word: Word) {
        let address = self.emit_byte_offset(pointer, offset);
        self.emit_store(address.value, word.value, describe_access(1, None));
    }

    /// A load from any address, which may overlap any kind of memory.
    pub(super) fn load_unaligned(&self, address: Word, ty: Scalar) -> Word {
        Word { value: self.emit_load(address.value, mlir_type(ty), describe_access(1, None)), ty }
    }

    pub(super) fn describe_memory_access(&mut self, ty: Scalar, memory: Memory) -> LoadStoreOptions<'static> {
        describe_access(self.get_alignment(ty), self.get_alias_tag(memory))
    }

    pub(super) fn get_alignment(&self, ty: Scalar) -> u32 {
        ty.bytes_with(self.layouts.pointer_bytes()).min(ty.alignment())
    }

    pub(super) fn get_alias_tag(&mut self, memory: Memory) -> Option<Attribute<'static>> {
        if let Some(&tag) = self.alias_tags.get(&memory) {
            return Some(tag);
        }
        let name = match memory {
            // No pass would read the tag.
            _ if self.is_quick => return None,
            Memory::Unknown => return None,
            Memory::Elements(item) => format!("Elements.{}", self.type_name(item)),
            _ => format!("{memory:?}"),
        };
        let describe = |name: &str, parent: &str| format!(r#"<id = "{name}", members = {{<{parent}, 0>}}>"#);
        let root = r#"#llvm.tbaa_root<id = "terrace">"#;
        let node = match memory {
            Memory::CellHead | Memory::CellBody => {
                describe(&name, &format!("#llvm.tbaa_type_desc{}", describe("Cell", root)))
            }
            _ => describe(&name, root),
        };
        let tag = self.parsed(&format!("[#llvm.tbaa_tag<base_type = {node}, access_type = {node}, offset = 0>]"));
        Some(*self.alias_tags.entry(memory).or_insert(tag))
    }

    pub(super) fn new_block(&self, params: &[Scalar]) -> (Block<'static>, Vec<Word>) {
        let block = Block::new(&[]);
        let params =
            params.iter().map(|&ty| Word { value: block.add_argument(mlir_type(ty), self.location), ty }).collect();
        (block, params)
    }

    /// A region of one block, which `fill` must terminate.
    pub(super) fn region(&mut self, params: &[Scalar], fill: impl FnOnce(&mut Self, &[Word])) -> Region<'static> {
        let (region, (block, params)) = (Region::new(), self.new_block(params));
        let outer = std::mem::replace(&mut self.body.insertion_block, region.append_block(block));
        self.body.nesting += 1;
        fill(self, &params);
        self.body.nesting -= 1;
        self.body.insertion_block = outer;
        region
    }

    /// A region that yields what `fill` returns, and the types of that.
    fn build_yielding_region(&mut self, fill: impl FnOnce(&mut Self) -> Vec<Word>) -> (Region<'static>, Vec<Scalar>) {
        let mut types = Vec::new();
        let region = self.region(&[], |e, _| {
            let results = fill(e);
            types = scalars(&results);
            e.append_op(scf::r#yield(&values(&results), e.location));
        });
        (region, types)
    }

    pub fn if_else(
        &mut self,
        condition: Word,
        then: impl FnOnce(&mut Self) -> Vec<Word>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Word>,
    ) -> Vec<Word> {
        let ((then, types), (otherwise, _)) = (self.build_yielding_region(then), self.build_yielding_region(otherwise));
        self.append_typed(scf::r#if(condition.value, &mlir_types(&types), then, otherwise, self.location), &types)
    }

    pub fn emit_if(&mut self, condition: Word, then: impl FnOnce(&mut Self)) {
        let (then, _) = self.build_yielding_region(|e| {
            then(e);
            Vec::new()
        });
        self.append_op(scf::r#if(condition.value, &[], then, Region::new(), self.location));
    }

    /// Runs `arm` with the index of the case that equals `key`, a small number, or else with the number of cases.
    pub(super) fn switch(
        &mut self,
        key: Word,
        cases: &[u64],
        mut arm: impl FnMut(&mut Self, usize) -> Vec<Word>,
    ) -> Vec<Word> {
        if cases.is_empty() {
            return arm(self, 0);
        }
        let (mut regions, types): (Vec<_>, Vec<_>) =
            (0..=cases.len()).map(|index| self.build_yielding_region(|e| arm(e, index))).unzip();
        let result_types = mlir_types(&types[0]);
        let op = if let [only] = cases {
            let (is_equal, otherwise, then) =
                (self.compare_with("eq", key, (*only).into()), regions.remove(1), regions.remove(0));
            scf::r#if(is_equal.value, &result_types, then, otherwise, self.location)
        } else {
            regions.rotate_right(1);
            let index = self.append_value(arith::index_castui(key.value, Type::index(context()), self.location));
            let cases =
                DenseI64ArrayAttribute::new(context(), &cases.iter().map(|&case| case as i64).collect::<Vec<_>>());
            scf::index_switch(context(), index, &result_types, cases, regions, self.location)
        };
        self.append_typed(op, &types[0])
    }

    /// An `scf.for` in steps of 1. `emit_body` gets the index and the carried values, and returns the next ones.
    pub fn emit_for(
        &mut self,
        is_signed: bool,
        [lower, upper]: [Word; 2],
        initial_values: &[Word],
        emit_body: impl FnOnce(&mut Self, Word, &[Word]) -> Vec<Word>,
    ) -> Vec<Word> {
        let (step, types) = (self.constant(1, lower.ty), scalars(initial_values));
        let body = self.region(&[&[lower.ty], &types[..]].concat(), |e, params| {
            let next_values = emit_body(e, params[0], &params[1..]);
            e.append_op(scf::r#yield(&values(&next_values), e.location));
        });
        let builder = self.builder("scf.for", &[&[lower, upper, step], initial_values].concat());
        let builder = if is_signed { builder } else { builder.attribute("unsignedCmp", Attribute::unit(context())) };
        let builder =
            self.get_loop_annotation().into_iter().fold(builder, |op, it| op.attribute("loop_annotation", it));
        self.finish(builder.with(|op| op.add_regions([body])), &types)
    }

    /// A loop. `test` returns whether to continue and what to pass on: to `step`, or else out of the loop.
    /// `step` returns the next values for `test`.
    pub fn emit_while(
        &mut self,
        first: &[Word],
        test: impl FnOnce(&mut Self, &[Word]) -> (Word, Vec<Word>),
        step: impl FnOnce(&mut Self, &[Word]) -> Vec<Word>,
    ) -> Vec<Word> {
        let mut types = Vec::new();
        let before = self.region(&scalars(first), |e, carried| {
            let (continues, passed) = test(e, carried);
            types = scalars(&passed);
            e.append_op(scf::condition(continues.value, &values(&passed), e.location));
        });
        let after = self.region(&types, |e, passed| {
            let next = step(e, passed);
            e.append_op(scf::r#yield(&values(&next), e.location));
        });
        let mut repeat = scf::r#while(&values(first), &mlir_types(&types), before, after, self.location);
        self.get_loop_annotation().into_iter().for_each(|it| repeat.set_attribute("loop_annotation", it));
        self.append_typed(repeat, &types)
    }
}
