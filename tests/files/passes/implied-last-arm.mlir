// Under `match=sequential`, the last arm is untested only if the arms without a guard cover every value.
// RUN: terrace opt %s --verify-each --passes 'compile-matches{match=sequential},lower{to=leave-hl},simplify' | FileCheck %s

// CHECK-LABEL: func @exhaustive
// CHECK-NOT: flow.crash
hl.func @exhaustive(%x: [A, B, C]) -> i8 {
  %n = hl.match %x -> i8 {
    A => {
      %one = arith.constant 1 : i8
      hl.yield %one
    }
    B => {
      %two = arith.constant 2 : i8
      hl.yield %two
    }
    C => {
      %three = arith.constant 3 : i8
      hl.yield %three
    }
  }
  hl.return %n
}

// CHECK-LABEL: func @incomplete
// CHECK: flow.crash
hl.func @incomplete(%x: [A, B, C]) -> i8 {
  %n = hl.match %x -> i8 {
    A => {
      %one = arith.constant 1 : i8
      hl.yield %one
    }
    C => {
      %three = arith.constant 3 : i8
      hl.yield %three
    }
  }
  hl.return %n
}

// CHECK-LABEL: func @guarded
// CHECK: flow.crash
hl.func @guarded(%x: [A, B], %condition: i1) -> i8 {
  %n = hl.match %x -> i8 {
    A => {
      hl.guard %condition
      %one = arith.constant 1 : i8
      hl.yield %one
    }
    B => {
      %two = arith.constant 2 : i8
      hl.yield %two
    }
  }
  hl.return %n
}
