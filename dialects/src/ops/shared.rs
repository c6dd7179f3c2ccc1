//! The ops that `hl` and `flow` both have. Each is declared here once, and named by the dialect.

use super::list::item_type;
use crate::interpret::{EvalContext, Outcome, RuntimeValue, Semantics, Stop};
use crate::{
    Control, Effects, Module, OpDef, Pattern, Role, Shape, Stage, Traits, Type, TypeKind, VerifyContext, VerifyResult,
};

pub(super) const fn call(name: &'static str) -> OpDef {
    OpDef::new(name, "Calls a function.")
        .syntax("$symbol(%arguments...) : type")
        .operands(operands![consume Any])
        .results(&[Shape::Any])
        .role(Role::Call)
        .check(|c| {
            let callee = c.callee(false)?;
            c.types("arguments", &c.op.operands, &callee.param_types())?;
            c.types("the result", &c.op.results, &[callee.result])
        })
}

pub(super) const fn apply(name: &'static str) -> OpDef {
    OpDef::new(name, "Calls a function value.")
        .syntax("%function(%arguments...) : type")
        .operands(operands![consume Any, consume Any])
        .results(&[Shape::Any])
        .traits(Traits::EXACT_OWNERSHIP)
        .semantics(Semantics::Apply)
        .check(|c| {
            let (params, result) = signature(c.operand(0))?;
            c.types("arguments", &c.op.operands[1..], params)?;
            c.types("the result", &c.op.results, &[result])
        })
}

pub(super) const fn closure(name: &'static str) -> OpDef {
    OpDef::new(name, "A function as a value, with its first parameters fixed to the operands.")
        .syntax("$symbol(%captures...) : type")
        .operands(operands![consume Any])
        .results(&[Shape::Any])
        .role(Role::Closure)
        .pure()
        .check(|c| {
            let callee = c.callee(false)?;
            let borrows = callee.params().iter().any(|&param| callee.locals.is_borrowed(param));
            let is_bare = c.op.operands.is_empty() && !borrows;
            let why = "in `rc` it is a bare code pointer, to a function that owns all its parameters";
            c.require(is_bare || c.module.stage != Stage::Rc, || why.into())?;
            let params = callee.param_types();
            let (fixed, open) = params.split_at_checked(c.op.operands.len()).ok_or("it has too many operands")?;
            c.types("captures", &c.op.operands, fixed)?;
            c.types("the result", &c.op.results, &[Type::func(open.iter().copied(), callee.result)])
        })
}

pub(super) fn signature(ty: Type) -> Result<(&'static [Type], Type), String> {
    match ty.kind() {
        TypeKind::Func(params, result) => Ok((params, *result)),
        _ => Err(format!("expected a function, found {ty}")),
    }
}

/// Until every global has been initialised, reading one may run its initialiser.
pub(super) const fn force_global(name: &'static str) -> OpDef {
    OpDef::new(name, "The value of a global, which is initialised first if necessary. Lowering turns each `read` that could come that early into this.")
        .syntax("$symbol : type")
        .results(&[Shape::Any])
        .role(Role::Global)
        .check(check_global_type)
}

fn check_global_type(c: &crate::VerifyContext) -> crate::VerifyResult {
    c.types("the result", &c.op.results, &[c.callee(true)?.result])
}

pub(super) const fn read_global(name: &'static str) -> OpDef {
    OpDef::new(name, "The value of a global.")
        .syntax("$symbol : type")
        .results(&[Shape::Any])
        .role(Role::Global)
        .effects(Effects::NONE)
        .check(check_global_type)
}

pub(super) const fn literal(name: &'static str) -> OpDef {
    OpDef::new(name, "A constant string, tag, record or list. It is static data: updating it makes a copy.")
        .syntax("$literal : type")
        .results(&[Shape::Any])
        .effects(Effects::NONE)
        .refine_effects(|module, locals, op| {
            let is_buffer = matches!(op.literal(), Pattern::Str(_) | Pattern::List(..));
            let retains = !is_buffer && holds_static_data(module, op.literal(), locals.ty(op.result()));
            if retains { Effects::RETAINS } else { Effects::NONE }
        })
        .traits(Traits::EXACT_OWNERSHIP)
        .check(|c| {
            c.require(c.op.literal().is_literal(), || "a literal must specify the entire value".into())?;
            c.op.literal().check(c.module, c.result(), &mut Vec::new())
        })
        .semantics(Semantics::Constant(|s| s.give(s.static_data(s.op.literal(), s.result_type()))))
}

/// Whether a literal refers to a static cell or buffer. Native code takes a reference to one that is inside a value.
fn holds_static_data(module: &Module, literal: &Pattern, ty: Type) -> bool {
    let (variant, fields) = match literal {
        Pattern::Tag(variant, fields) => (*variant, fields),
        Pattern::Record(fields) => (0, fields),
        _ => return matches!(literal, Pattern::Str(_) | Pattern::List(..)),
    };
    module.cell_size(ty, variant).is_some()
        || fields.iter().zip(module.field_types(ty, variant)).any(|(field, ty)| holds_static_data(module, field, ty))
}

pub(super) const fn tag(name: &'static str) -> OpDef {
    OpDef::new(name, "Makes a variant of a union, or a box.")
        .syntax("$variant(%payload...) : type")
        .operands(operands![consume Any])
        .results(&[Shape::Any])
        .role(Role::Construct)
        .effects(Effects::NONE)
        .traits(Traits::REPACKS)
        .check(|c| {
            c.types("the payload", &c.op.operands, c.payload(c.result())?)?;
            not_a_cell(c, c.result(), "rc.alloc")
        })
        .computes(construct)
}

fn construct(s: &mut EvalContext) -> Outcome {
    let parts = s.take_rest(0);
    s.give(RuntimeValue::inline(s.op.variant(), parts))
}

pub(super) fn project(s: &mut EvalContext) -> Outcome {
    let (op, aggregate) = (s.op, s.take(0));
    let Some(parts) = s.heap.load_fields(&aggregate, s.variant())? else { return Ok(()) };
    op.projections().try_for_each(|(field, _)| s.give(parts[field as usize].clone()))
}

/// In `rc`, cells are made and read only by that dialect's own ops.
pub(super) fn not_a_cell(c: &VerifyContext, ty: Type, instead: &str) -> VerifyResult {
    let is_cell = c.module.stage == Stage::Rc && c.module.cell_size(ty, c.op.variant()).is_some();
    c.require(!is_cell, || format!("this variant of {ty} is a cell; use `{instead}`"))
}

pub(super) const fn record(name: &'static str) -> OpDef {
    OpDef::new(name, "Makes a record or tuple from its fields, in the type's order.")
        .syntax("(%fields...) : type")
        .operands(operands![consume Any])
        .results(&[Shape::Any])
        .role(Role::Construct)
        .effects(Effects::NONE)
        .traits(Traits::REPACKS)
        .check(|c| {
            c.module.fields(c.result()).ok_or_else(|| format!("expected a record, found {}", c.result()))?;
            c.types("fields", &c.op.operands, &c.module.field_types(c.result(), 0))
        })
        .computes(construct)
}

pub(super) const fn get(name: &'static str) -> OpDef {
    OpDef::new(name, "One field of a record or tuple.")
        .syntax("%record[$field] : type")
        .operands(operands![read Any])
        .results(&[Shape::Any])
        .role(Role::Project)
        .effects(Effects::NONE)
        .check(|c| {
            let field = c.module.fields(c.operand(0)).and_then(|fields| fields.get(c.op.field() as usize));
            let field = field.ok_or_else(|| format!("{} has no such field", c.operand(0)))?;
            c.types("the result", &c.op.results, &[field.ty])
        })
        .computes(project)
}

pub(super) const fn branch(name: &'static str) -> OpDef {
    OpDef::new(name, "Runs the first region if the operand is true, and otherwise the second.")
        .syntax("%condition -> types {region} {else}")
        .operands(operands![read BOOL])
        .any_results()
        .control(Control::Branch)
        .effects(Effects::NONE)
        .check(no_params)
        .semantics(Semantics::Choose(|s| Ok(usize::from(s.bits(0)? == 0))))
}

pub(super) fn no_params(c: &VerifyContext) -> VerifyResult {
    c.op.regions.iter().try_for_each(|region| c.types("parameters", &region.params, &[]))
}

pub(super) const fn block(name: &'static str) -> OpDef {
    OpDef::new(name, "Runs its region, which a `break` may leave early. What follows it is a join point.")
        .syntax("$label -> types {region}")
        .any_results()
        .control(Control::Block)
        .effects(Effects::NONE)
}

pub(super) const fn repeat(name: &'static str) -> OpDef {
    OpDef::new(name, "Runs its region with the carried values, again at each `continue`, until a `break`.")
        .syntax("$label {carried} -> types {region}")
        .operands(operands![consume Any])
        .any_results()
        .control(Control::Loop)
        .effects(Effects::MAY_DIVERGE)
}

pub(super) const fn yield_values(name: &'static str) -> OpDef {
    OpDef::new(name, "Leaves the enclosing op with its results. One without operands may be left unwritten.")
        .syntax("%results...")
        .operands(operands![consume Any])
        .control(Control::Yield)
        .effects(Effects::NONE)
}

pub(super) const fn break_out(name: &'static str) -> OpDef {
    OpDef::new(name, "Leaves the labelled block or loop with its results.")
        .syntax("$label %results...")
        .operands(operands![consume Any])
        .control(Control::Break)
        .effects(Effects::NONE)
}

pub(super) const fn continue_loop(name: &'static str) -> OpDef {
    OpDef::new(name, "Starts the labelled loop again with new carried values.")
        .syntax("$label %carried...")
        .operands(operands![consume Any])
        .control(Control::Continue)
        .effects(Effects::NONE)
}

pub(super) const fn return_value(name: &'static str) -> OpDef {
    OpDef::new(name, "Leaves the innermost function or lambda.")
        .syntax("%result")
        .operands(operands![consume Any])
        .control(Control::Return)
        .effects(Effects::NONE)
}

pub(super) const fn crash(name: &'static str) -> OpDef {
    OpDef::new(name, "Ends the program with a message and status 1.")
        .syntax("%message")
        .operands(operands![read STR])
        .control(Control::NoReturn)
        .effects(Effects::MAY_TRAP)
        .computes(|s| {
            Err(Box::new(Stop::Crash { message: String::from_utf8_lossy(&s.bytes(0)?).into(), loc: s.op.loc }))
        })
}

pub(super) const fn unreachable(name: &'static str) -> OpDef {
    OpDef::new(name, "Ends a block whose end control never reaches.")
        .control(Control::NoReturn)
        .effects(Effects::NONE)
        .computes(|s| Err(s.heap.invalid(format!("control reached `{}`", s.op.def.name))))
}

const fn over_list(name: &'static str, summary: &'static str) -> OpDef {
    OpDef::new(name, summary)
        .syntax("%list -> types {region}")
        .operands(operands![consume ListOfT])
        .control(Control::Iterate)
        .stages(Stage::Hl, Stage::Flow)
        .pure()
}

fn item(list: Type) -> Result<Type, String> {
    list.item().ok_or_else(|| format!("expected a list, found {list}"))
}

pub(super) const fn map(name: &'static str) -> OpDef {
    over_list(name, "The list of what the region yields for each item and its index, in order.")
        .results(&[Shape::Any])
        .check(|c| c.region(&[item(c.operand(0))?, Type::I64], &[item(c.result())?]))
        .semantics(Semantics::Iterate(|s| {
            let (list, item, mut mapped) = (s.take_view(0)?, item_type(s.result_type()), Vec::new());
            Ok(Box::new(move |heap, passed| {
                mapped.extend(passed.pop());
                let index = mapped.len();
                if index < list.len() {
                    passed.extend([heap.item(&list, index)?, RuntimeValue::index(index)]);
                } else {
                    passed.push(heap.new_list(item, std::mem::take(&mut mapped))?.into());
                }
                Ok(index < list.len())
            }))
        }))
}

pub(super) const fn filter(name: &'static str) -> OpDef {
    over_list(name, "The items for which the region yields true, in order.")
        .results(&[Shape::ListOfT])
        .check(|c| c.region(&[item(c.operand(0))?], &[Type::I1]))
        .semantics(Semantics::Iterate(|s| {
            let (list, item) = (s.take_view(0)?, item_type(s.result_type()));
            let (mut kept, mut indices) = (Vec::new(), 0..list.len());
            Ok(Box::new(move |heap, passed| {
                if let Some(verdict) = passed.pop()
                    && heap.bits(&verdict)? != 0
                {
                    kept.push(heap.item(&list, indices.start - 1)?);
                }
                let next = indices.next();
                passed.push(match next {
                    Some(index) => heap.item(&list, index)?,
                    None => heap.new_list(item, std::mem::take(&mut kept))?.into(),
                });
                Ok(next.is_some())
            }))
        }))
}

pub(super) const fn fold(name: &'static str) -> OpDef {
    over_list(name, "Threads a state through the region, which gets the state, each item and its index.")
        .syntax("%list, %state -> types {region}")
        .operands(operands![read ListOfT, consume Any])
        .results(&[Shape::Any])
        .check(|c| {
            c.types("the result", &c.op.results, &[c.operand(1)])?;
            c.region(&[c.result(), item(c.operand(0))?, Type::I64], &[c.result()])
        })
        .semantics(Semantics::Iterate(|s| {
            let (list, mut initial) = (s.take_view(0)?, Some(s.take(1)));
            let mut indices = 0..list.len();
            Ok(Box::new(move |heap, passed| {
                passed.extend(initial.take());
                let Some(index) = indices.next() else { return Ok(false) };
                passed.extend([heap.item(&list, index)?, RuntimeValue::index(index)]);
                Ok(true)
            }))
        }))
}
