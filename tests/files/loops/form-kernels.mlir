// RUN: terrace opt %s --passes form-kernels --verify-each | FileCheck %s
// RUN: terrace analyze %s --show dependence | FileCheck %s --check-prefix=FACTS
// RUN: terrace opt %s --passes form-for-loops --verify-each | FileCheck %s --check-prefix=FOR
// CHECK-LABEL: rc.func @fill
// CHECK: array.update %items
// CHECK-LABEL: rc.func @sum_sines
// CHECK: flow.loop
// CHECK: array.ahead
// CHECK: math.sin
// CHECK: flow.yield
// CHECK: arith.addf
// FACTS: independent: %count iterations write at 0 + row * 0 + column
// FACTS: loop-carried dependence on %sum
// FOR: flow.for unsigned below %count (%index = %zero, %list{{.*}} = %items) -> list<i64>
// FOR: flow.for unsigned below %count (%index = %zero, %sum{{.*}} = %start) -> f64
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @fill(%items: list<i64>, %count: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = flow.loop ^each (%index = %zero, %list = %items) -> list<i64> {
      %is_done = arith.cmpi uge, %index, %count : i64
      flow.if %is_done { flow.break ^each %list }
      %updated = proved.store %list[%index], %index : list<i64>
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %updated
    }
    flow.return %last
  }
  rc.func @sum_sines(%start: f64, %count: i64) -> f64 {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %total = flow.loop ^each (%index = %zero, %sum = %start) -> f64 {
      %is_done = arith.cmpi uge, %index, %count : i64
      flow.if %is_done { flow.break ^each %sum }
      %angle = arith.uitofp %index : i64 to f64
      %sine = math.sin %angle : f64
      %next_sum = arith.addf %sum, %sine : f64
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %next_sum
    }
    flow.return %total
  }
}
