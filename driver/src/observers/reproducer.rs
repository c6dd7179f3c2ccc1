//! Keeps what is needed to run into a pass's panic again.

use std::any::Any;
use std::io::Write;
use terrace_dialects::{Diagnostic, Loc, Module};
use terrace_lowering::parallel::map_funcs;
use terrace_lowering::{Observer, Pass, Program, Strategy};

pub(crate) struct Reproducer {
    input: Option<Module>,
    /// The last is the one that is running.
    passes: Vec<Pass>,
}

impl Observer for Reproducer {
    fn before(&mut self, pass: &Pass, _: &Program) -> Result<(), Diagnostic> {
        self.passes.push(*pass);
        Ok(())
    }
}

fn clone_module(module: &Module) -> Module {
    let funcs = map_funcs(module, |func| (func.name, func.clone())).into_iter().collect();
    let Module { stage, attributes, types, cells, small, unshared, funcs: _, interface } = module;
    let (attributes, types, interface) = (attributes.clone(), types.clone(), interface.clone());
    Module {
        stage: *stage,
        attributes,
        types,
        cells: cells.clone(),
        small: small.clone(),
        unshared: unshared.clone(),
        funcs,
        interface,
    }
}

impl Reproducer {
    pub fn new(input: Option<&Module>) -> Self {
        Self { input: input.map(clone_module), passes: Vec::new() }
    }

    pub fn report(self, panic: &(dyn Any + Send), strategy: &Strategy) -> Diagnostic {
        let reason = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let (pass, reason) = (self.passes.last().map_or("start-up", |pass| pass.name), reason.unwrap_or("it panicked"));
        let error = Diagnostic::error(Loc::UNKNOWN, format!("internal error in the pass `{pass}`: {reason}"));
        let Some(input) = self.input else { return error };
        let write = || -> std::io::Result<_> {
            let (mut file, path) =
                tempfile::Builder::new().prefix("terrace-reproducer-").suffix(".mlir").tempfile()?.keep()?;
            let pipeline = self.passes.iter().map(Pass::to_string).collect::<Vec<_>>().join(",");
            write!(file, "// terrace opt {} --strategy {strategy} --passes '{pipeline}'\n{input}", path.display())?;
            Ok(path)
        };
        error.with_help(match write() {
            Ok(path) => format!("a reproducer is in {}; its first line is the command to run", path.display()),
            Err(error) => format!("a reproducer could not be written: {error}"),
        })
    }
}
