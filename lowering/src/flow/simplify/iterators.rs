//! Has a loop carry the state of an iterator, and not the closures that hold it.
//!
//! An iterator is a tree of records and closures, and its step usually returns a tree of the same shape. The pass
//! speculates that it does: it builds the tree anew from its leaves at the top of the loop, inlines the step, and
//! inspects the values on the back edge. A failed speculation leaves the function as it was.

use super::inline::Inliner;
use super::{Transforms, dead_code, rebuild, thread};
use crate::edit::{
    Substitution, break_to, count_uses, end_labelled, for_each_exit, push_last, remove_unreachable_functions,
};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashSet;
use terrace_analysis::DefUse;
use terrace_dialects::ops::flow;
use terrace_dialects::{
    Builder, Control, Diagnostic, Func, Label, Loc, Module, Op, OpDef, Role, Type, TypeKind, Value,
};

pub const PASS: Pass = Pass::optional(
    "unpack-iterators",
    Level::Flow,
    "Has loops carry the state of iterators, and not their closures.",
    run,
)
.deciding(&["arrays"])
.when(|strategy| !strategy.is("arrays", "scalar"));

/// Bounds on the work for one function: its ops, its loops, the nodes of a tree, and the rounds of simplifying.
const MAX_OPS: usize = 3000;
const MAX_LOOPS: usize = 24;
const MAX_NODES: usize = 48;
const MAX_ROUNDS: usize = 16;

/// Stands for the leaves of the next tree, until that is known.
static LEAVES: OpDef = OpDef::new("iterator.leaves", "The leaves of a tree.")
    .syntax("%tree : type")
    .operands(&[terrace_dialects::Shape::Any.consume()])
    .any_results();

/// The records and closures that a value is made of.
enum Tree {
    Leaf(Type),
    Node(Op, Vec<Tree>),
}

struct Unpacker<'a, 'c> {
    module: &'a Module,
    cx: &'a mut Context<'c>,
    /// Inlines whatever takes or returns an iterator.
    inliner: &'a Inliner,
    holders: &'a FxHashSet<Type>,
}

/// Whether a value of this type can hold a function.
fn holds_function(module: &Module, ty: Type, seen: &mut FxHashSet<Type>) -> bool {
    matches!(ty.kind(), TypeKind::Func(..))
        || (ty.item().is_none()
            && seen.insert(ty)
            && module.definition(ty).children().into_iter().any(|it| holds_function(module, it, seen)))
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let types: FxHashSet<_> = module.funcs.values().flat_map(|func| func.locals.all().map(|it| func.ty(it))).collect();
    let holders: FxHashSet<_> =
        types.into_iter().filter(|&ty| holds_function(module, ty, &mut FxHashSet::default())).collect();
    let is_iterator = |ty: Type| holders.contains(&ty) && module.fields(ty).is_some();
    let has_loop = |func: &Func| {
        func.body.any(&mut |op| op.is(&flow::LOOP) && op.operands.iter().any(|&it| is_iterator(func.ty(it))))
    };
    let consumers: FxHashSet<_> = module.funcs.values().filter(|func| has_loop(func)).map(|func| func.name).collect();
    if consumers.is_empty() {
        return Ok(());
    }
    let mut inliner = Inliner::default();
    let keeps_calls = super::keeps_calls(module);
    for func in
        module.funcs.values().filter(|func| !func.is_global && (!keeps_calls || cx.sources.is_library(func.loc)))
    {
        let is_part = holders.contains(&func.result) || func.param_types().into_iter().any(is_iterator);
        inliner.finish(func, if is_part { 1 } else { usize::MAX });
    }
    let uses_iterator = |func: &&Func| {
        consumers.contains(&func.name)
            || func.body.any(&mut |op| op.is(&flow::CALL) && op.operands.iter().any(|&it| is_iterator(func.ty(it))))
    };
    let mut unpacker = Unpacker { module, cx, inliner: &inliner, holders: &holders };
    let candidates = module.funcs.values().filter(uses_iterator).filter(|func| func.body.size() <= MAX_OPS);
    let changed: Vec<_> = candidates.filter_map(|func| unpacker.function(func)).collect();
    changed.into_iter().for_each(|func| module.add(func));
    remove_unreachable_functions(module);
    Ok(())
}

impl Unpacker<'_, '_> {
    fn function(&mut self, original: &Func) -> Option<Func> {
        let (mut func, mut failures, mut is_changed) = (self.simplify_to_fixpoint(original.clone()), 0, false);
        for _ in 0..MAX_LOOPS {
            let Some((guess, tree, loc)) = self.speculate_unpacking(func.clone(), failures) else { break };
            let mut guess = self.simplify_to_fixpoint(guess);
            tracing::trace!(guess = %guess.display(self.module));
            if confirm(&mut guess, &tree) {
                self.cx.taken(
                    "iterator",
                    func.name,
                    loc,
                    "this loop carries its iterator's state, and calls none of its closures",
                );
                (func, is_changed) = (self.simplify_to_fixpoint(guess), true);
            } else {
                self.cx.missed("iterator", func.name, loc, "this loop's iterator may change its shape as it goes");
                failures += 1;
            }
        }
        is_changed.then_some(func)
    }

    /// Simplifies until nothing more is inlined, threaded or split.
    fn simplify_to_fixpoint(&mut self, mut func: Func) -> Func {
        let remarks = self.cx.remarks.take();
        let mut size = 0;
        for round in 1..=MAX_ROUNDS {
            func = rebuild::rebuild(self.module, &func, self.inliner, Transforms::ALL, self.cx);
            dead_code::remove(&mut func);
            let is_resized = std::mem::replace(&mut size, func.body.size()) != size;
            if round == MAX_ROUNDS || size > 2 * MAX_OPS {
                break;
            }
            let mut next = func.clone();
            self.merge_joins(&mut next);
            self.sink_predecessors(&mut next);
            if thread::jumps(&mut next) || self.split_joins(&mut next) {
                func = next;
            } else if !is_resized {
                break;
            }
        }
        self.cx.remarks = remarks;
        func
    }

    /// Where a join only hands its result to another, has its ways lead straight there, so that they can be threaded.
    fn merge_joins(&self, func: &mut Func) {
        fn redirect(join: &mut Op, label: Label) {
            for_each_exit(join, &mut |exit| {
                let end = exit.ops.pop().expect("a block has a terminator");
                let inner = exit.ops.last_mut().filter(|inner| inner.is_join() && inner.results == end.operands);
                let is_passed_on = inner.map(|inner| redirect(inner, label)).is_some();
                let jump = if is_passed_on { Op::new(&flow::UNREACHABLE, []) } else { break_to(label, end.operands) };
                exit.ops.push(jump.at(end.loc));
            });
            join.results.clear();
        }
        func.rewrite(|b, mut op| match op.results[..] {
            [result] if op.is_join() && self.holders.contains(&b.ty(result)) => {
                let label = b.locals.label();
                redirect(&mut op, label);
                b.begin();
                push_last(b, op);
                end_labelled(b, label, [result]);
            }
            _ => b.push(op),
        });
    }

    /// Moves a join into the block that follows it, if that starts by branching on its result.
    fn sink_predecessors(&self, func: &mut Func) {
        let uses = count_uses(func);
        func.rewrite(|b, mut op| {
            let predecessor = b.ops().last().filter(|it| it.is_join() && it.results.len() == 1).map(Op::result);
            if let Some(result) = predecessor.filter(|&it| op.is(&flow::BLOCK) && self.holders.contains(&b.ty(it))) {
                let (mut inside, mut block) = (0, &mut op.regions[0]);
                while block.ops[0].is(&flow::BLOCK) {
                    block = &mut block.ops[0].regions[0];
                }
                block.walk(&mut |op| inside += op.operands.iter().filter(|&&it| it == result).count() as u32);
                if block.ops[0].def.control == Control::Branch && inside == uses[result.index()] {
                    block.ops.splice(0..0, b.ops().pop());
                }
            }
            b.push(op);
        });
    }

    /// Where every way into a join builds the same thing, passes its fields, and builds it after the join.
    fn split_joins(&self, func: &mut Func) -> bool {
        let (defs, mut is_changed) = (DefUse::new(&func.body), false);
        func.rewrite(|b, mut op| {
            let (mut built, mut at) = (Vec::new(), 0);
            while op.is_join() && at < op.results.len() {
                let mut makers = Vec::new();
                if self.holders.contains(&b.ty(op.results[at])) {
                    for_each_exit(&mut op, &mut |exit| makers.push(defs.get(exit.terminator().operands[at])));
                }
                let first = makers
                    .first()
                    .copied()
                    .flatten()
                    .filter(|it| matches!(it.def.role, Role::Construct | Role::Closure));
                let Some(first) =
                    first.filter(|first| makers.iter().all(|it| it.is_some_and(|it| is_alike(it, first))))
                else {
                    at += 1;
                    continue;
                };
                let (parts, mut makers) =
                    (first.operands.iter().map(|&it| b.locals.duplicate(it)), makers.iter().flatten());
                let mut whole = Op::new(first.def, parts).with_results([op.results.remove(at)]).at(first.loc);
                whole.attrs.clone_from(&first.attrs);
                op.results.extend(whole.operands.clone());
                for_each_exit(&mut op, &mut |exit| {
                    let end = exit.ops.len() - 1;
                    exit.ops[end].operands.remove(at);
                    exit.ops[end].operands.extend(makers.next().into_iter().flat_map(|it| it.operands.clone()));
                });
                built.push(whole);
            }
            is_changed |= !built.is_empty();
            b.push(op);
            b.ops().extend(built.into_iter().rev());
        });
        is_changed
    }

    fn tree(&self, value: Value, func: &Func, defs: &DefUse, budget: &mut usize) -> Tree {
        let is_node =
            |op: &&Op| (op.is(&flow::RECORD) || op.is(&flow::CLOSURE)) && self.holders.contains(&func.ty(value));
        let Some(op) = defs.get(value).filter(is_node).filter(|_| *budget > 0) else {
            return Tree::Leaf(func.ty(value));
        };
        *budget -= 1;
        let parts = op.operands.iter().map(|&part| self.tree(part, func, defs, budget)).collect();
        Tree::Node(op.clone(), parts)
    }

    /// Unpacks one loop that starts with a known tree, after passing over `skipped` others.
    fn speculate_unpacking(&self, mut func: Func, skipped: usize) -> Option<(Func, Tree, Loc)> {
        let (defs, mut found) = (DefUse::new(&func.body), Vec::new());
        func.body.walk(&mut |op| {
            for (at, &first) in op.operands.iter().enumerate().filter(|_| op.is(&flow::LOOP)) {
                let tree = self.tree(first, &func, &defs, &mut { MAX_NODES });
                found.extend(matches!(&tree, Tree::Node(root, _) if root.is(&flow::RECORD)).then_some((
                    op.label(),
                    at,
                    tree,
                    op.loc,
                )));
            }
        });
        let (label, at, tree, loc) = found.into_iter().nth(skipped)?;
        let mut substitution = Substitution::default();
        func.rewrite(|b, mut op| {
            if op.is(&flow::CONTINUE) && op.label() == label {
                let next = op.operands.remove(at);
                op.operands.extend(b.values(Op::new(&LEAVES, [next]), tree.leaf_types()));
            } else if op.def.control == Control::Loop && op.label() == label {
                let (first, body) = (op.operands.remove(at), &mut op.regions[0]);
                tree.find_leaves(first, &defs, &mut |leaf| op.operands.push(leaf));
                b.begin();
                let old = body.params.remove(at);
                substitution.insert(old, tree.build(b, &mut body.params));
                body.ops.splice(0..0, b.end([]).ops);
            }
            b.push(op);
        });
        substitution.apply(&mut func.body);
        Some((func, tree, loc))
    }
}

fn is_alike(a: &Op, b: &Op) -> bool {
    (a.def, &a.attrs, a.operands.len()) == (b.def, &b.attrs, b.operands.len())
}

/// Passes on the leaves of each next tree, and returns whether they all have the shape of the first.
fn confirm(func: &mut Func, tree: &Tree) -> bool {
    let (defs, mut substitution, mut fits) = (DefUse::new(&func.body), Substitution::default(), true);
    func.rewrite(|b, op| {
        if !op.is(&LEAVES) {
            return b.push(op);
        }
        let mut results = op.results.iter();
        fits &= tree.find_leaves(op.operands[0], &defs, &mut |leaf| {
            results.next().into_iter().for_each(|&result| substitution.insert(result, leaf));
        });
    });
    substitution.apply(&mut func.body);
    fits
}

impl Tree {
    fn leaf_types(&self) -> Vec<Type> {
        match self {
            Self::Leaf(ty) => vec![*ty],
            Self::Node(_, parts) => parts.iter().flat_map(Self::leaf_types).collect(),
        }
    }

    /// Visits the leaves of `value`, and returns whether it has this shape.
    fn find_leaves(&self, value: Value, defs: &DefUse, visit: &mut impl FnMut(Value)) -> bool {
        let Self::Node(node, parts) = self else {
            visit(value);
            return true;
        };
        defs.get(value).filter(|op| is_alike(op, node)).is_some_and(|op| {
            parts.iter().zip(&op.operands).all(|(part, &operand)| part.find_leaves(operand, defs, visit))
        })
    }

    /// Builds the tree from new values, which it adds to `leaves`.
    fn build(&self, b: &mut Builder, leaves: &mut Vec<Value>) -> Value {
        match self {
            Self::Leaf(ty) => {
                leaves.push(b.locals.value(*ty));
                leaves[leaves.len() - 1]
            }
            Self::Node(node, parts) => {
                let mut op = Op::new(node.def, parts.iter().map(|part| part.build(b, leaves)).collect::<Vec<_>>());
                op.attrs.clone_from(&node.attrs);
                b.value(op, b.ty(node.result()))
            }
        }
    }
}
