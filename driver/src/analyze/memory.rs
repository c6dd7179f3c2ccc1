//! The analyses of who holds what in `rc`.

use super::{Analysis, list};
use indexmap::{IndexMap, IndexSet};
use std::cell::OnceCell;
use terrace_analysis::layout::{Packing, Scalar, TagLocation};
use terrace_analysis::{Aliases, Analyses, Layouts, Sharing, Uniqueness};
use terrace_dialects::text::Names;
use terrace_dialects::{Control, Func, Loc, Module, Ownership, Role, Sources, Type, Value};
use terrace_lowering::edit::roots;

pub(super) struct Memory<'a> {
    module: &'a Module,
    layouts: &'a Layouts,
    sources: &'a Sources,
    uniqueness: OnceCell<Uniqueness<'a>>,
}

/// The values that `func` defines, in order.
fn values(func: &Func) -> Vec<Value> {
    let mut values = func.params().to_vec();
    func.body
        .walk(&mut |op| values.extend(op.results.iter().chain(op.regions.iter().flat_map(|region| &region.params))));
    values
}

impl<'a> Memory<'a> {
    pub fn new(module: &'a Module, layouts: &'a Layouts, sources: &'a Sources) -> Self {
        Self { module, layouts, sources, uniqueness: OnceCell::new() }
    }

    pub fn show(&self, analysis: Analysis, facts: &Analyses) -> Vec<String> {
        let (func, names) = (facts.func, Names::new(facts.func));
        let mut counted = values(func);
        counted.retain(|&value| self.layouts.is_refcounted(func.ty(value)));
        match analysis {
            Analysis::Borrows => self.borrows(facts, &names, &counted),
            Analysis::Aliases => self.aliases(func, &names, &counted),
            _ => self.uniqueness(func, &names),
        }
    }

    fn at(&self, loc: Loc) -> String {
        self.sources.position(loc).map_or(String::new(), |at| format!(" at {}:{}:{}", at.file, at.line, at.column))
    }

    fn borrows(&self, facts: &Analyses, names: &Names, counted: &[Value]) -> Vec<String> {
        let func = facts.func;
        let describe = |&value: &Value| {
            let state = match facts.projections().origin(value) {
                Some(origin) => format!("borrowed from {}", names.value(origin.parent)),
                None if func.locals.is_borrowed(value) => "borrowed from the caller".into(),
                None => func.params().contains(&value).then_some("owned")?.into(),
            };
            Some(format!("{}: {state}", names.value(value)))
        };
        let mut lines: Vec<_> = counted.iter().filter_map(describe).collect();
        func.body.walk(&mut |op| match op.def.role {
            Role::Global if self.layouts.is_refcounted(func.ty(op.result())) => {
                lines.push(format!("{}: borrowed from @{}", names.value(op.result()), op.symbol()));
            }
            Role::Call => {
                let callee = &self.module.funcs[&op.symbol()];
                let lent =
                    op.operands.iter().zip(callee.params()).filter(|(_, param)| callee.locals.is_borrowed(**param));
                lines.extend(lent.map(|(&it, _)| {
                    format!("{}: passed as borrowed to @{}{}", names.value(it), callee.name, self.at(op.loc))
                }));
            }
            _ => {}
        });
        lines
    }

    fn aliases(&self, func: &Func, names: &Names, counted: &[Value]) -> Vec<String> {
        let (aliases, mut classes) = (Aliases::new(func, self.layouts), IndexMap::<_, Vec<_>>::new());
        counted.iter().for_each(|&value| classes.entry(aliases.class(value)).or_default().push(value));
        let describe = |class: Vec<Value>| {
            let kind = if aliases.is_outside(class[0]) { "with the outside" } else { "local" };
            format!("{kind}: {}", list(class.iter().map(|&value| names.value(value))))
        };
        classes.into_values().map(describe).collect()
    }

    /// A line for each op that updates or ends a list or a cell.
    fn uniqueness(&self, func: &Func, names: &Names) -> Vec<String> {
        let uniqueness = self.uniqueness.get_or_init(|| Uniqueness::new(self.module, &roots(self.module)));
        let has_storage = |ty: Type| ty.item().is_some() || self.module.cells.contains_key(&ty);
        let mut lines = Vec::new();
        func.body.walk(&mut |op| {
            let Some(&value) = op.operands.first().filter(|&&value| has_storage(func.ty(value))) else { return };
            if (op.def.control, op.def.role, op.ownership(0)) != (Control::Next, Role::Other, Ownership::Consume) {
                return;
            }
            let verdict = match uniqueness.sharing(func.name, value) {
                None => "unique".into(),
                Some(Sharing::Gained(by)) => format!("may be shared by the `{}`{}", by.def.name, self.at(by.loc)),
                Some(Sharing::Made(by)) => {
                    format!("may be shared: it comes from the `{}`{}", by.def.name, self.at(by.loc))
                }
                Some(Sharing::Given(to)) => format!("may be shared with a caller of @{}", to.name),
            };
            lines.push(format!("{} {}{}: {verdict}", op.def.name, names.value(value), self.at(op.loc)));
        });
        lines
    }
}

/// The layout of each type in `funcs` that is more than a number.
pub(super) fn layouts(module: &Module, funcs: &[&Func], layouts: &Layouts) -> Vec<String> {
    let types = funcs.iter().flat_map(|func| func.locals.types(&values(func)));
    let mut lines = Vec::new();
    for ty in types.filter(|ty| ty.bit_width().is_none()).collect::<IndexSet<_>>() {
        let (layout, element) = (layouts.of(ty), layouts.element(ty));
        lines.push(format!(
            "{ty}: {}",
            if layout.is_refcounted { "reference-counted" } else { "not reference-counted" }
        ));
        lines.push(format!("  in registers: {}", list(layout.scalars.iter().map(scalar))));
        lines.push(format!("  in a list: {}", packing(&element)));
        let Some(variants) = module.variants(ty).filter(|_| module.cells.contains_key(&ty)) else { continue };
        let cells = layouts.cells(ty);
        lines.extend(variants.iter().zip(&cells.variants).map(|(variant, variant_layout)| {
            let tag = match cells.tag {
                TagLocation::Nowhere => "no tag".into(),
                TagLocation::Reference => format!("tag {} in the reference", variant_layout.key),
                TagLocation::Cell { offset, .. } => format!("tag {} at {offset}", variant_layout.key),
            };
            let small = if variant_layout.small_key.is_some() { "in the reference if it fits, or else " } else { "" };
            let count = if module.unshared.contains(&ty) { "; no reference count" } else { "" };
            let cell =
                variant_layout.packing.as_ref().map(|it| format!("{small}a cell of {}; {tag}{count}", packing(it)));
            format!("  {}: {}", variant.name, cell.unwrap_or(format!("the immediate {}", variant_layout.key)))
        }));
    }
    lines
}

fn scalar(scalar: &Scalar) -> String {
    match scalar {
        Scalar::Int(bits) => format!("i{bits}"),
        Scalar::Float(bits) => format!("f{bits}"),
        Scalar::Pointer => "pointer".into(),
        Scalar::Address(space) => format!("address in space {space}"),
        Scalar::Vector { lanes, bits, is_float } => {
            format!("vector<{lanes}x{}{bits}>", if *is_float { 'f' } else { 'i' })
        }
    }
}

fn packing(packing: &Packing) -> String {
    let scalars = packing.scalars.iter().map(|(kind, offset)| format!("{} at {offset}", scalar(kind)));
    format!("{} bytes, with {}", packing.size, list(scalars))
}
