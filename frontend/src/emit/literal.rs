//! Literals: numbers, strings and constant lists, and those that a type converts with its own method.

use super::mono::{Field, Mono, Shape, field_index, tag_index};
use super::{Emitted, Emitter, Task, Typed};
use crate::check::{Builtin, Presence};
use crate::number::{NumberType, Numeral};
use crate::typed::{Expr, ExprKind, Literal};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{hl, list};
use terrace_dialects::{Attr, Func, Loc, Op, Pattern, Symbol};

fn bits(numeral: &Numeral, ty: NumberType) -> Option<u128> {
    Some(match ty {
        NumberType::F32 => (numeral.to_float(ty)? as f32).to_bits().into(),
        NumberType::F64 => numeral.to_float(ty)?.to_bits().into(),
        _ => numeral.to_integer(ty)? as u128 & (u128::MAX >> (128 - ty.bit_width())),
    })
}

fn byte_list(bytes: &[u8]) -> Pattern {
    Pattern::List(bytes.iter().map(|&byte| Pattern::Number(byte.into())).collect(), None)
}

impl Emitter<'_, '_> {
    /// A literal of a built-in type.
    pub(super) fn lower_builtin_literal(&self, literal: &Literal, ty: Mono) -> Option<Pattern> {
        match (literal, self.builtin(ty)?) {
            (Literal::Number(numeral), Builtin::Number(number)) => bits(numeral, number).map(Pattern::Number),
            (Literal::Text(text), Builtin::Str) => Some(Pattern::Str(text.to_string())),
            _ => None,
        }
    }

    pub(super) fn emit_literal(&mut self, literal: &Literal, ty: Mono) -> Emitted {
        if let Some(plain) = self.lower_builtin_literal(literal, ty) {
            return Ok(self.emit_static_data(plain, ty));
        }
        if let (Literal::Number(numeral), Some(number)) = (literal, self.number(ty)) {
            return self.reject(format!("the number {numeral} does not fit in `{}`", number.name()));
        }
        if ty == Mono::UNKNOWN {
            return self.emit_dead_code_trap();
        }
        if !self.facts(ty).local_types.is_empty() {
            return self.emit_converted_literal(literal, ty);
        }
        let name = self.request_literal(literal, ty, self.b.loc);
        Ok(self.emit_op(Op::new(&hl::READ, []).with(Attr::Symbol(name)), ty))
    }

    /// The global that holds a converted literal.
    pub(super) fn request_literal(&mut self, literal: &Literal, ty: Mono, loc: Loc) -> Symbol {
        self.b.loc = loc;
        self.request(Task::Literal(literal.clone(), ty, loc), None, |emitter| format!("literal_{}", emitter.label(ty)))
    }

    pub(super) fn emit_literal_global(&mut self, name: Symbol, literal: &Literal, ty: Mono) -> Func {
        Func {
            is_global: true,
            ..self.emit_func(name, &[], ty, |emitter, _| emitter.emit_converted_literal(literal, ty))
        }
    }

    fn emit_converted_literal(&mut self, literal: &Literal, ty: Mono) -> Emitted {
        let (mut receiver, mut item) = (ty, ty);
        let (method, argument) = match literal {
            Literal::Text(text) => ("from_quote", self.emit_text(text)),
            Literal::Number(numeral) => ("from_numeral", self.emit_numeral(numeral)),
            Literal::Segments(segments) => {
                let Shape::Function(values, result) = self.shape(ty) else { return self.emit_dead_code_trap() };
                (receiver, item) = (*result, self.argument(values[0], 0));
                let (text, texts) = (self.str(), segments.iter().map(|text| Pattern::Str(text.to_string())).collect());
                let list = self.library_type("List", &[text]);
                ("from_interpolation", self.emit_static_data(Pattern::List(texts, None), list))
            }
        };
        let signature = self.solve_types(|emitter| {
            let made = &mut FxHashMap::default();
            let (receiver, item) = (emitter.convert_to_graph(receiver, made), emitter.convert_to_graph(item, made));
            let signature = emitter.checker.conversion_type(method, receiver, item);
            emitter.checker.constrain(receiver, method.into(), signature, emitter.b.loc);
            vec![signature]
        });
        let result = *self.shape(signature[0]).children().last().expect("it is a function");
        let outcome = self.call_method(receiver, method, &[argument], result)?;
        self.emit_tag_switch(outcome, ty, |emitter, _, tag, payload| {
            if tag.name.as_str() == "Ok" {
                return Ok(payload[0]);
            }
            let (heading, error) =
                (emitter.emit_text(&format!("`{method}` rejects this literal: ")), emitter.inspect(payload[0])?);
            let message = emitter.emit_concat(heading, error).value;
            emitter.terminate(Op::new(&hl::CRASH, [message]))
        })
    }

    fn emit_numeral(&mut self, numeral: &Numeral) -> Typed {
        let (ty, (before, after, places)) = (self.library_type("Numeral", &[]), numeral.parts());
        let field = |field: &Field| match field.name.as_str() {
            "before" => byte_list(&before),
            "after" => byte_list(&after),
            "after_count" => Pattern::Number(places.into()),
            _ => Pattern::Number(numeral.negative.into()),
        };
        let fields = self.fields(ty).iter().map(field).collect();
        self.emit_static_data(Pattern::Record(fields), ty)
    }

    pub(super) fn emit_bytes(&mut self, bytes: &[u8], ty: Mono) -> Typed {
        let is_text = self.builtin(ty) == Some(Builtin::Str);
        self.emit_static_data(
            if is_text { Pattern::Str(String::from_utf8_lossy(bytes).into()) } else { byte_list(bytes) },
            ty,
        )
    }

    pub(super) fn emit_interpolation(&mut self, first: &str, parts: &[(Expr, Box<str>)], ty: Mono) -> Emitted {
        if self.builtin(ty) != Some(Builtin::Str) {
            return self.emit_custom_interpolation(first, parts, ty);
        }
        let mut text = (!first.is_empty()).then(|| self.emit_text(first));
        for (part, after) in parts {
            let part = self.emit_expr(part)?;
            let joined = text.map_or(part, |text| self.emit_concat(text, part));
            text = Some(self.append_text(joined, after));
        }
        Ok(text.unwrap_or_else(|| self.emit_text("")))
    }

    fn emit_custom_interpolation(&mut self, first: &str, parts: &[(Expr, Box<str>)], ty: Mono) -> Emitted {
        let item = self.mono(parts[0].0.ty);
        let (list, iterator) = (self.library_type("List", &[item]), self.library_type("Iter", &[item]));
        let values =
            parts.iter().map(|(part, _)| Ok(self.emit_expr_as(part, item)?.value)).collect::<Emitted<Vec<_>>>()?;
        let values = self.emit_op(Op::new(&list::OF, values), list);
        let values = self.call_method(list, "iter", &[values], iterator)?;
        let assembler = self.function_type(&[values], ty);
        let assembler = self.emit_literal(&Literal::collect_segments(first, parts), assembler)?;
        self.emit_apply(assembler, &[values])
    }

    pub(super) fn emit_list(&mut self, items: &[Expr], ty: Mono) -> Emitted {
        let item = self.argument(ty, 0);
        if let Some(constants) =
            self.fold_literal_exprs(items.iter().map(|expr| (expr, item))).filter(|all| !all.is_empty())
        {
            return Ok(self.emit_static_data(Pattern::List(constants, None), ty));
        }
        let items = items.iter().map(|expr| Ok(self.emit_expr_as(expr, item)?.value)).collect::<Emitted<Vec<_>>>()?;
        Ok(self.emit_op(Op::new(&list::OF, items), ty))
    }

    fn fold_literal_exprs<'e>(&mut self, exprs: impl Iterator<Item = (&'e Expr, Mono)>) -> Option<Vec<Pattern>> {
        exprs.map(|(expr, ty)| self.fold_literal_expr(expr, ty)).collect()
    }

    /// The value of `expr` as a `ty`, if it is made of literals alone.
    fn fold_literal_expr(&mut self, expr: &Expr, ty: Mono) -> Option<Pattern> {
        match &expr.kind {
            ExprKind::Literal(literal) => self.lower_builtin_literal(literal, ty),
            ExprKind::List(items) => {
                let item = self.argument(ty, 0);
                Some(Pattern::List(self.fold_literal_exprs(items.iter().map(|expr| (expr, item)))?, None))
            }
            ExprKind::Tag(name, payload) => {
                let tags = self.tags(ty);
                let index = tag_index(&tags, *name)?;
                let payload = self.fold_literal_exprs(payload.iter().zip(tags[index].payload.iter().copied()))?;
                Some(self.tag_pattern(index, payload, ty))
            }
            ExprKind::Record(None, given) => {
                let (fields, mut given) = (self.fields(ty), Vec::from_iter(given));
                given.sort_by_key(|(name, _)| field_index(&fields, *name));
                let is_trivial = fields
                    .iter()
                    .map(|field| (field.name, field.presence))
                    .eq(given.iter().map(|(name, _)| (*name, Presence::Required)));
                let parts = is_trivial.then(|| {
                    self.fold_literal_exprs(given.iter().zip(&*fields).map(|((_, expr), field)| (expr, field.ty)))
                })??;
                Some(self.wrap_pattern(Pattern::Record(parts), ty))
            }
            _ => None,
        }
    }
}
