//! Other machines: objects for each, and programs run on AArch64 under qemu.

use crate::support::{command, read, root, run, terrace};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PROCESSORS: [&str; 8] = [
    "x86_64-unknown-linux-gnu",
    "x86_64-pc-windows-msvc",
    "x86_64-pc-windows-gnu",
    "x86_64-apple-macosx",
    "aarch64-unknown-linux-gnu",
    "aarch64-apple-macosx",
    "riscv64-unknown-linux-gnu",
    "wasm32-unknown-unknown",
];

/// The machines that the tests can run code on.
#[derive(Clone, Copy, PartialEq)]
pub enum Machine {
    Host,
    Aarch64,
}

impl Machine {
    fn is_emulated(self) -> bool {
        self == Self::Aarch64 && !cfg!(target_arch = "aarch64")
    }

    pub fn terrace<const N: usize>(self, arguments: [&str; N]) -> Command {
        let mut command = command(arguments);
        if self.is_emulated() {
            // scripts/setup-cross may have put a compiler here.
            let rustc = std::env::home_dir().unwrap().join(".cache/terrace/rust/bin/rustc");
            command.envs(rustc.exists().then_some(("RUSTC", rustc)));
            command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).arg("--target=aarch64");
        }
        command
    }

    pub fn c_compiler(self) -> Command {
        Command::new(if self.is_emulated() { "aarch64-linux-gnu-gcc" } else { "cc" })
    }

    pub fn execute(self, executable: &Path) -> Command {
        if !self.is_emulated() {
            return Command::new(executable);
        }
        let mut qemu = Command::new("qemu-aarch64");
        qemu.args(["-L", "/usr/aarch64-linux-gnu"]).arg(executable);
        qemu
    }
}

fn benchmarks() -> Vec<PathBuf> {
    let directories = ["bench", "bench/kernels"].map(|directory| std::fs::read_dir(root().join(directory)).unwrap());
    let mut found: Vec<_> = directories.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    found.retain(|directory| directory.join("main.roc").exists());
    found.sort();
    assert!(!found.is_empty());
    found
}

#[test]
fn benchmarks_print_expected_output_on_aarch64() {
    let directory = tempfile::tempdir().unwrap();
    let executable = directory.path().join("benchmark");
    for benchmark in benchmarks() {
        run(Machine::Aarch64.terrace(["build"]).arg(benchmark.join("main.roc")).arg("-o").arg(&executable)).ok();
        let printed =
            run(Machine::Aarch64.execute(&executable).args(read(benchmark.join("args-small")).split_whitespace()));
        assert_eq!(printed.ok(), read(benchmark.join("expected-small")), "{}", benchmark.display());
    }
}

#[test]
fn a_program_compiles_to_an_object_for_every_processor() {
    let directory = tempfile::tempdir().unwrap();
    let object = directory.path().join("program.o").display().to_string();
    let reader = Path::new(env!("LLVM_SYS_221_PREFIX")).join("bin/llvm-readobj");
    let formats = [
        "elf64-x86-64",
        "COFF-x86-64",
        "COFF-x86-64",
        "Mach-O 64-bit x86-64",
        "elf64-littleaarch64",
        "Mach-O arm64",
        "elf64-littleriscv",
        "WASM",
    ];
    for (target, format) in PROCESSORS.into_iter().zip(formats) {
        for flags in [["-O1", "--strategy=default"], ["-gO0", "--strategy=baseline"]] {
            let build = ["build", "bench/deriv/main.roc", "--emit=obj", "--target", target, "-o", &object];
            assert_eq!(terrace(build.iter().chain(&flags)).stderr, "", "for {target}");
            assert!(
                run(Command::new(&reader).arg(&object)).ok().contains(&format!("Format: {format}\n")),
                "for {target}"
            );
        }
    }
}

#[test]
#[cfg(not(target_arch = "aarch64"))]
fn reports_a_missing_toolchain_component() {
    let directory = tempfile::tempdir().unwrap();
    let build = || {
        let mut build = Machine::Aarch64.terrace(["build", "examples/double.mlir", "-O0"]);
        build.arg("-o").arg(directory.path().join("double"));
        build
    };
    let diagnostic = run(build().env("XDG_CACHE_HOME", directory.path()).env("RUSTC", "false")).stderr;
    assert!(diagnostic.contains("rustup target add aarch64-unknown-linux-gnu"), "{diagnostic}");
    let diagnostic = run(build().env("CC_aarch64_unknown_linux_gnu", "absent-cc")).stderr;
    assert!(diagnostic.contains("cannot run `absent-cc`") && diagnostic.contains("essential-arm64"), "{diagnostic}");
}
