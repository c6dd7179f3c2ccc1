//! Symbolic terms over the values that are defined before a loop. The range and dependence analyses state their results
//! in these, and a pass that relies on a result puts the ops that compute it in the loop's preheader.
//!
//! Constants are folded and equal terms are shared. A term is never poison, so a pass may branch on it.

use crate::{CountedLoop, DefUse};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, list, num};
use terrace_dialects::{Attr, Builder, Func, Loc, Module, Op, OpDef, Type, Value, Values, interpret};

pub struct TermBuilder<'a> {
    pub module: &'a Module,
    /// The function that new values are added to. Its body is not read.
    pub func: &'a mut Func,
    /// The definitions of the function's values, and of the terms.
    pub defs: DefUse,
    /// Whether a value of the function may be poison, and so must be frozen before a term uses it.
    has_poison: bool,
    ops: Vec<Op>,
    known_terms: FxHashMap<(&'static OpDef, Values, Vec<Attr>, Type), Value>,
    own_values: FxHashSet<Value>,
}

impl<'a> TermBuilder<'a> {
    pub fn new(module: &'a Module, func: &'a mut Func, defs: DefUse, has_poison: bool) -> Self {
        let (ops, known_terms, own_values) = Default::default();
        Self { module, func, defs, has_poison, ops, known_terms, own_values }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.func.ty(value)
    }

    /// The bits of a value that is a constant.
    pub fn as_constant(&self, value: Value) -> Option<u128> {
        self.defs.constant(value)
    }

    /// Whether `value` is a term that has not been [taken](Self::take_ops), and not a value of the function.
    pub fn is_term(&self, value: Value) -> bool {
        self.own_values.contains(&value)
    }

    /// A term with the same value, unless that is poison.
    pub fn freeze(&mut self, value: Value) -> Value {
        let is_defined = |op: &Op| op.is(&arith::CONSTANT) || op.is(&list::LEN) || op.def.effects.may_trap();
        let is_number = self.ty(value).bit_width().is_some();
        if !self.has_poison || !is_number || self.is_term(value) || self.defs.get(value).is_some_and(is_defined) {
            return value;
        }
        self.intern(Op::new(&num::FREEZE, [value]), self.ty(value))
    }

    /// The result of an op that is pure and total for these operands.
    pub fn build_term(&mut self, mut op: Op, ty: Type) -> Value {
        op.operands = op.operands.iter().map(|&operand| self.freeze(operand)).collect();
        self.intern(op, ty)
    }

    fn intern(&mut self, op: Op, ty: Type) -> Value {
        let key = (op.def, op.operands.clone(), op.attrs.clone(), ty);
        if let Some(&known) = self.known_terms.get(&key) {
            return known;
        }
        let result = self.func.locals.value(ty);
        let op = op.with_results([result]);
        let constants: Option<Vec<_>> = op.operands.iter().map(|&operand| self.as_constant(operand)).collect();
        let constants = constants.filter(|constants| !constants.is_empty());
        if let Some(results) = constants.and_then(|constants| interpret::fold(self.module, self.func, &op, &constants))
        {
            return self.constant(results[0], ty);
        }
        self.defs.insert(&op);
        self.known_terms.insert(key, result);
        self.own_values.insert(result);
        self.ops.push(op);
        result
    }

    pub fn constant(&mut self, bits: u128, ty: Type) -> Value {
        self.intern(Op::new(&arith::CONSTANT, []).with(Attr::Number(ty.truncate(bits))), ty)
    }

    pub fn boolean(&mut self, value: bool) -> Value {
        self.constant(value.into(), Type::I1)
    }

    pub fn binary(&mut self, def: &'static OpDef, left: Value, right: Value) -> Value {
        let [left_bits, right_bits] = [left, right].map(|operand| self.as_constant(operand));
        let identity = def.identity.map(|identity| identity(self.ty(left)));
        match identity {
            Some(_) if right_bits == identity => left,
            Some(_) if left_bits == identity => right,
            None if def == &arith::SUBI && right_bits == Some(0) => left,
            _ if def == &arith::MULI && [left_bits, right_bits].contains(&Some(0)) => self.constant(0, self.ty(left)),
            _ => self.build_term(Op::new(def, [left, right]), self.ty(left)),
        }
    }

    pub fn add_constant(&mut self, value: Value, addend: i128) -> Value {
        let addend = self.constant(addend as u128, self.ty(value));
        self.binary(&arith::ADDI, value, addend)
    }

    pub fn compare(&mut self, predicate: &'static str, left: Value, right: Value) -> Value {
        self.build_term(Op::new(&arith::CMPI, [left, right]).with(Attr::Keyword(predicate)), Type::I1)
    }

    pub fn compare_with(&mut self, predicate: &'static str, left: Value, right: u128) -> Value {
        let right = self.constant(right, self.ty(left));
        self.compare(predicate, left, right)
    }

    pub fn less_than(&mut self, is_signed: bool, left: Value, right: Value) -> Value {
        self.compare(if is_signed { "slt" } else { "ult" }, left, right)
    }

    pub fn select(&mut self, condition: Value, first: Value, second: Value) -> Value {
        match self.as_constant(condition) {
            _ if first == second => first,
            Some(bit) => [second, first][bit as usize],
            None => self.build_term(Op::new(&arith::SELECT, [condition, first, second]), self.ty(first)),
        }
    }

    /// The minimum and the maximum.
    pub fn min_max(&mut self, is_signed: bool, a: Value, b: Value) -> [Value; 2] {
        let is_less = self.less_than(is_signed, a, b);
        [self.select(is_less, a, b), self.select(is_less, b, a)]
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Value>) -> Value {
        let (always, mut seen) = (self.boolean(true), FxHashSet::default());
        conditions.into_iter().filter(|&condition| seen.insert(condition)).fold(always, |a, b| {
            match (self.as_constant(a), self.as_constant(b)) {
                (Some(0), _) | (_, Some(1)) => a,
                (Some(_), _) | (_, Some(_)) => b,
                _ => self.binary(&arith::ANDI, a, b),
            }
        })
    }

    /// The result of `arith.addi`, `subi` or `muli`, and whether it did not wrap.
    pub fn with_overflow_test(
        &mut self,
        def: &'static OpDef,
        is_signed: bool,
        left: Value,
        right: Value,
    ) -> [Value; 2] {
        let (result, always) = (self.binary(def, left, right), self.boolean(true));
        // Equal constants are one value, so `result == left` would also hold for a product that wraps back to `left`.
        let is_neutral =
            |operand| self.as_constant(operand).is_some_and(|bits| bits <= u128::from(def == &arith::MULI));
        if is_neutral(right) || (is_neutral(left) && def != &arith::SUBI) {
            return [result, always];
        }
        let test = match def {
            _ if def == &arith::ADDI => &num::ADD_OVERFLOWS,
            _ if def == &arith::SUBI => &num::SUB_OVERFLOWS,
            _ => &num::MUL_OVERFLOWS,
        };
        let signedness = Attr::Keyword(if is_signed { "signed" } else { "unsigned" });
        let overflows = self.build_term(Op::new(test, [left, right]).with(signedness), Type::I1);
        [result, self.binary(&arith::XORI, overflows, always)]
    }

    /// An integer as another type: extended as signed or unsigned, or truncated.
    pub fn resize(&mut self, value: Value, is_signed: bool, ty: Type) -> Value {
        let def = match self.ty(value).bit_width().cmp(&ty.bit_width()) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Greater => &arith::TRUNCI,
            std::cmp::Ordering::Less if is_signed => &arith::EXTSI,
            std::cmp::Ordering::Less => &arith::EXTUI,
        };
        self.build_term(Op::new(def, [value]), ty)
    }

    pub fn length(&mut self, list: Value) -> Value {
        self.intern(Op::new(&list::LEN, [list]), Type::I64)
    }

    /// How many times a loop's test passes, as an `i64`, and whether that did not wrap. The index has at most 64 bits.
    pub fn trip_count(&mut self, counted: &CountedLoop, start: Value, limit: Value) -> [Value; 2] {
        let (distance, zero) = (self.binary(&arith::SUBI, limit, start), self.constant(0, Type::I64));
        let (distance, extra) =
            (self.resize(distance, false, Type::I64), self.constant(counted.includes_limit.into(), Type::I64));
        let [count, is_exact] = self.with_overflow_test(&arith::ADDI, false, distance, extra);
        if !counted.is_signed && self.as_constant(start) == Some(0) {
            return [count, is_exact];
        }
        let is_empty = self.less_than(counted.is_signed, limit, start);
        [self.select(is_empty, zero, count), is_exact]
    }

    /// The ops that compute `roots`. All other terms are discarded.
    pub fn take_ops(&mut self, roots: impl IntoIterator<Item = Value>, loc: Loc) -> Vec<Op> {
        let (mut needed, mut ops): (FxHashSet<_>, _) = (roots.into_iter().collect(), Vec::new());
        self.known_terms.clear();
        self.own_values.clear();
        while let Some(op) = self.ops.pop() {
            if needed.contains(&op.result()) {
                needed.extend(&op.operands);
                ops.push(op.at(loc));
            }
        }
        ops.reverse();
        ops
    }

    /// Returns the ops that `fill` adds, and records their definitions.
    pub fn build_ops(&mut self, loc: Loc, fill: impl FnOnce(&mut Builder)) -> Vec<Op> {
        let mut b = Builder::new(std::mem::take(&mut self.func.locals), loc);
        let block = b.block([], fill);
        self.func.locals = b.locals;
        block.walk(&mut |op| self.defs.insert(op));
        block.ops
    }
}
