//! The high-level dialect: higher-order values, nested patterns and nothing about memory.

use super::{flow, grid, shared};
use crate::interpret::Semantics;
use crate::{Control, Effects, OpDef, Shape, Stage};

const fn own(def: OpDef) -> OpDef {
    def.stages(Stage::Hl, Stage::Hl)
}

dialect! {
    MATCH = own(OpDef::new("hl.match", "Runs the first arm whose pattern fits and whose guards hold, or crashes."))
        .syntax("%subject -> types {arms}")
        .operands(operands![read Any])
        .any_results()
        .control(Control::Branch)
        .effects(Effects::MAY_TRAP)
        .trap(terrace_runtime::Trap::NoMatch)
        .check(|c| {
            c.op.patterns().iter().zip(&c.op.regions).try_for_each(|(pattern, arm)| {
                let mut bound = Vec::new();
                pattern.check(c.module, c.operand(0), &mut bound)?;
                bound.sort_by_key(|(index, _)| *index);
                let once_each = bound.iter().zip(0..).all(|((index, _), expected)| *index == expected);
                c.require(once_each, || "a pattern must bind each of its values once".into())?;
                c.types("bindings", &arm.params, &bound.iter().map(|(_, ty)| *ty).collect::<Vec<_>>())
            })
        })
        .semantics(Semantics::Try(|s, arm| {
            let (op, subject) = (s.op, s.operand(0).clone());
            s.matches(&op.patterns()[arm], &subject, s.operand_type(0))
        }));

    GUARD = own(OpDef::new("hl.guard", "In an arm of a match: goes on to the later arms if the operand is false."))
        .syntax("%condition")
        .operands(operands![read BOOL])
        .control(Control::Guard);

    LAMBDA = own(OpDef::new("hl.lambda", "A function value. It captures the outer values that its body uses."))
        .syntax("{region} : type")
        .results(&[Shape::Any])
        .control(Control::Lambda)
        .pure()
        .check(|c| c.types("parameters", &c.op.regions[0].params, shared::signature(c.result())?.0));

    LAUNCH = own(OpDef::new(
        "hl.launch",
        "Runs its region once for each thread of a grid, with a pointer to the items of each list. Returns the updated lists.",
    ))
        .syntax("blocks(%x, %y, %z) threads(%x, %y, %z) (%lists...) -> types {region}")
        .operands(operands![read INDEX, read INDEX, read INDEX, read INDEX, read INDEX, read INDEX, consume Any])
        .any_results()
        .control(Control::Iterate)
        .pure()
        .check(grid::check_launch)
        .semantics(Semantics::Iterate(grid::run_launch));

    CALL = own(shared::call("hl.call")).becomes(&flow::CALL);
    CLOSURE = own(shared::closure("hl.closure")).becomes(&flow::CLOSURE);
    APPLY = own(shared::apply("hl.apply")).becomes(&flow::APPLY);
    READ = own(shared::read_global("hl.read")).becomes(&flow::READ);
    FORCE = own(shared::force_global("hl.force")).becomes(&flow::FORCE);
    LITERAL = own(shared::literal("hl.literal")).becomes(&flow::LITERAL);
    TAG = own(shared::tag("hl.tag")).becomes(&flow::TAG);
    RECORD = own(shared::record("hl.record")).becomes(&flow::RECORD);
    GET = own(shared::get("hl.get")).becomes(&flow::GET);
    MAP = own(shared::map("hl.map")).becomes(&flow::MAP);
    FILTER = own(shared::filter("hl.filter")).becomes(&flow::FILTER);
    FOLD = own(shared::fold("hl.fold")).becomes(&flow::FOLD);
    IF = own(shared::branch("hl.if")).becomes(&flow::IF);
    BLOCK = own(shared::block("hl.block")).becomes(&flow::BLOCK);
    LOOP = own(shared::repeat("hl.loop")).becomes(&flow::LOOP);
    YIELD = own(shared::yield_values("hl.yield")).becomes(&flow::YIELD);
    BREAK = own(shared::break_out("hl.break")).becomes(&flow::BREAK);
    CONTINUE = own(shared::continue_loop("hl.continue")).becomes(&flow::CONTINUE);
    RETURN = own(shared::return_value("hl.return")).becomes(&flow::RETURN);
    CRASH = own(shared::crash("hl.crash")).becomes(&flow::CRASH);
    UNREACHABLE = own(shared::unreachable("hl.unreachable")).becomes(&flow::UNREACHABLE);
}
