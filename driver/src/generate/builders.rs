//! Short op sequences that several kinds of program use.

use super::Generator;
use terrace_dialects::ops::{arith, hl, list, math};
use terrace_dialects::{Attr, Op, OpDef, Symbol, Type, Value};

impl Generator<'_> {
    pub(super) fn emit_min(&mut self, first: Value, second: Value) -> Value {
        let is_less = self.b.compare("ult", first, second);
        self.b.infer(Op::new(&arith::SELECT, [is_less, first, second]))
    }

    pub(super) fn get_item_type(&self, list: Value) -> Type {
        self.b.ty(list).item().expect("it is a list")
    }

    pub(super) fn emit_with_constant(&mut self, def: &'static OpDef, left: Value, right: u128) -> Value {
        let right = self.b.constant(right, self.b.ty(left));
        self.b.infer(Op::new(def, [left, right]))
    }

    pub(super) fn emit_checked(
        &mut self,
        def: &'static OpDef,
        signedness: &'static str,
        left: Value,
        right: Value,
    ) -> Value {
        self.b.infer(Op::new(def, [left, right]).with(Attr::Keyword(signedness)))
    }

    /// A pseudorandom number below 16.
    pub(super) fn emit_hashed_value(&mut self, index: Value, ty: Type) -> Value {
        let factor = self.rng.u64(..) | 1;
        let mixed = self.emit_with_constant(&arith::MULI, index, factor.into());
        let small = self.emit_with_constant(&arith::SHRUI, mixed, 60);
        self.emit_conversion(small, ty)
    }

    pub(super) fn emit_conversion(&mut self, value: Value, ty: Type) -> Value {
        let from = self.b.ty(value);
        let def = match (from.is_float(), ty.is_float(), from.bit_width() < ty.bit_width()) {
            _ if from == ty => return value,
            (true, false, _) => {
                let (magnitude, limit) =
                    (self.b.infer(Op::new(&math::ABSF, [value])), self.emit_float_constant(100.0, from));
                let fits = self.b.compare("olt", magnitude, limit);
                return self.emit_if_else(
                    fits,
                    |g| g.b.value(Op::new(&arith::FPTOSI, [value]), ty),
                    |g| g.b.constant(1, ty),
                );
            }
            (true, true, widens) => [&arith::TRUNCF, &arith::EXTF][usize::from(widens)],
            (false, true, _) => self.pick(&[&arith::SITOFP, &arith::UITOFP]),
            (false, false, true) => self.pick(&[&arith::EXTUI, &arith::EXTSI]),
            (false, false, false) => &arith::TRUNCI,
        };
        self.b.value(Op::new(def, [value]), ty)
    }

    pub(super) fn emit_float_constant(&mut self, value: f32, ty: Type) -> Value {
        self.b.constant(if ty == Type::F32 { value.to_bits().into() } else { f64::from(value).to_bits().into() }, ty)
    }

    pub(super) fn emit_if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let mut ty = Type::UNIT;
        let then = self.build_region(&[], |g, _| {
            let value = then(g);
            ty = g.b.ty(value);
            g.b.push(Op::new(&hl::YIELD, [value]));
        });
        let otherwise = self.build_region(&[], |g, _| {
            let value = otherwise(g);
            g.b.push(Op::new(&hl::YIELD, [value]));
        });
        self.b.value(Op::new(&hl::IF, [condition]).with_regions([then, otherwise]), ty)
    }

    pub(super) fn emit_tabulation(
        &mut self,
        count: Value,
        ty: Type,
        item: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let indices = self.b.value(Op::new(&list::INDICES, [count]), Type::list(Type::I64));
        let body = self.build_region(&[Type::I64; 2], |g, it| {
            let item = item(g, it[1]);
            g.b.push(Op::new(&hl::YIELD, [item]));
        });
        self.b.value(Op::new(&hl::MAP, [indices]).with_regions([body]), Type::list(ty))
    }

    /// Each such crash has a message of its own, so that the wrong one shows.
    pub(super) fn emit_crash_if(&mut self, condition: Value) {
        self.emit_if(condition, |g| {
            let message = format!("crash {}", g.rng.u16(..));
            let message = g.emit_string(&message);
            g.b.push(Op::new(&hl::CRASH, [message]));
        });
    }

    pub(super) fn emit_call(&mut self, callee: Symbol, arguments: &[Value], result: Type) -> Value {
        self.b.value(Op::new(&hl::CALL, arguments.iter().copied()).with(Attr::Symbol(callee)), result)
    }

    pub(super) fn emit_length(&mut self, list: Value) -> Value {
        self.b.infer(Op::new(&list::LEN, [list]))
    }

    pub(super) fn compare_with_constant(&mut self, predicate: &'static str, left: Value, right: u128) -> Value {
        let right = self.b.constant(right, self.b.ty(left));
        self.b.compare(predicate, left, right)
    }

    /// Returns the result of `emit_result` from the function if `condition` holds.
    pub(super) fn emit_return_if(&mut self, condition: Value, emit_result: impl FnOnce(&mut Self) -> Value) {
        self.emit_if(condition, |g| {
            let result = emit_result(g);
            g.b.push(Op::new(&hl::RETURN, [result]));
        });
    }

    /// A name that no other function of the module has or is about to get.
    pub(super) fn create_unique_name(&mut self, stem: &str) -> Symbol {
        self.name_count += 1;
        self.qualify_name(&format!("{stem}{}", self.name_count))
    }
}
