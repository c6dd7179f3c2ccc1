//! User-defined types and attributes. Each is a declaration and the parameters that its syntax lists.

use crate::intern::Interner;
use crate::{Symbol, Type, TypeKind, VerifyResult};
use rustc_hash::FxHashSet;
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Parameter {
    Int(i64),
    Str(Symbol),
    Type(Type),
}

impl Parameter {
    pub fn as_type(&self) -> Option<Type> {
        if let Self::Type(ty) = *self { Some(ty) } else { None }
    }
}

/// The declaration of a type that is written `!NAME<PARAMETERS>`. A value of it may hold values of its type parameters.
pub struct TypeDef {
    /// With its dialect, as in `matrix.dense`.
    pub name: &'static str,
    pub summary: &'static str,
    /// The text of the parameters, in which `{int}`, `{str}` and `{type}` each stand for one.
    pub syntax: &'static str,
    /// Checks what the syntax cannot say.
    pub check: fn(&[Parameter]) -> VerifyResult,
    /// The record, union or box that represents the type. It fixes the interpreted value, the layout and what is retained
    /// and released, and the built-in ops on records and unions then accept the type. Without one, the interpreted value
    /// is whatever the type's own ops return, and a pass must convert the type before the module leaves `hl`.
    pub representation: Option<fn(&[Parameter]) -> Type>,
}

/// What an attribute may be attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeTarget {
    Op,
    Func,
}

/// The declaration of a key of a [`Dictionary`].
pub struct AttributeDef {
    /// With its dialect, as in `matrix.tile`, unless it is built in.
    pub name: &'static str,
    pub summary: &'static str,
    pub target: AttributeTarget,
    /// The text after `=`, as for [`TypeDef::syntax`]. If it is empty, the key is written alone.
    pub syntax: &'static str,
    pub check: fn(&[Parameter]) -> VerifyResult,
}

impl TypeDef {
    pub const fn new(name: &'static str, summary: &'static str) -> Self {
        Self { name, summary, syntax: "", check: |_| Ok(()), representation: None }
    }

    pub const fn represented_as(self, representation: fn(&[Parameter]) -> Type) -> Self {
        Self { representation: Some(representation), ..self }
    }

    pub fn instantiate(&'static self, parameters: impl IntoIterator<Item = Parameter>) -> Type {
        Type::new(TypeKind::Custom(self, parameters.into_iter().collect()))
    }

    /// The parameters of `ty`, if this declares it.
    pub fn get_parameters(&self, ty: Type) -> Option<&'static [Parameter]> {
        match ty.kind() {
            TypeKind::Custom(def, parameters) if *def == self => Some(parameters),
            _ => None,
        }
    }

    /// Closure conversion rewrites function types in the parameters, so the representation must have exactly those.
    pub(crate) fn check_representation(&self, parameters: &[Parameter]) -> VerifyResult {
        let Some(representation) = self.representation.map(|represent| represent(parameters)) else { return Ok(()) };
        if !matches!(representation.kind(), TypeKind::Record(_) | TypeKind::Union(_) | TypeKind::Box(_)) {
            return Err(format!("its representation must be a record, a union or a box, not {representation}"));
        }
        let type_parameters: Vec<_> = parameters.iter().filter_map(Parameter::as_type).collect();
        let (mut worklist, mut visited) = (vec![representation], FxHashSet::default());
        while let Some(ty) = worklist.pop() {
            match ty.kind() {
                _ if !visited.insert(ty) || type_parameters.contains(&ty) => {}
                TypeKind::Func(..) => return Err(format!("its representation holds {ty}, which is not a parameter")),
                _ => worklist.extend(ty.children()),
            }
        }
        let unused = type_parameters.iter().find(|ty| !visited.contains(ty) && ty.bit_width().is_none());
        unused.map_or(Ok(()), |ty| Err(format!("its representation does not hold the parameter {ty}")))
    }
}

impl AttributeDef {
    pub const fn new(name: &'static str, target: AttributeTarget, summary: &'static str) -> Self {
        Self { name, summary, target, syntax: "", check: |_| Ok(()) }
    }
}

macro_rules! declarations {
    ($($def:ident),*) => {$(
        impl $def {
            pub const fn syntax(self, syntax: &'static str) -> Self {
                Self { syntax, ..self }
            }

            pub const fn check(self, check: fn(&[Parameter]) -> VerifyResult) -> Self {
                Self { check, ..self }
            }

            pub(crate) fn verify(&self, parameters: &[Parameter]) -> VerifyResult {
                check_kinds(self.syntax, parameters)?;
                (self.check)(parameters)
            }
        }

        impl PartialEq for $def {
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self, other)
            }
        }

        impl Eq for $def {}

        impl std::hash::Hash for $def {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self, state);
            }
        }

        impl fmt::Debug for $def {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.pad(self.name)
            }
        }
    )*};
}

declarations!(TypeDef, AttributeDef);

/// Splits a syntax into placeholders, words and single characters.
pub(crate) fn split_syntax(mut syntax: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let placeholder = ["{int}", "{str}", "{type}"].into_iter().find(|it| syntax.starts_with(it));
        let word_length = syntax.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(syntax.len());
        let length = placeholder.map_or(word_length.max(syntax.chars().next()?.len_utf8()), str::len);
        let piece;
        (piece, syntax) = syntax.split_at(length);
        Some(piece)
    })
}

pub(crate) fn is_placeholder(piece: &str) -> bool {
    piece.len() > 1 && piece.starts_with('{')
}

fn check_kinds(syntax: &str, parameters: &[Parameter]) -> VerifyResult {
    let kinds = parameters.iter().map(|parameter| match parameter {
        Parameter::Int(_) => "{int}",
        Parameter::Str(_) => "{str}",
        Parameter::Type(_) => "{type}",
    });
    match kinds.eq(split_syntax(syntax).filter(|piece| is_placeholder(piece))) {
        true => Ok(()),
        false => Err(format!("expected parameters for the syntax `{syntax}`, found {parameters:?}")),
    }
}

/// `syntax`, with a parameter for each placeholder.
pub(crate) fn display_parameters(syntax: &str, parameters: &[Parameter]) -> impl Display {
    fmt::from_fn(move |f| {
        let mut parameters = parameters.iter();
        split_syntax(syntax).try_for_each(|piece| match is_placeholder(piece).then(|| parameters.next()).flatten() {
            Some(Parameter::Int(number)) => number.fmt(f),
            Some(Parameter::Str(text)) => crate::text::Quoted(text.as_str()).fmt(f),
            Some(Parameter::Type(ty)) => ty.fmt(f),
            None => f.write_str(piece),
        })
    })
}

type Entries = Vec<(&'static AttributeDef, Vec<Parameter>)>;

/// The attributes of an op or function, interned and sorted by name.
///
/// They must not change what the program computes: an op that a pass merges, folds or replaces loses them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dictionary(Option<&'static Entries>);

impl Dictionary {
    pub fn iter(self) -> impl Iterator<Item = (&'static AttributeDef, &'static [Parameter])> + Clone {
        self.0.into_iter().flatten().map(|(def, parameters)| (*def, &parameters[..]))
    }

    pub fn is_empty(self) -> bool {
        self.0.is_none()
    }

    pub fn get(self, key: &AttributeDef) -> Option<&'static [Parameter]> {
        self.iter().find(|(def, _)| *def == key).map(|(_, parameters)| parameters)
    }

    pub fn contains(self, key: &AttributeDef) -> bool {
        self.get(key).is_some()
    }

    /// Sets `key`, in place of any earlier value.
    pub fn insert(&mut self, key: &'static AttributeDef, parameters: impl IntoIterator<Item = Parameter>) {
        static DICTIONARIES: Interner<Entries> = Interner::new();
        let others = self.iter().filter(|(def, _)| *def != key).map(|(def, parameters)| (def, parameters.to_vec()));
        let mut entries: Entries = others.chain([(key, parameters.into_iter().collect())]).collect();
        entries.sort_by_key(|(def, _)| def.name);
        self.0 = Some(DICTIONARIES.intern(entries, |entries| Box::leak(Box::new(entries))));
    }

    pub(crate) fn verify(self, target: AttributeTarget) -> VerifyResult {
        self.iter().try_for_each(|(def, parameters)| match def.target {
            AttributeTarget::Op if target != def.target => Err(format!("`{}` is an attribute of ops", def.name)),
            AttributeTarget::Func if target != def.target => {
                Err(format!("`{}` is an attribute of functions", def.name))
            }
            _ => def.verify(parameters).map_err(|why| format!("attribute `{}`: {why}", def.name)),
        })
    }
}

impl Display for Dictionary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let entries = self.iter().map(|(def, parameters)| match def.syntax {
            "" => def.name.into(),
            syntax => format!("{} = {}", def.name, display_parameters(syntax, parameters)),
        });
        write!(f, "{{{}}}", entries.collect::<Vec<_>>().join(", "))
    }
}
