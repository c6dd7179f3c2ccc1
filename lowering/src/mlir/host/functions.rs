//! Boxed functions. One of the app's holds its closure, in Terrace's layout, as its captures.

use crate::mlir::builder::{I64, POINTER};
use crate::mlir::functions::Kind;
use crate::mlir::{Emitter, Memory, Scalar, Word};
use terrace_dialects::{Representation, Symbol, Type};

/// A boxed function's header has this many words, and the first is its code pointer.
const HEADER_WORD_COUNT: u32 = 4;
/// No type of Roc's is more aligned.
const MAX_ALIGNMENT: u32 = 16;

impl Emitter<'_> {
    /// The exports that apply a function of this type, and that wrap one of the host's.
    fn get_adapters(&self, ty: Type) -> (Symbol, Symbol) {
        match self.host.layouts.get_representation(ty) {
            Some(&Representation::Function { apply, wrap, .. }) => (apply, wrap),
            _ => unreachable!("the verifier has found a representation for each function type that crosses"),
        }
    }

    fn get_captures(&mut self, data: Word) -> Word {
        self.emit_byte_offset(data, (HEADER_WORD_COUNT * self.layouts.pointer_bytes()).into())
    }

    pub(super) fn load_host_function(&mut self, ty: Type, address: Word) -> Vec<Word> {
        let (data, own_code) = (self.load_pointer(address), self.define_trampoline(ty));
        let code = self.load_pointer(data);
        let is_own = self.compare("eq", code, own_code);
        let share_closure = |e: &mut Self| {
            let captures = e.get_captures(data);
            e.share_packed(ty, captures)
        };
        self.if_else(is_own, share_closure, |e| {
            let handle = e.create_handle(ty, data);
            e.call_export(e.get_adapters(ty).1, &handle)
        })
    }

    pub(super) fn store_host_function(&mut self, ty: Type, address: Word, closure: &[Word]) {
        let (packing, word) = (self.layouts.element(ty), Scalar::Int(8 * self.layouts.pointer_bytes()));
        let [on_drop, on_copy] = ["drop", "copy"].map(|event| format!("host.function.{event}.{}", self.type_name(ty)));
        self.define(&on_drop, Kind::Internal, &[POINTER, POINTER], &[], |e, params| {
            e.release_packed(ty, params[0]);
            e.return_scalars(&[]);
        });
        self.define(&on_copy, Kind::Internal, &[POINTER, word], &[], |e, params| {
            let bounds = [e.index(0), e.convert(params[1], I64)];
            e.emit_for(true, bounds, &[], |e, _, _| {
                e.share_packed(ty, params[0]);
                Vec::new()
            });
            e.return_scalars(&[]);
        });
        let arguments = [
            self.define_trampoline(ty),
            self.address(&on_drop),
            self.address(&on_copy),
            self.index(packing.size as usize),
        ];
        let data = self.runtime("terrace_host_function_allocate", &arguments, &[POINTER])[0];
        let captures = self.get_captures(data);
        self.retain(ty, closure);
        self.store_packed(captures, &packing, closure, Memory::Unknown);
        self.store(address, 0, data, Memory::Unknown);
    }

    /// Returns the code pointer of the app's boxed functions of this type.
    fn define_trampoline(&mut self, ty: Type) -> Word {
        let (name, (apply, _)) = (format!("host.function.call.{}", self.type_name(ty)), self.get_adapters(ty));
        self.define(&name, Kind::Internal, &[POINTER; 6], &[], |e, params| {
            let [_ops, result, arguments, captures, consumed_box, _descriptor] = crate::mlir::emitter::array(params);
            let closure = e.share_packed(ty, captures);
            e.runtime("terrace_host_function_release", &[consumed_box], &[]);
            let (offsets, _) = e.host.layouts.place_arguments(&e.ir.funcs[&apply].param_types()[1..]);
            let addresses: Vec<_> =
                offsets.into_iter().map(|offset| e.emit_byte_offset(arguments, offset.into())).collect();
            e.call_for_host(apply, &closure, &addresses, result);
            e.return_scalars(&[]);
        });
        self.address(&name)
    }

    /// Calls the boxed function at `data`, and returns the address of its result.
    pub(super) fn invoke_host_function(
        &mut self,
        data: Word,
        types: &[Type],
        arguments: &[&[Word]],
        result: Type,
    ) -> Word {
        let (null, (offsets, arguments_size)) = (self.constant(0, POINTER), self.host.layouts.place_arguments(types));
        let [argument_struct, result_slot] = [arguments_size, self.host.layouts.get(result).size]
            .map(|size| if size == 0 { null } else { self.aligned_slot(size as usize, MAX_ALIGNMENT) });
        for ((&ty, words), offset) in types.iter().zip(arguments).zip(offsets) {
            let address = self.emit_byte_offset(argument_struct, offset.into());
            self.store_for_host(ty, address, words);
        }
        let (code, captures, descriptor) =
            (self.load_pointer(data), self.get_captures(data), self.store_to_stack(&[null]));
        let call = self.builder("llvm.call", &[code, null, result_slot, argument_struct, captures, null, descriptor]);
        self.finish(call.sizes("operandSegmentSizes", &[7, 0]).sizes("op_bundle_sizes", &[]), &[]);
        result_slot
    }
}
