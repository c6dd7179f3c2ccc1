//! The runtime's object file. The host's is built with the compiler. Another target's is built from the
//! embedded source when it is first needed, and kept in the user's cache.

use crate::Failure;
use include_dir::{Dir, include_dir};
use object::{Object, ObjectSymbol};
use standalone::RuntimeKind;
use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};
use terrace_analysis::{Arch, System, Target};
use terrace_dialects::{Diagnostic, Loc};

const HOST_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.o"));
const HOSTED_ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/hosted-runtime.a"));
const SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/runtime");
const WORKSPACE: &str = include_str!("../../../Cargo.toml");
const LOCK: &str = include_str!("../../../Cargo.lock");

/// Rust's name for a target that the runtime supports.
pub(super) fn rust_triple(target: &Target) -> Result<&'static str, Failure> {
    match (target.arch, target.system, target.triple.ends_with("musl")) {
        (Arch::X86_64, System::Linux, false) => Ok("x86_64-unknown-linux-gnu"),
        (Arch::Aarch64, System::Linux, false) => Ok("aarch64-unknown-linux-gnu"),
        _ => {
            let error = Diagnostic::error(Loc::UNKNOWN, format!("linking for {} is not supported", target.triple));
            let help = "the runtime is for x86-64 and AArch64 Linux with glibc; use `--emit obj` or `--emit asm`";
            Err(error.with_help(help).into())
        }
    }
}

/// Rejects an object that refers to a runtime symbol which no longer exists, as one from stored `mlir` or `llvm`
/// text can. A symbol whose signature or layout changes must therefore be renamed.
pub(super) fn check_symbols(object: &[u8]) -> Result<(), Failure> {
    // Only ELF objects are linked; the caller rejects the other targets.
    let Ok(file) = object::File::parse(object) else { return Ok(()) };
    let is_defined = |name| terrace_runtime::symbols().any(|(defined, _)| defined == name);
    let mut undefined = file.symbols().filter(ObjectSymbol::is_undefined).filter_map(|symbol| symbol.name().ok());
    let Some(name) = undefined.find(|name| name.starts_with("terrace_") && !is_defined(*name)) else { return Ok(()) };
    let message = format!("this text was lowered for another version of the runtime, which had `{name}`");
    Err(Diagnostic::error(Loc::UNKNOWN, message).with_help("lower it again from Roc, `hl`, `flow` or `rc`").into())
}

pub(super) fn object(target: &Target) -> Result<Cow<'static, [u8]>, Failure> {
    if target.is_host {
        return Ok(HOST_OBJECT.into());
    }
    get_cached_runtime(RuntimeKind::Standalone, rust_triple(target)?)
}

/// The archive for an app on a platform, on Linux or wasm32. It uses no C library, so it depends only on the architecture.
pub(crate) fn get_hosted_runtime(target: &Target) -> Result<Cow<'static, [u8]>, Failure> {
    let triple = match target.arch {
        Arch::X86_64 => "x86_64-unknown-linux-gnu",
        Arch::Aarch64 => "aarch64-unknown-linux-gnu",
        _ => "wasm32-unknown-unknown",
    };
    if triple.starts_with(env::consts::ARCH) {
        Ok(HOSTED_ARCHIVE.into())
    } else {
        get_cached_runtime(RuntimeKind::Hosted, triple)
    }
}

fn get_cached_runtime(kind: RuntimeKind, triple: &str) -> Result<Cow<'static, [u8]>, Failure> {
    let describe_io_error = |error| Failure::new(format!("cannot keep the runtime for {triple} in the cache: {error}"));
    let directory = create_cache_directory().map_err(describe_io_error)?;
    let path = directory.join(format!("runtime-{triple}-{:016x}", hash_sources(kind)));
    // Several compilers at once build it once.
    let lock = fs::File::create(directory.join("lock")).map_err(describe_io_error)?;
    lock.lock().map_err(describe_io_error)?;
    if !path.exists() {
        require_standard_library(triple)?;
        let workspace = crate::interrupt::TemporaryDirectory::new_in(&directory)
            .and_then(|it| unpack_workspace(it.path()).map(|()| it));
        let workspace = workspace.map_err(describe_io_error)?;
        fs::rename(build(workspace.path(), kind, triple)?, &path).map_err(describe_io_error)?;
    }
    fs::read(path).map(Cow::from).map_err(describe_io_error)
}

fn create_cache_directory() -> io::Result<PathBuf> {
    let directory = crate::output::find_cache_directory()?.join("terrace");
    fs::create_dir_all(&directory).map(|()| directory)
}

fn hash_sources(kind: RuntimeKind) -> u64 {
    fn add(directory: &Dir, hasher: &mut DefaultHasher) {
        directory.files().for_each(|file| (file.path(), file.contents()).hash(hasher));
        directory.dirs().for_each(|directory| add(directory, hasher));
    }
    let mut hasher = DefaultHasher::new();
    add(&SOURCE, &mut hasher);
    (WORKSPACE, LOCK, kind).hash(&mut hasher);
    hasher.finish()
}

fn require_standard_library(triple: &str) -> Result<(), Failure> {
    let rustc = env::var_os("RUSTC").unwrap_or("rustc".into());
    let output = Command::new(rustc).args(["--print", "target-libdir", "--target", triple]).output();
    if output.is_ok_and(|it| Path::new(String::from_utf8_lossy(&it.stdout).trim_end()).is_dir()) {
        return Ok(());
    }
    let message = format!("building the runtime for {triple} needs Rust's standard library for that target");
    let help = format!("run `rustup target add {triple}`, or name a compiler that has it in RUSTC");
    Err(Diagnostic::error(Loc::UNKNOWN, message).with_help(help).into())
}

/// Writes Terrace's own workspace, with the runtime as its only member.
fn unpack_workspace(directory: &Path) -> io::Result<()> {
    let is_shared = |table: &&str| table.starts_with("workspace.") || table.starts_with("profile.standalone");
    let shared: String = WORKSPACE.split("\n[").filter(is_shared).map(|table| format!("[{table}\n")).collect();
    fs::write(
        directory.join("Cargo.toml"),
        format!("[workspace]\nresolver = \"3\"\nmembers = [\"runtime\"]\n{shared}"),
    )?;
    fs::write(directory.join("Cargo.lock"), LOCK)?;
    fs::create_dir(directory.join("runtime"))?;
    SOURCE.extract(directory.join("runtime"))
}

fn build(workspace: &Path, kind: RuntimeKind, triple: &str) -> Result<PathBuf, Failure> {
    let (mut command, output) =
        standalone::create_command("cargo".as_ref(), kind, triple.as_ref(), workspace, workspace);
    super::tools::run_tool(&mut command, "build the runtime", "install Rust with rustup").map(|_| output)
}

#[path = "../../standalone.rs"]
mod standalone;
