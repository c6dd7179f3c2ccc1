//! Fuses a map or filter into the one map, filter, fold or counted loop that reads its result.
//!
//! Fusing interleaves the two bodies. Sound if their effects commute: either one of them has none that can be observed,
//! or they can only crash, and with one and the same message.

use super::expand_lists::{append_if, count_of_indices, is_over_list};
use crate::edit::{Substitution, count_uses, for_each_func};
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::{CountedLoop, DefUse, EffectAnalysis, Term, has_local_preconditions};
use terrace_dialects::ops::{flow, list, proved};
use terrace_dialects::{Block, Builder, Control, Diagnostic, Func, Module, Op, Ownership, Role, Symbol, Type, Value};

pub const PASS: Pass = Pass::optional("fuse-lists", Level::Flow, "Joins chains of maps, filters and folds.", run)
    .deciding(&["arrays"])
    .when(|strategy| !strategy.is("arrays", "scalar"));

/// How far before its reader a map may stand, and how many ops a fused body may have.
const MAX_DISTANCE: usize = 200;
const MAX_SIZE: usize = 2000;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !module.funcs.values().any(|func| func.body.any(&mut is_over_list)) {
        return Ok(());
    }
    let effects = cx.analyses.get::<EffectAnalysis>(module);
    for_each_func(module, |func, module| {
        if !func.body.any(&mut is_over_list) {
            return;
        }
        super::fuse_concat_fold::rewrite(func, module, cx);
        let lengths = forward_lengths(func);
        let (uses, defs) = (count_uses(func), DefUse::new(&func.body));
        let b = Builder::new(std::mem::take(&mut func.locals), func.loc);
        let substitution = Substitution::default();
        let mut fuser = Fuser { module, effects: &effects, cx, name: func.name, b, uses, defs, lengths, substitution };
        fuser.block(&mut func.body);
        fuser.substitution.apply(&mut func.body);
        func.locals = fuser.b.locals;
    });
    Ok(())
}

/// Reads the length of each map's result from its source, which leaves the result to the ops that need its items.
/// Returns the terms whose minimum each map's length is.
fn forward_lengths(func: &mut Func) -> FxHashMap<Value, Vec<Term>> {
    let (mut lengths, mut substitution) = (FxHashMap::<Value, Value>::default(), Substitution::default());
    // Any other list keeps its own length, which is what its checks compare with.
    let mut other_uses = count_uses(func);
    func.body.walk(&mut |op| {
        if op.is(&list::LEN) || is_over_list(op) || op.is(&proved::GET) {
            other_uses[op.operands[0].index()] -= 1;
        }
    });
    func.rewrite(|b, op| {
        let may_go = op.is(&list::LEN) && other_uses[op.operands[0].index()] == 0;
        if op.is(&list::INDICES) {
            lengths.insert(op.result(), op.operands[0]);
        } else if op.is(&flow::MAP) {
            let known = lengths.get(&op.operands[0]).copied();
            lengths.insert(op.result(), known.unwrap_or_else(|| b.infer(Op::new(&list::LEN, [op.operands[0]]))));
        } else if let Some(&length) = op.operands.first().and_then(|list| lengths.get(list)).filter(|_| may_go) {
            return substitution.insert(op.result(), length);
        }
        b.push(op);
    });
    substitution.apply(&mut func.body);
    let defs = DefUse::new(&func.body);
    dead_code::remove(func);
    lengths.into_iter().map(|(list, length)| (list, defs.collect_min_terms(substitution.get(length)))).collect()
}

struct Fuser<'a, 'c> {
    module: &'a Module,
    effects: &'a EffectAnalysis,
    cx: &'a mut Context<'c>,
    name: Symbol,
    b: Builder,
    uses: Vec<u32>,
    defs: DefUse,
    lengths: FxHashMap<Value, Vec<Term>>,
    substitution: Substitution,
}

/// How an op reads a list.
#[derive(Clone, Copy)]
enum Reading {
    /// The list is what the op runs over.
    Source,
    /// The op at this index in its body gets the item at the index. Unless it reads them all, it may stop short.
    Item { at: usize, reads_all: bool },
}

impl Fuser<'_, '_> {
    /// Goes backwards, so that a chain is absorbed from its end.
    fn block(&mut self, block: &mut Block) {
        let mut done = Vec::with_capacity(block.ops.len());
        while let Some(mut op) = block.ops.pop() {
            self.b.loc = op.loc;
            while self.absorb_one(&mut block.ops, &mut op) {}
            op.regions.iter_mut().for_each(|region| self.block(region));
            done.push(op);
        }
        done.reverse();
        block.ops = done;
    }

    /// Fuses the last of the `earlier` ops that `reader` can take in.
    fn absorb_one(&mut self, earlier: &mut Vec<Op>, reader: &mut Op) -> bool {
        let readings = self.readings(reader);
        let makes = |op: &Op| (op.is(&flow::MAP) || op.is(&flow::FILTER)).then(|| readings.get(&op.result())).flatten();
        let nearby = earlier.iter().enumerate().rev().take(if readings.is_empty() { 0 } else { MAX_DISTANCE });
        let candidates: Vec<_> = nearby.filter_map(|(at, op)| Some((at, *makes(op)?))).collect();
        for (at, reading) in candidates {
            let made_by = earlier[at].def.name;
            if let Some(find_missed_reason) = self.find_missed_reason(&earlier[at], &earlier[at + 1..], reader, reading)
            {
                self.cx.missed(
                    "fusion",
                    self.name,
                    reader.loc,
                    format_args!("the `{made_by}` before it is not fused: {find_missed_reason}"),
                );
                continue;
            }
            self.cx.taken(
                "fusion",
                self.name,
                reader.loc,
                format_args!("the `{made_by}` before it is fused into this loop"),
            );
            let producer = earlier.remove(at);
            match reading {
                Reading::Item { at, .. } => self.replace_get(producer, &mut reader.regions[0], at),
                Reading::Source => {
                    if !reader.is(&flow::FOLD) && (reader.is(&flow::FILTER) || producer.is(&flow::FILTER)) {
                        earlier.push(self.turn_into_fold(reader));
                    }
                    self.replace_source(producer, reader);
                }
            }
            return true;
        }
        false
    }

    fn readings(&self, reader: &Op) -> FxHashMap<Value, Reading> {
        let mut found = FxHashMap::default();
        let (index, length) = if is_over_list(reader) {
            found.insert(reader.operands[0], Reading::Source);
            let length = self.lengths.get(&reader.operands[0]).cloned();
            (reader.regions[0].params.last().copied().filter(|_| !reader.is(&flow::FILTER)), length)
        } else {
            let Some(counted) = CountedLoop::new(reader, &self.defs) else { return found };
            let is_whole =
                counted.has_single_exit && !counted.includes_limit && self.defs.constant(counted.start) == Some(0);
            (Some(counted.index), is_whole.then(|| self.defs.collect_min_terms(counted.limit)))
        };
        let steps = &reader.regions[0].ops;
        for (at, op) in steps.iter().enumerate().filter(|(_, op)| op.is(&proved::GET)) {
            let is_always =
                steps[..at].iter().filter(|op| op.has_nonlocal_exit()).count() <= usize::from(reader.is(&flow::LOOP));
            let reads_all = is_always && length.is_some() && length.as_ref() == self.lengths.get(&op.operands[0]);
            if Some(self.substitution.get(op.operands[1])) == index {
                found.entry(op.operands[0]).or_insert(Reading::Item { at, reads_all });
            }
        }
        found
    }

    fn is_used(&self, value: Value) -> bool {
        self.uses.get(value.index()).is_some_and(|&uses| uses > 0)
    }

    fn find_missed_reason(&self, producer: &Op, between: &[Op], reader: &Op, reading: Reading) -> Option<&'static str> {
        let (body, holds_references) = (&producer.regions[0], |value| !self.module.is_trivial(self.b.ty(value)));
        let yields = |op: &Op| op.is(&flow::LOOP) || op.regions[0].terminator().is(&flow::YIELD);
        let needs_indices = match reading {
            Reading::Source => {
                !reader.is(&flow::FILTER) && reader.regions[0].params.last().is_some_and(|&it| self.is_used(it))
            }
            Reading::Item { .. } => true,
        };
        let updates = |op: &Op| {
            let consumes = |at: usize| op.ownership(at) == Ownership::Consume && holds_references(op.operands[at]);
            op.def.control == Control::Next && op.def.role != Role::Construct && (0..op.operands.len()).any(consumes)
        };
        let effects = self.effects.within(self.module, &self.b.locals, &self.defs);
        let producer_effects = effects.summarize([producer]);
        let may_stop_short =
            matches!(reading, Reading::Item { reads_all: false, .. }) || between.iter().any(Op::has_nonlocal_exit);
        let get_length_terms = |list| self.lengths.get(&list).cloned().unwrap_or_else(|| vec![Term::Length(list)]);
        let can_run_earlier = |op| has_local_preconditions(op, &self.b.locals, &self.defs, &get_length_terms);
        if self.uses[producer.result().index()] != 1 {
            Some("something else uses its result")
        } else if producer.is(&flow::FILTER) && needs_indices {
            Some("this needs the indices of the items that it keeps")
        } else if body.size() + reader.regions[0].size() > MAX_SIZE {
            Some("together they would be too large")
        } else if !reader.is(&flow::MAP)
            && yields(producer)
            && producer.is(&flow::MAP)
            && holds_references(body.terminator().operands[0])
            && body.any(&mut Op::is_loop)
        {
            Some("it builds a table, which is faster to fill in one pass")
        } else if body.collect_free_values().into_iter().any(holds_references)
            && between.iter().chain([reader]).any(|op| op.any(updates))
        {
            Some("a list or string that it reads might be updated first, and so copied")
        } else if !producer_effects.is_unobservable() && may_stop_short {
            Some("it may crash or have effects at an item that this does not read")
        } else if !producer_effects.commutes_with(&effects.summarize(between.iter().chain([reader])))
            || (!producer_effects.is_unobservable() && !between.iter().chain([reader]).all(can_run_earlier))
            || !yields(producer)
            || !yields(reader)
        {
            Some("fusing could change the order of effects, or which crash comes first")
        } else {
            None
        }
    }

    /// Makes a map or filter a fold that appends, and returns the op for its first state.
    fn turn_into_fold(&mut self, reader: &mut Op) -> Op {
        let (b, ty) = (&mut self.b, reader.result());
        let (empty, state, body) = (b.locals.duplicate(ty), b.locals.duplicate(ty), &mut reader.regions[0]);
        let yielded = body.ops.pop().map(|end| end.operands[0]).expect("the reader yields");
        b.begin();
        let next = match body.params[..] {
            [item] => {
                body.params.push(b.locals.value(Type::I64));
                append_if(b, yielded, state, item)
            }
            _ => b.infer(Op::new(&list::APPEND, [state, yielded])),
        };
        b.push(Op::new(&flow::YIELD, [next]));
        body.ops.extend(b.end([]).ops);
        body.params.insert(0, state);
        reader.def = &flow::FOLD;
        reader.operands.push(empty);
        Op::new(&list::OF, []).with_results([empty]).at(reader.loc)
    }

    fn replace_source(&mut self, mut producer: Op, reader: &mut Op) {
        let (mut first, second) = (producer.regions.remove(0), &mut reader.regions[0]);
        let produced = first.ops.pop().map(|end| end.operands[0]).expect("the producer yields");
        let item = second.params.len() - 2;
        let old_item = std::mem::replace(&mut second.params[item], first.params[0]);
        if producer.is(&flow::MAP) {
            self.substitution.insert(old_item, produced);
            let old_index = std::mem::replace(&mut second.params[item + 1], first.params[1]);
            self.substitution.insert(old_index, first.params[1]);
            self.uses[first.params[1].index()] += u32::from(self.is_used(old_index));
            second.ops.splice(0..0, first.ops);
        } else {
            self.substitution.insert(old_item, first.params[0]);
            let (state, kept) = (second.params[0], Block { params: Vec::new(), ops: std::mem::take(&mut second.ops) });
            let body = self.b.block([], |b| {
                b.ops().extend(first.ops);
                let skipped = b.block([], |b| b.push(Op::new(&flow::YIELD, [state])));
                let next = b.value(Op::new(&flow::IF, [produced]).with_regions([kept, skipped]), b.ty(state));
                b.push(Op::new(&flow::YIELD, [next]));
            });
            second.ops = body.ops;
        }
        reader.operands[0] = producer.operands[0];
    }

    fn replace_get(&mut self, mut map: Op, body: &mut Block, at: usize) {
        let (mut first, get) = (map.regions.remove(0), &body.ops[at]);
        let produced = first.ops.pop().map(|end| end.operands[0]).expect("the producer yields");
        let (source, index) = (map.operands[0], get.operands[1]);
        self.substitution.insert(get.result(), produced);
        self.substitution.insert(first.params[1], index);
        match count_of_indices(source, &self.defs) {
            Some(_) => self.substitution.insert(first.params[0], index),
            None => {
                first.ops.insert(0, Op::new(&proved::GET, [source, index]).with_results([first.params[0]]).at(map.loc))
            }
        }
        body.ops.splice(at..=at, first.ops);
    }
}
