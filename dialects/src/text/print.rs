//! Prints the readable form, following each op's declared syntax.

use super::names::{self, Names, PatternText, Quoted, commas, name};
use super::syntax::Piece;
use crate::types::is_tuple;
use crate::{Block, Control, Func, Loc, Module, Op, Type, Value};
use std::cell::Cell;
use std::fmt::{self, Display, Formatter};

/// Deeper regions are not indented further, so that the text stays linear in the size of the IR.
const MAX_INDENT: usize = 60;

pub(super) fn indent(depth: usize) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{:1$}", "", 2 * depth.min(MAX_INDENT)))
}

pub(super) fn module_attributes(module: &Module) -> impl Display {
    fmt::from_fn(move |f| {
        write!(f, "{{terrace.version = \"{}\", terrace.stage = \"{}\"", super::VERSION, module.stage)?;
        module.attributes.iter().try_for_each(|(key, value)| write!(f, ", terrace.{key} = {}", Quoted(value)))?;
        f.write_str("}")
    })
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.print(f, &Cell::new(None))
    }
}

impl Module {
    /// The lines of the text, each with the location of the first op on it.
    pub fn lines(&self) -> Vec<(String, Loc)> {
        struct Lines<'a>(Vec<(String, Loc)>, String, &'a Cell<Option<Loc>>);
        impl fmt::Write for Lines<'_> {
            fn write_str(&mut self, mut text: &str) -> fmt::Result {
                let Self(lines, line, at) = self;
                while let Some((end, rest)) = text.split_once('\n') {
                    lines.push((std::mem::take(line) + end, at.take().unwrap_or(Loc::UNKNOWN)));
                    text = rest;
                }
                line.write_str(text)
            }
        }
        let at = Cell::new(None);
        let mut lines = Lines(Vec::new(), String::new(), &at);
        _ = fmt::write(&mut lines, format_args!("{}", fmt::from_fn(|f| self.print(f, &at))));
        lines.0
    }

    fn print(&self, f: &mut Formatter<'_>, at: &Cell<Option<Loc>>) -> fmt::Result {
        writeln!(f, "module attributes {} {{", module_attributes(self))?;
        for (symbol, definition) in &self.types {
            writeln!(f, "  {}.type @{} = {definition}", self.stage, name(*symbol))?;
        }
        for (ty, sizes) in &self.cells {
            write!(f, "  rc.cell {ty} sizes {sizes:?}")?;
            self.small.get(ty).map_or(Ok(()), |variants| write!(f, " small {variants:?}"))?;
            writeln!(f, "{}", if self.unshared.contains(ty) { " unshared" } else { "" })?;
        }
        self.interface.items(self).try_for_each(|(name, text)| writeln!(f, "  {name} {text}"))?;
        let has_preamble =
            !self.types.is_empty() || !self.cells.is_empty() || self.interface.items(self).next().is_some();
        for (index, func) in self.funcs.values().enumerate() {
            let gap = if index == 0 && !has_preamble { "" } else { "\n" };
            write!(f, "{gap}  ")?;
            Printer { module: self, func, names: &Names::new(func), at }.func(f, 1)?;
        }
        f.write_str("}\n")
    }
}

impl Func {
    /// This function of `module`, as text.
    pub fn display<'a>(&'a self, module: &'a Module) -> impl Display {
        fmt::from_fn(move |f| Printer { module, func: self, names: &Names::new(self), at: &Cell::new(None) }.func(f, 0))
    }
}

impl Op {
    /// This op of `func` as one line, with `{...}` for its regions.
    pub fn display<'a>(&'a self, module: &'a Module, func: &'a Func, names: &'a Names) -> impl Display {
        fmt::from_fn(move |f| Printer { module, func, names, at: &Cell::new(None) }.op(f, self, None))
    }
}

struct Printer<'a> {
    module: &'a Module,
    func: &'a Func,
    names: &'a Names,
    /// The location of the first thing on this line, for a writer that reads it and clears it.
    at: &'a Cell<Option<Loc>>,
}

fn only_yields(op: &Op) -> bool {
    op.def.control == Control::Yield && op.operands.is_empty() && op.dictionary.is_empty()
}

impl Printer<'_> {
    fn func(&self, f: &mut Formatter<'_>, depth: usize) -> fmt::Result {
        let (func, stage) = (self.func, self.module.stage);
        self.at.set(Some(func.loc));
        if func.is_global {
            write!(f, "{stage}.global @{} : {} ", name(func.name), func.result)?;
        } else if let Some(noalias) = self.module.interface.kernels.get(&func.name) {
            let params = func.params().chunks(1).zip(noalias).map(|(param, &is_noalias)| {
                format!("{}{}", if is_noalias { "noalias " } else { "" }, self.params(param))
            });
            write!(f, "{stage}.kernel @{}({}) -> {} ", name(func.name), commas(params), func.result)?;
        } else {
            write!(f, "{stage}.func @{}({}) -> {} ", name(func.name), self.params(func.params()), func.result)?;
        }
        if !func.dictionary.is_empty() {
            write!(f, "attributes {} ", func.dictionary)?;
        }
        self.block(f, &func.body, depth)?;
        writeln!(f)
    }

    fn param(&self, param: Value) -> impl Display {
        let mode = if self.func.locals.is_borrowed(param) { "borrowed " } else { "" };
        fmt::from_fn(move |f| write!(f, "{mode}{}", self.names.value(param)))
    }

    fn params(&self, params: &[Value]) -> impl Display {
        commas(
            params.iter().map(move |&it| fmt::from_fn(move |f| write!(f, "{}: {}", self.param(it), self.func.ty(it)))),
        )
    }

    fn values(&self, values: &[Value]) -> impl Display {
        commas(values.iter().map(|&value| self.names.value(value)))
    }

    fn types(&self, values: &[Value]) -> impl Display {
        commas(values.iter().map(|&value| self.func.ty(value)))
    }

    fn block(&self, f: &mut Formatter<'_>, block: &Block, depth: usize) -> fmt::Result {
        match &block.ops[..] {
            [only] if only_yields(only) => return f.write_str("{}"),
            [only] if only.regions.is_empty() && only.def.control != Control::Return => {
                f.write_str("{ ")?;
                self.op(f, only, None)?;
                return f.write_str(" }");
            }
            _ => f.write_str("{\n")?,
        }
        for op in block.ops.iter().filter(|op| !only_yields(op)) {
            indent(depth + 1).fmt(f)?;
            self.op(f, op, Some(depth + 1))?;
            writeln!(f)?;
        }
        write!(f, "{}}}", indent(depth))
    }

    /// Without a depth, regions are left out.
    fn op(&self, f: &mut Formatter<'_>, op: &Op, depth: Option<usize>) -> fmt::Result {
        self.at.set(self.at.get().or(Some(op.loc)));
        if !op.results.is_empty() {
            write!(f, "{} = ", self.values(&op.results))?;
        }
        f.write_str(op.def.name)?;
        let syntax = op.def.pieces();
        if let Err(why) = syntax.check(op) {
            return write!(f, " <malformed: {why}>");
        }
        let (mut space, mut used, mut regions) = (true, 0usize, op.regions.iter());
        for &piece in &syntax.0 {
            let rest = &op.operands[used..];
            let is_absent = match piece {
                Piece::Space => {
                    space = true;
                    continue;
                }
                Piece::Rest | Piece::Payload | Piece::Carried => rest.is_empty(),
                Piece::OptionalTypes => op.results.is_empty(),
                Piece::Unchanged => op.fields().is_empty(),
                Piece::FastMath => op.fast_math().is_none(),
                Piece::Else => matches!(&op.regions[1].ops[..], [only] if only_yields(only)),
                _ => false,
            };
            if is_absent {
                continue;
            }
            if std::mem::take(&mut space) {
                f.write_str(" ")?;
            }
            match (piece, depth) {
                (Piece::Region | Piece::Cases | Piece::Arms, None) => f.write_str("{...}")?,
                (Piece::Else, None) => f.write_str("else {...}")?,
                (Piece::Region | Piece::Else, Some(depth)) => {
                    let region = regions.next().ok_or(fmt::Error)?;
                    f.write_str(if piece == Piece::Else { "else " } else { "" })?;
                    if !region.params.is_empty() && !syntax.has(Piece::Carried) {
                        write!(f, "({}) ", self.params(&region.params))?;
                    }
                    self.block(f, region, depth)?;
                }
                (Piece::Cases | Piece::Arms, Some(depth)) => self.arms(f, op, piece, depth)?,
                _ => self.piece(f, op, piece, used)?,
            }
            used += usize::from(piece == Piece::Operand);
        }
        if op.dictionary.is_empty() { Ok(()) } else { write!(f, " attributes {}", op.dictionary) }
    }

    /// Prints a piece that is not a region, after `used` single operands.
    fn piece(&self, f: &mut Formatter<'_>, op: &Op, piece: Piece, used: usize) -> fmt::Result {
        let rest = &op.operands[used..];
        let type_of = |value: Option<&Value>| value.map_or(Type::UNIT, |&value| self.func.ty(value));
        let (result, subject) = (type_of(op.results.first()), type_of(op.operands[..used].last()));
        match piece {
            Piece::Text(text) => f.write_str(text),
            Piece::Operand => f.write_str(self.names.value(rest[0])),
            Piece::Rest => self.values(rest).fmt(f),
            Piece::Payload => write!(f, "({})", self.values(rest)),
            Piece::Symbol => write!(f, "@{}", name(op.symbol())),
            Piece::Label => f.write_str(self.names.label(op.label())),
            Piece::FastMath => f.write_str(&op.fast_math().unwrap_or_default()),
            Piece::Keyword => f.write_str(op.keyword()),
            Piece::Number => names::number(op.number(), result).fmt(f),
            Piece::Literal => {
                PatternText { module: self.module, params: &[], pattern: op.literal(), ty: result }.fmt(f)
            }
            Piece::Variant => match if op.def.pieces().has(Piece::Payload) { result } else { subject } {
                record if self.module.fields(record).is_some() => Ok(()),
                union => names::variant(self.module, union, op.variant().into()).fmt(f),
            },
            Piece::Field | Piece::Index => {
                let fields = self.module.fields(subject).filter(|fields| !is_tuple(fields));
                match fields.and_then(|fields| fields.get(op.field() as usize)) {
                    Some(field) => name(field.name).fmt(f),
                    None => op.field().fmt(f),
                }
            }
            Piece::Types if op.results.is_empty() => f.write_str("()"),
            Piece::Types => self.types(&op.results).fmt(f),
            Piece::OptionalTypes => write!(f, "-> {}", self.types(&op.results)),
            Piece::OperandType => type_of(op.operands.first()).fmt(f),
            Piece::Carried => {
                let pairs = op.regions[0].params.iter().zip(rest).map(|(&param, &first)| {
                    fmt::from_fn(move |f| write!(f, "{} = {}", self.param(param), self.names.value(first)))
                });
                write!(f, "({})", commas(pairs))
            }
            Piece::Kept => {
                let payload = self.module.variants(subject).and_then(|variants| variants.get(op.variant() as usize));
                let count = payload.map(|it| it.payload.len()).or(self.module.fields(subject).map(<[_]>::len));
                let fields = (0..count.unwrap_or(0) as u32).map(|field| {
                    let kept = op.fields().binary_search(&field).ok().and_then(|at| rest.get(at));
                    kept.map_or("_", |&value| self.names.value(value))
                });
                write!(f, "({})", commas(fields))
            }
            Piece::Unchanged => write!(f, "unchanged [{}]", commas(op.fields().iter())),
            Piece::Space | Piece::Region | Piece::Else | Piece::Cases | Piece::Arms => Ok(()),
        }
    }

    fn arms(&self, f: &mut Formatter<'_>, op: &Op, piece: Piece, depth: usize) -> fmt::Result {
        let (module, ty) = (self.module, self.func.ty(op.operands[0]));
        f.write_str("{\n")?;
        for (index, region) in op.regions.iter().enumerate() {
            indent(depth + 1).fmt(f)?;
            if piece == Piece::Arms {
                let params: Vec<_> = region.params.iter().map(|&param| self.names.value(param)).collect();
                PatternText { module, params: &params, pattern: &op.patterns()[index], ty }.fmt(f)?;
            } else if op.cases()[index].is_empty() {
                f.write_str("_")?;
            } else {
                names::join(op.cases()[index].iter().map(|&key| names::variant(module, ty, key)), " | ").fmt(f)?;
            }
            f.write_str(" => ")?;
            self.block(f, region, depth + 1)?;
            writeln!(f)?;
        }
        write!(f, "{}}}", indent(depth))
    }
}
