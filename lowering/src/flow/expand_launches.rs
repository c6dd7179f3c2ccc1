//! Turns each `hl.launch` into a loop nest over its lists, which the loop passes then treat as any other.
//!
//! Assumes that matches and lambdas are gone. Guarantees that the nest runs the threads in the interpreter's order, and that it
//! checks every index.

use crate::edit::{Substitution, copy_block, count_to};
use crate::transforms::inline_call::inline_call;
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{CallGraph, DefUse};
use terrace_dialects::ops::{arith, flow, grid, hl, list, mem, rc};
use terrace_dialects::{
    Attr, Block, Builder, Control, Diagnostic, Label, Module, Op, Role, Symbol, Traits, Type, Value,
};

/// The most ops that one launch may inline.
const MAX_INLINED_OPS: usize = 1_000_000;
const BLOCKS_ON_X: usize = 0;

pub(super) fn expand_launches(module: &mut Module) -> Result<(), Diagnostic> {
    let launching_funcs = module.funcs.values().filter(|func| func.body.any(&mut |op| op.is(&hl::LAUNCH)));
    let mut funcs: Vec<_> = launching_funcs.cloned().collect();
    if funcs.is_empty() {
        return Ok(());
    }
    let (grid_funcs, mut outcome) = (&find_grid_funcs(module), Ok(()));
    for func in &mut funcs {
        let defs = DefUse::new(&func.body);
        func.body.walk(&mut |op| {
            if op.is(&hl::LAUNCH) && op.regions[0].any(&mut |inner| inner.is(&hl::LAUNCH)) {
                outcome = Err(reject_op(op, op, "contain another launch"));
            }
        });
        func.rewrite(|b, op| {
            if !op.is(&hl::LAUNCH) {
                b.push(op);
            } else if outcome.is_ok() {
                outcome = expand_launch(b, &op, module, grid_funcs, &defs);
            }
        });
    }
    outcome.map(|()| funcs.into_iter().for_each(|func| module.add(func)))
}

/// The functions that read the thread's position, or that refer to one which does.
fn find_grid_funcs(module: &Module) -> FxHashSet<Symbol> {
    let mut names = FxHashSet::default();
    for component in CallGraph::new(module).components() {
        let mut reads_grid = |op: &Op| op.has(Traits::GPU_ONLY) || op.callee().is_some_and(|it| names.contains(&it));
        if component.iter().any(|name| module.funcs[name].body.any(&mut reads_grid)) {
            names.extend(component);
        }
    }
    names
}

fn reject_op(op: &Op, launch: &Op, action: &str) -> Diagnostic {
    Diagnostic::error(op.loc, format!("a launched kernel cannot {action}")).with_label(launch.loc, "launched here")
}

fn expand_launch(
    b: &mut Builder,
    launch: &Op,
    module: &Module,
    grid_funcs: &FxHashSet<Symbol>,
    defs: &DefUse,
) -> Result<(), Diagnostic> {
    let mut body = Block { params: Vec::new(), ops: launch.regions[0].ops.clone() };
    Inliner { launch, module, grid_funcs, callers: Vec::new(), op_count: 0 }.inline_calls(b, &mut body)?;
    check_pointer_uses(&body, launch)?;
    let (extents, lists) = launch.operands.split_at(grid::EXTENT_COUNT);
    let mut nest = Nest { pointers: &launch.regions[0].params, extents, defs, indices: FxHashMap::default() };
    // A conditional store would otherwise leave the list's uniqueness to each iteration.
    let unshare = |(&list, &pointer): (&Value, &Value)| {
        let is_written = body.ops.iter().any(|op| has_store(op, &[pointer]));
        if is_written { b.infer(Op::new(&rc::UNIQUE, [list])) } else { list }
    };
    let lists = lists.iter().zip(nest.pointers).map(unshare).collect();
    let results = nest.build_loops(b, &grid::LOOP_ORDER, lists, body);
    let region = b.yielding_block(|_| results);
    let block = Op::new(&flow::BLOCK, []).with(Attr::Label(b.locals.label())).with_regions([region]);
    b.push(block.with_results(launch.results.clone()));
    Ok(())
}

/// Inlines the functions that take one of the launch's pointers or read the thread's position.
struct Inliner<'a> {
    launch: &'a Op,
    module: &'a Module,
    grid_funcs: &'a FxHashSet<Symbol>,
    callers: Vec<Symbol>,
    op_count: usize,
}

impl Inliner<'_> {
    fn inline_calls(&mut self, b: &mut Builder, block: &mut Block) -> Result<(), Diagnostic> {
        let launch = self.launch;
        for mut op in std::mem::take(&mut block.ops) {
            op.regions.iter_mut().try_for_each(|region| self.inline_calls(b, region))?;
            let takes_pointer = op.operands.iter().any(|operand| launch.regions[0].params.contains(operand));
            let Some(name) = op.callee().filter(|name| takes_pointer || self.grid_funcs.contains(name)) else {
                block.ops.push(op);
                continue;
            };
            let callee = &self.module.funcs[&name];
            self.op_count += callee.body.size();
            if op.def.role != Role::Call {
                return Err(reject_op(&op, launch, "use its pointers or its position in a closure"));
            } else if self.callers.contains(&name) {
                return Err(reject_op(&op, launch, "use its pointers or its position in a recursive function"));
            } else if callee.body.any(&mut |op| op.is(&hl::LAUNCH)) {
                return Err(reject_op(&op, launch, "contain another launch"));
            } else if self.op_count > MAX_INLINED_OPS {
                return Err(reject_op(&op, launch, &format!("have more than {MAX_INLINED_OPS} ops after inlining")));
            }
            let mut inlined = b.block([], |b| inline_call(b, op, callee, |loc| loc));
            self.callers.push(name);
            self.inline_calls(b, &mut inlined)?;
            self.callers.pop();
            block.ops.extend(inlined.ops);
        }
        Ok(())
    }
}

fn check_pointer_uses(body: &Block, launch: &Op) -> Result<(), Diagnostic> {
    let (pointers, mut outcome) = (&launch.regions[0].params, Ok(()));
    body.walk(&mut |op| {
        let access_count = usize::from(op.is(&mem::LOAD) || op.is(&mem::STORE));
        if op.operands[access_count..].iter().any(|operand| pointers.contains(operand)) {
            outcome = Err(reject_op(op, launch, "use a list's pointer except to load, to store or as an argument"));
        } else if !op.is_join() && !op.regions.is_empty() && has_store(op, pointers) {
            outcome = Err(reject_op(op, launch, &format!("store inside `{}`", op.def.name)));
        }
    });
    outcome
}

fn has_store(op: &Op, pointers: &[Value]) -> bool {
    op.any(|op| op.is(&mem::STORE) && pointers.contains(&op.operands[0]))
}

struct Nest<'a> {
    pointers: &'a [Value],
    extents: &'a [Value],
    defs: &'a DefUse,
    /// The index of the loop over each of the extents.
    indices: FxHashMap<usize, Value>,
}

impl Nest<'_> {
    /// Adds a loop over each extent that `order` names. Returns the last versions of `lists`.
    fn build_loops(&mut self, b: &mut Builder, order: &[usize], lists: Vec<Value>, body: Block) -> Vec<Value> {
        let Some((&extent, inner_order)) = order.split_first() else { return self.build_thread(b, lists, body) };
        let count = self.extents[extent];
        let is_one = self.defs.constant(count) == Some(1);
        let mut build_inner = |b: &mut Builder, index, lists, body| {
            self.indices.insert(extent, index);
            self.build_loops(b, inner_order, lists, body)
        };
        if is_one {
            let zero = b.constant(0, Type::I64);
            return build_inner(b, zero, lists, body);
        }
        if extent != BLOCKS_ON_X || !body.any(&mut |op| op.def.control == Control::Branch) {
            return count_to(b, count, lists, |b, index, lists| build_inner(b, index, lists, body));
        }
        // The last block often reaches past the lists, under a test. Peeling it keeps the other blocks in bounds.
        let copy = copy_block(&body, None, &mut b.locals, &mut FxHashMap::default());
        let (has_blocks, last_index) = (b.compare_with("ne", count, 0), b.binary_with(&arith::SUBI, count, 1));
        let build_blocks = |b: &mut Builder| {
            let lists = count_to(b, last_index, lists.clone(), |b, index, lists| build_inner(b, index, lists, copy));
            build_inner(b, last_index, lists, body)
        };
        b.if_else(has_blocks, build_blocks, |_| lists.clone()).to_vec()
    }

    fn build_thread(&self, b: &mut Builder, mut lists: Vec<Value>, mut body: Block) -> Vec<Value> {
        let mut positions = Substitution::default();
        body.retain_nested(&mut |op| {
            if op.has(Traits::GPU_ONLY) {
                let extent = grid::find_extent(op);
                let position = if op.is(&grid::BLOCK_DIM) { self.extents[extent] } else { self.indices[&extent] };
                positions.insert(op.result(), position);
            }
            !op.has(Traits::GPU_ONLY)
        });
        positions.apply(&mut body);
        let mut thread = Op::new(&flow::BLOCK, []).with(Attr::Label(b.locals.label())).with_regions([body]);
        self.replace_accesses(b, &mut thread, &mut lists, false, &mut FxHashSet::default());
        b.push(thread);
        lists
    }

    /// Replaces pointers by the current versions in `lists`. A branch, block or loop that stores passes those on: its label is
    /// then in `storing_labels`, and `is_in_storing_op` holds for the ops directly inside it.
    fn replace_accesses(
        &self,
        b: &mut Builder,
        op: &mut Op,
        lists: &mut Vec<Value>,
        is_in_storing_op: bool,
        storing_labels: &mut FxHashSet<Label>,
    ) {
        if let Some(index) = self.pointers.iter().position(|pointer| op.operands.first() == Some(pointer)) {
            op.operands[0] = lists[index];
            op.def = if op.is(&mem::LOAD) { &list::GET } else { &list::SET };
            if op.is(&list::SET) {
                lists[index] = b.locals.duplicate(lists[index]);
                op.results.push(lists[index]);
            }
            return;
        }
        let create_versions = |b: &mut Builder| Vec::from_iter(lists.iter().map(|&list| b.locals.duplicate(list)));
        let (is_storing, mut entry_lists) = (has_store(op, self.pointers), lists.clone());
        let jumps_to_storing_op = op.target().is_some_and(|label| storing_labels.contains(&label));
        if jumps_to_storing_op || (op.def.control == Control::Yield && is_in_storing_op) {
            op.operands.extend(lists.iter().copied());
        } else if is_storing && op.def.control == Control::Loop {
            op.operands.extend(std::mem::replace(&mut entry_lists, create_versions(b)));
            op.regions[0].params.extend(entry_lists.iter().copied());
        }
        storing_labels.extend(op.defined_label().filter(|_| is_storing));
        for region in &mut op.regions {
            let mut lists = entry_lists.clone();
            region.ops.iter_mut().for_each(|op| self.replace_accesses(b, op, &mut lists, is_storing, storing_labels));
        }
        if is_storing {
            *lists = create_versions(b);
            op.results.extend(lists.iter().copied());
        }
    }
}
