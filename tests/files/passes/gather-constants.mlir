// The list of 200 constants and one variable is too long to write out here.
// RUN: sed "s/%k)/$(printf '%%k, %.0s' {1..200})%x)/" %s | grep -v RUN | terrace opt - --verify-each --passes gather-constants | FileCheck %s
// RUN: terrace opt %s --passes gather-constants | FileCheck %s --check-prefix=SHORT

// CHECK: flow.literal [7, 7, 7,
// CHECK: list.concat
// SHORT: list.of (%x, %k
flow.func @table(%x: i64) -> list<i64> {
  %k = arith.constant 7 : i64
  %items = list.of (%x, %k) : list<i64>
  flow.return %items
}
