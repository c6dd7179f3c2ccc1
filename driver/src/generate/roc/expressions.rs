//! Expressions. They have no effect but to crash, so their order of evaluation cannot be observed. The text of each can
//! be followed by a method call.

use super::call::{Call, build_dict, build_set};
use super::evaluation::{Code, Exit, Value, evaluate_all, join_texts};
use super::library::{LIBRARY, LibraryFunction};
use super::types::{IntegerType, Substitution, Type};
use super::{Generator, Variable};

/// On both sides of the longest string that is stored inline, and with characters of several bytes.
pub const TEXTS: &[&str] =
    &["", "a", " three  words here ", "é€ 😀e", "exactly twenty-three b.", "exactly twenty-four byte"];

impl Generator {
    /// An expression with at most `depth` levels of calls.
    pub fn generate_expression(&mut self, ty: &Type, depth: usize) -> Code {
        // Only the library returns a `Fallible`, so one at the limit gets one more level.
        let Some(depth) = depth.checked_sub(1).or((ty.name == "Fallible").then_some(0)) else {
            return self.generate_leaf(ty, 0);
        };
        let call = match self.rng.u8(..20) {
            _ if ty.name == "Fallible" => self.generate_library_call(ty, depth),
            _ if ty.name == "Fn" && self.chance(85) => None,
            0..4 => None,
            4 => Some(self.generate_match(ty, depth)),
            5 => Some(self.generate_block_expression(ty, depth)),
            6..10 => self.generate_function_call(ty, depth).or_else(|| self.generate_library_call(ty, depth)),
            _ => self.generate_library_call(ty, depth),
        };
        call.unwrap_or_else(|| self.generate_leaf(ty, depth))
    }

    pub fn generate_expressions(&mut self, types: &[Type], depth: usize) -> Vec<Code> {
        types.iter().map(|ty| self.generate_expression(ty, depth)).collect()
    }

    fn generate_leaf(&mut self, ty: &Type, depth: usize) -> Code {
        match self.find_variable(|variable| variable.ty == *ty) {
            Some(variable) if self.chance(80) => variable.read(),
            _ => self.generate_derived_leaf(ty).unwrap_or_else(|| self.generate_constructor(ty, depth)),
        }
    }

    /// A unary function of a variable of another type, so that fewer variables go unused.
    fn generate_derived_leaf(&mut self, ty: &Type) -> Option<Code> {
        let variable = self.find_variable(|_| true).filter(|_| self.chance(50))?;
        let candidates = LIBRARY.iter().filter_map(|function| {
            let ([parameter], mut substitution) = (&function.parameters[..], Substitution::new()) else { return None };
            (parameter.unify(&variable.ty, &mut substitution) && function.result.unify(ty, &mut substitution))
                .then_some((function, substitution))
        });
        let (function, mut substitution) = self.rng.choice(candidates.collect::<Vec<_>>())?;
        Some(self.generate_instance(function, &mut substitution, vec![variable.read()], 0))
    }

    fn get_allowed_functions(&self) -> Vec<&'static LibraryFunction> {
        LIBRARY.iter().filter(|function| self.allows_crashes || !function.often_crashes).collect()
    }

    fn generate_function_call(&mut self, result: &Type, depth: usize) -> Option<Code> {
        let function = self.find_variable(|it| it.ty.name == "Fn" && it.ty.arguments.last() == Some(result))?;
        Some(self.generate_call_of(&function, Vec::new(), depth))
    }

    /// A call of `function` whose first arguments are given.
    pub fn generate_call_of(&mut self, function: &Variable, mut arguments: Vec<Code>, depth: usize) -> Code {
        let remaining_types = &function.ty.arguments[arguments.len()..function.ty.arguments.len() - 1];
        arguments.extend(self.generate_expressions(remaining_types, depth));
        let slot = function.slot;
        Code::new(format!("{}({})", function.name, join_texts(&arguments, ", ")), move |frame| {
            let result = frame.get(slot).call(evaluate_all(&arguments, frame)?)?;
            frame.charge(result)
        })
    }

    fn generate_library_call(&mut self, result: &Type, depth: usize) -> Option<Code> {
        let candidates = self.get_allowed_functions().into_iter().filter_map(|function| {
            let mut substitution = Substitution::new();
            function.result.unify(result, &mut substitution).then_some((function, substitution))
        });
        let (function, mut substitution) = self.rng.choice(candidates.collect::<Vec<_>>())?;
        self.bind_first_parameter(function, &mut substitution);
        Some(self.generate_instance(function, &mut substitution, Vec::new(), depth))
    }

    /// A call of any library function, and its type. Each function is equally likely.
    pub fn generate_any_library_call(&mut self, depth: usize) -> (Code, Type) {
        let (function, mut substitution) = (self.pick(&self.get_allowed_functions()), Substitution::new());
        self.bind_first_parameter(function, &mut substitution);
        let call = self.generate_instance(function, &mut substitution, Vec::new(), depth);
        (call, self.instantiate(&function.result, &mut substitution))
    }

    /// Converts `value` to data, with the first library function that takes only a `ty` and returns data.
    pub fn convert_to_data(&mut self, value: Code, ty: &Type) -> Code {
        if ty.is_data() {
            return value;
        }
        let mut substitution = Substitution::new();
        let converts = |function: &&LibraryFunction| matches!(&function.parameters[..], [only] if function.result.is_data() && only.unify(ty, &mut substitution));
        let function = LIBRARY.iter().find(converts).expect("every type but a function can be converted");
        self.generate_instance(function, &mut substitution, vec![value], 0)
    }

    /// Chooses type variables so that some variable in scope can be the first argument.
    fn bind_first_parameter(&mut self, function: &LibraryFunction, substitution: &mut Substitution) {
        let parameter = &function.parameters[0];
        if let Some(variable) = self.find_variable(|it| parameter.unify(&it.ty, &mut substitution.clone())) {
            parameter.unify(&variable.ty, substitution);
        }
    }

    fn instantiate(&mut self, ty: &Type, substitution: &mut Substitution) -> Type {
        if ty.is_variable() {
            let is_integer = matches!(ty.name, "n" | "m");
            let choose = || self.choose_type(|ty| !is_integer || ty.as_integer().is_some());
            return substitution.entry(ty.name).or_insert_with(choose).clone();
        }
        Type::new(ty.name, ty.arguments.iter().map(|it| self.instantiate(it, substitution)).collect::<Vec<_>>())
    }

    fn generate_instance(
        &mut self,
        function: &'static LibraryFunction,
        substitution: &mut Substitution,
        mut arguments: Vec<Code>,
        depth: usize,
    ) -> Code {
        for parameter in &function.parameters[arguments.len()..] {
            let ty = self.instantiate(parameter, substitution);
            arguments.push(self.generate_expression(&ty, if ty.name == "Fn" { depth + 1 } else { depth }));
        }
        let [n, m] = ["n", "m"].map(|name| self.instantiate(&Type::new(name, []), substitution));
        let [target_name, target_prefix] = [m.name.to_owned(), m.name.to_lowercase()];
        let [n, m] = [n, m].map(|ty| ty.as_integer().expect("`n` and `m` are integers"));
        let is_lossless = m.get_lowest() <= n.get_lowest() && n.get_highest() <= m.get_highest();
        let text = function.template.replace("#w", if is_lossless { "to_#t" } else { "to_#t_wrap" });
        let mut text = text.replace("#m", &target_name).replace("#t", &target_prefix);
        for (index, argument) in arguments.iter().enumerate() {
            text = text.replace(&format!("#{index}"), &argument.text);
        }
        Code::new(text, move |frame| {
            match evaluate_all(&arguments, frame).and_then(|arguments| (function.model)(&Call { arguments, n, m })) {
                Err(Exit::Crash) if function.is_lazy => Err(Exit::Unspecified),
                outcome => frame.charge(outcome?),
            }
        })
    }

    /// Mostly small, so that indices are in bounds and checked arithmetic succeeds.
    pub fn choose_integer(&mut self, ty: IntegerType) -> i128 {
        match self.rng.u8(..20) {
            0 => ty.get_highest() - self.rng.i128(0..2),
            1 => ty.get_lowest(),
            2 => ty.wrap((1_i128 << self.rng.u32(..ty.width)).wrapping_add(self.rng.i128(-1..=1))),
            3 => ty.wrap(self.rng.i128(..)),
            4 | 5 if ty.is_signed => self.rng.i128(-9..0),
            _ => self.rng.i128(1..6),
        }
    }

    fn generate_constructor(&mut self, ty: &Type, depth: usize) -> Code {
        let create_constant = |text: String, value: Value| Code::new(text, move |_| Ok(value.clone()));
        if let Some(integer_type) = ty.as_integer() {
            let value = self.choose_integer(integer_type);
            return create_constant(
                if value < 0 { format!("({value}.{ty})") } else { format!("{value}.{ty}") },
                value.into(),
            );
        }
        let arguments = &ty.arguments[..];
        let list_type = |item: Type| vec![Type::new("List", [item])];
        type Build = fn(Vec<Value>) -> Value;
        // Where the text does not determine the type, it gets an annotation.
        let (template, field_types, needs_annotation, build): (&str, Vec<Type>, bool, Build) = match ty.name {
            "Bool" => {
                let value = Value::from(self.rng.bool());
                return create_constant(format!("Bool.{value}"), value);
            }
            "Str" => {
                let text = self.pick(TEXTS);
                return create_constant(format!("Str.to_str(\"{text}\")"), text.into());
            }
            "Fn" => {
                let lambda = self.generate_lambda(ty, depth, None);
                return Code { text: format!("({lambda})"), ..lambda };
            }
            "List" => {
                let length =
                    self.pick(if arguments[0].arguments.is_empty() { &[0, 1, 3, 4, 7][..] } else { &[0, 1, 2, 3] });
                ("[#]", vec![arguments[0].clone(); length], length == 0, Value::from)
            }
            "Tuple" => ("(#)", arguments.to_vec(), false, |fields| Value::Tuple(fields.into())),
            "Record" => {
                let fields = self.generate_expressions(arguments, depth);
                let text = format!("({{ first: {}, second: {} }})", fields[0], fields[1]);
                return Code::new(text, move |frame| Ok(Value::Record(evaluate_all(&fields, frame)?.into())));
            }
            "Union" => match self.rng.u8(..3) {
                0 => ("Empty", Vec::new(), true, |payload| Value::Tag("Empty", payload.into())),
                1 => ("One(#)", arguments[..1].to_vec(), true, |payload| Value::Tag("One", payload.into())),
                _ => ("Two(#)", arguments.to_vec(), true, |payload| Value::Tag("Two", payload.into())),
            },
            "Try" | "Fallible" if self.chance(25) => ("Err(Failed)", Vec::new(), true, |_| None::<Value>.into()),
            "Try" | "Fallible" => ("Ok(#)", arguments.to_vec(), true, |mut payload| payload.pop().into()),
            "Box" => ("Box.box(#)", arguments.to_vec(), false, |mut fields| fields.remove(0)),
            "Iter" => ("List.iter(#)", list_type(arguments[0].clone()), false, |mut fields| fields.remove(0)),
            "Chain" => ("Chain.from_list(#)", list_type(arguments[0].clone()), false, |mut fields| fields.remove(0)),
            "Set" => ("Set.from_list(#)", list_type(arguments[0].clone()), false, |fields| {
                build_set(fields[0].get_children()).into()
            }),
            "Dict" => ("Dict.from_list(#)", list_type(Type::new("Tuple", arguments)), false, |fields| {
                build_dict(fields[0].get_children()).into()
            }),
            name => unreachable!("{name} is not a type constructor"),
        };
        let fields = self.generate_expressions(&field_types, depth.saturating_sub(1));
        let mut text = template.replace('#', &join_texts(&fields, ", "));
        if needs_annotation {
            let name = self.create_variable(ty).name;
            text = format!("({{\n{name} : {ty}\n{name} = {text}\n{name}\n}})");
        }
        Code::new(text, move |frame| {
            let value = build(evaluate_all(&fields, frame)?);
            frame.charge(value)
        })
    }
}
