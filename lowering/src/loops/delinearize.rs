//! Delinearization: a loop from 0 that computes `index // width` and `index % width` becomes a nest over rows and columns.
//! The later passes can then bound both, and tile the nest.
//!
//! Sound if `width` is positive and divides the trip count, which a guard tests. The iterations keep their order.

use super::{has_candidates, is_flow_loop, is_vector_or_above, transform_funcs, with_terms};
use crate::edit::{Substitution, break_to, copy_op, is_small};
use crate::{Context, Level, Pass};
use terrace_analysis::{CountedLoop, EffectAnalysis, TermBuilder};
use terrace_dialects::ops::{arith, array, flow, num, proved, rc};
use terrace_dialects::{Arithmetic, Attr, Block, Builder, Diagnostic, Module, Op, Traits, Type, Value};

pub const PASS: Pass =
    Pass::optional("delinearize-loops", Level::Rc, "Turns a loop that divides its index by a width into a nest.", run)
        .deciding(&["arrays"])
        .when(is_vector_or_above);

/// A constant width below this would leave rows too short for a tile.
const MIN_CONSTANT_WIDTH: u128 = 64;

/// Whether a division of a number that is not negative, by a positive one, returns the quotient or the remainder.
pub fn classify_division(op: &Op) -> Option<Arithmetic> {
    match op.def.arithmetic {
        division @ Some(Arithmetic::Div | Arithmetic::Rem) => division,
        _ if op.is(&num::FLOOR_DIV) => Some(Arithmetic::Div),
        _ => op.is(&num::MOD).then_some(Arithmetic::Rem),
    }
}

fn is_candidate(op: &Op) -> bool {
    is_flow_loop(op) && op.operands.len() == 2 && is_small(op) && op.any(|op| classify_division(op).is_some())
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_candidate) {
        return Ok(());
    }
    let has_poison = cx.analyses.get::<EffectAnalysis>(module).has_poison;
    transform_funcs(module, cx, is_candidate, |func, module, defs, cx| {
        with_terms(func, module, defs, has_poison, |terms, body| visit_block(body, terms, cx))
    });
    Ok(())
}

fn visit_block(block: &mut Block, terms: &mut TermBuilder, cx: &mut Context) -> bool {
    let mut is_changed = false;
    for mut op in std::mem::take(&mut block.ops) {
        if let Some(grid) = is_candidate(&op).then(|| Grid::find(&op, terms)).flatten() {
            cx.taken("kernel", terms.func.name, op.loc, "loop delinearized: if its width divides its trip count");
            block.ops.extend(grid.replace_loop(op, terms));
            is_changed = true;
            continue;
        }
        op.regions.iter_mut().for_each(|region| is_changed |= visit_block(region, terms, cx));
        block.ops.push(op);
    }
    is_changed
}

/// A loop that carries its index and one list, and writes the item at that index.
struct Grid {
    counted: CountedLoop,
    /// The position of the list among the loop's parameters.
    list_position: usize,
    width: Value,
}

impl Grid {
    fn find(loop_op: &Op, terms: &TermBuilder) -> Option<Self> {
        let (counted, body) = (CountedLoop::new(loop_op, &terms.defs)?, &loop_op.regions[0]);
        let (index, list_position) = (counted.index, body.params.iter().position(|&it| it != counted.index)?);
        let is_write = |op: &Op| op.is(&rc::PUSH) || (op.has(Traits::STORES_ITEM) && op.operands[1] == index);
        let uses_condition = |op: &Op| op.operands.contains(&body.ops[0].results[0]) && op.id() != body.ops[1].id();
        let is_plain = terms.as_constant(counted.start) == Some(0)
            && terms.ty(index) == Type::I64
            && !counted.includes_limit
            && counted.test_index == 1
            && counted.has_no_early_exit(loop_op)
            && terms.ty(body.params[list_position]).item().is_some_and(|item| terms.module.is_trivial(item))
            && !terms.func.locals.is_borrowed(body.params[list_position])
            && !body.any(&mut { uses_condition });
        (is_plain && loop_op.any(is_write)).then_some(())?;
        let (inner_values, mut divisions) = (loop_op.collect_inner_values(), Vec::new());
        for op in counted.body_ops(loop_op) {
            op.any(|op| {
                divisions
                    .extend(classify_division(op).filter(|_| op.operands[0] == index).zip(op.operands.last().copied()));
                false
            });
        }
        let is_width = |&&(kind, width): &&(Arithmetic, Value)| {
            kind == Arithmetic::Div
                && divisions.contains(&(Arithmetic::Rem, width))
                && !inner_values.contains(&width)
                && terms.as_constant(width).is_none_or(|width| width >= MIN_CONSTANT_WIDTH)
        };
        divisions.iter().find(is_width).map(|&(_, width)| Self { counted, list_position, width })
    }

    fn replace_loop(&self, loop_op: Op, terms: &mut TermBuilder) -> Vec<Op> {
        let (one, width, count) = (terms.constant(1, Type::I64), terms.freeze(self.width), self.counted.limit);
        let divisor = terms.min_max(true, width, one)[1];
        let (rows, remainder) =
            (terms.binary(&arith::DIVUI, count, divisor), terms.binary(&arith::REMUI, count, divisor));
        let conditions = [("sgt", width), ("sge", count), ("eq", remainder)];
        let conditions = conditions.map(|(predicate, value)| terms.compare_with(predicate, value, 0));
        let guard = terms.all(conditions);
        let mut ops = terms.take_ops([guard, rows], loop_op.loc);
        ops.extend(terms.build_ops(loop_op.loc, |b| {
            let (fallback, results) = (copy_op(&loop_op, &mut b.locals), loop_op.results.clone());
            let guard = b.infer(Op::new(&array::LIKELY, [guard]));
            let nest = b.yielding_block(|b| self.build_nest(b, loop_op, rows));
            let fallback = b.yielding_block(|b| {
                let results = fallback.results.to_vec();
                b.push(fallback);
                results
            });
            b.push(Op::new(&flow::IF, [guard]).with_regions([nest, fallback]).with_results(results));
        }));
        ops
    }

    /// Returns the nest's results. The outer loop takes over the label, the parameters and the exit of `loop_op`.
    fn build_nest(&self, b: &mut Builder, mut loop_op: Op, rows: Value) -> Vec<Value> {
        let (Block { params, mut ops }, index) = (loop_op.regions.remove(0), self.counted.index);
        let (list, latch) = (params[self.list_position], ops.pop().expect("the body ends with its latch"));
        let mut body = Block { params: Vec::new(), ops: ops.split_off(2) };
        let mut exit = ops.remove(1).regions.swap_remove(self.counted.exit_region);
        let ([row, column], inner_list) =
            (["row", "column"].map(|name| create_index(b, name)), b.locals.duplicate(list));
        let [mut in_body, mut at_exit] = [(); 2].map(|()| Substitution::default());
        at_exit.insert(index, self.counted.limit);
        at_exit.apply(&mut exit);
        in_body.insert(list, inner_list);
        body.retain_nested(&mut |op| {
            let kind = classify_division(op).filter(|_| op.operands[..] == [index, self.width]);
            kind.inspect(|&kind| in_body.insert(op.result(), if kind == Arithmetic::Div { row } else { column }))
                .is_none()
        });
        in_body.apply(&mut body);

        let (zero, inner_label) = (b.constant(0, Type::I64), b.locals.label());
        let build_latch = |b: &mut Builder, label, counter, list| {
            let next = b.binary_with(&arith::ADDI, counter, 1);
            b.push(Op::new(&flow::CONTINUE, [next, list]).with(Attr::Label(label)));
        };
        let outer_body = b.block([row, list], |b| {
            let is_done = b.compare("uge", row, rows);
            b.when(is_done, true, |b| b.ops().extend(exit.ops));
            let inner_body = b.block([column, inner_list], |b| {
                let is_done = b.compare("uge", column, self.width);
                b.when(is_done, true, |b| b.push(break_to(inner_label, [inner_list])));
                let unchecked = |def, operands: [Value; 2]| Op::new(def, operands).with(Attr::Keyword("unsigned"));
                let row_start = b.infer(unchecked(&proved::MUL, [row, self.width]));
                b.push(unchecked(&proved::ADD, [row_start, column]).with_results([index]));
                b.ops().extend(body.ops);
                build_latch(b, inner_label, column, in_body.get(latch.operands[self.list_position]));
            });
            let inner_loop = Op::new(&flow::LOOP, [zero, list]).with(Attr::Label(inner_label));
            let next_list = b.value(inner_loop.with_regions([inner_body]), b.ty(list));
            build_latch(b, loop_op.label(), row, next_list);
        });
        let outer_loop =
            Op::new(&flow::LOOP, [zero, loop_op.operands[self.list_position]]).with(Attr::Label(loop_op.label()));
        b.values(outer_loop.with_regions([outer_body]), b.locals.types(&loop_op.results)).to_vec()
    }
}

fn create_index(b: &mut Builder, name: &str) -> Value {
    let index = b.locals.value(Type::I64);
    b.locals.set_name(index, name);
    index
}
