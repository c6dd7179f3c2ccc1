//! `analyze --show allocating`: whether a function, or any that it calls, allocates a cell without reusing one.

use terrace::analysis::ModuleAnalysis;
use terrace::analysis::dataflow::{Solution, solve};
use terrace::dialects::{Module, Stage, Symbol, ops::rc};
use terrace::lowering::{AnalysisPrinter, Toolkit};

struct Allocating(Solution<Symbol, bool>);

impl ModuleAnalysis for Allocating {
    fn compute(module: &Module) -> Self {
        Self(solve(module.funcs.keys().copied(), |name, facts| {
            module.funcs[&name].body.any(&mut |op| op.is(&rc::ALLOC) || op.callee().is_some_and(|it| *facts.get(it)))
        }))
    }
}

pub fn register(toolkit: &mut Toolkit) {
    toolkit.analyses.push(AnalysisPrinter {
        name: "allocating",
        summary: "Which functions allocate cells",
        stage: Stage::Rc,
        print: |module, func, cache| vec![format!("allocates: {}", cache.get::<Allocating>(module).0.get(func.name))],
    });
}
