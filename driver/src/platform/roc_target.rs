//! Roc's names for targets, such as `x64musl`.

use terrace_analysis::{Arch, System};

#[derive(Clone, Copy)]
pub struct RocTarget {
    pub arch: Arch,
    pub system: System,
    /// Whether an executable is linked with glibc dynamically.
    pub is_dynamic: bool,
    /// The processor that the name implies, unless any of its architecture will do.
    pub cpu: Option<&'static str>,
    pub triple: &'static str,
}

impl RocTarget {
    /// `None` also for those of Roc's targets that Terrace has no code generator for.
    pub fn parse(name: &str) -> Option<Self> {
        let prefixes = [("x64", Arch::X86_64), ("arm64", Arch::Aarch64), ("wasm32", Arch::Wasm32)];
        let (arch, rest) = prefixes.into_iter().find_map(|(prefix, arch)| Some((arch, name.strip_prefix(prefix)?)))?;
        let (environment, is_baseline) = rest.strip_prefix("v1").map_or((rest, false), |rest| (rest, true));
        // The object uses no C library, so it is the same for each.
        let (system, triple) = match (arch, environment) {
            (Arch::X86_64, "musl" | "glibc" | "linux" | "elf") => (System::Linux, "x86_64-unknown-linux-gnu"),
            (Arch::Aarch64, "musl" | "glibc" | "linux") => (System::Linux, "aarch64-unknown-linux-gnu"),
            (Arch::X86_64, "mac") => (System::Macos, "x86_64-apple-macosx"),
            (Arch::Aarch64, "mac") => (System::Macos, "aarch64-apple-macosx"),
            (Arch::X86_64, "win") => (System::Windows, "x86_64-pc-windows-msvc"),
            (Arch::X86_64, "mingw") => (System::Windows, "x86_64-pc-windows-gnu"),
            (Arch::Wasm32, "") => (System::None, "wasm32-unknown-unknown"),
            _ => return None,
        };
        let cpu = match arch {
            Arch::X86_64 if !is_baseline => Some("x86-64-v3"),
            Arch::Wasm32 if is_baseline => Some("mvp"),
            _ => None,
        };
        Some(Self { arch, system, is_dynamic: matches!(environment, "glibc" | "linux"), cpu, triple })
    }
}
