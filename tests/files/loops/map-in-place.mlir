// RUN: terrace opt %s --passes map-in-place --verify-each | FileCheck %s
// CHECK: array.is_unique %items
// CHECK: proved.store
// CHECK: } else {
// CHECK: list.with_capacity
// CHECK: rc.push
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @f(%items: list<i64>) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %length = list.len %items
    %empty = list.with_capacity %length : list<i64>
    %mapped = flow.loop ^each (%index = %zero, %output = %empty) -> list<i64> {
      %is_done = arith.cmpi uge, %index, %length : i64
      flow.if %is_done {
        rc.dec %items
        flow.break ^each %output
      }
      %item = proved.get %items[%index] : i64
      %square = arith.muli %item, %item : i64
      %longer = rc.push %output, %square : list<i64>
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %longer
    }
    flow.return %mapped
  }
}
