//! Which types of cell can ever have a second reference.

use rustc_hash::{FxHashMap, FxHashSet};
use terrace_dialects::ops::{flow, rc};
use terrace_dialects::{Control, Diagnostic, Loc, Module, Op, Ownership, Pattern, Role, Traits, Type};

struct Sharing<'m> {
    module: &'m Module,
    /// Each type that may be retained, and the first source location that shows it.
    retained: FxHashMap<Type, Loc>,
    /// The fields that taking a cell apart retains, if the cell turns out to be shared.
    kept: FxHashMap<Type, Vec<(Type, Loc)>>,
    searched: FxHashSet<Type>,
}

/// The module's unions of cells that may be shared, each with a source location where that happens. Reference count ops must have been inserted.
pub fn shared_cells(module: &Module) -> FxHashMap<Type, Loc> {
    let (retained, kept, searched) = Default::default();
    let mut sharing = Sharing { module, retained, kept, searched };
    for func in module.funcs.values() {
        func.param_types().into_iter().for_each(|ty| sharing.items_of_lists(ty, func.loc));
        // A variant without a payload has no cell to share.
        let mut bare = FxHashSet::default();
        func.body.walk(&mut |op| {
            bare.extend((op.is(&flow::TAG) && op.operands.is_empty()).then(|| op.result()));
            if !(op.is(&rc::INC) && bare.contains(&op.operands[0])) {
                sharing.op(op, &func.locals.types(&op.operands), &func.locals.types(&op.results));
            }
        });
    }
    for prototype in module.interface.prototypes() {
        // The host can take another reference to anything that it is given.
        for ty in prototype.types().map(|ty| ty.ir()) {
            sharing.items_of_lists(ty, prototype.loc);
            sharing.retain(ty, prototype.loc);
        }
    }
    // A platform's host shares boxes and functions, and reading one retains all that it holds.
    let crossing = module.collect_reachable_types(module.interface.collect_host_types());
    crossing.into_iter().for_each(|ty| sharing.retain(ty, Loc::UNKNOWN));
    sharing.retained.retain(|ty, _| module.cells.contains_key(ty));
    sharing.retained
}

/// Checks that no type which the module calls unshared may be shared.
pub fn check_unshared(module: &Module) -> Result<(), Diagnostic> {
    let shared = if module.unshared.is_empty() { FxHashMap::default() } else { shared_cells(module) };
    match module.unshared.iter().find_map(|ty| Some((ty, shared.get(ty)?))) {
        Some((ty, &loc)) => {
            Err(Diagnostic::error(loc, format!("this may share a {ty}, whose cells are declared unshared")))
        }
        None => Ok(()),
    }
}

impl Sharing<'_> {
    fn op(&mut self, op: &Op, operands: &[Type], results: &[Type]) {
        results.iter().for_each(|&ty| self.items_of_lists(ty, op.loc));
        if op.is(&flow::LITERAL) {
            self.literal(op.literal(), results[0], op.loc);
        } else if (op.def.control, op.def.role) == (Control::Next, Role::Other) && !op.has(Traits::EXACT_OWNERSHIP) {
            operands.iter().chain(results).for_each(|&ty| self.retain(ty, op.loc));
        }
        let aggregate = operands.first().filter(|_| op.def.role == Role::Destructure);
        for (_, &ty) in operands.iter().enumerate().filter(|&(index, _)| op.ownership(index) == Ownership::Retain) {
            match aggregate {
                Some(aggregate) if !self.module.cells.contains_key(aggregate) => {}
                Some(aggregate) if !self.retained.contains_key(aggregate) => {
                    self.kept.entry(*aggregate).or_default().push((ty, op.loc))
                }
                _ => self.retain(ty, op.loc),
            }
        }
    }

    fn retain(&mut self, ty: Type, loc: Loc) {
        if self.retained.contains_key(&ty) {
            return;
        }
        self.retained.insert(ty, loc);
        if self.module.cells.contains_key(&ty) {
            self.kept.remove(&ty).into_iter().flatten().for_each(|(child, loc)| self.retain(child, loc));
        } else {
            self.module.definition(ty).children().into_iter().for_each(|child| self.retain(child, loc));
        }
    }

    /// Copying or joining lists retains their items, with no op to say so.
    fn items_of_lists(&mut self, ty: Type, loc: Loc) {
        if self.searched.insert(ty) {
            ty.item().into_iter().for_each(|item| self.retain(item, loc));
            self.module.definition(ty).children().into_iter().for_each(|child| self.items_of_lists(child, loc));
        }
    }

    /// A static cell holds a reference to itself, so it is always shared.
    fn literal(&mut self, literal: &Pattern, ty: Type, loc: Loc) {
        let (children, types) = match literal {
            Pattern::Tag(variant, payload) => {
                let is_immediate = match payload[..] {
                    [Pattern::Number(bits)] => self.module.is_held_in_reference(ty, *variant, bits),
                    _ => self.module.cell_size(ty, *variant).is_none(),
                };
                if !is_immediate && self.module.cells.contains_key(&ty) {
                    self.retain(ty, loc);
                }
                (payload, self.module.field_types(ty, *variant))
            }
            Pattern::Record(fields) => (fields, self.module.field_types(ty, 0)),
            Pattern::List(items, _) => (items, Vec::from_iter(ty.item()).repeat(items.len())),
            _ => return,
        };
        children.iter().zip(types).for_each(|(child, ty)| self.literal(child, ty, loc));
    }
}
