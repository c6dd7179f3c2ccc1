//! Imperative programs: loop nests that update accumulators and lists.
//!
//! They test what the loop passes prove: integer ranges, uniqueness, invariance and the independence of iterations.
//! Each nest draws its statements from one profile, because a nest with every kind of statement is seldom optimised.

mod callees;
mod headers;
mod numbers;
mod partial_ops;
mod statements;

use super::Generator;
use super::arrays::LENGTHS;
use statements::{PROFILES, Statement};
use terrace_dialects::ops::{arith, list};
use terrace_dialects::{Label, Op, Type, Value};

pub(super) const INTEGER_TYPES: &[Type] = &[Type::I8, Type::I8, Type::I16, Type::I32, Type::I64, Type::I64];
const FLOAT_TYPES: &[Type] = &[Type::F64, Type::F64, Type::F32];
/// A list that a loop updates starts with at least this many items, so that a masked index needs no guard.
const MIN_VARIABLE_LENGTH: u128 = 16;

/// What the code being generated can read, and what it may do.
#[derive(Clone)]
pub(super) struct Environment {
    /// An `i64` zero that no optimiser can fold.
    zero: Value,
    /// The type of most integer arithmetic. With a single type, conversions seldom hide a range.
    integer_type: Type,
    pub numbers: Vec<Value>,
    /// How many of `numbers` are defined outside the innermost loop.
    invariant_count: usize,
    /// The induction variable of each enclosing loop.
    indices: Vec<Value>,
    /// Lists of numbers that are only read.
    lists: Vec<Value>,
    /// The innermost loop's label, and the counters that a `continue` passes before the variables.
    back_edge: Option<(Label, Vec<Value>)>,
    /// A result from before the loop that may be poison, and the condition under which it is.
    speculated: Option<[Value; 2]>,
    profile: &'static [Statement],
    /// Whether ops that are likely to crash are allowed. A crash hides the rest of the program.
    pub may_crash: bool,
}

impl Environment {
    pub fn new(zero: Value, integer_type: Type, lists: Vec<Value>) -> Self {
        Self {
            zero,
            integer_type,
            numbers: Vec::new(),
            invariant_count: 0,
            indices: Vec::new(),
            lists,
            back_edge: None,
            speculated: None,
            profile: statements::REDUCTIONS,
            may_crash: false,
        }
    }

    fn with_number(&self, number: Value) -> Self {
        Self { numbers: [&self.numbers[..], &[number]].concat(), ..self.clone() }
    }

    /// Without the values that change in the innermost loop.
    fn keep_invariants(&self) -> Self {
        Self { numbers: self.numbers[..self.invariant_count].to_vec(), indices: Vec::new(), ..self.clone() }
    }
}

impl Generator<'_> {
    pub(super) fn emit_loop_program(&mut self, zero: Value) {
        let mut environment = Environment::new(zero, self.pick(INTEGER_TYPES), Vec::new());
        let input = self.emit_input_list(&environment, 0);
        environment.lists.push(input);
        for _ in 0..2 {
            let number = self.emit_boundary_value(environment.integer_type, &environment);
            environment.numbers.push(number);
        }
        for remaining in (0..self.rng.usize(1..=3)).rev() {
            (environment.profile, environment.may_crash) = (self.pick(PROFILES), remaining == 0 && self.chance(50));
            let variables = self.emit_variables(&environment);
            environment.speculated = self.chance(30).then(|| self.emit_speculated_op(&environment)).flatten();
            for result in self.emit_statement_loop(&environment, &variables) {
                self.print_digest(result);
            }
            // A list that is still needed after the loop is shared in it.
            if self.chance(20) {
                variables.into_iter().for_each(|initial| self.print_digest(initial));
            }
        }
        self.print_digest(input);
    }

    /// The initial values of the variables that the statements of the profile update.
    fn emit_variables(&mut self, environment: &Environment) -> Vec<Value> {
        let mut variables = Vec::new();
        for _ in 0..self.rng.usize(1..=2) {
            let is_float = self.chance(if environment.profile.contains(&Statement::Reduce) { 60 } else { 10 });
            let ty = if is_float { self.pick(FLOAT_TYPES) } else { self.pick(&[Type::I64, environment.integer_type]) };
            variables.push(if self.chance(70) { self.b.constant(0, ty) } else { self.emit_number(ty, environment, 0) });
        }
        if environment.profile.contains(&Statement::Store) {
            let list = self.emit_input_list(environment, MIN_VARIABLE_LENGTH);
            variables.push(list);
            if environment.profile.contains(&Statement::Retain) {
                let item = self.choose_container_type(self.b.ty(list));
                variables.push(self.b.value(Op::new(&list::OF, []), Type::list(item)));
            }
        }
        variables
    }

    /// A list whose items cover the whole range of their type, or lie near one boundary value.
    fn emit_input_list(&mut self, environment: &Environment, min_length: u128) -> Value {
        let length =
            if self.chance(12) { self.pick(&[127, 128, 130, 255, 256]) } else { self.pick(LENGTHS).max(min_length) };
        let (length, ty) = (self.emit_with_constant(&arith::ADDI, environment.zero, length), environment.integer_type);
        self.emit_tabulation(length, ty, |g, index| {
            let (index, offset) = (g.emit_conversion(index, ty), g.choose_boundary_bits(ty));
            let stride = if g.chance(70) { g.rng.u128(..) | 1 } else { 1 };
            let scaled = g.emit_with_constant(&arith::MULI, index, stride);
            g.emit_with_constant(&arith::ADDI, scaled, offset)
        })
    }
}
