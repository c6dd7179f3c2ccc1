//! An MLIR module, and the context that it lives in.

use melior::Context;
use melior::dialect::DialectRegistry;
use melior::ir::attribute::StringAttribute;
use melior::ir::operation::{OperationLike, OperationMutLike, OperationPrintingFlags};
use melior::ir::{BlockLike, Location, Module};
use melior::pass::PassManager;
use melior::utility::{
    parse_pass_pipeline, register_all_dialects, register_all_llvm_translations, register_all_passes,
};
use std::cell::RefCell;
use std::fmt::Write;
use terrace_dialects::{Diagnostic, FileId, Loc, Sources, text};

/// An error from MLIR, with its line and column if it has them.
type MlirDiagnostic = (String, Option<(usize, usize)>);

thread_local! {
    static DIAGNOSTICS: RefCell<Vec<MlirDiagnostic>> = const { RefCell::new(Vec::new()) };
    static CONTEXT: &'static Context = {
        // Registering only the dialects in use would leave `convert-to-llvm` without their conversions.
        let registry = DialectRegistry::new();
        register_all_dialects(&registry);
        let context: &Context = Box::leak(Box::new(Context::new_with_registry(&registry, false)));
        ["arith", "cf", "llvm", "math", "scf", "vector"].into_iter().for_each(|name| _ = context.get_or_load_dialect(name));
        register_all_llvm_translations(context);
        register_all_passes();
        context.attach_diagnostic_handler(|diagnostic| {
            let location = Some(diagnostic.location()).filter(Location::is_file_line_col_range);
            let location = location.map(|at| (at.file_line_col_range_start_line(), at.file_line_col_range_start_column()));
            // Formatting stops with an error where MLIR quotes part of a character, and this must not panic.
            let mut message = String::new();
            _ = write!(message, "{diagnostic}");
            DIAGNOSTICS.with_borrow_mut(|diagnostics| diagnostics.push((message, location)));
            true
        });
        context
    };
}

/// This thread's context. Like Terrace's own types, it lasts as long as the process.
pub(super) fn context() -> &'static Context {
    CONTEXT.with(|context| *context)
}

fn take_first_diagnostic() -> MlirDiagnostic {
    DIAGNOSTICS.take().into_iter().next().unwrap_or_else(|| ("it reported no diagnostic".into(), None))
}

fn pass_manager(pipeline: &str) -> Result<PassManager<'static>, String> {
    let manager = PassManager::new(context());
    manager.enable_verifier(false);
    match parse_pass_pipeline(manager.as_operation_pass_manager(), &format!("builtin.module({pipeline})")) {
        Ok(()) => Ok(manager),
        Err(melior::Error::ParsePassPipeline(diagnostic)) => {
            let first_line = diagnostic.lines().next().unwrap_or_default();
            Err(first_line.rsplit("error: ").next().unwrap_or_default().into())
        }
        Err(other) => Err(other.to_string()),
    }
}

/// A module, and the name of the file that it was read from, if it was.
pub struct MlirModule(pub(super) Module<'static>, pub(super) Option<String>);

impl MlirModule {
    pub(crate) fn parse(sources: &Sources, file: FileId) -> Result<Self, Diagnostic> {
        let source = sources.text(file);
        if let Some(at) = source.find('\0') {
            return Err(Diagnostic::error(Loc::new(file, at..at + 1), "unexpected character '\\0'"));
        }
        DIAGNOSTICS.take();
        let module = Module::parse(context(), source).map(|it| Self(it, Some(sources.name(file).into())));
        let module = module.ok_or_else(|| {
            let (message, location) = take_first_diagnostic();
            let (line, column) = location.unwrap_or((1, 1));
            let line_start: usize = source.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
            let at = source.floor_char_boundary(line_start + column.saturating_sub(1));
            Diagnostic::error(Loc::new(file, at..source.ceil_char_boundary(at + 1)), message)
        })?;
        match module.attribute("terrace.version") {
            Some(version) if version != text::VERSION.to_string() => {
                Err(text::unsupported_version(Loc::new(file, 0..0), &version))
            }
            _ => Ok(module),
        }
    }

    /// Why the last thing that was asked of MLIR on this thread failed.
    pub fn failure(what: &str) -> Diagnostic {
        Diagnostic::error(Loc::UNKNOWN, format!("{what}: {}", take_first_diagnostic().0))
    }

    pub fn verify(&self) -> Result<(), Diagnostic> {
        DIAGNOSTICS.take();
        if self.0.as_operation().verify() { Ok(()) } else { Err(Self::failure("the MLIR is not valid")) }
    }

    /// Runs MLIR's own passes, written as for `mlir-opt --pass-pipeline` without the outer `builtin.module`.
    pub fn run_pipeline(&mut self, pipeline: &str) -> Result<(), Diagnostic> {
        let manager = pass_manager(pipeline).map_err(|diagnostic| Diagnostic::error(Loc::UNKNOWN, diagnostic))?;
        DIAGNOSTICS.take();
        manager.run(&mut self.0).map_err(|_| Self::failure(&format!("MLIR's `{pipeline}` failed")))
    }

    /// Whether MLIR knows these passes and their options, and if not, why.
    pub fn check_pipeline(pipeline: &str) -> Result<(), String> {
        pass_manager(pipeline).map(drop)
    }

    /// The text of the symbol `name`, or of the one that Terrace's function `name` became.
    pub(crate) fn function_text(&self, name: &str) -> Option<String> {
        let (body, emitted) = (self.0.body(), super::emitter::symbol_of(name.into()));
        let symbols = || std::iter::successors(body.first_operation(), |op| op.next_in_block());
        let find = |name: &str| {
            let symbol_name = StringAttribute::new(context(), name).into();
            symbols().find(|op| op.attribute("sym_name").is_ok_and(|it| it == symbol_name))
        };
        Some(format!("{}\n", find(&emitted).or_else(|| find(name))?))
    }

    /// The value of a string attribute of the module.
    pub fn attribute(&self, name: &str) -> Option<String> {
        let attribute = self.0.as_operation().attribute(name).ok()?;
        StringAttribute::try_from(attribute).ok().map(|text| text.value().into())
    }

    pub fn set_attribute(&mut self, name: &str, value: &str) {
        self.0.as_operation_mut().set_attribute(name, StringAttribute::new(context(), value).into());
    }

    pub(crate) fn text(&self, is_generic: bool) -> String {
        let flags = OperationPrintingFlags::new();
        let flags = if is_generic { flags.print_generic_operation_form() } else { flags };
        self.0.as_operation().to_string_with_flags(flags).expect("MLIR escapes whatever is not ASCII")
    }

    /// The text, with each op's location after it and the table of locations at the end.
    pub fn text_with_locations(&self) -> String {
        let flags = OperationPrintingFlags::new().enable_debug_info(true, false);
        self.0.as_operation().to_string_with_flags(flags).expect("MLIR escapes whatever is not ASCII")
    }

    /// The module's operation, for MLIR's C interface. It is valid for as long as `self` is.
    pub fn to_raw(&self) -> mlir_sys::MlirOperation {
        self.0.as_operation().to_raw()
    }
}
