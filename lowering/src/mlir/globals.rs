//! The storage of globals, their initialisation and their release.
//!
//! A global that is forced, or that belongs to a library, has a state word: [`UNSET`], [`SET`], or the epoch in which
//! its initialiser started. An epoch other than the current one was abandoned by a crash handler, and counts as unset.

use super::builder::I64;
use super::emitter::symbol_of;
use super::functions::Kind;
use super::{Emitter, Lowering, Memory, Word};
use rustc_hash::FxHashSet;
use terrace_analysis::layout::Packing;
use terrace_dialects::ops::flow;
use terrace_dialects::{Func, OpDef, Symbol};
use terrace_runtime::abi;

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&flow::READ, |e, op| e.load_global(op.symbol())),
    (&flow::FORCE, |e, op| {
        e.force_global(op.symbol());
        e.load_global(op.symbol())
    }),
];

const UNSET: u128 = 0;
const SET: u128 = 1;
const _: () = assert!(SET < abi::FIRST_EPOCH as u128);

impl<'a> Emitter<'a> {
    /// The address of a zero-initialised variable.
    /// The address of the global variable `name`, which the first call defines as `size` zero bytes, aligned to 8.
    pub fn define_variable(&mut self, name: &str, size: usize) -> Word {
        self.global(name, size, Some(&vec![0; size]));
        self.address(name)
    }

    fn get_global_storage(&mut self, name: Symbol) -> (Word, Packing) {
        let packing = self.layouts.element(self.ir.funcs[&name].result);
        (self.define_variable(&format!("value.{}", symbol_of(name)), packing.size as usize), packing)
    }

    fn load_global(&mut self, name: Symbol) -> Vec<Word> {
        let (address, packing) = self.get_global_storage(name);
        self.load_packed(address, &packing, Memory::Globals)
    }

    fn load_global_state(&mut self, name: Symbol) -> Word {
        let address = self.define_variable(&format!("state.{}", symbol_of(name)), 8);
        self.load(address, 0, I64, Memory::Globals)
    }

    fn store_global_state(&mut self, name: Symbol, state: Word) {
        let address = self.define_variable(&format!("state.{}", symbol_of(name)), 8);
        self.store(address, 0, state, Memory::Globals);
    }

    fn initialize_global(&mut self, name: Symbol) {
        let value = self.call_func(name, &[]);
        if self.ir.is_library() {
            let depth = self.index(0);
            self.mark_thread_shared(self.ir.funcs[&name].result, &value, depth);
        }
        let (address, packing) = self.get_global_storage(name);
        self.store_packed(address, &packing, &value, Memory::Globals);
    }

    /// Initialises the global unless it is set.
    fn force_global(&mut self, name: Symbol) {
        let state = self.load_global_state(name);
        let is_unset = self.compare_with("ne", state, SET);
        let is_unset = self.expect(is_unset, false);
        self.emit_if(is_unset, |e| {
            e.procedure(&format!("force.{}", symbol_of(name)), Kind::Cold, &[state], |e, params| {
                let epoch = if e.ir.is_library() { e.load_epoch() } else { e.constant(abi::FIRST_EPOCH.into(), I64) };
                let is_cycle = e.compare("eq", params[0], epoch);
                e.emit_if(is_cycle, |e| {
                    let (symbol, text) = (format!("name.{}", symbol_of(name)), name.as_str());
                    e.global(&symbol, text.len(), Some(text.as_bytes()));
                    let arguments = [e.address(&symbol), e.index(text.len())];
                    e.end_program("terrace_global_cycle", &arguments);
                });
                e.store_global_state(name, epoch);
                e.initialize_global(name);
                let set = e.constant(SET, I64);
                e.store_global_state(name, set);
            });
        });
    }

    fn iterate_globals(&self) -> impl DoubleEndedIterator<Item = &'a Func> + use<'a> {
        self.ir.funcs.values().filter(|func| func.is_global)
    }

    /// Initialises every global, in module order.
    pub(super) fn initialize_globals(&mut self) {
        let mut forced = FxHashSet::default();
        for func in self.ir.funcs.values() {
            func.body.walk(&mut |op| forced.extend(op.is(&flow::FORCE).then(|| op.symbol())));
        }
        for global in self.iterate_globals() {
            if self.ir.is_library() || forced.contains(&global.name) {
                self.force_global(global.name);
            } else {
                self.initialize_global(global.name);
            }
        }
    }

    /// Releases the value of every global. In a library, those that are set become unset.
    pub(super) fn release_globals(&mut self) {
        for global in self.iterate_globals().rev() {
            let release = |e: &mut Self| {
                let (value, depth) = (e.load_global(global.name), e.index(0));
                e.release(global.result, &value, depth);
            };
            if !self.ir.is_library() {
                release(self);
                continue;
            }
            let (state, unset) = (self.load_global_state(global.name), self.constant(UNSET, I64));
            let is_set = self.compare_with("eq", state, SET);
            self.store_global_state(global.name, unset);
            self.emit_if(is_set, release);
        }
    }
}
