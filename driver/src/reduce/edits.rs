//! The ways of making a module smaller. An edit may leave it invalid, which the verifier then finds.
//!
//! An op index is an op's position in a walk over the whole module.

use super::placeholder::Placeholder;
use rustc_hash::FxHashMap;
use std::ops::Range;
use terrace_analysis::CallGraph;
use terrace_dialects::ops::{flow, hl};
use terrace_dialects::{Attr, Block, Control, Label, Locals, Module, Op, OpDef, Role, Stage, Symbol, Value};
use terrace_lowering::edit::{Substitution, copy_block, for_each_func};

pub enum Edit {
    /// Deletes the ops at these indices, apart from terminators.
    Delete(Range<usize>, Placeholder),
    /// Replaces an op with the ops of one of its regions.
    Unwrap(usize, usize, Placeholder),
    /// Removes one region of a match or a switch.
    DropArm(usize, usize),
    /// Replaces the only call of a function with its body.
    Inline(usize),
    DropParameter(Symbol, usize, Placeholder),
}

pub fn get_op(module: &Module, op_index: usize) -> Option<&Op> {
    let mut ops = Vec::new();
    module.funcs.values().for_each(|func| func.body.walk(&mut |op| ops.push(op)));
    ops.get(op_index).copied()
}

impl Edit {
    /// Returns `None` if the edit does not apply.
    pub fn apply(self, module: &mut Module) -> Option<()> {
        match self {
            Self::Delete(op_indices, placeholder) => replace(module, op_indices, |e, op| e.delete(op, placeholder)),
            Self::Unwrap(op_index, region, placeholder) => {
                replace(module, op_index..op_index + 1, |e, op| e.unwrap(op, region, placeholder))
            }
            Self::DropArm(op_index, region) => replace(module, op_index..op_index + 1, |_, op| drop_arm(op, region)),
            Self::Inline(op_index) => {
                let callee = get_op(module, op_index).filter(|op| op.def.role == Role::Call)?.symbol();
                (CallGraph::new(module).references(callee) == 1).then_some(())?;
                let callee = module.funcs[&callee].clone();
                replace(module, op_index..op_index + 1, |e, op| e.inline(op, &callee))?;
                module.funcs.shift_remove(&callee.name).map(drop)
            }
            Self::DropParameter(name, index, placeholder) => drop_parameter(module, name, index, placeholder),
        }
    }
}

/// What an edit of one op can see and change.
struct Editor<'a> {
    module: &'a Module,
    locals: &'a mut Locals,
    scope: Vec<Value>,
    substitution: Substitution,
}

type Change<'c> = &'c dyn Fn(&mut Editor, &Op) -> Option<Vec<Op>>;

/// Replaces each op at `op_indices` with the ops that `change` returns for it, if any.
fn replace(
    module: &mut Module,
    op_indices: Range<usize>,
    change: impl Fn(&mut Editor, &Op) -> Option<Vec<Op>>,
) -> Option<()> {
    let (mut next, mut has_changed) = (0, false);
    for_each_func(module, |func, module| {
        let mut editor =
            Editor { module, locals: &mut func.locals, scope: Vec::new(), substitution: Default::default() };
        has_changed |= editor.block(&mut func.body, &mut next, &op_indices, &change);
        editor.substitution.apply(&mut func.body);
    });
    has_changed.then_some(())
}

impl Editor<'_> {
    fn block(&mut self, block: &mut Block, next: &mut usize, op_indices: &Range<usize>, change: Change) -> bool {
        let (outer, mut has_changed) = (self.scope.len(), false);
        self.scope.extend(&block.params);
        for mut op in std::mem::take(&mut block.ops) {
            let (first, is_chosen) = (block.ops.len(), op_indices.contains(next));
            *next += 1;
            if let Some(ops) = is_chosen.then(|| change(self, &op)).flatten() {
                *next += op.regions.iter().map(Block::size).sum::<usize>();
                has_changed = true;
                block.ops.extend(ops);
            } else {
                op.regions.iter_mut().for_each(|region| has_changed |= self.block(region, next, op_indices, change));
                block.ops.push(op);
            }
            self.scope.extend(block.ops[first..].iter().flat_map(|op| &op.results));
        }
        // An unwrapped region may bring a terminator with it.
        block.ops.truncate(block.ops.iter().take_while(|op| !op.def.control.is_terminator()).count() + 1);
        self.scope.truncate(outer);
        has_changed
    }

    /// Replaces each of `values` with a placeholder, preferring `near` to the rest of the scope, or changes nothing.
    fn replace_values(&mut self, values: &[Value], near: &[Value], placeholder: Placeholder) -> Option<Vec<Op>> {
        let scope: Vec<_> = self.scope.iter().chain(near.iter().rev()).copied().collect();
        let mut ops = Vec::new();
        let found = values
            .iter()
            .map(|&value| placeholder.create_replacement(value, &scope, self.locals, self.module, &mut ops));
        let found: Vec<_> = found.collect::<Option<_>>()?;
        self.bind(values, &found);
        Some(ops)
    }

    fn bind(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).filter(|(old, new)| old != new).for_each(|(&old, &new)| self.substitution.insert(old, new));
    }

    fn delete(&mut self, op: &Op, placeholder: Placeholder) -> Option<Vec<Op>> {
        (!op.def.control.is_terminator()).then(|| self.replace_values(&op.results, &op.operands, placeholder))?
    }

    fn unwrap(&mut self, op: &Op, region: usize, placeholder: Placeholder) -> Option<Vec<Op>> {
        let mut region = op.regions.get(region)?.clone();
        let mut ops = match op.def.control {
            Control::Loop if placeholder == Placeholder::Nearest => {
                self.bind(&region.params, &op.operands);
                Vec::new()
            }
            _ => self.replace_values(&region.params, &op.operands, placeholder)?,
        };
        let label = matches!(op.def.control, Control::Block | Control::Loop).then(|| op.label());
        let leaves_op = |end: &mut Op| {
            end.def.control == Control::Yield
                || op.def.control == Control::Lambda
                || label.is_some() && end.target() == label
        };
        let end = region.ops.pop_if(leaves_op);
        ops.extend(region.ops.into_iter().filter(|op| op.def.control != Control::Guard));
        match end {
            Some(end) if self.locals.types(&end.operands) == self.locals.types(&op.results) => {
                self.bind(&op.results, &end.operands);
            }
            Some(end) => ops.extend(self.replace_values(&op.results, &end.operands, placeholder)?),
            None => {}
        }
        Some(ops)
    }

    fn inline(&mut self, call: &Op, callee: &terrace_dialects::Func) -> Option<Vec<Op>> {
        fn break_instead(block: &mut Block, leave: &'static OpDef, label: Label) {
            for op in block.ops.iter_mut().filter(|op| op.def.control != Control::Lambda) {
                op.regions.iter_mut().for_each(|region| break_instead(region, leave, label));
                if op.def.control == Control::Return {
                    (op.def, op.attrs) = (leave, vec![Attr::Label(label)]);
                }
            }
        }
        let is_hl = self.module.stage == Stage::Hl;
        let (block, leave) = if is_hl { (&hl::BLOCK, &hl::BREAK) } else { (&flow::BLOCK, &flow::BREAK) };
        let mut body = copy_block(&callee.body, Some(&callee.locals), self.locals, &mut FxHashMap::default());
        self.bind(&std::mem::take(&mut body.params), &call.operands);
        let label = self.locals.label();
        break_instead(&mut body, leave, label);
        Some(vec![Op::new(block, []).with(Attr::Label(label)).with_regions([body]).with_results(call.results.clone())])
    }
}

fn drop_arm(op: &Op, region: usize) -> Option<Vec<Op>> {
    let mut op = Some(op).filter(|op| op.regions.len() > region.max(1))?.clone();
    match op.attrs.first_mut()? {
        Attr::Patterns(patterns) => drop(patterns.remove(region)),
        Attr::Cases(cases) => {
            cases.remove(region);
            cases.last_mut()?.clear();
        }
        _ => return None,
    }
    op.regions.remove(region);
    Some(vec![op])
}

fn drop_parameter(module: &mut Module, name: Symbol, index: usize, placeholder: Placeholder) -> Option<()> {
    let mut func = module.funcs.get(&name).filter(|func| index < func.params().len())?.clone();
    let (param, scope) = (func.body.params.remove(index), func.body.params.clone());
    let mut editor = Editor { module, locals: &mut func.locals, scope, substitution: Default::default() };
    if func.body.any(&mut |op| op.operands.contains(&param)) {
        func.body.ops.splice(0..0, editor.replace_values(&[param], &[], placeholder)?);
    }
    editor.substitution.apply(&mut func.body);
    module.add(func);
    for caller in module.funcs.values_mut() {
        caller.body.walk_mut(&mut |op| {
            if op.callee() == Some(name) && index < op.operands.len() {
                op.operands.remove(index);
            }
        });
    }
    Some(())
}
