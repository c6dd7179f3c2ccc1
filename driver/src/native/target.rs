//! From `--target`, `--cpu` and `--features` to LLVM's description of a machine, and Terrace's.

use super::processors::Tables;
use crate::Failure;
use inkwell::OptimizationLevel;
use inkwell::targets::{CodeModel, InitializationConfig, RelocMode, Target as Backend, TargetMachine, TargetTriple};
use terrace_analysis::{Arch, System, Target};
use terrace_dialects::{Diagnostic, Loc};

/// What a bare architecture stands for.
const DEFAULT_TRIPLES: [(&str, Arch, &str); 7] = [
    ("x86_64", Arch::X86_64, "x86_64-unknown-linux-gnu"),
    ("aarch64", Arch::Aarch64, "aarch64-unknown-linux-gnu"),
    ("riscv64", Arch::Riscv64, "riscv64-unknown-linux-gnu"),
    ("wasm32", Arch::Wasm32, "wasm32-unknown-unknown"),
    ("amdgcn", Arch::Amdgcn, "amdgcn-amd-amdhsa"),
    ("r600", Arch::R600, "r600-unknown-unknown"),
    ("nvptx64", Arch::Nvptx64, "nvptx64-nvidia-cuda"),
];

/// The machine that was asked for. By default, any processor of the kind that the compiler runs on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Request<'a> {
    /// An LLVM triple or a bare architecture.
    pub target: Option<&'a str>,
    /// An LLVM processor name or `native`.
    pub cpu: Option<&'a str>,
    /// LLVM features to turn on and off, such as `+avx2,-fma`.
    pub features: &'a str,
}

fn normalise_triple(triple: &TargetTriple) -> String {
    TargetMachine::normalize_triple(triple).as_str().to_string_lossy().into()
}

fn classify_triple(triple: &str) -> Option<(Arch, System)> {
    let parts: Vec<_> = triple.split('-').collect();
    let name = if parts[0] == "arm64" { "aarch64" } else { parts[0] };
    let (_, arch, _) = DEFAULT_TRIPLES.into_iter().find(|(bare, ..)| *bare == name)?;
    let system = parts.get(2)?.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let system = match (arch, system, &parts[3..]) {
        (Arch::X86_64 | Arch::Aarch64 | Arch::Riscv64, "linux", [] | ["gnu" | "musl"]) => System::Linux,
        (Arch::X86_64, "windows", ["msvc" | "gnu"]) => System::Windows,
        (Arch::X86_64 | Arch::Aarch64, "darwin" | "macos" | "macosx", []) => System::Macos,
        (Arch::Wasm32, "unknown" | "wasi" | "wasip", [])
        | (Arch::Amdgcn, "amdhsa", [])
        | (Arch::R600, "unknown", [])
        | (Arch::Nvptx64, "cuda", []) => System::None,
        _ => return None,
    };
    Some((arch, system))
}

/// The target without its data layout.
fn identify_target(name: Option<&str>) -> Result<Target, Failure> {
    let host = normalise_triple(&TargetMachine::get_default_triple());
    let name = name.unwrap_or(&host);
    let spelled = DEFAULT_TRIPLES.iter().find(|(bare, ..)| *bare == name).map_or(name, |(.., triple)| triple);
    let spelled = crate::platform::RocTarget::parse(spelled).map_or(spelled, |target| target.triple);
    let triple = normalise_triple(&TargetTriple::create(&spelled.replace('\0', " ")));
    let (arch, system) = classify_triple(&triple).ok_or_else(|| {
        let help = "the targets are x86_64, aarch64 and riscv64 on Linux, x86_64-pc-windows-msvc, \
                    aarch64-apple-macosx, x86_64-apple-macosx, wasm32, amdgcn, r600 and nvptx64";
        let error = Diagnostic::error(Loc::UNKNOWN, format!("the target `{name}` is not supported"));
        error.with_suggestion(name, DEFAULT_TRIPLES.map(|(bare, ..)| bare)).with_help(help)
    })?;
    let is_host = classify_triple(&host) == Some((arch, system)) && triple.ends_with("musl") == host.ends_with("musl");
    let triple = if is_host { host } else { triple };
    Ok(Target {
        triple,
        data_layout: String::new(),
        arch,
        system,
        is_host,
        vector_bits: 0,
        vector_registers: 0,
        is_multiversioned: false,
    })
}

fn initialise_backend(arch: Arch) {
    let all = &InitializationConfig::default();
    match arch {
        Arch::X86_64 => Backend::initialize_x86(all),
        Arch::Aarch64 => Backend::initialize_aarch64(all),
        Arch::Riscv64 => Backend::initialize_riscv(all),
        Arch::Wasm32 => Backend::initialize_webassembly(all),
        Arch::Amdgcn | Arch::R600 => Backend::initialize_amd_gpu(all),
        Arch::Nvptx64 => Backend::initialize_nvptx(all),
    }
}

/// The processor and features that every machine of the target has, and those that its C ABI relies on.
fn get_baseline_features(target: &Target) -> (&'static str, &'static str, &'static [&'static str]) {
    match (target.arch, target.system) {
        (Arch::X86_64, _) => ("", "", &["64bit", "sse2"]),
        (Arch::Aarch64, System::Macos) => ("apple-m1", "", &["fp-armv8"]),
        (Arch::Aarch64, _) => ("", "", &["fp-armv8"]),
        (Arch::Riscv64, _) => ("generic-rv64", "+m,+a,+f,+d,+c", &["64bit", "d"]),
        (Arch::Wasm32, _) => ("", "", &[]),
        (Arch::Amdgcn, _) => ("gfx900", "", &[]),
        (Arch::R600, _) => ("cypress", "", &[]),
        (Arch::Nvptx64, _) => ("sm_75", "", &[]),
    }
}

impl Request<'_> {
    pub(super) fn resolve(self, codegen_level: OptimizationLevel) -> Result<(TargetMachine, Target), Failure> {
        let target = identify_target(self.target)?;
        initialise_backend(target.arch);
        super::llvm_options::report_fatal_errors();
        let triple = TargetTriple::create(&target.triple);
        let describe_missing_support =
            |why: String| Failure::new(format!("this LLVM cannot make code for {}: {why}", target.triple));
        let backend = Backend::from_triple(&triple).map_err(|error| describe_missing_support(error.to_string()))?;
        let tables = Tables { llvm: &backend, triple: triple.as_str() };
        let (cpu, features, required) = get_baseline_features(&target);
        let (cpu, features) = match self.cpu {
            Some("native") if !target.is_host => {
                return Err(Failure::new(format!("`--cpu native` means this machine, which is not {}", target.triple)));
            }
            Some("native") => {
                (TargetMachine::get_host_cpu_name().to_string(), TargetMachine::get_host_cpu_features().to_string())
            }
            Some(name) => tables.check_cpu(name).map(|()| (name.into(), features.into()))?,
            None => (cpu.into(), features.into()),
        };
        tables.check_features(self.features)?;
        let features = [&features, self.features].into_iter().flat_map(|list| list.split_terminator(','));
        let features = features.collect::<Vec<_>>().join(",");
        let is_stated = self.cpu.is_some_and(|name| name != "native") || !self.features.is_empty();
        if let Some(missing) = required.iter().find(|expected| is_stated && !tables.has(&cpu, &features, expected)) {
            let message = format!("{} needs the feature `{missing}`, which this processor lacks", target.triple);
            return Err(Failure::new(message));
        }
        let relocation = if target.arch == Arch::Wasm32 { RelocMode::Static } else { RelocMode::PIC };
        let machine =
            backend.create_target_machine(&triple, &cpu, &features, codegen_level, relocation, CodeModel::Default);
        let machine = machine.ok_or_else(|| describe_missing_support("it has no code generator for it".into()))?;
        let data_layout = machine.get_target_data().get_data_layout().as_str().to_string_lossy().into();
        let (vector_bits, vector_registers) = match target.arch {
            Arch::X86_64 if tables.has(&cpu, &features, "avx512dq") => (512, 32),
            Arch::X86_64 if tables.has(&cpu, &features, "avx2") => (256, 16),
            Arch::X86_64 => (128, 16),
            Arch::Aarch64 => (128, 32),
            _ => (0, 0),
        };
        let is_multiversioned = target.arch == Arch::X86_64 && self.cpu.is_none() && self.features.is_empty();
        Ok((machine, Target { data_layout, vector_bits, vector_registers, is_multiversioned, ..target }))
    }
}
