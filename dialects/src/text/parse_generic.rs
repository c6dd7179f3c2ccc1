//! Builds a module from its generic form, which MLIR's own parser has read, however MLIR last printed it.
//!
//! Types and attributes arrive as MLIR's text for them. An attribute without a dialect that no declaration names is
//! ignored: MLIR adds such defaults to its own ops.

use super::lexer::{Kind, Token, tokenize};
use super::parse::{Parsed, Parser};
use crate::{
    Attr, Block, Diagnostic, Dictionary, Func, Loc, Module, Op, Pattern, Registry, Stage, Symbol, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

pub struct GenericOp {
    pub name: String,
    pub loc: Loc,
    /// The [`id`](GenericValue::id) of each operand.
    pub operands: Vec<usize>,
    pub results: Vec<GenericValue>,
    /// Each name, with the text of its value.
    pub attributes: Vec<(String, String)>,
    pub regions: Vec<GenericBlock>,
}

pub struct GenericValue {
    pub id: usize,
    pub ty: String,
}

#[derive(Default)]
pub struct GenericBlock {
    pub params: Vec<GenericValue>,
    pub ops: Vec<GenericOp>,
}

impl GenericOp {
    fn find_attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn create_error(&self, message: &str) -> Diagnostic {
        Diagnostic::error(self.loc, format!("`{}`: {message}", self.name))
    }

    fn get_region(&self) -> Parsed<&GenericBlock> {
        if let [region] = &self.regions[..] { Ok(region) } else { Err(self.create_error("expected one region")) }
    }
}

/// Reads and verifies the module whose `builtin.module` op is `root`.
pub fn read_generic(root: &GenericOp, registry: &Registry) -> Result<Module, Vec<Diagnostic>> {
    let mut reader = Reader { parser: Parser::new("", registry), values: FxHashMap::default() };
    reader.read_module(root).map_err(|error| vec![error])?;
    crate::verify_all(&reader.parser.module)?;
    Ok(reader.parser.module)
}

struct Reader<'a> {
    parser: Parser<'a>,
    /// The values of the current function, by [`GenericValue::id`].
    values: FxHashMap<usize, Value>,
}

impl<'a> Parser<'a> {
    /// Runs `parse` on the start of `text`, whose errors are reported at `loc`.
    fn parse_text<T>(&mut self, text: &str, loc: Loc, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let tokens = tokenize(Symbol::new(text).as_str(), loc.file).map_err(|error| Diagnostic { loc, ..error })?;
        let tokens = tokens.into_iter().map(|token| Token { loc, ..token }).collect();
        let outer = (std::mem::replace(&mut self.tokens, tokens), std::mem::take(&mut self.at));
        let parsed = parse(self);
        (self.tokens, self.at) = outer;
        parsed
    }

    fn parse_attribute<T>(
        &mut self,
        op: &GenericOp,
        name: &str,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let text = op.find_attribute(name).ok_or_else(|| op.create_error(&format!("it has no attribute `{name}`")))?;
        self.parse_text(text, op.loc, parse)
    }

    fn parse_string(&mut self) -> Parsed<String> {
        self.take(&[Kind::Str], "a string")?.content()
    }

    fn parse_indices(&mut self) -> Parsed<Vec<u32>> {
        self.list("[", "]", Self::count)
    }

    /// A string that holds a pattern, in which `%N` binds `params[N]`.
    fn parse_quoted_pattern(&mut self, ty: Type, params: &[Value]) -> Parsed<Pattern> {
        let (loc, text) = (self.peek().loc, self.parse_string()?);
        let create_token = |index| Token { kind: Kind::Value, text: Symbol::from(format!("%{index}")).as_str(), loc };
        let mut params = (0..params.len()).map(create_token).zip(params.iter().copied()).collect();
        self.parse_text(&text, loc, |parser| parser.pattern(ty, &mut params))
    }

    /// The attribute that the syntax of `op` calls `name`.
    fn parse_inherent_attribute(&mut self, op: &Op, name: &str) -> Parsed<Attr> {
        let get_type = |values: &[Value]| values.first().map_or(Type::UNIT, |&value| self.locals.ty(value));
        let (subject, result) = (get_type(&op.operands), get_type(&op.results));
        Ok(match name {
            "symbol" => Attr::Symbol(self.symbol()?),
            "label" => {
                let name = Symbol::from(self.parse_string()?).as_str();
                Attr::Label(*self.labels.entry(name).or_insert_with(|| self.locals.label()))
            }
            "predicate" => {
                let (token, mut keywords) = (self.peek(), op.def.keywords.iter());
                let keyword = match token.text.parse() {
                    Ok(index) => keywords.nth(index),
                    Err(_) => keywords.find(|keyword| **keyword == token.text.trim_matches('"')),
                };
                Attr::Keyword(keyword.ok_or_else(|| self.unexpected(&op.def.keywords.join(" or ")))?)
            }
            "value" => Attr::Number(self.number(result)?),
            "literal" => Attr::Literal(self.parse_quoted_pattern(result, &[])?.into()),
            "variant" => Attr::Variant(self.count()?),
            "field" => Attr::Field(self.count()?),
            "fields" => Attr::Fields(self.parse_indices()?),
            "fastmath" => {
                self.expect("#arith.fastmath").and_then(|()| self.parse_fast_math_flags()).map(Attr::FastMath)?
            }
            "cases" => Attr::Cases(self.list("[", "]", |parser| parser.list("[", "]", Self::parse_case))?),
            _ => {
                let mut params = op.regions.iter().map(|region| &region.params[..]);
                let parse_arm =
                    |parser: &mut Self| parser.parse_quoted_pattern(subject, params.next().unwrap_or_default());
                Attr::Patterns(self.list("[", "]", parse_arm)?)
            }
        })
    }

    fn parse_case(&mut self) -> Parsed<u128> {
        let key = self.number(Type::I128)?;
        if self.eat(":") {
            self.ty()?;
        }
        Ok(key)
    }

    fn read_dictionary(&mut self, op: &GenericOp) -> Parsed<Dictionary> {
        let mut dictionary = Dictionary::default();
        for (name, text) in &op.attributes {
            if name.contains('.') || self.registry.attributes.contains_key(name.as_str()) {
                let def = self.find_attribute(name, op.loc)?;
                let text = text.strip_prefix("#hl.value<").unwrap_or(text);
                dictionary.insert(def, self.parse_text(text, op.loc, |parser| parser.parse_parameters(def.syntax))?);
            }
        }
        Ok(dictionary)
    }
}

impl Reader<'_> {
    fn read_module(&mut self, root: &GenericOp) -> Parsed<()> {
        let (parser, items) = (&mut self.parser, &root.get_region()?.ops);
        let attributes = root.attributes.iter().filter(|(name, _)| name.starts_with("terrace."));
        let attributes: Vec<_> = attributes.map(|(name, value)| format!("{name} = {value}")).collect();
        let stage = parser.parse_text(&format!("{{{}}}", attributes.join(", ")), root.loc, Parser::attributes)?;
        parser.module.stage = stage.unwrap_or(Stage::Hl);
        let (types, others): (Vec<_>, Vec<_>) = items.iter().partition(|op| op.name.ends_with(".type"));
        let names = types.iter().map(|op| parser.parse_attribute(op, "name", Parser::parse_string).map(Symbol::from));
        let names = names.collect::<Parsed<Vec<_>>>()?;
        parser.type_names.extend(&names);
        for (op, name) in types.into_iter().zip(names) {
            let definition = parser.parse_attribute(op, "type", Parser::ty)?;
            if parser.module.types.insert(name, definition).is_some() {
                return Err(op.create_error(&format!("the type @{name} is defined twice")));
            }
        }
        others.into_iter().try_for_each(|op| match op.name.split_once('.') {
            Some(("rc", "cell")) => self.read_cell(op),
            Some(("hl" | "flow" | "rc", kind @ ("func" | "global"))) => self.read_func(op, kind == "global"),
            Some(("c", _)) => {
                let text = self.parser.parse_attribute(op, "text", Parser::parse_string)?;
                self.parser.parse_text(&format!("{} {text}", op.name), op.loc, Parser::c_item)
            }
            _ => Err(op.create_error("expected a function, a global or a type")),
        })
    }

    fn read_cell(&mut self, op: &GenericOp) -> Parsed<()> {
        let [ty, sizes, small, unshared] = ["type", "sizes", "small", "unshared"].map(|name| op.find_attribute(name));
        let small = small.filter(|&variants| variants != "[]").map_or(String::new(), |it| format!("small {it}"));
        let unshared = if unshared == Some("true") { "unshared" } else { "" };
        let text = format!("rc.cell {} sizes {} {small} {unshared}", ty.unwrap_or_default(), sizes.unwrap_or_default());
        self.parser.parse_text(&text, op.loc, Parser::cell)
    }

    fn read_func(&mut self, op: &GenericOp, is_global: bool) -> Parsed<()> {
        let name = self.parser.parse_attribute(op, "sym_name", Parser::parse_string)?.into();
        let &TypeKind::Func(_, result) = self.parser.parse_attribute(op, "function_type", Parser::ty)?.kind() else {
            return Err(op.create_error("`function_type` must be a function type"));
        };
        if op.find_attribute("kernel").is_some() {
            let parse_flags = |parser: &mut Parser| parser.list("[", "]", |parser| Ok(parser.number(Type::I1)? == 1));
            let noalias = self.parser.parse_attribute(op, "noalias", parse_flags)?;
            self.parser.module.interface.kernels.insert(name, noalias);
        }
        let (body, dictionary) = (self.read_block(op.get_region()?, op)?, self.parser.read_dictionary(op)?);
        let func = Func::new(name, result, body, std::mem::take(&mut self.parser.locals), op.loc);
        self.values.clear();
        self.parser.labels.clear();
        match self.parser.module.funcs.insert(name, Func { is_global, dictionary, ..func }) {
            Some(_) => Err(op.create_error(&format!("@{name} is defined twice"))),
            None => Ok(()),
        }
    }

    fn define_values(&mut self, values: &[GenericValue], loc: Loc) -> Parsed<Vec<Value>> {
        let define = |value: &GenericValue| {
            let ty = self.parser.parse_text(&value.ty, loc, Parser::ty)?;
            Ok(*self.values.entry(value.id).or_insert(self.parser.locals.value(ty)))
        };
        values.iter().map(define).collect()
    }

    fn read_block(&mut self, block: &GenericBlock, parent: &GenericOp) -> Parsed<Block> {
        let params = self.define_values(&block.params, parent.loc)?;
        if parent.find_attribute("borrowed").is_some() {
            for index in self.parser.parse_attribute(parent, "borrowed", Parser::parse_indices)? {
                let missing = || parent.create_error(&format!("it has no parameter {index} to borrow"));
                self.parser.locals.set_borrowed(*params.get(index as usize).ok_or_else(missing)?, true);
            }
        }
        Ok(Block { params, ops: block.ops.iter().map(|op| self.read_op(op)).collect::<Parsed<_>>()? })
    }

    fn read_op(&mut self, generic: &GenericOp) -> Parsed<Op> {
        let def = self.parser.find_op(&generic.name, generic.loc)?;
        let operands: Option<Vec<_>> = generic.operands.iter().map(|id| self.values.get(id).copied()).collect();
        let operands = operands.ok_or_else(|| generic.create_error("an operand is not defined here"))?;
        let regions: Parsed<Vec<_>> = generic.regions.iter().map(|region| self.read_block(region, generic)).collect();
        let mut op = Op::new(def, operands).at(generic.loc).with_regions(regions?);
        op.results.extend(self.define_values(&generic.results, generic.loc)?);
        op.dictionary = self.parser.read_dictionary(generic)?;
        for name in def.pieces().attribute_names() {
            if name != "fastmath" || generic.find_attribute(name).is_some_and(|flags| !flags.ends_with("<none>")) {
                let attr =
                    self.parser.parse_attribute(generic, name, |parser| parser.parse_inherent_attribute(&op, name))?;
                op.attrs.push(attr);
            }
        }
        Ok(op)
    }
}
