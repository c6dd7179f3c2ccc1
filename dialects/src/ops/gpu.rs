//! Loops on a GPU. It has its own memory, so lists are uploaded to it, and the one that a loop writes is downloaded.
//!
//! A *device list* holds numbers, records of them, or lists of those. It is not counted, and only the region of a
//! `gpu.launch` may access its items. That region may access no other list's.

use super::list::item_type;
use crate::interpret::{EvalContext, Iteration, Outcome, RuntimeValue, Semantics};
use crate::{Control, Effects, Module, OpDef, Shape, Stage, Traits, Type, VerifyContext, VerifyResult};

/// The keywords of `gpu.upload`. A shared device list may have its original's memory.
pub const SHARED: &str = "shared";
pub const PRIVATE: &str = "private";

const fn on_host(name: &'static str, summary: &'static str) -> OpDef {
    let op = OpDef::new(name, summary).stages(Stage::Rc, Stage::Rc);
    op.traits(Traits::EXACT_OWNERSHIP).effects(Effects::WRITES.union(Effects::IO))
}

dialect! {
    ACCEPTS = on_host(
        "gpu.accepts",
        "Whether to run a loop on a GPU. Natively there must be one, and the loop must have `minimum` iterations. \
         The interpreter accepts any loop that is not empty.",
    )
        .syntax("%iterations, %minimum")
        .operands(operands![read INDEX, read INDEX])
        .results(&[Shape::BOOL])
        .computes(|s| s.give(RuntimeValue::bool(s.bits(0)? != 0)));

    UPLOAD = on_host(
        "gpu.upload",
        "A device list with the same items. If it is `shared` and is then written, it must be downloaded.",
    )
        .syntax("$keyword %list : type")
        .keywords(&[SHARED, PRIVATE])
        .operands(operands![read ListOfT])
        .results(&[Shape::ListOfT])
        .check(check_list)
        .computes(|s| {
            let (list, item, is_shared) = (s.view(0)?.clone(), item_type(s.result_type()), s.op.keyword() == SHARED);
            s.heap.upload(&list, item, is_shared).and_then(|uploaded| s.give(uploaded))
        });

    DOWNLOAD = on_host("gpu.download", "Overwrites a unique list with the device list that was uploaded from it, and frees that.")
        .syntax("%list, %device_list : type")
        .operands(operands![consume ListOfT, consume ListOfT])
        .results(&[Shape::ListOfT])
        .check(check_list)
        .computes(|s| {
            let device_list = s.take_view(1)?;
            s.update(|heap, list| heap.download(&list, &device_list).map(|()| list))
        });

    FREE = on_host("gpu.free", "Frees a device list.")
        .syntax("%device_list")
        .operands(operands![consume ListOfT])
        .check(check_list)
        .computes(|s| s.take_view(0).and_then(|list| s.heap.free_device_list(&list)));

    LAUNCH = on_host(
        "gpu.launch",
        "Runs its uncounted region for each row and column, in any order, to write a device list in place. \
         The region yields whether it has succeeded. Once one iteration has failed, others may be skipped.",
    )
        .syntax("%device_list, %rows, %columns -> types {region}")
        .operands(operands![consume ListOfT, read INDEX, read INDEX])
        .results(&[Shape::ListOfT])
        .control(Control::Iterate)
        .traits(Traits::UNCOUNTED_REGION)
        .check(|c| check_list(c).and_then(|()| c.region(&[c.result(), Type::I64, Type::I64], &[Type::I1])))
        .semantics(Semantics::Iterate(launch));

    WAIT = on_host("gpu.wait", "Waits for the last `gpu.launch`, and returns whether it ran every iteration with success.")
        .syntax("")
        .results(&[Shape::BOOL])
        .computes(|s| {
            let has_failed = std::mem::take(&mut s.heap.device.has_failed);
            s.give(RuntimeValue::bool(!has_failed))
        });
}

/// Whether a value of this type can be uploaded.
pub fn is_device_list(module: &Module, ty: Type) -> bool {
    ty.item().is_some_and(|item| module.is_trivial(item.item().unwrap_or(item)))
}

fn check_list(c: &VerifyContext) -> VerifyResult {
    c.require(is_device_list(c.module, c.operand(0)), || format!("a GPU cannot hold a {}", c.operand(0)))
}

/// Runs the iterations backwards, which exposes any dependence between them.
fn launch(s: &mut EvalContext) -> Outcome<Iteration> {
    let (rows, columns, list) = (s.index(1)?, s.index(2)?, s.take(0));
    let mut positions = (0..rows).rev().flat_map(move |row| (0..columns).rev().map(move |column| [row, column]));
    s.heap.begin_launch(&s.heap.view(&list)?.clone())?;
    Ok(Box::new(move |heap, passed| {
        if let Some(has_succeeded) = passed.pop() {
            heap.device.has_failed |= heap.bits(&has_succeeded)? == 0;
        }
        passed.push(list.clone());
        let Some(position) = positions.next().filter(|_| !heap.device.has_failed) else {
            heap.end_launch();
            return Ok(false);
        };
        passed.extend(position.map(RuntimeValue::index));
        Ok(true)
    }))
}
