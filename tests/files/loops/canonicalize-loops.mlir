// RUN: terrace opt %s --passes canonicalize-loops --verify-each | FileCheck %s
// RUN: terrace opt %s --passes canonicalize-loops,raise-maps --verify-each | FileCheck %s --check-prefix=MAP
// The flag becomes a comparison, and the invariant stride and the dead hint go.
// CHECK-LABEL: flow.func @squares
// CHECK: flow.loop {{.*}} (%index = %{{[a-z0-9]+}}, %items = %empty) ->
// CHECK-NEXT: arith.cmpi uge, %index, %count
// MAP-LABEL: flow.func @squares
// MAP: list.indices %count
// MAP: flow.map
// The record's fields are carried, and the one that counts is computed from the index.
// CHECK-LABEL: flow.func @fill
// CHECK: flow.loop {{.*}} (%index = %{{[a-z0-9]+}}, %cells_1 = %{{[a-z0-9]+}}) -> list<i64>
// CHECK: arith.muli
// CHECK: list.set %cells_1
// An index that falls is computed from a counter, and keeps its check.
// CHECK-LABEL: flow.func @sum_downwards
// CHECK: flow.loop
// CHECK-NEXT: arith.cmpi uge
// CHECK: %index = proved.sub unsigned %count
// CHECK: num.sub unsigned %index
module attributes {terrace.version = "1", terrace.stage = "flow", terrace.after = "convert-closures"} {
  flow.func @squares(%count: i64) -> list<i64> {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %last = arith.subi %count, %one : i64
    %is_empty = arith.cmpi ule, %count, %zero : i64
    %empty = list.with_capacity %count : list<i64>
    %all = flow.loop ^each (%index = %zero, %is_done = %is_empty, %stride = %one, %hint = %count, %items = %empty) -> list<i64> {
      flow.if %is_done { flow.break ^each %items }
      %next = arith.addi %index, %stride : i64
      %is_last = arith.cmpi eq, %index, %last : i64
      %next_hint = arith.subi %hint, %one : i64
      %square = arith.muli %index, %index : i64
      %longer = list.append %items, %square : list<i64>
      flow.continue ^each %next, %is_last, %stride, %next_hint, %longer
    }
    flow.return %all
  }
  flow.func @fill(%initial: {cells: list<i64>, total: i64}, %count: i64) -> {cells: list<i64>, total: i64} {
    %zero = arith.constant 0 : i64
    %one = arith.constant 1 : i64
    %final = flow.loop ^each (%index = %zero, %state = %initial) -> {cells: list<i64>, total: i64} {
      %is_done = arith.cmpi eq, %index, %count : i64
      flow.if %is_done { flow.break ^each %state }
      %old = flow.get %state[cells] : list<i64>
      %sum = flow.get %state[total] : i64
      %new = list.set %old[%index], %sum : list<i64>
      %next_sum = arith.addi %sum, %count : i64
      %next_state = flow.record (%new, %next_sum) : {cells: list<i64>, total: i64}
      %next = arith.addi %index, %one : i64
      flow.continue ^each %next, %next_state
    }
    flow.return %final
  }
  flow.func @sum_downwards(%count: i64) -> i64 {
    %zero = arith.constant 0 : i64
    %two = arith.constant 2 : i64
    %total = flow.loop ^each (%index = %count, %sum = %zero) -> i64 {
      %is_done = arith.cmpi ule, %index, %zero : i64
      flow.if %is_done { flow.break ^each %sum }
      %next_sum = arith.xori %sum, %index : i64
      %next = num.sub unsigned %index, %two : i64
      flow.continue ^each %next, %next_sum
    }
    flow.return %total
  }
}
