//! Prints a digest that depends on every field and item of a value.

use super::Generator;
use terrace_dialects::ops::{arith, hl, io, rt, str};
use terrace_dialects::{Attr, Op, Pattern, Symbol, Type, TypeKind, Value};

impl Generator<'_> {
    pub(super) fn print_digest(&mut self, value: Value) {
        let digest = self.emit_digest(value);
        let digits = self.emit_to_string(digest);
        self.b.push(Op::new(&io::WRITE, [digits]));
        self.write_text(" ");
    }

    pub(super) fn write_text(&mut self, text: &str) {
        let text = self.emit_string(text);
        self.b.push(Op::new(&io::WRITE, [text]));
    }

    pub(super) fn emit_to_string(&mut self, number: Value) -> Value {
        self.b.value(Op::new(&rt::CALL, [number]).with(Attr::Symbol("i64_to_str".into())), Type::STR)
    }

    pub(super) fn emit_digest(&mut self, value: Value) -> Value {
        let ty = self.b.ty(value);
        match *ty.kind() {
            TypeKind::Int(64) => value,
            TypeKind::Int(128) => {
                let half = self.b.constant(64, ty);
                let high = self.b.infer(Op::new(&arith::SHRUI, [value, half]));
                let [low, high] = [value, high].map(|half| self.b.value(Op::new(&arith::TRUNCI, [half]), Type::I64));
                self.emit_hash_step(low, high)
            }
            TypeKind::Int(_) => self.b.value(Op::new(&arith::EXTUI, [value]), Type::I64),
            TypeKind::Float(bits) => {
                // Which NaN an operation returns is not defined.
                let (is_number, zero) = (self.b.compare("ord", value, value), self.b.constant(0, ty));
                let number = self.b.infer(Op::new(&arith::SELECT, [is_number, value, zero]));
                let bits = self.b.value(Op::new(&arith::BITCAST, [number]), Type::int(bits));
                self.emit_digest(bits)
            }
            TypeKind::Str => self.b.infer(Op::new(&str::HASH, [value])),
            _ => {
                let function = self.get_digest_function(ty);
                self.b.value(Op::new(&hl::CALL, [value]).with(Attr::Symbol(function)), Type::I64)
            }
        }
    }

    fn emit_hash_step(&mut self, state: Value, next: Value) -> Value {
        let factor = self.b.constant(1_000_003, Type::I64);
        let scaled = self.b.infer(Op::new(&arith::MULI, [state, factor]));
        self.b.infer(Op::new(&arith::ADDI, [scaled, next]))
    }

    /// Yields the digest of `fields`, starting from `state`.
    fn yield_digest(&mut self, state: Value, fields: &[Value]) {
        let digest = fields.iter().fold(state, |state, &field| {
            let next = self.emit_digest(field);
            self.emit_hash_step(state, next)
        });
        self.b.push(Op::new(&hl::YIELD, [digest]));
    }

    fn get_digest_function(&mut self, ty: Type) -> Symbol {
        if let Some(&name) = self.digests.get(&ty) {
            return name;
        }
        let name = self.qualify_name(&format!("digest{}", self.digests.len()));
        self.digests.insert(ty, name);
        self.define_function(name, &[ty], Type::I64, |g, params| g.emit_aggregate_digest(params[0]));
        name
    }

    fn emit_aggregate_digest(&mut self, value: Value) -> Value {
        let ty = self.b.ty(value);
        let op = match self.module.definition(ty).kind() {
            TypeKind::List(item) => {
                let one = self.b.constant(1, Type::I64);
                let body = self.build_region(&[Type::I64, *item, Type::I64], |g, it| g.yield_digest(it[0], &it[1..2]));
                Op::new(&hl::FOLD, [value, one]).with_regions([body])
            }
            TypeKind::Func(params, result) => {
                (self.budget, self.scope.values) = (0, Vec::new());
                let arguments = self.emit_values(params);
                let applied = self.b.value(Op::new(&hl::APPLY, [value].into_iter().chain(arguments)), *result);
                return self.emit_digest(applied);
            }
            _ => {
                let variants = self.module.variants(ty).map(<[_]>::len);
                let arm = |variant: u32| {
                    let fields = self.module.field_types(ty, variant);
                    let bound = (0..fields.len()).map(Pattern::bind).collect();
                    let region = self.build_region(&fields, |g, fields| {
                        let state = g.b.constant(u128::from(variant) + 1, Type::I64);
                        g.yield_digest(state, fields);
                    });
                    (if variants.is_some() { Pattern::Tag(variant, bound) } else { Pattern::Record(bound) }, region)
                };
                let (patterns, regions): (_, Vec<_>) = (0..variants.unwrap_or(1) as u32).map(arm).unzip();
                Op::new(&hl::MATCH, [value]).with(Attr::Patterns(patterns)).with_regions(regions)
            }
        };
        self.b.value(op, Type::I64)
    }
}
