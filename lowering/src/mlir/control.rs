//! Control flow: `scf` for the constructs that no exit crosses, and `cf` for the rest.

use super::builder::{BOOL, BlockRef, mlir_type, scalars, values};
use super::joins::{Join, LoopHead};
use super::lazy_words::LazyWord;
use super::module::context;
use super::{Emitter, Scalar, Word};
use melior::dialect::cf;
use melior::ir::operation::OperationMutLike;
use melior::ir::{Attribute, RegionLike};
use rustc_hash::FxHashSet;
use terrace_dialects::ops::flow;
use terrace_dialects::{Block, Control, Func, Module, Op, OpId, Type, Value};

/// Whether this file writes `op`, which then needs no lowering of its own.
pub(super) fn handles(op: &Op) -> bool {
    let jumps = matches!(op.def.control, Control::Yield | Control::Break | Control::Continue | Control::Return);
    jumps || [&flow::IF, &flow::SWITCH, &flow::BLOCK, &flow::LOOP, &flow::FOR, &flow::UNREACHABLE].contains(&op.def)
}

/// MLIR lowers each `scf` op by splitting its block, in time that grows with the block's length. So no block
/// gets more than this many ops.
const MAX_RUN: usize = 200;

/// The branches whose regions all yield, and the loops with one exit test, in which the same goes for everything.
fn structured_ops(func: &Func, needs_cf: &mut dyn FnMut(&Op) -> bool) -> FxHashSet<OpId> {
    fn visit(needs_cf: &mut dyn FnMut(&Op) -> bool, op: &Op, found: &mut FxHashSet<OpId>) -> usize {
        let size =
            1 + op.regions.iter().flat_map(|region| &region.ops).map(|op| visit(needs_cf, op, found)).sum::<usize>();
        let is_trivial = |ops: &[Op]| ops.iter().all(|op| op.regions.is_empty() || found.contains(&op.id()));
        let is_structured = match op.def.control {
            _ if op.regions.is_empty() || needs_cf(op) => false,
            Control::Branch => {
                op.regions.iter().all(|it| it.terminator().def.control == Control::Yield && is_trivial(&it.ops))
            }
            Control::Iterate if op.is(&flow::FOR) => {
                op.regions[0].yielded().is_some() && is_trivial(&op.regions[0].ops)
            }
            Control::Loop => exit_test(op).is_some_and(|(at, leaves)| {
                let ops = &op.regions[0].ops;
                is_trivial(&ops[..at]) && is_trivial(&ops[at + 1..]) && is_trivial(&ops[at].regions[leaves].ops)
            }),
            _ => false,
        };
        found.extend((is_structured && size <= MAX_RUN).then(|| op.id()));
        size
    }
    let mut found = FxHashSet::default();
    func.body.ops.iter().for_each(|op| _ = visit(needs_cf, op, &mut found));
    found
}

/// `scf.index_switch` is not exact for all 64-bit keys, and a region serves only one of its cases.
fn has_single_keys(ir: &Module, subject: Type, switch: &Op) -> bool {
    !subject.is_int()
        && !ir.small.contains_key(&subject)
        && switch.cases().iter().rev().skip(1).all(|keys| keys.len() == 1)
}

/// In a loop that ends with its own `continue`: the first `if` that only breaks out of it, and its region that does.
fn exit_test(repeat: &Op) -> Option<(usize, usize)> {
    let jumps = |block: &Block, control| {
        block.terminator().def.control == control && block.terminator().label() == repeat.label()
    };
    let only_yields =
        |block: &Block| matches!(&block.ops[..], [end] if end.def.control == Control::Yield && end.operands.is_empty());
    let body = Some(&repeat.regions[0]).filter(|body| jumps(body, Control::Continue))?;
    body.ops.iter().enumerate().filter(|(_, op)| op.is(&flow::IF)).find_map(|(at, op)| {
        (0..2)
            .find(|&leaves| jumps(&op.regions[leaves], Control::Break) && only_yields(&op.regions[1 - leaves]))
            .map(|it| (at, it))
    })
}

impl Emitter<'_> {
    pub(super) fn find_structured_ops(&mut self, func: &Func) -> FxHashSet<OpId> {
        structured_ops(func, &mut |op| {
            // An `scf` op passes on every scalar of a wide value, even if it changes one field.
            let carried = op.regions[0].ops.iter().flat_map(|it| &it.results).chain(&op.regions[0].params);
            let mut passed = op.results.iter().chain(carried.take_while(|_| op.def.control == Control::Loop));
            self.is_quick
                || (op.is(&flow::SWITCH) && !has_single_keys(self.ir, func.ty(op.operands[0]), op))
                || passed.any(|&value| self.is_wide(func.ty(value)))
        })
    }

    pub(super) fn emit_function_body(&mut self, body: &Block) {
        self.block(body, None);
        let exit = self.frame.exit.take();
        self.enter_lazily(exit, &[]).into_iter().for_each(|words| self.emit_return(&words));
    }

    /// Writes a block and its terminator. A `yield` jumps to `join`.
    pub(super) fn block(&mut self, block: &Block, join: Option<&mut Join>) {
        let (scope, end) = (self.body.slots.open_scope(), block.terminator());
        let words = self.until_terminator(&block.ops);
        self.body.slots.close_scope(scope);
        let Some(words) = words else { return };
        match end.def.control {
            Control::Return if self.body.is_outlined => self.jump_to_exit(&words),
            // LLVM's fast instruction selector leaves each block that returns several scalars to the slow one.
            Control::Return if self.is_quick && words.len() > 1 && self.frame.result_slot.is_none() => {
                self.jump_to_exit(&words)
            }
            Control::Return => self.emit_return(&words),
            Control::Continue => self.jump_to_loop(&self.frame.loop_heads[&end.label()].clone(), &words),
            Control::Yield => self.jump_to_join(join.expect("a yield is in a region"), &words),
            Control::Break => self.jump_to_label(end.label(), &words),
            _ => {
                self.toolkit.lowerings.get(end.def).into_iter().for_each(|lowering| drop(lowering(self, end)));
                self.emit_unreachable();
            }
        }
    }

    /// Writes all but the last of `ops` and returns that one's operands, unless control never gets there.
    fn until_terminator(&mut self, ops: &[Op]) -> Option<Vec<LazyWord>> {
        let (end, ops) = ops.split_last()?;
        if self.should_outline(ops) {
            self.emit_outlined(ops, end)?
        } else {
            self.ops(ops)?
        }
        self.locate(end.loc);
        Some(self.flatten_lazily(&end.operands))
    }

    pub(super) fn ops(&mut self, ops: &[Op]) -> Option<()> {
        for (count, op) in (1..).zip(ops) {
            if count % MAX_RUN == 0 && self.body.nesting == 0 {
                let next = self.add_block(&[]).0;
                self.jump(next, &[]);
                self.body.insertion_block = next;
            }
            self.locate(op.loc);
            self.count_op(op);
            let results = match op.def.control {
                Control::Branch if self.frame.structured.contains(&op.id()) => self.structured_branch(op),
                Control::Loop if self.frame.structured.contains(&op.id()) => self.structured_loop(op),
                Control::Iterate if op.is(&flow::FOR) => self.counted_loop(op),
                Control::Branch => self.branch(op)?,
                Control::Block | Control::Loop => self.labelled(op)?,
                _ => self.lower_in_context(&ops[count - 1..]),
            };
            // Otherwise the op has no scalars, or has bound them itself.
            if !results.is_empty() {
                self.bind(&op.results, &results);
            }
        }
        Some(())
    }

    /// Writes a structured block, and returns what its terminator passes on.
    fn emit_structured_block(&mut self, ops: &[Op]) -> Vec<Word> {
        let words = self.until_terminator(ops).expect("control passes through a structured op");
        self.materialize_all(&words)
    }

    fn structured_branch(&mut self, op: &Op) -> Vec<Word> {
        if op.is(&flow::IF) {
            let condition = self.emit_condition(op);
            return self.if_else(
                condition,
                |e| e.emit_structured_block(&op.regions[0].ops),
                |e| e.in_arm(op, 1, |e| e.emit_structured_block(&op.regions[1].ops)),
            );
        }
        let (key, cases) = self.switch_cases(op);
        let cases: Vec<_> = cases.into_iter().map(|(key, _)| key as u64).collect();
        self.switch(key, &cases, |e, index| e.in_arm(op, index, |e| e.emit_structured_block(&op.regions[index].ops)))
    }

    fn emit_condition(&mut self, branch: &Op) -> Word {
        let [condition] = self.operands(branch);
        if self.frame.likely_branches.contains(&branch.id()) { self.expect(condition, true) } else { condition }
    }

    fn structured_loop(&mut self, op: &Op) -> Vec<Word> {
        let (body, (at, leaves)) = (&op.regions[0], exit_test(op).expect("the loop is structured"));
        // The two regions of `scf.while` cannot see each other's values, so the first passes all of its own on.
        let passed: Vec<Value> =
            body.params.iter().chain(body.ops[..at].iter().flat_map(|op| &op.results)).copied().collect();
        let test = |e: &mut Self, carried: &[Word]| {
            e.bind(&body.params, carried);
            e.ops(&body.ops[..at]);
            let [condition] = e.operands(&body.ops[at]);
            let words = e.flatten(&passed);
            passed.iter().for_each(|value| _ = e.body.lazy_words.remove(value));
            (if leaves == 0 { e.binary_with("xori", condition, 1) } else { condition }, words)
        };
        let last = self.emit_while(&self.flatten(&op.operands), test, |e, words| {
            e.bind(&passed, words);
            e.emit_structured_block(&body.ops[at + 1..])
        });
        self.bind(&passed, &last);
        self.emit_structured_block(&body.ops[at].regions[leaves].ops)
    }

    /// What to switch on, and each key with its region. The last region takes whatever is left.
    fn switch_cases(&mut self, op: &Op) -> (Word, Vec<(u128, usize)>) {
        let ty = self.ty(op.operands[0]);
        let first_scalar = ..self.layouts.of(ty).scalars.len().min(1);
        let key = self.key(ty, &self.materialize_all(&self.get_lazy_range(op.operands[0], first_scalar)));
        let listed = op.cases()[..op.regions.len() - 1].iter().enumerate();
        let cases = listed.flat_map(|(region, cases)| cases.iter().map(move |&case| (case, region)));
        let keys = |case: u128| std::iter::once(self.key_of(ty, case)).chain(self.small_key_of(ty, case));
        let cases: Vec<_> = cases.flat_map(|(case, region)| keys(case).map(move |key| (key, region))).collect();
        if cases.iter().all(|&(case, _)| u64::try_from(case).is_ok()) {
            return (key, cases);
        }
        // MLIR's translation to LLVM IR clamps each case to 64 bits, so switch on the region's number instead.
        let last = op.regions.len() - 1;
        let chosen = cases.into_iter().fold(self.index(last), |otherwise, (case, region)| {
            let (is_case, region) = (self.compare_with("eq", key, case), self.index(region));
            self.select(is_case, region, otherwise)
        });
        (chosen, (0..).zip(0..last).collect())
    }

    pub(super) fn add_block(&mut self, params: &[Scalar]) -> (BlockRef, Vec<Word>) {
        let (block, params) = self.new_block(params);
        (self.body.region.append_block(block), params)
    }

    pub(super) fn jump(&mut self, target: BlockRef, arguments: &[Word]) {
        self.append_op(cf::br(&target, &values(arguments), self.location));
    }

    pub(super) fn emit_back_edge(
        &mut self,
        header: BlockRef,
        arguments: &[Word],
        annotation: Option<Attribute<'static>>,
    ) {
        let mut jump = cf::br(&header, &values(arguments), self.location);
        annotation.into_iter().for_each(|annotation| jump.set_attribute("loop_annotation", annotation));
        self.append_op(jump);
    }

    /// Jumps to the start of the region that an `if` or `switch` chooses.
    fn dispatch(&mut self, op: &Op, starts: &[BlockRef]) {
        let (key, cases) =
            if op.is(&flow::IF) { (self.emit_condition(op), vec![(1, 0)]) } else { self.switch_cases(op) };
        let last = starts[starts.len() - 1];
        match cases[..] {
            [] => self.jump(last, &[]),
            [(0, region)] if key.ty == BOOL => self.branch_to(key, last, starts[region]),
            [(only, region)] => {
                let is_case = if key.ty == BOOL { key } else { self.compare_with("eq", key, only) };
                self.branch_to(is_case, starts[region], last)
            }
            // melior's builder takes no keys of 128 bits.
            _ => {
                let keys: Vec<_> = cases.iter().map(|(key, _)| key.to_string()).collect();
                let keys =
                    self.parsed(&format!("dense<[{}]> : vector<{}x{}>", keys.join(","), keys.len(), mlir_type(key.ty)));
                let targets =
                    Vec::from_iter([&*last].into_iter().chain(cases.iter().map(|&(_, region)| &*starts[region])));
                let builder = (self.builder("cf.switch", &[key]).attribute("case_values", keys))
                    .sizes("case_operand_segments", &vec![0; cases.len()])
                    .sizes("operandSegmentSizes", &[1, 0, 0]);
                self.finish(builder.with(|op| op.add_successors(&targets)), &[]);
            }
        }
    }

    fn branch(&mut self, op: &Op) -> Option<Vec<Word>> {
        let (starts, mut join): (Vec<_>, _) = (op.regions.iter().map(|_| self.add_block(&[]).0).collect(), None);
        self.dispatch(op, &starts);
        for (arm, region) in op.regions.iter().enumerate() {
            self.body.insertion_block = starts[arm];
            self.in_arm(op, arm, |e| e.block(region, Some(&mut join)));
        }
        self.enter_after(op, join)
    }

    /// Continues after `op`, unless nothing jumps there, and binds its results.
    fn enter_after(&mut self, op: &Op, join: Join) -> Option<Vec<Word>> {
        let words = self.enter_lazily(join, &self.get_current_func().locals.types(&op.results))?;
        Some(self.bind_results(op, &words))
    }

    /// Runs `emit` for a region of a branch. In a case for several variants, the subject's tag is not known.
    fn in_arm<T>(&mut self, op: &Op, arm: usize, emit: impl FnOnce(&mut Self) -> T) -> T {
        let is_mixed =
            op.is(&flow::SWITCH) && op.cases()[arm].len() > 1 && self.frame.mixed_variants.insert(op.operands[0]);
        let was_cold = self.body.is_cold;
        self.body.is_cold |= arm == 1 && self.frame.version_tests.contains(&op.id());
        let result = emit(self);
        self.body.is_cold = was_cold;
        if is_mixed {
            self.frame.mixed_variants.remove(&op.operands[0]);
        }
        result
    }

    fn counted_loop(&mut self, op: &Op) -> Vec<Word> {
        if let Some(nest) = self.frame.affine_nests.remove(&op.id()) {
            return self.emit_affine_nest(op, &nest);
        }
        let (body, bounds) = (&op.regions[0], [1, 0].map(|index| self.words(op.operands[index])[0]));
        if self.frame.structured.contains(&op.id()) {
            return self.emit_for(op.is_signed(), bounds, &self.flatten(&op.operands[2..]), |e, index, carried| {
                e.bind(&body.params, &[&[index], carried].concat());
                e.emit_structured_block(&body.ops)
            });
        }
        let (carried, predicate) = (self.plan_carried_values(&op.results), if op.is_signed() { "slt" } else { "ult" });
        let initial_values = self.pass_carried_values(&carried, &self.flatten_lazily(&op.operands[2..]));
        let last_values = self.emit_cf_for(predicate, bounds, &initial_values, |e, index, params| {
            let (mut join, words) = (None, e.receive_carried_values(&carried, params));
            e.bind_lazily(&body.params, &[vec![index.into()], words].concat());
            e.block(body, Some(&mut join));
            e.enter_lazily(join, &[]).map(|words| e.pass_carried_values(&carried, &words))
        });
        let words = self.receive_carried_values(&carried, &last_values);
        self.bind_results(op, &words)
    }

    /// A counted loop whose body may have blocks of its own. `emit_body` returns nothing if control never reaches its end.
    pub(super) fn emit_cf_for(
        &mut self,
        predicate: &str,
        [lower, upper]: [Word; 2],
        initial_values: &[Word],
        emit_body: impl FnOnce(&mut Self, Word, &[Word]) -> Option<Vec<Word>>,
    ) -> Vec<Word> {
        let initial_values = [&[lower], initial_values].concat();
        let ((header, carried), [body, exit]) =
            (self.add_block(&scalars(&initial_values)), [(); 2].map(|()| self.add_block(&[]).0));
        self.jump(header, &initial_values);
        self.body.insertion_block = header;
        let has_more = self.compare(predicate, carried[0], upper);
        self.branch_to(has_more, body, exit);
        self.body.insertion_block = body;
        if let Some(next_values) = emit_body(self, carried[0], &carried[1..]) {
            let next_index = self.binary_with("addi", carried[0], 1);
            let annotation = self.get_loop_annotation();
            self.emit_back_edge(header, &[vec![next_index], next_values].concat(), annotation);
        }
        self.body.insertion_block = exit;
        carried[1..].to_vec()
    }

    pub(super) fn branch_to(&mut self, condition: Word, then: BlockRef, otherwise: BlockRef) {
        self.append_op(cf::cond_br(context(), condition.value, &then, &otherwise, &[], &[], self.location));
    }

    fn labelled(&mut self, op: &Op) -> Option<Vec<Word>> {
        let (region, label) = (&op.regions[0], op.label());
        if op.def.control == Control::Loop {
            let carried = self.plan_carried_values(&region.params);
            let initial_values = self.pass_carried_values(&carried, &self.flatten_lazily(&op.operands));
            let (block, params) = self.add_block(&scalars(&initial_values));
            self.jump(block, &initial_values);
            self.body.insertion_block = block;
            let words = self.receive_carried_values(&carried, &params);
            self.bind_lazily(&region.params, &words);
            let annotation = self.get_loop_annotation();
            self.frame.loop_heads.insert(label, LoopHead { block, carried, annotation });
        }
        let mut yielded = None;
        self.block(region, Some(&mut yielded));
        let mut join = self.frame.joins.remove(&label).flatten();
        if let Some(results) = self.enter_lazily(yielded, &[]) {
            self.jump_to_join(&mut join, &results);
        }
        self.enter_after(op, join)
    }
}
