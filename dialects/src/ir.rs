//! Functions, blocks, ops and values. The IR is a tree that owns its nodes, so a pass takes
//! it apart and puts it together with ordinary moves.

use crate::{Control, Dictionary, Loc, OpDef, Ownership, Pattern, Role, Symbol, Type};
use smallvec::SmallVec;
use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering};

/// An SSA value: an index into its function's [`Locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);

impl Value {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Values = SmallVec<Value, 4>;

/// Names a block or loop op, for `break` and `continue`. It is unique in its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label(u32);

#[derive(Clone, Copy, Debug)]
struct ValueData {
    ty: Type,
    name: Option<Symbol>,
    borrowed: bool,
}

/// The values and labels of one function.
#[derive(Clone, Debug, Default)]
pub struct Locals {
    values: Vec<ValueData>,
    labels: u32,
}

impl Locals {
    pub fn value(&mut self, ty: Type) -> Value {
        self.values.push(ValueData { ty, name: None, borrowed: false });
        Value(self.values.len() as u32 - 1)
    }

    /// A new value with the type, name and borrowing of one in `other`.
    pub fn value_like(&mut self, other: &Self, original: Value) -> Value {
        self.values.push(other.values[original.index()]);
        Value(self.values.len() as u32 - 1)
    }

    /// A new value with the type, name and borrowing of `original`.
    pub fn duplicate(&mut self, original: Value) -> Value {
        self.values.push(self.values[original.index()]);
        Value(self.values.len() as u32 - 1)
    }

    /// A copy that has the values up to the last of `values`.
    pub fn copy_prefix(&self, values: &[Value]) -> Self {
        let count = values.iter().max().map_or(0, |last| last.index() + 1);
        Self { values: self.values[..count].to_vec(), labels: self.labels }
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    /// One more than the highest [index](Value::index).
    pub fn count(&self) -> usize {
        self.values.len()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value.index()].ty = ty;
    }

    /// Every value ever made, including any that the function has since dropped.
    pub fn all(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.values.len() as u32).map(Value)
    }

    /// The name that the text prefers for `value`.
    pub fn name(&self, value: Value) -> Option<Symbol> {
        self.values[value.index()].name
    }

    pub fn set_name(&mut self, value: Value, name: impl Into<Symbol>) {
        self.values[value.index()].name = Some(name.into());
    }

    /// Whether a parameter of a function or loop is kept alive by the function's caller, and so
    /// arrives without a reference of its own.
    pub fn is_borrowed(&self, param: Value) -> bool {
        self.values[param.index()].borrowed
    }

    pub fn set_borrowed(&mut self, param: Value, borrowed: bool) {
        self.values[param.index()].borrowed = borrowed;
    }
}

/// What an op knows at compile time. The op's syntax lists its attributes, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// A function, global or routine.
    Symbol(Symbol),
    Label(Label),
    /// One of the op's [keywords](OpDef::keywords).
    Keyword(&'static str),
    /// The liberties that LLVM may take with an op on floats, from [`Attr::FAST_MATH`]. Most ops leave it out.
    FastMath(Vec<&'static str>),
    /// The bits of a number, zero-extended.
    Number(u128),
    /// A variant of a union, by index.
    Variant(u32),
    /// A field of a record or payload, by index.
    Field(u32),
    /// Several fields, in rising order.
    Fields(Vec<u32>),
    Literal(std::sync::Arc<Pattern>),
    /// A pattern for each region.
    Patterns(Vec<Pattern>),
    /// For each region, the variants or integers that select it. The last may have none, and takes the rest.
    Cases(Vec<Vec<u128>>),
}

impl Attr {
    /// MLIR's own fast-math flags. `fast` is all the others.
    pub const FAST_MATH: [&str; 8] = ["reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "fast"];
}

/// Identifies an op to analyses. It survives moves; a clone gets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpId(u64);

#[derive(Debug)]
struct Identity(OpId);

impl Identity {
    fn new() -> Self {
        /// Each thread takes this many at once, so that threads do not contend for the counter.
        const BATCH_SIZE: u64 = 1 << 12;
        static NEXT_BATCH: AtomicU64 = AtomicU64::new(0);
        thread_local!(static NEXT: Cell<u64> = const { Cell::new(0) });
        let id = match NEXT.get() {
            id if id.is_multiple_of(BATCH_SIZE) => NEXT_BATCH.fetch_add(BATCH_SIZE, Ordering::Relaxed),
            id => id,
        };
        NEXT.set(id + 1);
        Self(OpId(id))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::new()
    }
}

#[derive(Clone, Debug)]
pub struct Op {
    pub def: &'static OpDef,
    pub operands: Values,
    pub results: Values,
    pub attrs: Vec<Attr>,
    /// The attributes that are not part of its syntax.
    pub dictionary: Dictionary,
    pub regions: Vec<Block>,
    pub loc: Loc,
    identity: Identity,
}

macro_rules! attr_getters {
    ($($name:ident -> $ty:ty { $variant:ident($it:ident) => $read:expr })*) => {$(
        #[doc = concat!("The op's [`Attr::", stringify!($variant), "`]. Panics if its declaration has none.")]
        #[track_caller]
        pub fn $name(&self) -> $ty {
            self.attrs
                .iter()
                .find_map(|attr| if let Attr::$variant($it) = attr { Some($read) } else { None })
                .expect(concat!("the op has no ", stringify!($name)))
        }
    )*};
}

impl Op {
    pub fn new(def: &'static OpDef, operands: impl IntoIterator<Item = Value>) -> Self {
        let (operands, results) = (operands.into_iter().collect(), Values::new());
        let (attrs, dictionary, regions) = Default::default();
        Self { def, operands, results, attrs, dictionary, regions, loc: Loc::UNKNOWN, identity: Identity::new() }
    }

    pub fn with(mut self, attr: Attr) -> Self {
        // Most ops have one attribute, and a vector would otherwise start with room for four.
        self.attrs.reserve_exact(1);
        self.attrs.push(attr);
        self
    }

    pub fn with_regions(mut self, regions: impl IntoIterator<Item = Block>) -> Self {
        let regions = regions.into_iter();
        self.regions.reserve_exact(regions.size_hint().0);
        self.regions.extend(regions);
        self
    }

    pub fn with_results(mut self, results: impl IntoIterator<Item = Value>) -> Self {
        self.results.extend(results);
        self
    }

    pub fn at(mut self, loc: Loc) -> Self {
        self.loc = loc;
        self
    }

    pub fn id(&self) -> OpId {
        self.identity.0
    }

    pub fn is(&self, def: &'static OpDef) -> bool {
        self.def == def
    }

    /// The result of an op that has exactly one.
    #[track_caller]
    pub fn result(&self) -> Value {
        self.results[0]
    }

    attr_getters! {
        symbol -> Symbol { Symbol(it) => *it }
        label -> Label { Label(it) => *it }
        keyword -> &'static str { Keyword(it) => *it }
        number -> u128 { Number(it) => *it }
        field -> u32 { Field(it) => *it }
        fields -> &[u32] { Fields(it) => &it[..] }
        literal -> &Pattern { Literal(it) => &**it }
        patterns -> &[Pattern] { Patterns(it) => &it[..] }
        cases -> &[Vec<u128>] { Cases(it) => &it[..] }
    }

    /// The op's fast-math flags, as MLIR writes them, if it has any.
    pub fn fast_math(&self) -> Option<String> {
        let Some(Attr::FastMath(flags)) = self.attrs.last() else { return None };
        Some(format!("fastmath<{}>", flags.join(",")))
    }

    /// The variant that the op names. An op on a record names none, and means variant 0.
    pub fn variant(&self) -> u32 {
        self.attrs
            .iter()
            .find_map(|attr| if let Attr::Variant(index) = attr { Some(*index) } else { None })
            .unwrap_or(0)
    }

    /// The function or global that the op calls, reads or captures.
    pub fn callee(&self) -> Option<Symbol> {
        matches!(self.def.role, Role::Call | Role::Closure | Role::Global).then(|| self.symbol())
    }

    /// For an op that projects fields out of its operand: each result, with the index of its field.
    pub fn projections(&self) -> impl Iterator<Item = (u32, Value)> {
        let first = self.attrs.iter().find_map(|attr| if let Attr::Field(index) = attr { Some(*index) } else { None });
        let results = if self.def.role == Role::Project { &self.results[..] } else { &[] };
        (first.unwrap_or(0)..).zip(results.iter().copied())
    }

    /// What the op does to the ownership of its operand `index`, as declared. A call, a loop or a
    /// `continue` only reads an operand that it passes to a borrowed parameter.
    pub fn ownership(&self, index: usize) -> Ownership {
        self.def.operand(index).ownership
    }

    /// The label that the op jumps to.
    pub fn target(&self) -> Option<Label> {
        matches!(self.def.control, Control::Break | Control::Continue).then(|| self.label())
    }
}

/// The single block of a region. Its last op, and only that, is a terminator.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<Value>,
    pub ops: Vec<Op>,
}

impl Block {
    #[track_caller]
    pub fn terminator(&self) -> &Op {
        self.ops.last().expect("a block ends with a terminator")
    }

    /// Visits every op, each before those in its regions.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Op)) {
        for op in &self.ops {
            visit(op);
            op.regions.iter().for_each(|region| region.walk(visit));
        }
    }

    /// Visits every op, each before those in its regions.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Op)) {
        for op in &mut self.ops {
            visit(op);
            op.regions.iter_mut().for_each(|region| region.walk_mut(visit));
        }
    }

    /// This block and every block inside it.
    pub fn blocks(&self) -> Vec<&Self> {
        let mut blocks = vec![self];
        self.walk(&mut |op| blocks.extend(&op.regions));
        blocks
    }

    /// Whether `test` holds for any op, at any depth.
    pub fn any(&self, test: &mut impl FnMut(&Op) -> bool) -> bool {
        self.ops.iter().any(|op| test(op) || op.regions.iter().any(|region| region.any(test)))
    }

    /// The number of ops, at any depth.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.walk(&mut |_| size += 1);
        size
    }
}

#[derive(Clone, Debug)]
pub struct Func {
    pub name: Symbol,
    /// A global has no parameters. Its body runs once, at start-up, after those of the globals that it needs.
    pub is_global: bool,
    pub result: Type,
    /// Its [annotations](crate::annotations) and user-defined attributes. A copy that a pass specialises keeps them.
    pub dictionary: Dictionary,
    pub body: Block,
    pub locals: Locals,
    pub loc: Loc,
}

impl Func {
    pub fn new(name: Symbol, result: Type, body: Block, locals: Locals, loc: Loc) -> Self {
        Self { name, is_global: false, result, dictionary: Dictionary::default(), body, locals, loc }
    }

    pub fn params(&self) -> &[Value] {
        &self.body.params
    }

    pub fn param_types(&self) -> Vec<Type> {
        self.locals.types(&self.body.params)
    }

    pub fn ty(&self, value: Value) -> Type {
        self.locals.ty(value)
    }

    /// Replaces every op, innermost first, with whatever `rewrite` adds to the builder for it.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&mut crate::Builder, Op)) {
        let mut builder = crate::Builder::new(std::mem::take(&mut self.locals), self.loc);
        builder.rewrite(&mut self.body, &mut rewrite);
        self.locals = builder.locals;
    }
}
