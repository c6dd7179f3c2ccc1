//! How names, types, numbers and patterns are written.

use super::lexer::is_word_byte;
use crate::parametric::display_parameters;
use crate::types::is_tuple;
use crate::{Block, Control, Func, Label, Module, Pattern, Space, Symbol, Type, TypeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::{self, Display, Formatter, Write};

/// The names that the text assigns to a function's values and labels.
pub struct Names {
    values: Vec<String>,
    labels: FxHashMap<Label, String>,
    /// The highest suffix given to each stem, or to the empty stem of unnamed values.
    suffixes: FxHashMap<String, usize>,
    taken: FxHashSet<String>,
}

impl Names {
    pub fn new(func: &Func) -> Self {
        let values = vec![String::new(); func.locals.count()];
        let mut names =
            Self { values, labels: Default::default(), suffixes: Default::default(), taken: Default::default() };
        func.params().iter().for_each(|&param| names.define(func, param));
        names.block(func, &func.body);
        names
    }

    /// A value's name with its `%`. The IR need not be valid, so that a buggy pass's output can be shown.
    pub fn value(&self, value: Value) -> &str {
        self.values.get(value.index()).filter(|name| !name.is_empty()).map_or("%undefined", String::as_str)
    }

    /// A label's name with its `^`.
    pub fn label(&self, label: Label) -> &str {
        self.labels.get(&label).map_or("^undefined", String::as_str)
    }

    fn block(&mut self, func: &Func, block: &Block) {
        for op in &block.ops {
            op.results.iter().for_each(|&result| self.define(func, result));
            if matches!(op.def.control, Control::Block | Control::Loop) {
                let stem = if op.def.control == Control::Loop { "loop" } else { "join" };
                self.labels.insert(op.label(), format!("^{stem}{}", self.labels.len()));
            }
            for (index, region) in op.regions.iter().enumerate() {
                // An arm's values are numbered as its pattern shows them, which is how they are read back.
                if let Some(crate::Attr::Patterns(patterns)) = op.attrs.first() {
                    let mut order = Vec::new();
                    patterns.get(index).into_iter().for_each(|pattern| bindings(pattern, &mut order));
                    order.iter().filter_map(|&at| region.params.get(at)).for_each(|&param| self.define(func, param));
                }
                region.params.iter().for_each(|&param| self.define(func, param));
                self.block(func, region);
            }
        }
    }

    fn define(&mut self, func: &Func, value: Value) {
        if self.values.get(value.index()).is_none_or(|name| !name.is_empty()) {
            return;
        }
        let hint = func.locals.name(value).map_or("", Symbol::as_str);
        let hint = hint.trim_start_matches(|c: char| !c.is_ascii_alphabetic() && c != '_');
        let stem: String = hint.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '_').collect();
        let suffix = self.suffixes.entry(stem.clone()).or_default();
        self.values[value.index()] = loop {
            let name = match (stem.is_empty(), *suffix) {
                (true, number) => format!("%{number}"),
                (false, 0) => format!("%{stem}"),
                (false, number) => format!("%{stem}_{number}"),
            };
            *suffix += 1;
            if stem.is_empty() || self.taken.insert(name.clone()) {
                break name;
            }
        };
    }
}

fn bindings(pattern: &Pattern, order: &mut Vec<usize>) {
    match pattern {
        Pattern::Any | Pattern::Number(_) | Pattern::Str(_) => {}
        Pattern::Bind(index, inner) => {
            bindings(inner, order);
            order.push(*index as usize);
        }
        Pattern::Or(subpatterns) | Pattern::Tag(_, subpatterns) | Pattern::Record(subpatterns) => {
            subpatterns.iter().for_each(|subpattern| bindings(subpattern, order));
        }
        Pattern::List(first, rest) => {
            let rest = rest.iter().flat_map(|(between, last)| std::iter::once(&**between).chain(last));
            first.iter().chain(rest).for_each(|subpattern| bindings(subpattern, order));
        }
    }
}

/// A string in quotes, with MLIR's escapes.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                '\n' => f.write_str("\\n")?,
                '\t' => f.write_str("\\t")?,
                _ if character.is_ascii_control() => write!(f, "\\{:02X}", character as u32)?,
                _ => f.write_char(character)?,
            }
        }
        f.write_char('"')
    }
}

/// A name, in quotes unless it is an identifier.
pub(super) fn name(symbol: Symbol) -> impl Display {
    fmt::from_fn(move |f| {
        let text = symbol.as_str();
        let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && text.bytes().all(is_word_byte);
        if is_word && text != "_" { f.write_str(text) } else { Quoted(text).fmt(f) }
    })
}

/// The items with `separator` between them.
pub(super) fn join<T: Display>(items: impl Iterator<Item = T> + Clone, separator: &str) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { separator })?;
            item.fmt(f)
        })
    })
}

pub(super) fn commas<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    join(items, ", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float(bits) => write!(f, "f{bits}"),
            TypeKind::Half(half) => f.write_str(if *half == crate::Half::F16 { "f16" } else { "bf16" }),
            TypeKind::Str => f.write_str("str"),
            TypeKind::List(item) => write!(f, "list<{item}>"),
            TypeKind::Box(item) => write!(f, "box<{item}>"),
            TypeKind::Pointer(item, Space::Generic) => write!(f, "ptr<{item}>"),
            TypeKind::Pointer(item, Space::Global) => write!(f, "ptr<{item}, global>"),
            TypeKind::Pointer(item, Space::Constant) => write!(f, "ptr<{item}, constant>"),
            TypeKind::Vector(count, lane) => write!(f, "vector<{count}x{lane}>"),
            TypeKind::Token(size) => write!(f, "token<{size}>"),
            TypeKind::Context(hole) => write!(f, "context<{hole}>"),
            TypeKind::Named(symbol) => write!(f, "@{}", name(*symbol)),
            TypeKind::Custom(def, _) if def.syntax.is_empty() => write!(f, "!{}", def.name),
            TypeKind::Custom(def, parameters) => {
                write!(f, "!{}<{}>", def.name, display_parameters(def.syntax, parameters))
            }
            TypeKind::Func(params, result) => write!(f, "({}) -> {result}", commas(params.iter())),
            TypeKind::Record(fields) if is_tuple(fields) => {
                write!(f, "tuple<{}>", commas(fields.iter().map(|it| it.ty)))
            }
            TypeKind::Record(fields) => {
                let fields = fields.iter().map(|it| fmt::from_fn(move |f| write!(f, "{}: {}", name(it.name), it.ty)));
                write!(f, "{{{}}}", commas(fields))
            }
            TypeKind::Union(variants) => {
                let variants = variants.iter().map(|variant| {
                    fmt::from_fn(move |f| match &variant.payload[..] {
                        [] => name(variant.name).fmt(f),
                        payload => write!(f, "{}({})", name(variant.name), commas(payload.iter())),
                    })
                });
                write!(f, "[{}]", commas(variants))
            }
        }
    }
}

pub(super) fn number(bits: u128, ty: Type) -> impl Display {
    fmt::from_fn(move |f| match ty.kind() {
        TypeKind::Int(1) => (bits != 0).fmt(f),
        TypeKind::Float(32) if f32::from_bits(bits as u32).is_finite() => {
            write!(f, "{:?}", f32::from_bits(bits as u32))
        }
        TypeKind::Float(64) if f64::from_bits(bits as u64).is_finite() => {
            write!(f, "{:?}", f64::from_bits(bits as u64))
        }
        TypeKind::Half(_) if ty.float(bits).is_finite() => write!(f, "{:?}", ty.float(bits)),
        TypeKind::Float(_) | TypeKind::Half(_) => write!(f, "0x{bits:X}"),
        _ => ty.signed(bits).fmt(f),
    })
}

/// The name of a union's variant, or its index if `ty` has no such variant.
pub(super) fn variant(module: &Module, ty: Type, index: u128) -> impl Display {
    let variant = module.variants(ty).and_then(|variants| variants.get(index as usize));
    fmt::from_fn(move |f| match variant {
        Some(variant) => name(variant.name).fmt(f),
        None => number(index, ty).fmt(f),
    })
}

/// A pattern for a value of type `ty`, whose bindings are called `params`.
#[derive(Clone, Copy)]
pub(super) struct PatternText<'a> {
    pub module: &'a Module,
    pub params: &'a [&'a str],
    pub pattern: &'a Pattern,
    pub ty: Type,
}

impl Display for PatternText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { module, ty, .. } = *self;
        let subpattern = |(pattern, ty)| Self { pattern, ty, ..*self };
        match self.pattern {
            Pattern::Any => f.write_str("_"),
            Pattern::Number(bits) => number(*bits, ty).fmt(f),
            Pattern::Str(text) => Quoted(text).fmt(f),
            Pattern::Bind(index, inner) => {
                let param = self.params.get(*index as usize).unwrap_or(&"%undefined");
                if **inner == Pattern::Any {
                    f.write_str(param)
                } else {
                    write!(f, "{} as {param}", subpattern((inner, ty)))
                }
            }
            Pattern::Or(alternatives) => {
                // `as` takes everything to its left, so an alternative that has one needs brackets.
                let alternatives = alternatives.iter().map(|pattern| {
                    fmt::from_fn(move |f| match pattern {
                        Pattern::Bind(_, inner) if **inner != Pattern::Any => {
                            write!(f, "({})", subpattern((pattern, ty)))
                        }
                        _ => subpattern((pattern, ty)).fmt(f),
                    })
                });
                join(alternatives, " | ").fmt(f)
            }
            Pattern::Tag(index, payload) => {
                variant(module, ty, u128::from(*index)).fmt(f)?;
                let variant = module.variants(ty).and_then(|variants| variants.get(*index as usize));
                let subpatterns =
                    payload.iter().zip(variant.iter().flat_map(|variant| variant.payload.iter().copied()));
                if payload.is_empty() { Ok(()) } else { write!(f, "({})", commas(subpatterns.map(subpattern))) }
            }
            Pattern::Record(patterns) => {
                let fields = module.fields(ty).unwrap_or_default();
                let subpatterns = patterns.iter().zip(fields);
                if fields.len() > 1 && is_tuple(fields) {
                    return write!(
                        f,
                        "({})",
                        commas(subpatterns.map(|(pattern, field)| subpattern((pattern, field.ty))))
                    );
                }
                let subpatterns =
                    subpatterns.filter(|(pattern, _)| **pattern != Pattern::Any).map(|(pattern, field)| {
                        fmt::from_fn(move |f| write!(f, "{}: {}", name(field.name), subpattern((pattern, field.ty))))
                    });
                write!(f, "{{{}}}", commas(subpatterns))
            }
            Pattern::List(first, rest) => {
                let item = |pattern| subpattern((pattern, ty.item().unwrap_or(Type::UNIT))).to_string();
                let rest = rest.iter().flat_map(|(between, last)| {
                    let between = if **between == Pattern::Any {
                        "..".into()
                    } else {
                        format!("..{}", subpattern((between, ty)))
                    };
                    std::iter::once(between).chain(last.iter().map(item))
                });
                write!(f, "[{}]", commas(first.iter().map(item).chain(rest)))
            }
        }
    }
}
