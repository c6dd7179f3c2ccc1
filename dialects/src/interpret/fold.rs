//! Constant folding, by the same semantics that the interpreter runs.

use super::code::Operand;
use super::context::{Mode, Sink};
use super::{EvalContext, Heap, RuntimeValue, Semantics};
use crate::{Func, Module, Op};

/// The numbers that `op`, an op of `func` without effects, returns for these operands. There are none
/// if it would crash or be undefined.
pub fn fold(module: &Module, func: &Func, op: &Op, numbers: &[u128]) -> Option<Vec<u128>> {
    let (Semantics::Compute(compute) | Semantics::Constant(compute)) = op.def.semantics else { return None };
    let mut frame: Vec<RuntimeValue> = numbers.iter().map(|&bits| bits.into()).collect();
    frame.resize_with(numbers.len() + op.results.len(), RuntimeValue::default);
    let operand = |slot| Operand { slot, is_reference: false, is_last_use: false };
    let operands: Vec<_> = (0..numbers.len() as u32).map(operand).collect();
    let results: Vec<_> = (numbers.len() as u32..frame.len() as u32).collect();
    let (heap, sink) = (&mut Heap::new(false), &mut Sink { stream: None, kept: Vec::new(), expect_failed: false });
    compute(&mut EvalContext {
        module,
        func,
        op,
        heap,
        sink,
        frame: &mut frame,
        operands: &operands,
        results: &results,
        mode: Mode::Direct,
    })
    .ok()?;
    frame[numbers.len()..].iter().map(RuntimeValue::bits).collect()
}
