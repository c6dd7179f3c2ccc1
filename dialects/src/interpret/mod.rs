//! The interpreter of `hl`, `flow` and `rc`. It assumes a verified module.
//!
//! What an op computes is its [`Semantics`], which is part of its declaration. Above `rc`, a value is
//! released at its last use, so a list is updated in place whenever nothing else refers to it. In
//! `rc` only the program's ops change reference counts, and the [`Heap`] reports every misuse of memory.
//!
//! ```
//! use terrace_dialects::interpret::{RuntimeValue, Interpreter};
//! use terrace_dialects::{Builder, Func, Loc, Locals, Module, Op, Pattern, Type, ops::{arith, hl}};
//!
//! let mut b = Builder::new(Locals::default(), Loc::UNKNOWN);
//! let x = b.locals.value(Type::I64);
//! let body = b.block([x], |b| {
//!     let square = b.infer(Op::new(&arith::MULI, [x, x]));
//!     b.push(Op::new(&hl::RETURN, [square]));
//! });
//! let mut module = Module::default();
//! module.add(Func::new("square".into(), Type::I64, body, b.locals, Loc::UNKNOWN));
//!
//! let mut interpreter = Interpreter::new(&module).with_fuel(1000);
//! let result = interpreter.call("square".into(), vec![RuntimeValue::from(7)]).unwrap();
//! assert_eq!(interpreter.literal(&result, Type::I64, 10), Some(Pattern::Number(49)));
//! ```

mod attribution;
mod buffers;
mod cells;
mod code;
mod context;
mod device;
mod fold;
mod heap;
mod heap_size;
mod in_place;
mod last_use;
mod machine;
mod patterns;
mod value;

pub use attribution::{Attribution, CopyCause, EventRecord};
pub use cells::Destructuring;
pub use context::EvalContext;
pub use device::{DeviceState, Thread};
pub use fold::fold;
pub use heap::{Heap, Site};
pub use heap_size::measure_peak_heap_size;
pub use machine::Interpreter;
pub use value::{RuntimeValue, Storage, View};

use crate::{Diagnostic, Loc};
use terrace_runtime::{CRASH_HEADING, DBG_PREFIX, EXPECT_PREFIX};

/// What an op computes.
#[derive(Clone, Copy)]
pub enum Semantics {
    /// It follows from the op's [`Control`](crate::Control) or [`Role`](crate::Role). If not, running the op is an error.
    Implied,
    /// Reads the operands and [returns](EvalContext::give) each result.
    Compute(fn(&mut EvalContext) -> Outcome),
    /// Like `Compute`, for an op whose one result is always the same static value.
    Constant(fn(&mut EvalContext) -> Outcome),
    /// Picks the region of a branch.
    Choose(fn(&mut EvalContext) -> Outcome<usize>),
    /// Says whether to run this region of a branch, and if so [binds](EvalContext::bind) its parameters. The regions are tried
    /// in order, and the program crashes if none is taken.
    Try(fn(&mut EvalContext, usize) -> Outcome<bool>),
    /// Starts an iteration.
    Iterate(fn(&mut EvalContext) -> Outcome<Iteration>),
    /// Starts an iteration in which function values stand for the region, for an op that has none. To make a call, the
    /// iteration passes a function and this many arguments.
    CallFunctions(usize, fn(&mut EvalContext) -> Outcome<Iteration>),
    /// Calls the first operand with the others.
    Apply,
}

/// Given what the region last yielded, which is nothing at first, replaces it with the region's next arguments and
/// returns true, or with the op's results and returns false.
pub type Iteration = Box<dyn FnMut(&mut Heap, &mut Vec<RuntimeValue>) -> Outcome<bool>>;

pub type Outcome<T = ()> = Result<T, Box<Stop>>;

/// Why a program ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The program crashed, as it would natively.
    Crash {
        message: String,
        loc: Loc,
    },
    /// The program did something that is undefined, such as using freed memory.
    Invalid(Diagnostic),
    /// An op's result is undefined. That stops nothing unless an op with effects, or a branch, needs the result.
    Undefined(Loc),
    OutOfFuel,
    OutOfMemory,
    StackOverflow,
    /// The output could not be written.
    Output(std::io::ErrorKind),
}

impl Stop {
    /// What an executable would write to standard error, if the error is the program's and not the IR's.
    pub fn native_text(&self) -> Option<String> {
        match self {
            Self::Crash { message, .. } => Some(format!("{CRASH_HEADING}{message}\n")),
            _ => None,
        }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let unplaced = |message: &str| Diagnostic::error(Loc::UNKNOWN, message);
        match self {
            Self::Crash { message, loc } => Diagnostic::error(*loc, format!("the program crashed: {message}")),
            Self::Invalid(diagnostic) => diagnostic.clone(),
            Self::Undefined(loc) => Diagnostic::error(*loc, "the program depends on an undefined result"),
            Self::OutOfFuel => unplaced("the program ran for too long"),
            Self::OutOfMemory => unplaced("out of memory"),
            Self::StackOverflow => unplaced("stack overflow"),
            Self::Output(kind) => unplaced(&format!("cannot write the program's output: {kind}")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Output,
    Dbg,
    ExpectFailed,
}

/// Something that the program wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    pub channel: Channel,
    pub text: Vec<u8>,
    pub loc: Loc,
}

impl Written {
    /// The bytes that an executable writes: to standard output for [`Channel::Output`], and otherwise to standard error.
    pub fn native_text(&self) -> Vec<u8> {
        match self.channel {
            Channel::Output => self.text.clone(),
            Channel::Dbg => [DBG_PREFIX.as_bytes(), &self.text, b"\n"].concat(),
            Channel::ExpectFailed => [EXPECT_PREFIX.as_bytes(), &self.text, b"\n"].concat(),
        }
    }
}
