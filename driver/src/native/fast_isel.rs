//! Rewrites what the fast instruction selector of x86-64 would leave to the slow one.
//!
//! A struct of more than three integers and pointers is returned through a hidden first parameter, which the slow selector
//! adds in time quadratic in the struct's size. This makes that parameter explicit. The machine-level convention stays the
//! same, so a call and its callee are rewritten independently, in any partitions. No IR optimisation may follow.

#![allow(unsafe_code)]

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::{Builder, BuilderError};
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::debuginfo::{LLVMGetSubprogram, LLVMSetSubprogram};
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::module::Module;
use inkwell::types::{BasicMetadataTypeEnum, BasicTypeEnum, FunctionType, StructType};
use inkwell::values::{
    AnyValue, AnyValueEnum, AsValueRef, BasicValue, BasicValueEnum, CallSiteValue, FunctionValue, InstructionOpcode,
    InstructionValue, PointerValue,
};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// RAX, RDX and RCX; see `RetCC_X86Common` in LLVM's X86CallingConv.td.
const MAX_RETURNED_INTEGERS: usize = 3;

type Built = Result<(), BuilderError>;

pub(super) fn prepare(module: &Module) -> Built {
    let builder = module.get_context().create_builder();
    let zero_extend = module.get_context().create_enum_attribute(Attribute::get_named_enum_kind_id("zeroext"), 0);
    for function in Vec::from_iter(module.get_functions().filter(|function| function.count_basic_blocks() > 0)) {
        let (mut slots, instructions) = (FxHashMap::default(), Vec::from_iter(super::iterate_instructions(function)));
        let select = |opcode| Vec::from_iter(instructions.iter().copied().filter(|it| it.get_opcode() == opcode));
        let (calls, returns) = (select(InstructionOpcode::Call), select(InstructionOpcode::Return));
        for call in calls {
            rewrite_call(&builder, function, call, &mut slots)?;
        }
        let has_return_attribute = function.count_attributes(AttributeLoc::Return) > 0;
        match function.get_type().get_return_type() {
            Some(BasicTypeEnum::IntType(ty)) if ty.get_bit_width() < 32 && !has_return_attribute => {
                function.add_attribute(AttributeLoc::Return, zero_extend);
            }
            _ if let Some((ty, result)) = add_result_parameter(function.get_type()) => {
                let slot = replace_function(module, function, ty);
                returns.into_iter().try_for_each(|it| rewrite_return(&builder, it, result, slot))?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// If a function of type `ty` returns a struct in memory: the type that takes the struct's address, and the struct.
fn add_result_parameter(ty: FunctionType<'_>) -> Option<(FunctionType<'_>, StructType<'_>)> {
    let Some(BasicTypeEnum::StructType(result)) = ty.get_return_type() else { return None };
    let integer_count = result.get_field_types_iter().filter(|it| it.is_int_type() || it.is_pointer_type()).count();
    (integer_count > MAX_RETURNED_INTEGERS && !ty.is_var_arg()).then(|| {
        let pointer = BasicMetadataTypeEnum::from(ty.get_context().ptr_type(Default::default()));
        (ty.get_context().void_type().fn_type(&[vec![pointer], ty.get_param_types()].concat(), false), result)
    })
}

/// `slots` has the caller's stack slot for each struct type.
fn rewrite_call<'c>(
    builder: &Builder<'c>,
    caller: FunctionValue<'c>,
    instruction: InstructionValue<'c>,
    slots: &mut FxHashMap<usize, PointerValue<'c>>,
) -> Built {
    let raw = instruction.as_value_ref();
    // SAFETY: the instruction is a call, whose last operand is its callee.
    let (ty, callee) =
        unsafe { (FunctionType::new(LLVMGetCalledFunctionType(raw)), PointerValue::new(LLVMGetCalledValue(raw))) };
    let (Some((ty, result)), Ok(call)) = (add_result_parameter(ty), CallSiteValue::try_from(instruction)) else {
        return Ok(());
    };
    let uses = std::iter::successors(instruction.get_first_use(), |it| it.get_next_use());
    let Some(extractions) = uses.map(|it| as_field_access(it.get_user(), InstructionOpcode::ExtractValue)).collect()
    else {
        return Ok(());
    };
    let extractions: Vec<_> = extractions;
    let key = inkwell::types::AsTypeRef::as_type_ref(&result) as usize;
    if let Entry::Vacant(entry) = slots.entry(key) {
        builder.position_before(&super::iterate_instructions(caller).next().unwrap_or(instruction));
        entry.insert(builder.build_alloca(result, "")?);
    }
    builder.position_before(&instruction);
    let operands = instruction.get_operands().take(call.count_arguments() as usize);
    let arguments = operands.filter_map(|operand| Some(operand?.value()?.into()));
    let arguments = Vec::from_iter([slots[&key].into()].into_iter().chain(arguments));
    builder.build_indirect_call(ty, callee, &arguments, "")?.set_call_convention(call.get_call_convention());
    for (extraction, field) in extractions {
        if extraction.get_first_use().is_some() {
            let address = builder.build_struct_gep(result, slots[&key], field, "")?;
            let field_type = result.get_field_type_at_index(field).expect("the struct has this field");
            let load = builder.build_load(field_type, address, "")?;
            extraction.replace_all_uses_with(&load.as_instruction_value().expect("a load is an instruction"));
        }
        extraction.erase_from_basic_block();
    }
    instruction.erase_from_basic_block();
    Ok(())
}

/// If `value` is an `extractvalue` or `insertvalue` with one index, as `opcode` says: it and the index.
fn as_field_access(value: AnyValueEnum<'_>, opcode: InstructionOpcode) -> Option<(InstructionValue<'_>, u32)> {
    let raw: LLVMValueRef = value.as_value_ref();
    // SAFETY: each call is guarded by the test of the value's kind before it.
    unsafe {
        let instruction = (!LLVMIsAInstruction(raw).is_null()).then(|| InstructionValue::new(raw))?;
        (instruction.get_opcode() == opcode && LLVMGetNumIndices(raw) == 1).then(|| (instruction, *LLVMGetIndices(raw)))
    }
}

fn rewrite_return<'c>(
    builder: &Builder<'c>,
    ret: InstructionValue<'c>,
    ty: StructType<'c>,
    slot: PointerValue<'c>,
) -> Built {
    let get_operand = |instruction: InstructionValue<'c>, index| {
        instruction.get_operand(index).and_then(|it| it.value()).expect("the instruction has this operand")
    };
    let (mut aggregate, mut insertions) = (get_operand(ret, 0), Vec::new());
    let mut fields: Vec<Option<BasicValueEnum>> = vec![None; ty.count_fields() as usize];
    while let Some((insertion, field)) = as_field_access(aggregate.as_any_value_enum(), InstructionOpcode::InsertValue)
    {
        fields[field as usize].get_or_insert(get_operand(insertion, 1));
        aggregate = get_operand(insertion, 0);
        insertions.push(insertion);
    }
    builder.position_before(&ret);
    for (field, value) in (0..).zip(fields) {
        let value = value.map_or_else(|| builder.build_extract_value(aggregate.into_struct_value(), field, ""), Ok)?;
        // SAFETY: the value is live.
        if unsafe { LLVMIsUndef(value.as_value_ref()) } == 0 {
            builder.build_store(builder.build_struct_gep(ty, slot, field, "")?, value)?;
        }
    }
    builder.build_return(None)?;
    ret.erase_from_basic_block();
    insertions.into_iter().filter(|it| it.get_first_use().is_none()).for_each(|it| it.erase_from_basic_block());
    Ok(())
}

/// Moves the body of `old` to a function of type `ty`, which has one more parameter, and returns that first parameter.
fn replace_function<'c>(module: &Module<'c>, old: FunctionValue<'c>, ty: FunctionType<'c>) -> PointerValue<'c> {
    let name = old.get_name().to_string_lossy().into_owned();
    old.as_global_value().set_name("");
    let new = module.add_function(&name, ty, Some(old.get_linkage()));
    new.as_global_value().set_visibility(old.as_global_value().get_visibility());
    new.set_call_conventions(old.get_call_conventions());
    old.attributes(AttributeLoc::Function).into_iter().for_each(|it| new.add_attribute(AttributeLoc::Function, it));
    // SAFETY: both are functions of this module, whose other parameters have the same types. `old` has no uses left.
    unsafe {
        LLVMSetSubprogram(new.as_value_ref(), LLVMGetSubprogram(old.as_value_ref()));
        for block in old.get_basic_blocks() {
            LLVMRemoveBasicBlockFromParent(block.as_mut_ptr());
            LLVMAppendExistingBasicBlock(new.as_value_ref(), block.as_mut_ptr());
        }
        for (old, new) in old.get_param_iter().zip(new.get_param_iter().skip(1)) {
            LLVMReplaceAllUsesWith(old.as_value_ref(), new.as_value_ref());
        }
        LLVMReplaceAllUsesWith(old.as_value_ref(), new.as_value_ref());
        old.delete();
    }
    new.get_first_param().expect("it takes the result's address").into_pointer_value()
}
