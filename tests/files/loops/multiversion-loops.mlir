// RUN: terrace opt %s --target x86_64 --passes multiversion-loops,vectorize-loops --verify-each | FileCheck %s
// RUN: terrace lower %s --target x86_64 --to asm | FileCheck %s --check-prefix=ASM
// RUN: terrace opt %s --target x86_64 --cpu x86-64 --passes multiversion-loops | FileCheck %s --check-prefix=FIXED
// CHECK: array.has_wide_vectors
// CHECK: array.wide
// CHECK: arith.divf {{.*}} : vector<4xf64>
// CHECK: array.update
// CHECK-NOT: vector<
// ASM-DAG: terrace_has_wide_vectors
// ASM-DAG: vdivpd {{.*}}ymm
// ASM-DAG: {{[^v]}}divsd {{.*}}xmm
// FIXED-NOT: array.wide
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @scale(%items: list<f64>, %count: i64, %divisor: f64) -> list<f64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %scaled = array.update %items[%zero, %count], %one, %count -> list<f64> (%row: i64, %column: i64, %item: f64) {
      %square = arith.mulf %item, %item : f64
      %quotient = arith.divf %square, %divisor : f64
      flow.yield %quotient
    }
    flow.return %scaled
  }
}
