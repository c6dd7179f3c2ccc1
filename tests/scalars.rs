//! The ops on numbers at their edges, in the interpreter and natively, against values worked out apart from Terrace.

use crate::support::{ProcessOutput, terrace};
use std::fmt::Write;

/// Each line is `op operands... : type = result`. The integers come from Python's `//`, `%` and `**`, and the
/// floats from C's library through Python's `math`, or from the formats' definitions.
const EXACT: &str = "
arith.floordivsi -7 2 : i32 = -4
arith.floordivsi 7 -2 : i32 = -4
arith.floordivsi -7 -2 : i32 = 3
arith.floordivsi -128 3 : i8 = -43
arith.divsi -7 2 : i64 = -3
arith.remsi -7 2 : i64 = -1
num.floor_div/signed -7 2 : i128 = -4
num.floor_div/signed -8 2 : i16 = -4
num.floor_div/signed -9223372036854775808 1 : i64 = -9223372036854775808
num.floor_div/unsigned 249 2 : i8 = 124
num.mod/signed -7 2 : i32 = 1
num.mod/signed 7 -2 : i32 = -1
num.mod/signed -128 -1 : i8 = 0
num.mod/signed -128 127 : i8 = 126
num.mod/unsigned 249 7 : i8 = 4
num.rem/signed -128 -1 : i8 = 0
num.pow/signed -2 7 : i8 = -128
num.pow/signed -3 3 : i64 = -27
num.pow/signed -1 255 : i8 = -1
num.pow/signed 0 0 : i32 = 1
num.pow/unsigned 3 40 : i64 = 12157665459056928801
num.pow/unsigned 2 127 : i128 = 170141183460469231731687303715884105728
num.pow/unsigned 1 18446744073709551615 : i64 = 1
arith.minsi -128 127 : i8 = -128
arith.maxsi -128 127 : i8 = 127
arith.minui -128 127 : i8 = 127
arith.maxui -1 0 : i128 = -1
math.absi -5 : i16 = 5
math.absi -2147483648 : i32 = -2147483648
math.ctpop -1 : i128 = 128
math.ctlz 0 : i16 = 16
math.ctlz -128 : i8 = 0
math.cttz 0 : i64 = 64
math.cttz -128 : i8 = 7
arith.minimumf 0.0 -0.0 : f64 = -0.0
arith.maximumf -0.0 0.0 : f32 = 0.0
arith.minimumf 1.0 NaN : f64 = NaN
arith.maximumf NaN 1.0 : f16 = NaN
arith.minnumf NaN 1.0 : f64 = 1.0
arith.maxnumf -2.0 NaN : f32 = -2.0
arith.minnumf 0.0 -0.0 : bf16 = -0.0
arith.maxnumf NaN NaN : f64 = NaN
math.absf -0.0 : f64 = 0.0
math.copysign 3.0 -0.0 : f32 = -3.0
arith.remf -7.5 2.0 : f64 = -1.5
arith.remf -4.0 2.0 : f64 = -0.0
num.modf -7.5 2.0 : f64 = 0.5
num.modf 7.5 -2.0 : f32 = -0.5
num.modf -4.0 2.0 : f64 = 0.0
num.modf 4.0 -2.0 : f64 = -0.0
num.modf 1.0 0.0 : f64 = NaN
num.floor_divf -7.0 2.0 : f64 = -4.0
num.floor_divf -0.0 2.0 : f32 = -0.0
num.trunc_divf -1.0 2.0 : f64 = -0.0
math.floor -0.5 : f64 = -1.0
math.ceil -0.5 : f64 = -0.0
math.trunc -1.9 : f32 = -1.0
math.round -2.5 : f64 = -3.0
math.round 0.49999999999999994 : f64 = 0.0
math.roundeven -2.5 : f64 = -2.0
math.roundeven -0.5 : f32 = -0.0
math.sqrt -0.0 : f64 = -0.0
math.sqrt -1.0 : f32 = NaN
math.fma 0.1 10.0 -1.0 : f64 = 5.551115123125783e-17
math.powf NaN 0.0 : f64 = 1.0
math.powf -2.0 3.0 : f32 = -8.0
math.powf -8.0 0.5 : f64 = NaN
math.exp 0xFFF0000000000000 : f64 = 0.0
math.log 0.0 : f64 = 0xFFF0000000000000
math.log -1.0 : f64 = NaN
math.sin -0.0 : f64 = -0.0
math.tanh -0.0 : f32 = -0.0
math.atan2 -0.0 -1.0 : f64 = -3.141592653589793
math.acosh 0.5 : f64 = NaN
arith.addf 2048.0 1.0 : f16 = 2048.0
arith.addf 2048.0 3.0 : f16 = 2052.0
arith.addf 65504.0 16.0 : f16 = 0x7C00
arith.addf 65504.0 15.0 : f16 = 65504.0
arith.mulf 0x0003 0.5 : f16 = 0x0002
arith.mulf 0x8001 0.5 : f16 = -0.0
arith.divf 1.0 3.0 : f16 = 0x3555
arith.divf 1.0 3.0 : bf16 = 0x3EAB
arith.addf 256.0 1.0 : bf16 = 256.0
arith.mulf 0x7F7F 2.0 : bf16 = 0x7F80
arith.subf 0x7F80 0x7F80 : bf16 = NaN
math.exp 1.0 : f16 = 0x4170
math.exp 1.0 : f32 = 0x402DF854
";

/// These may be one unit in the last place from C's.
const NEAR: &str = "
math.exp -1.5 : f64 = 0.22313016014842982
math.exp2 0.3 : f64 = 1.2311444133449163
math.expm1 1e-10 : f64 = 1.00000000005e-10
math.log 0.3 : f64 = -1.2039728043259361
math.log2 10.0 : f64 = 3.321928094887362
math.log10 2.0 : f64 = 0.3010299956639812
math.log1p -1e-10 : f64 = -1.00000000005e-10
math.sin 1e+22 : f64 = -0.8522008497671888
math.cos -2.0 : f64 = -0.4161468365471424
math.tan 1.5 : f64 = 14.101419947171719
math.asin -0.3 : f64 = -0.3046926540153975
math.acos -0.3 : f64 = 1.8754889808102941
math.atan 7.0 : f64 = 1.4288992721907328
math.sinh -2.0 : f64 = -3.626860407847019
math.cosh -2.0 : f64 = 3.7621956910836314
math.tanh 0.3 : f64 = 0.2913126124515909
math.asinh -3.0 : f64 = -1.8184464592320668
math.acosh 3.0 : f64 = 1.762747174039086
math.atanh -0.9 : f64 = -1.4722194895832204
math.cbrt -10.0 : f64 = -2.1544346900318834
math.erf 0.5 : f64 = 0.5204998778130465
math.powf 2.5 -1.5 : f64 = 0.25298221281347033
math.atan2 -1.0 -3.0 : f64 = -2.819842099193151
";

const CRASHING: [(&str, &str); 5] = [
    ("num.floor_div/signed -128 -1 : i8 = 0", "overflowed"),
    ("num.floor_div/unsigned 1 0 : i32 = 0", "by zero"),
    ("num.mod/signed 1 0 : i64 = 0", "by zero"),
    ("num.pow/signed 2 7 : i8 = 0", "overflowed"),
    ("num.pow/unsigned 3 41 : i64 = 0", "overflowed"),
];

/// A program that prints each line whose result is more than `slack` from the one stated. Its operands pass
/// through a select that the optimiser cannot decide.
fn program(lines: &[&str], slack: u32) -> String {
    let mut text = String::from(
        "hl.func @main(%arguments: list<str>) -> i32 {\n%count = list.len %arguments\n%none = arith.constant 0 : i64\n\
         %always = arith.cmpi eq, %count, %none : i64\n",
    );
    for (n, line) in lines.iter().enumerate() {
        let [op, operands @ .., ":", ty, "=", expected] = &line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let bits = format!("i{}", ty.trim_start_matches(char::is_alphabetic));
        let nan = [("f16", "0x7E00"), ("bf16", "0x7FC0"), ("f32", "0x7FC00000"), ("f64", "0x7FF8000000000000")];
        let spell =
            |number: &str| nan.iter().find(|it| number == "NaN" && it.0 == *ty).map_or(number, |it| it.1).to_owned();
        writeln!(text, "%want{n} = arith.constant {} : {ty}\n%other{n} = arith.constant 0x1 : {ty}", spell(expected))
            .unwrap();
        for (at, operand) in operands.iter().enumerate() {
            writeln!(text, "%c{n}_{at} = arith.constant {} : {ty}", spell(operand)).unwrap();
            writeln!(text, "%x{n}_{at} = arith.select %always, %c{n}_{at}, %other{n} : {ty}").unwrap();
        }
        let operands: Vec<_> = (0..operands.len()).map(|at| format!("%x{n}_{at}")).collect();
        writeln!(text, "%got{n} = {} {} : {ty}", op.replace('/', " "), operands.join(", ")).unwrap();
        if *expected == "NaN" {
            writeln!(text, "%wrong{n} = arith.cmpf ord, %got{n}, %got{n} : {ty}").unwrap();
        } else {
            writeln!(
                text,
                "%g{n} = arith.bitcast %got{n} : {ty} to {bits}\n%w{n} = arith.bitcast %want{n} : {ty} to {bits}\n\
                 %gap{n} = arith.subi %g{n}, %w{n} : {bits}\n%size{n} = math.absi %gap{n} : {bits}\n\
                 %slack{n} = arith.constant {slack} : {bits}\n%wrong{n} = arith.cmpi ugt, %size{n}, %slack{n} : {bits}"
            )
            .unwrap();
        }
        writeln!(text, "hl.if %wrong{n} {{\n%line{n} = hl.literal \"{line}\\n\" : str\nio.write %line{n}\n}}").unwrap();
    }
    text + "%status = arith.constant 0 : i32\nhl.return %status\n}\n"
}

fn at_every_level(lines: &[&str], slack: u32) -> Vec<ProcessOutput> {
    let file = tempfile::Builder::new().suffix(".mlir").tempfile().unwrap();
    std::fs::write(&file, program(lines, slack)).unwrap();
    let levels = ["--interpret=hl", "--interpret=rc", "-O0", "--cpu=native"];
    levels.map(|level| terrace(["run", "--verify-each", level, file.path().to_str().unwrap()])).into()
}

#[test]
fn edges_give_the_stated_bits() {
    for (table, slack) in [(EXACT, 0), (NEAR, 1)] {
        at_every_level(&Vec::from_iter(table.trim().lines()), slack)
            .into_iter()
            .for_each(|ran| assert_eq!(ran.ok(), ""));
    }
}

#[test]
fn a_wrong_value_is_noticed() {
    let lines = ["arith.minimumf 0.0 -0.0 : f64 = 0.0", "arith.minnumf NaN 1.0 : f32 = NaN"];
    at_every_level(&lines, 0).into_iter().for_each(|ran| assert_eq!(ran.ok().lines().collect::<Vec<_>>(), lines));
}

#[test]
fn checked_ops_crash_past_their_edges() {
    for (line, message) in CRASHING {
        for ran in at_every_level(&[line], 0) {
            assert!(ran.status == Some(1) && ran.stderr.contains(message), "{line}: {ran:?}");
        }
    }
}
