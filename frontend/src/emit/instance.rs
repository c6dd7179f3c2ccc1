//! Definitions at one type each. A local function is lifted out, and takes what it captures as its
//! first parameters.

use super::layout::MAX_GROWTH;
use super::mono::{Mono, Shape, Substitution};
use super::{Emitted, Emitter, Task, Typed};
use crate::check::{Body, DefId, LocalId, Node, Source, TypeId};
use crate::typed::{Expr, ExprKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;
use terrace_dialects::ops::hl;
use terrace_dialects::{Attr, Diagnostic, Func, Op, Symbol, Value};

/// The most types that one definition may be used at.
const MAX_INSTANCES: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct InstanceId(usize);

/// A definition, its type, the instance that it lies in, and the types that it shares with its recursive group.
pub type InstanceKey = (DefId, Mono, Option<InstanceId>, Vec<(TypeId, Mono)>);

pub struct Instance {
    def: DefId,
    ty: Mono,
    body: Rc<Body>,
    pub substitution: Substitution,
    captures: Rc<[LocalId]>,
    /// The instance that first needed it.
    requester: Option<InstanceId>,
    /// How deep its type is, and how deep it lies in other instances.
    size: usize,
    /// Whether it is being expanded inline.
    is_open: bool,
}

impl Index<InstanceId> for Emitter<'_, '_> {
    type Output = Instance;

    fn index(&self, id: InstanceId) -> &Instance {
        &self.instances[id.0]
    }
}

impl IndexMut<InstanceId> for Emitter<'_, '_> {
    fn index_mut(&mut self, id: InstanceId) -> &mut Instance {
        &mut self.instances[id.0]
    }
}

impl Emitter<'_, '_> {
    /// The current instance, then those that it lies in.
    fn enclosing(&self) -> impl Iterator<Item = InstanceId> {
        std::iter::successors(self.instance, |&id| self[id].substitution.outer)
    }

    /// The innermost current instance that is of `parent`, or that declares a type in `ty`.
    pub(super) fn outer_instance(&self, parent: Option<DefId>, ty: Mono) -> Option<InstanceId> {
        let declaring = self.facts(ty).local_types.iter().filter_map(|&id| self.checker[id].parent);
        let parents: Vec<_> = declaring.chain(parent).collect();
        self.enclosing().find(|&id| parents.contains(&self[id].def))
    }

    fn find_or_create_instance(&mut self, def: DefId, ty: Mono) -> Emitted<InstanceId> {
        let outer = self.outer_instance(self.checker[def].parent, ty);
        let diagnostic_count = self.checker.diagnostics.len();
        let body = self.checker.body(def).expect("every definition has been checked or can be");
        let key = (def, ty, outer, self.collect_group_bindings(&body));
        if let Some(&id) = self.instance_ids.get(&key) {
            return Ok(id);
        }
        let size = self.facts(ty).depth + outer.map_or(0, |outer| self[outer].size + 1);
        self.check_growth(def, size);
        let mut substitution = Substitution::inside(outer);
        self.bind_type(body.ty, ty, &mut substitution);
        substitution.bound.extend(key.3.iter().copied());
        self.solve_unbound_variables(&body, &mut substitution);
        self.has_failed |= self.checker.diagnostics[diagnostic_count..].iter().any(Diagnostic::is_error);
        if self.has_failed {
            return self.terminate(Op::new(&hl::UNREACHABLE, []));
        }

        let captures = self.checker.collect_captures(def).into_iter().collect();
        let id = InstanceId(self.instances.len());
        self.instances.push(Instance {
            def,
            ty,
            body,
            substitution,
            captures,
            requester: self.instance,
            size,
            is_open: false,
        });
        self.instance_ids.insert(key, id);
        Ok(id)
    }

    /// What the current instance binds the literals' variables to that `callee` shares with it as a member of the
    /// same recursive group, and that the type of `callee` does not determine.
    fn collect_group_bindings(&self, callee: &Body) -> Vec<(TypeId, Mono)> {
        let Some(caller) =
            self.instance.map(|id| &self[id]).filter(|it| Rc::ptr_eq(&it.body.variables, &callee.variables))
        else {
            return Vec::new();
        };
        let types = &self.checker.types;
        let determined = FxHashSet::from_iter(types.variables([callee.ty], 0));
        let is_hidden =
            |ty: &&TypeId| !determined.contains(ty) && types.as_var(**ty).is_some_and(|var| var.kind.is_literal());
        callee
            .variables
            .iter()
            .filter(is_hidden)
            .filter_map(|&ty| Some((ty, self.bound(ty, &caller.substitution)?)))
            .collect()
    }

    fn check_growth(&mut self, def: DefId, size: usize) {
        let count = *self.instance_counts.entry(def).and_modify(|count| *count += 1).or_insert(1);
        let requesters = std::iter::successors(self.instance.filter(|_| count > MAX_GROWTH), |&id| self[id].requester);
        let growth = requesters.filter(|&id| self[id].def == def && self[id].size < size).count();
        let (name, loc) = (self.checker[def].name, self.checker[def].loc);
        let message = match () {
            _ if growth >= MAX_GROWTH => {
                format!("`{name}` calls itself at larger types more often than the limit of {MAX_GROWTH}")
            }
            _ if count > MAX_INSTANCES => format!("`{name}` is used at more types than the limit of {MAX_INSTANCES}"),
            _ => return,
        };
        let error = Diagnostic::error(self.b.loc, message).with_label(loc, "defined here");
        self.report_error(error.with_help("Terrace compiles a function once for each type that it is used at"));
    }

    /// Binds the variables that only constraints determine, such as the type of `1` in `|n| n + 1`.
    fn solve_unbound_variables(&mut self, body: &Body, substitution: &mut Substitution) {
        let types = &self.checker.types;
        let is_unbound = |ty: &_| self.bound(*ty, substitution).is_none();
        let is_constrained = |ty: &_| {
            types
                .as_var(*ty)
                .is_some_and(|var| var.constraints.iter().any(|it| !it.is_union_check()) || var.kind.is_literal())
        };
        let constrained = types.variables(body.variables.iter().copied().filter(is_constrained), 0);
        if !constrained.iter().any(is_unbound) {
            return;
        }
        let (unbound, bound): (Vec<_>, Vec<_>) = constrained.iter().copied().partition(is_unbound);
        // A row with a method may stand for a nominal type, which its tail variable alone does not show.
        let constraints = constrained.iter().flat_map(|&ty| types.as_var(ty)).flat_map(|var| &var.constraints);
        let rows = constraints.filter_map(|constraint| constraint.get_row()).map(|row| types.find(row));
        let known: Vec<_> =
            rows.chain(bound.iter().copied()).filter_map(|ty| Some((ty, self.bound(ty, substitution)?))).collect();
        let solved = self.solve_types(|emitter| {
            let mut made = FxHashMap::default();
            let known = known.into_iter().map(|(ty, mono)| (ty, emitter.convert_to_graph(mono, &mut made))).collect();
            emitter.checker.specialize(&[&unbound[..], &bound].concat(), known, emitter.b.loc)
        });
        substitution.bound.extend(unbound.into_iter().zip(solved));
    }

    fn request_instance(&mut self, id: InstanceId) -> Symbol {
        self.request(Task::Instance(id), None, |emitter| {
            let Instance { def, body, substitution, .. } = &emitter[id];
            let mut label = String::new();
            for &variable in body.variables.iter().rev() {
                // The rest of a row, or a variable that nothing determines, says little.
                let ty =
                    substitution.bound.get(&variable).filter(|&&ty| matches!(emitter.shape(ty), Shape::Nominal(..)));
                ty.into_iter().for_each(|&ty| emitter.extend_label(ty, &mut label));
            }
            let name = emitter.checker[*def].name.as_str();
            let name = if name == "main!" { "roc_main" } else { name.trim_end_matches('!') };
            let is_first_own = !emitter.checker.is_library(*def) && !emitter.names.taken.contains(&name.into());
            if label.is_empty() || is_first_own { name.to_owned() } else { format!("{name}_{label}") }
        })
    }

    /// The function of an instance, and the values that it captures.
    fn emit_callee(&mut self, id: InstanceId) -> Emitted<(Attr, Vec<Value>)> {
        let mut values = Vec::new();
        for &local in &*self[id].captures.clone() {
            let Some(&value) = self.env.get(&local) else { return self.terminate(Op::new(&hl::UNREACHABLE, [])) };
            let ty = self.mono_in(id, self.checker[local].ty);
            values.push(self.convert(value, ty)?.value);
        }
        Ok((Attr::Symbol(self.request_instance(id)), values))
    }

    /// Checks `def` and, if it is another name for something, that too.
    pub(super) fn is_function(&mut self, def: DefId) -> bool {
        if let Some(ExprKind::Def(other)) = self.checker.body(def).as_ref().map(|body| &body.expr.kind)
            && self.checker.is_library(*other)
        {
            self.is_function(*other);
        }
        self.checker.is_function(def)
    }

    /// The global that holds a top-level value, and that global's type.
    pub(super) fn request_global(&mut self, def: DefId, ty: Mono) -> Emitted<(Symbol, Mono)> {
        let own = self.checker.body(def).filter(|_| self.checker.has_one_type(def));
        let ty = own.map_or(ty, |body| self.ground(body.ty));
        let id = self.find_or_create_instance(def, ty)?;
        let name = self.request_instance(id);
        self.globals.insert(name, def);
        Ok((name, ty))
    }

    /// The type to specialise `def` at for a use at `ty`. That is `ty`, unless `def` depends on its exact tags.
    fn select_instance_type(&mut self, def: DefId, ty: Mono) -> Mono {
        let Some(body) = self.checker.body(def).filter(|_| self.checker[def].parses_union) else { return ty };
        let mut substitution = Substitution::inside(self.outer_instance(self.checker[def].parent, ty));
        self.bind_type(body.ty, ty, &mut substitution);
        let types = &self.checker.types;
        substitution.bound.retain(|&node, &mut mono| {
            let is_row = matches!(types.node(node), Node::Row(..) | Node::Tuple(_));
            types.as_var(node).is_some() || is_row && matches!(self.shape(mono), Shape::Nominal(..))
        });
        self.substitute(body.ty, &mut substitution)
    }

    /// The value of a definition.
    pub(super) fn read_def(&mut self, def: DefId, ty: Mono) -> Emitted {
        let exact = self.select_instance_type(def, ty);
        let value = self.read_instance(def, exact)?;
        self.convert(value, ty)
    }

    fn read_instance(&mut self, def: DefId, ty: Mono) -> Emitted {
        let is_function = self.is_function(def);
        if let Source::Primitive(_) = self.checker[def].source {
            return self.emit_lambda(ty, |emitter, arguments, result| emitter.call_def(def, arguments, result));
        }
        if self.checker.is_constant(def) {
            let (name, own) = self.request_global(def, ty)?;
            let value = self.emit_op(Op::new(&hl::READ, []).with(Attr::Symbol(name)), own);
            return self.convert(value, ty);
        }
        let id = self.find_or_create_instance(def, ty)?;
        if !is_function && self.checker[def].parent.is_none() {
            return self.expand_inline(id, |emitter, expr| emitter.emit_expr_as(expr, ty));
        }
        let (name, captures) = self.emit_callee(id)?;
        Ok(self.emit_op(Op::new(if is_function { &hl::CLOSURE } else { &hl::CALL }, captures).with(name), ty))
    }

    /// A function value of type `ty` whose body is `call`.
    pub(super) fn emit_lambda(&mut self, ty: Mono, call: impl FnOnce(&mut Self, &[Typed], Mono) -> Emitted) -> Emitted {
        let Shape::Function(parameters, result) = self.shape(ty).clone() else { return self.emit_dead_code_trap() };
        let body = self.emit_function_block(&parameters, result, |emitter, arguments| call(emitter, arguments, result));
        Ok(self.emit_op(Op::new(&hl::LAMBDA, []).with_regions([body]), ty))
    }

    pub(super) fn function_type(&mut self, arguments: &[Typed], result: Mono) -> Mono {
        self.intern(Shape::Function(arguments.iter().map(|argument| argument.ty).collect(), result))
    }

    pub(super) fn call_def(&mut self, def: DefId, arguments: &[Typed], result: Mono) -> Emitted {
        if self.checker.is_hosted(def) {
            return self.call_hosted(def, arguments, result);
        }
        if let Source::Primitive(name) = self.checker[def].source {
            return self.emit_primitive(name, arguments, result);
        }
        let ty = self.function_type(arguments, result);
        if !self.is_function(def) || self.select_instance_type(def, ty) != ty {
            let function = self.read_def(def, ty)?;
            return self.emit_apply(function, arguments);
        }
        let id = self.find_or_create_instance(def, ty)?;
        if self.checker.is_library(def) && self.is_trivial(&self[id].body.expr) {
            return self.expand_inline(id, |emitter, function| {
                let value = emitter.emit_function_body(function, arguments, result)?;
                emitter.convert(value, result)
            });
        }
        let (name, captures) = self.emit_callee(id)?;
        Ok(self.emit_op(
            Op::new(&hl::CALL, captures.into_iter().chain(arguments.iter().map(|argument| argument.value))).with(name),
            result,
        ))
    }

    /// Whether a function does no more than apply primitives to its parameters, or choose between two tags.
    fn is_trivial(&self, expr: &Expr) -> bool {
        let is_primitive = |callee: &Expr| match callee.kind {
            ExprKind::Def(def) => matches!(self.checker[def].source, Source::Primitive(_)),
            _ => false,
        };
        let is_operand = |expr: &Expr| !matches!(expr.kind, ExprKind::Lambda(..)) && self.is_trivial(expr);
        match &expr.kind {
            ExprKind::Lambda(_, body) => is_operand(body),
            ExprKind::Call(callee, arguments) => is_primitive(callee) && arguments.iter().all(is_operand),
            ExprKind::If(parts, _) => {
                is_operand(&parts[0])
                    && parts[1..]
                        .iter()
                        .all(|part| matches!(&part.kind, ExprKind::Tag(_, payload) if payload.is_empty()))
            }
            ExprKind::Local(_) | ExprKind::Literal(_) => true,
            _ => is_primitive(expr),
        }
    }

    /// Emits an instance's body inline.
    fn expand_inline(&mut self, id: InstanceId, emit: impl FnOnce(&mut Self, &Expr) -> Emitted) -> Emitted {
        if std::mem::replace(&mut self[id].is_open, true) {
            self.report_error(self.checker.describe_cycle(self[id].def));
            return self.terminate(Op::new(&hl::UNREACHABLE, []));
        }
        let is_entry = matches!(self.checker[self[id].def].source, Source::Entry(_));
        let outer = (self.instance.replace(id), std::mem::replace(&mut self.is_expanding, !is_entry));
        let value = emit(self, &self[id].body.clone().expr);
        (self.instance, self.is_expanding) = outer;
        self[id].is_open = false;
        value
    }

    /// The result of a lambda, or of whatever function `function` names, for these arguments.
    pub(super) fn emit_function_body(&mut self, function: &Expr, arguments: &[Typed], result: Mono) -> Emitted {
        match &function.kind {
            ExprKind::Lambda(patterns, body) => {
                patterns
                    .iter()
                    .zip(arguments)
                    .try_for_each(|(pattern, &argument)| self.destructure(pattern, argument))?;
                self.emit_expr(body)
            }
            _ => self.emit_call(function, arguments, result),
        }
    }

    pub(super) fn emit_instance_func(&mut self, name: Symbol, id: InstanceId) -> Func {
        let Instance { def, ty, .. } = self[id];
        let (body, captures) = (self[id].body.clone(), self[id].captures.clone());
        (self.instance, self.b.loc) = (Some(id), self.checker[def].loc);
        self.captures = captures.iter().map(|&local| (local, self.mono(self.checker[local].ty))).collect();
        let mut func = match (self.is_function(def), self.shape(ty).clone()) {
            (true, Shape::Function(parameters, result)) => {
                self.emit_func(name, &parameters, result, |emitter, arguments| {
                    emitter.emit_function_body(&body.expr, arguments, result)
                })
            }
            _ => self.emit_func(name, &[], ty, |emitter, _| emitter.emit_expr(&body.expr)),
        };
        func.is_global = self.checker.is_constant(def);
        func
    }
}
