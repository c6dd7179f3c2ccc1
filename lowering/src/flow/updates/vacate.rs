//! Takes an item out of its list while it is being updated, so that `rows.set(i, rows.get(i).append(x))` copies no row.
//!
//! If the list is unique, a placeholder replaces the item just before the update. That is sound because the list is
//! then only measured or overwritten at that index. Before any other use, and on leaving the block while the list is
//! live, the old item is put back.

use super::rebind::{Rebindings, rebind};
use super::records::Records;
use super::{get_site_limit, iterate_updated_operands};
use crate::edit::region_for;
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{DefUse, FlowGraph, Liveness, ModuleAnalysis, Order, Term, UniquenessDemand, transfers};
use terrace_dialects::ops::{arith, flow, list, rc};
use terrace_dialects::{
    Attr, Block, Builder, Control, Diagnostic, Func, Label, Module, Op, OpId, Pattern, Role, Type, TypeKind, Value,
};

pub const PASS: Pass =
    Pass::optional("vacate-items", Level::Flow, "Takes an item out of its list while it is being updated.", run);

/// The most fields, at any depth, of an item that can be taken out.
const MAX_PLACEHOLDER_SIZE: usize = 256;

/// An index, named so that two reads of one payload are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Index {
    Value(Value),
    Payload { union: Value, variant: u32, position: usize },
}

/// A read and a later store at the same index of one list, and an update of the item between them.
#[derive(Clone, Copy)]
struct Site<'f> {
    read: &'f Op,
    update: &'f Op,
    store: &'f Op,
    index: Index,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let demand = UniquenessDemand::compute(module);
    cx.change_funcs(module, |func, module, cx| {
        let stores: Vec<_> = find_sites(func, module, &demand).iter().map(|site| site.store.id()).collect();
        for &store in stores.iter().take(get_site_limit(func)) {
            vacate_for_store(func, store, module, &demand, cx);
        }
        if !stores.is_empty() {
            dead_code::remove(func);
        }
    });
    Ok(())
}

fn name_indices(func: &Func) -> impl Fn(Value) -> Index + use<> {
    let mut payloads = FxHashMap::default();
    func.body.walk(&mut |op| {
        for (position, &field) in op.results.iter().enumerate().filter(|_| op.is(&flow::PAYLOAD)) {
            payloads.insert(field, Index::Payload { union: op.operands[0], variant: op.variant(), position });
        }
    });
    move |value| payloads.get(&value).copied().unwrap_or(Index::Value(value))
}

fn find_sites<'f>(func: &'f Func, module: &Module, demand: &UniquenessDemand) -> Vec<Site<'f>> {
    let is_store = |op: &Op| op.is(&list::SET) && !demand.get_contents(func.ty(op.operands[2])).is_empty();
    if !func.body.any(&mut { is_store }) {
        return Vec::new();
    }
    let (name_index, mut receivers) = (name_indices(func), FxHashMap::<Value, Vec<Value>>::default());
    transfers(func).into_iter().for_each(|(source, target)| receivers.entry(source).or_default().push(target));
    // For each value, the read that it is, holds or is a field of. For each read, the first update of such a value.
    let (mut sources, mut updates) = (FxHashMap::<Value, &Op>::default(), FxHashMap::<_, (&Op, &Op)>::default());
    let mut sites = Vec::new();
    func.body.walk(&mut |op| {
        let get_slot = |access: &Op| (access.operands[0], name_index(access.operands[1]));
        if is_store(op)
            && let Some(&(read, update)) = updates.get(&get_slot(op))
        {
            sites.push(Site { read, update, store: op, index: get_slot(op).1 });
        }
        for (_, operand) in iterate_updated_operands(op, func, module, demand) {
            sources.get(&operand).into_iter().for_each(|&read| _ = updates.entry(get_slot(read)).or_insert((read, op)));
        }
        let source = match op.def.role {
            Role::Element => Some(op),
            Role::Project | Role::Construct => op.operands.iter().find_map(|operand| sources.get(operand).copied()),
            _ => None,
        };
        let mut derived = if source.is_some() { op.results.to_vec() } else { Vec::new() };
        while let Some((value, read)) = derived.pop().zip(source) {
            if !demand.get_contents(func.ty(value)).is_empty() && sources.insert(value, read).is_none() {
                derived.extend(receivers.get(&value).into_iter().flatten());
            }
        }
    });
    sites
}

/// Each block that encloses the op `id`, outermost first, with the index there of the op that is or contains it.
fn find_ancestry(block: &Block, id: OpId) -> Option<Vec<(&Block, usize)>> {
    block.ops.iter().enumerate().find_map(|(index, op)| {
        let inner = (op.id() == id).then(Vec::new);
        let mut ancestry = inner.or_else(|| op.regions.iter().find_map(|region| find_ancestry(region, id)))?;
        ancestry.insert(0, (block, index));
        Some(ancestry)
    })
}

fn vacate_for_store(
    func: &mut Func,
    store: OpId,
    module: &Module,
    demand: &UniquenessDemand,
    cx: &mut Context,
) -> Option<()> {
    let seeds =
        find_sites(func, module, demand).iter().find(|it| it.store.id() == store).map(|it| [it.store.operands[0]])?;
    let records = Records::scalarize(func, &seeds, module, demand);
    let site = find_sites(func, module, demand).into_iter().find(|site| site.store.id() == store)?;
    let (list, item) = (site.store.operands[0], site.read.result());
    let placeholder = build_placeholder(module, func.ty(item), &mut { MAX_PLACEHOLDER_SIZE })?;

    // The item leaves before the op that holds the update, in the innermost block that also holds the store.
    let [to_read, to_update, to_store] =
        [site.read, site.update, site.store].map(|op| find_ancestry(&func.body, op.id()));
    let (to_read, to_update) = (to_read?, to_update?);
    let depth = to_update.iter().zip(&to_store?).take_while(|(a, b)| std::ptr::eq(a.0, b.0)).count() - 1;
    let (block, start) = to_update[depth];
    let is_item_in_scope = to_read.len() <= depth + 1
        && to_read.last().is_some_and(|&(block, index)| {
            let (enclosing, later_index) = to_update[to_read.len() - 1];
            std::ptr::eq(block, enclosing) && index < later_index
        });
    let (flow, aliases) = (FlowGraph::new(func), records.collect_aliases(list));
    let liveness = Liveness::new(&flow, |_| true);
    let index_source = match site.index {
        Index::Value(value) | Index::Payload { union: value, .. } => value,
    };
    let is_available = |value| liveness.is_live_before(flow.point(&block.ops[start]), value);
    let index = match is_item_in_scope {
        true => Index::Value(site.read.operands[1]),
        false => is_available(index_source).then_some(site.index)?,
    };
    let name_index = name_indices(func);
    let mut planner = Planner {
        list,
        index: site.index,
        name_index: &name_index,
        aliases: &aliases,
        flow: &flow,
        liveness: &liveness,
        defs: DefUse::new(&func.body),
        inner_labels: FxHashMap::default(),
        exits: FxHashMap::default(),
        overwrites_item: false,
        is_live_after_store: false,
    };
    planner.plan_ops(&block.ops[start..], true, true);
    let Planner { exits, overwrites_item, is_live_after_store, .. } = planner;
    let can_restore = is_item_in_scope || exits.values().all(|exit| !exit.is_vacant);
    if !is_available(list) || !overwrites_item || is_live_after_store || !can_restore {
        return None;
    }
    cx.taken(
        "in-place",
        func.name,
        site.store.loc,
        "the old item leaves the list first, so it can be updated in place",
    );

    let (first_op, read_index) = (block.ops[start].id(), site.read.operands[1]);
    let (mut rebindings, mut vacated) = (Rebindings::default(), None);
    let mut b = Builder::new(std::mem::take(&mut func.locals), func.loc);
    insert_before_ops(&mut b, &mut func.body, &mut |b, op| {
        if op.id() == first_op {
            let [has_left, new_list] = emit_vacate(b, list, index, &placeholder, module);
            vacated = Some(has_left);
            rebindings.insert(first_op, vec![(list, new_list)]);
        } else if let Some((exit, has_left)) = exits.get(&op.id()).zip(vacated) {
            // These uses of `list` are rebound like any other.
            let store = |b: &mut Builder| vec![b.infer(Op::new(&list::SET, [list, read_index, item]))];
            let restored = if exit.is_vacant { b.if_else(has_left, store, |_| vec![list])[0] } else { list };
            let mut pairs = records.rebuild_holders(b, &[(list, restored)], |alias| exit.live_aliases.contains(&alias));
            pairs.retain(|(old, new)| old != new);
            rebindings.insert(op.id(), pairs);
        }
    });
    func.locals = b.locals;
    rebind(func, &rebindings);
    Some(())
}

/// Lets `insert` add ops before each op, outermost first.
fn insert_before_ops(b: &mut Builder, block: &mut Block, insert: &mut impl FnMut(&mut Builder, &Op)) {
    b.begin();
    for mut op in std::mem::take(&mut block.ops) {
        b.loc = op.loc;
        insert(b, &op);
        op.regions.iter_mut().for_each(|region| insert_before_ops(b, region, insert));
        b.push(op);
    }
    block.ops = b.end([]).ops;
}

/// Returns whether the item has left, and the list. It stays if the index does not exist, or the list is shared.
fn emit_vacate(b: &mut Builder, list: Value, index: Index, placeholder: &Pattern, module: &Module) -> [Value; 2] {
    let (list_type, no) = (b.ty(list), b.constant(0, Type::I1));
    let vacate_at = |b: &mut Builder, index| {
        let length = b.infer(Op::new(&list::LEN, [list]));
        let is_in_bounds = b.compare("ult", index, length);
        let tested = b.values(Op::new(&rc::TEST_UNIQUE, [list]), [Type::I1, list_type]);
        let is_vacant = b.binary(&arith::ANDI, is_in_bounds, tested[0]);
        let store = |b: &mut Builder| {
            let literal = Op::new(&flow::LITERAL, []).with(Attr::Literal(placeholder.clone().into()));
            let placeholder = b.value(literal, list_type.item().expect("it is a list"));
            vec![b.infer(Op::new(&list::SET, [tested[1], index, placeholder]))]
        };
        vec![is_vacant, b.if_else(is_vacant, store, |_| vec![tested[1]])[0]]
    };
    let results = match index {
        Index::Value(index) => vacate_at(b, index),
        Index::Payload { union, variant, position } => {
            let mut arms = vec![b.yielding_block(|b| {
                let read = Op::new(&flow::PAYLOAD, [union]).with(Attr::Variant(variant));
                let index = b.values(read, module.field_types(b.ty(union), variant))[position];
                vacate_at(b, index)
            })];
            let mut cases = vec![vec![variant.into()]];
            if module.variants(b.ty(union)).is_some_and(|variants| variants.len() > 1) {
                arms.push(b.yielding_block(|_| vec![no, list]));
                cases.push(Vec::new());
            }
            let switch = Op::new(&flow::SWITCH, [union]).with(Attr::Cases(cases)).with_regions(arms);
            b.values(switch, [Type::I1, list_type]).to_vec()
        }
    };
    [results[0], results[1]]
}

/// An op before which the list has to be whole again.
struct Exit {
    /// False where the path shows that the item never left.
    is_vacant: bool,
    live_aliases: FxHashSet<Value>,
}

struct Planner<'a> {
    list: Value,
    index: Index,
    name_index: &'a dyn Fn(Value) -> Index,
    /// The list, and the records that hold it.
    aliases: &'a [Value],
    flow: &'a FlowGraph<'a>,
    liveness: &'a Liveness,
    defs: DefUse,
    /// For each label defined after the item has left, whether it may still be out at a jump there.
    inner_labels: FxHashMap<Label, bool>,
    exits: FxHashMap<OpId, Exit>,
    overwrites_item: bool,
    is_live_after_store: bool,
}

impl Planner<'_> {
    fn add_exit(&mut self, op: &Op, is_vacant: bool) {
        let aliases = self.aliases.iter().copied();
        let live_aliases: FxHashSet<_> =
            aliases.filter(|&it| self.liveness.is_live_before(self.flow.point(op), it)).collect();
        if !live_aliases.is_empty() && !self.flow.only_crashes(self.flow.point(op).node) {
            self.exits.insert(op.id(), Exit { is_vacant, live_aliases });
        }
    }

    /// Whether the item cannot have left, given that control enters this region of `branch`.
    fn excludes_index(&self, branch: &Op, region: usize) -> bool {
        match self.index {
            Index::Payload { union, variant, .. } if branch.operands[..] == [union] => {
                region_for(branch, variant.into()) != Some(region)
            }
            _ if branch.is(&flow::IF) => self.defs.relation(branch.operands[0], region == 1).is_some_and(|test| {
                let compared = ((self.name_index)(test.left), test.order, test.is_signed, self.defs.term(test.right));
                compared == (self.index, Order::Less, false, Term::Length(self.list))
            }),
            _ => false,
        }
    }

    /// Returns whether the item may still be out when the ops yield.
    fn plan_ops(&mut self, ops: &[Op], mut is_vacant: bool, is_outermost: bool) -> bool {
        for op in ops {
            let observes = |op: &Op| !op.is(&list::LEN) && op.operands.iter().any(|it| self.aliases.contains(it));
            if !is_vacant {
                return false;
            }
            if op.is(&list::SET) && (op.operands[0], (self.name_index)(op.operands[1])) == (self.list, self.index) {
                let point = self.flow.point(op);
                self.is_live_after_store |= self.aliases.iter().any(|&it| self.liveness.is_live_after(point, it));
                self.overwrites_item = true;
                return false;
            }
            let is_entered = matches!(op.def.control, Control::Branch | Control::Block);
            let leaves = match op.def.control {
                Control::Yield => is_outermost,
                _ => op
                    .target()
                    .is_some_and(|label| op.def.control.is_terminator() && !self.inner_labels.contains_key(&label)),
            };
            if leaves || observes(op) || (!is_entered && op.any(observes)) {
                self.add_exit(op, true);
                return false;
            }
            match op.def.control {
                Control::Yield => return true,
                Control::Break => drop(self.inner_labels.insert(op.label(), true)),
                _ if op.regions.is_empty() => {}
                _ => {
                    self.inner_labels.extend(op.defined_label().map(|label| (label, false)));
                    is_vacant = !op.is_join();
                    for (index, region) in op.regions.iter().enumerate() {
                        match op.def.control == Control::Branch && self.excludes_index(op, index) {
                            true => self.add_exit(&region.ops[0], false),
                            false => is_vacant |= self.plan_ops(&region.ops, true, false),
                        }
                    }
                    is_vacant |= op.defined_label().is_some_and(|label| self.inner_labels[&label]);
                }
            }
        }
        false
    }
}

/// A literal of the type that takes no memory of its own, if one is found with at most `budget` fields.
fn build_placeholder(module: &Module, ty: Type, budget: &mut usize) -> Option<Pattern> {
    *budget = budget.checked_sub(1)?;
    let mut parts = |variant| -> Option<Vec<_>> {
        module.field_types(ty, variant).into_iter().map(|field| build_placeholder(module, field, budget)).collect()
    };
    match module.definition(ty).kind() {
        TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_) => Some(Pattern::Number(0)),
        TypeKind::Str => Some(Pattern::Str(String::new())),
        TypeKind::List(_) => Some(Pattern::List(Vec::new(), None)),
        TypeKind::Record(_) => parts(0).map(Pattern::Record),
        TypeKind::Union(variants) => {
            let (variant, _) = (0..).zip(variants).min_by_key(|(_, variant)| variant.payload.len())?;
            Some(Pattern::Tag(variant, parts(variant)?))
        }
        _ => None,
    }
}
