//! Which unions are kept on the heap: those that must be, and those that would make common values wide.

use indexmap::{IndexMap, IndexSet};
use petgraph::graphmap::DiGraphMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use terrace_dialects::{Diagnostic, Loc, Module, Type, TypeKind};

/// A value outside the heap may take at most this many scalars.
pub const MAX_SCALARS: usize = 1 << 14;

/// A variant of more scalars than this is wide.
const MAX_NARROW_SCALARS: usize = 4;
/// A function returns this many in registers.
const MAX_RETURNED_SCALARS: usize = 3;

/// Every type that the module's functions use, at any depth, with the first source location that does.
pub fn used_types(module: &Module) -> Vec<(Type, Loc)> {
    let mut seen = IndexSet::<Type, FxBuildHasher>::default();
    let mut found = Vec::new();
    let mut add = |ty, loc| {
        let mut work = vec![ty];
        while let Some(ty) = work.pop() {
            if seen.insert(ty) {
                found.push((ty, loc));
                work.extend(module.definition(ty).children());
            }
        }
    };
    let first_uses = crate::parallel::map_funcs(module, |func| {
        let mut uses = IndexMap::<Type, Loc, FxBuildHasher>::default();
        let mut add_use = |ty, loc| _ = uses.entry(ty).or_insert(loc);
        func.param_types().into_iter().chain([func.result]).for_each(|ty| add_use(ty, func.loc));
        func.body.walk(&mut |op| op.results.iter().for_each(|&result| add_use(func.ty(result), op.loc)));
        uses
    });
    first_uses.into_iter().flatten().for_each(|(ty, loc)| add(ty, loc));
    module.interface.prototypes().for_each(|it| it.types().for_each(|ty| add(ty.ir(), it.loc)));
    module.cells.keys().for_each(|&ty| add(ty, Loc::UNKNOWN));
    found
}

/// The types that a value of `ty` holds in its own scalars, unless it is kept in cells.
fn list_contained_types(module: &Module, ty: Type) -> Vec<Type> {
    match ty.kind() {
        TypeKind::List(_) | TypeKind::Context(_) | TypeKind::Func(..) => Vec::new(),
        _ => module.definition(ty).children(),
    }
}

/// The union that a code pointer takes as its first parameter, if any variant of it holds captures.
fn find_environment_type(module: &Module, code: Type) -> Option<Type> {
    let TypeKind::Func(params, _) = code.kind() else { return None };
    let &first = params.first()?;
    module.variants(first)?.iter().any(|variant| !variant.payload.is_empty()).then_some(first)
}

/// The unions to add to the module's cells: every box, every closure environment, enough others that no
/// type contains itself, and those that would make narrow values wide.
pub fn choose_cells(module: &Module) -> Vec<Type> {
    select_cells(module, &used_types(module), Boxing::Balanced)
}

/// The unions that Roc would box: every box, every closure environment, and every union that contains itself.
pub fn choose_roc_cells(module: &Module) -> Vec<Type> {
    select_cells(module, &used_types(module), Boxing::EveryRecursive)
}

#[derive(Clone, Copy, PartialEq)]
enum Boxing {
    Required,
    /// Also the unions that would make narrow values wide.
    Balanced,
    EveryRecursive,
}

fn select_cells(module: &Module, used_types: &[(Type, Loc)], boxing: Boxing) -> Vec<Type> {
    let types: IndexSet<_, FxBuildHasher> =
        used_types.iter().map(|&(ty, _)| ty).filter(|ty| !module.cells.contains_key(ty)).collect();
    let environments: FxHashSet<_> = types.iter().filter_map(|&ty| find_environment_type(module, ty)).collect();
    let is_on_heap =
        |ty: Type| matches!(ty.get_representation().kind(), TypeKind::Box(_)) || environments.contains(&ty);
    let edges: Vec<Vec<usize>> = types
        .iter()
        .map(|&ty| {
            let children = if is_on_heap(ty) { Vec::new() } else { list_contained_types(module, ty) };
            children.iter().filter_map(|child| types.get_index_of(child)).collect()
        })
        .collect();
    let mut chosen: Vec<_> = (0..types.len()).filter(|&index| is_on_heap(types[index])).collect();
    let mut groups = vec![Vec::from_iter(0..types.len())];
    while let Some(group) = groups.pop() {
        let mut graph = DiGraphMap::<usize, (), FxBuildHasher>::default();
        group.iter().for_each(|&index| _ = graph.add_node(index));
        for &from in &group {
            let inside: Vec<_> = edges[from].iter().filter(|&&to| graph.contains_node(to)).collect();
            inside.into_iter().for_each(|&to| _ = graph.add_edge(from, to, ()));
        }
        for mut cycle in petgraph::algo::kosaraju_scc(&graph) {
            // A union that holds itself can only be boxed itself. Otherwise a named one with many variants
            // is likely to be the program's own data structure, and not a wrapper around it.
            let boxing_priority = |&index: &usize| {
                let variants = module.variants(types[index])?.len();
                let is_named = matches!(types[index].kind(), TypeKind::Named(_));
                Some((graph.contains_edge(index, index), is_named, variants, std::cmp::Reverse(index)))
            };
            let is_cyclic = cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0]);
            if is_cyclic && boxing == Boxing::EveryRecursive {
                chosen.extend(cycle.into_iter().filter(|&index| module.variants(types[index]).is_some()));
            } else if let Some((.., std::cmp::Reverse(best))) =
                cycle.iter().filter_map(boxing_priority).max().filter(|_| is_cyclic)
            {
                chosen.push(best);
                cycle.retain(|&index| index != best);
                groups.push(cycle);
            }
        }
    }
    if boxing == Boxing::Balanced {
        let cells = module.cells.keys().copied().chain(chosen.iter().map(|&index| types[index])).collect();
        let mut widths = Widths { module, cells, known: FxHashMap::default() };
        chosen.extend(find_unbalanced_unions(&types, &edges, &mut widths));
        widths.cells.extend(chosen.iter().map(|&index| types[index]));
        widths.known.clear();
        chosen.extend(types.iter().filter_map(|&ty| types.get_index_of(&find_wide_error(ty, &mut widths)?)));
    }
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| types[index]).collect()
}

/// The named unions that are part of a recursive type and have both a narrow variant and a wide one, as an
/// interpreter's values do. Held in scalars, a number would be as costly to pass and store as the widest.
fn find_unbalanced_unions(
    types: &IndexSet<Type, FxBuildHasher>,
    edges: &[Vec<usize>],
    widths: &mut Widths,
) -> Vec<usize> {
    let pairs = edges.iter().enumerate().flat_map(|(from, edges)| edges.iter().map(move |&to| (from, to)));
    let cycles = petgraph::algo::kosaraju_scc(&DiGraphMap::<usize, (), FxBuildHasher>::from_edges(pairs));
    let is_unbalanced = |&index: &usize| {
        let (ty, variants) = (types[index], widths.module.variants(types[index]).unwrap_or_default());
        let sizes: Vec<_> = variants.iter().map(|variant| widths.sum(&variant.payload)).collect();
        matches!(ty.kind(), TypeKind::Named(_))
            && !widths.cells.contains(&ty)
            && sizes.iter().any(|&size| size <= 1)
            && sizes.iter().any(|&size| size > MAX_NARROW_SCALARS)
    };
    cycles.into_iter().filter(|cycle| cycle.len() > 1).flatten().filter(is_unbalanced).collect()
}

/// The union of errors in an `[Err(_), Ok(_)]`, if it alone keeps the result out of registers. Errors are rare, and
/// one that holds a string or list already refers to the heap.
fn find_wide_error(result: Type, widths: &mut Widths) -> Option<Type> {
    let module = widths.module;
    let [err, ok] = module.variants(result)? else { return None };
    let (&[error], ["Err", "Ok"]) = (&err.payload[..], [err.name.as_str(), ok.name.as_str()]) else { return None };
    let is_wide = widths.sum(&ok.payload) < MAX_RETURNED_SCALARS && widths.sum(&[error]) >= MAX_RETURNED_SCALARS;
    let is_buffer = |child: &Type| matches!(child.kind(), TypeKind::Str | TypeKind::List(_));
    let children = module.definition(error).children().into_iter();
    let holds_buffer =
        children.flat_map(|child| [vec![child], module.definition(child).children()].concat()).any(|it| is_buffer(&it));
    (is_wide && module.variants(error).is_some() && holds_buffer).then_some(error)
}

/// How many scalars the values of types take.
struct Widths<'a> {
    module: &'a Module,
    cells: FxHashSet<Type>,
    known: FxHashMap<Type, usize>,
}

impl Widths<'_> {
    fn sum(&mut self, types: &[Type]) -> usize {
        types.iter().fold(0, |sum, &ty| {
            sum.saturating_add(if self.cells.contains(&ty) { 1 } else { self.count_unboxed_scalars(ty) })
        })
    }

    /// Of the value itself, even if it is in a cell.
    fn count_unboxed_scalars(&mut self, ty: Type) -> usize {
        if let Some(&width) = self.known.get(&ty) {
            return width;
        }
        let total = match self.module.definition(ty).kind() {
            TypeKind::Record(_) => self.sum(&self.module.field_types(ty, 0)),
            TypeKind::Union(variants) => {
                variants.iter().map(|it| self.sum(&it.payload)).max().unwrap_or(0).saturating_add(1)
            }
            TypeKind::Str | TypeKind::List(_) => 3,
            _ => 1,
        };
        self.known.insert(ty, total);
        total
    }
}

/// Checks that every type has a layout: none contains itself outside a cell, or is too wide.
pub fn check_cells(module: &Module) -> Result<(), Diagnostic> {
    let mut widths = Widths { module, cells: module.cells.keys().copied().collect(), known: FxHashMap::default() };
    let types = used_types(module);
    let missing = select_cells(module, &types, Boxing::Required);
    if let Some((ty, loc)) = types.iter().find(|(ty, _)| missing.first() == Some(ty)) {
        let help = format!("declare it with `rc.cell {ty} sizes [...]`");
        return Err(Diagnostic::error(*loc, format!("{ty} must be kept in cells")).with_help(help));
    }
    match types.into_iter().find(|&(ty, _)| widths.count_unboxed_scalars(ty) > MAX_SCALARS) {
        Some((_, loc)) => {
            let message = format!("a value of more than {MAX_SCALARS} numbers and references is not supported");
            Err(Diagnostic::error(loc, message).with_help("keep some of it in a list or a box"))
        }
        None => Ok(()),
    }
}
