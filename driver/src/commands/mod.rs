//! The `terrace` command. Each subcommand is a file.

mod analyze;
mod bisect;
mod build;
mod check;
mod compare;
mod completions;
mod debugging;
mod eval;
mod execution;
mod explore;
mod extract;
mod fuzz;
mod lower;
mod opt;
mod options;
mod profile;
mod reduce;
mod reference;
mod repl;
mod report;
mod run;
mod strategies;
mod test;

use crate::{Failure, Session};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use std::io::IsTerminal;
use std::process::ExitCode;
use terrace_dialects::{Diagnostic, Module};
use terrace_lowering::{Program, Toolkit};

/// Passes recurse as deeply as programs nest. Only the pages that are touched cost anything.
const MAX_STACK_BYTES: usize = 512 << 20;
/// Under a memory limit. With less, the type checker would map a larger stack of its own.
const MIN_STACK_BYTES: usize = 160 << 20;

/// Lowers reference-counted functional programs to native code, one level at a time.
#[derive(Parser)]
#[command(name = "terrace", version, args_override_self = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    packages: crate::Packages,
    /// Link with this object, library or flag, through the C compiler; for an app on a platform, these are its host
    #[arg(long, global = true, value_name = "ARGUMENT", allow_hyphen_values = true, help_heading = "Dependencies")]
    link: Vec<std::ffi::OsString>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Build(build::Build),
    Lower(lower::Lower),
    Eval(eval::Eval),
    Check(check::Check),
    Test(test::Test),
    Repl(repl::Repl),
    Fuzz(fuzz::Fuzz),
    Opt(opt::Opt),
    Analyze(analyze::Analyze),
    Bisect(bisect::Bisect),
    Reduce(reduce::Reduce),
    Extract(extract::Extract),
    Reference(reference::Reference),
    Strategies(strategies::Strategies),
    Compare(compare::Compare),
    Report(report::Report),
    Profile(profile::ProfileCommand),
    Explore(explore::Explore),
    Completions(completions::Completions),
}

/// The exit status of a command that did its job.
type Outcome = Result<u8, Failure>;

/// Runs the command line of this process, with the ops, passes and strategies of `toolkit`.
pub fn main(toolkit: Toolkit) -> ExitCode {
    let cli = Cli::command().mut_subcommand("analyze", |command| analyze::Analyze::list_analyses(command, &toolkit));
    let Cli { command, packages, link } =
        Cli::from_arg_matches(&cli.get_matches()).unwrap_or_else(|error| error.exit());
    crate::interrupt::enable_cleanup();
    let work = move || {
        let session = &mut Session::new(toolkit);
        (session.packages, session.link_arguments) = (packages, link);
        let outcome = match command {
            Command::Run(command) => command.run(session),
            Command::Build(command) => command.run(session),
            Command::Lower(command) => command.run(session),
            Command::Eval(command) => command.run(session),
            Command::Check(command) => command.run(session),
            Command::Test(command) => command.run(session),
            Command::Repl(command) => command.run(session),
            Command::Fuzz(command) => command.run(session),
            Command::Opt(command) => command.run(session),
            Command::Analyze(command) => command.run(session),
            Command::Bisect(command) => command.run(session),
            Command::Reduce(command) => command.run(session),
            Command::Extract(command) => command.run(session),
            Command::Reference(command) => command.run(session),
            Command::Strategies(command) => command.run(session),
            Command::Compare(command) => command.run(session),
            Command::Report(command) => command.run(session),
            Command::Profile(command) => command.run(session),
            Command::Explore(command) => command.run(session),
            Command::Completions(command) => command.run(),
        };
        session.finish();
        show_warnings(session);
        outcome.unwrap_or_else(|Failure(diagnostics)| {
            show(session, &diagnostics);
            1
        })
    };
    let stack_bytes = (terrace_runtime::get_memory_limit() / 2).clamp(MIN_STACK_BYTES, MAX_STACK_BYTES);
    let result = std::thread::Builder::new().stack_size(stack_bytes).spawn(work).map(|thread| thread.join());
    // An interrupted command ends by its signal, whatever it made of its children's deaths.
    drop(crate::interrupt::defer_cleanup());
    match result {
        Ok(Ok(status)) => return status.into(),
        Ok(Err(_)) => crate::output::report(format_args!("error: internal error: Terrace panicked, as shown above\n")),
        Err(error) => crate::output::report(format_args!(
            "error: cannot reserve the compiler's stack of {} MiB: {error}\n",
            stack_bytes >> 20
        )),
    }
    ExitCode::FAILURE
}

/// The module of a program that a command needs in `hl`, `flow` or `rc`.
fn own_ir(program: Program) -> Result<Module, Failure> {
    match program {
        Program::Ir(module) => Ok(module),
        Program::Mlir(_) => Err(Failure::new("MLIR is not supported here; start from Roc, `hl`, `flow` or `rc`")),
    }
}

fn show(session: &Session, diagnostics: &[Diagnostic]) {
    let color = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    diagnostics.iter().for_each(|diagnostic| {
        crate::output::report(format_args!("{}\n\n", diagnostic.render(&session.sources, color)))
    });
}

fn show_warnings(session: &mut Session) {
    let warnings = std::mem::take(&mut session.warnings);
    show(session, &warnings);
}
