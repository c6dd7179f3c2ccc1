//! Writes single ops on values that may be vectors.

use super::builder::{BOOL, OpBuilder, POINTER, bytes_type, mlir_type};
use super::module::context;
use super::{Emitter, Memory, Scalar, Word};
use melior::dialect::llvm;
use melior::ir::attribute::DenseI64ArrayAttribute;
use melior::ir::{Type, Value};
use terrace_dialects::ops::arith;

/// A vector of `lanes` scalars or, if that is 1, the scalar itself.
#[derive(Clone, Copy)]
pub struct Vector {
    pub value: Value<'static, 'static>,
    pub scalar: Scalar,
    pub lanes: usize,
}

impl From<Word> for Vector {
    fn from(word: Word) -> Self {
        let (scalar, lanes) = Self::split_type(word.ty);
        Self { value: word.value, scalar, lanes }
    }
}

impl Vector {
    /// The scalar in each lane of `ty`, and the number of lanes.
    pub fn split_type(ty: Scalar) -> (Scalar, usize) {
        let Scalar::Vector { lanes, bits, is_float } = ty else { return (ty, 1) };
        (if is_float { Scalar::Float(bits) } else { Scalar::Int(bits) }, lanes as usize)
    }

    /// A vector of numbers as one word.
    pub fn into_word(self) -> Word {
        let ty = match self.scalar {
            Scalar::Int(bits) | Scalar::Float(bits) if self.lanes > 1 => {
                Scalar::Vector { lanes: self.lanes as u32, bits, is_float: self.scalar != Scalar::Int(bits) }
            }
            scalar => scalar,
        };
        Word { value: self.value, ty }
    }

    pub fn word(self) -> Word {
        Word { value: self.value, ty: self.scalar }
    }
}

fn vector_type(scalar: Scalar, lanes: usize) -> Type<'static> {
    if lanes == 1 { mlir_type(scalar) } else { Type::vector(&[lanes as u64], mlir_type(scalar)) }
}

impl Emitter<'_> {
    pub(super) fn build_vector_op(&self, name: &str, operands: &[Vector]) -> OpBuilder {
        self.builder(name, &operands.iter().map(|it| it.word()).collect::<Vec<_>>())
    }

    pub(super) fn vector_result(&mut self, builder: OpBuilder, scalar: Scalar, lanes: usize) -> Vector {
        Vector { value: self.append(builder, &[vector_type(scalar, lanes)])[0], scalar, lanes }
    }

    /// An op on each lane, with a result of this kind of scalar.
    pub(super) fn each(&mut self, name: &str, operands: &[Vector], scalar: Scalar) -> Vector {
        self.vector_result(self.build_vector_op(name, operands), scalar, operands[0].lanes)
    }

    pub(super) fn each_pair(&mut self, name: &str, left: Vector, right: Vector) -> Vector {
        Vector { value: self.binary(name, left.into_word(), right.into_word()).value, ..left }
    }

    pub(super) fn compare_each(&mut self, predicate: &str, left: Vector, right: Vector) -> Vector {
        let def = if matches!(left.scalar, Scalar::Float(_)) { &arith::CMPF } else { &arith::CMPI };
        let predicate = def.keywords.iter().take_while(|known| **known != predicate).count();
        self.vector_result(
            self.build_vector_op(def.name, &[left, right]).integer("predicate", predicate as i64, 64),
            BOOL,
            left.lanes,
        )
    }

    pub(super) fn select_each(&mut self, condition: Vector, first: Vector, second: Vector) -> Vector {
        Vector { value: self.select(condition.word(), first.word(), second.word()).value, ..first }
    }

    pub(super) fn broadcast(&mut self, word: Word, lanes: usize) -> Vector {
        if lanes == 1 {
            return word.into();
        }
        self.vector_result(self.builder("vector.broadcast", &[word]), word.ty, lanes)
    }

    /// A constant in every lane of a vector like `like`.
    pub(super) fn splat(&mut self, bits: u128, like: Vector) -> Vector {
        let word = self.constant(bits, like.scalar);
        self.broadcast(word, like.lanes)
    }

    pub(super) fn mask_of(&mut self, is_set: bool, lanes: usize) -> Vector {
        let bit = self.constant(is_set.into(), BOOL);
        self.broadcast(bit, lanes)
    }

    pub(super) fn lane(&mut self, vector: Vector, lane: usize) -> Word {
        if vector.lanes == 1 {
            return vector.word();
        }
        let position = DenseI64ArrayAttribute::new(context(), &[lane as i64]);
        self.vector_result(
            self.build_vector_op("vector.extract", &[vector]).attribute("static_position", position),
            vector.scalar,
            1,
        )
        .word()
    }

    pub(super) fn of_lanes(&mut self, lanes: &[Word]) -> Vector {
        let mut vector = self.broadcast(lanes[0], lanes.len());
        for (lane, &word) in lanes.iter().enumerate().skip(1) {
            let position = DenseI64ArrayAttribute::new(context(), &[lane as i64]);
            let insert =
                self.build_vector_op("vector.insert", &[word.into(), vector]).attribute("static_position", position);
            vector = self.vector_result(insert, vector.scalar, vector.lanes);
        }
        vector
    }

    /// The addresses of elements, which need not exist.
    pub(super) fn addresses_at(&mut self, array: Vector, index: Vector, stride: u32) -> Vector {
        let (lanes, element_type) = (array.lanes.max(index.lanes), bytes_type(stride as usize));
        let result_type = vector_type(POINTER, lanes);
        let gep = llvm::get_element_ptr_dynamic(
            context(),
            array.value,
            &[index.value],
            element_type,
            result_type,
            self.location,
        );
        Vector { value: self.append_value(gep), scalar: POINTER, lanes }
    }

    pub(super) fn address_at(&mut self, array: Word, index: Word, stride: u32) -> Word {
        self.addresses_at(array.into(), index.into(), stride).word()
    }

    /// Loads neighbouring scalars from one address, or one from each of a vector of them. Masked lanes are zero.
    pub(super) fn load_lanes(
        &mut self,
        from: Vector,
        scalar: Scalar,
        lanes: usize,
        mask: Option<Vector>,
        memory: Memory,
    ) -> Vector {
        if scalar == BOOL {
            let bytes = self.load_lanes(from, Scalar::Int(8), lanes, mask, memory);
            return self.each("arith.trunci", &[bytes], BOOL);
        }
        if from.lanes == 1 && mask.is_none() {
            let options = self.describe_memory_access(scalar, memory);
            return Vector { value: self.emit_load(from.value, vector_type(scalar, lanes), options), scalar, lanes };
        }
        let mask = mask.unwrap_or_else(|| self.mask_of(true, lanes));
        let zero =
            Vector { value: self.append_value(llvm::zero(vector_type(scalar, lanes), self.location)), scalar, lanes };
        let name = if from.lanes == 1 { "llvm.intr.masked.load" } else { "llvm.intr.masked.gather" };
        let load = self.build_vector_op(name, &[from, mask, zero]).integer("alignment", scalar.alignment().into(), 32);
        self.vector_result(load, scalar, lanes)
    }

    pub(super) fn store_lanes(&mut self, to: Vector, vector: Vector, memory: Memory) {
        let vector = if vector.scalar == BOOL { self.each("arith.extui", &[vector], Scalar::Int(8)) } else { vector };
        if to.lanes == 1 {
            let options = self.describe_memory_access(vector.scalar, memory);
            return self.emit_store(to.value, vector.value, options);
        }
        let all = self.mask_of(true, vector.lanes);
        let scatter = self.build_vector_op("llvm.intr.masked.scatter", &[vector, to, all]);
        self.finish(scatter.integer("alignment", vector.scalar.alignment().into(), 32), &[]);
    }
}
