//! How the program's own functions take and return values, and calls through code pointers.
//!
//! The [calling convention](super::conventions) says which values are passed as the address of memory that does not
//! change during the call, and returned through a slot. A result shares that slot with the first parameter of its type,
//! so a function that updates a wide state stores only the scalars that change.

use super::emitter::symbol_of;
use super::functions::Kind;
use super::lazy_words::{LazyWord, find_address, to_lazy_words};
use super::slots::Slot;
use super::{Emitter, Lowering, Memory, Scalar, Word};
use terrace_analysis::layout::Form;
use terrace_dialects::ops::flow;
use terrace_dialects::{Func, Op, OpDef, Symbol, Type};

pub(super) const LOWERINGS: &[(&OpDef, Lowering)] = &[
    (&flow::CALL, |e, op| e.call_from_site(op)),
    (&flow::CLOSURE, |e, op| vec![e.emit_func_address(op.symbol())]),
    (&flow::APPLY, emit_apply),
];

/// On the quick path, a value of more scalars takes less code in memory, whatever the convention.
const MAX_QUICK_PATH_SCALARS: usize = 6;
/// LLVM's fast instruction selector cannot make a call that returns more.
const MAX_RETURNED_SCALARS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    Scalars,
    Address,
    /// In the result's slot.
    InOut,
}

struct Signature {
    params: Vec<(Type, Passing)>,
    result: Type,
    /// Whether the last MLIR parameter is the address of the result's slot.
    has_result_slot: bool,
}

fn emit_apply(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (code, arguments) = (e.words(op.operands[0])[0], &op.operands[1..]);
    let signature = e.classify_signature(&e.get_current_func().locals.types(arguments), e.ty(op.result()));
    let results = e.pass_arguments(&signature, &e.flatten_lazily(arguments), Some(op), |e, arguments, results| {
        let call = e.builder("llvm.call", &[&[code], arguments].concat());
        let call = call.sizes("operandSegmentSizes", &[arguments.len() as i32 + 1, 0]).sizes("op_bundle_sizes", &[]);
        e.finish_packed(call, results)
    });
    e.bind_results(op, &results)
}

impl Emitter<'_> {
    /// Whether a value of `ty` is kept in memory across calls.
    pub(super) fn is_wide(&mut self, ty: Type) -> bool {
        if let Some(&is_wide) = self.wide_types.get(&ty) {
            return is_wide;
        }
        let layout = self.layouts.of(ty);
        let is_wide = match layout.form {
            _ if self.is_quick && layout.scalars.len() > MAX_QUICK_PATH_SCALARS => true,
            Form::Record(_) | Form::Inline(_) => self.convention.is_passed_in_memory(ty, &self.layouts.element(ty)),
            _ => false,
        };
        *self.wide_types.entry(ty).or_insert(is_wide)
    }

    fn classify_signature(&mut self, param_types: &[Type], result: Type) -> Signature {
        let exceeds_registers = self.layouts.of(result).scalars.len() > MAX_RETURNED_SCALARS;
        let has_result_slot = self.is_wide(result) || (self.is_quick && exceeds_registers);
        let shared_index = param_types.iter().position(|&ty| ty == result);
        let classify = |(index, &ty): (usize, &Type)| match self.is_wide(ty) {
            true if shared_index == Some(index) => (ty, Passing::InOut),
            true => (ty, Passing::Address),
            false => (ty, Passing::Scalars),
        };
        Signature { params: param_types.iter().enumerate().map(classify).collect(), result, has_result_slot }
    }

    /// The MLIR parameters and results, and the attributes of each parameter that is a pointer.
    fn lower_signature(&self, signature: &Signature) -> (Vec<Scalar>, Vec<Scalar>, Vec<(usize, String)>) {
        let (mut params, mut attributes) = (Vec::new(), Vec::new());
        for &(ty, passing) in &signature.params {
            match passing {
                Passing::Scalars => params.extend(&self.layouts.of(ty).scalars),
                Passing::Address => {
                    attributes.push((params.len(), self.describe_pointer(ty, "llvm.readonly, ")));
                    params.push(self.stack_pointer());
                }
                Passing::InOut => {}
            }
        }
        if !signature.has_result_slot {
            return (params, self.layouts.scalars(&[signature.result]), attributes);
        }
        attributes.push((params.len(), self.describe_pointer(signature.result, "")));
        params.push(self.stack_pointer());
        (params, Vec::new(), attributes)
    }

    /// The symbol of the program's function `name`, which this declares if another shard defines it.
    fn import_func(&mut self, name: Symbol) -> String {
        let (symbol, func) = (symbol_of(name), &self.ir.funcs[&name]);
        if self.is_in_other_shard(name) && !self.symbols.contains(&symbol) {
            let signature = self.classify_signature(&func.param_types(), func.result);
            let (params, results, _) = self.lower_signature(&signature);
            self.declare(&symbol, &params, &results, "[]");
        }
        symbol
    }

    fn emit_func_address(&mut self, name: Symbol) -> Word {
        let symbol = self.import_func(name);
        self.address(&symbol)
    }

    /// Defines the MLIR function for `func`. `fill` gets the scalars of its parameters.
    pub(super) fn define_func(&mut self, func: &Func, kind: Kind, fill: impl FnOnce(&mut Self, &[LazyWord])) {
        let signature = self.classify_signature(&func.param_types(), func.result);
        let (params, results, attributes) = self.lower_signature(&signature);
        self.define(&symbol_of(func.name), kind, &params, &results, |e, mut arguments| {
            e.body.param_attributes = if e.is_quick { Vec::new() } else { attributes };
            if let Some(&address) = arguments.last().filter(|_| signature.has_result_slot) {
                e.frame.result_slot = Some(Slot { address, ty: func.result });
                e.body.slots.add(Slot { address, ty: func.result });
            }
            let mut take = |count| arguments.split_off(..count).expect("the signature has these parameters");
            let read_param = |&(ty, passing): &(Type, Passing)| match passing {
                Passing::Scalars => to_lazy_words(take(e.layouts.of(ty).scalars.len())),
                Passing::Address => e.read_slot(Slot { address: take(1)[0], ty }),
                Passing::InOut => e.read_slot(e.frame.result_slot.expect("a wide result has a slot")),
            };
            let words = Vec::from_iter(signature.params.iter().flat_map(read_param));
            fill(e, &words);
        });
    }

    /// The attributes of a parameter that points to a value of `ty`.
    fn describe_pointer(&self, ty: Type, prefix: &str) -> String {
        let packing = self.layouts.element(ty);
        let ends = packing.scalars.iter().map(|&(scalar, at)| at + scalar.bytes_with(self.layouts.pointer_bytes()));
        format!("{prefix}llvm.noalias, llvm.nocapture, llvm.dereferenceable = {} : i64", ends.max().unwrap_or(1))
    }

    /// Returns from the program's function that is being written.
    pub(super) fn emit_return(&mut self, words: &[LazyWord]) {
        let Some(slot) = self.frame.result_slot else { return self.return_scalars(&self.materialize_all(words)) };
        self.write_slots(&[(slot, words)]);
        self.return_scalars(&[]);
    }

    /// Calls a function of the program with the scalars of its arguments, and returns those of its result.
    pub(super) fn call_func(&mut self, name: Symbol, arguments: &[Word]) -> Vec<Word> {
        let results = self.call_lazily(name, &to_lazy_words(arguments), None);
        self.materialize_all(&results)
    }

    /// The lowering of `flow.call`.
    pub(super) fn emit_call(&mut self, op: &Op) -> Vec<Word> {
        let results = self.call_lazily(op.symbol(), &self.flatten_lazily(&op.operands), Some(op));
        self.bind_results(op, &results)
    }

    fn call_lazily(&mut self, name: Symbol, arguments: &[LazyWord], op: Option<&Op>) -> Vec<LazyWord> {
        let (symbol, func) = (self.import_func(name), &self.ir.funcs[&name]);
        let signature = self.classify_signature(&func.param_types(), func.result);
        self.pass_arguments(&signature, arguments, op, |e, arguments, results| {
            e.call(&symbol, Kind::Internal, arguments, results)
        })
    }

    fn pass_arguments(
        &mut self,
        signature: &Signature,
        words: &[LazyWord],
        op: Option<&Op>,
        emit_call: impl FnOnce(&mut Self, &[Word], &[Scalar]) -> Vec<Word>,
    ) -> Vec<LazyWord> {
        let types = Vec::from_iter(signature.params.iter().map(|&(ty, _)| ty));
        let (mut arguments, mut temporaries, mut read_bases, mut in_out) = (Vec::new(), Vec::new(), Vec::new(), None);
        for (&(ty, passing), words) in signature.params.iter().zip(self.split(&types, words)) {
            match passing {
                Passing::Scalars => arguments.extend(self.materialize_all(words)),
                Passing::InOut => in_out = Some(words),
                Passing::Address => {
                    let packing = self.layouts.element(ty);
                    let found = find_address(words, &packing).filter(|(base, _)| base.ty == self.stack_pointer());
                    let (base, offset) = found.unwrap_or_else(|| {
                        let temporary = self.slot(packing.size as usize);
                        // Marking when a slot is live lets calls share stack space.
                        if !self.is_quick {
                            self.op("llvm.intr.lifetime.start", &[temporary], &[]);
                            temporaries.push(temporary);
                        }
                        self.store_lazily(temporary, &packing, words, Memory::Unknown);
                        (temporary, 0)
                    });
                    read_bases.push(base);
                    arguments.push(self.build_offset(base, offset.into()));
                }
            }
        }
        let results = if signature.has_result_slot {
            let reused = op.and_then(|op| self.find_reusable_slot(op, in_out, &read_bases));
            let slot = reused.unwrap_or_else(|| self.create_slot(signature.result));
            in_out.into_iter().for_each(|words| self.write_slots(&[(slot, words)]));
            emit_call(self, &[arguments, vec![slot.address]].concat(), &[]);
            self.read_slot(slot)
        } else {
            to_lazy_words(&emit_call(self, &arguments, &self.layouts.scalars(&[signature.result])))
        };
        temporaries.into_iter().for_each(|slot| drop(self.op("llvm.intr.lifetime.end", &[slot], &[])));
        results
    }

    /// A slot for the result of the call `op` that saves a copy: the one that holds most of its `in_out` argument, or else
    /// the one that the result is returned in. The callee reads the memory at `read_bases`.
    fn find_reusable_slot(&self, op: &Op, in_out: Option<&[LazyWord]>, read_bases: &[Word]) -> Option<Slot> {
        let ty = self.ty(op.result());
        let holder = in_out.and_then(|words| {
            let packing = self.layouts.element(ty);
            let loads = words.iter().zip(&packing.scalars).filter_map(|(word, &(_, offset))| {
                word.as_deferred().filter(|load| load.offset == offset).map(|load| load.base)
            });
            let bases = Vec::from_iter(loads);
            Some(Slot { address: *bases.get(bases.len() / 2)?, ty })
        });
        let returned = self.frame.result_slot.filter(|_| self.frame.slot_facts.returned.contains(&op.result()));
        let is_read = |slot: &Slot| read_bases.iter().any(|base| base.value == slot.address.value);
        holder.into_iter().chain(returned).find(|slot| !is_read(slot) && self.is_slot_dead_after(*slot, op))
    }
}
