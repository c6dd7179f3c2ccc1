//! Statements, blocks and functions.

use super::evaluation::{Code, Exit, Frame, Function, Outcome, Value, evaluate_all, join_texts};
use super::types::Type;
use super::{Generator, Mutability, Variable};
use std::rc::Rc;

const MAX_LOOP_DEPTH: usize = 2;

/// Runs one iteration, and returns whether the loop continues.
fn run_iteration(body: &Code<()>, frame: &mut Frame) -> Outcome<bool> {
    frame.charge(true.into())?;
    match (body.run)(frame) {
        Ok(()) | Err(Exit::Continue) => Ok(true),
        Err(Exit::Break) => Ok(false),
        Err(exit) => Err(exit),
    }
}

fn create_if(condition: Code, body: Code<()>) -> Code<()> {
    Code::new(format!("if {condition} {body}"), move |frame| {
        if (condition.run)(frame)?.is_true() { (body.run)(frame) } else { Ok(()) }
    })
}

fn create_return(result: Code) -> Code<()> {
    Code::new(format!("{{\nreturn {result}\n}}"), move |frame| Err(Exit::Return((result.run)(frame)?)))
}

pub fn create_block<T: 'static>(statements: Vec<Code<()>>, result: Code<T>) -> Code<T> {
    let lines = [join_texts(&statements, "\n"), result.text.clone()].join("\n");
    Code::new(format!("{{\n{}\n}}", lines.trim_start()), move |frame| {
        evaluate_all(&statements, frame)?;
        (result.run)(frame)
    })
}

pub fn create_unit() -> Code<()> {
    Code::new("{}".into(), |_| Ok(()))
}

impl Generator {
    pub fn generate_condition(&mut self) -> Code {
        self.generate_expression(&Type::new("Bool", []), 1)
    }

    pub fn generate_statements(&mut self, count: usize, depth: usize) -> Vec<Code<()>> {
        (0..count).map(|_| self.generate_statement(depth)).collect()
    }

    fn generate_statement(&mut self, depth: usize) -> Code<()> {
        let assignable = self.find_variable(|variable| variable.mutability == Mutability::Assignable);
        let result_type = self.scope.result_type.clone();
        match self.rng.u8(..20) {
            0..12 if let Some(variable) = assignable.as_ref().filter(|_| self.scope.loop_depth > 0) => {
                variable.assign(self.generate_expression(&variable.ty, depth))
            }
            0..5 if self.scope.loop_depth < MAX_LOOP_DEPTH => self.generate_loop(depth),
            12 if assignable.is_some() => create_if(self.generate_condition(), self.generate_body(depth)),
            13 | 14 if self.scope.can_break => {
                let is_break = self.rng.bool();
                let text = format!("{{\n{}\n}}", if is_break { "break" } else { "continue" });
                let jump = Code::new(text, move |_| Err(if is_break { Exit::Break } else { Exit::Continue }));
                create_if(self.generate_condition(), jump)
            }
            15 if let Some(ty) = &result_type => {
                create_if(self.generate_condition(), create_return(self.generate_expression(ty, 1)))
            }
            5..17 if result_type.is_some_and(|ty| ty.name == "Try") => self.generate_try_statement(depth),
            _ => {
                let (value, ty) = self.generate_any_library_call(depth.saturating_sub(1));
                let (value, ty) = match ty.name {
                    "Fallible" => {
                        let text = format!("{value}.map_err(|_| Failed)");
                        (Code { text, ..value }, Type::new("Try", ty.arguments))
                    }
                    _ => (value, ty),
                };
                // Without an annotation, a function could be generalised over types that nothing determines.
                let is_annotated = ty.name == "Fn" || self.chance(30);
                self.declare_variable(&ty).define(value, is_annotated)
            }
        }
    }

    fn generate_try_statement(&mut self, depth: usize) -> Code<()> {
        let (ty, is_library_error) = (self.choose_type(|_| true), self.rng.bool());
        let operand_type = Type::new(if is_library_error { "Fallible" } else { "Try" }, [ty.clone()]);
        let operand = self.generate_expression(&operand_type, depth);
        let text = format!("{operand}{}", if is_library_error { " ? |_| Failed" } else { "?" });
        let payload = Code::new(text, move |frame| {
            let result = (operand.run)(frame)?;
            result.get_ok().ok_or(Exit::Return(result))
        });
        self.declare_variable(&ty).define(payload, false)
    }

    /// The block of an `if` or a loop.
    fn generate_body(&mut self, depth: usize) -> Code<()> {
        let (outer_scope, count) = (self.scope.clone(), self.rng.usize(1..=3));
        let statements = self.generate_statements(count, depth);
        self.scope = outer_scope;
        create_block(statements, create_unit())
    }

    /// Declares a `var`, and then a loop that can assign it.
    fn generate_loop(&mut self, depth: usize) -> Code<()> {
        let ty = match self.find_variable(|variable| variable.ty.name != "Fn") {
            Some(variable) if self.rng.bool() => variable.ty,
            _ => self.choose_type(|_| true),
        };
        let initial = self.generate_expression(&ty, 1);
        let declaration = self.declare_var(&ty, Mutability::Assignable, initial);
        let outer_scope = self.scope.clone();
        (self.scope.loop_depth, self.scope.can_break) = (self.scope.loop_depth + 1, true);
        let repetition = if self.chance(20) { self.generate_while(depth) } else { self.generate_for(depth) };
        self.scope = outer_scope;
        create_sequence(vec![declaration, repetition])
    }

    fn declare_var(&mut self, ty: &Type, mutability: Mutability, initial: Code) -> Code<()> {
        let variable = self.create_variable(ty);
        let variable = Variable { name: format!("${}", variable.name), mutability, ..variable };
        let assignment = variable.assign(initial);
        self.scope.variables.push(variable);
        Code { text: format!("var {assignment}"), ..assignment }
    }

    fn generate_while(&mut self, depth: usize) -> Code<()> {
        let count = self.rng.i128(0..6);
        let initial = Code::new(format!("{count}.U64"), move |_| Ok(count.into()));
        let declaration = self.declare_var(&Type::new("U64", []), Mutability::ReadOnly, initial);
        let Variable { name, slot, .. } = self.scope.variables[self.scope.variables.len() - 1].clone();
        let body = self.generate_body(depth);
        let text = format!("while {name} > 0 {{\n{name} = {name} - 1{}", &body.text[1..]);
        let repetition = Code::new(text, move |frame| {
            for remaining in (0..count).rev() {
                frame.set(slot, remaining.into());
                if !run_iteration(&body, frame)? {
                    break;
                }
            }
            Ok(())
        });
        create_sequence(vec![declaration, repetition])
    }

    fn generate_for(&mut self, depth: usize) -> Code<()> {
        let item_type = self.choose_type(|_| true);
        let items = match item_type.as_integer() {
            Some(integer_type) if self.chance(70) => {
                let (start, is_inclusive) = (self.choose_integer(integer_type), self.rng.bool());
                let limit = start.saturating_add(self.pick(&[0, 3, 5, 17])).min(integer_type.get_highest());
                let text = format!("({start}.{item_type})..{}({limit})", if is_inclusive { '=' } else { '<' });
                let items: Vec<_> = (start..limit).chain(is_inclusive.then_some(limit)).collect();
                Code::new(text, move |_| Ok(items.clone().into()))
            }
            _ => {
                let collection = self.pick(&["List", "List", "Iter"]);
                self.generate_expression(&Type::new(collection, [item_type.clone()]), depth)
            }
        };
        let Variable { name, slot, .. } = self.declare_variable(&item_type);
        let body = self.generate_body(depth);
        Code::new(format!("for {name} in {items} {body}"), move |frame| {
            for item in (items.run)(frame)?.get_children() {
                frame.set(slot, item.clone());
                if !run_iteration(&body, frame)? {
                    break;
                }
            }
            Ok(())
        })
    }

    /// A block inside an expression. It neither assigns an outer `var` nor jumps out.
    pub fn generate_block_expression(&mut self, ty: &Type, depth: usize) -> Code {
        let outer_scope = self.scope.clone();
        let assignable = self.scope.variables.iter_mut().filter(|it| it.mutability == Mutability::Assignable);
        assignable.for_each(|variable| variable.mutability = Mutability::ReadOnly);
        (self.scope.result_type, self.scope.can_break) = (None, false);
        let statements = self.generate_statements(1, depth);
        let block = create_block(statements, self.generate_expression(ty, depth));
        self.scope = outer_scope;
        Code { text: format!("({block})"), ..block }
    }

    /// A lambda of type `ty`. If it is the definition of `recursive`, its first parameter is a `U64` that limits the depth.
    pub fn generate_lambda(&mut self, ty: &Type, depth: usize, recursive: Option<&Variable>) -> Code {
        let outer_scope = self.scope.clone();
        let (result_type, parameter_types) = ty.arguments.split_last().expect("a function type has a result");
        self.scope.variables.retain(|variable| variable.mutability == Mutability::Constant);
        (self.scope.result_type, self.scope.can_break) = (Some(result_type.clone()), false);
        let parameters: Vec<_> = parameter_types.iter().map(|ty| self.declare_variable(ty)).collect();
        let mut statements =
            recursive.map_or_else(Vec::new, |function| self.generate_recursion(function, &parameters[0], result_type));
        let count =
            self.rng.usize(..=depth.saturating_sub(1) * 2 + usize::from(result_type.name == "Try" && depth > 0));
        statements.extend(self.generate_statements(count, depth.min(2)));
        let result = self.generate_expression(result_type, depth.min(2));
        let body = if statements.is_empty() { result } else { create_block(statements, result) };
        self.scope = outer_scope;

        let names: Vec<_> = parameters.iter().map(|parameter| &parameter.name[..]).collect();
        let (slots, own_slot): (Rc<[_]>, _) =
            (parameters.iter().map(|it| it.slot).collect(), recursive.map(|it| it.slot));
        Code::new(format!("|{}| {body}", names.join(", ")), move |frame| {
            let (captures, slots, run_body) = (frame.clone(), slots.clone(), body.run.clone());
            Ok(Value::Function(Function(Rc::new(move |function, arguments| {
                let mut frame = captures.clone();
                own_slot.into_iter().for_each(|slot| frame.set(slot, Value::Function(function.clone())));
                slots.iter().zip(arguments).for_each(|(&slot, argument)| frame.set(slot, argument));
                match run_body(&mut frame) {
                    Err(Exit::Return(result)) => Ok(result),
                    outcome => outcome,
                }
            }))))
        })
    }

    /// The base case, and a statement with the recursive call.
    fn generate_recursion(&mut self, function: &Variable, counter: &Variable, result_type: &Type) -> Vec<Code<()>> {
        let Variable { name, slot, .. } = counter.clone();
        let is_base_case = Code::new(format!("{name} == 0 or {name} > 5"), move |frame| {
            Ok((!(1..=5).contains(&frame.get(slot).as_integer())).into())
        });
        let base_case = create_if(is_base_case, create_return(self.generate_expression(result_type, 0)));
        let next = Code::new(format!("{name} - 1"), move |frame| Ok((frame.get(slot).as_integer() - 1).into()));
        let call = self.generate_call_of(function, vec![next], 1);
        vec![base_case, self.declare_variable(result_type).define(call, false)]
    }
}

fn create_sequence(statements: Vec<Code<()>>) -> Code<()> {
    Code::new(join_texts(&statements, "\n"), move |frame| evaluate_all(&statements, frame).map(drop))
}
