// RUN: terrace opt %s --passes if-convert-stores --verify-each | FileCheck %s
// Only the branch that is proved speculatable is converted.
// CHECK-NOT: proved.speculatable
// CHECK: proved.get %items[%index]
// CHECK-NEXT: arith.select %condition, %item
// CHECK-NEXT: proved.store
// CHECK-NEXT: flow.if %condition
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @f(%items: list<i64>, %index: i64, %item: i64, %condition: i1) -> list<i64> {
    %proved = proved.speculatable %condition
    %first = flow.if %proved -> list<i64> {
      %updated = proved.store %items[%index], %item : list<i64>
      flow.yield %updated
    } else {
      flow.yield %items
    }
    %second = flow.if %condition -> list<i64> {
      %updated = proved.store %first[%item], %item : list<i64>
      flow.yield %updated
    } else {
      flow.yield %first
    }
    flow.return %second
  }
}
