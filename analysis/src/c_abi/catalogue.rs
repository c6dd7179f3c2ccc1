//! The C names of a module's types, and of the functions that it offers for each.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use terrace_dialects::{CType, Loc, Module, Prototype, Symbol, Type, TypeKind, c_identifier};

/// A function that lets C make, read or own values of one type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// Makes a list of the items in an array.
    Of,
    /// Returns one item of a list.
    Get,
    /// Returns another reference to a value.
    Share,
    Release,
}

pub struct Catalogue {
    /// What every generated name starts with.
    pub prefix: String,
    /// The function that releases a library's globals.
    pub close: Option<String>,
    /// The types that the header defines, each after those inside it.
    pub types: IndexMap<CType, String>,
    pub(super) taken: FxHashSet<String>,
}

const SERVICES: [(Service, &str); 4] =
    [(Service::Of, "_of"), (Service::Get, "_get"), (Service::Share, "_share"), (Service::Release, "_release")];

/// `stem` as a C name that is not yet in `taken`, with any of these suffixes.
pub(super) fn fresh(stem: &str, suffixes: &[&str], taken: &mut FxHashSet<String>) -> String {
    let stem = c_identifier(stem);
    let mut candidates = std::iter::once(stem.clone()).chain((taken.len()..).map(|number| format!("{stem}_{number}")));
    let forms = |name: &str| suffixes.iter().chain([&""]).map(|suffix| format!("{name}{suffix}")).collect::<Vec<_>>();
    let name = candidates.find(|name| forms(name).iter().all(|form| !taken.contains(form))).unwrap_or_default();
    taken.extend(forms(&name));
    name
}

impl Catalogue {
    pub fn new(module: &Module) -> Self {
        let interface = &module.interface;
        let prefix = c_identifier(interface.library.map_or("module", |name| name.as_str()));
        let mut taken = interface.prototypes().map(|prototype| prototype.c_name.to_string()).collect();
        let close = module.is_library().then(|| fresh(&format!("{prefix}_close"), &[], &mut taken));
        let mut catalogue = Self { prefix, close, types: IndexMap::new(), taken };
        for prototype in interface.prototypes() {
            let name = prototype.c_name.as_str();
            let name = name.strip_prefix(&format!("{}_", catalogue.prefix)).unwrap_or(name);
            prototype.params.iter().for_each(|(param, ty)| _ = catalogue.add(ty, &format!("{name}_{param}")));
            catalogue.add(&prototype.result, &format!("{name}_result"));
        }
        catalogue
    }

    /// Returns a short word for `ty`. One that has no name of its own is called after the first `context_name` that has it.
    fn add(&mut self, ty: &CType, context_name: &str) -> String {
        if let Some(name) = self.types.get(ty) {
            return name[self.prefix.len() + 1..].into();
        }
        let word = match ty {
            _ if ty.is_void() => return "unit".into(),
            CType::List(item) => format!("list_{}", self.add(item, &format!("{context_name}_item"))),
            CType::Handle(item) => match item.kind() {
                TypeKind::Named(name) => format!("box_{}", self.unqualified(*name)),
                _ => context_name.into(),
            },
            CType::Named(name, _) => self.unqualified(*name),
            CType::Record(_) | CType::Union(_) => context_name.into(),
            CType::Pointer(_) => return "ptr".into(),
            _ => return ty.to_string().replace("ui", "u"),
        };
        match ty.definition() {
            CType::Record(fields) => fields.iter().for_each(|(name, ty)| _ = self.add(ty, &format!("{word}_{name}"))),
            CType::Union(variants) => {
                for (name, payload) in variants {
                    payload.iter().for_each(|ty| _ = self.add(ty, &format!("{word}_{name}_payload")));
                }
            }
            _ => {}
        }
        let name = fresh(&format!("{}_{word}", self.prefix), &SERVICES.map(|(_, suffix)| suffix), &mut self.taken);
        self.types.insert(ty.clone(), name);
        word
    }

    /// A type's name without that of the library, which the prefix already has.
    fn unqualified(&self, name: Symbol) -> String {
        let parts = name.as_str().split_once(['.', '_']).filter(|(owner, _)| owner.eq_ignore_ascii_case(&self.prefix));
        parts.map_or(name.as_str(), |(_, rest)| rest).into()
    }

    /// The services of one of the types. A `void *` in their prototypes points at that type or its items.
    pub fn services(&self, ty: &CType) -> Vec<(Service, Prototype)> {
        let (pointer, count) = (|| CType::Pointer(Type::UNIT), || CType::Int { bits: 64, is_signed: false });
        let prototype = |(service, suffix)| {
            let (params, result) = match (service, ty) {
                (Service::Of, CType::List(_)) => (vec![("items", pointer()), ("count", count())], ty.clone()),
                (Service::Get, CType::List(item)) => (vec![("list", pointer()), ("index", count())], (**item).clone()),
                (Service::Share, _) if ty.is_refcounted() => (vec![("value", pointer())], ty.clone()),
                (Service::Release, _) if ty.is_refcounted() => (vec![("value", ty.clone())], CType::UNIT),
                _ => return None,
            };
            let params = params.into_iter().map(|(name, ty)| (name.into(), ty)).collect();
            let c_name = format!("{}{suffix}", self.types[ty]).into();
            Some((service, Prototype { c_name, params, fixed_param_count: None, result, loc: Loc::UNKNOWN }))
        };
        SERVICES.into_iter().filter_map(prototype).collect()
    }
}
