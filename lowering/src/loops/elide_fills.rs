//! Skips the part of a fill or copy that a kernel then overwrites, as in `List.repeat(0, n)` followed by a loop of `set`.
//!
//! The list starts with undefined items. Those that the kernel leaves are written just before it, and any other path
//! writes them all before its first use of the list. Sound if the kernel reads no item of that list, and nothing before
//! those points asks more than its length and uniqueness.

use super::{has_candidates, is_vector_or_above, transform_funcs};
use crate::edit::{Substitution, copy_block, count_to};
use crate::{Context, Level, Pass};
use rustc_hash::FxHashMap;
use terrace_analysis::DefUse;
use terrace_dialects::ops::{arith, array, flow, list, proved, rc};
use terrace_dialects::{Block, Builder, Control, Diagnostic, Module, Op, Type, Value};

pub const PASS: Pass =
    Pass::optional("elide-fills", Level::Rc, "Skips the items of a fill or copy that a kernel overwrites.", run)
        .deciding(&["arrays"])
        .when(is_vector_or_above);

/// What a list's items have yet to become.
enum Contents {
    /// What this region yields, which ignores its row and column.
    Repeated(Block),
    /// The items of this list, which is then released.
    Copied(Value),
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, overwrites_items) {
        return Ok(());
    }
    transform_funcs(module, cx, overwrites_items, |func, _, defs, cx| {
        let (mut b, mut locations) = (Builder::new(std::mem::take(&mut func.locals), func.loc), Vec::new());
        visit_block(&mut b, &mut func.body, defs, &mut locations);
        func.locals = b.locals;
        for &loc in &locations {
            cx.taken("kernel", func.name, loc, "fill elided: only the items that a later kernel leaves are written");
        }
        !locations.is_empty()
    });
    Ok(())
}

fn overwrites_items(op: &Op) -> bool {
    let is_unused =
        |region: &Block| !region.any(&mut |op| region.params[2..].iter().any(|it| op.operands.contains(it)));
    op.is(&array::UPDATE) && is_unused(&op.regions[0])
}

fn visit_block(b: &mut Builder, block: &mut Block, defs: &DefUse, locations: &mut Vec<terrace_dialects::Loc>) {
    let mut index = 0;
    while let Some(op) = block.ops.get_mut(index) {
        if op.def.control != Control::Iterate {
            op.regions.iter_mut().for_each(|region| visit_block(b, region, defs, locations));
        }
        let (op, later_ops) = (&block.ops[index], &block.ops[index + 1..]);
        let fill = find_fill(op, defs);
        let kernel = (fill.is_some() || op.is(&rc::UNIQUE)).then(|| find_kernel(later_ops, op.result())).flatten();
        // A kernel that reads the original shows that it is shared, and so would be copied.
        if kernel.is_some_and(|it| fill.is_some() || it.regions[0].collect_free_values().contains(&op.operands[0])) {
            let (list, mut rest) = (op.result(), Block { params: Vec::new(), ops: later_ops.to_vec() });
            b.loc = op.loc;
            locations.push(op.loc);
            b.begin();
            let (operands, contents) = match fill {
                Some(fill) => {
                    let count = b.binary(&arith::MULI, fill.operands[1], fill.operands[2]);
                    ([fill.operands[0], count], Contents::Repeated(fill.regions[0].clone()))
                }
                None => {
                    let length = b.infer(Op::new(&list::LEN, [op.operands[0]]));
                    let empty = b.value(Op::new(&list::WITH_CAPACITY, [length]), b.ty(list));
                    ([empty, length], Contents::Copied(op.operands[0]))
                }
            };
            b.push(Op::new(&array::GROW, operands).with_results([list]));
            sink_contents(b, &mut rest, list, &contents);
            block.ops.truncate(index);
            block.ops.extend(b.end([]).ops.into_iter().chain(rest.ops));
        }
        index += 1;
    }
}

/// The kernel that `op` is or holds, if that fills a new list with one value.
fn find_fill<'a>(op: &'a Op, defs: &DefUse) -> Option<&'a Op> {
    let [fill, exit] = &op.regions.first().filter(|_| op.is(&flow::BLOCK))?.ops[..] else { return None };
    let is_result =
        fill.is(&array::APPEND) && exit.target() == Some(op.label()) && exit.operands[..] == fill.results[..];
    let region = fill.regions.first().filter(|_| is_result)?;
    let is_invariant = |op: &Op| {
        [&arith::CONSTANT, &flow::RECORD, &flow::YIELD].contains(&op.def)
            && !op.operands.iter().any(|it| region.params.contains(it))
    };
    let is_new = defs.get(fill.operands[0]).is_some_and(|it| it.is(&list::WITH_CAPACITY));
    (is_new && region.ops.iter().all(is_invariant)).then_some(fill)
}

/// The index of the first op that may need the items of `list`, and whether it is the last to use the list.
fn find_first_use(ops: &[Op], list: Value) -> Option<(usize, bool)> {
    let is_query = |op: &Op| op.is(&list::LEN) || op.is(&array::IS_UNIQUE);
    let index = ops.iter().position(|op| op.any(|op| op.operands.contains(&list) && !is_query(op)))?;
    Some((index, !ops[index + 1..].iter().any(|op| op.any(|op| op.operands.contains(&list)))))
}

/// What the first use of a list does with it, if it is also the last.
enum Use {
    Forwards,
    Overwrites,
    /// It runs one of its regions once, and those use the list.
    Branches,
}

fn classify_use(op: &Op, list: Value) -> Option<Use> {
    match op.def.control {
        _ if op.is(&rc::UNIQUE) => Some(Use::Forwards),
        Control::Branch | Control::Block => Some(Use::Branches),
        _ => (overwrites_items(op) && !op.regions[0].collect_free_values().contains(&list)).then_some(Use::Overwrites),
    }
}

fn find_kernel(ops: &[Op], list: Value) -> Option<&Op> {
    let (index, _) = find_first_use(ops, list).filter(|&(_, is_last)| is_last)?;
    match classify_use(&ops[index], list)? {
        Use::Forwards => find_kernel(&ops[index + 1..], ops[index].result()),
        Use::Overwrites => Some(&ops[index]),
        Use::Branches => ops[index].regions.iter().find_map(|region| find_kernel(&region.ops, list)),
    }
}

fn sink_contents(b: &mut Builder, block: &mut Block, list: Value, contents: &Contents) {
    let Some((index, is_last)) = find_first_use(&block.ops, list) else { return };
    let mut rest = Block { params: Vec::new(), ops: block.ops.split_off(index) };
    let op = &mut rest.ops[0];
    match classify_use(op, list).filter(|_| is_last) {
        Some(Use::Branches) => op.regions.iter_mut().for_each(|region| sink_contents(b, region, list, contents)),
        Some(Use::Forwards) => {
            let result = op.result();
            sink_contents(b, &mut rest, result, contents);
        }
        kernel => {
            b.begin();
            let mut substitution = Substitution::default();
            substitution.insert(list, build_gaps(b, list, contents, kernel.map(|_| &*op)));
            substitution.apply(&mut rest);
            block.ops.extend(b.end([]).ops);
        }
    }
    block.ops.extend(rest.ops);
}

/// Writes the items before, between and after the rows of `kernel`, or all of them. Returns the list.
fn build_gaps(b: &mut Builder, list: Value, contents: &Contents, kernel: Option<&Op>) -> Value {
    let (length, zero, one) =
        (b.infer(Op::new(&list::LEN, [list])), b.constant(0, Type::I64), b.constant(1, Type::I64));
    let build_range = |b: &mut Builder, list, from, until| {
        let (count, item) = (b.binary(&arith::SUBI, until, from), b.ty(list).item().expect("it is a list"));
        let params = [Type::I64, Type::I64, item].map(|ty| b.locals.value(ty));
        let region = match contents {
            Contents::Repeated(region) => {
                Block { params: params.into(), ..copy_block(region, None, &mut b.locals, &mut FxHashMap::default()) }
            }
            &Contents::Copied(original) => b.block(params, |b| {
                let index = b.binary(&arith::ADDI, params[1], from);
                let item = b.infer(Op::new(&proved::GET, [original, index]));
                b.push(Op::new(&flow::YIELD, [item]));
            }),
        };
        b.infer(Op::new(&array::UPDATE, [list, from, count, one, count]).with_regions([region]))
    };
    let filled = if let Some(&[_, start, pitch, rows, columns]) = kernel.map(|kernel| &kernel.operands[..]) {
        // Adjacent rows count as one, and rows that overlap or run backwards as none.
        let (is_dense, is_single) = (b.compare("eq", pitch, columns), b.compare_with("eq", rows, 1));
        let (is_one_run, total) = (b.binary(&arith::ORI, is_dense, is_single), b.binary(&arith::MULI, rows, columns));
        let is_spaced = b.compare("sgt", pitch, columns);
        let run_count = b.select(is_spaced, rows, zero);
        let (run_count, run_length) = (b.select(is_one_run, one, run_count), b.select(is_one_run, total, columns));
        let is_empty = b.compare_with("eq", total, 0);
        let run_count = b.select(is_empty, zero, run_count);
        let gap_count = b.binary(&arith::ADDI, run_count, one);
        count_to(b, gap_count, vec![list, zero], |b, run, state| {
            let (offset, is_last) = (b.binary(&arith::MULI, run, pitch), b.compare("eq", run, run_count));
            let run_start = b.binary(&arith::ADDI, start, offset);
            let until = b.select(is_last, length, run_start);
            vec![build_range(b, state[0], state[1], until), b.binary(&arith::ADDI, run_start, run_length)]
        })[0]
    } else {
        build_range(b, list, zero, length)
    };
    if let &Contents::Copied(original) = contents {
        b.push(Op::new(&rc::DEC, [original]));
    }
    filled
}
