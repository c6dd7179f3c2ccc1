//! The functions that a module offers to C: its exports, and the services of their types.

use super::functions::Kind;
use super::{Emitter, Memory, Word};
use terrace_analysis::c_abi::{CLayout, Catalogue, Service};
use terrace_dialects::{CType, Diagnostic, Module, Symbol, Type};
use terrace_runtime::{Trap, abi};

/// Rejects an export that would replace a function on which the runtime or generated code depends.
pub(super) fn check_export_names(ir: &Module) -> Result<(), Diagnostic> {
    // The compiler's support library and the C library's internals start with `__`.
    let is_reserved = |name: &str| {
        name.starts_with("__")
            || ["mi_malloc", "mi_realloc", "mi_free"]
                .into_iter()
                .chain(abi::C_LIBRARY_SYMBOLS.split(' '))
                .any(|it| it == name)
    };
    // The runtime of an app on a platform calls only the memory functions.
    let is_replaced = |name: &str| is_reserved(name) && (ir.interface.host.is_none() || name.starts_with("mem"));
    let Some(export) = ir.interface.exports.values().find(|it| is_replaced(it.c_name.as_str())) else { return Ok(()) };
    let message = format!("exporting `{}` would replace a C function that the runtime depends on", export.c_name);
    Err(Diagnostic::error(export.loc, message).with_help("rename it; in IR text, `as \"name\"` sets the C name"))
}

impl Emitter<'_> {
    /// Goes after the module's functions, once its static data is complete.
    pub(super) fn c_interface(&mut self) {
        if self.ir.interface.host.is_some() {
            return self.define_host_interface();
        }
        if self.ir.interface.prototypes().next().is_none() {
            return;
        }
        let catalogue = Catalogue::new(self.ir);
        self.ir.interface.imports.values().for_each(|import| self.declare_c(import));
        for (&name, prototype) in &self.ir.interface.exports {
            self.define_c(prototype, |e, arguments| {
                if e.ir.is_library() {
                    e.start_library();
                }
                let result = e.call_export(name, arguments);
                e.flush_output();
                result
            });
        }
        for ty in catalogue.types.keys() {
            for (service, prototype) in catalogue.services(ty) {
                self.define_c(&prototype, |e, arguments| e.emit_service(service, ty, arguments));
            }
        }
        if let Some(close) = &catalogue.close {
            self.define(close, Kind::Exported, &[], &[], |e, _| {
                e.close_library();
                e.return_scalars(&[]);
            });
        }
    }

    /// Calls a function of the module, and consumes the arguments even if that borrows them.
    pub(super) fn call_export(&mut self, name: Symbol, arguments: &[Word]) -> Vec<Word> {
        let (func, depth) = (&self.ir.funcs[&name], self.index(0));
        let result = self.call_func(name, arguments);
        let params = func.params().iter().zip(self.split(&func.param_types(), arguments));
        let borrowed = params.filter(|(param, _)| func.locals.is_borrowed(**param));
        borrowed.for_each(|(&param, words)| self.release(func.ty(param), words, depth));
        result
    }

    fn emit_service(&mut self, service: Service, ty: &CType, arguments: &[Word]) -> Vec<Word> {
        let layout = CLayout::of(ty, self.layouts.pointer_bytes());
        match (service, ty) {
            (Service::Of, CType::List(item)) => self.list_of_array(item, arguments[0], arguments[1]),
            (Service::Get, CType::List(item)) => {
                let (list, item) = (self.load_from_c(ty, &layout, arguments[0]), item.ir());
                let is_outside = self.compare("uge", arguments[1], list[2]);
                self.crash_if(is_outside, Trap::OutOfBounds);
                let packing = self.layouts.element(item);
                let address = self.element_at(list[0], arguments[1], packing.size);
                let words = self.load_packed(address, &packing, Memory::Elements(item));
                self.shared(item, words)
            }
            (Service::Share, _) => {
                let words = self.load_from_c(ty, &layout, arguments[0]);
                self.shared(ty.ir(), words)
            }
            _ => {
                let depth = self.index(0);
                self.release(ty.ir(), arguments, depth);
                Vec::new()
            }
        }
    }

    fn shared(&mut self, ty: Type, words: Vec<Word>) -> Vec<Word> {
        self.retain(ty, &words);
        words
    }

    fn list_of_array(&mut self, item: &CType, array: Word, count: Word) -> Vec<Word> {
        let layout = CLayout::of(item, self.layouts.pointer_bytes());
        self.generate_list(item.ir(), count, |e, index| {
            let address = e.element_at(array, index, layout.size);
            e.load_from_c(item, &layout, address)
        })
    }

    /// A new list of `length` items, each of which `create_item` returns, given its index.
    pub(super) fn generate_list(
        &mut self,
        item: Type,
        length: Word,
        create_item: impl FnOnce(&mut Self, Word) -> Vec<Word>,
    ) -> Vec<Word> {
        let list = self.allocate_list(item, length);
        self.initialize_items(item, list[0], length, create_item);
        list
    }

    /// A new list that owns `length` items, which the caller must [initialize](Self::initialize_items).
    pub(super) fn allocate_list(&mut self, item: Type, length: Word) -> Vec<Word> {
        let stride = self.layouts.element(item).size;
        let arguments = [length, self.index(stride as usize)];
        let list = self.call_for_view("terrace_list_allocate", &arguments);
        let end = self.element_at(list[0], length, stride);
        self.store(list[1], abi::HEADER_LAST, end, Memory::BufferHeader);
        vec![list[0], list[1], length]
    }

    pub(super) fn initialize_items(
        &mut self,
        item: Type,
        data: Word,
        length: Word,
        create_item: impl FnOnce(&mut Self, Word) -> Vec<Word>,
    ) {
        let (packing, first) = (self.layouts.element(item), self.index(0));
        self.emit_for(false, [first, length], &[], |e, index, _| {
            let (words, address) = (create_item(e, index), e.element_at(data, index, packing.size));
            e.store_packed(address, &packing, &words, Memory::Elements(item));
            Vec::new()
        });
    }
}
