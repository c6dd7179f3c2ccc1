// RUN: terrace opt %s --passes hoist-bounds --verify-each | FileCheck %s
// The length leaves the loop. The shift may be poison, so it stays below its guard.
// CHECK: list.len %items
// CHECK: flow.loop
// CHECK-NOT: list.len
// CHECK: arith.shli
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @f(borrowed %items: list<i64>, %count: i64) -> i64 {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = flow.loop ^each (%index = %zero) -> i64 {
      %length = list.len %items
      %is_done = arith.cmpi uge, %index, %length : i64
      flow.if %is_done { flow.break ^each %index }
      %step = arith.shli %one, %count : i64
      %next = arith.addi %index, %step : i64
      flow.continue ^each %next
    }
    flow.return %last
  }
}
