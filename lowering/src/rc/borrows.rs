//! Chooses the borrowed parameters. A [`BorrowPolicy`] assigns each parameter a mode, and one that is declared `borrowed` stays so.
//!
//! For a [`ParamMode::PerCall`] parameter the choice is made at each call, and the callee is copied for each way in which it
//! is called. An argument is passed as borrowed only if the caller still needs it, or a value that holds it, or has itself only
//! borrowed it. The callee could never have found such a value unique, and the caller has nothing to release afterwards. So
//! that mode guarantees that no reuse, update in place or tail call is lost, and that a last use still consumes.

use crate::edit::{remove_unreachable_functions, roots, set_callee};
use crate::{Context, Level, Pass};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use terrace_analysis::{FlowGraph, Layouts, Liveness, Projections, tail_call};
use terrace_dialects::annotations::IN_PLACE;
use terrace_dialects::{Diagnostic, Func, Module, OpId, Ownership, Role, Symbol, Value};

pub const PASS: Pass =
    Pass::optional("infer-borrows", Level::Rc, "Chooses the parameters that a function borrows from its caller.", run)
        .deciding(&["ownership"])
        .when(|strategy| !strategy.is("ownership", "scope") && !strategy.is("ownership", "precise"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamMode {
    Owned,
    /// Borrowed at every call. A caller that has no further use for the argument releases it after the call, which is then
    /// not a tail call.
    Borrowed,
    /// Borrowed at the calls whose argument outlives them.
    PerCall,
}

/// Chooses how functions receive their reference-counted parameters.
pub trait BorrowPolicy: Sync {
    /// The mode of each parameter of each function, in the module's order. A function that is called from outside the
    /// module or through a code pointer keeps its signature, whatever its modes.
    fn choose_modes(&self, module: &Module, cx: &Context) -> Vec<Vec<ParamMode>>;
}

/// `ownership=borrow` and `ownership=lifetimes`.
pub struct PerCallBorrowing;

impl BorrowPolicy for PerCallBorrowing {
    fn choose_modes(&self, module: &Module, _: &Context) -> Vec<Vec<ParamMode>> {
        module.funcs.values().map(choose_per_call_modes).collect()
    }
}

/// A parameter that is stored or returned, and never read or passed on, gains nothing from a version of its own.
fn choose_per_call_modes(func: &Func) -> Vec<ParamMode> {
    let params: FxHashMap<Value, usize> = func.params().iter().copied().zip(0..).collect();
    let (mut is_read, mut is_stored) = (vec![false; params.len()], vec![false; params.len()]);
    func.body.walk(&mut |op| {
        for (index, &param) in op.operands.iter().enumerate().filter_map(|(index, it)| Some((index, params.get(it)?))) {
            match op.ownership(index) {
                Ownership::Read => is_read[param] = true,
                _ if op.def.role != Role::Call => is_stored[param] = true,
                _ => is_read[param] |= op.symbol() != func.name || index != param,
            }
        }
    });
    let get_mode =
        |param: usize| if is_read[param] || !is_stored[param] { ParamMode::PerCall } else { ParamMode::Owned };
    (0..params.len()).map(get_mode).collect()
}

/// The functions whose callers cannot all be changed: the roots, and those that a code pointer reaches. Also those that
/// are `in_place`, since a borrowed argument is never unique.
pub(super) fn find_fixed_signatures(module: &Module) -> IndexSet<Symbol, FxBuildHasher> {
    let mut names: IndexSet<_, _> = roots(module).into_iter().collect();
    for func in module.funcs.values() {
        names.extend(func.dictionary.contains(&IN_PLACE).then_some(func.name));
        func.body.walk(&mut |op| names.extend(op.callee().filter(|_| op.def.role == Role::Closure)));
    }
    names
}

/// The copies of one function, beside the original.
const MAX_VERSIONS: usize = 3;
/// In a module of more ops than the first, a function of more than the second has one copy at most.
const LARGE_MODULE_SIZE: usize = 20_000;
const LARGE_FUNC_SIZE: usize = 300;

/// Parameters, one bit each. Any past the 64th is never borrowed per call.
type Params = u64;

/// What keeps a borrowed argument alive.
#[derive(Clone, Copy)]
enum BorrowSource {
    /// Something that holds it is live after the call, or is a global.
    LiveAfterCall,
    /// It is, or is a field of, this parameter, which has to be borrowed.
    Param(usize),
    None,
}

struct Call {
    callee: Symbol,
    borrow_sources: Vec<BorrowSource>,
    /// Whether the call is to become a jump to the start of the caller.
    is_loop: bool,
}

struct Summary {
    /// The parameters that every version borrows.
    always_borrowed: Params,
    /// The others that a version may borrow.
    borrowable: Params,
    /// In the order of a walk over the body.
    calls: Vec<Call>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let (layouts, fixed_signatures) = (cx.layouts(module), find_fixed_signatures(module));
    let all_modes = cx.toolkit.policies.borrowing.get(cx.strategy).choose_modes(module, cx);
    assert_eq!(all_modes.len(), module.funcs.len(), "the borrow policy must return modes for each function");
    let mut summaries = FxHashMap::default();
    for (func, modes) in module.funcs.values_mut().zip(all_modes) {
        for (index, (&param, &mode)) in func.body.params.iter().zip(&modes).enumerate() {
            if mode == ParamMode::Borrowed
                && layouts.is_refcounted(func.locals.ty(param))
                && !fixed_signatures.contains(&func.name)
            {
                func.locals.set_borrowed(param, true);
                cx.taken(
                    "borrow",
                    func.name,
                    func.loc,
                    format_args!("parameter {} is borrowed at every call", index + 1),
                );
            }
        }
        summaries.insert(func.name, summarise(func, &modes, &layouts));
    }
    let sizes: FxHashMap<_, _> = module.funcs.values().map(|func| (func.name, func.body.size())).collect();
    let is_large_module = sizes.values().sum::<usize>() > LARGE_MODULE_SIZE;
    let get_version_limit = |name| if is_large_module && sizes[&name] > LARGE_FUNC_SIZE { 1 } else { MAX_VERSIONS };
    let mut versions: FxHashMap<Symbol, Vec<(Params, Symbol)>> = FxHashMap::default();
    let mut work: Vec<_> = fixed_signatures.iter().map(|&name| (name, 0, name)).collect();
    let mut visited: FxHashSet<_> = fixed_signatures.into_iter().collect();
    while let Some((original, borrowed, name)) = work.pop() {
        let borrowed = borrowed | summaries[&original].always_borrowed;
        let mut callees = Vec::new();
        for call in &summaries[&original].calls {
            let can_borrow = |(index, borrow_source): (usize, &BorrowSource)| match *borrow_source {
                BorrowSource::LiveAfterCall => 1 << index,
                BorrowSource::Param(param) => (borrowed >> param & 1) << index,
                BorrowSource::None => 0,
            };
            let mut requested = call.borrow_sources.iter().enumerate().map(can_borrow).sum::<Params>()
                & summaries[&call.callee].borrowable;
            // A back edge may stop borrowing a parameter but never start, so the versions cannot form a cycle.
            requested &= if call.is_loop { borrowed } else { Params::MAX };
            let known = versions.entry(call.callee).or_default();
            if requested != 0
                && known.len() < get_version_limit(call.callee)
                && known.iter().all(|&(params, _)| params != requested)
            {
                known.push((requested, add_version(module, call.callee, requested)));
            }
            let usable = known.iter().copied().filter(|(params, _)| params & !requested == 0);
            let (params, version) = usable.max_by_key(|(params, _)| params.count_ones()).unwrap_or((0, call.callee));
            work.extend(visited.insert(version).then_some((call.callee, params, version)));
            callees.push((version, params, requested));
        }
        let mut callees = callees.into_iter();
        module.funcs[&name].body.walk_mut(&mut |op| {
            let Some((version, params, requested)) = (op.def.role == Role::Call).then(|| callees.next()).flatten()
            else {
                return;
            };
            set_callee(op, version);
            if params != requested {
                cx.missed("borrow", name, op.loc, "the callee has reached its limit of borrowing versions");
            } else if params != 0 {
                cx.taken("borrow", name, op.loc, format_args!("@{version} borrows what outlives this call"));
            }
        });
    }
    remove_unreachable_functions(module);
    Ok(())
}

fn add_version(module: &mut Module, original: Symbol, borrowed: Params) -> Symbol {
    let mut func =
        Func { name: module.fresh_name(&format!("{original}_borrowing")), ..module.funcs[&original].clone() };
    for (index, &param) in func.body.params.iter().enumerate().take(Params::BITS as usize) {
        func.locals.set_borrowed(param, borrowed >> index & 1 == 1 || func.locals.is_borrowed(param));
    }
    let name = func.name;
    module.add(func);
    name
}

fn summarise(func: &Func, modes: &[ParamMode], layouts: &Layouts) -> Summary {
    let is_refcounted = |value| layouts.is_refcounted(func.ty(value));
    let (flow, projections) = (FlowGraph::new(func), Projections::new(func));
    let liveness = Liveness::new(&flow, is_refcounted);
    let params: FxHashMap<Value, usize> = func.params().iter().copied().zip(0..Params::BITS as usize).collect();
    let tail_calls = func.body.blocks().into_iter().filter_map(|block| tail_call(block).map(|(at, _)| &block.ops[at]));
    let loops: FxHashSet<OpId> = tail_calls.filter(|call| call.symbol() == func.name).map(|call| call.id()).collect();
    let mut globals = FxHashSet::default();
    let mut calls = Vec::new();
    func.body.walk(&mut |op| {
        globals.extend((op.def.role == Role::Global).then(|| op.result()));
        if op.def.role == Role::Call {
            let is_loop = loops.contains(&op.id());
            let borrow_source = |&argument: &Value| {
                let mut holders = std::iter::once(argument).chain(projections.ancestors(argument));
                let root = projections.ancestors(argument).last().unwrap_or(argument);
                if globals.contains(&root)
                    || (!is_loop && holders.any(|holder| liveness.is_live_after(flow.point(op), holder)))
                {
                    return BorrowSource::LiveAfterCall;
                }
                params.get(&root).map_or(BorrowSource::None, |&param| BorrowSource::Param(param))
            };
            calls.push(Call {
                callee: op.symbol(),
                borrow_sources: op.operands.iter().take(Params::BITS as usize).map(borrow_source).collect(),
                is_loop,
            });
        }
    });
    let (mut always_borrowed, mut borrowable) = (0, 0);
    for (index, (&param, &mode)) in func.params().iter().zip(modes).enumerate().take(Params::BITS as usize) {
        let is_borrowed = func.locals.is_borrowed(param);
        always_borrowed |= Params::from(is_borrowed) << index;
        borrowable |= Params::from(!is_borrowed && mode == ParamMode::PerCall && is_refcounted(param)) << index;
    }
    Summary { always_borrowed, borrowable: if func.dictionary.contains(&IN_PLACE) { 0 } else { borrowable }, calls }
}
