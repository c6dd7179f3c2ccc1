//! Guarantees a first-order module: no function types, closures or applications.
//!
//! Each lambda set becomes a named union, with a variant for each lambda that holds its captures,
//! and a function that switches on it and makes the call. A named type that mentions functions gets
//! a definition for each combination of sets that it is used with.
//!
//! A lambda that captures wide closures has its captures in a box. Otherwise the width could double at each level of a
//! combinator.

use super::sets::{Annotation, LambdaSets};
use crate::edit::{call, push_last};
use crate::{Context, Level, Pass, Transform};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use terrace_dialects::ops::flow;
use terrace_dialects::{Attr, Builder, Diagnostic, Func, Loc, Locals, Module, Op, Role, Symbol, Type, TypeKind, Value};

pub const PASS: Pass = Pass::required(
    "convert-closures",
    Level::Flow,
    "Turns function values into unions, and applications into direct calls.",
    Transform::Ir(run),
)
.deciding(&["closures"])
.when(|strategy| strategy.is("closures", "sets"))
.ensuring(super::ensure_no_captures);

/// The most scalars that the closures among a lambda's captures may take outside a box.
const MAX_NESTED_SCALARS: usize = 32;

struct Converter<'m> {
    /// The module as it was.
    old: &'m Module,
    sets: LambdaSets,
    types: IndexMap<Symbol, Type, FxBuildHasher>,
    /// What each old type has become, given its sets.
    converted: FxHashMap<(Type, Vec<usize>), Type>,
    unions: FxHashMap<usize, Type>,
    /// The estimated scalars of each new type, and how many of them belong to closures.
    widths: FxHashMap<Type, (usize, usize)>,
    /// The tuple of captures in the box of each variant that has one.
    boxed: BoxedCaptures,
}

type BoxedCaptures = FxHashMap<(Type, u32), Type>;

fn run(module: &mut Module, cx: &mut Context) -> Result<(), Diagnostic> {
    let mut sets = LambdaSets::new(module);
    let mut types = module.types.clone();
    types.retain(|&name, _| sets.functions_in(module, Type::named(name)).is_empty());
    let (converted, unions, widths, boxed) = Default::default();
    let mut converter = Converter { old: module, sets, types, converted, unions, widths, boxed };
    let signatures: Vec<_> = module.funcs.values().map(|func| converter.retype(func)).collect();
    let (mut interface, host) = (module.interface.clone(), converter.sets.host.clone());
    interface.map_host_types(|ty| converter.convert(ty, &host));
    let Converter { sets, types, boxed, .. } = converter;
    (module.types, module.interface) = (types, interface);
    let (mut appliers, mut made) = (FxHashMap::default(), Vec::new());
    for (index, (locals, result)) in signatures.into_iter().enumerate() {
        let func = &mut module.funcs[index];
        let (name, old_locals, mut body) =
            (func.name, std::mem::take(&mut func.locals), std::mem::take(&mut func.body));
        let mut boxing = FxHashSet::default();
        let set_of = |value: Value| sets.set(&sets.funcs[&name].values[value.index()], old_locals.ty(value));
        body.walk_mut(&mut |op| {
            if op.def.role == Role::Closure {
                let variant = sets.lambdas[&set_of(op.result())].get_index_of(&op.symbol()).unwrap_or_default();
                let union = locals.ty(op.result());
                if boxed.contains_key(&(union, variant as u32)) {
                    boxing.insert(op.result());
                    cx.missed("closure", name, op.loc, "it is allocated, because it captures wide closures");
                } else {
                    made.push((name, op.loc, (!op.operands.is_empty()).then_some(union)));
                }
                (op.def, op.attrs) = (&flow::TAG, vec![Attr::Variant(variant as u32)]);
            } else if op.is(&flow::APPLY) {
                let (params, result) = (locals.types(&op.operands), locals.ty(op.result()));
                match module.variants(params[0]).map_or(0, <[_]>::len) {
                    1 => cx.taken("closure", name, op.loc, "only one lambda can be called here"),
                    count => {
                        cx.missed("closure", name, op.loc, format_args!("this call chooses among {count} lambdas"))
                    }
                }
                let applier =
                    *appliers.entry(params[0]).or_insert_with(|| add_applier(module, &params, result, &boxed, op.loc));
                (op.def, op.attrs) = (&flow::CALL, vec![Attr::Symbol(applier)]);
            }
        });
        module.funcs[index] = Func { body, locals, result, ..module.funcs[index] };
        if !boxing.is_empty() {
            module.funcs[index].rewrite(|b, mut op| {
                if op.results.first().is_some_and(|result| boxing.contains(result)) {
                    let tuple = boxed[&(b.ty(op.result()), op.variant())];
                    let captures = b.value(Op::new(&flow::RECORD, std::mem::take(&mut op.operands)), tuple);
                    op.operands
                        .push(b.value(Op::new(&flow::TAG, [captures]).with(Attr::Variant(0)), Type::boxed(tuple)));
                }
                b.push(op);
            });
        }
    }
    if cx.are_remarks_enabled() {
        remark_on_storage(module, &made, cx);
    }
    Ok(())
}

/// Says which closures will be allocated. Each has its function, its source location, and its union if it captures.
fn remark_on_storage(module: &Module, closures: &[(Symbol, Loc, Option<Type>)], cx: &mut Context) {
    let cells: FxHashSet<_> = terrace_analysis::layout::choose_cells(module).into_iter().collect();
    for &(name, loc, union) in closures {
        match union.filter(|union| cells.contains(union)) {
            Some(_) => cx.missed("closure", name, loc, "it is allocated, because its lambda set can capture itself"),
            None => cx.taken("closure", name, loc, "it is an unboxed value, and allocates nothing"),
        }
    }
}

impl Converter<'_> {
    /// The function's values and result with their new types.
    fn retype(&mut self, func: &Func) -> (Locals, Type) {
        let (mut locals, annotated) = (func.locals.clone(), self.sets.funcs[&func.name].clone());
        let mut defined: FxHashSet<_> = func.body.blocks().into_iter().flat_map(|block| &block.params).collect();
        func.body.walk(&mut |op| defined.extend(&op.results));
        for (value, annotation) in func.locals.all().zip(&annotated.values) {
            if !annotation.functions.is_empty() {
                // A value that was dropped has sets of its own, which would only add unused types.
                let ty = if defined.contains(&value) { self.convert(func.ty(value), annotation) } else { Type::UNIT };
                locals.set_type(value, ty);
            }
        }
        (locals, self.convert(func.result, &annotated.result))
    }

    /// The new form of `ty`, which is part of the type of a value with this annotation.
    fn convert(&mut self, ty: Type, annotation: &Annotation) -> Type {
        let functions = self.sets.functions_in(self.old, ty);
        let key = (ty, functions.iter().map(|&function| self.sets.set(annotation, function)).collect::<Vec<_>>());
        if let Some(converted) = self.converted.get(&key).copied().or(functions.is_empty().then_some(ty)) {
            return converted;
        }
        let converted = match ty.kind() {
            TypeKind::Func(..) => self.union(self.sets.set(annotation, ty)),
            TypeKind::Named(old_name) => {
                let name = self.reserve_name(old_name.as_str());
                self.converted.insert(key.clone(), Type::named(name));
                self.types[&name] = self.convert(self.old.types[old_name], annotation);
                Type::named(name)
            }
            _ => ty.map_children(|child| self.convert(child, annotation)),
        };
        self.converted.insert(key, converted);
        converted
    }

    fn union(&mut self, set: usize) -> Type {
        if let Some(&union) = self.unions.get(&set) {
            return union;
        }
        let name = self.reserve_name("Closure");
        self.unions.insert(set, Type::named(name));
        let lambdas = self.sets.lambdas.get(&set).cloned().unwrap_or_default();
        let variants = (0..).zip(lambdas).map(|(variant, (lambda, captures))| {
            let (func, annotated) = (&self.old.funcs[&lambda], self.sets.funcs[&lambda].clone());
            let captures = func.params()[..captures].iter();
            let captures: Vec<_> =
                captures.map(|&param| self.convert(func.ty(param), &annotated.values[param.index()])).collect();
            if self.estimate_total_width(&captures).1 <= MAX_NESTED_SCALARS {
                return (lambda, captures);
            }
            let tuple = Type::tuple(captures);
            self.boxed.insert((Type::named(name), variant), tuple);
            (lambda, vec![Type::boxed(tuple)])
        });
        let definition = Type::union(variants);
        let (width, _) = self.estimate_width(definition);
        self.widths.insert(Type::named(name), (width, width));
        self.types[&name] = definition;
        Type::named(name)
    }

    /// About how many scalars a value of the new type `ty` takes, and how many of those belong to closures.
    fn estimate_width(&mut self, ty: Type) -> (usize, usize) {
        // A type that contains itself will be a reference.
        if let Some(known) = self.widths.insert(ty, (1, 0)) {
            self.widths.insert(ty, known);
            return known;
        }
        let width = match ty.kind() {
            TypeKind::Named(name) => self.estimate_width(self.types.get(name).copied().unwrap_or(Type::UNIT)),
            TypeKind::Record(_) => self.estimate_total_width(&ty.children()),
            TypeKind::Union(variants) => {
                let payloads = variants.iter().map(|variant| self.estimate_total_width(&variant.payload));
                let (all, of_closures) = payloads.fold((0, 0), |max, width| (max.0.max(width.0), max.1.max(width.1)));
                (all.saturating_add(1), of_closures)
            }
            TypeKind::Str | TypeKind::List(_) => (3, 0),
            _ => (1, 0),
        };
        self.widths.insert(ty, width);
        width
    }

    fn estimate_total_width(&mut self, types: &[Type]) -> (usize, usize) {
        let widths = types.iter().map(|&ty| self.estimate_width(ty));
        widths.fold((0, 0), |sum, width| (sum.0.saturating_add(width.0), sum.1.saturating_add(width.1)))
    }

    fn reserve_name(&mut self, stem: &str) -> Symbol {
        let name = Symbol::fresh(stem, self.types.len(), |name| self.types.contains_key(&name));
        self.types.insert(name, Type::UNIT);
        name
    }
}

/// Adds the function that applies a closure, its first parameter, to its other parameters.
fn add_applier(module: &mut Module, params: &[Type], result: Type, boxed: &BoxedCaptures, loc: Loc) -> Symbol {
    let variants = module.variants(params[0]).unwrap_or_default();
    let mut b = Builder::new(Locals::default(), loc);
    let params: Vec<_> = params.iter().map(|&ty| b.locals.value(ty)).collect();
    b.begin();
    let arms = (0..).zip(variants).map(|(index, lambda)| {
        b.block([], |b| {
            let mut captures =
                b.values(Op::new(&flow::PAYLOAD, [params[0]]).with(Attr::Variant(index)), lambda.payload.clone());
            if let Some(&tuple) = boxed.get(&(b.ty(params[0]), index)) {
                let unboxed = b.value(Op::new(&flow::PAYLOAD, captures).with(Attr::Variant(0)), tuple);
                let get = |(field, ty)| b.value(Op::new(&flow::GET, [unboxed]).with(Attr::Field(field)), ty);
                captures = (0..).zip(tuple.children()).map(get).collect();
            }
            let returned = b.value(call(lambda.name, captures.into_iter().chain(params[1..].iter().copied())), result);
            b.push(Op::new(&flow::RETURN, [returned]));
        })
    });
    let cases = Attr::Cases((0..variants.len() as u128).map(|variant| vec![variant]).collect());
    let switch = Op::new(&flow::SWITCH, [params[0]]).with(cases).with_regions(arms);
    if variants.is_empty() {
        b.push(Op::new(&flow::UNREACHABLE, []))
    } else {
        push_last(&mut b, switch)
    }
    let (name, body) = (module.fresh_name("apply_closure"), b.end(params));
    module.add(Func::new(name, result, body, b.locals, loc));
    name
}
