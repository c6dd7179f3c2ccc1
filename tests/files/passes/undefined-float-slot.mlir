// RUN: terrace run %s -O0 --strategy baseline --disable-pass simplify | FileCheck %s
// A variant leaves the other's slots undefined. MLIR crashes if it is asked to fold a bitcast of one.
// CHECK: fine

hl.func @main() -> {} {
  %none = hl.tag B : [A(f32, f64), B]
  %inner = hl.tag C(%none) : [C([A(f32, f64), B]), D(i32, i64)]
  %text = hl.match %inner -> str {
    C(A(%narrow, %wide)) => {
      %bits = arith.bitcast %wide : f64 to i64
      %digits = rt.call @i64_to_str(%bits) : str
      hl.yield %digits
    }
    _ => {
      %fine = hl.literal "fine" : str
      hl.yield %fine
    }
  }
  io.write %text
  %unit = hl.record () : {}
  hl.return %unit
}
