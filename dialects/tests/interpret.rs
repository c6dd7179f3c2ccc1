//! What ops mean, and what the interpreter promises about stack, fuel and copies.

use terrace_dialects::interpret::{Interpreter, RuntimeValue, Stop};
use terrace_dialects::{Module, OpDef, Pattern, Registry, Shape, Sources, Type, text};
use terrace_runtime::Event;

fn parse_with(registry: &Registry, source: &str) -> Module {
    let mut sources = Sources::default();
    let file = sources.add("test.mlir", source.to_owned());
    text::parse(&sources, file, registry).unwrap_or_else(|error| panic!("{}", error.render(&sources, false)))
}

fn parse(source: &str) -> Module {
    parse_with(&Registry::default(), source)
}

/// The bits of `@name(arguments)`, or why it stopped.
fn call(interpreter: &mut Interpreter, name: &str, arguments: &[u128]) -> Result<u128, String> {
    let result = interpreter.call(name.into(), arguments.iter().copied().map(RuntimeValue::from).collect());
    result.map(|runtime_value| runtime_value.bits().unwrap()).map_err(|stop| stop.diagnostic().message)
}

#[test]
fn numbers_at_their_edges() {
    const OVERFLOW: &str = "the program crashed: Arithmetic overflowed";
    const BY_ZERO: &str = "the program crashed: Division by zero";
    const UNDEFINED: &str = "the program depends on an undefined result";
    let lowest = i128::MIN.to_string();
    let cases = [
        ("i8", "127", "1", "arith.addi %a, %b : i8", "i8", "-128"),
        ("i8", "127", "1", "num.add signed %a, %b : i8", "i8", OVERFLOW),
        ("i8", "127", "1", "num.add unsigned %a, %b : i8", "i8", "128"),
        ("i8", "0", "1", "num.sub unsigned %a, %b : i8", "i8", OVERFLOW),
        ("i8", "-128", "-1", "num.mul_overflows signed %a, %b : i8", "i1", "1"),
        ("i8", "-128", "-1", "num.div signed %a, %b : i8", "i8", OVERFLOW),
        ("i8", "-128", "-1", "num.rem signed %a, %b : i8", "i8", "0"),
        ("i128", &lowest, "-1", "num.rem signed %a, %b : i128", "i128", "0"),
        ("i128", &lowest, "-1", "num.div signed %a, %b : i128", "i128", OVERFLOW),
        ("i32", "-7", "3", "num.rem signed %a, %b : i32", "i32", "-1"),
        ("i32", "1", "0", "num.rem unsigned %a, %b : i32", "i32", BY_ZERO),
        ("i8", "-128", "-1", "arith.remsi %a, %b : i8", "i8", UNDEFINED),
        ("i16", "-8", "2", "arith.shrsi %a, %b : i16", "i16", "-2"),
        ("i16", "-8", "2", "arith.shrui %a, %b : i16", "i16", "16382"),
        ("i16", "1", "16", "arith.shli %a, %b : i16", "i16", UNDEFINED),
        ("i16", "0", "0", "math.ctlz %a : i16", "i16", "16"),
        ("i16", "0", "0", "math.cttz %a : i16", "i16", "16"),
        ("i8", "-1", "1", "arith.cmpi slt, %a, %b : i8", "i1", "1"),
        ("i8", "-1", "1", "arith.cmpi ule, %a, %b : i8", "i1", "0"),
        ("i8", "-1", "0", "arith.extsi %a : i8 to i64", "i64", "-1"),
        // Rounding to f64 first would lose the last bit, and then round down.
        ("i64", "1152921573326323713", "0", "arith.uitofp %a : i64 to f32", "f32", "1152921642045800448.0"),
        ("f64", "-128.9", "0.0", "arith.fptosi %a : f64 to i8", "i8", "-128"),
        ("f64", "128.0", "0.0", "arith.fptosi %a : f64 to i8", "i8", UNDEFINED),
        ("f64", "-0.9", "0.0", "arith.fptoui %a : f64 to i8", "i8", "0"),
        ("f64", "-2.5", "0.0", "math.round %a : f64", "f64", "-3.0"),
        ("f32", "0.0", "0.0", "arith.negf %a : f32", "f32", "-0.0"),
        ("f32", "0.0", "-0.0", "arith.cmpf one, %a, %b : f32", "i1", "0"),
        ("f32", "0x7FC00000", "1.0", "arith.cmpf oge, %a, %b : f32", "i1", "0"),
        ("f32", "0x7FC00000", "1.0", "arith.cmpf ult, %a, %b : f32", "i1", "1"),
    ];
    for (ty, a, b, op, result, expected) in cases {
        let stops = expected.starts_with("the");
        let module = parse(&format!(
            "hl.func @f() -> {result} {{
               %a = arith.constant {a} : {ty}
               %b = arith.constant {b} : {ty}
               %r = {op}
               hl.return %r
             }}
             hl.func @expected() -> {result} {{
               %r = arith.constant {} : {result}
               hl.return %r
             }}",
            if stops { "0" } else { expected }
        ));
        let mut interpreter = Interpreter::new(&module);
        let expected = if stops { Err(expected.into()) } else { call(&mut interpreter, "expected", &[]) };
        assert_eq!(call(&mut interpreter, "f", &[]), expected, "{op} of {a} and {b}");
    }
}

const RECURSION: &str = "
hl.type @Ints = [Nil, Cons(i64, @Ints)]

hl.func @count_down(%n: i64) -> @Ints {
  %list = hl.match %n -> @Ints {
    0 => { %nil = hl.tag Nil : @Ints
           hl.yield %nil }
    _ => {
      %one = arith.constant 1 : i64
      %less = arith.subi %n, %one : i64
      %rest = hl.call @count_down(%less) : @Ints
      %cell = hl.tag Cons(%n, %rest) : @Ints
      hl.yield %cell
    }
  }
  hl.return %list
}

hl.func @deep(%n: i64) -> i64 {
  %list = hl.call @count_down(%n) : @Ints
  hl.match %list { Cons(_, Cons(%second, _)) => { hl.return %second } }
  hl.unreachable
}

hl.func @ping(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %less = num.sub unsigned %n, %one : i64
  %pong = hl.lambda (%k: i64) {
    %r = hl.block ^out -> i64 {
      %r = hl.call @ping(%k) : i64
      hl.break ^out %r
    }
    hl.return %r
  } : (i64) -> i64
  %r = hl.apply %pong(%less) : i64
  hl.return %r
}";

#[test]
fn deep_recursion_and_deep_values_use_no_native_stack() {
    let module = parse(RECURSION);
    assert_eq!(call(&mut Interpreter::new(&module), "deep", &[200_000]), Ok(199_999));
}

#[test]
fn tail_calls_leave_no_frames() {
    let module = parse(RECURSION);
    let mut interpreter = Interpreter::new(&module);
    assert_eq!(call(&mut interpreter, "ping", &[1000]), Err("the program crashed: Arithmetic overflowed".into()));
    assert_eq!(interpreter.trace().count(), 1);
    assert_eq!(call(&mut interpreter, "deep", &[1]), Err("the program crashed: No pattern matched the value".into()));
}

#[test]
fn fuel_runs_out() {
    let module = parse(RECURSION);
    let stop = Interpreter::new(&module).with_fuel(1000).call("deep".into(), vec![1000.into()]).err();
    assert_eq!(stop, Some(Box::new(Stop::OutOfFuel)));
}

#[test]
fn values_become_literals_within_a_budget() {
    let module = parse(RECURSION);
    let (mut interpreter, ty) = (Interpreter::new(&module), Type::named("Ints".into()));
    let list = interpreter.call("count_down".into(), vec![1.into()]).unwrap();
    let expected = Pattern::Tag(1, vec![Pattern::Number(1), Pattern::Tag(0, vec![])]);
    assert_eq!(interpreter.literal(&list, ty, 3), Some(expected));
    assert_eq!(interpreter.literal(&list, ty, 2), None);
}

#[test]
fn a_list_is_copied_only_while_it_is_still_needed() {
    let module = parse(
        "hl.func @f(%n: i64, %keep: i1) -> i64 {
           %zero = arith.constant 0 : i64
           %empty = list.of() : list<i64>
           %start = hl.record(%empty, %zero) : tuple<list<i64>, i64>
           %sum = hl.loop ^fill(%state = %start) -> i64 {
             hl.match %state {
               (%items, %i) => {
                 %more = arith.cmpi ult, %i, %n : i64
                 hl.guard %more
                 %longer = hl.if %keep -> list<i64> {
                   %longer = list.append %items, %i : list<i64>
                   %unused = list.len %items
                   hl.yield %longer
                 } else {
                   %longer = list.append %items, %i : list<i64>
                   hl.yield %longer
                 }
                 %length = list.len %longer
                 %next = hl.record(%longer, %length) : tuple<list<i64>, i64>
                 hl.continue ^fill %next
               }
               ([_, ..%middle, _], _) => {
                 %sum = hl.fold %middle, %zero -> i64 (%total: i64, %item: i64, %index: i64) {
                   %sum = arith.addi %total, %item : i64
                   hl.yield %sum
                 }
                 hl.break ^fill %sum
               }
             }
             hl.unreachable
           }
           hl.return %sum
         }",
    );
    for (keep, copies) in [(0, 0), (1, 99)] {
        let mut interpreter = Interpreter::new(&module);
        assert_eq!(call(&mut interpreter, "f", &[100, keep]), Ok((1..99).sum()));
        assert_eq!(interpreter.heap().totals().counts[Event::Copy], copies);
    }
}

#[test]
fn globals_run_once_before_main_and_a_failed_expectation_fails_the_run() {
    let module = parse(
        r#"hl.func @main(%args: list<str>) -> {} {
             %long = hl.filter %args -> list<str> (%arg: str) {
               %length = str.len %arg
               %one = arith.constant 1 : i64
               %long = arith.cmpi ugt, %length, %one : i64
               hl.yield %long
             }
             %units = hl.map %long -> list<i64> (%arg: str, %index: i64) {
               %greeting = hl.read @greeting : str
               %line = str.concat %greeting, %arg
               io.write %line
               hl.yield %index
             }
             %message = hl.literal "no" : str
             io.expect_failed %message
             %unit = hl.record() : {}
             hl.return %unit
           }
           hl.global @greeting : str {
             %text = hl.literal "hello, " : str
             io.dbg %text
             hl.return %text
           }"#,
    );
    let mut interpreter = Interpreter::new(&module);
    assert_eq!(interpreter.run(&["you;", "a", "whose name is long enough;"]), Ok(1));
    let text: Vec<u8> = interpreter.take_output().iter().flat_map(|written| written.native_text()).collect();
    let expected = "[dbg] hello, \nhello, you;hello, whose name is long enough;Expect failed: no\n";
    assert_eq!(String::from_utf8(text).unwrap(), expected);
}

#[test]
fn an_outside_op_brings_its_own_meaning() {
    static TRIPLE: OpDef = OpDef::new("my.triple", "Three times the operand.")
        .syntax("%value : type")
        .operands(&[Shape::IntT.read()])
        .results(&[Shape::IntT])
        .computes(|s| s.give_bits(s.bits(0)? * 3));
    let mut registry = Registry::default();
    registry.add(&TRIPLE);
    let module = parse_with(&registry, "hl.func @f(%x: i8) -> i8 { %y = my.triple %x : i8\n hl.return %y }");
    assert_eq!(call(&mut Interpreter::new(&module), "f", &[100]), Ok(44));
}
