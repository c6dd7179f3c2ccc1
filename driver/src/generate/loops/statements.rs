//! The statements of a loop body.
//!
//! The variables are one or two accumulators, then a list of numbers if the profile stores, and last a history, which
//! holds earlier versions of that list, if the profile retains.

use super::{Environment, FLOAT_TYPES, MIN_VARIABLE_LENGTH};
use crate::generate::Generator;
use Statement::{Accumulate, Append, Assert, Branch, Define, Fail, Guard, Loop, Reduce, Restore, Retain, Store};
use terrace_dialects::ops::{arith, hl, list};
use terrace_dialects::{Attr, Op, Type, Value};

const MAX_LOOP_DEPTH: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Statement {
    /// Computes a number for later statements.
    Define,
    /// Leaves the iteration unless a partial op is defined, and then runs the op.
    Guard,
    /// Adds an expression or a list item to an accumulator.
    Accumulate,
    /// Adds the result of an inner loop or a call to an accumulator.
    Reduce,
    /// An `if` without results, which tests or prints the result of an inner loop or a call.
    Assert,
    /// A rare path that prints, and then either leaves the loop or crashes.
    Fail,
    Store,
    Append,
    /// Adds the list to the history.
    Retain,
    /// Replaces the list with an item of the history.
    Restore,
    Branch,
    Loop,
}

// A loop mostly starts with the first statement of its profile.
pub(super) const REDUCTIONS: &[Statement] = &[Reduce, Reduce, Assert, Assert, Assert, Accumulate, Branch];
const RANGES: &[Statement] = &[Accumulate, Accumulate, Accumulate, Define, Store, Store, Branch, Loop];
const GUARDS: &[Statement] = &[Guard, Guard, Guard, Fail, Accumulate, Store, Branch];
const ALIASES: &[Statement] = &[Store, Store, Retain, Retain, Retain, Retain, Append, Restore, Branch, Loop];
const ALL: &[Statement] = &[Define, Guard, Accumulate, Reduce, Assert, Store, Append, Retain, Restore, Branch, Loop];
pub(super) const PROFILES: &[&[Statement]] =
    &[REDUCTIONS, REDUCTIONS, RANGES, RANGES, RANGES, GUARDS, ALIASES, ALIASES, ALL];

impl Generator<'_> {
    pub(super) fn emit_statement_loop(&mut self, environment: &Environment, variables: &[Value]) -> Vec<Value> {
        self.emit_loop(environment, variables, |g, environment, variables| {
            for index in 0..g.rng.usize(2..=3) {
                let statement =
                    if index == 0 && g.chance(70) { environment.profile[0] } else { g.pick(environment.profile) };
                g.emit_loop_statement(statement, environment, variables);
            }
        })
    }

    fn emit_loop_statement(&mut self, statement: Statement, environment: &mut Environment, variables: &mut Vec<Value>) {
        let list_index = variables.iter().take_while(|&&variable| self.b.ty(variable).bit_width().is_some()).count();
        let (sum_index, history_index) = (self.rng.usize(..list_index), list_index + 1);
        let (sum, sum_type) = (variables[sum_index], self.b.ty(variables[sum_index]));
        match statement {
            Define => {
                let number =
                    if self.chance(25) { sum } else { self.emit_number(environment.integer_type, environment, 2) };
                environment.numbers.push(number);
            }
            Guard => {
                self.emit_guarded_op(environment, variables);
                let index = self.emit_offset_index(environment, environment.numbers[environment.numbers.len() - 1]);
                let term = self.emit_lookup_at(sum_type, index, environment);
                variables[sum_index] = self.emit_accumulation(sum, term, environment);
            }
            Reduce => {
                let term = self.emit_costly_term(sum_type, environment, 20);
                variables[sum_index] = self.emit_accumulation(sum, term, environment);
            }
            Fail => self.emit_failure_path(environment, variables),
            Assert => self.emit_assertion(environment),
            Store => variables[list_index] = self.emit_store(variables[list_index], environment),
            Append => {
                let item = self.emit_number(environment.integer_type, environment, 1);
                variables[list_index] = self.b.infer(Op::new(&list::APPEND, [variables[list_index], item]));
            }
            Retain => {
                let (history, list) = (variables[history_index], variables[list_index]);
                variables[history_index] = match self.chance(80) {
                    true => self.emit_retaining_call(history, list, environment),
                    false => self.emit_retain(history, list),
                };
            }
            Restore if self.get_item_type(variables[history_index]) == self.b.ty(variables[list_index]) => {
                let (history, index) = (variables[history_index], self.emit_index(environment, 0));
                let emit_get = |g: &mut Self| g.b.infer(Op::new(&list::GET, [history, index]));
                variables[list_index] = self.emit_if_in_bounds([history, index, variables[list_index]], emit_get);
            }
            Branch if self.consume_budget() => *variables = self.emit_branch(environment, variables),
            Loop if environment.indices.len() < MAX_LOOP_DEPTH => {
                *variables = self.emit_statement_loop(environment, variables);
            }
            Accumulate | Restore | Branch | Loop => {
                let term = match self.rng.u8(..3) {
                    0 => self.emit_lookup(environment.integer_type, environment, 1),
                    1 => self.emit_arithmetic_at_limit(environment.integer_type, environment, 0),
                    _ => self.emit_number(environment.integer_type, environment, 2),
                };
                let term = self.emit_conversion(term, sum_type);
                variables[sum_index] = self.emit_accumulation(sum, term, environment);
            }
        }
    }

    /// Mostly a sum, in which every term shows.
    pub(super) fn emit_accumulation(&mut self, sum: Value, term: Value, environment: &Environment) -> Value {
        if self.chance(30) {
            return self.emit_arithmetic(sum, term, environment);
        }
        self.b.infer(Op::new(if self.b.ty(sum).is_float() { &arith::ADDF } else { &arith::ADDI }, [sum, term]))
    }

    fn emit_costly_term(&mut self, ty: Type, environment: &Environment, call_percent: u32) -> Value {
        if self.chance(call_percent) {
            self.emit_reduction_call(ty, environment)
        } else {
            self.emit_inner_reduction(ty, environment)
        }
    }

    /// A loop that reads no variable of the enclosing loop, whose iterations are therefore independent.
    pub(super) fn emit_inner_reduction(&mut self, ty: Type, environment: &Environment) -> Value {
        let initial = self.emit_conversion(environment.indices[environment.indices.len() - 1], ty);
        self.emit_loop(environment, &[initial], |g, environment, variables| {
            let depth = usize::from(g.chance(25));
            let term = g.emit_number(ty, environment, depth);
            variables[0] = g.emit_accumulation(variables[0], term, environment);
        })[0]
    }

    fn emit_assertion(&mut self, environment: &Environment) {
        let (index, low_bits) = (self.pick(&environment.indices), self.rng.u128(..4));
        let masked = self.emit_with_constant(&arith::ANDI, index, 7);
        let is_selected = self.compare_with_constant("eq", masked, low_bits);
        self.emit_if(is_selected, |g| {
            let ty = g.pick(FLOAT_TYPES);
            let value = g.emit_costly_term(ty, environment, 80);
            if g.chance(20) {
                g.print_digest(value);
            } else {
                let bound = g.emit_float_constant(if environment.may_crash { 0.0 } else { -12345.5 }, ty);
                let is_equal = g.b.compare("oeq", value, bound);
                g.emit_crash_if(is_equal);
            }
            g.b.push(Op::new(&hl::YIELD, []));
        });
    }

    fn emit_failure_path(&mut self, environment: &Environment, variables: &[Value]) {
        let (label, _) = environment.back_edge.clone().expect("statements are in a loop");
        let (index, failing_index) =
            (self.pick(&environment.indices), self.rng.u128(..if environment.may_crash { 20 } else { 120 }));
        let is_selected = self.compare_with_constant("eq", index, failing_index);
        self.emit_if(is_selected, |g| {
            g.print_digest(index);
            let (index, length) = (g.emit_index(environment, 0), g.emit_length(environment.lists[0]));
            let is_out_of_bounds = g.b.compare("uge", index, length);
            g.emit_if(is_out_of_bounds, |g| g.b.push(Op::new(&hl::BREAK, variables.to_vec()).with(Attr::Label(label))));
            let message = g.emit_string("in bounds");
            g.b.push(Op::new(&hl::CRASH, [message]));
        });
    }

    /// Adds the result of a partial op to `environment`. Nothing but an earlier exit keeps the op defined.
    fn emit_guarded_op(&mut self, environment: &mut Environment, variables: &[Value]) {
        let sources = if self.chance(65) { environment.keep_invariants() } else { environment.clone() };
        let ty = self.pick(&[Type::I64, environment.integer_type]);
        let partial_op = self.choose_partial_op(ty, &sources);
        let is_undefined = environment.speculated.map_or_else(|| self.emit_is_undefined(&partial_op), |it| it[1]);
        let (label, counters) = environment.back_edge.clone().expect("statements are in a loop");
        match self.rng.u8(..10) {
            0..2 if environment.may_crash => self.emit_crash_if(is_undefined),
            2..4 if environment.may_crash => self.emit_assertion_call(is_undefined, environment),
            exit => {
                let jump = match exit % 2 {
                    0 => Op::new(&hl::BREAK, variables.to_vec()),
                    _ => Op::new(&hl::CONTINUE, [&counters[..], variables].concat()),
                };
                self.emit_if(is_undefined, |g| g.b.push(jump.with(Attr::Label(label))));
            }
        }
        let result = environment.speculated.map_or_else(|| self.emit_partial_op(&partial_op), |it| it[0]);
        environment.numbers.push(result);
    }

    fn emit_store(&mut self, list: Value, environment: &Environment) -> Value {
        let mut environment = environment.clone();
        environment.lists.extend(self.chance(30).then_some(list));
        if self.chance(40) {
            let index = self.pick(&environment.indices);
            let index = self.emit_conversion(index, Type::I64);
            let index = self.emit_with_constant(&arith::ANDI, index, MIN_VARIABLE_LENGTH / 2 - 1);
            let item = self.emit_number(self.get_item_type(list), &environment, 1);
            return self.b.infer(Op::new(&list::SET, [list, index, item]));
        }
        let (index, item) =
            (self.emit_index(&environment, 1), self.emit_number(self.get_item_type(list), &environment, 1));
        let op = match self.chance(85) {
            true => Op::new(&list::SET, [list, index, item]),
            false => Op::new(&list::SWAP, [list, index, self.emit_with_constant(&arith::SHRUI, index, 1)]),
        };
        if environment.may_crash && self.chance(30) {
            if self.chance(60) {
                let length = self.emit_length(list);
                let is_out_of_bounds = self.b.compare("uge", index, length);
                self.emit_crash_if(is_out_of_bounds);
            }
            return self.b.infer(op);
        }
        self.emit_if_in_bounds([list, index, list], |g| g.b.infer(op))
    }

    fn emit_branch(&mut self, environment: &Environment, variables: &[Value]) -> Vec<Value> {
        let (condition, operand) = self.emit_comparison(environment, 1);
        let regions = [100, 30].map(|statement_percent| {
            self.build_region(&[], |g, _| {
                let mut variables = variables.to_vec();
                if g.chance(statement_percent) {
                    let statement = g.pick(environment.profile);
                    g.emit_loop_statement(statement, &mut environment.with_number(operand), &mut variables);
                }
                g.b.push(Op::new(&hl::YIELD, variables));
            })
        });
        self.b.values(Op::new(&hl::IF, [condition]).with_regions(regions), self.b.locals.types(variables)).to_vec()
    }
}
