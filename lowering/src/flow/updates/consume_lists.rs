//! Has a loop consume a list that it reads once, in order, and that is dead afterwards. A map to the same type and a
//! filter then work in the list's own buffer, even a filter that changes the records that it keeps. Any other loop
//! moves each item out, if it could update that in place.
//!
//! It is sound because the loop's only access to the list is one read in each iteration, at an index that counts from
//! zero to the length. The new ops test for uniqueness at run time, so a list that is shared stays as it is.

use super::rebind::{Rebindings, rebind};
use super::records::Records;
use crate::edit::{Substitution, count_uses, is_small};
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{
    Analyses, CountedLoop, DefUse, FlowGraph, Liveness, ModuleAnalysis, Projections, Term, UniquenessDemand, transfers,
};
use terrace_dialects::ops::{arith, flow, list, rc};
use terrace_dialects::{Block, Builder, Control, Diagnostic, Func, Module, Op, OpId, Ownership, Role, Type, Value};

pub const PASS: Pass = Pass::optional(
    "consume-lists",
    Level::Flow,
    "Has a loop move the items out of a list that is dead afterwards.",
    run,
);

/// A filter that keeps less than one item in this many copies them to a smaller buffer, unless the list is short.
const MAX_SPARE_RATIO: u128 = 4;
const MAX_SHORT_LENGTH: u128 = 16;

/// A loop that reads each item of a list in turn.
#[derive(Clone, Copy)]
struct Traversal {
    counted: CountedLoop,
    list: Value,
    item: Value,
}

impl Traversal {
    /// The index in the loop's body of the op that defines the item.
    fn find_read_index(&self, body: &Block) -> usize {
        body.ops.iter().position(|op| op.results[..] == [self.item]).expect("the loop's body reads the item")
    }
}

enum Rewrite {
    /// The loop's parameter for the list that it builds, and the ops that add to that.
    Map(usize, OpId),
    Filter(usize, Vec<OpId>),
    Drain,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let demand = UniquenessDemand::compute(module);
    cx.change_funcs(module, |func, module, cx| {
        let seeds: Vec<_> =
            find_candidates(func, module, &demand).into_iter().map(|(_, traversal, _)| traversal.list).collect();
        if seeds.is_empty() {
            return;
        }
        let records = Records::scalarize(func, &seeds, module, &demand);
        let (flow, projections) = (FlowGraph::new(func), Projections::new(func));
        let liveness = Liveness::new(&flow, |value| !demand.get_contents(func.ty(value)).is_empty());
        let (defs, mut plans) = (DefUse::new(&func.body), FxHashMap::default());
        for (loop_op, traversal, rewrite) in find_candidates(func, module, &demand) {
            let containers = projections.ancestors(traversal.list).chain([traversal.list]);
            let aliases: Vec<_> = containers.flat_map(|container| records.collect_aliases(container)).collect();
            let is_static =
                |&alias: &Value| defs.get(alias).is_some_and(|op| op.is(&flow::LITERAL) || op.def.role == Role::Global);
            if !aliases.iter().any(is_static) && is_last_use(loop_op, &traversal, &aliases, &flow, &liveness) {
                plans.insert(loop_op.id(), (traversal, rewrite));
            }
        }
        let (name, mut rebindings) = (func.name, Rebindings::default());
        func.rewrite(|b, mut op| {
            if let Some((traversal, rewrite)) = plans.remove(&op.id()) {
                let reason = match rewrite {
                    Rewrite::Map(..) => {
                        "map moves each item out of its source list and back, copying the list if it is shared"
                    }
                    Rewrite::Filter(..) => "filter compacts its source list, if that is unique",
                    Rewrite::Drain => "loop moves each item out of its list, if that is unique",
                };
                cx.taken("in-place", name, op.loc, reason);
                match rewrite {
                    Rewrite::Map(param_index, push) => map_in_place(b, &mut op, &traversal, param_index, push),
                    Rewrite::Filter(param_index, appends) => {
                        filter_in_place(b, &mut op, &traversal, param_index, &appends, &mut rebindings)
                    }
                    Rewrite::Drain => drain(b, &mut op, &traversal),
                }
            }
            b.push(op);
        });
        rebind(func, &rebindings);
        dead_code::remove(func);
    });
    Ok(())
}

fn find_candidates<'f>(
    func: &'f Func,
    module: &Module,
    demand: &UniquenessDemand,
) -> Vec<(&'f Op, Traversal, Rewrite)> {
    let mut loops = Vec::new();
    func.body.walk(&mut |op| {
        loops.extend((op.is(&flow::LOOP) && op.regions[0].ops.iter().any(Op::is_list_read)).then_some(op))
    });
    if loops.is_empty() {
        return Vec::new();
    }
    let (defs, use_counts, transfers) = (DefUse::new(&func.body), count_uses(func), transfers(func));
    let analyses = Analyses::new(func);
    let match_loop = |loop_op: &'f Op| {
        let traversal = match_traversal(loop_op, &defs)?;
        let holds_references = !demand.get_contents(func.ty(traversal.item)).is_empty();
        let is_updated = !demand.of_value(func.name, traversal.item).is_empty();
        let match_output = |param_index: usize| {
            let initial =
                defs.get(loop_op.operands[param_index]).filter(|it| func.ty(it.result()) == func.ty(traversal.list))?;
            let is_empty = initial.is(&list::WITH_CAPACITY) || (initial.is(&list::OF) && initial.operands.is_empty());
            is_empty.then_some(())?;
            let adds = find_exclusive_adds(loop_op, &traversal, param_index, &transfers, &analyses)?;
            let body = &loop_op.regions[0].ops[traversal.find_read_index(&loop_op.regions[0])..];
            let is_map =
                |add: &Op| traversal.counted.has_no_early_exit(loop_op) && body.iter().any(|op| op.id() == add.id());
            let is_compacted = match adds[..] {
                [add] if add.operands[1] == traversal.item => true,
                [add] if is_map(add) => {
                    let is_moved = holds_references
                        && use_counts[initial.result().index()] == 1
                        && consumes_item(loop_op, &traversal, func, demand);
                    return is_moved.then_some(Rewrite::Map(param_index, add.id()));
                }
                // Numbers are left to vectors, and an item that is updated in place has to be moved out.
                _ => !is_updated && module.fields(func.ty(traversal.item)).is_some(),
            };
            (is_compacted && adds.iter().all(|add| add.is(&list::APPEND)))
                .then(|| Rewrite::Filter(param_index, adds.iter().map(|add| add.id()).collect()))
        };
        let rewrite = (0..loop_op.operands.len()).find_map(match_output).or(is_updated.then_some(Rewrite::Drain))?;
        Some((loop_op, traversal, rewrite))
    };
    loops.into_iter().filter_map(match_loop).collect()
}

fn match_traversal(loop_op: &Op, defs: &DefUse) -> Option<Traversal> {
    let counted = is_small(loop_op).then(|| CountedLoop::new(loop_op, defs))??;
    let Term::Length(list) = defs.term(counted.limit) else { return None };
    let ops = &loop_op.regions[0].ops;
    let read_index = ops.iter().position(|op| op.is_list_read() && op.operands[..] == [list, counted.index])?;
    let is_whole = defs.constant(counted.start) == Some(0) && !counted.includes_limit && !counted.is_signed;
    let is_always_read = read_index > counted.test_index
        && !ops[..read_index]
            .iter()
            .any(|op| op.any(|op| op.target() == Some(loop_op.label()) && op.def.control == Control::Continue));
    (is_whole && is_always_read).then(|| Traversal { counted, list, item: ops[read_index].result() })
}

/// The ops that add to a list that the loop carries, of which an iteration runs at most one, once. Nothing else may use
/// that list before the loop's test fails, and each iteration has to pass its latest version to the next.
fn find_exclusive_adds<'f>(
    loop_op: &'f Op,
    traversal: &Traversal,
    param_index: usize,
    transfers: &[(Value, Value)],
    analyses: &Analyses,
) -> Option<Vec<&'f Op>> {
    let param = loop_op.regions[0].params[param_index];
    let later_ops: Vec<_> = traversal.counted.body_ops(loop_op).iter().flat_map(super::collect_ops).collect();
    let is_add = |op: &Op| (op.is(&list::APPEND) || op.is(&rc::PUSH)) && op.operands[0] == param;
    let adds =
        Some(Vec::from_iter(later_ops.iter().copied().filter(|op| is_add(op)))).filter(|adds| !adds.is_empty())?;
    let mut versions = FxHashSet::from_iter(adds.iter().map(|add| add.result()).chain([param]));
    for join in later_ops.iter().rev().filter(|op| matches!(op.def.control, Control::Branch | Control::Block)) {
        for &result in &join.results {
            let mut sources = transfers.iter().filter(|it| it.1 == result).peekable();
            if sources.peek().is_some() && sources.all(|it| versions.contains(&it.0)) {
                versions.insert(result);
            }
        }
    }
    let is_confined = transfers.iter().all(|(source, target)| {
        !versions.contains(source)
            || versions.contains(target)
            || (*source == param
                && traversal.counted.has_single_exit
                && !loop_op.collect_inner_values().contains(target))
    });
    let is_unobserved = later_ops.iter().all(|op| {
        let passes_on = matches!(op.def.control, Control::Yield | Control::Break | Control::Continue);
        let is_repeated = op.is_loop() && op.any(is_add);
        !is_repeated && (passes_on || is_add(op) || !op.operands.iter().any(|it| versions.contains(it)))
    });
    let is_carried = loop_op.find_latches().iter().all(|latch| versions.contains(&latch.operands[param_index]));
    let is_linear = adds.iter().all(|add| {
        let point = analyses.flow().point(add);
        versions.iter().all(|&it| it == add.result() || !analyses.liveness().is_live_after(point, it))
    });
    (is_confined && is_linear && is_unobserved && is_carried && traversal.counted.has_single_exit).then_some(adds)
}

/// Whether the loop stores or passes on something of its item that holds a reference.
fn consumes_item(loop_op: &Op, traversal: &Traversal, func: &Func, demand: &UniquenessDemand) -> bool {
    let mut fields = FxHashSet::from_iter([traversal.item]);
    loop_op.any(|op| {
        let holds_references = |value: &&Value| !demand.get_contents(func.ty(**value)).is_empty();
        if op.def.role == Role::Project && fields.contains(&op.operands[0]) {
            fields.extend(op.results.iter().filter(holds_references));
        }
        op.operands
            .iter()
            .enumerate()
            .any(|(index, it)| fields.contains(it) && op.ownership(index) == Ownership::Consume)
    })
}

/// Whether the loop's read is the last use of the list, and of whatever holds it.
fn is_last_use(loop_op: &Op, traversal: &Traversal, aliases: &[Value], flow: &FlowGraph, liveness: &Liveness) -> bool {
    let mut labels = FxHashSet::default();
    !loop_op.any(|op| {
        labels.extend(op.defined_label());
        let leaves = op.def.control.is_terminator()
            && op.target().is_some_and(|label| {
                !labels.contains(&label) || (label == loop_op.label() && op.def.control == Control::Break)
            });
        let is_live = leaves && aliases.iter().any(|&alias| liveness.is_live_after(flow.point(op), alias));
        is_live || (op.results[..] != [traversal.item] && op.operands.iter().any(|operand| aliases.contains(operand)))
    })
}

/// Makes the loop carry one more value, which each back edge passes `next` for.
fn add_param(loop_op: &mut Op, initial: Value, param: Value, next: Value) {
    let label = loop_op.label();
    loop_op.operands.push(initial);
    loop_op.regions[0].params.push(param);
    loop_op.regions[0].walk_mut(&mut |op| {
        op.operands.extend((op.def.control == Control::Continue && op.label() == label).then_some(next));
    });
}

fn drain(b: &mut Builder, loop_op: &mut Op, traversal: &Traversal) {
    let [remaining, rest] = [(); 2].map(|()| b.locals.duplicate(traversal.list));
    let read_index = traversal.find_read_index(&loop_op.regions[0]);
    let read = &mut loop_op.regions[0].ops[read_index];
    *read = Op::new(&rc::POP_FRONT, [remaining]).with_results([traversal.item, rest]).at(read.loc);
    add_param(loop_op, traversal.list, remaining, rest);
}

fn map_in_place(b: &mut Builder, loop_op: &mut Op, traversal: &Traversal, param_index: usize, push: OpId) {
    loop_op.operands[param_index] = b.infer(Op::new(&rc::UNIQUE, [traversal.list]));
    let (body, index, opened) = (&mut loop_op.regions[0], traversal.counted.index, b.locals.duplicate(traversal.list));
    let read_index = traversal.find_read_index(body);
    let read = &mut body.ops[read_index];
    *read =
        Op::new(&rc::MOVE_OUT, [body.params[param_index], index]).with_results([traversal.item, opened]).at(read.loc);
    for op in body.ops.iter_mut().filter(|op| op.id() == push) {
        *op = Op::new(&rc::MOVE_IN, [opened, index, op.operands[1]]).with_results([op.result()]).at(op.loc);
    }
}

/// If the source is unique, each kept item is swapped or stored to the end of those before it, and the output stays empty.
fn filter_in_place(
    b: &mut Builder,
    loop_op: &mut Op,
    traversal: &Traversal,
    param_index: usize,
    appends: &[OpId],
    rebindings: &mut Rebindings,
) {
    let Traversal { counted, list, item } = *traversal;
    let tested = b.values(Op::new(&rc::TEST_UNIQUE, [list]), [Type::I1, b.ty(list)]);
    let (is_unique, zero) = (tested[0], b.constant(0, Type::I64));
    let (source, kept_count) = (b.locals.duplicate(list), b.locals.value(Type::I64));
    add_param(loop_op, tested[1], source, source);
    add_param(loop_op, zero, kept_count, kept_count);
    let body = &mut loop_op.regions[0];
    let (output, read_index) = (body.params[param_index], traversal.find_read_index(body));
    body.ops[read_index].operands[0] = source;
    b.rewrite(body, &mut |b, op| {
        if !appends.contains(&op.id()) {
            return b.push(op);
        }
        let compact = |b: &mut Builder| {
            let swap = |b: &mut Builder| vec![b.infer(Op::new(&list::SWAP, [source, kept_count, counted.index]))];
            let compacted = if op.operands[1] == item {
                let has_gap = b.compare("ne", kept_count, counted.index);
                b.if_else(has_gap, swap, |_| vec![source])[0]
            } else {
                b.infer(Op::new(&list::SET, [source, kept_count, op.operands[1]]))
            };
            vec![output, compacted, b.binary_with(&arith::ADDI, kept_count, 1)]
        };
        let copy =
            |b: &mut Builder| vec![b.infer(Op::new(&list::APPEND, [output, op.operands[1]])), source, kept_count];
        let results = b.if_else(is_unique, compact, copy);
        b.ops().last_mut().into_iter().for_each(|branch| branch.results[0] = op.result());
        // An op that nothing uses marks where the new names start.
        b.constant(0, Type::I64);
        rebindings
            .extend(b.ops().last().map(|marker| (marker.id(), vec![(source, results[1]), (kept_count, results[2])])));
    });
    b.begin();
    let finish = |b: &mut Builder| {
        let kept = b.infer(Op::new(&list::SLICE, [source, zero, kept_count]));
        let max_length = b.binary_with(&arith::MULI, kept_count, MAX_SPARE_RATIO);
        let max_length = b.binary_with(&arith::ADDI, max_length, MAX_SHORT_LENGTH);
        let is_sparse = b.compare("ugt", counted.limit, max_length);
        b.if_else(is_sparse, |b| vec![b.infer(Op::new(&list::CONCAT, [output, kept]))], |_| vec![kept]).to_vec()
    };
    let mut substitution = Substitution::default();
    substitution.insert(output, b.if_else(is_unique, finish, |_| vec![output])[0]);
    let exit = &mut body.ops[counted.test_index].regions[counted.exit_region];
    substitution.apply(exit);
    exit.ops.splice(..0, b.end([]).ops);
}
