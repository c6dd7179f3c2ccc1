//! Writes a match's decision trees and arms as `flow` ops.

use super::rows::{self, Access, Key, MAX_ALTERNATIVES, Path, Paths, Row};
use super::strings;
use super::tree::{Planner, Tree};
use crate::edit::{Substitution, break_to, copy_block, end_labelled, push_last};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::{arith, flow, list};
use terrace_dialects::{Attr, Block, Builder, Control, Diagnostic, Label, Module, Op, Pattern, Type, Value};
use terrace_runtime::Trap;

/// An arm of up to this many ops is copied for each alternative, which keeps its bindings borrowed.
const COPIED_ARM_SIZE: usize = 24;

/// What follows when a row has matched.
enum Continuation {
    Body(Block),
    /// A jump, with the bindings, to a body that the arm's alternatives share.
    Shared(Label),
    Emitted,
}

struct Emitter<'a> {
    b: &'a mut Builder,
    module: &'a Module,
    bindings: &'a mut Substitution,
    paths: Paths,
    subject: Value,
    /// The fields already read on the way to the current block, and the order in which they were.
    projections: FxHashMap<Access, Value>,
    read_order: Vec<Access>,
    rows: Vec<Row>,
    sequels: Vec<Continuation>,
    /// The join point of each row that more than one leaf reaches.
    joins: FxHashMap<usize, Label>,
    done: Label,
}

pub fn compile(
    b: &mut Builder,
    module: &Module,
    mut op: Op,
    is_sequential: bool,
    bindings: &mut Substitution,
) -> Result<(), Diagnostic> {
    let (subject, done) = (op.operands[0], b.locals.label());
    let (paths, projections, read_order, rows, sequels, joins) = Default::default();
    let mut e = Emitter { b, module, bindings, paths, subject, projections, read_order, rows, sequels, joins, done };
    let arms = std::mem::take(&mut op.regions);
    let (mut first, mut shared, count) = (0, Vec::new(), arms.len());
    let mut first_unguarded = 0;
    e.b.begin();
    for (index, (pattern, arm)) in op.patterns().iter().zip(arms).enumerate() {
        let has_guard = arm.ops.iter().any(|op| op.def.control == Control::Guard);
        let rows = rows::flatten(module, &mut e.paths, pattern, e.b.ty(subject)).ok_or_else(|| {
            Diagnostic::error(
                op.loc,
                format!("a pattern with more than {MAX_ALTERNATIVES} alternatives is not supported"),
            )
        })?;
        shared.extend(e.add_arm(rows, arm));
        if has_guard {
            first_unguarded = e.rows.len();
        } else if is_sequential && index + 1 == count {
            e.omit_implied_tests(first_unguarded);
        }
        // A failed guard goes on to the later arms, so those start a group of their own. The last two share one, which
        // gives an `if` the shape that the loop passes expect.
        if has_guard || (is_sequential && index + 2 < count) || index + 1 == count {
            e.group(first, std::mem::take(&mut shared));
            first = e.rows.len();
        }
    }
    let message = literal(b, Trap::NoMatch.message());
    b.push(Op::new(&flow::CRASH, [message]));
    end_labelled(b, done, op.results);
    Ok(())
}

impl Emitter<'_> {
    /// Returns the body, with its label, if the arm's alternatives share it.
    fn add_arm(&mut self, rows: Vec<Row>, mut arm: Block) -> Option<(Label, Block)> {
        let alternatives = rows.len();
        self.rows.extend(rows);
        if alternatives > 1 && (arm.params.is_empty() || arm.size() > COPIED_ARM_SIZE) {
            let label = self.b.locals.label();
            self.sequels.extend((0..alternatives).map(|_| Continuation::Shared(label)));
            return Some((label, arm));
        }
        for _ in 1..alternatives {
            self.bindings.apply(&mut arm);
            self.sequels.push(Continuation::Body(copy_block(&arm, None, &mut self.b.locals, &mut Default::default())));
        }
        self.sequels.push(Continuation::Body(arm));
        None
    }

    /// If the rows from `first` on cover every value, the last needs no test. The crash after it would have an effect, and
    /// so keep alive a match whose result is unused.
    fn omit_implied_tests(&mut self, first: usize) {
        if !Planner::plan(self.module, &self.paths, &self.rows[first..], first).may_fail() {
            self.rows.last_mut().into_iter().for_each(|row| row.tests.clear());
        }
    }

    /// Emits the rows from `first` on. Control goes on after this only if none of them is taken.
    fn group(&mut self, first: usize, shared: Vec<(Label, Block)>) {
        let tree = Planner::plan(self.module, &self.paths, &self.rows[first..], first);
        let mut leaves = vec![0; self.rows.len() - first];
        count_leaves(&tree, first, &mut leaves);
        let joined: Vec<_> = (first..).zip(leaves).filter(|(_, leaves)| *leaves > 1).map(|(row, _)| row).collect();
        self.joins = joined.iter().map(|&row| (row, self.b.locals.label())).collect();
        let (failed, scope) = (self.b.locals.label(), self.read_order.len());
        (0..1 + shared.len() + joined.len()).for_each(|_| self.b.begin());
        self.tree(&tree, failed, failed);
        for row in joined {
            self.forget(scope);
            end_labelled(self.b, self.joins[&row], []);
            self.sequel(row, failed);
        }
        for (label, mut body) in shared {
            end_labelled(self.b, label, std::mem::take(&mut body.params));
            self.body(body, failed);
        }
        self.forget(scope);
        end_labelled(self.b, failed, []);
    }

    /// `fallback` is where a failed test goes, and `failed` where a failed guard does.
    fn tree(&mut self, tree: &Tree, fallback: Label, failed: Label) {
        let region = |e: &mut Self, tree: &Tree, fallback| {
            let scope = e.read_order.len();
            e.b.begin();
            e.tree(tree, fallback, failed);
            e.forget(scope);
            e.b.end([])
        };
        match tree {
            Tree::Fail => self.b.push(break_to(fallback, [])),
            Tree::Leaf(row) if self.joins.contains_key(row) => self.b.push(break_to(self.joins[row], [])),
            Tree::Leaf(row) => self.sequel(*row, failed),
            Tree::Sequence(trees) => {
                for tree in &trees[..trees.len() - 1] {
                    let next = self.b.locals.label();
                    let region = region(self, tree, next);
                    self.b.push(Op::new(&flow::BLOCK, []).with(Attr::Label(next)).with_regions([region]));
                }
                self.tree(&trees[trees.len() - 1], fallback, failed);
            }
            Tree::AtLeast(path, bound, branches) => {
                let (length, bound) = (self.emit_projection(*path), self.b.constant(*bound, Type::I64));
                let is_long = self.b.compare("uge", length, bound);
                let regions = branches.each_ref().map(|tree| region(self, tree, fallback));
                push_last(self.b, Op::new(&flow::IF, [is_long]).with_regions(regions));
            }
            Tree::Switch(path, cases, other) => {
                let (value, ty) = (self.emit_projection(*path), self.paths[*path].1);
                let mut regions: Vec<_> = cases.iter().map(|(_, tree)| region(self, tree, fallback)).collect();
                if ty == Type::STR || ty.is_float() {
                    let mut texts = Vec::new();
                    for ((key, _), region) in cases.iter().zip(regions) {
                        match key {
                            Key::Str(text) => texts.push((text.as_str(), region)),
                            Key::Number(bits) => {
                                let number = self.b.constant(*bits, ty);
                                let is_equal = self.b.compare("oeq", value, number);
                                self.b.when(is_equal, true, |b| b.ops().extend(region.ops));
                            }
                        }
                    }
                    strings::choose(self.b, value, texts);
                    return other.iter().for_each(|other| self.tree(other, fallback, failed));
                }
                regions.extend(other.iter().map(|other| region(self, other, fallback)));
                let keys = cases.iter().map(|(key, _)| if let Key::Number(key) = key { vec![*key] } else { vec![] });
                let keys: Vec<_> = keys.chain(other.iter().map(|_| Vec::new())).collect();
                if ty != Type::I1 {
                    return push_last(
                        self.b,
                        Op::new(&flow::SWITCH, [value]).with(Attr::Cases(keys)).with_regions(regions),
                    );
                }
                if keys[0] == [0] {
                    regions.reverse();
                }
                push_last(self.b, Op::new(&flow::IF, [value]).with_regions(regions));
            }
        }
    }

    fn sequel(&mut self, row: usize, failed: Label) {
        let mut bindings = std::mem::take(&mut self.rows[row].bindings);
        // Slices come last: taking one consumes the list, which is in place only if nothing reads it later.
        bindings.sort_by_key(|&(_, path)| matches!(self.paths[path].0, Access::Between(..)));
        let mut values: Vec<_> =
            bindings.into_iter().map(|(index, path)| (index, self.emit_projection(path))).collect();
        values.sort_unstable();
        let values = values.into_iter().map(|(_, value)| value);
        match std::mem::replace(&mut self.sequels[row], Continuation::Emitted) {
            Continuation::Shared(label) => self.b.push(break_to(label, values)),
            Continuation::Body(body) => {
                for (&param, value) in body.params.iter().zip(values) {
                    self.bindings.insert(param, value);
                    if let (Some(name), None) = (self.b.locals.name(param), self.b.locals.name(value)) {
                        self.b.locals.set_name(value, name);
                    }
                }
                self.body(body, failed);
            }
            Continuation::Emitted => unreachable!("a row that two leaves reach has a join point"),
        }
    }

    fn body(&mut self, body: Block, failed: Label) {
        for op in body.ops {
            match op.def.control {
                Control::Guard => self.b.when(op.operands[0], false, |b| b.push(break_to(failed, []).at(op.loc))),
                Control::Yield => self.b.push(break_to(self.done, op.operands).at(op.loc)),
                _ => self.b.push(op),
            }
        }
    }

    /// Reads a field of the subject, unless that has been done on the way here.
    fn emit_projection(&mut self, path: Path) -> Value {
        let (access, ty) = self.paths[path];
        if let Some(&value) = self.projections.get(&access) {
            return value;
        }
        let op = match access {
            Access::Subject => return self.subject,
            Access::Payload(parent, variant, _) => {
                let union = self.emit_projection(parent);
                let op = Op::new(&flow::PAYLOAD, [union]).with(Attr::Variant(variant));
                for (field, value) in (0..).zip(self.b.values(op, self.module.field_types(self.b.ty(union), variant))) {
                    self.remember(Access::Payload(parent, variant, field), value);
                }
                return self.projections[&access];
            }
            Access::Field(parent, field) => {
                Op::new(&flow::GET, [self.emit_projection(parent)]).with(Attr::Field(field))
            }
            Access::Length(parent) => Op::new(&list::LEN, [self.emit_projection(parent)]),
            Access::Item(parent, index) => {
                Op::new(&list::GET, [self.emit_projection(parent), self.b.constant(index as u128, Type::I64)])
            }
            Access::ItemFromEnd(parent, back) => {
                Op::new(&list::GET, [self.emit_projection(parent), self.length_less(parent, back)])
            }
            Access::Between(parent, first, last) => {
                let start = self.b.constant(first as u128, Type::I64);
                Op::new(&list::SLICE, [self.emit_projection(parent), start, self.length_less(parent, first + last)])
            }
        };
        let value = self.b.value(op, ty);
        self.remember(access, value);
        value
    }

    fn length_less(&mut self, list: Path, count: usize) -> Value {
        let length = self.paths.insert_full((Access::Length(list), Type::I64)).0;
        let operands = [self.emit_projection(length), self.b.constant(count as u128, Type::I64)];
        self.b.infer(Op::new(&arith::SUBI, operands))
    }

    fn remember(&mut self, access: Access, value: Value) {
        self.projections.insert(access, value);
        self.read_order.push(access);
    }

    /// Forgets the fields read since there were `count`, as their block ends.
    fn forget(&mut self, count: usize) {
        self.read_order.drain(count..).for_each(|access| _ = self.projections.remove(&access));
    }
}

pub fn literal(b: &mut Builder, text: &str) -> Value {
    b.value(Op::new(&flow::LITERAL, []).with(Attr::Literal(Pattern::Str(text.into()).into())), Type::STR)
}

fn count_leaves(tree: &Tree, first: usize, leaves: &mut [usize]) {
    let children: Vec<&Tree> = match tree {
        Tree::Leaf(row) => return leaves[row - first] += 1,
        Tree::Fail => return,
        Tree::Switch(_, cases, other) => cases.iter().map(|(_, tree)| tree).chain(other.as_deref()).collect(),
        Tree::AtLeast(_, _, branches) => branches.iter().collect(),
        Tree::Sequence(trees) => trees.iter().collect(),
    };
    children.into_iter().for_each(|child| count_leaves(child, first, leaves));
}
