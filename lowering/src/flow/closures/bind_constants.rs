//! Moves the constants that a stored closure captures into a copy of its function.
//!
//! A parser or pipeline that combinators build from constants then has no captures at run time. Closures with the same
//! function and constants share one copy, so a sub-parser that is used twice is compiled once.
//!
//! A constant is a number, a literal, an initialised global, a closure without captures, or a record or variant of constants. Computing one has
//! no effect, so it can move into the function. Guarantees that the module grows by a bounded factor.

use crate::edit::{remove_unreachable_functions, set_callee};
use crate::transforms::dead_code;
use crate::{Context, Level, Pass};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Attr, Control, Diagnostic, Func, Module, Op, OpDef, Role, Symbol, Type, Value};

pub const PASS: Pass = Pass::optional(
    "bind-constant-captures",
    Level::Flow,
    "Moves the constants that a stored closure captures into a copy of its function.",
    run,
)
.deciding(&["closures"])
.when(|strategy| strategy.is("closures", "sets"));

/// The copies may total this many ops, and one more for each four in the module.
const MIN_BUDGET: usize = 5000;
/// A constant of more ops than this stays a capture.
const MAX_CONSTANT_OPS: usize = 32;

/// An op whose operands are other constants, by their indices.
#[derive(PartialEq, Eq, Hash)]
struct Constant {
    def: &'static OpDef,
    attrs: Vec<Attr>,
    operands: Vec<usize>,
    ty: Type,
    op_count: usize,
}

struct Binder {
    constants: IndexSet<Constant, FxBuildHasher>,
    /// The copy of a function for each list of captures, of which those that are constant have an index.
    copies: FxHashMap<(Symbol, Vec<Option<usize>>), Symbol>,
    budget: usize,
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let budget = MIN_BUDGET + module.funcs.values().map(|func| func.body.size()).sum::<usize>() / 4;
    let mut binder = Binder { constants: Default::default(), copies: Default::default(), budget };
    // The loop reaches the copies too, in which more captures may have become constant.
    let mut index = 0;
    while let Some((_, func)) = module.funcs.get_index(index) {
        let stored = find_stored_closures(func);
        if !stored.is_empty() {
            let mut func = func.clone();
            binder.bind_captures(&mut func, &stored, module, cx);
            module.add(func);
        }
        index += 1;
    }
    if !binder.copies.is_empty() {
        remove_unreachable_functions(module);
    }
    Ok(())
}

/// The closures with captures that are captured, returned or put in a record or variant. Inlining handles the others.
fn find_stored_closures(func: &Func) -> FxHashSet<Value> {
    let (mut closures, mut stored) = (FxHashSet::default(), FxHashSet::default());
    func.body.walk(&mut |op| {
        if matches!(op.def.role, Role::Closure | Role::Construct) || op.def.control == Control::Return {
            stored.extend(op.operands.iter().filter(|operand| closures.contains(*operand)));
        }
        if op.def.role == Role::Closure && !op.operands.is_empty() {
            closures.insert(op.result());
            // The root of a tree of combinators is often only passed on.
            stored.extend(op.operands.iter().any(|operand| stored.contains(operand)).then(|| op.result()));
        }
    });
    stored
}

impl Binder {
    fn bind_captures(&mut self, func: &mut Func, stored: &FxHashSet<Value>, module: &mut Module, cx: &mut Context) {
        let (mut known, mut has_changed) = (FxHashMap::<Value, usize>::default(), false);
        func.body.walk_mut(&mut |op| {
            if op.def.role == Role::Closure && stored.contains(&op.result()) {
                let captures = op.operands.iter().map(|operand| known.get(operand).copied()).collect();
                if let Some(copy) = self.find_or_add_copy(op.symbol(), captures, module) {
                    cx.taken(
                        "closure",
                        func.name,
                        op.loc,
                        format_args!("its constant captures are moved into @{copy}"),
                    );
                    op.operands.retain(|operand| !known.contains_key(operand));
                    set_callee(op, copy);
                    has_changed = true;
                }
            }
            let is_leaf = op.is(&arith::CONSTANT) || op.is(&flow::LITERAL) || op.is(&flow::READ);
            if is_leaf || op.def.role == Role::Construct || (op.def.role == Role::Closure && op.operands.is_empty()) {
                let constant = self.intern_constant(op, func.locals.ty(op.result()), &known);
                known.extend(constant.map(|constant| (op.result(), constant)));
            }
        });
        if has_changed {
            dead_code::remove(func);
        }
    }

    fn intern_constant(&mut self, op: &Op, ty: Type, known: &FxHashMap<Value, usize>) -> Option<usize> {
        let operands: Vec<_> = op.operands.iter().map(|operand| known.get(operand).copied()).collect::<Option<_>>()?;
        let op_count = 1 + operands.iter().map(|&operand| self.constants[operand].op_count).sum::<usize>();
        let constant = Constant { def: op.def, attrs: op.attrs.clone(), operands, ty, op_count };
        (op_count <= MAX_CONSTANT_OPS).then(|| self.constants.insert_full(constant).0)
    }

    fn find_or_add_copy(&mut self, name: Symbol, captures: Vec<Option<usize>>, module: &mut Module) -> Option<Symbol> {
        let key = Some((name, captures)).filter(|(_, captures)| captures.iter().any(Option::is_some))?;
        if let Some(&copy) = self.copies.get(&key) {
            return Some(copy);
        }
        self.budget = self.budget.checked_sub(module.funcs[&name].body.size())?;
        let mut copy = Func { name: module.fresh_name(name.as_str()), ..module.funcs[&name].clone() };
        let (mut ops, mut captures) = (Vec::new(), key.1.iter());
        for param in std::mem::take(&mut copy.body.params) {
            match captures.next() {
                Some(&Some(constant)) => self.build_constant(constant, param, &mut copy, &mut ops),
                _ => copy.body.params.push(param),
            }
        }
        copy.body.ops.splice(0..0, ops);
        let name = *self.copies.entry(key).or_insert(copy.name);
        module.add(copy);
        Some(name)
    }

    /// Adds to `ops` those that compute a constant as `result`.
    fn build_constant(&self, index: usize, result: Value, func: &mut Func, ops: &mut Vec<Op>) {
        let constant = &self.constants[index];
        let mut op = Op::new(constant.def, []).with_results([result]).at(func.loc);
        op.attrs = constant.attrs.clone();
        for &operand in &constant.operands {
            let value = func.locals.value(self.constants[operand].ty);
            self.build_constant(operand, value, func, ops);
            op.operands.push(value);
        }
        ops.push(op);
    }
}
