//! What names mean: scopes of definitions and types, and the locals of the code being checked.

use super::report::Expected;
use super::{Checker, DeclarationId, DefId, LocalId, ScopeId, TypeId};
use crate::syntax::ast::{Name, WhereAlias};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeSet;
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// The items of a module, or of a type.
#[derive(Default)]
pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    /// The outermost scope of the same file.
    pub module: ScopeId,
    pub is_library: bool,
    /// In a file's outermost scope, whether the file declares the type of its own name.
    pub is_type_module: bool,
    pub values: IndexMap<Symbol, DefId, FxBuildHasher>,
    pub types: IndexMap<Symbol, DeclarationId, FxBuildHasher>,
    /// In a file's outermost scope, the types that are declared inside the file's top-level types.
    pub nested_types: FxHashMap<Symbol, Vec<DeclarationId>>,
    /// Named sets of constraints, each with the scope that declares it.
    pub constraints: FxHashMap<Symbol, (&'a WhereAlias, ScopeId)>,
    /// The type whose items these are.
    pub owner: Option<DeclarationId>,
}

pub struct Local {
    pub name: Symbol,
    pub ty: TypeId,
    pub loc: Loc,
    pub is_var: bool,
    pub is_used: bool,
    /// How many frames enclose it.
    pub depth: usize,
}

#[derive(Clone, Copy)]
pub enum Binding {
    Local(LocalId),
    Def(DefId),
}

#[derive(Clone, Default)]
pub struct Env {
    pub scope: ScopeId,
    pub names: FxHashMap<Symbol, Binding>,
    /// Each name bound so far, with what it meant before.
    shadowed: Vec<(Symbol, Option<Binding>)>,
    pub type_variables: Vec<(Symbol, TypeId)>,
}

impl Env {
    pub fn of(scope: ScopeId) -> Self {
        Self { scope, ..Self::default() }
    }
}

/// A function or top-level value whose body is being checked.
pub struct Frame {
    /// Absent for an anonymous function.
    pub def: Option<DefId>,
    pub exit: Exit,
    /// What forbids effects here, if anything does.
    pub purity: Option<&'static str>,
    pub is_effectful: bool,
    /// Whether the function contains a `?`.
    pub has_try: bool,
    /// Directly inside an inline `expect`, the first local that is declared in it.
    pub first_expect_local: Option<LocalId>,
    pub loops: u32,
    /// Whether the innermost loop has a `break` so far.
    pub has_break: bool,
    /// The vars that some path to this point has not assigned.
    pub unassigned: Vec<LocalId>,
    /// The vars assigned so far.
    pub assigned: Vec<LocalId>,
}

/// What `return` and `?` do.
#[derive(Clone, Copy)]
pub enum Exit {
    Returns(Expected),
    FailsTest,
    Impossible,
}

impl Frame {
    pub fn new(def: Option<DefId>, exit: Exit, purity: Option<&'static str>) -> Self {
        Self {
            def,
            exit,
            purity,
            is_effectful: false,
            has_try: false,
            first_expect_local: None,
            loops: 0,
            has_break: false,
            unassigned: Vec::new(),
            assigned: Vec::new(),
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("code is checked inside a frame")
    }

    pub(super) fn in_library(&self) -> bool {
        self[self.env.scope].is_library
    }

    pub(super) fn new_scope(&mut self, parent: Option<ScopeId>, is_library: bool) -> ScopeId {
        let id = ScopeId(self.scopes.len() as u32);
        let module = parent.map_or(id, |parent| self[parent].module);
        self.scopes.push(Scope { parent, module, is_library, ..Scope::default() });
        id
    }

    pub(super) fn enclosing_scopes(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(&self[self.env.scope]), |scope| scope.parent.map(|parent| &self[parent]))
    }

    /// Runs `check`, then forgets the names that it bound.
    pub(super) fn run_in_block_scope<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let env = &self.env;
        let (scope, names, variables) = (env.scope, env.shadowed.len(), env.type_variables.len());
        let result = check(self);
        for (name, previous) in self.env.shadowed.split_off(names).into_iter().rev() {
            let ended = match previous {
                Some(previous) => self.env.names.insert(name, previous),
                None => self.env.names.remove(&name),
            };
            if let Some(Binding::Local(local)) = ended
                && !self[local].is_used
                && !name.as_str().starts_with('_')
            {
                let warning = Diagnostic::warning(self[local].loc, format!("`{name}` is never used"));
                self.warn(warning.with_help("remove it, or start its name with `_`"));
            }
        }
        self.env.scope = scope;
        self.env.type_variables.truncate(variables);
        result
    }

    pub(super) fn bind(&mut self, name: Name, binding: Binding) {
        let previous = self.env.names.insert(name.text, binding);
        self.env.shadowed.push((name.text, previous));
        if let Some(previous) = previous.filter(|_| !name.text.as_str().starts_with('_')) {
            let first = match previous {
                Binding::Local(local) => self[local].loc,
                Binding::Def(def) => self[def].loc,
            };
            let warning = Diagnostic::warning(name.loc, format!("`{}` shadows an earlier definition", name.text));
            self.warn(warning.with_label(first, "first defined here"));
        }
    }

    pub(super) fn new_local(&mut self, name: Name, ty: TypeId, is_var: bool) -> LocalId {
        let depth = self.frames.len();
        self.locals.push(Local { name: name.text, ty, loc: name.loc, is_var, is_used: false, depth });
        LocalId(self.locals.len() as u32 - 1)
    }

    /// A local for desugared code, which no source can name.
    pub(super) fn create_temporary(&mut self, name: &str, ty: TypeId, loc: Loc) -> LocalId {
        self.new_local(Name { text: name.into(), loc }, ty, false)
    }

    /// The local definitions that lie between the current point and something bound inside `depth` frames.
    fn collect_crossed_defs(&self, depth: usize) -> Vec<DefId> {
        self.frames.iter().skip(depth).filter_map(|frame| frame.def).collect()
    }

    /// Notes a read of `local` at `loc`, and returns the local to read.
    pub(super) fn read_local(&mut self, mut local: LocalId, loc: Loc) -> LocalId {
        self[local].is_used = true;
        let Local { name, depth, is_var, .. } = self[local];
        if is_var && self.frames[depth - 1].unassigned.contains(&local) {
            self.report_error(Diagnostic::error(loc, format!("`{name}` may be read before it is assigned")));
        }
        if is_var && depth < self.frames.len() {
            local = self.capture_var(local, loc);
        }
        for def in self.collect_crossed_defs(depth) {
            self[def].free_locals.insert(local);
        }
        local
    }

    /// Reports a read of `var` inside a nested function. Published packages have such reads, so in a type module it
    /// is a warning, and the returned local has the value from where the function is defined.
    fn capture_var(&mut self, var: LocalId, loc: Loc) -> LocalId {
        let Local { name, ty, depth, .. } = self[var];
        let outermost = self.collect_crossed_defs(depth).first().copied();
        let is_tolerated =
            self[self[self.env.scope].module].is_type_module && outermost.is_none_or(|def| self[def].env.is_none());
        let create = if is_tolerated { Diagnostic::warning } else { Diagnostic::error };
        let diagnostic = create(loc, format!("`{name}` cannot be read inside another function"));
        let help = "bind its value to a plain name outside the function, and use that name";
        self.diagnostics.push(diagnostic.with_label(self[var].loc, "declared here").with_help(help));
        let Some(def) = outermost else { return var };
        let copy = self.create_temporary(name.as_str(), ty, loc);
        self[copy].depth = self[def].depth;
        self[def].var_copies.push((var, copy));
        copy
    }

    /// The locals that `def` needs, directly or through the local definitions that it uses.
    pub fn collect_captures(&self, def: DefId) -> BTreeSet<LocalId> {
        let (mut stack, mut seen, mut locals) = (vec![def], BTreeSet::new(), BTreeSet::new());
        while let Some(def) = stack.pop() {
            if seen.insert(def) {
                locals.extend(&self[def].free_locals);
                stack.extend(&self[def].free_defs);
            }
        }
        locals
    }

    /// Notes that the code being checked needs whatever `used` captures.
    pub(super) fn note_def_use(&mut self, used: DefId) {
        if self[used].parent.is_some() {
            for def in self.collect_crossed_defs(self[used].depth) {
                self[def].free_defs.insert(used);
            }
        }
    }

    pub(super) fn lookup(&mut self, name: Name) -> Result<Binding, Diagnostic> {
        let item = || {
            let mut items = self.enclosing_scopes().filter_map(|scope| scope.values.get(&name.text).copied());
            let innermost = items.next()?;
            // A constant's own right-hand side sees the outer name that the constant shadows.
            let is_own = |frame: &Frame| frame.def == Some(innermost) && matches!(frame.exit, Exit::Impossible);
            Some(Binding::Def(items.next().filter(|_| self.frames.iter().any(is_own)).unwrap_or(innermost)))
        };
        if let Some(binding) = self.env.names.get(&name.text).copied().or_else(item) {
            return Ok(binding);
        }
        if name.text.as_str() == "echo!" && !self.modules.has_platform {
            return Ok(Binding::Def(self.echo()));
        }
        let error = Diagnostic::error(name.loc, format!("the name `{}` is not defined", name.text));
        if !self.can_afford_suggestions() {
            return Err(error);
        }
        let known = self.env.names.keys().chain(self.enclosing_scopes().flat_map(|scope| scope.values.keys()));
        Err(error.with_suggestion(name.text.as_str(), known.map(|name| name.as_str()).chain(["echo!"])))
    }

    /// A suggestion reads every name in scope, which a file of nothing but errors would make quadratic.
    pub(super) fn can_afford_suggestions(&self) -> bool {
        self.diagnostics.len() < 200
    }

    /// The item of a type that the current module may use.
    pub(super) fn member(&self, owner: DeclarationId, name: Symbol) -> Option<DefId> {
        let is_hidden = self[self[owner].scope].is_library && name.as_str().starts_with('_') && !self.in_library();
        self.item(owner, name).filter(|_| !is_hidden)
    }

    /// The item of a type, even if it is private.
    pub fn item(&self, owner: DeclarationId, name: Symbol) -> Option<DefId> {
        self[self[owner].scope].values.get(&name).copied().or_else(|| self.find_dict_key_codec(owner, name))
    }

    pub(super) fn describe_missing_member(
        &self,
        owner: DeclarationId,
        name: Symbol,
        loc: Loc,
        what: &str,
    ) -> Diagnostic {
        let known = self[self[owner].scope].values.keys().filter(|&&name| self.member(owner, name).is_some());
        let error = Diagnostic::error(loc, format!("`{}` has no {what} `{name}`", self[owner].name));
        match super::renamed::describe_renamed_method(name, |new_name| self.member(owner, new_name).is_some()) {
            Some(help) => error.with_help(help),
            None => error.with_suggestion(name.as_str(), known.map(|name| name.as_str())),
        }
    }
}
