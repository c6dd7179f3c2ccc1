//! The `targets` section of a platform's header.

use super::Parsed;
use super::ast::{Expr, ExprKind, Name, Operator, PatternKind, Statement};
use super::parser::Parser;
use crate::number::NumberType;
use crate::targets::{LinkInput, OutputKind, TargetEntry, Targets, WasmOptions};
use rustc_hash::FxHashMap;
use std::path::{Component, PathBuf};
use terrace_dialects::{Diagnostic, Loc, Symbol};

/// The most names and operators that are followed to evaluate one setting, which also ends a cycle of definitions.
const MAX_EVALUATION_STEPS: usize = 200;

/// A field of a wasm32 entry. Its value may name a top-level definition, so it is evaluated once those have been parsed.
#[derive(Debug)]
pub struct WasmSetting {
    entry_index: usize,
    field: WasmField,
    value: Expr,
}

#[derive(Debug)]
enum WasmField {
    ImportMemory,
    ByteCount(fn(&mut WasmOptions) -> &mut Option<u64>),
}

enum Constant {
    Number(u64),
    Tag(Symbol),
}

impl Parser<'_> {
    pub(super) fn parse_targets_field(&mut self, targets: &mut Targets, settings: &mut Vec<WasmSetting>) -> Parsed<()> {
        let Name { text: name, loc } = self.parse_key("a target's name")?;
        if name.as_str() == "inputs_dir" {
            return self.parse_relative_path().map(|(path, _)| targets.inputs_directory = path);
        }
        if name.as_str().starts_with("isolated") {
            self.at = self.skip_group(self.at);
            return Ok(());
        }
        let (inputs, output, wasm) = Default::default();
        let (mut entry, entry_index) = (TargetEntry { name, loc, inputs, output, wasm }, targets.entries.len());
        self.parse_delimited(["{", "}"], |parser| {
            if let Some(field) = parser.parse_entry_field(&mut entry)? {
                settings.push(WasmSetting { entry_index, field, value: parser.parse_expr()? });
            }
            Ok(())
        })?;
        if !entry.inputs.contains(&LinkInput::App) {
            return Err(Diagnostic::error(loc, format!("the `inputs` of `{name}` do not include `app`")));
        }
        targets.entries.push(entry);
        Ok(())
    }

    /// Parses a field into `entry`, except that it stops before the value of a [`WasmField`], and returns that field.
    fn parse_entry_field(&mut self, entry: &mut TargetEntry) -> Parsed<Option<WasmField>> {
        let (key, select) = (self.parse_key("a field's name")?, |field| Ok(Some(WasmField::ByteCount(field))));
        match key.text.as_str() {
            "inputs" => {
                entry.inputs = self.parse_delimited(["[", "]"], Self::parse_link_input)?.into_iter().flatten().collect()
            }
            "output" => {
                let kind = self.parse_upper("one of `Exe`, `Shared`, `Archive`")?;
                entry.output = match kind.text.as_str() {
                    "Exe" => OutputKind::Executable,
                    "Shared" => OutputKind::Shared,
                    "Archive" => OutputKind::Archive,
                    _ => return Err(Diagnostic::error(kind.loc, "expected one of `Exe`, `Shared`, `Archive`")),
                };
            }
            "exports" => entry.wasm.exports = self.parse_delimited(["[", "]"], Self::parse_plain_string)?,
            "import_memory" => return Ok(Some(WasmField::ImportMemory)),
            "minimum_memory" | "initial_memory" => return select(|wasm| &mut wasm.minimum_memory),
            "maximum_memory" | "max_memory" => return select(|wasm| &mut wasm.maximum_memory),
            "initial_stack_size" | "stack_size" => return select(|wasm| &mut wasm.initial_stack_size),
            "global_base" => return select(|wasm| &mut wasm.global_base),
            // These name the host of `expect!` tests.
            "isolated" | "isolated_inputs" => self.at = self.skip_group(self.at),
            other => return Err(Diagnostic::error(key.loc, format!("a target has no field `{other}`"))),
        }
        Ok(None)
    }

    /// `win_gui` selects a subsystem on Windows, and is no input.
    fn parse_link_input(&mut self) -> Parsed<Option<LinkInput>> {
        match () {
            _ if self.eat_word("app") => Ok(Some(LinkInput::App)),
            _ if self.eat_word("win_gui") => Ok(None),
            _ => self.parse_relative_path().map(|(path, loc)| Some(LinkInput::File(path, loc))),
        }
    }

    fn parse_relative_path(&mut self) -> Parsed<(PathBuf, Loc)> {
        let (path, loc) = self.parse_located_string().map(|(text, loc)| (PathBuf::from(text), loc))?;
        match path.components().all(|component| matches!(component, Component::Normal(_) | Component::CurDir)) {
            true => Ok((path, loc)),
            false => Err(Diagnostic::error(loc, "a path in `targets` must be relative, without `..`")),
        }
    }
}

/// Evaluates `settings` among the top-level `statements` of the platform's root module, and stores them in `targets`.
pub(super) fn apply_wasm_settings(
    settings: &[WasmSetting],
    statements: &[Statement],
    targets: &mut Targets,
) -> Parsed<()> {
    let definitions = FxHashMap::from_iter(statements.iter().filter_map(|statement| match statement {
        Statement::Define { pattern, value, .. } if let PatternKind::Name(name) = pattern.kind => Some((name, value)),
        _ => None,
    }));
    for WasmSetting { entry_index, field, value } in settings {
        let wasm = &mut targets.entries[*entry_index].wasm;
        match (field, evaluate_constant(value, &definitions, &mut { MAX_EVALUATION_STEPS })?) {
            (WasmField::ByteCount(select), Constant::Number(byte_count)) => *select(wasm) = Some(byte_count),
            (WasmField::ByteCount(_), _) => return Err(Diagnostic::error(value.loc, "expected a number of bytes")),
            (_, Constant::Tag(tag)) if ["No", "False"].contains(&tag.as_str()) => wasm.imports_memory = false,
            (_, Constant::Tag(tag)) if ["Zeroed", "Uninitialized", "True"].contains(&tag.as_str()) => {
                wasm.imports_memory = true
            }
            _ => return Err(Diagnostic::error(value.loc, "expected one of `No`, `Zeroed`, `Uninitialized`")),
        }
    }
    Ok(())
}

fn evaluate_constant(expr: &Expr, definitions: &FxHashMap<Symbol, &Expr>, fuel: &mut usize) -> Parsed<Constant> {
    let reject = |message: String| Diagnostic::error(expr.loc, message);
    *fuel = fuel.checked_sub(1).ok_or_else(|| {
        reject(format!("this setting takes more steps to evaluate than the limit of {MAX_EVALUATION_STEPS}"))
    })?;
    let number = match &expr.kind {
        ExprKind::Tag(_, tag, payload) if payload.is_empty() => return Ok(Constant::Tag(tag.text)),
        ExprKind::Name(owner, name) if owner.is_empty() => {
            let message = || reject(format!("the platform's root module does not define `{}`", name.text));
            return evaluate_constant(definitions.get(&name.text).ok_or_else(message)?, definitions, fuel);
        }
        ExprKind::Number(numeral, _) => numeral.to_integer(NumberType::U64).map(|bits| bits as u64),
        ExprKind::Binary(Operator::Arithmetic(method), left, right) if let Some(operation) = find_operation(method) => {
            match (evaluate_constant(left, definitions, fuel)?, evaluate_constant(right, definitions, fuel)?) {
                (Constant::Number(left), Constant::Number(right)) => operation(left, right),
                _ => None,
            }
        }
        _ => {
            return Err(reject("this expression is not supported in a setting of `targets`".into())
                .with_help("use tags, integers, `+`, `-`, `*`, `//` and the names of such definitions"));
        }
    };
    number.map(Constant::Number).ok_or_else(|| reject("expected a number of bytes that fits in a U64".into()))
}

fn find_operation(method: &str) -> Option<fn(u64, u64) -> Option<u64>> {
    match method {
        "plus" => Some(u64::checked_add),
        "minus" => Some(u64::checked_sub),
        "times" => Some(u64::checked_mul),
        "div_trunc_by" => Some(u64::checked_div),
        _ => None,
    }
}
