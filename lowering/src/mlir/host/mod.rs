//! The boundary between an app and the host of its Roc platform.
//!
//! Inside, values have Terrace's layout under every strategy. Each is converted to or from Roc's representation as it
//! crosses, except for long strings and lists of numbers, which share their memory. A conversion borrows its source
//! and returns an owned value, so passing ownership is a conversion followed by a release.

mod boxes;
mod data;
mod functions;
mod lists;
mod values;
mod worklist;

use super::functions::Kind;
use super::{Emitter, Word};
use rustc_hash::FxHashSet;
use terrace_analysis::Target;
use terrace_analysis::c_abi::{CLayout, Convention, RocLayouts};
use terrace_dialects::{CType, Module, Op, Prototype, Representation, Symbol, Type, TypeKind};

/// The attribute by which MLIR text says that it is an app on a platform.
pub const FOR_HOST: &str = "platform";

pub(super) struct HostBoundary<'a> {
    layouts: RocLayouts<'a>,
    /// The types whose cells or buffers the host can reach, and so share between its threads.
    shared_types: FxHashSet<Type>,
}

impl<'a> HostBoundary<'a> {
    pub fn new(ir: &'a Module, target: &Target) -> Self {
        let layouts = RocLayouts::new(ir, target.arch.pointer_bytes());
        let is_bytes = |ty: Type| ty == Type::STR || ty == Type::list(Type::I8);
        let is_unconverted = |&ty: &Type| {
            let is_function = matches!(layouts.get_representation(ty), Some(Representation::Function { .. }));
            is_function || is_bytes(ty) || matches!(ty.kind(), TypeKind::Box(_))
        };
        let crossing = ir.collect_reachable_types(ir.interface.collect_host_types());
        let mut shared_types =
            FxHashSet::from_iter(ir.collect_reachable_types(crossing.into_iter().filter(is_unconverted).collect()));
        // A string and a list of bytes can have one buffer.
        if shared_types.iter().copied().any(is_bytes) {
            shared_types.extend([Type::STR, Type::list(Type::I8)]);
        }
        Self { layouts, shared_types }
    }

    /// Whether the reference counts of `ty` must be changed atomically.
    pub fn is_shared(&self, ty: Type) -> bool {
        self.shared_types.contains(&ty)
    }

    fn convert_to_c(&self, ty: &CType) -> CLayout {
        self.layouts.convert_to_c(ty.ir(), matches!(ty, CType::Roc { is_signed: true, .. }))
    }
}

impl Emitter<'_> {
    /// Hosts differ in whether they extend a small integer that they produce, so nothing here relies on that.
    fn get_host_convention(&self, prototype: &Prototype, is_export: bool) -> Convention {
        let mut convention = Convention::from_layouts(prototype, self.target, |ty| self.host.convert_to_c(ty))
            .expect("a GPU has no host");
        match is_export {
            true => convention.params.iter_mut().for_each(|(_, passing)| passing.remove_extension()),
            false => convention.result.1.remove_extension(),
        }
        convention
    }

    /// Goes after the module's functions.
    pub(super) fn define_host_interface(&mut self) {
        let Some(host) = &self.ir.interface.host else { return };
        self.module.set_attribute(&format!("terrace.{FOR_HOST}"), "on");
        for (&name, prototype) in self.ir.interface.exports.iter().filter(|(name, _)| !host.is_adapter(**name)) {
            let convention = self.get_host_convention(prototype, true);
            self.define_foreign(prototype.c_name, &convention, |e, arguments, result| {
                e.start_library();
                e.call_for_host(name, &[], arguments, result);
            });
        }
        host.data.iter().for_each(|(symbol, (ty, literal))| self.define_host_data(symbol.as_str(), *ty, literal));
    }

    /// Calls the export `name` with `leading`, and then the host's values at the addresses `arguments`. It consumes
    /// them all, and stores the result at the address `result`.
    fn call_for_host(&mut self, name: Symbol, leading: &[Word], arguments: &[Word], result: Word) {
        let (func, mut words) = (&self.ir.funcs[&name], leading.to_vec());
        let types = func.param_types();
        for (&ty, &address) in types[types.len() - arguments.len()..].iter().zip(arguments) {
            words.extend(self.take_from_host(ty, address));
        }
        let (returned, depth) = (self.call_export(name, &words), self.index(0));
        self.store_for_host(func.result, result, &returned);
        self.release(func.result, &returned, depth);
        self.flush_output();
    }

    /// Lowers a `c.call`, which borrows its arguments. The host owns the converted ones.
    pub(super) fn call_hosted(&mut self, op: &Op) -> Vec<Word> {
        let (import, results) = (&self.ir.interface.imports[&op.symbol()], self.scalars_of(&op.results));
        let is_indirect = self.ir.interface.host.iter().any(|host| host.is_adapter(op.symbol()));
        let name = format!("hosted.{}", super::emitter::symbol_of(op.symbol()));
        self.helper(&name, Kind::Internal, &self.flatten(&op.operands), &results, |e, words| {
            e.flush_output();
            let (types, result) = (import.param_types(), import.result.ir());
            let arguments = e.split(&types, words);
            let address = if is_indirect {
                e.invoke_host_function(arguments[0][0], &types[1..], &arguments[1..], result)
            } else {
                let convention = e.get_host_convention(import, false);
                e.declare_foreign(import.c_name, &convention);
                e.call_foreign(import, &convention, |e, index, slot| {
                    e.store_for_host(types[index], slot, arguments[index])
                })
            };
            e.take_from_host(result, address)
        })
    }
}
