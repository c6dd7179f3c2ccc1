//! The verifier. In a module that passes it:
//!
//! - every named type is a defined record or union, and no record contains itself;
//! - every value is defined once, and used only after that and within the defining block;
//! - every op belongs to the module's stage, and has the attributes, regions and types it declares;
//! - every block ends with its only terminator, which has somewhere to go and the values expected there.
//!
//! Ownership is checked apart from this, in the `analysis` crate.

use crate::{
    AttributeTarget, Block, Control, Diagnostic, Func, Label, Loc, Locals, Module, Op, Stage, Symbol, Traits, Type,
    TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// Why an op is wrong, if it is.
pub type VerifyResult = Result<(), String>;

/// What an op's own check can see.
pub struct VerifyContext<'a> {
    pub module: &'a Module,
    pub func: &'a Func,
    pub op: &'a Op,
}

impl VerifyContext<'_> {
    pub fn operand(&self, index: usize) -> Type {
        self.func.ty(self.op.operands[index])
    }

    pub fn result(&self) -> Type {
        self.func.ty(self.op.result())
    }

    /// Checks that `values`, called `what` in the message, have exactly the types `expected`.
    pub fn types(&self, what: &str, values: &[Value], expected: &[Type]) -> VerifyResult {
        let found = self.func.locals.types(values);
        let list = |types: &[Type]| types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ");
        self.require(found == expected, || format!("expected {what} ({}), found ({})", list(expected), list(&found)))
    }

    /// Checks the op's first region: its parameters, and what it yields unless it crashes.
    pub fn region(&self, params: &[Type], yields: &[Type]) -> VerifyResult {
        let region = &self.op.regions[0];
        self.types("parameters", &region.params, params)?;
        region.yielded().map_or(Ok(()), |values| self.types("its region to yield", values, yields))
    }

    pub fn require(&self, holds: bool, otherwise: impl FnOnce() -> String) -> VerifyResult {
        if holds { Ok(()) } else { Err(otherwise()) }
    }

    /// The payload of the op's variant of the union `ty`.
    pub fn payload(&self, ty: Type) -> Result<&'static [Type], String> {
        let variants = self.module.variants(ty).ok_or_else(|| format!("expected a union, found {ty}"))?;
        Ok(&variants.get(self.op.variant() as usize).ok_or_else(|| format!("{ty} has no such variant"))?.payload)
    }

    /// The function or global that the op names.
    pub fn callee(&self, is_global: bool) -> Result<&Func, String> {
        let (name, kind) = (self.op.symbol(), if is_global { "global" } else { "function" });
        let found = self.module.funcs.get(&name).filter(|func| func.is_global == is_global);
        found.ok_or_else(|| format!("there is no {kind} @{name}"))
    }
}

/// The parser and the verifier each stop after this many errors.
pub(crate) const MAX_ERROR_COUNT: usize = 20;

/// Checks the whole module, and reports its first error.
pub fn verify(module: &Module) -> Result<(), Diagnostic> {
    verify_all(module).map_err(|mut errors| errors.swap_remove(0))
}

/// Checks the whole module, and reports each invalid op.
pub fn verify_all(module: &Module) -> Result<(), Vec<Diagnostic>> {
    let (mut known, mut finite, mut errors) = (FxHashSet::default(), FxHashMap::default(), Vec::new());
    for &name in module.types.keys() {
        let checked = check_definition(module, name, &mut known, &mut finite);
        checked.map_err(|why| vec![Diagnostic::error(Loc::UNKNOWN, why)])?;
    }
    crate::interface::verify(module).map_err(|error| vec![error])?;
    // After an invalid type or definition, the checks of later ops could not rely on their operands.
    let fatal_error = module.funcs.values().find_map(|func| {
        let (state, returns) = (vec![State::Undefined; func.locals.count()], Some(func.result));
        let (labels, seen_labels) = Default::default();
        Verifier { module, func, known: &mut known, errors: &mut errors, state, labels, seen_labels, returns }
            .function()
            .err()
    });
    errors.extend(fatal_error);
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// Checks one named type. `known` and `finite` remember the types already seen.
pub(crate) fn check_definition(
    module: &Module,
    name: Symbol,
    known: &mut FxHashSet<Type>,
    finite: &mut FxHashMap<Type, bool>,
) -> VerifyResult {
    fn is_finite(module: &Module, ty: Type, finite: &mut FxHashMap<Type, bool>) -> bool {
        if let Some(&answer) = finite.get(&ty) {
            return answer;
        }
        finite.insert(ty, false);
        let answer = module.fields(ty).unwrap_or_default().iter().all(|field| is_finite(module, field.ty, finite));
        finite.insert(ty, answer);
        answer
    }
    let definition = module.types[&name];
    if !matches!(definition.kind(), TypeKind::Record(_) | TypeKind::Union(_)) {
        return Err(format!("the type @{name} must be a record or a union"));
    }
    if !is_finite(module, Type::named(name), finite) {
        return Err(format!("the type @{name} holds a record that contains itself; put a union, list or box between"));
    }
    check_type(module, definition, known)
}

pub(crate) fn check_type(module: &Module, ty: Type, known: &mut FxHashSet<Type>) -> VerifyResult {
    if !known.insert(ty) {
        return Ok(());
    }
    let distinct = |names: Vec<Symbol>| {
        let mut seen = FxHashSet::default();
        names
            .into_iter()
            .find(|name| !seen.insert(*name))
            .map_or(Ok(()), |name| Err(format!("{ty} has `{name}` twice")))
    };
    match ty.kind() {
        TypeKind::Int(1 | 8 | 16 | 32 | 64 | 128) | TypeKind::Float(32 | 64) | TypeKind::Half(_) => {}
        TypeKind::Int(_) | TypeKind::Float(_) => return Err(format!("the type {ty} is not supported")),
        TypeKind::Vector(2 | 4 | 8 | 16 | 32 | 64, lane)
            if matches!(lane.bit_width(), Some(1..=64)) && lane.half().is_none() =>
        {
            check_type(module, *lane, known)?
        }
        TypeKind::Vector(..) => return Err("a vector has 2, 4, 8, 16, 32 or 64 numbers, of at most 64 bits".into()),
        TypeKind::Pointer(item, _) => check_stored_type(module, *item, known)?,
        TypeKind::Named(name) if !module.types.contains_key(name) => return Err(format!("there is no type @{name}")),
        TypeKind::Token(_) | TypeKind::Context(_) if module.stage != Stage::Rc => {
            return Err(format!("only `rc` has the type {ty}"));
        }
        TypeKind::Custom(def, parameters) => {
            def.verify(parameters)
                .and_then(|()| def.check_representation(parameters))
                .map_err(|why| format!("{ty}: {why}"))?;
            if def.representation.is_none() && module.stage != Stage::Hl {
                return Err(format!("only `hl` has the type {ty}, which has no representation"));
            }
            check_type(module, ty.get_representation(), known)?
        }
        TypeKind::Record(fields) => distinct(fields.iter().map(|field| field.name).collect())?,
        TypeKind::Union(variants) => distinct(variants.iter().map(|variant| variant.name).collect())?,
        _ => {}
    }
    ty.children().into_iter().try_for_each(|child| check_stored_type(module, child, known))
}

/// Checks a type that is inside another type, or that crosses the module's interface.
pub(crate) fn check_stored_type(module: &Module, ty: Type, known: &mut FxHashSet<Type>) -> VerifyResult {
    match ty.lanes() {
        Some((_, lane)) if lane == Type::I1 => Err(format!("the mask {ty} has no layout in memory")),
        _ => check_type(module, ty, known),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Undefined,
    InScope,
    OutOfScope,
}

struct Verifier<'a> {
    module: &'a Module,
    func: &'a Func,
    known: &'a mut FxHashSet<Type>,
    /// The errors that verification has continued past.
    errors: &'a mut Vec<Diagnostic>,
    state: Vec<State>,
    /// The enclosing blocks and loops that a jump can reach.
    labels: FxHashMap<Label, &'a Op>,
    seen_labels: FxHashSet<Label>,
    /// What a `return` must return, where one is allowed.
    returns: Option<Type>,
}

impl<'a> Verifier<'a> {
    fn function(mut self) -> Result<(), Diagnostic> {
        let func = self.func;
        let create_error = |why| Diagnostic::error(func.loc, why);
        check_type(self.module, func.result, self.known).map_err(create_error)?;
        func.verify_annotations().map_err(create_error)?;
        if func.is_global && !func.params().is_empty() {
            return Err(create_error("a global has no parameters".into()));
        }
        self.block(&func.body, None)
    }

    fn define(&mut self, values: &[Value]) -> VerifyResult {
        for &value in values {
            match self.state.get_mut(value.index()) {
                Some(state @ State::Undefined) => *state = State::InScope,
                _ => return Err("a value is defined twice, or belongs to another function".into()),
            }
            check_type(self.module, self.func.ty(value), self.known)?;
        }
        Ok(())
    }

    fn block(&mut self, block: &'a Block, parent: Option<&'a Op>) -> Result<(), Diagnostic> {
        let loc = parent.map_or(self.func.loc, |op| op.loc);
        self.define(&block.params).map_err(|why| Diagnostic::error(loc, why))?;
        let may_borrow = parent.is_none_or(|op| op.def.control == Control::Loop || op.is(&crate::ops::array::UPDATE));
        if !may_borrow && block.params.iter().any(|&param| self.func.locals.is_borrowed(param)) {
            return Err(Diagnostic::error(loc, "only the parameters of functions and loops can be borrowed"));
        }
        for (index, op) in block.ops.iter().enumerate() {
            let create_error =
                |why| Diagnostic::error(op.loc, format!("`{}` in @{}: {why}", op.def.name, self.func.name));
            if op.def.control.is_terminator() && index + 1 != block.ops.len() {
                return Err(create_error("it ends its block, so nothing may follow it".into()));
            }
            match self.op(op, parent).map_err(create_error) {
                Ok(()) => self.regions(op)?,
                Err(error) if self.errors.len() + 1 < MAX_ERROR_COUNT => self.errors.push(error),
                Err(error) => return Err(error),
            }
            self.define(&op.results).map_err(|why| Diagnostic::error(op.loc, why))?;
        }
        if !block.ops.last().is_some_and(|op| op.def.control.is_terminator()) {
            return Err(Diagnostic::error(loc, format!("a block in @{} has no terminator", self.func.name)));
        }
        for value in block.params.iter().chain(block.ops.iter().flat_map(|op| &op.results)) {
            self.state[value.index()] = State::OutOfScope;
        }
        Ok(())
    }

    fn regions(&mut self, op: &'a Op) -> Result<(), Diagnostic> {
        let visit = |this: &mut Self| op.regions.iter().try_for_each(|region| this.block(region, Some(op)));
        match op.def.control {
            Control::Block | Control::Loop => {
                self.labels.insert(op.label(), op);
                visit(self)?;
                self.labels.remove(&op.label());
                Ok(())
            }
            Control::Lambda | Control::Iterate => {
                let returns = match op.results.first().map(|&result| self.func.ty(result).kind()) {
                    Some(TypeKind::Func(_, result)) if op.def.control == Control::Lambda => Some(*result),
                    _ => None,
                };
                let outer = (std::mem::take(&mut self.labels), std::mem::replace(&mut self.returns, returns));
                visit(self)?;
                (self.labels, self.returns) = outer;
                Ok(())
            }
            _ => visit(self),
        }
    }

    fn op(&mut self, op: &'a Op, parent: Option<&'a Op>) -> VerifyResult {
        let check = VerifyContext { module: self.module, func: self.func, op };
        let (stage, (first, last)) = (self.module.stage, op.def.stages);
        check.require((first..=last).contains(&stage), || format!("it cannot appear in the `{stage}` stage"))?;
        let in_scope = |value: &Value| self.state.get(value.index()) == Some(&State::InScope);
        check.require(op.operands.iter().all(in_scope), || "an operand is not defined here".into())?;
        let mut defined = op.results.iter().chain(op.regions.iter().flat_map(|region| &region.params));
        check.require(defined.all(|value| value.index() < self.state.len()), || "it defines a foreign value".into())?;
        op.def.pieces().check(op)?;
        op.dictionary.verify(AttributeTarget::Op)?;
        let is_vector = |value: &Value| self.func.ty(*value).lanes().is_some();
        if op.has(Traits::ELEMENTWISE) && op.results.iter().chain(&op.operands).any(is_vector) {
            return check_lanes(&check);
        }
        shapes(&check)?;
        self.control(&check, parent)?;
        (op.def.check)(&check)
    }

    fn control(&mut self, check: &VerifyContext, parent: Option<&Op>) -> VerifyResult {
        let op = check.op;
        let passes = |to: &[Value]| check.types("values", &op.operands, &self.func.locals.types(to));
        let target = || self.labels.get(&op.label()).ok_or("its label is not that of an enclosing block or loop");
        match op.def.control {
            Control::Block | Control::Loop => {
                passes(&op.regions[0].params)?;
                check.require(self.seen_labels.insert(op.label()), || "its label is defined twice".into())
            }
            Control::Yield => match parent {
                Some(parent) if matches!(parent.def.control, Control::Branch | Control::Block) => {
                    passes(&parent.results)
                }
                Some(parent) if parent.def.control == Control::Iterate => Ok(()),
                Some(parent) if parent.def.control == Control::Loop => Err("a loop ends with continue or break".into()),
                _ => Err("a function ends with return".into()),
            },
            Control::Break => passes(&target()?.results),
            Control::Continue => {
                let target = target()?;
                check.require(target.def.control == Control::Loop, || "its label is not a loop's".into())?;
                passes(&target.regions[0].params)
            }
            Control::Return => {
                let returns = self.returns.ok_or("it cannot leave the body of a map, filter or fold")?;
                check.types("the result", &op.operands, &[returns])
            }
            Control::Guard => {
                let in_arm = parent.is_some_and(|parent| parent.is(&crate::ops::hl::MATCH));
                check.require(in_arm, || "it must stand directly in an arm of a match".into())
            }
            Control::Next | Control::Branch | Control::Iterate | Control::Lambda | Control::NoReturn => Ok(()),
        }
    }
}

/// Checks an elementwise op on vectors, as the same op on one lane of each.
fn check_lanes(check: &VerifyContext) -> VerifyResult {
    let VerifyContext { module, func, op } = *check;
    let values = || op.results.iter().chain(&op.operands).map(|&value| func.ty(value));
    let lane_count = values().find_map(|ty| ty.lanes()).map_or(0, |(lane_count, _)| lane_count);
    let mut locals = Locals::default();
    let lanes = values().map(|ty| match ty.lanes() {
        Some((count, lane)) if count == lane_count => Ok(locals.value(lane)),
        _ => Err(format!("expected each operand and result to be a vector of {lane_count} lanes, found {ty}")),
    });
    let lanes = lanes.collect::<Result<Vec<_>, _>>()?;
    let mut op = op.clone();
    (op.results, op.operands) = (lanes[..op.results.len()].into(), lanes[op.results.len()..].into());
    let check =
        VerifyContext { module, func: &Func::new(func.name, func.result, Block::default(), locals, func.loc), op: &op };
    shapes(&check).and_then(|()| (op.def.check)(&check)).map_err(|why| format!("in each lane: {why}"))
}

fn shapes(check: &VerifyContext) -> VerifyResult {
    let VerifyContext { op, func, .. } = check;
    let mut t = None;
    let mut fits = |what: &str, index: usize, shape: crate::Shape, value: Value| {
        let ty = func.ty(value);
        check.require(shape.admits(ty, &mut t), || {
            format!("expected {what} {} to be {}, found {ty}", index + 1, shape.describe(t))
        })
    };
    for (index, &operand) in op.operands.iter().enumerate() {
        fits("operand", index, op.def.operand(index).shape, operand)?;
    }
    let Some(shapes) = op.def.results else { return Ok(()) };
    let (declared, found) = (shapes.len(), op.results.len());
    check.require(declared == found, || format!("expected {declared} result(s), found {found}"))?;
    shapes
        .iter()
        .zip(&op.results)
        .enumerate()
        .try_for_each(|(index, (shape, result))| fits("result", index, *shape, *result))
}
