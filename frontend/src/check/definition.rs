//! Definitions: when each is checked, and which of them are generalised together.

use super::annotation::Variables;
use super::generalize::Mark;
use super::polarity::RowRewrite;
use super::report::{ExpectationOrigin, Expected};
use super::scope::{Binding, Env, Exit, Frame};
use super::{Checker, Copies, DefId, Effect, GENERIC, LocalId, Node, ScopeId, TypeId, VarKind};
use crate::syntax::ast::{self, Annotation, Name};
use crate::typed::{Expr, ExprKind, Pattern, Statement};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// The most nodes in the type of a function without an annotation. Such types can double with each function.
const MAX_INFERRED_PARTS: usize = 10_000;

/// Room for the deepest expression. Checking one definition may check the next, through a chain of any length.
const STACK_PER_DEFINITION: usize = 128 << 20;

/// A top-level or associated definition, or a local function.
pub struct Def<'a> {
    pub name: Symbol,
    pub loc: Loc,
    pub scope: ScopeId,
    pub source: Source<'a>,
    /// The definition whose body holds this one.
    pub parent: Option<DefId>,
    /// The locals and the local definitions from outside it that it uses.
    pub free_locals: BTreeSet<LocalId>,
    pub free_defs: BTreeSet<DefId>,
    /// Each var from outside that it reads, and the local that holds that var's value from where it is defined.
    pub(super) var_copies: Vec<(LocalId, LocalId)>,
    /// Whether it derives a parser for a union. That accepts every tag, so it cannot be specialised for a wider one.
    pub parses_union: bool,
    /// How many frames enclose it.
    pub(super) depth: usize,
    pub(super) annotation: Option<&'a Annotation>,
    /// What an item of a local type can see, since it is checked out of order.
    pub(super) env: Option<Rc<Env>>,
    level: u32,
    state: State,
    /// The type that a full annotation gives it, which its users can rely on before it is checked.
    signature: Option<TypeId>,
    body: Option<Rc<Body>>,
}

impl Def<'_> {
    pub(super) fn checked_type(&self) -> Option<TypeId> {
        self.body.as_ref().map(|body| body.ty)
    }
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Expr(&'a ast::Expr),
    /// One of the names that a pattern takes from another definition's value.
    Part(DefId, &'a ast::Pattern, Name),
    /// A field's default value, and that field's type.
    Default(&'a ast::Type, &'a ast::Expr),
    /// A top-level `expect`, as a function whose result is empty or else says what failed.
    Test {
        condition: &'a ast::Expr,
        is_effectful: bool,
    },
    /// An expression that is run each time that the definition is read.
    Entry(&'a ast::Expr),
    /// One of the library's primitives or, outside the library, a hosted function.
    Primitive(Symbol),
    /// `name : _`
    Derived,
    /// An annotation with no definition.
    Missing,
    /// Its body was made already checked.
    Given,
}

#[derive(Clone, Copy)]
enum State {
    Unchecked,
    /// Being checked, or waiting for the rest of its group, which starts at this position among those in progress.
    InProgress(TypeId, usize),
    Generic(TypeId),
    /// A value with one type, which its later uses may still refine.
    Single(TypeId),
}

pub struct Body {
    pub expr: Expr,
    pub ty: TypeId,
    /// The generic variables of its group.
    pub variables: Rc<[TypeId]>,
}

pub(super) struct Progress {
    def: DefId,
    /// The lowest position of a definition in progress that it needs.
    lowest: usize,
    /// The definitions that wait to be generalised with it.
    group: Vec<(DefId, TypeId, Expr)>,
}

impl<'a> Checker<'a> {
    pub(super) fn enclosing_def(&self) -> Option<DefId> {
        self.frames.iter().rev().find_map(|frame| frame.def)
    }

    pub(super) fn new_def(
        &mut self,
        name: Symbol,
        loc: Loc,
        scope: ScopeId,
        annotation: Option<&'a Annotation>,
        source: Source<'a>,
    ) -> DefId {
        let is_local = !self.frames.is_empty() && !matches!(source, Source::Default(..));
        self.defs.push(Def {
            name,
            loc,
            scope,
            source,
            parent: self.enclosing_def().filter(|_| is_local),
            free_locals: BTreeSet::new(),
            free_defs: BTreeSet::new(),
            var_copies: Vec::new(),
            parses_union: false,
            depth: if is_local { self.frames.len() } else { 0 },
            annotation,
            env: None,
            level: if is_local { self.level } else { 0 },
            state: State::Unchecked,
            signature: None,
            body: None,
        });
        DefId(self.defs.len() as u32 - 1)
    }

    /// A definition of this body, which has no generic variables.
    pub(super) fn define_checked(&mut self, name: Symbol, scope: ScopeId, expr: Expr) -> DefId {
        let def = self.run_at_top_level(|checker| checker.new_def(name, expr.loc, scope, None, Source::Given));
        self[def].state = State::Generic(expr.ty);
        self[def].body = Some(Rc::new(Body { ty: expr.ty, expr, variables: [].into() }));
        def
    }

    /// Replaces the body that [`define_checked`](Self::define_checked) was given, and keeps its type.
    pub(super) fn replace_body(&mut self, def: DefId, expr: Expr) {
        self[def].body = self[def].checked_type().map(|ty| Rc::new(Body { expr, ty, variables: [].into() }));
    }

    /// Runs `declare` as if outside any function.
    pub(super) fn run_at_top_level<T>(&mut self, declare: impl FnOnce(&mut Self) -> T) -> T {
        let (frames, variables) = (std::mem::take(&mut self.frames), std::mem::take(&mut self.env.type_variables));
        let result = declare(self);
        (self.frames, self.env.type_variables) = (frames, variables);
        result
    }

    /// Whether each use of `def` has the type that its body was checked at.
    pub fn has_one_type(&self, def: DefId) -> bool {
        matches!(self[def].state, State::Single(_)) || matches!(self[def].source, Source::Given)
    }

    /// The checked body, which is checked now if it has not been.
    pub fn body(&mut self, def: DefId) -> Option<Rc<Body>> {
        self.check_def(def);
        self[def].body.clone()
    }

    /// Whether `def` is a lambda, a primitive, or another name for one of those.
    pub fn is_function(&self, mut def: DefId) -> bool {
        // A cycle of names is reported when it is checked or evaluated.
        for _ in 0..self.defs.len() {
            match (self[def].source, self[def].body.as_ref().map(|body| &body.expr.kind)) {
                (Source::Primitive(_) | Source::Derived | Source::Test { .. }, _) => return true,
                (Source::Expr(expr), _) if matches!(expr.kind, ast::ExprKind::Lambda(..)) => return true,
                (Source::Expr(_) | Source::Given, Some(ExprKind::Def(other))) => def = *other,
                _ => break,
            }
        }
        false
    }

    pub fn is_library(&self, def: DefId) -> bool {
        self[self[def].scope].is_library
    }

    /// Whether `def` is evaluated once, at compile time, and not wherever it is read.
    pub fn is_constant(&self, def: DefId) -> bool {
        let is_value = matches!(self[def].source, Source::Expr(_) | Source::Part(..) | Source::Given);
        is_value && self[def].parent.is_none() && !self.is_library(def) && !self.is_function(def)
    }

    /// The type of a use of `def` at `loc`.
    pub(super) fn instantiate_def(&mut self, def: DefId, loc: Loc) -> TypeId {
        let name = self[def].name;
        if let Source::Missing = self[def].source {
            let error = Diagnostic::error(loc, format!("`{name}` has a type but no definition"));
            return self.report_error(error.with_label(self[def].loc, "annotated here"));
        }
        if let Some(signature) = self.signature(def) {
            return self.instantiate_use(def, signature, loc, Copies::default());
        }
        self.check_def(def);
        match self[def].state {
            State::Generic(scheme) => {
                let mut copies = Copies::default();
                let ty = self.instantiate(scheme, loc, &mut copies);
                if copies.len() <= MAX_INFERRED_PARTS {
                    self.record_instantiation(name, loc, copies);
                    return ty;
                }
                self[def].state = State::Single(self.error);
                let message =
                    format!("the inferred type of `{name}` has more parts than the limit of {MAX_INFERRED_PARTS}");
                self.report_error(Diagnostic::error(self[def].loc, message).with_help("give it an annotation"))
            }
            State::Single(ty) => {
                // A value that needs itself has one type.
                if self[def].body.is_none() {
                    self.types.lower(ty, 0);
                }
                ty
            }
            // A function that needs a value that needs it has one type, like that value.
            State::InProgress(ty, position) if self.is_function(def) && self.has_value_in_progress(position) => {
                self.types.lower(ty, self[def].level);
                ty
            }
            State::InProgress(ty, position) if self.is_function(def) => {
                let level = self[def].level;
                let user = self.in_progress.iter_mut().rfind(|user| self.defs[user.def.0 as usize].level == level);
                let user = user.expect("it or its group is in progress");
                user.lowest = user.lowest.min(position);
                if user.def == def { ty } else { self.instantiate_named(def, ty, loc) }
            }
            _ => self.report_error(self.describe_cycle(def).with_label(loc, "needed here")),
        }
    }

    fn has_value_in_progress(&self, since: usize) -> bool {
        self.in_progress.iter().skip(since).any(|user| matches!(self[user.def].state, State::Single(_)))
    }

    /// The type of a function that is still being checked, with new variables for those that its annotation names.
    fn instantiate_named(&mut self, def: DefId, ty: TypeId, loc: Loc) -> TypeId {
        let mut named = self.types.variables([ty], self[def].level + 1);
        named.retain(|&variable| self.types.is_rigid(variable));
        let copies: Copies = named.into_iter().map(|variable| (variable, self.fresh())).collect();
        if copies.is_empty() { ty } else { self.instantiate_use(def, ty, loc, copies) }
    }

    fn instantiate_use(&mut self, def: DefId, scheme: TypeId, loc: Loc, mut copies: Copies) -> TypeId {
        let ty = self.instantiate(scheme, loc, &mut copies);
        if !self.is_library(def) {
            self.record_instantiation(self[def].name, loc, copies);
        }
        ty
    }

    /// Notes that the definitions being checked derive a parser for a union.
    pub(super) fn note_parsed_union(&mut self) {
        self.in_progress.iter().for_each(|user| self.defs[user.def.0 as usize].parses_union = true);
    }

    pub fn describe_cycle(&self, def: DefId) -> Diagnostic {
        Diagnostic::error(self[def].loc, format!("`{}` is defined in terms of itself", self[def].name))
            .with_help("a value can name itself only inside a function that is called later")
    }

    pub(super) fn signature(&mut self, def: DefId) -> Option<TypeId> {
        if self[def].signature.is_none() {
            let annotation = self[def].annotation.filter(|annotation| annotation.is_complete())?;
            self[def].signature = Some(self.run_in_definition_scope(def, self[def].level + 1, |checker, mark| {
                let ty = checker.read_annotation(annotation, Variables::Rigid, RowRewrite::Open(checker.level));
                if !checker.is_library(def) {
                    checker.add_union_checks(ty);
                }
                checker.generalize(&[ty], mark);
                ty
            }));
        }
        self[def].signature
    }

    /// Runs `check` at `level`, with only what `def` can see in scope.
    fn run_in_definition_scope<T>(&mut self, def: DefId, level: u32, check: impl FnOnce(&mut Self, Mark) -> T) -> T {
        let env = match &self[def].env {
            Some(env) => Some(Env::clone(env)),
            None if self[def].parent.is_none() => Some(Env::default()),
            None => None,
        };
        let outer_env = env.map(|mut env| {
            env.scope = self[def].scope;
            // An item hides a local of the same name from outside its type.
            self[env.scope]
                .values
                .keys()
                .filter(|_| self[def].env.is_some())
                .for_each(|name| _ = env.names.remove(name));
            std::mem::replace(&mut self.env, env)
        });
        let frames = self.frames.split_off(self[def].depth.min(self.frames.len()));
        let (queue, level) = (std::mem::take(&mut self.queue), std::mem::replace(&mut self.level, level));
        let result = self.run_in_block_scope(|checker| check(checker, checker.pending.mark()));
        self.frames.extend(frames);
        (self.queue, self.level) = (queue, level);
        if let Some(env) = outer_env {
            self.env = env;
        }
        result
    }

    pub(super) fn check_def(&mut self, def: DefId) {
        if matches!(self[def].state, State::Unchecked) {
            stacker::maybe_grow(STACK_PER_DEFINITION, 4 * STACK_PER_DEFINITION, || self.infer_def(def));
        }
    }

    fn infer_def(&mut self, def: DefId) {
        let signature = self.signature(def);
        let is_value = match self[def].source {
            _ if signature.is_some() || self.is_library(def) => false,
            Source::Expr(expr) => !matches!(expr.kind, ast::ExprKind::Lambda(..) | ast::ExprKind::Name(..)),
            source => matches!(source, Source::Part(..)),
        };
        let is_single = is_value && self[def].parent.is_some();
        self.check_value_has_no_clauses(def);
        self.run_in_definition_scope(def, self[def].level + u32::from(!is_single), |checker, mark| {
            let (diagnostic_count, named) = (checker.diagnostics.len(), checker.env.type_variables.len());
            let (expected, declaration_count) =
                (checker.read_declared_type(def, is_single), checker.declarations.len());
            if signature.is_some() {
                checker.diagnostics.truncate(diagnostic_count);
            }
            let named = checker.env.type_variables[named..].to_vec();
            if let Some(signature) = signature.filter(|_| !checker.is_library(def)) {
                checker.record_signature_variables(signature, &named);
            }
            let position = checker.in_progress.len();
            // A top-level value may name itself inside a function. Evaluating it shows whether it needs itself.
            checker[def].state = match is_value && !is_single {
                true => State::Single(expected.ty),
                false => State::InProgress(expected.ty, position),
            };
            checker.in_progress.push(Progress { def, lowest: position, group: Vec::new() });
            let expr = checker.check_source(def, expected);
            let mut progress = checker.in_progress.pop().expect("it was pushed");
            progress.group.push((def, expected.ty, expr));
            if is_value && !is_single {
                checker.weaken_constrained_variables(expected.ty, mark);
            }
            checker.finish_def(progress, is_value, mark);
            checker.check_rigid(def, &named);
            if checker.declarations.len() > declaration_count {
                checker.check_local_types_stay(def, expected.ty);
            }
        });
    }

    fn check_value_has_no_clauses(&mut self, def: DefId) {
        if let (Source::Expr(expr), Some(annotation)) = (self[def].source, self[def].annotation)
            && !matches!(expr.kind, ast::ExprKind::Lambda(..) | ast::ExprKind::Name(..))
            && !annotation.clauses.is_empty()
            && !self.is_library(def)
        {
            let message = format!("`{}` is a value, so its annotation cannot have a `where` clause", self[def].name);
            self.report_error(Diagnostic::error(self[def].loc, message).with_help("make it a function"));
        }
    }

    fn read_declared_type(&mut self, def: DefId, is_single: bool) -> Expected {
        let variables = if is_single { Variables::Monomorphic } else { Variables::Rigid };
        match (self[def].annotation, self[def].source) {
            (Some(annotation), _) => self
                .read_annotation(annotation, variables, RowRewrite::Close)
                .with_origin(ExpectationOrigin::Annotation(annotation.ty.loc)),
            (_, Source::Default(ty, _)) => {
                let diagnostic_count = self.diagnostics.len();
                let written = self.read_type(ty, &mut Variables::Rigid);
                self.diagnostics.truncate(diagnostic_count);
                written.with_origin(ExpectationOrigin::Annotation(ty.loc))
            }
            _ => self.fresh().into(),
        }
    }

    fn check_source(&mut self, def: DefId, expected: Expected) -> Expr {
        let in_value = |checker: &mut Self, check: &mut dyn FnMut(&mut Self) -> Expr| {
            checker.frames.push(Frame::new(Some(def), Exit::Impossible, Some("a top-level value")));
            let expr = check(checker);
            checker.frames.pop();
            expr
        };
        match self[def].source {
            Source::Expr(ast::Expr { kind: ast::ExprKind::Lambda(lambda), loc }) => {
                let expr = self.check_lambda(lambda, *loc, expected, Some(def));
                let is_effectful = matches!(self.types.node(expr.ty), Node::Function(_, _, Effect::Effectful));
                if is_effectful && !self[def].name.as_str().ends_with('!') {
                    let message = format!("`{}` is effectful, so its name should end with `!`", self[def].name);
                    self.warn(Diagnostic::warning(self[def].loc, message));
                }
                expr
            }
            Source::Expr(expr) | Source::Default(_, expr) => {
                in_value(self, &mut |checker| checker.check_passed(expr, expected))
            }
            Source::Entry(expr) => in_value(self, &mut |checker| {
                checker.frame().purity = None;
                checker.check(expr, expected)
            }),
            Source::Part(whole, pattern, name) => {
                in_value(self, &mut |checker| checker.check_part(whole, pattern, name, expected))
            }
            Source::Test { condition, is_effectful } => self.check_test(def, condition, is_effectful, expected),
            Source::Primitive(_) | Source::Derived | Source::Missing | Source::Given => {
                Expr { kind: ExprKind::Error, ty: expected.ty, loc: self[def].loc }
            }
        }
    }

    fn check_part(&mut self, whole: DefId, pattern: &'a ast::Pattern, name: Name, expected: Expected) -> Expr {
        let value = Expr { kind: ExprKind::Def(whole), ty: self.instantiate_def(whole, name.loc), loc: pattern.loc };
        let (pattern, bound) = self.check_irrefutable(pattern, value.ty);
        let &(_, local) = bound.iter().find(|(bound, _)| bound.text == name.text).expect("the pattern binds it");
        let part = self.local_expr(local, name.loc);
        self.expect(expected, part.ty, name.loc);
        Expr { ty: part.ty, loc: name.loc, kind: ExprKind::Block(vec![Statement(pattern, value)], Box::new(part)) }
    }

    fn finish_def(&mut self, Progress { def, lowest, group }: Progress, is_value: bool, mark: Mark) {
        let (level, is_single) = (self[def].level, is_value && self[def].parent.is_some());
        if lowest < self.in_progress.len() && self[def].signature.is_none() {
            if self.is_function(def) {
                for &(member, ty, _) in &group {
                    self[member].state = State::InProgress(ty, lowest);
                }
                let user = self.in_progress.iter_mut().rfind(|user| self.defs[user.def.0 as usize].level == level);
                let user = user.expect("the definition that it needs is in progress");
                user.lowest = user.lowest.min(lowest);
                user.group.extend(group);
                return;
            }
            self.diagnostics.push(self.describe_cycle(def));
        }
        let types: Vec<_> = group.iter().map(|(_, ty, _)| *ty).collect();
        // Another name for a value has that value's one type, and an entry has no later uses.
        let renames_value =
            matches!((&group[..], self[def].signature), ([(_, _, expr)], None) if self.renames_value(expr));
        if matches!(self[def].source, Source::Entry(_)) && !matches!(self.types.node(types[0]), Node::Function(..)) {
            self.solve_constraints(&[], mark);
        }
        let variables: Rc<[_]> = if is_single { [].into() } else { self.generalize(&types, mark).into() };
        if is_value && level == 0 {
            self.pending.move_since(mark, &mut self.modules.pending);
        }
        for (member, ty, expr) in group {
            let has_holes = self[member].annotation.is_some() && self[member].signature.is_none() && !is_single;
            let scheme =
                if has_holes { self.rewrite_output_rows(ty, RowRewrite::Open(GENERIC)) } else { self.types.find(ty) };
            let has_one_type = renames_value || is_value && variables.is_empty() && scheme == self.types.find(ty);
            self[member].state = if has_one_type || is_single { State::Single(ty) } else { State::Generic(scheme) };
            self[member].body = Some(Rc::new(Body { expr, ty, variables: variables.clone() }));
        }
    }

    /// Lets importers use the functions stored in a module's values at several types. That module's definitions start
    /// at index `first_def`. The variables that it has constrained but not determined become generic.
    pub(super) fn generalize_stored_functions(&mut self, first_def: usize) {
        let defs = Vec::from_iter((first_def..self.defs.len()).map(|index| DefId(index as u32)));
        let values = defs.iter().filter(|&&def| self.is_constant(def)).filter_map(|&def| self[def].checked_type());
        let is_weak =
            |ty: &TypeId| self.types.as_var(*ty).is_some_and(|var| var.level == 0 && !var.constraints.is_empty());
        let weak =
            FxHashSet::from_iter(self.types.variables(self.types.variables(values, 0).into_iter().filter(is_weak), 0));
        for def in defs.into_iter().filter(|_| !weak.is_empty()) {
            let mut own = self.types.variables(self[def].checked_type(), 0);
            own.retain(|variable| weak.contains(variable));
            let def = &mut self[def];
            if let Some(body) = def.body.as_mut().and_then(Rc::get_mut).filter(|_| !own.is_empty()) {
                body.variables = body.variables.iter().copied().chain(own).collect();
                if let State::Single(ty) = def.state {
                    def.state = State::Generic(ty);
                }
            }
        }
        weak.into_iter().for_each(|variable| self.types.var_mut(variable).expect("it is a variable").level = GENERIC);
    }

    fn renames_value(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Def(other) if matches!(self[other].state, State::Single(_)))
    }

    /// Reports the annotation's variables that the body has tied to something outside it.
    fn check_rigid(&mut self, def: DefId, named: &[(Symbol, TypeId)]) {
        for &(name, ty) in named {
            if self.types.as_var(ty).is_some_and(|var| var.level <= self[def].level && var.kind == VarKind::Rigid(name))
            {
                let message = format!("`{}` is less general than its annotation", self[def].name);
                let help = format!("`{name}` is tied to the type of a value that is defined outside it");
                self.report_error(Diagnostic::error(self[def].loc, message).with_help(help));
            }
        }
    }

    /// Checks a local function, and binds its name. Returns the statements that copy the vars that it reads.
    pub(super) fn define_local(
        &mut self,
        name: Name,
        annotation: Option<&'a Annotation>,
        value: &'a ast::Expr,
    ) -> Vec<Statement> {
        let def = self.new_def(name.text, name.loc, self.env.scope, annotation, Source::Expr(value));
        self.bind(name, Binding::Def(def));
        self.check_def(def);
        let copy_var =
            |&(var, copy): &(LocalId, LocalId)| Statement(Pattern::bind(copy), self.local_expr(var, name.loc));
        self[def].var_copies.iter().map(copy_var).collect()
    }
}
