//! Random well-typed programs, for comparing lowerings with the interpreter.
//!
//! An `hl` program is of one kind: functions that build, share, destructure and rebuild values of a few recursive types;
//! `arrays`; `loops`; or `recursion`. It prints digests of what it computes. It uses no op outside its defined
//! range, though it may crash. Most programs end soon; the caller discards the others. `roc` generates Roc.

mod arrays;
mod builders;
mod control;
mod coverage;
mod digest;
mod fingerprint;
mod fuzzer;
mod globals;
mod loops;
mod native;
mod optimization_targets;
mod patterns;
mod rare_shapes;
mod recursion;
mod roc;
mod test_case;
mod types;
mod updates;
mod values;

pub use coverage::Coverage;
pub use fuzzer::{FuzzStatistics, Fuzzer, Mismatch};

use fastrand::Rng;
use indexmap::IndexMap;
use std::ops::Range;
use terrace_dialects::ops::{arith, hl};
use terrace_dialects::{Attr, Block, Builder, Func, Label, Loc, Locals, Module, Op, Symbol, Type, Value};

/// The programs of these seeds are all loops over lists of numbers.
pub const ARRAY_SEEDS: Range<u64> = 1_000_000_000..2_000_000_000;
/// The programs of these seeds are all Roc.
pub const ROC_SEEDS: Range<u64> = 2_000_000_000..3_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Hl,
    Roc,
}

impl Language {
    /// Outside the ranges of one kind, the last ten of every hundred seeds are Roc, so that they can share a module.
    pub fn from_seed(seed: u64) -> Self {
        let is_roc = ROC_SEEDS.contains(&seed) || (!ARRAY_SEEDS.contains(&seed) && seed % 100 >= 90);
        if is_roc { Self::Roc } else { Self::Hl }
    }

    pub fn get_extension(self) -> &'static str {
        if self == Self::Roc { "roc" } else { "mlir" }
    }
}

/// The text of a program that runs the program of each seed in turn, in the language of the first seed.
pub fn generate_source(seeds: &[u64]) -> String {
    match Language::from_seed(seeds[0]) {
        Language::Hl => generate(seeds).to_string(),
        Language::Roc => roc::generate(seeds),
    }
}

/// A module whose `@main` runs the `hl` program of each seed in turn. The programs share no function or named type.
pub fn generate(seeds: &[u64]) -> Module {
    let mut module = Module::default();
    let entries: Vec<_> = seeds.iter().map(|&seed| Generator::new(&mut module, seed).define_program()).collect();
    let mut b = Builder::new(Locals::default(), Loc::UNKNOWN);
    let arguments = b.locals.value(Type::list(Type::STR));
    let body = b.block([arguments], |b| {
        // The optimiser cannot know that there are no arguments, so it cannot run the programs itself.
        let zero = b.infer(Op::new(&terrace_dialects::ops::list::LEN, [arguments]));
        for entry in entries {
            b.value(Op::new(&hl::CALL, [zero]).with(Attr::Symbol(entry)), Type::UNIT);
        }
        let status = b.constant(0, Type::I32);
        b.push(Op::new(&hl::RETURN, [status]));
    });
    module.add(Func::new(Module::ENTRY.into(), Type::I32, body, b.locals, Loc::UNKNOWN));
    module
}

/// A function whose first parameter, not listed here, bounds the depth of the calls that it makes.
#[derive(Clone)]
struct Signature {
    name: Symbol,
    params: Vec<Type>,
    result: Type,
}

/// A variant that a pattern has matched, and the fields that the pattern bound.
#[derive(Clone)]
struct Destructured {
    ty: Type,
    variant: u32,
    fields: Vec<Option<Value>>,
}

#[derive(Clone)]
enum Exit {
    Break(Label, Vec<Type>),
    /// The loop's next counter, and the types of its other carried values.
    Continue(Label, Value, Vec<Type>),
    Return(Type),
}

/// What the code being generated can refer to.
#[derive(Clone, Default)]
struct Scope {
    values: Vec<Value>,
    destructured: Vec<Destructured>,
    exits: Vec<Exit>,
    /// What calls pass as their bound. Without one there are no calls.
    bound: Option<Value>,
    depth: usize,
}

struct Generator<'m> {
    module: &'m mut Module,
    rng: Rng,
    seed: u64,
    /// The types that the program computes with.
    types: Vec<Type>,
    signatures: Vec<Signature>,
    /// Whether the functions have one result type, and mostly end by calling each other.
    is_mutually_recursive: bool,
    globals: Vec<(Symbol, Type)>,
    digests: IndexMap<Type, Symbol>,
    b: Builder,
    scope: Scope,
    /// How many more choices of a compound expression the current function may make.
    budget: usize,
    name_count: usize,
}

impl<'m> Generator<'m> {
    fn new(module: &'m mut Module, seed: u64) -> Self {
        let (types, signatures, is_mutually_recursive, globals, digests, scope) = Default::default();
        let b = Builder::new(Locals::default(), Loc::UNKNOWN);
        Self {
            module,
            rng: Rng::with_seed(seed),
            seed,
            types,
            signatures,
            is_mutually_recursive,
            globals,
            digests,
            b,
            scope,
            budget: 0,
            name_count: 0,
        }
    }

    /// Adds the program to the module, and returns the function that runs it.
    fn define_program(mut self) -> Symbol {
        let emit_body: fn(&mut Self, Value) = match self.rng.u8(..21) {
            _ if ARRAY_SEEDS.contains(&self.seed) => Self::emit_array_program,
            // These two take long to compile, so they are rare, and have fixed seeds so that a short run has them.
            _ if self.seed % 2000 == 61 => Self::emit_exponential_specialization,
            _ if self.seed % 2000 == 71 => Self::emit_many_large_loops,
            0..2 => Self::emit_array_program,
            2..9 => Self::emit_loop_program,
            9 | 10 => Self::emit_recursion_program,
            11 => Self::emit_rare_shape,
            _ => {
                self.define_tree_functions();
                Self::emit_tree_program
            }
        };
        let entry = self.qualify_name("run");
        self.define_function(entry, &[Type::I64], Type::UNIT, |g, params| {
            g.scope.exits.clear();
            g.write_text(&format!("\n{}:", g.seed));
            emit_body(g, params[0]);
            g.b.value(Op::new(&hl::RECORD, []), Type::UNIT)
        });
        entry
    }

    /// Defines the types, globals and functions of a program on recursive data.
    fn define_tree_functions(&mut self) {
        self.choose_types();
        if self.chance(25) {
            self.define_globals();
        }
        self.is_mutually_recursive = self.chance(15);
        for index in 0..self.rng.usize(1..=3).max(2 * usize::from(self.is_mutually_recursive)) {
            let structured: Vec<_> = self.types.iter().copied().filter(|ty| ty.bit_width().is_none()).collect();
            let mut params = [vec![self.pick(&structured)], self.choose_type_list(0..=2)].concat();
            if self.chance(5) {
                params.extend(self.choose_type_list(4..=7));
            }
            let earlier = self.signatures.last().map(|signature| signature.result);
            let result = match self.rng.u8(..10) {
                _ if let (true, Some(earlier)) = (self.is_mutually_recursive, earlier) => earlier,
                0..5 => params[0],
                5..8 if let Some(earlier) = earlier => earlier,
                _ => self.choose_type(),
            };
            self.signatures.push(Signature { name: self.qualify_name(&format!("f{index}")), params, result });
        }
        for signature in self.signatures.clone() {
            let params = [&[Type::I64], &signature.params[..]].concat();
            self.define_function(signature.name, &params, signature.result, |g, params| {
                g.emit_function_body(&signature, params)
            });
        }
    }

    fn qualify_name(&self, stem: &str) -> Symbol {
        format!("p{}_{stem}", self.seed).into()
    }

    fn define_function(
        &mut self,
        name: Symbol,
        params: &[Type],
        result: Type,
        body: impl FnOnce(&mut Self, &[Value]) -> Value,
    ) -> &mut Func {
        let budget = self.rng.usize(4..14);
        let outer_builder = std::mem::replace(&mut self.b, Builder::new(Locals::default(), Loc::UNKNOWN));
        let outer = (std::mem::take(&mut self.scope), std::mem::replace(&mut self.budget, budget));
        let body = self.build_function_body(params, result, body);
        let locals = std::mem::replace(&mut self.b, outer_builder).locals;
        (self.scope, self.budget) = outer;
        self.module.add(Func::new(name, result, body, locals, Loc::UNKNOWN));
        &mut self.module.funcs[&name]
    }

    /// The body of a function or lambda.
    fn build_function_body(
        &mut self,
        params: &[Type],
        result: Type,
        body: impl FnOnce(&mut Self, &[Value]) -> Value,
    ) -> Block {
        self.build_region(params, |g, params| {
            g.scope.exits = vec![Exit::Return(result)];
            let value = body(g, params);
            g.b.push(Op::new(&hl::RETURN, [value]));
        })
    }

    fn emit_function_body(&mut self, signature: &Signature, params: &[Value]) -> Value {
        let zero = self.b.constant(0, Type::I64);
        let is_base_case = self.b.compare("eq", params[0], zero);
        self.emit_if(is_base_case, |g| {
            let value = g.reuse_or_construct(signature.result);
            g.b.push(Op::new(&hl::RETURN, [value]));
        });
        let one = self.b.constant(1, Type::I64);
        self.scope.bound = Some(self.b.infer(Op::new(&arith::SUBI, [params[0], one])));
        self.emit_statements(0..=2);
        for next in if self.is_mutually_recursive { self.signatures.clone() } else { Vec::new() } {
            let condition = self.emit_condition();
            self.emit_if(condition, |g| {
                let result = g.emit_bounded_call(&next);
                g.b.push(Op::new(&hl::RETURN, [result]));
            });
        }
        if self.chance(if self.module.variants(signature.params[0]).is_some() { 85 } else { 40 }) {
            return self.emit_match(params[1], &[signature.result])[0];
        }
        self.emit_computed_value(signature.result)
    }

    fn emit_tree_program(&mut self, zero: Value) {
        let bound = self.b.constant(self.rng.u128(2..6), Type::I64);
        let bound = self.b.infer(Op::new(&arith::ADDI, [bound, zero]));
        self.scope.bound = Some(bound);
        match self.rng.u8(..10) {
            0 => self.emit_read_only_tree(bound),
            1 | 2 => self.emit_array_loops(bound),
            3 => self.emit_table_updates(bound),
            _ => {}
        }
        for signature in self.signatures.clone() {
            self.budget = self.rng.usize(4..10);
            for &ty in &signature.params {
                let argument = self.construct_value(ty);
                self.scope.values.push(argument);
            }
            let result = self.emit_bounded_call(&signature);
            self.print_digest(result);
            self.scope.values.push(result);
            self.emit_statements(0..=1);
        }
        for _ in 0..2 {
            if let Some(kept) = self.find_value(|ty| ty.bit_width().is_none()) {
                self.print_digest(kept);
            }
        }
    }

    /// A block with new parameters of these types.
    fn build_region(&mut self, params: &[Type], fill: impl FnOnce(&mut Self, &[Value])) -> Block {
        let params: Vec<_> = params.iter().map(|&ty| self.b.locals.value(ty)).collect();
        self.build_region_with_params(params, fill)
    }

    fn build_region_with_params(&mut self, params: Vec<Value>, fill: impl FnOnce(&mut Self, &[Value])) -> Block {
        let outer = self.scope.clone();
        self.scope.values.extend(&params);
        self.scope.depth += 1;
        self.b.begin();
        fill(self, &params);
        self.scope = outer;
        self.b.end(params)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// Whether the budget and the nesting depth allow a compound expression.
    fn consume_budget(&mut self) -> bool {
        let affordable = self.budget > 0 && self.scope.depth < 6;
        self.budget -= usize::from(affordable);
        affordable
    }

    /// A value in scope, more likely a recent one. It is often not offered again, so that unique values are common.
    fn find_value(&mut self, is_suitable: impl Fn(Type) -> bool) -> Option<Value> {
        let indices = 0..self.scope.values.len();
        let indices: Vec<_> = indices.filter(|&index| is_suitable(self.b.ty(self.scope.values[index]))).collect();
        let last = indices.len().checked_sub(1)?;
        let index = indices[self.rng.usize(..=last).max(self.rng.usize(..=last))];
        let is_consumed = self.b.ty(self.scope.values[index]).bit_width().is_none() && self.chance(50);
        Some(if is_consumed { self.scope.values.remove(index) } else { self.scope.values[index] })
    }
}
