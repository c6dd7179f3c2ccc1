// RUN: terrace opt %s --verify-each --passes 'lower{to=explicit-memory optional=false},infer-borrows,insert-counts' \
// RUN:   | FileCheck %s --implicit-check-not=rc.inc

// CHECK: flow.call @length_borrowing(%xs)
// CHECK: rc.func @length_borrowing(borrowed %xs
// CHECK-NOT: rc.dec
flow.func @length(%xs: list<i64>) -> i64 {
  %n = list.len %xs
  flow.return %n
}

flow.func @extend(%xs: list<i64>) -> list<i64> {
  %n = flow.call @length(%xs) : i64
  %ys = list.append %xs, %n : list<i64>
  flow.return %ys
}
