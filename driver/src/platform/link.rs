//! Merges an app's object with its runtime, and links the result with a host, through LLD.

use super::RocTarget;
use crate::Failure;
use crate::interrupt::TemporaryDirectory;
use crate::native::tools::{describe_io_error, find_llvm_tool, find_tool, run_tool, show_tool_warnings};
use object::{Object, ObjectSymbol};
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use terrace_analysis::{Arch, Target};
use terrace_frontend::{OutputKind, TargetEntry, WasmOptions};

/// As in Roc. LLD's own default is 64 KiB.
const DEFAULT_WASM_STACK_BYTES: u64 = 8 << 20;
const WASM_PAGE_BYTES: u64 = 64 << 10;

pub struct Linker {
    directory: TemporaryDirectory,
    target: Target,
    has_debug_info: bool,
}

/// A file to link, or `None` for the app.
type Input = Option<PathBuf>;

fn run_llvm_tool(command: &mut Command, purpose: &str) -> Result<(), Failure> {
    run_tool(command, purpose, "install LLVM's tools and LLD (on Debian, llvm-22 and lld-22)").map(show_tool_warnings)
}

impl Linker {
    pub fn new(object: &[u8], target: Target, has_debug_info: bool) -> Result<Self, Failure> {
        let runtime = crate::native::get_hosted_runtime(&target)?;
        let _span = tracing::info_span!("pass", name = "link").entered();
        let linker = Self { directory: TemporaryDirectory::new().map_err(describe_io_error)?, target, has_debug_info };
        let [module_path, runtime_path] = ["module.o", "runtime.a"].map(|name| linker.directory.path().join(name));
        fs::write(&module_path, object).and_then(|()| fs::write(&runtime_path, runtime)).map_err(describe_io_error)?;
        let mut merge = linker.create_lld_command();
        merge.arg("-r").args([module_path, runtime_path]).arg("-o").arg(linker.get_object_path());
        let Ok(elf) = object::File::parse(object) else {
            return run_llvm_tool(&mut merge, "link the runtime").map(|()| linker);
        };
        // The runtime and the compiler's support functions become local, so that a host can have its own.
        let is_provided = |symbol: &object::Symbol| symbol.is_global() && !symbol.is_undefined();
        let provided: Vec<_> = elf.symbols().filter(is_provided).filter_map(|symbol| symbol.name().ok()).collect();
        merge
            .args(["--gc-sections", "--force-group-allocation"])
            .args(provided.iter().map(|name| format!("--undefined={name}")));
        run_llvm_tool(&mut merge, "link the runtime")?;
        let mut localize = find_llvm_tool("llvm-objcopy");
        localize.args(provided.iter().map(|name| format!("--keep-global-symbol={name}")));
        localize.args(["--remove-section=.llvmbc", "--remove-section=.llvmcmd"]).arg(linker.get_object_path());
        run_llvm_tool(&mut localize, "hide the runtime's symbols").map(|()| linker)
    }

    fn get_object_path(&self) -> PathBuf {
        self.directory.path().join("app.o")
    }

    fn get_output_path(&self) -> PathBuf {
        self.directory.path().join("output")
    }

    fn locate_inputs(&self, inputs: &[Input]) -> Vec<PathBuf> {
        // A relative path must not be taken for an option.
        let locate =
            |input: &Input| input.as_ref().map_or_else(|| self.get_object_path(), |path| PathBuf::from(".").join(path));
        inputs.iter().map(locate).collect()
    }

    fn create_lld_command(&self) -> Command {
        find_llvm_tool(if self.target.arch == Arch::Wasm32 { "wasm-ld" } else { "ld.lld" })
    }

    fn read_output(&self) -> Result<Vec<u8>, Failure> {
        fs::read(self.get_output_path()).map_err(describe_io_error)
    }

    pub fn read_object(&self) -> Result<Vec<u8>, Failure> {
        fs::read(self.get_object_path()).map_err(describe_io_error)
    }

    /// An archive of the objects among `inputs`, and of the members of the archives.
    pub fn create_archive(&self, inputs: &[Input]) -> Result<Vec<u8>, Failure> {
        let mut archiver = find_llvm_tool("llvm-ar");
        run_llvm_tool(
            archiver.arg("qcsDL").arg(self.get_output_path()).args(self.locate_inputs(inputs)),
            "make a library",
        )?;
        self.read_output()
    }

    /// Links through the C compiler, which adds the C library, or for WebAssembly through LLD.
    pub fn link_with_arguments(&self, arguments: &[OsString]) -> Result<Vec<u8>, Failure> {
        if self.target.arch == Arch::Wasm32 {
            let mut command = self.create_wasm_command(&WasmOptions::default());
            return self.run_lld(command.arg(self.get_object_path()).args(arguments));
        }
        let (mut compiler, help) = find_tool(&self.target, "CC", "cc", "gcc")?;
        compiler.arg(self.get_object_path()).args(arguments);
        compiler.args(["-Wl,--gc-sections", "-Wl,--as-needed", "-lm", "-o"]).arg(self.get_output_path());
        run_tool(&mut compiler, "link", &help).map(show_tool_warnings)?;
        self.read_output()
    }

    /// Links `inputs` as Roc does, with no library or start-up file of the system's.
    pub fn link_entry(&self, entry: &TargetEntry, target: RocTarget, inputs: &[Input]) -> Result<Vec<u8>, Failure> {
        if entry.output == OutputKind::Archive {
            return self.create_archive(inputs);
        }
        let paths = self.locate_inputs(inputs);
        if target.arch == Arch::Wasm32 {
            let mut command = self.create_wasm_command(&entry.wasm);
            // A host compares these after a trap, to detect a stack overflow. WebAssembly 1.0 exports no mutable global.
            command.args(["--export=__stack_low", "--export=__stack_high"]);
            command.args((target.cpu != Some("mvp")).then_some("--export=__stack_pointer"));
            return self.run_lld(command.args(paths));
        }
        let mut command = self.create_lld_command();
        command.args(["-nostdlib", "--gc-sections", "--eh-frame-hdr", "-z", "text"]);
        if entry.output == OutputKind::Shared {
            // Nothing refers to the host's entry points, which are in the inputs before the app.
            let (host, rest) = paths.split_at(inputs.iter().take_while(|input| input.is_some()).count());
            return self
                .run_lld(command.args(["-shared", "--whole-archive"]).args(host).arg("--no-whole-archive").args(rest));
        }
        match (target.is_dynamic, target.arch) {
            (true, Arch::X86_64) => command.args(["-dynamic-linker", "/lib64/ld-linux-x86-64.so.2"]),
            (true, _) => command.args(["-dynamic-linker", "/lib/ld-linux-aarch64.so.1"]),
            (false, _) => command.args(["-static", "--no-dynamic-linker"]),
        };
        // Unlike `rcrt1.o` and `Scrt1.o`, this start-up file is not for a position-independent executable.
        let is_position_independent = !paths.iter().any(|path| path.ends_with("crt1.o"));
        self.run_lld(command.args(is_position_independent.then_some("-pie")).args(paths))
    }

    /// A function that no input defines is imported from the module `env`.
    fn create_wasm_command(&self, options: &WasmOptions) -> Command {
        let mut command = self.create_lld_command();
        command.args(["--no-entry", "--export-if-defined=_start", "--import-undefined"]);
        // The runtime's would otherwise be most of a small module.
        command.args((!self.has_debug_info).then_some("--strip-debug"));
        command.args(options.exports.iter().map(|name| format!("--export={name}")));
        command.args(options.imports_memory.then_some("--import-memory"));
        command.arg(if options.global_base.is_some() { "--no-stack-first" } else { "--stack-first" });
        let stack_bytes = options.initial_stack_size.unwrap_or(DEFAULT_WASM_STACK_BYTES);
        // An overflow wraps the stack pointer to the highest addresses, where a store must trap.
        let memory_limit = (1u64 << 32).saturating_sub(stack_bytes) / WASM_PAGE_BYTES * WASM_PAGE_BYTES;
        let sizes = [
            ("-zstack-size", Some(stack_bytes)),
            ("--initial-memory", options.minimum_memory),
            ("--max-memory", options.maximum_memory.or(Some(memory_limit))),
            ("--global-base", options.global_base),
        ];
        command.args(sizes.into_iter().filter_map(|(flag, size)| Some(format!("{flag}={}", size?))));
        command
    }

    fn run_lld(&self, command: &mut Command) -> Result<Vec<u8>, Failure> {
        run_llvm_tool(command.arg("-o").arg(self.get_output_path()), "link")?;
        self.read_output()
    }
}
