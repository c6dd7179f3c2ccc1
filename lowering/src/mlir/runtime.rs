//! Calls into the runtime: routines, output and crashes.
//!
//! The runtime takes strings, lists and 128-bit integers by pointer. Each such call is in a helper, so
//! that its stack slots belong to no function of the program unless LLVM inlines it.

use super::builder::{BOOL, I64, POINTER, scalars};
use super::functions::Kind;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use terrace_dialects::ops::{flow, io, rt};
use terrace_dialects::{Module, Op, OpDef, Symbol};
use terrace_runtime::{Trap, routine};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&io::WRITE, |e, op| output(e, op, "write")),
    (&io::DBG, |e, op| output(e, op, "dbg")),
    (&io::EXPECT_FAILED, |e, op| output(e, op, "expect_failed")),
    (&flow::CRASH, |e, op| {
        e.note_crash_site();
        e.procedure("runtime.crash", Kind::Cold, &e.flatten(&op.operands), |e, message| {
            let message = e.store_to_stack(message);
            e.end_program("terrace_crash", &[message]);
        });
        Vec::new()
    }),
    (&rt::CALL, call_routine),
];

/// The scalars of a list or string.
pub(super) const VIEW: [Scalar; 3] = [POINTER, POINTER, I64];

fn output(e: &mut Emitter, op: &Op, name: &str) -> Vec<Word> {
    e.helper(&format!("runtime.{name}"), Kind::Internal, &e.flatten(&op.operands), &[], |e, text| {
        let text = e.store_to_stack(text);
        e.runtime(&format!("terrace_{name}"), &[text], &[])
    })
}

fn call_routine(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let routine = routine::find(op.symbol().as_str()).expect("the verifier has found the routine");
    e.call_routine(routine, &e.flatten(&op.operands))
}

fn routine_helper(e: &mut Emitter, routine: &routine::Routine, operands: &[Word]) -> Vec<Word> {
    let (name, results) = (format!("runtime.{}", routine.name), e.layouts.scalars(&rt::types(routine.results)));
    e.helper(&name, Kind::Internal, operands, &results, |e, operands| {
        let results: Vec<_> = rt::types(routine.results).into_iter().map(|ty| e.layouts.element(ty)).collect();
        let mut arguments: Vec<_> = results.iter().map(|packing| e.slot(packing.size as usize)).collect();
        for words in e.split(&rt::types(routine.parameters), operands) {
            arguments.push(match words {
                [number @ Word { ty: Scalar::Int(..=64), .. }] => e.convert(*number, I64),
                [number @ Word { ty: Scalar::Float(_), .. }] => *number,
                _ => e.store_to_stack(words),
            });
        }
        e.runtime(routine.symbol, &arguments, &[]);
        results
            .iter()
            .zip(arguments)
            .flat_map(|(packing, slot)| e.load_packed(slot, packing, Memory::Unknown))
            .collect()
    })
}

impl Emitter<'_> {
    pub(super) fn call_routine(&mut self, routine: &routine::Routine, operands: &[Word]) -> Vec<Word> {
        routine_helper(self, routine, operands)
    }

    /// Calls a function of the runtime or the C library.
    pub fn runtime(&mut self, name: &str, arguments: &[Word], results: &[Scalar]) -> Vec<Word> {
        self.call_with_hints(name, arguments, results, "[]")
    }

    fn call_with_hints(&mut self, name: &str, arguments: &[Word], results: &[Scalar], hints: &str) -> Vec<Word> {
        let is_narrow = self.layouts.pointer_bytes() < 8;
        let takes_sizes = is_narrow && name.strip_prefix("terrace_").is_some_and(|name| routine::find(name).is_none());
        let arguments: Vec<_> =
            arguments.iter().map(|&it| if takes_sizes && it.ty == I64 { self.narrow_size(it) } else { it }).collect();
        self.declare(name, &scalars(&arguments), results, hints);
        self.call(name, Kind::Exported, &arguments, results)
    }

    /// Outside its routines, the runtime's integer parameters are `usize`. One that does not fit saturates.
    fn narrow_size(&mut self, size: Word) -> Word {
        let saturated = self.binary_with("minui", size, u32::MAX.into());
        self.convert(saturated, Scalar::Int(32))
    }

    /// Empties a program's output buffer, or an app's log of events, before control passes to C, which may write, fork or exit.
    pub(super) fn flush_output(&mut self) {
        let has_log = self.ir.interface.host.is_some() && self.is_counting();
        if has_log || self.ir.funcs.contains_key(&Symbol::new(Module::ENTRY)) {
            self.runtime("terrace_flush", &[], &[]);
        }
    }

    /// Calls a function that returns a C `bool`, of which only the low byte is defined.
    pub(super) fn runtime_test(&mut self, name: &str, arguments: &[Word]) -> Word {
        let byte = self.runtime(name, arguments, &[Scalar::Int(8)])[0];
        self.convert(byte, BOOL)
    }

    /// Calls a function that never returns.
    pub(super) fn end_program(&mut self, name: &str, arguments: &[Word]) {
        self.call_with_hints(name, arguments, &[], r#"["noreturn", "cold"]"#);
    }

    pub fn crash_if(&mut self, condition: Word, trap: Trap) {
        let is_shared = self.is_quick && self.body.nesting == 0 && !self.ir.attributes.contains_key(super::DEBUG);
        let emit_trap = |e: &mut Self| {
            if e.target.arch.is_gpu() {
                return drop(e.op("llvm.intr.trap", &[], &[]));
            }
            e.note_crash_site();
            let code = e.constant(trap.code().into(), I64);
            e.end_program("terrace_fault", &[code]);
        };
        if !is_shared {
            return self.emit_if(condition, emit_trap);
        }
        let (code, current) = (trap.code().into(), self.body.insertion_block);
        if !self.body.trap_blocks.contains_key(&code) {
            self.body.insertion_block = self.add_block(&[]).0;
            self.body.trap_blocks.insert(code, self.body.insertion_block);
            emit_trap(self);
            self.emit_unreachable();
            self.body.insertion_block = current;
        }
        let next = self.add_block(&[]).0;
        self.branch_to(condition, self.body.trap_blocks[&code], next);
        self.body.insertion_block = next;
    }

    /// A stack slot that holds these scalars, one after another.
    pub(super) fn store_to_stack(&mut self, words: &[Word]) -> Word {
        let slot = self.slot(words.iter().map(|word| word.ty.bytes() as usize).sum());
        let mut offset = 0;
        for &word in words {
            if offset % word.ty.bytes_with(self.layouts.pointer_bytes()).min(word.ty.alignment()) as usize == 0 {
                self.store(slot, offset, word, Memory::Unknown);
            } else {
                self.store_unaligned(slot, offset as i64, word);
            }
            offset += word.ty.bytes_with(self.layouts.pointer_bytes()) as usize;
        }
        slot
    }

    /// The scalars that [`spill`](Self::spill) has stored in `slot`.
    pub(super) fn load_from_stack(&mut self, slot: Word, scalars: &[Scalar]) -> Vec<Word> {
        let mut offset = 0;
        let load = |&scalar: &Scalar| {
            let address = self.emit_byte_offset(slot, offset);
            offset += i64::from(scalar.bytes_with(self.layouts.pointer_bytes()));
            self.load_unaligned(address, scalar)
        };
        scalars.iter().map(load).collect()
    }

    /// Calls a function whose first argument is a list or string that it replaces, and returns the new one.
    pub(super) fn update_view(&mut self, name: &str, view: &[Word], others: &[Word]) -> Vec<Word> {
        let slot = self.store_to_stack(view);
        self.runtime(name, &[&[slot], others].concat(), &[]);
        self.load_view(slot)
    }

    /// Calls a function that writes a new list or string to its first argument, and returns that.
    pub(super) fn call_for_view(&mut self, name: &str, arguments: &[Word]) -> Vec<Word> {
        let slot = self.slot(terrace_runtime::abi::LIST_SIZE);
        self.runtime(name, &[&[slot], arguments].concat(), &[]);
        self.load_view(slot)
    }

    pub(super) fn load_view(&mut self, address: Word) -> Vec<Word> {
        (0..)
            .step_by(self.layouts.pointer_bytes() as usize)
            .zip(VIEW)
            .map(|(offset, scalar)| self.load(address, offset, scalar, Memory::Unknown))
            .collect()
    }
}

const _: () = {
    use terrace_runtime::abi::{LIST_DATA, LIST_HEADER, LIST_LEN};
    assert!(LIST_DATA == 0 && LIST_HEADER == 8 && LIST_LEN == 16);
};
