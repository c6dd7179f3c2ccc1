//! `--check-each` fails a pass that makes the stack or the heap grow with the input.

use terrace::Session;
use terrace::dialects::{Attr, Module};
use terrace::lowering::{Level, Pass, Toolkit};
use terrace::observers::CheckEach;

/// Three ways to sum the numbers up to the squared length of the first argument.
const SOURCE: &str = r#"
hl.func @main(%arguments: list<str>) -> i32 {
  %zero = arith.constant 0 : i64
  %text = list.get %arguments[%zero] : str
  %length = str.len %text
  %count = arith.muli %length, %length : i64
  %sum = hl.call @in_constant_space(%count, %zero) : i64
  %status = arith.trunci %sum : i64 to i32
  hl.return %status
}
hl.func @in_constant_space(%count: i64, %sum: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_finished = arith.cmpi ult, %count, %one : i64
  hl.if %is_finished { hl.return %sum }
  %next_count = arith.subi %count, %one : i64
  %next_sum = arith.addi %sum, %count : i64
  %result = hl.call @in_constant_space(%next_count, %next_sum) : i64
  hl.return %result
}
hl.func @on_stack(%count: i64, %sum: i64) -> i64 {
  %one = arith.constant 1 : i64
  %is_finished = arith.cmpi ult, %count, %one : i64
  hl.if %is_finished { hl.return %sum }
  %next_count = arith.subi %count, %one : i64
  %rest = hl.call @on_stack(%next_count, %sum) : i64
  %result = arith.addi %rest, %count : i64
  hl.return %result
}
hl.func @on_heap(%count: i64, %sum: i64) -> i64 {
  %indices = list.indices %count : list<i64>
  %length = list.len %indices
  %result = hl.call @in_constant_space(%length, %sum) : i64
  hl.return %result
}"#;

fn redirect_call(module: &mut Module, callee: &str) {
    module.funcs[0].body.walk_mut(&mut |op| {
        if op.callee().is_some() {
            op.attrs[0] = Attr::Symbol(callee.into());
        }
    });
}

/// The error of `--check-each` when `pass` runs, with an argument of `input_size` bytes.
fn check_pass(pass: Pass, input_size: usize) -> Option<String> {
    let mut toolkit = Toolkit::default();
    toolkit.add_pass_after("leave-hl", pass);
    let mut session = Session::new(toolkit);
    session.observers.push(Box::new(CheckEach::new(vec!["x".repeat(input_size)])));
    let file = session.sources.add("sum.mlir", SOURCE);
    let program = session.parse(file).unwrap();
    session.lower(program, Level::Rc).err().map(|failure| failure.0[0].message.clone())
}

#[test]
fn reports_stack_growth() {
    let pass = Pass::optional("injected", Level::Flow, "", |module, _| {
        redirect_call(module, "on_stack");
        Ok(())
    });
    let message = check_pass(pass, 10).unwrap();
    assert!(
        message.contains("`injected`") && message.ends_with("the stack depth grows from 2 to 102 calls"),
        "{message}"
    );
    assert_eq!(check_pass(pass, 3), None);
}

#[test]
fn reports_heap_growth() {
    let pass = Pass::optional("injected", Level::Flow, "", |module, _| {
        redirect_call(module, "on_heap");
        Ok(())
    });
    let message = check_pass(pass, 100).unwrap();
    assert!(message.contains("`injected`") && message.contains("the peak memory grows"), "{message}");
    assert_eq!(check_pass(pass, 10), None);
}
