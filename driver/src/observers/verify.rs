//! Runs the verifier and the ownership checker after every pass.

use terrace_dialects::Diagnostic;
use terrace_lowering::{Observer, Pass, Program, Remark};

pub struct Verify;

fn check(program: &Program, context: &str) -> Result<(), Diagnostic> {
    let checked = match program {
        Program::Ir(module) => {
            terrace_dialects::verify(module).and_then(|()| terrace_analysis::check_ownership(module))
        }
        Program::Mlir(module) => module.verify(),
    };
    checked.map_err(|error| Diagnostic { message: format!("internal error: {context}: {}", error.message), ..error })
}

impl Observer for Verify {
    fn start(&mut self, program: &Program) -> Result<(), Diagnostic> {
        check(program, "the program is wrong before any pass")
    }

    fn after(&mut self, pass: &Pass, program: &Program, _: &[Remark]) -> Result<(), Diagnostic> {
        check(program, &format!("the pass `{}` broke the program", pass.name))
    }
}
