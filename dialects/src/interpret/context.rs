//! What an op's [`Semantics`](super::Semantics) can see and do.

use super::code::{Operand, Slot};
use super::{Channel, Heap, Outcome, RuntimeValue, Stop, View, Written};
use crate::ops::vector::lane_values;
use crate::{Func, Module, Op, Traits, Type, Value};
use smallvec::SmallVec;
use std::cell::Ref;

/// Where the program's output goes.
pub(super) struct Sink<'m> {
    /// Without a stream, the output is kept.
    pub stream: Option<Box<dyn FnMut(Written) -> std::io::Result<()> + 'm>>,
    pub kept: Vec<Written>,
    pub expect_failed: bool,
}

/// One run of one op.
pub struct EvalContext<'s, 'm> {
    pub module: &'m Module,
    pub func: &'m Func,
    pub op: &'m Op,
    pub heap: &'s mut Heap<'m>,
    pub(super) sink: &'s mut Sink<'m>,
    pub(super) frame: &'s mut [RuntimeValue],
    pub(super) operands: &'s [Operand],
    /// The slots of the results that have not been returned yet.
    pub(super) results: &'s [Slot],
    pub(super) mode: Mode,
}

/// How a run of an op departs from what the op's own types and attributes say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Direct,
    /// It runs on one lane of its vectors.
    Lane,
    /// Its subject has this variant, whose payload has the same types as that of the variant which the op names.
    Variant(u32),
}

impl EvalContext<'_, '_> {
    #[inline]
    pub fn operand_type(&self, index: usize) -> Type {
        self.type_of(self.op.operands[index])
    }

    #[inline]
    pub fn result_type(&self) -> Type {
        self.type_of(self.op.result())
    }

    #[inline]
    fn type_of(&self, value: Value) -> Type {
        let ty = self.func.ty(value);
        if self.mode == Mode::Lane { ty.lane_type() } else { ty }
    }

    /// The variant that the op expects its subject to have.
    #[inline]
    pub fn variant(&self) -> u32 {
        if let Mode::Variant(variant) = self.mode { variant } else { self.op.variant() }
    }

    /// Runs `compute`. Undefined numbers make the results of a pure op undefined, and so does an op that returns poison.
    #[inline]
    pub(super) fn run(&mut self, compute: fn(&mut EvalContext) -> Outcome) -> Outcome {
        compute(self).or_else(|stop| self.propagate_undefined(stop))
    }

    #[cold]
    fn propagate_undefined(&mut self, stop: Box<Stop>) -> Outcome {
        let Stop::Undefined(loc) = *stop else { return Err(stop) };
        let returns_numbers = self.op.results.iter().all(|&result| self.type_of(result).bit_width().is_some());
        // A partial op whose precondition fails may trap natively, even if nothing uses its result.
        let has_undefined_operand =
            (0..self.operands.len()).any(|index| matches!(self.operand(index), RuntimeValue::Undefined(_)));
        if !self.op.def.effects.is_pure()
            || !returns_numbers
            || (self.op.has(Traits::PARTIAL) && !has_undefined_operand)
        {
            return Err(stop);
        }
        (0..self.results.len()).try_for_each(|_| self.give(RuntimeValue::Undefined(loc)))
    }

    /// Runs an elementwise op on each lane of its vectors.
    pub(super) fn run_on_lanes(&mut self, compute: fn(&mut EvalContext) -> Outcome) -> Outcome {
        let operand_count = self.operands.len();
        let vectors = (0..operand_count).map(|index| lane_values(self, index)).collect::<Outcome<Vec<_>>>()?;
        let operand = |slot| Operand { slot, is_reference: false, is_last_use: false };
        let (operands, mut lanes): (Vec<_>, _) = ((0..operand_count as Slot).map(operand).collect(), Vec::new());
        for lane in 0..vectors[0].len() {
            let mut frame: SmallVec<RuntimeValue, 4> =
                vectors.iter().map(|it| it[lane].clone()).chain([RuntimeValue::Gone]).collect();
            let (module, func, op, results) = (self.module, self.func, self.op, &[operand_count as Slot]);
            let (heap, sink) = (&mut *self.heap, &mut *self.sink);
            EvalContext {
                module,
                func,
                op,
                heap,
                sink,
                frame: &mut frame,
                operands: &operands,
                results,
                mode: Mode::Lane,
            }
            .run(compute)?;
            lanes.extend(frame.pop());
        }
        self.give(RuntimeValue::inline(0, lanes))
    }

    #[inline]
    pub fn operand(&self, index: usize) -> &RuntimeValue {
        &self.frame[self.operands[index].slot as usize]
    }

    /// An operand to keep or update. Do not read it again in this op.
    #[inline]
    pub fn take(&mut self, index: usize) -> RuntimeValue {
        self.operands[index].fetch(self.frame)
    }

    /// [Takes](Self::take) the operands from `first` on.
    pub fn take_rest(&mut self, first: usize) -> SmallVec<RuntimeValue, 6> {
        self.operands[first..].iter().map(|operand| operand.fetch(self.frame)).collect()
    }

    /// The bits of an operand that is a number, zero-extended.
    #[inline]
    pub fn bits(&self, index: usize) -> Outcome<u128> {
        self.heap.bits(self.operand(index))
    }

    #[inline]
    pub fn signed(&self, index: usize) -> Outcome<i128> {
        Ok(self.operand_type(index).signed(self.bits(index)?))
    }

    #[inline]
    pub fn index(&self, index: usize) -> Outcome<usize> {
        Ok(self.bits(index)? as usize)
    }

    /// An operand that is a float of either width.
    #[inline]
    pub fn float(&self, index: usize) -> Outcome<f64> {
        Ok(self.operand_type(index).float(self.bits(index)?))
    }

    /// An operand that is a list or string.
    #[inline]
    pub fn view(&self, index: usize) -> Outcome<&View> {
        self.heap.view(self.operand(index))
    }

    #[inline]
    pub fn take_view(&mut self, index: usize) -> Outcome<View> {
        match self.take(index) {
            RuntimeValue::View(view) => Ok(view),
            other => Err(self.heap.unusable(&other)),
        }
    }

    pub fn bytes(&self, index: usize) -> Outcome<Ref<'_, [u8]>> {
        self.heap.bytes(self.view(index)?)
    }

    /// Sets the next result.
    #[inline]
    pub fn give(&mut self, result: impl Into<RuntimeValue>) -> Outcome {
        let (slot, rest) =
            self.results.split_first().ok_or_else(|| self.heap.invalid("the op gave too many results"))?;
        self.frame[*slot as usize] = result.into();
        self.results = rest;
        Ok(())
    }

    /// Sets the result to a variant of its type, which is allocated if the module keeps it in a cell.
    pub fn return_variant(&mut self, variant: u32, payload: impl IntoIterator<Item = RuntimeValue>) -> Outcome {
        let ty = self.result_type();
        let storage = super::Storage { is_unshared: self.module.unshared.contains(&ty), ..Default::default() };
        let result = match self.module.cell_size(ty, variant) {
            Some(size) => self.heap.new_cell(size, storage, variant, payload),
            None => RuntimeValue::inline(variant, payload),
        };
        self.give(result)
    }

    /// Sets an integer result, cut to the width of the result.
    #[inline]
    pub fn give_bits(&mut self, bits: u128) -> Outcome {
        self.give(self.result_type().truncate(bits))
    }

    /// Sets a float result, rounded to the width of the result. For IEEE's basic operations on `f32`, computing in `f64` and
    /// rounding again yields the same bits as rounding once.
    #[inline]
    pub fn return_float(&mut self, value: f64) -> Outcome {
        self.give(self.result_type().round_to_bits(value))
    }

    /// Sets the result to what `update` makes of the first operand, a list or string that it consumes.
    #[inline]
    pub fn update(&mut self, update: impl FnOnce(&mut Heap, View) -> Outcome<View>) -> Outcome {
        let view = self.take_view(0)?;
        let updated = update(self.heap, view)?;
        self.give(updated)
    }

    /// Sets a parameter of the region being tried.
    #[inline]
    pub fn bind(&mut self, index: usize, runtime_value: RuntimeValue) {
        self.frame[self.results[index] as usize] = runtime_value;
    }

    /// The error to return when the op is undefined for its operands.
    #[cold]
    pub fn undefined(&self) -> Box<Stop> {
        Box::new(Stop::Undefined(self.op.loc))
    }

    pub fn write(&mut self, channel: Channel, text: Vec<u8>) -> Outcome {
        self.heap.spend(text.len())?;
        self.sink.expect_failed |= channel == Channel::ExpectFailed;
        let written = Written { channel, text, loc: self.op.loc };
        match &mut self.sink.stream {
            Some(stream) => stream(written).map_err(|error| Stop::Output(error.kind()))?,
            None => self.sink.kept.push(written),
        }
        Ok(())
    }
}
