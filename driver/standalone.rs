//! The commands that build the runtime on its own, as the file that programs or apps on a platform are linked with.
//!
//! Link-time optimisation puts all that the runtime uses of `core` into that one object, which is a small fraction of
//! the size of the static library beside it. The C compiler's own library supplies the arithmetic helpers.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone, Copy, Debug, Hash)]
pub enum RuntimeKind {
    /// An object file.
    Standalone,
    /// An archive, which has the arithmetic helpers too, because a host may have no C library.
    Hosted,
}

/// Returns the command that builds the runtime of `workspace` under `output_directory`, and the file that it writes.
pub fn create_command(
    cargo: &OsStr,
    kind: RuntimeKind,
    target: &OsStr,
    workspace: &Path,
    output_directory: &Path,
) -> (Command, PathBuf) {
    let (mut command, directory) = (Command::new(cargo), output_directory.join("target"));
    let (feature, output) = match kind {
        RuntimeKind::Standalone => ("--features=standalone", output_directory.join("runtime.o")),
        RuntimeKind::Hosted => ("--features=hosted", directory.join(target).join("standalone/libterrace_runtime.a")),
    };
    command
        .args(["rustc", "--package=terrace-runtime", "--profile=standalone", feature])
        // The runtime alone does not need as new a Rust as the compiler does.
        .args(["--ignore-rust-version", "--crate-type=staticlib", "--manifest-path"])
        .arg(workspace.join("Cargo.toml"))
        .args(["--target".as_ref(), target, "--target-dir".as_ref(), directory.as_ref()])
        // Executables must not inherit the compiler's own CPU choice, instrumentation or lints.
        .env("CARGO_ENCODED_RUSTFLAGS", "")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        // A build directory shared with an outer cargo would stay locked.
        .env("CARGO_BUILD_BUILD_DIR", directory);
    if let RuntimeKind::Standalone = kind {
        command.args(["--", "--emit"]).arg(format!("obj={}", output.display()));
    }
    (command, output)
}
