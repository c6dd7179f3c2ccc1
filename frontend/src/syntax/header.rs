//! The headers of apps, packages, platforms and modules.

use super::Parsed;
use super::ast::{
    Dependency, Header, HeaderKind, Name, Path, PlatformHeader, Requirement, SymbolBinding, Type, TypeDeclaration,
    TypeForm, TypeKind,
};
use super::lexer::Token;
use super::parser::Parser;
use crate::targets::Targets;
use terrace_dialects::{Diagnostic, Loc};

/// In a dependency record, this shorthand names a version of Roc's compiler.
const COMPILER_SHORTHAND: &str = "roc";

impl Parser<'_> {
    pub(super) fn parse_header(&mut self) -> Parsed<Option<Header>> {
        if self.sees_word("platform") && self.is_at(self.at + 1, "\"") {
            return self.parse_platform_header().map(Some);
        }
        let kind = match () {
            _ if !self.is_at(self.at + 1, "[") => return Ok(None),
            _ if self.sees_word("app") => HeaderKind::App,
            _ if self.sees_word("package") => HeaderKind::Package,
            _ if self.sees_word("module") => HeaderKind::Module,
            _ if self.sees_word("hosted") => {
                let error = Diagnostic::error(self.loc(), "`hosted` modules are not supported");
                return Err(
                    error.with_help("annotate the functions in a type module, and list them in the platform's header")
                );
            }
            _ => return Ok(None),
        };
        self.at += 1;
        let exposes = self.parse_exposes()?;
        let has_dependencies = !matches!(kind, HeaderKind::Module) && self.sees("{");
        let dependencies = if has_dependencies { self.parse_dependencies()? } else { Vec::new() };
        Ok(Some(Header { kind, exposes, dependencies }))
    }

    fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.report_unexpected(&format!("`{word}`")) }
    }

    pub(super) fn parse_delimited<T>(
        &mut self,
        [open, close]: [&'static str; 2],
        item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        self.expect_mark(open)?;
        self.parse_list(close, item)
    }

    pub(super) fn parse_located_string(&mut self) -> Parsed<(String, Loc)> {
        let start = self.loc();
        Ok((self.parse_plain_string()?, self.span_from(start)))
    }

    /// `name:`
    pub(super) fn parse_key(&mut self, what: &str) -> Parsed<Name> {
        let key = self.parse_lower(what)?;
        self.expect_mark(":").map(|()| key)
    }

    fn parse_exposes(&mut self) -> Parsed<Vec<Path>> {
        self.parse_delimited(["[", "]"], |parser| {
            Ok([parser.parse_name()?].into_iter().chain(parser.parse_suffix()?).collect())
        })
    }

    fn parse_dependencies(&mut self) -> Parsed<Vec<Dependency>> {
        let mut dependencies = self.parse_delimited(["{", "}"], |parser| {
            let (shorthand, is_platform) = (parser.parse_key("a package's name")?, parser.eat_word("platform"));
            let (location, loc) = parser.parse_located_string()?;
            Ok(Dependency { shorthand, location, is_platform, loc })
        })?;
        dependencies
            .retain(|dependency| dependency.is_platform || dependency.shorthand.text.as_str() != COMPILER_SHORTHAND);
        match dependencies.iter().filter(|dependency| dependency.is_platform).nth(1) {
            Some(second) => Err(Diagnostic::error(second.loc, "a header can name only one platform")),
            None => Ok(dependencies),
        }
    }

    fn parse_platform_header(&mut self) -> Parsed<Header> {
        self.at += 1;
        let (_, loc) = self.parse_located_string()?;
        self.expect_word("requires")?;
        // The older form is `requires {} { ... }`.
        if self.sees("{") && self.is_at(self.at + 1, "}") && self.is_at(self.at + 2, "{") {
            self.at += 2;
        }
        let requirements = self.parse_delimited(["{", "}"], Self::parse_requirement)?;
        let exposes = self.expect_word("exposes").and_then(|()| self.parse_exposes())?;
        let dependencies = self.expect_word("packages").and_then(|()| self.parse_dependencies())?;
        let provides = self.expect_word("provides").and_then(|()| self.parse_symbol_bindings())?;
        let has_hosted = self.is_at(self.at + 1, "{") && self.eat_word("hosted");
        let hosted = if has_hosted { self.parse_symbol_bindings()? } else { Vec::new() };
        let mut targets = Targets { loc, inputs_directory: "targets".into(), entries: Vec::new() };
        let mut wasm_settings = Vec::new();
        if self.is_at(self.at + 1, ":") && self.is_at(self.at + 2, "{") && self.eat_word("targets") {
            self.at += 1;
            self.parse_delimited(["{", "}"], |parser| parser.parse_targets_field(&mut targets, &mut wasm_settings))?;
        }
        let kind =
            HeaderKind::Platform(Box::new(PlatformHeader { requirements, provides, hosted, targets, wasm_settings }));
        Ok(Header { kind, exposes, dependencies })
    }

    fn parse_requirement(&mut self) -> Parsed<Requirement> {
        let parse_alias = |parser: &mut Self| {
            let (name, ()) = (parser.parse_upper("a type's name")?, parser.expect_mark(":")?);
            let variable = parser.parse_lower("a type variable")?;
            let body = Type { kind: TypeKind::Variable(variable.text), loc: variable.loc };
            Ok((
                variable,
                TypeDeclaration { name, parameters: Vec::new(), form: TypeForm::Alias, body, items: Vec::new() },
            ))
        };
        let mut aliases = Vec::new();
        if self.eat("[") {
            aliases = self.parse_list("]", parse_alias)?;
            self.expect_mark("for")?;
        }
        Ok(Requirement { aliases, name: self.parse_key("a required name")?, ty: self.parse_type()? })
    }

    fn parse_symbol_bindings(&mut self) -> Parsed<Vec<SymbolBinding>> {
        self.parse_delimited(["{", "}"], |parser| {
            let ((symbol, loc), ()) = (parser.parse_located_string()?, parser.expect_mark(":")?);
            let owner = if matches!(parser.peek(0), Token::Upper(_)) { parser.parse_path()? } else { Vec::new() };
            let is_name = matches!((parser.peek(0), &owner[..]), (Token::Lower(_), []) | (Token::DotLower(_), [_, ..]));
            let name = if is_name { parser.parse_name()? } else { parser.report_unexpected("a value's name")? };
            Ok(SymbolBinding { symbol: Name { text: symbol.into(), loc }, owner: owner.into(), name })
        })
    }
}
