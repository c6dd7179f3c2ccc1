//! The ops that melior has typed builders for, on MLIR's values of any type.
//!
//! [`OpBuilder`](super::builder::OpBuilder) serves the rest: ops that melior lacks, functions and calls, and ops with
//! operands or attributes that its builder cannot take, such as carried values, atomic orderings and flags.

use super::Emitter;
use super::module::context;
use melior::dialect::arith;
use melior::dialect::llvm::{self, LoadStoreOptions};
use melior::ir::attribute::{ArrayAttribute, DenseI64ArrayAttribute, IntegerAttribute};
use melior::ir::r#type::IntegerType;
use melior::ir::{Attribute, BlockLike, Location, Operation, Type};

pub(super) type MlirValue = melior::ir::Value<'static, 'static>;
type BuildBinary = fn(MlirValue, MlirValue, Location<'static>) -> Operation<'static>;
pub(super) type BuildCast = fn(MlirValue, Type<'static>, Location<'static>) -> Operation<'static>;

/// The builder of the op `arith.{name}`.
pub(super) fn find_binary_builder(name: &str) -> Option<BuildBinary> {
    macro_rules! select_builder {
        ($($builder:ident)*) => {
            match name {
                $(stringify!($builder) => Some(arith::$builder),)*
                _ => None,
            }
        };
    }
    select_builder!(addf addi andi divf divsi divui maxsi maxui minsi minui mulf muli ori remsi remui shli shrsi shrui subf subi xori)
}

/// Panics unless `name` is a predicate of `arith.cmpi`.
pub(super) fn parse_integer_predicate(name: &str) -> arith::CmpiPredicate {
    use arith::CmpiPredicate::*;
    match name {
        "eq" => Eq,
        "ne" => Ne,
        "slt" => Slt,
        "sle" => Sle,
        "sgt" => Sgt,
        "sge" => Sge,
        "ult" => Ult,
        "ule" => Ule,
        "ugt" => Ugt,
        "uge" => Uge,
        _ => panic!("`{name}` is not a predicate of `arith.cmpi`"),
    }
}

pub(super) fn create_integer(value: i64, bits: u32) -> IntegerAttribute<'static> {
    IntegerAttribute::new(IntegerType::new(context(), bits).into(), value)
}

/// The options of a load or store. `alias_tag` is an array of one TBAA tag.
pub(super) fn describe_access(alignment: u32, alias_tag: Option<Attribute<'static>>) -> LoadStoreOptions<'static> {
    let options = LoadStoreOptions::new().align(Some(create_integer(alignment.into(), 64)));
    alias_tag.map_or(options, |tag| options.tbaa(ArrayAttribute::try_from(tag).expect("an alias tag is an array")))
}

fn create_position(index: usize) -> DenseI64ArrayAttribute<'static> {
    DenseI64ArrayAttribute::new(context(), &[index as i64])
}

impl Emitter<'_> {
    /// Appends an op that has one result, and returns that.
    pub(super) fn append_value(&self, op: Operation<'static>) -> MlirValue {
        self.body.insertion_block.append_operation(op).result(0).expect("the op has a result").into()
    }

    pub(super) fn emit_load(
        &self,
        address: MlirValue,
        ty: Type<'static>,
        options: LoadStoreOptions<'static>,
    ) -> MlirValue {
        self.append_value(llvm::load(context(), address, ty, self.location, options))
    }

    pub(super) fn emit_store(&mut self, address: MlirValue, value: MlirValue, options: LoadStoreOptions<'static>) {
        self.append_op(llvm::store(context(), value, address, self.location, options));
    }

    pub(super) fn emit_poison(&self, ty: Type<'static>) -> MlirValue {
        self.append_value(llvm::poison(ty, self.location))
    }

    pub(super) fn extract_field(&self, aggregate: MlirValue, index: usize, ty: Type<'static>) -> MlirValue {
        self.append_value(llvm::extract_value(context(), aggregate, create_position(index), ty, self.location))
    }

    /// Returns `aggregate` with each of `fields` inserted at its index.
    pub(super) fn insert_fields(
        &self,
        aggregate: MlirValue,
        fields: impl IntoIterator<Item = (usize, MlirValue)>,
    ) -> MlirValue {
        fields.into_iter().fold(aggregate, |aggregate, (index, field)| {
            self.append_value(llvm::insert_value(context(), aggregate, create_position(index), field, self.location))
        })
    }

    pub(super) fn return_value(&mut self, value: Option<MlirValue>) {
        self.append_op(llvm::r#return(value, self.location));
    }

    pub(super) fn emit_unreachable(&mut self) {
        self.append_op(llvm::unreachable(self.location));
    }
}
