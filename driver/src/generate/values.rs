//! Making a value of a given type.

use super::{Generator, Signature};
use std::sync::Arc;
use terrace_dialects::ops::{arith, hl, list, num, str};
use terrace_dialects::{Attr, Op, Pattern, Type, TypeKind, Value};

/// Short and long, and on both sides of the longest string that is held inline.
pub(super) const TEXTS: [&str; 6] = [
    "",
    "a",
    "twelve bytes",
    "exactly twenty-three b.",
    "exactly twenty-four byte",
    "a string that is long enough for the heap",
];

impl Generator<'_> {
    /// Usually a value that is already in scope.
    pub(super) fn emit_value(&mut self, ty: Type) -> Value {
        if self.chance(25) && self.consume_budget() {
            self.emit_computed_value(ty)
        } else {
            self.reuse_or_construct(ty)
        }
    }

    pub(super) fn emit_values(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|&ty| self.emit_value(ty)).collect()
    }

    pub(super) fn reuse_or_construct(&mut self, ty: Type) -> Value {
        self.find_value(|found| found == ty).unwrap_or_else(|| self.construct_value(ty))
    }

    /// A new value, from any kind of op.
    pub(super) fn emit_computed_value(&mut self, ty: Type) -> Value {
        let is_destructured = self.scope.destructured.iter().any(|destructured| destructured.ty == ty);
        let generated = match self.rng.u8(..12) {
            _ if is_destructured && self.chance(60) => None,
            _ if (ty.item().is_some() || ty == Type::STR) && self.chance(55) => self.emit_derived_value(ty),
            0..4 => self.emit_call_returning(ty),
            4 => self.emit_apply_returning(ty),
            5..8 if self.consume_budget() => Some(self.emit_control_op(&[ty])[0]),
            8..11 => self.emit_derived_value(ty),
            _ => None,
        };
        generated.unwrap_or_else(|| self.construct_value(ty))
    }

    fn emit_call_returning(&mut self, ty: Type) -> Option<Value> {
        self.scope.bound?;
        let signature = self.rng.choice(self.signatures.iter().filter(|it| it.result == ty).collect::<Vec<_>>())?;
        Some(self.emit_bounded_call(&signature.clone()))
    }

    pub(super) fn emit_bounded_call(&mut self, signature: &Signature) -> Value {
        let arguments = self.emit_values(&signature.params);
        let op = Op::new(&hl::CALL, self.scope.bound.into_iter().chain(arguments));
        self.b.value(op.with(Attr::Symbol(signature.name)), signature.result)
    }

    fn emit_apply_returning(&mut self, ty: Type) -> Option<Value> {
        let function = match self.find_value(|it| matches!(it.kind(), TypeKind::Func(_, result) if *result == ty)) {
            Some(function) => function,
            None => {
                let params = self.choose_type_list(0..=1);
                self.construct_value(Type::func(params, ty))
            }
        };
        let TypeKind::Func(params, _) = self.b.ty(function).kind() else { return None };
        let arguments = self.emit_values(params);
        Some(self.b.value(Op::new(&hl::APPLY, [function].into_iter().chain(arguments)), ty))
    }

    /// A value made by the type's own constructor, a literal or a global.
    pub(super) fn construct_value(&mut self, ty: Type) -> Value {
        if let Some(&(name, _)) = self.globals.iter().find(|(_, found)| *found == ty)
            && self.chance(25)
        {
            return self.b.value(Op::new(&hl::READ, []).with(Attr::Symbol(name)), ty);
        }
        if ty.bit_width().is_none()
            && self.chance(8)
            && let Some(literal) = self.choose_literal(ty, 3)
        {
            return self.b.value(Op::new(&hl::LITERAL, []).with(Attr::Literal(Arc::new(literal))), ty);
        }
        match self.module.definition(ty).kind() {
            TypeKind::Int(_) | TypeKind::Float(_) => self.emit_number_constructor(ty),
            TypeKind::Str => {
                let text = self.pick(&TEXTS);
                let literal = self.emit_string(text);
                if self.chance(40) {
                    return literal;
                }
                let number = self.reuse_or_construct(Type::I64);
                let digits = self.emit_to_string(number);
                self.b.infer(Op::new(&str::CONCAT, [literal, digits]))
            }
            TypeKind::List(item) => {
                let count = if item.bit_width().is_some() || self.consume_budget() { self.rng.usize(..5) } else { 0 };
                let items = self.emit_values(&vec![*item; count]);
                self.b.value(Op::new(&list::OF, items), ty)
            }
            TypeKind::Func(params, result) => self.emit_function_value(ty, params, *result),
            _ => self.emit_aggregate(ty),
        }
    }

    /// A record or variant. Where a pattern has destructured one, this is mostly a changed copy of that.
    fn emit_aggregate(&mut self, ty: Type) -> Value {
        let destructured =
            self.scope.destructured.iter().rposition(|destructured| destructured.ty == ty).filter(|_| self.chance(85));
        let destructured = destructured.map(|index| self.scope.destructured.remove(index));
        let variants = self.module.variants(ty).map(|variants| variants.len() as u32);
        let variant = match (&destructured, variants) {
            (Some(destructured), _) if self.chance(70) => destructured.variant,
            (_, Some(count)) if self.consume_budget() => self.rng.u32(..count).max(self.rng.u32(..count)),
            _ => 0,
        };
        let mut fields = Vec::new();
        for (index, field) in self.module.field_types(ty, variant).into_iter().enumerate() {
            let old = destructured
                .as_ref()
                .and_then(|destructured| *destructured.fields.get(index)?)
                .filter(|&old| self.b.ty(old) == field);
            fields.push(match old {
                Some(old) if self.chance(50) => old,
                _ if field == ty && self.chance(60) && self.consume_budget() => {
                    self.scope.values.extend(old);
                    self.emit_call_returning(field).unwrap_or_else(|| self.construct_value(field))
                }
                _ => self.emit_value(field),
            });
        }
        let op = match variants {
            Some(_) => Op::new(&hl::TAG, fields).with(Attr::Variant(variant)),
            None => Op::new(&hl::RECORD, fields),
        };
        self.b.value(op, ty)
    }

    fn emit_function_value(&mut self, ty: Type, params: &[Type], result: Type) -> Value {
        let fits = |it: &&Signature| it.result == result && it.params.ends_with(params);
        if let (Some(signature), Some(bound)) = (self.signatures.iter().find(fits).cloned(), self.scope.bound)
            && self.consume_budget()
        {
            let captures = self.emit_values(&signature.params[..signature.params.len() - params.len()]);
            let op = Op::new(&hl::CLOSURE, [bound].into_iter().chain(captures));
            return self.b.value(op.with(Attr::Symbol(signature.name)), ty);
        }
        let body = self.build_function_body(params, result, |g, _| {
            g.emit_statements(0..=1);
            g.emit_value(result)
        });
        self.b.value(Op::new(&hl::LAMBDA, []).with_regions([body]), ty)
    }

    pub(super) fn emit_string(&mut self, text: &str) -> Value {
        let literal = Attr::Literal(Arc::new(Pattern::Str(text.into())));
        self.b.value(Op::new(&hl::LITERAL, []).with(literal), Type::STR)
    }

    /// Mostly small, so that patterns match and checked arithmetic succeeds.
    pub(super) fn choose_bits(&mut self, ty: Type) -> u128 {
        let small = self.rng.u8(..4);
        match ty {
            _ if ty == Type::F32 => (f32::from(small) * 0.5).to_bits().into(),
            _ if ty == Type::F64 => (f64::from(small) * 0.5).to_bits().into(),
            _ if self.chance(if ty == Type::I128 { 60 } else { 15 }) => ty.truncate(self.rng.u128(..)),
            _ => ty.truncate(small.into()),
        }
    }

    fn emit_number_constructor(&mut self, ty: Type) -> Value {
        let bits = self.choose_bits(ty);
        let constant = self.b.constant(bits, ty);
        let Some(other) = self.find_value(|found| found == ty).filter(|_| self.chance(70)) else { return constant };
        let op = match self.rng.u8(..8) {
            _ if ty.is_float() => Op::new(self.pick(&[&arith::ADDF, &arith::MULF, &arith::SUBF]), [other, constant]),
            0 if ty != Type::I1 => {
                let signedness = Attr::Keyword(self.pick(&["signed", "signed", "unsigned"]));
                Op::new(self.pick(&[&num::ADD, &num::ADD, &num::SUB, &num::MUL]), [other, constant]).with(signedness)
            }
            1 if ty != Type::I1 && bits != 0 => {
                let signedness = Attr::Keyword(self.pick(&["signed", "unsigned"]));
                Op::new(self.pick(&[&num::DIV, &num::REM]), [other, constant]).with(signedness)
            }
            _ => Op::new(self.pick(&[&arith::ADDI, &arith::SUBI, &arith::MULI, &arith::XORI]), [other, constant]),
        };
        self.b.infer(op)
    }

    fn choose_literal(&mut self, ty: Type, depth: usize) -> Option<Pattern> {
        let choose_fields = |g: &mut Self, types: Vec<Type>| -> Option<Vec<_>> {
            types.into_iter().map(|ty| g.choose_literal(ty, depth.checked_sub(1)?)).collect()
        };
        Some(match self.module.definition(ty).kind() {
            TypeKind::Int(_) | TypeKind::Float(_) => Pattern::Number(self.choose_bits(ty)),
            TypeKind::Str => Pattern::Str(self.pick(&TEXTS).into()),
            TypeKind::List(item) => {
                let count = self.rng.usize(..=depth);
                Pattern::List(choose_fields(self, vec![*item; count])?, None)
            }
            TypeKind::Record(_) => Pattern::Record(choose_fields(self, self.module.field_types(ty, 0))?),
            TypeKind::Union(variants) => {
                let variant = if depth > 1 { self.rng.u32(..variants.len() as u32) } else { 0 };
                Pattern::Tag(variant, choose_fields(self, self.module.field_types(ty, variant))?)
            }
            _ => return None,
        })
    }
}
