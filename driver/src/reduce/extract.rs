//! Extracts some functions from a module.

use crate::Failure;
use rustc_hash::FxHashSet;
use terrace_analysis::CallGraph;
use terrace_dialects::{Attr, Diagnostic, Func, Loc, Module, Symbol, Type};

/// The functions that a user has named, with or without their `@`.
pub fn find_funcs<'m>(module: &'m Module, names: &[String]) -> Result<Vec<&'m Func>, Failure> {
    let find = |name: &str| {
        module.funcs.get(&Symbol::new(name)).ok_or_else(|| {
            let unknown =
                Diagnostic::error(Loc::UNKNOWN, format!("there is no function @{name} in `{}`", module.stage));
            let unknown = unknown.with_suggestion(name, module.funcs.keys().map(|name| name.as_str()));
            unknown
                .with_help("`terrace analyze --show callgraph` lists them; lowering renames some and inlines others")
                .into()
        })
    };
    names.iter().map(|name| find(name.trim_start_matches('@'))).collect()
}

/// Keeps only `roots`, and the functions, globals, imports and types that they need.
pub fn extract(module: &mut Module, roots: Vec<Symbol>) {
    let needed: FxHashSet<_> = CallGraph::new(module).reachable(roots).into_iter().collect();
    module.funcs.retain(|name, _| needed.contains(name));
    let (mut used, mut named, mut work) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    for func in module.funcs.values() {
        work.extend(func.param_types().into_iter().chain([func.result]));
        func.body.walk(&mut |op| {
            work.extend(func.locals.types(&op.results));
            named.extend(op.attrs.iter().filter(|attr| matches!(attr, Attr::Symbol(_))));
        });
    }
    module.interface.exports.retain(|name, _| needed.contains(name));
    module.interface.kernels.retain(|name, _| needed.contains(name));
    module.interface.imports.retain(|&name, _| named.contains(&Attr::Symbol(name)));
    work.extend(module.interface.prototypes().flat_map(|it| it.types()).map(|ty| ty.ir()));
    while let Some(ty) = work.pop() {
        if used.insert(ty) {
            work.extend(module.definition(ty).children());
        }
    }
    module.types.retain(|&name, _| used.contains(&Type::named(name)));
    module.cells.retain(|ty, _| used.contains(ty));
    module.small.retain(|ty, _| used.contains(ty));
    module.unshared.retain(|ty| used.contains(ty));
}
