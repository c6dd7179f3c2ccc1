//! The constants that a platform provides: read-only data in Roc's representation, with reference counts of 0.

use crate::mlir::Emitter;
use crate::mlir::builder::{POINTER, bytes_type, mlir_type};
use crate::mlir::functions::Body;
use crate::mlir::module::context;
use melior::dialect::llvm::r#type as llvm;
use melior::ir::attribute::{StringAttribute, TypeAttribute};
use melior::ir::{Attribute, Block, BlockLike};
use std::fmt::Write;
use terrace_analysis::c_abi::{Discriminant, RocForm};
use terrace_dialects::{Pattern, Type};

/// The contents of one symbol.
struct Image {
    bytes: Vec<u8>,
    /// The offset of each pointer, and the symbol and offset that it points to.
    pointers: Vec<(usize, String, usize)>,
}

impl Image {
    fn new(size: usize) -> Self {
        Self { bytes: vec![0; size], pointers: Vec::new() }
    }

    fn write_number(&mut self, offset: usize, size: u32, bits: u128) {
        self.bytes[offset..][..size as usize].copy_from_slice(&bits.to_le_bytes()[..size as usize]);
    }
}

impl Emitter<'_> {
    pub(super) fn define_host_data(&mut self, symbol: &str, ty: Type, literal: &Pattern) {
        let layout = self.host.layouts.get(ty);
        let mut image = Image::new(layout.size.max(1) as usize);
        self.write_literal(&mut image, 0, ty, literal);
        self.define_image(symbol, "external", layout.alignment, image);
    }

    fn write_literal(&mut self, image: &mut Image, offset: usize, ty: Type, literal: &Pattern) {
        let (layout, word) = (self.host.layouts.get(ty), self.layouts.pointer_bytes());
        let word_offset = |index| offset + index * word as usize;
        match (literal, &layout.form) {
            (Pattern::Number(bits), _) => image.write_number(offset, layout.size, *bits),
            (Pattern::Str(text), _) if text.len() < layout.size as usize => {
                image.bytes[offset..][..text.len()].copy_from_slice(text.as_bytes());
                image.bytes[word_offset(3) - 1] = 0x80 | text.len() as u8;
            }
            (Pattern::Str(text), _) => {
                let bytes: Vec<_> = text.bytes().map(|byte| Pattern::Number(byte.into())).collect();
                self.write_allocation(image, offset, Type::I8, &bytes);
                image.write_number(word_offset(1), word, 2 * text.len() as u128);
                image.write_number(word_offset(2), word, text.len() as u128);
            }
            (Pattern::List(items, _), &RocForm::List(item)) => {
                let has_allocation = self.write_allocation(image, offset, item, items);
                image.write_number(word_offset(1), word, items.len() as u128);
                image.write_number(word_offset(2), word, 2 * items.len() as u128 * u128::from(has_allocation));
            }
            (Pattern::Tag(_, fields), &RocForm::VisibleBox(payload)) => {
                _ = self.write_allocation(image, offset, payload, &fields[..1])
            }
            (Pattern::Tag(_, literals) | Pattern::Record(literals), RocForm::Aggregate { variants, discriminant }) => {
                let variant = if let Pattern::Tag(variant, _) = literal { *variant } else { 0 };
                if let Some(Discriminant { offset: discriminant_offset, size }) = *discriminant {
                    image.write_number(offset + discriminant_offset as usize, size, variant.into());
                }
                for (field, literal) in variants[variant as usize].iter().zip(literals) {
                    let offset = offset + field.offset as usize;
                    match field.is_boxed {
                        true => _ = self.write_allocation(image, offset, field.ty, std::slice::from_ref(literal)),
                        false => self.write_literal(image, offset, field.ty, literal),
                    }
                }
            }
            _ => unreachable!("the verifier has found the literal to be of this type, without a `box` or a function"),
        }
    }

    /// Points the word at `offset` to a new allocation of `items`, unless they have no size. Returns whether it did.
    fn write_allocation(&mut self, image: &mut Image, offset: usize, item: Type, items: &[Pattern]) -> bool {
        let (layout, allocation, word) =
            (self.host.layouts.get(item), self.host.layouts.describe_allocation(item), self.layouts.pointer_bytes());
        let (header_size, stride) = (allocation.header_size as usize, layout.size as usize);
        if stride * items.len() == 0 {
            return false;
        }
        let mut contents = Image::new(header_size + stride * items.len());
        if layout.is_refcounted {
            contents.write_number(header_size - 2 * word as usize, word, items.len() as u128);
        }
        (header_size..)
            .step_by(stride)
            .zip(items)
            .for_each(|(offset, literal)| self.write_literal(&mut contents, offset, item, literal));
        let symbol = format!("host.data.{}", self.symbols.len());
        self.define_image(&symbol, "internal", allocation.alignment, contents);
        image.pointers.push((offset, symbol, header_size));
        true
    }

    /// Defines a packed struct of arrays of bytes and pointers, so that the linker fills in the pointers.
    fn define_image(&mut self, symbol: &str, linkage: &str, alignment: u32, mut image: Image) {
        self.symbols.insert(symbol.into());
        image.pointers.sort();
        let outer = std::mem::replace(&mut self.body, Body::new(Block::new(&[])));
        let (mut fields, mut types, mut start) = (Vec::new(), Vec::new(), 0);
        for pointer in image.pointers.iter().map(Some).chain([None]) {
            let bytes = &image.bytes[start..pointer.map_or(image.bytes.len(), |(offset, ..)| *offset)];
            if !bytes.is_empty() {
                let mut text = String::from("\"");
                bytes.iter().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
                let value = Attribute::parse(context(), &(text + "\"")).expect("it is a string");
                types.push(bytes_type(bytes.len()));
                fields.extend(self.append(
                    self.builder("llvm.mlir.constant", &[]).attribute("value", value),
                    &[bytes_type(bytes.len())],
                ));
            }
            if let Some((offset, target, target_offset)) = pointer {
                let base = self.address(target);
                fields.push(self.emit_byte_offset(base, *target_offset as i64).value);
                types.push(mlir_type(POINTER));
                start = offset + self.layouts.pointer_bytes() as usize;
            }
        }
        let ty = llvm::r#struct(context(), &types, true);
        let value = self.insert_fields(self.emit_poison(ty), fields.into_iter().enumerate());
        self.return_value(Some(value));
        let initializer = std::mem::replace(&mut self.body, outer).region;
        let global = (self.builder("llvm.mlir.global", &[]).with(|op| op.add_regions([initializer])))
            .attribute("sym_name", StringAttribute::new(context(), symbol))
            .attribute("global_type", TypeAttribute::new(ty))
            .attribute("linkage", self.parsed(&format!("#llvm.linkage<{linkage}>")))
            .attribute("constant", Attribute::unit(context()))
            .integer("alignment", alignment.into(), 64);
        self.module.0.body().append_operation(global.build());
    }
}
