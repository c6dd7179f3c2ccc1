//! Moves each pure op into the innermost branch that holds all its uses, but never into a loop.
//!
//! Moves only ops on numbers, and constructors, whose result would have held their operands just as long. So no list
//! lives longer than it did, and a value that only one branch needs is allocated only there.

use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_dialects::ops::arith;
use terrace_dialects::{Block, Control, Diagnostic, Func, Module, Op, OpId, Role};

pub const PASS: Pass = Pass::optional("sink", Level::Flow, "Moves pure ops into the branches that use them.", run)
    .on_request()
    .also_after("leave-hl");

/// A block's position in the function. Blocks are numbered in the order of a walk.
#[derive(Clone, Copy)]
struct Nest {
    parent: usize,
    /// Whether it runs at most once for each run of its parent.
    runs_once: bool,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for func in module.funcs.values_mut() {
        let (mut nests, mut ops) = (Vec::new(), Vec::new());
        number(&func.body, Nest { parent: 0, runs_once: false }, &mut nests, &mut ops);
        let moves = destinations(func, &nests, &ops);
        for (op, _) in ops.iter().filter(|(op, _)| moves.contains_key(&op.id())) {
            cx.taken("sink", func.name, op.loc, format_args!("only a branch needs this `{}`", op.def.name));
        }
        let mut arrivals = vec![Vec::new(); nests.len()];
        carry(&mut func.body, &moves, &mut arrivals, &mut 0);
    }
    Ok(())
}

fn number<'f>(block: &'f Block, nest: Nest, nests: &mut Vec<Nest>, ops: &mut Vec<(&'f Op, usize)>) {
    let parent = nests.len();
    nests.push(nest);
    for op in &block.ops {
        ops.push((op, parent));
        let runs_once = matches!(op.def.control, Control::Branch | Control::Block);
        op.regions.iter().for_each(|region| number(region, Nest { parent, runs_once }, nests, ops));
    }
}

/// The block that each moving op goes to. Going backwards settles an op's users before the op.
fn destinations(func: &Func, nests: &[Nest], ops: &[(&Op, usize)]) -> FxHashMap<OpId, usize> {
    let common = |mut a: usize, mut b: usize| {
        while a != b {
            (a, b) = (nests[a.max(b)].parent, a.min(b));
        }
        a
    };
    let mut needed_in = vec![None; func.locals.count()];
    let mut moves = FxHashMap::default();
    for &(op, home) in ops.iter().rev() {
        let users = op.results.iter().filter_map(|result| needed_in[result.index()]).reduce(common);
        let mut destination = users.filter(|_| can_run_late(func, op)).unwrap_or(home);
        for inner in std::iter::successors(Some(destination), |&it| Some(nests[it].parent)).take_while(|&it| it != home)
        {
            destination = if nests[inner].runs_once { destination } else { nests[inner].parent };
        }
        moves.extend((destination != home).then_some((op.id(), destination)));
        for operand in &op.operands {
            needed_in[operand.index()] =
                Some(needed_in[operand.index()].map_or(destination, |other| common(destination, other)));
        }
    }
    moves
}

fn can_run_late(func: &Func, op: &Op) -> bool {
    let holds_operands = matches!(op.def.role, Role::Construct | Role::Closure);
    op.def.effects.is_pure()
        && op.def.control == Control::Next
        && !op.is(&arith::CONSTANT)
        && (holds_operands || op.operands.iter().all(|&operand| func.ty(operand).bit_width().is_some()))
}

fn carry(block: &mut Block, moves: &FxHashMap<OpId, usize>, arrivals: &mut [Vec<Op>], next: &mut usize) {
    let own = std::mem::replace(&mut block.ops, std::mem::take(&mut arrivals[*next]));
    *next += 1;
    for mut op in own {
        op.regions.iter_mut().for_each(|region| carry(region, moves, arrivals, next));
        moves.get(&op.id()).map_or(&mut block.ops, |&destination| &mut arrivals[destination]).push(op);
    }
}
