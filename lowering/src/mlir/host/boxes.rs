//! Boxes in Roc's representation. Each is null if its payload has no size.
//!
//! An opaque box has the header that Roc would give it, and its payload in Terrace's layout, so that an app's state
//! crosses in constant time. A visible box from the host keeps a handle of its allocation, and goes back as that.

use crate::mlir::builder::POINTER;
use crate::mlir::functions::Kind;
use crate::mlir::{Emitter, Memory, Word};
use terrace_analysis::c_abi::RocForm;
use terrace_dialects::{HostInterface, Pattern, Type};

impl Emitter<'_> {
    fn is_zero_sized_for_host(&self, ty: Type) -> bool {
        self.host.layouts.get(ty).size == 0
    }

    /// A box of a function is the function's own allocation.
    fn is_function_for_host(&self, ty: Type) -> bool {
        matches!(self.host.layouts.get(ty).form, RocForm::Function)
    }

    fn allocate_host_box(&mut self, payload: Type, size: u32) -> Word {
        let ([_, header_size, alignment], size) = (self.describe_host_items(payload), self.index(size as usize));
        self.runtime("terrace_host_allocate", &[size, header_size, alignment], &[POINTER])[0]
    }

    /// Releases a reference to `data`. If it is the last, calls `release_payload` and frees the allocation.
    fn release_host_allocation(&mut self, payload: Type, data: Word, release_payload: impl FnOnce(&mut Self)) {
        let is_last = self.runtime_test("terrace_host_release", &[data]);
        self.emit_if(is_last, |e| {
            release_payload(e);
            let [_, header_size, alignment] = e.describe_host_items(payload);
            e.runtime("terrace_host_free", &[data, header_size, alignment], &[]);
        });
    }

    pub(super) fn load_opaque_box(&mut self, ty: Type, payload: Type, address: Word) -> Vec<Word> {
        let data = self.load_pointer(address);
        let words = if self.is_zero_sized_for_host(payload) {
            let worklist = self.create_null_worklist();
            self.load_host_value(payload, data, worklist)
        } else {
            self.share_packed(payload, data)
        };
        self.emit_variant(ty, 0, &words)
    }

    pub(super) fn store_opaque_box(&mut self, ty: Type, payload: Type, address: Word, words: &[Word]) {
        let mut data = self.constant(0, POINTER);
        if !self.is_zero_sized_for_host(payload) {
            let (words, packing) = (self.load_payload(ty, 0, words), self.layouts.element(payload));
            data = self.allocate_host_box(payload, packing.size);
            self.retain(payload, &words);
            self.store_packed(data, &packing, &words, Memory::Unknown);
        }
        self.store(address, 0, data, Memory::Unknown);
    }

    pub(super) fn release_opaque_box(&mut self, payload: Type, address: Word) {
        let data = self.load_pointer(address);
        self.release_host_allocation(payload, data, |e| e.release_packed(payload, data));
    }

    /// Another reference to the value that is at `address` in Terrace's layout.
    pub(super) fn share_packed(&mut self, ty: Type, address: Word) -> Vec<Word> {
        let words = self.load_packed(address, &self.layouts.element(ty), Memory::Unknown);
        self.retain(ty, &words);
        words
    }

    pub(super) fn release_packed(&mut self, ty: Type, address: Word) {
        let (words, depth) = (self.load_packed(address, &self.layouts.element(ty), Memory::Unknown), self.index(0));
        self.release(ty, &words, depth);
    }

    pub(super) fn load_visible_box(&mut self, ty: Type, payload: Type, address: Word, worklist: Word) -> Vec<Word> {
        let data = self.load_pointer(address);
        let value =
            self.load_host_value(payload, if self.is_function_for_host(payload) { address } else { data }, worklist);
        let handle = match self.is_zero_sized_for_host(payload) {
            true => self.literal(&Pattern::List(Vec::new(), None), HostInterface::get_handle_type()),
            false => self.create_handle(payload, data),
        };
        self.emit_variant(ty, 0, &[value, handle].concat())
    }

    pub(super) fn store_visible_box(&mut self, ty: Type, payload: Type, address: Word, words: &[Word], worklist: Word) {
        let fields = self.load_payload(ty, 0, words);
        let (value, handle) = fields.split_at(self.layouts.of(payload).scalars.len());
        let original = self.runtime("terrace_handle_export", &handle[1..2], &[POINTER]);
        let is_new = self.compare_with("eq", original[0], 0);
        let data = self.if_else(is_new, |e| vec![e.create_host_box(payload, value, worklist)], |_| original.clone())[0];
        self.store(address, 0, data, Memory::Unknown);
    }

    /// Returns the data pointer of a new box, with the payload in Roc's representation.
    pub(super) fn create_host_box(&mut self, payload: Type, words: &[Word], worklist: Word) -> Word {
        if self.is_zero_sized_for_host(payload) {
            return self.constant(0, POINTER);
        }
        let size = self.host.layouts.get(payload).size;
        let address = if self.is_function_for_host(payload) {
            self.slot(size as usize)
        } else {
            self.allocate_host_box(payload, size)
        };
        self.store_host_value(payload, address, words, worklist);
        if self.is_function_for_host(payload) { self.load_pointer(address) } else { address }
    }

    /// Releases the box whose data pointer is at `address`, and whose payload is in Roc's representation.
    pub(super) fn release_host_box(&mut self, payload: Type, address: Word, worklist: Word) {
        let data = self.load_pointer(address);
        self.release_box_data(payload, data, worklist);
    }

    fn release_box_data(&mut self, payload: Type, data: Word, worklist: Word) {
        if self.is_function_for_host(payload) {
            return drop(self.runtime("terrace_host_function_release", &[data], &[]));
        }
        let name = format!("host.release.box.{}", self.type_name(payload));
        self.run_or_schedule(
            (&name, self.host.layouts.is_recursive(payload)),
            worklist,
            &[data],
            |e, worklist, params| {
                e.release_host_allocation(payload, params[0], |e| e.release_host_value(payload, params[0], worklist))
            },
        );
    }

    /// A handle that owns another reference to the box at `data`. Its first scalar is `data`.
    pub(super) fn create_handle(&mut self, payload: Type, data: Word) -> Vec<Word> {
        let name = format!("host.release.handle.{}", self.type_name(payload));
        self.define(&name, Kind::Internal, &[POINTER], &[], |e, params| {
            let worklist = e.create_null_worklist();
            e.release_box_data(payload, params[0], worklist);
            e.return_scalars(&[]);
        });
        let release = self.address(&name);
        self.call_for_view("terrace_handle_create", &[data, release])
    }
}
