//! Programs that reach one decision of a pass, such as a budget's end, which chance alone would not.

use super::Generator;
use super::loops::{Environment, INTEGER_TYPES};
use terrace_dialects::ops::{arith, hl, list, num};
use terrace_dialects::{Attr, Op, Registry, Sources, Type, Value};

impl Generator<'_> {
    pub(super) fn emit_rare_shape(&mut self, zero: Value) {
        match self.rng.u8(..9) {
            0 | 1 => self.emit_calls_with_varied_liveness(zero),
            2 | 3 => self.emit_long_list(zero),
            4 | 5 => self.emit_map_guarded_by_map(zero),
            6 | 7 => self.emit_nested_combinators(zero),
            _ => self.declare_import(),
        }
    }

    /// Closures that each capture the previous one twice, and a list and a number that may be constant.
    fn emit_nested_combinators(&mut self, zero: Value) {
        let closure_type = Type::func([Type::I64], Type::I64);
        let mut previous = None;
        for level in 0..self.rng.u128(2..8) {
            let constant = self.b.constant(level + 1, Type::I64);
            let addend = if self.chance(50) { constant } else { self.emit_with_constant(&arith::ADDI, zero, level) };
            let items = self.chance(50).then(|| self.b.value(Op::new(&list::OF, [addend]), Type::list(Type::I64)));
            let pair = previous.map(|it| self.b.value(Op::new(&hl::RECORD, [it, it]), Type::tuple([closure_type; 2])));
            let body = self.build_function_body(&[Type::I64], Type::I64, |g, params| {
                let mut total = g.b.infer(Op::new(&arith::ADDI, [params[0], addend]));
                for (pair, field) in pair.into_iter().flat_map(|pair| [(pair, 0), (pair, 1)]) {
                    let inner = g.b.value(Op::new(&hl::GET, [pair]).with(Attr::Field(field)), closure_type);
                    total = g.b.value(Op::new(&hl::APPLY, [inner, total]), Type::I64);
                }
                let length = items.map_or(addend, |items| g.emit_length(items));
                g.b.infer(Op::new(&arith::XORI, [total, length]))
            });
            previous = Some(self.b.value(Op::new(&hl::LAMBDA, []).with_regions([body]), closure_type));
        }
        // The recursion keeps the closure from being inlined.
        let name = self.create_unique_name("repeat");
        self.define_function(name, &[Type::I64, closure_type], Type::I64, |g, params| {
            let is_base_case = g.compare_with_constant("eq", params[0], 0);
            g.emit_return_if(is_base_case, |_| params[0]);
            let count = g.emit_with_constant(&arith::SUBI, params[0], 1);
            let inner = g.emit_call(name, &[count, params[1]], Type::I64);
            g.b.value(Op::new(&hl::APPLY, [params[1], inner]), Type::I64)
        });
        let count = self.emit_with_constant(&arith::ADDI, zero, 2);
        let result = self.emit_call(name, &[count, previous.expect("there are levels")], Type::I64);
        self.print_digest(result);
    }

    /// Each call of one function needs a different subset of its arguments afterwards.
    fn emit_calls_with_varied_liveness(&mut self, zero: Value) {
        let (name, ty) = (self.qualify_name("rotate"), Type::list(Type::I64));
        self.define_function(name, &[Type::I64, ty, ty, ty], ty, |g, params| {
            let lengths = [params[1], params[2], params[3]].map(|list| g.emit_length(list));
            let total = lengths.into_iter().fold(params[0], |sum, it| g.b.infer(Op::new(&arith::ADDI, [sum, it])));
            let is_base_case = g.compare_with_constant("eq", params[0], 0);
            g.emit_return_if(is_base_case, |g| g.b.infer(Op::new(&list::APPEND, [params[1], total])));
            let depth = g.emit_with_constant(&arith::SUBI, params[0], 1);
            let inner = g.emit_call(name, &[depth, params[1], params[3], params[2]], ty);
            g.b.infer(Op::new(&list::APPEND, [inner, total]))
        });
        let depth = self.emit_with_constant(&arith::ADDI, zero, 2);
        for _ in 0..8 {
            let lists = [1, 2, 3].map(|length| self.b.value(Op::new(&list::OF, vec![depth; length]), ty));
            let result = self.emit_call(name, &[&[depth], &lists[..]].concat(), ty);
            let live_lists: Vec<_> = lists.into_iter().filter(|_| self.rng.bool()).collect();
            live_lists.into_iter().chain([result]).for_each(|list| self.print_digest(list));
        }
    }

    /// A list of long runs of constants, with other items between them.
    fn emit_long_list(&mut self, zero: Value) {
        let (ty, mut items) = (self.pick(INTEGER_TYPES), Vec::new());
        for _ in 0..self.rng.usize(1..=2) {
            for _ in 0..self.pick(&[127, 128, 129, 140]) {
                let bits = self.rng.u128(..);
                items.push(self.b.constant(bits, ty));
            }
            items.extend(self.chance(70).then(|| self.emit_conversion(zero, ty)));
        }
        let items = self.b.value(Op::new(&list::OF, items), Type::list(ty));
        let length = self.emit_length(items);
        [items, length].into_iter().for_each(|value| self.print_digest(value));
    }

    /// A map whose partial op is defined only because an earlier map crashes, at its last item, where it is not.
    fn emit_map_guarded_by_map(&mut self, zero: Value) {
        let (ty, length) = (self.pick(INTEGER_TYPES), self.emit_with_constant(&arith::ADDI, zero, 20));
        let input = self.emit_tabulation(length, ty, |g, index| g.emit_hashed_value(index, ty));
        let partial_op = self.choose_partial_op(ty, &Environment::new(zero, ty, vec![input]));
        let is_undefined = self.emit_is_undefined(&partial_op);
        let checked = self.emit_tabulation(length, ty, |g, index| {
            let is_last = g.compare_with_constant("eq", index, 19);
            let fails = g.b.infer(Op::new(&arith::ANDI, [is_last, is_undefined]));
            g.emit_crash_if(fails);
            g.emit_hashed_value(index, ty)
        });
        let body = self.build_region(&[ty, Type::I64], |g, params| {
            let term = g.emit_partial_op(&partial_op);
            let sum = g.b.infer(Op::new(&arith::ADDI, [params[0], term]));
            g.b.push(Op::new(&hl::YIELD, [sum]));
        });
        let result = self.b.value(Op::new(&hl::MAP, [checked]).with_regions([body]), Type::list(ty));
        self.print_digest(result);
    }

    /// The interpreter cannot call C, but the declaration alone changes what passes may assume of the module.
    fn declare_import(&mut self) {
        let mut sources = Sources::default();
        let file = sources.add("import.mlir", "c.import @labs(value: i64) -> i64");
        let parsed = terrace_dialects::text::parse(&sources, file, &Registry::default());
        self.module.interface.imports.extend(parsed.expect("the declaration is valid").interface.imports);
    }

    /// Higher-order functions that each call the next twice, so that specialising them all takes exponential space.
    pub(super) fn emit_exponential_specialization(&mut self, zero: Value) {
        let closure_type = Type::func([Type::I64], Type::I64);
        let mut callee = None;
        for _ in 0..11 {
            let name = self.create_unique_name("apply");
            self.define_function(name, &[Type::I64, closure_type], Type::I64, |g, params| {
                let Some(callee) = callee else {
                    return g.b.value(Op::new(&hl::APPLY, [params[1], params[0]]), Type::I64);
                };
                // The recursion keeps the function from being inlined.
                let is_large = g.compare_with_constant("ugt", params[0], 1000);
                g.emit_return_if(is_large, |g| {
                    let half = g.emit_with_constant(&arith::SHRUI, params[0], 1);
                    g.emit_call(name, &[half, params[1]], Type::I64)
                });
                let first = g.emit_call(callee, params, Type::I64);
                g.emit_call(callee, &[first, params[1]], Type::I64)
            });
            callee = Some(name);
        }
        let body = self
            .build_function_body(&[Type::I64], Type::I64, |g, params| g.emit_with_constant(&arith::ADDI, params[0], 7));
        let closure = self.b.value(Op::new(&hl::LAMBDA, []).with_regions([body]), closure_type);
        let call = Op::new(&hl::CALL, [zero, closure]).with(Attr::Symbol(callee.expect("there are functions")));
        let result = self.b.value(call, Type::I64);
        self.print_digest(result);
    }

    /// More large loops with removable checks than one function may have copies of.
    pub(super) fn emit_many_large_loops(&mut self, zero: Value) {
        let limit = self.emit_with_constant(&arith::ADDI, zero, 3);
        for _ in 0..7 {
            let sum = self.emit_counted_loop(limit, zero, |g, index, sum| {
                let term = g.emit_checked(&num::MUL, "unsigned", index, limit);
                (0..320).fold(sum, |sum, _| {
                    let mixed = g.b.infer(Op::new(&arith::XORI, [sum, index]));
                    g.b.infer(Op::new(&arith::ADDI, [mixed, term]))
                })
            });
            self.print_digest(sum);
        }
    }
}
