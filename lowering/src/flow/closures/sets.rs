//! Finds which lambdas can reach which function values, by unification.
//!
//! A value has one set for each distinct function type that its own type mentions, at any depth.
//! Wherever two values meet, their sets for the same function type are merged. A function type
//! mentions those in its parameters and result, so merging its set merges theirs too.

use indexmap::{IndexMap, IndexSet};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::rc::Rc;
use terrace_dialects::ops::{c, flow};
use terrace_dialects::{Block, Control, Func, Label, Module, Op, Role, Symbol, Type, TypeKind, Value};

/// The sets of one value: consecutive variables, one for each function type.
#[derive(Clone, Default)]
pub struct Annotation {
    pub functions: Rc<IndexSet<Type, FxBuildHasher>>,
    first: usize,
}

pub struct Annotated {
    /// By the value's index.
    pub values: Vec<Annotation>,
    pub result: Annotation,
}

pub struct LambdaSets {
    merged: UnionFind<usize>,
    mentioned: FxHashMap<Type, Rc<IndexSet<Type, FxBuildHasher>>>,
    pub funcs: FxHashMap<Symbol, Rc<Annotated>>,
    /// Each set's functions, with how many values each captures.
    pub lambdas: FxHashMap<usize, IndexMap<Symbol, usize, FxBuildHasher>>,
    /// The sets of all that a platform's host is given, since it may pass that back anywhere.
    pub host: Annotation,
}

impl LambdaSets {
    pub fn new(module: &Module) -> Self {
        let (mentioned, funcs, lambdas, host) = Default::default();
        let mut sets = Self { merged: UnionFind::new_empty(), mentioned, funcs, lambdas, host };
        for func in module.funcs.values() {
            let values = func.locals.all().map(|value| sets.annotate(module, func.ty(value))).collect();
            let result = sets.annotate(module, func.result);
            sets.funcs.insert(func.name, Rc::new(Annotated { values, result }));
        }
        sets.host = sets.annotate(module, Type::tuple(module.interface.collect_host_types()));
        for name in module.interface.exports.keys() {
            let (host, own) = (sets.host.clone(), sets.funcs[name].clone());
            let params = module.funcs[name].params().iter().map(|param| &own.values[param.index()]);
            sets.meet(params.chain([&own.result, &host]));
        }
        for func in module.funcs.values() {
            sets.block(module, func, &func.body, None, &mut FxHashMap::default());
        }
        for func in module.funcs.values() {
            func.body.walk(&mut |op| {
                if op.def.role == Role::Closure {
                    let set = sets.set(&sets.funcs[&func.name].values[op.result().index()], func.ty(op.result()));
                    sets.lambdas.entry(set).or_default().insert(op.symbol(), op.operands.len());
                }
            });
        }
        sets
    }

    /// The set that `annotation` has for the function type `function`.
    pub fn set(&self, annotation: &Annotation, function: Type) -> usize {
        self.merged.find(annotation.first + annotation.functions.get_index_of(&function).expect("the type mentions it"))
    }

    /// The function types that `ty` mentions.
    pub fn functions_in(&mut self, module: &Module, ty: Type) -> Rc<IndexSet<Type, FxBuildHasher>> {
        let find = || {
            let (mut work, mut seen, mut found) = (vec![ty], FxHashSet::default(), IndexSet::default());
            while let Some(ty) = work.pop() {
                found.extend(matches!(ty.kind(), TypeKind::Func(..)).then_some(ty));
                work.extend(module.definition(ty).children().into_iter().filter(|&child| seen.insert(child)));
            }
            Rc::new(found)
        };
        self.mentioned.entry(ty).or_insert_with(find).clone()
    }

    fn annotate(&mut self, module: &Module, ty: Type) -> Annotation {
        let annotation = Annotation { functions: self.functions_in(module, ty), first: self.merged.len() };
        annotation.functions.iter().for_each(|_| _ = self.merged.new_set());
        annotation
    }

    fn meet<'a>(&mut self, annotations: impl IntoIterator<Item = &'a Annotation>) {
        let mut firsts = FxHashMap::default();
        for annotation in annotations {
            for (variable, function) in (annotation.first..).zip(annotation.functions.iter()) {
                self.merged.union(*firsts.entry(function).or_insert(variable), variable);
            }
        }
    }

    fn block<'f>(
        &mut self,
        module: &Module,
        func: &Func,
        block: &'f Block,
        parent: Option<&Op>,
        labels: &mut FxHashMap<Label, &'f Op>,
    ) {
        let own = self.funcs[&func.name].clone();
        let of = |value: &Value| &own.values[value.index()];
        for op in &block.ops {
            let mut pass = |to: &[Value]| op.operands.iter().zip(to).for_each(|(a, b)| self.meet([of(a), of(b)]));
            match (op.def.control, op.callee()) {
                (Control::Block | Control::Loop, _) => {
                    labels.insert(op.label(), op);
                    pass(&op.regions[0].params);
                }
                (Control::Break, _) => pass(&labels[&op.label()].results),
                (Control::Continue, _) => pass(&labels[&op.label()].regions[0].params),
                (Control::Yield, _) if let Some(parent) = parent.filter(|parent| parent.is_join()) => {
                    pass(&parent.results)
                }
                (Control::Return, _) => self.meet([of(&op.operands[0]), &own.result]),
                (Control::Branch, _) if op.is(&flow::IF) || op.is(&flow::SWITCH) => {}
                _ if op.is(&c::CALL) => {
                    let host = self.host.clone();
                    self.meet(op.operands.iter().chain(&op.results).map(|it| &own.values[it.index()]).chain([&host]));
                }
                (_, Some(name)) => {
                    let (callee, params) = (self.funcs[&name].clone(), module.funcs[&name].params());
                    let mut params = params.iter().map(|param| &callee.values[param.index()]);
                    op.operands.iter().for_each(|operand| self.meet([of(operand)].into_iter().chain(params.next())));
                    // The parameters that a closure leaves open are part of its own type.
                    self.meet(params.chain([&callee.result, of(&op.result())]));
                }
                // Any other op may move a function from any of its values to any other.
                _ => {
                    let inner =
                        op.regions.iter().flat_map(|region| region.params.iter().chain(&region.terminator().operands));
                    self.meet(op.operands.iter().chain(&op.results).chain(inner).map(of));
                }
            }
            op.regions.iter().for_each(|region| self.block(module, func, region, Some(op), labels));
        }
    }
}
