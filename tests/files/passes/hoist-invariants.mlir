// RUN: terrace opt %s --verify-each --passes hoist-invariants | FileCheck %s

// What may crash, trap or allocate stays where it is.
// CHECK-LABEL: @nested
// CHECK-NEXT: %square = arith.muli
// CHECK-NEXT: %length = list.len
// CHECK-NEXT: flow.loop
// CHECK-NEXT: %row = arith.addi %i, %square
// CHECK-NEXT: flow.loop
// CHECK-NEXT: %checked = num.mul
// CHECK-NEXT: %ratio = arith.divui
// CHECK-NEXT: %fresh = list.of
// CHECK-NEXT: %next = arith.addi
flow.func @nested(%n: i64, %xs: list<i64>) -> i64 {
  flow.loop ^outer (%i = %n) {
    flow.loop ^inner (%j = %n) {
      %square = arith.muli %n, %n : i64
      %row = arith.addi %i, %square : i64
      %length = list.len %xs
      %checked = num.mul signed %n, %n : i64
      %ratio = arith.divui %square, %n : i64
      %fresh = list.of (%n) : list<i64>
      %next = arith.addi %j, %row : i64
      %done = arith.cmpi ugt, %next, %length : i64
      flow.if %done { flow.continue ^outer %next }
      flow.continue ^inner %next
    }
    flow.unreachable
  }
  flow.unreachable
}
