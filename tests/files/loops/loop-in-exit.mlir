// RUN: terrace opt %s --passes form-for-loops --verify-each | FileCheck %s
// The exit block of a loop is copied after the loops in it have been converted.
// CHECK: flow.for
// CHECK: [[TOTAL:%[a-z_0-9]+]] = flow.for
// CHECK: arith.muli [[TOTAL]], [[TOTAL]]
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @square_sum(%count: i64) -> i64 {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %result = flow.loop ^outer (%i = %zero, %first = %zero) -> i64 {
      %is_done = arith.cmpi uge, %i, %count : i64
      flow.if %is_done {
        %total = flow.loop ^inner (%j = %zero, %sum = %first) -> i64 {
          %is_inner_done = arith.cmpi uge, %j, %count : i64
          flow.if %is_inner_done { flow.break ^inner %sum }
          %next_sum = arith.addi %sum, %j : i64
          %next_j = arith.addi %j, %one : i64
          flow.continue ^inner %next_j, %next_sum
        }
        %square = arith.muli %total, %total : i64
        flow.break ^outer %square
      }
      %next_first = arith.xori %first, %i : i64
      %next_i = arith.addi %i, %one : i64
      flow.continue ^outer %next_i, %next_first
    }
    flow.return %result
  }
}
