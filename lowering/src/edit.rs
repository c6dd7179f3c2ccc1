//! Ways of changing the IR that several passes share.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_analysis::CallGraph;
pub use terrace_analysis::count_uses;
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{
    Attr, Block, Builder, Control, Diagnostic, Func, Label, Locals, Module, Op, Symbol, Type, Value,
};

/// Values to be replaced by others.
#[derive(Default)]
pub struct Substitution(FxHashMap<Value, Value>);

impl Substitution {
    pub fn insert(&mut self, old: Value, new: Value) {
        self.0.insert(old, new);
    }

    /// What `value` has become, through any number of replacements.
    pub fn get(&self, mut value: Value) -> Value {
        while let Some(&new) = self.0.get(&value) {
            value = new;
        }
        value
    }

    /// The ops of one region of a branch, to put in its place. If the region yields, its values replace the results.
    pub fn inline_region(&mut self, mut branch: Op, index: usize) -> Vec<Op> {
        let mut ops = branch.regions.swap_remove(index).ops;
        let yielded = ops.pop_if(|end| end.def.control == Control::Yield).map(|end| end.operands).unwrap_or_default();
        self.0.extend(branch.results.into_iter().zip(yielded));
        ops
    }

    pub fn apply(&self, block: &mut Block) {
        if !self.0.is_empty() {
            block.walk_mut(&mut |op| op.operands.iter_mut().for_each(|operand| *operand = self.get(*operand)));
        }
    }
}

/// Gives new values and labels to a copy of a block, so that it can stand in `to` beside the original.
/// `from` holds the block's values if they are another function's. `renamed` says what its free values become.
pub fn copy_block(
    block: &Block,
    from: Option<&Locals>,
    to: &mut Locals,
    renamed: &mut FxHashMap<Value, Value>,
) -> Block {
    let define = |value: &mut Value, to: &mut Locals, renamed: &mut FxHashMap<Value, Value>| {
        let new = if let Some(from) = from { to.value_like(from, *value) } else { to.duplicate(*value) };
        renamed.insert(std::mem::replace(value, new), new);
    };
    let mut copy = block.clone();
    let mut labels = FxHashMap::default();
    copy.params.iter_mut().for_each(|param| define(param, to, renamed));
    copy.walk_mut(&mut |op| {
        op.operands.iter_mut().for_each(|operand| *operand = renamed.get(operand).copied().unwrap_or(*operand));
        let params = op.regions.iter_mut().flat_map(|region| &mut region.params);
        op.results.iter_mut().chain(params).for_each(|value| define(value, to, renamed));
        if let Some(Attr::Label(label)) = op.attrs.first_mut() {
            if matches!(op.def.control, Control::Block | Control::Loop) {
                labels.insert(*label, to.label());
            }
            *label = labels.get(label).copied().unwrap_or(*label);
        }
    });
    copy
}

/// Adds a copy of a region's ops, with `arguments` for its parameters, and returns what it yields. If it ends otherwise,
/// as in a crash, that stays inside a labelled block whose results, of `yielded_types`, are returned.
pub fn inline_block(b: &mut Builder, region: &Block, arguments: &[Value], yielded_types: &[Type]) -> Vec<Value> {
    let mut renamed = region.params.iter().copied().zip(arguments.iter().copied()).collect();
    let mut copy =
        copy_block(&Block { params: Vec::new(), ops: region.ops.clone() }, None, &mut b.locals, &mut renamed);
    if let Some(end) = copy.ops.pop_if(|end| end.def.control == Control::Yield) {
        b.ops().extend(copy.ops);
        return end.operands.to_vec();
    }
    let block = Op::new(&flow::BLOCK, []).with(Attr::Label(b.locals.label())).with_regions([copy]);
    b.values(block, yielded_types.to_vec()).to_vec()
}

/// A copy of an op, with new values and labels for all that it defines.
pub fn copy_op(op: &Op, locals: &mut Locals) -> Op {
    copy_block(&Block { params: Vec::new(), ops: vec![op.clone()] }, None, locals, &mut FxHashMap::default())
        .ops
        .remove(0)
}

/// Whether an op is small enough to analyse and copy. The bound keeps passes linear in the size of a function.
pub fn is_small(op: &Op) -> bool {
    const MAX_OPS: usize = 1400;
    let mut op_count = 0;
    !op.any(|_| {
        op_count += 1;
        op_count > MAX_OPS
    })
}

/// Visits each block whose terminator leaves `op` with its results. `op` is a branch, block or loop.
pub fn for_each_exit(op: &mut Op, visit: &mut impl FnMut(&mut Block)) {
    fn breaks(block: &mut Block, label: Label, is_region: bool, visit: &mut impl FnMut(&mut Block)) {
        let nested = block.ops.iter_mut().flat_map(|op| &mut op.regions);
        nested.for_each(|region| breaks(region, label, false, visit));
        let end = block.terminator();
        if (end.def.control == Control::Break && end.label() == label)
            || (is_region && end.def.control == Control::Yield)
        {
            visit(block);
        }
    }
    if op.def.control == Control::Branch {
        op.regions.iter_mut().filter(|region| region.terminator().def.control == Control::Yield).for_each(visit);
    } else {
        let label = op.label();
        breaks(&mut op.regions[0], label, true, visit);
    }
}

/// The region of an `if` or `switch` that runs when its operand has this variant or value.
pub fn region_for(branch: &Op, key: u128) -> Option<usize> {
    if branch.is(&flow::SWITCH) {
        return branch.cases().iter().position(|keys| keys.is_empty() || keys.contains(&key));
    }
    branch.is(&flow::IF).then_some(usize::from(key == 0))
}

/// The one variant or value for which a region of an `if` or `switch` runs, if it has only one.
pub fn key_of_region(branch: &Op, region: usize) -> Option<u128> {
    if branch.is(&flow::SWITCH) {
        return <[u128; 1]>::try_from(&branch.cases()[region][..]).ok().map(|[key]| key);
    }
    branch.is(&flow::IF).then_some(u128::from(region == 0))
}

pub fn break_to(label: Label, results: impl IntoIterator<Item = Value>) -> Op {
    Op::new(&flow::BREAK, results).with(Attr::Label(label))
}

pub fn call(callee: Symbol, arguments: impl IntoIterator<Item = Value>) -> Op {
    Op::new(&flow::CALL, arguments).with(Attr::Symbol(callee))
}

/// Points an op at another function.
pub fn set_callee(op: &mut Op, callee: Symbol) {
    op.attrs[0] = Attr::Symbol(callee);
}

/// Closes the builder's open block as the region of a labelled block with these results.
pub fn end_labelled(b: &mut Builder, label: Label, results: impl IntoIterator<Item = Value>) {
    let region = b.end([]);
    b.push(Op::new(&flow::BLOCK, []).with(Attr::Label(label)).with_regions([region]).with_results(results));
}

/// Adds a loop that carries values from `firsts` through `count` steps, and gives their last ones.
/// `step` gets the index and the values, and gives the next ones.
pub fn count_to(
    b: &mut Builder,
    count: Value,
    firsts: Vec<Value>,
    step: impl FnOnce(&mut Builder, Value, Vec<Value>) -> Vec<Value>,
) -> Vec<Value> {
    let fresh = |b: &mut Builder| firsts.iter().map(|&first| b.locals.value(b.ty(first))).collect::<Vec<_>>();
    let (index, carried, results) = (b.locals.value(Type::I64), fresh(b), fresh(b));
    let params = [vec![index], carried.clone()].concat();
    counted_loop(b, count, &params, &firsts, &results, |b| Some(step(b, index, carried)));
    results
}

/// The same, for values that exist. The first parameter is the index, and `step` gives nothing if it crashes.
pub fn counted_loop(
    b: &mut Builder,
    count: Value,
    params: &[Value],
    firsts: &[Value],
    results: &[Value],
    step: impl FnOnce(&mut Builder) -> Option<Vec<Value>>,
) {
    let (zero, one, label) = (b.constant(0, Type::I64), b.constant(1, Type::I64), b.locals.label());
    let region = b.block(params.to_vec(), |b| {
        let is_done = b.compare("uge", params[0], count);
        b.when(is_done, true, |b| b.push(break_to(label, params[1..].to_vec())));
        if let Some(next) = step(b) {
            let index = b.infer(Op::new(&arith::ADDI, [params[0], one]));
            b.push(Op::new(&flow::CONTINUE, [vec![index], next].concat()).with(Attr::Label(label)));
        }
    });
    let repeat = Op::new(&flow::LOOP, [&[zero], firsts].concat()).with(Attr::Label(label));
    b.push(repeat.with_regions([region]).with_results(results.to_vec()));
}

/// Adds a loop that carries values from `initial_values`, and returns its results. `build_body` gets the loop's label
/// and the carried values, and returns the next ones.
pub fn build_loop(
    b: &mut Builder,
    initial_values: &[Value],
    result_types: &[Type],
    build_body: impl FnOnce(&mut Builder, Label, &[Value]) -> Vec<Value>,
) -> Vec<Value> {
    let (label, params): (_, Vec<_>) =
        (b.locals.label(), initial_values.iter().map(|&it| b.locals.value(b.ty(it))).collect());
    let body = b.block(params.clone(), |b| {
        let next_values = build_body(b, label, &params);
        b.push(Op::new(&flow::CONTINUE, next_values).with(Attr::Label(label)));
    });
    let loop_op = Op::new(&flow::LOOP, initial_values.to_vec()).with(Attr::Label(label)).with_regions([body]);
    b.values(loop_op, result_types.to_vec()).to_vec()
}

/// Adds an op that control never leaves by falling through, and ends the block.
pub fn push_last(b: &mut Builder, op: Op) {
    b.push(op);
    b.push(Op::new(&flow::UNREACHABLE, []));
}

/// Where execution can start: the globals, the entry, the exports and the kernels, or every function of a module
/// that has none of the last three.
pub fn roots(module: &Module) -> Vec<Symbol> {
    let entries: FxHashSet<_> = module.interface.entries().chain([Symbol::new(Module::ENTRY)]).collect();
    let has_entry = entries.iter().any(|name| module.funcs.contains_key(name));
    let is_root = |func: &&Func| !has_entry || func.is_global || entries.contains(&func.name);
    module.funcs.values().filter(is_root).map(|func| func.name).collect()
}

pub fn remove_unreachable_functions(module: &mut Module) {
    let reachable: FxHashSet<_> = CallGraph::new(module).reachable(roots(module)).into_iter().collect();
    module.funcs.retain(|name, _| reachable.contains(name));
}

/// Runs `change` on each function in turn, with the rest of the module to read. The function's own
/// entry there has an empty body meanwhile.
pub fn for_each_func(module: &mut Module, mut change: impl FnMut(&mut Func, &Module)) {
    for index in 0..module.funcs.len() {
        let mut func = detach_body(&mut module.funcs[index]);
        change(&mut func, module);
        module.funcs[index] = func;
    }
}

/// Returns the whole function, and leaves its signature in `entry`.
pub(crate) fn detach_body(entry: &mut Func) -> Func {
    let body = Block { params: entry.body.params.clone(), ops: Vec::new() };
    let signature = Func { body, locals: entry.locals.copy_prefix(entry.params()), ..*entry };
    std::mem::replace(entry, signature)
}

/// Refuses the first op for which `is_banned` holds, as one that `pass` would have removed.
pub fn verify_absent(module: &Module, pass: &str, is_banned: impl Fn(&Func, &Op) -> bool) -> Result<(), Diagnostic> {
    let mut found = None;
    for func in module.funcs.values() {
        func.body.walk(&mut |op| found = found.or(is_banned(func, op).then_some(op)));
    }
    found.map_or(Ok(()), |op| {
        let error = Diagnostic::error(op.loc, format!("this `{}` cannot appear after the pass `{pass}`", op.def.name));
        Err(error.with_help("remove the module's `terrace.after` attribute to lower it from the start of its stage"))
    })
}
