//! The values and the state of the generator's own evaluator, which shares no code with the front end or the runtime.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

/// A program that exceeds either of these is discarded.
const FUEL_LIMIT: usize = 20_000;
const MAX_VALUE_SIZE: usize = 400;

/// Why evaluation does not continue with the next statement.
pub enum Exit {
    Crash,
    /// A limit is exceeded, or whether the program crashes depends on an order that the evaluator does not model.
    Unspecified,
    Break,
    Continue,
    Return(Value),
}

pub type Outcome<T = Value> = Result<T, Exit>;

/// An `Iter`, a `Set` or a `Chain` is the list of its items, a `Dict` is a list of tuples, and a `Box` is its content.
#[derive(Clone, PartialEq)]
pub enum Value {
    Integer(i128),
    Bool(bool),
    Str(Rc<str>),
    List(Rc<[Value]>),
    Tuple(Rc<[Value]>),
    Record(Rc<[Value]>),
    Tag(&'static str, Rc<[Value]>),
    Function(Function),
}

#[derive(Clone)]
pub struct Function(pub Rc<FunctionBody>);

/// Takes the function itself, for recursion, and the arguments.
type FunctionBody = dyn Fn(&Function, Vec<Value>) -> Outcome;

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Value {
    pub fn as_integer(&self) -> i128 {
        let Self::Integer(value) = self else { unreachable!("{self} is not an integer") };
        *value
    }

    pub fn as_str(&self) -> &str {
        let Self::Str(text) = self else { unreachable!("{self} is not a string") };
        text
    }

    pub fn is_true(&self) -> bool {
        *self == Self::Bool(true)
    }

    /// The items, fields or payload.
    pub fn get_children(&self) -> &[Self] {
        match self {
            Self::List(children) | Self::Tuple(children) | Self::Record(children) | Self::Tag(_, children) => children,
            _ => &[],
        }
    }

    /// The payload of an `Ok`.
    pub fn get_ok(&self) -> Option<Self> {
        if let Self::Tag("Ok", payload) = self { Some(payload[0].clone()) } else { None }
    }

    pub fn call(&self, arguments: Vec<Self>) -> Outcome {
        let Self::Function(function) = self else { unreachable!("{self} is not a function") };
        function.0(function, arguments)
    }

    fn get_size(&self) -> usize {
        match self {
            Self::Str(text) => 1 + text.len() / 2,
            _ => 1 + self.get_children().iter().map(Self::get_size).sum::<usize>(),
        }
    }
}

/// As `Str.inspect`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let children: Vec<_> = self.get_children().iter().map(Self::to_string).collect();
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Self::Str(text) => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
            Self::List(_) => write!(f, "[{}]", children.join(", ")),
            Self::Record(_) => write!(f, "{{ first: {}, second: {} }}", children[0], children[1]),
            Self::Tag(name, _) if children.is_empty() => f.write_str(name),
            Self::Tag(name, _) => write!(f, "{name}({})", children.join(", ")),
            Self::Tuple(_) => write!(f, "({})", children.join(", ")),
            Self::Function(_) => f.write_str("<function>"),
        }
    }
}

macro_rules! impl_from {
    ($($value:ident: $source:ty => $result:expr;)*) => {
        $(impl From<$source> for Value {
            fn from($value: $source) -> Self {
                $result
            }
        })*
    };
}

impl_from! {
    value: i128 => Self::Integer(value);
    value: usize => Self::Integer(value as i128);
    value: bool => Self::Bool(value);
    text: &str => Self::Str(text.into());
    text: String => Self::Str(text.into());
    pair: (Value, Value) => Self::Tuple([pair.0, pair.1].into());
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(T::into).collect())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(option: Option<T>) -> Self {
        match option {
            Some(value) => Self::Tag("Ok", [value.into()].into()),
            None => Self::Tag("Err", [Self::Tag("Failed", [].into())].into()),
        }
    }
}

/// The variables in scope, by slot. A closure holds a clone, which shares the output and the fuel.
#[derive(Clone, Default)]
pub struct Frame {
    slots: Vec<Value>,
    fuel_used: Rc<Cell<usize>>,
    pub output: Rc<RefCell<String>>,
}

impl Frame {
    pub fn get(&self, slot: usize) -> Value {
        self.slots[slot].clone()
    }

    pub fn set(&mut self, slot: usize, value: Value) {
        self.slots.resize(self.slots.len().max(slot + 1), Value::Bool(false));
        self.slots[slot] = value;
    }

    /// Uses fuel for having computed `value`, and enforces the limits.
    pub fn charge(&self, value: Value) -> Outcome {
        let size = value.get_size();
        self.fuel_used.update(|used| used + size);
        if size > MAX_VALUE_SIZE || self.fuel_used.get() > FUEL_LIMIT { Err(Exit::Unspecified) } else { Ok(value) }
    }
}

/// Roc source text, with the Rust closure that does the same.
#[derive(Clone)]
pub struct Code<T = Value> {
    pub text: String,
    pub run: Rc<Evaluator<T>>,
}

type Evaluator<T> = dyn Fn(&mut Frame) -> Outcome<T>;

impl<T> Code<T> {
    pub fn new(text: String, run: impl Fn(&mut Frame) -> Outcome<T> + 'static) -> Self {
        Self { text, run: Rc::new(run) }
    }
}

impl<T> fmt::Display for Code<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn evaluate_all<T>(codes: &[Code<T>], frame: &mut Frame) -> Outcome<Vec<T>> {
    codes.iter().map(|code| (code.run)(frame)).collect()
}

pub fn join_texts<T>(codes: &[Code<T>], separator: &str) -> String {
    codes.iter().map(|code| &code.text[..]).collect::<Vec<_>>().join(separator)
}
