//! Statements, and a file's imports.

use super::Parsed;
use super::ast::{
    File, Header, HeaderKind, Import, ImportBase, ModuleImport, Name, PatternKind, Statement, TypeDeclaration,
    TypeForm, WhereAlias,
};
use super::lexer::Token;
use super::parser::Parser;
use super::targets::apply_wasm_settings;
use terrace_dialects::Diagnostic;

/// Adds `statement`, joined with the annotation before it if that names what it defines.
fn append_statement(statements: &mut Vec<Statement>, mut statement: Statement) {
    if let Statement::Define { pattern, annotation: slot, .. } = &mut statement
        && let PatternKind::Name(defined) | PatternKind::Var(defined) = pattern.kind
        && let Some(Statement::Declare { annotation, is_var, .. }) =
            statements.pop_if(|last| matches!(last, Statement::Declare { name, .. } if name.text == defined))
    {
        *slot = Some(annotation);
        if is_var {
            pattern.kind = PatternKind::Var(defined);
        }
    }
    statements.push(statement);
}

impl Parser<'_> {
    pub fn parse_file(mut self) -> Result<File, Vec<Diagnostic>> {
        let mut file = File { header: self.parse_header().map_err(|error| vec![error])?, ..File::default() };
        self.parse_definitions(&Token::End, |parser| match parser.sees("import") {
            true => parser.parse_import().map(|import| file.imports.push(import)),
            false => parser.parse_statement().map(|statement| append_statement(&mut file.statements, statement)),
        });
        if let Some(Header { kind: HeaderKind::Platform(platform), .. }) = &mut file.header
            && self.errors.is_empty()
        {
            self.errors
                .extend(apply_wasm_settings(&platform.wasm_settings, &file.statements, &mut platform.targets).err());
        }
        if self.errors.is_empty() { Ok(file) } else { Err(self.errors) }
    }

    /// Statements up to and including `end`.
    pub fn parse_statements(&mut self, end: Token) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while *self.peek(0) != end {
            append_statement(&mut statements, self.parse_nested(Self::parse_statement)?);
        }
        self.at += 1;
        statements.shrink_to_fit();
        Ok(statements)
    }

    /// The index of the token after the pattern that starts here, judged by the outermost tokens alone.
    pub fn skip_pattern(&self) -> usize {
        let mut index = self.at + usize::from(self.sees("var"));
        let is_tag = matches!(self.lexeme(index).token, Token::Upper(_));
        index = self.skip_group(index);
        while is_tag && (matches!(self.lexeme(index).token, Token::DotUpper(_)) || self.is_at(index, ".")) {
            index += 1;
        }
        if is_tag && !self.lexeme(index).after_space && (self.is_at(index, "(") || self.is_at(index, "{")) {
            index = self.skip_group(index);
        }
        if self.is_at(index, "as") { index + 2 } else { index }
    }

    fn parse_statement(&mut self) -> Parsed<Statement> {
        let start = self.loc();
        match (self.peek(0), &self.lexeme(self.skip_pattern()).token) {
            (Token::Mark("import"), _) => Err(Diagnostic::error(start, "imports belong at the top level of a file")),
            (Token::Mark("expect" | "expect!"), _) => {
                let is_effectful = self.sees("expect!");
                self.at += 1;
                Ok(Statement::Expect { condition: self.parse_expr()?, loc: self.span_from(start), is_effectful })
            }
            (_, Token::Mark("=")) => {
                let pattern = self.parse_pattern()?;
                self.expect_mark("=")?;
                Ok(Statement::Define { pattern, annotation: None, value: self.parse_expr()? })
            }
            (Token::Lower(_) | Token::Mark("var"), Token::Mark(":")) => {
                let (is_var, name) = (self.eat("var"), self.parse_lower("a name")?);
                self.expect_mark(":")?;
                Ok(Statement::Declare { name, is_var, annotation: self.parse_annotation()? })
            }
            (Token::Upper(_), Token::Mark(":" | ":=" | "::")) => self.parse_type_declaration().map(Statement::Type),
            (Token::Lower(_), Token::DotUpper(_)) => {
                let (variable, name, parameters) =
                    (self.parse_name()?, self.parse_name()?, self.parse_type_parameters()?);
                self.expect_mark(":")?;
                Ok(Statement::Constraints(WhereAlias { variable, name, parameters, clauses: self.parse_clauses()? }))
            }
            (Token::Lower(_), Token::Mark("->")) => self.parse_var_update_statement(),
            _ => self.parse_expr_or_pun().map(Statement::Expr),
        }
    }

    fn parse_type_parameters(&mut self) -> Parsed<Vec<Name>> {
        let parameter = |parser: &mut Self| {
            let loc = parser.loc();
            if parser.eat("_") { Ok(Name { text: "_".into(), loc }) } else { parser.parse_lower("a type variable") }
        };
        if self.eat_call() { self.parse_list(")", parameter) } else { Ok(Vec::new()) }
    }

    fn parse_type_declaration(&mut self) -> Parsed<TypeDeclaration> {
        let (name, parameters) = (self.parse_name()?, self.parse_type_parameters()?);
        let form = match self.peek(0) {
            Token::Mark(":=") => TypeForm::Nominal,
            Token::Mark("::") => TypeForm::Opaque,
            Token::Mark(":") => TypeForm::Alias,
            _ => return self.report_unexpected("`:`, `:=` or `::`"),
        };
        self.at += 1;
        let body = self.parse_annotation()?.ty;
        let mut items = Vec::new();
        if self.sees(".") && form == TypeForm::Alias {
            let error = Diagnostic::error(self.loc(), "an alias cannot have associated items");
            return Err(error.with_help("declare a nominal type with `:=`"));
        } else if self.eat(".") {
            self.expect_mark("{")?;
            self.parse_definitions(&Token::Mark("}"), |parser| {
                parser.parse_nested(Self::parse_statement).map(|statement| append_statement(&mut items, statement))
            });
        }
        Ok(TypeDeclaration { name, parameters, form, body, items })
    }

    pub(super) fn parse_plain_string(&mut self) -> Parsed<String> {
        Ok(self.parse_text(|parser| parser.report_unexpected::<()>("plain text"))?.first)
    }

    fn parse_import(&mut self) -> Parsed<Import> {
        let start = self.loc();
        self.expect_mark("import")?;
        if self.sees("\"") {
            let path = self.parse_plain_string()?;
            self.expect_mark("as")?;
            let name = self.parse_lower("a name")?;
            self.expect_mark(":")?;
            return Ok(Import::File { path, name, ty: self.parse_type()?, loc: self.span_from(start) });
        }
        let base = self.parse_import_base()?;
        let is_packaged = matches!((&base, self.peek(0)), (ImportBase::Package(_), Token::DotUpper(_)));
        let mut file = vec![if is_packaged { self.parse_name()? } else { self.parse_upper("a module's name")? }];
        while !is_packaged && self.eat("/") {
            file.push(self.parse_upper("a module's name")?);
        }
        let (nested, loc) = (self.parse_suffix()?, self.span_from(start));
        let own_name = *nested.last().unwrap_or(&file[file.len() - 1]);
        let name = if self.eat("as") { self.parse_upper("a module's name")? } else { own_name };
        let mut exposing = Vec::new();
        if self.eat_word("exposing") {
            self.expect_mark("[")?;
            exposing = self.parse_list("]", |parser| {
                let name = parser.parse_name()?;
                // `Color.*` also exposes the type's tags, which need no import.
                if parser.eat(".") {
                    parser.expect_mark("*")?;
                }
                Ok((name, if parser.eat("as") { parser.parse_name()? } else { name }))
            })?;
        }
        Ok(Import::Module(ModuleImport { base, file, nested, name, exposing, loc }))
    }

    fn parse_import_base(&mut self) -> Parsed<ImportBase> {
        if matches!((self.peek(0), self.peek(1)), (Token::Lower(_), Token::DotUpper(_))) {
            return self.parse_name().map(ImportBase::Package);
        }
        if self.eat("/") {
            return Ok(ImportBase::Root);
        }
        let mut levels = 0;
        while self.sees(".") || self.sees("..") {
            levels += usize::from(self.sees(".."));
            self.at += 1;
            self.expect_mark("/")?;
        }
        Ok(ImportBase::Up(levels))
    }
}
