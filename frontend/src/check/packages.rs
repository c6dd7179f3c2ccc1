//! Resolves each dependency of a program to a root module, and selects one version of each package by URL.

use super::Checker;
use super::modules::locate_error;
use crate::PackageStore;
use crate::package_url::{CompatibilityKey, PackageUrl};
use crate::syntax::ast::{Dependency, File, HeaderKind};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// The limits on expanded sizes: of one package, of a direct dependency with its own, and of a platform.
const MAX_PACKAGE_BYTES: u64 = 10 << 20;
const MAX_SUBGRAPH_BYTES: u64 = 100 << 20;
const MAX_PLATFORM_BYTES: u64 = 512 << 20;

/// Selecting a version changes which dependencies count, so selection is repeated, at most this often.
const MAX_SELECTION_ROUNDS: usize = 100;

/// The root module of an app, a package or a platform.
#[derive(Clone)]
pub struct Package<'a> {
    pub main: PathBuf,
    pub tree: &'a File,
    /// Whether it came from a URL, or is named by a package that did.
    pub is_downloaded: bool,
}

#[derive(Default)]
pub struct PackageGraph<'a> {
    /// By the source location of each dependency.
    packages: FxHashMap<Loc, Package<'a>>,
    /// By canonical path.
    trees: FxHashMap<PathBuf, &'a File>,
}

/// The state of one traversal of the graph.
#[derive(Default)]
struct Traversal {
    /// The result of the previous traversal.
    selected: FxHashMap<CompatibilityKey, (PackageUrl, Loc)>,
    highest: FxHashMap<CompatibilityKey, (PackageUrl, Loc)>,
    platform: Option<(*const File, Loc)>,
    /// These two are for the current direct dependency.
    visited: FxHashSet<*const File>,
    expanded_bytes: u64,
}

enum Location {
    Path(PathBuf),
    Url(PackageUrl),
}

impl<'a> Package<'a> {
    pub fn get_directory(&self) -> &Path {
        self.main.parent().unwrap_or(&self.main)
    }

    pub fn get_dependencies(&self) -> &'a [Dependency] {
        self.tree.header.as_ref().map_or(&[], |header| &header.dependencies)
    }

    pub fn get_header_kind(&self) -> Option<&'a HeaderKind> {
        self.tree.header.as_ref().map(|header| &header.kind)
    }

    pub fn is_platform(&self) -> bool {
        matches!(self.get_header_kind(), Some(HeaderKind::Platform(_)))
    }

    fn resolve_location(&self, dependency: &Dependency, store: &dyn PackageStore) -> Result<Location, Diagnostic> {
        let is_url = |location: &str| location.contains("://");
        let path = self.get_directory().join(&dependency.location);
        let (location, path) = match store.find_replacement(&dependency.location, &path) {
            Some(replacement) => (replacement, replacement.into()),
            None => (dependency.location.as_str(), path),
        };
        let location =
            if is_url(location) { PackageUrl::parse(location).map(Location::Url) } else { Ok(Location::Path(path)) };
        location.map_err(|message| Diagnostic::error(dependency.loc, message))
    }
}

impl<'a> PackageGraph<'a> {
    pub fn find_dependency(&self, package: &Package, shorthand: Symbol) -> Option<Package<'a>> {
        let dependency = package.get_dependencies().iter().find(|dependency| dependency.shorthand.text == shorthand)?;
        self.packages.get(&dependency.loc).cloned()
    }
}

impl Traversal {
    /// Records that the dependency at `loc` names `url`, and returns the URL to use for it.
    fn select_version(&mut self, url: PackageUrl, loc: Loc) -> Result<PackageUrl, Diagnostic> {
        let Some(key) = url.get_compatibility_key() else { return Ok(url) };
        let highest = self.highest.entry(key.clone()).or_insert((url.clone(), loc));
        if highest.0.version == url.version && highest.0.hash != url.hash {
            let error = Diagnostic::error(loc, "one version of this package is named with two different hashes");
            return Err(error.with_label(highest.1, "the other hash"));
        }
        if url.version > highest.0.version {
            *highest = (url, loc);
        }
        let previous = self.selected.get(&key).filter(|(previous, _)| previous.version > highest.0.version);
        Ok(previous.unwrap_or(highest).0.clone())
    }
}

impl<'a> Checker<'a> {
    pub(super) fn resolve_packages(&mut self, root: &Package<'a>) -> Result<(), Diagnostic> {
        self.modules.graph.trees.extend(root.main.canonicalize().map(|path| (path, root.tree)));
        let mut selected = FxHashMap::default();
        for _ in 0..MAX_SELECTION_ROUNDS {
            let mut traversal = Traversal { selected, ..Traversal::default() };
            for dependency in root.get_dependencies() {
                (traversal.visited, traversal.expanded_bytes) = (FxHashSet::from_iter([&raw const *root.tree]), 0);
                let mut worklist = vec![(root.clone(), dependency)];
                while let Some((parent, dependency)) = worklist.pop() {
                    let package = self.resolve_dependency(&parent, dependency, &mut traversal)?;
                    worklist.extend(
                        package.iter().flat_map(|it| it.get_dependencies().iter().rev().map(|next| (it.clone(), next))),
                    );
                }
            }
            if traversal.highest == traversal.selected {
                return self.check_app_versions(root, &traversal);
            }
            selected = traversal.highest;
        }
        let message = format!("selecting package versions takes more rounds than the limit of {MAX_SELECTION_ROUNDS}");
        Err(Diagnostic::error(root.get_dependencies()[0].loc, message)
            .with_help("name the highest versions in this header"))
    }

    /// Returns the package, unless the traversal has already visited it.
    fn resolve_dependency(
        &mut self,
        parent: &Package,
        dependency: &Dependency,
        traversal: &mut Traversal,
    ) -> Result<Option<Package<'a>>, Diagnostic> {
        let &Dependency { loc, is_platform, .. } = dependency;
        let (main, expanded_bytes) = match parent.resolve_location(dependency, self.store)? {
            Location::Path(main) => (main, None),
            Location::Url(url) => {
                let url = if is_platform { url } else { traversal.select_version(url, loc)? };
                let max_bytes = if is_platform { MAX_PLATFORM_BYTES } else { MAX_PACKAGE_BYTES };
                let (directory, expanded_bytes) =
                    self.store.fetch_package(&url, max_bytes).map_err(locate_error(loc))?;
                (directory.join("main.roc"), Some(expanded_bytes))
            }
        };
        let tree = self.load_package_root(&main).map_err(locate_error(loc))?;
        let package = Package { main, tree, is_downloaded: parent.is_downloaded || expanded_bytes.is_some() };
        let is_package = matches!(package.get_header_kind(), Some(HeaderKind::Package));
        if if is_platform { !package.is_platform() } else { !is_package } {
            let expected = if is_platform { "platform" } else { "package" };
            return Err(Diagnostic::error(loc, format!("{} has no `{expected}` header", package.main.display())));
        }
        if is_platform
            && let (first, first_loc) = *traversal.platform.get_or_insert((tree, loc))
            && !std::ptr::eq(first, tree)
        {
            let error = Diagnostic::error(loc, "every part of a program must name the same platform");
            return Err(error.with_label(first_loc, "this is another"));
        }
        self.modules.graph.packages.insert(loc, package.clone());
        if !traversal.visited.insert(tree) {
            return Ok(None);
        }
        traversal.expanded_bytes += expanded_bytes.filter(|_| !is_platform).unwrap_or(0);
        if traversal.expanded_bytes > MAX_SUBGRAPH_BYTES {
            let limit = MAX_SUBGRAPH_BYTES >> 20;
            let message = format!("with this package, one dependency and its own exceed the limit of {limit} MiB");
            return Err(Diagnostic::error(loc, message));
        }
        Ok(Some(package))
    }

    fn load_package_root(&mut self, main: &Path) -> Result<&'a File, Diagnostic> {
        let key = main.canonicalize().unwrap_or_else(|_| main.into());
        if let Some(&tree) = self.modules.graph.trees.get(&key) {
            return Ok(tree);
        }
        let tree = self.sources.load(main).and_then(|file| self.parse(file))?;
        Ok(*self.modules.graph.trees.entry(key).or_insert(tree))
    }

    /// An app gets exactly the versions that it names.
    fn check_app_versions(&self, root: &Package, traversal: &Traversal) -> Result<(), Diagnostic> {
        let is_app = matches!(root.get_header_kind(), Some(HeaderKind::App));
        for dependency in root.get_dependencies().iter().filter(|dependency| is_app && !dependency.is_platform) {
            if let Location::Url(url) = root.resolve_location(dependency, self.store)?
                && let Some((selected, loc)) = url.get_compatibility_key().and_then(|key| traversal.selected.get(&key))
                && let (Some(named), Some(needed)) = (url.version, selected.version)
                && needed > named
            {
                let error =
                    Diagnostic::error(dependency.loc, format!("this is version {named}, but {needed} is needed"));
                return Err(error.with_label(*loc, "needed here").with_help(format!("name {}", selected.text)));
            }
        }
        Ok(())
    }
}
