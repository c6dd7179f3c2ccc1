//! Inlines calls and simplifies what that exposes, before counts are placed.
//!
//! Guarantees that effects and crashes keep their order, and that no value is used later than it
//! was, except a part in place of its whole. So a list that was updated in place still is.
//! Callees are finished before their callers, and each function takes a bounded number of rounds.

mod duplicate;
mod facts;
mod fold;
mod inline;
mod iterators;
mod rebuild;
mod steps;
mod thread;

pub use iterators::PASS as UNPACK_ITERATORS;
pub use steps::PASS as INLINE_STEPS;

use crate::edit::{detach_body, remove_unreachable_functions};
use crate::parallel::choose_thread_count;
use crate::transforms::dead_code;
use crate::{Context, Level, Pass, PassOption, attributes};
use inline::Inliner;
use rustc_hash::FxHashSet;
use terrace_analysis::CallGraph;
use terrace_dialects::{Diagnostic, Func, Module, Op, Role, Symbol};

pub const PASS: Pass = Pass::optional(
    "simplify",
    Level::Flow,
    "Inlines, folds constants and known variants, shares repeated work, threads jumps and removes dead code.",
    run,
)
.with_options(&[
    PassOption::new("all", "true", "Does each of the following that is not set. Control flow is tidied regardless."),
    PassOption::new("inline", "true", "Inlines calls and constant globals."),
    PassOption::new("fold", "true", "Folds ops on constants."),
    PassOption::new("cases", "true", "Resolves branches on known variants and numbers, and reads of known fields."),
    PassOption::new("cse", "true", "Shares repeated reads and arithmetic."),
    PassOption::new("thread", "true", "Sends a path that has just decided a branch straight to its arm."),
    PassOption::new("dce", "true", "Removes unused pure ops and unreachable functions."),
]);

/// Which transforms of the pass are to run.
#[derive(Clone, Copy)]
struct Transforms {
    inline: bool,
    fold: bool,
    cases: bool,
    cse: bool,
    thread: bool,
    dce: bool,
}

impl Transforms {
    const ALL: Self = Self { inline: true, fold: true, cases: true, cse: true, thread: true, dce: true };

    fn new(cx: &Context) -> Self {
        let [inline, fold, cases, cse, thread, dce] = ["inline", "fold", "cases", "cse", "thread", "dce"]
            .map(|part| cx.option(if cx.pass.setting(part).is_some() { part } else { "all" }));
        Self { inline, fold, cases, cse, thread, dce }
    }
}

const MAX_ROUNDS: usize = 5;
/// The members of a larger recursive group, such as a state machine, are not inlined: each would take in its successors.
const MAX_INLINED_GROUP: usize = 128;

/// Whether each function of the user has to keep a frame of its own, for a debugger.
fn keeps_calls(module: &Module) -> bool {
    module.attributes.get(attributes::DEBUG).is_some_and(|value| value == attributes::KEEP_CALLS)
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let parts = Transforms::new(cx);
    if parts.dce {
        remove_unreachable_functions(module);
    }
    let calls = CallGraph::new(module);
    let (mut inliner, sources) = (Inliner::default(), cx.sources);
    let (keeps_calls, is_quick) = (keeps_calls(module), crate::quick_path::is_selected(module));
    let add_result = |module: &mut Module, inliner: &mut Inliner, func: Func, group_size: usize| {
        if parts.inline
            && group_size <= MAX_INLINED_GROUP
            && (!keeps_calls || sources.is_library(func.loc))
            && (!is_quick || inline::is_inlined_on_quick_path(&func, module))
        {
            inliner.finish(&func, calls.references(func.name));
        }
        module.add(func);
    };
    for layer in calls.partition_into_layers() {
        let (singles, groups): (Vec<_>, Vec<_>) = layer.into_iter().partition(|component| component.len() == 1);
        let funcs = Vec::from_iter(singles.iter().map(|component| detach_body(&mut module.funcs[&component[0]])));
        let thread_count = choose_thread_count(&funcs);
        let simplify = |func: Func, (): &mut (), cx: &mut Context| simplify_func(module, &func, &inliner, parts, cx);
        for func in cx.map_jobs(funcs, thread_count, |_| (), simplify) {
            add_result(module, &mut inliner, func, 1);
        }
        for group in groups {
            for name in order_group(module, &group) {
                let func = simplify_func(module, &module.funcs[&name], &inliner, parts, cx);
                add_result(module, &mut inliner, func, group.len());
            }
        }
    }
    if !parts.dce {
        return Ok(());
    }
    let calls = CallGraph::new(module);
    module.funcs.retain(|&name, func| !inline::is_constant_global(func) || calls.references(name) > 0);
    remove_unreachable_functions(module);
    Ok(())
}

/// Later members of a recursive group absorb earlier ones. Those that call the group from a loop, or pass a member to a
/// function that may loop, go last, and otherwise the large ones do.
fn order_group(module: &Module, group: &[Symbol]) -> Vec<Symbol> {
    let (members, mut order) = (FxHashSet::from_iter(group), group.to_vec());
    let calls_member = |op: &Op| op.callee().is_some_and(|callee| members.contains(&callee));
    order.sort_by_cached_key(|name| {
        let body = &module.funcs[name].body;
        (body.any(&mut |op| (op.is_loop() || op.def.role == Role::Closure) && op.any(calls_member)), body.size())
    });
    order
}

fn simplify_func(module: &Module, original: &Func, inliner: &Inliner, parts: Transforms, cx: &mut Context) -> Func {
    let is_quick = crate::quick_path::is_selected(module);
    let mut func = rebuild::rebuild(module, original, inliner, parts, cx);
    for round in 1.. {
        if parts.dce {
            dead_code::remove(&mut func);
        }
        let threaded = parts.thread
            && round < MAX_ROUNDS
            && (thread::jumps(&mut func) || (!is_quick && duplicate::duplicate_matches(&mut func)));
        if !threaded {
            break;
        }
        func = rebuild::rebuild(module, &func, inliner, parts, cx);
    }
    func
}

/// Simplifies one function that another pass has changed, and inlines nothing.
pub(super) fn tidy_func(module: &mut Module, name: Symbol, cx: &mut Context) {
    module.add(simplify_func(module, &module.funcs[&name], &Inliner::default(), Transforms::ALL, cx));
}
