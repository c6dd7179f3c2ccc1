//! Checks overflow and range reasoning against every 8-bit input.

use rustc_hash::FxHashMap;
use terrace_analysis::ranges::{RangeAnalysis, Removal};
use terrace_analysis::{DefUse, EscapeAnalysis, ModuleAnalysis, TermBuilder};
use terrace_dialects::ops::{arith, flow};
use terrace_dialects::{Block, Func, Loc, Locals, Module, Op, Registry, Sources, Type, Value, interpret, text};

fn as_integer(bits: u128, is_signed: bool) -> i128 {
    if is_signed { Type::I8.signed(bits) } else { bits as i128 }
}

#[test]
fn overflow_tests_are_exact_for_all_constants() {
    let module = Module::default();
    let mut func = Func::new("f".into(), Type::UNIT, Block::default(), Locals::default(), Loc::UNKNOWN);
    let mut terms = TermBuilder::new(&module, &mut func, DefUse::default(), false);
    type Compute = fn(i128, i128) -> i128;
    let operations: [(_, Compute); 3] =
        [(&arith::ADDI, |a, b| a + b), (&arith::SUBI, |a, b| a - b), (&arith::MULI, |a, b| a * b)];
    for ((def, compute), is_signed) in operations.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        for (left, right) in (0..256).flat_map(|left| (0..256).map(move |right| (left, right))) {
            let [a, b] = [left, right].map(|bits| terms.constant(bits, Type::I8));
            let [result, is_exact] =
                terms.with_overflow_test(def, is_signed, a, b).map(|it| terms.as_constant(it).unwrap());
            let expected = compute(as_integer(left, is_signed), as_integer(right, is_signed));
            assert_eq!(result, Type::I8.truncate(expected as u128), "{def:?} {left} {right}");
            assert_eq!(is_exact == 1, as_integer(result, is_signed) == expected, "{def:?} {is_signed} {left} {right}");
        }
    }
}

/// Evaluates ops on numbers, and remembers each result for its operands.
struct Evaluator<'a> {
    module: &'a Module,
    func: &'a Func,
    values: Vec<Option<u128>>,
    known_results: FxHashMap<(Value, [u128; 3]), Option<u128>>,
}

impl Evaluator<'_> {
    fn get(&self, value: Value) -> u128 {
        self.values[value.index()].expect("the value is defined")
    }

    /// Returns false if the op crashes or is undefined.
    fn run(&mut self, op: &Op) -> bool {
        let mut operands = [0; 3];
        operands.iter_mut().zip(&op.operands).for_each(|(bits, &operand)| *bits = self.get(operand));
        let fold = || Some(interpret::fold(self.module, self.func, op, &operands[..op.operands.len()])?[0]);
        self.values[op.result().index()] = *self.known_results.entry((op.result(), operands)).or_insert_with(fold);
        self.values[op.result().index()].is_some()
    }
}

/// Analyses `for i in start..limit` with this body, in which `%k` is a third input and `%sum` becomes `%next_sum`. Runs it
/// for each of `inputs`, and returns how many of the analysis's claims were tested.
fn check_loop(is_signed: bool, body: &str, constant: Option<u128>, inputs: &[[u128; 3]]) -> usize {
    let (predicate, k_param) =
        (if is_signed { "sge" } else { "uge" }, if constant.is_some() { "%unused" } else { "%k" });
    let k_constant = constant.map(|bits| format!("%k = arith.constant {bits} : i8")).unwrap_or_default();
    let source = format!(
        r#"module attributes {{terrace.stage = "flow"}} {{
        flow.func @f(%start: i8, %limit: i8, {k_param}: i8) -> i8 {{
          %one = arith.constant 1 : i8
          {k_constant}
          %total = flow.loop ^l (%i = %start, %sum = %k) -> i8 {{
            %done = arith.cmpi {predicate}, %i, %limit : i8
            flow.if %done {{ flow.break ^l %sum }}
            {body}
            %next = arith.addi %i, %one : i8
            flow.continue ^l %next, %next_sum
          }}
          flow.return %total
        }}}}"#
    );
    let mut sources = Sources::default();
    let file = sources.add("loop.mlir", source.clone());
    let module =
        text::parse(&sources, file, &Registry::default()).unwrap_or_else(|error| panic!("{error:?}\n{source}"));
    let (original, mut func) = (&module.funcs[0], module.funcs[0].clone());
    let loop_index = original.body.ops.iter().position(|op| op.is(&flow::LOOP)).unwrap();
    let (loop_op, escapes) = (&original.body.ops[loop_index], EscapeAnalysis::compute(&module));
    let mut terms = TermBuilder::new(&module, &mut func, DefUse::new(&original.body), false);
    let analysis = RangeAnalysis::new(loop_op, &mut terms, &escapes, &|_, _| false);
    let bounds = analysis.ranges.values().flat_map(|range| [range.low, range.high, range.valid]);
    let preheader = terms.take_ops(bounds.chain(analysis.checks.values().map(|check| check.guard)), Loc::UNKNOWN);

    let values = vec![None; func.locals.count()];
    let (mut evaluator, mut claim_count) =
        (Evaluator { module: &module, func: &func, values, known_results: Default::default() }, 0);
    let (params, ops) = (&loop_op.regions[0].params, &loop_op.regions[0].ops);
    for input in inputs {
        original.params().iter().zip(input).for_each(|(param, &bits)| evaluator.values[param.index()] = Some(bits));
        assert!(
            original.body.ops[..loop_index].iter().chain(&preheader).all(|op| evaluator.run(op)),
            "a term is undefined"
        );
        let mut carried: Vec<_> = loop_op.operands.iter().map(|&value| evaluator.get(value)).collect();
        'iterations: loop {
            params.iter().zip(&carried).for_each(|(param, &bits)| evaluator.values[param.index()] = Some(bits));
            let mut defined = params.clone();
            for (index, op) in ops[..ops.len() - 1].iter().enumerate() {
                // Every `if` here leaves the loop when its condition is true.
                let passes = if op.is(&flow::IF) { evaluator.get(op.operands[0]) == 0 } else { evaluator.run(op) };
                if let Some(check) = analysis.checks.get(&op.id()).filter(|check| evaluator.get(check.guard) == 1) {
                    let expected = !matches!(check.removal, Removal::FoldBranch(0));
                    assert_eq!(passes, expected, "`{}` for {input:?} at {carried:?} in\n{source}", op.def.name);
                    claim_count += 1;
                }
                if !passes {
                    break 'iterations;
                }
                defined.extend(&op.results);
                for value in defined.drain(..if index == 0 { 0 } else { defined.len() }) {
                    let Some(range) = analysis.ranges.get(&value).filter(|range| evaluator.get(range.valid) == 1)
                    else {
                        continue;
                    };
                    let read = |value| {
                        if range.is_signed {
                            func.ty(value).signed(evaluator.get(value))
                        } else {
                            evaluator.get(value) as i128
                        }
                    };
                    let name = func.locals.name(value);
                    assert!(
                        (read(range.low)..=read(range.high)).contains(&read(value)),
                        "{name:?} for {input:?} at {carried:?} in\n{source}"
                    );
                    claim_count += 1;
                }
            }
            carried = ops[ops.len() - 1].operands.iter().map(|&value| evaluator.get(value)).collect();
        }
    }
    claim_count
}

/// Loop bodies that between them reach each rule of the interval arithmetic.
fn list_bodies() -> Vec<String> {
    let checked = ["add", "sub", "mul", "div", "rem"]
        .into_iter()
        .flat_map(|name| ["signed", "unsigned"].map(|it| format!("num.{name} {it}")));
    let operations: Vec<_> =
        checked.chain(["addi", "subi", "muli", "andi", "shrui"].map(|name| format!("arith.{name}"))).collect();
    let mut bodies = Vec::new();
    for operation in &operations {
        for operands in ["%i, %k", "%k, %i", "%i, %i"] {
            bodies.push(format!("%x = {operation} {operands} : i8\n%y = num.mul unsigned %x, %k : i8\n%next_sum = arith.xori %sum, %y : i8"));
        }
        bodies.push(format!("%x = arith.andi %i, %k : i8\n%next_sum = {operation} %sum, %x : i8"));
    }
    for predicate in ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"] {
        bodies.push(format!(
            "%t = arith.cmpi {predicate}, %i, %k : i8\nflow.if %t {{ flow.break ^l %sum }}
             %x = num.sub unsigned %i, %k : i8\n%next_sum = num.add signed %i, %k : i8"
        ));
    }
    for extension in ["extui", "extsi"] {
        bodies.push(format!(
            "%w = arith.{extension} %i : i8 to i16\n%v = arith.{extension} %k : i8 to i16\n%x = num.add signed %w, %v : i16
             %n = arith.trunci %x : i16 to i8\n%t = arith.cmpi ult, %n, %k : i8\n%s = arith.select %t, %n, %k : i8
             %p = math.ctpop %s : i8\n%next_sum = num.mul unsigned %p, %k : i8"
        ));
    }
    bodies
}

/// `%k` takes every value, as an input and as a constant that folds. The short loops visit every value, and the long ones
/// cross each limit of both signednesses.
fn check_all_8_bit_loops(is_signed: bool) {
    const LONG_LOOPS: [[u128; 2]; 6] = [[0, 5], [0, 129], [120, 136], [128, 3], [250, 255], [251, 4]];
    let long_loops = |k| LONG_LOOPS.map(|[start, limit]| [start, limit, k]);
    let short_loops = |k| (k % 2..256).step_by(2).map(move |start| [start, (start + 2) % 256, k]);
    let inputs: Vec<_> = (0..256).flat_map(|k| short_loops(k).chain(long_loops(k))).collect();
    for body in &list_bodies() {
        assert!(check_loop(is_signed, body, None, &inputs) > 0, "nothing is claimed of\n{body}");
        (0..256).for_each(|k| _ = check_loop(is_signed, body, Some(k), &long_loops(k)));
    }
}

#[test]
fn ranges_and_removed_checks_hold_for_signed_8_bit_loops() {
    check_all_8_bit_loops(true);
}

#[test]
fn ranges_and_removed_checks_hold_for_unsigned_8_bit_loops() {
    check_all_8_bit_loops(false);
}
