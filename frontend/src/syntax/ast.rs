//! The syntax tree. Names are unresolved, and only pipes are already desugared.

use crate::number::Numeral;
use terrace_dialects::{Loc, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub text: Symbol,
    pub loc: Loc,
}

impl Name {
    /// Whether it starts with `$` or `_$`.
    pub fn has_var_prefix(self) -> bool {
        self.text.as_str().trim_start_matches('_').starts_with('$')
    }
}

/// Upper-case names joined by dots, such as `Outer.Inner`. Empty where a qualifier is absent.
pub type Path = Box<[Name]>;

#[derive(Debug, Default)]
pub struct File {
    pub header: Option<Header>,
    pub imports: Vec<Import>,
    pub statements: Vec<Statement>,
}

#[derive(Debug)]
pub struct Header {
    pub kind: HeaderKind,
    /// Each is a module or a type inside one, and goes by its last name.
    pub exposes: Vec<Path>,
    pub dependencies: Vec<Dependency>,
}

#[derive(Debug)]
pub enum HeaderKind {
    App,
    Module,
    Package,
    Platform(Box<PlatformHeader>),
}

/// `shorthand: "location"`, where the location is a URL or the path of a root module.
#[derive(Debug)]
pub struct Dependency {
    pub shorthand: Name,
    pub location: String,
    pub is_platform: bool,
    pub loc: Loc,
}

#[derive(Debug)]
pub struct PlatformHeader {
    pub requirements: Vec<Requirement>,
    pub provides: Vec<SymbolBinding>,
    pub hosted: Vec<SymbolBinding>,
    pub targets: crate::Targets,
    /// Applied to `targets` when the rest of the file has been parsed.
    pub wasm_settings: Vec<super::targets::WasmSetting>,
}

/// `[Alias : variable] for name : Type`
#[derive(Debug)]
pub struct Requirement {
    /// Each variable, and its alias.
    pub aliases: Vec<(Name, TypeDeclaration)>,
    pub name: Name,
    pub ty: Type,
}

/// `"symbol": Owner.name`
#[derive(Debug)]
pub struct SymbolBinding {
    pub symbol: Name,
    pub owner: Path,
    pub name: Name,
}

#[derive(Debug)]
pub enum Import {
    Module(ModuleImport),
    File { path: String, name: Name, ty: Type, loc: Loc },
}

/// `import ../Directory/Module.Nested as Alias exposing [name as other]`
#[derive(Debug)]
pub struct ModuleImport {
    pub base: ImportBase,
    /// Any directories, then the module.
    pub file: Vec<Name>,
    pub nested: Path,
    /// What the importing module calls it.
    pub name: Name,
    pub exposing: Vec<(Name, Name)>,
    pub loc: Loc,
}

#[derive(Debug)]
pub enum ImportBase {
    /// This many directories above the importing file's.
    Up(usize),
    /// The directory of the app or package.
    Root,
    Package(Name),
}

#[derive(Debug)]
pub enum Statement {
    /// `pattern = value`, with the annotation that precedes it.
    Define {
        pattern: Pattern,
        annotation: Option<Annotation>,
        value: Expr,
    },
    /// An annotation that no definition follows.
    Declare {
        name: Name,
        is_var: bool,
        annotation: Annotation,
    },
    Type(TypeDeclaration),
    Constraints(WhereAlias),
    Expect {
        condition: Expr,
        loc: Loc,
        /// Whether it is written `expect!`.
        is_effectful: bool,
    },
    Expr(Expr),
}

/// `variable.Name(parameters) : where [...]`
#[derive(Debug)]
pub struct WhereAlias {
    pub variable: Name,
    pub name: Name,
    pub parameters: Vec<Name>,
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeForm {
    Alias,
    Nominal,
    Opaque,
}

#[derive(Debug)]
pub struct TypeDeclaration {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub form: TypeForm,
    pub body: Type,
    pub items: Vec<Statement>,
}

#[derive(Debug)]
pub struct Annotation {
    pub ty: Type,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub enum Clause {
    Method { variable: Name, method: Name, ty: Type },
    Named { variable: Name, path: Path, arguments: Vec<Type> },
}

#[derive(Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub loc: Loc,
}

#[derive(Debug)]
pub enum TypeKind {
    Inferred,
    Variable(Symbol),
    Named(Path, Vec<Type>),
    Tuple(Vec<Type>),
    Record(Vec<FieldType>, Extension),
    Union(Vec<(Name, Vec<Type>)>, Extension),
    Function { parameters: Vec<Type>, result: Box<Type>, effectful: bool },
}

#[derive(Debug)]
pub enum Extension {
    Closed,
    /// `..`
    Open,
    /// `..rest`
    Named(Box<Type>),
}

#[derive(Debug)]
pub struct FieldType {
    pub name: Name,
    pub ty: Type,
    pub optional: bool,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub loc: Loc,
}

/// A string: its first text, then each interpolated part with the text after it.
#[derive(Debug)]
pub struct Text<Part> {
    pub first: String,
    pub rest: Vec<(Part, String)>,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(Numeral, Path),
    Text(Box<Text<Expr>>, Path),
    Name(Path, Name),
    Tag(Path, Name, Vec<Expr>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Record(Option<Box<Expr>>, Vec<(Name, Expr)>),
    /// `Type.(value)` or `Type.{ fields }`
    Wrap(Path, Box<Expr>),
    /// `{ fields }.Type`
    Builder(Vec<(Name, Expr)>, Path),
    Block(Vec<Statement>),
    Lambda(Box<Lambda>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Match(Box<Expr>, Vec<Arm>),
    For(Box<ForLoop>),
    While(Box<Expr>, Box<Expr>),
    Return(Box<Expr>),
    Break,
    Continue,
    Crash(Box<Expr>),
    Dbg(Box<Expr>),
    /// `...`
    Unwritten,
    /// `_` as a field's value
    Unset,
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Method(Box<Expr>, Name, Vec<Expr>),
    Field(Box<Expr>, Name),
    OptionalField(Box<Expr>, Name),
    Element(Box<Expr>, u32),
    /// `value?`
    Try(Box<Expr>),
    /// `$name->method(...)` as a value: the var, and the call with any `?` applied to it.
    VarUpdate(Name, Box<Expr>),
}

#[derive(Debug)]
pub struct Lambda {
    pub parameters: Vec<Pattern>,
    pub body: Expr,
    /// Whether `body` contains a `?` outside any nested lambda.
    pub has_try: bool,
}

#[derive(Debug)]
pub struct ForLoop {
    pub pattern: Pattern,
    pub source: Expr,
    pub body: Expr,
    /// Whether it is written `for!`.
    pub is_effectful: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// `+`, `-` and the like, by the method that they call.
    Arithmetic(&'static str),
    /// `==`, `<` and the like.
    Comparison(&'static str),
    Range(&'static str),
    NotEqual,
    And,
    Or,
    /// `??`
    Default,
    /// `?` between two operands
    MapError,
}

#[derive(Debug)]
pub struct Arm {
    pub alternatives: Vec<Pattern>,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub loc: Loc,
}

#[derive(Debug)]
pub enum PatternKind {
    Any,
    Name(Symbol),
    Var(Symbol),
    /// Assigns a var that must exist, as `{ $name }` does.
    Assign(Symbol),
    Number(Numeral, Path),
    Text(Box<Text<Pattern>>, Path),
    Tag(Path, Name, Vec<Pattern>),
    Tuple(Vec<Pattern>),
    /// The second part is what `..` binds.
    Record(Vec<(Name, Pattern)>, Option<Box<Pattern>>),
    /// The second part is the position of `..` among the items, and what it binds.
    List(Vec<Pattern>, Option<(usize, Box<Pattern>)>),
    Unwrap(Path, Box<Pattern>),
    As(Box<Pattern>, Name),
}

impl Pattern {
    /// Adds the names that this pattern binds.
    pub fn collect_names(&self, names: &mut Vec<Name>) {
        let mut all = |patterns: &mut dyn Iterator<Item = &Pattern>| patterns.for_each(|p| p.collect_names(names));
        match &self.kind {
            PatternKind::Any | PatternKind::Assign(_) | PatternKind::Number(..) => {}
            PatternKind::Name(text) | PatternKind::Var(text) => names.push(Name { text: *text, loc: self.loc }),
            PatternKind::Text(text, _) => all(&mut text.rest.iter().map(|(part, _)| part)),
            PatternKind::Tag(_, _, items) | PatternKind::Tuple(items) => all(&mut items.iter()),
            PatternKind::Record(fields, rest) => all(&mut fields.iter().map(|(_, p)| p).chain(rest.as_deref())),
            PatternKind::List(items, rest) => all(&mut items.iter().chain(rest.iter().map(|(_, p)| &**p))),
            PatternKind::Unwrap(_, inner) => inner.collect_names(names),
            PatternKind::As(inner, name) => {
                inner.collect_names(names);
                names.push(*name);
            }
        }
    }
}

impl Type {
    /// Whether `predicate` holds for this type or any type inside it.
    pub fn contains(&self, predicate: &impl Fn(&Type) -> bool) -> bool {
        let any = |types: &[Type]| types.iter().any(|ty| ty.contains(predicate));
        let extension = |extension: &Extension| matches!(extension, Extension::Named(ty) if ty.contains(predicate));
        predicate(self)
            || match &self.kind {
                TypeKind::Inferred | TypeKind::Variable(_) => false,
                TypeKind::Named(_, types) | TypeKind::Tuple(types) => any(types),
                TypeKind::Record(fields, rest) => {
                    fields.iter().any(|field| field.ty.contains(predicate)) || extension(rest)
                }
                TypeKind::Union(tags, rest) => tags.iter().any(|(_, payload)| any(payload)) || extension(rest),
                TypeKind::Function { parameters, result, .. } => any(parameters) || result.contains(predicate),
            }
    }

    /// Whether a `_` leaves part of this type to inference.
    pub fn has_hole(&self) -> bool {
        self.contains(&|ty| matches!(ty.kind, TypeKind::Inferred))
    }
}

impl FieldType {
    /// A field named `_` or `_name` is padding, which a value does not hold.
    pub fn is_padding(&self) -> bool {
        self.name.text.as_str().starts_with('_') && !self.name.has_var_prefix()
    }
}

impl Annotation {
    pub fn is_complete(&self) -> bool {
        !self.ty.has_hole()
            && !self.clauses.iter().any(|clause| match clause {
                Clause::Method { ty, .. } => ty.has_hole(),
                Clause::Named { arguments, .. } => arguments.iter().any(Type::has_hole),
            })
    }
}
