//! The driver of rewrites. It lays a function's ops out in slots, with each value's definition and users at hand.

use super::Rewrite;
use crate::Context;
use std::collections::VecDeque;
use terrace_dialects::ops::arith;
use terrace_dialects::{Block, Builder, Diagnostic, Func, Op, OpDef, Value};

/// Rewrites that are still going after this many for each original op are taken to undo one another.
const MAX_REWRITES_PER_OP: usize = 100;

/// What a [`Rewrite`] can see and build.
pub struct Rewriter {
    /// Adds ops in front of the one being rewritten.
    pub b: Builder,
    slots: Vec<Slot>,
    /// By the value's index.
    links: Vec<Links>,
    waiting: VecDeque<usize>,
}

#[derive(Default)]
struct Slot {
    /// Its regions are empty until the end. A slot without an op stands for its replacement, if any.
    op: Option<Op>,
    regions: Vec<Vec<usize>>,
    replacement: Vec<usize>,
    is_waiting: bool,
}

#[derive(Clone, Default)]
struct Links {
    definition: Option<usize>,
    /// May list slots that have since been emptied.
    users: Vec<usize>,
    uses: usize,
}

impl Rewriter {
    /// The op whose result `value` is. Its regions, if it has any, look empty.
    pub fn definition(&self, value: Value) -> Option<&Op> {
        self.slots[self.links.get(value.index())?.definition?].op.as_ref()
    }

    /// The operands of `op`, if it is one of `defs` and has `N` of them.
    pub fn operands<const N: usize>(&self, op: &Op, defs: &[&OpDef]) -> Option<[Value; N]> {
        defs.contains(&op.def).then(|| op.operands[..].try_into().ok())?
    }

    /// The same for the op that defines `value`.
    pub fn defined_by<const N: usize>(&self, value: Value, defs: &[&OpDef]) -> Option<[Value; N]> {
        self.operands(self.definition(value)?, defs)
    }

    /// The bits of a constant number.
    pub fn number(&self, value: Value) -> Option<u128> {
        self.definition(value).filter(|op| op.is(&arith::CONSTANT)).map(Op::number)
    }

    /// How many operands name `value`.
    pub fn uses(&self, value: Value) -> usize {
        self.links.get(value.index()).map_or(0, |links| links.uses)
    }

    fn add(&mut self, ops: Vec<Op>) -> Vec<usize> {
        self.links.resize(self.b.locals.count(), Links::default());
        let add = |mut op: Op| {
            let slot = self.slots.len();
            self.slots.push(Slot::default());
            self.enqueue(slot);
            op.results.iter().for_each(|result| self.links[result.index()].definition = Some(slot));
            op.operands.iter().for_each(|&operand| self.note_use(operand, slot));
            let regions = op.regions.iter_mut().map(|region| self.add(std::mem::take(&mut region.ops))).collect();
            (self.slots[slot].regions, self.slots[slot].op) = (regions, Some(op));
            slot
        };
        ops.into_iter().map(add).collect()
    }

    fn note_use(&mut self, value: Value, user: usize) {
        self.links[value.index()].users.push(user);
        self.links[value.index()].uses += 1;
    }

    fn enqueue(&mut self, slot: usize) {
        if !std::mem::replace(&mut self.slots[slot].is_waiting, true) {
            self.waiting.push_back(slot);
        }
    }

    /// Forgets the uses of an op that has left its slot.
    fn release(&mut self, op: &Op) {
        for operand in &op.operands {
            self.links[operand.index()].uses -= 1;
            self.links[operand.index()].definition.into_iter().for_each(|slot| self.enqueue(slot));
        }
    }

    fn replace_uses(&mut self, old: Value, new: Value) {
        for user in std::mem::take(&mut self.links[old.index()].users) {
            let mut operands = self.slots[user].op.iter_mut().flat_map(|op| &mut op.operands);
            if let Some(operand) = operands.find(|operand| **operand == old) {
                *operand = new;
                self.note_use(new, user);
                self.enqueue(user);
            }
        }
    }

    /// The ops and the value that `rewrite` would put in the place of `op`.
    fn attempt(&mut self, rewrite: &Rewrite, op: &Op) -> Option<(Vec<Op>, Value)> {
        let first_new = self.b.locals.count();
        self.b.loc = op.loc;
        self.b.begin();
        let value = (rewrite.apply)(self, op);
        let (built, value) = (self.b.end([]), value.filter(|&value| value != op.result())?);
        let lives_no_longer =
            |it: &Value| it.index() >= first_new || self.b.ty(*it).bit_width().is_some() || op.operands.contains(it);
        let is_safe = lives_no_longer(&value) && !built.any(&mut |op| !op.operands.iter().all(lives_no_longer));
        is_safe.then_some((built.ops, value))
    }

    fn collect(&mut self, slots: Vec<usize>, block: &mut Block) {
        for slot in slots {
            let Slot { op, regions, replacement, .. } = std::mem::take(&mut self.slots[slot]);
            self.collect(replacement, block);
            if let Some(mut op) = op {
                regions.into_iter().zip(&mut op.regions).for_each(|(slots, region)| self.collect(slots, region));
                block.ops.push(op);
            }
        }
    }
}

pub(super) fn run(func: &mut Func, rewrites: &[Rewrite], cx: &mut Context) -> Result<(), Diagnostic> {
    let b = Builder::new(std::mem::take(&mut func.locals), func.loc);
    let mut r = Rewriter { b, slots: Vec::new(), links: Vec::new(), waiting: VecDeque::new() };
    let body = r.add(std::mem::take(&mut func.body.ops));
    let mut budget = r.slots.len() * MAX_REWRITES_PER_OP;
    while let Some(slot) = r.waiting.pop_front() {
        r.slots[slot].is_waiting = false;
        let Some(op) = r.slots[slot].op.take_if(|op| op.regions.is_empty() && op.results.len() == 1) else { continue };
        if op.def.effects.is_pure() && r.uses(op.result()) == 0 {
            r.release(&op);
            continue;
        }
        let Some((rewrite, (ops, value))) = rewrites.iter().find_map(|it| Some((it, r.attempt(it, &op)?))) else {
            r.slots[slot].op = Some(op);
            continue;
        };
        let create_error =
            |what| Diagnostic::error(op.loc, format!("internal error: the rewrite `{}` {what}", rewrite.name));
        budget = budget.checked_sub(1).ok_or_else(|| create_error("never stops applying"))?;
        if r.b.ty(value) != r.b.ty(op.result()) {
            return Err(create_error("returns a value of another type"));
        }
        cx.taken(rewrite.name, func.name, op.loc, format_args!("this `{}` is rewritten", op.def.name));
        if let (Some(name), None) = (r.b.locals.name(op.result()), r.b.locals.name(value)) {
            r.b.locals.set_name(value, name);
        }
        r.slots[slot].replacement = r.add(ops);
        r.replace_uses(op.result(), value);
        r.release(&op);
    }
    r.collect(body, &mut func.body);
    func.locals = r.b.locals;
    Ok(())
}
