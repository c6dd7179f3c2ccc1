// RUN: terrace opt %s --verify-each --passes compile-matches | FileCheck %s --check-prefix=TREE
// RUN: terrace opt %s --verify-each --passes 'compile-matches{match=sequential}' | FileCheck %s --check-prefix=SEQUENTIAL

// A tree tests each part once. Arm by arm, the first part is tested again.
// TREE-COUNT-2: flow.switch
// TREE-NOT: flow.switch
// SEQUENTIAL-COUNT-4: flow.switch
hl.func @both(%pair: tuple<[No, Yes], [No, Yes]>) -> i8 {
  %n = hl.match %pair -> i8 {
    (Yes, Yes) => {
      %two = arith.constant 2 : i8
      hl.yield %two
    }
    (Yes, No) => {
      %one = arith.constant 1 : i8
      hl.yield %one
    }
    _ => {
      %zero = arith.constant 0 : i8
      hl.yield %zero
    }
  }
  hl.return %n
}
