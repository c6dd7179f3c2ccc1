//! Converts and releases a value in Roc's representation, by its type. Each type has a helper for each of the three.

use crate::mlir::builder::POINTER;
use crate::mlir::emitter::array;
use crate::mlir::functions::Kind;
use crate::mlir::{Emitter, Memory, Scalar, Word};
use terrace_analysis::c_abi::{Discriminant, RocField, RocForm};
use terrace_dialects::Type;

impl Emitter<'_> {
    /// Converts the host's value at `address`, and releases it.
    pub(super) fn take_from_host(&mut self, ty: Type, address: Word) -> Vec<Word> {
        let worklist = self.create_null_worklist();
        let words = self.load_host_value(ty, address, worklist);
        self.release_host_value(ty, address, worklist);
        words
    }

    /// Converts a borrowed value, and stores it at `address`.
    pub(super) fn store_for_host(&mut self, ty: Type, address: Word, words: &[Word]) {
        let worklist = self.create_null_worklist();
        self.store_host_value(ty, address, words, worklist)
    }

    /// The recursive cells and lists in the result are filled only when `worklist` has been drained.
    pub(super) fn load_host_value(&mut self, ty: Type, address: Word, worklist: Word) -> Vec<Word> {
        let (layout, scalars) = (self.host.layouts.get(ty), self.layouts.scalars(&[ty]));
        let name = format!("host.load.{}", self.type_name(ty));
        self.helper(&name, Kind::Internal, &[address, worklist], &scalars, |e, params| {
            let [address, worklist] = array(params);
            match layout.form {
                RocForm::Number => vec![e.load_c_scalar(address, 0, scalars[0])],
                RocForm::Str => e.call_for_view("terrace_str_import", &[address]),
                RocForm::List(item) => e.load_host_list(item, address, worklist),
                RocForm::OpaqueBox(payload) => e.load_opaque_box(ty, payload, address),
                RocForm::VisibleBox(payload) => e.load_visible_box(ty, payload, address, worklist),
                RocForm::Function => e.load_host_function(ty, address),
                RocForm::Aggregate { ref variants, .. } if variants.is_empty() => Vec::new(),
                RocForm::Aggregate { ref variants, discriminant } => {
                    e.switch_on_discriminant(address, variants.len(), discriminant, |e, variant| {
                        e.load_host_variant((ty, variant as u32), &variants[variant], address, worklist)
                    })
                }
            }
        })
    }

    fn load_host_variant(
        &mut self,
        (ty, variant): (Type, u32),
        fields: &[RocField],
        address: Word,
        worklist: Word,
    ) -> Vec<Word> {
        let load_fields = |e: &mut Self, address, worklist| {
            let load_field = |field: &RocField| {
                let address = e.emit_byte_offset(address, field.offset.into());
                let address = if field.is_boxed { e.load_pointer(address) } else { address };
                e.load_host_value(field.ty, address, worklist)
            };
            Vec::from_iter(fields.iter().flat_map(load_field))
        };
        if !self.ir.cells.contains_key(&ty) || !fields.iter().any(|field| self.host.layouts.is_recursive(field.ty)) {
            let payload = load_fields(self, address, worklist);
            return self.emit_variant(ty, variant, &payload);
        }
        let scalars = self.layouts.scalars(&self.ir.field_types(ty, variant));
        let placeholders = Vec::from_iter(scalars.into_iter().map(|scalar| self.undefined(scalar)));
        let reference = self.emit_variant(ty, variant, &placeholders);
        let name = format!("host.load.payload.{}.{variant}", self.type_name(ty));
        self.run_or_schedule((&name, true), worklist, &[reference[0], address], |e, worklist, params| {
            let payload = load_fields(e, params[1], worklist);
            e.store_payload(ty, variant, params[0], &payload);
        });
        reference
    }

    /// The value, and the memory at `address`, must stay valid until `worklist` has been drained.
    pub(super) fn store_host_value(&mut self, ty: Type, address: Word, words: &[Word], worklist: Word) {
        let (layout, name) = (self.host.layouts.get(ty), format!("host.store.{}", self.type_name(ty)));
        if layout.size == 0 {
            return;
        }
        self.procedure(&name, Kind::Internal, &[&[worklist, address], words].concat(), |e, params| {
            let (worklist, address, words) = (params[0], params[1], &params[2..]);
            match layout.form {
                RocForm::Number => e.store_c_scalar(address, 0, words[0]),
                RocForm::Str => {
                    let text = e.store_to_stack(words);
                    e.runtime("terrace_str_export", &[address, text], &[]);
                }
                RocForm::List(item) => e.store_host_list(item, address, words, worklist),
                RocForm::OpaqueBox(payload) => e.store_opaque_box(ty, payload, address, words),
                RocForm::VisibleBox(payload) => e.store_visible_box(ty, payload, address, words, worklist),
                RocForm::Function => e.store_host_function(ty, address, words),
                RocForm::Aggregate { ref variants, discriminant } => {
                    let is_recursive_cell = e.ir.cells.contains_key(&ty) && e.host.layouts.is_recursive(ty);
                    let name = format!("host.store.payload.{}", e.type_name(ty));
                    e.run_or_schedule((&name, is_recursive_cell), worklist, &params[1..], |e, worklist, params| {
                        e.switch_on_variant(ty, &params[1..], |e, variant, payload| {
                            if let Some(Discriminant { offset, size }) = discriminant {
                                let number = e.constant(variant.into(), Scalar::Int(8 * size));
                                e.store_c_scalar(params[0], offset as usize, number);
                            }
                            e.store_host_fields(&variants[variant as usize], params[0], payload, worklist)
                        })
                    })
                }
            }
        });
    }

    fn store_host_fields(&mut self, fields: &[RocField], address: Word, payload: &[Word], worklist: Word) {
        let types = Vec::from_iter(fields.iter().map(|field| field.ty));
        for (field, words) in fields.iter().zip(self.split(&types, payload)) {
            let address = self.emit_byte_offset(address, field.offset.into());
            if field.is_boxed {
                let data = self.create_host_box(field.ty, words, worklist);
                self.store(address, 0, data, Memory::Unknown);
            } else {
                self.store_host_value(field.ty, address, words, worklist);
            }
        }
    }

    /// No job that this adds to `worklist` reads the memory at `address`.
    pub(super) fn release_host_value(&mut self, ty: Type, address: Word, worklist: Word) {
        if self.host.layouts.get(ty).is_refcounted {
            let name = self.define_host_release(ty);
            self.call(&name, Kind::Internal, &[address, worklist], &[]);
        }
    }

    /// Returns the name of a function that releases a host's value, given its address and a worklist.
    pub(super) fn define_host_release(&mut self, ty: Type) -> String {
        let (layout, name) = (self.host.layouts.get(ty), format!("host.release.{}", self.type_name(ty)));
        self.define(&name, Kind::Internal, &[POINTER; 2], &[], |e, params| {
            let [address, worklist] = array(params);
            match layout.form {
                RocForm::Number => {}
                RocForm::Str => _ = e.runtime("terrace_host_str_release", &[address], &[]),
                RocForm::List(item) => e.release_host_list(item, address, worklist),
                RocForm::OpaqueBox(payload) => e.release_opaque_box(payload, address),
                RocForm::VisibleBox(payload) => e.release_host_box(payload, address, worklist),
                RocForm::Function => e.release_host_box(ty, address, worklist),
                RocForm::Aggregate { ref variants, discriminant } => {
                    e.switch_on_discriminant(address, variants.len(), discriminant, |e, variant| {
                        for field in &variants[variant] {
                            let address = e.emit_byte_offset(address, field.offset.into());
                            if field.is_boxed {
                                e.release_host_box(field.ty, address, worklist)
                            } else {
                                e.release_host_value(field.ty, address, worklist)
                            }
                        }
                        Vec::new()
                    });
                }
            }
            e.return_scalars(&[]);
        });
        name
    }

    fn switch_on_discriminant(
        &mut self,
        address: Word,
        variant_count: usize,
        discriminant: Option<Discriminant>,
        mut emit_arm: impl FnMut(&mut Self, usize) -> Vec<Word>,
    ) -> Vec<Word> {
        let Some(Discriminant { offset, size }) = discriminant else { return emit_arm(self, 0) };
        let number = self.load_c_scalar(address, offset as usize, Scalar::Int(8 * size));
        self.switch(number, &Vec::from_iter(0..variant_count as u64 - 1), emit_arm)
    }

    /// Calls `emit_arm` with the variant of a record or union in Terrace's layout, and its borrowed payload.
    pub(super) fn switch_on_variant(
        &mut self,
        ty: Type,
        words: &[Word],
        mut emit_arm: impl FnMut(&mut Self, u32, &[Word]),
    ) {
        let variants = 0..self.ir.variants(ty).map_or(1, <[_]>::len) as u128;
        let get_keys = |variant| self.small_key_of(ty, variant).into_iter().chain([self.key_of(ty, variant)]);
        let (keys, variants): (Vec<_>, Vec<_>) =
            variants.flat_map(|variant| get_keys(variant).map(move |key| (key as u64, variant as u32))).unzip();
        let key = if keys.len() > 1 { self.key(ty, words) } else { self.index(0) };
        self.switch(key, &keys[..keys.len() - 1], |e, index| {
            let payload = e.load_payload(ty, variants[index], words);
            emit_arm(e, variants[index], &payload);
            Vec::new()
        });
    }

    pub(super) fn load_pointer(&mut self, address: Word) -> Word {
        self.load(address, 0, POINTER, Memory::Unknown)
    }
}
