//! Keeps the stack of a conversion or release bounded. Each cycle of types passes through a pointer, and the work behind
//! such a pointer goes on a worklist. The outermost call passes a null worklist, and returns when all the work is done.

use crate::mlir::builder::POINTER;
use crate::mlir::functions::Kind;
use crate::mlir::{Emitter, Word};

impl Emitter<'_> {
    pub(super) fn create_null_worklist(&mut self) -> Word {
        self.constant(0, POINTER)
    }

    /// Runs the code of `emit_job` on `arguments`, which are at most three pointers or lengths. If `is_recursive`, it goes
    /// in a function `name`, whose call is added to `worklist`. `emit_job` also gets the worklist to pass on.
    pub(super) fn run_or_schedule(
        &mut self,
        (name, is_recursive): (&str, bool),
        worklist: Word,
        arguments: &[Word],
        emit_job: impl FnOnce(&mut Self, Word, &[Word]),
    ) {
        if !is_recursive {
            return emit_job(self, worklist, arguments);
        }
        self.define(name, Kind::Internal, &[POINTER; 4], &[], |e, params| {
            let typed_params = params[1..].iter().zip(arguments).map(|(&param, it)| e.convert(param, it.ty));
            let typed_params = Vec::from_iter(typed_params);
            emit_job(e, params[0], &typed_params);
            e.return_scalars(&[]);
        });
        let mut operands = vec![self.address(name), worklist];
        operands.extend(arguments.iter().map(|&argument| self.convert(argument, POINTER)));
        operands.resize(5, self.constant(0, POINTER));
        self.runtime("terrace_host_schedule", &operands, &[]);
    }
}
