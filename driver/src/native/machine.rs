//! Translates to LLVM IR, optimises, and generates code for one kind of machine.

use super::inline_budget::{Inliner, limit_inlining};
use super::{LlvmOptions, Request};
use crate::session::NativeObserver;
use crate::{Failure, Stage};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{FileType, TargetMachine};
use inkwell::values::FunctionValue;
use inkwell::{GlobalVisibility, OptimizationLevel};
use terrace_analysis::{Arch, System, Target};
use terrace_lowering::mlir::{MlirModule, Partition};

/// LLVM's optimisation level. Terrace's own passes are chosen by the strategy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum OptLevel {
    #[value(name = "0")]
    O0,
    #[value(name = "1")]
    O1,
    #[value(name = "2")]
    O2,
    #[default]
    #[value(name = "3")]
    O3,
}

impl OptLevel {
    /// What LLVM's pass builder runs at this level.
    pub fn pipeline(self) -> String {
        if self == Self::O0 { String::new() } else { format!("default<{self:?}>") }
    }
}

/// Where the runtime will be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linking {
    /// In the same executable, so its variables can be addressed directly.
    Static,
    /// In the compiler's own process, which may be any distance from the code.
    InProcess,
}

pub struct Machine {
    machine: TargetMachine,
    target: Target,
    level: OptLevel,
}

const CACHE_LINE_BYTES: u32 = 64;

/// What optimises a program that is large enough to be partitioned. It runs once each pass that matters after Terrace's
/// own, in two fifths of the time of `default<O3>`.
const PARTITION_PIPELINE: &str = "function(lower-expect,simplifycfg,sroa,early-cse),\
    cgscc(inline,function-attrs,function(sroa,early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,\
    instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm,simple-loop-unswitch),\
    loop(loop-idiom,indvars,loop-deletion,loop-unroll-full),gvn,adce,dse,simplifycfg)),deadargelim,globalopt,globaldce,\
    function(loop-vectorize,instsimplify,tailcallelim,simplifycfg<switch-to-lookup>)";

pub(super) fn llvm_error(what: &str, error: impl std::fmt::Display) -> Failure {
    Failure::new(format!("internal error: LLVM could not {what}: {error}"))
}

impl Machine {
    pub fn new(request: Request, level: OptLevel) -> Result<Self, Failure> {
        let codegen_level = match level {
            OptLevel::O0 => OptimizationLevel::None,
            OptLevel::O1 => OptimizationLevel::Less,
            OptLevel::O2 => OptimizationLevel::Default,
            OptLevel::O3 => OptimizationLevel::Aggressive,
        };
        super::llvm_options::tune();
        request.resolve(codegen_level).map(|(machine, target)| Self { machine, target, level })
    }

    pub fn target(&self) -> Target {
        self.target.clone()
    }

    pub(crate) fn bitcode(&self, mlir: &MlirModule, options: &LlvmOptions) -> Result<Vec<u8>, Failure> {
        let context = Context::create();
        let module = self.translate(mlir, &context, Linking::Static)?;
        self.optimise(&module, options.pipeline.as_deref())?;
        // Whatever generates code from it later has no other way to learn these.
        let configured = [
            ("target-cpu", (*self.machine.get_cpu()).to_owned()),
            ("target-features", self.machine.get_feature_string().into()),
        ];
        for (key, value) in configured.iter().filter(|(_, value)| !value.is_empty()) {
            let attribute = context.create_string_attribute(key, &value.to_string_lossy());
            module.get_functions().for_each(|function| function.add_attribute(AttributeLoc::Function, attribute));
        }
        Ok(module.write_bitcode_to_memory().as_slice().to_vec())
    }

    /// Takes a module in the LLVM dialect down to `goal`, showing `observer` the text of each stage on the way.
    pub(crate) fn compile(
        &self,
        mlir: &MlirModule,
        goal: Stage,
        linking: Linking,
        options: &LlvmOptions,
        mut observer: Option<&mut NativeObserver>,
    ) -> Result<Vec<u8>, Failure> {
        let context = Context::create();
        let module = self.translate(mlir, &context, linking)?;
        for stage in [Stage::LlvmIr, Stage::OptIr, Stage::Asm] {
            if stage == Stage::OptIr {
                self.optimise(&module, options.pipeline.as_deref())?;
            } else if (stage, goal) == (Stage::Asm, Stage::Mir) {
                return self.generate(&module, FileType::Assembly, Some(options));
            }
            if stage == goal || observer.is_some() {
                let text = match stage {
                    // Code generation changes the module.
                    Stage::Asm => self.generate(&module.clone(), FileType::Assembly, None)?,
                    _ => module.print_to_string().to_bytes().to_vec(),
                };
                observer.iter_mut().try_for_each(|observer| observer(stage, &text))?;
                if stage == goal {
                    return Ok(text);
                }
            }
        }
        self.generate(&module, FileType::Object, None)
    }

    /// Returns the object file of one partition.
    pub(super) fn compile_partition(
        &self,
        partition: Partition,
        linking: Linking,
        options: &LlvmOptions,
    ) -> Result<Vec<u8>, Failure> {
        let context = Context::create();
        let module = self.translate(&partition.module, &context, linking)?;
        drop(partition.module);
        for name in partition.shared_symbols {
            let function = module.get_function(name).map(FunctionValue::as_global_value);
            let symbol = function.or_else(|| module.get_global(name)).expect("translation keeps every symbol");
            symbol.set_visibility(GlobalVisibility::Hidden);
            // No C identifier has a dot, so the program's C code cannot define the same symbol.
            if !name.contains('.') {
                symbol.set_name(&format!("shared.{name}"));
            }
        }
        let is_reduced = partition.is_of_large_program && self.level != OptLevel::O0;
        self.optimise(&module, options.pipeline.as_deref().or(is_reduced.then_some(PARTITION_PIPELINE)))?;
        if self.level == OptLevel::O0 && self.target.arch == Arch::X86_64 {
            let _span = tracing::info_span!("pass", name = "generate-code").entered();
            let lowered = module.run_passes("lower-switch", &self.machine, PassBuilderOptions::create());
            lowered.map_err(|error| llvm_error("lower switches", error))?;
            super::fast_isel::prepare(&module).map_err(|error| llvm_error("rewrite struct returns", error))?;
        }
        self.generate(&module, FileType::Object, None)
    }

    /// Retargets a module that was translated for another machine with the same data layout, and keeps what is visible.
    pub(super) fn compile_to_assembly(&self, module: &Module) -> Result<Vec<u8>, Failure> {
        self.set_target(module);
        let optimised = module.run_passes("globaldce,default<O3>", &self.machine, PassBuilderOptions::create());
        optimised.map_err(|error| llvm_error("optimise", error))?;
        self.generate(module, FileType::Assembly, None)
    }

    fn set_target(&self, module: &Module) {
        module.set_triple(&self.machine.get_triple());
        module.set_data_layout(&self.machine.get_target_data().get_data_layout());
    }

    #[allow(unsafe_code)]
    fn translate<'c>(&self, mlir: &MlirModule, context: &'c Context, linking: Linking) -> Result<Module<'c>, Failure> {
        let _span = tracing::info_span!("pass", name = "translate").entered();
        // SAFETY: both handles are live. The result is null, or a new module in `context` that the caller owns.
        let raw = unsafe { mlir_sys::mlirTranslateModuleToLLVMIR(mlir.to_raw(), context.raw().cast()) };
        if raw.is_null() {
            return Err(MlirModule::failure("this cannot be translated to LLVM IR").into());
        }
        // SAFETY: see above.
        let module = unsafe { Module::new(raw.cast()) };
        self.set_target(&module);
        if self.target.system == System::Windows {
            // Its ABI wants unwind tables even for code that never unwinds. The value 2 asks for exact ones.
            let tables = context.create_enum_attribute(Attribute::get_named_enum_kind_id("uwtable"), 2);
            let defined = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
            defined.for_each(|function| function.add_attribute(AttributeLoc::Function, tables));
        }
        let of_runtime = module.get_globals().filter(|global| global.get_name().to_bytes().starts_with(b"terrace_"));
        of_runtime
            .filter(|_| linking == Linking::Static)
            .for_each(|global| global.set_visibility(GlobalVisibility::Hidden));
        Ok(module)
    }

    fn optimise(&self, module: &Module, given: Option<&str>) -> Result<(), Failure> {
        super::device_code::embed_kernels(module)?;
        let _span = tracing::info_span!("pass", name = "optimise").entered();
        let pipeline = given.map_or_else(|| self.level.pipeline(), String::from);
        if pipeline.is_empty() {
            return Ok(());
        }
        if pipeline.contains("default<") || pipeline.contains("inline") {
            limit_inlining(module, Inliner::Always);
            let inlined = module.run_passes("always-inline", &self.machine, PassBuilderOptions::create());
            inlined.map_err(|error| llvm_error("inline", error))?;
            limit_inlining(module, Inliner::CostBased);
        }
        let options = PassBuilderOptions::create();
        options.set_loop_slp_vectorization(self.level >= OptLevel::O2);
        module.run_passes(&pipeline, &self.machine, options).map_err(|error| match given {
            Some(_) => Failure::new(format!("LLVM rejects `llvm({pipeline})`: {}", error.to_string_lossy())),
            None => llvm_error("optimise", error),
        })?;
        if super::wide_masks::widen_masks(module, &self.target).map_err(|error| llvm_error("widen masks", error))? {
            let swept = module.run_passes("adce", &self.machine, PassBuilderOptions::create());
            swept.map_err(|error| llvm_error("remove narrow masks", error))?;
        }
        // Otherwise a function's speed depends, by several percent, on the size of those before it.
        if self.level >= OptLevel::O2 && matches!(self.target.arch, Arch::X86_64 | Arch::Aarch64) {
            let defined = module.get_functions().filter(|function| function.count_basic_blocks() > 0);
            defined.for_each(|function| function.as_global_value().set_alignment(CACHE_LINE_BYTES));
        }
        Ok(())
    }

    fn generate(&self, module: &Module, kind: FileType, mir: Option<&LlvmOptions>) -> Result<Vec<u8>, Failure> {
        let _span = tracing::info_span!("pass", name = "generate-code").entered();
        if self.target.arch == Arch::Nvptx64 && kind == FileType::Object {
            return Err(Failure::new("nvptx64 has no object files; its driver loads the PTX of `--emit asm`"));
        }
        let buffer = LlvmOptions::generating(mir, || {
            self.machine.write_to_memory_buffer(module, kind).map_err(|error| llvm_error("generate code", error))
        })?;
        Ok(buffer.as_slice().to_vec())
    }
}
