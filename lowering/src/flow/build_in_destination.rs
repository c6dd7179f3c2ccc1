//! Has the code that builds a list only to be concatenated, as in `join_map`, append to the destination instead.
//!
//! Sound because the list's versions are only appended to and passed on, so nothing observes the items before them. The
//! destination is a loop's parameter that nothing else uses meanwhile, so it is no more shared than it was.

use crate::edit::count_uses;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{DefUse, transfers};
use terrace_dialects::ops::{flow, list, rc};
use terrace_dialects::{Attr, Block, Builder, Control, Diagnostic, Func, Loc, Module, Op, Value};

pub const PASS: Pass = Pass::optional(
    "build-in-destination",
    Level::Flow,
    "Appends the items of a list that a loop only concatenates straight to the destination.",
    run,
);

/// The most values that one list may pass through.
const MAX_VERSIONS: usize = 256;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    cx.change_funcs(module, |func, _, cx| {
        if func.body.any(&mut |op| op.is_loop() && op.regions[0].ops.iter().any(|op| op.is(&list::CONCAT))) {
            for loc in rewrite_loops(func) {
                cx.taken("fusion", func.name, loc, "list built in its destination: it is not copied there");
            }
        }
    });
    Ok(())
}

struct Facts {
    defs: DefUse,
    /// The values that are passed for each result of a join and each parameter of a loop.
    sources: FxHashMap<Value, Vec<Value>>,
    use_counts: Vec<u32>,
}

/// The values that a list passes through.
#[derive(Default)]
struct Versions {
    all: FxHashSet<Value>,
    /// Those that it starts as.
    origins: FxHashSet<Value>,
}

impl Versions {
    /// A second origin would find the destination shared with the first, and copy it.
    fn has_one_origin_on_each_path(&self, ops: &[Op]) -> bool {
        let has_origin = |op: &Op| op.any(|op| op.results.iter().any(|result| self.origins.contains(result)));
        let yields_origin = |region: &Block| region.yielded().is_some() && region.ops.iter().any(has_origin);
        let mut has_started = false;
        ops.iter().filter(|op| has_origin(op)).all(|op| {
            let is_first = !has_started;
            has_started = op.def.control != Control::Branch || op.regions.iter().any(yields_origin);
            let is_once = matches!(op.def.control, Control::Next | Control::Branch | Control::Block);
            is_first && is_once && op.regions.iter().all(|region| self.has_one_origin_on_each_path(&region.ops))
        })
    }
}

fn rewrite_loops(func: &mut Func) -> Vec<Loc> {
    let mut facts =
        Facts { defs: DefUse::new(&func.body), sources: FxHashMap::default(), use_counts: count_uses(func) };
    transfers(func).into_iter().for_each(|(value, receiver)| facts.sources.entry(receiver).or_default().push(value));
    let (mut locations, mut changed) = (Vec::new(), FxHashSet::default());
    func.rewrite(|b, mut op| {
        let body = op.regions.first().filter(|_| op.is_loop());
        let index = body
            .and_then(|it| it.ops.iter().position(|op| op.is(&list::CONCAT) && it.params.contains(&op.operands[0])));
        if let Some(index) = index
            && let Some(versions) = facts.find_construction(&op.regions[0], index)
            && versions.all.is_disjoint(&changed)
        {
            locations.push(op.regions[0].ops[index].loc);
            changed.extend(op.regions[0].ops[index].results.iter().chain(&op.regions[0].params));
            redirect(b, &mut op.regions[0], index, &versions);
        }
        b.push(op);
    });
    locations
}

fn is_extension(op: &Op) -> bool {
    [&list::APPEND, &rc::PUSH, &list::CONCAT].contains(&op.def)
}

fn is_new_list(op: &Op) -> bool {
    op.is(&list::OF) || op.is(&list::WITH_CAPACITY)
}

impl Facts {
    /// For the concatenation at `index` in a loop's body: the versions of its second operand.
    fn find_construction(&self, body: &Block, index: usize) -> Option<Versions> {
        let [destination, last] = body.ops[index].operands[..] else { return None };
        let (mut versions, mut worklist, mut use_count) = (Versions::default(), vec![last], 0);
        while let Some(value) = worklist.pop() {
            use_count += 1;
            if !versions.all.insert(value) {
                continue;
            }
            (versions.all.len() <= MAX_VERSIONS && value.index() < self.use_counts.len()).then_some(())?;
            match (self.sources.get(&value), self.defs.get(value)) {
                (Some(sources), _) => worklist.extend(sources),
                (None, Some(op)) if is_extension(op) => worklist.push(op.operands[0]),
                _ => _ = versions.origins.insert(value),
            }
        }
        let defines_version = |op: &Op| op.any(|op| op.results.iter().any(|it| versions.all.contains(it)));
        let first = body.ops[..index].iter().position(defines_version)?;
        let ops = &body.ops[first..index];
        let mut origin_count = 0;
        for op in ops {
            op.any(|op| {
                origin_count +=
                    op.results.iter().filter(|it| versions.origins.contains(it) && op.results.len() == 1).count();
                false
            });
        }
        let is_linear = versions.all.iter().map(|it| self.use_counts[it.index()]).sum::<u32>() == use_count;
        let is_destination_free = !ops.iter().any(|op| op.any(|op| op.operands.contains(&destination)));
        let is_confined = origin_count == versions.origins.len()
            && !body.params.iter().any(|param| versions.all.contains(param))
            && !ops.iter().any(|op| !op.regions.is_empty() && op.has_nonlocal_exit())
            && versions.has_one_origin_on_each_path(ops);
        let saves_allocation = versions.origins.iter().any(|&it| self.defs.get(it).is_some_and(is_new_list));
        (is_linear && is_destination_free && is_confined && saves_allocation).then_some(versions)
    }
}

/// Starts each origin of the list from the destination, and removes the concatenation at `index`.
fn redirect(b: &mut Builder, body: &mut Block, index: usize, versions: &Versions) {
    let concatenation = body.ops.remove(index);
    let (destination, last) = (concatenation.operands[0], concatenation.operands[1]);
    b.rewrite(body, &mut |b, mut op| {
        op.operands.iter_mut().filter(|it| **it == concatenation.result()).for_each(|it| *it = last);
        let Some(&origin) = op.results.first().filter(|it| versions.origins.contains(it)) else { return b.push(op) };
        let start = if op.is(&list::WITH_CAPACITY) {
            Op::new(&rc::RESERVE, [destination, op.operands[0]])
        } else if op.is(&list::OF) {
            let list =
                op.operands.iter().fold(destination, |list, &item| b.infer(Op::new(&list::APPEND, [list, item])));
            let copy = Op::new(&flow::BLOCK, []).with(Attr::Label(b.locals.label()));
            copy.with_regions([b.yielding_block(|_| vec![list])])
        } else {
            op.results[0] = b.locals.duplicate(origin);
            let built = op.result();
            b.push(op);
            Op::new(&list::CONCAT, [destination, built])
        };
        b.push(start.with_results([origin]));
    });
}
