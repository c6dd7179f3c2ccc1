//! Prints MLIR's generic form, for `mlir-opt --allow-unregistered-dialect` and other MLIR tools.

use super::names::{Names, PatternText, Quoted, commas, name};
use super::print::{indent, module_attributes};
use crate::parametric::display_parameters;
use crate::{Attr, Block, Dictionary, Func, Module, Op, Type, TypeKind, Value};
use std::fmt::{self, Display, Formatter};

/// Shows a valid module in the generic form.
pub struct Generic<'a>(pub &'a Module);

/// A type as MLIR reads it: a builtin one, or an opaque one of our dialects.
fn mlir_type(ty: Type) -> impl Display {
    fmt::from_fn(move |f| match ty.kind() {
        TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Half(_) | TypeKind::Vector(..) | TypeKind::Custom(..) => {
            ty.fmt(f)
        }
        TypeKind::Str | TypeKind::List(_) | TypeKind::Box(_) | TypeKind::Pointer(..) => write!(f, "!hl.{ty}"),
        TypeKind::Token(_) | TypeKind::Context(_) => write!(f, "!rc.{ty}"),
        TypeKind::Record(_) => write!(f, "!hl.record<{ty}>"),
        TypeKind::Union(_) => write!(f, "!hl.union<{ty}>"),
        TypeKind::Func(..) => write!(f, "!hl.func<{ty}>"),
        TypeKind::Named(_) => write!(f, "!hl.named<{ty}>"),
    })
}

/// A value is the body of an opaque attribute, which MLIR reprints unchanged.
fn format_entries(dictionary: Dictionary) -> impl Iterator<Item = String> {
    dictionary.iter().map(|(def, parameters)| match def.syntax {
        "" => def.name.into(),
        syntax => format!("{} = #hl.value<{}>", def.name, display_parameters(syntax, parameters)),
    })
}

impl Display for Generic<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (module, stage) = (self.0, self.0.stage);
        f.write_str("\"builtin.module\"() ({\n^bb0:\n")?;
        for (symbol, &ty) in &module.types {
            let symbol = Quoted(symbol.as_str());
            writeln!(f, "  \"{stage}.type\"() {{name = {symbol}, type = {}}} : () -> ()", mlir_type(ty))?;
        }
        for (&ty, sizes) in &module.cells {
            let (small, unshared) =
                (module.small.get(&ty).map_or(&[][..], Vec::as_slice), module.unshared.contains(&ty));
            let attributes =
                format!("sizes = {sizes:?}, small = {small:?}, type = {}, unshared = {unshared}", mlir_type(ty));
            writeln!(f, "  \"rc.cell\"() {{{attributes}}} : () -> ()")?;
        }
        for (name, text) in module.interface.items(module) {
            writeln!(f, "  \"{name}\"() {{text = {}}} : () -> ()", Quoted(&text))?;
        }
        for func in module.funcs.values() {
            let printer = Printer { module, func, names: Names::new(func) };
            write!(f, "  \"{stage}.{}\"() (", if func.is_global { "global" } else { "func" })?;
            printer.block(f, &func.body, 1)?;
            let (symbol, params) = (Quoted(func.name.as_str()), printer.types(func.params()));
            write!(f, ") {{sym_name = {symbol}, function_type = ({params}) -> {}", mlir_type(func.result))?;
            printer.borrowed(func.params()).map_or(Ok(()), |borrowed| write!(f, ", {borrowed}"))?;
            module.interface.kernels.get(&func.name).map_or(Ok(()), |it| write!(f, ", kernel, noalias = {it:?}"))?;
            format_entries(func.dictionary).try_for_each(|entry| write!(f, ", {entry}"))?;
            f.write_str("} : () -> ()\n")?;
        }
        writeln!(f, "}}) {} : () -> ()", module_attributes(module))
    }
}

struct Printer<'a> {
    module: &'a Module,
    func: &'a Func,
    names: Names,
}

impl Printer<'_> {
    fn types(&self, values: &[Value]) -> impl Display {
        commas(values.iter().map(|&value| mlir_type(self.func.ty(value))))
    }

    fn values(&self, values: &[Value]) -> impl Display {
        commas(values.iter().map(|&value| self.names.value(value)))
    }

    fn borrowed(&self, params: &[Value]) -> Option<String> {
        let indices = (0..params.len()).filter(|&index| self.func.locals.is_borrowed(params[index]));
        indices.clone().next().map(|_| format!("borrowed = [{}]", commas(indices)))
    }

    fn block(&self, f: &mut Formatter<'_>, block: &Block, depth: usize) -> fmt::Result {
        f.write_str("{\n")?;
        if !block.params.is_empty() {
            let param = |&it: &Value| format!("{}: {}", self.names.value(it), mlir_type(self.func.ty(it)));
            writeln!(f, "{}^bb0({}):", indent(depth), commas(block.params.iter().map(param)))?;
        }
        block.ops.iter().try_for_each(|op| self.op(f, op, depth + 1))?;
        write!(f, "{}}}", indent(depth))
    }

    fn op(&self, f: &mut Formatter<'_>, op: &Op, depth: usize) -> fmt::Result {
        indent(depth).fmt(f)?;
        if !op.results.is_empty() {
            write!(f, "{} = ", self.values(&op.results))?;
        }
        write!(f, "\"{}\"({})", op.def.name, self.values(&op.operands))?;
        if !op.regions.is_empty() {
            let regions = op.regions.iter().map(|region| fmt::from_fn(move |f| self.block(f, region, depth)));
            write!(f, " ({})", commas(regions))?;
        }
        let named = op.def.pieces().attribute_names().zip(&op.attrs);
        let mut attrs: Vec<_> = named.map(|(key, attr)| format!("{key} = {}", self.attr(op, attr))).collect();
        attrs.extend(op.regions.first().and_then(|region| self.borrowed(&region.params)));
        attrs.extend(format_entries(op.dictionary));
        if !attrs.is_empty() {
            write!(f, " {{{}}}", attrs.join(", "))?;
        }
        writeln!(f, " : ({}) -> ({})", self.types(&op.operands), self.types(&op.results))
    }

    fn attr(&self, op: &Op, attr: &Attr) -> String {
        let pattern = |pattern, params: &[Value], subject| {
            // MLIR renames values, so a binding is named by its index among the region's parameters.
            let names: Vec<_> = (0..params.len()).map(|index| format!("%{index}")).collect();
            let params: Vec<_> = names.iter().map(String::as_str).collect();
            let text = PatternText { module: self.module, params: &params, pattern, ty: self.func.ty(subject) };
            Quoted(&text.to_string()).to_string()
        };
        match attr {
            Attr::Symbol(symbol) => format!("@{}", name(*symbol)),
            Attr::Label(label) => Quoted(self.names.label(*label)).to_string(),
            Attr::Keyword(word) if op.def.dialect() == "arith" => {
                op.def.keywords.iter().take_while(|known| *known != word).count().to_string()
            }
            Attr::FastMath(_) => format!("#arith.{}", op.fast_math().unwrap_or_default()),
            Attr::Keyword(word) => Quoted(word).to_string(),
            Attr::Number(bits) => format!("0x{bits:X} : {}", self.func.ty(op.result())),
            Attr::Variant(index) | Attr::Field(index) => index.to_string(),
            Attr::Fields(fields) => format!("{fields:?}"),
            Attr::Literal(literal) => pattern(literal, &[], op.result()),
            Attr::Patterns(patterns) => {
                let arms = patterns.iter().zip(&op.regions).map(|(it, arm)| pattern(it, &arm.params, op.operands[0]));
                format!("[{}]", commas(arms))
            }
            Attr::Cases(cases) => {
                let keys = |keys: &Vec<u128>| format!("[{}]", commas(keys.iter().map(|key| format!("{key} : i128"))));
                format!("[{}]", commas(cases.iter().map(keys)))
            }
        }
    }
}
