// RUN: terrace opt %s --passes parallelize-loops --verify-each --check-each | FileCheck %s --check-prefix=PARALLEL
// RUN: terrace opt %s --passes vectorize-loops --verify-each --check-each | FileCheck %s --check-prefix=VECTOR
// RUN: terrace analyze %s --show divergence | FileCheck %s --check-prefix=FACTS
// RUN: terrace run %s | FileCheck %s --check-prefix=OUTPUT
// RUN: terrace opt %s --passes parallelize-loops --remarks -g 2>&1 | FileCheck %s --check-prefix=DEBUG
// PARALLEL: array.grow
// PARALLEL: array.parallel
// PARALLEL: array.update %output
// VECTOR: array.in_place
// VECTOR: array.store
// VECTOR: arith.mulf {{.*}} : vector<2xf64>
// VECTOR: simd.store
// FACTS: %index: stride 1
// FACTS: %square: varying
// OUTPUT: 6399840001
// DEBUG: parallel missed: loop not parallelized: with -g
module attributes {terrace.version = "1", terrace.stage = "rc", terrace.after = "loop-tail-calls"} {
  rc.func @main() -> {} {
    %one = arith.constant 1 : i64
    %count = arith.constant 80000 : i64
    %empty = list.with_capacity %count : list<f64>
    %squares = array.append %empty, %one, %count -> list<f64> (%row: i64, %column: i64) {
      %index = arith.addi %column, %row : i64
      %narrow = arith.trunci %index : i64 to i32
      %number = arith.sitofp %narrow : i32 to f64
      %square = arith.mulf %number, %number : f64
      flow.yield %square
    }
    %last_index = arith.subi %count, %one : i64
    %last = list.get %squares[%last_index] : f64
    rc.dec %squares
    %integer = arith.fptoui %last : f64 to i64
    %text = rt.call @i64_to_str(%integer) : str
    io.write %text
    rc.dec %text
    %unit = flow.record () : {}
    flow.return %unit
  }
}
