//! Loop versioning: takes bounds, overflow, uniqueness, capacity and domain checks out of loops.
//!
//! A guard before a nest chooses a copy without the checks that the range analysis shows will pass, or else the nest as
//! it was, so every crash stays where it is. Checks that only a crashing program fails have one guard, and those that
//! a correct program may fail, such as a lookup with a default, have another.
//! Assumes placed reference counts, which each copy changes as the original did.

use super::if_convert_stores::{find_writing_side, is_unpredictable_update};
use super::{
    has_candidates, is_flow_loop, is_fused_or_above, is_vector_or_above, is_version_test, transform_funcs, with_terms,
};
use crate::edit::{Substitution, copy_op, is_small};
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::dependence::IndependentNest;
use terrace_analysis::ranges::{GuardKind, PreheaderOp, RangeAnalysis, Removal};
use terrace_analysis::{EffectAnalysis, EscapeAnalysis, FlowGraph, TermBuilder, check_crash_paths, is_speculatable};
use terrace_dialects::ops::{arith, array, flow, proved, rc};
use terrace_dialects::{Block, Builder, Diagnostic, Module, Op, OpId, Traits, Type, Value};

pub const PASS: Pass =
    Pass::optional("version-loops", Level::Rc, "Replaces the checks in a loop with one guard before it.", run)
        .deciding(&["arrays"])
        .when(is_fused_or_above);

/// How many ops the copies may add to one function.
const GROWTH_BUDGET: usize = 4000;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    if !has_candidates(module, cx, is_flow_loop) {
        return Ok(());
    }
    let (effects, escapes) = (cx.analyses.get::<EffectAnalysis>(module), cx.analyses.get::<EscapeAnalysis>(module));
    transform_funcs(module, cx, is_flow_loop, |func, module, defs, cx| {
        let (original, remark_count) = (func.clone(), cx.remark_count());
        let is_changed = with_terms(func, module, defs, effects.has_poison, |terms, body| {
            let mut versioner =
                Versioner { terms, cx, escapes: &escapes, budget: GROWTH_BUDGET, skipped: None, is_changed: false };
            versioner.visit_block(body);
            versioner.is_changed
        });
        // A check may have been the only way to avoid a crash, and a path that must crash may change no reference counts.
        if is_changed && check_crash_paths(func, &FlowGraph::new(func)).is_err() {
            cx.retract_remarks(remark_count);
            cx.missed(
                "checks",
                func.name,
                func.loc,
                "loops not versioned: without their checks, some path could only crash",
            );
            *func = original;
        }
        is_changed
    });
    Ok(())
}

struct Versioner<'t, 'a, 'c> {
    terms: &'t mut TermBuilder<'a>,
    cx: &'t mut Context<'c>,
    escapes: &'t EscapeAnalysis,
    budget: usize,
    /// A loop that has to stay directly in its parent, so that the two can be one kernel.
    skipped: Option<OpId>,
    is_changed: bool,
}

/// A guard, and the nest for when it is false.
struct Version {
    kind: GuardKind,
    guard: Value,
    fallback: Op,
}

/// For each branch that might be if-converted: the ops in it that may be safe only when it is taken.
type Hazards = FxHashMap<OpId, FxHashSet<OpId>>;

impl Versioner<'_, '_, '_> {
    fn visit_block(&mut self, block: &mut Block) {
        for mut op in std::mem::take(&mut block.ops) {
            if is_flow_loop(&op) && is_small(&op) && Some(op.id()) != self.skipped {
                block.ops.extend(self.version_nest(op));
                continue;
            }
            let hot_count = if is_version_test(&op, &self.terms.defs) { 1 } else { op.regions.len() };
            op.regions[..hot_count].iter_mut().for_each(|region| self.visit_block(region));
            block.ops.push(op);
        }
    }

    fn version_nest(&mut self, mut nest: Op) -> Vec<Op> {
        let (loc, name) = (nest.loc, self.terms.func.name);
        let ranges =
            RangeAnalysis::new(&nest, self.terms, self.escapes, &|op, terms| is_unpredictable_update(op, &terms.defs));
        let mut hazards = self.find_hazards(&nest);
        self.remove_checks(&mut nest, &ranges, GuardKind::Static, &mut hazards);
        let mut versions = Vec::new();
        for kind in [GuardKind::Likely, GuardKind::Speculative] {
            let checks: Vec<_> = ranges.checks.values().filter(|check| check.kind == kind).collect();
            if !checks.iter().any(|check| check.is_hot) {
                continue;
            }
            let Some(remaining) = self.budget.checked_sub(nest.regions[0].size()) else {
                let reason =
                    format_args!("loop not versioned: its function has used its budget of {GROWTH_BUDGET} copied ops");
                self.cx.missed("checks", name, loc, reason);
                break;
            };
            self.budget = remaining;
            let plural = if checks.len() == 1 { "" } else { "s" };
            self.cx.taken("checks", name, loc, format_args!("loop versioned: {} check{plural} hoisted", checks.len()));
            let guard = self.terms.all(checks.iter().map(|check| check.guard));
            versions.push(Version { kind, guard, fallback: copy_op(&nest, &mut self.terms.func.locals) });
            self.remove_checks(&mut nest, &ranges, kind, &mut hazards);
        }
        let capacities = ranges.preheader_ops.iter().filter_map(|&(_, op)| match op {
            PreheaderOp::Reserve(capacity) if !versions.is_empty() => Some(capacity),
            _ => None,
        });
        let mut ops = self.terms.take_ops(versions.iter().map(|version| version.guard).chain(capacities), loc);
        self.mark_speculatable(&mut nest.regions[0], &hazards);
        let inner_loop =
            is_vector_or_above(self.cx.strategy).then(|| IndependentNest::new(&nest, self.terms).ok()).flatten();
        let inner_loop = inner_loop.filter(|nest| nest.rows.is_some()).map(|nest| nest.columns.loop_op.id());
        self.terms.take_ops([], loc);
        let outer = std::mem::replace(&mut self.skipped, inner_loop);
        self.visit_block(&mut nest.regions[0]);
        self.skipped = outer;
        ops.extend(self.terms.build_ops(loc, |b| build_versions(b, nest, &versions, &ranges)));
        ops
    }

    fn find_hazards(&self, nest: &Op) -> Hazards {
        let (mut hazards, terms) = (Hazards::default(), &*self.terms);
        let is_hazard = |op: &Op| {
            op.has(Traits::UPDATES_LIST)
                || (op.has(Traits::PARTIAL) && !is_speculatable(op, &terms.func.locals, &terms.defs))
        };
        nest.walk_nested(&mut |branch| {
            if is_unpredictable_update(branch, &terms.defs) {
                let ops = hazards.entry(branch.id()).or_default();
                branch.walk_nested(&mut |op| ops.extend(is_hazard(op).then(|| op.id())));
            }
        });
        hazards
    }

    fn remove_checks(&mut self, nest: &mut Op, ranges: &RangeAnalysis, kind: GuardKind, hazards: &mut Hazards) {
        fn visit(block: &mut Block, find_removal: &impl Fn(OpId) -> Option<Removal>, substitution: &mut Substitution) {
            for mut op in std::mem::take(&mut block.ops) {
                op.regions.iter_mut().for_each(|region| visit(region, find_removal, substitution));
                match find_removal(op.id()) {
                    None => block.ops.push(op),
                    Some(Removal::ReplaceOp(unchecked)) => {
                        op.def = unchecked;
                        block.ops.push(op);
                    }
                    Some(Removal::ForwardOperand) => substitution.insert(op.result(), op.operands[0]),
                    Some(Removal::FoldBranch(side)) => block.ops.extend(substitution.inline_region(op, side)),
                }
            }
        }
        if !ranges.checks.values().any(|check| check.kind == kind) {
            return;
        }
        let find_removal =
            |op: OpId| ranges.checks.get(&op).filter(|check| check.kind == kind).map(|check| check.removal);
        let mut substitution = Substitution::default();
        visit(&mut nest.regions[0], &find_removal, &mut substitution);
        substitution.apply(&mut nest.regions[0]);
        nest.walk_nested(&mut |op| self.terms.defs.insert(op));
        hazards.values_mut().for_each(|ops| ops.retain(|&op| find_removal(op).is_none()));
        self.is_changed = true;
    }

    /// Marks each branch that `if-convert-stores` can convert, and whose every hazard was proved without its condition.
    fn mark_speculatable(&mut self, block: &mut Block, hazards: &Hazards) {
        for mut op in std::mem::take(&mut block.ops) {
            op.regions.iter_mut().for_each(|region| self.mark_speculatable(region, hazards));
            let terms = &mut *self.terms;
            if hazards.get(&op.id()).is_some_and(FxHashSet::is_empty)
                && find_writing_side(&op, &terms.func.locals, &terms.defs).is_some()
            {
                let marker = Op::new(&proved::SPECULATABLE, [op.operands[0]]);
                block.ops.extend(terms.build_ops(op.loc, |b| op.operands[0] = b.value(marker, Type::I1)));
            }
            block.ops.push(op);
        }
    }
}

/// Adds the nest, inside the guards of its versions.
fn build_versions(b: &mut Builder, mut nest: Op, versions: &[Version], ranges: &RangeAnalysis) {
    let Some((version, inner_versions)) = versions.split_first() else { return b.push(nest) };
    let (mut guard, mut fallback) = (version.guard, version.fallback.clone());
    let inner_results = nest.results.iter().map(|&result| b.locals.duplicate(result)).collect();
    let (results, inner_results) = (std::mem::replace(&mut nest.results, inner_results), nest.results.clone());
    if version.kind == GuardKind::Likely {
        guard = b.infer(Op::new(&array::LIKELY, [guard]));
    } else {
        for &index in &ranges.unique_operands {
            let is_unique = b.infer(Op::new(&array::IS_UNIQUE, [nest.operands[index]]));
            guard = b.binary(&arith::ANDI, guard, is_unique);
        }
        fallback.operands = nest.operands.clone();
    }
    let fast = b.block([], |b| {
        for &(index, op) in ranges.preheader_ops.iter().filter(|_| version.kind == GuardKind::Likely) {
            nest.operands[index] = b.infer(match op {
                PreheaderOp::MakeUnique => Op::new(&rc::UNIQUE, [nest.operands[index]]),
                PreheaderOp::Reserve(capacity) => Op::new(&rc::RESERVE, [nest.operands[index], capacity]),
            });
        }
        build_versions(b, nest, inner_versions, ranges);
        b.push(Op::new(&flow::YIELD, inner_results));
    });
    let slow = b.block([], |b| {
        let results = fallback.results.clone();
        b.push(fallback);
        b.push(Op::new(&flow::YIELD, results));
    });
    b.push(Op::new(&flow::IF, [guard]).with_regions([fast, slow]).with_results(results));
}
