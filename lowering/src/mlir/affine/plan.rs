//! Finds the loop nests that `arrays=affine` can write in `affine` over `memref`, and the subscripts of their accesses.
//!
//! A nest is a `flow.for` over 64-bit indices with invariant bounds, whose ops are pure ones on numbers, unchecked reads,
//! and unconditional writes to lists of numbers. MLIR assumes that different subscripts, and different memrefs, never
//! alias. So a list that is written has one view, which is injective, and every access to it is affine.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, flow, proved, rc};
use terrace_dialects::{Arithmetic, Block, Func, Op, OpId, Traits, Type, Value};

/// The most ops that one subscript may be computed from.
const MAX_SUBSCRIPT_OPS: usize = 32;

/// A memref over the buffer of a list that is defined outside the nest.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum View {
    /// The items, with one outer dimension for each of these strides, and a last one of stride 1.
    Strided { list: Value, strides: Vec<Value> },
    /// The items that the nest pushes, with one dimension for each of these [loops](Nest::loops).
    Appended { list: Value, loops: Vec<usize> },
}

impl View {
    pub fn get_list(&self) -> Value {
        let (Self::Strided { list, .. } | Self::Appended { list, .. }) = *self;
        list
    }
}

pub struct Access {
    pub view: usize,
    /// Affine expressions, in which `dN` counts the iterations of the loop at depth N, and `sN` is a [symbol](Nest::symbols).
    /// A read whose index is not affine has none.
    pub subscripts: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Nest {
    /// The numbers that the nest uses, with the bits of those that are constants.
    pub free_numbers: Vec<(Value, Option<u128>)>,
    pub symbols: IndexSet<Value, FxBuildHasher>,
    /// Each loop, with whether it is signed, and its start and limit.
    pub loops: indexmap::IndexMap<OpId, (bool, [Value; 2]), FxBuildHasher>,
    pub views: IndexSet<View, FxBuildHasher>,
    pub accesses: FxHashMap<OpId, Access>,
    /// For each list value, the one outside the nest that it is a version of.
    pub roots: FxHashMap<Value, Value>,
}

/// The outermost nests of `func`, by their loop.
pub fn plan_nests(func: &Func) -> FxHashMap<OpId, Nest> {
    fn visit(func: &Func, defs: &DefUse, block: &Block, nests: &mut FxHashMap<OpId, Nest>) {
        for op in &block.ops {
            match Some(op)
                .filter(|op| op.is(&flow::FOR) && crate::edit::is_small(op))
                .and_then(|op| plan_nest(func, defs, op))
            {
                Some(nest) => _ = nests.insert(op.id(), nest),
                None => op.regions.iter().for_each(|region| visit(func, defs, region, nests)),
            }
        }
    }
    let mut nests = FxHashMap::default();
    visit(func, &DefUse::new(&func.body), &func.body, &mut nests);
    nests
}

fn plan_nest(func: &Func, defs: &DefUse, root: &Op) -> Option<Nest> {
    let free_values = root.collect_used_values().into_iter().collect();
    let mut planner =
        Planner { func, defs, free_values, enclosing: Vec::new(), written: Vec::new(), nest: Nest::default() };
    for &value in &planner.free_values {
        match func.ty(value).item() {
            Some(item) if is_memref_element(item) => _ = planner.nest.roots.insert(value, value),
            _ => planner
                .nest
                .free_numbers
                .push((value, func.ty(value).bit_width().map(|_| planner.find_constant(value))?)),
        }
    }
    planner.visit_op(root, false)?;
    let Planner { nest, written, .. } = planner;
    let is_exact = |access: &Access| match &nest.views[access.view] {
        view if !written.contains(&view.get_list()) => true,
        View::Strided { strides, .. } => strides.is_empty() && access.subscripts.is_some(),
        View::Appended { list, .. } => {
            nest.accesses.values().filter(|it| nest.views[it.view].get_list() == *list).count() == 1
        }
    };
    (!nest.accesses.is_empty() && nest.accesses.values().all(is_exact)).then_some(nest)
}

fn is_memref_element(ty: Type) -> bool {
    matches!(ty.bit_width(), Some(8..=64)) && ty.half().is_none()
}

struct Planner<'a> {
    func: &'a Func,
    defs: &'a DefUse,
    free_values: IndexSet<Value, FxBuildHasher>,
    /// The loops around the op being visited, outermost first.
    enclosing: Vec<&'a Op>,
    written: Vec<Value>,
    nest: Nest,
}

impl<'a> Planner<'a> {
    fn find_constant(&self, value: Value) -> Option<u128> {
        self.defs.get(value).filter(|op| op.is(&arith::CONSTANT)).map(Op::number)
    }

    fn are_numbers(&self, values: &[Value]) -> bool {
        values.iter().all(|&value| self.func.ty(value).bit_width().is_some())
    }

    /// Returns the operands of the block's `yield`.
    fn visit_block(&mut self, block: &'a Block, is_conditional: bool) -> Option<&'a [Value]> {
        block.ops[..block.ops.len() - 1].iter().try_for_each(|op| self.visit_op(op, is_conditional))?;
        block.yielded()
    }

    fn visit_op(&mut self, op: &'a Op, is_conditional: bool) -> Option<()> {
        if op.is(&flow::FOR) {
            return self.visit_loop(op, is_conditional);
        }
        if op.is(&flow::IF) && self.are_numbers(&op.results) {
            return op.regions.iter().try_for_each(|region| self.visit_block(region, true).map(drop));
        }
        let is_write = (op.is(&proved::STORE) || op.is(&rc::PUSH)) && !is_conditional;
        if !is_write && !op.is(&proved::GET) {
            let is_pure = op.def.effects.is_pure()
                && op.regions.is_empty()
                && op.callee().is_none()
                && !op.has(Traits::RUNTIME_CALL);
            return (is_pure && self.are_numbers(&op.operands) && self.are_numbers(&op.results)).then_some(());
        }
        let list = *self.nest.roots.get(&op.operands[0])?;
        if is_write {
            self.written.push(list);
            self.nest.roots.insert(op.result(), list);
        }
        let (view, subscripts) = if op.is(&rc::PUSH) {
            let loops = self.enclosing.iter().filter_map(|it| self.nest.loops.get_index_of(&it.id())).collect();
            (View::Appended { list, loops }, Some((0..self.enclosing.len()).map(|depth| format!("d{depth}")).collect()))
        } else {
            let (strides, subscripts) = self.split_index(op.operands[1]).unzip();
            (View::Strided { list, strides: strides.unwrap_or_default() }, subscripts)
        };
        self.nest.accesses.insert(op.id(), Access { view: self.nest.views.insert_full(view).0, subscripts });
        Some(())
    }

    fn visit_loop(&mut self, op: &'a Op, is_conditional: bool) -> Option<()> {
        let (body, bounds) = (&op.regions[0], [op.operands[1], op.operands[0]]);
        if self.func.ty(bounds[0]) != Type::I64 || !bounds.iter().all(|bound| self.free_values.contains(bound)) {
            return None;
        }
        self.nest.loops.insert(op.id(), (op.is_signed(), bounds));
        for ((initial, &param), &result) in op.operands[2..].iter().zip(&body.params[1..]).zip(&op.results) {
            if let Some(&root) = self.nest.roots.get(initial) {
                self.nest.roots.extend([(param, root), (result, root)]);
            }
        }
        self.enclosing.push(op);
        let yielded = self.visit_block(body, is_conditional)?;
        self.enclosing.pop();
        let roots = &self.nest.roots;
        yielded.iter().zip(&op.results).all(|(next, result)| roots.get(next) == roots.get(result)).then_some(())
    }

    /// Reads `index` as `A * stride + ... + B`, with affine `A` and `B`, and returns the strides and `[A, ..., B]`.
    /// The sum and the products must be unsigned and unable to wrap, since MLIR assumes that of an address.
    fn split_index(&mut self, index: Value) -> Option<(Vec<Value>, Vec<String>)> {
        let (mut strides, mut subscripts, mut offsets) = (Vec::new(), Vec::new(), Vec::new());
        let (mut terms, mut budget) = (vec![index], MAX_SUBSCRIPT_OPS);
        while let Some(term) = terms.pop() {
            budget = budget.checked_sub(1)?;
            if let Some(offset) = self.format_affine(term, &mut { MAX_SUBSCRIPT_OPS }) {
                offsets.push(offset);
                continue;
            }
            let op =
                self.defs.get(term).filter(|op| (op.is(&proved::ADD) || op.is(&proved::MUL)) && !op.is_signed())?;
            if op.is(&proved::ADD) {
                terms.extend(op.operands.iter().rev());
                continue;
            }
            let stride_index = op.operands.iter().position(|factor| self.free_values.contains(factor))?;
            subscripts.push(self.format_affine(op.operands[1 - stride_index], &mut { MAX_SUBSCRIPT_OPS })?);
            strides.push(op.operands[stride_index]);
        }
        subscripts.push(if offsets.is_empty() { "0".into() } else { offsets.join(" + ") });
        Some((strides, subscripts))
    }

    fn find_coefficient(&self, value: Value) -> Option<i32> {
        Type::I64.signed(self.find_constant(value)?).try_into().ok()
    }

    fn format_affine(&mut self, value: Value, budget: &mut usize) -> Option<String> {
        *budget = budget.checked_sub(1)?;
        if let Some(constant) = self.find_coefficient(value) {
            return Some(constant.to_string());
        }
        if self.free_values.contains(&value) {
            return Some(format!("s{}", self.nest.symbols.insert_full(value).0));
        }
        if let Some(depth) = self.enclosing.iter().position(|it| it.regions[0].params[0] == value) {
            return Some(format!("(d{depth} + {})", self.format_affine(self.enclosing[depth].operands[1], budget)?));
        }
        let op = self.defs.get(value)?;
        let has_constant_factor = op.operands.iter().any(|&factor| self.find_coefficient(factor).is_some());
        let operator = match op.def.arithmetic? {
            Arithmetic::Add => '+',
            Arithmetic::Sub => '-',
            // MLIR assumes that an affine product does not wrap.
            Arithmetic::Mul if has_constant_factor && op.is(&proved::MUL) => '*',
            _ => return None,
        };
        let (left, right) = (self.format_affine(op.operands[0], budget)?, self.format_affine(op.operands[1], budget)?);
        Some(format!("({left} {operator} {right})"))
    }
}
