//! The text of a module's interface with C, in both directions.
//!
//! A C type is written as the IR's type, with `ui8` to `ui128` for unsigned integers, `dec` for a `Dec`, and
//! optionally `= DEFINITION` after a named type, to say the same of its fields.

use super::lexer::Kind;
use super::names::{PatternText, Quoted, commas, name};
use super::parse::{Parsed, Parser};
use crate::{CType, DeclaredField, Diagnostic, Interface, Module, Prototype, Representation, Symbol};
use std::fmt::{self, Display, Formatter};

impl Parser<'_> {
    /// Reads an item of the `c` dialect.
    pub(super) fn c_item(&mut self) -> Parsed<()> {
        if !["c.library", "c.export", "c.import"].contains(&self.peek().text) {
            return self.parse_host_item();
        }
        let (kind, loc) = (self.advance().text, self.peek().loc);
        let symbol = self.symbol()?;
        if kind == "c.library" {
            self.module.interface.library = Some(symbol);
            return Ok(());
        }
        let (mut params, mut fixed_param_count) = (Vec::new(), None);
        self.list("(", ")", |parser| {
            if kind == "c.import" && fixed_param_count.is_none() && parser.eat("...") {
                fixed_param_count = Some(params.len());
            } else {
                params.push(parser.c_field()?);
            }
            Ok(())
        })?;
        self.expect("->")?;
        let result = self.c_type()?;
        let c_name =
            if self.eat("as") { self.take(&[Kind::Str], "a name in quotes")?.content()?.into() } else { symbol };
        let mut prototype = Prototype { c_name, params, fixed_param_count, result, loc };
        if kind == "c.import" {
            prototype.infer_standard_variadic();
        }
        let Interface { exports, imports, .. } = &mut self.module.interface;
        let table = if kind == "c.export" { exports } else { imports };
        match table.insert(symbol, prototype) {
            Some(first) => {
                Err(Diagnostic::error(loc, format!("@{symbol} is declared twice")).with_label(first.loc, "first here"))
            }
            None => Ok(()),
        }
    }

    fn parse_host_item(&mut self) -> Parsed<()> {
        let mut host = self.module.interface.host.take().unwrap_or_default();
        if self.eat("c.layout") {
            let (ty, ()) = (self.ty()?, self.expect("=")?);
            host.representations.insert(ty, self.parse_representation()?);
        } else if self.eat("c.data") {
            let (symbol, (), ty, ()) = (self.symbol()?, self.expect(":")?, self.ty()?, self.expect("=")?);
            host.data.insert(symbol, (ty, self.pattern(ty, &mut Vec::new())?));
        } else if !self.eat("c.platform") {
            return Err(self.unexpected("`c.export`, `c.import` or another item of the `c` dialect"));
        }
        self.module.interface.host = Some(host);
        Ok(())
    }

    fn parse_representation(&mut self) -> Parsed<Representation> {
        let parse_field = |parser: &mut Self| match parser.tokens.get(parser.at + 1).is_some_and(|it| it.text == ":") {
            true => parser
                .expect("padding")
                .and_then(|()| parser.expect(":"))
                .and_then(|()| parser.ty())
                .map(DeclaredField::Padding),
            false => Ok(DeclaredField::Field(parser.member()?.content()?.into())),
        };
        let loc = self.peek().loc;
        if self.eat("transparent") {
            Ok(Representation::Transparent)
        } else if self.eat("simd") {
            Ok(Representation::Vector)
        } else if self.eat("declared") {
            self.list("(", ")", parse_field).map(Representation::Declared)
        } else if !self.eat("function") {
            Err(self.unexpected("`transparent`, `simd`, `declared` or `function`"))
        } else if let [apply, wrap, invoke] = self.list("(", ")", Self::symbol)?[..] {
            Ok(Representation::Function { apply, wrap, invoke })
        } else {
            Err(Diagnostic::error(loc, "`function` takes three symbols"))
        }
    }

    fn c_field(&mut self) -> Parsed<(Symbol, CType)> {
        let name = self.member()?.content()?.into();
        self.expect(":")?;
        Ok((name, self.c_type()?))
    }

    fn c_type(&mut self) -> Parsed<CType> {
        let token = self.peek();
        let unsigned = token.text.strip_prefix("ui").and_then(|bits| bits.parse().ok()).filter(|&bits| bits > 1);
        if let Some(bits) = unsigned {
            self.advance();
            return Ok(CType::Int { bits, is_signed: false });
        }
        match token.text {
            "roc" => {
                let ((), (), is_signed) = (self.expect("roc")?, self.expect("<")?, self.eat("signed"));
                let (ty, ()) = (self.ty()?, self.expect(">")?);
                Ok(CType::Roc { ty, is_signed })
            }
            "dec" => self.expect("dec").map(|()| CType::Dec),
            "{" => self.list("{", "}", Self::c_field).map(CType::Record),
            "[" => self.list("[", "]", Self::c_variant).map(CType::Union),
            "tuple" | "list" => {
                self.advance();
                match (token.text, self.list("<", ">", Self::c_type)?) {
                    ("tuple", items) => Ok(CType::Record((0..).map(|at| at.to_string().into()).zip(items).collect())),
                    (_, mut items) if items.len() == 1 => Ok(CType::List(items.remove(0).into())),
                    _ => Err(Diagnostic::error(token.loc, "`list` takes one type")),
                }
            }
            _ if token.kind == Kind::Symbol && self.tokens[self.at + 1].text == "=" => {
                let (name, ()) = (self.symbol()?, self.expect("=")?);
                Ok(CType::Named(name, self.nested(Self::c_type)?.into()))
            }
            _ => {
                let ty = self.ty()?;
                let create_error =
                    |why| Diagnostic::error(token.loc, format!("passing this type to C is not supported: {why}"));
                CType::of(&self.module, ty).map_err(create_error)
            }
        }
    }

    fn c_variant(&mut self) -> Parsed<(Symbol, Vec<CType>)> {
        let name = self.member()?.content()?.into();
        Ok((name, if self.peek().text == "(" { self.list("(", ")", Self::c_type)? } else { Vec::new() }))
    }
}

fn fields(fields: &[(Symbol, CType)]) -> impl Display {
    commas(fields.iter().map(|(field, ty)| fmt::from_fn(move |f| write!(f, "{}: {ty}", name(*field)))))
}

impl Display for CType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int { bits, is_signed: false } => write!(f, "ui{bits}"),
            Self::Dec => f.write_str("dec"),
            Self::Roc { ty, is_signed } => write!(f, "roc<{}{ty}>", if *is_signed { "signed " } else { "" }),
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Record(all) => write!(f, "{{{}}}", fields(all)),
            Self::Union(variants) => {
                let variants = variants.iter().map(|(variant, payload)| {
                    fmt::from_fn(move |f| match &payload[..] {
                        [] => name(*variant).fmt(f),
                        payload => write!(f, "{}({})", name(*variant), commas(payload.iter())),
                    })
                });
                write!(f, "[{}]", commas(variants))
            }
            Self::Named(symbol, definition) => write!(f, "@{} = {definition}", name(*symbol)),
            _ => self.ir().fmt(f),
        }
    }
}

impl Display for Representation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transparent => f.write_str("transparent"),
            Self::Vector => f.write_str("simd"),
            Self::Declared(order) => {
                let order = order.iter().map(|field| match *field {
                    DeclaredField::Field(field) => name(field).to_string(),
                    DeclaredField::Padding(ty) => format!("padding: {ty}"),
                });
                write!(f, "declared({})", commas(order))
            }
            &Self::Function { apply, wrap, invoke } => {
                write!(f, "function(@{}, @{}, @{})", name(apply), name(wrap), name(invoke))
            }
        }
    }
}

fn format_host_items(module: &Module) -> Vec<(&'static str, String)> {
    let Some(host) = &module.interface.host else { return Vec::new() };
    let layouts = host.representations.iter().map(|(ty, it)| ("c.layout", format!("{ty} = {it}")));
    let data = host.data.iter().map(|(&symbol, &(ty, ref pattern))| {
        ("c.data", format!("@{} : {ty} = {}", name(symbol), PatternText { module, params: &[], pattern, ty }))
    });
    [("c.platform", String::new())].into_iter().chain(layouts).chain(data).collect()
}

impl Interface {
    /// The name of each item and the rest of its line. Kernels are written with their bodies instead.
    pub(super) fn items(&self, module: &Module) -> impl Iterator<Item = (&'static str, String)> {
        let line = |(symbol, it): (&Symbol, &Prototype)| {
            let alias =
                if it.c_name == *symbol { String::new() } else { format!(" as {}", Quoted(it.c_name.as_str())) };
            let mut params: Vec<_> = it.params.chunks(1).map(|param| fields(param).to_string()).collect();
            it.fixed_param_count.into_iter().for_each(|index| params.insert(index, "...".into()));
            format!("@{}({}) -> {}{alias}", name(*symbol), params.join(", "), it.result)
        };
        let library = self.library.map(|library| ("c.library", format!("@{}", name(library))));
        let imports = self.imports.iter().map(move |it| ("c.import", line(it)));
        let exports = self.exports.iter().map(move |it| ("c.export", line(it)));
        library.into_iter().chain(format_host_items(module)).chain(imports).chain(exports)
    }
}
