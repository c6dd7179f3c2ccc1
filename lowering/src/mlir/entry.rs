//! The C `main`: it starts the runtime, which sets up the globals and runs the program's entry on a large stack.

use super::builder::{I64, POINTER};
use super::functions::Kind;
use super::{Emitter, Scalar, Word};
use terrace_dialects::{Diagnostic, Func, Loc, Type};
use terrace_runtime::abi;

/// In a module that has this attribute, memory that is still allocated at exit is an error. The code is otherwise the
/// same, except that the releases which would be skipped at exit run.
pub const CHECK_LEAKS: &str = "check_leaks";

const STATUS: Scalar = Scalar::Int(32);

impl Emitter<'_> {
    pub(super) fn entry(&mut self, entry: &Func) -> Result<(), Diagnostic> {
        let takes_arguments = entry.param_types() == [Type::list(Type::STR)];
        if entry.is_global
            || !(takes_arguments || entry.params().is_empty())
            || ![Type::I32, Type::UNIT].contains(&entry.result)
        {
            let message = "@main must be a function from nothing or a list<str>, to {} or an i32";
            return Err(Diagnostic::error(entry.loc, message));
        }
        self.define_statics();
        self.define("program", Kind::Internal, &[POINTER], &[STATUS], |e, params| {
            let arguments = e.load_view(params[0]);
            let status = e.run(entry, &arguments);
            e.return_scalars(&[status]);
        });
        let flags = if self.allocator.enables_pool() { abi::FLAG_POOL } else { 0 };
        let flags = flags | if self.is_counting() { abi::FLAG_COUNTING } else { 0 };
        let flags = flags | if self.ir.attributes.contains_key(CHECK_LEAKS) { abi::FLAG_CHECK_LEAKS } else { 0 };
        self.define("main", Kind::Exported, &[STATUS, POINTER], &[STATUS], |e, params| {
            e.choose_allocator();
            let uses_gpu = e.symbols.contains(super::PTX_SYMBOL);
            if uses_gpu {
                e.runtime("terrace_gpu_start_clock", &[], &[]);
            }
            // C could pass a buffer to a system call, which fails if the buffer is on the device.
            if uses_gpu && e.ir.interface.imports.is_empty() {
                e.runtime("terrace_gpu_mirror_buffers", &[], &[]);
            }
            let arguments = [params[0], params[1], e.address("program"), e.constant(flags.into(), I64)];
            let status = e.runtime("terrace_start", &arguments, &[STATUS]);
            if uses_gpu {
                e.runtime("terrace_gpu_report_statistics", &[], &[]);
            }
            e.return_scalars(&status);
        });
        Ok(())
    }

    /// Whether the program frees everything before it exits, so that what remains has leaked.
    pub(super) fn frees_at_exit(&self) -> bool {
        self.is_counting() || self.ir.attributes.contains_key(CHECK_LEAKS)
    }

    fn run(&mut self, entry: &Func, arguments: &[Word]) -> Word {
        self.relocate_statics();
        self.initialize_other_shards();
        self.initialize_globals();
        let passed = if entry.params().is_empty() { &[] } else { arguments };
        let status = self.call_func(entry.name, passed);
        let depth = self.index(0);
        self.count_at(Loc::UNKNOWN);
        if self.frees_at_exit() || self.strategy.is("regions", "off") {
            if entry.params().first().is_none_or(|&param| entry.locals.is_borrowed(param)) {
                self.release(Type::list(Type::STR), arguments, depth);
            }
            self.release_globals();
        }
        status.first().copied().unwrap_or_else(|| self.constant(0, STATUS))
    }
}
