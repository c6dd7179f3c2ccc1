//! A hash of a module's code. It lets the fuzzer skip the work that follows a pass, when that pass has changed nothing.

use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use terrace_dialects::{Diagnostic, Module};
use terrace_lowering::{Observer, Pass, Program, Remark};

/// Leaves out the module's attributes, which the pass manager changes.
pub(super) fn compute_fingerprint(module: &Module) -> u64 {
    let mut hasher = FxHasher::default();
    (module.stage, module.types.as_slice(), module.cells.as_slice()).hash(&mut hasher);
    (module.small.as_slice(), module.unshared.as_slice()).hash(&mut hasher);
    for func in module.funcs.values() {
        (func.name, func.result, func.params()).hash(&mut hasher);
        func.locals.all().for_each(|value| (func.ty(value), func.locals.is_borrowed(value)).hash(&mut hasher));
        func.body.walk(&mut |op| {
            (op.def, &op.operands, &op.results, &op.attrs).hash(&mut hasher);
            op.regions.iter().for_each(|region| (&region.params, region.ops.len()).hash(&mut hasher));
        });
    }
    hasher.finish()
}

/// Shows an observer only the passes that change the program.
pub(super) struct OnChange<T> {
    observer: T,
    fingerprint: Option<u64>,
}

impl<T> OnChange<T> {
    pub fn new(observer: T) -> Self {
        Self { observer, fingerprint: None }
    }
}

impl<T: Observer> Observer for OnChange<T> {
    fn start(&mut self, program: &Program) -> Result<(), Diagnostic> {
        self.fingerprint = program.ir().map(compute_fingerprint);
        self.observer.start(program)
    }

    fn after(&mut self, pass: &Pass, program: &Program, remarks: &[Remark]) -> Result<(), Diagnostic> {
        let previous = std::mem::replace(&mut self.fingerprint, program.ir().map(compute_fingerprint));
        if previous.is_some() && previous == self.fingerprint {
            Ok(())
        } else {
            self.observer.after(pass, program, remarks)
        }
    }
}
