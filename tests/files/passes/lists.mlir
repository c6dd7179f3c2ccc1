// RUN: terrace opt %s --verify-each --passes 'convert-closures,fuse-lists' | FileCheck %s --check-prefix=FUSED --implicit-check-not=flow.map
// RUN: terrace opt %s --verify-each --passes 'convert-closures,expand-lists' | FileCheck %s --check-prefix=LOOPS

// FUSED: flow.fold %xs
// FUSED-NEXT: arith.muli
// FUSED-NEXT: arith.addi %sum, %square
// LOOPS: list.with_capacity
// LOOPS: %squares = flow.loop
// LOOPS: %total = flow.loop
flow.func @sum_of_squares(%xs: list<i64>, %start: i64) -> i64 {
  %squares = flow.map %xs -> list<i64> (%x: i64, %i: i64) {
    %square = arith.muli %x, %x : i64
    flow.yield %square
  }
  %total = flow.fold %squares, %start -> i64 (%sum: i64, %y: i64, %j: i64) {
    %more = arith.addi %sum, %y : i64
    flow.yield %more
  }
  flow.return %total
}
