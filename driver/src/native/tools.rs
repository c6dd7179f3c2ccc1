//! Finds and runs the external programs that link.

use super::runtime;
use crate::{Failure, output};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;
use terrace_analysis::Target;

/// The program of this name in the LLVM that Terrace was built with, or else on the search path.
pub fn find_llvm_tool(name: &str) -> Command {
    let installed = option_env!("MLIR_SYS_220_PREFIX").map(|prefix| Path::new(prefix).join("bin").join(name));
    Command::new(installed.filter(|path| path.is_file()).unwrap_or(name.into()))
}

/// The command in `variable`, or else the usual one, and what to do if it is missing.
pub fn find_tool(
    target: &Target,
    variable: &str,
    host_default: &str,
    cross_suffix: &str,
) -> Result<(Command, String), Failure> {
    let (variable, default_name, packages) = if target.is_host {
        (variable.into(), host_default.into(), "gcc".into())
    } else {
        let triple = runtime::rust_triple(target)?;
        let prefix = triple.replace("-unknown", "");
        let packages = format!("crossbuild-essential-{}", if prefix.starts_with("x86") { "amd64" } else { "arm64" });
        (format!("{variable}_{}", triple.replace('-', "_")), format!("{prefix}-{cross_suffix}"), packages)
    };
    let program = std::env::var_os(&variable).filter(|name| !name.is_empty()).unwrap_or(default_name.into());
    // As in make, the value may include arguments. A path with spaces in it needs no quotes.
    let words = shlex::bytes::split(program.as_bytes()).filter(|_| !Path::new(&program).is_file()).unwrap_or_default();
    let mut words = words.iter().map(|word| OsStr::from_bytes(word));
    let mut command = Command::new(words.next().unwrap_or(&program));
    command.args(words);
    Ok((command, format!("install a C toolchain (on Debian, {packages}), or name the program in {variable}")))
}

pub fn describe_io_error(error: std::io::Error) -> Failure {
    Failure::new(format!("cannot use a temporary directory for linking: {error}"))
}

pub fn show_tool_warnings(stderr: Vec<u8>) {
    output::report(format_args!("{}", String::from_utf8_lossy(&stderr)));
}

/// Returns the tool's standard error if it succeeds.
pub fn run_tool(command: &mut Command, purpose: &str, help: &str) -> Result<Vec<u8>, Failure> {
    let program = command.get_program().display().to_string();
    match command.output() {
        Err(error) => Err(Failure::new(format!("cannot run `{program}` to {purpose}: {error}; {help}"))),
        Ok(process_output) if process_output.status.success() => Ok(process_output.stderr),
        Ok(process_output) => {
            let error_message = String::from_utf8_lossy(&process_output.stderr);
            Err(Failure::new(format!("`{program}` failed to {purpose}:\n{}", error_message.trim_end())))
        }
    }
}
