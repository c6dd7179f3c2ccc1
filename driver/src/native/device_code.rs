//! Moves the GPU kernels of a processor's module into PTX, which that module then holds as data.

#![allow(unsafe_code)]

use super::machine::llvm_error;
use super::{Machine, OptLevel, Request};
use crate::Failure;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::llvm_sys::LLVMCallConv;
use inkwell::module::{Linkage, Module};
use inkwell::values::FunctionValue;
use terrace_lowering::mlir::PTX_SYMBOL;

/// Where an executable has its PTX.
const SECTION: &str = ".terrace.ptx";

fn is_kernel(function: &FunctionValue) -> bool {
    function.get_call_conventions() == LLVMCallConv::LLVMPTXKernelCallConv as u32
}

pub(super) fn embed_kernels(module: &Module) -> Result<(), Failure> {
    let Some(declaration) = module.get_global(PTX_SYMBOL).filter(|global| global.get_initializer().is_none()) else {
        return Ok(());
    };
    let device = Machine::new(Request { target: Some("nvptx64"), ..Request::default() }, OptLevel::O3)?;
    let text = module.get_context().const_string(&device.compile_to_assembly(&extract_kernels(module)?)?, true);
    let ptx = module.add_global(text.get_type(), None, PTX_SYMBOL);
    ptx.set_initializer(&text);
    ptx.set_constant(true);
    ptx.set_linkage(Linkage::Internal);
    ptx.set_section(Some(SECTION));
    declaration.as_pointer_value().replace_all_uses_with(ptx.as_pointer_value());
    for kernel in Vec::from_iter(module.get_functions().filter(is_kernel)) {
        // SAFETY: a kernel is launched by its name, so nothing refers to it, and the handle is not used again.
        unsafe { kernel.delete() };
    }
    Ok(())
}

/// A copy of the module in which only the kernels are visible.
fn extract_kernels<'c>(module: &Module<'c>) -> Result<Module<'c>, Failure> {
    let (device, context) = (module.clone(), module.get_context());
    device.strip_debug_info();
    let (no_return, builder) = (Attribute::get_named_enum_kind_id("noreturn"), context.create_builder());
    for function in device.get_functions().filter(|function| !is_kernel(function)) {
        // A check that is left has been tested already, and cannot fail.
        if function.count_basic_blocks() == 0
            && function.get_enum_attribute(AttributeLoc::Function, no_return).is_some()
        {
            builder.position_at_end(context.append_basic_block(function, ""));
            builder.build_unreachable().map_err(|error| llvm_error("end a function", error))?;
        }
        if function.count_basic_blocks() > 0 {
            function.set_linkage(Linkage::Internal);
        }
    }
    Ok(device)
}
