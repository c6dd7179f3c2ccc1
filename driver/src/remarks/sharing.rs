//! Why a value in finished `rc` certainly has another reference at the op that consumes it.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::{FlowGraph, Layouts, Liveness, Projections};
use terrace_dialects::ops::{flow, list, rc, str};
use terrace_dialects::{Block, Func, Loc, Module, Op, OpDef, OpId, Role, Type, Value};

/// The ops that write to their first operand's buffer if it is unique, and otherwise to a copy.
const UPDATES: [&OpDef; 5] = [&rc::UNIQUE, &rc::RESERVE, &list::CONCAT, &str::CONCAT, &str::RESERVE];

/// Bounds the search for a next use. Past it, every use counts as reachable.
const MAX_SEARCHED_NODES: usize = 256;

/// `list` or `string`, if `op` is an update of one.
pub fn get_updated_kind(func: &Func, op: &Op) -> Option<&'static str> {
    UPDATES.contains(&op.def).then(|| if func.ty(op.operands[0]) == Type::STR { "string" } else { "list" })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    Borrowed {
        param_index: Option<usize>,
    },
    Global,
    Constant,
    /// The value, or one that contains it, is live. `next_use` is where it is used.
    Live {
        is_field: bool,
        next_use: Option<Loc>,
    },
}

impl Sharing {
    /// The predicate of a sentence about the value.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Borrowed { .. } => "is borrowed from the caller",
            Self::Global => "belongs to a top-level value",
            Self::Constant => "is a constant",
            Self::Live { next_use: None, .. } => "is held until the end of a block",
            Self::Live { is_field: false, .. } => "is needed again",
            Self::Live { is_field: true, .. } => "is a field of a value that is needed again",
        }
    }

    pub fn get_next_use(self) -> Option<Loc> {
        if let Self::Live { next_use, .. } = self { next_use } else { None }
    }
}

pub struct FunctionSharing<'a> {
    func: &'a Func,
    flow: &'a FlowGraph<'a>,
    liveness: Liveness,
    projections: Projections<'a>,
    definitions: FxHashMap<Value, &'a Op>,
    /// The ops that use each value, other than to change its reference count, in program order.
    users: FxHashMap<Value, Vec<&'a Op>>,
    op_indices: FxHashMap<OpId, usize>,
}

impl<'a> FunctionSharing<'a> {
    pub fn new(func: &'a Func, flow: &'a FlowGraph<'a>, layouts: &Layouts) -> Self {
        let (mut definitions, mut op_indices) = (FxHashMap::default(), FxHashMap::default());
        let mut users = FxHashMap::<_, Vec<_>>::default();
        func.body.walk(&mut |op| {
            op_indices.insert(op.id(), op_indices.len());
            definitions.extend(op.results.iter().map(|&result| (result, op)));
            if !op.is(&rc::INC) && !op.is(&rc::DEC) {
                op.operands.iter().for_each(|&operand| users.entry(operand).or_default().push(op));
            }
        });
        let liveness = Liveness::new(flow, |value| layouts.is_refcounted(func.ty(value)));
        Self { func, flow, liveness, projections: Projections::new(func), definitions, users, op_indices }
    }

    pub fn get_definition(&self, value: Value) -> Option<&'a Op> {
        self.definitions.get(&value).copied()
    }

    pub fn find_sharing(&self, value: Value, op: &Op) -> Option<Sharing> {
        let root = self.projections.ancestors(value).last().unwrap_or(value);
        match self.get_definition(root) {
            _ if self.func.locals.is_borrowed(root) => {
                return Some(Sharing::Borrowed { param_index: self.func.params().iter().position(|&it| it == root) });
            }
            Some(read) if read.def.role == Role::Global => return Some(Sharing::Global),
            Some(literal) if literal.is(&flow::LITERAL) => return Some(Sharing::Constant),
            _ => {}
        }
        let mut holders = std::iter::once(value).chain(self.projections.ancestors(value));
        let holder = holders.find(|&holder| self.liveness.is_live_after(self.flow.point(op), holder))?;
        Some(Sharing::Live { is_field: holder != value, next_use: self.find_next_use(holder, op) })
    }

    /// The first use of `value` on a path from `op`, in program order, or else in the next iteration of a loop.
    fn find_next_use(&self, value: Value, op: &Op) -> Option<Loc> {
        let users = self.users.get(&value)?;
        let (earlier, later) =
            users.split_at(users.partition_point(|it| self.op_indices[&it.id()] <= self.op_indices[&op.id()]));
        let start = self.flow.point(op).node;
        // Most uses are in the op's own node, which needs no search.
        if let Some(user) = later.first().filter(|user| self.flow.point(user).node == start && user.loc != op.loc) {
            return Some(user.loc);
        }
        let is_live_in = |node| self.liveness.live_in(node).contains(&value);
        let mut nodes = FxHashSet::default();
        let mut pending: Vec<_> = self.flow.successors(start).collect();
        while let Some(node) = pending.pop().filter(|_| nodes.len() < MAX_SEARCHED_NODES) {
            if is_live_in(node) && nodes.insert(node) {
                pending.extend(self.flow.successors(node));
            }
        }
        let is_reachable =
            |user: &&&Op| nodes.len() == MAX_SEARCHED_NODES || nodes.contains(&self.flow.point(user).node);
        let later = later.iter().filter(|user| self.flow.point(user).node == start || is_reachable(user));
        // Code that was inlined from the library has the location of `op` itself.
        later.chain(earlier.iter().filter(is_reachable)).map(|user| user.loc).min_by_key(|&loc| loc == op.loc)
    }
}

/// The static facts that explain a retain or a copy in a run, by source location.
#[derive(Default)]
pub struct SharingTable {
    /// Why each `rc.inc` of a consumed operand is needed.
    pub retains: FxHashMap<Loc, Sharing>,
    /// Why each call passes an argument, by index, as borrowed.
    pub arguments: FxHashMap<(Loc, usize), Sharing>,
    pub updated_kinds: FxHashMap<Loc, &'static str>,
}

impl SharingTable {
    pub fn new(module: &Module, layouts: &Layouts) -> Self {
        let mut table = Self::default();
        for func in module.funcs.values() {
            let flow = FlowGraph::new(func);
            table.add_block(module, &FunctionSharing::new(func, &flow, layouts), &func.body);
        }
        table
    }

    fn add_block(&mut self, module: &Module, sharing: &FunctionSharing, block: &Block) {
        let mut retains: Vec<&Op> = Vec::new();
        for op in block.ops.iter().filter(|op| !op.is(&rc::DEC)) {
            if op.is(&rc::INC) {
                retains.push(op);
                continue;
            }
            op.regions.iter().for_each(|region| self.add_block(module, sharing, region));
            let updated_kind = get_updated_kind(sharing.func, op);
            for retain in retains.drain(..).filter(|retain| op.operands.contains(&retain.operands[0])) {
                let Some(reason) = sharing.find_sharing(retain.operands[0], op) else { continue };
                // Of the retains at one location, that of an updated list is the one that causes a copy.
                if updated_kind.is_some() || !self.retains.contains_key(&retain.loc) {
                    self.retains.insert(retain.loc, reason);
                }
            }
            self.updated_kinds.extend(updated_kind.map(|kind| (op.loc, kind)));
            let Some(callee) = (op.def.role == Role::Call).then(|| &module.funcs[&op.symbol()]) else { continue };
            for (index, (&argument, &param)) in op.operands.iter().zip(callee.params()).enumerate() {
                let reason = callee.locals.is_borrowed(param).then(|| sharing.find_sharing(argument, op)).flatten();
                self.arguments.extend(reason.map(|reason| ((op.loc, index), reason)));
            }
        }
    }
}
