//! Turns written types into the graph.

use super::polarity::RowRewrite;
use super::scope::Env;
use super::{
    Checker, Constraint, ConstraintKind, Copies, DeclarationId, Effect, Entry, GENERIC, Node, Presence, RowKind,
    Source, TypeId, VarKind,
};
use crate::syntax::ast::{Annotation, Clause, Extension, FieldType, Name, Type, TypeForm, TypeKind};
use rustc_hash::FxHashMap;
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// How deep named sets of constraints may refer to each other.
const MAX_CONSTRAINT_DEPTH: u32 = 16;

/// The most distinct nodes in the expansion of one alias.
const MAX_ALIAS_NODES: usize = 100_000;

fn report_arity(name: Symbol, expected: usize, found: usize, loc: Loc) -> Diagnostic {
    let expected = super::report::count(expected, "type argument");
    Diagnostic::error(loc, format!("`{name}` takes {expected}, but has {found} here"))
}

fn report_polymorphic_value(variable: &str, loc: Loc) -> Diagnostic {
    Diagnostic::error(loc, format!("a local value has one type, so its annotation cannot introduce `{variable}`"))
        .with_help("write a concrete type, or `_` to have it inferred")
}

/// What a type's new variables become.
pub enum Variables {
    /// They stand for every type.
    Rigid,
    /// There may be none, since a local value has one type. Inference fills in each `_`.
    Monomorphic,
    /// There may be none but the parameters of this declaration. Equal applications of a named type share their
    /// nodes, so that aliases built from aliases stay small.
    Declared(DeclarationId, FxHashMap<(DeclarationId, Vec<TypeId>), TypeId>),
}

impl<'a> Checker<'a> {
    /// The annotated type, with `rewrite` applied to its output positions. Its variables stay in scope.
    pub(super) fn read_annotation(
        &mut self,
        annotation: &'a Annotation,
        mut variables: Variables,
        rewrite: RowRewrite,
    ) -> TypeId {
        let written = self.read_type(&annotation.ty, &mut variables);
        let (ty, mut clauses) = (self.rewrite_output_rows(written, rewrite), Vec::new());
        self.read_clauses(&annotation.clauses, &mut variables, &mut clauses, 0);
        for (receiver, constraint) in clauses {
            // A clause on a row variable is about each row that the variable ends.
            let rows = self.find_rows_ending_in(ty, receiver);
            let mut constraints: Vec<_> =
                rows.into_iter().map(|row| self.apply_to_row(constraint, receiver, row)).collect();
            constraints.extend(constraints.is_empty().then_some(constraint));
            if let Some(var) = self.types.var_mut(receiver) {
                var.constraints.extend(constraints);
                self.pending.variables.push(receiver);
            }
        }
        ty
    }

    fn find_rows_ending_in(&self, ty: TypeId, tail: TypeId) -> Vec<TypeId> {
        let mut nodes = self.types.collect_nodes(ty);
        nodes.retain(|&node| node != tail && self.types.find_tail(node) == tail);
        let extensions: Vec<_> = nodes.iter().filter_map(|&row| self.types.get_extension(row)).collect();
        nodes.retain(|row| !extensions.contains(row));
        nodes
    }

    /// `constraint` with `row` wherever its type names `tail` outside a row.
    fn apply_to_row(&mut self, constraint: Constraint, tail: TypeId, row: TypeId) -> Constraint {
        let rows = self.find_rows_ending_in(constraint.ty, tail);
        let mut copies: Copies = rows.into_iter().map(|other| (other, other)).chain([(tail, row)]).collect();
        let ty = self.instantiate(constraint.ty, Loc::UNKNOWN, &mut copies);
        Constraint { ty, kind: ConstraintKind::Row(row), ..constraint }
    }

    /// Adds each method that `clauses` require, with its receiver, to `constraints`.
    fn read_clauses(
        &mut self,
        clauses: &'a [Clause],
        variables: &mut Variables,
        constraints: &mut Vec<(TypeId, Constraint)>,
        depth: u32,
    ) {
        let error_count = self.diagnostics.len();
        for clause in clauses {
            match clause {
                // Each clause of a cyclic alias would report the cycle again.
                _ if depth > 0 && self.diagnostics.len() > error_count => return,
                Clause::Method { variable, method, ty } => {
                    let receiver = self.resolve_type_variable(variable.text, variable.loc, variables);
                    let ty = self.read_type(ty, variables);
                    constraints.push((receiver, Constraint::new(method.text, ty, method.loc)));
                }
                Clause::Named { variable, path, arguments } => {
                    let mut types = vec![self.resolve_type_variable(variable.text, variable.loc, variables)];
                    types.extend(self.read_types(arguments, variables));
                    match self.enter_where_alias(path, types, depth) {
                        Ok((clauses, env)) => {
                            let outer = std::mem::replace(&mut self.env, env);
                            self.read_clauses(clauses, variables, constraints, depth + 1);
                            self.env = outer;
                        }
                        Err(error) => _ = self.report_error(error),
                    }
                }
            }
        }
    }

    /// The clauses of the alias at `path`, and an environment in which its receiver and parameters are `types`.
    fn enter_where_alias(
        &mut self,
        path: &[Name],
        types: Vec<TypeId>,
        depth: u32,
    ) -> Result<(&'a [Clause], Env), Diagnostic> {
        let (name, owner) = path.split_last().expect("a path has a name");
        let found = match owner {
            [] => {
                let in_scope = self.enclosing_scopes().find_map(|scope| scope.constraints.get(&name.text)).copied();
                in_scope.or_else(|| {
                    let library = self.library_declaration("WhereAliases")?;
                    self[self[library].scope].constraints.get(&name.text).copied()
                })
            }
            _ => self.lookup_type(owner).map(|id| self[self[id].scope].constraints.get(&name.text).copied())?,
        };
        let unknown = || Diagnostic::error(name.loc, format!("no set of constraints is named `{}` here", name.text));
        let (alias, scope) = found.ok_or_else(unknown)?;
        if depth == MAX_CONSTRAINT_DEPTH {
            let message =
                format!("the constraints `{}` are recursive, or nested deeper than the limit of {depth}", name.text);
            return Err(Diagnostic::error(name.loc, message));
        }
        if types.len() != alias.parameters.len() + 1 {
            return Err(report_arity(name.text, alias.parameters.len(), types.len() - 1, name.loc));
        }
        let mut env = Env::of(scope);
        env.type_variables.extend([&alias.variable].into_iter().chain(&alias.parameters).map(|it| it.text).zip(types));
        Ok((&alias.clauses, env))
    }

    fn resolve_type_variable(&mut self, name: Symbol, loc: Loc, variables: &Variables) -> TypeId {
        if let Some(&(_, known)) = self.env.type_variables.iter().rfind(|(known, _)| *known == name) {
            self.note_outer_variable(known);
            return known;
        }
        let ty = match variables {
            Variables::Rigid => self.types.var(self.level, VarKind::Rigid(name)),
            Variables::Monomorphic => self.report_error(report_polymorphic_value(name.as_str(), loc)),
            Variables::Declared(..) => {
                let error =
                    Diagnostic::error(loc, format!("the type variable `{name}` is not a parameter of this type"));
                return self
                    .report_error(error.with_help(format!("declare it after the type's name, as in `Name({name})`")));
            }
        };
        self.env.type_variables.push((name, ty));
        ty
    }

    /// Makes `ty`, a new variable, what `..` or `_` means here.
    fn bind_anonymous_variable(&mut self, ty: TypeId, kind: VarKind, loc: Loc, variables: &Variables) -> TypeId {
        let is_alias = matches!(variables, Variables::Declared(id, _) if self[*id].form == TypeForm::Alias);
        let Some(var) = self.types.var_mut(ty) else { return ty };
        match variables {
            Variables::Rigid => var.kind = kind,
            Variables::Monomorphic => {}
            Variables::Declared(..) if is_alias => var.level = GENERIC,
            Variables::Declared(..) if kind != VarKind::Any => self.types.link(ty, self.written_closed),
            Variables::Declared(..) => {
                return self.report_error(Diagnostic::error(loc, "a nominal type cannot contain `_`"));
            }
        }
        ty
    }

    /// The nominal type whose whole backing is the type written at `loc`, if there is one.
    fn find_backed_nominal(&self, loc: Loc, variables: &Variables) -> Option<DeclarationId> {
        let &Variables::Declared(id, _) = variables else { return None };
        self[id].syntax.is_some_and(|syntax| syntax.form != TypeForm::Alias && syntax.body.loc == loc).then_some(id)
    }

    fn read_types(&mut self, types: &'a [Type], variables: &mut Variables) -> Vec<TypeId> {
        types.iter().map(|ty| self.read_type(ty, variables)).collect()
    }

    pub(super) fn read_type(&mut self, ty: &'a Type, variables: &mut Variables) -> TypeId {
        match &ty.kind {
            TypeKind::Inferred => {
                let hole = self.fresh();
                self.bind_anonymous_variable(hole, VarKind::Any, ty.loc, variables)
            }
            TypeKind::Variable(name) => self.resolve_type_variable(*name, ty.loc, variables),
            TypeKind::Named(path, arguments) => {
                let arguments = self.read_types(arguments, variables);
                self.read_named_type(path, &arguments, ty.loc, variables)
                    .unwrap_or_else(|error| self.report_error(error))
            }
            TypeKind::Tuple(elements) => {
                let elements = self.read_types(elements, variables);
                self.types.add(Node::Tuple(elements.into()))
            }
            TypeKind::Function { parameters, result, effectful } => {
                let (parameters, result) = (self.read_types(parameters, variables), self.read_type(result, variables));
                let effect = if *effectful { Effect::Effectful } else { Effect::Pure };
                self.types.add(Node::Function(parameters.into(), result, effect))
            }
            TypeKind::Record(fields, extension) => {
                let fields = fields.iter().filter(|field| !field.is_padding());
                if !self.check_distinct("field", fields.clone().map(|field| field.name)) {
                    return self.error;
                }
                let allows_defaults =
                    self.find_backed_nominal(ty.loc, variables).is_some_and(|id| self[id].parent.is_none());
                let entries = fields.map(|field| self.read_field(field, allows_defaults, variables)).collect();
                self.read_row(RowKind::Record, entries, extension, ty.loc, variables)
            }
            TypeKind::Union(tags, extension) => {
                if !self.check_distinct("tag", tags.iter().map(|(name, _)| *name)) {
                    return self.error;
                }
                let tag =
                    |(name, payload): &'a (Name, Vec<Type>)| Entry::tag(name.text, self.read_types(payload, variables));
                let entries = tags.iter().map(tag).collect();
                self.read_row(RowKind::Union, entries, extension, ty.loc, variables)
            }
        }
    }

    fn read_field(&mut self, field: &'a FieldType, allows_defaults: bool, variables: &mut Variables) -> Entry {
        let ty = self.read_type(&field.ty, variables);
        let presence = match &field.default {
            Some(value) if !allows_defaults => {
                let message = "only a field of a top-level nominal type's backing record can have a default";
                self.report_error(Diagnostic::error(value.loc, message).with_help("declare the record with `:=`"));
                Presence::Required
            }
            Some(value) => Presence::Defaulted(self.modules.defaults.get(&value.loc).copied().unwrap_or_else(|| {
                let source = Source::Default(&field.ty, value);
                let def = self.new_def(field.name.text, value.loc, self.env.scope, None, source);
                self.modules.defaults.insert(value.loc, def);
                def
            })),
            None if field.optional => Presence::Optional,
            None => Presence::Required,
        };
        Entry::field(field.name.text, ty, presence)
    }

    fn read_row(
        &mut self,
        kind: RowKind,
        entries: Vec<Entry>,
        extension: &'a Extension,
        loc: Loc,
        variables: &mut Variables,
    ) -> TypeId {
        let rest = match extension {
            Extension::Closed => self.written_closed,
            Extension::Open if matches!(variables, Variables::Monomorphic) => {
                self.report_error(report_polymorphic_value("..", loc))
            }
            Extension::Open
                if kind == RowKind::Union
                    && matches!(variables, Variables::Declared(..))
                    && self.find_backed_nominal(loc, variables).is_none() =>
            {
                let message = "in a declaration, only a nominal type's own union can end in `..`";
                self.report_error(
                    Diagnostic::error(loc, message).with_help("remove it, or add a type parameter as in `..others`"),
                )
            }
            Extension::Named(ty) => self.read_type(ty, variables),
            Extension::Open => {
                let rest = self.fresh();
                self.bind_anonymous_variable(rest, VarKind::Rigid("".into()), loc, variables)
            }
        };
        let row = self.types.row(kind, entries, rest);
        self.find_row_error(row, loc).map_or(row, |error| self.report_error(error))
    }

    fn read_named_type(
        &mut self,
        path: &[Name],
        arguments: &[TypeId],
        loc: Loc,
        variables: &mut Variables,
    ) -> Result<TypeId, Diagnostic> {
        let id = self.lookup_type(path)?;
        let (name, arity) = (self[id].name, self[id].arity());
        if self[id].syntax.is_none() {
            return Err(Diagnostic::error(loc, format!("`{name}` is a module, not a type")));
        }
        if arguments.len() != arity {
            return Err(report_arity(name, arity, arguments.len(), loc));
        }
        if let Variables::Declared(_, shared) = variables
            && let Some(&ty) = shared.get(&(id, arguments.to_vec()))
        {
            return Ok(ty);
        }
        let is_alias = self[id].form == TypeForm::Alias;
        let (ty, made) = if is_alias { self.expand(id, arguments) } else { (self.nominal(id, arguments), Vec::new()) };
        for &variable in &made {
            self.bind_anonymous_variable(variable, VarKind::Rigid("".into()), loc, variables);
        }
        if let (Variables::Declared(_, shared), true) = (variables, made.is_empty()) {
            shared.insert((id, arguments.to_vec()), ty);
        }
        let nodes = if is_alias { self.types.collect_nodes(ty) } else { Vec::new() };
        if nodes.len() > MAX_ALIAS_NODES {
            return Err(Diagnostic::error(
                loc,
                format!("`{name}` expands to more parts than the limit of {MAX_ALIAS_NODES}"),
            ));
        }
        // An argument may extend one of the alias's rows with the wrong kind of type.
        nodes.into_iter().filter(|_| arity > 0).find_map(|node| self.find_row_error(node, loc)).map_or(Ok(ty), Err)
    }

    fn find_row_error(&self, ty: TypeId, loc: Loc) -> Option<Diagnostic> {
        let Node::Row(kind, entries, rest) = self.types.node(ty) else { return None };
        let what = if *kind == RowKind::Record { "record" } else { "tag union" };
        match self.types.node(*rest) {
            Node::Var(_) | Node::Closed(_) | Node::Error => None,
            Node::Row(other, ..) if other == kind => {
                let name = entries.iter().find(|entry| self.types.entry(*rest, *kind, entry.name).is_some())?.name;
                Some(Diagnostic::error(loc, format!("this {what} is extended with a second `{name}`")))
            }
            _ => Some(Diagnostic::error(loc, format!("a {what} cannot be extended with `{}`", self.print_type(*rest)))),
        }
    }
}
