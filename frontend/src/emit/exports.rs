//! A module as a library for C: its annotated functions, each under the module's name.

use super::mono::{Mono, Shape};
use super::{Emitter, Typed};
use crate::check::DefId;
use crate::number::NumberType;
use crate::typed::{ExprKind, Pattern};
use terrace_dialects::{CType, Diagnostic, Prototype, Symbol, c_identifier};

impl Emitter<'_, '_> {
    /// Exports each of `defs` that C can call, and warns of the others.
    pub(super) fn export(&mut self, library: Symbol, defs: &[DefId]) {
        self.module.interface.library = Some(library);
        for &def in defs {
            let (name, loc) = (self.checker[def].name, self.checker[def].loc);
            (self.instance, self.b.loc) = (None, loc);
            if let Err(why) = self.export_one(library, def) {
                self.checker.diagnostics.push(Diagnostic::warning(loc, format!("`{name}` is not exported: {why}")));
            }
        }
        if self.module.interface.exports.is_empty() {
            self.report_error(Diagnostic::error(self.b.loc, "there is no `main!`, and no function that C can call"));
        }
    }

    fn export_one(&mut self, library: Symbol, def: DefId) -> Result<(), String> {
        if self.checker.is_generic(def) {
            return Err("its annotation has type variables".into());
        }
        let function = self.checker.instantiate_isolated(def);
        let ty = self.mono(function.ty);
        let Shape::Function(parameters, result) = self.shape(ty).clone() else { return Ok(()) };
        let names = self.parameter_names(def).into_iter().chain(std::iter::repeat(None)).zip(0..);
        let names = names.map(|(name, at)| name.unwrap_or_else(|| format!("argument_{at}").into()));
        let params = names.zip(&*parameters).map(|(name, &ty)| Ok((name, self.c_type(ty)?)));
        let (params, c_result) = (params.collect::<Result<_, String>>()?, self.c_type(result)?);
        let own = self.checker[def].name.as_str().rsplit('.').next().unwrap_or_default();
        let c_name = Symbol::new(&c_identifier(&format!("{library}_{}", own.trim_end_matches('!'))));
        if self.module.interface.exports.values().any(|other| other.c_name == c_name) {
            return Err(format!("another function is already `{c_name}` in C"));
        }
        let name = self.names.fresh(c_name.as_str());
        let call = |emitter: &mut Self, arguments: &[Typed]| emitter.emit_call(&function, arguments, result);
        let func = self.emit_func(name, &parameters, result, call);
        let prototype = Prototype { c_name, params, fixed_param_count: None, result: c_result, loc: func.loc };
        self.module.interface.exports.insert(name, prototype);
        self.module.add(func);
        Ok(())
    }

    fn parameter_names(&mut self, def: DefId) -> Vec<Option<Symbol>> {
        let body = self.checker.body(def);
        let Some(ExprKind::Lambda(patterns, _)) = body.as_ref().map(|body| &body.expr.kind) else { return Vec::new() };
        let name =
            |pattern: &Pattern| if let Pattern::Bind(it, _) = pattern { Some(self.checker[*it].name) } else { None };
        patterns.iter().map(name).collect()
    }

    fn c_type(&mut self, ty: Mono) -> Result<CType, String> {
        let layout = self.layout(ty);
        let mut c_type = CType::of(&self.module, layout)?;
        self.mark_numbers(&mut c_type, ty);
        Ok(c_type)
    }

    /// Says which integers of `c_type` are unsigned or a `Dec`, which `hl` does not.
    fn mark_numbers(&mut self, c_type: &mut CType, ty: Mono) {
        let (children, types): (Vec<&mut CType>, Vec<Mono>) = match c_type {
            CType::Int { is_signed, .. } => match self.number(ty) {
                Some(NumberType::Dec) => return *c_type = CType::Dec,
                number => return *is_signed = number.is_none_or(NumberType::is_signed),
            },
            CType::List(item) => (vec![item], self.shape(ty).children()),
            CType::Named(_, definition) => (vec![definition], self.backing(ty).into_iter().collect()),
            CType::Record(fields) => {
                // A nominal type of anything else is a record of that one value.
                let types = if let Shape::Record(_) = self.shape(ty) { self.shape(ty).children() } else { vec![ty] };
                (fields.iter_mut().map(|(_, field)| field).collect(), types)
            }
            CType::Union(variants) => {
                let types = self.tags(ty).iter().flat_map(|tag| tag.payload.to_vec()).collect();
                (variants.iter_mut().flat_map(|(_, payload)| payload).collect(), types)
            }
            _ => return,
        };
        children.into_iter().zip(types).for_each(|(child, ty)| self.mark_numbers(child, ty));
    }
}
