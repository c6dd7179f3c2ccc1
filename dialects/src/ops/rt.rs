//! Calls to the runtime's pure routines: number text, `Dec`, transcendental functions and the like.

use crate::interpret::{EvalContext, Outcome, RuntimeValue};
use crate::{OpDef, Traits, Type};
use terrace_runtime::routine::{self, Kind};

dialect! {
    CALL = OpDef::new("rt.call", "Calls a pure routine of the runtime.")
        .syntax("$symbol(%arguments...) : type")
        .operands(operands![read Any])
        .any_results()
        .pure()
        .traits(Traits::RUNTIME_CALL)
        .check(|c| {
            let name = c.op.symbol();
            let routine = routine::find(name.as_str()).ok_or_else(|| {
                let suggestion = crate::closest(name.as_str(), routine::all().map(|routine| routine.name));
                let suggestion = suggestion.map_or(String::new(), |it| format!("; did you mean @{it}?"));
                format!("there is no routine @{name} in docs/reference/routines.md{suggestion}")
            })?;
            c.types("arguments", &c.op.operands, &types(routine.parameters))?;
            c.types("results", &c.op.results, &types(routine.results))
        })
        .computes(call);
}

/// The IR's types for a routine's parameters or results.
pub fn types(kinds: &[Kind]) -> Vec<Type> {
    let ty = |kind: &Kind| match *kind {
        Kind::Bool => Type::I1,
        Kind::Int(bits) => Type::int(bits),
        Kind::F32 => Type::F32,
        Kind::F64 => Type::F64,
        Kind::Str => Type::STR,
        Kind::Bytes => Type::list(Type::I8),
    };
    kinds.iter().map(ty).collect()
}

fn call(s: &mut EvalContext) -> Outcome {
    use routine::RuntimeValue::{Bool, Bytes, F32, F64, Int, Str};
    let routine = routine::find(s.op.symbol().as_str()).expect("the verifier has found the routine");
    let is_view = |kind: &Kind| matches!(kind, Kind::Str | Kind::Bytes);
    let parameters = routine.parameters.iter().enumerate();
    let views = parameters.clone().map(|(index, kind)| is_view(kind).then(|| s.view(index).cloned()).transpose());
    let views = views.collect::<Outcome<Vec<_>>>()?;
    let contents = views.iter().map(|view| view.as_ref().map(|view| s.heap.bytes(view)).transpose());
    let contents = contents.collect::<Outcome<Vec<_>>>()?;
    let operands = parameters.zip(&contents).map(|((index, kind), bytes)| {
        let bytes = bytes.as_deref().unwrap_or_default();
        Ok(match kind {
            Kind::Bool => Bool(s.bits(index)? != 0),
            Kind::Int(_) => Int(s.bits(index)?),
            Kind::F32 => F32(f32::from_bits(s.bits(index)? as u32)),
            Kind::F64 => F64(s.float(index)?),
            Kind::Str => Str(bytes),
            Kind::Bytes => Bytes(bytes),
        })
    });
    let operands = operands.collect::<Outcome<Vec<_>>>()?;
    let mut outcome = Ok(());
    (routine.call)(&operands, &mut |result| {
        let runtime_value = match result {
            Bool(value) => Ok(RuntimeValue::bool(value)),
            Int(bits) => Ok(bits.into()),
            F32(value) => Ok(u128::from(value.to_bits()).into()),
            F64(value) => Ok(u128::from(value.to_bits()).into()),
            Str(bytes) => s.heap.new_str(bytes).map(RuntimeValue::from),
            Bytes(bytes) => s.heap.new_bytes(bytes).map(RuntimeValue::from),
        };
        if outcome.is_ok() {
            outcome = runtime_value.and_then(|runtime_value| s.give(runtime_value));
        }
    });
    outcome
}
