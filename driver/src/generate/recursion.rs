//! Recursion under constructors with other ops beside the call, and tail recursion that is deep enough for the growth
//! of the stack or the heap to be measured.

use super::Generator;
use super::loops::{Environment, INTEGER_TYPES};
use terrace_dialects::ops::{arith, hl, list};
use terrace_dialects::{Attr, Op, Symbol, Type, Value};

impl Generator<'_> {
    pub(super) fn emit_recursion_program(&mut self, zero: Value) {
        if self.chance(35) {
            self.emit_deep_tail_recursion(zero);
        } else {
            self.emit_recursion_under_constructors(zero);
        }
    }

    /// The base case crashes unless the partial ops are defined, so they are safe only after the recursive call.
    fn emit_recursion_under_constructors(&mut self, zero: Value) {
        let (type_name, name, integer_type) =
            (self.qualify_name("Chain"), self.qualify_name("build"), self.pick(INTEGER_TYPES));
        let ty = Type::named(type_name);
        let boxed_type = Type::boxed(ty);
        let payloads = [vec![], vec![integer_type, ty], vec![ty, integer_type, integer_type], vec![boxed_type]];
        let variants = ["End", "One", "Two", "Boxed"].map(Symbol::from).into_iter().zip(payloads);
        self.module.types.insert(type_name, Type::union(variants));
        let (length, items_type) = (self.emit_with_constant(&arith::ADDI, zero, 3), Type::list(integer_type));
        let items = self.emit_tabulation(length, integer_type, |g, index| g.emit_hashed_value(index, integer_type));
        self.define_function(name, &[Type::I64, Type::I64, items_type], ty, |g, params| {
            let (depth, zero, items) = (params[0], params[1], params[2]);
            let mut environment = Environment::new(zero, integer_type, vec![items]);
            let partial_ops: Vec<_> =
                (0..g.rng.usize(1..=2)).map(|_| g.choose_partial_op(integer_type, &environment)).collect();
            let is_base_case = g.compare_with_constant("eq", depth, 0);
            g.emit_return_if(is_base_case, |g| {
                for partial_op in &partial_ops {
                    let is_undefined = g.emit_is_undefined(partial_op);
                    g.emit_crash_if(is_undefined);
                }
                g.write_text("end ");
                g.b.value(Op::new(&hl::TAG, []).with(Attr::Variant(0)), ty)
            });
            environment.numbers.push(depth);
            environment.may_crash = g.chance(25);
            let next_depth = g.emit_with_constant(&arith::SUBI, depth, 1);
            let mut chain = g.emit_call(name, &[next_depth, zero, items], ty);
            if g.chance(15) {
                let boxed = g.b.value(Op::new(&hl::TAG, [chain]).with(Attr::Variant(0)), boxed_type);
                return g.b.value(Op::new(&hl::TAG, [boxed]).with(Attr::Variant(3)), ty);
            }
            for partial_op in &partial_ops {
                let field = g.emit_partial_op(partial_op);
                environment.numbers.push(field);
                if g.chance(10) {
                    g.print_digest(field);
                }
                let op = if g.chance(60) {
                    Op::new(&hl::TAG, [field, chain]).with(Attr::Variant(1))
                } else {
                    let expression_depth = usize::from(g.chance(40));
                    let other = g.emit_number(integer_type, &environment, expression_depth);
                    Op::new(&hl::TAG, [chain, field, other]).with(Attr::Variant(2))
                };
                chain = g.b.value(op, ty);
            }
            chain
        });
        let depth = self.pick(&[1, 2, 5, 60]);
        let depth = self.emit_with_constant(&arith::ADDI, zero, depth);
        let chain = self.emit_call(name, &[depth, zero, items], ty);
        self.print_digest(chain);
    }

    /// Functions that tail-call one another in a cycle. Each call allocates a list, and drops the previous one.
    fn emit_deep_tail_recursion(&mut self, zero: Value) {
        let names: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.create_unique_name("iterate")).collect();
        let state_type = Type::list(Type::I64);
        for (index, &name) in names.iter().enumerate() {
            let callee = names[(index + 1) % names.len()];
            self.define_function(name, &[Type::I64, state_type], state_type, |g, params| {
                let (remaining, state) = (params[0], params[1]);
                let is_finished = g.compare_with_constant("eq", remaining, 0);
                g.emit_return_if(is_finished, |_| state);
                let (first_index, capacity) = (g.b.constant(0, Type::I64), g.b.constant(64, Type::I64));
                let first = g.b.infer(Op::new(&list::GET, [state, first_index]));
                let item = g.b.infer(Op::new(&arith::ADDI, [first, remaining]));
                let empty = g.b.value(Op::new(&list::WITH_CAPACITY, [capacity]), state_type);
                let next_state = g.b.infer(Op::new(&list::APPEND, [empty, item]));
                let next = g.emit_with_constant(&arith::SUBI, remaining, 1);
                match g.rng.u8(..4) {
                    0 => {
                        let is_seventh = g.emit_with_constant(&arith::REMUI, remaining, 7);
                        let is_seventh = g.compare_with_constant("eq", is_seventh, 0);
                        g.emit_if_else(
                            is_seventh,
                            |g| g.emit_call(name, &[next, state], state_type),
                            |g| g.emit_call(callee, &[next, next_state], state_type),
                        )
                    }
                    1 => {
                        let closure = Op::new(&hl::CLOSURE, [next]).with(Attr::Symbol(callee));
                        let closure = g.b.value(closure, Type::func([state_type], state_type));
                        g.b.value(Op::new(&hl::APPLY, [closure, next_state]), state_type)
                    }
                    _ => g.emit_call(callee, &[next, next_state], state_type),
                }
            });
        }
        let call_count = self.rng.u128(300..400);
        let call_count = self.emit_with_constant(&arith::ADDI, zero, call_count);
        let state = self.b.value(Op::new(&list::OF, [zero]), state_type);
        let state = self.emit_call(names[0], &[call_count, state], state_type);
        self.print_digest(state);
    }
}
