// RUN: terrace opt %s --verify-each --passes peephole | FileCheck %s

// One rewrite exposes the next, and what is left unused goes.
// CHECK-LABEL: @identities
// CHECK-NEXT: flow.return %x
flow.func @identities(%x: i64, %y: i64) -> i64 {
  %one = arith.constant 1 : i64
  %zero = arith.xori %y, %y : i64
  %none = num.mul signed %y, %zero : i64
  %a = num.add signed %none, %x : i64
  %b = num.mul unsigned %one, %a : i64
  %c = arith.andi %b, %b : i64
  flow.return %c
}

// CHECK-LABEL: @sums
// CHECK-NEXT: [[SUM:%.*]] = arith.constant -56 : i8
// CHECK-NEXT: %b = arith.addi %x, [[SUM]]
// CHECK-NEXT: flow.return %b
flow.func @sums(%x: i8) -> i8 {
  %hundred = arith.constant 100 : i8
  %a = arith.addi %x, %hundred : i8
  %b = arith.addi %a, %hundred : i8
  flow.return %b
}

// Checked sums crash at different inputs once regrouped, and a signed division rounds otherwise than a shift.
// CHECK-LABEL: @left_alone
// CHECK-COUNT-2: num.add signed
// CHECK-NEXT: arith.divsi
flow.func @left_alone(%x: i8) -> i8 {
  %eight = arith.constant 8 : i8
  %a = num.add signed %x, %eight : i8
  %b = num.add signed %a, %eight : i8
  %c = arith.divsi %b, %eight : i8
  flow.return %c
}

// CHECK-LABEL: @powers
// CHECK-NEXT: [[THREE:%.*]] = arith.constant 3
// CHECK-NEXT: %a = arith.shli %x, [[THREE]]
// CHECK-NEXT: [[THREE:%.*]] = arith.constant 3
// CHECK-NEXT: %b = arith.shrui %a, [[THREE]]
// CHECK-NEXT: [[MASK:%.*]] = arith.constant 7
// CHECK-NEXT: %c = arith.andi %b, [[MASK]]
flow.func @powers(%x: i64) -> i64 {
  %eight = arith.constant 8 : i64
  %a = arith.muli %x, %eight : i64
  %b = arith.divui %a, %eight : i64
  %c = arith.remui %b, %eight : i64
  flow.return %c
}

// CHECK-LABEL: @tests
// CHECK-NEXT: [[TEST:%.*]] = arith.cmpi uge, %x, %y
// CHECK-NEXT: flow.return [[TEST]]
flow.func @tests(%x: i8, %y: i8) -> i1 {
  %true = arith.constant 1 : i1
  %false = arith.constant 0 : i1
  %wide = arith.extsi %x : i8 to i64
  %back = arith.trunci %wide : i64 to i8
  %less = arith.cmpi ult, %back, %y : i8
  %not = arith.xori %less, %true : i1
  %again = arith.select %not, %true, %false : i1
  flow.return %again
}

// CHECK-LABEL: @length
// CHECK-NEXT: %n = arith.constant 2
// CHECK-NEXT: flow.return %n
flow.func @length(%x: i64) -> i64 {
  %xs = list.of (%x, %x) : list<i64>
  %n = list.len %xs
  flow.return %n
}
