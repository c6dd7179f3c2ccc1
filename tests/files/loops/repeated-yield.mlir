// RUN: terrace run %s --interpret rc | FileCheck %s
// RUN: terrace run %s -O0 --check-leaks | FileCheck %s
// The region of a `flow.for` yields one reference for two carried values.
// CHECK: second second
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @main(borrowed %arguments: list<str>) -> {} {
    %zero = arith.constant 0 : i64
    %two = arith.constant 2 : i64
    %first = flow.literal "first " : str
    %second = flow.literal "second " : str
    %left, %right = flow.for unsigned below %two (%index = %zero, %dropped = %first, %repeated = %second) -> str, str {
      rc.dec %dropped
      rc.inc %repeated
      flow.yield %repeated, %repeated
    }
    io.write %left
    io.write %right
    rc.dec %left
    rc.dec %right
    %unit = flow.record () : {}
    flow.return %unit
  }
}
