//! Enters the items of a module or a type into its scope, and expands declared types on demand.

use super::annotation::Variables;
use super::polarity::Variance;
use super::scope::Env;
use super::{Checker, Copies, DeclarationId, DefId, GENERIC, Node, ScopeId, Source, TypeId, VarKind};
use crate::number::NumberType;
use crate::syntax::ast::{
    self, Annotation, ExprKind, Extension, Name, PatternKind, Statement, TypeDeclaration, TypeForm, TypeKind,
};
use std::rc::Rc;
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// After this many nominal types, each the backing of the last, the chain counts as endless.
const MAX_WRAPPERS: usize = 1_000;

/// A library type that the compiler knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Number(NumberType),
    Str,
    List,
    Box,
    Bool,
    Try,
    Range,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        let others = [Self::Str, Self::List, Self::Box, Self::Bool, Self::Try, Self::Range];
        let other = || others.into_iter().find(|builtin| format!("{builtin:?}") == name);
        NumberType::named(name).map(Self::Number).or_else(other)
    }

    /// Whether it has no backing type in Roc.
    pub fn is_primitive(self) -> bool {
        matches!(self, Self::Number(_) | Self::Str | Self::List | Self::Box)
    }
}

/// An alias or a nominal type.
pub struct Declaration<'a> {
    pub name: Symbol,
    pub form: TypeForm,
    pub builtin: Option<Builtin>,
    /// Its associated items.
    pub scope: ScopeId,
    /// The definition whose body declares it.
    pub parent: Option<DefId>,
    /// Absent for a module that is not a type.
    pub(super) syntax: Option<&'a TypeDeclaration>,
    /// The type variables in scope where it is declared.
    outer_variables: Vec<(Symbol, TypeId)>,
    expansion: Expansion,
    pub(super) shared: Option<TypeId>,
    pub(super) variances: Option<Rc<[Variance]>>,
    /// Whether it or one of its items names any of `outer_variables`.
    uses_outer_variables: bool,
    /// Each derived traversal, with the path of a type that it goes through.
    pub(super) traversed: Vec<(Name, &'a [Name])>,
}

enum Expansion {
    Waiting,
    InProgress,
    /// Its parameters, which are generic, and its body.
    Done(Rc<[TypeId]>, TypeId),
}

impl Declaration<'_> {
    pub fn arity(&self) -> usize {
        self.syntax.map_or(0, |syntax| syntax.parameters.len())
    }

    /// A nominal type inside generic code takes that code's type variables as further, unwritten arguments.
    pub(super) fn implicit_arguments(&self) -> impl Iterator<Item = TypeId> {
        self.outer_variables.iter().filter(|_| self.form != TypeForm::Alias).map(|(_, ty)| *ty)
    }

    pub fn loc(&self) -> Loc {
        self.syntax.map_or(Loc::UNKNOWN, |syntax| syntax.name.loc)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new_declaration(
        &mut self,
        name: Symbol,
        syntax: Option<&'a TypeDeclaration>,
        scope: ScopeId,
    ) -> DeclarationId {
        let id = DeclarationId(self.declarations.len() as u32);
        self[scope].owner = Some(id);
        let is_rigid = |(_, ty): &(Symbol, TypeId)| self.types.is_rigid(*ty);
        let outer_variables = self.env.type_variables.iter().copied().filter(is_rigid).collect();
        self.declarations.push(Declaration {
            name,
            form: syntax.map_or(TypeForm::Opaque, |syntax| syntax.form),
            builtin: None,
            scope,
            parent: self.enclosing_def(),
            syntax,
            outer_variables,
            expansion: Expansion::Waiting,
            shared: None,
            variances: None,
            uses_outer_variables: false,
            traversed: Vec::new(),
        });
        id
    }

    /// Records that the code being checked names `variable`, for each enclosing local type that inherits it.
    pub(super) fn note_outer_variable(&mut self, variable: TypeId) {
        let inherits = |id: &DeclarationId| self[*id].outer_variables.iter().any(|(_, outer)| *outer == variable);
        for id in Vec::from_iter(self.enclosing_scopes().filter_map(|scope| scope.owner).filter(inherits)) {
            self[id].uses_outer_variables = true;
        }
    }

    /// Reports a type in `ty`, the type of `def`, that is declared in `def` and depends on its type variables.
    pub(super) fn check_local_types_stay(&mut self, def: DefId, ty: TypeId) {
        for node in self.types.collect_nodes(ty) {
            if let &Node::Nominal(id, _) = self.types.node(node)
                && self[id].parent == Some(def)
                && self[id].uses_outer_variables
            {
                let (name, function) = (self[id].name, self[def].name);
                let message =
                    format!("`{name}` uses a type variable of `{function}`, so it cannot leave that function");
                self.report_error(
                    Diagnostic::error(self[id].loc(), message)
                        .with_help("declare it at the top level, with a type parameter"),
                );
            }
        }
    }

    pub(super) fn add_value(&mut self, scope: ScopeId, name: Name, def: DefId) {
        if let Some(first) = self[scope].values.insert(name.text, def).filter(|&first| first != def) {
            let warning = Diagnostic::warning(name.loc, format!("`{}` is defined twice", name.text));
            self.warn(warning.with_label(self[first].loc, "this definition is ignored"));
        }
    }

    pub(super) fn add_type(&mut self, scope: ScopeId, name: Name, id: DeclarationId) {
        if let Some(first) = self[scope].types.insert(name.text, id).filter(|&first| first != id) {
            let error = Diagnostic::error(name.loc, format!("the type `{}` is declared twice", name.text));
            self.report_error(error.with_label(self[first].loc(), "first here"));
        }
    }

    pub(super) fn declare_type(&mut self, syntax: &'a TypeDeclaration, scope: ScopeId, prefix: &str) -> DeclarationId {
        let name = format!("{prefix}{}", syntax.name.text);
        let inner = self.new_scope(Some(scope), self[scope].is_library);
        let id = self.new_declaration(name.as_str().into(), Some(syntax), inner);
        self.add_type(scope, syntax.name, id);
        if !prefix.is_empty() && self[id].parent.is_none() {
            let module = self[scope].module;
            self[module].nested_types.entry(syntax.name.text).or_default().push(id);
        }
        self.declare_items(&syntax.items, inner, &format!("{name}."));
        id
    }

    /// Enters `items` into `scope`. Their qualified names start with `prefix`.
    pub(super) fn declare_items(&mut self, items: &'a [Statement], scope: ScopeId, prefix: &str) {
        for item in items {
            match item {
                Statement::Define { pattern: ast::Pattern { kind: PatternKind::Var(_), loc }, .. }
                | Statement::Declare { name: Name { loc, .. }, is_var: true, .. } => {
                    self.report_error(Diagnostic::error(*loc, "a `var` belongs inside a block"));
                }
                Statement::Define { pattern, annotation, value } => {
                    self.declare_pattern(pattern, annotation.as_ref(), value, scope, prefix)
                }
                Statement::Declare { name, annotation, .. }
                    if !self[scope].is_library && self.declare_traversal(*name, annotation, scope, prefix) => {}
                Statement::Declare { name, annotation, .. } => {
                    let source = match annotation.ty.kind {
                        TypeKind::Inferred if !prefix.is_empty() => Source::Derived,
                        _ if self[scope].is_library => Source::Primitive(name.text),
                        _ => Source::Missing,
                    };
                    self.declare_value(*name, Some(annotation), source, scope, prefix);
                }
                Statement::Type(syntax) => _ = self.declare_type(syntax, scope, prefix),
                Statement::Constraints(alias) => _ = self[scope].constraints.insert(alias.name.text, (alias, scope)),
                &Statement::Expect { ref condition, loc, is_effectful } => {
                    _ = self.new_def("test".into(), loc, scope, None, Source::Test { condition, is_effectful })
                }
                Statement::Expr(expr) => {
                    let error = Diagnostic::error(expr.loc, "expected a definition, found an expression");
                    self.report_error(error.with_help("give it a name, as in `name = value`"));
                }
            }
        }
    }

    fn declare_value(
        &mut self,
        name: Name,
        annotation: Option<&'a Annotation>,
        source: Source<'a>,
        scope: ScopeId,
        prefix: &str,
    ) {
        let def = self.new_def(format!("{prefix}{}", name.text).into(), name.loc, scope, annotation, source);
        self.add_value(scope, name, def);
    }

    /// Declares the names in `pattern`. Those that destructure a record or tuple literal are separate definitions.
    fn declare_pattern(
        &mut self,
        pattern: &'a ast::Pattern,
        annotation: Option<&'a Annotation>,
        value: &'a ast::Expr,
        scope: ScopeId,
        prefix: &str,
    ) {
        let parts: Option<Vec<_>> = match (&pattern.kind, &value.kind) {
            (&PatternKind::Name(text), _) => {
                return self.declare_value(
                    Name { text, loc: pattern.loc },
                    annotation,
                    Source::Expr(value),
                    scope,
                    prefix,
                );
            }
            (PatternKind::Tuple(patterns), ExprKind::Tuple(values)) if patterns.len() == values.len() => {
                Some(patterns.iter().zip(values).collect())
            }
            (PatternKind::Record(patterns, None), ExprKind::Record(None, values)) if patterns.len() == values.len() => {
                let find_pattern = |name: Name| patterns.iter().find(|(field, _)| field.text == name.text);
                values.iter().map(|(name, value)| Some((&find_pattern(*name)?.1, value))).collect()
            }
            _ => None,
        };
        if let Some(parts) = parts {
            return parts
                .into_iter()
                .for_each(|(pattern, value)| self.declare_pattern(pattern, None, value, scope, prefix));
        }
        let (whole, mut names) =
            (self.new_def("destructured".into(), pattern.loc, scope, None, Source::Expr(value)), Vec::new());
        pattern.collect_names(&mut names);
        for name in names {
            self.declare_value(name, None, Source::Part(whole, pattern, name), scope, prefix);
        }
    }

    /// The parameters and the body of a declared type.
    pub fn template(&mut self, id: DeclarationId) -> (Rc<[TypeId]>, TypeId) {
        let Some(syntax) = self[id].syntax else { return ([].into(), self.error) };
        match &self[id].expansion {
            Expansion::Done(parameters, body) => return (parameters.clone(), *body),
            Expansion::InProgress => {
                let error =
                    Diagnostic::error(syntax.name.loc, format!("the alias `{}` refers to itself", self[id].name));
                return ([].into(), self.report_error(error.with_help("declare a recursive type with `:=`")));
            }
            Expansion::Waiting => self[id].expansion = Expansion::InProgress,
        }
        // This may be part of an attempt to unify, whose failure must not undo it.
        let attempt = self.types.suspend();
        let outer = std::mem::replace(&mut self.env, Env::of(self.declarations[id.0 as usize].scope));
        self.env.type_variables = self[id].outer_variables.clone();
        self.check_distinct("type parameter", syntax.parameters.iter().copied());
        let parameters: Vec<_> =
            syntax.parameters.iter().map(|name| self.types.var(GENERIC, VarKind::Rigid(name.text))).collect();
        self.env.type_variables.extend(syntax.parameters.iter().map(|name| name.text).zip(parameters.iter().copied()));
        let body = self.read_type(&syntax.body, &mut Variables::Declared(id, Default::default()));
        self.env = outer;
        self.types.resume(attempt);
        let parameters: Rc<[_]> = parameters.into_iter().chain(self[id].implicit_arguments()).collect();
        self[id].expansion = Expansion::Done(parameters.clone(), body);
        (parameters, body)
    }

    /// The body of a declared type with these arguments, and the variables that its `..`s and `_`s became.
    pub(super) fn expand(&mut self, id: DeclarationId, arguments: &[TypeId]) -> (TypeId, Vec<TypeId>) {
        let (parameters, body) = self.template(id);
        let mut copies: Copies = parameters.iter().copied().zip(arguments.iter().copied()).collect();
        let mut made = Vec::new();
        (self.types.copy(body, self.level, Loc::UNKNOWN, &mut copies, &mut made), made)
    }

    /// The nominal type that an alias stands for.
    pub(super) fn find_aliased_nominal(&mut self, alias: DeclarationId) -> Option<DeclarationId> {
        // While its own body is read, a path that starts with its name is about an outer type.
        let is_named = matches!(self[alias].syntax?.body.kind, TypeKind::Named(..));
        let (_, body) =
            (is_named && !matches!(self[alias].expansion, Expansion::InProgress)).then(|| self.template(alias))?;
        if let Node::Nominal(id, _) = self.types.node(body) { Some(*id) } else { None }
    }

    /// A declared type with unknown arguments.
    pub(super) fn create_fresh_instance(&mut self, id: DeclarationId) -> TypeId {
        let arguments = self.fresh_types(self[id].arity());
        match self[id].form {
            TypeForm::Alias => self.expand(id, &arguments).0,
            _ => self.nominal(id, &arguments),
        }
    }

    /// Whether `ty` is a nominal union that ends in `..`, or a wrapper of one, so that a `match` needs a catch-all.
    pub(super) fn is_non_exhaustive(&mut self, mut ty: TypeId) -> bool {
        for _ in 0..MAX_WRAPPERS {
            let &Node::Nominal(id, _) = self.types.node(ty) else { break };
            match self[id].syntax.map(|syntax| &syntax.body.kind) {
                Some(TypeKind::Union(_, extension)) => return matches!(extension, Extension::Open),
                Some(TypeKind::Named(..)) => ty = self.template(id).1,
                _ => break,
            }
        }
        false
    }

    /// Whether the current module may see what a nominal type is made of.
    pub(super) fn is_transparent(&self, id: DeclarationId) -> bool {
        let (home, here) = (&self[self[id].scope], &self[self.env.scope]);
        let is_home = self.is_isolated || home.module == here.module || home.is_library && here.is_library;
        !self[id].builtin.is_some_and(Builtin::is_primitive) && (self[id].form != TypeForm::Opaque || is_home)
    }

    /// What is behind `ty`, if it is a nominal type that the current module may see into.
    pub(super) fn backing(&mut self, ty: TypeId) -> Option<TypeId> {
        let Node::Nominal(id, arguments) = self.types.node(ty).clone() else { return None };
        self.is_transparent(id).then(|| self.expand(id, &arguments).0)
    }

    /// `ty`, or the structure behind it and any further nominal types.
    pub(super) fn structure(&mut self, mut ty: TypeId) -> TypeId {
        // `check_declaration` reports a type that is its own backing.
        for _ in 0..MAX_WRAPPERS {
            let Some(backing) = self.backing(ty) else { break };
            ty = backing;
        }
        ty
    }

    /// Reports the errors of a declaration, whether or not anything uses it.
    pub(super) fn check_declaration(&mut self, id: DeclarationId) {
        let (_, body) = self.template(id);
        if self[id].form == TypeForm::Alias {
            return;
        }
        self.record_backing(id, body);
        self.check_traversed_types(id);
        let next = |checker: &mut Self, ty| match checker.types.node(ty).clone() {
            Node::Nominal(inner, arguments) => Some(checker.expand(inner, &arguments).0),
            _ => None,
        };
        if (0..MAX_WRAPPERS).try_fold(body, |ty, _| next(self, ty)).is_some() {
            self.report_error(Diagnostic::error(
                self[id].loc(),
                format!(
                    "`{}` is backed only by itself, or by more nested nominal types than the limit of {MAX_WRAPPERS}",
                    self[id].name
                ),
            ));
        }
        if let Some(def) = self.member(id, "to_inspect".into())
            && !self.is_usable_inspector(id, def)
        {
            self.unusable_inspectors.insert(def);
        }
    }

    /// Whether `def` is pure and usable at `T(a, b) -> Str`, for distinct and unconstrained `a` and `b`.
    fn is_usable_inspector(&mut self, id: DeclarationId, def: DefId) -> bool {
        self.check_def(def);
        let (loc, mark, text) = (self[def].loc, self.pending.mark(), self.str());
        let found = self.instantiate_def(def, loc);
        let arguments: Vec<_> =
            (0..self[id].arity()).map(|_| self.types.var(self.level, super::VarKind::Rigid("a".into()))).collect();
        let (receiver, diagnostic_count) = (self.nominal(id, &arguments), self.diagnostics.len());
        let is_pure = !matches!(self.types.node(found), Node::Function(_, _, super::Effect::Effectful));
        let expected = self.function(&[receiver], text);
        if is_pure
            && self.unify_if_possible(expected, found, loc)
            && !self.diagnostics[diagnostic_count..].iter().any(|it| it.is_error() && it.loc == loc)
        {
            return true;
        }
        // Errors elsewhere belong to the definitions that were checked on the way.
        self.diagnostics.extract_if(diagnostic_count.., |it| it.loc == loc).for_each(drop);
        self.pending.move_since(mark, &mut Default::default());
        false
    }
}
