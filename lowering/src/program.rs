//! A program at any level from `hl` to MLIR's LLVM dialect.

use crate::Toolkit;
use crate::mlir::{self, MlirModule};
use terrace_dialects::{Diagnostic, FileId, Module, Sources, Symbol, text};

/// The levels that a [`Program`] can be lowered to, from highest to lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Hl,
    Flow,
    Rc,
    Mlir,
    Llvm,
}

impl Level {
    pub const ALL: [Self; 5] = [Self::Hl, Self::Flow, Self::Rc, Self::Mlir, Self::Llvm];

    pub fn name(self) -> &'static str {
        ["hl", "flow", "rc", "mlir", "llvm"][self as usize]
    }
}

impl From<terrace_dialects::Stage> for Level {
    fn from(stage: terrace_dialects::Stage) -> Self {
        Self::ALL[stage as usize]
    }
}

impl std::fmt::Display for Level {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.name())
    }
}

#[expect(clippy::large_enum_variant, reason = "there is one program at a time, and it is seldom moved")]
pub enum Program {
    Ir(Module),
    Mlir(MlirModule),
}

impl Program {
    /// Reads and verifies the text of any level.
    pub fn parse(sources: &Sources, file: FileId, toolkit: &Toolkit) -> Result<Self, Vec<Diagnostic>> {
        // Whichever function comes first shows whose text this is, and its quote shows the generic form.
        let first_words = sources.text(file).lines().filter_map(|line| line.split_whitespace().next());
        let mut dialects = first_words.filter_map(|word| word.split_once(".func").or(word.split_once(".global\"")));
        match dialects.next() {
            Some(("\"hl" | "\"flow" | "\"rc", _)) => mlir::parse_generic(sources, file, &toolkit.ops).map(Self::Ir),
            Some((dialect, _)) if dialect.starts_with('"') || dialect == "llvm" || dialect == "func" => {
                MlirModule::parse(sources, file).map(Self::Mlir).map_err(|error| vec![error])
            }
            _ => text::parse_all(sources, file, &toolkit.ops).map(Self::Ir),
        }
    }

    /// The stage that the program's text is in. Passes towards the next may already have run.
    pub fn stage(&self) -> Level {
        match self {
            Self::Ir(module) => module.stage.into(),
            Self::Mlir(_) if self.attribute("stage").as_deref() == Some("llvm") => Level::Llvm,
            Self::Mlir(_) => Level::Mlir,
        }
    }

    /// The module, while the program is in `hl`, `flow` or `rc`.
    pub fn ir(&self) -> Option<&Module> {
        if let Self::Ir(module) = self { Some(module) } else { None }
    }

    /// The module attribute `terrace.KEY`.
    pub fn attribute(&self, key: &str) -> Option<String> {
        match self {
            Self::Ir(module) => module.attributes.get(key).cloned(),
            Self::Mlir(module) => module.attribute(&format!("terrace.{key}")),
        }
    }

    pub(crate) fn set_attribute(&mut self, key: &str, value: &str) {
        match self {
            Self::Ir(module) => drop(module.attributes.insert(key.into(), value.into())),
            Self::Mlir(module) => module.set_attribute(&format!("terrace.{key}"), value),
        }
    }

    /// The text of the function or global called `name` in the upper stages, if the program has it.
    pub fn function_text(&self, name: &str) -> Option<String> {
        match self {
            Self::Ir(module) => Some(module.funcs.get(&Symbol::new(name))?.display(module).to_string()),
            Self::Mlir(module) => module.function_text(name),
        }
    }

    /// The program in MLIR's generic form.
    pub fn generic(&self) -> String {
        match self {
            Self::Ir(module) => text::Generic(module).to_string(),
            Self::Mlir(module) => module.text(true),
        }
    }
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Ir(module) => module.fmt(f),
            Self::Mlir(module) => f.write_str(&module.text(false)),
        }
    }
}
