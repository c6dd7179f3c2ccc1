//! Random well-typed Roc programs, with the output that each must print.
//!
//! Each piece of source text is generated together with a closure that evaluates it. That makes an oracle for the front
//! end and the library, which the `hl` interpreter cannot be.

mod call;
mod evaluation;
mod expressions;
mod library;
mod patterns;
mod state_updates;
mod statements;
mod types;

use crate::{Behaviour, Failure};
use evaluation::{Code, Exit, Frame, evaluate_all, join_texts};
use fastrand::Rng;
use statements::{create_block, create_unit};
use types::{INTEGER_NAMES, Type};

const PRELUDE: &str = include_str!("prelude.roc");

/// An app that runs the program of each seed in turn.
pub fn generate(seeds: &[u64]) -> String {
    let programs: Vec<_> = seeds.iter().map(|&seed| Generator::new(seed).generate_program()).collect();
    // The optimiser cannot know that there are no arguments, so it cannot run the programs itself.
    let format_calls = |&seed: &u64| {
        let update_call = has_state_updates(seed).then(|| format!("p{seed}_update!(args.len())\n"));
        format!("{}p{seed}_run!(args.len())\n", update_call.unwrap_or_default())
    };
    let calls: String = seeds.iter().map(format_calls).collect();
    let updates = seeds.iter().copied().filter(|&seed| has_state_updates(seed));
    let updates: String = updates.map(|seed| state_updates::generate(seed) + "\n\n").collect();
    let definitions = format!("{updates}{}\n\nmain! = |args| {{\n{calls}Ok({{}})\n}}", join_texts(&programs, "\n\n"));
    format!("{PRELUDE}\n{}\n{}", state_updates::PRELUDE, indent(&definitions))
}

fn has_state_updates(seed: u64) -> bool {
    Rng::with_seed(seed.rotate_left(32)).bool()
}

/// Indents by the braces that end and start lines.
fn indent(text: &str) -> String {
    let mut depth = 0;
    let indent_line = |line: &str| {
        depth -= usize::from(line.starts_with('}'));
        let indented = format!("{}{line}\n", "\t".repeat(depth));
        depth += usize::from(line.ends_with('{'));
        indented
    };
    text.lines().map(indent_line).collect()
}

pub struct ExpectedOutcome {
    stdout: String,
    pub crashes: bool,
}

/// What the app of these seeds must do, unless that is unspecified.
pub fn evaluate(seeds: &[u64]) -> Option<ExpectedOutcome> {
    let mut expected = ExpectedOutcome { stdout: String::new(), crashes: false };
    for &seed in seeds {
        let mut frame = Frame::default();
        let outcome = (Generator::new(seed).generate_program().run)(&mut frame);
        expected.stdout += &frame.output.borrow();
        match outcome {
            Ok(()) => {}
            Err(Exit::Crash) => return Some(ExpectedOutcome { crashes: true, ..expected }),
            Err(_) => return None,
        }
    }
    Some(expected)
}

impl ExpectedOutcome {
    pub fn check(&self, actual: &Behaviour) -> Result<(), Failure> {
        let (stdout, _, _) = actual.get_process_output();
        let describe = |stdout: &str, crashes: bool| format!("{stdout}{}", if crashes { "<crash>" } else { "<exit>" });
        let actual = describe(&String::from_utf8_lossy(&stdout), actual.outcome.is_err());
        let expected = describe(&self.stdout, self.crashes);
        let actual_lines = actual.lines().filter(|line| !line.starts_with(state_updates::LINE_PREFIX));
        match actual_lines.zip(expected.lines()).find(|(actual, expected)| actual != expected) {
            Some((actual, expected)) => Err(Failure::new(format!(
                "the Roc program, interpreted at `hl`, prints {actual:?}, expected {expected:?}"
            ))),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mutability {
    Constant,
    /// A `var` that the code being generated may not assign.
    ReadOnly,
    Assignable,
}

#[derive(Clone)]
struct Variable {
    name: String,
    slot: usize,
    ty: Type,
    mutability: Mutability,
}

impl Variable {
    fn read(&self) -> Code {
        let slot = self.slot;
        Code::new(self.name.clone(), move |frame| Ok(frame.get(slot)))
    }

    fn assign(&self, value: Code) -> Code<()> {
        let slot = self.slot;
        Code::new(format!("{} = {value}", self.name), move |frame| {
            (value.run)(frame).map(|value| frame.set(slot, value))
        })
    }

    fn define(&self, value: Code, is_annotated: bool) -> Code<()> {
        let assignment = self.assign(value);
        let annotation = if is_annotated { format!("{} : {}\n", self.name, self.ty) } else { String::new() };
        Code { text: annotation + &assignment.text, ..assignment }
    }
}

/// What the code being generated can refer to.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    /// The type that a `return` takes, where one is allowed.
    result_type: Option<Type>,
    can_break: bool,
    loop_depth: usize,
}

struct Generator {
    rng: Rng,
    seed: u64,
    /// The data types that the program computes with. They are few, so that its values often fit together.
    types: Vec<Type>,
    scope: Scope,
    slot_count: usize,
    /// A crash hides the rest of a program, so most programs avoid checked arithmetic.
    allows_crashes: bool,
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut choose_integer_name = || INTEGER_NAMES[rng.usize(..INTEGER_NAMES.len())];
        let types =
            ["U64", choose_integer_name(), choose_integer_name(), "Str", "Bool"].map(|name| Type::new(name, []));
        Self {
            allows_crashes: rng.u8(..3) == 0,
            rng,
            seed,
            types: types.into(),
            scope: Scope::default(),
            slot_count: 0,
        }
    }

    /// The top-level definitions. Running the code runs the last of them, which is the entry point.
    fn generate_program(mut self) -> Code<()> {
        for _ in 0..3 {
            let (name, arity) =
                self.pick(&[("List", 1), ("List", 1), ("Try", 1), ("Tuple", 2), ("Record", 2), ("Union", 2)]);
            let arguments: Vec<_> = (0..arity).map(|_| self.choose_type(|_| true)).collect();
            self.types.push(Type::new(name, arguments));
        }
        let definitions: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.generate_definition()).collect();
        let zero = self.declare_variable(&Type::new("U64", []));
        let statement_count = self.rng.usize(3..=6);
        let mut statements = self.generate_statements(statement_count, 2);
        for variable in self.scope.variables.clone().iter().filter(|variable| variable.slot != zero.slot) {
            statements.push(self.generate_print(variable));
        }
        let (body, name) = (create_block(statements, create_unit()), format!("p{}_run!", self.seed));
        let text =
            format!("{}\n\n{name} : U64 => {{}}\n{name} = |{}| {body}", join_texts(&definitions, "\n\n"), zero.name);
        Code::new(text, move |frame| {
            // A top-level value that crashes is a compile error.
            evaluate_all(&definitions, frame).map_err(|_| Exit::Unspecified)?;
            frame.set(zero.slot, 0_i128.into());
            (body.run)(frame)
        })
    }

    /// A top-level function or value.
    fn generate_definition(&mut self) -> Code<()> {
        let (is_function, is_recursive) = (self.chance(75), self.chance(30));
        let mut ty = self.choose_type(|_| true);
        if is_function {
            let mut arguments: Vec<_> = is_recursive.then(|| Type::new("U64", [])).into_iter().collect();
            arguments.extend((0..self.rng.usize(1..=2)).map(|_| self.choose_type(|_| true)));
            arguments.push(if self.chance(30) { Type::new("Try", [ty]) } else { ty });
            ty = Type::new("Fn", arguments);
        }
        let variable = self.create_variable(&ty);
        let variable = Variable { name: format!("p{}_{}", self.seed, variable.name), ..variable };
        let value = match is_function {
            true => self.generate_lambda(&ty, 2, is_recursive.then_some(&variable)),
            false => self.generate_expression(&ty, 2),
        };
        self.scope.variables.push(variable.clone());
        variable.define(value, true)
    }

    /// Prints a variable, or the result of calling it.
    fn generate_print(&mut self, variable: &Variable) -> Code<()> {
        let value = match variable.ty.name {
            "Fn" => self.generate_call_of(variable, Vec::new(), 0),
            _ => self.convert_to_data(variable.read(), &variable.ty),
        };
        let label = format!("{} {}: ", self.seed, variable.name.trim_start_matches('$'));
        Code::new(format!("echo!(Str.concat(\"{label}\", Str.inspect({value})).concat(\"\\n\"))"), move |frame| {
            let value = (value.run)(frame)?;
            *frame.output.borrow_mut() += &format!("{label}{value}\n");
            Ok(())
        })
    }

    /// A variable that is not in scope yet.
    fn create_variable(&mut self, ty: &Type) -> Variable {
        self.slot_count += 1;
        let slot = self.slot_count - 1;
        Variable { name: format!("v{slot}"), slot, ty: ty.clone(), mutability: Mutability::Constant }
    }

    fn declare_variable(&mut self, ty: &Type) -> Variable {
        let variable = self.create_variable(ty);
        self.scope.variables.push(variable.clone());
        variable
    }

    /// A variable in scope, more likely a recent one.
    fn find_variable(&mut self, is_suitable: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let candidates: Vec<_> = self.scope.variables.iter().filter(|variable| is_suitable(variable)).collect();
        let last = candidates.len().checked_sub(1)?;
        Some(candidates[self.rng.usize(..=last).max(self.rng.usize(..=last))].clone())
    }

    fn choose_type(&mut self, is_suitable: impl Fn(&Type) -> bool) -> Type {
        let candidates: Vec<_> = self.types.iter().filter(|ty| is_suitable(ty)).collect();
        candidates[self.rng.usize(..candidates.len())].clone()
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }
}
