//! Defines and calls functions with the target's C convention.
//!
//! Each value passes through a stack slot in C's layout, from which the convention's pieces are cut. LLVM removes
//! the slots. Pointers become integers only here, and only where the convention says so.

use super::builder::{BOOL, OpBuilder, POINTER, mlir_type};
use super::functions::{Body, Kind};
use super::module::context;
use super::typed_ops::{MlirValue, describe_access};
use super::{Emitter, Lowering, Scalar, Word};
use melior::dialect::arith;
use melior::dialect::llvm::r#type as llvm;
use melior::ir::attribute::{FlatSymbolRefAttribute, StringAttribute, TypeAttribute};
use melior::ir::{Attribute, Block, BlockLike, Region, Type};
use terrace_analysis::c_abi::{CLayout, Convention, Mark, Passing, Piece, Unit};
use terrace_dialects::ops::c;
use terrace_dialects::{CType, OpDef, Prototype, Symbol};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[(&c::CALL, |e, op| {
    if e.ir.interface.host.is_some() {
        return e.call_hosted(op);
    }
    let (import, results) = (&e.ir.interface.imports[&op.symbol()], e.scalars_of(&op.results));
    let name = format!("import.{}", super::emitter::symbol_of(op.symbol()));
    e.flush_output();
    e.helper(&name, Kind::Internal, &e.flatten(&op.operands), &results, |e, words| e.call_c(import, words))
})];

const ONE_BIT: Piece = Piece::One(Unit::Int(1));

fn piece_type(piece: Piece) -> Type<'static> {
    let of = |unit| match unit {
        Unit::Int(bits) => mlir_type(Scalar::Int(bits)),
        Unit::Float(bits) => mlir_type(Scalar::Float(bits)),
        Unit::Pointer => mlir_type(POINTER),
        Unit::Vector => mlir_type(Scalar::Vector { lanes: 2, bits: 64, is_float: false }),
    };
    match piece {
        Piece::One(unit) => of(unit),
        Piece::Vector(count, unit) => Type::vector(&[count.into()], of(unit)),
        Piece::Array(count, unit) => llvm::array(of(unit), count),
    }
}

/// A function's type in the LLVM dialect, with the attributes of each parameter and of the result.
#[derive(Default)]
pub(super) struct Signature {
    pub params: Vec<(Type<'static>, String)>,
    pub result: Option<(Type<'static>, String)>,
    pub is_variadic: bool,
}

impl Signature {
    fn to_function_type(&self) -> TypeAttribute<'static> {
        let params: Vec<_> = self.params.iter().map(|(ty, _)| *ty).collect();
        let result = self.result.as_ref().map_or(llvm::void(context()), |(ty, _)| *ty);
        TypeAttribute::new(llvm::function(result, &params, self.is_variadic))
    }

    fn of(convention: &Convention) -> Self {
        let marked = |mark: &Option<Mark>| match mark {
            Some(Mark::SignExtended) => "llvm.signext",
            Some(Mark::ZeroExtended) => "llvm.zeroext",
            Some(Mark::StackAligned) => "llvm.alignstack = 8 : i64",
            None => "",
        };
        let in_memory = |how: &str, size: u32, alignment: u32| {
            (mlir_type(POINTER), format!("llvm.{how} = !llvm.array<{size} x i8>, llvm.align = {alignment} : i64"))
        };
        let mut signature = Self::default();
        match &convention.result {
            (_, Passing::Direct(pieces, mark)) => {
                let ty = match pieces.iter().map(|(piece, _)| piece_type(*piece)).collect::<Vec<_>>()[..] {
                    [] => None,
                    [only] => Some(only),
                    ref several => Some(llvm::r#struct(context(), several, false)),
                };
                signature.result = ty.map(|ty| (ty, marked(mark).into()));
            }
            (layout, _) => signature.params.push(in_memory("sret", layout.size, layout.alignment)),
        }
        for (layout, passing) in &convention.params {
            match passing {
                Passing::Direct(pieces, mark) => {
                    signature.params.extend(pieces.iter().map(|(piece, _)| (piece_type(*piece), marked(mark).into())));
                }
                Passing::Indirect => signature.params.push((mlir_type(POINTER), String::new())),
                Passing::OnStack(alignment) => signature.params.push(in_memory("byval", layout.size, *alignment)),
            }
        }
        signature
    }
}

impl Emitter<'_> {
    fn convention_of(&self, prototype: &Prototype) -> Convention {
        Convention::new(prototype, self.target).expect("no C is written for a GPU")
    }

    /// A call needs the same attributes as its callee.
    fn with_attributes(&mut self, mut builder: OpBuilder, signature: &Signature) -> OpBuilder {
        for (name, entries) in [("arg_attrs", &signature.params[..]), ("res_attrs", signature.result.as_slice())] {
            if entries.iter().any(|(_, attributes)| !attributes.is_empty()) {
                let all: Vec<_> = entries.iter().map(|(_, attributes)| format!("{{{attributes}}}")).collect();
                builder = builder.attribute(name, self.parsed(&format!("[{}]", all.join(","))));
            }
        }
        builder
    }

    /// A function that is visible to the linker. Without ops in `body`, it is a declaration.
    pub(super) fn foreign_function(&mut self, name: &str, signature: &Signature, body: Region<'static>) -> OpBuilder {
        self.symbols.insert(name.into());
        let function = (self.builder("llvm.func", &[]).with(|op| op.add_regions([body])))
            .attribute("sym_name", StringAttribute::new(context(), name))
            .attribute("function_type", signature.to_function_type())
            .attribute("no_unwind", Attribute::unit(context()));
        self.with_attributes(function, signature)
    }

    /// The body of such a function. `fill` gets the arguments, and returns the result if there is one.
    pub(super) fn foreign_body(
        &mut self,
        signature: &Signature,
        fill: impl FnOnce(&mut Self, Vec<MlirValue>) -> Option<MlirValue>,
    ) -> Region<'static> {
        let entry = Block::new(&[]);
        let arguments = signature.params.iter().map(|(ty, _)| entry.add_argument(*ty, self.location)).collect();
        let outer = std::mem::replace(&mut self.body, Body::new(entry));
        let result = fill(self, arguments);
        self.return_value(result);
        std::mem::replace(&mut self.body, outer).region
    }

    fn get_declared_signature(&self, prototype: &Prototype) -> Signature {
        let declared = Prototype { params: prototype.get_fixed_params().to_vec(), ..prototype.clone() };
        Signature {
            is_variadic: prototype.fixed_param_count.is_some(),
            ..Signature::of(&self.convention_of(&declared))
        }
    }

    /// Applies C's default argument promotions to the variadic arguments, which are one scalar each.
    fn promote_arguments(&mut self, prototype: &Prototype, words: &[Word]) -> (Prototype, Vec<Word>) {
        let (mut promoted, mut words) = (prototype.clone(), words.to_vec());
        let variadic_params = promoted.params[prototype.get_fixed_params().len()..].iter_mut();
        for ((_, ty), word) in variadic_params.rev().zip(words.iter_mut().rev()) {
            *word = match ty {
                CType::Float(32) => self.emit_cast(arith::extf, *word, Scalar::Float(64)),
                CType::Int { bits: ..32, is_signed: true } => self.emit_cast(arith::extsi, *word, Scalar::Int(32)),
                CType::Int { bits: ..32, .. } | CType::Bool => self.convert(*word, Scalar::Int(32)),
                _ => *word,
            };
            *ty = ty.promote().expect("the verifier has checked the variadic arguments");
        }
        (promoted, words)
    }

    pub(super) fn declare_c(&mut self, prototype: &Prototype) {
        // A variadic function may be imported several times.
        if prototype.fixed_param_count.is_some() && self.symbols.contains(prototype.c_name.as_str()) {
            return;
        }
        let signature = self.get_declared_signature(prototype);
        let function = self.foreign_function(prototype.c_name.as_str(), &signature, Region::new());
        self.module.0.body().append_operation(function.build());
    }

    /// Declares a function that is not variadic, unless that has been done.
    pub(super) fn declare_foreign(&mut self, name: Symbol, convention: &Convention) {
        if !self.symbols.contains(name.as_str()) {
            let function = self.foreign_function(name.as_str(), &Signature::of(convention), Region::new());
            self.module.0.body().append_operation(function.build());
        }
    }

    /// Defines a function for C to call. `fill` gets the scalars of the arguments and returns those of the result.
    pub(super) fn define_c(&mut self, prototype: &Prototype, fill: impl FnOnce(&mut Self, &[Word]) -> Vec<Word>) {
        let convention = self.convention_of(prototype);
        self.define_foreign(prototype.c_name, &convention, |e, arguments, result| {
            let params = prototype.params.iter().zip(&convention.params).zip(arguments);
            let words: Vec<_> =
                params.flat_map(|(((_, ty), (layout, _)), &address)| e.load_from_c(ty, layout, address)).collect();
            let returned = fill(e, &words);
            e.store_for_c(&prototype.result, &convention.result.0, result, &returned);
        });
    }

    /// The same for values in memory. `fill` gets the address of each argument, and that for the result.
    pub(super) fn define_foreign(
        &mut self,
        name: Symbol,
        convention: &Convention,
        fill: impl FnOnce(&mut Self, &[Word], Word),
    ) {
        let signature = Signature::of(convention);
        let body = self.foreign_body(&signature, |e, arguments| {
            let mut arguments = arguments.into_iter();
            let (layout, passing) = &convention.result;
            let result_slot = match passing {
                Passing::Direct(..) => e.c_slot(layout),
                _ => e.receive(layout, passing, &mut arguments),
            };
            let receive = |(layout, passing): &(CLayout, Passing)| e.receive(layout, passing, &mut arguments);
            let addresses: Vec<_> = convention.params.iter().map(receive).collect();
            fill(e, &addresses, result_slot);
            match (&e.send(passing, result_slot)[..], signature.result.as_ref()?.0) {
                ([only], _) => Some(*only),
                (pieces, ty) => Some(e.insert_fields(e.emit_poison(ty), pieces.iter().copied().enumerate())),
            }
        });
        let function = self.foreign_function(name.as_str(), &signature, body);
        let function = self.add_definition_attributes(function, Kind::Exported);
        self.module.0.body().append_operation(function.build());
    }

    fn call_c(&mut self, prototype: &Prototype, words: &[Word]) -> Vec<Word> {
        let (prototype, words) = &self.promote_arguments(prototype, words);
        let (convention, arguments) = (self.convention_of(prototype), self.split(&prototype.param_types(), words));
        let result = self.call_foreign(prototype, &convention, |e, index, slot| {
            e.store_for_c(&prototype.params[index].1, &convention.params[index].0, slot, arguments[index])
        });
        self.load_from_c(&prototype.result, &convention.result.0, result)
    }

    /// Returns the address of the result. `store_argument` gets the index of each argument, and the slot for it.
    pub(super) fn call_foreign(
        &mut self,
        prototype: &Prototype,
        convention: &Convention,
        mut store_argument: impl FnMut(&mut Self, usize, Word),
    ) -> Word {
        let (signature, (layout, passing)) = (Signature::of(convention), &convention.result);
        let result_slot = self.c_slot(layout);
        let mut arguments = Vec::from_iter((*passing == Passing::Indirect).then_some(result_slot.value));
        for (index, (layout, passing)) in convention.params.iter().enumerate() {
            let slot = self.c_slot(layout);
            store_argument(self, index, slot);
            arguments.extend(self.send(passing, slot));
        }
        let call = (self.builder("llvm.call", &[]).with(|op| op.add_operands(&arguments)))
            .attribute("callee", FlatSymbolRefAttribute::new(context(), prototype.c_name.as_str()))
            .sizes("operandSegmentSizes", &[arguments.len() as i32, 0])
            .sizes("op_bundle_sizes", &[]);
        let mut call = self.with_attributes(call, &signature);
        if prototype.fixed_param_count.is_some() {
            call = call.attribute("var_callee_type", self.get_declared_signature(prototype).to_function_type());
        }
        let mut returned = self.append(call, signature.result.as_ref().map(|(ty, _)| *ty).as_slice());
        let Passing::Direct(pieces, _) = passing else { return result_slot };
        if pieces.len() > 1 {
            let extract =
                |(at, (piece, _)): (usize, &(Piece, u32))| self.extract_field(returned[0], at, piece_type(*piece));
            returned = pieces.iter().enumerate().map(extract).collect();
        }
        self.receive(layout, passing, &mut returned.into_iter())
    }

    /// It has room for pieces that reach past the end of the value.
    fn c_slot(&mut self, layout: &CLayout) -> Word {
        self.aligned_slot(layout.size.next_multiple_of(8).max(8) as usize, layout.alignment.max(8))
    }

    /// The address of a value that arrives as the next of `values`.
    fn receive(&mut self, layout: &CLayout, passing: &Passing, values: &mut impl Iterator<Item = MlirValue>) -> Word {
        let mut next = || values.next().expect("the signature has a value for each piece");
        let Passing::Direct(pieces, _) = passing else { return Word { value: next(), ty: POINTER } };
        let slot = self.c_slot(layout);
        for &(piece, offset) in pieces {
            if piece == ONE_BIT {
                self.store_c_scalar(slot, offset as usize, Word { value: next(), ty: BOOL });
            } else {
                let (value, address) = (next(), self.emit_byte_offset(slot, offset.into()));
                self.emit_store(address.value, value, describe_access(alignment_at(offset), None));
            }
        }
        slot
    }

    /// What to pass for the value in `slot`.
    fn send(&mut self, passing: &Passing, slot: Word) -> Vec<MlirValue> {
        let Passing::Direct(pieces, _) = passing else { return vec![slot.value] };
        let cut = |&(piece, offset): &(Piece, u32)| {
            if piece == ONE_BIT {
                return self.load_c_scalar(slot, offset as usize, BOOL).value;
            }
            let address = self.emit_byte_offset(slot, offset.into());
            self.emit_load(address.value, piece_type(piece), describe_access(alignment_at(offset), None))
        };
        pieces.iter().map(cut).collect()
    }
}

fn alignment_at(offset_in_slot: u32) -> u32 {
    1 << (offset_in_slot | 8).trailing_zeros()
}
