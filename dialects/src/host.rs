//! What a module needs to exchange values with the host of a Roc platform, beyond what its types say.
//!
//! The host sees Roc's representation, which follows from the IR's types except where a [`Representation`] is given.

use crate::{CType, Diagnostic, Loc, Module, Pattern, Symbol, Type, TypeKind, VerifyResult};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Clone, Debug, Default)]
pub struct HostInterface {
    pub representations: IndexMap<Type, Representation, FxBuildHasher>,
    /// The constants that the host links to, by their symbols.
    pub data: IndexMap<Symbol, (Type, Pattern), FxBuildHasher>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Representation {
    /// A record of one field, which stands for that field.
    Transparent,
    /// A record of one `i128`, which is passed as a SIMD vector.
    Vector,
    /// A record that keeps its declared order.
    Declared(Vec<DeclaredField>),
    /// A function value, which the host sees as a boxed function.
    Function {
        /// The export that applies its first parameter, such a value, to the others.
        apply: Symbol,
        /// The export that makes such a value from a [handle](HostInterface::get_handle_type) of the host's function.
        wrap: Symbol,
        /// The import that applies the function behind its first parameter, a handle, to the others.
        invoke: Symbol,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclaredField {
    Field(Symbol),
    /// As many bytes as this type has, with alignment 1.
    Padding(Type),
}

impl DeclaredField {
    pub fn get_padding(self) -> Option<Type> {
        if let Self::Padding(ty) = self { Some(ty) } else { None }
    }
}

impl HostInterface {
    /// The one variant of a box whose payload the host can read.
    const BOX_VARIANT: &str = "host.box";

    /// An owned reference to one of the host's allocations, or the empty list. Only its reference count is used.
    pub fn get_handle_type() -> Type {
        Type::list(Type::I8)
    }

    /// The type of a box whose payload the host can read: that payload, and the handle of the allocation that it came
    /// from, if any. An ordinary `box` crosses with its payload in Terrace's own layout.
    pub fn create_box_type(payload: Type) -> Type {
        Type::union([(Self::BOX_VARIANT.into(), vec![payload, Self::get_handle_type()])])
    }

    /// The inverse of [`create_box_type`](Self::create_box_type).
    pub fn get_box_payload(ty: Type) -> Option<Type> {
        let TypeKind::Union(variants) = ty.kind() else { return None };
        let [variant] = &variants[..] else { return None };
        let payload = *variant.payload.first().filter(|_| variant.name.as_str() == Self::BOX_VARIANT)?;
        (Self::create_box_type(payload) == ty).then_some(payload)
    }

    /// Whether `name` is an export or import that serves a boxed function, and so has no symbol.
    pub fn is_adapter(&self, name: Symbol) -> bool {
        self.representations.values().any(|representation| {
            matches!(*representation, Representation::Function { apply, wrap, invoke } if [apply, wrap, invoke].contains(&name))
        })
    }
}

impl Module {
    /// `roots`, and every type inside them.
    pub fn collect_reachable_types(&self, mut roots: Vec<Type>) -> IndexSet<Type, FxBuildHasher> {
        let mut types = IndexSet::default();
        while let Some(ty) = roots.pop() {
            if types.insert(ty) {
                roots.extend(self.definition(ty).children());
            }
        }
        types
    }
}

impl crate::Interface {
    /// Replaces each type that is exchanged with a platform's host, as closure conversion must.
    pub fn map_host_types(&mut self, mut convert: impl FnMut(Type) -> Type) {
        let Some(host) = &mut self.host else { return };
        for prototype in self.exports.values_mut().chain(self.imports.values_mut()) {
            for c_type in prototype.params.iter_mut().map(|(_, ty)| ty).chain([&mut prototype.result]) {
                if let CType::Roc { ty, .. } = c_type {
                    *ty = convert(*ty);
                }
            }
        }
        host.data.values_mut().for_each(|(ty, _)| *ty = convert(*ty));
        let representations = std::mem::take(&mut host.representations);
        for (ty, mut representation) in representations {
            if let Representation::Declared(order) = &mut representation {
                order
                    .iter_mut()
                    .for_each(|it| *it = it.get_padding().map_or(*it, |ty| DeclaredField::Padding(convert(ty))));
            }
            host.representations.insert(convert(ty), representation);
        }
    }

    /// The types that [`map_host_types`](Self::map_host_types) replaces.
    pub fn collect_host_types(&self) -> Vec<Type> {
        let mut types = Vec::new();
        if let Some(host) = &self.host {
            types.extend(self.prototypes().flat_map(|prototype| prototype.types()).map(CType::ir));
            types.extend(host.data.values().map(|(ty, _)| ty).chain(host.representations.keys()));
            for representation in host.representations.values() {
                if let Representation::Declared(order) = representation {
                    types.extend(order.iter().filter_map(|field| field.get_padding()));
                }
            }
        }
        types
    }
}

fn check_representation(module: &Module, ty: Type, representation: &Representation) -> VerifyResult {
    let (interface, fields) = (&module.interface, module.fields(ty));
    let is_valid = match representation {
        Representation::Transparent => fields.is_some_and(|fields| fields.len() == 1),
        Representation::Vector => matches!(fields, Some([only]) if only.ty == Type::I128),
        Representation::Declared(order) => {
            let mut names = Vec::new();
            for field in order {
                match *field {
                    DeclaredField::Field(name) => names.push(name),
                    DeclaredField::Padding(ty) => check_type(module, ty)?,
                }
            }
            fields.is_some_and(|all| all.len() == names.len() && all.iter().all(|field| names.contains(&field.name)))
        }
        Representation::Function { apply, wrap, invoke } => {
            let prototypes = [interface.exports.get(apply), interface.exports.get(wrap), interface.imports.get(invoke)];
            let [Some(apply), Some(wrap), Some(invoke)] = prototypes.map(|it| it.map(|it| it.types().map(CType::ir)))
            else {
                return Err(format!("the function type {ty} names an export or import that does not exist"));
            };
            let (handle, [apply, wrap, invoke]) =
                (HostInterface::get_handle_type(), [apply, wrap, invoke].map(Vec::from_iter));
            wrap == [handle, ty]
                && apply.len() > 1
                && (apply[0], invoke[0]) == (ty, handle)
                && apply[1..] == invoke[1..]
        }
    };
    if is_valid { check_type(module, ty) } else { Err(format!("this `c.layout` does not fit the type {ty}")) }
}

/// Checks that Roc has a representation of `ty`.
pub(crate) fn check_type(module: &Module, ty: Type) -> VerifyResult {
    crate::verify::check_stored_type(module, ty, &mut FxHashSet::default())?;
    let (mut seen, mut worklist) = (FxHashSet::default(), vec![ty]);
    while let Some(ty) = worklist.pop() {
        let representation = module.interface.host.as_ref().and_then(|host| host.representations.get(&ty));
        match ty.kind() {
            _ if !seen.insert(ty) || matches!(representation, Some(Representation::Function { .. })) => {}
            TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Str | TypeKind::Box(_) => {}
            TypeKind::List(_) | TypeKind::Record(_) | TypeKind::Union(_) | TypeKind::Named(_) => {
                worklist.extend(module.definition(ty).children())
            }
            TypeKind::Func(..) => return Err(format!("the function type {ty} crosses, but has no `c.layout`")),
            _ => return Err(format!("Roc has no type like {ty}")),
        }
    }
    Ok(())
}

pub(crate) fn verify(module: &Module, host: &HostInterface) -> Result<(), Diagnostic> {
    let check_data = |(symbol, (ty, literal)): (&Symbol, &(Type, Pattern))| {
        check_type(module, *ty)?;
        if module.collect_reachable_types(vec![*ty]).iter().any(|ty| matches!(ty.kind(), TypeKind::Box(_))) {
            return Err(format!("the data @{symbol} has a `box`, whose payload the host cannot read"));
        }
        literal.check(module, *ty, &mut Vec::new())?;
        if literal.is_literal() { Ok(()) } else { Err(format!("the value of @{symbol} is not a literal")) }
    };
    (host.representations.iter())
        .try_for_each(|(&ty, representation)| check_representation(module, ty, representation))
        .and_then(|()| host.data.iter().try_for_each(check_data))
        .map_err(|message| Diagnostic::error(Loc::UNKNOWN, message))
}
