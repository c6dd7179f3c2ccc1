//! One compilation, from a file to any stage.

use crate::Failure;
use crate::native::{self, LlvmOptions, Machine, OptLevel, Request};
use crate::observers::Reproducer;
use crate::progress::Progress;
use crate::remarks::Remarks;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use terrace_dialects::{Diagnostic, FileId, Module, Sources, Symbol};
use terrace_frontend::{Compiled, Entry, InlineExpects, TestSelection};
use terrace_lowering::{Level, Observer, Pass, PassManager, Pipeline, Program, Strategy, Toolkit, mlir};

/// Every form that a program takes, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Stage {
    /// The high-level dialect
    Hl,
    /// First-order structured control flow
    Flow,
    /// Reference-counted dialect
    Rc,
    /// MLIR's upstream dialects
    Mlir,
    /// MLIR's LLVM dialect
    Llvm,
    /// LLVM IR as translated
    LlvmIr,
    /// LLVM IR after optimisation
    OptIr,
    /// LLVM's machine IR
    Mir,
    /// Assembly
    Asm,
    /// An object file, without the runtime
    Obj,
}

impl Stage {
    /// The last level on the way to this stage that is still a [`Program`].
    pub fn level(self) -> Level {
        Level::ALL.get(self as usize).copied().unwrap_or(Level::Llvm)
    }

    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum DebugInfo {
    #[default]
    None,
    /// DWARF lines and function names, with the same code as without them.
    Lines,
    /// Also the source location of each crash and, at `-O0`, a frame for each function outside the library.
    Full,
}

pub struct Session {
    pub toolkit: Toolkit,
    pub sources: Sources,
    pub strategy: Strategy,
    pub opt_level: OptLevel,
    /// An LLVM triple or a bare architecture. Without one, the machine that the compiler runs on.
    pub target: Option<String>,
    /// An LLVM processor name or `native`. Without one, the code runs on any processor of the target.
    pub cpu: Option<String>,
    /// LLVM features to turn on and off, such as `+avx2,-fma`.
    pub features: String,
    pub debug: DebugInfo,
    /// What [`load`](Self::load) makes of a Roc file.
    pub entry: Entry,
    pub expects: InlineExpects,
    pub packages: crate::Packages,
    /// What the platform of the last Roc app that was read lists to link with.
    pub(crate) platform: Option<terrace_frontend::Targets>,
    /// What the C compiler gets when it links, after the program's own objects. They replace a platform's inputs.
    pub link_arguments: Vec<std::ffi::OsString>,
    /// Each sees every pass that this session runs.
    pub observers: Vec<Box<dyn Observer>>,
    /// Sees the text of each stage below the LLVM dialect, as it is made.
    pub on_native_stage: Option<Box<NativeObserver>>,
    /// The warnings that have not been shown yet.
    pub warnings: Vec<Diagnostic>,
    /// One of the observers, whose remarks are shown when the work is finished.
    pub remarks: Option<Remarks>,
    pub llvm: LlvmOptions,
    /// Whether a panic in a pass leaves a file from which to repeat it.
    pub writes_reproducer: bool,
    /// Whether native code reports memory that is still allocated at exit.
    pub checks_leaks: bool,
    /// Where an observer writes dumps, which must not replace an input or another output.
    pub(crate) dump_directory: Option<std::path::PathBuf>,
    /// When the command started, if a slow compilation is to show its progress.
    pub(crate) progress_start: Option<std::time::Instant>,
    /// Whether an executable, or a program that runs in this process, skips the passes that only make it faster.
    pub(crate) prefers_quick_path: bool,
    /// The text of a pipeline that has yet to run.
    pipeline: Option<FileId>,
}

pub type NativeObserver = dyn FnMut(Stage, &[u8]) -> Result<(), Failure>;

impl Session {
    pub fn new(toolkit: Toolkit) -> Self {
        let (strategy, opt_level) = (Strategy::new(&toolkit.axes), OptLevel::default());
        let (sources, cpu, observers, on_native_stage, warnings, llvm, pipeline) = Default::default();
        let (target, features, debug, link_arguments, remarks) = Default::default();
        Self {
            target,
            features,
            debug,
            link_arguments,
            packages: Default::default(),
            platform: None,
            entry: Entry::ProgramOrLibrary,
            expects: InlineExpects::Keep,
            toolkit,
            sources,
            strategy,
            opt_level,
            cpu,
            observers,
            on_native_stage,
            warnings,
            remarks,
            llvm,
            pipeline,
            writes_reproducer: true,
            checks_leaks: false,
            dump_directory: None,
            progress_start: None,
            prefers_quick_path: false,
        }
    }

    /// A session with the same sources and settings, but no observers.
    pub fn fork(&self) -> Self {
        Self {
            toolkit: self.toolkit.clone(),
            sources: self.sources.clone(),
            strategy: self.strategy.clone(),
            target: self.target.clone(),
            cpu: self.cpu.clone(),
            features: self.features.clone(),
            link_arguments: self.link_arguments.clone(),
            packages: self.packages.clone(),
            platform: self.platform.clone(),
            llvm: self.llvm.clone(),
            observers: Vec::new(),
            on_native_stage: None,
            warnings: Vec::new(),
            remarks: None,
            dump_directory: None,
            progress_start: None,
            prefers_quick_path: false,
            ..*self
        }
    }

    /// The options that give another `terrace` process the same packages and link arguments.
    pub(crate) fn format_dependency_arguments(&self) -> Vec<String> {
        let link_arguments = self.link_arguments.iter().map(|argument| format!("--link={}", argument.display()));
        link_arguments.chain(self.packages.to_arguments()).collect()
    }

    /// Sets the strategy from text such as `baseline,reuse=cells`.
    pub fn choose(&mut self, strategy: &str) -> Result<(), Failure> {
        self.strategy = Strategy::parse(strategy, &self.toolkit.axes, &mut self.sources)?;
        Ok(())
    }

    /// Reads a Roc program, or the text of any stage down to `llvm`. `-` is such text on standard input.
    pub fn load(&mut self, path: &Path) -> Result<Program, Failure> {
        let _span = tracing::info_span!("pass", name = "read").entered();
        if path == Path::new("-") {
            let file = self.sources.load(Path::new("/dev/stdin"))?;
            return self.parse_ir(file);
        }
        let file = self.sources.load(path)?;
        self.parse(file)
    }

    /// Reads text that is already among the sources. The extension of its name says what it is.
    pub fn parse(&mut self, file: FileId) -> Result<Program, Failure> {
        let name = self.sources.name(file);
        match Path::new(&name.to_ascii_lowercase()).extension().and_then(|extension| extension.to_str()) {
            Some("roc") => Ok(Program::Ir(self.compile(file, self.entry)?)),
            Some("mlir") => self.parse_ir(file),
            _ => Err(Failure::new(format!("{name} is neither Roc (.roc) nor IR text (.mlir)"))),
        }
    }

    fn parse_ir(&mut self, file: FileId) -> Result<Program, Failure> {
        let program = Program::parse(&self.sources, file, &self.toolkit)?;
        // A dump's matches were checked in its source, where a type can show that an arm is not needed.
        let is_dump = self.sources.text(file).contains("terrace.version");
        self.warnings
            .extend(program.ir().filter(|_| !is_dump).into_iter().flat_map(terrace_analysis::find_missing_arms));
        Ok(program)
    }

    /// Compiles Roc source. What `dbg` prints at compile time goes to standard error.
    pub fn compile(&mut self, file: FileId, entry: Entry) -> Result<Module, Failure> {
        let compiled = self.run_frontend(file, entry, TestSelection::All);
        self.accept(compiled)
    }

    pub(crate) fn run_frontend(&mut self, file: FileId, entry: Entry, tests: TestSelection) -> Compiled {
        let _progress = Progress::start(self.progress_start, "checking types");
        terrace_frontend::compile_selection(&mut self.sources, file, entry, tests, self.expects, &self.packages)
    }

    pub(crate) fn accept(&mut self, compiled: Compiled) -> Result<Module, Failure> {
        let Some(module) = compiled.module else { return Err(compiled.diagnostics.into()) };
        self.warnings.extend(compiled.diagnostics);
        self.set_platform(compiled.targets)?;
        crate::output::report(format_args!("{}", String::from_utf8_lossy(&compiled.debug_output)));
        Ok(module)
    }

    /// Has the next lowering start with these passes, written as for `--passes`.
    pub fn set_pipeline(&mut self, text: &str) {
        self.pipeline = Some(self.sources.add("--passes", text.to_owned()));
    }

    /// The pipeline that has been set, or else all that the strategy and the level have left to do to `program`.
    pub fn plan(&mut self, program: &Program) -> Result<Pipeline, Failure> {
        self.target = self.target.take().or(program.attribute("target"));
        let whole = format!("lower,llvm({})", self.opt_level.pipeline());
        let (file, target) =
            (self.pipeline.unwrap_or_else(|| self.sources.add("--passes", whole)), self.machine()?.target());
        let (toolkit, sources, strategy) = (&self.toolkit, &self.sources, self.strategy.clone());
        Ok(PassManager { toolkit, sources, target: &target, strategy, observers: Vec::new() }.plan(file, program)?)
    }

    /// Runs the pipeline that has been set, if any. Its `llvm(...)` is kept for when the program gets there.
    pub fn run_pipeline(&mut self, program: Program) -> Result<Program, Failure> {
        let Some(pipeline) = self.pipeline.map(|_| self.plan(&program)).transpose()? else { return Ok(program) };
        (self.pipeline, self.strategy) = (None, pipeline.strategy.clone());
        self.llvm.pipeline = pipeline.llvm.clone().or(self.llvm.pipeline.take());
        self.manage(program, |manager, program| manager.run_pipeline(&pipeline, program))
    }

    /// Has the observers report, and dismisses them.
    pub fn finish(&mut self) {
        self.observers.drain(..).for_each(|mut observer| observer.finish());
        self.remarks.iter().for_each(|remarks| remarks.show(&self.sources, None));
    }

    /// Runs the pipeline that has been set, if any, and then the strategy's remaining passes down to `goal`.
    pub fn lower(&mut self, program: Program, goal: Level) -> Result<Program, Failure> {
        let program = self.run_pipeline(program)?;
        self.manage(program, |manager, program| manager.lower(program, goal))
    }

    /// Hands `work` a pass manager with this session's observers. A panic in a pass becomes an error that
    /// says where to find a reproducer.
    pub fn manage(
        &mut self,
        mut program: Program,
        work: impl FnOnce(&mut PassManager, Program) -> Result<Program, Diagnostic>,
    ) -> Result<Program, Failure> {
        self.target = self.target.take().or(program.attribute("target"));
        if let (DebugInfo::Full, Program::Ir(module)) = (self.debug, &mut program) {
            let kept = if self.opt_level == OptLevel::O0 { mlir::KEEP_CALLS } else { "crashes" };
            module.attributes.insert(mlir::DEBUG.into(), kept.into());
        }
        match &mut program {
            _ if !self.checks_leaks => {}
            Program::Ir(module) if !module.is_library() => {
                _ = module.attributes.insert(mlir::CHECK_LEAKS.into(), "on".into())
            }
            lowered if lowered.attribute(mlir::CHECK_LEAKS).is_some() => {}
            _ => return Err(Failure::new("--check-leaks needs a program, not a library, in `rc` or above")),
        }
        self.check_outputs(None::<&Path>)?;
        let target = self.machine()?.target();
        let mut reproducer = Reproducer::new(program.ir().filter(|_| self.writes_reproducer));
        let observers = self.observers.iter_mut().map(|observer| &mut **observer as &mut dyn Observer);
        let observers = std::iter::once(&mut reproducer as &mut dyn Observer).chain(observers).collect();
        let (toolkit, sources, strategy) = (&self.toolkit, &self.sources, self.strategy.clone());
        let mut manager = PassManager { toolkit, sources, target: &target, strategy, observers };
        match catch_unwind(AssertUnwindSafe(|| work(&mut manager, program))) {
            Ok(lowered) => Ok(lowered?),
            Err(panic) => Err(reproducer.report(&*panic, &self.strategy).into()),
        }
    }

    pub fn machine(&self) -> Result<Machine, Failure> {
        Machine::new(self.describe_machine(), self.opt_level)
    }

    fn describe_machine(&self) -> Request<'_> {
        Request { target: self.target.as_deref(), cpu: self.cpu.as_deref(), features: &self.features }
    }

    /// The program at any stage: text, or for [`Stage::Obj`] an object file that [`native::link`] takes.
    pub fn emit(&mut self, program: Program, stage: Stage) -> Result<Vec<u8>, Failure> {
        let _progress = Progress::start(self.progress_start, "lowering");
        self.emit_for(program, stage, native::Linking::Static)
    }

    /// A linked executable.
    pub fn build(&mut self, program: Program) -> Result<Vec<u8>, Failure> {
        let program = self.with_entry(program)?;
        let (objects, target) = (self.compile_objects(program, native::Linking::Static)?, self.machine()?.target());
        if !target.is_host && self.strategy.is("allocator", "mimalloc") && self.link_arguments.is_empty() {
            return Err(Failure::new("Terrace holds mimalloc only for this machine; pass the target's with --link"));
        }
        native::link(&objects, &target, &self.link_arguments)
    }

    /// The program and the runtime, for a C or Rust host to link with.
    pub fn static_library(&mut self, program: Program) -> Result<Vec<u8>, Failure> {
        let object = self.emit(program, Stage::Obj)?;
        native::archive(&object, &self.machine()?.target())
    }

    /// Optimised LLVM bitcode.
    pub fn bitcode(&mut self, program: Program) -> Result<Vec<u8>, Failure> {
        let (module, options) = (self.for_llvm(program)?, self.llvm_options(Stage::OptIr));
        self.machine()?.bitcode(&module, &options)
    }

    fn for_llvm(&mut self, program: Program) -> Result<mlir::MlirModule, Failure> {
        let Program::Mlir(mut module) = self.lower(program, Level::Llvm)? else { unreachable!("`llvm` is MLIR") };
        if self.debug != DebugInfo::None {
            module.add_line_tables(&self.sources, self.opt_level != OptLevel::O0);
        }
        Ok(module)
    }

    /// Compiles the program and runs it in this process, which a crash ends. Returns its exit status.
    /// The runtime serves one program in a process.
    pub fn run(&mut self, program: Program, arguments: &[std::ffi::OsString]) -> Result<u8, Failure> {
        let objects = self.compile_for_running(program)?;
        self.finish();
        native::run(&objects, arguments)
    }

    /// The object files that [`native::run`] takes.
    pub(crate) fn compile_for_running(&mut self, program: Program) -> Result<Vec<Vec<u8>>, Failure> {
        let program = self.with_entry(program)?;
        self.target = self.target.take().or(program.attribute("target"));
        let target =
            Machine::new(Request { target: self.target.as_deref(), ..Request::default() }, self.opt_level)?.target();
        if !target.is_host {
            return Err(Failure::new(format!(
                "this machine cannot run code for {}; use `terrace build`",
                target.triple
            )));
        }
        self.compile_objects(program, native::Linking::InProcess)
    }

    /// The program as one object file or, if it is large, as several.
    fn compile_objects(&mut self, mut program: Program, linking: native::Linking) -> Result<Vec<Vec<u8>>, Failure> {
        let _progress = Progress::start(self.progress_start, "lowering");
        if self.prefers_quick_path {
            terrace_lowering::quick_path::select(&mut self.toolkit, &mut program);
        }
        if self.on_native_stage.is_some() {
            return Ok(vec![self.emit_for(program, Stage::Obj, linking)?]);
        }
        if self.can_shard(&program) {
            program = self.lower(program, Level::Rc)?;
            if let Some(objects) =
                program.ir().map(|module| self.compile_shards(module, linking)).transpose()?.flatten()
            {
                return Ok(objects);
            }
        }
        let (module, options) = (self.for_llvm(program)?, self.llvm_options(Stage::Obj));
        native::compile_partitions(module, self.describe_machine(), self.opt_level, linking, &options)
    }

    /// Whether nothing needs to see all of the program's MLIR.
    fn can_shard(&self, program: &Program) -> bool {
        self.prefers_quick_path
            && program.ir().is_some()
            && self.opt_level == OptLevel::O0
            && self.debug == DebugInfo::None
            && self.pipeline.is_none()
            && self.observers.iter().all(|observer| !observer.reads_programs())
    }

    /// Returns `None` if `module` is better compiled whole.
    fn compile_shards(&self, module: &Module, linking: native::Linking) -> Result<Option<Vec<Vec<u8>>>, Failure> {
        let (toolkit, sources, target) = (&self.toolkit, &self.sources, &self.machine()?.target());
        let manager = PassManager { toolkit, sources, target, strategy: self.strategy.clone(), observers: Vec::new() };
        let program = mlir::ShardedProgram::new(module, &manager);
        program
            .map(|program| native::compile_shards(&program, self.describe_machine(), linking, &self.llvm))
            .transpose()
    }

    fn with_entry(&self, program: Program) -> Result<Program, Failure> {
        match program.ir() {
            Some(module) if module.is_library() => {
                Err(Failure::new("a library has no function @main to start from; build it with `--emit staticlib`"))
            }
            Some(module) if !module.funcs.contains_key(&Symbol::new(Module::ENTRY)) => {
                Err(Failure::new("there is no function @main to start from"))
            }
            _ => Ok(program),
        }
    }

    /// To the observers, all of LLVM's optimisation is one optional pass.
    fn llvm_options(&mut self, stage: Stage) -> LlvmOptions {
        let pass = Pass::optional("llvm", Level::Llvm, "Optimises LLVM IR.", |_, _| Ok(()));
        let is_allowed = stage < Stage::OptIr || self.observers.iter_mut().all(|observer| observer.allows(&pass));
        let pipeline = if is_allowed { self.llvm.pipeline.clone() } else { Some(String::new()) };
        LlvmOptions { pipeline, ..self.llvm.clone() }
    }

    fn emit_for(&mut self, program: Program, stage: Stage, linking: native::Linking) -> Result<Vec<u8>, Failure> {
        if stage <= Stage::Llvm {
            return Ok(self.lower(program, stage.level())?.to_string().into_bytes());
        }
        let (module, options) = (self.for_llvm(program)?, self.llvm_options(stage));
        crate::progress::set_step("LLVM");
        self.machine()?.compile(&module, stage, linking, &options, self.on_native_stage.as_deref_mut())
    }
}
