//! Runs a program in the interpreter, so that it looks from outside like the executable.

use crate::heap_statistics::ProgramFacts;
use crate::remarks::SharingTable;
use crate::{CountReport, Failure, Session};
use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use terrace_analysis::Layouts;
use terrace_dialects::interpret::{Channel, Interpreter, Stop};
use terrace_dialects::{Module, Stage};
use terrace_lowering::{Program, Strategy};

/// The status that a shell reports for a program ended by a closed pipe.
const CLOSED_PIPE: u8 = 141;

/// The arguments as a program sees them.
pub(crate) fn lossy(arguments: &[OsString]) -> Vec<String> {
    arguments.iter().map(|argument| argument.to_string_lossy().into()).collect()
}

impl CountReport {
    pub fn of(interpreter: &mut Interpreter, is_complete: bool) -> Self {
        let heap = interpreter.heap();
        Self { totals: heap.totals(), records: heap.list_event_records(), is_complete }
    }
}

impl Session {
    /// An interpreter whose buffers, in `rc`, have the sizes that native code would use.
    pub fn interpreter<'m>(&mut self, module: &'m Module) -> Result<Interpreter<'m>, Failure> {
        if module.stage != Stage::Rc {
            return Ok(Interpreter::new(module));
        }
        let layouts = self.layouts(module)?;
        Ok(Interpreter::new(module).with_strides(move |item| layouts.element(item).size as usize))
    }

    /// The layouts of an `rc` module, by the axes that it records and otherwise by this session's.
    pub fn layouts(&mut self, module: &Module) -> Result<Layouts, Failure> {
        let choices = format!("{},{}", self.strategy, module.attributes.get("strategy").map_or("", String::as_str));
        let strategy = Strategy::parse(&choices, &self.toolkit.axes, &mut self.sources)?;
        Ok(Layouts::new(module, self.toolkit.select_layout_style(&strategy)))
    }

    /// Lowers the program to `stage` and interprets it. Returns its exit status. Misuse of memory and leaks are failures.
    /// In `rc`, what it did to the heap can be written to `counts`, as JSON.
    pub fn interpret(
        &mut self,
        mut program: Program,
        stage: Stage,
        arguments: &[OsString],
        counts: Option<&Path>,
    ) -> Result<u8, Failure> {
        if counts.is_some() && stage != Stage::Rc {
            return Err(Failure::new(format!("`{stage}` has no heap statistics; interpret `rc`, or run natively")));
        }
        let facts = counts.map(|_| ProgramFacts::instrument(&mut program, &self.sources)).transpose()?;
        let program = self.lower(program, stage.into())?;
        let module = program.ir().expect("the stages down to `rc` are Terrace's own IR");
        let (stdout, is_terminal) = (RefCell::new(BufWriter::new(io::stdout().lock())), io::stdout().is_terminal());
        let mut interpreter = self.interpreter(module)?.with_output(|written| {
            let mut stdout = stdout.borrow_mut();
            if written.channel == Channel::Output {
                return stdout
                    .write_all(&written.text)
                    .and_then(|()| if is_terminal { stdout.flush() } else { Ok(()) });
            }
            stdout.flush().and_then(|()| io::stderr().write_all(&written.native_text()))
        });
        if counts.is_some() {
            interpreter.heap().enable_attribution();
        }
        let outcome = interpreter.run(&lossy(arguments)).map_err(|stop| *stop);
        let flushed = stdout.borrow_mut().flush().map_err(|error| Stop::Output(error.kind()));
        if let Some((path, mut facts)) = counts.zip(facts) {
            facts.sharing = SharingTable::new(module, &self.layouts(module)?);
            let report = CountReport::of(&mut interpreter, outcome.is_ok());
            report.write(&self.sources, &facts, path, self.remarks.as_ref())?;
        }
        match outcome.and_then(|status| flushed.map(|()| status)) {
            Ok(status) => interpreter.heap().leak().map_or(Ok(status as u8), |leak| Err(leak.into())),
            Err(Stop::Output(io::ErrorKind::BrokenPipe)) => Ok(CLOSED_PIPE),
            Err(stop) => {
                crate::output::report(format_args!("{}", stop.native_text().ok_or_else(|| stop.diagnostic())?));
                Ok(1)
            }
        }
    }
}
