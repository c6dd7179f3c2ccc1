//! Tail recursion modulo constructors.
//!
//! A function that returns a call to itself inside new cells builds those cells first, with a hole
//! where the result would go, and passes the unfinished value on as a context. Assumes placed counts.
//! Guarantees that each such call is a direct tail call, in a helper that takes the context as its last
//! parameter. Only ops without effects move across the call.

use crate::edit::{call, set_callee};
use crate::{Context, Level, Pass};
use terrace_analysis::tail_call;
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Attr, Block, Builder, Control, Diagnostic, Func, Module, Op, Symbol, Type, TypeKind, Value};

pub const PASS: Pass =
    Pass::optional("tail-modulo-cons", Level::Rc, "Turns recursion under constructors into tail calls.", run)
        .deciding(&["tail"])
        .when(|strategy| strategy.is("tail", "cons"));

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    for index in 0..module.funcs.len() {
        let func = &module.funcs[index];
        let blocks = func.body.blocks();
        let mut is_worthwhile = false;
        for block in blocks {
            let Some((at, wrappers)) =
                tail_call(block).filter(|(at, wrappers)| block.ops[*at].symbol() == func.name && !wrappers.is_empty())
            else {
                continue;
            };
            if can_be_holes(block, &wrappers, func.result, |value| func.ty(value)) {
                is_worthwhile = true;
                cx.taken(
                    "tail-call",
                    func.name,
                    block.ops[at].loc,
                    "its result goes straight into the cell that wraps it",
                );
            } else {
                cx.missed(
                    "tail-call",
                    func.name,
                    block.ops[at].loc,
                    "its result is wrapped in something other than cells of its own type",
                );
            }
        }
        if is_worthwhile {
            let name = module.fresh_name(&format!("{}_into", func.name));
            let helper = split(&mut module.funcs[index], name);
            module.add(helper);
        }
    }
    Ok(())
}

fn can_be_holes(block: &Block, wrappers: &[usize], result: Type, ty: impl Fn(Value) -> Type) -> bool {
    let is_own_cell = |op: &Op| (op.is(&rc::ALLOC) || op.is(&rc::REUSE)) && ty(op.result()) == result;
    wrappers.iter().all(|&index| is_own_cell(&block.ops[index]))
}

/// Returns the helper, and leaves `func` as a call of it with an empty context.
fn split(func: &mut Func, name: Symbol) -> Func {
    let context_type = Type::new(TypeKind::Context(func.result));
    let (mut body, params) = (std::mem::take(&mut func.body), func.locals.clone());
    let mut b = Builder::new(params.clone(), func.loc);
    let own_params = body.params.clone();
    func.body = b.block(own_params.clone(), |b| {
        let empty = b.value(Op::new(&rc::CONTEXT, []), context_type);
        let finished = b.value(call(name, own_params.into_iter().chain([empty])), func.result);
        b.push(Op::new(&flow::RETURN, [finished]));
    });
    func.locals = std::mem::replace(&mut b.locals, params);
    let context = b.locals.value(context_type);
    b.locals.set_name(context, "context");
    body.params.push(context);
    Helper { original: func.name, name, result: func.result, context }.block(&mut body, &mut b);
    Func { name, body, locals: b.locals, ..*func }
}

struct Helper {
    original: Symbol,
    name: Symbol,
    result: Type,
    context: Value,
}

impl Helper {
    fn block(&self, block: &mut Block, b: &mut Builder) {
        block.ops.iter_mut().flat_map(|op| &mut op.regions).for_each(|region| self.block(region, b));
        let recursion = tail_call(block).filter(|(at, wrappers)| {
            block.ops[*at].symbol() == self.original && can_be_holes(block, wrappers, self.result, |value| b.ty(value))
        });
        let Some(mut end) = block.ops.pop_if(|end| end.def.control == Control::Return) else { return };
        b.loc = end.loc;
        b.begin();
        end.operands[0] = match recursion {
            Some((at, _)) => self.recur(block.ops.split_off(at), b),
            None => b.value(Op::new(&rc::CLOSE, [self.context, end.operands[0]]), self.result),
        };
        b.push(end);
        block.ops.append(&mut b.end([]).ops);
    }

    /// Emits `ops`, the call and what follows it, with the call last. Returns the call's result.
    fn recur(&self, mut ops: Vec<Op>, b: &mut Builder) -> Value {
        let mut call = ops.remove(0);
        b.loc = call.loc;
        let (mut inner, mut holes) = (call.result(), Vec::new());
        for mut op in ops {
            if let Some(at) = op.operands.iter().position(|&operand| operand == inner) {
                op.operands[at] = b.value(Op::new(&rc::HOLE, []), self.result);
                inner = op.result();
                let field = (at - usize::from(op.is(&rc::REUSE))) as u32;
                holes.push((inner, Attr::Variant(op.variant()), Attr::Field(field)));
            }
            b.push(op);
        }
        let extend =
            |context, (cell, variant, field)| b.infer(Op::new(&rc::EXTEND, [context, cell]).with(variant).with(field));
        call.operands.push(holes.into_iter().rev().fold(self.context, extend));
        set_callee(&mut call, self.name);
        let result = call.result();
        b.push(call);
        result
    }
}
