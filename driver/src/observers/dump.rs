//! Writes the program to a numbered file after every pass and at every stage.

use crate::{Failure, Stage, output};
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use terrace_dialects::Diagnostic;
use terrace_lowering::{Level, Observer, Pass, Program, Remark};

/// Clones share their numbering.
#[derive(Clone)]
pub struct DumpDir {
    directory: PathBuf,
    next: Rc<Cell<usize>>,
}

impl DumpDir {
    pub fn new(directory: &Path) -> Result<Self, Failure> {
        output::create_directory(directory)?;
        Ok(Self { directory: directory.into(), next: Rc::default() })
    }

    pub fn native_stage(&self, stage: Stage, text: &[u8]) -> Result<(), Failure> {
        self.write(&format!("{}.{}", stage.name(), if stage == Stage::Asm { "s" } else { "ll" }), text)
    }

    fn write(&self, name: &str, text: &[u8]) -> Result<(), Failure> {
        let number = self.next.replace(self.next.get() + 1);
        output::write(Some(&self.directory.join(format!("{number:02}-{}", name.replace('/', "_")))), text, output::DATA)
    }

    fn program(&self, name: &str, program: &Program) -> Result<(), Diagnostic> {
        self.write(&format!("{name}.mlir"), program.to_string().as_bytes()).map_err(|mut failure| failure.0.remove(0))
    }
}

impl Observer for DumpDir {
    fn after(&mut self, pass: &Pass, program: &Program, _: &[Remark]) -> Result<(), Diagnostic> {
        self.program(&format!("after-{}", pass.name), program)
    }

    fn reached(&mut self, level: Level, program: &Program) -> Result<(), Diagnostic> {
        self.program(level.name(), program)
    }
}
