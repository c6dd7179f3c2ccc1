//! Lists in Roc's representation. The runtime converts those of numbers; any other is copied item by item.

use crate::mlir::builder::{I64, POINTER};
use crate::mlir::emitter::array;
use crate::mlir::{Emitter, Memory, Scalar, Word};
use terrace_analysis::c_abi::RocAllocation;
use terrace_dialects::Type;

/// Whether items of this type have the same bytes in both layouts.
fn is_number(item: Type) -> bool {
    item.bit_width().is_some_and(|bits| bits >= 8)
}

impl Emitter<'_> {
    pub(super) fn load_host_list(&mut self, item: Type, address: Word, worklist: Word) -> Vec<Word> {
        let stride = self.host.layouts.get(item).size;
        if is_number(item) {
            let stride = self.index(stride as usize);
            return self.call_for_view("terrace_list_import", &[address, stride]);
        }
        let (elements, pointer_size) = (self.load_pointer(address), self.layouts.pointer_bytes());
        let length = self.load(address, pointer_size as usize, Scalar::Int(8 * pointer_size), Memory::Unknown);
        let length = self.convert(length, I64);
        let (list, name) = (self.allocate_list(item, length), format!("host.load.items.{}", self.type_name(item)));
        let job = (&name[..], self.host.layouts.is_recursive(item));
        self.run_or_schedule(job, worklist, &[list[0], elements, length], |e, worklist, params| {
            let [data, elements, length] = array(params);
            e.initialize_items(item, data, length, |e, index| {
                let address = e.element_at(elements, index, stride);
                e.load_host_value(item, address, worklist)
            })
        });
        list
    }

    pub(super) fn store_host_list(&mut self, item: Type, address: Word, list: &[Word], worklist: Word) {
        let (stride, packing) = (self.host.layouts.get(item).size, self.layouts.element(item));
        if is_number(item) {
            let arguments = [address, self.store_to_stack(list), self.index(stride as usize)];
            return drop(self.runtime("terrace_list_export", &arguments, &[]));
        }
        let has_element_count = self.index(self.host.layouts.get(item).is_refcounted.into());
        let arguments = [&[address, list[2], has_element_count], &self.describe_host_items(item)[..]].concat();
        let elements = self.runtime("terrace_host_list_allocate", &arguments, &[POINTER])[0];
        let name = format!("host.store.items.{}", self.type_name(item));
        let job = (&name[..], self.host.layouts.is_recursive(item));
        self.run_or_schedule(job, worklist, &[list[0], elements, list[2]], |e, worklist, params| {
            let ([data, elements, length], first) = (array(params), e.index(0));
            e.emit_for(false, [first, length], &[], |e, index, _| {
                let (source, destination) =
                    (e.element_at(data, index, packing.size), e.element_at(elements, index, stride));
                let words = e.load_packed(source, &packing, Memory::Elements(item));
                e.store_host_value(item, destination, &words, worklist);
                Vec::new()
            });
        });
    }

    pub(super) fn release_host_list(&mut self, item: Type, address: Word, worklist: Word) {
        let (word_size, name) =
            (self.layouts.pointer_bytes() as usize, format!("host.release.items.{}", self.type_name(item)));
        let words = [0, 1, 2].map(|index| self.load(address, index * word_size, POINTER, Memory::Unknown));
        self.run_or_schedule((&name, self.host.layouts.is_recursive(item)), worklist, &words, |e, worklist, words| {
            let name = e.host.layouts.get(item).is_refcounted.then(|| e.define_host_release(item));
            let release_item = if let Some(name) = name { e.address(&name) } else { e.constant(0, POINTER) };
            let arguments =
                [&[e.store_to_stack(words), release_item, worklist], &e.describe_host_items(item)[..]].concat();
            e.runtime("terrace_host_list_release", &arguments, &[]);
        });
    }

    /// The stride, the header size and the alignment of an allocation of `item`s.
    pub(super) fn describe_host_items(&mut self, item: Type) -> [Word; 3] {
        let RocAllocation { header_size, alignment } = self.host.layouts.describe_allocation(item);
        [self.host.layouts.get(item).size, header_size, alignment].map(|size| self.index(size as usize))
    }
}
