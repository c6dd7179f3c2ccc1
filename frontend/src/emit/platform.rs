//! An app on a platform: exports for its `provides`, imports for the hosted functions that it calls, and the
//! representations of the types that cross.

use super::constant::{Folded, Purpose};
use super::mono::{Mono, Shape, Substitution};
use super::{Emitted, Emitter, Typed};
use crate::check::{Builtin, DeclarationId, DefId, OrderedField};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::interpret::Interpreter;
use terrace_dialects::ops::{c, hl};
use terrace_dialects::{
    Attr, CType, DeclaredField, Diagnostic, HostInterface, Module, Op, Pattern, Prototype, Representation, Symbol,
    Value,
};

const VECTOR_TYPES: [&str; 8] = ["U8x16", "I8x16", "U16x8", "I16x8", "U32x4", "I32x4", "U64x2", "I64x2"];
/// About how many ops a provided constant may take to compute, and how many parts and bytes it may have.
const DATA_FUEL: u64 = 500_000_000;
const MAX_DATA_SIZE: usize = 64 << 20;

#[derive(Default)]
pub struct HostState {
    visible_boxes: FxHashSet<Mono>,
    are_all_boxes_visible: bool,
    imports: FxHashMap<(DefId, Mono), Symbol>,
    /// The types that cross and have yet to be described, and those that have been.
    pending: Vec<Mono>,
    described: FxHashSet<Mono>,
}

impl Emitter<'_, '_> {
    /// Like [`emit`](Self::emit), for a module that the platform's host calls.
    pub(super) fn emit_for_host(mut self, will_run: bool) -> Option<Folded> {
        let platform = self.checker.platform.as_ref()?;
        let (provided, boxes) = (platform.provided.clone(), platform.visible_boxes.types.clone());
        self.host.are_all_boxes_visible = platform.visible_boxes.includes_all;
        self.host.visible_boxes = boxes.into_iter().map(|ty| self.ground(ty)).collect();
        (self.module.interface.library, self.module.interface.host) =
            (Some("app".into()), Some(HostInterface::default()));
        let data_exports: Vec<_> = provided.into_iter().filter_map(|(symbol, def)| self.provide(symbol, def)).collect();
        self.finish_tasks();
        self.request_constants();
        self.finish_tasks();
        while let Some(ty) = self.host.pending.pop().filter(|_| !self.has_failed) {
            self.describe_crossing_type(ty);
            self.finish_tasks();
        }
        let Module { funcs, interface, types, .. } = &mut self.module;
        if interface.exports.is_empty() {
            let loc = self.checker.platform.as_ref()?.targets.loc;
            self.report_error(Diagnostic::error(
                loc,
                "this platform provides nothing, so its host cannot call the app",
            ));
            return None;
        }
        // Folding takes the first functions for the exports, and drops the types that only the interface uses.
        funcs.sort_by_cached_key(|name, _| !interface.exports.contains_key(name));
        let types = types.clone();
        data_exports.into_iter().for_each(|name| self.evaluate_data(name));
        let purpose = if will_run { Purpose::Run } else { Purpose::Check };
        let mut folded = (!self.has_failed).then(|| self.fold_constants(purpose)).flatten()?;
        let Module { interface, types: folded_types, .. } = &mut folded.module;
        let data = &interface.host.as_ref()?.data;
        interface.exports.retain(|_, export| !data.contains_key(&export.c_name));
        *folded_types = types;
        Some(folded)
    }

    /// Exports `def`. If that is not a function, returns the export, which computes its value.
    fn provide(&mut self, symbol: Symbol, def: DefId) -> Option<Symbol> {
        (self.instance, self.b.loc) = (None, self.checker[def].loc);
        let value = self.checker.instantiate_isolated(def);
        let (ty, name) = (self.mono(value.ty), self.names.fresh(symbol.as_str()));
        let Shape::Function(parameters, result) = self.shape(ty).clone() else {
            self.add_export(name, symbol, &[], ty, |emitter, _| emitter.emit_expr(&value));
            return Some(name);
        };
        self.add_export(name, symbol, &parameters, result, |emitter, arguments| {
            emitter.emit_call(&value, arguments, result)
        });
        None
    }

    fn evaluate_data(&mut self, name: Symbol) {
        let Prototype { c_name, ref result, loc, .. } = self.module.interface.exports[&name];
        let (ty, mut interpreter) = (result.ir(), Interpreter::new(&self.module).with_fuel(DATA_FUEL));
        let literal =
            interpreter.call(name, Vec::new()).ok().and_then(|value| interpreter.literal(&value, ty, MAX_DATA_SIZE));
        drop(interpreter);
        match literal {
            Some(literal) => _ = self.module.interface.host.get_or_insert_default().data.insert(c_name, (ty, literal)),
            None => self.report_error(
                Diagnostic::error(loc, format!("the value of `{c_name}` cannot be made into static data"))
                    .with_help("it must finish at compile time, and holding a function is not supported"),
            ),
        }
    }

    fn add_export(
        &mut self,
        name: Symbol,
        symbol: Symbol,
        parameters: &[Mono],
        result: Mono,
        body: impl FnOnce(&mut Self, &[Typed]) -> Emitted,
    ) {
        let (prototype, func) =
            (self.create_prototype(symbol, parameters, result), self.emit_func(name, parameters, result, body));
        self.module.interface.exports.insert(name, prototype);
        self.module.add(func);
    }

    fn add_import(&mut self, symbol: Symbol, parameters: &[Mono], result: Mono) -> Symbol {
        let (name, prototype) = (self.names.fresh(symbol.as_str()), self.create_prototype(symbol, parameters, result));
        self.module.interface.imports.insert(name, prototype);
        name
    }

    fn create_prototype(&mut self, c_name: Symbol, parameters: &[Mono], result: Mono) -> Prototype {
        let mut convert_type = |ty| {
            self.host.pending.push(ty);
            CType::Roc { ty: self.layout(ty), is_signed: self.is_signed_integer(ty) }
        };
        let params =
            (0..).zip(parameters).map(|(index, &ty)| (format!("argument_{index}").into(), convert_type(ty))).collect();
        Prototype { c_name, params, fixed_param_count: None, result: convert_type(result), loc: self.b.loc }
    }

    /// Whether `ty` is passed as a signed integer, which a union of one tag is if its payload is one.
    fn is_signed_integer(&mut self, ty: Mono) -> bool {
        let mut inner = self.core(ty);
        let mut seen = FxHashSet::default();
        while self.builtin(inner).is_none()
            && seen.insert(inner)
            && let [tag] = &self.tags(inner)[..]
            && let [payload] = tag.payload[..]
        {
            inner = self.core(payload);
        }
        self.number(inner).is_some_and(|number| number.is_signed() && !number.is_float())
    }

    /// The call has the declared type, with the caller's types only for its variables.
    pub(super) fn call_hosted(&mut self, def: DefId, arguments: &[Typed], result: Mono) -> Emitted {
        let name = self.checker[def].name;
        let Some(platform) = self.checker.platform.as_ref().filter(|_| self.module.interface.host.is_some()) else {
            return self.emit_crash(&format!("calling the hosted function `{name}` without its host is not supported"));
        };
        let Some(&symbol) = platform.hosted.get(&def) else {
            return self.reject(format!("`{name}` has no definition, and the platform does not list it in `hosted`"));
        };
        let (declared, actual) =
            (self.checker.body(def).expect("it was checked").ty, self.function_type(arguments, result));
        let mut bindings = Substitution::default();
        self.bind_type(declared, actual, &mut bindings);
        bindings.bound.retain(|&node, _| self.checker.types.as_var(node).is_some());
        let ty = self.substitute(declared, &mut bindings);
        let Shape::Function(parameters, declared_result) = self.shape(ty).clone() else {
            return self.emit_dead_code_trap();
        };
        let known = self.host.imports.get(&(def, ty)).copied();
        let import = known.unwrap_or_else(|| self.add_import(symbol, &parameters, declared_result));
        self.host.imports.insert((def, ty), import);
        let operands = self.convert_all(arguments, parameters.iter().copied())?;
        let returned = self.emit_op(Op::new(&c::CALL, operands).with(Attr::Symbol(import)), declared_result);
        self.convert(returned, result)
    }

    /// Whether `ty` is a box that holds the handle of the host's allocation beside its payload.
    pub(super) fn is_visible_box(&self, ty: Mono) -> bool {
        self.builtin(ty) == Some(Builtin::Box)
            && (self.host.are_all_boxes_visible || self.host.visible_boxes.contains(&ty))
    }

    pub(super) fn emit_null_handle(&mut self) -> Value {
        let literal = Attr::Literal(Pattern::List(Vec::new(), None).into());
        self.b.value(Op::new(&hl::LITERAL, []).with(literal), HostInterface::get_handle_type())
    }

    fn describe_crossing_type(&mut self, ty: Mono) {
        if !self.host.described.insert(ty) || self.builtin(ty) == Some(Builtin::Box) && !self.is_visible_box(ty) {
            return;
        }
        let (layout, shape, backing) = (self.layout(ty), self.shape(ty).clone(), self.backing(ty));
        self.host.pending.extend(backing.map_or_else(|| shape.children(), |backing| vec![backing]));
        let representation = match shape {
            _ if self.module.interface.host.iter().any(|host| host.representations.contains_key(&layout)) => None,
            Shape::Function(parameters, result) => Some(self.add_function_adapters(ty, &parameters, result)),
            Shape::Nominal(id, arguments) => self.find_nominal_representation(ty, id, &arguments),
            _ => None,
        };
        let host = self.module.interface.host.get_or_insert_default();
        host.representations.extend(representation.map(|representation| (layout, representation)));
    }

    fn find_nominal_representation(
        &mut self,
        ty: Mono,
        id: DeclarationId,
        arguments: &[Mono],
    ) -> Option<Representation> {
        let declaration = &self.checker[id];
        if self.checker[declaration.scope].is_library && VECTOR_TYPES.contains(&declaration.name.as_str()) {
            return Some(Representation::Vector);
        }
        if self.wrapped(ty).is_some() {
            return Some(Representation::Transparent);
        }
        let (order, (parameters, _)) = (self.checker.read_declared_order(id)?, self.checker.template(id));
        let mut bindings = Substitution::default();
        bindings.bound.extend(parameters.iter().copied().zip(arguments.iter().copied()));
        let convert_field = |field| match field {
            OrderedField::Field(name) => DeclaredField::Field(name),
            OrderedField::Padding(ty) => {
                let ty = self.substitute(ty, &mut bindings);
                self.host.pending.push(ty);
                DeclaredField::Padding(self.layout(ty))
            }
        };
        Some(Representation::Declared(order.into_iter().map(convert_field).collect()))
    }

    fn add_function_adapters(&mut self, ty: Mono, parameters: &[Mono], result: Mono) -> Representation {
        let byte = self.library_type("U8", &[]);
        let handle = self.library_type("List", &[byte]);
        let [apply, wrap, invoke] =
            ["apply", "wrap", "invoke"].map(|verb| self.names.fresh(&format!("roc__{verb}_function")));
        let invoke = self.add_import(invoke, &[&[handle], parameters].concat(), result);
        self.add_export(apply, apply, &[&[ty], parameters].concat(), result, |emitter, arguments| {
            emitter.emit_apply(arguments[0], &arguments[1..])
        });
        self.add_export(wrap, wrap, &[handle], ty, |emitter, captures| {
            emitter.emit_lambda(ty, |emitter, arguments, result| {
                let operands = captures.iter().chain(arguments).map(|argument| argument.value);
                Ok(emitter.emit_op(Op::new(&c::CALL, operands).with(Attr::Symbol(invoke)), result))
            })
        });
        Representation::Function { apply, wrap, invoke }
    }
}
