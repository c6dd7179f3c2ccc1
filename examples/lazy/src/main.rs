//! Memoising lazy values. `lower-lazy` converts each to a mutable, reference-counted slot that holds its thunk or its value.

use terrace::dialects::interpret::{EvalContext, Iteration, Outcome, RuntimeValue, Semantics};
use terrace::dialects::ops::{flow, hl};
use terrace::dialects::{
    Attr, Builder, Diagnostic, Module, Op, OpDef, Parameter, Role, Shape, Stage, Type, TypeDef, Value,
};
use terrace::lowering::mlir::{Emitter, Word};
use terrace::lowering::{Context, Conversion, Level, OriginalTypes, Pass, Toolkit, Transform};

static LAZY: TypeDef = TypeDef::new("lazy.value", "A value that is computed when it is first forced.").syntax("{type}");

static SLOT: TypeDef = TypeDef::new("lazy.slot", "A mutable cell.")
    .syntax("{type}")
    .represented_as(|parameters| Type::boxed(parameters[0].as_type().unwrap()));

fn get_content(def: &TypeDef, ty: Type) -> Result<Type, String> {
    def.get_parameters(ty).and_then(|it| it[0].as_type()).ok_or_else(|| format!("expected !{}, found {ty}", def.name))
}

static DELAY: OpDef = OpDef::new("lazy.delay", "A lazy value that calls the thunk at most once.")
    .syntax("%thunk : type")
    .operands(&[Shape::Any.consume()])
    .results(&[Shape::Any])
    .stages(Stage::Hl, Stage::Hl)
    .check(|c| c.types("the thunk", &c.op.operands, &[Type::func([], get_content(&LAZY, c.result())?)]))
    .computes(|s| s.give(RuntimeValue::inline(0, [RuntimeValue::bool(false), s.operand(0).clone()])));

static FORCE: OpDef = OpDef::new("lazy.force", "The value, which is computed if this is the first time.")
    .syntax("%lazy : type")
    .operands(&[Shape::Any.read()])
    .results(&[Shape::Any])
    .stages(Stage::Hl, Stage::Hl)
    .check(|c| c.types("the result", &c.op.results, &[get_content(&LAZY, c.operand(0))?]))
    .semantics(Semantics::CallFunctions(0, interpret_force));

static ALLOCATE: OpDef = OpDef::new("lazy.allocate", "A new slot.")
    .syntax("%content : type")
    .operands(&[Shape::Any.consume()])
    .results(&[Shape::Any])
    .check(|c| c.types("the content", &c.op.operands, &[get_content(&SLOT, c.result())?]))
    .computes(|s| s.return_variant(0, [s.operand(0).clone()]));

static EXCHANGE: OpDef = OpDef::new("lazy.exchange", "Stores a value in a slot, and returns what it held.")
    .syntax("%slot, %content")
    .operands(&[Shape::Any.read(), Shape::T.consume()])
    .results(&[Shape::T])
    .check(|c| c.types("the result", &c.op.results, &[get_content(&SLOT, c.operand(0))?]))
    .computes(|s| s.give(s.heap.replace_field(s.operand(0), 0, s.operand(1).clone())?));

/// A lazy value is interpreted as a record: whether it has been forced, and then its value or else its thunk.
fn interpret_force(s: &mut EvalContext) -> Outcome<Iteration> {
    let lazy = s.take(0);
    Ok(Box::new(move |heap, passed| {
        if let Some(value) = passed.pop() {
            heap.replace_field(&lazy, 0, RuntimeValue::bool(true))?;
            heap.replace_field(&lazy, 1, value)?;
        }
        let fields = heap.load_fields(&lazy, 0)?.unwrap();
        passed.push(fields[1].clone());
        Ok(heap.bits(&fields[0])? == 0)
    }))
}

fn emit_exchange(e: &mut Emitter, op: &Op) -> Vec<Word> {
    let (ty, slot) = (e.ty(op.operands[0]), e.words(op.operands[0]));
    let old_content = e.load_payload(ty, 0, &slot);
    e.store_payload(ty, 0, slot[0], &e.words(op.operands[1]));
    old_content
}

const PENDING: Attr = Attr::Variant(0);
const DONE: Attr = Attr::Variant(1);
const RUNNING: Attr = Attr::Variant(2);

fn create_state_type(value: Type) -> Type {
    let variants = [("Pending", vec![Type::func([], value)]), ("Done", vec![value]), ("Running", vec![])];
    Type::union(variants.map(|(name, payload)| (name.into(), payload)))
}

fn lower_delay(b: &mut Builder, op: Op, _: &OriginalTypes) -> Result<Vec<Value>, String> {
    let slot_type = b.ty(op.result());
    let state = b.value(Op::new(&flow::TAG, op.operands).with(PENDING), get_content(&SLOT, slot_type)?);
    Ok(vec![b.value(Op::new(&ALLOCATE, [state]), slot_type)])
}

/// The state moves out of the slot while the thunk runs, so the thunk can update its captures in place.
fn lower_force(b: &mut Builder, op: Op, _: &OriginalTypes) -> Result<Vec<Value>, String> {
    let (slot, ty) = (op.operands[0], b.ty(op.result()));
    let running = b.value(Op::new(&flow::TAG, []).with(RUNNING), create_state_type(ty));
    let state = b.binary(&EXCHANGE, slot, running);
    let if_pending = b.yielding_block(|b| {
        let thunk = b.value(Op::new(&flow::PAYLOAD, [state]).with(PENDING), Type::func([], ty));
        vec![b.value(Op::new(&flow::APPLY, [thunk]), ty)]
    });
    let if_done = b.yielding_block(|b| vec![b.value(Op::new(&flow::PAYLOAD, [state]).with(DONE), ty)]);
    let if_running = b.block([], |b| {
        let message = Attr::Literal(terrace::dialects::Pattern::Str("a lazy value needs itself".into()).into());
        let message = b.value(Op::new(&flow::LITERAL, []).with(message), Type::STR);
        b.push(Op::new(&flow::CRASH, [message]));
    });
    let switch = Op::new(&flow::SWITCH, [state]).with(Attr::Cases(vec![vec![0], vec![1], vec![2]]));
    let value = b.value(switch.with_regions([if_pending, if_done, if_running]), ty);
    let done = b.value(Op::new(&flow::TAG, [value]).with(DONE), create_state_type(ty));
    b.binary(&EXCHANGE, slot, done);
    Ok(vec![value])
}

const LOWERING: Conversion = Conversion {
    is_legal: |op| !op.is(&DELAY) && !op.is(&FORCE),
    convert_type: |ty| {
        get_content(&LAZY, ty).map_or(ty, |it| SLOT.instantiate([Parameter::Type(create_state_type(it))]))
    },
    patterns: &[(&DELAY, lower_delay), (&FORCE, lower_force)],
};

/// Delays each constructor and forces it twice, so that generated programs have lazy values.
fn delay_constructors(module: &mut Module, _: &mut Context) -> Result<(), Diagnostic> {
    for func in module.funcs.values_mut() {
        func.rewrite(|b, mut op| {
            if op.def.role != Role::Construct || op.operands.is_empty() {
                return b.push(op);
            }
            let (ty, results) = (b.ty(op.result()), std::mem::take(&mut op.results));
            let body = b.block([], |b| {
                let value = b.value(op, ty);
                b.push(Op::new(&hl::RETURN, [value]));
            });
            let thunk = b.value(Op::new(&hl::LAMBDA, []).with_regions([body]), Type::func([], ty));
            let lazy = b.value(Op::new(&DELAY, [thunk]), LAZY.instantiate([Parameter::Type(ty)]));
            b.value(Op::new(&FORCE, [lazy]), ty);
            b.push(Op::new(&FORCE, [lazy]).with_results(results));
        });
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    let mut toolkit = Toolkit::default();
    [&LAZY, &SLOT].into_iter().for_each(|def| toolkit.ops.add_type(def));
    [&DELAY, &FORCE].into_iter().for_each(|def| toolkit.ops.add(def));
    toolkit.add_op(&ALLOCATE, |e, op| e.emit_variant(e.ty(op.result()), 0, &e.flatten(&op.operands)));
    toolkit.add_op(&EXCHANGE, emit_exchange);
    let delay = Pass::optional("delay-constructors", Level::Flow, "Adds lazy values, for fuzzing.", delay_constructors);
    let lower =
        Pass::required("lower-lazy", Level::Flow, "Lowers to slots.", Transform::Ir(|it, _| LOWERING.apply(it)));
    [delay.on_request(), lower].into_iter().for_each(|pass| toolkit.add_pass_before("compile-matches", pass));
    terrace::main(toolkit)
}
