// RUN: terrace opt %s --verify-each --passes sink | FileCheck %s

// CHECK-LABEL: @one_branch
// CHECK-NEXT: %checked = num.mul
// CHECK-NEXT: flow.if
// CHECK-NEXT: %square = arith.muli
// CHECK-NEXT: %xs = list.of (%square, %checked)
flow.func @one_branch(%flag: i1, %x: i64, %otherwise: list<i64>) -> list<i64> {
  %square = arith.muli %x, %x : i64
  %checked = num.mul signed %x, %x : i64
  %xs = list.of (%square, %checked) : list<i64>
  flow.if %flag { flow.return %xs }
  flow.return %otherwise
}

// Reading the length later would keep the old list alive, and make the update a copy.
// CHECK-LABEL: @before_update
// CHECK-NEXT: %length = list.len
// CHECK-NEXT: list.append
flow.func @before_update(%flag: i1, %xs: list<i64>, %x: i64) -> list<i64> {
  %length = list.len %xs
  %ys = list.append %xs, %x : list<i64>
  flow.if %flag {
    %zs = list.append %ys, %length : list<i64>
    flow.return %zs
  }
  flow.return %ys
}

// CHECK-LABEL: @not_into_loops
// CHECK-NEXT: flow.if
// CHECK-NEXT: %square = arith.muli
// CHECK-NEXT: flow.loop
flow.func @not_into_loops(%flag: i1, %x: i64) -> i64 {
  %square = arith.muli %x, %x : i64
  flow.if %flag {
    flow.loop ^again (%i = %x) {
      %next = arith.addi %i, %square : i64
      flow.continue ^again %next
    }
    flow.unreachable
  }
  flow.return %x
}
