//! Reads a module: its attributes, types and functions. Ops and patterns have files of their own.

use super::lexer::{Kind, Token, tokenize};
use crate::verify::check_definition;
use crate::{
    Diagnostic, FileId, Func, Label, Locals, Module, Registry, Sources, Space, Stage, Symbol, Type, TypeKind, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// How deeply regions, types and patterns may nest in text.
pub const MAX_NESTING: usize = 20_000;

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// [`parse_all`], with only the first error.
pub fn parse(sources: &Sources, file: FileId, registry: &Registry) -> Result<Module, Diagnostic> {
    parse_all(sources, file, registry).map_err(|mut errors| errors.swap_remove(0))
}

/// Reads and verifies a module. Without a `terrace.stage` attribute, it is in the highest stage
/// whose functions or ops it has.
pub fn parse_all(sources: &Sources, file: FileId, registry: &Registry) -> Result<Module, Vec<Diagnostic>> {
    let mut parser = Parser::new(sources.text(file), registry);
    parser.tokens = tokenize(parser.source, file).map_err(|error| vec![error])?;
    let fatal_error = parser.module().err();
    parser.errors.extend(fatal_error);
    if !parser.errors.is_empty() {
        return Err(parser.errors);
    }
    if parser.module.interface.prototypes().next().is_some() {
        let stem = std::path::Path::new(sources.name(file)).file_stem().unwrap_or_default();
        parser.module.interface.library.get_or_insert_with(|| stem.to_string_lossy().as_ref().into());
    }
    crate::verify_all(&parser.module)?;
    Ok(parser.module)
}

pub(super) struct Parser<'a> {
    pub source: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    depth: usize,
    pub registry: &'a Registry,
    pub module: Module,
    pub type_names: FxHashSet<Symbol>,
    pub locals: Locals,
    /// The values in scope, and their names in the order of definition.
    pub values: FxHashMap<&'a str, (Value, Token<'a>)>,
    pub scope: Vec<&'a str>,
    pub labels: FxHashMap<&'a str, Label>,
    /// The errors that parsing has continued past, and the values that their ops would have defined.
    pub errors: Vec<Diagnostic>,
    pub invalid_names: FxHashSet<&'a str>,
}

/// The stage and the kind of a top-level item, from a word such as `hl.func`.
fn item(token: Token<'_>) -> Option<(Stage, &str)> {
    let (dialect, kind) = token.text.split_once('.').filter(|_| token.kind == Kind::Word)?;
    Some((Stage::ALL.into_iter().find(|stage| stage.name() == dialect)?, kind))
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a str, registry: &'a Registry) -> Self {
        let (tokens, type_names, locals, values, scope, labels, errors, invalid_names) = Default::default();
        let module = Module { stage: Stage::Rc, ..Module::default() };
        Self {
            source,
            tokens,
            at: 0,
            depth: 0,
            registry,
            module,
            type_names,
            locals,
            values,
            scope,
            labels,
            errors,
            invalid_names,
        }
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.at += usize::from(found);
        found
    }

    pub fn unexpected(&self, expected: &str) -> Diagnostic {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end of the file".into() } else { format!("`{}`", token.text) };
        Diagnostic::error(token.loc, format!("expected {expected}, found {found}"))
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn take(&mut self, kinds: &[Kind], expected: &str) -> Parsed<Token<'a>> {
        if kinds.contains(&self.peek().kind) { Ok(self.advance()) } else { Err(self.unexpected(expected)) }
    }

    /// The name of a field or variant.
    pub fn member(&mut self) -> Parsed<Token<'a>> {
        self.take(&[Kind::Word, Kind::Str, Kind::Number], "a name")
    }

    pub fn symbol(&mut self) -> Parsed<Symbol> {
        Ok(self.take(&[Kind::Symbol], "a name such as `@main`")?.content()?.into())
    }

    pub fn count(&mut self) -> Parsed<u32> {
        let count = self.peek().text.parse().map_err(|_| self.unexpected("a small non-negative integer"))?;
        self.advance();
        Ok(count)
    }

    /// Items with commas between them, in brackets.
    pub fn list<T>(&mut self, open: &str, close: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect(open)?;
        self.nested(|parser| {
            let mut items = Vec::new();
            while !parser.eat(close) {
                items.push(item(parser)?);
                if !parser.eat(",") && parser.peek().text != close {
                    return Err(parser.unexpected(&format!("`,` or `{close}`")));
                }
            }
            Ok(items)
        })
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_NESTING {
            return Err(Diagnostic::error(self.peek().loc, format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    fn module(&mut self) -> Parsed<()> {
        let is_wrapped = self.eat("module");
        let stated = if is_wrapped && self.eat("attributes") { self.attributes()? } else { None };
        if is_wrapped {
            self.expect("{")?;
        }
        let definition_ends = self.type_definitions()?;
        while !(if is_wrapped { self.eat("}") } else { self.peek().kind == Kind::End }) {
            let (start, token) = (self.at, self.peek());
            match item(token) {
                Some((_, "type")) if definition_ends.contains_key(&start) => self.at = definition_ends[&start],
                Some((Stage::Rc, "cell")) => self.cell()?,
                Some((stage, kind @ ("func" | "global" | "kernel"))) => {
                    self.module.stage = self.module.stage.min(stage);
                    self.func(kind)?;
                }
                _ if token.text.starts_with("c.") => self.c_item()?,
                _ => return Err(self.unexpected("`hl.func`, `hl.global` or `hl.type`")),
            }
        }
        self.module.stage = stated.unwrap_or(self.module.stage);
        self.take(&[Kind::End], "the end of the file").map(drop)
    }

    /// Reads the module's attributes, and returns the stage among them.
    pub fn attributes(&mut self) -> Parsed<Option<Stage>> {
        let mut stage = None;
        self.list("{", "}", |parser| {
            let key = parser.peek().text.strip_prefix("terrace.").ok_or_else(|| parser.unexpected("`terrace.NAME`"))?;
            parser.advance();
            parser.expect("=")?;
            let token = parser.take(&[Kind::Str], "a string")?;
            let value = token.content()?;
            match key {
                "version" if value == super::VERSION.to_string() => {}
                "version" => return Err(super::unsupported_version(token.loc, &value)),
                "stage" => {
                    let found = Stage::ALL.into_iter().find(|stage| stage.name() == value);
                    stage = Some(found.ok_or_else(|| Diagnostic::error(token.loc, "expected hl, flow or rc"))?);
                }
                _ => drop(parser.module.attributes.insert(key.into(), value)),
            }
            Ok(())
        })?;
        Ok(stage)
    }

    /// Reads every type definition ahead of the functions, whose text is read by its types.
    /// Returns the token at which each definition ends, by the token at which it starts.
    fn type_definitions(&mut self) -> Parsed<FxHashMap<usize, usize>> {
        let resume = self.at;
        let is_definition = |&at: &usize| {
            matches!(item(self.tokens[at]), Some((_, "type"))) && self.tokens[at + 1].kind == Kind::Symbol
        };
        let starts: Vec<_> = (resume..self.tokens.len()).filter(is_definition).collect();
        for &start in &starts {
            self.at = start + 1;
            let name = self.symbol()?;
            if !self.type_names.insert(name) {
                return Err(Diagnostic::error(
                    self.tokens[start + 1].loc,
                    format!("the type @{name} is defined twice"),
                ));
            }
        }
        let mut ends = FxHashMap::default();
        for &start in &starts {
            self.at = start + 1;
            let name = self.symbol()?;
            self.expect("=")?;
            let definition = self.ty()?;
            self.module.types.insert(name, definition);
            ends.insert(start, self.at);
        }
        // The stage is not known yet; the verifier applies its rules later.
        let types = Module { types: self.module.types.clone(), ..Module::default() };
        let (mut known, mut finite) = Default::default();
        for (&start, &name) in starts.iter().zip(types.types.keys()) {
            let checked = check_definition(&types, name, &mut known, &mut finite);
            checked.map_err(|why| Diagnostic::error(self.tokens[start + 1].loc, why))?;
        }
        self.at = resume;
        Ok(ends)
    }

    pub fn cell(&mut self) -> Parsed<()> {
        let loc = self.advance().loc;
        let ty = self.ty()?;
        self.expect("sizes")?;
        let sizes = self.list("[", "]", Self::count)?;
        if self.module.variants(ty).map(<[_]>::len) != Some(sizes.len()) {
            return Err(Diagnostic::error(loc, "expected a union, and a size for each of its variants"));
        }
        self.module.cells.insert(ty, sizes);
        if self.eat("small") {
            let variants = self.list("[", "]", Self::count)?;
            self.module.small.insert(ty, variants);
        }
        if self.eat("unshared") {
            self.module.unshared.insert(ty);
        }
        Ok(())
    }

    fn func(&mut self, kind: &str) -> Parsed<()> {
        let is_global = kind == "global";
        self.advance();
        let loc = self.peek().loc;
        let name = self.symbol()?;
        if let Some(first) = self.module.funcs.get(&name) {
            return Err(Diagnostic::error(loc, format!("@{name} is defined twice")).with_label(first.loc, "first here"));
        }
        let params = match kind {
            "global" => Vec::new(),
            "kernel" => {
                let marked = self.list("(", ")", |it| Ok((it.eat("noalias"), it.param(":", Self::ty)?)))?;
                let (noalias, params) = marked.into_iter().unzip();
                self.module.interface.kernels.insert(name, noalias);
                params
            }
            _ => self.params()?,
        };
        self.expect(if is_global { ":" } else { "->" })?;
        let result = self.ty()?;
        let dictionary = self.parse_dictionary()?;
        self.invalid_names.clear();
        let body = self.block(params, None)?;
        let func = Func::new(name, result, body, std::mem::take(&mut self.locals), loc);
        self.module.add(Func { is_global, dictionary, ..func });
        Ok(())
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Symbol, _) => {
                let name = self.symbol()?;
                if !self.type_names.contains(&name) {
                    let error = Diagnostic::error(token.loc, format!("there is no type @{name}"));
                    return Err(
                        error.with_suggestion(name.as_str(), self.type_names.iter().map(|known| known.as_str()))
                    );
                }
                Ok(Type::named(name))
            }
            (Kind::Qualified, _) => self.parse_qualified_type(),
            (_, "{") => self
                .list("{", "}", |parser| {
                    let name = parser.member()?.content()?.into();
                    parser.expect(":")?;
                    Ok((name, parser.ty()?))
                })
                .map(Type::record),
            (_, "[") => self
                .list("[", "]", |parser| {
                    let name = parser.member()?.content()?.into();
                    Ok((name, if parser.peek().text == "(" { parser.list("(", ")", Self::ty)? } else { Vec::new() }))
                })
                .map(Type::union),
            (_, "(") => {
                let params = self.list("(", ")", Self::ty)?;
                self.expect("->")?;
                Ok(Type::func(params, self.nested(Self::ty)?))
            }
            (_, "tuple" | "list" | "box" | "context") => {
                self.advance();
                match (token.text, &self.list("<", ">", Self::ty)?[..]) {
                    ("tuple", items) => Ok(Type::tuple(items.iter().copied())),
                    ("list", &[item]) => Ok(Type::list(item)),
                    ("box", &[item]) => Ok(Type::boxed(item)),
                    ("context", &[hole]) => Ok(Type::new(TypeKind::Context(hole))),
                    (name, _) => Err(Diagnostic::error(token.loc, format!("`{name}` takes one type"))),
                }
            }
            (_, "ptr") => {
                self.advance();
                self.expect("<")?;
                let item = self.nested(Self::ty)?;
                let space = match self.eat(",") {
                    false => Space::Generic,
                    true if self.eat("global") => Space::Global,
                    true if self.eat("constant") => Space::Constant,
                    true => return Err(self.unexpected("`global` or `constant`")),
                };
                self.expect(">").map(|()| Type::new(TypeKind::Pointer(item, space)))
            }
            (_, "vector") => {
                self.advance();
                self.expect("<")?;
                let shape = self.peek().text.split_once('x').and_then(|(count, lane)| {
                    let lane = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64]
                        .into_iter()
                        .find(|known| known.to_string() == lane)?;
                    Some(TypeKind::Vector(count.parse().ok()?, lane))
                });
                let shape = shape.ok_or_else(|| self.unexpected("a length and a number type, such as `4xi32`"))?;
                self.advance();
                self.expect(">").map(|()| Type::new(shape))
            }
            (_, "f16" | "bf16") => {
                let half = if self.advance().text == "f16" { crate::Half::F16 } else { crate::Half::Bf16 };
                Ok(Type::new(TypeKind::Half(half)))
            }
            (_, "token") => {
                self.advance();
                self.expect("<")?;
                let size = self.count()?;
                self.expect(">").map(|()| Type::new(TypeKind::Token(size)))
            }
            _ => {
                let simple_types =
                    [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64, Type::I128, Type::F32, Type::F64, Type::STR];
                let names = ["i1", "i8", "i16", "i32", "i64", "i128", "f32", "f64", "str"];
                let index = names.iter().position(|name| *name == token.text);
                let index = index.ok_or_else(|| self.unexpected("a type").with_suggestion(token.text, names))?;
                self.advance();
                Ok(simple_types[index])
            }
        }
    }
}
