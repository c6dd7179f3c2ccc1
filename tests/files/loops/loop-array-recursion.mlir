// RUN: terrace opt %s --passes loop-array-recursion --verify-each | FileCheck %s
// CHECK-LABEL: flow.func @sum
// CHECK: flow.loop
// CHECK-NOT: flow.call
// CHECK: flow.continue
// A call that is not in tail position stays.
// CHECK-LABEL: flow.func @sum_backwards
// CHECK-NOT: flow.loop
// CHECK: flow.call @sum_backwards
module attributes {terrace.version = "1", terrace.stage = "flow", terrace.after = "convert-closures"} {
  flow.func @sum(%items: list<i64>, %index: i64, %total: i64) -> i64 {
    %one = arith.constant 1 : i64
    %length = list.len %items
    %is_done = arith.cmpi eq, %index, %length : i64
    %result = flow.if %is_done -> i64 { flow.yield %total } else {
      %item = list.get %items[%index] : i64
      %next = arith.addi %index, %one : i64
      %next_total = arith.addi %total, %item : i64
      %rest = flow.call @sum(%items, %next, %next_total) : i64
      flow.yield %rest
    }
    flow.return %result
  }
  flow.func @sum_backwards(%items: list<i64>, %index: i64) -> i64 {
    %one = arith.constant 1 : i64
    %item = list.get %items[%index] : i64
    %next = arith.addi %index, %one : i64
    %rest = flow.call @sum_backwards(%items, %next) : i64
    %total = arith.addi %rest, %item : i64
    flow.return %total
  }
}
