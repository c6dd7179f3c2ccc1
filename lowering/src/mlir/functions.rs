//! Defines and calls MLIR functions, which take and return any number of scalars, and globals.

use super::builder::{BlockRef, OpBuilder, POINTER, WordKey, bytes_type, mlir_type, mlir_types, scalars};
use super::lazy_words::LazyWord;
use super::module::context;
use super::slots::Slots;
use super::statics::StaticValue;
use super::{Emitter, Scalar, Word};
use melior::dialect::llvm::r#type as llvm;
use melior::ir::attribute::{FlatSymbolRefAttribute, StringAttribute, TypeAttribute};
use melior::ir::operation::{OperationLike, OperationMutLike};
use melior::ir::{Attribute, BlockLike, Region, RegionLike, Type};
use rustc_hash::FxHashMap;
use terrace_analysis::System;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Visible to the linker.
    Exported,
    Internal,
    /// Always inlined.
    Inline,
    /// Never inlined, since its body is long beside the cost of a call.
    OutOfLine,
    /// A slow path, which saves the registers that it uses so that its callers need not.
    Cold,
    /// The entry of code for an NVIDIA GPU, in a processor's module.
    DeviceKernel,
}

/// The function being written.
pub(super) struct Body {
    pub region: Region<'static>,
    pub entry: BlockRef,
    /// Where the next op goes.
    pub insertion_block: BlockRef,
    /// How many `scf` regions that is inside.
    pub nesting: usize,
    /// Without bits, an undefined value.
    pub constants: FxHashMap<(Option<u128>, Scalar), Word>,
    /// On the quick path, the scalars that static data could hold.
    pub static_values: FxHashMap<WordKey, StaticValue>,
    /// The address of the module's static data, once an op needs it.
    pub static_base: Option<Word>,
    /// Where the op being written is. A helper serves many source locations, and has none.
    pub loc: Option<terrace_dialects::Loc>,
    /// Whether this is a run of another function's ops.
    pub is_outlined: bool,
    /// Whether the op being written is in a region that seldom runs.
    pub is_cold: bool,
    /// The values that have scalars in memory. These bindings hide those of the frame.
    pub lazy_words: FxHashMap<terrace_dialects::Value, Vec<LazyWord>>,
    pub slots: Slots,
    /// On the quick path, the block that ends the program with each trap code.
    pub trap_blocks: FxHashMap<u128, BlockRef>,
    /// The index and the MLIR text of the attributes of each parameter that has some.
    pub param_attributes: Vec<(usize, String)>,
}

impl Body {
    pub fn new(entry: melior::ir::Block<'static>) -> Self {
        let region = Region::new();
        let entry = region.append_block(entry);
        Self {
            region,
            entry,
            insertion_block: entry,
            nesting: 0,
            constants: FxHashMap::default(),
            static_values: FxHashMap::default(),
            static_base: None,
            loc: None,
            is_outlined: false,
            is_cold: false,
            lazy_words: FxHashMap::default(),
            slots: Slots::default(),
            trap_blocks: FxHashMap::default(),
            param_attributes: Vec::new(),
        }
    }
}

fn result_type(results: &[Scalar]) -> Option<Type<'static>> {
    match results {
        [] => None,
        [only] => Some(mlir_type(*only)),
        _ => Some(llvm::r#struct(context(), &mlir_types(results), false)),
    }
}

impl Emitter<'_> {
    /// Defines a function unless one has that name. `fill` must end each block that it writes.
    pub(super) fn define(
        &mut self,
        name: &str,
        kind: Kind,
        params: &[Scalar],
        results: &[Scalar],
        fill: impl FnOnce(&mut Self, &[Word]),
    ) {
        if !self.symbols.insert(name.into()) {
            return;
        }
        let (entry, arguments) = self.new_block(params);
        let outer = (std::mem::replace(&mut self.body, Body::new(entry)), self.location);
        fill(self, &arguments);
        let Body { region, param_attributes, .. } = std::mem::replace(&mut self.body, outer.0);
        self.location = outer.1;
        let is_visible = matches!(kind, Kind::Exported | Kind::DeviceKernel);
        let linkage = if is_visible { "#llvm.linkage<external>" } else { "#llvm.linkage<internal>" };
        let function = self.function(name, params, results, region).attribute("linkage", self.parsed(linkage));
        let mut function = self.add_definition_attributes(function, kind);
        if !param_attributes.is_empty() {
            let mut dictionaries = vec!["{}".to_owned(); params.len()];
            param_attributes.into_iter().for_each(|(index, text)| dictionaries[index] = format!("{{{text}}}"));
            function = function.attribute("arg_attrs", self.parsed(&format!("[{}]", dictionaries.join(", "))));
        }
        let function = self.convention(function, kind);
        self.module.0.body().append_operation(function.build());
    }

    pub(super) fn add_definition_attributes(&mut self, function: OpBuilder, kind: Kind) -> OpBuilder {
        let mut hints = match kind {
            Kind::Inline => vec![r#""alwaysinline""#],
            Kind::OutOfLine => vec![r#""noinline""#],
            Kind::Cold => vec![r#""noinline""#, r#""cold""#],
            Kind::Exported | Kind::Internal | Kind::DeviceKernel => Vec::new(),
        };
        // Without probes, a large frame could step over the guard page at the end of the stack. On Windows, LLVM calls
        // `__chkstk` by default, and would take this value for the name of another function.
        hints.extend((self.target.system != System::Windows).then_some(r#"["probe-stack", "inline-asm"]"#));
        let function = function.attribute("passthrough", self.parsed(&format!("[{}]", hints.join(", "))));
        // C code that this calls can then take a backtrace through it.
        match self.target.system != System::None && self.ir.interface.prototypes().next().is_some() {
            true => function.attribute("uwtable_kind", self.parsed("#llvm.uwtableKind<async>")),
            false => function,
        }
    }

    /// Tells LLVM that nothing else in the function `name` points where its parameter `index` does.
    pub(super) fn mark_noalias(&mut self, name: &str, index: usize, param_count: usize) {
        let marks: Vec<_> = (0..param_count).map(|it| if it == index { "{llvm.noalias}" } else { "{}" }).collect();
        let (marks, expected) =
            (self.parsed(&format!("[{}]", marks.join(", "))), StringAttribute::new(context(), name).into());
        let mut functions =
            std::iter::successors(self.module.0.body().first_operation_mut(), |op| op.next_in_block_mut());
        if let Some(mut function) = functions.find(|op| op.attribute("sym_name").is_ok_and(|it| it == expected)) {
            function.set_attribute("arg_attrs", marks);
        }
    }

    /// Declares a function of the runtime, with these LLVM attributes.
    pub(super) fn declare(&mut self, name: &str, params: &[Scalar], results: &[Scalar], hints: &str) {
        if self.symbols.insert(name.into()) {
            let function = self.function(name, params, results, Region::new());
            let function = function.attribute("passthrough", self.parsed(hints));
            self.module.0.body().append_operation(function.build());
        }
    }

    fn function(&mut self, name: &str, params: &[Scalar], results: &[Scalar], body: Region<'static>) -> OpBuilder {
        let ty =
            llvm::function(result_type(results).unwrap_or_else(|| llvm::void(context())), &mlir_types(params), false);
        self.builder("llvm.func", &[])
            .attribute("sym_name", StringAttribute::new(context(), name))
            .attribute("function_type", TypeAttribute::new(ty))
            .attribute("no_unwind", Attribute::unit(context()))
            .with(|op| op.add_regions([body]))
    }

    /// MLIR accepts a call whose convention is not its callee's, so both get it from here.
    fn convention(&mut self, builder: OpBuilder, kind: Kind) -> OpBuilder {
        match kind {
            // The fast instruction selector has only the default convention.
            Kind::Cold if !self.is_quick => builder.attribute("CConv", self.parsed("#llvm.cconv<preserve_mostcc>")),
            Kind::DeviceKernel => builder.attribute("CConv", self.parsed("#llvm.cconv<ptx_kernelcc>")),
            _ => builder,
        }
    }

    pub(super) fn call(&mut self, name: &str, kind: Kind, arguments: &[Word], results: &[Scalar]) -> Vec<Word> {
        let call =
            self.builder("llvm.call", arguments).attribute("callee", FlatSymbolRefAttribute::new(context(), name));
        let call = call.sizes("operandSegmentSizes", &[arguments.len() as i32, 0]).sizes("op_bundle_sizes", &[]);
        let call = self.convention(call, kind);
        self.finish_packed(call, results)
    }

    /// Adds an op whose results come as one struct if there are several.
    pub(super) fn finish_packed(&mut self, builder: OpBuilder, results: &[Scalar]) -> Vec<Word> {
        if results.len() < 2 {
            return self.finish(builder, results);
        }
        let packed = self.append(builder, result_type(results).as_slice());
        let extract =
            |(index, &ty): (usize, &Scalar)| Word { value: self.extract_field(packed[0], index, mlir_type(ty)), ty };
        results.iter().enumerate().map(extract).collect()
    }

    pub(super) fn return_scalars(&mut self, results: &[Word]) {
        let Some(ty) = result_type(&scalars(results)).filter(|_| results.len() > 1) else {
            return self.return_value(results.first().map(|word| word.value));
        };
        let defined = Vec::from_iter(results.iter().enumerate().filter(|(_, word)| !self.is_undefined(**word)));
        let empty = match defined.len() < results.len() {
            true => self.append_value(melior::dialect::llvm::undef(ty, self.location)),
            false => self.emit_poison(ty),
        };
        let packed = self.insert_fields(empty, defined.into_iter().map(|(index, word)| (index, word.value)));
        self.return_value(Some(packed));
    }

    /// Calls the helper `name`, which the first such call defines by `body`.
    pub(super) fn helper(
        &mut self,
        name: &str,
        kind: Kind,
        arguments: &[Word],
        results: &[Scalar],
        body: impl FnOnce(&mut Self, &[Word]) -> Vec<Word>,
    ) -> Vec<Word> {
        self.define(name, kind, &scalars(arguments), results, |e, params| {
            let results = body(e, params);
            e.return_scalars(&results);
        });
        self.call(name, kind, arguments, results)
    }

    /// [`helper`](Self::helper), for one that returns nothing.
    pub(super) fn procedure(
        &mut self,
        name: &str,
        kind: Kind,
        arguments: &[Word],
        body: impl FnOnce(&mut Self, &[Word]),
    ) {
        self.helper(name, kind, arguments, &[], |e, params| {
            body(e, params);
            Vec::new()
        });
    }

    /// The address of a function or global.
    pub(super) fn address(&mut self, name: &str) -> Word {
        Word { value: self.append_value(self.build_address(name)), ty: POINTER }
    }

    pub(super) fn build_address(&self, name: &str) -> melior::ir::Operation<'static> {
        let address = self.builder("llvm.mlir.addressof", &[]).with(|op| op.add_results(&[mlir_type(POINTER)]));
        address.attribute("global_name", FlatSymbolRefAttribute::new(context(), name)).build()
    }

    /// Defines writable data of `size` bytes, or declares the runtime's if it has no contents.
    pub(super) fn global(&mut self, name: &str, size: usize, contents: Option<&[u8]>) {
        if !self.symbols.insert(name.into()) {
            return;
        }
        let linkage = match contents {
            None => "#llvm.linkage<external>",
            Some(_) if self.shard.is_some() && !name.starts_with(super::statics::DATA) => "#llvm.linkage<weak_odr>",
            Some(_) => "#llvm.linkage<internal>",
        };
        let mut global = (self.builder("llvm.mlir.global", &[]).with(|op| op.add_regions([Region::new()])))
            .attribute("sym_name", StringAttribute::new(context(), name))
            .attribute("global_type", TypeAttribute::new(bytes_type(size)))
            .attribute("linkage", self.parsed(linkage))
            .integer("alignment", 8, 64);
        if let Some(bytes) = contents {
            let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
            global = global
                .attribute("value", Attribute::parse(context(), &format!("\"{escaped}\"")).expect("it is a string"));
        }
        self.module.0.body().append_operation(global.build());
    }
}
