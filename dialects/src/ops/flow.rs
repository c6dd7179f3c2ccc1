//! Structured control flow with early exits, and the values that it branches on.

use super::shared;
use crate::interpret::{EvalContext, Iteration, Outcome, RuntimeValue, Semantics};
use crate::{Control, Effects, OpDef, Role, Stage, VerifyContext, VerifyResult};
use rustc_hash::FxHashSet;

dialect! {
    SWITCH = OpDef::new("flow.switch", "Runs the region for the operand's variant or integer value. \
        In a case for several variants with one payload type, an op on the operand may name any of them.")
        .syntax("%subject -> types {cases}")
        .operands(operands![read Any])
        .any_results()
        .control(Control::Branch)
        .effects(Effects::NONE)
        .check(check_switch)
        .semantics(Semantics::Choose(|s| {
            let key = if s.operand_type(0).is_int() { s.bits(0)? } else { s.heap.variant(s.operand(0))?.into() };
            let cases = s.op.cases();
            Ok(cases.iter().position(|keys| keys.contains(&key)).unwrap_or(cases.len() - 1))
        }));

    PAYLOAD = OpDef::new("flow.payload", "The payload of a union that is known to be this variant.")
        .syntax("%union as $variant : type")
        .operands(operands![read Any])
        .any_results()
        .role(Role::Project)
        .effects(Effects::NONE)
        .partial()
        .check(|c| {
            c.types("results", &c.op.results, c.payload(c.operand(0))?)?;
            shared::not_a_cell(c, c.operand(0), "rc.load")
        })
        .computes(shared::project);

    FOR = OpDef::new(
        "flow.for",
        "Runs its region for each value of the first carried integer, in steps of 1, that is below the limit. \
         The region yields the other carried values, and the last of those are the results.",
    )
        .syntax("$keyword below %limit {carried} -> types {region}")
        .keywords(&["signed", "unsigned"])
        .operands(operands![read IntT, consume Any])
        .any_results()
        .control(Control::Iterate)
        .stages(Stage::Rc, Stage::Rc)
        .effects(Effects::NONE)
        .check(|c| {
            let carried = [vec![c.operand(0)], c.func.locals.types(&c.op.results)].concat();
            c.require(matches!(c.operand(0).bit_width(), Some(8..)), || "its index cannot be an i1".into())?;
            c.types("initial values", &c.op.operands[1..], &carried)?;
            c.region(&carried, &carried[1..])
        })
        .semantics(Semantics::Iterate(run_counted_loop));

    CALL = shared::call("flow.call");
    CLOSURE = shared::closure("flow.closure");
    APPLY = shared::apply("flow.apply");
    READ = shared::read_global("flow.read");
    FORCE = shared::force_global("flow.force");
    LITERAL = shared::literal("flow.literal");
    TAG = shared::tag("flow.tag");
    RECORD = shared::record("flow.record");
    GET = shared::get("flow.get");
    MAP = shared::map("flow.map");
    FILTER = shared::filter("flow.filter");
    FOLD = shared::fold("flow.fold");
    IF = shared::branch("flow.if");
    BLOCK = shared::block("flow.block");
    LOOP = shared::repeat("flow.loop");
    YIELD = shared::yield_values("flow.yield");
    BREAK = shared::break_out("flow.break");
    CONTINUE = shared::continue_loop("flow.continue");
    RETURN = shared::return_value("flow.return");
    CRASH = shared::crash("flow.crash");
    UNREACHABLE = shared::unreachable("flow.unreachable");
}

fn run_counted_loop(s: &mut EvalContext) -> Outcome<Iteration> {
    let (ty, limit, mut index) = (s.operand_type(0), s.bits(0)?, s.bits(1)?);
    let has_iterations = if s.op.is_signed() { s.signed(1)? < s.signed(0)? } else { index < limit };
    let (end, mut initial_values) = (if has_iterations { limit } else { index }, s.take_rest(2));
    Ok(Box::new(move |_, passed| {
        passed.extend(std::mem::take(&mut initial_values));
        if index == end {
            return Ok(false);
        }
        passed.insert(0, RuntimeValue::from(index));
        index = ty.truncate(index.wrapping_add(1));
        Ok(true)
    }))
}

fn check_switch(c: &VerifyContext) -> VerifyResult {
    shared::no_params(c)?;
    let ty = c.operand(0);
    let variants = c.module.variants(ty).map(|variants| variants.len() as u128);
    c.require(variants.is_some() || ty.is_int(), || format!("expected a union or an integer, found {ty}"))?;
    let (last, others) = c.op.cases().split_last().ok_or("it has no cases")?;
    c.require(others.iter().all(|keys| !keys.is_empty()), || "only the last case can be `_`".into())?;
    let mut seen = FxHashSet::default();
    for &key in c.op.cases().iter().flatten() {
        c.require(variants.map_or(ty.truncate(key) == key, |count| key < count), || {
            format!("a case does not fit {ty}")
        })?;
        c.require(seen.insert(key), || "a case appears twice".into())?;
    }
    c.require(last.is_empty() || variants == Some(seen.len() as u128), || "it needs more cases, or a `_` case".into())
}
