//! Calls to functions that follow the target's C conventions.

use crate::{OpDef, Shape};

dialect! {
    CALL = OpDef::new("c.call", "Calls a function that `c.import` declares. It borrows its arguments.")
        .syntax("$symbol(%arguments...) : type")
        .operands(operands![read Any])
        .results(&[Shape::Any])
        .check(|c| {
            let name = c.op.symbol();
            let import = c.module.interface.imports.get(&name).ok_or_else(|| format!("there is no import @{name}"))?;
            c.types("arguments", &c.op.operands, &import.param_types())?;
            c.types("the result", &c.op.results, &[import.result.ir()])
        })
        .computes(|s| Err(s.heap.invalid("calling C from the interpreter is not supported")));
}
