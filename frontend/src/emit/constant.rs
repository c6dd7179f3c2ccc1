//! Evaluates top-level values at compile time, and then drops whatever `@main` does not need.
//!
//! A value becomes a literal unless it holds a function, is very large, or takes long to compute.
//! Those stay globals, which native code computes at start-up, unless they are recursive. No value is skipped: one
//! that is left unfinished is computed at start-up even if nothing reads it, and is an error if no code will run.

use super::Emitter;
use crate::check::DefId;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, Reversed, Walker};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use terrace_dialects::interpret::{Channel, Interpreter, Stop, Written};
use terrace_dialects::ops::{arith, hl, list};
use terrace_dialects::{Attr, Diagnostic, Func, Module, Op, Pattern, Symbol, Type, TypeKind};

/// About how many ops one value may take at compile time.
const FUEL: u64 = 5_000_000;
/// The same when only checking, where no native code takes over.
const CHECK_FUEL: u64 = 500_000_000;
/// The same for a value that will be computed natively anyway, and is only tried for its errors.
const TRIAL_FUEL: u64 = 200_000;
/// The most parts and bytes in a literal that is computed, not written.
const MAX_LITERAL_SIZE: usize = 200_000;
/// A literal up to this size is repeated wherever it is read.
const MAX_REPEATED_SIZE: usize = 64;

/// What the module is compiled for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    /// Running, to print the value of this definition, which is always computed natively.
    Print(DefId),
    /// Finding errors. No native code will run.
    Check,
}

pub struct Folded {
    pub module: Module,
    /// What `dbg` printed at compile time.
    pub debug_output: Vec<u8>,
}

/// Which functions and globals use which, by their positions in the module.
type Uses = DiGraph<(), ()>;

fn build_use_graph(module: &Module) -> Uses {
    let mut graph = DiGraph::new();
    module.funcs.keys().for_each(|_| _ = graph.add_node(()));
    for (user, func) in module.funcs.values().enumerate() {
        func.body.walk(&mut |op| {
            if let Some(used) = op.callee().and_then(|name| module.funcs.get_index_of(&name)) {
                graph.add_edge(NodeIndex::new(user), NodeIndex::new(used), ());
            }
        });
    }
    graph
}

/// The functions and globals that use themselves, directly or through others.
fn find_recursive_nodes(graph: &Uses) -> FxHashSet<NodeIndex> {
    let is_cycle = |group: &Vec<NodeIndex>| group.len() > 1 || graph.contains_edge(group[0], group[0]);
    kosaraju_scc(graph).into_iter().filter(is_cycle).flatten().collect()
}

/// Start-up computes each global after all that it uses, which no order does for a cycle.
fn make_recursive_globals_functions(module: &mut Module, graph: &Uses) {
    let mut changed = FxHashSet::default();
    for node in find_recursive_nodes(graph) {
        let func = &mut module.funcs[node.index()];
        changed.extend(std::mem::take(&mut func.is_global).then_some(func.name));
    }
    for func in module.funcs.values_mut().filter(|_| !changed.is_empty()) {
        func.body.walk_mut(&mut |op| {
            if op.is(&hl::READ) && changed.contains(&op.symbol()) {
                op.def = &hl::CALL;
            }
        });
    }
}

/// Has the first function read `values`, so that their errors show when it runs.
fn read_at_start(module: &mut Module, values: &[NodeIndex]) {
    for node in values.iter().rev() {
        let Func { name, result, loc, is_global, .. } = module.funcs[node.index()];
        let first = &mut module.funcs[0];
        let read = Op::new(if is_global { &hl::READ } else { &hl::CALL }, []).with(Attr::Symbol(name));
        first.body.ops.insert(0, read.with_results([first.locals.value(result)]).at(loc));
    }
}

fn literal_op(literal: &Arc<Pattern>) -> Op {
    match **literal {
        Pattern::Number(bits) => Op::new(&arith::CONSTANT, []).with(Attr::Number(bits)),
        _ => Op::new(&hl::LITERAL, []).with(Attr::Literal(literal.clone())),
    }
}

/// The literal that a global's body is, if it was written as one.
fn find_written_literal(ops: &[Op]) -> Option<Arc<Pattern>> {
    match ops {
        [op, _] if op.is(&hl::LITERAL) => Some(op.literal().clone().into()),
        _ => None,
    }
}

struct Evaluated {
    literal: Option<Arc<Pattern>>,
    is_small: bool,
    output: Vec<Written>,
}

impl Emitter<'_, '_> {
    pub(super) fn fold_constants(mut self, purpose: Purpose) -> Option<Folded> {
        let mut module = std::mem::take(&mut self.module);
        let graph = build_use_graph(&module);
        let order = compute_evaluation_order(&module, &graph);
        let mut evaluated = if order.is_empty() { Vec::new() } else { self.evaluate(&module, &graph, &order, purpose) };
        if self.checker.has_errors() {
            return None;
        }
        self.keep_reserved_capacity(&module, &graph, &mut evaluated);
        self.omitted_expects.iter().for_each(|guards| guards.remove_expects(&mut module));
        let mut repeated = FxHashMap::default();
        for (index, value) in &evaluated {
            let (Some(literal), func) = (&value.literal, &mut module.funcs[*index]) else { continue };
            let result = func.locals.value(func.result);
            func.body.ops = vec![
                literal_op(literal).with_results([result]).at(func.loc),
                Op::new(&hl::RETURN, [result]).at(func.loc),
            ];
            if value.is_small || graph.neighbors_directed(NodeIndex::new(*index), petgraph::Incoming).count() == 1 {
                repeated.insert(func.name, literal);
            }
        }
        for func in module.funcs.values_mut().filter(|_| !repeated.is_empty()) {
            func.body.walk_mut(&mut |op| {
                if let Some(literal) = op.callee().and_then(|name| repeated.get(&name)) {
                    *op = literal_op(literal).with_results(op.results.clone()).at(op.loc);
                }
            });
        }
        let graph =
            if evaluated.is_empty() && self.omitted_expects.is_none() { graph } else { build_use_graph(&module) };
        if !order.is_empty() {
            make_recursive_globals_functions(&mut module, &graph);
        }
        // `@main` or the exports come first.
        let mut search = Dfs::empty(&graph);
        search.stack.extend((0..module.interface.exports.len().max(1)).map(NodeIndex::new));
        let mut needed: FxHashSet<_> = (&mut search).iter(&graph).map(NodeIndex::index).collect();
        let finished: FxHashSet<_> = evaluated.iter().map(|(index, _)| *index).collect();
        let is_unread = |node: &&NodeIndex| !finished.contains(&node.index()) && !needed.contains(&node.index());
        search.stack.extend(order.iter().filter(is_unread));
        read_at_start(&mut module, &search.stack);
        needed.extend(search.iter(&graph).map(NodeIndex::index));
        // A value that is computed again at start-up prints its `dbg`s then.
        evaluated.retain(|(index, value)| value.literal.is_some() || !needed.contains(index));
        let debug_output =
            evaluated.iter().flat_map(|(_, value)| &value.output).flat_map(Written::native_text).collect();
        let ranks: FxHashMap<_, _> = order.iter().map(|node| module.funcs[node.index()].name).zip(0..).collect();
        let mut indices = 0..;
        module.funcs.retain(|_, _| indices.next().is_some_and(|index| needed.contains(&index)));
        module.funcs.sort_by_cached_key(|name, _| ranks.get(name));
        drop_unused_types(&mut module);
        Some(Folded { module, debug_output })
    }

    /// A literal has no spare capacity. If the program reads a capacity, the values that may reserve some stay globals.
    /// The library's own code reads it through the primitive, so only a program's use instantiates `List.capacity`.
    fn keep_reserved_capacity(&self, module: &Module, graph: &Uses, evaluated: &mut [(usize, Evaluated)]) {
        if !self
            .instance_counts
            .keys()
            .any(|&def| self.checker.is_library(def) && self.checker[def].name.as_str() == "List.capacity")
        {
            return;
        }
        let reserves = |op: &Op| op.is(&list::WITH_CAPACITY) || op.is(&list::RESERVE);
        let mut search = Dfs::empty(Reversed(graph));
        search.stack.extend(graph.node_indices().filter(|node| module.funcs[node.index()].body.any(&mut { reserves })));
        let reserving: FxHashSet<_> = search.iter(Reversed(graph)).map(NodeIndex::index).collect();
        for (index, value) in evaluated {
            if reserving.contains(index) && !module.is_trivial(module.funcs[*index].result) {
                value.literal = None;
            }
        }
    }

    /// Evaluates the globals in `order`, and returns those that finished, by position.
    fn evaluate(
        &mut self,
        module: &Module,
        graph: &Uses,
        order: &[NodeIndex],
        purpose: Purpose,
    ) -> Vec<(usize, Evaluated)> {
        let (mut interpreter, mut evaluated) = (Interpreter::new(module), Vec::new());
        let recursive = find_recursive_nodes(graph);
        // This search runs from each global that does not finish to everything that needs it.
        let mut blocked = Dfs::empty(Reversed(graph));
        for &node in order {
            let func = &module.funcs[node.index()];
            if blocked.discovered.contains(node.index()) {
                continue;
            }
            let is_printed = self.globals.get(&func.name).is_some_and(|&def| purpose == Purpose::Print(def));
            let is_final = purpose == Purpose::Check;
            interpreter = interpreter.with_fuel(match () {
                _ if is_printed => TRIAL_FUEL,
                _ if is_final => CHECK_FUEL,
                _ => FUEL,
            });
            let value = self.evaluate_one(&mut interpreter, func, is_printed, is_final, recursive.contains(&node));
            if value.is_none() {
                blocked.move_to(node);
                while blocked.next(Reversed(graph)).is_some() {}
            }
            evaluated.extend(value.map(|value| (node.index(), value)));
        }
        evaluated
    }

    fn evaluate_one(
        &mut self,
        interpreter: &mut Interpreter,
        func: &Func,
        is_printed: bool,
        is_final: bool,
        is_recursive: bool,
    ) -> Option<Evaluated> {
        let def = self.globals.get(&func.name).copied();
        let outcome = interpreter.call(func.name, Vec::new());
        let (failed, output): (Vec<_>, _) =
            interpreter.take_output().into_iter().partition(|text| text.channel == Channel::ExpectFailed);
        let mut errors: Vec<_> =
            failed.iter().map(|expect| Diagnostic::error(expect.loc, "this `expect` failed")).collect();
        errors.dedup();
        errors.extend(match outcome.as_ref().err().map(|stop| &**stop) {
            None => None,
            Some(stop @ (Stop::OutOfFuel | Stop::OutOfMemory | Stop::StackOverflow)) => is_final.then(|| {
                let limit = match stop {
                    Stop::OutOfFuel => format!("the limit of {CHECK_FUEL} ops"),
                    Stop::OutOfMemory => "the interpreter's memory limit".to_owned(),
                    _ => "the interpreter's call depth limit".to_owned(),
                };
                Diagnostic::error(func.loc, format!("computing this value exceeds {limit}, so it cannot be checked"))
                    .with_help("`run`, `build` and `test` compute it natively, when the program starts")
            }),
            // The interpreter refuses to read a global while it computes it.
            Some(Stop::Invalid(_)) if is_recursive => {
                let fallback = || Diagnostic::error(func.loc, "converting this literal needs the literal itself");
                self.checker.diagnostics.push(def.map_or_else(fallback, |def| self.checker.describe_cycle(def)));
                None
            }
            Some(Stop::Crash { message, .. }) if def.is_none() => Some(Diagnostic::error(func.loc, message)),
            Some(Stop::Crash { message, loc }) => {
                let own_code =
                    std::iter::once(*loc).chain(interpreter.trace()).find(|loc| !self.checker.sources.is_library(*loc));
                Some(Diagnostic::error(own_code.unwrap_or(func.loc), format!("this crashed: {message}")))
            }
            Some(other) => Some(Diagnostic::error(func.loc, format!("internal error: {}", other.diagnostic().message))),
        });
        for mut error in errors {
            error.labels.extend(
                def.map(|def| (func.loc, format!("while `{}` was computed at compile time", self.checker[def].name))),
            );
            self.checker.diagnostics.push(error);
        }
        let value = outcome.ok()?;
        let quote = |size| interpreter.literal(&value, func.result, size).map(Arc::new);
        let small = quote(MAX_REPEATED_SIZE);
        let literal =
            || small.clone().or_else(|| find_written_literal(&func.body.ops)).or_else(|| quote(MAX_LITERAL_SIZE));
        Some(Evaluated { literal: (!is_printed).then(literal).flatten(), is_small: small.is_some(), output })
    }
}

/// The globals in the order of the source, except that each follows those that it needs.
fn compute_evaluation_order(module: &Module, graph: &Uses) -> Vec<NodeIndex> {
    let is_global = |node: &NodeIndex| module.funcs[node.index()].is_global;
    let (mut globals, mut order) = (graph.node_indices().filter(is_global).collect::<Vec<_>>(), Vec::new());
    globals.sort_by_key(|node| module.funcs[node.index()].loc);
    let mut search = DfsPostOrder::empty(graph);
    for global in globals {
        search.move_to(global);
        order.extend((&mut search).iter(graph).filter(is_global));
    }
    order
}

fn drop_unused_types(module: &mut Module) {
    let (mut seen, mut stack) = (FxHashSet::<Type>::default(), Vec::new());
    for func in module.funcs.values() {
        stack.extend(func.param_types().into_iter().chain([func.result]));
        func.body.walk(&mut |op| {
            stack.extend(op.results.iter().map(|&value| func.ty(value)).filter(|ty| !seen.contains(ty)))
        });
        while let Some(ty) = stack.pop() {
            if seen.insert(ty) {
                stack.extend(if let TypeKind::Named(_) = ty.kind() {
                    vec![module.definition(ty)]
                } else {
                    ty.children()
                });
            }
        }
    }
    module.types.retain(|&name: &Symbol, _| seen.contains(&Type::named(name)));
}
