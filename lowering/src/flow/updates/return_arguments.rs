//! Has a callee return an argument that its caller needs only for some variants of the result, as in
//! `update(xs) ?? xs`. The caller then keeps no reference during the call.
//!
//! The callee is copied, and the copy adds the argument's fields to the payload of those variants. Where the callee has
//! been inlined, each exit of its branch or block does the same. That is always sound, since the fields come back
//! unchanged. A recursive callee is left alone, because it would lose its tail calls.

use super::rebind::{Rebindings, rebind};
use super::records::{RecordClasses, Records};
use super::{collect_ops, get_site_limit, iterate_updated_operands};
use crate::edit::{for_each_exit, key_of_region, remove_unreachable_functions, set_callee};
use crate::flow::tail_position::expose;
use crate::parallel::map_funcs;
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{CallGraph, DefUse, FlowGraph, Liveness, ModuleAnalysis, TypeSet, UniquenessDemand};
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Builder, Control, Diagnostic, Func, Module, Op, OpId, Symbol, Type, Value};

pub const PASS: Pass = Pass::optional(
    "return-arguments",
    Level::Flow,
    "Has a callee return an argument that its caller needs only as a fallback.",
    run,
);

/// The most copies of one function.
const MAX_VERSION_COUNT: usize = 4;

/// What a copy of a function returns beyond its original.
#[derive(Clone, PartialEq, Eq)]
struct Extension {
    /// For each variant of the result, whether its payload grows.
    is_extended: Vec<bool>,
    /// Each added value, as the index of a parameter and then of the fields that lead to it.
    paths: Vec<(usize, Vec<u32>)>,
}

struct SiteFinder {
    demand: UniquenessDemand,
    recursive_funcs: FxHashSet<Symbol>,
}

struct Transformer<'a, 'c> {
    finder: SiteFinder,
    versions: FxHashMap<Symbol, Vec<(Extension, Symbol)>>,
    /// The functions still to visit. Callers come before callees, so that a copy is made from an unchanged body.
    pending: Vec<Symbol>,
    cx: &'a mut Context<'c>,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let calls = CallGraph::new(module);
    let components = calls.components();
    let cycles = components.iter().filter(|it| it.len() > 1 || calls.refers_to_itself(it[0]));
    let finder =
        SiteFinder { demand: UniquenessDemand::compute(module), recursive_funcs: cycles.flatten().copied().collect() };
    let lacks_candidates = |func: &Func| finder.find_candidates(func, module).is_empty().then_some(func.name);
    let unchanged: FxHashSet<_> = map_funcs(module, lacks_candidates).into_iter().flatten().collect();
    let mut transformer = Transformer { finder, versions: FxHashMap::default(), pending: components.concat(), cx };
    while let Some(name) = transformer.pending.pop() {
        if !unchanged.contains(&name) && !transformer.finder.find_candidates(&module.funcs[&name], module).is_empty() {
            let mut func = module.funcs[&name].clone();
            transformer.transform_func(&mut func, module);
            module.add(func);
        }
    }
    if !transformer.versions.is_empty() {
        remove_unreachable_functions(module);
    }
    Ok(())
}

/// A call, branch or block, and the switch on one of its results that runs next.
#[derive(Clone, Copy)]
struct Site<'f> {
    producer: &'f Op,
    switch: &'f Op,
}

fn collect_sites(func: &Func) -> impl Iterator<Item = Site<'_>> {
    func.body.blocks().into_iter().flat_map(|block| {
        block.ops.iter().enumerate().filter_map(|(index, producer)| {
            let is_producer =
                producer.is(&flow::CALL) || matches!(producer.def.control, Control::Branch | Control::Block);
            let next_op = block.ops.get(index + 1..).filter(|_| is_producer)?.iter().find(|op| !op.is(&flow::GET));
            let first_ops =
                std::iter::successors(next_op, |op| (op.def.control == Control::Block).then(|| &op.regions[0].ops[0]));
            let switch =
                first_ops.last().filter(|op| op.is(&flow::SWITCH) && producer.results.contains(&op.operands[0]))?;
            Some(Site { producer, switch })
        })
    })
}

impl SiteFinder {
    /// Each operand within `producer` that could be updated in place, with its index and the types that could.
    fn collect_updated_values(&self, producer: &Op, func: &Func, module: &Module) -> Vec<(usize, Value, TypeSet)> {
        let is_opaque = producer.is(&flow::CALL) && self.recursive_funcs.contains(&producer.symbol());
        let ops = if is_opaque { Vec::new() } else { collect_ops(producer) };
        let describe = |op| {
            iterate_updated_operands(op, func, module, &self.demand)
                .map(move |(index, value)| (index, value, self.demand.of_operand(module, op, index, func.ty(value))))
        };
        ops.into_iter().flat_map(describe).collect()
    }

    /// The switches for which an updated value, or something in the same record, is live in only some arms.
    fn find_candidates(&self, func: &Func, module: &Module) -> Vec<OpId> {
        let holds_references = |value| !self.demand.get_contents(func.ty(value)).is_empty();
        let mut sites: Vec<_> = collect_sites(func).filter(|site| holds_references(site.switch.operands[0])).collect();
        if sites.is_empty() {
            return Vec::new();
        }
        let (flow, classes) = (FlowGraph::new(func), RecordClasses::new(func, &self.demand));
        let liveness = Liveness::new(&flow, holds_references);
        sites.retain(|&Site { producer, switch }| {
            let arms = switch.regions.iter().map(|arm| flow.start(arm)).filter(|&arm| !flow.only_crashes(arm));
            let lost = arms.flat_map(|arm| liveness.lost_between(flow.point(switch).node, arm));
            let lost: FxHashSet<_> =
                lost.filter(|it| !producer.results.contains(it)).map(|it| classes.get_class(it)).collect();
            let is_lost = |&(_, value, _): &(usize, Value, TypeSet)| lost.contains(&classes.get_class(value));
            !lost.is_empty() && self.collect_updated_values(producer, func, module).iter().any(is_lost)
        });
        sites.into_iter().map(|site| site.switch.id()).collect()
    }
}

impl Transformer<'_, '_> {
    /// Extending the result of a block can add a switch at one of its exits, which is then a site too.
    fn transform_func(&mut self, func: &mut Func, module: &mut Module) {
        let (mut visited, site_limit) = (FxHashSet::default(), get_site_limit(func));
        loop {
            let mut switches = self.finder.find_candidates(func, module);
            switches.retain(|&switch| visited.len() < site_limit && visited.insert(switch));
            if switches.is_empty() {
                return dead_code::remove(func);
            }
            switches.into_iter().for_each(|switch| _ = self.transform_site(func, switch, module));
        }
    }

    fn transform_site(&mut self, func: &mut Func, switch_id: OpId, module: &mut Module) -> Option<()> {
        let site = collect_sites(func).find(|site| site.switch.id() == switch_id)?;
        let seeds: Vec<_> =
            self.finder.collect_updated_values(site.producer, func, module).iter().map(|it| it.1).collect();
        let records = Records::scalarize(func, &seeds, module, &self.finder.demand);
        let Site { producer, switch } = collect_sites(func).find(|site| site.switch.id() == switch_id)?;
        let (result, variants) = (switch.operands[0], module.variants(func.ty(switch.operands[0]))?);
        let (arm_variants, inner_values) =
            (list_arm_variants(switch, variants.len())?, producer.collect_inner_values());
        let flow = FlowGraph::new(func);
        let liveness = Liveness::new(&flow, |value| !self.finder.demand.get_contents(func.ty(value)).is_empty());
        let live_in_arms: Vec<_> = switch.regions.iter().map(|arm| liveness.live_in(flow.start(arm)).clone()).collect();

        let (mut is_extended, mut paths, mut leaves) = (vec![false; variants.len()], Vec::new(), Vec::new());
        for (index, value, demanded) in self.finder.collect_updated_values(producer, func, module) {
            for (path, leaf) in records.collect_leaves(value) {
                let updated_types = demanded.intersection(self.finder.demand.get_contents(func.ty(leaf)));
                let aliases = records.collect_aliases(leaf);
                let is_live = |arm: &usize| aliases.iter().any(|alias| live_in_arms[*arm].contains(alias));
                let (fallback_arms, other_arms): (Vec<_>, Vec<_>) = (0..arm_variants.len()).partition(is_live);
                // Only an update that is returned can be worth a copy of the callee.
                let mut other_payloads =
                    other_arms.iter().flat_map(|&arm| &variants[arm_variants[arm] as usize].payload);
                let returns_update = other_payloads
                    .any(|&ty| !self.finder.demand.get_contents(ty).intersection(updated_types).is_empty());
                if returns_update
                    && !fallback_arms.is_empty()
                    && !leaves.contains(&leaf)
                    && !inner_values.contains(&leaf)
                {
                    fallback_arms.iter().for_each(|&arm| is_extended[arm_variants[arm] as usize] = true);
                    paths.push((index, path));
                    leaves.push(leaf);
                }
            }
        }
        if leaves.is_empty() || !is_extended.contains(&false) {
            return None;
        }
        let (producer_id, extension) = (producer.id(), Extension { is_extended, paths });
        let version = match producer.is(&flow::CALL) {
            true => Some(self.get_version(producer.symbol(), &extension, module)?),
            false => None,
        };
        let reason = "the fallback value is passed back with the result, so that it can be unique until then";
        self.cx.taken("in-place", func.name, producer.loc, reason);

        // Until the old result has been rebound, the new one has no definition.
        let (defs, mut rebindings) = (DefUse::new(&func.body), Rebindings::default());
        let extended_result =
            func.locals.value(extension.extend_type(func.ty(result), &func.locals.types(&leaves), module));
        func.rewrite(|b, mut op| {
            if op.is(&flow::PAYLOAD) && op.operands[0] == result && !extension.is_extended[op.variant() as usize] {
                op.operands[0] = extended_result;
            }
            if op.id() == producer_id && version.is_none() {
                let result_index = op.results.iter().position(|&it| it == result).expect("the switch tests a result");
                for_each_exit(&mut op, &mut |block| {
                    let mut exit = block.ops.pop().expect("a block has a terminator");
                    b.begin();
                    b.loc = exit.loc;
                    exit.operands[result_index] =
                        extension.extend_value(b, exit.operands[result_index], &leaves, &defs, module);
                    b.push(exit);
                    block.ops.extend(b.end([]).ops);
                });
            }
            let arm_count = if op.id() == switch_id { op.regions.len() } else { 0 };
            for (arm, (&variant, live)) in
                op.regions[..arm_count].iter_mut().zip(arm_variants.iter().zip(&live_in_arms))
            {
                b.begin();
                let mut payload = read_payload(b, extended_result, variant, module);
                let returned = payload.split_off(variants[variant as usize].payload.len());
                let pairs: Vec<_> = leaves.iter().copied().zip(returned).collect();
                let mut pairs = records.rebuild_holders(b, &pairs, |value| live.contains(&value));
                pairs.push((result, b.value(Op::new(&flow::TAG, payload).with(Attr::Variant(variant)), b.ty(result))));
                rebindings.insert(arm.ops[0].id(), pairs);
                arm.ops.splice(..0, b.end([]).ops);
            }
            b.push(op);
        });
        rebind(func, &rebindings);
        func.body.walk_mut(&mut |op| {
            if op.id() == producer_id {
                version.into_iter().for_each(|version| set_callee(op, version));
                op.results.iter_mut().filter(|it| **it == result).for_each(|it| *it = extended_result);
            } else if op.id() == switch_id {
                op.operands[0] = extended_result;
            }
        });
        // A later site must not see the fields that nothing uses.
        dead_code::remove(func);
        Some(())
    }

    fn get_version(&mut self, original: Symbol, extension: &Extension, module: &mut Module) -> Option<Symbol> {
        let versions = self.versions.entry(original).or_default();
        if let Some(&(_, name)) = versions.iter().find(|(known, _)| known == extension) {
            return Some(name);
        }
        if versions.len() == MAX_VERSION_COUNT {
            return None;
        }
        let name = module.fresh_name(&format!("{original}_returning"));
        let mut func = Func { name, ..module.funcs[&original].clone() };
        extend_result(&mut func, extension, module);
        module.add(func);
        versions.push((extension.clone(), name));
        self.finder.demand.add_copy(name, original);
        self.pending.push(name);
        Some(name)
    }
}

/// The variant of each arm of a switch, if each has exactly one.
fn list_arm_variants(switch: &Op, variant_count: usize) -> Option<Vec<u32>> {
    let listed: Vec<_> = switch.cases().concat();
    let unlisted = (0..variant_count as u128).find(|variant| !listed.contains(variant));
    let variants = (0..switch.regions.len()).map(|arm| key_of_region(switch, arm).or(unlisted).map(|it| it as u32));
    variants.collect::<Option<_>>().filter(|_| switch.regions.len() == variant_count)
}

fn read_payload(b: &mut Builder, union: Value, variant: u32, module: &Module) -> Vec<Value> {
    match module.field_types(b.ty(union), variant) {
        types if types.is_empty() => Vec::new(),
        types => b.values(Op::new(&flow::PAYLOAD, [union]).with(Attr::Variant(variant)), types).to_vec(),
    }
}

impl Extension {
    fn extend_type(&self, union: Type, added_types: &[Type], module: &Module) -> Type {
        let variants = module.variants(union).expect("a switch tests the value").iter().zip(&self.is_extended);
        Type::union(variants.map(|(variant, &is_extended)| {
            (variant.name, [&variant.payload[..], if is_extended { added_types } else { &[] }].concat())
        }))
    }

    /// The same variant as `union`, with `added` after its payload if that variant is extended.
    fn extend_value(&self, b: &mut Builder, union: Value, added: &[Value], defs: &DefUse, module: &Module) -> Value {
        let ty = self.extend_type(b.ty(union), &b.locals.types(added), module);
        let construct = |b: &mut Builder, variant: u32, payload: &[Value]| {
            let added = if self.is_extended[variant as usize] { added } else { &[] };
            b.value(Op::new(&flow::TAG, [payload, added].concat()).with(Attr::Variant(variant)), ty)
        };
        if let Some(tag) = defs.get(union).filter(|op| op.is(&flow::TAG)) {
            return construct(b, tag.variant(), &tag.operands);
        }
        let variants = 0..self.is_extended.len() as u32;
        let build_arm = |variant| {
            b.yielding_block(|b| {
                let payload = read_payload(b, union, variant, module);
                vec![construct(b, variant, &payload)]
            })
        };
        let arms: Vec<_> = variants.clone().map(build_arm).collect();
        let cases = Attr::Cases(variants.map(|variant| vec![variant.into()]).collect());
        b.value(Op::new(&flow::SWITCH, [union]).with(cases).with_regions(arms), ty)
    }
}

fn extend_result(func: &mut Func, extension: &Extension, module: &Module) {
    expose(func);
    let (defs, params) = (DefUse::new(&func.body), func.params().to_vec());
    let mut b = Builder::new(std::mem::take(&mut func.locals), func.loc);
    b.begin();
    let mut read_leaf = |(index, path): &(usize, Vec<u32>)| {
        path.iter().fold(params[*index], |record, &field| {
            let ty = module.field_types(b.ty(record), 0)[field as usize];
            b.value(Op::new(&flow::GET, [record]).with(Attr::Field(field)), ty)
        })
    };
    let leaves: Vec<_> = extension.paths.iter().map(&mut read_leaf).collect();
    func.body.ops.splice(..0, b.end([]).ops);
    func.result = extension.extend_type(func.result, &b.locals.types(&leaves), module);
    b.rewrite(&mut func.body, &mut |b, mut op| {
        if op.is(&flow::RETURN) {
            op.operands[0] = extension.extend_value(b, op.operands[0], &leaves, &defs, module);
        }
        b.push(op);
    });
    func.locals = b.locals;
    dead_code::remove(func);
}
