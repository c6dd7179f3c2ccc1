//! Checks a platform's root module against its header, and an app against that platform.
//!
//! The root module is checked first, while the variables of its `for` clauses are rigid. They then become flexible,
//! and the app's values determine them.

use super::annotation::Variables;
use super::host_types::VisibleBoxes;
use super::packages::Package;
use super::report::ExpectationOrigin;
use super::scope::Env;
use super::{Checker, DefId, Effect, GENERIC, Node, ScopeId, Source, TypeId, VarKind};
use crate::Targets;
use crate::syntax::ast::{Name, PlatformHeader, Requirement, SymbolBinding};
use crate::typed::{Expr, ExprKind};
use rustc_hash::FxHashMap;
use terrace_dialects::{Diagnostic, Loc, Symbol, c_identifier};

/// The functions that every host defines.
const HOST_SYMBOLS: [&str; 6] =
    ["roc_alloc", "roc_realloc", "roc_dealloc", "roc_dbg", "roc_expect_failed", "roc_crashed"];

pub struct Platform {
    pub targets: Targets,
    pub provided: Vec<(Symbol, DefId)>,
    pub hosted: FxHashMap<DefId, Symbol>,
    pub visible_boxes: VisibleBoxes,
    /// Whether an app has supplied the required values.
    pub has_app: bool,
    required: Vec<RequiredValue>,
    abstract_types: Vec<TypeId>,
}

#[derive(Clone, Copy)]
struct RequiredValue {
    name: Name,
    def: DefId,
    ty: TypeId,
    type_loc: Loc,
}

impl<'a> Checker<'a> {
    /// Whether `def` is an annotation without a definition in a platform's module.
    pub fn is_hosted(&self, def: DefId) -> bool {
        matches!(self[def].source, Source::Primitive(_)) && !self.is_library(def)
    }

    /// Checks the root module of `package`, and returns its scope.
    pub(super) fn check_platform(
        &mut self,
        package: &Package<'a>,
        header: &'a PlatformHeader,
    ) -> Result<ScopeId, Diagnostic> {
        let imported = self.load_imports(package.tree, package, &package.main)?;
        let (scope, unchecked) = self.declare_module(package.tree, package, imported);
        let variables = self.declare_abstract_types(&header.requirements, scope);
        self.check_distinct("required name", header.requirements.iter().map(|it| it.name));
        let required: Vec<_> =
            header.requirements.iter().map(|it| self.declare_required_value(it, scope, &variables)).collect();
        self.env = Env::of(scope);
        self.check_package_module(unchecked, package);
        self.values.retain(|&def| required.iter().all(|value| value.def != def));

        let mut targets = header.targets.clone();
        targets.inputs_directory = package.get_directory().join(targets.inputs_directory);
        let (provided, hosted, visible_boxes) = Default::default();
        let abstract_types = variables.into_iter().map(|(_, ty)| ty).collect();
        let mut platform =
            Platform { targets, provided, hosted, visible_boxes, has_app: false, required, abstract_types };
        self.check_distinct("symbol", header.provides.iter().chain(&header.hosted).map(|it| it.symbol));
        for binding in &header.provides {
            _ = self.bind_provided(binding, scope, &mut platform).map_err(|error| self.report_error(error));
        }
        for binding in &header.hosted {
            _ = self.bind_hosted(binding, scope, &mut platform).map_err(|error| self.report_error(error));
        }
        self.platform = Some(platform);
        Ok(scope)
    }

    fn declare_abstract_types(&mut self, requirements: &'a [Requirement], scope: ScopeId) -> Vec<(Symbol, TypeId)> {
        let mut all_variables = Vec::new();
        for (variable, alias) in requirements.iter().flat_map(|requirement| &requirement.aliases) {
            let named = (variable.text, self.types.var(0, VarKind::Rigid(variable.text)));
            self.env.type_variables = vec![named];
            self.declare_type(alias, scope, "");
            all_variables.push((alias.name.text, named.1));
        }
        all_variables
    }

    /// Until an app supplies it, the value is a crash.
    fn declare_required_value(
        &mut self,
        requirement: &'a Requirement,
        scope: ScopeId,
        abstract_types: &[(Symbol, TypeId)],
    ) -> RequiredValue {
        self.env = Env::of(scope);
        for (variable, alias) in &requirement.aliases {
            let found = abstract_types.iter().find(|(name, _)| *name == alias.name.text);
            self.env.type_variables.extend(found.map(|&(_, ty)| (variable.text, ty)));
        }
        let (name, ty) = (requirement.name, self.read_type(&requirement.ty, &mut Variables::Rigid));
        for variable in self.types.variables([ty], 0) {
            if abstract_types.iter().all(|&(_, other)| other != variable) {
                self.make_flexible(variable);
            }
        }
        let message = self.text_expr(&format!("no app supplies `{}`", name.text), name.loc);
        let def =
            self.define_checked(name.text, scope, Expr { kind: ExprKind::Crash(message.into()), ty, loc: name.loc });
        self.add_value(scope, name, def);
        RequiredValue { name, def, ty, type_loc: requirement.ty.loc }
    }

    fn make_flexible(&mut self, variable: TypeId) {
        self.types.var_mut(variable).into_iter().for_each(|var| var.kind = VarKind::Any);
    }

    fn lookup_bound_def(&mut self, binding: &SymbolBinding, scope: ScopeId) -> Result<DefId, Diagnostic> {
        let &SymbolBinding { symbol: Name { text: symbol, loc }, name, .. } = binding;
        let text = symbol.as_str();
        if HOST_SYMBOLS.contains(&text) || ["roc__", "terrace_"].iter().any(|prefix| text.starts_with(prefix)) {
            return Err(Diagnostic::error(loc, format!("the symbol `{symbol}` is reserved")));
        }
        if c_identifier(text) != text || ["main", "program", "statics"].contains(&text) {
            return Err(Diagnostic::error(loc, format!("the symbol `{symbol}` is not supported"))
                .with_help("use a C identifier other than `main`, `program` and `statics`"));
        }
        if binding.owner.is_empty() {
            let error =
                || Diagnostic::error(name.loc, format!("the platform's root module does not define `{}`", name.text));
            return self[scope].values.get(&name.text).copied().ok_or_else(error);
        }
        let owner = self.lookup_type(&binding.owner).map(|owner| self.resolve_alias(owner))?;
        self.member(owner, name.text).ok_or_else(|| self.describe_missing_member(owner, name.text, name.loc, "item"))
    }

    fn bind_provided(
        &mut self,
        binding: &SymbolBinding,
        scope: ScopeId,
        platform: &mut Platform,
    ) -> Result<(), Diagnostic> {
        let def = self.lookup_bound_def(binding, scope)?;
        platform.provided.push((binding.symbol.text, def));
        self.check_host_signature(def, &mut platform.visible_boxes)
    }

    fn bind_hosted(
        &mut self,
        binding: &SymbolBinding,
        scope: ScopeId,
        platform: &mut Platform,
    ) -> Result<(), Diagnostic> {
        let (def, Name { text: name, loc }) = (self.lookup_bound_def(binding, scope)?, binding.name);
        let def_loc = self[def].loc;
        let reject = |message: String| Err(Diagnostic::error(loc, message).with_label(def_loc, "declared here"));
        let ty = self.body(def).map_or(self.error, |body| body.ty);
        let (parameters, result) = match self.types.node(ty).clone() {
            _ if !self.is_hosted(def) && !matches!(self[def].source, Source::Missing) => {
                return reject(format!("`{name}` has a definition, so it cannot be hosted"));
            }
            Node::Function(parameters, result, Effect::Effectful) if self.is_hosted(def) => (parameters, result),
            _ => return reject(format!("`{name}` is hosted, so its annotation must be a function type with `=>`")),
        };
        if platform.hosted.insert(def, binding.symbol.text).is_some() {
            return reject(format!("`{name}` is listed in `hosted` twice"));
        }
        self.check_host_signature(def, &mut platform.visible_boxes)?;
        let obtainable = self.types.variables(parameters.iter().copied(), GENERIC);
        match self.types.variables([result], GENERIC).iter().all(|variable| obtainable.contains(variable)) {
            true => Ok(()),
            false => reject(format!("the result of `{name}` has a type variable that none of its parameters has")),
        }
    }

    /// Binds each required name to the value of that name in `scope`, the app's. `loc` is its platform dependency.
    pub(super) fn supply_required_values(&mut self, scope: ScopeId, loc: Loc) {
        let Some(platform) = &mut self.platform else { return };
        platform.has_app = true;
        let (required, abstract_types) = (platform.required.clone(), platform.abstract_types.clone());
        abstract_types.into_iter().for_each(|variable| self.make_flexible(variable));
        for RequiredValue { name, def, ty, type_loc } in required {
            let Some(&supplied) = self[scope].values.get(&name.text) else {
                let error = Diagnostic::error(
                    loc,
                    format!("the platform requires `{}`, which the app does not define", name.text),
                );
                self.report_error(error.with_label(name.loc, "required here"));
                continue;
            };
            // The constraints of the app's value keep the source locations of the calls in its body.
            let (found, loc) = (self.instantiate_def(supplied, Loc::UNKNOWN), self[supplied].loc);
            self.expect(ty.with_origin(ExpectationOrigin::Annotation(type_loc)), found, loc);
            self.replace_body(def, Expr { kind: ExprKind::Def(supplied), ty: found, loc });
        }
    }
}
