//! The session's definitions are kept as source, and each expression is compiled with all of them.
//! It runs in a process of its own, so a crash or an interrupt ends only that.

use super::execution::Execution;
use super::options::Lowering;
use super::{Outcome, show};
use crate::{Failure, Session, Stage, output};
use clap::ValueEnum;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use terrace_dialects::{Diagnostic, FileId, Loc, Module, Sources, Symbol};
use terrace_frontend::{Entry, Input};
use terrace_lowering::Program;

/// Evaluate Roc expressions and definitions as they are typed
#[derive(clap::Args)]
pub struct Repl {
    #[command(flatten)]
    execution: Execution,
    #[command(flatten)]
    lowering: Lowering,
}

const HELP: &str = "\
Type an expression, a definition, a type or an import. A blank line ends one that is unfinished.
  :type EXPRESSION   show its type
  :hl EXPRESSION     show it at a stage: hl, flow, rc, mlir, llvm, llvm-ir, opt-ir or asm
  :help              show this
  :quit              leave, as Ctrl-D does
";

impl Repl {
    pub fn run(self, session: &mut Session) -> Outcome {
        self.lowering.apply_for_quick_start(session)?;
        let describe_read_error = |error: ReadlineError| Failure::new(format!("cannot read the input: {error}"));
        let (mut editor, is_interactive) =
            (DefaultEditor::new().map_err(describe_read_error)?, io::stdin().is_terminal());
        let history = find_history_file().filter(|_| is_interactive);
        if is_interactive {
            // Ctrl-C reaches this process as well as the one that it is meant for.
            signal_hook::flag::register(signal_hook::consts::SIGINT, std::sync::Arc::default())
                .map_err(|error| describe_read_error(error.into()))?;
            print("Terrace's Roc prompt. Type :help for help.\n")?;
        }
        // History is a convenience, so a file that is missing or cannot be written is no error.
        history.iter().for_each(|path| _ = editor.load_history(path));
        let mut workspace = Workspace { session, definitions: Vec::new(), debug_output: Vec::new() };
        while let Some(text) = read_input(&mut editor, is_interactive).map_err(describe_read_error)? {
            _ = editor.add_history_entry(&text);
            history.iter().for_each(|path| _ = editor.append_history(path));
            if [":quit", ":q", "exit"].contains(&text.trim()) {
                break;
            }
            if let Err(Failure(diagnostics)) = workspace.answer(text.trim()) {
                show(workspace.session, &diagnostics);
            }
        }
        Ok(0)
    }
}

fn find_history_file() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".terrace_history"))
}

fn print(text: &str) -> Result<(), Failure> {
    output::write(None, text.as_bytes(), output::DATA)
}

/// A command's name, which is empty for Roc source, and the text after it.
fn command(text: &str) -> (&str, &str) {
    text.strip_prefix(':').map_or(("", text), |rest| rest.split_once(char::is_whitespace).unwrap_or((rest, "")))
}

/// Reads lines until they are complete. Returns nothing at the end of the input.
fn read_input(editor: &mut DefaultEditor, is_interactive: bool) -> Result<Option<String>, ReadlineError> {
    let mut lines = Vec::new();
    loop {
        let prompt = if lines.is_empty() { "» " } else { "… " };
        match editor.readline(if is_interactive { prompt } else { "" }) {
            Ok(line) => lines.push(line),
            Err(ReadlineError::Interrupted) => return Ok(Some(String::new())),
            Err(ReadlineError::Eof) => return Ok((!lines.is_empty()).then(|| lines.join("\n"))),
            Err(error) => return Err(error),
        }
        let (text, is_given_up) = (lines.join("\n"), is_interactive && lines.last().is_some_and(String::is_empty));
        if is_given_up || Input::of(command(text.trim()).1) != Input::Incomplete {
            return Ok(Some(text));
        }
    }
}

struct Workspace<'s> {
    session: &'s mut Session,
    /// Each input that defines something, with the names that it binds.
    definitions: Vec<(Vec<Symbol>, String)>,
    /// What the definitions print at compile time, which has been shown once.
    debug_output: Vec<u8>,
}

impl Workspace<'_> {
    fn answer(&mut self, text: &str) -> Result<(), Failure> {
        let (name, source) = command(text);
        match (name, Input::of(source), Stage::from_str(name, false)) {
            ("help", ..) => print(HELP),
            ("type" | "t", ..) => print(&format!("{}\n", self.type_of(source)?)),
            ("", Input::Definitions(names), _) => self.define(names, source),
            ("", Input::Statements, _) => run(&self.compile(&format!("{{\n{source}\n}}"))?),
            ("", ..) => run(&self.compile(source)?),
            (_, _, Ok(stage)) if stage != Stage::Obj => {
                let program = Program::Ir(self.compile(source)?);
                output::write(None, &self.session.emit(program, stage)?, output::DATA)
            }
            _ => Err(Diagnostic::error(Loc::UNKNOWN, format!("there is no command :{name}"))
                .with_help("type :help for a list")
                .into()),
        }
    }

    /// Starts the session's sources again with the definitions and an expression.
    fn files(&mut self, expression: &str) -> (FileId, FileId) {
        let (sources, module) =
            (&mut self.session.sources, self.definitions.iter().map(|(_, text)| format!("{text}\n")));
        *sources = Sources::default();
        (sources.add("<definitions>", module.collect::<String>()), sources.add("<input>", expression.to_owned()))
    }

    fn type_of(&mut self, expression: &str) -> Result<String, Failure> {
        let (module, expression) = self.files(expression);
        Ok(terrace_frontend::type_of(&mut self.session.sources, module, expression)?)
    }

    /// Compiles an expression, and shows the warnings that are about it.
    fn compile(&mut self, expression: &str) -> Result<Module, Failure> {
        let (module, expression) = self.files(expression);
        self.compile_showing(module, Entry::Expression(expression), |loc| loc.file == expression)
    }

    fn compile_showing(
        &mut self,
        module: FileId,
        entry: Entry,
        is_new: impl Fn(Loc) -> bool,
    ) -> Result<Module, Failure> {
        let mut compiled =
            terrace_frontend::compile_with(&mut self.session.sources, module, entry, self.session.expects);
        compiled.diagnostics.retain(|diagnostic| diagnostic.is_error() || is_new(diagnostic.loc));
        let module = compiled.module.ok_or(compiled.diagnostics.clone())?;
        show(self.session, &compiled.diagnostics);
        if entry == Entry::Tests {
            let fresh = compiled.debug_output.strip_prefix(&self.debug_output[..]).unwrap_or(&compiled.debug_output);
            output::report(format_args!("{}", String::from_utf8_lossy(fresh)));
            self.debug_output = compiled.debug_output;
        }
        Ok(module)
    }

    /// Adds definitions in place of any earlier ones of the same names, unless that makes an error.
    fn define(&mut self, names: Vec<Symbol>, source: &str) -> Result<(), Failure> {
        if source.is_empty() {
            return Ok(());
        }
        let before = self.definitions.clone();
        self.definitions.retain(|(earlier, _)| earlier.is_empty() || !earlier.iter().all(|name| names.contains(name)));
        self.definitions.push((names.clone(), source.to_owned()));
        let (module, _) = self.files("");
        let start = self.session.sources.text(module).len().saturating_sub(source.len() + 1);
        let is_new = |loc: Loc| loc.file == module && loc.bytes().start >= start;
        // Unlike `Entry::Check`, this leaves a slow value to the native code of later inputs.
        self.compile_showing(module, Entry::Tests, is_new).inspect_err(|_| self.definitions = before)?;
        let mut values = names.iter().map(|name| name.as_str()).filter(|name| !name.starts_with(char::is_uppercase));
        values.try_for_each(|name| print(&format!("{name} : {}\n", self.type_of(name)?)))
    }
}

/// Has `terrace run` run a module, with the options that this command was given.
fn run(module: &Module) -> Result<(), Failure> {
    let attempt = || {
        let mut file = tempfile::Builder::new().prefix("terrace-repl").suffix(".mlir").tempfile()?;
        file.write_all(module.to_string().as_bytes())?;
        let options: Vec<_> = std::env::args_os().skip(2).collect();
        let has_level = options.iter().any(|option| option.as_encoded_bytes().starts_with(b"-O"));
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.arg("run").arg(file.path()).args(options).args((!has_level).then_some("-O0"));
        command.stdin(std::process::Stdio::null()).status()
    };
    match attempt() {
        Ok(status) if status.code().is_some() => Ok(()),
        Ok(status) => Err(Failure::new(format!("the evaluation was stopped ({status})"))),
        Err(error) => Err(Failure::new(format!("cannot run the expression: {error}"))),
    }
}
