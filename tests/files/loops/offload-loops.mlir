// RUN: terrace opt %s --strategy arrays=gpu --passes offload-loops --verify-each | FileCheck %s
// RUN: terrace opt %s --strategy arrays=gpu --passes offload-loops --remarks 2>&1 >/dev/null | FileCheck %s --check-prefix=REMARKS
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  // A kernel that cannot fail writes its list where it is.
  // CHECK-LABEL: @scale
  // CHECK: gpu.accepts
  // CHECK: %[[WEIGHTS:.*]] = gpu.upload shared %weights
  // CHECK: gpu.upload shared %items
  // CHECK: gpu.launch
  // CHECK: proved.get %[[WEIGHTS]]
  // CHECK: gpu.wait
  // CHECK: gpu.free %[[WEIGHTS]]
  // CHECK: gpu.download %items
  // CHECK: array.update
  rc.func @scale(%items: list<f64>, borrowed %weights: list<f64>, %count: i64) -> list<f64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    // REMARKS: loop offloaded: a GPU is used from 262144 iterations on
    %scaled = array.update %items[%zero, %count], %one, %count -> list<f64> (%row: i64, %column: i64, %item: f64) {
      %weight = proved.get %weights[%column] : f64
      %product = arith.mulf %item, %weight : f64
      flow.yield %product
    }
    flow.return %scaled
  }

  // One that can fail must leave the old items for the processor.
  // CHECK-LABEL: @square
  // CHECK: gpu.upload private %items
  // CHECK: gpu.launch
  // CHECK: num.mul_overflows
  // CHECK: %[[OK:.*]] = gpu.wait
  // CHECK: flow.if %[[OK]]
  // CHECK-NEXT: gpu.download
  // CHECK: gpu.free
  rc.func @square(%items: list<i64>, %count: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %squares = array.update %items[%zero, %count], %one, %count -> list<i64> (%row: i64, %column: i64, %item: i64) {
      %square = num.mul signed %item, %item : i64
      flow.yield %square
    }
    flow.return %squares
  }

  // CHECK-LABEL: @sine
  // CHECK-NOT: gpu.
  rc.func @sine(%items: list<f64>, %count: i64) -> list<f64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    // REMARKS: loop not offloaded: `math.sin` has no form for a GPU
    %sines = array.update %items[%zero, %count], %one, %count -> list<f64> (%row: i64, %column: i64, %item: f64) {
      %sine = math.sin %item : f64
      flow.yield %sine
    }
    flow.return %sines
  }
}
