//! Interprets the program after every pass, and stops at the first pass that changes what it does.

use crate::Behaviour;
use terrace_dialects::interpret::Interpreter;
use terrace_dialects::{Diagnostic, Loc, Module};
use terrace_lowering::{Observer, Pass, Program, Remark};

pub struct CheckEach {
    arguments: Vec<String>,
    /// Whether a pass fails for making a list be copied.
    pub forbids_copies: bool,
    /// What the program did after the last pass, and the text of its functions then.
    last: Option<(Behaviour, String)>,
}

impl CheckEach {
    pub fn new(arguments: Vec<String>) -> Self {
        Self { arguments, forbids_copies: true, last: None }
    }

    fn observe(&self, module: &Module, fuel: u64) -> Behaviour {
        Behaviour::observe(&mut Interpreter::new(module), &self.arguments, fuel)
    }
}

fn text(module: &Module) -> String {
    module.funcs.values().map(|func| func.display(module).to_string()).collect()
}

fn add_context(context: &str, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("{context}: {}", error.message), ..error }
}

impl Observer for CheckEach {
    fn start(&mut self, program: &Program) -> Result<(), Diagnostic> {
        // Lowering starts a second time after a pipeline, perhaps below `rc`.
        if self.last.is_some() && program.ir().is_none() {
            return Ok(());
        }
        let module = program.ir().ok_or_else(|| Diagnostic::error(Loc::UNKNOWN, "MLIR cannot be interpreted"))?;
        let behaviour = self.observe(module, u64::MAX);
        behaviour.find_error().map_or(Ok(()), |error| Err(add_context("the program cannot be checked", error)))?;
        self.last = Some((behaviour, text(module)));
        Ok(())
    }

    fn before(&mut self, _: &Pass, program: &Program) -> Result<(), Diagnostic> {
        if self.last.is_none() { self.start(program) } else { Ok(()) }
    }

    fn after(&mut self, pass: &Pass, program: &Program, _: &[Remark]) -> Result<(), Diagnostic> {
        let (Some(module), Some((before, old_text))) = (program.ir(), &self.last) else { return Ok(()) };
        let context = format!("internal error: the pass `{}` changed what the program does", pass.name);
        terrace_dialects::verify(module).map_err(|error| add_context(&context, error))?;
        let text = text(module);
        if text == *old_text {
            return Ok(());
        }
        let now = self.observe(module, before.get_fuel_limit());
        // Holding values to the end of their scope, or of a call, is meant to cost copies and memory.
        let decided = program.attribute("strategy").unwrap_or_default();
        let holds_values = decided.split(',').any(|pair| ["ownership=scope", "ownership=fixpoint"].contains(&pair));
        let copies = || now.find_extra_copies(before).filter(|_| self.forbids_copies && !holds_values);
        let growth = || now.find_resource_growth(before).filter(|_| !holds_values);
        if let Some(error) = now.find_difference(before).or_else(copies).or_else(growth) {
            return Err(add_context(&context, error));
        }
        self.last = Some((now, text));
        Ok(())
    }
}
