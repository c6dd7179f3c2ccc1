//! Builds the runtimes that executables are linked with, the few lines of C++ that read LLVM's tables, and
//! the launcher that measures programs.

mod standalone;

use standalone::RuntimeKind;
use std::env;
use std::path::Path;

const PROCESSORS: &str = "driver/src/native/processors.cpp";
const LAUNCHER: &str = "driver/src/launcher.c";

fn main() {
    let variable = |name: &str| env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}"));
    let [workspace, out, llvm] =
        ["CARGO_MANIFEST_DIR", "OUT_DIR", "MLIR_SYS_220_PREFIX"].map(|name| env::var_os(name).unwrap_or_default());
    if cfg!(clippy) {
        // Clippy runs this script again, and needs the embedded files only to exist.
        let write_empty =
            |name| std::fs::write(Path::new(&out).join(name), "").expect("the build directory is writable");
        return ["launcher", "runtime.o", "hosted-runtime.a", "libmimalloc.a"].into_iter().for_each(write_empty);
    }
    let create_command = |kind| {
        standalone::create_command(&variable("CARGO"), kind, &variable("TARGET"), workspace.as_ref(), out.as_ref())
    };
    let mut runtime = create_command(RuntimeKind::Standalone).0.spawn().expect("cargo runs");
    let mut tables = cc::Build::new();
    tables.cpp(true).std("c++17").opt_level(0).debug(false).warnings(false).file(PROCESSORS);
    tables.include(find_include_directory(llvm.as_ref())).compile("processors");
    build_mimalloc(Path::new(&variable("DEP_MIMALLOC_INCLUDE")), out.as_ref());
    let mut launcher = cc::Build::new().debug(false).get_compiler().to_command();
    let built = launcher.arg(LAUNCHER).arg("-o").arg(Path::new(&out).join("launcher")).status();
    assert!(built.expect("the C compiler runs").success(), "the launcher failed to build");
    assert!(runtime.wait().expect("cargo ran").success(), "the standalone runtime failed to build");
    let (mut hosted_runtime, archive) = create_command(RuntimeKind::Hosted);
    assert!(hosted_runtime.status().expect("cargo runs").success(), "the hosted runtime failed to build");
    std::fs::copy(archive, Path::new(&out).join("hosted-runtime.a")).expect("the build directory is writable");
    println!("cargo::rerun-if-changed=runtime\ncargo::rerun-if-changed={PROCESSORS}");
    println!("cargo::rerun-if-changed={LAUNCHER}");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // LLVM's tables have 300,000 addresses, which every start of a position-independent executable would relocate.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    record_revision();
}

/// Sets `TERRACE_REVISION`, for the results of `compare`, if the source is the root of a Git checkout.
fn record_revision() {
    let mut git = std::process::Command::new("git");
    git.args(["--git-dir=.git", "rev-parse", "--git-path", "logs/HEAD", "--short=12", "HEAD"]);
    let Some(output) = git.output().ok().filter(|output| output.status.success()) else { return };
    if let Some((reflog, revision)) = String::from_utf8_lossy(&output.stdout).trim().split_once('\n') {
        println!("cargo::rustc-env=TERRACE_REVISION={revision}");
        // Cargo would run this script on every build if it watched a file that does not exist.
        if Path::new(reflog).exists() {
            println!("cargo::rerun-if-changed={reflog}");
        }
    }
}

/// Without a prefix, `llvm-config` is on the path.
fn find_include_directory(prefix: &Path) -> String {
    let program = if prefix.as_os_str().is_empty() { "llvm-config".into() } else { prefix.join("bin/llvm-config") };
    let output = std::process::Command::new(program).arg("--includedir").output().expect("llvm-config runs");
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}

/// Makes the archive for `allocator=mimalloc`. libmimalloc-sys links its own build into the compiler, and tells
/// other crates only where the sources are.
fn build_mimalloc(include: &Path, out: &Path) {
    // This script runs again whenever the runtime changes, and the sources' path holds their version.
    let (stamp, sources) = (out.join("mimalloc-sources"), include.as_os_str().as_encoded_bytes());
    if std::fs::read(&stamp).is_ok_and(|built| built == sources) {
        return;
    }
    let mut build = cc::Build::new();
    build.file(include.join("../src/static.c")).include(include).opt_level(2).debug(false).warnings(false);
    build.define("NDEBUG", "1").define("MI_NO_CXX_NEW_HANDLER", "1").flag("-ftls-model=initial-exec");
    build.inherit_rustflags(false).cargo_metadata(false).compile("mimalloc");
    std::fs::write(stamp, sources).expect("the build directory is writable");
}
