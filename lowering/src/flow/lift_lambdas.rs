//! Guarantees that no lambda remains: each is a function whose first parameters are what it
//! captured, and a closure of that function.
//!
//! Inner lambdas go first, so what they capture is then an ordinary operand in the outer one.

use crate::edit::{copy_block, detach_body, verify_absent};
use crate::{Context, Level, Pass, Transform};
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Control, Diagnostic, Func, Locals, Module, Op, TypeKind};

pub const PASS: Pass =
    Pass::required("lift-lambdas", Level::Flow, "Turns each lambda into a function and a closure.", Transform::Ir(run))
        .ensuring(|module| verify_absent(module, "lift-lambdas", |_, op| op.def.control == Control::Lambda));

fn run(module: &mut Module, _: &mut Context) -> Result<(), Diagnostic> {
    for index in 0..module.funcs.len() {
        if !module.funcs[index].body.any(&mut |op| op.def.control == Control::Lambda) {
            continue;
        }
        let mut func = detach_body(&mut module.funcs[index]);
        let stem = format!("{}_lambda", func.name);
        func.rewrite(|b, mut op| {
            let result = match op.results.first().map(|&result| b.ty(result).kind()) {
                Some(&TypeKind::Func(_, result)) if op.def.control == Control::Lambda => result,
                _ => return b.push(op),
            };
            let mut body = op.regions.remove(0);
            let captures = body.collect_free_values();
            body.params.splice(0..0, captures.iter().copied());
            let (name, mut locals) = (module.fresh_name(&stem), Locals::default());
            let body = copy_block(&body, Some(&b.locals), &mut locals, &mut Default::default());
            module.add(Func::new(name, result, body, locals, op.loc));
            b.push(Op::new(&flow::CLOSURE, captures).with(Attr::Symbol(name)).with_results(op.results));
        });
        module.funcs[index] = func;
    }
    Ok(())
}
