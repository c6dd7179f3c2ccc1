//! Writes a very long block as calls to several functions, because LLVM takes more than linear time over one.
//!
//! Reference counts are explicit by now, so a value is only its scalars. A run of ops takes those that it uses as parameters.
//! It returns the number of the exit that it took, and leaves that exit's scalars in a slot of its caller.

use super::builder::{I64, POINTER, scalars};
use super::emitter::symbol_of;
use super::functions::Kind;
use super::joins::Join;
use super::{Emitter, Memory, Scalar, Word};
use crate::attributes::{DEBUG, KEEP_CALLS};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Control, Label, Op, TypeKind, Value};

/// A block is outlined if it has this many ops of its own, and this many with those nested in them.
const MIN_BLOCK_LENGTH: usize = 100;
const MIN_BLOCK_OPS: usize = 3000;
const MAX_RUN_OPS: usize = 600;
/// A run stays inline if it takes and returns more scalars than this, which would be more code than the run itself.
const MAX_PASSED_SCALARS: usize = 400;

/// Where control goes after a run.
#[derive(Clone, Copy)]
enum Exit {
    Next,
    Return,
    Break(Label),
}

/// The `arith.constant` that defines each of these values. They are repeated, so that LLVM still sees them.
type Constants<'a> = FxHashMap<Value, &'a Op>;

/// Reading a field of a record takes no code.
fn count_ops(op: &Op) -> usize {
    let mut count = 0;
    op.any(|op| {
        count += usize::from(!op.is(&flow::GET));
        false
    });
    count
}

/// Each scalar's offset in the slot, and then the slot's size.
fn compute_offsets(scalars: &[Scalar]) -> Vec<usize> {
    let sizes = scalars.iter().map(|scalar| (scalar.bytes() as usize).next_multiple_of(8));
    [0].into_iter().chain(sizes.scan(0, |end, size| Some(*end + size).inspect(|&next| *end = next))).collect()
}

impl Emitter<'_> {
    pub(super) fn should_outline(&self, ops: &[Op]) -> bool {
        ops.len() >= MIN_BLOCK_LENGTH
            && self.body.nesting == 0
            && !self.body.is_outlined
            && !self.target.arch.is_gpu()
            && !self.is_counting()
            && self.ir.attributes.get(DEBUG).is_none_or(|value| value != KEEP_CALLS)
            && ops.iter().map(count_ops).sum::<usize>() >= MIN_BLOCK_OPS
    }

    /// Writes `ops`, which `end` follows. Returns `None` if control never gets past them.
    pub(super) fn emit_outlined(&mut self, ops: &[Op], end: &Op) -> Option<()> {
        let candidates = self.get_current_func().body.ops.iter().chain(ops);
        let constants: Constants =
            candidates.filter(|op| op.is(&arith::CONSTANT)).map(|op| (op.result(), op)).collect();
        let mut last_uses = FxHashMap::default();
        for (index, op) in ops.iter().chain([end]).enumerate() {
            last_uses.extend(op.collect_used_values().into_iter().map(|value| (value, index)));
        }
        let mut start = 0;
        while start < ops.len() {
            let mut op_count = 0;
            let fits = |op: &&Op| {
                op_count += count_ops(op);
                op_count <= MAX_RUN_OPS && self.can_outline(op)
            };
            let length = ops[start..].iter().take_while(fits).count();
            let run = &ops[start..start + length.max(1)];
            start += run.len();
            if length < MAX_RUN_OPS / 10 && op_count <= MAX_RUN_OPS || length == 0 {
                self.ops(run)?;
                continue;
            }
            let results = run.iter().flat_map(|op| op.results.iter().copied());
            let live_results = results.filter(|result| last_uses.get(result).is_some_and(|&index| index >= start));
            self.emit_run(run, &Vec::from_iter(live_results), &constants)?;
        }
        Some(())
    }

    /// A context or an unmanaged pointer may point into the frame that creates it.
    fn can_outline(&self, op: &Op) -> bool {
        let may_point_to_frame =
            |&result: &Value| matches!(self.ty(result).kind(), TypeKind::Context(_) | TypeKind::Pointer(..));
        let mut loops = FxHashSet::default();
        !op.any(|op| {
            loops.extend(op.defined_label());
            op.results.iter().any(may_point_to_frame)
                || (op.def.control == Control::Continue && !loops.contains(&op.label()))
        })
    }

    fn repeat_constants(&mut self, values: &[Value], constants: &Constants) {
        values.iter().for_each(|value| _ = self.ops(std::slice::from_ref(constants[value])));
    }

    fn emit_run(&mut self, run: &[Op], live_results: &[Value], constants: &Constants) -> Option<()> {
        let defined: FxHashSet<_> = run.iter().flat_map(|op| op.results.iter().copied()).collect();
        let used: IndexSet<_, FxBuildHasher> = run.iter().flat_map(Op::collect_used_values).collect();
        let split_constants = |values: &mut dyn Iterator<Item = Value>| -> (Vec<_>, Vec<_>) {
            values.partition(|value| constants.contains_key(value))
        };
        let (used_constants, inputs) = split_constants(&mut used.into_iter().filter(|it| !defined.contains(it)));
        let (live_constants, outputs) = split_constants(&mut live_results.iter().copied());
        if self.scalars_of(&inputs).len() + self.scalars_of(&outputs).len() > MAX_PASSED_SCALARS {
            return self.ops(run);
        }
        let (arguments, outer_constants) = (self.flatten(&inputs), self.flatten(&used_constants));
        let outer_joins = (std::mem::take(&mut self.frame.joins), self.frame.exit.take());
        let (name, loc) =
            (format!("{}.part{}", symbol_of(self.get_current_func().name), self.symbols.len()), self.body.loc);
        let mut exits = Vec::new();
        self.define(&name, Kind::Internal, &[vec![POINTER], scalars(&arguments)].concat(), &[I64], |e, params| {
            (e.body.is_outlined, e.body.loc) = (true, loc);
            e.bind(&inputs, &params[1..]);
            e.repeat_constants(&used_constants, constants);
            let mut emit_exit = |e: &mut Self, exit: Exit, words: Vec<Word>| {
                let offsets = compute_offsets(&scalars(&words));
                words.iter().zip(offsets).for_each(|(&word, offset)| e.store(params[0], offset, word, Memory::Unknown));
                let number = e.index(exits.len());
                e.return_scalars(&[number]);
                exits.push((exit, scalars(&words)));
            };
            if e.ops(run).is_some() {
                emit_exit(e, Exit::Next, e.flatten(&outputs));
            }
            let mut breaks = Vec::from_iter(std::mem::take(&mut e.frame.joins));
            breaks.sort_by_key(|(label, _)| *label);
            let breaks = breaks.into_iter().map(|(label, join)| (Exit::Break(label), join));
            for (exit, join) in breaks.chain([(Exit::Return, e.frame.exit.take())]) {
                e.enter(join).into_iter().for_each(|words| emit_exit(e, exit, words));
            }
        });
        (self.frame.joins, self.frame.exit) = outer_joins;
        self.bind(&inputs, &arguments);
        self.bind(&used_constants, &outer_constants);
        let slot_size = exits.iter().filter_map(|(_, scalars)| compute_offsets(scalars).pop()).max();
        let slot = self.slot(slot_size.unwrap_or(0));
        let taken = self.call(&name, Kind::Internal, &[vec![slot], arguments].concat(), &[I64])[0];
        let mut next: Join = None;
        for (number, (exit, scalars)) in exits.iter().enumerate() {
            let ([selected, other], is_taken) =
                ([(); 2].map(|()| self.add_block(&[]).0), self.compare_with("eq", taken, number as u128));
            self.branch_to(is_taken, selected, other);
            self.body.insertion_block = selected;
            let offsets = scalars.iter().zip(compute_offsets(scalars));
            let words =
                Vec::from_iter(offsets.map(|(&scalar, offset)| self.load(slot, offset, scalar, Memory::Unknown)));
            match *exit {
                Exit::Next => self.jump_to_join(&mut next, &words),
                Exit::Return => self.jump_to_exit(&words),
                Exit::Break(label) => self.jump_to_label(label, &words),
            }
            self.body.insertion_block = other;
        }
        self.emit_unreachable();
        let words = self.enter(next)?;
        self.bind(&outputs, &words);
        self.repeat_constants(&live_constants, constants);
        Some(())
    }
}
