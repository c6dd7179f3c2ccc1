//! Closure conversion with no analysis: a function value is a code pointer and an environment on the heap.
//!
//! Assumes lifted lambdas. Guarantees that no closure captures, so what remains of function types,
//! `flow.closure` and `flow.apply` is bare code pointers and indirect calls.
//!
//! The environments of one function type are the variants of one union. Only a lambda's own code reads
//! its variant, and the tag is there for freeing and for recursive tail calls. A lambda that captures nothing needs no cell.

use super::dispatch::dispatch_recursive_calls;
use super::ensure_no_captures;
use crate::edit::call;
use crate::{Context, Level, Pass, Transform};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Builder, Diagnostic, Func, Locals, Module, Op, Role, Symbol, Type, TypeKind};

pub const PASS: Pass = Pass::required(
    "box-closures",
    Level::Flow,
    "Turns function values into code pointers with environments, and applications into indirect calls.",
    Transform::Ir(run),
)
.deciding(&["closures", "tail"])
.when(|strategy| strategy.is("closures", "boxed"))
.ensuring(ensure_no_captures);

const CODE: u32 = 0;
const ENVIRONMENT: u32 = 1;

/// What each type becomes.
struct Types {
    definitions: IndexMap<Symbol, Type, FxBuildHasher>,
    converted: FxHashMap<Type, Type>,
}

impl Types {
    fn convert(&mut self, ty: Type) -> Type {
        if let Some(&converted) = self.converted.get(&ty) {
            return converted;
        }
        let mut converted = ty.map_children(|child| self.convert(child));
        if let TypeKind::Func(params, result) = converted.kind() {
            let name = Symbol::fresh("Environment", self.definitions.len(), |it| self.definitions.contains_key(&it));
            self.definitions.insert(name, Type::union([]));
            let code = Type::func([Type::named(name)].into_iter().chain(params.iter().copied()), *result);
            converted = Type::record([("code".into(), code), ("environment".into(), Type::named(name))]);
        }
        self.converted.insert(ty, converted);
        converted
    }
}

/// The type of one field of a converted closure.
fn get_field_type(closure: Type, field: u32) -> Type {
    closure.children()[field as usize]
}

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    retype(module);
    let mut code_by_environment = Vec::new();
    let lambdas = add_code(module, &mut code_by_environment);
    for func in module.funcs.values_mut() {
        let name = func.name;
        func.rewrite(|b, op| {
            if op.def.role == Role::Closure {
                match op.operands.len() {
                    0 => cx.taken("closure", name, op.loc, "it captures nothing, so it needs no environment"),
                    count => cx.missed(
                        "closure",
                        name,
                        op.loc,
                        format_args!("an environment is allocated for its captures ({count})"),
                    ),
                }
                let ty = b.ty(op.result());
                let (code, variant) = lambdas[&(op.symbol(), ty)];
                let code = b.value(Op::new(&flow::CLOSURE, []).with(Attr::Symbol(code)), get_field_type(ty, CODE));
                let environment = Op::new(&flow::TAG, op.operands).with(Attr::Variant(variant));
                let environment = b.value(environment, get_field_type(ty, ENVIRONMENT));
                b.push(Op::new(&flow::RECORD, [code, environment]).with_results(op.results));
            } else if op.is(&flow::APPLY) {
                cx.missed("closure", name, op.loc, "this calls through a code pointer, as `closures=boxed` asks");
                let (closure, ty) = (op.operands[0], b.ty(op.operands[0]));
                let parts = [CODE, ENVIRONMENT].map(|field| {
                    b.value(Op::new(&flow::GET, [closure]).with(Attr::Field(field)), get_field_type(ty, field))
                });
                let operands = parts.into_iter().chain(op.operands[1..].iter().copied());
                b.push(Op::new(&flow::APPLY, operands).with_results(op.results));
            } else {
                b.push(op);
            }
        });
    }
    if !cx.strategy.is("tail", "loops") {
        dispatch_recursive_calls(module, &code_by_environment, cx);
    }
    Ok(())
}

fn retype(module: &mut Module) {
    let mut types = Types { definitions: module.types.clone(), converted: FxHashMap::default() };
    for (name, &definition) in &module.types {
        types.definitions[name] = types.convert(definition);
    }
    for func in module.funcs.values_mut() {
        func.locals.all().for_each(|value| func.locals.set_type(value, types.convert(func.ty(value))));
        func.result = types.convert(func.result);
    }
    module.interface.map_host_types(|ty| types.convert(ty));
    module.types = types.definitions;
}

/// Defines the environments, and returns the code and the variant of each lambda at each closure type.
fn add_code(
    module: &mut Module,
    code_by_environment: &mut Vec<(Type, Vec<Symbol>)>,
) -> FxHashMap<(Symbol, Type), (Symbol, u32)> {
    let mut by_type = IndexMap::<Type, IndexSet<(Symbol, usize), FxBuildHasher>, FxBuildHasher>::default();
    for func in module.funcs.values() {
        func.body.walk(&mut |op| {
            if op.def.role == Role::Closure {
                by_type.entry(func.ty(op.result())).or_default().insert((op.symbol(), op.operands.len()));
            }
        });
    }
    let mut found = FxHashMap::default();
    for (closure, lambdas) in by_type {
        let environment = get_field_type(closure, ENVIRONMENT);
        let TypeKind::Named(name) = environment.kind() else { unreachable!("an environment is a named type") };
        let variant =
            |&(lambda, captures): &(Symbol, usize)| (lambda, module.funcs[&lambda].param_types()[..captures].to_vec());
        module.types[name] = Type::union(lambdas.iter().map(variant));
        let mut names = Vec::new();
        for (variant, (lambda, captures)) in (0..).zip(lambdas) {
            let code = code_of(module, &module.funcs[&lambda], environment, variant, captures);
            found.insert((lambda, closure), (code.name, variant));
            names.push(code.name);
            module.add(code);
        }
        code_by_environment.push((environment, names));
    }
    found
}

/// What a code pointer points to: a function that unpacks the environment and calls the lambda.
fn code_of(module: &Module, lambda: &Func, environment: Type, variant: u32, captures: usize) -> Func {
    let (mut b, types) = (Builder::new(Locals::default(), lambda.loc), lambda.param_types());
    let (captured, open) = types.split_at(captures);
    let params: Vec<_> = [environment].iter().chain(open).map(|&ty| b.locals.value(ty)).collect();
    b.locals.set_name(params[0], "environment");
    let body = b.block(params.clone(), |b| {
        let captured = b.values(Op::new(&flow::PAYLOAD, [params[0]]).with(Attr::Variant(variant)), captured.to_vec());
        let arguments = captured.into_iter().chain(params[1..].iter().copied());
        let returned = b.value(call(lambda.name, arguments), lambda.result);
        b.push(Op::new(&flow::RETURN, [returned]));
    });
    Func::new(module.fresh_name(&format!("{}_code", lambda.name)), lambda.result, body, b.locals, lambda.loc)
}
