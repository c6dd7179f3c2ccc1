//! The functions that loops call. Most are recursive, so that they are not inlined and a pass sees only the call.

use super::Environment;
use crate::generate::{Generator, Signature};
use terrace_dialects::ops::{arith, hl, list};
use terrace_dialects::{Attr, Op, Type, TypeKind, Value};

impl Generator<'_> {
    /// A recursion depth of 1 or 2 that no optimiser can fold.
    fn emit_depth(&mut self, environment: &Environment) -> Value {
        let depth = self.pick(&[1, 1, 2]);
        self.emit_with_constant(&arith::ADDI, environment.zero, depth)
    }

    /// Calls a function that reduces over a loop of its own, and converts the result to `ty`.
    pub(super) fn emit_reduction_call(&mut self, ty: Type, environment: &Environment) -> Value {
        let list = environment.lists[0];
        let signature = match self.rng.choice(self.signatures.clone()) {
            Some(signature) if self.chance(60) => signature,
            _ => self.define_reduction(ty, environment.integer_type, self.b.ty(list)),
        };
        let (depth, argument) = (self.emit_depth(environment), self.emit_number(signature.result, environment, 0));
        let result = self.emit_call(signature.name, &[depth, environment.zero, argument, list], signature.result);
        self.emit_conversion(result, ty)
    }

    fn define_reduction(&mut self, ty: Type, integer_type: Type, list_type: Type) -> Signature {
        let (name, params) = (self.create_unique_name("reduce"), vec![Type::I64, ty, list_type]);
        self.define_function(name, &[&[Type::I64], &params[..]].concat(), ty, |g, params| {
            let (depth, zero, mut argument, list) = (params[0], params[1], params[2], params[3]);
            if g.chance(75) {
                let is_base_case = g.compare_with_constant("eq", depth, 0);
                g.emit_return_if(is_base_case, |_| argument);
                let next_depth = g.emit_with_constant(&arith::SUBI, depth, 1);
                argument = g.emit_call(name, &[next_depth, zero, argument, list], ty);
            }
            let environment = Environment::new(zero, integer_type, vec![list]).with_number(argument);
            let initial = g.b.constant(0, ty);
            g.emit_loop(&environment, &[initial], |g, environment, variables| {
                let term = g.emit_inner_reduction(ty, environment);
                variables[0] = g.emit_accumulation(variables[0], term, environment);
            })[0]
        });
        self.signatures.push(Signature { name, params, result: ty });
        self.signatures[self.signatures.len() - 1].clone()
    }

    /// Calls a function that crashes if `condition` holds, which guards the ops after the call.
    pub(super) fn emit_assertion_call(&mut self, condition: Value, environment: &Environment) {
        let name = self.create_unique_name("assert_false");
        self.define_function(name, &[Type::I64, Type::I1], Type::I64, |g, params| {
            let is_base_case = g.compare_with_constant("eq", params[0], 0);
            g.emit_return_if(is_base_case, |g| {
                g.emit_crash_if(params[1]);
                params[0]
            });
            let next_depth = g.emit_with_constant(&arith::SUBI, params[0], 1);
            g.emit_call(name, &[next_depth, params[1]], Type::I64)
        });
        let depth = self.emit_depth(environment);
        self.emit_call(name, &[depth, condition], Type::I64);
    }

    /// A type that holds a reference to a `list_type`.
    pub(super) fn choose_container_type(&mut self, list_type: Type) -> Type {
        let wrappers = [Type::tuple([Type::I64, list_type]), Type::boxed(list_type), Type::func([], list_type)];
        if self.chance(60) { list_type } else { self.pick(&wrappers) }
    }

    /// Appends to `history` an item that shares the buffer of `list`.
    pub(super) fn emit_retain(&mut self, history: Value, mut list: Value) -> Value {
        let (ty, length) = (self.get_item_type(history), self.emit_length(list));
        if self.chance(20) {
            let (start, half) = (self.b.constant(0, Type::I64), self.emit_with_constant(&arith::SHRUI, length, 1));
            list = self.b.infer(Op::new(&list::SLICE, [list, start, half]));
        }
        let item = match ty.kind() {
            TypeKind::List(_) => list,
            TypeKind::Record(_) => self.b.value(Op::new(&hl::RECORD, [length, list]), ty),
            TypeKind::Func(..) => {
                let body = self.build_function_body(&[], self.b.ty(list), |_, _| list);
                self.b.value(Op::new(&hl::LAMBDA, []).with_regions([body]), ty)
            }
            _ => self.b.value(Op::new(&hl::TAG, [list]).with(Attr::Variant(0)), ty),
        };
        self.b.infer(Op::new(&list::APPEND, [history, item]))
    }

    /// Like [`emit_retain`](Self::emit_retain), but in a callee, to which the caller can pass `list` as borrowed.
    pub(super) fn emit_retaining_call(&mut self, history: Value, list: Value, environment: &Environment) -> Value {
        let (name, history_type, list_type) = (self.create_unique_name("retain"), self.b.ty(history), self.b.ty(list));
        self.define_function(name, &[Type::I64, history_type, list_type], history_type, |g, params| {
            let (depth, history, list) = (params[0], params[1], params[2]);
            let is_base_case = g.compare_with_constant("eq", depth, 0);
            g.emit_return_if(is_base_case, |_| history);
            if g.chance(75) {
                let length = g.emit_length(list);
                let is_empty = g.compare_with_constant("eq", length, 0);
                g.emit_return_if(is_empty, |_| history);
            }
            let next_depth = g.emit_with_constant(&arith::SUBI, depth, 1);
            if g.chance(50) {
                let history = g.emit_retain(history, list);
                return g.emit_call(name, &[next_depth, history, list], history_type);
            }
            let history = g.emit_call(name, &[next_depth, history, list], history_type);
            g.emit_retain(history, list)
        });
        let depth = self.emit_depth(environment);
        if self.chance(80) {
            return self.emit_call(name, &[depth, history, list], history_type);
        }
        let closure = Op::new(&hl::CLOSURE, [depth]).with(Attr::Symbol(name));
        let closure = self.b.value(closure, Type::func([history_type, list_type], history_type));
        self.b.value(Op::new(&hl::APPLY, [closure, history, list]), history_type)
    }
}
