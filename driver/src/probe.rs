//! The predicates of bisection and reduction, and the search for the failing pass.

use crate::observers::{BisectLimit, CheckEach, Verify};
use crate::{Behaviour, Failure, Session, Stage, output, reduce};
use std::ffi::OsStr;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use terrace_dialects::interpret::Interpreter;
use terrace_dialects::{Diagnostic, Loc, Module};
use terrace_lowering::{Level, Pass, Program};

/// How many times more ops a lowered program may run, once fuel is limited.
const MAX_FUEL_FACTOR: u64 = 30;

/// Compiles programs as a session would, each in a [fork](Session::fork) of it.
pub struct Probe<'a> {
    pub session: &'a Session,
    /// What the program is run with.
    pub arguments: Vec<String>,
    /// Whether to go on below `rc`, to native code. That is much slower.
    pub is_native: bool,
    /// How long a native program or a command may run.
    pub timeout: Duration,
    /// How long the interpreter may run, in ops.
    pub fuel: u64,
}

pub enum FailingPass {
    /// The test passes with the optional passes before this one, counted from 1, and fails once it runs too.
    Optional(usize, Pass),
    /// The test fails without any optional pass. This is what checking each of the others found, if anything.
    Required(Option<Diagnostic>),
}

impl<'a> Probe<'a> {
    pub fn new(session: &'a Session) -> Self {
        Self { session, arguments: Vec::new(), is_native: false, timeout: Duration::from_secs(60), fuel: u64::MAX }
    }

    /// Limits the fuel of other programs to about twice what `module` needs, since shrinking can make a loop infinite.
    pub fn limit_fuel_to(&mut self, module: &Module) {
        let mut interpreter = Interpreter::new(module).with_fuel(self.fuel);
        if interpreter.run(&self.arguments).is_ok() || interpreter.fuel() > 0 {
            self.fuel = (self.fuel - interpreter.fuel()).saturating_mul(2).saturating_add(10_000);
        }
    }

    /// The behaviour of `module` in the interpreter, if it terminates without undefined behaviour.
    pub fn interpret(&self, module: &Module) -> Result<Behaviour, Diagnostic> {
        let behaviour = Behaviour::observe(&mut Interpreter::new(module), &self.arguments, self.fuel);
        behaviour.find_error().map_or(Ok(behaviour), Err)
    }

    fn fork(&self, limit: Option<&BisectLimit>) -> Session {
        let mut session = self.session.fork();
        session.writes_reproducer = false;
        session.observers.extend(limit.map(|limit| Box::new(limit.clone()) as _));
        session
    }

    /// The compiler's internal error on this program, if it has one. A pass that breaks the program counts.
    pub fn crash(&self, module: &Module, limit: Option<&BisectLimit>) -> Option<Diagnostic> {
        let mut session = self.fork(limit);
        session.observers.push(Box::new(Verify));
        let program = Program::Ir(module.clone());
        let failure = if self.is_native {
            session.emit(program, Stage::Obj).err()
        } else {
            session.lower(program, Level::Rc).err()
        };
        failure?.0.into_iter().find(|error| error.message.starts_with("internal error"))
    }

    /// How the lowered program differs from what the interpreter does with `module`, if it does.
    pub fn difference(&self, module: &Module, limit: Option<&BisectLimit>) -> Result<Option<Diagnostic>, Failure> {
        let expected = self.interpret(module)?;
        if !self.is_native {
            let mut session = self.fork(limit);
            let lowered = session.lower(Program::Ir(module.clone()), Level::Rc)?;
            let lowered = lowered.ir().expect("`rc` is Terrace's own IR");
            terrace_dialects::verify(lowered)?;
            // A bug that makes loops infinite uses up all the fuel, in each of a reduction's many tests.
            let fuel_limit =
                expected.fuel_used.saturating_add(reduce::size(lowered) as u64).saturating_mul(MAX_FUEL_FACTOR);
            let fuel = if self.fuel == u64::MAX { expected.get_fuel_limit() } else { fuel_limit };
            let found = Behaviour::observe(&mut session.interpreter(lowered)?, &self.arguments, fuel);
            return Ok(found.find_difference(&expected));
        }
        let (stdout, stderr, code) = expected.get_process_output();
        let process = self.with_executable(module, limit, |path| self.run(path, &self.arguments))?;
        let message = match process.status {
            None => "native code does not end in time".into(),
            Some(status) if status.code() != Some(code) => format!("native code ends with {status}, not with {code}"),
            _ if process.stdout != stdout => "native code writes something else to standard output".into(),
            _ if process.stderr != stderr => "native code writes something else to standard error".into(),
            _ => return Ok(None),
        };
        Ok(Some(Diagnostic::error(Loc::UNKNOWN, message)))
    }

    /// Builds the program, and calls `work` with the executable's path.
    pub fn with_executable<T>(
        &self,
        module: &Module,
        limit: Option<&BisectLimit>,
        work: impl FnOnce(&Path) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let directory = crate::interrupt::TemporaryDirectory::new().map_err(convert_io_error)?;
        let path = directory.path().join("program");
        output::write(Some(&path), &self.fork(limit).build(Program::Ir(module.clone()))?, output::EXECUTABLE)?;
        work(&path)
    }

    /// Whether a shell command succeeds on `path`, which replaces each `{}` in it, or else goes at its end.
    pub fn succeeds(&self, command: &str, path: &Path) -> Result<bool, Failure> {
        let script = if command.contains("{}") { command.replace("{}", "\"$1\"") } else { format!("{command} \"$1\"") };
        let process = self.run(Path::new("sh"), &[OsStr::new("-c"), script.as_ref(), "sh".as_ref(), path.as_ref()])?;
        match process.status.and_then(|status| status.code()) {
            // These are the shell's own statuses for a command that it cannot start.
            Some(126 | 127) => {
                Err(Failure::new(format!("cannot run the test: {}", String::from_utf8_lossy(&process.stderr).trim())))
            }
            code => Ok(code == Some(0)),
        }
    }

    /// Runs a program to its end. `timeout` kills it, with all that it started, even if this process is interrupted first.
    pub(crate) fn run(&self, program: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<ProcessResult, Failure> {
        let run = || {
            let directory = crate::interrupt::TemporaryDirectory::new()?;
            let [stdout, stderr] = ["stdout", "stderr"].map(|name| directory.path().join(name));
            let (start, mut command) = (Instant::now(), Command::new("timeout"));
            command.args(["-s", "KILL", &self.timeout.as_secs_f64().to_string()]).arg(program).args(arguments);
            let status = command
                .stdin(Stdio::null())
                .stdout(std::fs::File::create(&stdout)?)
                .stderr(std::fs::File::create(&stderr)?)
                .status()?;
            if start.elapsed() >= self.timeout {
                return Ok(ProcessResult { status: None, stdout: Vec::new(), stderr: Vec::new() });
            }
            Ok(ProcessResult { status: Some(status), stdout: std::fs::read(stdout)?, stderr: std::fs::read(stderr)? })
        };
        run().map_err(convert_io_error)
    }

    /// Finds the first pass that makes `fails` hold. `fails` gets a limit to pass to this probe's other methods.
    /// Returns `None` if `fails` does not hold with every pass.
    pub fn bisect(
        &self,
        module: &Module,
        mut fails: impl FnMut(&BisectLimit) -> Result<bool, Failure>,
    ) -> Result<Option<FailingPass>, Failure> {
        let everything = BisectLimit::quiet(usize::MAX);
        if !fails(&everything)? {
            return Ok(None);
        }
        let passes = everything.get_visited_passes();
        let (mut low, mut high) = (0, passes.len());
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if fails(&BisectLimit::quiet(middle))? { (low, middle) } else { (middle + 1, high) };
        }
        if high > 0 {
            return Ok(Some(FailingPass::Optional(high, passes[high - 1])));
        }
        let mut session = self.fork(Some(&BisectLimit::quiet(0)));
        session.observers.push(Box::new(Verify));
        if self.interpret(module).is_ok() {
            let mut check = CheckEach::new(self.arguments.clone());
            check.forbids_copies = false;
            session.observers.push(Box::new(check));
        }
        let error = session.lower(Program::Ir(module.clone()), Level::Llvm).err();
        Ok(Some(FailingPass::Required(error.and_then(|failure| failure.0.into_iter().next()))))
    }
}

/// How a process ended. It has no status if it ran out of time.
pub(crate) struct ProcessResult {
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

pub(crate) fn convert_io_error(error: std::io::Error) -> Failure {
    Failure::new(format!("cannot run a test: {error}"))
}
