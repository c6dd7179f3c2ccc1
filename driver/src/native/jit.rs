//! Runs object files in this process, with LLVM's ORC. The runtime is the one linked into the compiler.

#![allow(unsafe_code)]

use crate::Failure;
use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use std::ffi::{CStr, CString, OsString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

/// Links the objects, calls their `main` and returns its status. A crash ends the process instead.
pub fn run(objects: &[Vec<u8>], arguments: &[OsString]) -> Result<u8, Failure> {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    if HAS_RUN.swap(true, Ordering::Relaxed) {
        return Err(Failure::new(
            "the runtime serves one program in a process; build an executable for each of the others",
        ));
    }
    let arguments = std::iter::once(&b"terrace"[..]).chain(arguments.iter().map(|argument| argument.as_bytes()));
    let arguments: Result<Vec<_>, _> = arguments.map(CString::new).collect();
    let arguments = arguments.map_err(|_| Failure::new("an argument holds a zero byte"))?;
    let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).chain([std::ptr::null()]).collect();
    objects.iter().try_for_each(|object| super::runtime::check_symbols(object))?;
    let address = load(objects)?;
    // SAFETY: an object defines C's `main`, and the JIT that holds it is never disposed of.
    let main: extern "C" fn(c_int, *const *const c_char) -> c_int = unsafe { std::mem::transmute(address as usize) };
    let parent_id = std::process::id();
    let status = main(arguments.len() as c_int, pointers.as_ptr());
    if std::process::id() != parent_id {
        // The program has forked, and the child has none of the compiler's other threads to return to.
        std::process::exit(status);
    }
    Ok(status as u8)
}

fn get_mimalloc_symbols() -> [(&'static str, usize); 3] {
    use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc};
    [("mi_malloc", mi_malloc as *const ()), ("mi_realloc", mi_realloc as _), ("mi_free", mi_free as _)]
        .map(|(name, function)| (name, function as usize))
}

/// The address of `main`, once the objects are linked.
fn load(objects: &[Vec<u8>]) -> Result<u64, Failure> {
    let _span = tracing::info_span!("pass", name = "link").entered();
    // This process may not have generated the code.
    inkwell::targets::Target::initialize_native(&Default::default()).map_err(Failure::new)?;
    let (mut jit, mut address) = (null_mut(), 0);
    // SAFETY: these follow llvm-c/LLJIT.h. Each call takes over the names, unit or buffer that it is given.
    unsafe {
        check_llvm_error(LLVMOrcCreateLLJIT(&mut jit, null_mut()))?;
        let library = LLVMOrcLLJITGetMainJITDylib(jit);
        let symbol = |(name, address): (&str, usize)| {
            let name = CString::new(name).expect("the runtime's names are identifiers");
            let exported = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
            let flags = LLVMJITSymbolFlags { GenericFlags: exported, TargetFlags: 0 };
            let symbol = LLVMJITEvaluatedSymbol { Address: address as u64, Flags: flags };
            LLVMOrcCSymbolMapPair { Name: LLVMOrcLLJITMangleAndIntern(jit, name.as_ptr()), Sym: symbol }
        };
        let mut symbols: Vec<_> = terrace_runtime::symbols().chain(get_mimalloc_symbols()).map(symbol).collect();
        check_llvm_error(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(symbols.as_mut_ptr(), symbols.len())))?;
        for object in objects {
            let buffer =
                LLVMCreateMemoryBufferWithMemoryRangeCopy(object.as_ptr().cast(), object.len(), c"program".as_ptr());
            check_llvm_error(LLVMOrcLLJITAddObjectFile(jit, library, buffer))?;
        }
        check_llvm_error(LLVMOrcLLJITLookup(jit, &mut address, c"main".as_ptr()))?;
    }
    Ok(address)
}

/// # Safety
/// `error` must be null or an error that has not been consumed.
unsafe fn check_llvm_error(error: LLVMErrorRef) -> Result<(), Failure> {
    if error.is_null() {
        return Ok(());
    }
    unsafe {
        let message = LLVMGetErrorMessage(error);
        let failure =
            Failure::new(format!("the program cannot be loaded: {}", CStr::from_ptr(message).to_string_lossy()));
        LLVMDisposeErrorMessage(message);
        Err(failure)
    }
}
