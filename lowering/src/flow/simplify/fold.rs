//! Simplifies one op without regions, given what is known about its operands.

use super::facts::Fact;
use super::rebuild::Rebuilder;
use std::sync::Arc;
use terrace_dialects::ops::{arith, flow, list, num};
use terrace_dialects::{Attr, Func, Op, Pattern, Role, Type, Value, Values, interpret};

impl Rebuilder<'_, '_> {
    /// Adds `op`, whose operands are already new values, or finds its results without it.
    /// `original` is the same op in `source`.
    pub(super) fn visit_regionless_op(&mut self, mut op: Op, original: &Op, source: &Func) -> Values {
        let types = source.locals.types(&original.results);
        if let Some(results) = self.known_results(&op, original, source, &types) {
            return results;
        }
        if self.parts.fold {
            self.weaken_division(&mut op);
        }
        let only_reads = op.only_reads_operands();
        // Sharing anything else that holds references could keep a list alive across its update.
        let is_light =
            matches!(op.def.role, Role::Project | Role::Global) || types.iter().all(|ty| ty.bit_width().is_some());
        let shared_type = types.first().copied().filter(|_| op.def.effects.is_repeatable() && only_reads && is_light);
        if let Some(results) = shared_type.filter(|_| self.parts.cse).and_then(|ty| self.facts.computed(&op, ty)) {
            return results;
        }
        op.results = self.fresh(&original.results, source);
        shared_type.into_iter().for_each(|ty| self.facts.record(&op, ty));
        match op.def.role {
            Role::Construct => self.facts.define(op.result(), Fact::Aggregate(op.variant(), op.operands.clone())),
            Role::Closure => self.facts.define(op.result(), Fact::Closure(op.symbol(), op.operands.clone())),
            Role::Project if op.is(&flow::PAYLOAD) => self.facts.assume(op.operands[0], Fact::Variant(op.variant())),
            _ if op.is(&list::OF) => self.facts.define(op.result(), Fact::Items(op.operands.clone())),
            _ => {}
        }
        let results = op.results.clone();
        self.push(op);
        results
    }

    fn known_results(&mut self, op: &Op, original: &Op, source: &Func, types: &[Type]) -> Option<Values> {
        if let [Attr::Literal(literal)] = &op.attrs[..]
            && op.is(&flow::LITERAL)
        {
            return Some([self.literal(literal.clone(), types[0])].into_iter().collect());
        }
        let numbers: Option<Vec<_>> = op.operands.iter().map(|&operand| self.facts.number(operand)).collect();
        if let Some(numbers) = numbers.filter(|_| op.def.effects.is_repeatable() && !types.is_empty())
            && (self.parts.fold || op.is(&arith::CONSTANT))
            && types.iter().all(|ty| ty.bit_width().is_some())
            && let Some(results) = interpret::fold(self.module, source, original, &numbers)
        {
            return Some(results.into_iter().zip(types).map(|(bits, &ty)| self.constant(bits, ty)).collect());
        }
        let fields = || original.projections().map(|(field, _)| field as usize);
        let index = op.is_list_read().then(|| usize::try_from(self.facts.number(op.operands[1])?).ok()).flatten();
        match self.facts.get(*op.operands.first()?).filter(|_| self.parts.cases)?.clone() {
            Fact::Aggregate(variant, parts) if op.def.role == Role::Project && variant == op.variant() => {
                Some(fields().map(|field| parts[field]).collect())
            }
            Fact::Literal(literal) => match &*literal {
                Pattern::Tag(variant, _) if *variant != op.variant() => None,
                Pattern::Tag(_, parts) | Pattern::Record(parts) if op.def.role == Role::Project => Some(
                    fields().zip(types).map(|(field, &ty)| self.literal(parts[field].clone().into(), ty)).collect(),
                ),
                Pattern::List(items, _) if op.is(&list::LEN) => {
                    Some([self.constant(items.len() as u128, Type::I64)].into_iter().collect())
                }
                Pattern::List(items, _) => {
                    Some([self.literal(items.get(index?)?.clone().into(), types[0])].into_iter().collect())
                }
                _ => None,
            },
            Fact::Items(items) if op.is(&list::LEN) => {
                Some([self.constant(items.len() as u128, Type::I64)].into_iter().collect())
            }
            Fact::Items(items) => Some([*items.get(index?)?].into_iter().collect()),
            Fact::Number(condition) if op.is(&arith::SELECT) => Some(op.operands[2 - condition as usize..][..1].into()),
            _ => None,
        }
    }

    fn literal(&mut self, literal: Arc<Pattern>, ty: Type) -> Value {
        if let Pattern::Number(bits) = *literal {
            return self.constant(bits, ty);
        }
        let value = self.b.value(Op::new(&flow::LITERAL, []).with(Attr::Literal(literal.clone())), ty);
        self.facts.define(value, Fact::Literal(literal));
        value
    }

    /// Division by a constant other than 0 and -1 cannot crash, which lets loops that have it be fused.
    fn weaken_division(&self, op: &mut Op) {
        let unchecked = match op.attrs.first() {
            Some(Attr::Keyword("signed")) if op.is(&num::DIV) => &arith::DIVSI,
            Some(Attr::Keyword("signed")) if op.is(&num::REM) => &arith::REMSI,
            _ if op.is(&num::DIV) => &arith::DIVUI,
            _ if op.is(&num::REM) => &arith::REMUI,
            _ => return,
        };
        let divisor = op.operands[1];
        if self.facts.number(divisor).is_some_and(|bits| !matches!(self.b.ty(divisor).signed(bits), 0 | -1)) {
            (op.def, op.attrs) = (unchecked, Vec::new());
        }
    }
}
