//! A library's initialisation and finalisation.
//!
//! A library initialises itself at the first call, so that a host cannot forget to. Other threads wait for that, and
//! a call from one of the host's handlers on the same thread goes ahead, forcing the globals that it reads.

use super::builder::I64;
use super::functions::Kind;
use super::{Emitter, Memory, Word};

const STATE: &str = "library.state";
/// The runtime's epoch while initialisation is in progress, and otherwise 0.
const EPOCH: &str = "library.epoch";

/// The values of [`STATE`], which starts at 0.
const RELOCATED: u128 = 1;
const READY: u128 = 2;

impl Emitter<'_> {
    fn compare_state(&mut self, predicate: &str, state: u128) -> Word {
        let address = self.define_variable(STATE, 8);
        let current = self.load_acquire(address, I64);
        self.compare_with(predicate, current, state)
    }

    fn store_state(&mut self, state: u128) {
        let (address, state) = (self.define_variable(STATE, 8), self.constant(state, I64));
        self.store_release(address, state);
    }

    pub(super) fn load_epoch(&mut self) -> Word {
        let address = self.define_variable(EPOCH, 8);
        self.load(address, 0, I64, Memory::Globals)
    }

    fn store_epoch(&mut self, epoch: Word) {
        let address = self.define_variable(EPOCH, 8);
        self.store(address, 0, epoch, Memory::Globals);
    }

    /// Runs `body` with the epoch under the runtime's lock, unless this thread is initialising the library.
    fn run_locked(&mut self, body: impl FnOnce(&mut Self, Word)) {
        let epoch = self.runtime("terrace_library_lock", &[], &[I64])[0];
        let in_progress = self.load_epoch();
        let is_outermost = self.compare("ne", in_progress, epoch);
        self.emit_if(is_outermost, |e| body(e, epoch));
        self.runtime("terrace_library_unlock", &[], &[]);
    }

    pub(super) fn start_library(&mut self) {
        let must_start = self.compare_state("ne", READY);
        let must_start = self.expect(must_start, false);
        self.emit_if(must_start, |e| {
            e.procedure("library.start", Kind::Cold, &[], |e, _| e.run_locked(Self::initialize))
        });
    }

    /// If another thread got here first, every global is set and this changes nothing.
    fn initialize(&mut self, epoch: Word) {
        let is_new = self.compare_state("ult", RELOCATED);
        self.emit_if(is_new, |e| {
            if e.ir.interface.host.is_some() && e.is_counting() {
                e.runtime("terrace_host_start_counting", &[], &[]);
            }
            e.relocate_statics();
            e.store_state(RELOCATED);
        });
        self.store_epoch(epoch);
        self.initialize_globals();
        let none = self.index(0);
        self.store_epoch(none);
        self.store_state(READY);
    }

    pub(super) fn close_library(&mut self) {
        self.run_locked(|e, _| {
            let is_ready = e.compare_state("eq", READY);
            e.emit_if(is_ready, |e| e.store_state(RELOCATED));
            e.release_globals();
        });
    }
}
