//! Reads modules: the program's own, with their imports, and the library's on first mention.

use super::generalize::{Mark, Pending};
use super::packages::{Package, PackageGraph};
use super::scope::Env;
use super::{Builtin, Checker, DeclarationId, DefId, Effect, Node, ScopeId, Source, annotation::Variables};
use crate::syntax::ast::{File, HeaderKind, Import, ImportBase, ModuleImport, Name, Statement, Type, TypeKind};
use crate::typed::{Expr, ExprKind};
use crate::{library, syntax};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

use terrace_dialects::{Diagnostic, FileId, Loc, Symbol};

/// Larger imported files are rejected.
const MAX_EMBEDDED_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub struct Modules<'a> {
    pub graph: PackageGraph<'a>,
    /// Whether the first module is or names a platform, so that there is no `echo!`.
    pub has_platform: bool,
    by_name: FxHashMap<Symbol, Vec<(FileId, ScopeId)>>,
    /// Each imported file's scope, which is absent while its own imports are read.
    loaded: FxHashMap<PathBuf, Option<ScopeId>>,
    library: FxHashMap<&'static str, Option<DeclarationId>>,
    library_files: FxHashMap<&'static str, FileId>,
    library_scope: Option<ScopeId>,
    echo: Option<DefId>,
    /// The definition made for each field's default value.
    pub defaults: FxHashMap<Loc, DefId>,
    /// What the top-level values of the current module leave for its end.
    pub pending: Pending,
}

/// A qualified name such as `Str.concat` always means the library's, so no module or import may have such a name.
fn check_not_reserved(name: Name) -> Result<(), Diagnostic> {
    let others = "Crypto Dict Encoding Hasher Iter Json Numeral Set Stream Utf8Problem Utf16Problem Utf32Problem \
        U8x16 I8x16 U16x8 I16x8 U32x4 I32x4 U64x2 I64x2";
    if Builtin::named(name.text.as_str()).is_none() && !others.split(' ').any(|other| other == name.text.as_str()) {
        return Ok(());
    }
    let message = format!("`{}` is a built-in type, so a module or an import cannot have that name", name.text);
    Err(Diagnostic::error(name.loc, message))
}

pub(super) fn locate_error(loc: Loc) -> impl Fn(Diagnostic) -> Diagnostic {
    move |error| if error.loc == Loc::UNKNOWN { Diagnostic { loc, ..error } } else { error }
}

impl<'a> Checker<'a> {
    pub(super) fn parse(&mut self, file: FileId) -> Result<&'a File, Diagnostic> {
        self.store_tree(syntax::parse_file(self.sources, file))
    }

    /// Returns a tree that lives as long as the checker, or else the last of its errors after reporting the others.
    fn store_tree(&mut self, parsed: Result<File, Vec<Diagnostic>>) -> Result<&'a File, Diagnostic> {
        parsed.map(|tree| &*self.trees.files.alloc(tree)).map_err(|errors| {
            self.diagnostics.extend(errors);
            self.diagnostics.pop().expect("a failed parse has an error")
        })
    }

    /// Reads a program's first module, checks what it imports, and declares its items.
    pub(super) fn open_root(&mut self, file: FileId) -> Result<(ScopeId, Unchecked), Diagnostic> {
        let root = Package { main: self.sources.name(file).into(), tree: self.parse(file)?, is_downloaded: false };
        self.modules.loaded.extend(root.main.canonicalize().map(|path| (path, None)));
        self.resolve_packages(&root)?;
        let dependency = root.get_dependencies().iter().find(|dependency| dependency.is_platform);
        self.modules.has_platform = dependency.is_some() || root.is_platform();
        if let Some(HeaderKind::Platform(header)) = root.get_header_kind() {
            let scope = self.check_platform(&root, header)?;
            // Without an app, these may not have values.
            self.values.retain(|def| self.defs[def.0 as usize].scope != scope);
            return Ok((scope, self.mark_unchecked()));
        }
        let dependency = dependency.filter(|_| matches!(root.get_header_kind(), Some(HeaderKind::App)));
        if let Some(platform) = dependency.and_then(|it| self.modules.graph.find_dependency(&root, it.shorthand.text))
            && let Some(HeaderKind::Platform(header)) = platform.get_header_kind()
        {
            self.check_platform(&platform, header)?;
        }
        let imported = self.load_imports(root.tree, &root, &root.main)?;
        let (scope, unchecked) = self.declare_module(root.tree, &root, imported);
        dependency.into_iter().for_each(|dependency| self.supply_required_values(scope, dependency.loc));
        Ok((scope, unchecked))
    }

    /// Checks what the module at `path` imports, and returns the scope of that.
    pub(super) fn load_imports(
        &mut self,
        tree: &'a File,
        package: &Package,
        path: &Path,
    ) -> Result<ScopeId, Diagnostic> {
        // Imports have a scope of their own, so that a module's definitions can shadow them.
        let imported = self.new_scope(None, false);
        let is_own_type = |name: Name| path.file_stem().is_some_and(|stem| stem == name.text.as_str());
        self[imported].is_type_module =
            tree.statements.iter().any(|it| matches!(it, Statement::Type(ty) if is_own_type(ty.name)));
        let headers = tree.header.iter().filter(|it| matches!(it.kind, HeaderKind::Package | HeaderKind::Platform(_)));
        for exposed in headers.flat_map(|header| &header.exposes) {
            let id = self.load_exposed_type(tree, package, exposed)?;
            self.add_type(imported, exposed[exposed.len() - 1], id);
        }
        for import in &tree.imports {
            self.env = Env::of(imported);
            match import {
                Import::File { path: file, name, ty, loc } => {
                    self.embed_file(&path.with_file_name(file), *name, ty, *loc)?
                }
                Import::Module(import) => {
                    let mut bound = import.exposing.iter().map(|(_, alias)| alias).chain([&import.name]);
                    bound.try_for_each(|&name| check_not_reserved(name))?;
                    let id = self.import_module(import, package, path.parent().unwrap_or(path))?;
                    self.add_type(imported, import.name, id);
                    import
                        .exposing
                        .iter()
                        .try_for_each(|&(name, alias)| self.expose_item(id, name, imported, alias))?;
                }
            }
        }
        Ok(imported)
    }

    pub(super) fn declare_module(
        &mut self,
        tree: &'a File,
        package: &Package,
        imported: ScopeId,
    ) -> (ScopeId, Unchecked) {
        let scope = self.new_scope(Some(imported), false);
        self.env = Env::of(scope);
        let unchecked = self.mark_unchecked();
        self.declare_items(&tree.statements, scope, "");
        for def in self.defs[unchecked.defs..].iter_mut().filter(|_| package.is_platform()) {
            let is_function = def.annotation.is_some_and(|it| matches!(it.ty.kind, TypeKind::Function { .. }));
            if is_function && matches!(def.source, Source::Missing) {
                def.source = Source::Primitive(def.name);
            }
        }
        (scope, unchecked)
    }

    /// The `expect`s of a downloaded package are checked but not run, and its warnings are dropped: no user can act on them.
    pub(super) fn check_package_module(&mut self, unchecked: Unchecked, package: &Package) {
        let (test_count, diagnostic_count) = (self.tests.len(), self.diagnostics.len());
        self.check_module(unchecked);
        if package.is_downloaded {
            self.tests.truncate(test_count);
            self.diagnostics.extract_if(diagnostic_count.., |it| !it.is_error()).for_each(drop);
        }
    }

    /// The type that a file in `directory` imports.
    fn import_module(
        &mut self,
        import: &ModuleImport,
        package: &Package,
        directory: &Path,
    ) -> Result<DeclarationId, Diagnostic> {
        let module = match import.base {
            ImportBase::Up(levels) => self.load_module(
                package,
                &directory.join(PathBuf::from_iter(vec![".."; levels])),
                &import.file,
                import.loc,
            )?,
            ImportBase::Root => self.load_module(package, package.get_directory(), &import.file, import.loc)?,
            ImportBase::Package(name) => self.import_from_package(package, name, import.file[0])?,
        };
        self.lookup_nested_type(module, &import.nested)
    }

    fn load_exposed_type(
        &mut self,
        main: &File,
        package: &Package,
        path: &[Name],
    ) -> Result<DeclarationId, Diagnostic> {
        let module = self.load_exposed_module(main, package, path[0])?;
        self.lookup_nested_type(module, &path[1..])
    }

    /// The module that a package's main file exposes as `name`: one that it imports so, or the file beside it.
    fn load_exposed_module(&mut self, main: &File, package: &Package, name: Name) -> Result<DeclarationId, Diagnostic> {
        let import = main.imports.iter().find_map(|import| match import {
            Import::Module(import)
                if import.name.text == name.text && !matches!(import.base, ImportBase::Package(_)) =>
            {
                Some(import)
            }
            _ => None,
        });
        match import {
            Some(import) => self.import_module(import, package, package.get_directory()),
            None => self.load_module(package, package.get_directory(), &[name], name.loc),
        }
    }

    /// Imports `module` from the package that `package` calls `name`.
    fn import_from_package(
        &mut self,
        package: &Package,
        name: Name,
        module: Name,
    ) -> Result<DeclarationId, Diagnostic> {
        let Some(dependency) = self.modules.graph.find_dependency(package, name.text) else {
            let help =
                format!("name it in a header, as in `app [main!] {{ {}: \"../directory/main.roc\" }}`", name.text);
            return Err(
                Diagnostic::error(name.loc, format!("no package is named `{}` here", name.text)).with_help(help)
            );
        };
        let header = dependency.tree.header.as_ref().expect("resolving a dependency checks its header");
        let last = |path: &[Name]| path[path.len() - 1].text;
        let Some(exposed) = header.exposes.iter().find(|path| last(path) == module.text) else {
            let error =
                Diagnostic::error(module.loc, format!("the package `{}` does not expose `{}`", name.text, module.text));
            return Err(
                error.with_suggestion(module.text.as_str(), header.exposes.iter().map(|path| last(path).as_str()))
            );
        };
        self.load_exposed_type(dependency.tree, &dependency, exposed)
    }

    /// Checks the module at `names` in `directory`, unless that has been done, and returns the type that it exports.
    fn load_module(
        &mut self,
        package: &Package,
        directory: &Path,
        names: &[Name],
        loc: Loc,
    ) -> Result<DeclarationId, Diagnostic> {
        let path =
            names.iter().fold(directory.to_owned(), |path, name| path.join(name.text.as_str())).with_extension("roc");
        let name = names[names.len() - 1];
        check_not_reserved(name)?;
        let key = path.canonicalize().unwrap_or_else(|_| path.clone());
        let scope = match self.modules.loaded.get(&key) {
            Some(Some(scope)) => *scope,
            Some(None) => return Err(Diagnostic::error(loc, format!("importing `{}` here makes a cycle", name.text))),
            None => {
                let file = self.sources.load(&path).map_err(locate_error(loc))?;
                self.modules.loaded.insert(key.clone(), None);
                let tree = self.parse(file)?;
                let imported = self.load_imports(tree, package, &path)?;
                let scope = self.find_identical_module(name.text, file, imported).unwrap_or_else(|| {
                    let (scope, unchecked) = self.declare_module(tree, package, imported);
                    self.check_package_module(unchecked, package);
                    self.generalize_stored_functions(unchecked.defs);
                    if tree.header.is_some() && !self[scope].types.contains_key(&name.text) {
                        let namespace = self.new_declaration(name.text, None, scope);
                        self[scope].types.insert(name.text, namespace);
                    }
                    self.modules.by_name.entry(name.text).or_default().push((file, scope));
                    scope
                });
                self.modules.loaded.insert(key, Some(scope));
                scope
            }
        };
        self[scope].types.get(&name.text).copied().ok_or_else(|| {
            Diagnostic::error(loc, format!("{} does not declare the type `{}`", path.display(), name.text))
                .with_help(format!("a module exports the type of its own name, as in `{} :: [].{{ ... }}`", name.text))
        })
    }

    /// A checked module with the same name, text and imports, as two versions of a package may have. Its types are the
    /// same types.
    fn find_identical_module(&self, name: Symbol, file: FileId, imported: ScopeId) -> Option<ScopeId> {
        let is_identical = |&&(other_file, scope): &&(FileId, ScopeId)| {
            let [own, other] = [imported, self[scope].module].map(|it| (&self[it].types, &self[it].values));
            own == other && self.sources.text(file) == self.sources.text(other_file)
        };
        self.modules.by_name.get(&name)?.iter().find(is_identical).map(|&(_, scope)| scope)
    }

    fn expose_item(&mut self, owner: DeclarationId, name: Name, scope: ScopeId, alias: Name) -> Result<(), Diagnostic> {
        let unaliased = self.resolve_alias(owner);
        let items = &self[self[unaliased].scope];
        if let Some(&constraints) = items.constraints.get(&name.text) {
            self[scope].constraints.insert(alias.text, constraints);
        } else if let Some(&def) = items.values.get(&name.text) {
            self.add_value(scope, alias, def);
        } else if let Some(&id) = items.types.get(&name.text) {
            self.add_type(scope, alias, id);
        } else if name.text == self[owner].name {
            let error = Diagnostic::error(
                name.loc,
                format!("`exposing` names items inside `{}`, not the type itself", name.text),
            );
            return Err(error.with_help("remove it, since the import already binds the type"));
        } else {
            return Err(self.describe_missing_member(owner, name.text, name.loc, "item"));
        }
        Ok(())
    }

    fn embed_file(&mut self, path: &Path, name: Name, written: &'a Type, loc: Loc) -> Result<(), Diagnostic> {
        use std::io::Read;
        let describe_failure = |reason: &dyn std::fmt::Display| {
            Diagnostic::error(loc, format!("cannot import {}: {reason}", path.display()))
        };
        let mut bytes = Vec::new();
        self.sources.add_input_path(path);
        let read = std::fs::File::open(path).and_then(|file| file.take(MAX_EMBEDDED_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| describe_failure(&error))? as u64 > MAX_EMBEDDED_BYTES {
            return Err(describe_failure(&format_args!(
                "it is larger than the limit of {} MiB",
                MAX_EMBEDDED_BYTES >> 20
            )));
        }
        let (ty, byte) = (self.read_type(written, &mut Variables::Monomorphic), self.library_type("U8", &[]));
        let list = self.library_type("List", &[byte]);
        if self.builtin(ty) == Some(Builtin::Str) {
            str::from_utf8(&bytes).map_err(|error| describe_failure(&error))?;
        } else if !self.unify_if_possible(list, ty, loc) {
            return Err(Diagnostic::error(written.loc, "an imported file is a `Str` or a `List(U8)`"));
        }
        let def = self.define_checked(name.text, self.env.scope, Expr { kind: ExprKind::Bytes(bytes.into()), ty, loc });
        self.add_value(self.env.scope, name, def);
        Ok(())
    }

    /// The definitions and types that will be declared from now on.
    pub(super) fn mark_unchecked(&self) -> Unchecked {
        Unchecked { defs: self.defs.len(), declarations: self.declarations.len(), locals: self.locals.len() }
    }

    /// Checks everything outside the library that has been declared since `unchecked`.
    pub(super) fn check_since(&mut self, unchecked: Unchecked) {
        let declarations = (unchecked.declarations..self.declarations.len()).map(|index| DeclarationId(index as u32));
        let defs = (unchecked.defs..self.defs.len()).map(|index| DefId(index as u32));
        let is_library = self.in_library();
        for id in declarations {
            if self[self[id].scope].is_library == is_library {
                self.check_declaration(id);
            }
        }
        for def in defs {
            if self.is_library(def) == is_library {
                self.check_def(def);
            }
        }
    }

    pub(super) fn check_module(&mut self, unchecked: Unchecked) {
        self.check_since(unchecked);
        // The default values of fields are declared as annotations are read.
        for def in (unchecked.defs..self.defs.len()).map(|index| DefId(index as u32)) {
            match self[def].source {
                _ if self.is_library(def) => {}
                Source::Default(..) => self.check_def(def),
                _ if self[def].env.is_some() && self.is_function(def) => self.check_captures_nothing(def),
                Source::Test { .. } if self[def].parent.is_none() => self.tests.push(def),
                _ if self.is_constant(def) => self.values.push(def),
                _ => {}
            }
        }
        self.modules.pending.move_since(Mark::default(), &mut self.pending);
        self.solve_constraints(&[], Mark::default());
        self.check_finite(unchecked);
        self.check_recursion();
    }

    /// Reports a value of the enclosing function that `item`, an item of a local type, needs.
    fn check_captures_nothing(&mut self, item: DefId) {
        if let Some(&local) = self.collect_captures(item).first() {
            let (name, captured) = (self[item].name, self[local].name);
            let error = Diagnostic::error(
                self[item].loc,
                format!("`{name}` belongs to a type, so it cannot capture `{captured}`"),
            );
            self.report_error(
                error
                    .with_label(self[local].loc, "defined here")
                    .with_help("pass it as an argument, or store it in the value"),
            );
        }
    }

    /// Reports the names whose types contain themselves.
    fn check_finite(&mut self, unchecked: Unchecked) {
        let locals = self.locals[unchecked.locals..].iter().map(|local| (local.name, local.ty, local.loc));
        let defs = self.defs[unchecked.defs..].iter().filter_map(|def| Some((def.name, def.checked_type()?, def.loc)));
        let mut finished = FxHashMap::default();
        let infinite: Vec<_> =
            locals.chain(defs).filter(|&(_, ty, _)| self.types.is_cyclic(ty, &mut finished)).collect();
        for (name, ty, loc) in infinite {
            let error = Diagnostic::error(loc, format!("the type of `{name}` contains itself"))
                .with_label(loc, format!("this is `{}`", self.print_type(ty)))
                .with_help("declare a recursive type with `:=`, and name it in an annotation");
            self.report_error(error);
        }
    }

    /// A scope that sees what any file of the library does.
    pub(super) fn library_scope(&mut self) -> ScopeId {
        let scope = self.modules.library_scope.unwrap_or_else(|| self.new_scope(None, true));
        *self.modules.library_scope.insert(scope)
    }

    pub(super) fn visible_library_type(&mut self, name: Symbol) -> Option<DeclarationId> {
        self.library_declaration(name.as_str()).filter(|_| self.in_library() || library::is_public(name.as_str()))
    }

    pub fn library_declaration(&mut self, name: &'static str) -> Option<DeclarationId> {
        if let Some(&known) = self.modules.library.get(name) {
            return known;
        }
        let declared =
            self.run_at_top_level(|checker| checker.read_library_type(name.into())).unwrap_or_else(|error| {
                self.diagnostics.push(error);
                None
            });
        self.modules.library.insert(name, declared);
        declared
    }

    pub(super) fn loaded_library_declaration(&self, name: &str) -> Option<DeclarationId> {
        *self.modules.library.get(name)?
    }

    fn read_library_type(&mut self, name: Symbol) -> Result<Option<DeclarationId>, Diagnostic> {
        let mut declared = None;
        for section in library::sections(name.as_str()) {
            let add = || self.sources.add(format!("<library>/{}", section.path), section.file);
            let file = *self.modules.library_files.entry(section.path).or_insert_with(add);
            let tree = self.store_tree(syntax::parse_part(self.sources, file, section.bytes.clone()))?;
            let (id, outer) = *declared.get_or_insert_with(|| {
                let outer = self.new_scope(None, true);
                let inner = self.new_scope(Some(outer), true);
                (self.new_declaration(name, None, inner), outer)
            });
            for statement in &tree.statements {
                match statement {
                    Statement::Type(syntax) if [name.as_str(), "Self"].contains(&syntax.name.text.as_str()) => {
                        (self[id].syntax, self[id].form) = (Some(syntax), syntax.form);
                        self[id].builtin = Builtin::named(name.as_str());
                        self[outer].types.insert(syntax.name.text, id);
                        self.declare_items(&syntax.items, self[id].scope, &format!("{name}."));
                    }
                    other => self.declare_items(std::slice::from_ref(other), outer, &format!("{name}.")),
                }
            }
        }
        Ok(declared.map(|(id, _)| id))
    }

    /// The built-in platform's one effect.
    pub(super) fn echo(&mut self) -> DefId {
        let def = self.modules.echo.unwrap_or_else(|| {
            let (text, unit, scope) = (self.str(), self.unit(), self.library_scope());
            let ty = self.types.add(Node::Function([text].into(), unit, Effect::Effectful));
            let def = self.define_checked("echo!".into(), scope, Expr { kind: ExprKind::Error, ty, loc: Loc::UNKNOWN });
            self[def].source = Source::Primitive("echo!".into());
            def
        });
        *self.modules.echo.insert(def)
    }

    /// Checks every item of the library, which compiling a program never needs to.
    pub fn check_library(&mut self) {
        let unchecked = self.mark_unchecked();
        self.env = Env::of(self.library_scope());
        library::all_type_names().for_each(|name| _ = self.library_declaration(name));
        self.check_since(unchecked);
    }
}

/// Where the checker's tables ended before a module or a local type was declared.
#[derive(Clone, Copy)]
pub(super) struct Unchecked {
    pub defs: usize,
    declarations: usize,
    locals: usize,
}
