//! The machine that code is made for. Layout and the C calling conventions are derived from this.

use terrace_dialects::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arch {
    X86_64,
    Aarch64,
    Riscv64,
    Wasm32,
    Amdgcn,
    R600,
    Nvptx64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Linux,
    Windows,
    Macos,
    /// WebAssembly or a GPU.
    None,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// As LLVM spells it.
    pub triple: String,
    pub data_layout: String,
    pub arch: Arch,
    pub system: System,
    /// Whether the compiler itself runs on this target.
    pub is_host: bool,
    /// The width of the processor's widest vectors, or 0 if it has none, and how many registers hold them.
    pub vector_bits: u32,
    pub vector_registers: u32,
    /// Whether loops may have a second version, for the processors that have [`Target::WIDE_FEATURES`].
    pub is_multiversioned: bool,
}

impl Target {
    /// As LLVM spells them. The runtime tests for the same ones.
    pub const WIDE_FEATURES: [&str; 4] = ["avx2", "bmi", "bmi2", "popcnt"];

    /// The target of the fastest version of a loop.
    pub fn get_widest_version(&self) -> Self {
        let vector_bits = if self.is_multiversioned { 256 } else { self.vector_bits };
        Self { vector_bits, is_multiversioned: false, ..self.clone() }
    }

    /// Whether vectors have masked loads of every width, and 64-bit products and conversions, as AVX-512's do.
    pub fn has_avx512(&self) -> bool {
        self.vector_bits >= 512
    }
}

impl Arch {
    pub fn is_gpu(self) -> bool {
        matches!(self, Self::Amdgcn | Self::R600 | Self::Nvptx64)
    }

    pub fn pointer_bytes(self) -> u32 {
        if matches!(self, Self::Wasm32 | Self::R600) { 4 } else { 8 }
    }

    /// LLVM's number for an address space. A processor has only one.
    pub fn address_space(self, space: Space) -> u32 {
        match (self, space) {
            (Self::Amdgcn | Self::R600, Space::Constant) => 4,
            // NVIDIA's own constant memory is a small bank that no buffer is in.
            (_, Space::Global | Space::Constant) if self.is_gpu() => 1,
            _ => 0,
        }
    }

    /// The address space of stack slots.
    pub fn stack_space(self) -> u32 {
        if matches!(self, Self::Amdgcn | Self::R600) { 5 } else { 0 }
    }
}
