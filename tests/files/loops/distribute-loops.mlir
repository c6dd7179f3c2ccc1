// RUN: terrace opt %s --passes distribute-loops --verify-each --check-each | FileCheck %s
// RUN: terrace run %s --check-leaks | FileCheck %s --check-prefix=OUTPUT
// The sum spans two batches.
// CHECK: array.scratch
// CHECK: flow.loop
// CHECK: array.free_scratch
// CHECK: array.update
// CHECK: proved.get
// OUTPUT: 2449965000
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @main() -> {} {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %count = arith.constant 70000 : i64
    %total = flow.loop ^each (%index = %zero, %sum = %zero) -> i64 {
      %is_done = arith.cmpi uge, %index, %count : i64
      flow.if %is_done { flow.break ^each %sum }
      %term = array.ahead %index, %count -> i64 (%row: i64, %column: i64) { flow.yield %column }
      %next_sum = arith.addi %sum, %term : i64
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %next_sum
    }
    %text = rt.call @i64_to_str(%total) : str
    io.write %text
    rc.dec %text
    %unit = flow.record () : {}
    flow.return %unit
  }
}
