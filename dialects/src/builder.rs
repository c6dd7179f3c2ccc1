//! Builds the body of a function, one op after another.

use crate::ops::{arith, flow, vector};
use crate::{Attr, Block, Loc, Locals, Op, OpDef, Type, Value, Values};

/// Appends ops to the innermost of a stack of open blocks.
///
/// ```
/// use terrace_dialects::{Builder, Func, Loc, Locals, Module, Op, Type, ops::{arith, hl}, verify};
///
/// let mut b = Builder::new(Locals::default(), Loc::UNKNOWN);
/// let x = b.locals.value(Type::I64);
/// b.begin();
/// let one = b.constant(1, Type::I64);
/// let sum = b.infer(Op::new(&arith::ADDI, [x, one]));
/// b.push(Op::new(&hl::RETURN, [sum]));
/// let body = b.end([x]);
///
/// let mut module = Module::default();
/// module.add(Func::new("successor".into(), Type::I64, body, b.locals, Loc::UNKNOWN));
/// assert_eq!(verify(&module), Ok(()));
/// ```
pub struct Builder {
    pub locals: Locals,
    /// Given to each op that has no location of its own.
    pub loc: Loc,
    open: Vec<Vec<Op>>,
    /// Empty buffers for open blocks. A closed block has its ops in an allocation of their exact size.
    spare: Vec<Vec<Op>>,
}

impl Builder {
    pub fn new(locals: Locals, loc: Loc) -> Self {
        Self { locals, loc, open: Vec::new(), spare: Vec::new() }
    }

    pub fn ty(&self, value: Value) -> Type {
        self.locals.ty(value)
    }

    /// Opens a block.
    pub fn begin(&mut self) {
        self.open.push(self.spare.pop().unwrap_or_default());
    }

    /// Closes the innermost open block.
    pub fn end(&mut self, params: impl IntoIterator<Item = Value>) -> Block {
        let mut block = Block { params: params.into_iter().collect(), ops: Vec::new() };
        self.end_into(&mut block.ops);
        block
    }

    fn end_into(&mut self, ops: &mut Vec<Op>) {
        let mut buffer = self.open.pop().expect("a block is open");
        ops.reserve_exact(buffer.len());
        ops.append(&mut buffer);
        self.spare.push(buffer);
    }

    /// A block of the ops that `fill` adds.
    pub fn block(&mut self, params: impl IntoIterator<Item = Value>, fill: impl FnOnce(&mut Self)) -> Block {
        self.begin();
        fill(self);
        self.end(params)
    }

    /// The ops of the innermost open block.
    pub fn ops(&mut self) -> &mut Vec<Op> {
        self.open.last_mut().expect("a block is open")
    }

    /// Whether the innermost open block has its terminator.
    pub fn is_terminated(&self) -> bool {
        self.open.last().and_then(|ops| ops.last()).is_some_and(|op| op.def.control.is_terminator())
    }

    /// Adds an op with the results that it already has.
    pub fn push(&mut self, mut op: Op) {
        if op.loc == Loc::UNKNOWN {
            op.loc = self.loc;
        }
        self.ops().push(op);
    }

    /// Adds an op with new results of these types.
    pub fn values(&mut self, op: Op, types: impl IntoIterator<Item = Type>) -> Values {
        let results: Values = types.into_iter().map(|ty| self.locals.value(ty)).collect();
        self.push(op.with_results(results.clone()));
        results
    }

    /// Adds an op with one new result.
    pub fn value(&mut self, op: Op, ty: Type) -> Value {
        self.values(op, [ty])[0]
    }

    /// Adds an op with one result, whose type follows from its declaration and its operands.
    #[track_caller]
    pub fn infer(&mut self, op: Op) -> Value {
        let types = op.def.infer(&self.locals.types(&op.operands)).expect("the operands fix the result's type");
        self.values(op, types)[0]
    }

    /// An integer, or the bits of a float.
    pub fn constant(&mut self, bits: u128, ty: Type) -> Value {
        self.value(Op::new(&arith::CONSTANT, []).with(Attr::Number(ty.truncate(bits))), ty)
    }

    /// Compares two integers or two floats.
    pub fn compare(&mut self, predicate: &'static str, left: Value, right: Value) -> Value {
        let def: &OpDef = if self.ty(left).lane_type().is_float() { &arith::CMPF } else { &arith::CMPI };
        self.infer(Op::new(def, [left, right]).with(Attr::Keyword(predicate)))
    }

    /// [`compare`](Self::compare), with a constant on the right.
    pub fn compare_with(&mut self, predicate: &'static str, left: Value, right: u128) -> Value {
        let right = self.splat(right, self.ty(left));
        self.compare(predicate, left, right)
    }

    /// A constant number or, for a vector type, one in every lane.
    pub fn splat(&mut self, bits: u128, ty: Type) -> Value {
        let number = self.constant(bits, ty.lane_type());
        if ty.lanes().is_some() { self.value(Op::new(&vector::BROADCAST, [number]), ty) } else { number }
    }

    pub fn binary(&mut self, def: &'static OpDef, left: Value, right: Value) -> Value {
        self.infer(Op::new(def, [left, right]))
    }

    /// [`binary`](Self::binary), with a constant on the right.
    pub fn binary_with(&mut self, def: &'static OpDef, left: Value, right: u128) -> Value {
        let right = self.splat(right, self.ty(left));
        self.binary(def, left, right)
    }

    pub fn select(&mut self, condition: Value, first: Value, second: Value) -> Value {
        self.infer(Op::new(&arith::SELECT, [condition, first, second]))
    }

    /// An `if` whose sides yield what `then` and `otherwise` return.
    pub fn if_else(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Vec<Value>,
        otherwise: impl FnOnce(&mut Self) -> Vec<Value>,
    ) -> Values {
        let regions = [self.yielding_block(then), self.yielding_block(otherwise)];
        let types = self.locals.types(&regions[0].terminator().operands);
        self.values(Op::new(&flow::IF, [condition]).with_regions(regions), types)
    }

    /// A block of the ops that `fill` adds, which yields what it returns.
    pub fn yielding_block(&mut self, fill: impl FnOnce(&mut Self) -> Vec<Value>) -> Block {
        self.block([], |b| {
            let values = fill(b);
            b.push(Op::new(&flow::YIELD, values));
        })
    }

    /// Replaces every op of `block`, innermost first, with whatever `rewrite` adds for it.
    pub fn rewrite(&mut self, block: &mut Block, rewrite: &mut impl FnMut(&mut Self, Op)) {
        self.begin();
        for mut op in block.ops.drain(..) {
            op.regions.iter_mut().for_each(|region| self.rewrite(region, rewrite));
            self.loc = op.loc;
            rewrite(self, op);
        }
        self.end_into(&mut block.ops);
    }

    /// Runs the ops that `fill` adds only if `condition` is `expected`.
    pub fn when(&mut self, condition: Value, expected: bool, fill: impl FnOnce(&mut Self)) {
        let finish = |b: &mut Self| {
            if !b.is_terminated() {
                b.push(Op::new(&flow::YIELD, []));
            }
        };
        let taken = self.block([], |b| {
            fill(b);
            finish(b);
        });
        let skipped = self.block([], finish);
        let regions = if expected { [taken, skipped] } else { [skipped, taken] };
        self.push(Op::new(&flow::IF, [condition]).with_regions(regions));
    }
}
