//! What a module shows to the outside: the functions that C calls, those that it calls in C, and its GPU kernels.

use crate::{Diagnostic, Loc, Module, Space, Symbol, Type, TypeKind, VerifyResult};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// What the C names of the module's types start with.
    pub library: Option<Symbol>,
    /// By the name of the module's function. Each consumes its arguments, and its caller owns the result.
    pub exports: IndexMap<Symbol, Prototype, FxBuildHasher>,
    /// By the name that `c.call` uses. Each borrows its arguments, and its caller owns the result.
    pub imports: IndexMap<Symbol, Prototype, FxBuildHasher>,
    /// For each parameter of each kernel, whether it is `noalias`.
    pub kernels: IndexMap<Symbol, Vec<bool>, FxBuildHasher>,
    /// Present if the outside is the host of a Roc platform. Every type of a prototype is then a [`CType::Roc`].
    pub host: Option<crate::HostInterface>,
}

/// A function as C sees it.
#[derive(Clone, Debug)]
pub struct Prototype {
    pub c_name: Symbol,
    pub params: Vec<(Symbol, CType)>,
    /// For a variadic import, how many of `params` come before its `...`.
    pub fixed_param_count: Option<usize>,
    pub result: CType,
    pub loc: Loc,
}

/// A type, with what C needs to know and the IR leaves out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CType {
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    /// An `i128` that counts units of 10⁻¹⁸.
    Dec,
    Float(u32),
    /// A pointer to this type.
    Pointer(Type),
    Str,
    List(Box<CType>),
    /// A box of this type, which C holds but cannot look into.
    Handle(Type),
    Record(Vec<(Symbol, CType)>),
    Union(Vec<(Symbol, Vec<CType>)>),
    Named(Symbol, Box<CType>),
    /// A value in Roc's representation. `is_signed` applies if that is a single integer.
    Roc {
        ty: Type,
        is_signed: bool,
    },
}

impl Interface {
    pub fn is_empty(&self) -> bool {
        self.exports.is_empty() && self.imports.is_empty() && self.kernels.is_empty()
    }

    /// The functions that are called from outside.
    pub fn entries(&self) -> impl Iterator<Item = Symbol> {
        self.exports.keys().chain(self.kernels.keys()).copied()
    }

    pub fn prototypes(&self) -> impl Iterator<Item = &Prototype> {
        self.exports.values().chain(self.imports.values())
    }
}

impl Module {
    /// Whether the module is for a host program to call.
    pub fn is_library(&self) -> bool {
        (!self.interface.exports.is_empty() || self.interface.host.is_some())
            && !self.funcs.contains_key(&Symbol::new(Self::ENTRY))
    }
}

/// The C library's formatted I/O functions, which are variadic, each with its number of fixed parameters.
const STANDARD_VARIADIC_FUNCTIONS: [(&str, usize); 9] = [
    ("printf", 1),
    ("fprintf", 2),
    ("dprintf", 2),
    ("sprintf", 2),
    ("asprintf", 2),
    ("snprintf", 3),
    ("scanf", 1),
    ("fscanf", 2),
    ("sscanf", 2),
];

impl Prototype {
    /// The parameters of the C declaration.
    pub fn get_fixed_params(&self) -> &[(Symbol, CType)] {
        &self.params[..self.fixed_param_count.unwrap_or(self.params.len())]
    }

    /// Supplies the `...` that an import of `printf` or a relative omits.
    pub(crate) fn infer_standard_variadic(&mut self) {
        let known = STANDARD_VARIADIC_FUNCTIONS.into_iter().find(|(name, _)| *name == self.c_name.as_str());
        let inferred = known.map(|(_, count)| count).filter(|&count| {
            self.params.get(count..).is_some_and(|rest| rest.iter().all(|(_, ty)| ty.promote().is_some()))
        });
        self.fixed_param_count = self.fixed_param_count.or(inferred);
    }

    /// Whether both are calls of one variadic function, which may be imported once for each list of arguments.
    fn has_same_variadic_declaration(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.get_fixed_params().iter().map(|(_, ty)| ty).chain([&it.result]));
        self.fixed_param_count.is_some() && other.fixed_param_count.is_some() && own.eq(others)
    }

    pub fn param_types(&self) -> Vec<Type> {
        self.params.iter().map(|(_, ty)| ty.ir()).collect()
    }

    /// The types of the parameters, and then the result's.
    pub fn types(&self) -> impl Iterator<Item = &CType> {
        self.params.iter().map(|(_, ty)| ty).chain([&self.result])
    }
}

impl CType {
    /// The most nodes that a type may have, when it is expanded.
    pub const MAX_NODE_COUNT: usize = 10_000;
    pub const MAX_DEPTH: usize = 100;
    pub const UNIT: Self = Self::Record(Vec::new());

    /// The C view of `ty` with every integer signed, or why there is none.
    pub fn of(module: &Module, ty: Type) -> Result<Self, String> {
        fn visit(
            module: &Module,
            ty: Type,
            depth: usize,
            open: &mut Vec<Symbol>,
            budget: &mut usize,
        ) -> Result<CType, String> {
            *budget =
                budget.checked_sub(1).ok_or_else(|| format!("it has more than {} nodes", CType::MAX_NODE_COUNT))?;
            let depth =
                depth.checked_sub(1).ok_or_else(|| format!("it is nested more than {} deep", CType::MAX_DEPTH))?;
            let mut inner = |ty| visit(module, ty, depth, open, budget);
            Ok(match *ty.kind() {
                TypeKind::Int(1) => CType::Bool,
                TypeKind::Int(bits) => CType::Int { bits, is_signed: true },
                TypeKind::Float(bits) => CType::Float(bits),
                TypeKind::Pointer(item, Space::Generic) => CType::Pointer(item),
                TypeKind::Str => CType::Str,
                TypeKind::List(item) => CType::List(inner(item)?.into()),
                TypeKind::Box(item) if holds_function(module, item) => return Err("it holds a function".into()),
                TypeKind::Box(item) => CType::Handle(item),
                TypeKind::Record(ref fields) => {
                    CType::Record(fields.iter().map(|it| Ok((it.name, inner(it.ty)?))).collect::<Result<_, String>>()?)
                }
                TypeKind::Union(ref variants) => {
                    let mut payload = |types: &[Type]| types.iter().map(|&ty| inner(ty)).collect::<Result<_, _>>();
                    let variants = variants.iter().map(|it| Ok((it.name, payload(&it.payload)?)));
                    CType::Union(variants.collect::<Result<_, String>>()?)
                }
                TypeKind::Named(name) if open.contains(&name) => {
                    return Err(format!("`{name}` contains itself; put it in a box, which C holds as a handle"));
                }
                TypeKind::Named(name) => {
                    let definition = *module.types.get(&name).ok_or(format!("there is no type @{name}"))?;
                    open.push(name);
                    let definition = visit(module, definition, depth, open, budget)?;
                    open.pop();
                    CType::Named(name, definition.into())
                }
                TypeKind::Func(..) => return Err("it holds a function".into()),
                _ => return Err(format!("C has nothing like {ty}")),
            })
        }
        visit(module, ty, Self::MAX_DEPTH, &mut Vec::new(), &mut { Self::MAX_NODE_COUNT })
    }

    pub fn ir(&self) -> Type {
        match self {
            Self::Bool => Type::I1,
            Self::Int { bits, .. } => Type::int(*bits),
            Self::Dec => Type::I128,
            Self::Float(bits) => Type::new(TypeKind::Float(*bits)),
            Self::Pointer(item) => Type::new(TypeKind::Pointer(*item, Space::Generic)),
            Self::Str => Type::STR,
            Self::List(item) => Type::list(item.ir()),
            Self::Handle(item) => Type::boxed(*item),
            Self::Record(fields) => Type::record(fields.iter().map(|(name, ty)| (*name, ty.ir()))),
            Self::Union(variants) => {
                Type::union(variants.iter().map(|(name, payload)| (*name, payload.iter().map(Self::ir).collect())))
            }
            Self::Named(name, _) => Type::named(*name),
            Self::Roc { ty, .. } => *ty,
        }
    }

    /// The type after C's default argument promotions, if it can be a variadic argument.
    pub fn promote(&self) -> Option<Self> {
        match self {
            Self::Bool | Self::Int { bits: ..32, .. } => Some(Self::Int { bits: 32, is_signed: true }),
            Self::Float(_) => Some(Self::Float(64)),
            Self::Int { bits: ..=64, .. } | Self::Pointer(_) => Some(self.clone()),
            _ => None,
        }
    }

    /// The record or union behind a named type, and any other type as it is.
    pub fn definition(&self) -> &Self {
        if let Self::Named(_, definition) = self { definition } else { self }
    }

    /// The types that C can see directly inside this one.
    pub fn children(&self) -> Vec<&Self> {
        match self.definition() {
            Self::List(item) => vec![item],
            Self::Record(fields) => fields.iter().map(|(_, ty)| ty).collect(),
            Self::Union(variants) => variants.iter().flat_map(|(_, payload)| payload).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a value may hold a reference, and so has an owner.
    pub fn is_refcounted(&self) -> bool {
        matches!(self, Self::Str | Self::List(_) | Self::Handle(_))
            || self.children().into_iter().any(Self::is_refcounted)
    }

    /// Whether a value takes no room, so that C leaves it out.
    pub fn is_void(&self) -> bool {
        match self.definition() {
            Self::Record(fields) => fields.iter().all(|(_, ty)| ty.is_void()),
            Self::Union(variants) => variants.is_empty(),
            _ => false,
        }
    }

    fn has_roc_type(&self) -> bool {
        matches!(self, Self::Roc { .. }) || self.children().into_iter().any(Self::has_roc_type)
    }

    fn check_definitions(&self, module: &Module) -> VerifyResult {
        match self {
            Self::Named(name, definition) if module.types.get(name) != Some(&definition.ir()) => {
                Err(format!("this is not the definition of @{name}"))
            }
            _ => self.children().into_iter().try_for_each(|child| child.check_definitions(module)),
        }
    }
}

/// Closure conversion changes such a type, so that it could not be the same in every function.
fn holds_function(module: &Module, ty: Type) -> bool {
    let (mut seen, mut work) = (FxHashSet::default(), vec![ty]);
    while let Some(ty) = work.pop() {
        if let TypeKind::Func(..) = ty.kind() {
            return true;
        }
        work.extend(if seen.insert(ty) { module.definition(ty).children() } else { Vec::new() });
    }
    false
}

/// The keywords of C and C++, and names that their headers or compilers define.
const C_WORDS: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum errno explicit export extern false float for friend goto \
    if inline int int8_t int16_t int32_t int64_t linux long mutable namespace new noexcept not not_eq NULL nullptr \
    operator or or_eq private protected public register reinterpret_cast requires restrict return short signed size_t \
    sizeof static static_assert static_cast struct switch template this thread_local throw true try typedef typeid \
    typename typeof typeof_unqual uint8_t uint16_t uint32_t uint64_t union unix unsigned using virtual void volatile \
    wchar_t while xor xor_eq";

/// `text`, changed as little as it must be to be a name in C and C++.
pub fn c_identifier(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    match () {
        _ if name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) => format!("_{name}"),
        _ if C_WORDS.split(' ').any(|word| word == name) => format!("{name}_"),
        _ => name,
    }
}

fn check_symbol(name: Symbol, taken: &mut FxHashSet<Symbol>) -> VerifyResult {
    match name.as_str() {
        text if c_identifier(text) != text => Err(format!("`{name}` is not a name that C allows")),
        "main" | "program" | "statics" => Err(format!("Terrace itself uses the name `{name}`")),
        text if text.starts_with("terrace_") => Err("names that start with `terrace_` are the runtime's".into()),
        _ if !taken.insert(name) => Err(format!("the outside already knows another function as `{name}`")),
        _ => Ok(()),
    }
}

fn check_prototype(module: &Module, prototype: &Prototype, taken: &mut FxHashSet<Symbol>) -> VerifyResult {
    if module.interface.host.is_some() {
        return check_host_prototype(module, prototype, taken);
    }
    let is_same_function = |first: &Prototype| prototype.has_same_variadic_declaration(first);
    let is_redeclaration = prototype.fixed_param_count.is_some()
        && taken.contains(&prototype.c_name)
        && module.interface.prototypes().find(|it| it.c_name == prototype.c_name).is_some_and(is_same_function);
    if !is_redeclaration {
        check_symbol(prototype.c_name, taken)?;
    }
    let mut variadic_params = prototype.params[prototype.get_fixed_params().len()..].iter();
    if let Some((name, ty)) = variadic_params.find(|(_, ty)| ty.promote().is_none()) {
        return Err(format!("the variadic argument `{name}` is {ty}; expected a pointer or a number of up to 64 bits"));
    }
    if prototype.fixed_param_count == Some(0) {
        return Err("a variadic function needs a parameter before its `...`".into());
    }
    prototype.types().try_for_each(|ty| {
        if ty.has_roc_type() {
            return Err("a `roc` type needs `c.platform`".into());
        }
        crate::verify::check_stored_type(module, ty.ir(), &mut FxHashSet::default())?;
        CType::of(module, ty.ir()).map_err(|why| format!("passing this type to C is not supported: {why}"))?;
        ty.check_definitions(module)
    })
}

/// One hosted function is imported once for each instantiation of its type.
fn check_host_prototype(module: &Module, prototype: &Prototype, taken: &mut FxHashSet<Symbol>) -> VerifyResult {
    let is_exported = || module.interface.exports.values().any(|export| export.c_name == prototype.c_name);
    if !taken.contains(&prototype.c_name) || is_exported() {
        check_symbol(prototype.c_name, taken)?;
    }
    prototype.types().try_for_each(|ty| match ty {
        CType::Roc { ty, .. } if prototype.fixed_param_count.is_none() => crate::host::check_type(module, *ty),
        _ => Err("with `c.platform`, each parameter and result has a `roc` type".into()),
    })
}

fn check_kernel(func: &crate::Func, noalias: &[bool]) -> VerifyResult {
    if func.is_global || func.result != Type::UNIT || noalias.len() != func.params().len() {
        return Err("a kernel is a function that returns {}".into());
    }
    func.param_types().into_iter().zip(noalias).try_for_each(|(ty, is_noalias)| match ty.kind() {
        TypeKind::Pointer(_, Space::Global | Space::Constant) => Ok(()),
        TypeKind::Int(8..=64) | TypeKind::Float(_) | TypeKind::Vector(..) if !is_noalias => Ok(()),
        _ if *is_noalias => Err("only a pointer to global or constant memory can be `noalias`".into()),
        _ => Err(format!("a kernel takes numbers, vectors and pointers to global or constant memory, not {ty}")),
    })
}

pub(crate) fn verify(module: &Module) -> Result<(), Diagnostic> {
    let (interface, taken) = (&module.interface, &mut FxHashSet::default());
    let func = |name: &Symbol, loc| {
        let found = module.funcs.get(name).filter(|func| !func.is_global);
        found.ok_or_else(|| Diagnostic::error(loc, format!("there is no function @{name}")))
    };
    for prototype in interface.prototypes() {
        check_prototype(module, prototype, taken).map_err(|why| Diagnostic::error(prototype.loc, why))?;
    }
    for (name, prototype) in &interface.exports {
        let (func, stated) = (func(name, prototype.loc)?, Type::func(prototype.param_types(), prototype.result.ir()));
        let defined = Type::func(func.param_types(), func.result);
        if stated != defined {
            let error = Diagnostic::error(prototype.loc, format!("this exports {stated}, but @{name} is {defined}"));
            return Err(error.with_label(func.loc, "defined here"));
        }
    }
    if let Some(host) = &interface.host {
        crate::host::verify(module, host)?;
        let check_data_symbol = |&symbol| check_symbol(symbol, taken);
        host.data.keys().try_for_each(check_data_symbol).map_err(|why| Diagnostic::error(Loc::UNKNOWN, why))?;
    }
    interface.kernels.iter().try_for_each(|(name, noalias)| {
        let func = func(name, Loc::UNKNOWN)?;
        let checked = check_symbol(*name, taken).and_then(|()| check_kernel(func, noalias));
        checked.map_err(|why| Diagnostic::error(func.loc, why))
    })
}
